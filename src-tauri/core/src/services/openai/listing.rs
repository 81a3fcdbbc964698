//! The endpoint's own list of models. No name is built in, since names retire.

use jiff::civil::Date;
use reqwest::Method;
use serde_json::Value;

use super::{
    ModelFault,
    connection::{Connection, Failure},
};
use crate::{
    Error, Result,
    services::{http, refusal::Refusal},
};

/// Lists mix every kind of model, and only a part of the name tells them apart.
const EMBEDDERS: [&str; 5] = ["embed", "bge", "minilm", "gte", "e5"];
const OTHER_KINDS: [&str; 17] = [
    "asr",
    "audio",
    "babbage",
    "dall",
    "davinci",
    "image",
    "live",
    "moderation",
    "ocr",
    "realtime",
    "rerank",
    "sora",
    "speech",
    "transcribe",
    "tts",
    "veo",
    "whisper",
];
const MOST_NAMES_SHOWN: usize = 30;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Listed {
    pub name: String,
    /// When the provider will stop serving it.
    pub shutdown: Option<Date>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Chat,
    Embedding,
}

impl Listed {
    /// Ollama adds `:latest` to a name, and Gemini puts `models/` before it.
    pub(super) fn is_named(listed: &str, name: &str) -> bool {
        [Some(listed), listed.strip_suffix(":latest"), listed.strip_prefix("models/")].contains(&Some(name))
    }

    fn is(&self, kind: Kind) -> bool {
        let name = self.name.to_lowercase();
        let has = |words: &[&str]| {
            name.split(|c: char| !c.is_alphanumeric())
                .any(|part| words.iter().any(|word| part.starts_with(word)))
        };
        !has(&OTHER_KINDS) && has(&EMBEDDERS) == (kind == Kind::Embedding)
    }
}

impl Connection {
    /// Empty where the endpoint has no list.
    pub(super) async fn listed_or_none(&self) -> Result<Vec<Listed>> {
        match self.listed().await {
            Err(error) if matches!(error.fault(), Some(ModelFault::NotFound { .. })) => Ok(Vec::new()),
            listed => listed,
        }
    }

    pub(super) async fn listed(&self) -> Result<Vec<Listed>> {
        let mut retries = 0;
        loop {
            match self.listed_once().await {
                Ok(listed) => return Ok(listed),
                Err(failure) => self.recover(failure, &mut retries, None, &|_| {}).await?,
            }
        }
    }

    pub(super) async fn listed_once(&self) -> Result<Vec<Listed>, Failure> {
        let request = self.request(Method::GET, self.endpoint.join("models")).timeout(http::TIMEOUT);
        let model = |entry: &Value| {
            // A date of another form only goes without its warning.
            let shutdown = entry["shutdown_date"].as_str().and_then(|date| date.get(..10)?.parse().ok());
            Some(Listed { name: entry["id"].as_str()?.to_owned(), shutdown })
        };
        Ok(entries(&self.json(request).await?).filter_map(model).collect())
    }

    /// For settings that name no model.
    pub(super) async fn default_model(&self, kind: Kind) -> Result<String> {
        let listed = self.listed_or_none().await?;
        let best = in_order(&listed, kind).first().map(|model| model.name.clone());
        best.ok_or_else(|| ModelFault::NoName { host: self.endpoint.host() }.into())
    }

    /// The error for a refused name, with the names that the endpoint does list.
    pub(super) async fn unknown_name(&self, refusal: &Refusal, kind: Kind) -> Error {
        // The refusal is reported whether or not there is a list to add to it.
        let listed = self.listed_once().await.unwrap_or_default();
        let cause = match listed.is_empty() {
            true => refusal.message.clone(),
            false => format!("{} (/models: {})", refusal.message, names(&listed, kind)),
        };
        ModelFault::NotFound { host: self.endpoint.host(), cause }.into()
    }
}

/// As the endpoint lists them, but those of `kind` first, and of these the ones that are not about to end.
fn in_order(listed: &[Listed], kind: Kind) -> Vec<&Listed> {
    let mut models: Vec<&Listed> = listed.iter().collect();
    let is_guess = |model: &Listed| kind == Kind::Embedding && !model.name.to_lowercase().contains("embed");
    models.sort_by_key(|model| (!model.is(kind), model.shutdown.is_some(), is_guess(model)));
    models
}

/// The names to choose from, short enough for a message.
pub(super) fn names(listed: &[Listed], kind: Kind) -> String {
    let names = in_order(listed, kind).into_iter().map(|model| model.name.as_str()).take(MOST_NAMES_SHOWN);
    names.chain((listed.len() > MOST_NAMES_SHOWN).then_some("…")).collect::<Vec<_>>().join(", ")
}

/// The entries of a model list.
pub(super) fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list["data"].as_array().or(list.as_array()).into_iter().flatten()
}

pub(super) fn refuses_the_name(refusal: &Refusal) -> bool {
    let words = [
        "model_not_found",
        "model not exist",
        "does not exist",
        "not found the model",
        "supported api model names",
        "invalid model",
        "not a valid model",
        "unknown model",
        "decommissioned",
        "模型不存在",
    ];
    refusal.status == 404 || matches!(refusal.status, 400 | 422) && refusal.mentions(&words)
}
