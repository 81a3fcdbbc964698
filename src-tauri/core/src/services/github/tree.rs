//! The routes that give a repository as it is at one commit, and a pull request's commit messages.

use serde::Deserialize;

use super::{PullRef, RepoName, Session, session::JSON};
use crate::Result;

/// A link's mode. Its content is where it leads.
const LINK: &str = "120000";

#[derive(Deserialize)]
struct Listing {
    tree: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    path: String,
    mode: Option<String>,
    #[serde(rename = "type")]
    kind: String,
    size: Option<usize>,
}

impl Session {
    /// The path and size of each regular file. GitHub cuts the list at 100,000 entries.
    pub(crate) async fn tree(&self, repo: &RepoName, commit: &str) -> Result<Vec<(String, usize)>> {
        let mut url = self.endpoint.join(&format!("repos/{repo}/git/trees/{commit}"));
        url.set_query(Some("recursive=1"));
        let listing: Listing = self.parse(&self.get(&url, JSON, repo.as_str()).await?)?;
        let is_file = |entry: &Entry| entry.kind == "blob" && entry.mode.as_deref() != Some(LINK);
        Ok(listing.tree.into_iter().filter(is_file).map(|it| (it.path, it.size.unwrap_or(0))).collect())
    }

    /// A gzipped tar archive with one root folder. It comes from another host, which the token does not follow to.
    pub(crate) async fn tarball(&self, repo: &RepoName, commit: &str) -> Result<Vec<u8>> {
        let url = self.endpoint.join(&format!("repos/{repo}/tarball/{commit}"));
        Ok(self.get(&url, JSON, repo.as_str()).await?.body)
    }

    /// Of the first hundred commits, oldest first.
    pub(crate) async fn commit_messages(&self, pull: &PullRef) -> Result<Vec<String>> {
        let mut url = self.endpoint.join(&format!("repos/{}/pulls/{}/commits", pull.repo, pull.number));
        url.set_query(Some("per_page=100"));
        let rows: Vec<serde_json::Value> = self.parse(&self.get(&url, JSON, &pull.to_string()).await?)?;
        Ok(rows.iter().filter_map(|row| row["commit"]["message"].as_str()).map(str::to_owned).collect())
    }
}
