//! File locks in the data folder. The system drops them when a process dies, and keeps them while it sleeps.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::StoreFault;
use crate::{Error, Result};

pub(super) fn path(folder: &Path, name: &str) -> PathBuf {
    folder.join("locks").join(format!("{name}.lock"))
}

pub(super) fn open(folder: &Path, name: &str) -> Result<File> {
    let path = path(folder, name);
    let file = fs::create_dir_all(folder.join("locks"))
        .and_then(|()| File::options().read(true).write(true).create(true).truncate(false).open(&path));
    file.map_err(|cause| match cause.kind() {
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => StoreFault::ReadOnly.into(),
        _ => Error::writing(&path, &cause),
    })
}

/// Blocks until this process alone holds the lock `name`. Dropping the file releases it.
pub(crate) fn wait_for(folder: &Path, name: &str) -> Result<File> {
    let file = open(folder, name)?;
    file.lock().map_err(|cause| Error::writing(&path(folder, name), &cause))?;
    Ok(file)
}

/// Shared by every process that has the database open; held alone to migrate or restore it.
pub(super) struct FolderLock {
    file: File,
}

/// Closing is not enough: a child that is being started meanwhile has a copy of the file.
impl Drop for FolderLock {
    fn drop(&mut self) {
        let _goes_with_the_file = self.file.unlock();
    }
}

impl FolderLock {
    pub(super) fn share(folder: &Path) -> Result<Self> {
        Self::take(folder, File::try_lock_shared)
    }

    /// Waits up to `patience` for the others to leave.
    pub(super) fn alone(folder: &Path, patience: Duration) -> Result<Self> {
        let deadline = Instant::now() + patience;
        loop {
            match Self::take(folder, File::try_lock) {
                Err(_) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(50)),
                outcome => return outcome,
            }
        }
    }

    fn take(folder: &Path, lock: fn(&File) -> Result<(), TryLockError>) -> Result<Self> {
        let file = open(folder, "folder")?;
        match lock(&file) {
            Ok(()) => Ok(Self { file }),
            Err(TryLockError::WouldBlock) => Err(StoreFault::InUse.into()),
            Err(TryLockError::Error(cause)) => Err(Error::writing(&path(folder, "folder"), &cause)),
        }
    }
}
