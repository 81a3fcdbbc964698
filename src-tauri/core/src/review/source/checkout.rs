//! The change in a git checkout: its commits since the base, and what is staged, unstaged or untracked.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    Change, Configured, LARGEST_FILE, Tree,
    compare::compare,
    config_in,
    git::{Entry, Git},
    mask_text,
};
use crate::{
    Error, Result,
    review::{
        RepoName, ReviewKind, Reviews, SkipReason, SkippedFile,
        diff::{FileStatus, MAX_BYTES},
        fault::ReviewFault,
        record::write::Heading,
        repos,
    },
};

/// Whole files are held in memory, and they are larger than their diffs.
const MOST_BYTES: usize = 4 * MAX_BYTES;

impl Reviews {
    pub(in crate::review) async fn load_checkout(
        &self,
        folder: PathBuf,
        base: Option<String>,
        given: Option<String>,
    ) -> Result<(Heading, Change)> {
        let store = self.context.store.clone();
        tokio::task::spawn_blocking(move || {
            let git = Git::open(&folder)?;
            let subject = git.root.display().to_string();
            let remote = git
                .ask(&["config", "--get", "remote.origin.url"])
                .and_then(|url| RepoName::from_address(&url));
            let scope = remote.map_or_else(|| subject.clone(), |repo| repo.to_string());
            let local = store.read_blocking(|db| repos::settings(db, &scope))?.config;
            let in_checkout = if given.is_none() { config_in(&git.root)? } else { None };
            let mut change =
                Change { settings: Configured::choose(given, in_checkout, local)?, ..Change::default() };

            let start = git.starting_point(base.as_deref())?;
            let mut entries = git.entries(&start)?;
            let data_folder = store.folder().canonicalize().unwrap_or_default();
            if let Ok(ours) = data_folder.strip_prefix(git.root.canonicalize().unwrap_or_default()) {
                entries
                    .retain(|entry| ours.as_os_str().is_empty() || !Path::new(&entry.path).starts_with(ours));
            }
            read_entries(&git, entries, &mut change)?;

            let commits = format!("{start}..HEAD");
            let log = ["rev-list", "--max-count=20", "--no-commit-header", "--format=%s", &commits, "--"];
            change.description = git.ask(&log).unwrap_or_default();
            let name = git.root.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let branch = git.ask(&["symbolic-ref", "--short", "--quiet", "HEAD"]);
            let title =
                mask_text(&branch.map_or_else(|| name.clone(), |branch| format!("{name} ({branch})")));
            change.tree = Tree::Checkout(git.root);
            Ok((Heading { kind: ReviewKind::Checkout, subject, scope, title, head: None }, change))
        })
        .await?
    }
}

fn read_entries(git: &Git, entries: Vec<Entry>, change: &mut Change) -> Result<()> {
    let (mut blobs, mut total) = (git.blobs()?, 0);
    for Entry { path, old_path, status, old_blob } in entries {
        let mut skip = |reason, error| change.skipped.push(SkippedFile::new(&path, reason, error));
        if let Some(reason) = change.settings.config.skips_path(&path) {
            skip(SkipReason::from(reason), None);
            continue;
        }
        let on_disk = git.root.join(&path);
        let new = match fs::symlink_metadata(&on_disk) {
            _ if status == FileStatus::Removed => Ok(Some(Vec::new())),
            // A link may lead out of the checkout, and a folder here is a repository of its own.
            Ok(kind) if !kind.is_file() => continue,
            Ok(kind) if kind.len() > LARGEST_FILE as u64 => Ok(None),
            _ => fs::read(&on_disk).map(Some),
        };
        let old = old_blob.map_or(Ok(Some(Vec::new())), |id| blobs.read(&id))?;
        match (old, new) {
            (_, Err(cause)) => skip(SkipReason::Unavailable, Some(Error::reading(&on_disk, &cause))),
            (Some(old), Ok(Some(new))) => {
                total += old.len() + new.len();
                if total > MOST_BYTES {
                    return Err(ReviewFault::ChangeTooLarge { limit_mb: MOST_BYTES >> 20 }.into());
                }
                let file = compare(&path, old_path, status, &old, &new);
                // Git also lists files that were only touched.
                if status != FileStatus::Modified || file.diff.binary || !file.diff.hunks.is_empty() {
                    change.files.push(file);
                }
            }
            _ if status == FileStatus::Removed => skip(SkipReason::Removed, None),
            _ => skip(SkipReason::TooLarge, None),
        }
    }
    Ok(())
}

/// A regular file that git tracks and that lies inside the checkout.
pub(super) fn tracked_file(root: &Path, path: &str) -> Option<Vec<u8>> {
    Git { root: root.to_owned() }.ask(&["ls-files", "--error-unmatch", "--", path])?;
    let on_disk = root.canonicalize().ok()?.join(path);
    let is_no_link = on_disk.canonicalize().ok()? == on_disk;
    (is_no_link && on_disk.metadata().ok()?.len() <= LARGEST_FILE as u64).then(|| fs::read(on_disk).ok())?
}
