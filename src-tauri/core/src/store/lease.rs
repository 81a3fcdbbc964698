//! One owner at a time for long work. A lease names its process's lock file, and is dead once that can be locked.

use std::{
    collections::HashSet,
    fs::{self, File},
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock},
    time::Duration,
};

use rusqlite::{Connection, OptionalExtension};

use super::{Store, Tx, lock, locks};
use crate::Result;

const OWNER_PREFIX: &str = "owner-";
const BETWEEN_TRIES: Duration = Duration::from_millis(200);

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
            Some(owner) if owner == self.name => self.is_ours(resource),
            Some(owner) => self.is_alive(&owner),
            None => false,
        })
    }

    pub(crate) fn is_ours(&self, resource: &str) -> bool {
        lock(&self.held).contains(resource)
    }

    /// What the system does for a process that is killed.
    #[cfg(test)]
    pub(crate) fn die(&self) {
        self.file.get().unwrap().unlock().unwrap();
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
        // Only tidying: a file that is missed here misleads nobody, since it is not locked.
        for entry in fs::read_dir(self.folder.join("locks")).into_iter().flatten().flatten() {
            let path = entry.path();
            let owner = path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
            if owner.starts_with(OWNER_PREFIX) && !self.is_alive(owner) {
                let _left_for_next_time = fs::remove_file(&path);
            }
        }
        let file = locks::wait_for(&self.folder, &self.name)?;
        self.file.get_or_init(|| file);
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
        self.write(move |tx| store.claim_in(tx, resource)).await
    }

    /// The same as part of `tx`. If that fails, dropping the lease gives the resource up.
    pub(crate) fn claim_in(&self, tx: &Tx, resource: String) -> Result<Option<Lease>> {
        let leases = self.leases();
        if leases.is_held(tx, &resource)? {
            return Ok(None);
        }
        leases.introduce()?;
        tx.execute("REPLACE INTO leases (resource, owner) VALUES (?1, ?2)", [&resource, &leases.name])?;
        lock(&leases.held).insert(resource.clone());
        Ok(Some(Lease { store: self.clone(), resource: Some(resource) }))
    }

    /// Takes `resource` once its holder has let go or died. A death changes no row, so this polls.
    pub(crate) async fn wait_for_lease(&self, resource: &str) -> Result<Lease> {
        loop {
            if let Some(lease) = self.claim(resource).await? {
                return Ok(lease);
            }
            tokio::time::sleep(BETWEEN_TRIES).await;
        }
    }

    fn give_up(&self, tx: &Tx, resource: &str) -> Result<()> {
        let leases = self.leases();
        if !leases.is_ours(resource) {
            tx.execute("DELETE FROM leases WHERE resource = ?1 AND owner = ?2", [resource, &leases.name])?;
        }
        Ok(())
    }
}

impl Lease {
    /// Like dropping it, but other processes can take the resource as soon as this returns.
    pub(crate) async fn release(mut self) -> Result<()> {
        let Some((store, resource)) = self.let_go() else { return Ok(()) };
        self.store.write(move |tx| store.give_up(tx, &resource)).await
    }

    /// The same as part of `tx`.
    pub(crate) fn release_in(mut self, tx: &Tx) -> Result<()> {
        self.let_go().map_or(Ok(()), |(store, resource)| store.give_up(tx, &resource))
    }

    fn let_go(&mut self) -> Option<(Store, String)> {
        let resource = self.resource.take()?;
        lock(&self.store.leases().held).remove(&resource);
        Some((self.store.clone(), resource))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let Some((store, resource)) = self.let_go() else { return };
        // If this fails, the row misleads only other processes, and only while this one lives.
        let finish = move || drop(store.write_blocking(|tx| store.give_up(tx, &resource)));
        // It may be dropped inside a transaction, which this thread must not wait for.
        match tokio::runtime::Handle::try_current() {
            Ok(runtime) => drop(runtime.spawn_blocking(finish)),
            Err(_) => finish(),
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
        second.leases().die();
        assert!(first.claim("job").await.unwrap().is_some());
    }
}
