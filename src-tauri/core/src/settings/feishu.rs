//! Settings for pushes to Feishu and Lark.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Proxy;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct FeishuSettings {
    pub app_url: String,
    pub proxy: Proxy,
}
