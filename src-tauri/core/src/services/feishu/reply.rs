//! Reads Feishu's replies. Only the code in the body tells success, whatever the HTTP status.

use std::time::Duration;

use reqwest::{RequestBuilder, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{
    Error, ErrorKind, Moment,
    error::Fault,
    services::http::{self, Endpoint, HttpFault},
};

pub(super) const LARGEST_REPLY: usize = 1 << 20;

/// Why a message was not confirmed, and what that means for trying again.
#[derive(Debug, Clone)]
pub(crate) struct Refusal {
    pub error: Error,
    pub outcome: Outcome,
    /// The pause that the server asked for.
    pub wait: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// It did not arrive, and will not until the user changes something.
    Lasting,
    /// It did not arrive, and may later.
    Passing,
    /// It may have arrived, so sending again can show it twice.
    Unknown,
}

impl Refusal {
    pub(crate) fn new(error: impl Into<Error>, outcome: Outcome) -> Self {
        Self { error: error.into(), outcome, wait: None }
    }

    pub(super) fn lasting(error: impl Into<Error>) -> Self {
        Self::new(error, Outcome::Lasting)
    }

    /// Whether Feishu answered with `code`, for codes that mean something on one route only.
    pub(super) fn is_code(&self, code: i64) -> bool {
        matches!(self.error.fault(), Some(FeishuFault::Other { number, .. }) if number == code)
    }

    /// Whether it is about this one message or task, so that others may still go through.
    pub(crate) fn is_about_the_item(&self) -> bool {
        self.outcome == Outcome::Lasting
            && matches!(self.error.fault(), Some(FeishuFault::Blocked | FeishuFault::Other { .. }))
    }
}

/// The store's failure in the middle of work on Feishu.
impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::new(error, Outcome::Passing)
    }
}

impl From<HttpFault> for Refusal {
    fn from(fault: HttpFault) -> Self {
        let outcome = if fault.may_have_arrived() { Outcome::Unknown } else { Outcome::Passing };
        Self::new(fault, outcome)
    }
}

/// Sends `request` and gives the body of a successful reply.
pub(super) async fn exchange(
    endpoint: &Endpoint,
    request: RequestBuilder,
    now: Moment,
) -> Result<Value, Refusal> {
    let response = request.timeout(super::TIMEOUT).send().await.map_err(|cause| endpoint.fault(cause))?;
    let (status, headers) = (response.status(), response.headers());
    let reset = headers.get("x-ogw-ratelimit-reset").and_then(|value| value.to_str().ok()?.parse().ok());
    let wait = reset.map(Duration::from_secs).or_else(|| http::retry_after(headers, now));
    let body = endpoint.body(response, LARGEST_REPLY).await?;
    // A body that is not JSON has no code, and is judged by its status as a failure.
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    match judge(endpoint.host(), status, &body) {
        None => Ok(body),
        Some((fault, outcome)) => Err(Refusal { error: fault.into(), outcome, wait }),
    }
}

pub(super) fn judge(host: String, status: StatusCode, body: &Value) -> Option<(FeishuFault, Outcome)> {
    let said = body["msg"].as_str().or(body["StatusMessage"].as_str()).unwrap_or_default();
    let said: String = said.chars().take(200).collect();
    let throttled = Some((FeishuFault::Throttled, Outcome::Passing));
    let Some(number) = body["code"].as_i64().or(body["StatusCode"].as_i64()) else {
        let status_code = status.as_u16();
        return match status_code {
            429 => throttled,
            503 => Some((FeishuFault::Unavailable { status: status_code }, Outcome::Passing)),
            408 | 500.. => Some((FeishuFault::Unavailable { status: status_code }, Outcome::Unknown)),
            // Such as a hotel's sign-in page, which goes away.
            200..=299 => Some((FeishuFault::NotFeishu { host, status: status_code }, Outcome::Unknown)),
            _ => Some((FeishuFault::NotFeishu { host, status: status_code }, Outcome::Lasting)),
        };
    };
    let fault = match number {
        0 => return None,
        11232 | 99991400 | 230020 | 1470422 => return throttled,
        // The same code also stands for a malformed body.
        9499 if said.to_lowercase().contains("too many") => return throttled,
        _ if status == StatusCode::TOO_MANY_REQUESTS && number != 99991403 => return throttled,
        _ if status.is_server_error() => {
            return Some((FeishuFault::Unavailable { status: status.as_u16() }, Outcome::Unknown));
        }
        19001 => FeishuFault::BadWebhook,
        19021 => FeishuFault::BadSignature,
        19022 => FeishuFault::AddressNotAllowed,
        19024 => FeishuFault::NoKeyword,
        99991663 | 99991664 | 99991671 => FeishuFault::StaleToken,
        99991672 => FeishuFault::NoScope { scopes: scopes_in(body["msg"].as_str().unwrap_or_default()) },
        99991403 => FeishuFault::QuotaSpent,
        230002 | 230006 | 230013 => FeishuFault::OutOfReach { number },
        230028 => FeishuFault::Blocked,
        _ => FeishuFault::Other { number, said },
    };
    Some((fault, Outcome::Lasting))
}

/// Feishu lists in brackets the scopes of which the app needs one.
fn scopes_in(message: &str) -> String {
    let listed = message.split_once('[').and_then(|(_, rest)| rest.split_once(']'));
    listed.map_or("im:message:send_as_bot", |(scopes, _)| scopes).chars().take(300).collect()
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(crate) enum FeishuFault {
    NotHttps,
    BadWebhook,
    BadSignature,
    AddressNotAllowed,
    NoKeyword,
    Throttled,
    AppRefused { cause: Error },
    StaleToken,
    NoScope { scopes: String },
    QuotaSpent,
    OutOfReach { number: i64 },
    Blocked,
    Unavailable { status: u16 },
    NotFeishu { host: String, status: u16 },
    Other { number: i64, said: String },
    ConnectionRefused { said: String },
    TooManyConnections,
    ConnectionLost,
    NoApp,
    SetByEnvironment { variable: String },
    CodeExpired,
    ScanUnavailable,
    ScanDenied,
    ScanExpired,
}

impl Fault for FeishuFault {
    const AREA: &'static str = "feishu";

    fn kind(&self) -> ErrorKind {
        match self {
            Self::NotHttps | Self::NoApp | Self::SetByEnvironment { .. } => ErrorKind::Input,
            _ => ErrorKind::Failed,
        }
    }
}
