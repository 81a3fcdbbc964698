//! The change in a git checkout: its commits since the base, and what is staged, unstaged or untracked.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    Change, Configured, LARGEST_FILE, Tree, as_text, commit_list,
    compare::compare,
    config_in,
    git::{Entry, Git},
    mask_text,
};
use crate::{
    Encoding, Error, Result,
    review::{
        ReviewKind, Reviews, SkipReason, SkippedFile,
        config::Skip,
        diff::{FileStatus, MAX_BYTES, SUBMODULE},
        fault::ReviewFault,
        record::{Origin, write::Heading},
        repos,
    },
};

/// Whole files are held in memory, and they are larger than their diffs.
const MOST_BYTES: usize = 4 * MAX_BYTES;
const MOST_MESSAGES: usize = 100;

impl Reviews {
    pub(in crate::review) async fn load_checkout(
        &self,
        folder: PathBuf,
        base: Option<String>,
        given: Option<String>,
    ) -> Result<(Heading, Change)> {
        let (store, encoding) = (self.context.store.clone(), self.encoding);
        tokio::task::spawn_blocking(move || {
            let git = Git::open(&folder)?;
            let subject = git.root.display().to_string();
            let scope = git.scope();
            let local = store.read_blocking(|db| repos::settings(db, &scope))?.config;
            let in_checkout = if given.is_none() { config_in(&git.root, encoding)? } else { None };
            let mut change =
                Change { settings: Configured::choose(given, in_checkout, local)?, ..Change::default() };

            let (start, base) = git.starting_point(base.as_deref())?;
            let mut entries = git.entries(&start)?;
            let real = |folder: &Path| folder.canonicalize().map_err(|cause| Error::reading(folder, &cause));
            if let Ok(ours) = real(store.folder())?.strip_prefix(real(&git.root)?) {
                entries
                    .retain(|entry| ours.as_os_str().is_empty() || !Path::new(&entry.path).starts_with(ours));
            }
            read_entries(&git, entries, &mut change, encoding)?;

            let commits = format!("{start}..HEAD");
            let log =
                ["rev-list", "--max-count=1000", "--no-commit-header", "--format=%H %B%x00", &commits, "--"];
            // A repository with no commit has no log.
            let log = git.ask(&log).unwrap_or_default();
            let (ids, messages): (Vec<&str>, Vec<&str>) =
                log.split('\0').filter_map(|commit| commit.trim_start().split_once(' ')).unzip();
            change.description = commit_list(messages.into_iter().take(MOST_MESSAGES).rev());
            let name = git.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let branch = git.ask(&["symbolic-ref", "--short", "--quiet", "HEAD"]);
            let title = mask_text(
                &branch.as_ref().map_or_else(|| name.clone(), |branch| format!("{name} ({branch})")),
            );
            let ids: Vec<String> = ids.into_iter().map(str::to_owned).collect();
            let head = ids.first().unwrap_or(&start).clone();
            change.origin = Some((Origin { start, head, branch }, ids));
            change.tree = Tree::Checkout { root: git.root, base };
            Ok((Heading { kind: ReviewKind::Checkout, subject, scope, title, head: None }, change))
        })
        .await?
    }
}

fn read_entries(
    git: &Git,
    entries: Vec<Entry>,
    change: &mut Change,
    encoding: Option<Encoding>,
) -> Result<()> {
    let (mut blobs, mut total) = (git.blobs()?, 0);
    for Entry { path, on_disk, old_path, status, old_blob, commits } in entries {
        let mut skip = |reason, error| change.skipped.push(SkippedFile::new(&path, reason, error));
        let left_out = change.settings.config.skips_path(&path);
        if left_out == Some(Skip::Binary) {
            skip(SkipReason::Binary, None);
            continue;
        }
        let [old_commit, new_commit] =
            commits.map(|id| id.map(|id| format!("{SUBMODULE}{id}\n").into_bytes()));
        let new = match fs::symlink_metadata(&on_disk) {
            _ if status == FileStatus::Removed => Ok(Some(Vec::new())),
            _ if new_commit.is_some() => Ok(new_commit),
            // As git does: a link may lead out of the checkout, so its content is where it leads.
            Ok(kind) if kind.is_symlink() => {
                fs::read_link(&on_disk).map(|target| Some(target.into_os_string().into_encoded_bytes()))
            }
            // Git keeps no pipe or device.
            Ok(kind) if !kind.is_file() => continue,
            Ok(kind) if kind.len() > LARGEST_FILE as u64 => Ok(None),
            _ => fs::read(&on_disk).map(Some),
        };
        let old = old_blob.map_or(Ok(old_commit.or(Some(Vec::new()))), |id| blobs.read(&id))?;
        let (reason, error) = match (left_out, &old, &new) {
            (Some(reason), ..) => (reason.into(), None),
            (_, _, Err(cause)) => (SkipReason::Unavailable, Some(Error::reading(&on_disk, cause))),
            (_, Some(old), Ok(Some(new))) => {
                total += old.len() + new.len();
                if total > MOST_BYTES {
                    return Err(ReviewFault::ChangeTooLarge { limit_mb: MOST_BYTES >> 20 }.into());
                }
                match compare(&path, old_path, status, old, new, encoding) {
                    // Git also lists files that were only touched.
                    Ok(file)
                        if status == FileStatus::Modified
                            && !file.diff.binary
                            && file.diff.hunks.is_empty() =>
                    {
                        continue;
                    }
                    Ok(file) => {
                        change.files.push(file);
                        continue;
                    }
                    Err(error) => (SkipReason::Unavailable, Some(error)),
                }
            }
            _ if status == FileStatus::Removed => (SkipReason::Removed, None),
            _ => (SkipReason::TooLarge, None),
        };
        skip(reason, error);
        for bytes in old.iter().chain(new.iter().flatten()) {
            match as_text(&path, bytes, encoding) {
                Ok(decoded) => {
                    decoded.iter().for_each(|decoded| change.secrets.learn_text(&path, &decoded.text))
                }
                // Secrets are ASCII, whatever is around them.
                Err(_) => change.secrets.learn_text(&path, &String::from_utf8_lossy(bytes).replace('\0', "")),
            }
        }
    }
    Ok(())
}

/// A regular file of at most `largest` bytes that lies inside the checkout.
pub(super) fn plain_file(root: &Path, path: &str, largest: usize) -> Option<Vec<u8>> {
    let on_disk = root.canonicalize().ok()?.join(path);
    let is_no_link = on_disk.canonicalize().ok()? == on_disk;
    let kind = on_disk.metadata().ok()?;
    (is_no_link && kind.is_file() && kind.len() <= largest as u64).then(|| fs::read(on_disk).ok())?
}
