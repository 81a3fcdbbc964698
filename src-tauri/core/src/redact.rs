//! A type for keys and tokens that cannot be shown, and the hiding of their values in any text.

use std::{
    fmt,
    sync::{PoisonError, RwLock},
};

/// Shorter values, like the `none` that local servers take as a key, also occur in ordinary text.
const SHORTEST_REDACTED: usize = 8;

static KNOWN: RwLock<Vec<String>> = RwLock::new(Vec::new());

/// A value that can be neither printed nor serialised. Making one also hides it in errors and the log.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Secret(String);

impl Secret {
    pub(crate) fn new(value: &str) -> Self {
        let value = value.trim();
        // The credential of a webhook URL is its last segment, which servers quote on its own.
        let last_segment = value.starts_with("http").then(|| value.rsplit('/').next()).flatten();
        let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
        for text in [Some(value), last_segment].into_iter().flatten() {
            if text.len() >= SHORTEST_REDACTED && !known.iter().any(|other| other == text) {
                known.push(text.to_owned());
            }
        }
        known.sort_by_key(|text| std::cmp::Reverse(text.len()));
        Self(value.to_owned())
    }

    pub(crate) fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[hidden]")
    }
}

/// Replaces every secret that this process has seen.
pub(crate) fn redact(text: &str) -> String {
    let known = KNOWN.read().unwrap_or_else(PoisonError::into_inner);
    known.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "[hidden]"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_webhook_is_hidden_whole_and_by_its_token() {
        let hook = Secret::new("https://hooks.example/bot/0f3c9a7e-token");
        let text = format!("{hook:?} {} 0f3c9a7e-token", hook.expose());
        assert_eq!(redact(&text), "[hidden] [hidden] [hidden]");
    }
}
