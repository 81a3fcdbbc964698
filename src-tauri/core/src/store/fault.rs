//! What can go wrong with the database, in terms that the user can act on.

use rusqlite::ErrorCode;
use serde::Serialize;
use ts_rs::TS;

use crate::error::{Error, ErrorKind, Fault};

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(crate) enum StoreFault {
    Damaged { cause: String },
    Foreign,
    ReadOnly,
    TooNew { found: i64, known: i64 },
    DiskFull,
    Busy,
    InUse,
    NotABackup { path: String },
    BackupTooNew { path: String },
    BackupInDataFolder { path: String },
    WouldOverwrite { path: String },
    Other { cause: String },
}

impl Fault for StoreFault {
    const AREA: &'static str = "store";

    fn kind(&self) -> ErrorKind {
        match self {
            Self::NotABackup { .. }
            | Self::BackupTooNew { .. }
            | Self::BackupInDataFolder { .. }
            | Self::WouldOverwrite { .. } => ErrorKind::Input,
            _ => ErrorKind::Failed,
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        match cause.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                StoreFault::Damaged { cause: cause.to_string() }
            }
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => StoreFault::ReadOnly,
            Some(ErrorCode::DiskFull) => StoreFault::DiskFull,
            // How a full disk shows while the database is being opened.
            _ if cause.sqlite_extended_error_code() == Some(rusqlite::ffi::SQLITE_IOERR_SHMSIZE) => {
                StoreFault::DiskFull
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => StoreFault::Busy,
            _ => StoreFault::Other { cause: cause.to_string() },
        }
        .into()
    }
}

#[test]
fn store_faults_are_worded() {
    crate::error::assert_worded::<StoreFault>();
}
