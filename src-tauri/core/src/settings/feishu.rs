//! Settings for pushes to Feishu and Lark. The webhook address and both secrets are in the vault.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Proxy;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct FeishuSettings {
    /// The custom bot's keyword, added to each message that lacks it.
    pub keyword: String,
    /// The app bot's host: Feishu's, Lark's or a private one.
    pub app_url: String,
    pub app_id: String,
    /// Whom the app bot writes to: an email address, or an open, union, user or chat id. Empty for the owner.
    pub recipient: String,
    pub proxy: Proxy,
    /// The open id of the one person whom the app bot obeys. While it is empty, nothing is received.
    pub owner: String,
    /// Coming reminders are kept as Feishu tasks, which ring while this computer is off.
    pub mirror: bool,
    /// The bot sends a reminder even though its task rings.
    pub push_mirrored: bool,
}

impl Default for FeishuSettings {
    fn default() -> Self {
        Self {
            keyword: String::new(),
            app_url: "https://open.feishu.cn".into(),
            app_id: String::new(),
            recipient: String::new(),
            proxy: Proxy::default(),
            owner: String::new(),
            mirror: false,
            push_mirrored: false,
        }
    }
}
