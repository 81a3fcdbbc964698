//! One owner at a time for long work. A lease names its process's lock file, and is dead once that can be locked.

use std::{
    collections::HashSet,
    fs::{self, File},
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock},
};

use rusqlite::{Connection, OptionalExtension};

use super::{Store, lock, locks};
use crate::Result;

const OWNER_PREFIX: &str = "owner-";

/// This process as an owner of leases.
pub(crate) struct Leases {
    folder: PathBuf,
    name: String,
    /// Made with the first lease, so that a command that only reads leaves nothing behind.
    file: OnceLock<File>,
    held: Mutex<HashSet<String>>,
}

impl Leases {
    pub(super) fn new(folder: &Path) -> Self {
        let name = format!("{OWNER_PREFIX}{}-{:016x}", std::process::id(), fastrand::u64(..));
        Self { folder: folder.to_owned(), name, file: OnceLock::new(), held: Mutex::default() }
    }

    /// Whether a living process holds `resource`. Work marked as running without a holder was interrupted.
    pub(crate) fn is_held(&self, db: &Connection, resource: &str) -> Result<bool> {
        let mut query = db.prepare_cached("SELECT owner FROM leases WHERE resource = ?1")?;
        Ok(match query.query_row([resource], |row| row.get::<_, String>(0)).optional()? {
            Some(owner) if owner == self.name => lock(&self.held).contains(resource),
            Some(owner) => self.is_alive(&owner),
            None => false,
        })
    }

    fn is_alive(&self, owner: &str) -> bool {
        // A shared probe, so that two processes probing a dead owner do not take each other for it.
        File::open(locks::path(&self.folder, owner)).is_ok_and(|file| file.try_lock_shared().is_err())
    }

    /// Runs inside a write transaction, so no other process is between making its file and locking it.
    fn introduce(&self) -> Result<()> {
        if self.file.get().is_some() {
            return Ok(());
        }
        for entry in fs::read_dir(self.folder.join("locks")).into_iter().flatten().flatten() {
            let path = entry.path();
            let owner = path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
            if owner.starts_with(OWNER_PREFIX) && !self.is_alive(owner) {
                let _left_for_next_time = fs::remove_file(&path);
            }
        }
        let _ = self.file.set(locks::wait_for(&self.folder, &self.name)?);
        Ok(())
    }
}

/// Ownership of one resource, until it is released or dropped, or the process ends.
pub(crate) struct Lease {
    store: Store,
    resource: Option<String>,
}

impl Store {
    pub(crate) fn leases(&self) -> &Leases {
        &self.0.leases
    }

    /// Takes `resource`, unless a living process (this one included) holds it.
    pub(crate) async fn claim(&self, resource: impl Into<String>) -> Result<Option<Lease>> {
        let (store, resource) = (self.clone(), resource.into());
        super::off_thread(Box::new(move || {
            // Made before the commit and dropped after it, so that a failed commit gives the resource up.
            let mut lease = None;
            store.write_blocking(|tx| {
                let leases = store.leases();
                if !leases.is_held(tx, &resource)? {
                    leases.introduce()?;
                    tx.execute(
                        "REPLACE INTO leases (resource, owner) VALUES (?1, ?2)",
                        [&resource, &leases.name],
                    )?;
                    lock(&leases.held).insert(resource.clone());
                    lease = Some(Lease { store: store.clone(), resource: Some(resource.clone()) });
                }
                Ok(())
            })?;
            Ok(lease)
        }))
        .await
    }

    fn give_up(&self, resource: &str) -> Result<()> {
        let leases = self.leases();
        self.write_blocking(|tx| {
            if !lock(&leases.held).contains(resource) {
                tx.execute(
                    "DELETE FROM leases WHERE resource = ?1 AND owner = ?2",
                    [resource, &leases.name],
                )?;
            }
            Ok(())
        })
    }
}

impl Lease {
    /// Like dropping it, but other processes can take the resource as soon as this returns.
    pub(crate) async fn release(mut self) -> Result<()> {
        match self.let_go() {
            Some(finish) => super::off_thread(finish).await,
            None => Ok(()),
        }
    }

    fn let_go(&mut self) -> Option<Box<dyn FnOnce() -> Result<()> + Send>> {
        let (store, resource) = (self.store.clone(), self.resource.take()?);
        lock(&store.leases().held).remove(&resource);
        Some(Box::new(move || store.give_up(&resource)))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let Some(finish) = self.let_go() else { return };
        match tokio::runtime::Handle::try_current() {
            Ok(runtime) => drop(runtime.spawn_blocking(finish)),
            Err(_) => drop(finish()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn one_owner_at_a_time_until_it_lets_go_or_dies() {
        let folder = tempfile::tempdir().unwrap();
        let (first, second) = (Store::open(folder.path()).unwrap(), Store::open(folder.path()).unwrap());
        let lease = first.claim("job").await.unwrap().unwrap();
        assert!(first.claim("job").await.unwrap().is_none());
        assert!(second.claim("job").await.unwrap().is_none());
        lease.release().await.unwrap();

        let _never_released = second.claim("job").await.unwrap().unwrap();
        assert!(first.claim("job").await.unwrap().is_none());
        // What the system does for a process that is killed.
        second.leases().file.get().unwrap().unlock().unwrap();
        assert!(first.claim("job").await.unwrap().is_some());
    }
}
