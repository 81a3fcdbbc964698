//! Settings for memos and reminders.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct MemoSettings {}

impl MemoSettings {
    pub(super) fn validate(&self) -> crate::Result<()> {
        Ok(())
    }
}
