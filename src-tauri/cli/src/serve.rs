//! `hdesk serve` and `hdesk device`: the engine without a display, and who may reach it.

use std::net::SocketAddr;

use clap::Subcommand;
use console::style;
use hermes_core::{
    Desk, Error, Moment, Result,
    devices::{Device, DeviceId},
};
use hermes_server::Server;
use serde_json::{Value, json};

use crate::output::{Exit, Output, plain, table};

#[derive(clap::Args)]
pub struct Serve {
    /// Port 0 picks a free one [default: the setting serve.listen, 127.0.0.1:8787]
    #[arg(long, value_name = "ADDRESS:PORT")]
    listen: Option<SocketAddr>,
    /// A name to answer to, beside localhost, this computer's addresses and the setting serve.hosts
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
}

#[derive(Subcommand)]
pub enum DeviceCommand {
    /// Print a link that pairs one browser, and a token for scripts; neither is shown again
    Add { name: String },
    /// List the devices with their last use
    List,
    /// Lock a device out at once
    Remove { id: i64 },
}

pub async fn run(command: Serve, desk: &Desk, out: &mut Output) -> Result<Exit> {
    let mut settings = desk.config().settings().await?.serve;
    settings.listen = command.listen.unwrap_or(settings.listen);
    settings.hosts.extend(command.allow_host);
    let told_to_stop = told_to_stop()?;
    let server = Server::start(desk.clone(), &settings).await?;
    let (tell, mut failures) = tokio::sync::mpsc::unbounded_channel();
    // Sending fails only once this command is ending.
    desk.start_without_display(move |error| drop(tell.send(error.clone()))).await?;

    server.warning.iter().for_each(|warning| out.warn(warning));
    if desk.devices().list().await?.is_empty() {
        out.note(&out.text("device.none", &[]));
    }
    out.json = true;
    out.result(&json!({ "url": server.url }), String::new);
    tokio::pin!(told_to_stop);
    loop {
        tokio::select! {
            Some(error) = failures.recv() => out.warn(&error),
            () = &mut told_to_stop => return Ok(Exit::Done),
        }
    }
}

/// Ctrl+C, or a service manager's signal, which the first process of a container would otherwise ignore.
#[cfg(unix)]
fn told_to_stop() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt()).map_err(Error::internal)?;
    let mut terminate = signal(SignalKind::terminate()).map_err(Error::internal)?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn told_to_stop() -> Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c().map_err(Error::internal)?;
    Ok(async move {
        interrupt.recv().await;
    })
}

pub async fn device(command: DeviceCommand, desk: &Desk, out: &Output) -> Result<Exit> {
    match command {
        DeviceCommand::Add { name } => {
            let new = desk.devices().add(&name, true).await?;
            let (qr, id, token) = (new.qr()?, new.id.0.to_string(), new.token.clone().unwrap_or_default());
            let params: [(&str, &str); 4] =
                [("id", id.as_str()), ("url", &new.url), ("code", &new.code), ("token", &token)];
            out.result(&new, || format!("{}\n{}", drawn(&qr), out.text("device.cli.added", &params)));
        }
        DeviceCommand::List => {
            let (devices, zone) = (desk.devices().list().await?, desk.clock().zone());
            let spelled = |time: Moment, form: &str| time.in_zone(&zone).strftime(form).to_string();
            let exact = |time: Moment| spelled(time, "%Y-%m-%dT%H:%M:%S%:z");
            let as_json = |it: &Device| {
                json!({
                    "id": it.id,
                    "name": it.name,
                    "created_at": exact(it.created_at),
                    "last_used_at": it.last_used_at.map(exact),
                    "link_ends_at": it.link_ends_at.map(exact),
                })
            };
            let row = |it: &Device| {
                let used = match it.last_used_at {
                    Some(time) => out.text("device.last_used", &[("time", &spelled(time, "%Y-%m-%d %H:%M"))]),
                    None => out.text("device.never_used", &[]),
                };
                vec![it.id.0.to_string(), plain(&it.name), used]
            };
            out.result(&devices.iter().map(as_json).collect::<Value>(), || match devices.is_empty() {
                true => out.text("device.none", &[]),
                false => table(&Vec::from_iter(devices.iter().map(row))),
            });
        }
        DeviceCommand::Remove { id } => {
            desk.devices().remove(DeviceId::from(id)).await?;
            out.result(&json!({ "removed": id }), || out.text("device.removed", &[]));
        }
    }
    Ok(Exit::Done)
}

/// Two rows of modules to a line, with the light ones drawn: white on black wherever there are colours.
pub fn drawn(qr: &[Vec<bool>]) -> String {
    const MARGIN: usize = 2;
    let is_dark = |row: usize, column: usize| {
        qr.get(row.wrapping_sub(MARGIN)).and_then(|row| row.get(column.wrapping_sub(MARGIN))) == Some(&true)
    };
    let size = qr.len() + 2 * MARGIN;
    let line = |row: usize| {
        let block = |column| {
            ['█', '▀', '▄', ' '][2 * is_dark(row, column) as usize + is_dark(row + 1, column) as usize]
        };
        format!("{}\n", style((0..size).map(block).collect::<String>()).white().bright().on_black())
    };
    (0..size).step_by(2).map(line).collect()
}
