//! Settings for web search and page fetching.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Proxy;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "settings/")]
pub enum SearchProvider {
    Searxng,
    Tavily,
    Bocha,
    Zhipu,
    Wikipedia,
    Arxiv,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct SearchSettings {
    /// Those that the user has agreed to send queries to. Giving SearXNG an address counts as that.
    pub providers: Vec<SearchProvider>,
    pub searxng_url: String,
    pub tavily_url: String,
    pub bocha_url: String,
    pub zhipu_url: String,
    pub wikipedia_url: String,
    pub arxiv_url: String,
    /// An e-mail address for Wikipedia, which allows far more requests from a client that gives one.
    pub contact: String,
    pub proxy: Proxy,
}

impl Default for SearchSettings {
    fn default() -> Self {
        Self {
            providers: Vec::new(),
            searxng_url: String::new(),
            tavily_url: "https://api.tavily.com".into(),
            bocha_url: "https://api.bochaai.com/v1".into(),
            zhipu_url: "https://open.bigmodel.cn/api/paas/v4".into(),
            wikipedia_url: "https://wikipedia.org".into(),
            arxiv_url: "https://export.arxiv.org".into(),
            contact: String::new(),
            proxy: Proxy::default(),
        }
    }
}
