//! The one way in for the windows: a name is looked up in the shell's own table, then in the core's.

mod app;
mod data;

use std::sync::{
    LazyLock,
    atomic::{AtomicU64, Ordering},
};

use hermes_core::{
    Desk, Error, Result,
    api::{self, Access, Table},
};
use serde::Deserialize;
use serde_json::Value;
use tauri::{
    Manager, Webview,
    ipc::{Invoke, InvokeBody, JavaScriptChannelId},
};

use crate::{state, windows};

/// What only a desktop can do, and what must work without a database.
static OWN: LazyLock<Table<Webview>> = LazyLock::new(|| {
    let mut table = Table::default();
    app::add_to(&mut table);
    data::add_to(&mut table);
    table
});

/// Stands beside the input of a streaming command.
#[derive(Deserialize)]
struct Stream {
    channel: JavaScriptChannelId,
    /// A window shows one stream at a time, so one ends once another with a higher number has begun.
    number: u64,
}

pub fn handle(invoke: Invoke) -> bool {
    let InvokeBody::Json(input) = invoke.message.payload().clone() else { return false };
    let (name, caller) = (invoke.message.command().to_owned(), invoke.message.webview());
    invoke.resolver.respond_async(async move { Ok(run(caller, &name, input).await?) });
    true
}

async fn run(caller: Webview, name: &str, input: Value) -> Result<Value> {
    let grant = if caller.label() == windows::MAIN { Access::Local } else { Access::Capture };
    if OWN.list().any(|(own, _)| own == name) {
        return OWN.call(caller, grant, name, input).await;
    }
    let desk = desk(&caller)?;
    let Some(stream) = input.get("stream") else {
        return api::commands().call(desk, grant, name, input).await;
    };

    static LATEST: AtomicU64 = AtomicU64::new(0);
    let Stream { channel, number } = Stream::deserialize(stream)?;
    LATEST.fetch_max(number, Ordering::Relaxed);
    let channel = channel.channel_on::<_, Value>(caller);
    let listener = move |update| channel.send(update).is_ok() && LATEST.load(Ordering::Relaxed) == number;
    api::commands().follow(desk, grant, name, input, listener).await.map(|()| Value::Null)
}

/// The engine, or why the database could not be opened.
fn desk(caller: &Webview) -> Result<Desk> {
    let failure = || state::shell(caller.app_handle()).failure.clone();
    let desk = caller.try_state::<Desk>().map(|desk| desk.inner().clone());
    desk.ok_or_else(|| failure().unwrap_or_else(|| Error::internal("the engine has not started")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_capture_window_gets_only_its_own_commands() {
        let lowest = OWN.list().filter(|(_, access)| *access == Access::Capture).map(|(name, _)| name);
        assert_eq!(Vec::from_iter(lowest), ["app_ready", "app_status", "capture_ask", "capture_hide"]);
    }

    #[test]
    fn export_bindings_of_the_table() {
        OWN.write_bindings("Shell").unwrap();
    }
}
