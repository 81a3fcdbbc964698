//! An OpenAI-compatible endpoint whose answers come from a closure.
//!
//! ```ignore
//! let model = FakeModel::start(|request| match request.wants("findings") {
//!     true => Reply::json(json!({ "findings": [] })),
//!     false => Reply::text("Two a day [1].").after(Duration::from_millis(200)),
//! });
//! Hdesk::new().env("LLM_BASE_URL", &model.url)
//! ```

mod limits;
mod moderation;
mod ollama;
mod wire;

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

pub use limits::Thinking;
pub use moderation::Moderator;
use serde_json::Value;

use crate::Server;

/// The one model that the endpoint lists, unless its quirks name others.
pub const NAME: &str = "fake-model";
/// A base URL that counts as hosted. The name is reserved never to exist: set [`FakeModel::proxy`] to reach it.
pub const HOSTED_URL: &str = "http://provider.invalid/v1";

pub struct FakeModel {
    /// The base URL, ending in `/v1`. It serves embeddings too.
    pub url: String,
    state: Arc<State>,
    _server: Server,
}

/// How the endpoint differs from a plain hosted one.
#[derive(Debug, Clone, Default)]
pub struct Quirks {
    /// The only key that it accepts.
    pub key: Option<String>,
    /// Reported as llama.cpp does, and enforced with its error.
    pub window: Option<usize>,
    /// Keeps the window to itself, and cuts a long prompt without a word, as Ollama does.
    pub truncates_silently: bool,
    /// Reported as llama.cpp does. Without it the client sends one call at a time.
    pub slots: Option<usize>,
    /// Any of `json_schema`, `json_object`, `max_tokens`, `temperature`, `stream_options` and `reasoning_effort`: each is a 400.
    pub rejects: Vec<&'static str>,
    /// Answers this many chat requests with 503 "Loading model".
    pub loading: usize,
    pub no_usage: bool,
    /// Answers in one JSON body even when asked to stream.
    pub never_streams: bool,
    /// CRLF, comments, `data:` without a space, and chunks that split lines and characters.
    pub ragged: bool,
    /// Refuses every prompt that holds this word, in the provider's own way.
    pub moderates: Option<(Moderator, &'static str)>,
    /// The entries of `/models`. Any other name is refused, as Kimi does.
    pub listed: Vec<Value>,
    /// Spends this many tokens of the cap before its first word.
    pub thinks: Option<(Thinking, usize)>,
    /// Refuses a larger cap, as Qwen does.
    pub largest_cap: Option<usize>,
    /// Keeps this window to itself, and refuses when prompt and cap together exceed it.
    pub unlisted_window: Option<usize>,
    /// Answers 429 past this many calls at once.
    pub calls_at_once: Option<usize>,
    /// Answers 429 past this many calls in this time.
    pub calls_within: Option<(usize, Duration)>,
    /// Has Ollama's own routes, and gives a model this window once it is loaded.
    pub ollama_window: Option<usize>,
}

#[derive(Debug, Clone)]
pub struct Request {
    pub body: Value,
    /// How many chat requests came before it.
    pub index: usize,
    pub at: Instant,
}

#[derive(Debug, Clone, Default)]
pub struct Reply {
    text: String,
    reasoning: Option<(&'static str, String)>,
    ending: Ending,
    delay: Duration,
    pace: Duration,
    refusal: Option<(u16, String)>,
    retry_after: Option<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Ending {
    #[default]
    Stop,
    /// `finish_reason: "length"`.
    Length,
    /// `finish_reason: "content_filter"`.
    Filtered,
    /// The connection drops after the text.
    Dropped,
    /// The stream ends in good order, but with no finish reason.
    Unfinished,
    /// An error object under HTTP 200.
    Error,
    /// The stream stays open and silent after the text.
    Hang,
}

struct State {
    script: Box<dyn Fn(&Request) -> Reply + Send + Sync>,
    quirks: Quirks,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    requests: Vec<Request>,
    embedded: Vec<String>,
    running: usize,
    most_running: usize,
    /// When each call that kept to the rate limits came.
    admitted: Vec<Instant>,
    is_loaded: bool,
}

impl FakeModel {
    pub fn start(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self::with(Quirks::default(), script)
    }

    pub fn with(quirks: Quirks, script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let state = Arc::new(State { script: Box::new(script), quirks, record: Mutex::default() });
        let server = Server::start(wire::router(state.clone()));
        Self { url: format!("{}/v1", server.url), state, _server: server }
    }

    /// It answers by path alone, so it also plays an HTTP proxy.
    pub fn proxy(&self) -> &str {
        self.url.trim_end_matches("/v1")
    }

    /// Every chat request so far, refused ones too.
    pub fn requests(&self) -> Vec<Request> {
        self.state.record.lock().unwrap().requests.clone()
    }

    /// Every text that was embedded. Texts get similar vectors when they share words or Chinese characters.
    pub fn embedded(&self) -> Vec<String> {
        self.state.record.lock().unwrap().embedded.clone()
    }

    /// The most chat requests that were open at once.
    pub fn most_at_once(&self) -> usize {
        self.state.record.lock().unwrap().most_running
    }
}

impl Request {
    pub fn model(&self) -> &str {
        self.body["model"].as_str().unwrap_or_default()
    }

    /// The most tokens that the answer may take.
    pub fn cap(&self) -> usize {
        let cap = self.body["max_tokens"].as_u64().or(self.body["max_completion_tokens"].as_u64());
        cap.map_or(usize::MAX, |cap| cap as usize)
    }

    pub fn system(&self) -> String {
        self.content(|role| role == "system")
    }

    pub fn user(&self) -> String {
        self.content(|role| role == "user")
    }

    /// All messages, joined.
    pub fn text(&self) -> String {
        self.content(|_| true)
    }

    pub fn schema(&self) -> Option<&Value> {
        self.body.pointer("/response_format/json_schema/schema")
    }

    /// Whether it asks for a JSON object with this top-level property.
    pub fn wants(&self, property: &str) -> bool {
        self.schema().is_some_and(|schema| schema["properties"].get(property).is_some())
    }

    /// The size of the prompt, as this endpoint counts.
    pub fn tokens(&self) -> usize {
        count_tokens(&self.text())
    }

    fn content(&self, wanted: impl Fn(&str) -> bool) -> String {
        let messages = self.body["messages"].as_array().into_iter().flatten();
        let chosen = messages.filter(|message| wanted(message["role"].as_str().unwrap_or_default()));
        chosen.filter_map(|message| message["content"].as_str()).collect::<Vec<_>>().join("\n")
    }
}

impl Reply {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn json(value: Value) -> Self {
        Self::text(value.to_string())
    }

    /// An HTTP error with `message` in the usual envelope.
    pub fn error(status: u16, message: &str) -> Self {
        Self { refusal: Some((status, message.into())), ..Self::default() }
    }

    pub fn rate_limited(retry_after_seconds: f64) -> Self {
        Self { retry_after: Some(retry_after_seconds), ..Self::error(429, "Rate limit reached") }
    }

    /// Waits before the first byte.
    pub fn after(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Waits between chunks, which hold 16 characters each.
    pub fn paced(self, pace: Duration) -> Self {
        Self { pace, ..self }
    }

    pub fn ending(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }

    /// Reasons first, in the delta's `field`: `reasoning_content` or `reasoning`.
    pub fn reasoning(self, field: &'static str, text: &str) -> Self {
        Self { reasoning: Some((field, text.into())), ..self }
    }
}

fn count_tokens(text: &str) -> usize {
    text.chars().map(|c| if c.is_ascii() { 1 } else { 4 }).sum::<usize>().div_ceil(4)
}
