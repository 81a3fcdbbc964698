//! Asks an endpoint how large a model's window is and how many calls it serves at once.
//!
//! No server has all of these routes, so a request that fails only means that nothing is learned from it. The
//! call that follows reports any real fault.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use url::Url;

use super::{
    connection::{Connection, Failure},
    gate::Unavailable,
    listing::{Listed, entries},
};

const PATIENCE: Duration = Duration::from_secs(4);
const TIME_TO_LOAD: Duration = Duration::from_secs(600);
/// The least that Ollama and LM Studio give a model.
const WINDOW_ON_DEMAND: usize = 4096;
/// The Hermes gateway refuses to run a model with less.
const WINDOW_OF_HERMES: usize = 64_000;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Probe {
    pub window: Option<usize>,
    pub largest_cap: Option<usize>,
    pub slots: Option<usize>,
    pub reasons: bool,
    /// The server is not up or the model not loaded, so it is worth asking again soon.
    pub provisional: bool,
    pub is_llama: bool,
}

impl Connection {
    /// A server's own routes lie beside `/v1`.
    fn beside(&self, path: &str) -> Url {
        let mut url = self.endpoint.url.clone();
        url.set_path(&format!("{}/{path}", self.endpoint.url.path().trim_end_matches("/v1")));
        url
    }

    async fn get(&self, url: Url) -> Result<Value, Failure> {
        self.json(self.request(Method::GET, url).timeout(PATIENCE)).await
    }

    async fn post(&self, url: Url, body: Value, patience: Duration) -> Value {
        self.json(self.request(Method::POST, url).json(&body).timeout(patience)).await.unwrap_or_default()
    }
}

impl Probe {
    pub(super) async fn of(connection: &Connection, name: &str) -> Self {
        let list = || connection.get(connection.endpoint.join("models"));
        if !connection.is_local() {
            return Self::from_list(&list().await.unwrap_or_default(), name);
        }
        let beside = |path: &str| connection.get(connection.beside(path));
        let (list, llama, ollama, studio) = loop {
            let answers = tokio::join!(list(), beside("props"), beside("api/ps"), beside("api/v0/models"));
            let is_loading = |failure: &Failure| failure.unavailable() == Some(Unavailable::Loading);
            if !answers.0.as_ref().is_err_and(is_loading) && !answers.1.as_ref().is_err_and(is_loading) {
                break answers;
            }
            if !connection.gate.pause(Unavailable::Loading, None, None) {
                return Self::loaded(None);
            }
            connection.gate.cool_down(&|_| {}).await;
        };
        if matches!(&list, Err(Failure::Http(fault)) if !fault.may_have_arrived()) {
            return Self { provisional: true, ..Self::default() };
        }
        let listed = Self::from_list(&list.unwrap_or_default(), name);
        let native = if let Some(llama) = Self::from_llama(&llama.unwrap_or_default()) {
            llama
        } else if let Some(ollama) = Self::from_ollama(&ollama.unwrap_or_default(), name) {
            ollama.with_ollama_loaded(connection, name).await
        } else if let Some(studio) = Self::from_studio(&studio.unwrap_or_default(), name) {
            studio.with_studio_loaded(connection, name).await
        } else {
            return listed;
        };
        match native.provisional && listed.window.is_some() {
            true => listed,
            false => Self { window: native.window.or(listed.window), ..native },
        }
    }

    /// Ollama settles a model's window as it loads it. The trained size holds only for a model in its cloud.
    async fn with_ollama_loaded(mut self, connection: &Connection, name: &str) -> Self {
        let shown = connection.post(connection.beside("api/show"), json!({ "model": name }), PATIENCE).await;
        if name.ends_with(":cloud") || name.ends_with("-cloud") || shown["remote_host"].is_string() {
            let mut facts = shown["model_info"].as_object().into_iter().flatten();
            let window = facts.find(|(key, _)| key.ends_with(".context_length")).and_then(|(_, it)| size(it));
            return Self { window, reasons: true, ..Self::default() };
        }
        if self.provisional {
            let load = json!({ "model": name, "messages": [], "stream": false });
            connection.post(connection.beside("api/chat"), load, TIME_TO_LOAD).await;
            let running = connection.get(connection.beside("api/ps")).await.unwrap_or_default();
            self = Self::from_ollama(&running, name).unwrap_or(self);
        }
        Self {
            reasons: shown["capabilities"].as_array().is_some_and(|all| all.contains(&json!("thinking"))),
            ..self
        }
    }

