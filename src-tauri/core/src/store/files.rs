//! Files written for the user. Each appears whole or not at all, and never in place of the app's own data.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use super::{Store, Unfinished, open::FILE_NAME};
use crate::{Error, Result, error::BaseFault};

impl Store {
    /// Writes what `fill` gives to `path`. If anything fails, an earlier file there stays as it was. Blocks.
    pub(crate) fn write_file(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let failed = |cause: io::Error| Error::writing(path, &cause);
        let earlier = match fs::metadata(path) {
            Ok(earlier) => Some(earlier),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            Err(cause) => return Err(failed(cause)),
        };
        let write = |file: &fs::File| {
            let mut buffered = BufWriter::new(file);
            fill(&mut buffered)?;
            buffered.flush().map_err(failed)
        };
        // A pipe or a device cannot be replaced, and holds nothing to lose.
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            return write(&fs::OpenOptions::new().write(true).open(path).map_err(failed)?);
        }
        let target = resolved(path, earlier.is_some()).map_err(failed)?;
        // `HDESK_DATA_DIR` may name another data folder tomorrow.
        let other = target.parent().filter(|it| it.join(FILE_NAME).is_file() && it.join("locks").is_dir());
        let own = self.folder().canonicalize().map_err(failed)?;
        if other.into_iter().chain([own.as_path()]).any(|folder| is_own_file(folder, &target)) {
            return Err(BaseFault::OwnFile { path: path.display().to_string() }.into());
        }
        let permissions = earlier.map(|earlier| earlier.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(failed(io::ErrorKind::PermissionDenied.into()));
        }
        let draft = Unfinished::inside(target.parent().unwrap_or(&target)).map_err(failed)?;
        let file = fs::File::create_new(draft.path()).map_err(failed)?;
        if let Some(permissions) = permissions {
            file.set_permissions(permissions).map_err(failed)?;
        }
        write(&file)?;
        file.sync_all().map_err(failed)?;
        drop(file);
        fs::rename(draft.path(), &target).map_err(failed)
    }

    /// [`Store::write_file`] for bytes at hand, off the async workers.
    pub(crate) async fn save_file(&self, path: PathBuf, bytes: Vec<u8>) -> Result<()> {
        let store = self.clone();
        super::off_thread(Box::new(move || {
            store.write_file(&path, |file| {
                file.write_all(&bytes).map_err(|cause| Error::writing(&path, &cause))
            })
        }))
        .await
    }
}

/// Where `path` leads, with every link followed.
fn resolved(path: &Path, exists: bool) -> io::Result<PathBuf> {
    let absolute = std::path::absolute(path)?;
    match (absolute.parent(), absolute.file_name()) {
        (Some(folder), Some(name)) if !exists => Ok(folder.canonicalize()?.join(name)),
        _ => absolute.canonicalize(),
    }
}

fn is_own_file(data_folder: &Path, target: &Path) -> bool {
    let Some(first) = target.strip_prefix(data_folder).ok().and_then(|inside| inside.iter().next()) else {
        return false;
    };
    let name = first.to_string_lossy().to_lowercase();
    name.contains(".db") || ["secrets.json", "backups", "locks"].contains(&name.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_failed_write_leaves_the_earlier_file_and_no_draft() {
        let (data, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (store, path) = (Store::open(data.path()).unwrap(), out.path().join("memos.json"));
        store.save_file(path.clone(), b"earlier".into()).await.unwrap();
        let cut = store.write_file(&path, |file| {
            file.write_all(&[b'x'; 100_000]).unwrap();
            Err(Error::writing(&path, &io::ErrorKind::StorageFull.into()))
        });
        assert_eq!(cut.unwrap_err().code, "base.disk_full");
        assert_eq!(fs::read(&path).unwrap(), b"earlier");
        assert_eq!(fs::read_dir(out.path()).unwrap().count(), 1);
    }

    #[tokio::test]
    async fn the_database_of_another_data_folder_is_not_replaced() {
        let [own, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let (store, _other) = (Store::open(own.path()).unwrap(), Store::open(other.path()).unwrap());
        let refused = store.save_file(other.path().join("hermes.db"), b"[]".into()).await;
        assert_eq!(refused.unwrap_err().code, "base.own_file");
    }

    #[cfg(unix)]
    #[tokio::test]
    async fn the_apps_own_files_are_refused_by_any_name_and_a_link_is_kept() {
        let (data, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let store = Store::open(data.path()).unwrap();
        let link = |target: PathBuf, name: &str| {
            std::os::unix::fs::symlink(target, out.path().join(name)).unwrap();
            out.path().join(name)
        };
        for path in [
            data.path().join("hermes.db"),
            data.path().join("locks/../hermes.db-wal"),
            data.path().join("secrets.json"),
            link(data.path().join("hermes.db"), "memos.json"),
            link(data.path().to_owned(), "folder").join("hermes.db-journal"),
        ] {
            assert_eq!(store.save_file(path, vec![1]).await.unwrap_err().code, "base.own_file");
        }
        fs::write(out.path().join("real.md"), "old").unwrap();
        store.save_file(link(out.path().join("real.md"), "link.md"), b"new".into()).await.unwrap();
        assert_eq!(fs::read(out.path().join("real.md")).unwrap(), b"new");
    }
}
