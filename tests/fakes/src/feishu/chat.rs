//! The chats between people and the app bot: messages both ways, cards, their buttons, and the listing.

use std::collections::HashMap;

use axum::{
    Json,
    extract::{Path, Query, State},
    http::HeaderMap,
    response::Response,
};
use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

use super::{APP_ID, Bots, FakeFeishu, Shared, answer, invalid, now, reply, show};

/// Smaller than any client asks for, so that paging is tried.
const PAGE: usize = 3;
const SEND: &str = "im:message:send_as_bot";

#[derive(Debug, Clone)]
pub struct ChatMessage {
    pub id: String,
    /// The person whose chat with the bot this is.
    pub person: String,
    pub from_bot: bool,
    pub kind: String,
    pub content: Value,
    /// In milliseconds.
    pub sent_at: i64,
    pub replies_to: Option<String>,
    pub is_recalled: bool,
}

impl ChatMessage {
    /// A card's title and texts, one a line.
    pub fn text(&self) -> String {
        let title = &self.content["header"]["title"]["content"];
        let texts = self.elements().filter(|it| it["tag"] == "div").map(|it| &it["text"]["content"]);
        let lines = [&self.content["text"], title].into_iter().chain(texts).filter_map(Value::as_str);
        Vec::from_iter(lines).join("\n")
    }

    pub fn buttons(&self) -> Vec<&str> {
        self.elements()
            .filter(|it| it["tag"] == "button")
            .filter_map(|it| it["text"]["content"].as_str())
            .collect()
    }

    fn elements(&self) -> impl Iterator<Item = &Value> {
        self.content["body"]["elements"].as_array().into_iter().flatten()
    }

    fn chat(&self) -> String {
        format!("oc_{}", self.person)
    }
}

impl FakeFeishu {
    /// The bot's cards as they are now, oldest first.
    pub fn cards(&self) -> Vec<ChatMessage> {
        self.bots().chat.iter().filter(|it| it.kind == "interactive").cloned().collect()
    }

    /// Waits for a card that shows `text`, and gives the latest such.
    #[track_caller]
    pub fn card_with(&self, text: &str) -> ChatMessage {
        crate::eventually(&format!("a card with {text:?}"), || {
            self.cards().into_iter().rfind(|it| it.text().contains(text))
        })
    }

    /// Puts a person's message in their chat, and pushes nothing.
    pub fn write(&self, person: &str, kind: &str, content: Value, sent_at: i64) -> ChatMessage {
        let message = ChatMessage { from_bot: false, sent_at, ..from_bot(person, kind, content) };
        self.bots().post(message)
    }

    /// Writes a text now and pushes it. With no connection, the push is lost.
    pub fn say(&self, person: &str, text: &str) -> ChatMessage {
        let message = self.write(person, "text", json!({ "text": text }), now());
        self.announce(&message, "p2p");
        message
    }

    /// Pushes a message until it is acknowledged, and gives the number of pushes that took.
    pub fn announce(&self, message: &ChatMessage, chat_type: &str) -> Option<usize> {
        let event = json!({
            "sender": { "sender_id": { "open_id": message.person }, "sender_type": "user" },
            "message": {
                "message_id": message.id, "create_time": message.sent_at.to_string(), "chat_id": message.chat(),
                "chat_type": chat_type, "message_type": message.kind, "content": message.content.to_string(),
            },
        });
        self.deliver(&envelope("im.message.receive_v1", now(), event))
    }

    pub fn recall(&self, message: &ChatMessage) {
        self.bots().chat.iter_mut().filter(|it| it.id == message.id).for_each(|it| it.is_recalled = true);
    }

    /// Presses a button of `card` as it was when it was fetched, and gives the toast. A press is never pushed again.
    #[track_caller]
    pub fn press(&self, person: &str, card: &ChatMessage, label: &str) -> Value {
        let has_label = |it: &&Value| it["text"]["content"].as_str().is_some_and(|text| text.contains(label));
        let button = card.elements().filter(|it| it["tag"] == "button").find(has_label);
        let button = button.unwrap_or_else(|| panic!("no {label:?} among {:?}", card.buttons()));
        let event = json!({
            "operator": { "open_id": person }, "token": "c-token",
            "action": { "tag": "button", "value": button["behaviors"][0]["value"] },
            "context": { "open_message_id": card.id, "open_chat_id": card.chat() },
        });
        let ack = self.push(&envelope("card.action.trigger", now() * 1000, event)).expect("200341: too slow");
        assert_eq!(ack["code"], 200);
        let data = STANDARD.decode(ack["data"].as_str().unwrap_or_default()).expect("200672: a bad answer");
        let shown: Value = serde_json::from_slice(&data).expect("200672: a bad answer");
        if !shown["card"].is_null() {
            assert!(shown["card"]["type"] == "raw" && is_card(&shown["card"]["data"]), "200673: a bad card");
            let mut bots = self.bots();
            let pressed = bots.chat.iter_mut().find(|it| it.id == card.id).unwrap();
            pressed.content = shown["card"]["data"].clone();
        }
        shown["toast"].clone()
    }
}

impl Bots {
    pub(super) fn post(&mut self, message: ChatMessage) -> ChatMessage {
        let message = ChatMessage { id: format!("om_{}", self.chat.len() + 1), ..message };
        self.chat.push(message.clone());
        message
    }
}

