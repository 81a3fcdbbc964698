//! Opens connections and brings the schema up to date. A file that is not ours, or is too new, is left untouched.

use std::{fs, path::Path, time::Duration};

use rusqlite::{Connection, OpenFlags};

use super::{
    StoreFault,
    locks::{self, FolderLock},
};
use crate::{Error, Result};

pub(super) const FILE_NAME: &str = "hermes.db";
/// "HDSK", in the header of every database of ours.
const APPLICATION_ID: i64 = 0x4844_534B;
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

/// Append only. The schema version is the number of scripts applied.
const MIGRATIONS: &[&str] = &[
    include_str!("../../../../migrations/0001_base.sql"),
    include_str!("../../../../migrations/0002_services.sql"),
    include_str!("../../../../migrations/0003_outbox.sql"),
    include_str!("../../../../migrations/0004_memos.sql"),
    include_str!("../../../../migrations/0005_research.sql"),
    include_str!("../../../../migrations/0006_review.sql"),
];

pub(super) fn writer(folder: &Path) -> Result<(Connection, FolderLock)> {
    fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, &cause))?;
    let _opening = locks::wait_for(folder, "opening")?;
    let folder_lock = FolderLock::share(folder)?;
    let mut connection = Connection::open(folder.join(FILE_NAME))?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    let version = schema_version(&connection)?;
    connection
        .execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")?;
    connection.set_prepared_statement_cache_capacity(64);
    if version < MIGRATIONS.len() {
        let tx = connection.transaction()?;
        for script in &MIGRATIONS[version..] {
            tx.execute_batch(script)?;
        }
        tx.pragma_update(None, "application_id", APPLICATION_ID)?;
        tx.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
        tx.commit()?;
    }
    Ok((connection, folder_lock))
}

pub(super) fn reader(folder: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(folder.join(FILE_NAME), flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(64);
    Ok(connection)
}

/// The version of a database that this program can use; 0 for an empty one.
pub(super) fn schema_version(connection: &Connection) -> Result<usize> {
    let number = |sql: &str| connection.query_row(sql, [], |row| row.get::<_, i64>(0));
    if number("SELECT count(*) FROM sqlite_schema")? == 0 {
        return Ok(0);
    }
    let (found, known) = (number("PRAGMA user_version")?, MIGRATIONS.len() as i64);
    if found > known {
        return Err(StoreFault::TooNew { found, known }.into());
    }
    if number("PRAGMA application_id")? != APPLICATION_ID || found < 1 {
        return Err(StoreFault::Foreign.into());
    }
    Ok(found as usize)
}
