//! A group's custom bot: one POST to a secret address, signed if the bot asks for it.

use base64::{Engine, engine::general_purpose::STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::json;
use sha2::Sha256;

use super::{Refusal, reply};
use crate::{Moment, redact::Secret, services::http::Endpoint};

pub(super) struct Webhook {
    pub url: Secret,
    pub secret: Option<Secret>,
    pub keyword: String,
}

impl Webhook {
    pub(super) async fn send(&self, endpoint: &Endpoint, text: &str, now: Moment) -> Result<(), Refusal> {
        let text =
            if text.contains(&self.keyword) { text.to_owned() } else { format!("{text}\n{}", self.keyword) };
        let mut body = json!({ "msg_type": "text", "content": { "text": text } });
        if let Some(secret) = &self.secret {
            let timestamp = now.timestamp().as_second();
            body["timestamp"] = timestamp.to_string().into();
            body["sign"] = sign(timestamp, secret.expose()).into();
        }
        let request = endpoint.client.post(endpoint.url.clone()).json(&body);
        reply::exchange(endpoint, request, now).await.map(drop)
    }
}

/// The secret goes in the key, and the signed message is empty.
pub(super) fn sign(timestamp: i64, secret: &str) -> String {
    let key = format!("{timestamp}\n{secret}");
    let mac = Hmac::<Sha256>::new_from_slice(key.as_bytes()).expect("HMAC takes a key of any length");
    STANDARD.encode(mac.finalize().into_bytes())
}
