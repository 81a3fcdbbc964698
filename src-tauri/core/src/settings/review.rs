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
    /// `OWNER/REPO` or `OWNER/*`: those whose webhook deliveries are reviewed and posted.
    pub webhook_repositories: Vec<String>,
    /// Once a day's webhook reviews have used this many tokens, the rest get rules only.
    pub webhook_daily_tokens: u32,
    /// Whether the model reads forks by people who cannot push to the repository.
    pub webhook_forks: bool,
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
            webhook_repositories: Vec::new(),
            webhook_daily_tokens: 2_000_000,
            webhook_forks: false,
        }
    }
}

impl ReviewSettings {
    pub(super) fn validate(&self) -> crate::Result<()> {
        let is_name = |part: &str| {
            !part.is_empty()
                && part.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'))
        };
        let is_sound = |entry: &&String| {
            entry
                .split_once('/')
                .is_some_and(|(owner, name)| is_name(owner) && (name == "*" || is_name(name)))
        };
        if let Some(entry) = self.webhook_repositories.iter().find(|entry| !is_sound(entry)) {
            return Err(super::SettingsFault::BadRepositories { entry: entry.clone() }.into());
        }
        super::within("review.token_limit", self.token_limit, 1_000..=20_000_000)?;
        super::within("review.refresh_minutes", self.refresh_minutes, 0..=1_440)?;
        super::within("review.sweep_minutes", self.sweep_minutes, 10..=10_080)
    }
}
