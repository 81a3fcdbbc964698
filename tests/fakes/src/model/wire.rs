//! The routes and the event stream of the fake model.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    io,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Json, Router,
    body::Body,
    extract::{self, DefaultBodyLimit},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use super::{Ending, NAME, Quirks, Reply, Request, State, count_tokens, limits, ollama};

type Shared = extract::State<Arc<State>>;

pub(super) fn router(state: Arc<State>) -> Router {
    let native = if state.quirks.ollama_window.is_some() { ollama::router() } else { Router::new() };
    native
        .route("/v1/chat/completions", post(chat))
        .route("/v1/embeddings", post(embeddings))
        .route("/v1/models", get(models))
        .route(
            "/props",
            get(|state: Shared| async move { Json(json!({ "total_slots": state.quirks.slots })) }),
        )
        .layer(DefaultBodyLimit::disable())
        .with_state(state)
}

pub(super) fn error(status: u16, error: Value) -> Response {
    (StatusCode::from_u16(status).unwrap(), Json(json!({ "error": error }))).into_response()
}

fn wrong_key(quirks: &Quirks, headers: &HeaderMap) -> Option<Response> {
    let given = headers.get("authorization").and_then(|value| value.to_str().ok()).unwrap_or_default();
    let given = given.trim_start_matches("Bearer ");
    (given != quirks.key.as_ref()?)
        .then(|| error(401, json!({ "message": format!("Incorrect API key provided: {given}") })))
}

async fn models(state: Shared, headers: HeaderMap) -> Response {
    let window = state.quirks.window.filter(|_| !state.quirks.truncates_silently);
    let list = match state.quirks.listed.as_slice() {
        [] => json!({ "data": [{ "id": NAME, "meta": { "n_ctx": window } }] }),
        listed => json!({ "data": listed }),
    };
    wrong_key(&state.quirks, &headers).unwrap_or_else(|| Json(list).into_response())
}

/// Counts a request as open until its response is dropped.
struct Running(Arc<State>);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.record.lock().unwrap().running -= 1;
    }
}

async fn chat(extract::State(state): Shared, headers: HeaderMap, Json(body): Json<Value>) -> Response {
    let (request, at_once) = {
        let mut record = state.record.lock().unwrap();
        let request = Request { body, index: record.requests.len(), at: Instant::now() };
        record.requests.push(request.clone());
        record.running += 1;
        record.most_running = record.most_running.max(record.running);
        record.is_loaded = true;
        (request, record.running)
    };
    let (running, quirks) = (Running(state.clone()), &state.quirks);
    let refusal = wrong_key(quirks, &headers).or_else(|| refuse(quirks, &request));
    if let Some(refusal) = refusal.or_else(|| limits::refuse(&state, &request, at_once)) {
        return refusal;
    }
    let reply = match quirks.moderates.filter(|(_, word)| request.text().contains(word)) {
        Some((moderator, _)) => match moderator.refusal() {
            Some(refusal) => return error(400, refusal),
            None => Reply::text("I").ending(Ending::Filtered),
        },
        None => (state.script)(&request),
    };
    let thought = quirks.thinks.map_or(0, |(_, tokens)| tokens.min(request.cap()));
    let reply = limits::after_thinking(reply, &request, thought);
    tokio::time::sleep(reply.delay).await;
    if let Some((status, message)) = &reply.refusal {
        let mut response = error(*status, json!({ "message": message }));
        if let Some(seconds) = reply.retry_after {
            response.headers_mut().insert("retry-after", seconds.to_string().parse().unwrap());
        }
        return response;
    }
    let read = request.tokens().min(quirks.window.unwrap_or(usize::MAX));
    let written = count_tokens(&reply.text);
    let usage = (!quirks.no_usage)
        .then(|| json!({ "prompt_tokens": read, "completion_tokens": written, "total_tokens": read + thought + written }));
    if quirks.never_streams || request.body["stream"] != true {
        let finish = match reply.ending {
            Ending::Length => "length",
            Ending::Filtered => "content_filter",
            _ => "stop",
        };
        let choice = json!({ "message": { "content": reply.text }, "finish_reason": finish });
        return Json(json!({ "choices": [choice], "usage": usage })).into_response();
    }
    let usage = usage.filter(|_| request.body["stream_options"]["include_usage"] == true);
    ([("content-type", "text/event-stream")], events(&reply, usage, quirks.ragged, running)).into_response()
}

