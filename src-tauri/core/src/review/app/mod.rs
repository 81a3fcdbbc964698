//! Reviews on GitHub's webhooks, posted as a GitHub App or else with a token.
//!
//! A delivery (`event`) only queues a job. The job (`work`) asks GitHub how things stand, so that it does not matter
//! how often it runs or in which order deliveries came.

mod budget;
mod check_run;
mod event;
mod setup;
mod work;

pub use event::Delivery;
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};
pub use setup::{AppSetup, SetupPage};
use ts_rs::TS;

use super::{RepoName, Reviews};
use crate::{
    Error, Moment, Result,
    error::{ErrorKind, Fault},
    services::github::app::{PRIVATE_KEY, WEBHOOK_SECRET},
    settings::SecretPlace,
};

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
enum WebhookFault {
    NoSecret,
    BadSignature,
    BadPayload { cause: String },
    NoRepositories,
    BadAddress { address: String },
    BadOrganization { name: String },
    Overridden { variable: String },
    LinkExpired,
}

impl Fault for WebhookFault {
    const AREA: &'static str = "webhook";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }
}

/// How webhook reviews stand. It asks GitHub nothing.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct AppStatus {
    /// `None` while reviews are posted with a token.
    pub app_id: Option<String>,
    pub repositories: Vec<String>,
    /// What must be set before a delivery can be reviewed.
    pub missing: Vec<Error>,
    /// Of the last one whose signature was right.
    pub last_delivery: Option<Moment>,
    pub tokens_today: u64,
    pub daily_tokens: u32,
}

impl Reviews {
    pub async fn app_status(&self) -> Result<AppStatus> {
        let view = self.context.config.view().await?;
        let has = |key: &str| view.secrets.get(key).is_some_and(|place| *place != SecretPlace::OtherAddress);
        let app_id = Some(view.settings.github.app_id.trim().to_owned()).filter(|id| !id.is_empty());
        let has_token = has("github.bot_token") || self.services.github.is_signed_in().await?;
        let settings = view.settings.review.clone();
        let missing = [
            (!has(WEBHOOK_SECRET)).then(|| Error::from(WebhookFault::NoSecret)),
            settings.webhook_repositories.is_empty().then(|| WebhookFault::NoRepositories.into()),
            (!if app_id.is_some() { has(PRIVATE_KEY) } else { has_token })
                .then(|| crate::services::github::app::GithubAppFault::NoKey.into()),
        ];
        let sql = "SELECT received_at FROM review_deliveries ORDER BY received_at DESC LIMIT 1";
        Ok(AppStatus {
            app_id,
            missing: missing.into_iter().flatten().collect(),
            last_delivery: self
                .read(move |db, _| Ok(db.query_row(sql, [], |row| row.get(0)).optional()?))
                .await?,
            tokens_today: self.tokens_today().await?,
            daily_tokens: settings.webhook_daily_tokens,
            repositories: settings.webhook_repositories,
        })
    }

    /// Whether `review.webhook_repositories` names it.
    pub(super) async fn takes_webhooks(&self, repo: &RepoName) -> Result<bool> {
        let names = |entry: &String| match entry.trim().strip_suffix("/*") {
            Some(owner) => owner.eq_ignore_ascii_case(repo.owner()),
            None => entry.trim().eq_ignore_ascii_case(repo.as_str()),
        };
        Ok(self.context.settings().await?.review.webhook_repositories.iter().any(names))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn webhook_faults_are_worded() {
        crate::error::assert_worded::<super::WebhookFault>();
    }
}
