//! Follows a run to its end: by its event stream, which cannot be replayed, and by polling once that breaks.

use std::time::Duration;

use futures::{
    StreamExt,
    future::{BoxFuture, OptionFuture},
};
use reqwest::Method;
use serde_json::{Value, json};

use super::{
    Gateway, HermesFault, RunId,
    history::{History, shorten},
};
use crate::{
    Error, Result,
    services::{
        Usage, http,
        openai::{ModelFault, fewest_tokens},
        refusal::Refusal,
        sse,
    },
};

/// The gateway sends a comment after 30 s of silence.
const SILENCE: Duration = Duration::from_secs(75);
const POLL: Duration = Duration::from_millis(if cfg!(test) { 20 } else { 500 });
/// With a doubling pause this outlasts a restart of the gateway.
const FAILED_POLLS: u32 = 5;
/// A gateway takes no cap, so its answer is held to this many tokens here.
const LONGEST_ANSWER: usize = 32_768;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Event {
    /// Not the answer, only its likely start: chatter before a tool call comes this way too.
    Delta(String),
    Tool {
        tool: String,
        preview: String,
    },
    Warning(Error),
}

/// A command that the gateway will not run without consent.
#[derive(Debug, Clone)]
pub(crate) struct Approval {
    pub command: String,
    pub description: String,
    pub choices: Vec<String>,
}

/// Gives the user's choice. The future is dropped when the gateway stops waiting.
type Approver<'a> = &'a (dyn Fn(Approval) -> BoxFuture<'a, Result<String>> + Send + Sync);
type OnEvent<'a> = &'a (dyn Fn(Event) + Send + Sync);

/// A run that the gateway is done with.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub answer: Result<String>,
    pub usage: Usage,
    /// Absent where the gateway does not serve it.
    pub history: Option<History>,
}

impl Gateway {
    /// An error means that the run may still be going. Only the first to watch a run may subscribe, since two
    /// subscribers would each get a part of the events.
    pub(crate) async fn watch(
        &self,
        run: &RunId,
        is_first: bool,
        on: OnEvent<'_>,
        approve: Approver<'_>,
    ) -> Result<Outcome> {
        let mut tools_shown = 0;
        let streamed = if is_first { self.stream(run, on, approve, &mut tools_shown).await? } else { None };
        let (status, end) = match streamed {
            Some(end) => end,
            None => {
                if is_first {
                    on(Event::Warning(HermesFault::StreamBroken.into()));
                }
                self.poll(run, on).await?
            }
        };
        let failed =
            |error: Error| Ok(Outcome { answer: Err(error), usage: Usage::default(), history: None });
        match status.as_str() {
            "completed" => {}
            "failed" => return failed(self.failure(text(&end, "error"))),
            "lost" => return failed(HermesFault::Lost.into()),
            // Our own stop never waits for this, so the gateway was shut down or someone else stopped the run.
            _ => return failed(HermesFault::Interrupted.into()),
        }
        let history = self.patiently(&format!("api/sessions/{}/messages", run.0)).await?;
        let history = history.as_ref().and_then(History::read);
        for (tool, preview) in history.iter().flat_map(|history| &history.calls).skip(tools_shown).cloned() {
            on(Event::Tool { tool, preview });
        }
        let count = |name: &str| end["usage"][name].as_u64().unwrap_or(0);
        let usage = Usage {
            input_tokens: count("input_tokens"),
            output_tokens: count("output_tokens"),
            calls: 1,
            ..Usage::default()
        };
        Ok(Outcome { answer: answer(text(&end, "output"), &usage, history.as_ref()), usage, history })
    }

    /// The gateway passes on what its model's provider said.
    fn failure(&self, said: &str) -> Error {
        let cause = shorten(said);
        match Refusal::new(400, said).is_moderation() {
            true => ModelFault::Moderated { host: self.endpoint.host(), cause }.into(),
            false => HermesFault::RunFailed { cause }.into(),
        }
    }

