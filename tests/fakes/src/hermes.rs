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
    pub model: Option<String>,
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
    Tool { name: &'static str, preview: String, arguments: Value, result: String },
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
    /// Failed, with the refusal of its provider's moderation.
    Moderated,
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
    routes: Vec<String>,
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

    /// Lists `alias` as one of its `model_routes`.
    pub fn route(&self, alias: &str) {
        self.state.record.lock().unwrap().routes.push(alias.into());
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
        let result = json!({ "success": true, "data": { "web": hits } });
        self.tool("web_search", query, json!({ "query": query }), format!("{result:#}"))
    }

    pub fn blocked_search(self, cause: &str) -> Self {
        self.tool(
            "web_search",
            "anything",
            json!({ "query": "anything" }),
            json!({ "error": cause }).to_string(),
        )
    }

    /// Of a long page it keeps the head and tail, and adds a footer.
    pub fn extract(self, url: &str, title: &str, text: &str) -> Self {
        let (chars, rule): (Vec<char>, _) = (text.chars().collect(), "─".repeat(8));
        let text = match chars.len() {
            ..=15_000 => text.to_owned(),
            length => format!(
                "{}\n\n[... middle omitted — see footer ...]\n\n{}\n\n{rule} [TRUNCATED] {rule}\n\
                 Showing 11,250 chars (head) + 3,750 chars (tail) of {length} total clean characters.\n{rule}",
                String::from_iter(&chars[..11_250]),
                String::from_iter(&chars[length - 3750..]),
            ),
        };
        let result = json!({ "results": [{ "url": url, "title": title, "content": text, "error": null }] });
        self.tool("web_extract", url, json!({ "urls": [url] }), format!("{result:#}"))
    }

    /// Reads pages that together are too large, so that only the start of the JSON is kept. The two forms of
    /// that take turns.
    pub fn extract_cut(self, urls: &[&str]) -> Self {
        let start = format!("{{\"results\": [{{\"url\": \"{}\", \"content\": \"The page begins", urls[0]);
        let result = match self.steps.len() % 2 {
            0 => format!(
                "<persisted-output>\nThis tool result was too large.\nPreview:\n{start}\n...\n</persisted-output>"
            ),
            _ => format!(
                "{start}\n\n[Truncated: tool response was 45,210 chars. Full output could not be saved to sandbox.]"
            ),
        };
        self.tool("web_extract", urls[0], json!({ "urls": urls }), result)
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

    fn tool(self, name: &'static str, preview: &str, arguments: Value, result: String) -> Self {
        self.then(Step::Tool { name, preview: preview.into(), arguments, result })
    }

    fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }
}
