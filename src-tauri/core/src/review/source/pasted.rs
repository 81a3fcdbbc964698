//! The change in a diff that was handed over as text.

use std::path::{Path, PathBuf};

use super::{Change, ChangedFile, Configured, config_in, git::Git};
use crate::{
    Error, Result,
    review::{ReviewKind, Reviews, diff, fault::ReviewFault, finding::digest, record::write::Heading},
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
            let files: Vec<ChangedFile> = diff::parse(&text)?.into_iter().map(ChangedFile::bare).collect();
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
            let scope =
                folder.filter(|_| !is_decided).map_or_else(|| subject.clone(), |folder| scope_of(&folder));
            let heading = Heading { kind: ReviewKind::Diff, subject, scope, title, head: None };
            Ok((
                heading,
                Change { files, settings, warnings: Vec::from_iter(only_named(&text)), ..Change::default() },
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

/// A diff needs no git. Without a repository the folder alone is the scope, which hides less.
fn scope_of(folder: &Path) -> String {
    match Git::open(folder) {
        Ok(git) => git.scope(),
        Err(_) => folder.canonicalize().as_deref().unwrap_or(folder).display().to_string(),
    }
}
