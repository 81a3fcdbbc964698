//! How far a pull request has come: its checks, its discussion, and what a push has changed.

use serde::Deserialize;
use url::Url;

use super::{
    GithubFault, PullRef, RepoName, Session,
    session::JSON,
    shapes::{File, Remark, or_default},
};
use crate::Result;

/// GitHub lists no more files of a comparison.
const MOST_COMPARED: usize = 300;

/// A check run, a workflow run or a commit status.
#[derive(Debug, Deserialize)]
pub(crate) struct CheckRow {
    #[serde(alias = "context", default, deserialize_with = "or_default")]
    pub name: String,
    /// Null while a run is under way.
    #[serde(alias = "state")]
    pub conclusion: Option<String>,
    #[serde(alias = "target_url")]
    pub html_url: Option<String>,
    pub description: Option<String>,
}

#[derive(Deserialize)]
struct CheckPage {
    #[serde(alias = "statuses", alias = "workflow_runs")]
    check_runs: Vec<CheckRow>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Commit {
    pub sha: String,
}

/// What `head` has changed since it parted from `base`.
#[derive(Debug, Deserialize)]
pub(crate) struct Comparison {
    pub merge_base_commit: Commit,
    #[serde(default, deserialize_with = "or_default")]
    pub files: Vec<File>,
}

impl Comparison {
    pub(crate) fn may_be_cut(&self) -> bool {
        self.files.len() >= MOST_COMPARED
    }
}

impl Session {
    /// A fine-grained token cannot be allowed a private repository's check runs, but it can its workflow runs.
    pub(crate) async fn check_runs_at(&self, repo: &RepoName, sha: &str) -> Result<Vec<CheckRow>> {
        let refusal =
            match self.check_rows(self.in_repo(repo, &format!("commits/{sha}/check-runs")), repo).await {
                Ok(rows) => return Ok(rows),
                Err(error) => error,
            };
        if !matches!(
            refusal.fault(),
            Some(GithubFault::Forbidden { .. } | GithubFault::NeedsPermission { .. })
        ) {
            return Err(refusal);
        }
        let mut url = self.in_repo(repo, "actions/runs");
        url.query_pairs_mut().append_pair("head_sha", sha);
        self.check_rows(url, repo).await
    }

    pub(crate) async fn statuses_at(&self, repo: &RepoName, sha: &str) -> Result<Vec<CheckRow>> {
        self.check_rows(self.in_repo(repo, &format!("commits/{sha}/status")), repo).await
    }

    async fn check_rows(&self, url: Url, repo: &RepoName) -> Result<Vec<CheckRow>> {
        let pages = self.pages::<CheckPage>(url, repo.as_str()).await?.value;
        Ok(pages.into_iter().flat_map(|page| page.check_runs).collect())
    }

    /// The comments that are on no line.
    pub(crate) async fn discussion(&self, pull: &PullRef) -> Result<Vec<Remark>> {
        let url = self.in_repo(&pull.repo, &format!("issues/{}/comments", pull.number));
        Ok(self.pages::<Vec<Remark>>(url, &pull.to_string()).await?.value.concat())
    }

    pub(crate) async fn compare(&self, repo: &RepoName, base: &str, head: &str) -> Result<Comparison> {
        let mut url = self.in_repo(repo, &format!("compare/{base}...{head}"));
        // Only the commits are paged, and all the files come with the first.
        url.query_pairs_mut().append_pair("per_page", "1");
        self.parse(&self.get(&url, JSON, repo.as_str()).await?)
    }
}
