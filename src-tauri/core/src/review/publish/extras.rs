//! What a repository can opt in to besides the review: a commit status, labels and reviewers.

use serde::Serialize;
use serde_json::json;
use ts_rs::TS;

use crate::{
    Error, Language, Result,
    review::{PullRef, RepoSettings, ReviewSummary, config::Config},
    services::github::{GithubFault, Session, shapes::Pull},
};

const STATUS_CONTEXT: &str = "hermes-desk/review";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum CommitState {
    Success,
    /// An error-level finding stands.
    Failure,
    /// The review did not finish.
    Error,
}

pub(super) struct Extras {
    pub status: Option<CommitState>,
    pub labels: Vec<String>,
    pub reviewers: Vec<String>,
}

impl Extras {
    pub fn status_only(review: &ReviewSummary, config: &Config, settings: &RepoSettings) -> Self {
        let state = match review {
            ReviewSummary { complete: false, .. } => CommitState::Error,
            ReviewSummary { counts, .. } if counts.error > 0 => CommitState::Failure,
            _ => CommitState::Success,
        };
        let status = (config.commit_status || settings.commit_status).then_some(state);
        Self { status, labels: Vec::new(), reviewers: Vec::new() }
    }

    /// For the first review only, so that a label or reviewer that somebody removed stays removed.
    pub fn introduce(&mut self, pull: &Pull, paths: &[String], config: &Config, settings: &RepoSettings) {
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        if config.labels || settings.labels {
            self.labels.extend(label_for(&pull.title, &pull.head.name, &paths).map(str::to_owned));
        }
        self.reviewers = config.reviewers_for(&pull.title, &paths);
        self.reviewers.retain(|name| !name.eq_ignore_ascii_case(&pull.user.login));
    }

    /// The status is the gate, so its refusal is a failure.
    pub async fn set_status(
        &self,
        writer: &Session,
        name: &PullRef,
        review: &ReviewSummary,
        language: Language,
    ) -> Result<()> {
        let (Some(state), Some(head)) = (self.status, &review.head) else { return Ok(()) };
        let description: String = review.headline(language).chars().take(140).collect();
        let status = json!({ "state": state, "context": STATUS_CONTEXT, "description": description });
        writer.set_status(&name.repo, head, &status).await
    }

    /// Tries each, and gives a warning for each that is refused.
    pub async fn add_labels_and_reviewers(&self, writer: &Session, pull: &PullRef) -> Vec<Error> {
        let mut refused = Vec::new();
        if !self.labels.is_empty()
            && let Err(cause) = writer.add_labels(pull, &self.labels).await
        {
            refused.push(GithubFault::LabelsRefused { labels: self.labels.clone(), cause });
        }
        // One at a time, since GitHub refuses a whole request for one name that is no collaborator.
        for name in self.reviewers.iter().cloned() {
            match writer.request_reviewer(pull, &name).await {
                Ok(()) => {}
                Err(cause) if name.contains('/') => refused.push(GithubFault::TeamRefused { name, cause }),
                Err(cause) => refused.push(GithubFault::ReviewerRefused { name, cause }),
            }
        }
        refused.into_iter().map(Error::from).collect()
    }
}

fn label_for(title: &str, branch: &str, paths: &[&str]) -> Option<&'static str> {
    const WORDS: [(&str, &str); 3] = [
        ("docs", "docs doc document documentation readme 文档"),
        ("bug", "fix fixes fixed bug bugfix hotfix 修复 修正"),
        ("enhancement", "feat feature add adds support implement improve 新增 增加 支持 添加 优化"),
    ];
    let is_prose = |path: &&str| {
        path.starts_with("docs/") || [".md", ".rst", ".adoc"].iter().any(|end| path.ends_with(end))
    };
    let opening = |text: &str| {
        let text = text.trim_start_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        let first = text.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let opens = |word: &str| first == word || (!word.is_ascii() && text.starts_with(word));
        WORDS.iter().find(|(_, words)| words.split(' ').any(opens)).map(|(label, _)| *label)
    };
    let only_prose = !paths.is_empty() && paths.iter().all(is_prose);
    only_prose.then_some("docs").or_else(|| opening(title)).or_else(|| opening(branch))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_follow_the_files_then_the_title_then_the_branch() {
        for (title, branch, path, expected) in [
            ("Fix a typo", "x", "README.md", Some("docs")),
            ("fix(cart): rounding", "feature/x", "cart.py", Some("bug")),
            ("【修复】订单重复取消", "x", "order.py", Some("bug")),
            ("Order export", "feat/export", "order.py", Some("enhancement")),
            ("Fixture clean-up", "tidy", "conftest.py", None),
        ] {
            assert_eq!(label_for(title, branch, &[path]), expected, "{title}");
        }
    }
}
