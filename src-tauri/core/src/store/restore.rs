//! Puts a backup in place of the database, which may be missing or damaged. The replaced file is always kept.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    StoreFault,
    backup::{self, BackupKind},
    locks::{self, FolderLock},
    open,
};
use crate::{Error, Result};

/// Long enough for an app that is restarting to let go of the folder.
const RESTART_WAIT: Duration = Duration::from_secs(5);

fn staged_in(folder: &Path) -> PathBuf {
    backup::backups_in(folder).join("restore-at-next-start")
}

/// Checks `file` and copies it into the data folder as `target`.
fn bring_in(file: &Path, target: &Path) -> Result<()> {
    backup::open_copy(file).and_then(|source| backup::copy(&source, target)).map_err(|error| {
        let path = file.display().to_string();
        match error.code.as_str() {
            "store.damaged" | "store.foreign" | "store.other" => StoreFault::NotABackup { path }.into(),
            "store.too_new" => StoreFault::BackupTooNew { path }.into(),
            _ => error,
        }
    })
}

/// Restores `file` now, and gives the place of the database that it replaced. Blocks.
pub(crate) fn restore(folder: &Path, file: &Path) -> Result<Option<PathBuf>> {
    let _opening = locks::wait_for(folder, "opening")?;
    let _alone = FolderLock::alone(folder, Duration::ZERO)?;
    let checked = backup::backups_in(folder).join("restoring");
    bring_in(file, &checked)?;
    swap(folder, &checked)
}

/// Sets `file` aside for [`finish_staged`], since a running app cannot replace its own database. Blocks.
pub(crate) fn stage(folder: &Path, file: &Path) -> Result<()> {
    bring_in(file, &staged_in(folder))
}

/// Restores a staged file, if there is one. It is tried once, so that it cannot strike weeks later. Blocks.
pub(crate) fn finish_staged(folder: &Path) -> Result<bool> {
    let staged = staged_in(folder);
    if !staged.exists() {
        return Ok(false);
    }
    let _opening = locks::wait_for(folder, "opening")?;
    let outcome = FolderLock::alone(folder, RESTART_WAIT).and_then(|_alone| swap(folder, &staged));
    let _gone_if_restored = fs::remove_file(&staged);
    outcome.map(|_| true)
}

fn swap(folder: &Path, checked: &Path) -> Result<Option<PathBuf>> {
    let database = folder.join(open::FILE_NAME);
    let beside = |file: &Path, suffix: &str| {
        PathBuf::from([file.as_os_str(), suffix.as_ref()].join("".as_ref() as &std::ffi::OsStr))
    };
    let kept = database.exists().then(|| BackupKind::Replaced.unused_path(folder));
    // Copied, not moved, so that the folder has a database at every moment. The log holds the latest writes.
    for suffix in ["", "-wal"] {
        if let Some(kept) = kept.as_ref().filter(|_| beside(&database, suffix).exists()) {
            let (from, to) = (beside(&database, suffix), beside(kept, suffix));
            let copy = || {
                let mut copy = fs::File::create(&to)?;
                std::io::copy(&mut fs::File::open(&from)?, &mut copy)?;
                copy.sync_all()
            };
            copy().map_err(|cause| Error::writing(&to, &cause))?;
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
