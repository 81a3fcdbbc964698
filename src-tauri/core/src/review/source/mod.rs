//! Loads a change from a pull request, a checkout or a diff into one shape, with the settings that apply to it.

mod checkout;
mod compare;
mod git;
mod pull;

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use super::{
    ConfigSource, RepoName, ReviewKind, SkippedFile,
    config::{Config, FILE_NAME},
    diff::{self, FileDiff},
    fault::ReviewFault,
    finding::digest,
    publish::History,
    record::write::Heading,
    rules,
};
use crate::{Error, Result, encoding, redact::redact, services::github::Session};

/// A larger file is reviewed by its diff alone, or listed as not read if there is none.
const LARGEST_FILE: usize = 16 << 20;

/// Nothing in it is masked yet.
#[derive(Default)]
pub(super) struct Change {
    pub description: String,
    pub files: Vec<ChangedFile>,
    pub skipped: Vec<SkippedFile>,
    pub warnings: Vec<Error>,
    pub settings: Configured,
    pub history: History,
    pub tree: Tree,
}

pub(super) struct ChangedFile {
    pub diff: FileDiff,
    /// The whole file after the change, where it could be had.
    pub text: Option<String>,
    /// Whether these hunks are the ones that GitHub shows.
    pub on_github: bool,
}

#[derive(Default)]
pub(super) struct Configured {
    pub config: Config,
    pub text: String,
    pub source: ConfigSource,
}

impl Configured {
    /// `--config`, else the repository's file, else the settings kept locally for it.
    fn choose(given: Option<String>, in_repository: Option<String>, local: String) -> Result<Self> {
        let (text, source) = match (given, in_repository) {
            (Some(text), _) => (text, ConfigSource::Given),
            (None, Some(text)) => (text, ConfigSource::Repository),
            (None, None) if local.trim().is_empty() => (local, ConfigSource::Defaults),
            (None, None) => (local, ConfigSource::Local),
        };
        Ok(Self { config: Config::parse(&text)?, text, source })
    }
}

/// Where the model's one request for more code is answered from.
#[derive(Default)]
pub(super) enum Tree {
    #[default]
    None,
    Checkout(PathBuf),
    Github {
        session: Box<Session>,
        repo: RepoName,
        head: String,
    },
}

impl Tree {
    /// A file that is under version control. The path comes from the model, and so perhaps from the change.
    pub async fn file(&self, path: &str) -> Option<String> {
        let is_plain =
            |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':', ' ']);
        if !path.split('/').all(is_plain) || !path.contains('.') {
            return None;
        }
        let bytes = match self {
            Self::None => None,
            Self::Checkout(root) => {
                let (root, path) = (root.clone(), path.to_owned());
                tokio::task::spawn_blocking(move || checkout::tracked_file(&root, &path)).await.ok()?
            }
            Self::Github { session, repo, head } => session.contents(repo, path, head).await.ok()?,
        };
        as_text(&bytes.filter(|bytes| bytes.len() <= LARGEST_FILE)?)
    }
}

pub(super) fn load_diff(
    text: &str,
    folder: Option<&Path>,
    given: Option<String>,
) -> Result<(Heading, Change)> {
    let in_folder = folder.filter(|_| given.is_none()).map(config_in).transpose()?.flatten();
    let settings = Configured::choose(given, in_folder, String::new())?;
    let files: Vec<ChangedFile> = diff::parse(text)?
        .into_iter()
        .map(|diff| ChangedFile { diff, text: None, on_github: false })
        .collect();
    let title = match &files[..] {
        [] => "diff".to_owned(),
        [only] => only.diff.path.clone(),
        [first, rest @ ..] => format!("{} +{}", first.diff.path, rest.len()),
    };
    let subject = format!("diff:{}", digest(&[text]));
    let heading = Heading { kind: ReviewKind::Diff, subject, scope: String::new(), title, head: None };
    Ok((heading, Change { files, settings, ..Change::default() }))
}

fn config_in(folder: &Path) -> Result<Option<String>> {
    let path = folder.join(FILE_NAME);
    path.is_file().then(|| read_text(&path)).transpose()
}

/// A diff or settings file in any common encoding; `-` is standard input. Blocks.
pub fn read_text(path: &Path) -> Result<String> {
    let unreadable = |cause| Error::reading(path, &cause);
    let reader: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(std::io::stdin()),
        false => Box::new(fs::File::open(path).map_err(unreadable)?),
    };
    let mut bytes = Vec::new();
    reader.take(diff::MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > diff::MAX_BYTES {
        let path = path.display().to_string();
        return Err(ReviewFault::FileTooLarge { path, limit_mb: diff::MAX_BYTES >> 20 }.into());
    }
    Ok(encoding::decode(&bytes, None))
}

/// `None` for a binary file.
fn as_text(bytes: &[u8]) -> Option<String> {
    let is_utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    (is_utf16 || !bytes[..bytes.len().min(8000)].contains(&0)).then(|| encoding::decode(bytes, None))
}

/// Hides what looks like a secret, and our own keys.
pub(super) fn mask_text(text: &str) -> String {
    redact(&rules::mask_secrets(text))
}
