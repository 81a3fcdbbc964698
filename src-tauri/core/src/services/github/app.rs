//! Signing in as a GitHub App, and the routes that only an App has: check runs, and its own creation from a manifest.

use std::time::Duration;

use octocrab::{EncodingKey, auth::create_jwt, models::AppId};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::Instant;
use ts_rs::TS;
use url::Url;

use super::{Github, GithubFault, RepoName, Session, session::JSON, shapes::User, web_host};
use crate::{
    Error, Result,
    error::{ErrorKind, Fault},
    redact::Secret,
    services::{Check, Service},
    sync::lock,
};

pub(crate) const APP_ID: &str = "github.app_id";
pub(crate) const PRIVATE_KEY: &str = "github.app_private_key";
pub(crate) const WEBHOOK_SECRET: &str = "github.webhook_secret";
/// An installation's token lasts an hour, and a session that is handed out must outlast a review.
const TOKEN_KEPT: Duration = Duration::from_mins(20);

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(crate) enum GithubAppFault {
    BadId { id: String },
    BadKey,
    NoKey,
    KeyRefused { id: String },
    NotInstalled { repo: String },
}

impl Fault for GithubAppFault {
    const AREA: &'static str = "github_app";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }
}

/// What GitHub hands over once for a new App.
#[derive(Deserialize)]
pub(crate) struct NewApp {
    pub id: u64,
    pub pem: String,
    pub webhook_secret: Option<String>,
    pub html_url: String,
    pub owner: Option<User>,
}

impl Github {
    /// A client that reads and writes `repo` as the App. Without an App, it uses the tokens as this one does.
    pub(crate) async fn as_app(&self, repo: &RepoName) -> Result<Self> {
        let app_for = self.app_id().await?.map(|_| repo.clone());
        Ok(Self { app_for, ..self.clone() })
    }

    pub(crate) fn is_app(&self) -> bool {
        self.app_for.is_some()
    }

    /// After a failure, which may mean that the installation has changed.
    pub(crate) fn forget_installations(&self) {
        lock(&self.installations).clear();
    }

    pub(super) async fn installation(&self, repo: &RepoName) -> Result<Session> {
        let endpoint = self.endpoint().await?;
        let key = format!("{} app {:?} {}", endpoint.url, self.app_id().await?, repo.as_str().to_lowercase());
        let kept =
            lock(&self.installations).get(&key).filter(|(_, since)| since.elapsed() < TOKEN_KEPT).cloned();
        let token = match kept {
            Some((token, _)) => token,
            None => {
                let token = self.app_itself().await?.installation_token(repo).await;
                let token = self.explained(token).await?;
                lock(&self.installations).insert(key.clone(), (token.clone(), Instant::now()));
                token
            }
        };
        // The account outlives its tokens.
        let account = lock(&self.accounts).entry(key).or_default().clone();
        Session::new(endpoint, Some(token), account, self.context.clock.clone())
    }

    /// The name that the App posts under, if there is an App.
    pub(crate) async fn app_name(&self) -> Result<Option<String>> {
        let Some(id) = self.app_id().await? else { return Ok(None) };
        let key = format!("{} app {id}", self.endpoint().await?.url);
        let account = lock(&self.accounts).entry(key).or_default().clone();
        account.app_login.get_or_try_init(|| self.ask_app_name()).await.cloned().map(Some)
    }

    /// This client without the App, if it is the App's.
    pub(crate) fn as_user(&self) -> Option<Self> {
        self.is_app().then(|| Self { app_for: None, ..self.clone() })
    }

    pub(super) async fn check_app(&self) -> Result<Option<Check>> {
        let (endpoint, settings) = (self.endpoint().await?, self.context.settings().await?);
        if settings.github.app_id.trim().is_empty() {
            return Ok(None);
        }
        let language = settings.general.language();
        let describe = async {
            let login = self.ask_app_name().await?;
            Ok(vec![language.text("github.check.signed_in", &[("login", &login)])])
        };
        let target = format!("{} ({APP_ID})", endpoint.host());
        Ok(Some(Check::run(Service::Github, target, endpoint.route.clone(), describe).await))
    }

    /// The page of GitHub's site that takes a manifest, for the user's own account or an organisation's.
    pub(crate) async fn new_app_page(&self, organization: Option<&str>) -> Result<Url> {
        let mut site = self.endpoint().await?.url;
        let host = web_host(&site);
        site.set_host(Some(&host)).map_err(Error::internal)?;
        let owner = organization.map(|name| format!("/organizations/{name}")).unwrap_or_default();
        site.set_path(&format!("{owner}/settings/apps/new"));
        Ok(site)
    }

