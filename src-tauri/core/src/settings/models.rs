//! Settings for the chat model, the embedder and the Hermes gateway.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Proxy;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct ModelSettings {
    pub base_url: String,
    pub name: String,
    pub proxy: Proxy,
    /// 0 means as many as a local server reports slots, or one; and several for a hosted one.
    pub parallel_calls: u32,
    /// In tokens. 0 means what the endpoint reports.
    pub context_window: u32,
    /// By model name.
    pub prices: BTreeMap<String, Price>,
}

/// US dollars for a million tokens.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

impl ModelSettings {
    pub(super) fn validate(&self) -> crate::Result<()> {
        if self.context_window != 0 {
            super::within("model.context_window", self.context_window, 1024..=10_000_000)?;
        }
        for price in self.prices.values().flat_map(|price| [price.input, price.output]) {
            super::within("model.prices", price, 0.0..=10_000.0)?;
        }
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
