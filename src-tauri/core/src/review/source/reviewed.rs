//! Reads a file of what a finished review looked at, for showing more of it or asking the model about it.

use std::path::Path;

use super::{
    LARGEST_FILE, as_text,
    checkout::plain_file,
    git::Git,
    notebook,
    remote::{self, Snapshot},
};
use crate::{
    Result,
    review::{
        ReviewId, ReviewKind, Reviews,
        record::read,
        rules::{KnownSecrets, SecretValues},
    },
};

impl Reviews {
    /// With secrets masked: a pull request's file at the reviewed head, or a checkout's as it is now. `None` if it
    /// is not there, not under version control or no text, and for every file of a diff.
    pub(crate) async fn reviewed_file(&self, id: ReviewId, path: &str) -> Result<Option<String>> {
        if path.split('/').any(|part| ["", ".", ".."].contains(&part)) {
            return Ok(None);
        }
        let (review, notes) =
            self.read(move |db, leases| Ok((read::summary(db, leases, id)?, read::notes(db, id)?))).await?;
        let at_head = match (&review.pull, &review.head) {
            (Some(pull), Some(head)) => {
                // The copy hides the secrets of the whole change.
                let copy = remote::cache_path(self.context.store.folder(), &pull.repo, head);
                let files = tokio::task::spawn_blocking(move || Snapshot::load(&copy))
                    .await?
                    .unwrap_or_default()
                    .files;
                if let Some((_, text)) = files.into_iter().find(|(known, _)| known == path) {
                    return Ok(Some(KnownSecrets::default().mask_file(path, &text)));
                }
                let session = self.services.github.reader(pull.repo.owner()).await?;
                session.contents(&pull.repo, path, head).await?
            }
            _ => None,
        };
        let (path, encoding) = (path.to_owned(), self.encoding);
        tokio::task::spawn_blocking(move || {
            let text = |path: &str, bytes: Option<Vec<u8>>| -> Result<Option<String>> {
                let Some(bytes) = bytes.filter(|bytes| bytes.len() <= LARGEST_FILE) else { return Ok(None) };
                match as_text(path, &bytes, encoding)? {
                    Some(json) if notebook::is_notebook(path) => {
                        notebook::code_cells(path, &json.text).map(Some)
                    }
                    decoded => Ok(decoded.map(|decoded| decoded.text)),
                }
            };
            let (mut bytes, mut values) = (at_head, SecretValues::default());
            if review.kind == ReviewKind::Checkout {
                let git = Git::open(Path::new(&review.subject))?;
                if notes.paths.contains(&path)
                    || git.ask(&["ls-files", "--error-unmatch", "--", &path]).is_some()
                {
                    bytes = plain_file(&git.root, &path, LARGEST_FILE);
                }
                // One file of the change may name a secret that another repeats. One that is no text names none.
                for other in &notes.paths {
                    if let Ok(Some(text)) = text(other, plain_file(&git.root, other, LARGEST_FILE)) {
                        values.learn_text(other, &text);
                    }
                }
            }
            let secrets = KnownSecrets::new(&values)?;
            Ok(text(&path, bytes)?.map(|text| secrets.mask_file(&path, &text)))
        })
        .await?
    }
}
