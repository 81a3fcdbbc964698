//! Sends one chat request and reads its reply, streamed or not. Every field of a chunk is optional.

use std::time::Duration;

use futures::StreamExt;
use reqwest::{Method, Response, header::CONTENT_TYPE};
use serde_json::Value;
use tokio::time::{Instant, timeout, timeout_at};

use super::{
    OnProgress, Progress, Usage,
    connection::{Connection, Failure, LARGEST_BODY, embedded_error},
    estimate_tokens, fewest_tokens,
    think::Splitter,
};
use crate::services::{http::HttpFault, refusal::Refusal, sse};

const NO_BYTES: Duration = Duration::from_secs(180);
/// Keep-alive comments can go on while nothing is being written.
const NO_CONTENT: Duration = Duration::from_secs(600);
/// A local server that has taken a call may work on it for as long as it likes. The user can stop it.
const UNLIMITED: Duration = Duration::from_secs(7 * 24 * 3600);
const SHOWN_AS_LOADING: Duration = Duration::from_secs(2);
/// Usage follows the finish reason, but not every server then closes the stream.
const AFTER_FINISH: Duration = Duration::from_secs(3);
/// A whole answer may come as one chunk, so it is counted in pieces of this many bytes.
const PIECE: usize = 512;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Finish {
    Stop,
    Length,
    Filtered,
}

/// Whether a reply may grow to this many tokens.
type MayWrite<'a> = &'a (dyn Fn(usize) -> bool + Sync);

pub(super) struct Reply<'a> {
    pub text: Splitter,
    pub finish: Option<Finish>,
    pub reported: Option<Usage>,
    /// Reasoning that the server counts but does not show.
    reasoned_unseen: bool,
    /// Of the answer and its reasoning, at the least.
    tokens: f64,
    may_write: MayWrite<'a>,
}

impl<'a> Reply<'a> {
    pub(super) fn new(may_write: MayWrite<'a>) -> Self {
        Self {
            text: Splitter::default(),
            finish: None,
            reported: None,
            reasoned_unseen: false,
            tokens: 0.0,
            may_write,
        }
    }

    /// Takes it that all of `cap` went on reasoning.
    pub(super) fn spent_unseen(&mut self, prompt: usize, cap: usize) {
        self.finish = Some(Finish::Length);
        self.reported = Some(Usage {
            input_tokens: prompt as u64,
            output_tokens: cap as u64,
            calls: 1,
            estimated: true,
            cost: None,
        });
    }

    /// An answer that is cut far short of `cap` shows it too.
    pub(super) fn shows_reasoning(&self, cap: usize) -> bool {
        let is_cut_short =
            self.finish == Some(Finish::Length) && estimate_tokens(&self.text.answer) < cap / 2;
        is_cut_short || self.reasoned_unseen || !self.text.reasoning.is_empty()
    }

    /// What arrived before a failure stays in `self`.
    pub(super) async fn receive(
        &mut self,
        connection: &Connection,
        body: &Value,
        on: OnProgress<'_>,
    ) -> Result<(), Failure> {
        let (endpoint, local) = (&connection.endpoint, connection.is_local());
        let silence = if local { UNLIMITED } else { NO_BYTES };
        let timed_out = || HttpFault::Timeout { host: endpoint.host() };

        let request = connection.request(Method::POST, endpoint.join("chat/completions")).json(body).send();
        let response = timeout(silence, show_loading(local, on, request)).await.map_err(|_| timed_out())?;
        let response = response.map_err(|cause| endpoint.fault(cause))?;
        if !response.status().is_success() {
            return Err(Failure::Refused(Refusal::read(endpoint, response, connection.clock.now()).await));
        }
        let kind =
            response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
        if kind.contains("json") || kind.contains("html") {
            let whole = timeout(silence.max(NO_CONTENT), endpoint.body(response, LARGEST_BODY)).await;
            let json: Value = serde_json::from_slice(&whole.map_err(|_| timed_out())??)
                .map_err(|_| Failure::NotAnEndpoint)?;
            self.take(&json, on)?;
            json["choices"].get(0).ok_or(Failure::NotAnEndpoint)?;
            self.finish.get_or_insert(Finish::Stop);
        } else {
            self.read_stream(connection, response, silence, on).await?;
        }
        self.text.finish(on);
        Ok(())
    }

