//! A hidden folder in which a file is made, beside the place that it moves to once it is whole.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

const PREFIX: &str = ".unfinished-";
const LOCK: &str = "lock";
/// The length of the random part of a name.
const RANDOM: usize = 6;

/// Removed when dropped. One that a killed process left is removed by the next that is made beside it.
pub(crate) struct Unfinished {
    _lock: File,
    folder: TempDir,
}

impl Unfinished {
    pub(crate) fn inside(parent: &Path) -> io::Result<Self> {
        clear_abandoned(parent);
        let folder = tempfile::Builder::new().prefix(PREFIX).rand_bytes(RANDOM).tempdir_in(parent)?;
        // Locked before it gets its name, so that nobody takes it for abandoned in between.
        let lock = File::create_new(folder.path().join("locking"))?;
        match lock.lock() {
            Ok(()) => fs::rename(folder.path().join("locking"), folder.path().join(LOCK))?,
            // Some network drives have no locks. Unnamed, the folder is never cleared, which harms nothing.
            Err(cause) => tracing::warn!("no lock in {}: {cause}", parent.display()),
        }
        Ok(Self { _lock: lock, folder })
    }

    /// Where to make the file or folder.
    pub(crate) fn path(&self) -> PathBuf {
        self.folder.path().join("content")
    }
}

/// Whatever cannot be listed or removed now only takes room, and is tried again next time.
pub(super) fn clear_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let (name, path) = (entry.file_name(), entry.path());
        let random = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.split('-').next());
        if random.is_none_or(|random| random.len() != RANDOM) {
            continue;
        }
        if path.is_file() {
            // Release 0.1 made its drafts as plain files.
            let _tried_again_next_time = fs::remove_file(path);
        } else if File::open(path.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
            let _tried_again_next_time = fs::remove_dir_all(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_abandoned_drafts_are_cleared() {
        let parent = tempfile::tempdir().unwrap();
        let (live, killed) =
            (Unfinished::inside(parent.path()).unwrap(), Unfinished::inside(parent.path()).unwrap());
        fs::write(killed.path(), "half").unwrap();
        let Unfinished { _lock: lock, folder } = killed;
        let killed = folder.keep();
        lock.unlock().unwrap();
        let [old, other] =
            [".unfinished-a1B2c3", ".unfinished-novel.md"].map(|name| parent.path().join(name));
        [&old, &other].iter().for_each(|file| fs::write(file, "text").unwrap());

        clear_abandoned(parent.path());
        let exists = [live.folder.path(), &killed, &old, &other].map(Path::exists);
        assert_eq!(exists, [true, false, false, true]);
    }
}
