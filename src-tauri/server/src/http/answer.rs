//! What all requests and answers share: JSON bodies of a limited size, errors as JSON, and the browser's guards.

use std::time::Duration;

use axum::{
    Json,
    extract::Request,
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use futures::StreamExt;
use hermes_core::{Error, ErrorKind, devices::ServeFault};
use serde::de::DeserializeOwned;
use serde_json::json;

const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; \
                      form-action 'none'; frame-src 'none'; frame-ancestors 'none'";
const LONGEST_SILENCE: Duration = Duration::from_secs(20);

/// An error with the status that it is sent under.
pub(super) struct Refused(pub StatusCode, pub Error);

impl Refused {
    pub(super) fn new(status: StatusCode, fault: ServeFault) -> Self {
        Self(status, fault.into())
    }
}

impl From<Error> for Refused {
    fn from(error: Error) -> Self {
        match error.kind {
            ErrorKind::Input => Self(StatusCode::BAD_REQUEST, error),
            ErrorKind::Failed => Self(StatusCode::INTERNAL_SERVER_ERROR, error),
        }
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        refusal(self.0, &self.1)
    }
}

/// The error as the interface takes it, and in English for a script's author.
pub(crate) fn refusal(status: StatusCode, error: &Error) -> Response {
    let Error { kind, code, params } = error;
    let body = json!({ "kind": kind, "code": code, "params": params, "message": error.to_string() });
    let mut response = (status, Json(body)).into_response();
    let (name, value) = match status {
        StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
        StatusCode::TOO_MANY_REQUESTS => (header::RETRY_AFTER, "60"),
        _ => return response,
    };
    response.headers_mut().insert(name, HeaderValue::from_static(value));
    response
}

/// Empty if it is absent or not text.
pub(super) fn header_text(headers: &HeaderMap, name: HeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// No form can send this type, and a foreign page's script would have to ask first. No body counts as `{}`.
pub(super) async fn json_body<T: DeserializeOwned>(request: Request, limit_kb: usize) -> Result<T, Refused> {
    let too_large = || Refused::new(StatusCode::PAYLOAD_TOO_LARGE, ServeFault::TooLarge { limit_kb });
    let length = header_text(request.headers(), header::CONTENT_LENGTH).parse::<usize>();
    if length.is_ok_and(|length| length > limit_kb << 10) {
        return Err(too_large());
    }
    let kind = header_text(request.headers(), header::CONTENT_TYPE).split(';').next().unwrap_or_default();
    if !kind.trim().eq_ignore_ascii_case("application/json") {
        return Err(Refused::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, ServeFault::NotJson));
    }
    let (mut pieces, mut body) = (request.into_body().into_data_stream(), Vec::new());
    loop {
        match tokio::time::timeout(LONGEST_SILENCE, pieces.next()).await {
            Ok(None) => break,
            Ok(Some(Ok(piece))) if body.len() + piece.len() > limit_kb << 10 => return Err(too_large()),
            Ok(Some(Ok(piece))) => body.extend_from_slice(&piece),
            _ => return Err(Refused::new(StatusCode::REQUEST_TIMEOUT, ServeFault::BodyCutOff)),
        }
    }
    parse(if body.is_empty() { b"{}".as_slice() } else { body.as_slice() })
}

pub(super) fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, Refused> {
    serde_json::from_slice(json).map_err(|cause| {
        Refused::new(StatusCode::BAD_REQUEST, ServeFault::BadJson { cause: cause.to_string() })
    })
}

/// Adds each of these headers that the answer lacks.
pub(super) async fn guarded(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
