//! Ollama's own routes, for an endpoint with [`super::Quirks::ollama_window`].

use std::sync::Arc;

use axum::{
    Json, Router, extract,
    routing::{get, post},
};
use serde_json::{Value, json};

use super::{NAME, State};

type Shared = extract::State<Arc<State>>;

pub(super) fn router() -> Router<Arc<State>> {
    let shown = json!({ "model_info": { "llama.context_length": 131_072 }, "capabilities": ["completion"] });
    Router::new()
        .route("/api/ps", get(running))
        .route("/api/show", post(|| async { Json(shown) }))
        .route("/api/chat", post(load))
}

async fn running(state: Shared) -> Json<Value> {
    let model = json!({ "name": format!("{NAME}:latest"), "context_length": state.quirks.ollama_window });
    Json(json!({ "models": Vec::from_iter(state.record.lock().unwrap().is_loaded.then_some(model)) }))
}

async fn load(state: Shared, body: Json<Value>) -> Json<Value> {
    state.record.lock().unwrap().is_loaded |= body["model"] == NAME;
    Json(json!({ "done": true, "done_reason": "load" }))
}
