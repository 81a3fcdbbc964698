//! Settings for reaching GitHub. Its secrets are `token`, `bot_token`, `owner_token.OWNER`, `app_private_key` and
//! `webhook_secret`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Proxy;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct GithubSettings {
    /// `https://HOST/api/v3` for Enterprise Server.
    pub api_url: String,
    pub proxy: Proxy,
    /// The GitHub App that posts the reviews that webhooks ask for. Empty to post them with a token.
    pub app_id: String,
}

impl Default for GithubSettings {
    fn default() -> Self {
        Self { api_url: "https://api.github.com".into(), proxy: Proxy::default(), app_id: String::new() }
    }
}