    /// The final status and event, or `None` if the stream broke first.
    async fn stream(
        &self,
        run: &RunId,
        on: OnEvent<'_>,
        approve: Approver<'_>,
        tools_shown: &mut usize,
    ) -> Result<Option<(String, Value)>> {
        let request = self.untimed_request(Method::GET, &format!("v1/runs/{}/events", run.0));
        let Ok(Ok(Ok(response))) = tokio::time::timeout(SILENCE, self.send(request)).await else {
            return Ok(None);
        };
        let mut events = sse::data(&self.endpoint, response, SILENCE);
        let mut written = 0.0;
        let mut asking: Option<BoxFuture<Result<String>>> = None;
        loop {
            let data = tokio::select! {
                // An event that is already here may show that the question is out of date.
                biased;
                data = events.next() => data,
                Some(choice) = OptionFuture::from(asking.as_mut()) => {
                    asking = None;
                    self.answer(run, &choice?).await?;
                    continue;
                }
            };
            let Some(Ok(data)) = data else { return Ok(None) };
            // An event that cannot be read is passed over like an unknown one: the answer comes with the last.
            let event: Value = serde_json::from_str(&data).unwrap_or_default();
            match text(&event, "event") {
                "message.delta" => {
                    written += fewest_tokens(text(&event, "delta"));
                    if written as usize > LONGEST_ANSWER {
                        return Err(ModelFault::Overran { tokens: LONGEST_ANSWER }.into());
                    }
                    on(Event::Delta(text(&event, "delta").to_owned()));
                }
                "tool.started" => {
                    *tools_shown += 1;
                    on(Event::Tool {
                        tool: shorten(text(&event, "tool")),
                        preview: shorten(text(&event, "preview")),
                    });
                }
                "approval.request" => {
                    // An answer goes to the oldest command, so consent must never be asked while another waits.
                    if asking.take().is_some() {
                        self.answer(run, "deny").await?;
                    }
                    asking = Some(approve(Approval::of(&event)));
                }
                "approval.responded" if event["choice"] != "deny" => asking = None,
                // The gateway gives up on a question without saying so.
                "tool.completed" if !text(&event, "tool").starts_with("web_") => asking = None,
                name @ ("run.completed" | "run.failed" | "run.cancelled" | "run.interrupted") => {
                    return Ok(Some((name.trim_start_matches("run.").to_owned(), event)));
                }
                _ => {}
            }
        }
    }

    async fn poll(&self, run: &RunId, on: OnEvent<'_>) -> Result<(String, Value)> {
        loop {
            let Some(state) = self.patiently(&format!("v1/runs/{}", run.0)).await? else {
                return Ok(("lost".into(), Value::Null));
            };
            match state["status"].as_str().ok_or_else(|| self.not_a_gateway())? {
                status @ ("completed" | "failed" | "cancelled" | "interrupted") => {
                    return Ok((status.to_owned(), state));
                }
                // The status does not name the command, and nobody can consent to what they cannot see.
                "waiting_for_approval" if self.answer(run, "deny").await? => {
                    on(Event::Warning(HermesFault::UnseenCommand.into()));
                }
                _ => {}
            }
            tokio::time::sleep(POLL).await;
        }
    }

    /// Reads `path` through passing failures. `None` if there is no such thing.
    async fn patiently(&self, path: &str) -> Result<Option<Value>> {
        let mut failures = 0;
        loop {
            let error = match self.get(path).await {
                Ok(Ok(answer)) => return Ok(Some(answer)),
                Ok(Err(refusal)) if refusal.status == 404 => return Ok(None),
                Ok(Err(refusal)) => self.fault(&refusal).into(),
                Err(error) => error,
            };
            if failures == FAILED_POLLS {
                return Err(error);
            }
            tokio::time::sleep(http::back_off(POLL, failures)).await;
            failures += 1;
        }
    }

    /// Whether a command was still waiting for the answer.
    async fn answer(&self, run: &RunId, choice: &str) -> Result<bool> {
        let request = self.request(Method::POST, &format!("v1/runs/{}/approval", run.0));
        match self.send(request.json(&json!({ "choice": choice }))).await? {
            Ok(_) => Ok(true),
            Err(refusal) if matches!(refusal.status, 404 | 409) => Ok(false),
            Err(refusal) => Err(self.fault(&refusal).into()),
        }
    }
}

impl Approval {
    fn of(event: &Value) -> Self {
        let choices = serde_json::from_value(event["choices"].clone())
            .unwrap_or_else(|_| vec!["once".into(), "deny".into()]);
        // The command is not shortened: its end may be what matters.
        Self {
            command: crate::redact::redact(text(event, "command")),
            description: shorten(text(event, "description")),
            choices,
        }
    }
}

fn text<'a>(object: &'a Value, field: &str) -> &'a str {
    object[field].as_str().unwrap_or_default()
}

/// The gateway also calls a run completed when its model said nothing, or when it glued cut pieces together.
fn answer(output: &str, usage: &Usage, history: Option<&History>) -> Result<String> {
    let output = output.trim();
    if output.is_empty() || output.trim_start_matches(['⚠', '\u{fe0f}', ' ']).starts_with("No reply:") {
        return Err(ModelFault::Empty.into());
    }
    if fewest_tokens(output) as usize > LONGEST_ANSWER {
        return Err(ModelFault::Overran { tokens: LONGEST_ANSWER }.into());
    }
    match history.and_then(|history| history.finish_reason.as_deref()) {
        Some("stop") => Ok(output.to_owned()),
        Some("length" | "error" | "incomplete") => Err(ModelFault::Truncated.into()),
        _ if usage.output_tokens == 0 => Err(ModelFault::Truncated.into()),
        _ => Ok(output.to_owned()),
    }
}
