//! Puts a backup in place of the database, which may be missing or damaged. The replaced file is always kept.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, OpenFlags};

use super::{
    StoreFault, Unfinished,
    backup::{self, BackupKind},
    locks::{self, FolderLock},
    open::{self, beside},
};
use crate::{Error, Result};

/// Long enough for an app that is restarting to let go of the folder.
const RESTART_WAIT: Duration = Duration::from_secs(5);

/// Takes from the replaced database into the restored one what must outlive a restore.
pub(crate) type CarryOver = fn(replaced: &Connection, restored: &Connection) -> Result<()>;

fn staged_in(folder: &Path) -> PathBuf {
    backup::backups_in(folder).join("restore-at-next-start")
}

/// Checks `file` and copies it into the data folder as `target`.
fn bring_in(file: &Path, target: &Path) -> Result<()> {
    backup::open_copy(file).and_then(|source| backup::copy(&source, target)).map_err(|error| {
        let path = file.display().to_string();
        match error.fault() {
            Some(StoreFault::Damaged { .. } | StoreFault::Foreign | StoreFault::Other { .. }) => {
                StoreFault::NotABackup { path }.into()
            }
            Some(StoreFault::TooNew { .. }) => StoreFault::BackupTooNew { path }.into(),
            _ => error,
        }
    })
}

/// Restores `file` now, and gives the place of the database that it replaced. Blocks.
pub(crate) fn restore(folder: &Path, file: &Path, carry_over: CarryOver) -> Result<Option<PathBuf>> {
    let _opening = locks::wait_for(folder, "opening")?;
    let _alone = FolderLock::alone(folder, Duration::ZERO)?;
    let backups = backup::backups_in(folder);
    let checked = fs::create_dir_all(&backups).and_then(|()| Unfinished::inside(&backups));
    let checked = checked.map_err(|cause| Error::writing(&backups, &cause))?;
    bring_in(file, &checked.path())?;
    swap(folder, &checked.path(), carry_over)
}

/// Sets `file` aside for [`finish_staged`], since a running app cannot replace its own database. Blocks.
pub(crate) fn stage(folder: &Path, file: &Path) -> Result<()> {
    bring_in(file, &staged_in(folder))
}

/// Restores a staged file, if there is one. It is tried once, so that it cannot strike weeks later. Blocks.
pub(crate) fn finish_staged(folder: &Path, carry_over: CarryOver) -> Result<bool> {
    let staged = staged_in(folder);
    if !staged.exists() {
        return Ok(false);
    }
    let _opening = locks::wait_for(folder, "opening")?;
    let outcome =
        FolderLock::alone(folder, RESTART_WAIT).and_then(|_alone| swap(folder, &staged, carry_over));
    let _gone_if_restored = fs::remove_file(&staged);
    outcome.map(|_| true)
}

fn swap(folder: &Path, checked: &Path, carry_over: CarryOver) -> Result<Option<PathBuf>> {
    let database = folder.join(open::FILE_NAME);
    let kept = database.exists().then(|| BackupKind::Replaced.unused_path(folder));
    if let Some(kept) = &kept {
        keep(&database, kept)?;
        let carried = backup::open_copy(&database)
            .and_then(|replaced| carry_over(&replaced, &Connection::open(checked)?));
        match carried {
            Err(error) if matches!(error.fault(), Some(StoreFault::DiskFull)) => return Err(error),
            // A database that cannot be read is the usual reason for a restore, and must not prevent one.
            Err(error) => tracing::warn!(%error, "nothing was carried over from the replaced database"),
            Ok(()) => {}
        }
    }
    // The old log must never be replayed into the restored file.
    for file in ["-wal", "-shm", "-journal"]
        .map(|suffix| beside(&database, suffix))
        .iter()
        .filter(|file| file.exists())
    {
        fs::remove_file(file).map_err(|cause| Error::writing(file, &cause))?;
    }
    fs::rename(checked, &database).map_err(|cause| Error::writing(&database, &cause))?;
    Ok(kept)
}

/// Copies the database, so that the folder has one at every moment. One that SQLite cannot copy is kept byte
/// for byte, with its log.
fn keep(database: &Path, kept: &Path) -> Result<()> {
    let source = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY);
    let Err(error) = source.map_err(Error::from).and_then(|source| backup::copy(&source, kept)) else {
        return Ok(());
    };
    if !matches!(error.fault(), Some(StoreFault::Damaged { .. } | StoreFault::Other { .. })) {
        return Err(error);
    }
    for suffix in ["-wal", ""] {
        let (from, to) = (beside(database, suffix), beside(kept, suffix));
        let copy = || {
            let draft = Unfinished::inside(to.parent().unwrap_or(&to))?;
            fs::copy(&from, draft.path())?;
            fs::File::options().write(true).open(draft.path())?.sync_all()?;
            fs::rename(draft.path(), &to)
        };
        if fs::metadata(&from).is_ok_and(|file| suffix.is_empty() || file.len() > 0) {
            copy().map_err(|cause| Error::writing(&to, &cause))?;
        }
    }
    Ok(())
}
