//! GitHub's way in: deliveries, proved by their signature, and the two pages that create the App, proved by a
//! link that the owner made.

use std::{collections::HashMap, time::Duration};

use axum::{
    Json, Router,
    body::{Body, to_bytes},
    extract::{Query, State},
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse, Redirect, Response},
    routing::{get, post},
};
use hermes_core::{Desk, Error, ErrorKind, review::Delivery};
use serde_json::json;
use tokio::sync::Semaphore;

use crate::http::answer::refusal;

/// The events that we act on are a few dozen KB. A body is held before its signature can be checked.
const LARGEST_DELIVERY: usize = 5 << 20;
/// GitHub itself waits no longer.
const PATIENCE: Duration = Duration::from_secs(10);
const USUAL_DELIVERY: usize = 256 << 10;
/// Bounds the memory that unproved bodies take.
static LARGE_BODIES: Semaphore = Semaphore::const_new(4);

type Fields = Query<HashMap<String, String>>;

pub(crate) fn routes(desk: Desk) -> Router {
    Router::new()
        .route("/github/webhook", post(receive))
        .route("/github/setup", get(setup))
        .route("/github/setup/done", get(finish_setup))
        .with_state(desk)
}

async fn receive(State(desk): State<Desk>, headers: HeaderMap, body: Body) -> Response {
    let text = |name: &str| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let length = text("content-length").parse().unwrap_or(LARGEST_DELIVERY);
    if length > LARGEST_DELIVERY {
        return too_large();
    }
    let read = async {
        let _turn = if length > USUAL_DELIVERY { Some(LARGE_BODIES.acquire().await) } else { None };
        to_bytes(body, length).await
    };
    let body = match tokio::time::timeout(PATIENCE, read).await {
        Ok(Ok(body)) => body,
        Ok(Err(_)) => return too_large(),
        Err(_) => return StatusCode::REQUEST_TIMEOUT.into_response(),
    };
    let (event, guid, signature) =
        (text("x-github-event"), text("x-github-delivery"), text("x-hub-signature-256"));
    match desk.reviews().receive_webhook(event, guid, signature, &body).await {
        Ok(Delivery::Unsigned(error)) => refusal(StatusCode::UNAUTHORIZED, &error),
        Ok(Delivery::Ignored(reason)) => Json(json!({ "queued": false, "reason": reason })).into_response(),
        Ok(_) => (StatusCode::ACCEPTED, Json(json!({ "queued": true }))).into_response(),
        Err(error) if error.kind == ErrorKind::Input => refusal(StatusCode::BAD_REQUEST, &error),
        // The caller may be anyone, so the cause goes to the log alone.
        Err(error) => {
            tracing::warn!("a webhook delivery could not be stored: {error}");
            StatusCode::INTERNAL_SERVER_ERROR.into_response()
        }
    }
}

fn too_large() -> Response {
    (StatusCode::PAYLOAD_TOO_LARGE, format!("A delivery may have {} MB.", LARGEST_DELIVERY >> 20))
        .into_response()
}

async fn setup(State(desk): State<Desk>, Query(fields): Fields) -> Response {
    match desk.reviews().app_setup_page(field(&fields, "state")).await {
        Ok(page) => private(Html(page.html), &page.form_origin),
        Err(error) => explain(&desk, &error).await,
    }
}

async fn finish_setup(State(desk): State<Desk>, Query(fields): Fields) -> Response {
    match desk.reviews().finish_app_setup(field(&fields, "state"), field(&fields, "code")).await {
        Ok(install) => private(Redirect::to(&install), "'none'"),
        Err(error) => explain(&desk, &error).await,
    }
}

fn field<'a>(fields: &'a HashMap<String, String>, name: &str) -> &'a str {
    fields.get(name).map_or("", String::as_str)
}

/// As plain text, in the owner's language if the settings can be read.
async fn explain(desk: &Desk, error: &Error) -> Response {
    let language = desk.config().settings().await.map(|settings| settings.general.language());
    let message = language.map_or_else(|_| error.to_string(), |language| error.message(language));
    let status = if error.kind == ErrorKind::Input { StatusCode::FORBIDDEN } else { StatusCode::BAD_GATEWAY };
    private((status, message), "'none'")
}

/// The address of these pages holds the link's secret.
fn private(answer: impl IntoResponse, form_origin: &str) -> Response {
    let policy = format!(
        "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; form-action {form_origin}"
    );
    let headers = [
        (header::CONTENT_SECURITY_POLICY, policy.as_str()),
        (header::REFERRER_POLICY, "strict-origin"),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, answer).into_response()
}
