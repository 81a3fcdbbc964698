//! Opens connections and brings the schema up to date. A file that is not ours, or is too new, is left untouched.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, OpenFlags};

use super::{
    StoreFault,
    backup::{self, BackupKind},
    locks::{self, FolderLock},
};
use crate::{Error, Result};

pub(super) const FILE_NAME: &str = "hermes.db";
/// "HDSK", in the header of every database of ours.
const APPLICATION_ID: i64 = 0x4844_534B;
/// Gives the space of what is deleted back to the disk at each commit.
const SHRINK: &str = "PRAGMA auto_vacuum = FULL";
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
/// SQLite's own pauses grow to 100 ms, and so miss the gaps that a long import leaves.
const BUSY_PAUSE: Duration = Duration::from_millis(3);

/// Whether to try again, after so many `tries`.
fn wait_for_lock(tries: i32) -> bool {
    std::thread::sleep(BUSY_PAUSE);
    BUSY_PAUSE * tries.unsigned_abs() < BUSY_TIMEOUT
}

/// The scripts in `migrations/`. The schema version is the number of them that were applied.
const MIGRATIONS: &[&str] = include!(concat!(env!("OUT_DIR"), "/migrations.rs"));

pub(super) fn writer(folder: &Path) -> Result<(Connection, FolderLock)> {
    open_at(folder, MIGRATIONS)
}

fn open_at(folder: &Path, migrations: &[&str]) -> Result<(Connection, FolderLock)> {
    create_private(folder).map_err(|cause| Error::writing(folder, &cause))?;
    // Nobody else opens or restores meanwhile, so the folder lock can change hands without a gap.
    let _opening = locks::wait_for(folder, "opening")?;
    let file = folder.join(FILE_NAME);
    // Checked by its mode too, since SQLite would open it and fail only at the first write.
    if fs::metadata(&file).is_ok_and(|file| file.permissions().readonly()) {
        return Err(StoreFault::ReadOnly.into());
    }
    let mut connection = Connection::open(file)?;
    connection.busy_handler(Some(wait_for_lock))?;
    if connection.is_readonly(rusqlite::MAIN_DB)? {
        return Err(StoreFault::ReadOnly.into());
    }
    let version = version_among(&connection, migrations)?;
    if version == 0 {
        connection.execute_batch(SHRINK)?;
    }
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;
         PRAGMA journal_size_limit = 4194304",
    )?;
    connection.set_prepared_statement_cache_capacity(64);
    if version < migrations.len() {
        let _alone = FolderLock::alone(folder, Duration::ZERO)?;
        if version > 0 {
            backup::copy(&connection, &BackupKind::BeforeMigration.unused_path(folder))?;
        }
        migrate(&mut connection, migrations, version)?;
    }
    // An older file is rebuilt once to make it shrink. It works as it is, so a failure waits for the next start.
    if connection.pragma_query_value(None, "auto_vacuum", |row| row.get::<_, i64>(0))? == 0
        && let Ok(_alone) = FolderLock::alone(folder, Duration::ZERO)
        && let Err(cause) = connection.execute_batch(&format!("{SHRINK}; VACUUM"))
    {
        tracing::warn!("the database could not be compacted: {cause}");
    }
    Ok((connection, FolderLock::share(folder)?))
}

/// One transaction, so that a kill leaves the file as it was.
fn migrate(connection: &mut Connection, migrations: &[&str], version: usize) -> Result<()> {
    super::texts::add_functions(connection)?;
    let tx = connection.transaction()?;
    for script in &migrations[version..] {
        tx.execute_batch(script)?;
    }
    tx.pragma_update(None, "application_id", APPLICATION_ID)?;
    tx.pragma_update(None, "user_version", migrations.len() as i64)?;
    Ok(tx.commit()?)
}

/// Brings up to date a copy that no other process has open.
pub(super) fn migrate_copy(copy: &mut Connection) -> Result<()> {
    copy.execute_batch("PRAGMA foreign_keys = ON")?;
    let version = schema_version(copy)?;
    migrate(copy, MIGRATIONS, version)
}

/// One of the files that SQLite keeps beside a database.
pub(super) fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Memos are private, so a new data folder is closed to other users.
pub(crate) fn create_private(folder: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

pub(super) fn reader(folder: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = Connection::open_with_flags(folder.join(FILE_NAME), flags)?;
    connection.busy_handler(Some(wait_for_lock))?;
    connection.set_prepared_statement_cache_capacity(64);
    Ok(connection)
}

/// The version of a database that this program can use; 0 for an empty one.
pub(super) fn schema_version(connection: &Connection) -> Result<usize> {
    version_among(connection, MIGRATIONS)
}

fn version_among(connection: &Connection, migrations: &[&str]) -> Result<usize> {
    let number = |sql: &str| connection.query_row(sql, [], |row| row.get::<_, i64>(0));
    if number("SELECT count(*) FROM sqlite_schema")? == 0 {
        return Ok(0);
    }
    let (found, known) = (number("PRAGMA user_version")?, migrations.len() as i64);
    if found > known {
        return Err(StoreFault::TooNew { found, known }.into());
    }
    if number("PRAGMA application_id")? != APPLICATION_ID || found < 1 {
        return Err(StoreFault::Foreign.into());
    }
    Ok(found as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_next(script: &'static str) -> Vec<&'static str> {
        [MIGRATIONS, &[script]].concat()
    }

    #[test]
    fn a_migration_waits_for_the_folder_and_backs_up_first() {
        let folder = tempfile::tempdir().unwrap();
        let next = with_next("ALTER TABLE drafts ADD COLUMN saved INTEGER");
        let running = writer(folder.path()).unwrap();
        running.0.execute("INSERT INTO drafts VALUES ('a', 'kept')", []).unwrap();
        assert_eq!(open_at(folder.path(), &next).err().unwrap().code, "store.in_use");
        drop(running);

        let (migrated, _lock) = open_at(folder.path(), &next).unwrap();
        let before = backup::open_copy(&backup::list(folder.path())[0].path).unwrap();
        for (db, sql) in [(&migrated, "SELECT text, saved FROM drafts"), (&before, "SELECT text FROM drafts")]
        {
            assert_eq!(db.query_row(sql, [], |row| row.get::<_, String>(0)).unwrap(), "kept");
        }
        assert_eq!(writer(folder.path()).err().unwrap().code, "store.too_new");
    }

    #[test]
    fn deleting_shrinks_a_new_file_and_one_of_an_earlier_release() {
        for earlier in ["", "PRAGMA auto_vacuum = NONE; VACUUM"] {
            let folder = tempfile::tempdir().unwrap();
            let size_after = |sql: &str| {
                writer(folder.path()).unwrap().0.execute_batch(sql).unwrap();
                fs::metadata(folder.path().join(FILE_NAME)).unwrap().len()
            };
            size_after(earlier);
            let full = size_after("INSERT INTO drafts VALUES ('a', hex(zeroblob(1000000)))");
            assert!(size_after("DELETE FROM drafts") < full - 1_900_000);
        }
    }

    #[test]
    fn a_failed_migration_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        drop(writer(folder.path()).unwrap());
        assert!(open_at(folder.path(), &with_next("DROP TABLE drafts; SELECT * FROM nowhere")).is_err());
        writer(folder.path()).unwrap().0.execute("INSERT INTO drafts VALUES ('a', 'b')", []).unwrap();
    }
}
