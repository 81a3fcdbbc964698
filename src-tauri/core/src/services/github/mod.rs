//! The GitHub client: which token serves which owner, and the routes that review needs.

pub(crate) mod app;
mod fault;
mod login;
mod names;
mod progress;
mod reading;
mod refusal;
mod routes;
mod session;
pub(crate) mod shapes;
mod threads;
mod tree;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

pub(crate) use fault::GithubFault;
pub use names::{PullRef, RepoName};
pub(crate) use progress::{CheckRow, Comparison};
pub(crate) use reading::{Listed, Tagged};
use session::Account;
pub(crate) use session::{Session, Undelivered};
pub(crate) use threads::ThreadNode;
use url::Url;

use super::{
    Check, Service,
    http::{self, Endpoint},
};
use crate::{Language, Result, context::Context, redact::Secret, sync::lock};

const TOKEN: &str = "github.token";
const BOT_TOKEN: &str = "github.bot_token";
const OWNER_TOKEN: &str = "github.owner_token.";

#[derive(Clone)]
pub(crate) struct Github {
    context: Context,
    /// By address and token, so that every session with that token shares its login and rate limit.
    accounts: Arc<Mutex<HashMap<String, Arc<Account>>>>,
    /// The App's token for each repository, and when it was made.
    installations: Arc<Mutex<HashMap<String, (Secret, tokio::time::Instant)>>>,
    /// If set, the App reads and writes, and only this repository.
    app_for: Option<RepoName>,
}

impl Github {
    pub(crate) fn new(context: Context) -> Self {
        Self { context, accounts: Arc::default(), installations: Arc::default(), app_for: None }
    }

    /// For reading what `owner` owns: that owner's token, else the main one, else the bot's, else none.
    pub(crate) async fn reader(&self, owner: &str) -> Result<Session> {
        if let Some(repo) = &self.app_for {
            return self.installation(repo).await;
        }
        match self.own_token(owner).await? {
            Some(token) => self.session(Some(token)).await,
            None => self.session(self.context.secret(BOT_TOKEN).await?).await,
        }
    }

    /// For what only a person may say, with their login. `None` if no token of theirs serves `owner`.
    pub(crate) async fn person(&self, owner: &str) -> Result<Option<(Session, String)>> {
        let session = self.session(self.own_token(owner).await?).await?;
        Ok(session.login().await?.map(|login| (session, login)))
    }

    async fn own_token(&self, owner: &str) -> Result<Option<Secret>> {
        let named = |key: &String| key[OWNER_TOKEN.len()..].eq_ignore_ascii_case(owner);
        let own = self.owner_keys().await?.into_iter().find(named);
        for key in own.as_deref().into_iter().chain([TOKEN]) {
            if let Some(token) = self.context.secret(key).await? {
                return Ok(Some(token));
            }
        }
        Ok(None)
    }

    /// For writing: the bot's token if there is one.
    pub(crate) async fn writer(&self, owner: &str) -> Result<Session> {
        let session = match self.context.secret(BOT_TOKEN).await? {
            Some(token) if !self.is_app() => self.session(Some(token)).await?,
            _ => self.reader(owner).await?,
        };
        if session.is_anonymous() { Err(GithubFault::NoToken.into()) } else { Ok(session) }
    }

    pub(crate) async fn has_bot(&self) -> Result<bool> {
        Ok(self.context.secret(BOT_TOKEN).await?.is_some())
    }

    /// A session for each of the user's own tokens. No single one need see every owner.
    pub(crate) async fn readers(&self) -> Result<Vec<Session>> {
        let mut sessions = Vec::new();
        for key in std::iter::once(TOKEN.to_owned()).chain(self.owner_keys().await?) {
            if let Some(token) = self.context.secret(&key).await? {
                sessions.push(self.session(Some(token)).await?);
            }
        }
        Ok(sessions)
    }

    /// Answers without waking the keyring.
    pub(crate) async fn is_signed_in(&self) -> Result<bool> {
        let secrets = self.context.config.view().await?.secrets;
        Ok(secrets.iter().any(|(key, place)| {
            (key == TOKEN || key.starts_with(OWNER_TOKEN))
                && *place != crate::settings::SecretPlace::OtherAddress
        }))
    }

