//! A pull request's repository at its head. It is fetched once, and kept in the data folder under a size limit.

use std::{
    collections::HashSet,
    fs,
    io::{self, BufReader, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use futures::{StreamExt, stream};
use serde::{Deserialize, Serialize};

use super::tree::{Folders, LARGEST_SOURCE, MOST_BYTES, Texts, may_show, source};
use crate::{
    Error, Result,
    review::{PullRef, RepoName, config::Config, fault::ReviewFault, finding::digest, rules::KnownSecrets},
    services::github::{Session, shapes::Pull},
    store::{Unfinished, create_private},
};

/// Past this the copies that were fetched first go.
const CACHE_BYTES: u64 = 256 << 20;
/// An archive may unpack to a thousand times its size.
const MOST_UNPACKED: u64 = 512 << 20;
/// How many of the files that the archive lacks are fetched one by one.
const SINGLE_FILES: usize = 40;
const SINGLE_FILES_WITHOUT_TOKEN: usize = 4;
const AT_ONCE: usize = 4;

pub(in crate::review) struct Remote {
    pub(super) session: Session,
    pub(super) name: PullRef,
    pub(super) pull: Pull,
    pub(super) cached_at: PathBuf,
}

/// The change's secrets are hidden in it. Other secrets are as the repository has them.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Snapshot {
    pub files: Vec<(String, String)>,
    /// How many files there was no room or no request for.
    left_out: usize,
}

pub(super) fn cache_path(data_folder: &Path, repo: &RepoName, head: &str) -> PathBuf {
    data_folder.join("repositories").join(format!("{}.gz", digest(&[&repo.as_str().to_lowercase(), head])))
}

impl Remote {
    pub(super) async fn files(&self, folders: Folders, secrets: &KnownSecrets) -> Result<Texts> {
        let (path, mut texts) = (self.cached_at.clone(), Texts::default());
        let snapshot = match tokio::task::spawn_blocking(move || Snapshot::load(&path)).await? {
            Some(snapshot) => snapshot,
            None => {
                let mut snapshot = self.fetch(&folders, &mut texts).await?;
                let (path, secrets, is_whole) =
                    (self.cached_at.clone(), secrets.clone(), texts.warnings.is_empty());
                let saving = tokio::task::spawn_blocking(move || {
                    snapshot.files.iter_mut().for_each(|(_, text)| *text = secrets.hide_repeats(text));
                    // Without the copy, the next review of this head only fetches it again.
                    if is_whole && let Err(cause) = snapshot.save(&path, CACHE_BYTES) {
                        tracing::warn!("a repository's copy was not kept: {cause}");
                    }
                    snapshot
                });
                saving.await?
            }
        };
        texts.lack_files(snapshot.left_out);
        texts.files = snapshot.files;
        Ok(texts)
    }

    /// The archive leaves out what the change itself can mark `export-ignore`, so the list says what there is.
    async fn fetch(&self, folders: &Folders, texts: &mut Texts) -> Result<Snapshot> {
        let (session, repo, head) = (&self.session, &self.name.repo, &self.pull.head.sha);
        let (listed, archive) = tokio::join!(session.tree(repo, head), session.tarball(repo, head));
        let mut listed = listed.unwrap_or_else(|cause| {
            texts.lack(cause);
            Vec::new()
        });
        let usual = Config::default();
        listed.retain(|(path, size)| *size <= LARGEST_SOURCE && may_show(&usual, path));
        listed.sort_by_cached_key(|(path, _)| folders.distance(path));
        let mut total = 0;
        let fitting = listed.iter().take_while(|(_, size)| {
            total += size;
            total <= MOST_BYTES
        });
        let fitting = fitting.count();
        let too_far: HashSet<String> = listed.drain(fitting..).map(|(path, _)| path).collect();
        let left_out = too_far.len();

        let unpacking = tokio::task::spawn_blocking(move || {
            let (mut snapshot, mut seen) = (Snapshot { files: Vec::new(), left_out }, HashSet::new());
            let is_wanted = |path: &str| may_show(&usual, path) && !too_far.contains(path);
            let outcome = archive.and_then(|archive| {
                snapshot
                    .unpack(&archive, is_wanted, &mut seen)
                    .map_err(|cause| Error::from(ReviewFault::ArchiveDamaged { cause: cause.to_string() }))
            });
            (snapshot, seen, outcome)
        });
        let (mut snapshot, seen, outcome) = unpacking.await?;
        if let Err(cause) = outcome {
            texts.lack(cause);
        }

        listed.retain(|(path, _)| !seen.contains(path));
        let most = if session.is_anonymous() { SINGLE_FILES_WITHOUT_TOKEN } else { SINGLE_FILES };
        if texts.warnings.is_empty() {
            snapshot.left_out += listed.len().saturating_sub(most);
        }
        let fetches: Vec<_> = listed.into_iter().take(most).map(|(path, _)| self.at_head(path)).collect();
        let fetched: Vec<_> = stream::iter(fetches).buffered(AT_ONCE).collect().await;
        let (mut failure, has_said) = (None, !texts.warnings.is_empty());
        for file in fetched {
            match file {
                Ok(file) => snapshot.files.extend(file),
                Err(cause) => failure = failure.or(Some(cause)),
            }
        }
        if let Some(cause) = failure.filter(|_| !has_said) {
            texts.lack(cause);
        }
        snapshot.files.sort_by_cached_key(|(path, _)| (folders.distance(path), path.clone()));
        Ok(snapshot)
    }

    async fn at_head(&self, path: String) -> Result<Option<(String, String)>> {
        let bytes = self.session.contents(&self.name.repo, &path, &self.pull.head.sha).await?;
        Ok(bytes.and_then(|bytes| source(path, &bytes)))
    }

    pub(super) async fn on_base(&self, path: &str) -> Result<Option<Vec<u8>>> {
        on_base(&self.session, &self.name.repo, &self.pull, path).await
    }

    pub async fn commit_messages(&self) -> Result<Vec<String>> {
        self.session.commit_messages(&self.name).await
    }
}

/// From the branch as it is now, so that new rules reach old pull requests. Only a closed one can outlive its
/// branch, and then the commit is asked.
pub(super) async fn on_base(
    session: &Session,
    repo: &RepoName,
    pull: &Pull,
    path: &str,
) -> Result<Option<Vec<u8>>> {
    let has_branch = !pull.base.name.is_empty();
    let bytes = if has_branch { session.base_file(repo, path, pull).await? } else { None };
    if bytes.is_none() && !(has_branch && pull.is_open()) {
        return session.contents(repo, path, &pull.base.sha).await;
    }
    Ok(bytes)
}

impl Snapshot {
    /// `None` also for a damaged copy, which is then fetched again. Blocks.
    pub fn load(path: &Path) -> Option<Self> {
        serde_json::from_reader(BufReader::new(GzDecoder::new(fs::File::open(path).ok()?))).ok()
    }

    fn save(&self, path: &Path, limit: u64) -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        create_private(folder)?;
        let draft = Unfinished::inside(folder)?;
        let mut writer = BufWriter::new(GzEncoder::new(fs::File::create(draft.path())?, Compression::fast()));
        serde_json::to_writer(&mut writer, self)?;
        writer.into_inner()?.finish()?.flush()?;
        fs::rename(draft.path(), path)?;

        // Another review may remove a copy meanwhile, which is then not counted.
        let facts = |entry: fs::DirEntry| {
            let facts = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some((entry.path() == path, facts.modified().ok()?, facts.len(), entry.path()))
        };
        let mut copies: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(facts).collect();
        copies.sort();
        let mut total = 0;
        for (_, _, size, copy) in copies.into_iter().rev() {
            total += size;
            if total > limit {
                fs::remove_file(copy)?;
            }
        }
        Ok(())
    }

    /// Reads regular files into memory. No name in the archive becomes a path on this computer.
    fn unpack(
        &mut self,
        archive: &[u8],
        is_wanted: impl Fn(&str) -> bool,
        seen: &mut HashSet<String>,
    ) -> io::Result<()> {
        let (mut archive, mut size) = (tar::Archive::new(GzDecoder::new(archive).take(MOST_UNPACKED)), 0);
        for entry in archive.entries()? {
            let mut entry = entry?;
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let Some((_, path)) = name.split_once('/') else { continue };
            let is_source = entry.header().entry_type().is_file() && entry.size() <= LARGEST_SOURCE as u64;
            if !is_source || !is_wanted(path) || path.split('/').any(|part| part == "..") {
                continue;
            }
            if size > MOST_BYTES {
                self.left_out += 1;
            } else {
                let mut bytes = Vec::new();
                size += entry.read_to_end(&mut bytes)?;
                self.files.extend(source(path.to_owned(), &bytes));
            }
            seen.insert(path.to_owned());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_copies_make_room_and_a_damaged_one_counts_as_none() {
        let folder = tempfile::tempdir().unwrap();
        let snapshot = Snapshot { files: vec![("a.py".into(), "x = 1\n".into())], left_out: 0 };
        let paths = ["1.gz", "2.gz", "3.gz"].map(|name| folder.path().join(name));
        snapshot.save(&paths[0], u64::MAX).unwrap();
        let room_for_two = 2 * paths[0].metadata().unwrap().len();
        paths[1..].iter().for_each(|path| snapshot.save(path, room_for_two).unwrap());
        assert_eq!(paths.each_ref().map(|path| Snapshot::load(path).is_some()), [false, true, true]);
        fs::write(&paths[2], "half").unwrap();
        assert!(Snapshot::load(&paths[2]).is_none());
    }

    #[test]
    fn links_and_names_that_lead_outside_are_passed_over() {
        let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
        for (name, kind) in [
            ("root/a.py", tar::EntryType::Regular),
            ("root/link.py", tar::EntryType::Symlink),
            ("root/../b.py", tar::EntryType::Regular),
        ] {
            let mut header = tar::Header::new_old();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.set_entry_type(kind);
            header.set_size(0);
            header.set_cksum();
            archive.append(&header, io::empty()).unwrap();
        }
        let (mut snapshot, archive) = (Snapshot::default(), archive.into_inner().unwrap().finish().unwrap());
        snapshot.unpack(&archive, |_| true, &mut HashSet::new()).unwrap();
        assert_eq!(snapshot.files, [("a.py".to_owned(), String::new())]);
    }
}
