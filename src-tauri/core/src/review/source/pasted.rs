//! The change in a diff that was handed over as text.

use std::path::{Path, PathBuf};

use super::{
    Change, ChangedFile, Configured, LARGEST_FILE, Tree, as_text, checkout::plain_file, config_in, git::Git,
    notebook,
};
use crate::{
    Encoding, Error, Result,
    review::{
        ReviewKind, Reviews,
        diff::{self, FileDiff, FileStatus},
        fault::ReviewFault,
        finding::digest,
        record::write::Heading,
    },
};

impl Reviews {
    pub(in crate::review) async fn load_diff(
        &self,
        text: String,
        folder: Option<PathBuf>,
        given: Option<String>,
    ) -> Result<(Heading, Change)> {
        let (store, encoding) = (self.context.store.clone(), self.encoding);
        tokio::task::spawn_blocking(move || {
            let to_search = folder.as_deref().filter(|_| given.is_none());
            let in_folder = to_search.map(|folder| config_in(folder, encoding)).transpose()?.flatten();
            let settings = Configured::choose(given, in_folder, String::new())?;
            let file = |diff: FileDiff| match notebook::is_notebook(&diff.path) {
                true => notebook::from_patch(diff),
                false => ChangedFile::bare(diff),
            };
            let mut files: Vec<ChangedFile> = diff::parse(&text)?.into_iter().map(file).collect();
            // A diff needs no git.
            let git = folder.as_deref().and_then(|folder| Git::open(folder).ok());
            let title = match &files[..] {
                [] => "diff".to_owned(),
                [only] => only.diff.path.clone(),
                [first, rest @ ..] => format!("{} +{}", first.diff.path, rest.len()),
            };
            let subject = format!("diff:{}", digest(&[&text]));
            // What was decided about this very diff, where no folder was known, holds for it anywhere.
            let sql = "SELECT EXISTS (SELECT 1 FROM review_verdicts WHERE scope = ?1 AND state != 'open')";
            let is_decided: bool =
                store.read_blocking(|db| Ok(db.query_row(sql, [&subject], |row| row.get(0))?))?;
            let scope = folder
                .filter(|_| !is_decided)
                .map_or_else(|| subject.clone(), |folder| scope_of(&folder, git.as_ref()));
            let tree = git.and_then(|git| applied_in(git, &mut files, encoding)).unwrap_or_default();
            let heading = Heading { kind: ReviewKind::Diff, subject, scope, title, head: None };
            Ok((
                heading,
                Change {
                    files,
                    settings,
                    tree,
                    warnings: Vec::from_iter(only_named(&text)),
                    ..Change::default()
                },
            ))
        })
        .await?
    }
}

/// Without `-N`, `diff -r` gives no lines for a new or deleted file.
fn only_named(text: &str) -> Option<Error> {
    let named = text.lines().filter_map(|line| line.strip_prefix("Only in "));
    let files: Vec<String> = named.map(|place| place.trim_end().replacen(": ", "/", 1)).collect();
    (!files.is_empty()).then(|| ReviewFault::OnlyNamed { files }.into())
}

/// Without a repository the folder alone is the scope, which hides less.
fn scope_of(folder: &Path, git: Option<&Git>) -> String {
    git.map_or_else(|| folder.canonicalize().as_deref().unwrap_or(folder).display().to_string(), Git::scope)
}

/// The checkout, if its files are what the diff leads to, as after `git diff`. `files` then get their whole text.
fn applied_in(git: Git, files: &mut [ChangedFile], encoding: Option<Encoding>) -> Option<Tree> {
    let tracked = git.tracked().ok()?;
    let mut texts = Vec::new();
    for (at, ChangedFile { diff, .. }) in files.iter().enumerate() {
        let is_tracked = tracked.binary_search(&diff.path).is_ok();
        if diff.status == FileStatus::Removed || diff.hunks.is_empty() || notebook::is_notebook(&diff.path) {
            continue;
        }
        let bytes = is_tracked.then(|| plain_file(&git.root, &diff.path, LARGEST_FILE))??;
        let text = as_text(&diff.path, &bytes, encoding).ok()??.text;
        let lines: Vec<&str> = text.lines().collect();
        let stands = |number: u32, text: &str| lines.get((number as usize).wrapping_sub(1)) == Some(&text);
        diff.lines().all(|line| line.new.is_none_or(|number| stands(number, &line.text))).then_some(())?;
        texts.push((at, text));
    }
    // A diff that only deletes or renames is of this checkout if the files that it names are or were in it.
    let is_known = |diff: &FileDiff| git.ask(&["rev-list", "--max-count=1", "HEAD", "--", &diff.path]);
    if texts.is_empty() && is_known(&files.first()?.diff).is_none_or(|commit| commit.is_empty()) {
        return None;
    }
    let (_, base) = git.starting_point(None).ok()?;
    texts.into_iter().for_each(|(at, text)| files[at].text = Some(text));
    Some(Tree::Checkout { root: git.root, base })
}
