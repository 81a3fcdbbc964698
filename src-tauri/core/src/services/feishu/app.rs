//! An app bot: trades its secret for a tenant token, and writes to one person or chat.

use std::sync::Arc;

use jiff::SignedDuration;
use serde_json::json;
use tokio::sync::Mutex;

use super::{FeishuFault, Outcome, Refusal, reply};
use crate::{Moment, redact::Secret, services::http::Endpoint};

const RENEW_EARLY_SECONDS: i64 = 600;

pub(super) struct App {
    pub url: String,
    pub id: String,
    pub secret: Secret,
    pub recipient: String,
}

pub(super) type TokenCache = Arc<Mutex<Option<Token>>>;

pub(super) struct Token {
    /// The address, id and secret that it was issued for.
    issued_for: (String, String, Secret),
    value: Secret,
    /// By the wall clock, which runs on while a laptop sleeps.
    good_until: Moment,
}

impl App {
    pub(super) async fn send(
        &self,
        endpoint: &Endpoint,
        cache: &TokenCache,
        text: &str,
        identity: &str,
        now: Moment,
    ) -> Result<(), Refusal> {
        let uuid = crate::text::short_hash(identity, 16);
        let content = json!({ "text": text }).to_string();
        let body =
            json!({ "receive_id": self.recipient, "msg_type": "text", "content": content, "uuid": uuid });
        let attempt = || async {
            let request = endpoint
                .client
                .post(endpoint.join("open-apis/im/v1/messages"))
                .query(&[("receive_id_type", id_type(&self.recipient))])
                .bearer_auth(self.token(endpoint, cache, now).await?.expose())
                .json(&body);
            reply::exchange(endpoint, request, now).await.map(drop)
        };
        match attempt().await {
            Err(refusal) if matches!(refusal.error.fault(), Some(FeishuFault::StaleToken)) => {
                cache.lock().await.take();
                attempt().await
            }
            outcome => outcome,
        }
    }

    async fn token(&self, endpoint: &Endpoint, cache: &TokenCache, now: Moment) -> Result<Secret, Refusal> {
        let issued_for = (self.url.clone(), self.id.clone(), self.secret.clone());
        let mut cached = cache.lock().await;
        if let Some(token) = cached.as_ref().filter(|it| it.issued_for == issued_for && now < it.good_until) {
            return Ok(token.value.clone());
        }
        let request = endpoint
            .client
            .post(endpoint.join("open-apis/auth/v3/tenant_access_token/internal"))
            .json(&json!({ "app_id": self.id, "app_secret": self.secret.expose() }));
        let answer =
            reply::exchange(endpoint, request, now).await.map_err(|refusal| match refusal.outcome {
                Outcome::Lasting => Refusal::lasting(FeishuFault::AppRefused { cause: refusal.error }),
                // Whatever became of this request, no message has gone out.
                Outcome::Passing | Outcome::Unknown => Refusal { outcome: Outcome::Passing, ..refusal },
            })?;
        let not_feishu = || Refusal::lasting(FeishuFault::NotFeishu { host: endpoint.host(), status: 200 });
        let value = Secret::new(answer["tenant_access_token"].as_str().ok_or_else(not_feishu)?);
        let seconds = answer["expire"].as_i64().unwrap_or(0).clamp(0, 7200) - RENEW_EARLY_SECONDS;
        let good_until = now.plus(SignedDuration::from_secs(seconds));
        *cached = Some(Token { issued_for, value: value.clone(), good_until });
        Ok(value)
    }
}

fn id_type(recipient: &str) -> &'static str {
    match recipient.get(..3) {
        _ if recipient.contains('@') => "email",
        Some("ou_") => "open_id",
        Some("on_") => "union_id",
        Some("oc_") => "chat_id",
        _ => "user_id",
    }
}
