//! The change in a pull request, all of it from one head, under the settings of its base branch.

use futures::{StreamExt, stream};

use super::{
    Change, ChangedFile, Configured, LARGEST_FILE, Tree, as_text,
    compare::compare,
    notebook,
    remote::{self, Remote},
};
use crate::{
    Decoded, Encoding, Error, Result,
    review::{
        PullRef, RepoName, Reviews, SkipReason, SkippedFile,
        config::FILE_NAME,
        diff::{self, FileDiff, FileStatus, LineKind},
        fault::ReviewFault,
        record::write::Heading,
    },
    services::github::{
        GithubFault, Session,
        shapes::{File, Pull},
    },
};

const RESTARTS: usize = 3;
const AT_ONCE: usize = 4;
/// The unchanged lines that GitHub shows around a change.
const CONTEXT_LINES: usize = 3;
/// How many files are fetched whole, so that one large pull request cannot use up the rate limit.
const WHOLE_FILES: usize = 100;
const WHOLE_FILES_WITHOUT_TOKEN: usize = 12;

impl Reviews {
    /// Fills in `heading` as soon as it can, so that a review that fails later still knows its head.
    pub(in crate::review) async fn load_pull(
        &self,
        name: &PullRef,
        given: Option<String>,
        heading: &mut Heading,
    ) -> Result<Change> {
        let session = self.services.github.reader(name.repo.owner()).await?;
        let (pull, rows) = self.files_of_one_head(&session, name, heading).await?;
        let in_base = if given.is_none() {
            base_config(&session, &name.repo, &pull, self.encoding).await?
        } else {
            None
        };
        let settings = Configured::choose(given, in_base, self.repo_settings(&name.repo).await?.config)?;
        let mut change =
            Change { description: pull.body.clone().unwrap_or_default(), settings, ..Change::default() };
        match self.history(name, &pull).await {
            Ok(history) => change.history = history,
            Err(cause) => change.warnings.push(ReviewFault::HistoryUnread { cause }.into()),
        }
        if let Some(changed) = pull.changed_files.filter(|changed| *changed as usize > rows.len()) {
            let error = ReviewFault::FilesUnlisted { listed: rows.len(), changed };
            change.skipped.push(SkippedFile::new("*", SkipReason::Unavailable, Some(error.into())));
        }

        let (mut with_patch, mut without) = (Vec::new(), Vec::new());
        for row in rows {
            let (config, (diff, is_whole)) = (&change.settings.config, from_row(row));
            match config.skips_path(&diff.path).map(SkipReason::from) {
                reason if !config.enabled => change.skipped.push(SkippedFile::new(
                    &diff.path,
                    reason.unwrap_or(SkipReason::Disabled),
                    None,
                )),
                // It is left out later, once its secrets are known and can be hidden in the other files.
                Some(_) if !diff.hunks.is_empty() => change.files.push(ChangedFile::bare(diff)),
                Some(reason) => change.skipped.push(SkippedFile::new(&diff.path, reason, None)),
                // A notebook's patch is of its JSON.
                None if notebook::is_notebook(&diff.path) && !diff.hunks.is_empty() => match diff.status {
                    FileStatus::Added | FileStatus::Removed => change.files.push(notebook::from_patch(diff)),
                    _ => without.push(diff),
                },
                None if is_whole => with_patch.push(diff),
                None => without.push(diff),
            }
        }
        let fetcher = Fetcher {
            session: &session,
            repo: &name.repo,
            pull: &pull,
            encoding: self.encoding,
            merge_base: Default::default(),
        };
        let allowance = if session.is_anonymous() { WHOLE_FILES_WITHOUT_TOKEN } else { WHOLE_FILES };
        for (at, diff) in without.into_iter().enumerate() {
            let path = diff.path.clone();
            match if at < allowance { fetcher.both_sides(diff).await } else { Ok(None) } {
                Ok(Some(file)) => change.files.push(file),
                Ok(None) => change.skipped.push(SkippedFile::new(&path, SkipReason::TooLarge, None)),
                Err(error) => {
                    change.skipped.push(SkippedFile::new(&path, SkipReason::Unavailable, Some(error)))
                }
            }
        }
        let fetches: Vec<_> = with_patch
            .into_iter()
            .enumerate()
            .map(|(at, diff)| fetcher.with_text(diff, at < allowance))
            .collect();
        let (files, failures): (Vec<_>, Vec<_>) = stream::iter(fetches).buffered(AT_ONCE).unzip().await;
        change.files.extend(files);
        if let Some(cause) = failures.iter().flatten().next().cloned() {
            change
                .warnings
                .push(GithubFault::FilesByPatch { count: failures.iter().flatten().count(), cause }.into());
        }
        change.files.sort_by(|one, other| one.diff.path.cmp(&other.diff.path));
        let cached_at = remote::cache_path(self.context.store.folder(), &name.repo, &pull.head.sha);
        change.tree = Tree::Github(Box::new(Remote { session, name: name.clone(), pull, cached_at }));
        Ok(change)
    }

    /// The files route takes no commit, so its pages belong together only if the head has stayed put.
    async fn files_of_one_head(
        &self,
        session: &Session,
        name: &PullRef,
        heading: &mut Heading,
    ) -> Result<(Pull, Vec<File>)> {
        let mut pull = self.last_pull(name).await?;
        for _ in 0..=RESTARTS {
            let rows = session.files(name).await;
            let before = std::mem::replace(&mut pull, self.fetch_pull(name).await?);
            (heading.title, heading.head) = (super::mask_text(&pull.title), Some(pull.head.sha.clone()));
            let rows = rows?;
            if before.head.sha == pull.head.sha {
                return Ok((pull, rows));
            }
        }
        Err(ReviewFault::HeadKeepsMoving { pull: name.to_string() }.into())
    }
}

