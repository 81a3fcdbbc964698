//! The interface and the command table over HTTP, for paired devices.

mod address;
pub(crate) mod answer;
mod attempts;
mod commands;
mod connections;
mod events;
mod gate;
mod hub;
mod interface;
mod pairing;

use std::sync::Arc;

use attempts::Attempts;
use axum::{
    Router, middleware,
    routing::{get, post},
};
use hermes_core::{Desk, Error, Result, devices::ServeFault, settings::ServeSettings};
use hub::Hub;
use tokio::{net::TcpListener, task::JoinHandle};
use tower_http::compression::CompressionLayer;

/// What every handler is given.
struct Shared {
    desk: Desk,
    hub: Hub,
    own: address::Own,
    wrong_keys: Attempts,
    wrong_codes: Attempts,
}

type App = Arc<Shared>;

/// Serves until it is stopped, or the runtime ends.
pub struct Server {
    /// Where it listens. On all addresses, this names the one that other devices likeliest reach.
    pub url: String,
    /// Says so if others on the network can read the traffic.
    pub warning: Option<Error>,
    task: JoinHandle<()>,
}

impl Server {
    pub async fn start(desk: Desk, settings: &ServeSettings) -> Result<Self> {
        let failed = |cause: std::io::Error| ServeFault::NotListening {
            address: settings.listen.to_string(),
            cause: cause.to_string(),
        };
        let listener = TcpListener::bind(settings.listen).await.map_err(failed)?;
        let bound = listener.local_addr().map_err(failed)?;
        let url = format!("http://{}", address::reachable(bound));
        desk.devices().note_served_at(&url)?;

        let feed = hub::Source::open(&desk).await?;
        let app = Arc::new(Shared {
            hub: Hub::new(desk.clock().now()),
            own: address::Own::new(bound.ip(), settings),
            wrong_keys: Attempts::new(20),
            wrong_codes: Attempts::new(10),
            desk,
        });
        let task = tokio::spawn(async move {
            tokio::join!(connections::accept(listener, router(&app)), app.hub.relay(feed));
        });
        let is_exposed = !bound.ip().is_loopback();
        let warning = is_exposed.then(|| ServeFault::PlainHttp { address: bound.to_string() }.into());
        Ok(Self { url, warning, task })
    }

    /// Closes the port and every connection.
    pub async fn stop(self) {
        self.task.abort();
        let _cancelled = self.task.await;
    }
}

/// A layer applies to the routes above it, and the last layer runs first.
fn router(app: &App) -> Router {
    Router::new()
        .route("/api", get(commands::list))
        .route("/api/{name}", post(commands::call))
        .route("/events", get(events::listen))
        .route("/unpair", post(pairing::unpair))
        .route_layer(middleware::from_fn_with_state(app.clone(), gate::only_devices))
        .route("/pair", post(pairing::pair))
        .fallback(get(interface::file))
        .layer(middleware::from_fn_with_state(app.clone(), gate::only_our_names))
        .layer(middleware::map_response(answer::guarded))
        .layer(CompressionLayer::new())
        .with_state(app.clone())
        // These check their own callers.
        .merge(crate::webhook::routes(app.desk.clone()))
}
