//! The SQLite file: one write path, a few readers, the change feed and leases. Features own their SQL.

pub(crate) mod backup;
mod changes;
mod drafts;
mod fault;
mod files;
mod json;
mod lease;
pub(crate) mod locks;
mod open;
pub(crate) mod restore;
pub(crate) mod search;
mod snapshot;
mod texts;
mod unfinished;
mod watch;

use std::{
    ops::Deref,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

pub use backup::{Backup, BackupKind};
pub(crate) use changes::latest_change;
pub use changes::{Change, ChangeFeed, Topic};
pub(crate) use fault::StoreFault;
pub(crate) use json::Json;
pub(crate) use lease::{Lease, Leases};
pub(crate) use open::create_private;
use rusqlite::{Connection, Transaction, TransactionBehavior};
use snapshot::Snapshot;
use tokio::sync::{Semaphore, watch::Sender};
pub(crate) use unfinished::Unfinished;
use watch::Watch;

use crate::{Result, sync::lock};

const IDLE_READERS: usize = 2;
/// More queries than this wait their turn, since each would take a thread and open a connection.
const MOST_READERS: usize = 8;

#[derive(Clone)]
pub(crate) struct Store(Arc<Shared>);

struct Shared {
    folder: PathBuf,
    readers: Mutex<Vec<Connection>>,
    turns: Arc<Semaphore>,
    /// Closed after the readers: only a writer that closes last folds the log back into the file.
    writer: Mutex<Connection>,
    announce: Sender<()>,
    /// Started with the first feed.
    watch: OnceLock<Watch>,
    snapshot: Option<Snapshot>,
    leases: Leases,
    /// Declared last, so that it outlives the connections.
    _folder_lock: Option<locks::FolderLock>,
}

/// A write transaction. Report what it changes with [`Tx::changed`], or no window will learn of it.
pub(crate) struct Tx<'a>(Transaction<'a>);

impl Deref for Tx<'_> {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.0
    }
}

impl Store {
    /// Opens, creates or migrates the database in `folder`. Blocks.
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let (writer, folder_lock) = open::writer(folder)?;
        unfinished::clear_abandoned(&backup::backups_in(folder));
        Ok(Self::new(folder, writer, Some(folder_lock), None))
    }

    /// Like [`Store::open`], but a folder that is full or read-only can still be read. Every write then fails.
    pub(crate) fn open_or_snapshot(folder: &Path) -> Result<Self> {
        Self::open(folder).or_else(|refusal| {
            let (connection, snapshot) = Snapshot::take(folder, refusal)?;
            Ok(Self::new(folder, connection, None, Some(snapshot)))
        })
    }

    fn new(
        folder: &Path,
        writer: Connection,
        lock: Option<locks::FolderLock>,
        snapshot: Option<Snapshot>,
    ) -> Self {
        Self(Arc::new(Shared {
            folder: folder.to_owned(),
            writer: Mutex::new(writer),
            readers: Mutex::default(),
            turns: Arc::new(Semaphore::new(MOST_READERS)),
            announce: Sender::new(()),
            watch: OnceLock::new(),
            snapshot,
            leases: Leases::new(folder),
            _folder_lock: lock,
        }))
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.0.folder
    }

    /// Runs `query` on one consistent snapshot, off the async workers.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = self.clone();
        let turn = self.0.turns.clone().acquire_owned().await.map_err(crate::Error::internal)?;
        off_thread(Box::new(move || {
            let _held_until_the_query_ends = turn;
            store.read_blocking(query)
        }))
        .await
    }

    /// Runs `change` in one transaction, off the async workers. An `Err` rolls everything back.
    pub(crate) async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = self.clone();
        off_thread(Box::new(move || store.write_blocking(change))).await
    }

    pub(crate) fn read_blocking<T>(&self, query: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let idle = lock(&self.0.readers).pop();
        let mut reader = match (idle, &self.0.snapshot) {
            (Some(idle), _) => idle,
            (None, Some(snapshot)) => snapshot.reader()?,
            (None, None) => open::reader(self.folder())?,
        };
        let result = query(&*reader.transaction()?);
        let is_last = self.0.turns.available_permits() >= MOST_READERS - 1;
        let mut readers = lock(&self.0.readers);
        readers.push(reader);
        readers.truncate(if is_last { IDLE_READERS } else { MOST_READERS });
        result
    }

    pub(crate) fn write_blocking<T>(&self, change: impl FnOnce(&Tx) -> Result<T>) -> Result<T> {
        if let Some(snapshot) = &self.0.snapshot {
            return Err(snapshot.refusal.clone());
        }
        let mut writer = lock(&self.0.writer);
        let before = writer.total_changes();
        let value = {
            let tx = Tx(writer.transaction_with_behavior(TransactionBehavior::Immediate)?);
            let value = change(&tx)?;
            tx.0.commit()?;
            value
        };
        if writer.total_changes() != before {
            self.0.announce.send_replace(());
            watch::signal(self.folder());
        }
        Ok(value)
    }
}

/// Takes a boxed closure so that tokio's task machinery is compiled once per result type, not per query.
async fn off_thread<T: Send + 'static>(work: Box<dyn FnOnce() -> Result<T> + Send>) -> Result<T> {
    tokio::task::spawn_blocking(work).await?
}
