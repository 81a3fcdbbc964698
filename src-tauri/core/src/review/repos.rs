//! The repository picker, and what the user has chosen for each repository.

use rusqlite::{Connection, OptionalExtension};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{RepoName, Reviews, config::Config, record::Json};
use crate::{
    Error, Result,
    services::github::GithubFault,
    store::{Topic, Tx},
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(export, export_to = "review/")]
pub struct RepoSettings {
    /// Whether its open pull requests are in the inbox. Unset means yes for the user's own repositories.
    pub watched: Option<bool>,
    /// Whether the app posts complete reviews without asking.
    pub auto_post: bool,
    /// These two can also be turned on in `.hermes.yml`.
    pub commit_status: bool,
    pub labels: bool,
    /// Text in the form of `.hermes.yml`, used while the repository has none.
    pub config: String,
}

/// The settings to change. Those left unset stay as they are.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS, JsonSchema)]
#[serde(deny_unknown_fields)]
#[ts(export, export_to = "review/", optional_fields)]
#[non_exhaustive]
pub struct RepoSettingsChange {
    pub watched: Option<bool>,
    pub auto_post: Option<bool>,
    pub commit_status: Option<bool>,
    pub labels: Option<bool>,
    pub config: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct ChangedRepoSettings {
    /// All of them, as they are now.
    pub settings: RepoSettings,
    /// About unknown keys in a new `config`.
    pub warnings: Vec<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct Repository {
    pub name: RepoName,
    pub description: Option<String>,
    pub private: bool,
    pub owned: bool,
    /// Whether it is ticked, by choice or as the user's own.
    pub watched: bool,
    pub settings: RepoSettings,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct RepositoryList {
    /// Those with settings first, then the most recently pushed.
    pub repositories: Vec<Repository>,
    /// Why a token's repositories are missing.
    pub problems: Vec<Error>,
}

impl Reviews {
    /// Asks GitHub for every repository that the user's tokens see. Filter the list to search it.
    pub async fn repositories(&self) -> Result<RepositoryList> {
        let (mut repositories, mut problems) = (self.configured_repositories().await?, Vec::new());
        let sessions = self.services.github.readers().await?;
        if sessions.is_empty() {
            problems.push(GithubFault::NoToken.into());
        }
        for session in sessions {
            let (login, listed) = match tokio::try_join!(session.login(), session.repositories()) {
                Ok(answers) => answers,
                Err(error) => {
                    problems.push(error);
                    continue;
                }
            };
            problems.extend(listed.withheld);
            for found in listed.value.into_iter().filter(|found| !found.archived) {
                let Ok(name) = found.full_name.parse::<RepoName>() else { continue };
                let owned = login.as_ref().is_some_and(|login| login.eq_ignore_ascii_case(name.owner()));
                let known = repositories.iter().position(|known| known.name == name);
                let settings = known.map(|at| repositories[at].settings.clone()).unwrap_or_default();
                let (watched, description) = (settings.watched.unwrap_or(owned), found.description);
                let repository =
                    Repository { name, description, private: found.private, owned, watched, settings };
                match known {
                    Some(at) => repositories[at] = repository,
                    None => repositories.push(repository),
                }
            }
        }
        Ok(RepositoryList { repositories, problems })
    }

    /// The repositories that have settings, without asking GitHub.
    pub async fn configured_repositories(&self) -> Result<Vec<Repository>> {
        self.read(|db, _| {
            let mut query = db.prepare_cached("SELECT repo, settings FROM review_repos ORDER BY repo")?;
            let rows = query.query_and_then([], |row| {
                let (name, Json::<RepoSettings>(settings)) = (row.get::<_, String>(0)?.parse()?, row.get(1)?);
                let watched = settings.watched == Some(true);
                Ok(Repository { name, description: None, private: false, owned: false, watched, settings })
            })?;
            rows.collect()
        })
        .await
    }

    pub async fn repo_settings(&self, repo: &RepoName) -> Result<RepoSettings> {
        let repo = repo.clone();
        self.read(move |db, _| settings(db, repo.as_str())).await
    }

    /// Replaces all of them; see `change_repo_settings` for changing some.
    /// Refuses a `config` with a mistake, naming its line. Gives the warnings about unknown keys.
    pub async fn set_repo_settings(&self, repo: &RepoName, settings: RepoSettings) -> Result<Vec<Error>> {
        let (repo, warnings) = (repo.clone(), Config::parse(&settings.config)?.warnings);
        self.context.store.write(move |tx| save(tx, &repo, &settings)).await?;
        Ok(warnings)
    }

    /// In one transaction, so that changes made at the same time to other settings are kept.
    pub async fn change_repo_settings(
        &self,
        repo: &RepoName,
        change: RepoSettingsChange,
    ) -> Result<ChangedRepoSettings> {
        let warnings =
            change.config.as_deref().map(Config::parse).transpose()?.map_or(Vec::new(), |it| it.warnings);
        if change == RepoSettingsChange::default() {
            return Ok(ChangedRepoSettings { settings: self.repo_settings(repo).await?, warnings });
        }
        let repo = repo.clone();
        let changed = self.context.store.write(move |tx| {
            let before = settings(tx, repo.as_str())?;
            let after = RepoSettings {
                watched: change.watched.or(before.watched),
                auto_post: change.auto_post.unwrap_or(before.auto_post),
                commit_status: change.commit_status.unwrap_or(before.commit_status),
                labels: change.labels.unwrap_or(before.labels),
                config: change.config.unwrap_or(before.config),
            };
            save(tx, &repo, &after)?;
            Ok(after)
        });
        Ok(ChangedRepoSettings { settings: changed.await?, warnings })
    }
}

fn save(tx: &Tx, repo: &RepoName, settings: &RepoSettings) -> Result<()> {
    match *settings == RepoSettings::default() {
        true => tx.execute("DELETE FROM review_repos WHERE repo = ?1", [repo.as_str()])?,
        false => tx.execute("REPLACE INTO review_repos VALUES (?1, ?2)", (repo.as_str(), Json(settings)))?,
    };
    tx.changed(Topic::Review, None)
}

pub(super) fn settings(db: &Connection, scope: &str) -> Result<RepoSettings> {
    let found = db.query_row("SELECT settings FROM review_repos WHERE repo = ?1", [scope], |row| row.get(0));
    Ok(found.optional()?.map(|Json(settings)| settings).unwrap_or_default())
}
