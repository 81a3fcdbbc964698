//! Settings for pull request review.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct ReviewSettings {}

impl ReviewSettings {
    pub(super) fn validate(&self) -> crate::Result<()> {
        Ok(())
    }
}
