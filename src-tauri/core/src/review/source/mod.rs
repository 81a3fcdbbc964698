//! Loads a change from a pull request, a checkout or a diff into one shape, with the settings that apply to it.

mod checkout;
mod compare;
mod git;
pub(super) mod notebook;
mod pasted;
mod pull;
mod remote;
mod reviewed;
mod text;
mod tree;

use std::path::Path;

pub(super) use compare::compare;
pub(super) use pull::from_row;
use text::as_text;
pub use text::{read_text, read_text_with};
pub(super) use tree::Tree;

use super::{
    ConfigSource, SkippedFile,
    config::{Config, FILE_NAME},
    diff::FileDiff,
    publish::History,
    record::Origin,
    rules::{self, SecretValues},
};
use crate::{Decoded, Encoding, Error, Result};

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
    /// Of a checkout: where it stands, and its commits since the base.
    pub origin: Option<(Origin, Vec<String>)>,
}

impl Change {
    /// Of every file in it, reviewed or not.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let skipped = self.skipped.iter().map(|file| file.path.as_str());
        self.files.iter().map(|file| file.diff.path.as_str()).chain(skipped)
    }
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

/// Commit messages as the model is shown them: every subject before any body, since the end may be cut.
pub(super) fn commit_list<'a>(messages: impl Iterator<Item = &'a str>) -> String {
    let (mut subjects, mut bodies) = (String::new(), String::new());
    for message in messages.map(str::trim) {
        let (subject, body) = message.split_once('\n').unwrap_or((message, ""));
        subjects += &format!("Commit: {subject}\n");
        if !body.trim().is_empty() {
            bodies += &format!("On \"{subject}\":\n{}\n", body.trim());
        }
    }
    subjects + &bodies
}

fn config_in(folder: &Path, encoding: Option<Encoding>) -> Result<Option<Decoded>> {
    let path = folder.join(FILE_NAME);
    path.is_file().then(|| read_text_with(&path, encoding)).transpose()
}

/// Hides what looks like a secret, and our own keys.
pub(super) fn mask_text(text: &str) -> String {
    rules::mask_secrets(text)
}
