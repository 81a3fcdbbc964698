//! One endpoint: its address and key, and which failures are worth another try.

use std::sync::Arc;

use reqwest::{Method, RequestBuilder};
use serde_json::Value;
use url::{Host, Url};

use super::{
    ModelFault, OnProgress, Progress,
    gate::{Gate, LONGEST_PAUSE, SECOND, Slot, Unavailable},
};
use crate::{
    Clock, Error, Result,
    redact::Secret,
    services::{
        http::{self, Endpoint, HttpFault},
        refusal::Refusal,
    },
    settings::Proxy,
};

const RETRIES: u32 = 2;
pub(super) const LARGEST_BODY: usize = 32 << 20;

#[derive(Clone)]
pub(super) struct Connection {
    pub endpoint: Endpoint,
    pub key: Option<Secret>,
    pub gate: Arc<Gate>,
    pub clock: Clock,
}

/// Why one request gave no answer.
#[derive(Debug)]
pub(super) enum Failure {
    Http(HttpFault),
    Refused(Refusal),
    /// The stream ended without saying why.
    Cut,
    NotAnEndpoint,
    /// The model wrote on past its cap, and was stopped after this many tokens.
    Overran(usize),
}

impl From<HttpFault> for Failure {
    fn from(fault: HttpFault) -> Self {
        Self::Http(fault)
    }
}

impl Failure {
    pub(super) fn unavailable(&self) -> Option<Unavailable> {
        let Self::Refused(refusal) = self else { return None };
        match refusal.status {
            _ if is_lasting(refusal) => None,
            429 => Some(Unavailable::RateLimited),
            503 if refusal.mentions(&["loading"]) => Some(Unavailable::Loading),
            503 | 529 => Some(Unavailable::Busy),
            _ => None,
        }
    }
}

/// Whether waiting would not help, whatever the status suggests.
fn is_lasting(refusal: &Refusal) -> bool {
    refusal.is_out_of_credit()
        || refusal.is_moderation()
        || refusal.mentions(&["request too large", "unexpected endpoint"])
}

impl Connection {
    /// On this computer or its own network.
    pub(super) fn is_local(&self) -> bool {
        let url = &self.endpoint.url;
        http::is_loopback(url)
            || match url.host() {
                Some(Host::Ipv4(ip)) => ip.is_private(),
                Some(Host::Ipv6(ip)) => ip.is_unique_local(),
                Some(Host::Domain(name)) => {
                    !name.contains('.') || [".local", ".lan"].iter().any(|end| name.ends_with(end))
                }
                None => false,
            }
    }

    pub(super) fn request(&self, method: Method, url: Url) -> RequestBuilder {
        let request = self.endpoint.client.request(method, url);
        match &self.key {
            Some(key) => request.bearer_auth(key.expose()),
            None => request,
        }
    }

    /// Sends a request whose answer is one JSON value.
    pub(super) async fn json(&self, request: RequestBuilder) -> Result<Value, Failure> {
        let response = request.send().await.map_err(|cause| self.endpoint.fault(cause))?;
        if !response.status().is_success() {
            return Err(Failure::Refused(Refusal::read(&self.endpoint, response, self.clock.now()).await));
        }
        let body = self.endpoint.body(response, LARGEST_BODY).await?;
        let json: Value = serde_json::from_slice(&body).map_err(|_| Failure::NotAnEndpoint)?;
        embedded_error(&json).map_or(Ok(json), Err)
    }

    /// Pauses if another try may go better, and otherwise gives the error. `retries` counts the passing faults.
    pub(super) async fn recover(
        &self,
        failure: Failure,
        retries: &mut u32,
        slot: Option<Slot>,
        on: OnProgress<'_>,
    ) -> Result<()> {
        let asked = if let Failure::Refused(refusal) = &failure { refusal.retry_after } else { None };
        if let Some(why) = failure.unavailable() {
            // The slot is kept until the pause is in place, or the next call would slip past it.
            if !self.gate.pause(why, asked, slot.as_ref()) {
                return Err(self.error(failure));
            }
            tracing::info!(host = self.endpoint.host(), ?why, "waiting for a model endpoint");
            drop(slot);
            self.gate.cool_down(on).await;
            return Ok(());
        }
        let allowed = match &failure {
            Failure::Refused(refusal) if is_lasting(refusal) => 0,
            Failure::Refused(Refusal { status: 200 | 408 | 500 | 502.., .. }) => RETRIES,
            Failure::Cut | Failure::Http(HttpFault::Broken { .. }) => RETRIES,
            Failure::Http(HttpFault::Timeout { .. } | HttpFault::Unreachable { .. }) => 1,
            _ => 0,
        };
        if *retries >= allowed || asked.is_some_and(|wait| wait > LONGEST_PAUSE) {
            return Err(self.error(failure));
        }
        tracing::info!(host = self.endpoint.host(), retries, "trying a model call again");
        let wait = asked.unwrap_or_else(|| http::back_off(SECOND / 2, *retries));
        on(Progress::Waiting(wait));
        tokio::time::sleep(wait).await;
        *retries += 1;
        Ok(())
    }

    pub(super) fn error(&self, failure: Failure) -> Error {
        let host = self.endpoint.host();
        match failure {
            Failure::Http(fault) => fault.into(),
            Failure::Refused(refusal) => ModelFault::of(&refusal, host).into(),
            Failure::Cut => ModelFault::Cut { host }.into(),
            Failure::NotAnEndpoint => ModelFault::NotAnEndpoint { host }.into(),
            Failure::Overran(tokens) => ModelFault::Overran { tokens }.into(),
        }
    }
}

/// An error that arrived under HTTP 200.
pub(super) fn embedded_error(json: &Value) -> Option<Failure> {
    let error = json
        .get("error")
        .filter(|error| error.is_object() || error.as_str().is_some_and(|text| !text.is_empty()))?;
    let code = error["code"].as_u64().or_else(|| error["code"].as_str()?.parse().ok());
    let status = match code {
        Some(code @ 400..600) => code as u16,
        // Zhipu's own codes for too many calls.
        Some(1302 | 1303 | 1305) => 429,
        _ => 200,
    };
    Some(Failure::Refused(Refusal::new(status, &json.to_string())))
}

/// The endpoint at `address`, however its path was spelled.
pub(super) async fn endpoint(key: &str, address: &str, proxy: &Proxy) -> Result<Endpoint> {
    let mut endpoint = Endpoint::new(key, address, proxy).await?;
    let path = base_path(endpoint.url.path()).to_owned();
    endpoint.url.set_path(&path);
    Ok(endpoint)
}

fn base_path(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    let routes = ["/chat/completions", "/embeddings", "/models"];
    match routes.iter().find_map(|route| path.strip_suffix(route)).unwrap_or(path) {
        "" => "/v1",
        base => base,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_base_url_is_understood() {
        for (typed, base) in [
            ("/", "/v1"),
            ("/v1/", "/v1"),
            ("/v1/chat/completions", "/v1"),
            ("/chat/completions/", "/v1"),
            ("/api/paas/v4/", "/api/paas/v4"),
            ("/v1beta/openai/embeddings", "/v1beta/openai"),
        ] {
            assert_eq!(base_path(typed), base, "{typed}");
        }
    }
}
