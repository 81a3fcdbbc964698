//! A Hermes Agent gateway whose runs follow a script. Like version 0.19, it replays no events.

mod routes;
mod run;

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use serde_json::{Value, json};

use crate::Server;

/// The only key that it accepts.
pub const KEY: &str = "fake-gateway-key-0123456789";

pub struct FakeHermes {
    pub url: String,
    state: Arc<State>,
    _server: Server,
}

#[derive(Debug, Clone)]
pub struct Request {
    pub instructions: String,
    pub input: String,
    /// How many runs came before it.
    pub index: usize,
}

/// What one run does: its steps in order, and then its answer.
#[derive(Debug, Clone, Default)]
pub struct Script {
    steps: Vec<Step>,
    answer: String,
    ending: Ending,
    breaks_after: Option<usize>,
}

#[derive(Debug, Clone)]
enum Step {
    Tool { name: &'static str, preview: String, result: Value },
    Command(String),
    Pause(Duration),
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Ending {
    #[default]
    Completed,
    /// Completed, with a warning as its output.
    NoReply,
    /// Completed, from pieces that each ran out of tokens.
    Glued,
    Failed,
    /// Cancelled with nobody asking.
    Shutdown,
    /// The stream ends and the run is unknown, as after a restart.
    Forgotten,
}

struct State {
    script: Box<dyn Fn(&Request) -> Script + Send + Sync>,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    runs: Vec<Arc<run::Run>>,
    approvals: Vec<String>,
    stops: usize,
    refusals_left: usize,
}

impl FakeHermes {
    pub fn start(script: impl Fn(&Request) -> Script + Send + Sync + 'static) -> Self {
        let state = Arc::new(State { script: Box::new(script), record: Mutex::default() });
        let server = Server::start(routes::router(state.clone()));
        Self { url: server.url.clone(), state, _server: server }
    }

    pub fn runs(&self) -> Vec<Request> {
        self.state.record.lock().unwrap().runs.iter().map(|run| run.request.clone()).collect()
    }

    /// Each choice that reached a waiting command.
    pub fn approvals(&self) -> Vec<String> {
        self.state.record.lock().unwrap().approvals.clone()
    }

    /// How many runs were stopped while they ran.
    pub fn stops(&self) -> usize {
        self.state.record.lock().unwrap().stops
    }

    /// Answers the next `count` requests for a run with 429.
    pub fn be_full(&self, count: usize) {
        self.state.record.lock().unwrap().refusals_left = count;
    }
}

impl Request {
    /// Whether it asks for a JSON object with this property.
    pub fn wants(&self, property: &str) -> bool {
        self.instructions.contains(&format!("\"{property}\":{{"))
    }
}

impl Script {
    pub fn answer(text: impl ToString) -> Self {
        Self { answer: text.to_string(), ..Self::default() }
    }

    /// Each hit is an address, a title and a snippet.
    pub fn search(self, query: &str, hits: &[(&str, &str, &str)]) -> Self {
        let hits: Vec<_> = hits
            .iter()
            .map(|(url, title, text)| json!({ "url": url, "title": title, "description": text }))
            .collect();
        self.tool("web_search", query, json!({ "success": true, "data": { "web": hits } }))
    }

    pub fn blocked_search(self, cause: &str) -> Self {
        self.tool("web_search", "anything", json!({ "error": cause }))
    }

    pub fn extract(self, url: &str, title: &str, text: &str) -> Self {
        self.tool(
            "web_extract",
            url,
            json!({ "results": [{ "url": url, "title": title, "content": text, "error": null }] }),
        )
    }

    /// Waits for an approval.
    pub fn command(self, command: &str) -> Self {
        self.then(Step::Command(command.into()))
    }

    pub fn pause(self, pause: Duration) -> Self {
        self.then(Step::Pause(pause))
    }

    pub fn ending(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }

    /// The stream ends after this many events, while the run goes on.
    pub fn breaking_after(self, events: usize) -> Self {
        Self { breaks_after: Some(events), ..self }
    }

    fn tool(self, name: &'static str, preview: &str, result: Value) -> Self {
        self.then(Step::Tool { name, preview: preview.into(), result })
    }

    fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }
}
