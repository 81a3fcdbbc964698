//! Turns short texts into vectors.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};

use super::{
    ModelFault, clip_to_tokens,
    connection::{Connection, Failure},
    listing::{self, Kind},
};
use crate::Result;

/// The smallest limit among the common services.
const BATCH: usize = 10;
/// Small embedders read 512 tokens.
const LONGEST_INPUT: usize = 400;
const SHORTEST_CLIP: usize = 50;
const TIMEOUT: Duration = Duration::from_secs(180);

#[derive(Clone)]
pub(crate) struct Embedder {
    connection: Connection,
    name: String,
}

impl Embedder {
    pub(super) fn new(connection: Connection, name: String) -> Self {
        Self { connection, name }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// One vector for each text, in order. Only the start of a long text counts.
    pub(crate) async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        let mut vectors = Vec::with_capacity(texts.len());
        for batch in texts.chunks(BATCH) {
            vectors.extend(self.embed_batch(batch).await?);
        }
        Ok(vectors)
    }

    async fn embed_batch(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        let connection = &self.connection;
        let (mut retries, mut longest) = (0, LONGEST_INPUT);
        loop {
            let slot = connection.gate.enter(if connection.is_local() { 1 } else { 4 }, &|_| {}).await;
            // An empty string fails the whole batch.
            let input = texts
                .iter()
                .map(|text| if text.trim().is_empty() { "-" } else { clip_to_tokens(text, longest) });
            let body = json!({ "model": self.name, "input": input.collect::<Vec<_>>() });
            let request = connection.request(Method::POST, connection.endpoint.join("embeddings"));
            match connection.json(request.json(&body).timeout(TIMEOUT)).await {
                Ok(answer) => {
                    slot.answered();
                    let fault = || ModelFault::BadEmbeddings { host: connection.endpoint.host() }.into();
                    return vectors(&answer, texts.len()).ok_or_else(fault);
                }
                Err(Failure::Refused(refusal))
                    if longest > SHORTEST_CLIP
                        && refusal.status != 429
                        && refusal.mentions(&["too large", "too long", "context"]) =>
                {
                    longest /= 2;
                }
                Err(Failure::Refused(refusal)) if listing::refuses_the_name(&refusal) => {
                    return Err(connection.unknown_name(&refusal, Kind::Embedding).await);
                }
                Err(failure) => connection.recover(failure, &mut retries, Some(slot), &|_| {}).await?,
            }
        }
    }
}

fn vectors(answer: &Value, count: usize) -> Option<Vec<Vec<f32>>> {
    let mut items: Vec<&Value> = answer["data"].as_array()?.iter().collect();
    items.sort_by_key(|item| item["index"].as_u64());
    let vector = |item: &Value| {
        item["embedding"].as_array()?.iter().map(|number| Some(number.as_f64()? as f32)).collect()
    };
    let vectors: Vec<Vec<f32>> = items.into_iter().map(vector).collect::<Option<_>>()?;
    let is_sound = |vector: &Vec<f32>| !vector.is_empty() && vector.len() == vectors[0].len();
    (vectors.len() == count && vectors.iter().all(is_sound)).then_some(vectors)
}