async fn base_config(
    session: &Session,
    repo: &RepoName,
    pull: &Pull,
    encoding: Option<Encoding>,
) -> Result<Option<Decoded>> {
    let bytes = remote::on_base(session, repo, pull, FILE_NAME).await?;
    // The usual advice is to name the encoding, which a sweep or a batch in the app cannot do.
    let decode = |bytes: Vec<u8>| {
        Decoded::from_bytes(FILE_NAME, &bytes, encoding)
            .map_err(|_| GithubFault::SettingsNotText { repo: repo.to_string() }.into())
    };
    bytes.map(decode).transpose()
}

/// The file after the change, if its patch runs from the first line to the last.
fn text_in_patch(diff: &FileDiff) -> Option<String> {
    let [hunk] = &diff.hunks[..] else { return None };
    let trailing = hunk.lines.iter().rev().take_while(|line| line.kind == LineKind::Context).count();
    let kept = hunk.lines.iter().filter(|line| line.kind != LineKind::Removed);
    (hunk.new_start == 1 && trailing < CONTEXT_LINES)
        .then(|| kept.flat_map(|line| [&*line.text, "\n"]).collect())
}

/// The file, and whether the row says all that changed in it.
pub(in crate::review) fn from_row(row: File) -> (FileDiff, bool) {
    let status = match row.status.as_str() {
        "added" => FileStatus::Added,
        "removed" => FileStatus::Removed,
        "renamed" => FileStatus::Renamed,
        "copied" => FileStatus::Copied,
        _ => FileStatus::Modified,
    };
    // A patch that cannot be read counts as none, so the file is compared here.
    let hunks = row.patch.as_deref().and_then(|patch| diff::parse_patch(patch).ok()).unwrap_or_default();
    let only_moved =
        row.changes == 0 && matches!(row.status.as_str(), "renamed" | "copied" | "changed" | "unchanged");
    let is_whole = !hunks.is_empty() || only_moved || status == FileStatus::Removed;
    (FileDiff { path: row.filename, old_path: row.previous_filename, status, binary: false, hunks }, is_whole)
}

struct Fetcher<'a> {
    session: &'a Session,
    repo: &'a RepoName,
    pull: &'a Pull,
    encoding: Option<Encoding>,
    merge_base: tokio::sync::OnceCell<String>,
}

impl Fetcher<'_> {
    /// The whole file only helps, so a failure to get it is no gap. It is given beside the file.
    async fn with_text(&self, diff: FileDiff, may_fetch: bool) -> (ChangedFile, Option<Error>) {
        let is_edited =
            !diff.hunks.is_empty() && !matches!(diff.status, FileStatus::Added | FileStatus::Removed);
        let text = text_in_patch(&diff).filter(|_| is_edited);
        if text.is_some() || !is_edited || !may_fetch {
            return (ChangedFile { diff, text, on_github: true, guess: None }, None);
        }
        let (bytes, failure) = match self.session.contents(self.repo, &diff.path, &self.pull.head.sha).await {
            Ok(bytes) => (bytes, None),
            Err(error) => (None, Some(error)),
        };
        let agrees = |decoded: &Decoded| {
            let lines: Vec<&str> = decoded.text.lines().collect();
            diff.added_lines()
                .all(|(number, added)| lines.get((number as usize).wrapping_sub(1)) == Some(&added))
        };
        let decoded = bytes
            .filter(|bytes| bytes.len() <= LARGEST_FILE)
            .and_then(|bytes| as_text(&diff.path, &bytes, self.encoding).ok()?)
            .filter(agrees);
        let (text, guess) = decoded.map_or((None, None), |decoded| (Some(decoded.text), decoded.guess));
        (ChangedFile { diff, text, on_github: true, guess }, failure)
    }

    /// For a file that GitHub gives no patch for. `None` if it is too large.
    async fn both_sides(&self, diff: FileDiff) -> Result<Option<ChangedFile>> {
        let side = |path, at| async move {
            self.session.contents(self.repo, path, at).await?.ok_or(Error::from(ReviewFault::ContentsMissing))
        };
        let new = side(&diff.path, &self.pull.head.sha).await?;
        let encoding = self.encoding;
        let is_binary = matches!(as_text(&diff.path, &new[..new.len().min(8000)], encoding), Ok(None));
        let old = match diff.status == FileStatus::Added || is_binary {
            true => Vec::new(),
            false => {
                let merge_base = self.merge_base.get_or_init(|| async {
                    // Against the base's tip the diff may show more than the pull request did, which hides nothing.
                    self.session
                        .merge_base(self.repo, self.pull)
                        .await
                        .unwrap_or_else(|_| self.pull.base.sha.clone())
                });
                side(diff.old_path.as_ref().unwrap_or(&diff.path), merge_base.await).await?
            }
        };
        let fits = old.len().max(new.len()) <= LARGEST_FILE;
        let compared =
            move || fits.then(|| compare(&diff.path, diff.old_path, diff.status, &old, &new, encoding));
        tokio::task::spawn_blocking(compared).await?.transpose()
    }
}
