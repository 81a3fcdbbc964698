//! A run's message history, which alone tells what its tools returned and how its answer ended.

use serde_json::Value;
use url::Url;

use crate::services::documents::Document;

/// A page as the gateway's model saw it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Reading {
    pub document: Document,
    pub snippet_only: bool,
}

#[derive(Debug, Default)]
pub(crate) struct History {
    /// Whole pages in the order read, then the snippets of pages that were not opened.
    pub readings: Vec<Reading>,
    /// What a web tool gave in place of results. The stream's own error flag is also set on successes.
    pub tool_errors: Vec<String>,
    /// Each tool with the start of its arguments.
    pub(super) calls: Vec<(String, String)>,
    pub(super) finish_reason: Option<String>,
}

impl History {
    pub(super) fn read(answer: &Value) -> Option<Self> {
        let mut history = Self::default();
        for message in answer["data"].as_array()? {
            if message["role"] == "assistant" {
                history.finish_reason = message["finish_reason"].as_str().map(String::from);
                history.calls.extend(items(&message["tool_calls"]).map(|call| describe(&call["function"])));
            }
            // What other tools return, such as a terminal's output, is not a page however it is shaped.
            if message["role"] == "tool"
                && message["tool_name"].as_str().is_none_or(|name| name.starts_with("web_"))
            {
                history.take_result(&unwrapped(message["content"].as_str().unwrap_or_default()));
            }
        }
        history.readings.sort_by_key(|reading| reading.snippet_only);
        let mut seen = std::collections::HashSet::new();
        history.readings.retain(|reading| seen.insert(reading.document.url.clone()));
        Some(history)
    }

    fn take_result(&mut self, result: &Value) {
        let found = items(&result["data"]["web"]).filter_map(|hit| reading(hit, "description", true));
        let opened = items(&result["results"]).filter_map(|page| reading(page, "content", false));
        self.readings.extend(found.chain(opened));
        let errors =
            std::iter::once(result).chain(items(&result["results"])).filter_map(|it| it["error"].as_str());
        self.tool_errors.extend(errors.map(shorten));
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The JSON that follows the warning inside `<untrusted_tool_result>`.
fn unwrapped(content: &str) -> Value {
    let json = content.find('{').map_or("", |start| &content[start..]);
    serde_json::Deserializer::from_str(json).into_iter().next().and_then(Result::ok).unwrap_or_default()
}

fn reading(item: &Value, field: &str, snippet_only: bool) -> Option<Reading> {
    let url =
        Url::parse(item["url"].as_str()?).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let text = item[field].as_str().filter(|text| !text.trim().is_empty())?.to_owned();
    let title = item["title"].as_str().unwrap_or_default().to_owned();
    Some(Reading { document: Document { url: url.into(), title, text, ..Document::default() }, snippet_only })
}

fn describe(function: &Value) -> (String, String) {
    let arguments: Value =
        serde_json::from_str(function["arguments"].as_str().unwrap_or_default()).unwrap_or_default();
    let first = arguments.as_object().and_then(|arguments| arguments.values().next());
    let preview = first.and_then(|value| value.as_str().or(value[0].as_str()));
    (shorten(function["name"].as_str().unwrap_or_default()), shorten(preview.unwrap_or_default()))
}

pub(super) fn shorten(text: &str) -> String {
    crate::redact::redact(text).chars().take(300).collect()
}
