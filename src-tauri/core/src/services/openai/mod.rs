//! The client for any OpenAI-compatible endpoint: streamed text, JSON answers and embeddings.

mod call;
mod check;
mod connection;
mod dialect;
mod embed;
mod fault;
mod gate;
pub(crate) mod json;
mod listing;
mod model;
mod probe;
mod reply;
#[cfg(test)]
mod tests;
mod think;
mod tokens;
mod usage;

use std::{
    collections::HashMap,
    ops::RangeInclusive,
    sync::{Arc, Mutex},
    time::Duration,
};

use connection::Connection;
pub(crate) use embed::Embedder;
use gate::Gate;
use listing::Kind;

pub(crate) use fault::is_moderated;
pub(crate) use fault::{ModelFault, is_overflow};
use model::Knowledge;
pub(crate) use model::Model;
pub(super) use tokens::fewest_tokens;
pub(crate) use tokens::{clip_to_tokens, estimate_tokens};
pub use usage::Usage;

use super::Service;
use crate::{Result, context::Context, sync::lock};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Prompt {
    pub system: String,
    pub user: String,
    /// For the answer alone. A model that reasons is given more.
    pub max_tokens: u32,
}

#[derive(Debug, Clone)]
pub(crate) struct Answer<T> {
    pub value: T,
    /// Of every request made for it, with continuations and repairs.
    pub usage: Usage,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Progress {
    /// Behind other calls to the same endpoint.
    Queued,
    /// A local server is loading the model or reading the prompt.
    Loading,
    /// Pausing before another try.
    Waiting(Duration),
    Reasoning(String),
    Delta(String),
    /// Every `Delta` so far is taken back.
    Retract,
}

pub(crate) type OnProgress<'a> = &'a (dyn Fn(Progress) + Send + Sync + 'a);

/// What one answer may cost, with its continuations, repairs and reasoning.
pub(crate) trait Allowance: Send + Sync {
    /// Asked before each request: how long its answer may be, after `spent` and a prompt of `prompt` tokens.
    fn grant(&self, spent: &Usage, prompt: usize, answer: RangeInclusive<usize>) -> Result<usize>;
}

#[derive(Clone)]
pub(crate) struct Models {
    context: Context,
    /// By section and base URL.
    gates: Arc<Mutex<HashMap<String, Arc<Gate>>>>,
    /// By base URL and model name.
    knowledge: Arc<Mutex<HashMap<String, Arc<Knowledge>>>>,
}

impl Models {
    pub(crate) fn new(context: Context) -> Self {
        Self { context, gates: Arc::default(), knowledge: Arc::default() }
    }

    /// The chat model, if an endpoint is set. `name` replaces the name in the settings.
    pub(crate) async fn chat(&self, name: Option<&str>) -> Result<Option<Model>> {
        let Some(connection) = self.connect(Service::Model).await? else { return Ok(None) };
        let settings = self.context.settings().await?.model;
        let name = match name.map(str::trim).filter(|name| !name.is_empty()).unwrap_or(&settings.name) {
            "" => connection.default_model(Kind::Chat).await?,
            name => name.to_owned(),
        };
        let key = format!("{} {name}", connection.endpoint.url);
        let knowledge = lock(&self.knowledge).entry(key).or_default().clone();
        Ok(Some(Model::new(connection, name, settings, knowledge)))
    }

    pub(crate) async fn embedder(&self) -> Result<Option<Embedder>> {
        let Some(connection) = self.connect(Service::Embedding).await? else { return Ok(None) };
        let name = match self.context.settings().await?.embedding.name {
            name if name.is_empty() => connection.default_model(Kind::Embedding).await?,
            name => name,
        };
        Ok(Some(Embedder::new(connection, name)))
    }

    /// The models that the chat or the embedding endpoint offers; none if it is not set.
    pub(crate) async fn list(&self, service: Service) -> Result<Vec<String>> {
        let Some(connection) = self.connect(service).await? else { return Ok(Vec::new()) };
        let mut names: Vec<String> = connection.listed().await?.into_iter().map(|model| model.name).collect();
        names.sort_by_key(|name| name.to_lowercase());
        Ok(names)
    }

    async fn connect(&self, service: Service) -> Result<Option<Connection>> {
        let settings = self.context.settings().await?;
        let (section, address, proxy) = match service {
            Service::Embedding => ("embedding", settings.embedding.base_url, settings.embedding.proxy),
            _ => ("model", settings.model.base_url, settings.model.proxy),
        };
        if address.is_empty() {
            return Ok(None);
        }
        let endpoint = connection::endpoint(&format!("{section}.base_url"), &address, &proxy).await?;
        let key = self.context.secret(&format!("{section}.api_key")).await?;
        let gate = lock(&self.gates).entry(format!("{section} {}", endpoint.url)).or_default().clone();
        Ok(Some(Connection { endpoint, key, gate, clock: self.context.clock.clone() }))
    }
}

/// Fills each `{{name}}` of a prompt file in one pass, so that braces inside a value stay as they are.
pub(crate) fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split("{{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let filled = piece
            .split_once("}}")
            .and_then(|(name, rest)| Some([values.iter().find(|(known, _)| *known == name)?.1, rest]));
        text.extend(filled.unwrap_or(["{{", piece]));
    }
    text
}
