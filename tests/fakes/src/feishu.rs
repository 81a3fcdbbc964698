//! Feishu's custom-bot webhook and app bot. It checks signatures, keywords, tokens, scopes and sizes.

mod chat;
mod registration;
mod socket;
mod tasks;

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, SystemTime},
};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{Path, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::{get, patch, post},
};
use base64::{Engine, engine::general_purpose::STANDARD};
pub use chat::ChatMessage;
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;
pub use tasks::Task;

use crate::Server;

pub const APP_ID: &str = "cli_fake_app";
pub const APP_SECRET: &str = "fake-app-secret";
pub const OWNER: &str = "ou_owner";
const USER_IDS: &str = "contact:user.employee_id:readonly";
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
    /// The organisation's data rules refuse it.
    Blocked,
    /// A task is made, but a gateway loses the answer.
    TaskAnswerLost,
}

#[derive(Default)]
struct Bots {
    secret: Option<String>,
    keyword: String,
    faults: VecDeque<Fault>,
    chat: Vec<ChatMessage>,
    attempts: usize,
    tokens_issued: usize,
    token: Option<String>,
    /// By the uuid of the message.
    receipts: HashMap<String, Value>,
    missing_scopes: HashSet<String>,
    sockets: socket::Sockets,
    tasks: Vec<Task>,
    /// What the user said to the QR code.
    agreed: Option<bool>,
}

type Shared = Arc<Mutex<Bots>>;

pub struct FakeFeishu {
    server: Server,
    bots: Shared,
}

impl FakeFeishu {
    pub fn start() -> Self {
        let bots =
            Shared::new(Mutex::new(Bots { missing_scopes: [USER_IDS.into()].into(), ..Bots::default() }));
        let router = Router::new()
            .route("/open-apis/bot/v2/hook/{token}", post(hook))
            .route("/open-apis/auth/v3/tenant_access_token/internal", post(token))
            .route("/open-apis/im/v1/messages", post(chat::send).get(chat::list))
            .route("/open-apis/im/v1/messages/{id}", patch(chat::update))
            .route("/open-apis/im/v1/messages/{id}/reply", post(chat::respond))
            .route("/open-apis/task/v2/tasks", post(tasks::create))
            .route("/open-apis/task/v2/tasks/{guid}", get(tasks::one).patch(tasks::one).delete(tasks::one))
            .route("/callback/ws/endpoint", post(socket::endpoint))
            .route("/ws/v2", get(socket::upgrade))
            .route("/oauth/v1/app/registration", post(registration::register))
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
        self.grant(USER_IDS);
    }

    pub fn withhold(&self, scope: &str) {
        self.bots().missing_scopes.insert(scope.into());
    }

    pub fn grant(&self, scope: &str) {
        self.bots().missing_scopes.remove(scope);
    }

    /// The variables that set up the app bot, for [`OWNER`].
    pub fn variables(&self) -> [(&'static str, &str); 4] {
        [
            ("FEISHU_API_URL", self.url()),
            ("FEISHU_APP_ID", APP_ID),
            ("FEISHU_APP_SECRET", APP_SECRET),
            ("FEISHU_OWNER", OWNER),
        ]
    }

    pub fn revoke_token(&self) {
        self.bots().token = None;
    }

    /// The plain texts that the bots have sent, oldest first.
    pub fn texts(&self) -> Vec<String> {
        self.bots().chat.iter().filter(|it| it.from_bot && it.kind == "text").map(ChatMessage::text).collect()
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

fn answer(data: Value) -> Response {
    Json(json!({ "code": 0, "msg": "success", "data": data })).into_response()
}

fn invalid() -> Response {
    reply(400, 230001, "Your request contains an invalid request parameter")
}

/// The time in milliseconds.
pub fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64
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
    show(&shared, chat::from_bot("group", "text", body["content"].clone()), None).await
}

async fn token(State(shared): State<Shared>, bytes: Bytes) -> Response {
    // The official client names no content type here.
    let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    if body["app_id"] != APP_ID || body["app_secret"] != APP_SECRET {
        return reply(200, 10014, "app secret invalid");
    }
    let mut bots = shared.lock().unwrap();
    bots.tokens_issued += 1;
    // Asking again gives the same token, so that two processes can share an app.
    let issued = bots.tokens_issued;
    bots.token.get_or_insert_with(|| format!("t-fake-token-{issued}"));
    Json(json!({ "code": 0, "tenant_access_token": bots.token, "expire": 7200 })).into_response()
}

impl Bots {
    fn refusal(&self, headers: &HeaderMap, scope: &str) -> Option<Response> {
        let bearer =
            headers.get("authorization").and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
        if bearer.is_none() || bearer != self.token.as_deref() {
            return Some(reply(400, 99991663, "Invalid access token for authorization"));
        }
        let said = format!("Access denied. One of the following scopes is required: [{scope}]");
        self.missing_scopes.contains(scope).then(|| reply(400, 99991672, &said))
    }
}

async fn show(shared: &Shared, message: ChatMessage, uuid: Option<&str>) -> Response {
    let (fault, receipt) = {
        let mut bots = shared.lock().unwrap();
        let fault = bots.faults.pop_front_if(|fault| !matches!(fault, Fault::TaskAnswerLost));
        let refused = matches!(fault, Some(Fault::Throttled | Fault::TooManyRequests | Fault::Blocked));
        let earlier = uuid.and_then(|uuid| bots.receipts.get(uuid).cloned());
        let receipt = earlier.or_else(|| (!refused).then(|| chat::receipt(&bots.post(message))));
        bots.receipts.extend(uuid.map(str::to_owned).zip(receipt.clone()));
        (fault, receipt.unwrap_or_default())
    };
    match fault {
        Some(Fault::Throttled) => reply(200, 11232, "frequency limited"),
        Some(Fault::TooManyRequests) => reply(400, 9499, "too many request"),
        Some(Fault::Blocked) => reply(400, 230028, "The messages do NOT pass the audit"),
        Some(Fault::AnswerLost) => StatusCode::GATEWAY_TIMEOUT.into_response(),
        Some(Fault::Slow(delay)) => {
            tokio::time::sleep(delay).await;
            answer(receipt)
        }
        Some(Fault::TaskAnswerLost) | None => answer(receipt),
    }
}
