//! What can go wrong with the database, in terms that the user can act on.

use rusqlite::{
    ErrorCode,
    ffi::{SQLITE_IOERR_SHMOPEN, SQLITE_IOERR_SHMSIZE},
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::{Error, ErrorKind, Fault};

#[derive(Debug, Serialize, Deserialize, TS)]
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
            _ if matches!(
                cause.sqlite_extended_error_code(),
                Some(SQLITE_IOERR_SHMSIZE | SQLITE_IOERR_SHMOPEN)
            ) =>
            {
                StoreFault::DiskFull
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => StoreFault::Busy,
            _ => StoreFault::Other { cause: cause.to_string() },
        }
        .into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn store_faults_are_worded() {
        crate::error::assert_worded::<StoreFault>();
    }
}
