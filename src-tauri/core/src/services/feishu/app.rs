//! An app bot: trades its secret for a tenant token, and calls Feishu's routes with it.

use std::sync::Arc;

use jiff::SignedDuration;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::{FeishuFault, Outcome, Refusal, reply};
use crate::{Clock, Moment, Result, redact::Secret, services::http::Endpoint, settings::Proxy};

const RENEW_EARLY_SECONDS: i64 = 600;

#[derive(Clone)]
pub(crate) struct App {
    pub(super) url: String,
    pub(super) id: String,
    pub(super) secret: Secret,
    pub(super) proxy: Proxy,
    pub(super) clock: Clock,
    pub(super) cache: TokenCache,
}

pub(super) type TokenCache = Arc<Mutex<Option<Token>>>;

pub(super) struct Token {
    /// The address, id and secret that it was issued for.
    issued_for: (String, String, Secret),
    value: Secret,
    /// By the wall clock, which runs on while a laptop sleeps.
    good_until: Moment,
}

impl PartialEq for App {
    fn eq(&self, other: &Self) -> bool {
        (&self.url, &self.id, &self.secret, &self.proxy)
            == (&other.url, &other.id, &other.secret, &other.proxy)
    }
}

impl App {
    /// Proves the id and the secret.
    pub(crate) async fn sign_in(&self) -> Result<(), Refusal> {
        self.token(&self.endpoint().await?).await.map(drop)
    }

    pub(super) async fn endpoint(&self) -> Result<Endpoint, Refusal> {
        super::secure_endpoint("feishu.app_url", &self.url, &self.proxy).await.map_err(Refusal::lasting)
    }

    /// Calls a route under `open-apis/`, and gives the reply's `data`.
    pub(super) async fn call(
        &self,
        method: Method,
        path: &str,
        query: &[(&str, &str)],
        body: Option<Value>,
    ) -> Result<Value, Refusal> {
        let endpoint = self.endpoint().await?;
        let attempt = || async {
            let mut request = endpoint
                .client
                .request(method.clone(), endpoint.join(&format!("open-apis/{path}")))
                .query(query)
                .bearer_auth(self.token(&endpoint).await?.expose());
            if let Some(body) = &body {
                request = request.json(body);
            }
            reply::exchange(&endpoint, request, self.clock.now()).await
        };
        let answer = match attempt().await {
            Err(refusal) if matches!(refusal.error.fault(), Some(FeishuFault::StaleToken)) => {
                self.cache.lock().await.take();
                attempt().await
            }
            outcome => outcome,
        };
        Ok(answer?["data"].clone())
    }

    async fn token(&self, endpoint: &Endpoint) -> Result<Secret, Refusal> {
        let (issued_for, now) = ((self.url.clone(), self.id.clone(), self.secret.clone()), self.clock.now());
        let mut cached = self.cache.lock().await;
        if let Some(token) = cached.as_ref().filter(|it| it.issued_for == issued_for && now < it.good_until) {
            return Ok(token.value.clone());
        }
        let request = endpoint
            .client
            .post(endpoint.join("open-apis/auth/v3/tenant_access_token/internal"))
            .json(&json!({ "app_id": self.id, "app_secret": self.secret.expose() }));
        let answer = reply::exchange(endpoint, request, now).await.map_err(Refusal::of_signing_in)?;
        let value = Secret::new(answer["tenant_access_token"].as_str().ok_or_else(|| self.not_feishu())?);
        let seconds = answer["expire"].as_i64().unwrap_or(0).clamp(0, 7200) - RENEW_EARLY_SECONDS;
        let good_until = now.plus(SignedDuration::from_secs(seconds));
        *cached = Some(Token { issued_for, value: value.clone(), good_until });
        Ok(value)
    }

    /// For a successful reply that lacks what was asked for.
    pub(super) fn not_feishu(&self) -> Refusal {
        Refusal::lasting(FeishuFault::NotFeishu { host: self.url.clone(), status: 200 })
    }
}

impl Refusal {
    pub(super) fn of_signing_in(self) -> Self {
        match self.outcome {
            Outcome::Lasting => Self::lasting(FeishuFault::AppRefused { cause: self.error }),
            // Whatever became of this request, no message has gone out.
            Outcome::Passing | Outcome::Unknown => Self { outcome: Outcome::Passing, ..self },
        }
    }
}

/// An id that Feishu gave, as one segment of a path.
pub(super) fn segment(id: &str) -> String {
    id.chars().filter(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-')).collect()
}
