//! The long connection: an outbound WebSocket on which Feishu pushes events, each to be acknowledged within 3 s.

use std::time::Duration;

use base64::{Engine, engine::general_purpose::STANDARD};
use futures::{SinkExt, StreamExt};
use jiff::SignedDuration;
use prost::Message as _;
use reqwest_websocket::{Message, Upgrade, WebSocket};
use serde_json::{Value, json};
use tokio::time::{Instant, timeout, timeout_at};
use url::Url;

use super::{
    App, Card, Event, FeishuFault, Outcome, Refusal, TIMEOUT,
    frame::{CONTROL, Frame, Parts},
    reply,
};
use crate::{
    Clock, Error, Moment, Result,
    services::http::{self, HttpFault, NetworkRoute},
};

/// After sleep, or once a router has forgotten the connection, reads block with no error.
const LONGEST_SILENCE: SignedDuration = SignedDuration::from_secs(30);
/// How often the wall clock is looked at. A far larger step between two looks means that the computer slept.
const LOOK: Duration = Duration::from_secs(5);
const SLEPT: SignedDuration = SignedDuration::from_secs(60);
/// The endpoint's codes for "busy, try again".
const BUSY: [i64; 2] = [1, 1000040343];
const TOO_MANY_CONNECTIONS: &str = "1000040350";

/// The intervals that the server asks for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pace {
    ping: Duration,
    /// The longest wait before the first attempt after a drop.
    pub first_retry: Duration,
    pub retry: Duration,
}

impl Default for Pace {
    fn default() -> Self {
        let seconds = Duration::from_secs;
        Self { ping: seconds(120), first_retry: seconds(30), retry: seconds(120) }
    }
}

impl Pace {
    fn adopt(&mut self, config: &Value) {
        let given = [
            ("PingInterval", &mut self.ping),
            ("ReconnectNonce", &mut self.first_retry),
            ("ReconnectInterval", &mut self.retry),
        ];
        for (name, interval) in given {
            *interval = config[name].as_u64().map_or(*interval, |it| Duration::from_secs(it.clamp(1, 600)));
        }
    }
}

pub(crate) struct Connection {
    socket: WebSocket,
    service: i32,
    clock: Clock,
    parts: Parts,
    next_ping: Instant,
    /// When the oldest ping went out after which nothing has come.
    unanswered: Option<Moment>,
    pub pace: Pace,
    /// Whether anything has come at all.
    pub has_heard: bool,
}

/// An event that waits for its acknowledgement.
pub(crate) struct Pushed {
    pub event: Event,
    frame: Frame,
    came: Instant,
}

/// What the person who pressed a button sees at once.
pub(crate) struct Reaction {
    pub toast: String,
    pub succeeded: bool,
    pub card: Option<Card>,
}

impl App {
    pub(crate) async fn connect(&self) -> Result<Connection, Refusal> {
        let endpoint = self.endpoint().await?;
        let request = endpoint
            .client
            .post(endpoint.join("callback/ws/endpoint"))
            .json(&json!({ "AppID": self.id, "AppSecret": self.secret.expose() }));
        let answer =
            reply::exchange(&endpoint, request, self.clock.now()).await.map_err(|refusal| {
                match BUSY.iter().any(|code| refusal.is_code(*code)) {
                    true => Refusal { outcome: Outcome::Passing, ..refusal },
                    false => refusal.of_signing_in(),
                }
            })?;
        // The address carries a ticket, so it goes into no error.
        let address =
            answer["data"]["URL"].as_str().and_then(|url| url.replacen("ws", "http", 1).parse().ok());
        let address: Url = address.ok_or_else(|| self.not_feishu())?;
        if address.scheme() != "https" && !(http::is_loopback(&address) && http::is_loopback(&endpoint.url)) {
            return Err(Refusal::lasting(FeishuFault::NotHttps));
        }
        let service =
            address.query_pairs().find(|(name, _)| name == "service_id").and_then(|(_, id)| id.parse().ok());
        let mut pace = Pace::default();
        pace.adopt(&answer["data"]["ClientConfig"]);
        Ok(Connection {
            service: service.ok_or_else(|| self.not_feishu())?,
            socket: self.upgrade(address).await?,
            clock: self.clock.clone(),
            parts: Parts::default(),
            next_ping: Instant::now(),
            unanswered: None,
            pace,
            has_heard: false,
        })
    }

