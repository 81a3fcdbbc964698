//! Settings for the chat model, the embedder and the Hermes gateway.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Proxy;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct ModelSettings {
    pub base_url: String,
    pub name: String,
    pub proxy: Proxy,
    pub parallel_calls: u32,
}

impl ModelSettings {
    pub(super) fn validate(&self) -> crate::Result<()> {
        super::within("model.parallel_calls", self.parallel_calls, 0..=16)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct EmbeddingSettings {
    pub base_url: String,
    pub name: String,
    pub proxy: Proxy,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct HermesSettings {
    pub base_url: String,
    pub proxy: Proxy,
}
