//! The form of request that one model takes, learned from its refusals.

use serde_json::{Value, json};

use super::call::{Request, SMALLEST_CAP};
use crate::services::refusal::Refusal;

const TEMPERATURE: f64 = 0.3;
/// An answer this short is not worth long reasoning.
const SMALL_ANSWER: usize = 512;
/// Nearly every model may write this much.
const COMMON_CAP: usize = 4000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum JsonMode {
    #[default]
    Schema,
    Object,
    PromptOnly,
}

/// Where a model departs from the common form of a request.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Dialect {
    json: JsonMode,
    completion_tokens: bool,
    no_temperature: bool,
    no_stream_options: bool,
    no_stream: bool,
    no_effort: bool,
    pub largest_cap: Option<usize>,
    pub reasons: bool,
}

impl Dialect {
    pub(super) fn body(&self, model: &str, request: &Request, cap: usize) -> Value {
        let messages = request.messages.iter().filter(|(_, content)| !content.is_empty());
        let messages: Vec<Value> =
            messages.map(|(role, content)| json!({ "role": role, "content": content })).collect();
        let mut body = json!({ "model": model, "messages": messages, "stream": !self.no_stream });
        body[if self.completion_tokens { "max_completion_tokens" } else { "max_tokens" }] = cap.into();
        if !self.no_temperature {
            body["temperature"] = TEMPERATURE.into();
        }
        if self.sends_effort(request) {
            body["reasoning_effort"] = "low".into();
        }
        if !self.no_stream && !self.no_stream_options {
            body["stream_options"] = json!({ "include_usage": true });
        }
        match (request.schema, self.json) {
            (Some(schema), JsonMode::Schema) => {
                let named = json!({ "name": "answer", "strict": true, "schema": schema });
                body["response_format"] = json!({ "type": "json_schema", "json_schema": named });
            }
            (Some(_), JsonMode::Object) => body["response_format"] = json!({ "type": "json_object" }),
            _ => {}
        }
        body
    }

    fn sends_effort(&self, request: &Request) -> bool {
        !self.no_effort && request.max_tokens <= SMALL_ANSWER
    }

    /// Changes what `refusal` objects to. False if nothing is left to change.
    pub(super) fn adapt(&mut self, refusal: &Refusal, request: &Request, cap: usize) -> bool {
        let is_invalid = matches!(refusal.status, 400 | 415 | 422) && !refusal.is_out_of_credit();
        let names = |words: &[&str]| is_invalid && refusal.mentions(words);
        let names_format = refusal.mentions(&["response_format", "json_schema", "json_object", "grammar"]);
        let names_cap = names(&["max_tokens", "max_completion_tokens", "max_new_tokens", "maxoutputtokens"]);
        let names_range = names(&[
            "range",
            "too large",
            "at most",
            "less than",
            "exceed",
            "maximum",
            "between",
            "<=",
            "范围",
        ]);
        // Some providers count the whole cap against a quota or the credit before they answer.
        let is_too_dear = refusal.mentions(&["request too large", "fewer max_tokens"]);
        let wants_json = request.schema.is_some() && self.json != JsonMode::PromptOnly;
        if names_cap && names_range && cap > SMALLEST_CAP {
            self.largest_cap = Some(lower_cap(refusal, cap));
        } else if is_too_dear && cap > request.max_tokens {
            self.largest_cap = Some((cap / 4).max(request.max_tokens));
        } else if names(&["max_tokens"]) && !self.completion_tokens {
            self.completion_tokens = true;
        } else if names(&["temperature"]) && !self.no_temperature {
            self.no_temperature = true;
        } else if names(&["stream_options", "include_usage"]) && !self.no_stream_options {
            self.no_stream_options = true;
        } else if names(&["'stream'", "\"stream\"", "streaming"]) && !names_format && !self.no_stream {
            self.no_stream = true;
        } else if is_invalid
            && self.sends_effort(request)
            && !(wants_json && refusal.mentions(&["json", "response_format", "grammar"]))
        {
            self.no_effort = true;
        } else if wants_json && (is_invalid || names_format) {
            self.json = if self.json == JsonMode::Schema { JsonMode::Object } else { JsonMode::PromptOnly };
        } else if is_invalid && cap > request.max_tokens.max(COMMON_CAP) {
            // A refusal that names nothing may be of the room to reason.
            self.largest_cap = Some(request.max_tokens.max(COMMON_CAP));
        } else {
            return false;
        }
        true
    }
}

/// The limit that the refusal states, as in `[1, 8192]`, or else the next power of two below `cap`.
fn lower_cap(refusal: &Refusal, cap: usize) -> usize {
    let numbers =
        refusal.message.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
    // An upper bound may be exclusive, so an odd one just above a round number is rounded down.
    let stated = numbers.filter(|number| (1024..cap).contains(number)).max().map(|most: usize| most & !1);
    stated.unwrap_or(cap.next_power_of_two() / 2).max(SMALLEST_CAP)
}