    async fn upgrade(&self, address: Url) -> Result<WebSocket, Refusal> {
        let (route, host) = (NetworkRoute::to(&address, &self.proxy), http::host_of(&address));
        let builder = route.builder().map_err(Refusal::lasting)?.http1_only();
        // Loading the system's certificates takes a while.
        let client = match tokio::task::spawn_blocking(move || builder.build()).await {
            Ok(client) => client.map_err(|cause| Refusal::lasting(Error::internal(cause)))?,
            Err(cause) => return Err(Refusal::lasting(cause)),
        };
        let sent = timeout(http::TIMEOUT, client.get(address.clone()).upgrade().send()).await;
        let response = sent.map_err(|_| HttpFault::Timeout { host })?.map_err(|cause| match cause {
            reqwest_websocket::Error::Reqwest(cause) => HttpFault::of(cause, &address, &route).into(),
            _ => lost(),
        })?;
        let header = |name: &str| {
            response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default().to_owned()
        };
        if response.status() != reqwest::StatusCode::SWITCHING_PROTOCOLS {
            if header("handshake-autherrcode") == TOO_MANY_CONNECTIONS {
                return Err(Refusal::lasting(FeishuFault::TooManyConnections));
            }
            let outcome =
                if header("handshake-status") == "403" { Outcome::Lasting } else { Outcome::Passing };
            let said = format!("HTTP {} {}", response.status().as_u16(), header("handshake-msg"));
            return Err(Refusal::new(
                FeishuFault::ConnectionRefused { said: said.trim().to_owned() },
                outcome,
            ));
        }
        response.into_websocket().await.map_err(|_| lost())
    }
}

fn lost() -> Refusal {
    Refusal::new(FeishuFault::ConnectionLost, Outcome::Passing)
}

impl Connection {
    /// Pings meanwhile. After an error the connection is dead.
    pub(crate) async fn next(&mut self) -> Result<Pushed, Refusal> {
        loop {
            let before = self.clock.now();
            if Instant::now() >= self.next_ping {
                self.send(Frame::ping(self.service)).await?;
                self.unanswered.get_or_insert(before);
                self.next_ping = Instant::now() + self.pace.ping;
            }
            let bytes = match timeout_at(self.next_ping.min(Instant::now() + LOOK), self.socket.next()).await
            {
                Ok(Some(Ok(Message::Binary(bytes)))) => bytes,
                Ok(None | Some(Err(_) | Ok(Message::Close { .. }))) => return Err(lost()),
                Ok(Some(Ok(_))) => continue,
                Err(_) => {
                    let now = self.clock.now();
                    let is_silent = self.unanswered.is_some_and(|ping| now >= ping.plus(LONGEST_SILENCE));
                    if is_silent || now >= before.plus(SLEPT) {
                        return Err(lost());
                    }
                    continue;
                }
            };
            (self.unanswered, self.has_heard) = (None, true);
            // A frame that cannot be read cannot be acknowledged either, so its event comes again.
            let Ok(mut frame) = Frame::decode(bytes) else { continue };
            if frame.method == CONTROL {
                // A pong may be empty, and then changes nothing.
                self.pace
                    .adopt(&serde_json::from_slice(&frame.payload.unwrap_or_default()).unwrap_or_default());
                self.next_ping = self.next_ping.min(Instant::now() + self.pace.ping);
            } else if frame.header("type") == "event"
                && let Some(payload) = self.parts.join(&mut frame)
            {
                return Ok(Pushed { event: Event::parse(&payload), frame, came: Instant::now() });
            }
        }
    }

    /// Feishu pushes a message again whose handling has failed.
    pub(crate) async fn acknowledge(
        &mut self,
        pushed: Pushed,
        handled: &Result<Option<Reaction>>,
    ) -> Result<(), Refusal> {
        let mut answer = json!({ "code": if handled.is_ok() { 200 } else { 500 } });
        if let Ok(Some(Reaction { toast, succeeded, card })) = handled {
            let kind = if *succeeded { "success" } else { "warning" };
            let mut shown = json!({ "toast": { "type": kind, "content": toast } });
            if let Some(card) = card {
                shown["card"] = json!({ "type": "raw", "data": card.json() });
            }
            answer["data"] = STANDARD.encode(shown.to_string()).into();
        }
        let mut frame = pushed.frame.with("biz_rt", pushed.came.elapsed().as_millis());
        frame.payload = Some(answer.to_string().into_bytes());
        self.send(frame).await
    }

    async fn send(&mut self, frame: Frame) -> Result<(), Refusal> {
        match timeout(TIMEOUT, self.socket.send(Message::Binary(frame.encode_to_vec().into()))).await {
            Ok(Ok(())) => Ok(()),
            Ok(Err(_)) | Err(_) => Err(lost()),
        }
    }
}