pub(super) fn envelope(kind: &str, time: i64, event: Value) -> Value {
    let header = json!({
        "event_id": format!("event-{}", now()), "event_type": kind, "create_time": time.to_string(), "app_id": APP_ID,
    });
    json!({ "schema": "2.0", "header": header, "event": event })
}

pub(super) fn from_bot(person: &str, kind: &str, content: Value) -> ChatMessage {
    ChatMessage {
        id: String::new(),
        person: person.into(),
        from_bot: true,
        kind: kind.into(),
        content,
        sent_at: now(),
        replies_to: None,
        is_recalled: false,
    }
}

pub(super) fn receipt(message: &ChatMessage) -> Value {
    json!({ "message_id": message.id, "chat_id": message.chat(), "create_time": message.sent_at.to_string() })
}

fn is_card(card: &Value) -> bool {
    let is_sound = |it: &Value| it["tag"] != "button" || it["behaviors"][0]["value"].is_object();
    let elements = card["body"]["elements"].as_array();
    card["schema"] == "2.0"
        && card.to_string().len() <= 30_000
        && elements.is_some_and(|all| all.iter().all(is_sound))
}

/// The content is JSON inside a string.
fn content_of(body: &Value) -> Value {
    body["content"].as_str().and_then(|json| json.parse().ok()).unwrap_or_default()
}

async fn send_to(shared: &Shared, person: &str, replies_to: Option<String>, body: &Value) -> Response {
    let (kind, content, uuid) =
        (body["msg_type"].as_str().unwrap_or_default(), content_of(body), body["uuid"].as_str());
    match kind {
        _ if uuid.is_some_and(|uuid| uuid.len() > 50) => return invalid(),
        "text" if content["text"].is_string() => {}
        "interactive" if is_card(&content) => {}
        "interactive" => return reply(400, 230099, "Failed to create card content"),
        _ => return invalid(),
    }
    show(shared, ChatMessage { replies_to, ..from_bot(person, kind, content) }, uuid).await
}

pub(super) async fn send(
    State(shared): State<Shared>,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let id_type = query.get("receive_id_type").map_or("", String::as_str);
    {
        let mut bots = shared.lock().unwrap();
        bots.attempts += 1;
        let scope = if id_type == "user_id" { super::USER_IDS } else { SEND };
        if let Some(refusal) = bots.refusal(&headers, scope) {
            return refusal;
        }
    }
    let person = body["receive_id"].as_str().unwrap_or_default();
    if id_type.is_empty() || (id_type == "open_id") != person.starts_with("ou_") {
        return invalid();
    }
    send_to(&shared, person, None, &body).await
}

pub(super) async fn respond(
    State(shared): State<Shared>,
    Path(id): Path<String>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let asked = {
        let mut bots = shared.lock().unwrap();
        bots.attempts += 1;
        if let Some(refusal) = bots.refusal(&headers, SEND) {
            return refusal;
        }
        bots.chat.iter().find(|it| it.id == id).cloned()
    };
    match asked {
        None => invalid(),
        Some(asked) if asked.is_recalled => reply(400, 230011, "The message was withdrawn"),
        Some(asked) => send_to(&shared, &asked.person, Some(id), &body).await,
    }
}

pub(super) async fn update(
    State(shared): State<Shared>,
    Path(id): Path<String>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let (mut bots, content) = (shared.lock().unwrap(), content_of(&body));
    if let Some(refusal) = bots.refusal(&headers, SEND) {
        return refusal;
    }
    let is_shared = |card: &Value| is_card(card) && card["config"]["update_multi"] == true;
    match bots.chat.iter_mut().find(|it| it.id == id && is_shared(&it.content) && is_shared(&content)) {
        Some(card) => {
            card.content = content;
            answer(json!({}))
        }
        None => invalid(),
    }
}

pub(super) async fn list(
    State(shared): State<Shared>,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
) -> Response {
    let (bots, field) = (shared.lock().unwrap(), |name: &str| query.get(name).map_or("", String::as_str));
    if let Some(refusal) = bots.refusal(&headers, "im:message:readonly") {
        return refusal;
    }
    let start = field("start_time").parse::<i64>().unwrap_or(0);
    if field("container_id_type") != "chat"
        || start > 1 << 34
        || field("page_size").parse::<u32>().unwrap_or(20) > 50
    {
        return invalid();
    }
    let is_asked = |it: &&ChatMessage| it.chat() == field("container_id") && it.sent_at >= start * 1000;
    let mut all: Vec<&ChatMessage> = bots.chat.iter().filter(is_asked).collect();
    all.sort_by_key(|it| it.sent_at);
    let item = |it: &&ChatMessage| {
        let (id, kind) = if it.from_bot { (APP_ID, "app") } else { (it.person.as_str(), "user") };
        json!({
            "message_id": it.id, "create_time": it.sent_at.to_string(), "msg_type": it.kind, "deleted": it.is_recalled,
            "body": { "content": it.content.to_string() }, "sender": { "id": id, "sender_type": kind },
        })
    };
    let first: usize = field("page_token").parse().unwrap_or(0);
    let items = Vec::from_iter(all.iter().skip(first).take(PAGE).map(item));
    answer(
        json!({ "items": items, "has_more": first + PAGE < all.len(), "page_token": (first + PAGE).to_string() }),
    )
}
