//! Why a server did not start, or refused a request.

use serde::Serialize;
use ts_rs::TS;

use crate::error::{ErrorKind, Fault};

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServeFault {
    BadName {
        limit: usize,
    },
    NoSuchDevice {
        id: i64,
    },
    NoSuchCommand {
        name: String,
    },
    NotListening {
        address: String,
        cause: String,
    },
    /// A warning.
    PlainHttp {
        address: String,
    },
    UnknownHost {
        host: String,
    },
    ForeignOrigin,
    NotPaired,
    WrongCode,
    TooManyAttempts,
    NotJson,
    BadJson {
        cause: String,
    },
    TooLarge {
        limit_kb: usize,
    },
    BodyCutOff,
    OnlyAtHome {
        key: String,
    },
    PrivateHosts,
}

impl Fault for ServeFault {
    const AREA: &'static str = "serve";

    fn kind(&self) -> ErrorKind {
        if matches!(self, Self::NotListening { .. }) { ErrorKind::Failed } else { ErrorKind::Input }
    }
}
