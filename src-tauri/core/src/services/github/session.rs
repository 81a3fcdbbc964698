//! One token's requests, sent through octocrab under our policy: time and size limits, paging, rate limits, and
//! retries for reads only.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use http::{HeaderMap, Method, header};
use octocrab::{Octocrab, service::middleware::retry::RetryConfig};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::{sync::OnceCell, time::Instant};
use url::Url;

use super::GithubFault;
use crate::{
    Clock, Error, Result,
    redact::Secret,
    services::http::{Endpoint, HttpFault, NetworkRoute, TIMEOUT, back_off, retry_after},
};

pub(super) const JSON: &str = "application/vnd.github+json";
const LARGEST_ANSWER: usize = 32 << 20;
const MOST_PAGES: usize = 100;
const RETRIES: u32 = 2;
/// A longer rate limit is reported, not waited out.
const LONGEST_WAIT: Duration = Duration::from_secs(65);
/// What GitHub asks for between requests that create content.
const BETWEEN_WRITES: Duration = Duration::from_secs(1);

/// What is known about one token.
#[derive(Default)]
pub(super) struct Account {
    pub login: OnceCell<Option<String>>,
    /// Search has a limit of its own, so the key is whether the request is a search.
    limited_until: Mutex<HashMap<bool, Instant>>,
    last_write: tokio::sync::Mutex<Option<Instant>>,
}

#[derive(Clone)]
pub(crate) struct Session {
    pub(super) endpoint: Endpoint,
    pub(super) account: Arc<Account>,
    octocrab: Octocrab,
    anonymous: bool,
    clock: Clock,
}

pub(super) struct Answer {
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

/// A request that did not succeed.
#[derive(Debug)]
pub(crate) struct Undelivered {
    pub error: Error,
    pub status: Option<u16>,
    /// Whether GitHub may have acted on it all the same.
    pub may_have_arrived: bool,
}

impl From<Undelivered> for Error {
    fn from(failure: Undelivered) -> Self {
        failure.error
    }
}

impl From<HttpFault> for Undelivered {
    fn from(fault: HttpFault) -> Self {
        Self { may_have_arrived: fault.may_have_arrived(), status: None, error: fault.into() }
    }
}

impl Session {
    pub(super) fn new(
        endpoint: Endpoint,
        token: Option<Secret>,
        account: Arc<Account>,
        clock: Clock,
    ) -> Result<Self> {
        // octocrab's own retries resend POSTs, which would post a review twice.
        let mut builder = Octocrab::builder()
            .add_retry_config(RetryConfig::None)
            .base_uri(endpoint.url.as_str())
            .map_err(Error::internal)?;
        if let Some(token) = &token {
            if !token.expose().chars().all(|c| c.is_ascii_graphic()) {
                return Err(GithubFault::MalformedToken.into());
            }
            builder = builder.personal_token(token.expose().to_owned());
        }
        let octocrab = builder.build_with_reqwest(endpoint.client.clone()).map_err(Error::internal)?;
        Ok(Self { endpoint, account, octocrab, anonymous: token.is_none(), clock })
    }

    pub(crate) fn is_anonymous(&self) -> bool {
        self.anonymous
    }

    /// `what` names the thing asked for, in errors.
    pub(super) async fn get(&self, url: &Url, accept: &str, what: &str) -> Result<Answer, Undelivered> {
        let mut attempt = 0;
        loop {
            match self.send(Method::GET, url, accept, None, what).await {
                Err(failure)
                    if attempt < RETRIES && failure.may_have_arrived && !is_final(&failure.error) =>
                {
                    tokio::time::sleep(back_off(Duration::from_millis(300), attempt)).await;
                    attempt += 1;
                }
                outcome => return outcome,
            }
        }
    }

    pub(super) fn parse<T: DeserializeOwned>(&self, answer: &Answer) -> Result<T> {
        serde_json::from_slice(&answer.body)
            .map_err(|_| GithubFault::Unexpected { host: self.endpoint.host() }.into())
    }

    /// Every page from `url` on.
    pub(super) async fn pages<T: DeserializeOwned>(&self, mut url: Url, what: &str) -> Result<Vec<T>> {
        url.query_pairs_mut().append_pair("per_page", "100");
        let mut pages = Vec::new();
        while pages.len() < MOST_PAGES {
            let answer = self.get(&url, JSON, what).await?;
            pages.push(self.parse(&answer)?);
            let Some(next) = next_link(&answer.headers).and_then(|link| url.join(link).ok()) else {
                return Ok(pages);
            };
            // Only the path is taken: behind a proxy, a server links to a name that we may not reach or trust.
            url.set_path(next.path());
            url.set_query(next.query());
        }
        Err(GithubFault::TooManyPages { what: what.to_owned() }.into())
    }

    /// Sent once, unless GitHub says that a rate limit kept it from acting.
    pub(super) async fn post(&self, url: &Url, body: &Value, what: &str) -> Result<Answer, Undelivered> {
        let mut last_write = self.account.last_write.lock().await;
        if let Some(last) = last_write.filter(|_| self.endpoint.route != NetworkRoute::Loopback) {
            tokio::time::sleep_until(last + BETWEEN_WRITES).await;
        }
        let outcome = self.send(Method::POST, url, JSON, Some(body), what).await;
        *last_write = Some(Instant::now());
        outcome
    }

