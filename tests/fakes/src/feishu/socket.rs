//! The long connection. It checks each frame, gives an acknowledgement 3 s, and pushes a failed event again.

use std::{
    collections::{HashMap, HashSet},
    sync::mpsc,
    time::Duration,
};

use axum::{
    Json,
    extract::{
        Query, State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use prost::Message as _;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::{APP_ID, APP_SECRET, FakeFeishu, Shared, reply};

const SERVICE: i32 = 7;
const DEADLINE: Duration = Duration::from_secs(3);
const RETRIES: usize = 4;
/// Feishu waits from 15 s to 6 h.
const BEFORE_A_RETRY: Duration = Duration::from_millis(200);

/// The first four fields are required. They are optional here so that a missing one is seen.
#[derive(Clone, PartialEq, prost::Message)]
struct Frame {
    #[prost(uint64, optional, tag = "1")]
    seq_id: Option<u64>,
    #[prost(uint64, optional, tag = "2")]
    log_id: Option<u64>,
    #[prost(int32, optional, tag = "3")]
    service: Option<i32>,
    #[prost(int32, optional, tag = "4")]
    method: Option<i32>,
    #[prost(message, repeated, tag = "5")]
    headers: Vec<Header>,
    #[prost(bytes = "vec", optional, tag = "8")]
    payload: Option<Vec<u8>>,
}

#[derive(Clone, PartialEq, prost::Message)]
struct Header {
    #[prost(string, required, tag = "1")]
    key: String,
    #[prost(string, required, tag = "2")]
    value: String,
}

impl Frame {
    fn new(id: u64, method: i32, headers: &[(&str, &str)], payload: &[u8]) -> Self {
        let header = |(key, value): &(&str, &str)| Header { key: key.to_string(), value: value.to_string() };
        Self {
            seq_id: Some(id),
            log_id: Some(id * 3),
            service: Some(SERVICE),
            method: Some(method),
            headers: headers.iter().map(header).collect(),
            payload: Some(payload.to_vec()),
        }
    }

    fn header(&self, key: &str) -> &str {
        self.headers.iter().find(|header| header.key == key).map_or("", |header| &header.value)
    }
}

#[derive(Default)]
pub(super) struct Sockets {
    open: Vec<UnboundedSender<Frame>>,
    tickets: HashSet<String>,
    asked: usize,
    pushes: u64,
    /// By the frame's message id: the part that completes the event, and who waits for its answer.
    waiting: HashMap<String, (Frame, mpsc::Sender<Value>)>,
    violations: Vec<String>,
    is_mute: bool,
    is_full: bool,
    acks_to_lose: usize,
}

impl FakeFeishu {
    pub fn connections(&self) -> usize {
        self.bots().sockets.open.iter().filter(|open| !open.is_closed()).count()
    }

    /// How often the address of a connection was asked for.
    pub fn connection_attempts(&self) -> usize {
        self.bots().sockets.asked
    }

    /// What clients have done against the protocol. A late acknowledgement is among them.
    pub fn violations(&self) -> Vec<String> {
        self.bots().sockets.violations.clone()
    }

    pub fn drop_connections(&self) {
        self.bots().sockets.open.clear();
    }

    /// Leaves connections open and answers no ping, as a router does that has forgotten them.
    pub fn set_mute(&self, is_mute: bool) {
        self.bots().sockets.is_mute = is_mute;
    }

    /// Refuses each upgrade because the app has too many connections.
    pub fn set_full(&self, is_full: bool) {
        self.bots().sockets.is_full = is_full;
    }

    /// Loses the next acknowledgements on their way, so that their events come again.
    pub fn lose_acks(&self, times: usize) {
        self.bots().sockets.acks_to_lose = times;
    }

    /// Pushes an event until it is acknowledged, and gives the number of pushes that took. None if it never was.
    pub(super) fn deliver(&self, event: &Value) -> Option<usize> {
        (1..=1 + RETRIES).take_while(|_| self.connections() > 0).find(|_| {
            let is_taken = self.push(event).is_some_and(|answer| answer["code"] == 200);
            std::thread::sleep(if is_taken { Duration::ZERO } else { BEFORE_A_RETRY });
            is_taken
        })
    }

    /// Pushes once, to one of the connections, and waits for the answer. Every other push comes in three parts,
    /// out of order and cut wherever the bytes fall.
    pub(super) fn push(&self, event: &Value) -> Option<Value> {
        let (tell, answer) = mpsc::channel();
        let id = {
            let sockets = &mut self.bots().sockets;
            sockets.open.retain(|open| !open.is_closed());
            sockets.pushes += 1;
            let (number, bytes) = (sockets.pushes, event.to_string().into_bytes());
            let socket = sockets.open.get(number as usize % sockets.open.len().max(1))?.clone();
            let parts: Vec<&[u8]> = bytes.chunks(bytes.len().div_ceil(1 + number as usize % 2 * 2)).collect();
            let (id, sum) = (format!("frame-{number}"), parts.len().to_string());
            for (place, part) in parts.into_iter().enumerate().rev() {
                let place = place.to_string();
                let headers = [
                    ("type", "event"),
                    ("message_id", id.as_str()),
                    ("trace_id", "trace"),
                    ("sum", sum.as_str()),
                    ("seq", place.as_str()),
                ];
                let frame = Frame::new(number, 1, &headers, part);
                sockets.waiting.insert(id.clone(), (frame.clone(), tell.clone()));
                socket.send(frame).ok()?;
            }
            id
        };
        drop(tell);
        let answer = answer.recv_timeout(DEADLINE).ok();
        self.bots().sockets.waiting.remove(&id);
        answer
    }
}

impl Sockets {
    /// Takes a client's frame, and gives any frame that answers it.
    fn take(&mut self, message: &[u8]) -> Result<Option<Frame>, String> {
        let mut frame = Frame::decode(message).map_err(|cause| cause.to_string())?;
        let (Some(_), Some(_), Some(SERVICE), Some(method)) =
            (frame.seq_id, frame.log_id, frame.service, frame.method)
        else {
            return Err(format!("a required field is missing or wrong: {frame:?}"));
        };
        if method == 0 && frame.header("type") == "ping" {
            let config = config().to_string();
            return Ok((!self.is_mute).then(|| Frame::new(0, 0, &[("type", "pong")], config.as_bytes())));
        }
        let (mut pushed, tell) =
            self.waiting.remove(frame.header("message_id")).ok_or("a late acknowledgement")?;
        let answer: Value =
            serde_json::from_slice(&frame.payload.take().unwrap_or_default()).unwrap_or_default();
        if answer["code"] == 200 && frame.header("biz_rt").parse::<u32>().is_err() {
            return Err("an acknowledgement without biz_rt".into());
        }
        frame.headers.retain(|header| header.key != "biz_rt");
        pushed.payload = None;
        if frame != pushed || !answer["code"].is_u64() {
            return Err(format!("an acknowledgement that is not the last frame: {frame:?}"));
        }
        match self.acks_to_lose.checked_sub(1) {
            Some(rest) => self.acks_to_lose = rest,
            None => tell.send(answer).map_err(|_| "a late acknowledgement")?,
        }
        Ok(None)
    }
}

fn config() -> Value {
    json!({ "PingInterval": 1, "ReconnectCount": -1, "ReconnectInterval": 1, "ReconnectNonce": 1 })
}

pub(super) async fn endpoint(
    State(shared): State<Shared>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let sockets = &mut shared.lock().unwrap().sockets;
    sockets.asked += 1;
    if body["AppID"] != APP_ID || body["AppSecret"] != APP_SECRET {
        return reply(200, 1000040345, "app_id or app_secret is invalid");
    }
    let (host, ticket) = (headers["host"].to_str().unwrap(), format!("ticket-{}", sockets.asked));
    let url = format!("ws://{host}/ws/v2?device_id=1&service_id={SERVICE}&ticket={ticket}");
    sockets.tickets.insert(ticket);
    Json(json!({ "code": 0, "data": { "URL": url, "ClientConfig": config() } })).into_response()
}

/// A ticket is good for one attempt.
pub(super) async fn upgrade(
    State(shared): State<Shared>,
    Query(query): Query<HashMap<String, String>>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let refusal = {
        let sockets = &mut shared.lock().unwrap().sockets;
        match query.get("ticket").is_some_and(|ticket| sockets.tickets.remove(ticket)) {
            false => Some(("403", "0")),
            true => sockets.is_full.then_some(("514", "1000040350")),
        }
    };
    let Some((status, code)) = refusal else {
        return upgrade.on_upgrade(move |socket| serve(shared, socket));
    };
    let headers =
        [("handshake-status", status), ("handshake-autherrcode", code), ("handshake-msg", "refused")];
    (StatusCode::BAD_REQUEST, headers).into_response()
}

async fn serve(shared: Shared, mut socket: WebSocket) {
    let (open, mut outgoing) = unbounded_channel();
    shared.lock().unwrap().sockets.open.push(open);
    loop {
        let frame = tokio::select! {
            frame = outgoing.recv() => frame,
            message = socket.recv() => match message {
                Some(Ok(Message::Binary(bytes))) => {
                    let sockets = &mut shared.lock().unwrap().sockets;
                    match sockets.take(&bytes) {
                        Ok(Some(answer)) => Some(answer),
                        Ok(None) => continue,
                        Err(violation) => {
                            sockets.violations.push(violation);
                            continue;
                        }
                    }
                }
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => continue,
                _ => None,
            },
        };
        let Some(frame) = frame else { return };
        if socket.send(Message::Binary(frame.encode_to_vec().into())).await.is_err() {
            return;
        }
    }
}
