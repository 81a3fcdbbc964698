//! Serves a router on a free loopback port, on a thread of its own, so that plain and async tests can use it.

use std::{
    net::TcpListener,
    thread,
    time::{Duration, Instant},
};

use axum::{
    Json, Router,
    http::{HeaderMap, StatusCode, Uri},
};
use serde_json::json;
use tokio::sync::oneshot;

/// Stops when dropped.
pub struct Server {
    /// Such as `http://127.0.0.1:40123`.
    pub url: String,
    _stop: oneshot::Sender<()>,
}

impl Server {
    pub fn start(router: Router) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (stop, stopped) = oneshot::channel();
        thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime.block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener).unwrap();
                let listener =
                    axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
                tokio::select! {
                    result = axum::serve(listener, router) => result.unwrap(),
                    _ = stopped => {}
                }
            });
        });
        Self { url, _stop: stop }
    }

    /// Refuses every request and quotes its path and key back, as careless services do.
    pub fn quoting_refusals() -> Self {
        Self::start(Router::new().fallback(async |uri: Uri, headers: HeaderMap| {
            let key = headers.get("authorization").and_then(|key| key.to_str().ok()).unwrap_or_default();
            let text = format!("{key} may not use {uri}");
            let body = json!({ "error": { "message": text }, "message": text, "code": 19001, "msg": text });
            (StatusCode::UNAUTHORIZED, Json(body))
        }))
    }
}

/// Polls until `probe` gives a value. The limit is generous because test machines are slow and shared.
#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(Instant::now() < deadline, "timed out waiting for {what}");
        thread::sleep(Duration::from_millis(50));
    }
}
