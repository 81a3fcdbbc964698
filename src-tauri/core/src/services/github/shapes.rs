//! The few fields that we read from GitHub's answers. Any of them may be missing or null, as on real servers.

use serde::{Deserialize, Deserializer};

use super::{PullRef, RepoName};
use crate::Moment;

pub(super) fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_default())
}

pub(super) fn moment<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Moment>, D::Error> {
    Ok(Option::<String>::deserialize(from)?
        .and_then(|text| text.parse::<jiff::Timestamp>().ok())
        .map(Moment::from))
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct User {
    #[serde(deserialize_with = "or_default")]
    pub login: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Repository {
    #[serde(deserialize_with = "or_default")]
    pub full_name: String,
    #[serde(deserialize_with = "or_default")]
    pub private: bool,
    #[serde(deserialize_with = "or_default")]
    pub archived: bool,
    pub description: Option<String>,
    #[serde(deserialize_with = "moment")]
    pub pushed_at: Option<Moment>,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub(crate) struct Branch {
    pub sha: String,
    #[serde(rename = "ref", default, deserialize_with = "or_default")]
    pub name: String,
    /// Null once a fork is deleted.
    pub repo: Option<Repository>,
}

#[derive(Debug, Clone, Default, Deserialize)]
pub(crate) struct Pull {
    pub head: Branch,
    pub base: Branch,
    #[serde(default, deserialize_with = "or_default")]
    pub title: String,
    pub body: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub user: User,
    pub html_url: Option<String>,
    pub state: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub draft: bool,
    pub additions: Option<u32>,
    pub deletions: Option<u32>,
    pub changed_files: Option<u32>,
    /// The number of line comments.
    pub review_comments: Option<u32>,
    #[serde(default, deserialize_with = "moment")]
    pub created_at: Option<Moment>,
    #[serde(default, deserialize_with = "moment")]
    pub updated_at: Option<Moment>,
}

impl Pull {
    pub(crate) fn is_open(&self) -> bool {
        self.state.as_deref().is_none_or(|state| state == "open")
    }

    /// Whether nothing has happened on it since it was opened. A review counts as an update.
    pub(crate) fn is_untouched(&self) -> bool {
        self.review_comments == Some(0) && self.updated_at.is_some() && self.updated_at == self.created_at
    }

    pub(crate) fn is_from_fork(&self) -> bool {
        let name = |branch: &Branch| branch.repo.as_ref().map(|repo| repo.full_name.to_lowercase());
        name(&self.head) != name(&self.base)
    }
}

/// A row of a search or of a repository's list. It has no size, and from a search no head.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Hit {
    pub number: u32,
    pub repository_url: Option<String>,
    pub head: Option<Branch>,
    #[serde(default, deserialize_with = "moment")]
    pub updated_at: Option<Moment>,
}

impl Hit {
    pub(crate) fn pull(&self) -> Option<PullRef> {
        Some(PullRef { repo: RepoName::from_address(self.repository_url.as_deref()?)?, number: self.number })
    }
}

#[derive(Debug, Default, Deserialize)]
pub(crate) struct Found {
    pub items: Vec<Hit>,
    #[serde(default, deserialize_with = "or_default")]
    pub total_count: usize,
    #[serde(default, deserialize_with = "or_default")]
    pub incomplete_results: bool,
}

#[derive(Debug, Clone, Deserialize)]
pub(crate) struct File {
    pub filename: String,
    pub previous_filename: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    pub status: String,
    #[serde(default, deserialize_with = "or_default")]
    pub changes: u32,
    pub patch: Option<String>,
}

/// A review or a line comment.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Remark {
    pub id: i64,
    #[serde(default, deserialize_with = "or_default")]
    pub body: String,
    #[serde(default, deserialize_with = "or_default")]
    pub user: User,
    pub author_association: Option<String>,
    pub in_reply_to_id: Option<i64>,
    pub path: Option<String>,
    pub state: Option<String>,
    pub html_url: Option<String>,
    /// Null once that commit has been collected.
    pub commit_id: Option<String>,
    pub pull_request_review_id: Option<i64>,
    #[serde(default, deserialize_with = "moment")]
    pub created_at: Option<Moment>,
    #[serde(default, deserialize_with = "moment")]
    submitted_at: Option<Moment>,
}

impl Remark {
    pub(crate) fn time(&self) -> Option<Moment> {
        self.submitted_at.or(self.created_at)
    }
}
