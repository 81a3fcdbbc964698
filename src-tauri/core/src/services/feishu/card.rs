//! A message with buttons. All its text is plain, so nothing in it is read as markup or a mention.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::inert;
use crate::{Moment, text::clip};

/// In characters. A card holds 30 KB, and one character takes up to four bytes of that.
const LONGEST_BODY: usize = 4000;
const LONGEST_SUMMARY: usize = 60;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Card {
    pub title: String,
    /// Nothing more is asked of the reader.
    pub is_settled: bool,
    pub body: String,
    /// Lines under the body.
    pub notes: Vec<String>,
    /// Each with its label.
    pub buttons: Vec<(String, Button)>,
}

/// What comes back when a button is pressed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Button {
    #[serde(rename = "do")]
    pub action: String,
    pub item: String,
    /// Says which occasion is meant, so that an old card cannot act on a later one. Numbers travel as text.
    at: String,
}

impl Button {
    pub(crate) fn new(action: &str, item: impl ToString, at: Moment) -> Self {
        Self { action: action.to_owned(), item: item.to_string(), at: at.0.to_string() }
    }

    pub(crate) fn at(&self) -> Option<Moment> {
        self.at.parse().ok().map(Moment)
    }
}

impl Card {
    pub(crate) fn json(&self) -> Value {
        let plain = |text: &str| json!({ "tag": "plain_text", "content": inert(text) });
        let (body, notes) = (clip(&self.body, LONGEST_BODY), self.notes.join("\n"));
        let texts = [&body, &notes].into_iter().filter(|text| !text.is_empty());
        let mut elements: Vec<Value> =
            texts.map(|text| json!({ "tag": "div", "text": plain(text) })).collect();
        elements.extend(self.buttons.iter().map(|(label, button)| {
            json!({ "tag": "button", "text": plain(label), "behaviors": [{ "type": "callback", "value": button }] })
        }));
        // The summary is what a phone's notification shows.
        let summary = inert(&clip(if body.is_empty() { &self.title } else { &body }, LONGEST_SUMMARY));
        json!({
            "schema": "2.0",
            "config": { "update_multi": true, "summary": { "content": summary } },
            "header": { "template": if self.is_settled { "grey" } else { "blue" }, "title": plain(&self.title) },
            "body": { "elements": elements },
        })
    }
}
