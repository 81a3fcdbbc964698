//! The limits that hosted providers set, each refused in the provider's own words.

use axum::response::Response;
use serde_json::json;

use super::{Ending, Reply, Request, State, count_tokens, wire::error};

/// What becomes of an answer whose reasoning has spent the cap.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Thinking {
    /// A few words and `length`. Only `total_tokens` counts the thinking.
    Gemini,
    /// HTTP 400.
    OpenAi,
}

/// `at_once` counts this request too.
pub(super) fn refuse(state: &State, request: &Request, at_once: usize) -> Option<Response> {
    let (quirks, cap) = (&state.quirks, request.cap());
    let say = |status, message: String| Some(error(status, json!({ "message": message })));
    if !quirks.listed.is_empty() && !quirks.listed.iter().any(|entry| entry["id"] == request.model()) {
        return say(404, format!("Not found the model {} or Permission denied", request.model()));
    }
    if let Some(most) = quirks.calls_at_once.filter(|most| at_once > *most) {
        return say(
            429,
            format!("request reached max organization concurrency: {most}, please try again after 1 seconds"),
        );
    }
    if let Some((most, time)) = quirks.calls_within {
        let admitted = &mut state.record.lock().unwrap().admitted;
        if admitted.iter().filter(|at| at.elapsed() < time).count() >= most {
            return say(429, format!("request reached organization max RPM: {most}"));
        }
        admitted.push(request.at);
    }
    if let Some(most) = quirks.largest_cap.filter(|most| cap > *most) {
        return say(400, format!("Range of max_tokens should be [1, {most}]"));
    }
    let asked = request.tokens().saturating_add(cap);
    if let Some(window) = quirks.unlisted_window.filter(|window| asked > *window) {
        return say(
            400,
            format!(
                "This model's maximum context length is {window} tokens. However, you requested {asked} tokens."
            ),
        );
    }
    quirks.thinks.filter(|(way, tokens)| *way == Thinking::OpenAi && cap <= *tokens)?;
    let message = "Could not finish the message because max_tokens or model output limit was reached. \
        Please try again with higher max_tokens.";
    say(400, message.into())
}

/// What is left of `reply` after `thought` tokens of the cap.
pub(super) fn after_thinking(reply: Reply, request: &Request, thought: usize) -> Reply {
    match thought > 0 && thought + count_tokens(&reply.text) > request.cap() {
        true => Reply::text(reply.text.chars().take(6).collect::<String>()).ending(Ending::Length),
        false => reply,
    }
}