fn refuse(quirks: &Quirks, request: &Request) -> Option<Response> {
    let body = &request.body;
    if request.index < quirks.loading {
        return Some(error(503, json!({ "code": 503, "message": "Loading model" })));
    }
    let is_used = |name: &&&str| body.get(**name).is_some() || body["response_format"]["type"] == **name;
    if let Some(name) = quirks.rejects.iter().find(is_used) {
        return Some(error(400, json!({ "message": format!("Unsupported parameter: '{name}'") })));
    }
    if body["response_format"]["type"] == "json_object" && !request.text().to_lowercase().contains("json") {
        return Some(error(400, "Prompt must contain the word 'json'".into()));
    }
    let window = quirks.window.filter(|window| request.tokens() >= *window && !quirks.truncates_silently)?;
    let details = json!({
        "code": 400, "message": "the request exceeds the available context size", "type": "exceed_context_size_error",
        "n_prompt_tokens": request.tokens(), "n_ctx": window,
    });
    Some(error(400, details))
}

fn events(reply: &Reply, usage: Option<Value>, ragged: bool, running: Running) -> Body {
    let delta = |delta: Value| json!({ "choices": [{ "index": 0, "delta": delta, "finish_reason": null }] });
    let finish = |reason: &str| json!({ "choices": [{ "index": 0, "delta": {}, "finish_reason": reason }] });
    let chars: Vec<char> = reply.text.chars().collect();
    let mut chunks = vec![delta(json!({ "role": "assistant", "content": null }))];
    chunks.extend(reply.reasoning.iter().map(|(field, text)| delta(json!({ *field: text }))));
    chunks.extend(chars.chunks(16).map(|piece| delta(json!({ "content": String::from_iter(piece) }))));
    let usage = usage.map(|usage| json!({ "choices": [], "usage": usage }));
    match reply.ending {
        Ending::Stop => chunks.extend([finish("stop")].into_iter().chain(usage)),
        Ending::Length => chunks.extend([finish("length")].into_iter().chain(usage)),
        Ending::Filtered => chunks.extend([finish("content_filter")].into_iter().chain(usage)),
        Ending::Error => chunks.push(json!({ "error": { "code": 502, "message": "Provider disconnected" } })),
        Ending::Dropped | Ending::Unfinished | Ending::Hang => {}
    }
    let done = (!matches!(reply.ending, Ending::Dropped | Ending::Hang)).then(|| "[DONE]".to_owned());
    let data = chunks.iter().map(Value::to_string).chain(done);
    let frames: Vec<Vec<u8>> = match ragged {
        true => {
            let text: String = data.map(|data| format!(": keep-alive\r\n\r\ndata:{data}\r\n\r\n")).collect();
            format!("\u{feff}{}", text.trim_end()).as_bytes().chunks(7).map(Vec::from).collect()
        }
        false => data.map(|data| format!("data: {data}\n\n").into_bytes()).collect(),
    };
    let (pace, ending) = (reply.pace, reply.ending);
    let frames = stream::iter(frames).then(move |frame| async move {
        if !pace.is_zero() {
            tokio::time::sleep(pace).await;
        }
        Some(Ok(frame))
    });
    let end = stream::once(async move {
        let _running = running;
        match ending {
            Ending::Hang => std::future::pending().await,
            Ending::Dropped => {
                // Lets the text reach the client first.
                tokio::time::sleep(Duration::from_millis(30)).await;
                Some(Err(io::Error::other("dropped")))
            }
            _ => None,
        }
    });
    Body::from_stream(frames.chain(end).filter_map(std::future::ready))
}

async fn embeddings(state: Shared, headers: HeaderMap, Json(body): Json<Value>) -> Response {
    if let Some(refusal) = wrong_key(&state.quirks, &headers) {
        return refusal;
    }
    let input: Vec<String> = serde_json::from_value(body["input"].clone()).unwrap_or_default();
    if !(1..=10).contains(&input.len()) || input.iter().any(String::is_empty) {
        return error(400, json!({ "message": "input must hold 1 to 10 texts, none empty" }));
    }
    if input.iter().any(|text| count_tokens(text) > state.quirks.window.unwrap_or(512)) {
        return error(500, json!({ "message": "input is too large to process" }));
    }
    let data = input
        .iter()
        .enumerate()
        .rev()
        .map(|(index, text)| json!({ "index": index, "embedding": vector(text) }));
    let answer = json!({ "data": data.collect::<Vec<_>>() });
    state.record.lock().unwrap().embedded.extend(input);
    Json(answer).into_response()
}

fn vector(text: &str) -> Vec<f32> {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut vector = vec![0.0f32; 256];
    for term in words.chain(text.matches(|c: char| !c.is_ascii() && c.is_alphabetic())) {
        let mut hasher = DefaultHasher::new();
        term.hash(&mut hasher);
        vector[hasher.finish() as usize % 256] += 1.0;
    }
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(1.0);
    vector.iter().map(|x| x / length).collect()
}
