//! A copy of the database in memory, so that data can be read out of a folder that is full or read-only.

use std::{fs, path::Path};

use rusqlite::{Connection, OpenFlags, config::DbConfig};
use url::Url;

use super::{StoreFault, backup, open};
use crate::{Error, Result, error::BaseFault};

/// SQLite's way to open a file without locks, which it needs to keep the log's index in memory.
const LOCKLESS: &str = if cfg!(windows) { "vfs=win32-none" } else { "vfs=unix-none" };

pub(super) struct Snapshot {
    address: String,
    /// Why the database itself could not be opened, and so the answer to every write.
    pub refusal: Error,
}

impl Snapshot {
    /// The copy lives as long as the connection. Any `refusal` but a full or read-only folder is passed on.
    pub(super) fn take(folder: &Path, refusal: Error) -> Result<(Connection, Self)> {
        let file = folder.join(open::FILE_NAME);
        let cannot_write = matches!(refusal.fault(), Some(StoreFault::ReadOnly | StoreFault::DiskFull))
            || matches!(refusal.fault(), Some(BaseFault::DiskFull { .. }));
        if !cannot_write || !file.is_file() {
            return Err(refusal);
        }
        let address = format!("file:snapshot-{:x}?mode=memory&cache=shared", fastrand::u64(..));
        let mut copy = Connection::open(&address)?;
        backup::copy_pages(&read_without_writing(&file)?, &mut copy)?;
        open::migrate_copy(&mut copy)?;
        Ok((copy, Self { address, refusal }))
    }

    pub(super) fn reader(&self) -> Result<Connection> {
        Ok(Connection::open(&self.address)?)
    }
}

/// Opens `file` with all that its log holds, and creates no file beside it.
fn read_without_writing(file: &Path) -> Result<Connection> {
    let address =
        Url::from_file_path(file).map_err(|()| Error::internal("the data folder is not absolute"))?;
    let open = |how: &str, first: &str| -> Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let connection = Connection::open_with_flags(format!("{address}?{how}"), flags)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        connection.execute_batch(first)?;
        open::schema_version(&connection)?;
        Ok(connection)
    };
    if !fs::metadata(open::beside(file, "-wal")).is_ok_and(|log| log.len() > 0) {
        return open("immutable=1", "");
    }
    // The first works while another process has the log's index open; the second needs no index file.
    open("readonly_shm=1", "").or_else(|_no_index| open(LOCKLESS, "PRAGMA locking_mode = EXCLUSIVE"))
}
