//! An app bot's messages: sending, answering, changing a card, and listing a chat.

use reqwest::Method;
use serde_json::{Value, json};

use super::{App, Card, Incoming, Refusal, app::segment};
use crate::{Moment, text::short_hash};

const RECALLED: i64 = 230011;

/// Where a message has arrived. Both are empty if Feishu did not say.
#[derive(Debug, Clone)]
pub(crate) struct Posted {
    pub message: String,
    pub chat: String,
}

/// One page of a chat, oldest first.
pub(crate) struct Page {
    /// What people wrote and have not recalled.
    pub messages: Vec<Incoming>,
    /// Of any message, by Feishu's clock.
    pub newest: Option<Moment>,
    pub next: Option<String>,
}

impl App {
    pub(super) async fn send_text(&self, to: &str, text: &str, identity: &str) -> Result<Posted, Refusal> {
        self.send(to, envelope("text", &json!({ "text": text }), identity)).await
    }

    /// A message is shown once, however often it is sent with the same `identity` within an hour.
    pub(crate) async fn send_card(&self, to: &str, card: &Card, identity: &str) -> Result<Posted, Refusal> {
        self.send(to, envelope("interactive", &card.json(), identity)).await
    }

    /// Answers `message`, or writes plainly `to` its sender if that was recalled.
    pub(crate) async fn reply(
        &self,
        message: &str,
        to: &str,
        card: &Card,
        identity: &str,
    ) -> Result<Posted, Refusal> {
        let body = envelope("interactive", &card.json(), identity);
        let path = format!("im/v1/messages/{}/reply", segment(message));
        match self.call(Method::POST, &path, &[], Some(body.clone())).await {
            Err(refusal) if refusal.is_code(RECALLED) => self.send(to, body).await,
            answer => answer.map(|data| posted(&data)),
        }
    }

    /// Works for 14 days after the card was sent.
    pub(crate) async fn update_card(&self, message: &str, card: &Card) -> Result<(), Refusal> {
        let path = format!("im/v1/messages/{}", segment(message));
        let body = json!({ "content": card.json().to_string() });
        self.call(Method::PATCH, &path, &[], Some(body)).await.map(drop)
    }

    pub(crate) async fn list(&self, chat: &str, from: Moment, page: Option<&str>) -> Result<Page, Refusal> {
        let start = (from.0 / 1000).to_string();
        let mut query = vec![
            ("container_id_type", "chat"),
            ("container_id", chat),
            ("start_time", start.as_str()),
            ("page_size", "50"),
        ];
        query.extend(page.map(|page| ("page_token", page)));
        let data = self.call(Method::GET, "im/v1/messages", &query, None).await?;
        let items = data["items"].as_array().map(Vec::as_slice).unwrap_or_default();
        Ok(Page {
            messages: items.iter().filter_map(|item| Incoming::listed(item, chat)).collect(),
            newest: items.iter().filter_map(super::event::created).max(),
            next: data["page_token"]
                .as_str()
                .filter(|next| data["has_more"] == true && Some(*next) != page)
                .map(str::to_owned),
        })
    }

    async fn send(&self, to: &str, mut body: Value) -> Result<Posted, Refusal> {
        body["receive_id"] = to.into();
        let query = [("receive_id_type", id_type(to))];
        Ok(posted(&self.call(Method::POST, "im/v1/messages", &query, Some(body)).await?))
    }
}

fn envelope(kind: &str, content: &Value, identity: &str) -> Value {
    json!({ "msg_type": kind, "content": content.to_string(), "uuid": short_hash(identity, 16) })
}

fn posted(data: &Value) -> Posted {
    let text = |name: &str| data[name].as_str().unwrap_or_default().to_owned();
    Posted { message: text("message_id"), chat: text("chat_id") }
}

fn id_type(recipient: &str) -> &'static str {
    match recipient.get(..3) {
        _ if recipient.contains('@') => "email",
        Some("ou_") => "open_id",
        Some("on_") => "union_id",
        Some("oc_") => "chat_id",
        _ => "user_id",
    }
}
