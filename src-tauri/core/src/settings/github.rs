//! Settings for reaching GitHub.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Proxy;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct GithubSettings {
    pub api_url: String,
    pub proxy: Proxy,
}
