//! `hdesk` with a web of four pages for each of five topics, and a model that follows a script.

pub use hermes_fakes::author::{Call, GOAL, author, evidence_in};
use hermes_fakes::{
    author::tidal_web,
    model::{FakeModel, Quirks, Reply, Request},
    web::FakeWeb,
};
use serde_json::Value;

use crate::hdesk::{Hdesk, Outcome};

pub struct Stage {
    pub hdesk: Hdesk,
    pub model: FakeModel,
    pub web: FakeWeb,
}

impl Stage {
    pub fn new(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self::with(Quirks { slots: Some(8), ..Quirks::default() }, script)
    }

    pub fn with(quirks: Quirks, script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let (model, web) = (FakeModel::with(quirks, script), tidal_web());
        let hdesk = Hdesk::new()
            .env("LLM_BASE_URL", &model.url)
            .env("LLM_MODEL", "usual")
            .env("SEARXNG_URL", &web.url);
        Self { hdesk, model, web }
    }

    pub fn run(&self, options: &[&str]) -> Outcome {
        self.hdesk.run(&[&["research", "run", GOAL, "--allow-private-hosts", "--json"], options].concat())
    }

    pub fn timeline(&self) -> Value {
        self.hdesk.json(&["research", "timeline", "1"])
    }

    pub fn calls(&self) -> Vec<Call> {
        self.model.requests().iter().map(Call::of).collect()
    }

    /// The latest prompt of this kind.
    pub fn prompt(&self, call: Call) -> String {
        self.model.requests().iter().rfind(|request| Call::of(request) == call).unwrap().text()
    }

    pub fn searches(&self) -> Vec<String> {
        self.web.searches()
    }

    pub fn fetches(&self) -> usize {
        self.web.fetches().len()
    }
}

#[track_caller]
pub fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().unwrap_or_else(|| panic!("not an array: {array}")).iter()
}

#[track_caller]
pub fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_else(|| panic!("not a string: {string}"))
}

pub fn kinds(timeline: &Value) -> Vec<String> {
    items(&timeline["events"]).map(|event| text(&event["what"]["kind"]).to_owned()).collect()
}
