//! Server-sent events: changes, notices and one stream on a single connection, which ends with its device.

use std::{convert::Infallible, time::Duration};

use axum::{
    Extension,
    extract::{Query, State},
    response::{IntoResponse, Response, Sse, sse::Event},
};
use hermes_core::{
    api::{Access, commands},
    store::{Change, Topic},
};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{
    App,
    answer::{Refused, parse},
    gate::Caller,
};

/// Proxies close a silent connection, and the page takes a longer silence for a drop.
const HEARTBEAT: Duration = Duration::from_secs(15);
/// A device that falls further behind is disconnected, and starts over.
const BACKLOG: usize = 1024;

#[derive(Deserialize)]
pub(super) struct Wanted {
    /// The id of the last event of an earlier connection.
    #[serde(default)]
    seen: String,
    follow: Option<String>,
    #[serde(default)]
    input: String,
}

pub(super) struct Followed {
    pub name: String,
    pub input: Value,
    pub grant: Access,
}

#[derive(Clone)]
struct Connection {
    app: App,
    caller: Caller,
    events: mpsc::Sender<Event>,
    over: CancellationToken,
}

pub(super) async fn listen(
    State(app): State<App>,
    Extension(caller): Extension<Caller>,
    Query(Wanted { seen, follow, input }): Query<Wanted>,
) -> Result<Response, Refused> {
    // A GET changes nothing.
    let followed = match follow {
        Some(name) => Some(Followed { name, input: parse(input.as_bytes())?, grant: Access::Read }),
        None => None,
    };
    Ok(open(app, caller, move |it| async move {
        tokio::join!(it.tell_news(&seen), it.follow(followed));
    }))
}

/// For a script that posts to a streaming command: the connection closes at the stream's end.
pub(super) fn stream_alone(app: App, caller: Caller, followed: Followed) -> Response {
    open(app, caller, move |it| async move {
        tokio::select! {
            () = it.tell_news("") => {}
            () = it.follow(Some(followed)) => {}
        }
    })
}

fn open<F>(app: App, caller: Caller, run: impl FnOnce(Connection) -> F) -> Response
where
    F: Future<Output = ()> + Send + 'static,
{
    let (events, mut queue) = mpsc::channel(BACKLOG);
    let over = CancellationToken::new();
    let work = run(Connection { app, caller, events: events.clone(), over: over.clone() });
    tokio::spawn(async move {
        tokio::select! {
            () = work => {}
            () = events.closed() => {}
            () = over.cancelled() => {}
        }
    });
    let body =
        futures::stream::poll_fn(move |task| queue.poll_recv(task).map(|it| it.map(Ok::<_, Infallible>)));
    ([("x-accel-buffering", "no")], Sse::new(body)).into_response()
}

fn event(name: &str, data: Value) -> Event {
    Event::default().event(name).data(data.to_string())
}

impl Connection {
    /// Whether it was queued. Nothing may follow an event that was not.
    fn send(&self, event: Event) -> bool {
        let queued = !self.over.is_cancelled() && self.events.try_send(event).is_ok();
        if !queued {
            self.over.cancel();
        }
        queued
    }

    async fn is_still_paired(&self) -> bool {
        matches!(self.app.desk.devices().recognise(&self.caller.key).await, Ok(Some(_)))
    }

    async fn tell_news(&self, seen: &str) {
        let mut news = self.app.hub.subscribe();
        let mark = self.app.hub.mark().to_string();
        // A change of settings makes the page fetch everything again.
        if !seen.is_empty() && seen != mark {
            self.send(event("changes", json!([Change { topic: Topic::Settings, item: None }])));
        }
        // The device may have been removed between the gate and the subscription.
        let mut is_paired = self.is_still_paired().await;
        self.send(event("alive", Value::Null).id(mark));
        while is_paired {
            match tokio::time::timeout(HEARTBEAT, news.recv()).await {
                Err(_silence) => {
                    self.send(event("alive", Value::Null));
                }
                Ok(Err(_behind)) => break,
                Ok(Ok(news)) => {
                    if news.changes.iter().any(|change| change.topic == Topic::Settings) {
                        is_paired = self.is_still_paired().await;
                    }
                    if is_paired {
                        self.send(event("changes", json!(news.changes)).id(news.mark.to_string()));
                        for notice in news.notices.iter().rev() {
                            self.send(event("notice", json!(notice)));
                        }
                    }
                }
            }
        }
        self.over.cancel();
    }

    async fn follow(&self, followed: Option<Followed>) {
        let Some(Followed { name, input, grant }) = followed else { return };
        let connection = self.clone();
        let listener = move |update| connection.send(event("update", update));
        let end = commands().follow(self.app.desk.clone(), grant, &name, input, listener).await;
        self.send(event("end", json!(end.err())));
    }
}
