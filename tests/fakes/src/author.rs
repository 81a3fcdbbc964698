//! A web about tidal power, and a scripted model that researches it, for the tests and the benchmark.

use serde_json::{Value, json};

use crate::{
    model::{Reply, Request},
    web::FakeWeb,
};

pub const GOAL: &str = "How good is tidal power?";
/// Ends every page, and is not worth citing.
const FILLER: &str = "Engineers watch it.";
const TOPICS: [&str; 5] = ["cost", "output", "wildlife", "maintenance", "korea"];

/// Four pages for each of five topics.
pub fn tidal_web() -> FakeWeb {
    let web = FakeWeb::start();
    for (hundreds, topic) in (1..).zip(TOPICS) {
        for site in 1..=4 {
            let fact = format!("The {topic} index of tidal site {site} was {hundreds}0{site} units in 2019.");
            web.page(&format!("/{topic}/{site}"), &format!("On {topic}"), &format!("{fact} {FILLER}"));
        }
    }
    web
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
    Repair,
}

impl Call {
    pub fn of(request: &Request) -> Self {
        let has_points = request.text().contains("<points>");
        match ["sections", "findings", "verdicts", "points"].map(|property| request.wants(property)) {
            _ if request.wants("repairs") => Self::Repair,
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
        Call::Repair => Reply::json(json!({ "repairs": [] })),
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
