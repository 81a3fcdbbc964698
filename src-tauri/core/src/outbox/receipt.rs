//! Proof that a message was sent, for when the database cannot record it. A receipt is an empty file, which a full
//! disk still takes, and whichever process sends next reads it first.

use std::{fs, io, path::PathBuf};

use super::queue::{self, Queued};
use crate::{Error, Moment, Result, store::Store, text::short_hash};

const PREFIX: &str = "sent-";

fn folder(store: &Store) -> PathBuf {
    store.folder().join("locks")
}

/// With the key's hash, since a restored database may give the id to another message.
fn name(id: i64, key: &str) -> String {
    format!("{PREFIX}{id}-{}", short_hash(key, 8))
}

pub(super) fn leave(store: &Store, rows: &[Queued]) -> io::Result<()> {
    rows.iter().try_for_each(|row| fs::File::create(folder(store).join(name(row.id, &row.key))).map(drop))
}

/// Records what the receipts prove, and removes them.
pub(super) async fn redeem(store: &Store, now: Moment) -> Result<()> {
    let folder = folder(store);
    let unreadable = |cause| Error::reading(&folder, &cause);
    let mut receipts: Vec<(i64, String)> = Vec::new();
    let mut entries = tokio::fs::read_dir(&folder).await.map_err(unreadable)?;
    while let Some(entry) = entries.next_entry().await.map_err(unreadable)? {
        let name = entry.file_name().to_string_lossy().into_owned();
        let id = name.strip_prefix(PREFIX).and_then(|rest| rest.split('-').next()?.parse().ok());
        receipts.extend(id.map(|id| (id, name)));
    }
    if receipts.is_empty() {
        return Ok(());
    }
    let proven = receipts.clone();
    store
        .write(move |tx| {
            proven
                .iter()
                .try_for_each(|(id, file)| queue::confirm(tx, *id, |key| name(*id, key) == *file, now))
        })
        .await?;
    for (_, file) in receipts {
        // One that stays is read again, to no effect.
        let _ = tokio::fs::remove_file(folder.join(file)).await;
    }
    Ok(())
}