    async fn read_stream(
        &mut self,
        connection: &Connection,
        response: Response,
        silence: Duration,
        on: OnProgress<'_>,
    ) -> Result<(), Failure> {
        let mut events = sse::data(&connection.endpoint, response, silence);
        let mut deadline = Instant::now() + silence.max(NO_CONTENT);
        loop {
            let written = self.written();
            let next = show_loading(connection.is_local() && written == 0, on, events.next());
            let data = match timeout_at(deadline, next).await {
                Ok(Some(Ok(data))) if data.trim() != "[DONE]" => data,
                _ if self.finish.is_some() => return Ok(()),
                Ok(Some(Err(fault))) => return Err(fault.into()),
                Ok(_) => return Err(Failure::Cut),
                Err(_) => return Err(HttpFault::Timeout { host: connection.endpoint.host() }.into()),
            };
            // Chunks that lack the blank line between them arrive as the lines of one event.
            for chunk in serde_json::Deserializer::from_str(&data).into_iter::<Value>() {
                match chunk {
                    Ok(chunk) => self.take(&chunk, on)?,
                    // Part of the answer is lost with a chunk that cannot be read.
                    Err(_) if self.finish.is_none() && data.starts_with('{') => return Err(Failure::Cut),
                    Err(_) => break,
                }
            }
            if self.finish.is_some() {
                deadline = Instant::now() + AFTER_FINISH;
            } else if self.written() != written {
                deadline = Instant::now() + NO_CONTENT;
            }
        }
    }

    fn written(&self) -> usize {
        self.text.answer.len() + self.text.reasoning.len()
    }

    fn take(&mut self, chunk: &Value, on: OnProgress<'_>) -> Result<(), Failure> {
        let choice = &chunk["choices"][0];
        let reason = choice["finish_reason"].as_str().unwrap_or_default();
        // The Hermes gateway adds an error object to an answer that merely ran out of tokens.
        if let Some(failure) =
            embedded_error(chunk).or_else(|| embedded_error(choice)).filter(|_| reason != "length")
        {
            return Err(failure);
        }
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        let reasoning = delta["reasoning_content"].as_str().or(delta["reasoning"].as_str());
        self.write(reasoning.unwrap_or_default(), |text, piece| text.push_reasoning(piece, on))?;
        let content = &delta["content"];
        let parts = content.as_array().into_iter().flatten().filter_map(|part| part["text"].as_str());
        for part in content.as_str().into_iter().chain(parts) {
            self.write(part, |text, piece| text.push(piece, on))?;
        }
        self.take_usage(chunk.get("usage").unwrap_or(&choice["usage"]));
        self.finish = match reason {
            "" => self.finish,
            "length" | "max_tokens" | "model_length" => Some(Finish::Length),
            "sensitive" | "safety" | "prohibited_content" | "refusal" => Some(Finish::Filtered),
            // Gemini adds its cause, as in `content_filter: PROHIBITED_CONTENT`.
            _ if reason.starts_with("content_filter") => Some(Finish::Filtered),
            "error" | "network_error" | "abort" | "insufficient_system_resource" => return Err(Failure::Cut),
            _ => Some(Finish::Stop),
        };
        Ok(())
    }

    /// Stops a model that ignores its cap.
    fn write(&mut self, mut more: &str, push: impl Fn(&mut Splitter, &str)) -> Result<(), Failure> {
        while !more.is_empty() {
            let (piece, rest) = more.split_at(more.floor_char_boundary(PIECE));
            self.tokens += fewest_tokens(piece);
            if !(self.may_write)(self.tokens as usize) {
                return Err(Failure::Overran(self.tokens as usize));
            }
            push(&mut self.text, piece);
            more = rest;
        }
        Ok(())
    }

    fn take_usage(&mut self, usage: &Value) {
        let count = |name: &str| usage[name].as_u64().unwrap_or(0);
        let (input_tokens, shown) = (count("prompt_tokens"), count("completion_tokens"));
        // Gemini counts its thinking in the total alone.
        let output_tokens = shown.max(count("total_tokens").saturating_sub(input_tokens));
        if input_tokens > 0 || output_tokens > 0 {
            self.reported = Some(Usage {
                input_tokens,
                output_tokens,
                calls: 1,
                estimated: false,
                cost: usage["cost"].as_f64(),
            });
            self.reasoned_unseen = output_tokens > shown
                || usage["completion_tokens_details"]["reasoning_tokens"].as_u64() > Some(0);
        }
    }
}

pub(super) async fn show_loading<T>(
    may_be_loading: bool,
    on: OnProgress<'_>,
    work: impl Future<Output = T>,
) -> T {
    let mut work = std::pin::pin!(work);
    if may_be_loading {
        match timeout(SHOWN_AS_LOADING, &mut work).await {
            Ok(done) => return done,
            Err(_) => on(Progress::Loading),
        }
    }
    work.await
}
