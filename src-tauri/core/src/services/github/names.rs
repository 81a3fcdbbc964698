//! Names of repositories and pull requests. They are checked once here, so they are safe in any route.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::GithubFault;
use crate::{Error, Result};

/// `OWNER/REPO`. Like GitHub, it compares without regard to case.
#[derive(Debug, Clone, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(try_from = "String")]
#[ts(export, export_to = "review/", type = "string")]
pub struct RepoName(String);

impl RepoName {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn owner(&self) -> &str {
        self.0.split('/').next().unwrap_or_default()
    }

    /// From the last two segments of an API address or a git remote.
    pub(crate) fn from_address(address: &str) -> Option<Self> {
        let mut segments = address.trim().trim_end_matches('/').rsplit(['/', ':']);
        let (name, owner) = (segments.next()?, segments.next()?);
        format!("{owner}/{}", name.strip_suffix(".git").unwrap_or(name)).parse().ok()
    }
}

impl PartialEq for RepoName {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

impl FromStr for RepoName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sound = |part: &str| {
            (1..=100).contains(&part.len())
                && !matches!(part, "." | "..")
                && part.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'))
        };
        match text.trim().split_once('/') {
            Some((owner, name)) if sound(owner) && sound(name) => Ok(Self(text.trim().to_owned())),
            _ => Err(GithubFault::BadRepo { text: text.chars().take(200).collect() }.into()),
        }
    }
}

impl TryFrom<String> for RepoName {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl fmt::Display for RepoName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Shown as `OWNER/REPO#N`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "review/")]
pub struct PullRef {
    pub repo: RepoName,
    pub number: u32,
}

impl PullRef {
    /// Reads `OWNER/REPO#N`, or the URL of any tab of a pull request together with its host.
    pub(crate) fn read(text: &str) -> Result<(Self, Option<String>)> {
        let named = |repo: &str, number: &str| {
            Some(Self { repo: repo.parse().ok()?, number: number.parse().ok().filter(|number| *number > 0)? })
        };
        let short =
            || text.trim().split_once('#').and_then(|(repo, number)| Some((named(repo, number)?, None)));
        let linked = || {
            let url = crate::settings::parse_url(text)?;
            let [owner, name, "pull" | "pulls", number, ..] = url.path_segments()?.collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let pull = named(&format!("{owner}/{name}"), number.split('.').next()?)?;
            Some((pull, Some(url.host_str()?.trim_start_matches("www.").to_owned())))
        };
        short()
            .or_else(linked)
            .ok_or_else(|| GithubFault::BadPull { text: text.chars().take(200).collect() }.into())
    }
}

impl fmt::Display for PullRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.repo, self.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_pull_request_as_people_paste_it() {
        for (text, expected) in [
            (" acme/shop#12 ", Some("acme/shop#12")),
            ("https://github.com/acme/shop/pull/12", Some("acme/shop#12")),
            ("github.com/acme/shop.js/pull/12/files?w=1#diff-3", Some("acme/shop.js#12")),
            ("https://git.corp.example/acme/shop/pull/12.diff", Some("acme/shop#12")),
            ("https://github.com/acme/shop/issues/12", None),
            ("acme/shop#0", None),
            ("acme/..#1", None),
            ("acme/shop/x#1", None),
            ("acme/shop", None),
        ] {
            let found = PullRef::read(text).ok().map(|(pull, _)| pull.to_string());
            assert_eq!(found.as_deref(), expected, "{text}");
        }
    }

    #[test]
    fn reads_a_repository_from_a_remote() {
        for remote in ["git@github.com:acme/shop.git", "https://github.com/Acme/shop/"] {
            assert_eq!(RepoName::from_address(remote), "acme/shop".parse().ok());
        }
    }
}
