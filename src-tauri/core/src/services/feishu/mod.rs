//! Feishu and Lark: a group's custom bot, which only sends, and an app bot, which also receives and keeps tasks.
//! Each call is one attempt: the caller decides when to try again.

mod app;
mod card;
mod connection;
mod event;
mod frame;
mod messages;
mod registration;
mod reply;
mod tasks;
#[cfg(test)]
mod tests;
mod webhook;

use std::time::Duration;

pub(crate) use app::App;
pub(crate) use card::{Button, Card};
pub(crate) use connection::{Connection, Pace, Reaction};
pub(crate) use event::{Event, Incoming, Press};
pub use registration::FeishuScan;
pub(crate) use reply::{FeishuFault, Outcome, Refusal};
use sha2::{Digest, Sha256};
pub(crate) use tasks::{NewTask, TaskState};

use super::{
    Check, Service,
    http::{self, Endpoint},
};
use crate::{Result, context::Context, redact::Secret, settings::Proxy};

/// Feishu takes a body of 20 KB, and this leaves room for the envelope and the keyword.
pub(crate) const LONGEST_TEXT: usize = 16_000;
/// A bot takes five messages a second.
pub(crate) const PACE: Duration = Duration::from_millis(220);
/// Short, because later reminders wait behind a send.
const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) struct Feishu {
    context: Context,
    token: app::TokenCache,
}

/// Where messages go, as set up at one moment.
pub(crate) struct Bot {
    feishu: Feishu,
    kind: Kind,
    proxy: Proxy,
}

enum Kind {
    Webhook(webhook::Webhook),
    App { app: App, recipient: String, has_owner: bool },
}

impl Feishu {
    pub(crate) fn new(context: Context) -> Self {
        Self { context, token: app::TokenCache::default() }
    }

    /// The app bot, once it has an id and a secret.
    pub(crate) async fn app(&self) -> Result<Option<App>> {
        let settings = self.context.settings().await?.feishu;
        if settings.app_id.is_empty() {
            return Ok(None);
        }
        Ok(self.context.secret("feishu.app_secret").await?.map(|secret| App {
            url: settings.app_url,
            id: settings.app_id,
            secret,
            proxy: settings.proxy,
            clock: self.context.clock.clone(),
            cache: self.token.clone(),
        }))
    }

    /// The app bot if it is completely set up, else the webhook. A webhook in the environment outranks both.
    pub(crate) async fn bot(&self) -> Result<Option<Bot>> {
        let settings = self.context.settings().await?.feishu;
        let bot = |kind| Some(Bot { feishu: self.clone(), kind, proxy: settings.proxy.clone() });
        let recipient = if settings.recipient.is_empty() { &settings.owner } else { &settings.recipient };
        if self.context.config.variable("FEISHU_WEBHOOK_URL").is_none()
            && !recipient.is_empty()
            && let Some(app) = self.app().await?
        {
            let (recipient, has_owner) = (recipient.clone(), !settings.owner.is_empty());
            return Ok(bot(Kind::App { app, recipient, has_owner }));
        }
        let Some(url) = self.context.secret("feishu.webhook_url").await? else { return Ok(None) };
        let secret = self.context.secret("feishu.secret").await?;
        Ok(bot(Kind::Webhook(webhook::Webhook { url, secret, keyword: settings.keyword.clone() })))
    }

    /// Sends a test message, since a bot has no other way to prove its secret and keyword.
    pub(crate) async fn check(&self) -> Result<Vec<Check>> {
        let Some(bot) = self.bot().await? else { return Ok(Vec::new()) };
        let language = self.context.settings().await?.general.language();
        let (target, route) = match bot.endpoint().await {
            Ok(endpoint) => (endpoint.host(), endpoint.route),
            Err(_reported_by_the_send) => (String::new(), http::NetworkRoute::Direct),
        };
        let attempt = async {
            let once = format!("check {}", fastrand::u64(..));
            bot.send(&language.text("feishu.test_message", &[]), &once).await.map_err(|no| no.error)?;
            Ok(["feishu.test_sent", "feishu.only_while_on"].map(|key| language.text(key, &[])).into())
        };
        Ok(vec![Check::run(Service::Feishu, target, route, attempt).await])
    }
}

impl Bot {
    /// An app bot shows a message once, however often it is sent with the same `identity` within an hour.
    pub(crate) async fn send(&self, text: &str, identity: &str) -> Result<(), Refusal> {
        let text = inert(text);
        match &self.kind {
            Kind::Webhook(webhook) => {
                let endpoint = self.endpoint().await.map_err(Refusal::lasting)?;
                webhook.send(&endpoint, &text, self.feishu.context.clock.now()).await
            }
            Kind::App { app, recipient, .. } => app.send_text(recipient, &text, identity).await.map(drop),
        }
    }

    /// The app and its recipient, if there is an owner whose buttons are heard.
    pub(crate) fn for_cards(&self) -> Option<(&App, &str)> {
        match &self.kind {
            Kind::App { app, recipient, has_owner: true } => Some((app, recipient.as_str())),
            _ => None,
        }
    }

    /// Differs when the user has changed the set-up. Far too short to give a secret away.
    pub(crate) fn mark(&self) -> u32 {
        let parts = match &self.kind {
            Kind::Webhook(hook) => {
                [hook.url.expose(), hook.secret.as_ref().map_or("", Secret::expose), &hook.keyword, ""]
            }
            Kind::App { app, recipient, .. } => [&app.url, &app.id, app.secret.expose(), recipient],
        };
        let digest = Sha256::digest(parts.join("\n"));
        u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
    }

    async fn endpoint(&self) -> Result<Endpoint> {
        match &self.kind {
            Kind::Webhook(hook) => {
                secure_endpoint("feishu.webhook_url", hook.url.expose(), &self.proxy).await
            }
            Kind::App { app, .. } => app.endpoint().await.map_err(|refusal| refusal.error),
        }
    }
}

async fn secure_endpoint(key: &str, address: &str, proxy: &Proxy) -> Result<Endpoint> {
    let endpoint = Endpoint::new(key, address, proxy).await?;
    if endpoint.url.scheme() != "https" && !http::is_loopback(&endpoint.url) {
        return Err(FeishuFault::NotHttps.into());
    }
    Ok(endpoint)
}

/// Text that mentions nobody and fits a message. Feishu reads `<at …>` as a mention and has no escape for it.
fn inert(text: &str) -> String {
    let (mut safe, mut size) = (String::new(), 0);
    for c in text.chars().filter(|c| !c.is_control() || matches!(c, '\n' | '\t')) {
        size += size_in_message(c);
        if size > LONGEST_TEXT {
            safe.push('…');
            break;
        }
        safe.push(if c == '<' { '＜' } else { c });
    }
    safe
}

/// The bytes that `c` takes of [`LONGEST_TEXT`].
pub(crate) fn size_in_message(c: char) -> usize {
    match c {
        '<' => '＜'.len_utf8(),
        '"' | '\\' | '\n' | '\t' => 2,
        _ => c.len_utf8(),
    }
}
