//! The routes of the fake gateway.

use std::{convert::Infallible, sync::Arc};

use axum::{
    Json, Router,
    body::Body,
    extract::{self, Path},
    http::StatusCode,
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{delete, get, post},
};
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use super::{KEY, Request, State, run::Run};

type Shared = extract::State<Arc<State>>;
type Answer<T = Json<Value>> = Result<T, StatusCode>;

pub(super) fn router(state: Arc<State>) -> Router {
    let fixed = |answer: Value| get(|| async { Json(answer) });
    let toolsets =
        ["web", "terminal"].map(|name| json!({ "name": name, "enabled": true, "configured": true }));
    Router::new()
        .route("/v1/capabilities", fixed(json!({ "features": { "run_submission": true } })))
        .route("/v1/toolsets", fixed(json!({ "data": toolsets })))
        .route("/v1/models", get(models))
        .route("/v1/runs", post(start))
        .route("/v1/runs/{id}", get(status))
        .route("/v1/runs/{id}/events", get(events))
        .route("/v1/runs/{id}/stop", post(stop))
        .route("/v1/runs/{id}/approval", post(approval))
        .route("/api/sessions/{id}/messages", get(messages))
        .route("/api/sessions/{id}", delete(forget))
        .layer(middleware::from_fn(authorise))
        .route("/health", fixed(json!({ "status": "ok", "version": "0.19.0" })))
        .with_state(state)
}

async fn authorise(request: extract::Request, next: Next) -> Answer<Response> {
    match request.headers().get("authorization") {
        _ if request.headers().contains_key("origin") => Err(StatusCode::FORBIDDEN),
        Some(value) if *value == format!("Bearer {KEY}") => Ok(next.run(request).await),
        _ => Err(StatusCode::UNAUTHORIZED),
    }
}

fn find(state: &State, id: &str) -> Answer<Arc<Run>> {
    let index = id.strip_prefix("run_").and_then(|index| index.parse::<usize>().ok());
    index.and_then(|index| state.record.lock().unwrap().runs.get(index).cloned()).ok_or(StatusCode::NOT_FOUND)
}

async fn models(state: Shared) -> Json<Value> {
    let routes = state.record.lock().unwrap().routes.clone();
    let names = std::iter::once("hermes-agent".to_owned()).chain(routes);
    Json(json!({ "data": names.map(|id| json!({ "id": id, "owned_by": "hermes" })).collect::<Vec<_>>() }))
}

async fn start(state: Shared, body: Json<Value>) -> Answer<Response> {
    let input =
        body["input"].as_str().filter(|input| !input.is_empty()).ok_or(StatusCode::BAD_REQUEST)?.into();
    let mut record = state.record.lock().unwrap();
    if record.refusals_left > 0 {
        record.refusals_left -= 1;
        return Ok((StatusCode::TOO_MANY_REQUESTS, [("retry-after", "0.1")]).into_response());
    }
    let index = record.runs.len();
    let model = body["model"].as_str().map(String::from);
    let request = Request {
        instructions: body["instructions"].as_str().unwrap_or_default().into(),
        input,
        model,
        index,
    };
    let script = (state.script)(&request);
    record.runs.push(Run::start(request, script));
    Ok((StatusCode::ACCEPTED, Json(json!({ "run_id": format!("run_{index}"), "status": "started" })))
        .into_response())
}

async fn status(state: Shared, id: Path<String>) -> Answer {
    let status = find(&state, &id)?.status.lock().unwrap().clone();
    if status.is_null() { Err(StatusCode::NOT_FOUND) } else { Ok(Json(status)) }
}

async fn events(state: Shared, id: Path<String>) -> Answer<Response> {
    let run = find(&state, &id)?;
    let mut receiver = run.events.lock().unwrap().take().ok_or(StatusCode::NOT_FOUND)?;
    let events = stream::poll_fn(move |context| receiver.poll_recv(context))
        .take(run.breaks_after.unwrap_or(usize::MAX));
    let frames = events.map(|event| Ok::<_, Infallible>(format!(": keepalive\n\ndata: {event}\n\n")));
    Ok(([("content-type", "text/event-stream")], Body::from_stream(frames)).into_response())
}

async fn stop(state: Shared, id: Path<String>) -> Answer {
    let run = find(&state, &id)?;
    if !matches!(run.status.lock().unwrap()["status"].as_str(), Some("running" | "waiting_for_approval")) {
        return Err(StatusCode::NOT_FOUND);
    }
    run.stopped.notify_one();
    state.record.lock().unwrap().stops += 1;
    Ok(Json(json!({ "status": "stopping" })))
}

async fn approval(state: Shared, id: Path<String>, body: Json<Value>) -> Answer {
    let run = find(&state, &id)?;
    let choice =
        body["choice"].as_str().filter(|choice| ["once", "session", "always", "deny"].contains(choice));
    let choice = choice.ok_or(StatusCode::BAD_REQUEST)?;
    let mut status = run.status.lock().unwrap();
    if status["status"] != "waiting_for_approval" {
        return Err(StatusCode::CONFLICT);
    }
    status["status"] = "running".into();
    state.record.lock().unwrap().approvals.push(choice.into());
    run.answered.notify_one();
    Ok(Json(json!({ "resolved": 1 })))
}

async fn messages(state: Shared, id: Path<String>) -> Answer {
    Ok(Json(json!({ "data": *find(&state, &id)?.messages.lock().unwrap() })))
}

async fn forget(state: Shared, id: Path<String>) -> Answer {
    find(&state, &id)?.messages.lock().unwrap().clear();
    Ok(Json(json!({ "deleted": true })))
}
