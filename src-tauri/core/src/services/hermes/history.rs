//! A run's message history, which alone tells what its tools returned and how its answer ended.

use serde_json::Value;
use url::Url;

use super::HermesFault;
use crate::{
    Error,
    services::documents::{Document, without_links},
};

/// What the gateway puts around or after the start of a result that is too large for its model.
const CUT_MARKS: [&str; 2] = ["<persisted-output>", "[Truncated: tool response was"];
/// It keeps the head and tail of a long page, with these between and after them.
const GAP: &str = "[... middle omitted — see footer ...]";
const FOOTER: &str = "─ [TRUNCATED] ─";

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
    /// The addresses whose pages were lost with a result that the gateway cut.
    pub cut_urls: Vec<String>,
    pub warnings: Vec<Error>,
    /// Each tool with the start of its arguments.
    pub(super) calls: Vec<(String, String)>,
    pub(super) finish_reason: Option<String>,
}

impl History {
    pub(super) fn read(answer: &Value) -> Option<Self> {
        let mut history = Self::default();
        let mut unanswered: Vec<&Value> = Vec::new();
        for message in answer["data"].as_array()? {
            if message["role"] == "assistant" {
                history.finish_reason = message["finish_reason"].as_str().map(String::from);
                history.calls.extend(items(&message["tool_calls"]).map(|call| describe(&call["function"])));
                unanswered = items(&message["tool_calls"]).collect();
            }
            if message["role"] != "tool" {
                continue;
            }
            let place = unanswered.iter().position(|call| call["id"] == message["tool_call_id"]).unwrap_or(0);
            let call =
                if unanswered.is_empty() { &Value::Null } else { &unanswered.remove(place)["function"] };
            let tool = message["tool_name"].as_str().or(call["name"].as_str());
            // What other tools return, such as a terminal's output, is not a page however it is shaped.
            if tool.is_none_or(|name| name.starts_with("web_")) {
                let content = message["content"].as_str().unwrap_or_default();
                match unwrapped(content) {
                    Some(result) => history.take_result(&result),
                    None if CUT_MARKS.iter().any(|mark| content.contains(mark)) => {
                        history.take_cut(tool, call)
                    }
                    None => history.tool_errors.push(shorten(content)),
                }
            }
        }
        history.readings.sort_by_key(|reading| reading.snippet_only);
        let mut seen = std::collections::HashSet::new();
        history.readings.retain(|reading| seen.insert(reading.document.url.clone()));
        let is_read =
            |url: &String| history.readings.iter().any(|it| !it.snippet_only && it.document.url == *url);
        history.cut_urls.retain(|url| !is_read(url));
        Some(history)
    }

    fn take_cut(&mut self, tool: Option<&str>, call: &Value) {
        self.warnings.push(HermesFault::ResultCut { tool: shorten(tool.unwrap_or("web_extract")) }.into());
        // The model may pass on a search result in place of its address.
        let arguments = arguments(call);
        for url in items(&arguments["urls"]).filter_map(|it| web_address(it.get("url").unwrap_or(it))) {
            if !self.cut_urls.contains(&url) {
                self.cut_urls.push(url);
            }
        }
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
fn unwrapped(content: &str) -> Option<Value> {
    serde_json::Deserializer::from_str(&content[content.find('{')?..]).into_iter().next()?.ok()
}

fn web_address(value: &Value) -> Option<String> {
    Url::parse(value.as_str()?).ok().filter(|url| matches!(url.scheme(), "http" | "https")).map(String::from)
}

/// The page's own words, without the gateway's notes to its model.
fn page_text(content: &str) -> String {
    let page = content.rsplit_once(FOOTER).map_or(content, |(page, _)| page.trim_end_matches('─'));
    without_links(&page.replace(GAP, "…")).trim().to_owned()
}

fn reading(item: &Value, field: &str, snippet_only: bool) -> Option<Reading> {
    let url = web_address(&item["url"])?;
    let text = Some(page_text(item[field].as_str()?)).filter(|text| !text.is_empty())?;
    let title = item["title"].as_str().unwrap_or_default().to_owned();
    Some(Reading { document: Document { url, title, text, ..Document::default() }, snippet_only })
}

/// Null where the model wrote no JSON, in which case the tool did not run.
fn arguments(function: &Value) -> Value {
    serde_json::from_str(function["arguments"].as_str().unwrap_or_default()).unwrap_or_default()
}

fn describe(function: &Value) -> (String, String) {
    let arguments = arguments(function);
    let first = arguments.as_object().and_then(|arguments| arguments.values().next());
    let preview = first.and_then(|value| value.as_str().or(value[0].as_str()));
    (shorten(function["name"].as_str().unwrap_or_default()), shorten(preview.unwrap_or_default()))
}

pub(super) fn shorten(text: &str) -> String {
    crate::redact::redact(text).chars().take(300).collect()
}
