//! Settings for pull request review. What differs by repository is in `review::RepoSettings`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct ReviewSettings {
    /// A model of the same endpoint to review with. Empty for `model.name`.
    pub model: String,
    /// The most tokens of diff that one review sends. Files past it are listed as not read.
    pub token_limit: u32,
    /// Which sections "Review my open PRs" and the sweep cover.
    pub cover_mine: bool,
    pub cover_requested: bool,
    pub cover_repositories: bool,
    pub sweep: bool,
    pub sweep_minutes: u32,
    /// How often the app fetches the inbox. 0 for only when it is looked at.
    pub refresh_minutes: u32,
    /// Whether a new request for a review brings a notification.
    pub notify_requests: bool,
    /// Whether to push last week's false positives to Feishu each Monday.
    pub weekly_push: bool,
    /// Other accounts that post with Hermes Desk, such as the bot of a CI job.
    pub trusted_logins: Vec<String>,
}

impl Default for ReviewSettings {
    fn default() -> Self {
        Self {
            model: String::new(),
            token_limit: 300_000,
            cover_mine: true,
            cover_requested: true,
            cover_repositories: true,
            sweep: false,
            sweep_minutes: 120,
            refresh_minutes: 5,
            notify_requests: false,
            weekly_push: false,
            trusted_logins: Vec::new(),
        }
    }
}

impl ReviewSettings {
    pub(super) fn validate(&self) -> crate::Result<()> {
        super::within("review.token_limit", self.token_limit, 1_000..=20_000_000)?;
        super::within("review.refresh_minutes", self.refresh_minutes, 0..=1_440)?;
        super::within("review.sweep_minutes", self.sweep_minutes, 10..=10_080)
    }
}
