//! Loads what the model is shown besides the diff, each part once and only if it is needed.

use std::sync::{Arc, Mutex};

use tokio::sync::OnceCell;

use super::context::{Codebase, Masker};
use crate::{
    Error, Result,
    review::{
        config::Depth,
        fault::ReviewFault,
        rules::KnownSecrets,
        source::{Change, Tree, commit_list},
    },
    sync::lock,
};

/// Parsing this much takes about a tenth of a second. A larger change may take that for every so many lines.
const PARSED_BYTES: usize = 160_000;
const LINES_PER_BUDGET: usize = 500;

pub(super) struct Surroundings {
    pub change: Arc<Change>,
    pub masker: Arc<Masker>,
    secrets: KnownSecrets,
    whole: OnceCell<Arc<Codebase>>,
    warnings: Mutex<Vec<Error>>,
}

/// What a first call is made from. All of it is masked.
pub(super) struct Material {
    pub codebase: Arc<Codebase>,
    pub guides: Arc<Vec<(String, String)>>,
    /// With the commit messages.
    pub description: String,
}

impl Surroundings {
    pub fn new(change: Arc<Change>, secrets: &KnownSecrets) -> Self {
        let (masker, secrets) = (Arc::new(Masker::new(secrets.clone())), secrets.clone());
        Self { change, masker, secrets, whole: OnceCell::new(), warnings: Mutex::default() }
    }

    /// `level: fast` gets the changed files alone.
    pub async fn material(&self) -> Result<Material> {
        let change = &self.change;
        if change.settings.config.depth == Depth::Fast {
            let codebase = Arc::new(Codebase::new(&change.files, Vec::new(), self.masker.clone(), 0));
            return Ok(Material {
                codebase,
                guides: Arc::default(),
                description: change.description.clone(),
            });
        }
        let (codebase, commits) = tokio::join!(self.whole(), self.commits());
        let codebase = codebase?.clone();
        let guidance = change.guidance(|path| codebase.file(path).is_some()).await?;
        self.warn(guidance.warnings);
        let guides = guidance.files.into_iter().map(|(path, text)| {
            let masked = self.masker.mask_file(&path, &text);
            (path, masked)
        });
        let guides = Arc::new(Vec::from_iter(guides));
        Ok(Material { codebase, guides, description: format!("{}\n{commits}", change.description) })
    }

    pub async fn whole(&self) -> Result<&Arc<Codebase>> {
        self.whole.get_or_try_init(|| self.load()).await
    }

    /// What could not be had.
    pub fn warnings(&self) -> Vec<Error> {
        lock(&self.warnings).clone()
    }

    async fn load(&self) -> Result<Arc<Codebase>> {
        let repository = self.change.repository(&self.secrets).await?;
        self.warn(repository.warnings);
        let (change, masker, files) = (self.change.clone(), self.masker.clone(), repository.files);
        let loading = tokio::task::spawn_blocking(move || {
            let lines: usize = change.files.iter().map(|file| file.diff.additions()).sum();
            Arc::new(Codebase::new(
                &change.files,
                files,
                masker,
                PARSED_BYTES * (1 + lines / LINES_PER_BUDGET),
            ))
        });
        Ok(loading.await?)
    }

    /// A checkout has them in its description already.
    async fn commits(&self) -> String {
        let Tree::Github(remote) = &self.change.tree else { return String::new() };
        match remote.commit_messages().await {
            Ok(messages) => self.masker.mask_file("", &commit_list(messages.iter().map(String::as_str))),
            Err(cause) => {
                self.warn(vec![ReviewFault::CommitsUnread { cause }.into()]);
                String::new()
            }
        }
    }

    fn warn(&self, warnings: Vec<Error>) {
        lock(&self.warnings).extend(warnings);
    }
}
