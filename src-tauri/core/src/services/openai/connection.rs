//! One endpoint: its address and key, and the queue, cool-down and retries that all calls to it share.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use reqwest::{Method, RequestBuilder};
use serde_json::Value;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::Instant,
};
use url::{Host, Url};

use super::{ModelFault, OnProgress, Progress, fault, lock};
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
const RETRIES_WHEN_LIMITED: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(if cfg!(test) { 5 } else { 500 });
/// A server that asks for a longer wait is reported instead.
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
pub(super) const LARGEST_BODY: usize = 32 << 20;

#[derive(Clone)]
pub(super) struct Connection {
    pub endpoint: Endpoint,
    pub key: Option<Secret>,
    pub gate: Arc<Gate>,
    pub clock: Clock,
}

#[derive(Default)]
pub(super) struct Gate {
    slots: Mutex<Option<(usize, Arc<Semaphore>)>>,
    cool_until: Mutex<Option<Instant>>,
}

/// Why one request gave no answer.
#[derive(Debug)]
pub(super) enum Failure {
    Http(HttpFault),
    Refused(Refusal),
    /// The stream ended without saying why.
    Cut,
    NotAnEndpoint,
}

impl From<HttpFault> for Failure {
    fn from(fault: HttpFault) -> Self {
        Self::Http(fault)
    }
}

impl Failure {
    pub(super) fn is_loading(&self) -> bool {
        matches!(self, Self::Refused(refusal) if refusal.status == 503 && refusal.mentions(&["loading", "server busy"]))
    }
}

impl Gate {
    /// Waits until fewer than `limit` calls are running and any cool-down is over.
    pub(super) async fn enter(&self, limit: usize, on: OnProgress<'_>) -> Result<OwnedSemaphorePermit> {
        let slots = match &mut *lock(&self.slots) {
            Some((size, slots)) if *size == limit => slots.clone(),
            other => other.insert((limit, Arc::new(Semaphore::new(limit)))).1.clone(),
        };
        if slots.available_permits() == 0 {
            on(Progress::Queued);
        }
        let permit = slots.acquire_owned().await.map_err(Error::internal)?;
        while let Some(wait) = self.cool_down_left() {
            on(Progress::Waiting(wait));
            tokio::time::sleep(http::back_off(wait, 0)).await;
        }
        Ok(permit)
    }

    fn cool_down_left(&self) -> Option<Duration> {
        lock(&self.cool_until).and_then(|until| until.checked_duration_since(Instant::now()))
    }

    fn cool_down(&self, wait: Duration) {
        let mut until = lock(&self.cool_until);
        *until = (*until).max(Some(Instant::now() + wait));
    }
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

    /// Pauses if another try may go better, and otherwise gives the error. `retries` counts the pauses.
    pub(super) async fn recover(
        &self,
        failure: Failure,
        retries: &mut u32,
        on: OnProgress<'_>,
    ) -> Result<()> {
        if failure.is_loading() && self.is_local() {
            on(Progress::Loading);
            tokio::time::sleep(FIRST_PAUSE).await;
            return Ok(());
        }
        let (allowed, asked) = match &failure {
            Failure::Refused(refusal) if fault::is_out_of_credit(refusal) => (0, None),
            Failure::Refused(refusal) if refusal.mentions(&["request too large", "unexpected endpoint"]) => {
                (0, None)
            }
            Failure::Refused(refusal) => match refusal.status {
                429 => (RETRIES_WHEN_LIMITED, refusal.retry_after),
                200 | 408 | 500 | 502.. => (RETRIES, refusal.retry_after),
                _ => (0, None),
            },
            Failure::Cut | Failure::Http(HttpFault::Broken { .. }) => (RETRIES, None),
            Failure::Http(HttpFault::Timeout { .. } | HttpFault::Unreachable { .. }) => (1, None),
            Failure::Http(_) | Failure::NotAnEndpoint => (0, None),
        };
        if *retries >= allowed || asked.is_some_and(|wait| wait > LONGEST_PAUSE) {
            return Err(self.error(failure));
        }
        tracing::info!(host = self.endpoint.host(), retries, "trying a model call again");
        match failure {
            Failure::Refused(refusal) if refusal.status == 429 => {
                self.gate.cool_down(asked.unwrap_or_else(|| http::back_off(FIRST_PAUSE * 2, *retries)));
            }
            _ => {
                let wait = asked.unwrap_or_else(|| http::back_off(FIRST_PAUSE, *retries));
                on(Progress::Waiting(wait));
                tokio::time::sleep(wait).await;
            }
        }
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
        }
    }

    pub(super) async fn model_names(&self) -> Result<Vec<String>> {
        let mut retries = 0;
        loop {
            let request = self.request(Method::GET, self.endpoint.join("models")).timeout(http::TIMEOUT);
            match self.json(request).await {
                Ok(list) => {
                    return Ok(entries(&list)
                        .filter_map(|entry| entry["id"].as_str())
                        .map(String::from)
                        .collect());
                }
                Err(failure) => self.recover(failure, &mut retries, &|_| {}).await?,
            }
        }
    }

    /// The first model of the wanted kind, for settings that name none.
    pub(super) async fn default_model(&self, embedding: bool) -> Result<String> {
        let names = match self.model_names().await {
            Err(error) if error.code == "model.not_found" => Vec::new(),
            names => names?,
        };
        let wanted = names.iter().find(|name| name.to_lowercase().contains("embed") == embedding);
        wanted
            .or(names.first())
            .cloned()
            .ok_or_else(|| ModelFault::NoName { host: self.endpoint.host() }.into())
    }
}

/// The entries of a model list.
pub(super) fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list["data"].as_array().or(list.as_array()).into_iter().flatten()
}

/// An error that arrived under HTTP 200.
pub(super) fn embedded_error(json: &Value) -> Option<Failure> {
    let error = json
        .get("error")
        .filter(|error| error.is_object() || error.as_str().is_some_and(|text| !text.is_empty()))?;
    let code = error["code"].as_u64().or_else(|| error["code"].as_str()?.parse().ok());
    let status = code.filter(|code| (400..600).contains(code)).map_or(200, |code| code as u16);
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
