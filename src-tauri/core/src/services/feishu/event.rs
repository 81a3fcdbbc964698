//! What Feishu pushes: a message, a pressed button, or news of a task.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;

use super::Button;
use crate::Moment;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Event {
    /// A person wrote to the bot directly.
    Message(Incoming),
    Press(Press),
    TaskChanged,
    Other,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Incoming {
    /// The same in a push, a repeated push and a listing.
    pub id: String,
    pub chat: String,
    pub sender: String,
    pub sent_at: Moment,
    /// None for a picture, a voice message and the like.
    pub text: Option<String>,
    /// Pictures or files came with the text.
    pub has_more: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Press {
    pub operator: String,
    /// The message that holds the card.
    pub message: String,
    pub button: Button,
}

impl Event {
    pub(super) fn parse(payload: &[u8]) -> Self {
        // What is not JSON names no type, and is acknowledged like any event that is not for us.
        let json: Value = serde_json::from_slice(payload).unwrap_or_default();
        let event = &json["event"];
        let known = match json["header"]["event_type"].as_str().unwrap_or_default() {
            "im.message.receive_v1" => Incoming::pushed(event).map(Self::Message),
            "card.action.trigger" => Press::of(event).map(Self::Press),
            kind => kind.starts_with("task").then_some(Self::TaskChanged),
        };
        known.unwrap_or(Self::Other)
    }
}

impl Press {
    fn of(event: &Value) -> Option<Self> {
        Some(Self {
            operator: event["operator"]["open_id"].as_str()?.to_owned(),
            message: event["context"]["open_message_id"].as_str().unwrap_or_default().to_owned(),
            button: Button::deserialize(&event["action"]["value"]).ok()?,
        })
    }
}

impl Incoming {
    fn pushed(event: &Value) -> Option<Self> {
        let (message, sender) = (&event["message"], &event["sender"]);
        (message["chat_type"] == "p2p" && sender["sender_type"] == "user").then_some(())?;
        let (chat, sender) = (message["chat_id"].as_str()?, &sender["sender_id"]["open_id"]);
        Self::new(message, chat, sender, &message["message_type"], &message["content"])
    }

    pub(super) fn listed(item: &Value, chat: &str) -> Option<Self> {
        (item["sender"]["sender_type"] == "user" && item["deleted"] != true).then_some(())?;
        Self::new(item, chat, &item["sender"]["id"], &item["msg_type"], &item["body"]["content"])
    }

    fn new(message: &Value, chat: &str, sender: &Value, kind: &Value, content: &Value) -> Option<Self> {
        // Content that is not JSON has no text, which the sender is told.
        let content: Value = content.as_str().and_then(|json| json.parse().ok()).unwrap_or_default();
        let (text, has_more) = match kind.as_str() {
            Some("text") => (content["text"].as_str().map(plain_links), false),
            Some("post") => post(&content),
            _ => (None, false),
        };
        let named = text.map(|text| with_names(text, &message["mentions"]).trim().to_owned());
        Some(Self {
            id: message["message_id"].as_str()?.to_owned(),
            chat: chat.to_owned(),
            sender: sender.as_str()?.to_owned(),
            sent_at: created(message)?,
            text: named.filter(|text| !text.is_empty()),
            has_more,
        })
    }
}

pub(super) fn created(message: &Value) -> Option<Moment> {
    message["create_time"].as_str()?.parse().ok().map(Moment)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map(Vec::as_slice).unwrap_or_default()
}

fn link(text: &str, address: &str) -> String {
    if address.contains(text) { address.to_owned() } else { format!("{text} {address}") }
}

fn plain_links(text: &str) -> String {
    static LINK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\[([^\[\]]*)\]\((https?://[^\s()]+)\)").expect("a valid pattern"));
    LINK.replace_all(text, |found: &Captures| link(&found[1], &found[2])).into_owned()
}

/// Rich text as its title and lines, and whether it holds more than text.
fn post(content: &Value) -> (Option<String>, bool) {
    let mut has_more = false;
    let mut lines = Vec::from_iter(content["title"].as_str().map(str::to_owned));
    for line in items(&content["content"]) {
        let mut text = String::new();
        for node in items(line) {
            let field = |name: &str| node[name].as_str().unwrap_or_default();
            match field("tag") {
                "a" => text += &link(field("text"), field("href")),
                "at" => text += &format!("@{}", field("user_name")),
                "img" | "media" => has_more = true,
                _ => text += field("text"),
            }
        }
        lines.push(text);
    }
    (Some(lines.join("\n")), has_more)
}

/// From the last, so that `@_user_1` does not take the start of `@_user_10`.
fn with_names(text: String, mentions: &Value) -> String {
    items(mentions).iter().rev().fold(text, |text, mention| {
        match (mention["key"].as_str(), mention["name"].as_str()) {
            (Some(key), Some(name)) if !key.is_empty() => text.replace(key, &format!("@{name}")),
            _ => text,
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_message_becomes_the_text_that_was_typed() {
        let post = json!({ "title": "Trip", "content": [
            [{ "tag": "text", "text": "see " }, { "tag": "a", "text": "map", "href": "https://a.example/x" }],
            [{ "tag": "img", "image_key": "k" }, { "tag": "at", "user_name": "Lin" }],
        ]});
        for (kind, content, text, has_more) in [
            ("text", json!({ "text": " ask @_user_1 " }), Some("ask @Lin"), false),
            ("text", json!({ "text": "[a.example](https://a.example)" }), Some("https://a.example"), false),
            ("post", post, Some("Trip\nsee map https://a.example/x\n@Lin"), true),
            ("audio", json!({ "file_key": "k" }), None, false),
            ("text", json!({ "text": " " }), None, false),
        ] {
            let item = json!({
                "message_id": "om_1", "create_time": "5", "msg_type": kind, "body": { "content": content.to_string() },
                "sender": { "id": "ou_1", "sender_type": "user" }, "mentions": [{ "key": "@_user_1", "name": "Lin" }],
            });
            let message = Incoming::listed(&item, "oc_1").unwrap();
            assert_eq!((message.text.as_deref(), message.has_more), (text, has_more));
        }
        assert_eq!(Event::parse(b"\xff"), Event::Other);
    }
}
