//! Sends text to Feishu and Lark, through a group's custom bot or an app bot. Each call is one attempt:
//! the outbox decides when to try again.

mod app;
mod reply;
#[cfg(test)]
mod tests;
mod webhook;

use std::time::Duration;

use reply::FeishuFault;
pub(crate) use reply::{Outcome, Refusal};
use sha2::{Digest, Sha256};

use super::{
    Check, Service,
    http::{self, Endpoint},
};
use crate::{Result, context::Context, redact::Secret};

/// Feishu takes a body of 20 KB, and this leaves room for the envelope and the keyword.
pub(crate) const LONGEST_TEXT: usize = 16_000;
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
    proxy: crate::settings::Proxy,
}

enum Kind {
    Webhook(webhook::Webhook),
    App(app::App),
}

impl Feishu {
    pub(crate) fn new(context: Context) -> Self {
        Self { context, token: app::TokenCache::default() }
    }

    /// The app bot if it is completely set up, else the webhook. A webhook in the environment outranks both.
    pub(crate) async fn bot(&self) -> Result<Option<Bot>> {
        let settings = self.context.settings().await?.feishu;
        let bot = |kind| Some(Bot { feishu: self.clone(), kind, proxy: settings.proxy.clone() });
        if self.context.config.variable("FEISHU_WEBHOOK_URL").is_none()
            && !settings.app_id.is_empty()
            && !settings.recipient.is_empty()
            && let Some(secret) = self.context.secret("feishu.app_secret").await?
        {
            let (url, id, recipient) =
                (settings.app_url.clone(), settings.app_id.clone(), settings.recipient.clone());
            return Ok(bot(Kind::App(app::App { url, id, secret, recipient })));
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
        let endpoint = self.endpoint().await.map_err(Refusal::lasting)?;
        let (text, now) = (inert(text), self.feishu.context.clock.now());
        match &self.kind {
            Kind::Webhook(webhook) => webhook.send(&endpoint, &text, now).await,
            Kind::App(app) => app.send(&endpoint, &self.feishu.token, &text, identity, now).await,
        }
    }

    /// Differs when the user has changed the set-up. Far too short to give a secret away.
    pub(crate) fn mark(&self) -> u32 {
        let parts = match &self.kind {
            Kind::Webhook(hook) => {
                [hook.url.expose(), hook.secret.as_ref().map_or("", Secret::expose), &hook.keyword, ""]
            }
            Kind::App(app) => [&app.url, &app.id, app.secret.expose(), &app.recipient],
        };
        let digest = Sha256::digest(parts.join("\n"));
        u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
    }

    async fn endpoint(&self) -> Result<Endpoint> {
        let endpoint = match &self.kind {
            Kind::Webhook(hook) => {
                Endpoint::new("feishu.webhook_url", hook.url.expose(), &self.proxy).await?
            }
            Kind::App(app) => Endpoint::new("feishu.app_url", &app.url, &self.proxy).await?,
        };
        if endpoint.url.scheme() != "https" && !http::is_loopback(&endpoint.url) {
            return Err(FeishuFault::NotHttps.into());
        }
        Ok(endpoint)
    }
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
