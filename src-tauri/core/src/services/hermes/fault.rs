//! What can go wrong with a gateway or a run on it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::{Error, ErrorKind, Fault};

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(crate) enum HermesFault {
    KeyRefused { host: String },
    NotAGateway { host: String },
    Refused { host: String, status: u16, cause: String },
    RunFailed { cause: String },
    Interrupted,
    Lost,
    StreamBroken,
    UnseenCommand,
    NoHistory,
    ToolFailed { cause: String },
    NothingRead,
    ResultCut { tool: String },
    UnlistedModel { name: String, listed: Vec<String> },
    NotStopped { cause: Error },
}

/// Whether the run ended through no fault of its task, so that running it again is all that is needed.
pub(crate) fn is_lost(error: &Error) -> bool {
    matches!(error.fault(), Some(HermesFault::Lost | HermesFault::Interrupted))
}

impl Fault for HermesFault {
    const AREA: &'static str = "hermes";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Failed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hermes_faults_are_worded() {
        crate::error::assert_worded::<HermesFault>();
    }
}
