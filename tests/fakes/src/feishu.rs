//! Feishu's custom-bot webhook and app bot. It checks signatures, keywords, tokens and sizes.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, SystemTime},
};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{Path, Query, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::post,
};
use base64::{Engine, engine::general_purpose::STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;

use crate::Server;

pub const APP_ID: &str = "cli_fake_app";
pub const APP_SECRET: &str = "fake-app-secret";
const HOOK_TOKEN: &str = "0f8c1d52-7a3e-4b69-9d10-5e2f6c7b8a91";

/// What goes wrong with one message.
#[derive(Debug, Clone, Copy)]
pub enum Fault {
    /// HTTP 200 with code 11232, as on the hour.
    Throttled,
    /// HTTP 400 with the code that otherwise means a malformed body.
    TooManyRequests,
    /// The message is shown, but a gateway loses the answer.
    AnswerLost,
    /// The message is shown at once and answered after this long.
    Slow(Duration),
}

#[derive(Default)]
struct Bots {
    secret: Option<String>,
    keyword: String,
    faults: VecDeque<Fault>,
    texts: Vec<String>,
    attempts: usize,
    tokens_issued: usize,
    token: Option<String>,
    uuids: HashSet<String>,
    reads_user_ids: bool,
}

type Shared = Arc<Mutex<Bots>>;

pub struct FakeFeishu {
    server: Server,
    bots: Shared,
}

impl FakeFeishu {
    pub fn start() -> Self {
        let bots = Shared::default();
        let router = Router::new()
            .route("/open-apis/bot/v2/hook/{token}", post(hook))
            .route("/open-apis/auth/v3/tenant_access_token/internal", post(token))
            .route("/open-apis/im/v1/messages", post(message))
            .with_state(bots.clone());
        Self { server: Server::start(router), bots }
    }

    /// Demands a signature with a timestamp within an hour of the real time.
    pub fn with_secret(self, secret: &str) -> Self {
        self.bots().secret = Some(secret.into());
        self
    }

    pub fn with_keyword(self, keyword: &str) -> Self {
        self.bots().keyword = keyword.into();
        self
    }

    pub fn url(&self) -> &str {
        &self.server.url
    }

    pub fn webhook_url(&self) -> String {
        format!("{}/open-apis/bot/v2/hook/{HOOK_TOKEN}", self.url())
    }

    /// Applies `fault` to the next `times` valid messages.
    pub fn fail(&self, fault: Fault, times: usize) {
        self.bots().faults.extend(std::iter::repeat_n(fault, times));
    }

    /// Grants the app the scope that a recipient's user id needs.
    pub fn allow_user_ids(&self) {
        self.bots().reads_user_ids = true;
    }

    pub fn revoke_token(&self) {
        self.bots().token = None;
    }

    /// What the chat shows, oldest first.
    pub fn texts(&self) -> Vec<String> {
        self.bots().texts.clone()
    }

    /// How many messages were posted, the refused ones too.
    pub fn attempts(&self) -> usize {
        self.bots().attempts
    }

    pub fn tokens_issued(&self) -> usize {
        self.bots().tokens_issued
    }

    fn bots(&self) -> MutexGuard<'_, Bots> {
        self.bots.lock().unwrap()
    }
}

fn reply(status: u16, code: i64, msg: &str) -> Response {
    (StatusCode::from_u16(status).unwrap(), Json(json!({ "code": code, "msg": msg, "data": {} })))
        .into_response()
}

fn is_signed(body: &Value, secret: &str) -> bool {
    let Some(timestamp) = body["timestamp"].as_str() else { return false };
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let mac = Hmac::<Sha256>::new_from_slice(format!("{timestamp}\n{secret}").as_bytes()).unwrap();
    timestamp.parse().is_ok_and(|seconds| now.abs_diff(seconds) <= 3600)
        && body["sign"] == STANDARD.encode(mac.finalize().into_bytes())
}

async fn hook(State(shared): State<Shared>, Path(token): Path<String>, bytes: Bytes) -> Response {
    let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let text = body["content"]["text"].as_str().unwrap_or_default();
    {
        let mut bots = shared.lock().unwrap();
        bots.attempts += 1;
        if token != HOOK_TOKEN {
            return reply(200, 19001, "param invalid: incoming webhook access token invalid");
        }
        if body["msg_type"] != "text" || text.is_empty() || bytes.len() > 20_000 {
            return reply(400, 9499, "Bad Request");
        }
        if bots.secret.as_ref().is_some_and(|secret| !is_signed(&body, secret)) {
            return reply(
                200,
                19021,
                "sign match fail or timestamp is not within one hour from current time",
            );
        }
        if !text.contains(&bots.keyword) {
            return reply(200, 19024, "Key Words Not Found");
        }
    }
    show(&shared, text, None).await
}

async fn token(State(shared): State<Shared>, Json(body): Json<Value>) -> Response {
    if body["app_id"] != APP_ID || body["app_secret"] != APP_SECRET {
        return reply(200, 10014, "app secret invalid");
    }
    let mut bots = shared.lock().unwrap();
    bots.tokens_issued += 1;
    bots.token = Some(format!("t-fake-token-{}", bots.tokens_issued));
    Json(json!({ "code": 0, "tenant_access_token": bots.token, "expire": 7200 })).into_response()
}

async fn message(
    State(shared): State<Shared>,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let bearer = headers.get("authorization").and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    {
        let mut bots = shared.lock().unwrap();
        bots.attempts += 1;
        if bearer.is_none() || bearer != bots.token.as_deref() {
            return reply(400, 99991663, "Invalid access token for authorization");
        }
        if query.get("receive_id_type").is_some_and(|kind| kind == "user_id") && !bots.reads_user_ids {
            let said =
                "Access denied. One of the following scopes is required: [contact:user.employee_id:readonly]";
            return reply(400, 99991672, said);
        }
    }
    let content: Value = body["content"].as_str().and_then(|json| json.parse().ok()).unwrap_or_default();
    let is_open_id = body["receive_id"].as_str().is_some_and(|id| id.starts_with("ou_"));
    let typed_right = query.get("receive_id_type").is_some_and(|kind| (kind == "open_id") == is_open_id);
    let uuid = body["uuid"].as_str();
    match content["text"].as_str() {
        Some(text) if typed_right && uuid.is_none_or(|uuid| uuid.len() <= 50) => {
            show(&shared, text, uuid).await
        }
        _ => reply(400, 230001, "Your request contains an invalid request parameter"),
    }
}

async fn show(shared: &Shared, text: &str, uuid: Option<&str>) -> Response {
    let fault = {
        let mut bots = shared.lock().unwrap();
        let fault = bots.faults.pop_front();
        let refused = matches!(fault, Some(Fault::Throttled | Fault::TooManyRequests));
        if !refused && uuid.is_none_or(|uuid| bots.uuids.insert(uuid.into())) {
            bots.texts.push(text.into());
        }
        fault
    };
    match fault {
        Some(Fault::Throttled) => reply(200, 11232, "frequency limited"),
        Some(Fault::TooManyRequests) => reply(400, 9499, "too many request"),
        Some(Fault::AnswerLost) => StatusCode::GATEWAY_TIMEOUT.into_response(),
        Some(Fault::Slow(delay)) => {
            tokio::time::sleep(delay).await;
            reply(200, 0, "success")
        }
        None => reply(200, 0, "success"),
    }
}
