//! Settings for research runs.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct ResearchSettings {}

impl ResearchSettings {
    pub(super) fn validate(&self) -> crate::Result<()> {
        Ok(())
    }
}
