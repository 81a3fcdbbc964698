//! Asks an endpoint how large a model's window is and how many calls it serves at once. Any answer will do.

use std::time::Duration;

use reqwest::Method;
use serde_json::Value;

use super::connection::{Connection, Failure, entries};

const PATIENCE: Duration = Duration::from_secs(4);
/// What Ollama and LM Studio give a model that they load on demand.
const WINDOW_ON_DEMAND: usize = 4096;
/// The Hermes gateway refuses to run a model with less.
const WINDOW_OF_HERMES: usize = 64_000;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Probe {
    pub window: Option<usize>,
    pub slots: Option<usize>,
    /// The server is not up or the model not loaded, so it is worth asking again soon.
    pub provisional: bool,
    pub is_llama: bool,
}

impl Probe {
    pub(super) async fn of(connection: &Connection, name: &str) -> Self {
        let get = |url| connection.json(connection.request(Method::GET, url).timeout(PATIENCE));
        let list = get(connection.endpoint.join("models"));
        if !connection.is_local() {
            return Self::from_list(&list.await.unwrap_or_default(), name);
        }
        let beside = |path: &str| {
            let mut url = connection.endpoint.url.clone();
            url.set_path(&format!("{}/{path}", connection.endpoint.url.path().trim_end_matches("/v1")));
            get(url)
        };
        let (list, llama, ollama, studio) =
            tokio::join!(list, beside("props"), beside("api/ps"), beside("api/v0/models"));
        if [&list, &llama].iter().any(|answer| answer.as_ref().is_err_and(Failure::is_loading)) {
            return Self::loaded(None);
        }
        if matches!(&list, Err(Failure::Http(fault)) if !fault.may_have_arrived()) {
            return Self { provisional: true, ..Self::default() };
        }
        let listed = Self::from_list(&list.unwrap_or_default(), name);
        let native = Self::from_llama(&llama.unwrap_or_default())
            .or_else(|| Self::from_ollama(&ollama.unwrap_or_default(), name))
            .or_else(|| Self::from_studio(&studio.unwrap_or_default(), name));
        match native {
            Some(native) if !(native.provisional && listed.window.is_some()) => {
                Self { window: native.window.or(listed.window), ..native }
            }
            _ => listed,
        }
    }

    fn from_list(list: &Value, name: &str) -> Self {
        let only = entries(list).next().filter(|_| entries(list).count() == 1);
        let Some(entry) = entries(list).find(|entry| entry["id"] == name).or(only) else {
            return Self::default();
        };
        if entry["owned_by"] == "hermes" || entry["id"] == "hermes-agent" {
            return Self { window: Some(WINDOW_OF_HERMES), slots: Some(5), ..Self::default() };
        }
        let places = ["/meta/n_ctx", "/max_model_len", "/context_length", "/context_window"];
        Self { window: places.iter().find_map(|place| size(entry.pointer(place)?)), ..Self::default() }
    }

    fn from_llama(props: &Value) -> Option<Self> {
        let (window, slots) =
            (size(&props["default_generation_settings"]["n_ctx"]), size(&props["total_slots"]));
        window.or(slots).map(|_| Self {
            window,
            slots,
            provisional: false,
            is_llama: props["default_generation_settings"].is_object(),
        })
    }

    fn from_ollama(running: &Value, name: &str) -> Option<Self> {
        let is_ours = |model: &&Value| {
            [&model["name"], &model["model"]]
                .iter()
                .filter_map(|known| known.as_str())
                .any(|known| known == name || known.strip_suffix(":latest") == Some(name))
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
