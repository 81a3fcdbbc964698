//! One token's requests, sent through octocrab under our policy: time and size limits, redirects, rate limits,
//! and retries for reads only.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use http::{HeaderMap, Method, header};
use octocrab::{Octocrab, service::middleware::retry::RetryConfig};
use serde_json::Value;
use tokio::{sync::OnceCell, time::Instant};
use url::Url;

use super::{GithubFault, reading::Kept, refusal::Refusal};
use crate::{
    Clock, Error, Result,
    redact::Secret,
    services::http::{Endpoint, HttpFault, NetworkRoute, TIMEOUT, back_off},
    sync::lock,
};

pub(super) const JSON: &str = "application/vnd.github+json";
const LARGEST_ANSWER: usize = 32 << 20;
const MOST_REDIRECTS: usize = 3;
const RETRIES: u32 = 2;
/// A longer rate limit is reported, not waited out.
const LONGEST_WAIT: Duration = Duration::from_secs(65);
/// What GitHub asks for between requests that create content.
const BETWEEN_WRITES: Duration = Duration::from_secs(1);

/// What is known about one token.
#[derive(Default)]
pub(super) struct Account {
    pub login: OnceCell<Option<String>>,
    pub app_login: OnceCell<String>,
    pub kept: Mutex<Kept>,
    limited_until: Mutex<HashMap<Quota, Instant>>,
    last_write: tokio::sync::Mutex<Option<Instant>>,
}

/// Each has a rate limit of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Quota {
    Rest,
    Search,
    Graphql,
}

#[derive(Clone, Copy)]
struct Request<'a> {
    url: &'a Url,
    accept: &'a str,
    /// Without one it is a GET.
    body: Option<(&'a Method, &'a Value)>,
    etag: Option<&'a str>,
    /// Names the thing asked for, in errors.
    what: &'a str,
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
    status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Answer {
    /// Only a request with an ETag is answered so.
    pub fn is_unchanged(&self) -> bool {
        self.status == 304
    }
}

/// A request that did not succeed.
#[derive(Debug)]
pub(crate) struct Undelivered {
    pub error: Error,
    pub status: Option<u16>,
    /// Whether GitHub may have acted on it all the same.
    pub may_have_arrived: bool,
    /// Whether asking again might give another answer.
    is_passing: bool,
}

impl Undelivered {
    pub(super) fn new(error: Error, status: Option<u16>, may_have_arrived: bool) -> Self {
        Self { error, status, may_have_arrived, is_passing: may_have_arrived }
    }
}

impl From<Undelivered> for Error {
    fn from(failure: Undelivered) -> Self {
        failure.error
    }
}

impl From<HttpFault> for Undelivered {
    fn from(fault: HttpFault) -> Self {
        let may_have_arrived = fault.may_have_arrived();
        let is_passing = may_have_arrived && !matches!(fault, HttpFault::TooLarge { .. });
        Self { error: fault.into(), status: None, may_have_arrived, is_passing }
    }
}

impl Session {
    pub(super) fn new(
        endpoint: Endpoint,
        token: Option<Secret>,
        account: Arc<Account>,
        clock: Clock,
    ) -> Result<Self> {
        // Given a base with a path, octocrab would put that before Enterprise Server's `/api/graphql` too.
        let root = endpoint.url.join("/").map_err(Error::internal)?;
        // octocrab's own retries resend POSTs, which would post a review twice.
        let mut builder = Octocrab::builder()
            .add_retry_config(RetryConfig::None)
            .base_uri(root.as_str())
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
        self.get_since(url, accept, what, None).await
    }

    pub(super) async fn get_since(
        &self,
        url: &Url,
        accept: &str,
        what: &str,
        etag: Option<&str>,
    ) -> Result<Answer, Undelivered> {
        self.read(Request { url, accept, body: None, etag, what }).await
    }

    /// A GraphQL query, which changes nothing.
    pub(super) async fn query(&self, query: &str, what: &str) -> Result<Value> {
        self.query_with(query, serde_json::json!({}), what).await
    }

    pub(super) async fn query_with(&self, query: &str, variables: Value, what: &str) -> Result<Value> {
        let (url, body) = (self.graphql_url(), serde_json::json!({ "query": query, "variables": variables }));
        let answer = self
            .read(Request { url: &url, accept: JSON, body: Some((&Method::POST, &body)), etag: None, what })
            .await?;
        self.graphql_data(&answer, what)
    }

    pub(super) fn graphql_url(&self) -> Url {
        let mut url = self.endpoint.join("graphql");
        let path = url.path().replace("/api/v3/graphql", "/api/graphql");
        url.set_path(&path);
        url
    }

    /// GraphQL's errors, a spent rate limit among them, come with status 200.
    pub(super) fn graphql_data(&self, answer: &Answer, what: &str) -> Result<Value> {
        let mut reply: Value = self.parse(answer)?;
        if reply["errors"].as_array().is_some_and(|errors| !errors.is_empty()) {
            let refusal = Refusal::read(403, &answer.headers, &answer.body);
            return Err(match refusal.asked_wait(self.clock.now(), 0) {
                Some(wait) => self.limited(wait).into(),
                None => GithubFault::Rejected { what: what.to_owned(), message: refusal.message }.into(),
            });
        }
        reply.get_mut("data").map(Value::take).ok_or_else(|| self.unexpected())
    }

