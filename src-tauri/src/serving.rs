//! The server for other devices, which runs while Settings → Devices has it on.

use hermes_core::{Desk, Error, Result, settings::ServeSettings};
use hermes_server::Server;
use serde::Serialize;
use tokio::sync::Mutex;
use ts_rs::TS;

static RUNNING: Mutex<Option<(ServeSettings, Server)>> = Mutex::const_new(None);

#[derive(Serialize, TS)]
#[ts(export, export_to = "shell/")]
pub struct Serving {
    url: String,
    warning: Option<Error>,
}

/// Starts, restarts or stops the server to match the settings, and says where it is.
pub async fn apply(desk: &Desk) -> Result<Option<Serving>> {
    let mut running = RUNNING.lock().await;
    let settings = desk.config().settings().await?.serve;
    if let Some((_, outdated)) = running.take_if(|(begun_with, _)| *begun_with != settings) {
        outdated.stop().await;
    }
    if settings.enabled && running.is_none() {
        let server = Server::start(desk.clone(), &settings).await?;
        *running = Some((settings, server));
    }
    Ok(running
        .as_ref()
        .map(|(_, server)| Serving { url: server.url.clone(), warning: server.warning.clone() }))
}

/// The page of settings tries again, and shows the failure.
pub async fn apply_or_log(desk: &Desk) {
    if let Err(error) = apply(desk).await {
        tracing::error!("serving: {error}");
    }
}