    async fn send(
        &self,
        method: Method,
        url: &Url,
        accept: &str,
        body: Option<&Value>,
        what: &str,
    ) -> Result<Answer, Undelivered> {
        let is_search = url.path().ends_with("/search/issues");
        let limits = || self.account.limited_until.lock().unwrap_or_else(PoisonError::into_inner);
        let mut attempt = 0;
        loop {
            let until = limits().get(&is_search).copied();
            let wait = until.map_or(Duration::ZERO, |until| until.saturating_duration_since(Instant::now()));
            if wait > LONGEST_WAIT || attempt > RETRIES {
                return Err(Undelivered {
                    error: self.limited(wait).into(),
                    status: None,
                    may_have_arrived: false,
                });
            }
            if !wait.is_zero() {
                tokio::time::sleep(wait).await;
            }
            let exchange = tokio::time::timeout(TIMEOUT, self.exchange(method.clone(), url, accept, body));
            let (status, answer) =
                exchange.await.map_err(|_| HttpFault::Timeout { host: self.endpoint.host() })??;
            if (200..300).contains(&status) {
                return Ok(answer);
            }
            let Some(wait) = self.asked_wait(status, &answer, attempt) else {
                let error = self.refusal(status, &answer, what).into();
                return Err(Undelivered { error, status: Some(status), may_have_arrived: status >= 500 });
            };
            limits().insert(is_search, Instant::now() + wait.min(Duration::from_secs(86_400)));
            attempt += 1;
        }
    }

    async fn exchange(
        &self,
        method: Method,
        url: &Url,
        accept: &str,
        body: Option<&Value>,
    ) -> Result<(u16, Answer), HttpFault> {
        let request =
            http::Request::builder().method(method).uri(url.as_str()).header(header::ACCEPT, accept);
        let request =
            self.octocrab.build_request(request, body).map_err(|cause| self.transport_fault(cause))?;
        let response = self.octocrab.execute(request).await.map_err(|cause| self.transport_fault(cause))?;
        let response = reqwest::Response::from(response.map(reqwest::Body::wrap));
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Ok((status, Answer { headers, body: self.endpoint.body(response, LARGEST_ANSWER).await? }))
    }

    fn transport_fault(&self, cause: octocrab::Error) -> HttpFault {
        let broken = |cause: String| HttpFault::Broken {
            host: self.endpoint.host(),
            cause: cause.lines().next().unwrap_or_default().to_owned(),
        };
        match cause {
            octocrab::Error::Reqwest { source, .. } => self.endpoint.fault(source),
            octocrab::Error::Service { source, .. } => match source.downcast::<octocrab::Error>() {
                Ok(inner) => self.transport_fault(*inner),
                Err(other) => broken(other.to_string()),
            },
            other => broken(other.to_string()),
        }
    }

    /// How long a rate limit asks us to wait; `None` if this refusal is not one.
    fn asked_wait(&self, status: u16, answer: &Answer, attempt: u32) -> Option<Duration> {
        if !matches!(status, 403 | 429) {
            return None;
        }
        let now = self.clock.now();
        let number = |name: &str| answer.headers.get(name)?.to_str().ok()?.trim().parse::<i64>().ok();
        let until_reset = || {
            let reset = number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0))?;
            Some(Duration::from_secs(u64::try_from(reset.saturating_sub(now.0 / 1000)).unwrap_or(0) + 1))
        };
        let is_secondary = status == 429 || explanation(&answer.body).to_lowercase().contains("rate limit");
        retry_after(&answer.headers, now)
            .or_else(until_reset)
            .or_else(|| is_secondary.then(|| Duration::from_secs(60 << attempt)))
    }

    fn limited(&self, wait: Duration) -> GithubFault {
        let minutes = wait.as_secs().div_ceil(60).max(1);
        if self.anonymous {
            GithubFault::AnonymousLimit { minutes }
        } else {
            GithubFault::RateLimited { minutes }
        }
    }

    fn refusal(&self, status: u16, answer: &Answer, what: &str) -> GithubFault {
        let (host, what, message) = (self.endpoint.host(), what.to_owned(), explanation(&answer.body));
        let permission =
            answer.headers.get("x-accepted-github-permissions").and_then(|value| value.to_str().ok());
        match (status, permission) {
            (401 | 404, _) if self.anonymous => GithubFault::NotPublic { what },
            (401, _) => GithubFault::TokenRefused { host },
            (403, _) if answer.headers.contains_key("x-github-sso") => GithubFault::SingleSignOn { what },
            (403, Some(permission)) => {
                GithubFault::NeedsPermission { what, permission: permission.to_owned() }
            }
            (403, None) => GithubFault::Forbidden { what, message },
            (404, _) => GithubFault::NotFound { what },
            (422, _) if message.contains("pending review") => GithubFault::PendingReview,
            (500.., _) => GithubFault::Server { host, status },
            _ => GithubFault::Rejected { what, message },
        }
    }
}

/// Asking again would only fetch the same oversized answer.
fn is_final(error: &Error) -> bool {
    error.code == "http.too_large"
}

/// The message of an error body, with its details, which are strings on some routes and objects on others.
fn explanation(body: &[u8]) -> String {
    let body: Value = serde_json::from_slice(body).unwrap_or_default();
    let details = body["errors"].as_array().into_iter().flatten();
    let details = details.filter_map(|detail| detail.as_str().or(detail["message"].as_str()));
    let parts: Vec<&str> = body["message"].as_str().into_iter().chain(details).collect();
    crate::redact::redact(&parts.join(": ")).chars().take(400).collect()
}

fn next_link(headers: &HeaderMap) -> Option<&str> {
    let links = headers.get(header::LINK)?.to_str().ok()?.split('<');
    links
        .filter_map(|link| link.split_once('>'))
        .find(|(_, rest)| rest.contains("rel=\"next\""))
        .map(|(url, _)| url)
}
