//! The change in a pull request, all of it from one head, under the settings of its base branch.

use futures::{StreamExt, stream};

use super::{Change, ChangedFile, Configured, LARGEST_FILE, Tree, as_text, compare::compare};
use crate::{
    Result, encoding,
    review::{
        PullFacts, PullRef, RepoName, Reviews, SkipReason, SkippedFile,
        config::FILE_NAME,
        diff::{self, FileDiff, FileStatus},
        fault::ReviewFault,
        inbox,
        record::write::Heading,
    },
    services::github::{
        Session,
        shapes::{File, Pull},
    },
    store::Topic,
};

const RESTARTS: usize = 3;
const AT_ONCE: usize = 4;
/// How many files are fetched whole, so that one large pull request cannot use up the rate limit.
const WHOLE_FILES: usize = 100;
const WHOLE_FILES_WITHOUT_TOKEN: usize = 12;

impl Reviews {
    /// Asks GitHub, and keeps the inbox up to date with the answer.
    pub(in crate::review) async fn fetch_pull(&self, name: &PullRef) -> Result<Pull> {
        let pull = self.services.github.reader(name.repo.owner()).await?.pull(name).await?;
        let facts = PullFacts::new(name, &pull, self.context.clock.now());
        self.context
            .store
            .write(move |tx| {
                if inbox::stored(tx, &facts.name().to_string())?.as_ref() != Some(&facts) {
                    facts.save(tx)?;
                    tx.changed(Topic::Review, None)?;
                }
                Ok(())
            })
            .await?;
        Ok(pull)
    }

    /// Fills in `heading` as soon as it can, so that a review that fails later still knows its head.
    pub(in crate::review) async fn load_pull(
        &self,
        name: &PullRef,
        given: Option<String>,
        heading: &mut Heading,
    ) -> Result<Change> {
        let session = self.services.github.reader(name.repo.owner()).await?;
        let (pull, rows) = self.files_of_one_head(&session, name, heading).await?;
        let in_base = if given.is_none() { base_config(&session, &name.repo, &pull).await? } else { None };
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
            let config = &change.settings.config;
            match config
                .skips_path(&row.filename)
                .map(SkipReason::from)
                .or((!config.enabled).then_some(SkipReason::Disabled))
            {
                Some(reason) => change.skipped.push(SkippedFile::new(&row.filename, reason, None)),
                None => match from_row(row) {
                    (diff, true) => with_patch.push(diff),
                    (diff, false) => without.push(diff),
                },
            }
        }
        let fetcher =
            Fetcher { session: &session, repo: &name.repo, pull: &pull, merge_base: Default::default() };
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
        change.files.extend(stream::iter(fetches).buffered(AT_ONCE).collect::<Vec<_>>().await);
        change.files.sort_by(|one, other| one.diff.path.cmp(&other.diff.path));
        change.tree =
            Tree::Github { session: Box::new(session), repo: name.repo.clone(), head: pull.head.sha };
        Ok(change)
    }

    /// The files route takes no commit, so its pages belong together only if the head has stayed put.
    async fn files_of_one_head(
        &self,
        session: &Session,
        name: &PullRef,
        heading: &mut Heading,
    ) -> Result<(Pull, Vec<File>)> {
        let mut pull = self.fetch_pull(name).await?;
        for _ in 0..=RESTARTS {
            (heading.title, heading.head) = (super::mask_text(&pull.title), Some(pull.head.sha.clone()));
            let rows = session.files(name).await?;
            let before = std::mem::replace(&mut pull, self.fetch_pull(name).await?);
            if before.head.sha == pull.head.sha {
                return Ok((pull, rows));
            }
        }
        Err(ReviewFault::HeadKeepsMoving { pull: name.to_string() }.into())
    }
}

/// From the branch as it is now, so that new rules reach old pull requests; from the commit if that is gone.
async fn base_config(session: &Session, repo: &RepoName, pull: &Pull) -> Result<Option<String>> {
    for at in [&pull.base.name, &pull.base.sha].into_iter().filter(|at| !at.is_empty()) {
        if let Some(bytes) = session.contents(repo, FILE_NAME, at).await? {
            return Ok(Some(encoding::decode(&bytes, None)));
        }
    }
    Ok(None)
}

/// The file, and whether the row says all that changed in it.
fn from_row(row: File) -> (FileDiff, bool) {
    let status = match row.status.as_str() {
        "added" => FileStatus::Added,
        "removed" => FileStatus::Removed,
        "renamed" => FileStatus::Renamed,
        "copied" => FileStatus::Copied,
        _ => FileStatus::Modified,
    };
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
    merge_base: tokio::sync::OnceCell<String>,
}

impl Fetcher<'_> {
    /// The whole file only helps, so a failure to get it is no gap.
    async fn with_text(&self, diff: FileDiff, may_fetch: bool) -> ChangedFile {
        let is_partly_shown =
            !diff.hunks.is_empty() && !matches!(diff.status, FileStatus::Added | FileStatus::Removed);
        let bytes = match may_fetch && is_partly_shown {
            true => self.session.contents(self.repo, &diff.path, &self.pull.head.sha).await.ok().flatten(),
            false => None,
        };
        let agrees = |text: &String| {
            let lines: Vec<&str> = text.lines().collect();
            diff.added_lines()
                .all(|(number, added)| lines.get((number as usize).wrapping_sub(1)) == Some(&added))
        };
        let text = bytes
            .filter(|bytes| bytes.len() <= LARGEST_FILE)
            .and_then(|bytes| as_text(&bytes))
            .filter(agrees);
        ChangedFile { diff, text, on_github: true }
    }

    /// For a file that GitHub gives no patch for. `None` if it is too large.
    async fn both_sides(&self, diff: FileDiff) -> Result<Option<ChangedFile>> {
        let side = |path, at| async move {
            self.session
                .contents(self.repo, path, at)
                .await?
                .ok_or(crate::Error::from(ReviewFault::ContentsMissing))
        };
        let new = side(&diff.path, &self.pull.head.sha).await?;
        let old = match diff.status == FileStatus::Added || as_text(&new[..new.len().min(8000)]).is_none() {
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
        let compared = move || fits.then(|| compare(&diff.path, diff.old_path, diff.status, &old, &new));
        Ok(tokio::task::spawn_blocking(compared).await?)
    }
}
