//! Creates the App from a manifest. The owner opens a link to their own server, which hands the manifest to GitHub;
//! GitHub sends the browser back with a code, which is exchanged for the App's key.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use jiff::SignedDuration;
use quick_xml::escape::escape;
use rusqlite::OptionalExtension;
use serde::Serialize;
use serde_json::json;
use ts_rs::TS;
use url::{Host, Url};

use super::WebhookFault;
use crate::{
    Error, Moment, Result,
    review::Reviews,
    services::github::app::{APP_ID, PRIVATE_KEY, WEBHOOK_SECRET},
    settings::parse_url,
    store::Tx,
    text::short_hash,
};

/// As long as GitHub gives the whole flow.
const LINK_LASTS: SignedDuration = SignedDuration::from_hours(1);
const STYLE: &str = ":root{color-scheme:light dark;font:16px/1.7 system-ui,sans-serif}\
    body{max-width:34rem;margin:12vh auto;padding:0 1.25rem}h1{font-size:1.4rem}code{overflow-wrap:anywhere}\
    button{font:inherit;padding:.6rem 1.2rem;border:0;border-radius:.4rem;background:#007a52;color:#fff;cursor:pointer}";

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct AppSetup {
    /// To open in a browser that is signed in to GitHub. Whoever has it can set up the App, once.
    pub url: String,
    pub ends_at: Moment,
}

/// A page whose one form goes to GitHub.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SetupPage {
    pub html: String,
    /// The origin that the form is sent to.
    pub form_origin: String,
}

impl Reviews {
    /// `address` is where GitHub reaches this server. It ends any earlier link.
    pub async fn begin_app_setup(&self, address: &str, organization: Option<&str>) -> Result<AppSetup> {
        let overridden = self.context.config.view().await?.overridden;
        if let Some(variable) =
            [APP_ID, PRIVATE_KEY, WEBHOOK_SECRET].iter().find_map(|key| overridden.get(*key))
        {
            return Err(WebhookFault::Overridden { variable: variable.clone() }.into());
        }
        let base =
            public_base(address).ok_or_else(|| WebhookFault::BadAddress { address: address.to_owned() })?;
        let organization = organization.map(str::trim).filter(|name| !name.is_empty());
        if let Some(name) = organization.filter(|name| !is_plain(name)) {
            return Err(WebhookFault::BadOrganization { name: name.to_owned() }.into());
        }
        let mut random = [0; 32];
        getrandom::fill(&mut random).map_err(Error::internal)?;
        let (state, ends_at) =
            (BASE64_URL_SAFE_NO_PAD.encode(random), self.context.clock.now().plus(LINK_LASTS));
        let row = (short_hash(&state, 32), base.clone(), organization.map(str::to_owned), ends_at);
        let save = move |tx: &Tx| {
            tx.execute("DELETE FROM review_app_setup", [])?;
            Ok(tx.execute("INSERT INTO review_app_setup VALUES (?1, ?2, ?3, ?4)", row).map(drop)?)
        };
        self.context.store.write(save).await?;
        Ok(AppSetup { url: format!("{base}/github/setup?state={state}"), ends_at })
    }

    pub async fn app_setup_page(&self, state: &str) -> Result<SetupPage> {
        let (base, organization) = self.open_setup(state).await?;
        let mut action = self.services.github.new_app_page(organization.as_deref()).await?;
        action.query_pairs_mut().append_pair("state", state);
        let webhook = format!("{base}/github/webhook");
        let manifest = json!({
            // Names are unique on all of GitHub. Its page lets the user choose another.
            "name": format!("Hermes Desk {}", short_hash(&base, 6)),
            "url": base,
            "public": false,
            "hook_attributes": { "url": webhook, "active": true },
            "redirect_url": format!("{base}/github/setup/done"),
            "default_permissions": {
                "pull_requests": "write", "checks": "write", "statuses": "write",
                "contents": "read", "issues": "read", "metadata": "read",
            },
            "default_events": ["pull_request", "pull_request_review_comment", "issue_comment", "check_run", "check_suite"],
        });
        let language = self.context.settings().await?.general.language();
        let words = |key: &str| escape(language.text(key, &[])).into_owned();
        let html = format!(
            "<!doctype html><html lang={lang}><meta charset=utf-8>\
             <meta name=viewport content=\"width=device-width,initial-scale=1\">\
             <title>{title}</title><style>{STYLE}</style><h1>{title}</h1><p>{steps}</p><p>{rights}</p>\
             <p>{events} <code>{webhook}</code></p><form method=post action=\"{action}\">\
             <input type=hidden name=manifest value=\"{manifest}\"><button>{button}</button></form></html>",
            lang = json!(language),
            title = words("webhook.page.title"),
            steps = words("webhook.page.steps"),
            rights = words("webhook.page.rights"),
            events = words("webhook.page.events"),
            button = words("webhook.page.continue"),
            webhook = escape(webhook.as_str()),
            action = escape(action.as_str()),
            manifest = escape(manifest.to_string()),
        );
        Ok(SetupPage { html, form_origin: action.origin().ascii_serialization() })
    }

    /// Saves the new App, and gives the address at which the user installs it.
    pub async fn finish_app_setup(&self, state: &str, code: &str) -> Result<String> {
        self.open_setup(state).await?;
        if !is_plain(code) {
            return Err(WebhookFault::LinkExpired.into());
        }
        let app = self.services.github.convert_manifest(code).await?;
        let spend = |tx: &Tx| Ok(tx.execute("DELETE FROM review_app_setup", [])?);
        if self.context.store.write(spend).await? == 0 {
            return Err(WebhookFault::LinkExpired.into());
        }
        let config = &self.context.config;
        config.set(PRIVATE_KEY, app.pem.into()).await?;
        config.set(WEBHOOK_SECRET, app.webhook_secret.into()).await?;
        config.set(APP_ID, app.id.to_string().into()).await?;
        // The App is its owner's alone, and hears only of the repositories that it is installed on.
        if let Some(owner) = app.owner.filter(|owner| is_plain(&owner.login))
            && config.settings().await?.review.webhook_repositories.is_empty()
        {
            config.set("review.webhook_repositories", format!("{}/*", owner.login).into()).await?;
        }
        let page = parse_url(&app.html_url).ok_or(WebhookFault::BadAddress { address: app.html_url })?;
        Ok(format!("{}/installations/new", page.as_str().trim_end_matches('/')))
    }

    /// The server's address and the organisation, if `state` is that of the link in force.
    async fn open_setup(&self, state: &str) -> Result<(String, Option<String>)> {
        let sql = "SELECT address, organization FROM review_app_setup WHERE state_hash = ?1 AND ends_at > ?2";
        let key = (short_hash(state, 32), self.context.clock.now());
        let row = self.read(move |db, _| Ok(db.query_row(sql, key, |row| row.try_into()).optional()?));
        let row: Option<(String, Option<String>)> = row.await?;
        Ok(row.ok_or(WebhookFault::LinkExpired)?)
    }
}

fn is_plain(name: &str) -> bool {
    (1..=100).contains(&name.len())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
}

/// The address without a final slash, or the webhook's own path. GitHub refuses one that names this computer.
fn public_base(address: &str) -> Option<String> {
    let url: Url = parse_url(address)?;
    let is_local = match url.host()? {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    };
    let path = url.path().trim_end_matches('/').trim_end_matches("/github/webhook");
    (!is_local).then(|| format!("{}{path}", url.origin().ascii_serialization()))
}