    /// `code` must be safe in a path.
    pub(crate) async fn convert_manifest(&self, code: &str) -> Result<NewApp> {
        let session = self.session(None).await?;
        let url = session.endpoint.join(&format!("app-manifests/{code}/conversions"));
        session.parse(&session.post(&url, &json!({}), "/app-manifests").await?)
    }

    async fn ask_app_name(&self) -> Result<String> {
        let app = self.app_itself().await?;
        let answer = app.get(&app.endpoint.join("app"), JSON, "/app").await.map_err(Error::from);
        let about: Value = app.parse(&self.explained(answer).await?)?;
        Ok(format!("{}[bot]", about["slug"].as_str().ok_or_else(|| app.unexpected())?))
    }

    async fn app_id(&self) -> Result<Option<u64>> {
        let id = self.context.settings().await?.github.app_id;
        let parsed = Some(id.trim()).filter(|id| !id.is_empty()).map(str::parse::<u64>).transpose();
        Ok(parsed.map_err(|_| GithubAppFault::BadId { id: id.clone() })?)
    }

    /// A session whose token, good for a few minutes, is signed with the App's key.
    async fn app_itself(&self) -> Result<Session> {
        let id = self.app_id().await?.ok_or(GithubAppFault::NoKey)?;
        let pem = self.context.secret(PRIVATE_KEY).await?.ok_or(GithubAppFault::NoKey)?;
        let key = signing_key(pem.expose()).ok_or(GithubAppFault::BadKey)?;
        let token = create_jwt(AppId(id), &key).map_err(|_| GithubAppFault::BadKey)?;
        Session::new(
            self.endpoint().await?,
            Some(Secret::new(&token)),
            Default::default(),
            self.context.clock.clone(),
        )
    }

    /// The usual advice on a refused token is to make a new one, and here there is none to make.
    async fn explained<T>(&self, outcome: Result<T>) -> Result<T> {
        match outcome {
            Err(error) if matches!(error.fault(), Some(GithubFault::TokenRefused { .. })) => {
                Err(GithubAppFault::KeyRefused { id: self.context.settings().await?.github.app_id }.into())
            }
            other => other,
        }
    }
}

/// A text field and an environment file turn the key's line breaks into spaces, `\n` or nothing.
fn signing_key(pem: &str) -> Option<EncodingKey> {
    let [_, begin, body, end, ..] = pem.split("-----").collect::<Vec<_>>()[..] else { return None };
    let body: String = body.replace("\\n", "").split_whitespace().collect();
    EncodingKey::from_rsa_pem(format!("-----{begin}-----\n{body}\n-----{end}-----\n").as_bytes()).ok()
}

impl Session {
    /// For this one repository, so that a review can read no other.
    async fn installation_token(&self, repo: &RepoName) -> Result<Secret> {
        let found: Value = match self.get(&self.in_repo(repo, "installation"), JSON, repo.as_str()).await {
            Err(failure) if failure.status == Some(404) => {
                return Err(GithubAppFault::NotInstalled { repo: repo.to_string() }.into());
            }
            answer => self.parse(&answer?)?,
        };
        let id = found["id"].as_u64().ok_or_else(|| self.unexpected())?;
        let url = self.endpoint.join(&format!("app/installations/{id}/access_tokens"));
        let only = json!({ "repositories": [repo.as_str().rsplit('/').next()] });
        let granted: Value = self.parse(&self.post(&url, &only, repo.as_str()).await?)?;
        granted["token"].as_str().map(Secret::new).ok_or_else(|| self.unexpected())
    }

    /// Gives the run's id.
    pub(crate) async fn create_check_run(&self, repo: &RepoName, run: &Value) -> Result<i64> {
        let created: Value =
            self.parse(&self.post(&self.in_repo(repo, "check-runs"), run, repo.as_str()).await?)?;
        created["id"].as_i64().ok_or_else(|| self.unexpected())
    }

    /// False if the run is gone, or another App's.
    pub(crate) async fn update_check_run(&self, repo: &RepoName, id: i64, change: &Value) -> Result<bool> {
        let url = self.in_repo(repo, &format!("check-runs/{id}"));
        match self.write(http::Method::PATCH, &url, change, repo.as_str()).await {
            Ok(_) => Ok(true),
            Err(failure) if matches!(failure.status, Some(403 | 404)) => Ok(false),
            Err(failure) => Err(failure.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn github_app_faults_are_worded() {
        crate::error::assert_worded::<super::GithubAppFault>();
    }
}