    /// Reads `OWNER/REPO#N` or a pull request's URL. A URL must be on the GitHub that is set up.
    pub(crate) async fn locate(&self, text: &str) -> Result<PullRef> {
        let (pull, host) = PullRef::read(text)?;
        let api = self.endpoint().await?.url;
        match host {
            // A loopback address is a tunnel or a mirror, whose name says nothing of the site behind it.
            Some(host) if host != web_host(&api) && !http::is_loopback(&api) => {
                Err(GithubFault::OtherHost { host, expected: web_host(&api) }.into())
            }
            _ => Ok(pull),
        }
    }

    /// Saves the token of the user's `gh` login as the main token, and gives the account's name.
    pub(crate) async fn sign_in_with_gh(&self) -> Result<String> {
        let token = login::gh_token(&web_host(&self.endpoint().await?.url)).await?;
        let login = self.account_of(&token).await?;
        self.context.config.set(TOKEN, token.expose().into()).await?;
        Ok(login)
    }

    /// Whether this setting holds a token.
    pub(crate) fn is_token_key(key: &str) -> bool {
        [TOKEN, BOT_TOKEN].contains(&key) || key.starts_with(OWNER_TOKEN)
    }

    /// Asks GitHub whose token this is.
    pub(crate) async fn account_of(&self, token: &Secret) -> Result<String> {
        let session = self.session(Some(token.clone())).await?;
        // Not `login`, which remembers a token that has since been revoked.
        match session.user().await? {
            Some((user, _)) => Ok(user.login),
            None => session.app_login().await,
        }
    }

    pub(crate) async fn check(&self) -> Result<Vec<Check>> {
        let language = self.context.settings().await?.general.language();
        let mut checks = Vec::new();
        for key in [TOKEN.to_owned(), BOT_TOKEN.to_owned()].into_iter().chain(self.owner_keys().await?) {
            let Some(token) = self.context.secret(&key).await? else { continue };
            let session = self.session(Some(token)).await?;
            let target = format!("{} ({key})", session.endpoint.host());
            let route = session.endpoint.route.clone();
            checks.push(Check::run(Service::Github, target, route, describe(&session, language)).await);
        }
        checks.extend(self.check_app().await?);
        Ok(checks)
    }

    async fn owner_keys(&self) -> Result<Vec<String>> {
        let keys = self.context.config.view().await?.secrets.into_keys();
        Ok(keys.filter(|key| key.starts_with(OWNER_TOKEN)).collect())
    }

    async fn endpoint(&self) -> Result<Endpoint> {
        let settings = self.context.settings().await?.github;
        let address = Some(settings.api_url.trim()).filter(|address| !address.is_empty());
        let mut endpoint =
            Endpoint::new("github.api_url", address.unwrap_or("https://api.github.com"), &settings.proxy)
                .await?;
        // The site's address is an easy slip for the API's, and has only one meaning.
        if endpoint.url.host_str() == Some("github.com") {
            endpoint.url.set_host(Some("api.github.com")).map_err(crate::Error::internal)?;
        }
        Ok(endpoint)
    }

    async fn session(&self, token: Option<Secret>) -> Result<Session> {
        let endpoint = self.endpoint().await?;
        let key = format!("{} {}", endpoint.url, token.as_ref().map_or("", Secret::expose));
        let account = lock(&self.accounts).entry(key).or_default().clone();
        Session::new(endpoint, token, account, self.context.clock.clone())
    }
}

async fn describe(session: &Session, language: Language) -> Result<Vec<String>> {
    let Some((user, headers)) = session.user().await? else {
        return Ok(vec![language.text("github.check.app_token", &[])]);
    };
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let mut notes = vec![language.text("github.check.signed_in", &[("login", &user.login)])];
    if header("x-oauth-scopes").is_some_and(|scopes| !scopes.split(',').any(|scope| scope.trim() == "repo")) {
        notes.push(language.text("github.check.no_repo_scope", &[]));
    }
    notes.extend(
        header("x-ratelimit-remaining")
            .map(|left| language.text("github.check.requests_left", &[("left", left)])),
    );
    Ok(notes)
}

/// The host of the site whose API is at `api`.
fn web_host(api: &Url) -> String {
    let host = api.host_str().unwrap_or_default();
    let is_cloud = host == "api.github.com" || host.ends_with(".ghe.com");
    host.strip_prefix("api.").filter(|_| is_cloud).unwrap_or(host).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_site_behind_each_kind_of_api_address() {
        for (api, site) in [
            ("https://api.github.com", "github.com"),
            ("https://api.acme.ghe.com", "acme.ghe.com"),
            ("https://api.corp.example/api/v3", "api.corp.example"),
        ] {
            assert_eq!(web_host(&api.parse().unwrap()), site);
        }
    }
}
