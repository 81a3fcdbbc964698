//! The data folder as a whole: where it is, its backups, and restoring one. None of it needs a sound database.

use std::path::{Path, PathBuf};

use rusqlite::Connection;

use crate::{
    Result, devices,
    memo::keep_delivered,
    store::{Backup, backup, restore},
};

/// Every method but [`DataFolder::path`] blocks.
#[derive(Debug, Clone)]
pub struct DataFolder(pub(crate) PathBuf);

impl DataFolder {
    pub(crate) fn of_platform() -> Option<PathBuf> {
        Some(dirs::data_local_dir()?.join("hermes-desk"))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Newest first.
    pub fn backups(&self) -> Vec<Backup> {
        backup::list(&self.0)
    }

    /// Replaces the database with `file`, and gives the place where the replaced one is kept.
    /// No process may have the folder open.
    pub fn restore(&self, file: &Path) -> Result<Option<PathBuf>> {
        restore::restore(&self.0, file, carry_over)
    }

    /// Checks `file` and sets it aside for [`DataFolder::finish_staged_restore`].
    pub fn stage_restore(&self, file: &Path) -> Result<()> {
        restore::stage(&self.0, file)
    }

    /// Restores a staged file, and says whether there was one.
    pub fn finish_staged_restore(&self) -> Result<bool> {
        restore::finish_staged(&self.0, carry_over)
    }
}

fn carry_over(replaced: &Connection, restored: &Connection) -> Result<()> {
    devices::carry_over(replaced, restored)?;
    keep_delivered(replaced, restored)
}