    pub(super) async fn post(&self, url: &Url, body: &Value, what: &str) -> Result<Answer, Undelivered> {
        self.write(Method::POST, url, body, what).await
    }

    /// Sent once, unless GitHub says that a rate limit or a rename kept it from acting.
    pub(super) async fn write(
        &self,
        method: Method,
        url: &Url,
        body: &Value,
        what: &str,
    ) -> Result<Answer, Undelivered> {
        let mut last_write = self.account.last_write.lock().await;
        if let Some(last) = last_write.filter(|_| self.endpoint.route != NetworkRoute::Loopback) {
            tokio::time::sleep_until(last + BETWEEN_WRITES).await;
        }
        let outcome =
            self.send(Request { url, accept: JSON, body: Some((&method, body)), etag: None, what }).await;
        *last_write = Some(Instant::now());
        outcome
    }

    async fn read(&self, request: Request<'_>) -> Result<Answer, Undelivered> {
        let mut attempt = 0;
        loop {
            match self.send(request).await {
                Err(failure) if attempt < RETRIES && failure.is_passing => {
                    tokio::time::sleep(back_off(Duration::from_millis(300), attempt)).await;
                    attempt += 1;
                }
                outcome => return outcome,
            }
        }
    }

    async fn send(&self, request: Request<'_>) -> Result<Answer, Undelivered> {
        let quota = match request.url.path().rsplit('/').take(2).collect::<Vec<_>>()[..] {
            ["issues", "search"] => Quota::Search,
            ["graphql", _] if request.body.is_some() => Quota::Graphql,
            _ => Quota::Rest,
        };
        let mut attempt = 0;
        loop {
            let until = lock(&self.account.limited_until).get(&quota).copied();
            let wait = until.map_or(Duration::ZERO, |until| until.saturating_duration_since(Instant::now()));
            if wait > LONGEST_WAIT || attempt > RETRIES {
                return Err(Undelivered::new(self.limited(wait).into(), None, false));
            }
            if !wait.is_zero() {
                tokio::time::sleep(wait).await;
            }
            let answer = self.follow(request).await?;
            let status = answer.status;
            if (200..300).contains(&status) || (answer.is_unchanged() && request.etag.is_some()) {
                return Ok(answer);
            }
            let refusal = Refusal::read(status, &answer.headers, &answer.body);
            let Some(wait) = refusal.asked_wait(self.clock.now(), attempt) else {
                let error = refusal.fault(self.endpoint.host(), request.what, self.anonymous).into();
                return Err(Undelivered::new(error, Some(status), status >= 500));
            };
            let until = Instant::now() + wait.min(Duration::from_secs(86_400));
            lock(&self.account.limited_until).insert(quota, until);
            attempt += 1;
        }
    }

    /// A write to a renamed repository gets 307, which octocrab cannot follow since it keeps no body.
    async fn follow(&self, request: Request<'_>) -> Result<Answer, HttpFault> {
        let (mut url, mut redirects) = (request.url.clone(), 0);
        loop {
            let exchange = tokio::time::timeout(TIMEOUT, self.exchange(Request { url: &url, ..request }));
            let answer = exchange.await.map_err(|_| HttpFault::Timeout { host: self.endpoint.host() })??;
            let location =
                answer.headers.get(header::LOCATION).filter(|_| matches!(answer.status, 307 | 308));
            match location.and_then(|location| url.join(location.to_str().ok()?).ok()) {
                Some(next) if next.origin() == url.origin() && redirects < MOST_REDIRECTS => url = next,
                _ => return Ok(answer),
            }
            redirects += 1;
        }
    }

    async fn exchange(&self, request: Request<'_>) -> Result<Answer, HttpFault> {
        let Request { url, accept, body, etag, .. } = request;
        let (method, body) = body.map_or((Method::GET, None), |(method, body)| (method.clone(), Some(body)));
        let mut head =
            http::Request::builder().method(method).uri(url.as_str()).header(header::ACCEPT, accept);
        if let Some(etag) = etag {
            head = head.header(header::IF_NONE_MATCH, etag);
        }
        let request = self.octocrab.build_request(head, body).map_err(|cause| self.transport_fault(cause))?;
        let response = self.octocrab.execute(request).await.map_err(|cause| self.transport_fault(cause))?;
        let response = reqwest::Response::from(response.map(reqwest::Body::wrap));
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Ok(Answer { status, headers, body: self.endpoint.body(response, LARGEST_ANSWER).await? })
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

    fn limited(&self, wait: Duration) -> GithubFault {
        let minutes = wait.as_secs().div_ceil(60).max(1);
        if self.anonymous {
            GithubFault::AnonymousLimit { minutes }
        } else {
            GithubFault::RateLimited { minutes }
        }
    }
}
