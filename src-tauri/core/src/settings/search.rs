//! Settings for web search and page fetching.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Proxy;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "settings/")]
pub enum SearchProvider {
    Searxng,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct SearchSettings {
    pub providers: Vec<SearchProvider>,
    pub searxng_url: String,
    pub tavily_url: String,
    pub bocha_url: String,
    pub zhipu_url: String,
    pub proxy: Proxy,
}
