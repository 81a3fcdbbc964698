//! The repository around a change: its files after the change, and its guidance on the base branch.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashSet},
    path::PathBuf,
};

use super::{Change, as_text, checkout::plain_file, git::Git, notebook, remote::Remote};
use crate::{
    Error, Result,
    review::{config::Config, fault::ReviewFault, rules::KnownSecrets},
};

/// A larger file is data or made by a program.
pub(super) const LARGEST_SOURCE: usize = 1 << 20;
/// The files are held in memory. Those nearest to the change come first.
pub(super) const MOST_BYTES: usize = 48 << 20;

/// In order of worth. The first two are also looked for in each folder above a changed file.
const GUIDANCE: [&str; 10] = [
    "AGENTS.md",
    "CLAUDE.md",
    "REVIEW.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
    "CONTRIBUTING.md",
    "CONTRIBUTING.rst",
    ".github/CONTRIBUTING.md",
    "docs/CONTRIBUTING.md",
    "STYLE.md",
];
const MOST_GUIDES: usize = 8;

#[derive(Default)]
pub(in crate::review) enum Tree {
    #[default]
    None,
    Checkout {
        root: PathBuf,
        /// The commit that the base branch is at.
        base: String,
    },
    Github(Box<Remote>),
}

/// Texts by their paths. Their secrets are not masked yet.
#[derive(Default)]
pub(in crate::review) struct Texts {
    pub files: Vec<(String, String)>,
    /// What could not be read. The review goes on without it.
    pub warnings: Vec<Error>,
}

impl Texts {
    pub(super) fn lack(&mut self, cause: Error) {
        let warning = ReviewFault::ContextUnread { cause }.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn lack_files(&mut self, count: usize) {
        if count > 0 {
            self.warnings.push(ReviewFault::RepositoryTooLarge { count }.into());
        }
    }
}

impl Change {
    /// The text files under version control that the model may see, nearest to the change first. Nothing is run.
    pub async fn repository(&self, secrets: &KnownSecrets) -> Result<Texts> {
        let (config, folders) = (self.settings.config.clone(), self.folders());
        let mut texts = match &self.tree {
            Tree::None => Texts::default(),
            Tree::Checkout { root, .. } => {
                let (git, config) = (Git { root: root.clone() }, config.clone());
                tokio::task::spawn_blocking(move || on_disk(&git, &config, &folders)).await??
            }
            Tree::Github(remote) => remote.files(folders, secrets).await?,
        };
        texts.files.retain(|(path, _)| may_show(&config, path));
        Ok(texts)
    }

    /// `AGENTS.md` and the like, as the base branch has them, so that a change cannot write its own.
    /// `exists` tells which are worth a request.
    pub async fn guidance(&self, exists: impl Fn(&str) -> bool) -> Result<Texts> {
        let mut paths = self.guide_paths();
        let mut texts = Texts::default();
        match &self.tree {
            Tree::None => {}
            Tree::Checkout { root, base } => {
                let (git, base) = (Git { root: root.clone() }, base.clone());
                texts.files = tokio::task::spawn_blocking(move || at_commit(&git, &base, paths)).await??;
            }
            Tree::Github(remote) => {
                // The branch may have gained one since the pull request left it.
                let is_usual = |path: &str| ["AGENTS.md", "CONTRIBUTING.md"].contains(&path);
                let is_changed = |path: &str| self.paths().any(|changed| changed == path);
                paths.retain(|path| is_usual(path) || exists(path) || is_changed(path));
                for path in paths.into_iter().take(MOST_GUIDES) {
                    match remote.on_base(&path).await {
                        Ok(bytes) => texts.files.extend(bytes.and_then(|bytes| source(path, &bytes))),
                        Err(cause) => texts.lack(cause),
                    }
                }
            }
        }
        texts.files.truncate(MOST_GUIDES);
        Ok(texts)
    }

    fn guide_paths(&self) -> Vec<String> {
        let folders: BTreeSet<String> = self.folders().0.into_iter().collect();
        let nested = folders
            .iter()
            .flat_map(|folder| GUIDANCE[..2].iter().map(move |name| format!("{folder}/{name}")));
        let mut paths: Vec<String> = GUIDANCE.iter().map(|name| name.to_string()).collect();
        paths.splice(2..2, nested);
        paths.retain(|path| may_show(&self.settings.config, path) && !path.contains('\n'));
        paths
    }

    fn folders(&self) -> Folders {
        Folders(self.paths().flat_map(above).map(str::to_owned).collect())
    }
}

impl Tree {
    /// A pull request's file at another of its commits, if it can still be had.
    pub async fn file_at(&self, path: &str, commit: &str) -> Option<String> {
        let Self::Github(remote) = self else { return None };
        let bytes = remote.session.contents(&remote.name.repo, path, commit).await.ok()??;
        let text = as_text(path, &bytes, None).ok()??.text;
        if notebook::is_notebook(path) { notebook::code_cells(path, &text).ok() } else { Some(text) }
    }
}

/// The folders that hold a changed file, at any depth.
#[derive(Clone)]
pub(super) struct Folders(HashSet<String>);

impl Folders {
    /// Lower for a file that is nearer to the change.
    pub fn distance(&self, path: &str) -> (Reverse<usize>, usize) {
        (Reverse(above(path).take_while(|folder| self.0.contains(*folder)).count()), above(path).count())
    }
}

/// The folders that hold `path`, outermost first.
fn above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(move |(at, _)| &path[..at])
}

/// Not what the settings leave out, and no file whose job is to hold secrets.
pub(super) fn may_show(config: &Config, path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let ends = |endings: &str| endings.split(' ').any(|ending| name.ends_with(ending));
    let is_private =
        ends(".pem .key .p12 .pfx .jks .env .envrc .npmrc .netrc .pypirc .pgpass .htpasswd .tfvars")
            || ends(".tfstate id_rsa id_dsa id_ecdsa id_ed25519 credentials")
            || (name.starts_with(".env.") && !ends(".example .sample .template"));
    !is_private && config.skips_path(path).is_none()
}

/// `None` for what is no text. It only adds to a review, so that is no gap.
pub(super) fn source(path: String, bytes: &[u8]) -> Option<(String, String)> {
    let text = as_text(&path, bytes, None).ok()??.text;
    let text = if notebook::is_notebook(&path) { notebook::code_cells(&path, &text).ok()? } else { text };
    Some((path, text))
}

fn on_disk(git: &Git, config: &Config, folders: &Folders) -> Result<Texts> {
    let mut paths = git.tracked()?;
    paths.retain(|path| may_show(config, path));
    paths.sort_by_cached_key(|path| folders.distance(path));
    let (mut texts, mut size, mut paths) = (Texts::default(), 0, paths.into_iter());
    while size < MOST_BYTES
        && let Some(path) = paths.next()
    {
        let file = plain_file(&git.root, &path, LARGEST_SOURCE).and_then(|bytes| source(path, &bytes));
        size += file.as_ref().map_or(0, |(_, text)| text.len());
        texts.files.extend(file);
    }
    texts.lack_files(paths.count());
    Ok(texts)
}

fn at_commit(git: &Git, commit: &str, paths: Vec<String>) -> Result<Vec<(String, String)>> {
    let mut blobs = git.blobs()?;
    // Git complains of each that is not there, as most are not.
    let read = |path: String| {
        let bytes = blobs.read(&format!("{commit}:{path}")).ok()??;
        source(path, &bytes)
    };
    Ok(paths.into_iter().filter_map(read).collect())
}