    /// LM Studio loads a model for the first call to it.
    async fn with_studio_loaded(self, connection: &Connection, name: &str) -> Self {
        if !self.provisional {
            return self;
        }
        let call =
            json!({ "model": name, "messages": [{ "role": "user", "content": "OK" }], "max_tokens": 1 });
        connection.post(connection.endpoint.join("chat/completions"), call, TIME_TO_LOAD).await;
        let list = connection.get(connection.beside("api/v0/models")).await.unwrap_or_default();
        Self::from_studio(&list, name).unwrap_or(self)
    }

    fn from_list(list: &Value, name: &str) -> Self {
        let only = entries(list).next().filter(|_| entries(list).count() == 1);
        let is_ours = |entry: &&Value| entry["id"].as_str().is_some_and(|id| Listed::is_named(id, name));
        let Some(entry) = entries(list).find(is_ours).or(only) else { return Self::default() };
        if entry["owned_by"] == "hermes" || entry["id"] == "hermes-agent" {
            return Self { window: Some(WINDOW_OF_HERMES), slots: Some(5), ..Self::default() };
        }
        let first = |places: &[&str]| places.iter().find_map(|place| size(entry.pointer(place)?));
        Self {
            window: first(&[
                "/meta/n_ctx",
                "/max_model_len",
                "/context_length",
                "/context_window",
                "/max_context_length",
            ]),
            largest_cap: first(&[
                "/max_output_tokens",
                "/max_completion_tokens",
                "/top_provider/max_completion_tokens",
            ]),
            reasons: entry["supports_reasoning"] == true || entry["effort"].is_object(),
            ..Self::default()
        }
    }

    fn from_llama(props: &Value) -> Option<Self> {
        let (window, slots) =
            (size(&props["default_generation_settings"]["n_ctx"]), size(&props["total_slots"]));
        window.or(slots).map(|_| Self {
            window,
            slots,
            is_llama: props["default_generation_settings"].is_object(),
            ..Self::default()
        })
    }

    fn from_ollama(running: &Value, name: &str) -> Option<Self> {
        let is_ours = |model: &&Value| {
            [&model["name"], &model["model"]]
                .iter()
                .filter_map(|known| known.as_str())
                .any(|known| Listed::is_named(known, name))
        };
        let model = running["models"].as_array()?.iter().find(is_ours);
        Some(Self::loaded(model.and_then(|model| size(&model["context_length"]))))
    }

    fn from_studio(list: &Value, name: &str) -> Option<Self> {
        let model = entries(list).find(|entry| entry["id"] == name && entry["state"].is_string())?;
        Some(Self::loaded(size(&model["loaded_context_length"])))
    }

    fn loaded(window: Option<usize>) -> Self {
        Self { window: window.or(Some(WINDOW_ON_DEMAND)), provisional: window.is_none(), ..Self::default() }
    }
}

fn size(value: &Value) -> Option<usize> {
    value.as_u64().filter(|size| (1..100_000_000).contains(size)).map(|size| size as usize)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn ollama_and_lm_studio_give_the_loaded_window_and_a_small_one_until_then() {
        let ollama = json!({ "models": [{ "name": "qwen3:latest", "context_length": 16384 }] });
        let studio = json!({ "data": [
            { "id": "qwen3", "state": "loaded", "max_context_length": 131072, "loaded_context_length": 16384 },
            { "id": "other", "state": "not-loaded", "max_context_length": 131072 },
        ] });
        for (name, window, provisional) in [("qwen3", 16384, false), ("other", WINDOW_ON_DEMAND, true)] {
            let expected = Some(Probe { window: Some(window), provisional, ..Probe::default() });
            assert_eq!(Probe::from_ollama(&ollama, name), expected);
            assert_eq!(Probe::from_studio(&studio, name), expected);
        }
        let neither = json!({ "error": "Unexpected endpoint" });
        assert_eq!(Probe::from_ollama(&neither, "qwen3").or(Probe::from_studio(&neither, "qwen3")), None);
    }
}
