//! Loads a change from a pull request, a checkout or a diff into one shape, with the settings that apply to it.

mod checkout;
mod compare;
mod git;
mod pasted;
mod pull;
mod reviewed;
mod text;

use std::path::{Path, PathBuf};

pub(super) use compare::compare;
pub(super) use pull::from_row;
use text::as_text;
pub use text::{read_text, read_text_with};

use super::{
    ConfigSource, RepoName, SkippedFile,
    config::{Config, FILE_NAME},
    diff::FileDiff,
    publish::History,
    rules::{self, SecretValues},
};
use crate::{Decoded, Encoding, Error, Result, services::github::Session};

/// A larger file is reviewed by its diff alone, or listed as not read if there is none.
const LARGEST_FILE: usize = 16 << 20;

/// Nothing in it is masked yet.
#[derive(Default)]
pub(super) struct Change {
    pub description: String,
    pub files: Vec<ChangedFile>,
    pub skipped: Vec<SkippedFile>,
    /// The secrets of the files in `skipped`, which those in `files` may repeat.
    pub secrets: SecretValues,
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
    /// Names the encoding, if it was guessed.
    pub guess: Option<Error>,
}

impl ChangedFile {
    /// Known by its diff alone.
    pub fn bare(diff: FileDiff) -> Self {
        Self { diff, text: None, on_github: false, guess: None }
    }
}

#[derive(Default)]
pub(super) struct Configured {
    pub config: Config,
    pub text: String,
    pub source: ConfigSource,
}

impl Configured {
    /// `--config`, else the repository's file, else the settings kept locally for it.
    fn choose(given: Option<String>, in_repository: Option<Decoded>, local: String) -> Result<Self> {
        let mut guess = None;
        let (text, source) = match (given, in_repository) {
            (Some(text), _) => (text, ConfigSource::Given),
            (None, Some(file)) => {
                guess = file.guess;
                (file.text, ConfigSource::Repository)
            }
            (None, None) if local.trim().is_empty() => (local, ConfigSource::Defaults),
            (None, None) => (local, ConfigSource::Local),
        };
        let mut config = Config::parse(&text)?;
        config.warnings.extend(guess);
        Ok(Self { config, text, source })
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
        // Further code only helps, so a file that cannot be had or decoded is no gap.
        Some(as_text(path, &bytes.filter(|bytes| bytes.len() <= LARGEST_FILE)?, None).ok()??.text)
    }

    /// A pull request's file at another of its commits, if it can still be had.
    pub async fn file_at(&self, path: &str, commit: &str) -> Option<String> {
        let Self::Github { session, repo, .. } = self else { return None };
        Some(as_text(path, &session.contents(repo, path, commit).await.ok()??, None).ok()??.text)
    }
}

fn config_in(folder: &Path, encoding: Option<Encoding>) -> Result<Option<Decoded>> {
    let path = folder.join(FILE_NAME);
    path.is_file().then(|| read_text_with(&path, encoding)).transpose()
}

/// Hides what looks like a secret, and our own keys.
pub(super) fn mask_text(text: &str) -> String {
    rules::mask_secrets(text)
}
