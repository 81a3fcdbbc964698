//! The client for a Hermes Agent gateway: starts runs, follows them to their end, and reads what they read.

mod check;
mod fault;
mod history;
#[cfg(test)]
mod tests;
mod watch;

use std::time::Duration;

pub(crate) use fault::{HermesFault, is_lost};
pub(crate) use history::Reading;
use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};
pub(crate) use watch::{Approval, Event, Outcome};

use super::{
    http::{self, Endpoint},
    refusal::Refusal,
};
use crate::{Clock, Error, Result, context::Context, redact::Secret};

const LARGEST_ANSWER: usize = 64 << 20;
/// How long a full or draining gateway is waited for.
const LONGEST_QUEUE: Duration = Duration::from_secs(600);
const SHORT_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub(crate) struct Hermes {
    context: Context,
}

#[derive(Clone)]
pub(crate) struct Gateway {
    endpoint: Endpoint,
    key: Option<Secret>,
    clock: Clock,
}

/// Also names the run's session, which is therefore a fresh one for each run.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct RunId(pub String);

/// What became of a request for a run.
#[derive(Debug)]
pub(crate) enum Admission {
    Started(RunId),
    /// The gateway is full and made no run.
    Later(Duration),
}

impl Hermes {
    pub(crate) fn new(context: Context) -> Self {
        Self { context }
    }

    pub(crate) async fn gateway(&self) -> Result<Option<Gateway>> {
        let settings = self.context.settings().await?.hermes;
        if settings.base_url.is_empty() {
            return Ok(None);
        }
        let mut endpoint = Endpoint::new("hermes.base_url", &settings.base_url, &settings.proxy).await?;
        // A profile's prefix stays.
        let root = endpoint.url.path().trim_end_matches('/').trim_end_matches("/v1").to_owned();
        endpoint.url.set_path(&root);
        let key = self.context.secret("hermes.api_key").await?;
        Ok(Some(Gateway { endpoint, key, clock: self.context.clock.clone() }))
    }
}

impl Gateway {
    /// `name` if the gateway routes it to a model. It ignores any other name, so that gives a warning instead.
    pub(crate) async fn route(&self, name: &str) -> Result<Result<String, Error>> {
        let list = self.get("v1/models").await?.map_err(|refusal| self.fault(&refusal))?;
        let ids = list["data"].as_array().into_iter().flatten().filter_map(|model| model["id"].as_str());
        let (name, listed) = (name.to_owned(), ids.map(String::from).collect::<Vec<_>>());
        Ok(if listed.contains(&name) {
            Ok(name)
        } else {
            Err(HermesFault::UnlistedModel { name, listed }.into())
        })
    }

    /// Asks once, since a request that may have arrived would make a second run. `waited` is the time in the queue.
    pub(crate) async fn start(
        &self,
        model: Option<&str>,
        instructions: &str,
        input: &str,
        waited: Duration,
    ) -> Result<Admission> {
        let mut body = json!({ "input": input, "instructions": instructions });
        if let Some(model) = model {
            body["model"] = model.into();
        }
        let request = self.request(Method::POST, "v1/runs").json(&body);
        let request = request.header("idempotency-key", format!("{:032x}", fastrand::u128(..)));
        match self.ask(request).await? {
            Ok(answer) => {
                let is_plain = |id: &&str| {
                    !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
                };
                let id = answer["run_id"].as_str().filter(is_plain).ok_or_else(|| self.not_a_gateway())?;
                Ok(Admission::Started(RunId(id.to_owned())))
            }
            Err(refusal) => match (refusal.status, refusal.retry_after) {
                (429, wait) | (503, wait @ Some(_))
                    if waited.saturating_add(wait.unwrap_or_default()) < LONGEST_QUEUE =>
                {
                    let wait = wait.unwrap_or(Duration::from_secs(1)).max(Duration::from_millis(50));
                    Ok(Admission::Later(http::back_off(wait, 0)))
                }
                _ => Err(self.fault(&refusal).into()),
            },
        }
    }

    /// Closing the stream does not stop the spending; this does. A run that has ended counts as stopped.
    pub(crate) async fn stop(&self, run: &RunId) -> Result<()> {
        let request = self.request(Method::POST, &format!("v1/runs/{}/stop", run.0)).timeout(SHORT_TIMEOUT);
        match self.send(request).await? {
            Err(refusal) if refusal.status != 404 => Err(self.fault(&refusal).into()),
            _ => Ok(()),
        }
    }

    /// Removes the run's session from the gateway, if it can.
    pub(crate) async fn forget(&self, run: &RunId) {
        let request = self.request(Method::DELETE, &format!("api/sessions/{}", run.0)).timeout(SHORT_TIMEOUT);
        if !matches!(self.send(request).await, Ok(Ok(_))) {
            tracing::debug!("a session stays on the gateway");
        }
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.untimed_request(method, path).timeout(http::TIMEOUT)
    }

    fn untimed_request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.endpoint.client.request(method, self.endpoint.join(path));
        match &self.key {
            Some(key) => request.bearer_auth(key.expose()),
            None => request,
        }
    }

    async fn send(&self, request: RequestBuilder) -> Result<Result<Response, Refusal>> {
        let response = request.send().await.map_err(|cause| self.endpoint.fault(cause))?;
        Ok(match response.status().is_success() {
            true => Ok(response),
            false => Err(Refusal::read(&self.endpoint, response, self.clock.now()).await),
        })
    }

    async fn ask(&self, request: RequestBuilder) -> Result<Result<Value, Refusal>> {
        let body = match self.send(request).await? {
            Ok(response) => self.endpoint.body(response, LARGEST_ANSWER).await?,
            Err(refusal) => return Ok(Err(refusal)),
        };
        Ok(Ok(serde_json::from_slice(&body).map_err(|_| self.not_a_gateway())?))
    }

    async fn get(&self, path: &str) -> Result<Result<Value, Refusal>> {
        self.ask(self.request(Method::GET, path)).await
    }

    fn not_a_gateway(&self) -> HermesFault {
        HermesFault::NotAGateway { host: self.endpoint.host() }
    }

    fn fault(&self, refusal: &Refusal) -> HermesFault {
        let host = self.endpoint.host();
        match refusal.status {
            401 | 403 => HermesFault::KeyRefused { host },
            300..=399 | 404 | 405 => self.not_a_gateway(),
            status => HermesFault::Refused { host, status, cause: refusal.message.clone() },
        }
    }
}
