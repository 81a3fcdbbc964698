//! `hdesk` with a web of four pages for each of five topics, and a model that follows a script.

use hermes_fakes::{
    model::{FakeModel, Quirks, Reply, Request},
    web::FakeWeb,
};
use serde_json::{Value, json};

use crate::hdesk::{Hdesk, Outcome};

pub const GOAL: &str = "How good is tidal power?";
/// Ends every page, and is not worth citing.
const FILLER: &str = "Engineers watch it.";
const TOPICS: [&str; 5] = ["cost", "output", "wildlife", "maintenance", "korea"];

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
        let (model, web) = (FakeModel::with(quirks, script), FakeWeb::start());
        for (hundreds, topic) in (1..).zip(TOPICS) {
            for site in 1..=4 {
                let fact =
                    format!("The {topic} index of tidal site {site} was {hundreds}0{site} units in 2019.");
                web.page(&format!("/{topic}/{site}"), &format!("On {topic}"), &format!("{fact} {FILLER}"));
            }
        }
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

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Call {
    Plan,
    Quotes,
    /// Also a section of one, and the answer to a question.
    Draft,
    Judge,
    Critique,
    Revise,
    Settle,
}

impl Call {
    pub fn of(request: &Request) -> Self {
        let has_points = request.text().contains("<points>");
        match ["sections", "findings", "verdicts", "points"].map(|property| request.wants(property)) {
            [true, ..] => Self::Plan,
            [_, true, ..] => Self::Quotes,
            [_, _, true, _] => Self::Judge,
            [.., true] if has_points => Self::Settle,
            [.., true] => Self::Critique,
            _ if has_points => Self::Revise,
            _ => Self::Draft,
        }
    }
}

/// A model that does as it is asked, and says what its evidence says.
pub fn author(request: &Request) -> Reply {
    let prompt = request.text();
    let is_follow_up = prompt.contains("<previous_report>");
    let first_sentence = |text: &str| text.split_inclusive(". ").next().unwrap().trim().to_owned();
    match Call::of(request) {
        Call::Plan => {
            let topics = if is_follow_up { &["korea", "maintenance"] } else { &TOPICS[..3] };
            let question =
                |topic: &&str| json!({ "question": format!("How is {topic} affected?"), "query": topic });
            Reply::json(json!({
                "title": "Tidal power",
                "sections": ["In brief", "Cost and output", "Wildlife"],
                "questions": topics.iter().map(question).collect::<Vec<_>>(),
                "keywords": ["潮汐发电"],
            }))
        }
        Call::Quotes => {
            let question = prompt.rsplit("Question: ").next().unwrap();
            let on_topic = |(_, text): &(u32, String)| {
                TOPICS.iter().any(|it| question.contains(it) && text.contains(it))
            };
            let quote = |(_, text): (u32, String)| json!({ "quote": first_sentence(&text) });
            let findings: Vec<Value> =
                evidence_in(request).into_iter().filter(on_topic).take(2).map(quote).collect();
            Reply::json(json!({ "findings": findings, "next_query": "" }))
        }
        Call::Draft | Call::Revise => {
            let sentence =
                |(number, text): (u32, String)| format!("{} [{number}]\n\n", first_sentence(&text));
            let talk = if is_follow_up { "I have added what you asked for.\n\n" } else { "" };
            Reply::text(format!(
                "{talk}# Tidal power\n\n{}",
                evidence_in(request)
                    .into_iter()
                    .filter(|it| it.1 != FILLER)
                    .map(sentence)
                    .collect::<String>()
            ))
        }
        Call::Judge => {
            let verdict = |number| json!({ "statement": number, "verdict": "supported", "reason": "" });
            let verdicts: Vec<Value> = (1..=prompt.matches("Statement ").count()).map(verdict).collect();
            Reply::json(json!({ "verdicts": verdicts }))
        }
        Call::Critique => Reply::json(json!({ "points": [
            { "problem": "Nothing is said of maintenance.", "passage": "", "query": "maintenance" },
            { "problem": "It reaches no conclusion.", "passage": "", "query": "" },
        ] })),
        Call::Settle => Reply::json(json!({ "points": [
            { "point": 1, "resolved": true, "note": "It is covered now." },
            { "point": 2, "resolved": false, "note": "There is still none." },
        ] })),
    }
}

/// The lines `[n] text` of a prompt.
pub fn evidence_in(request: &Request) -> Vec<(u32, String)> {
    let read = |line: &str| {
        let (number, text) = line.strip_prefix('[')?.split_once("] ")?;
        Some((number.parse().ok()?, text.to_owned()))
    };
    request.user().lines().filter_map(read).collect()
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
