//! `hdesk mcp`: memos, reports and review as an agent's tools.

use hermes_core::{
    Desk, Error, Result,
    api::{Access, Agent, ClientSetup},
};

use crate::output::{Exit, Output, plain};

#[derive(clap::Args)]
pub struct Mcp {
    /// Leave out every tool that writes
    #[arg(long)]
    read_only: bool,
    /// Print the lines to paste into common clients, and exit
    #[arg(long)]
    setup: bool,
}

pub async fn run(command: Mcp, desk: &Desk, out: &Output) -> Result<Exit> {
    if command.setup {
        let clients = desk.agent_setup(command.read_only)?;
        let lines = |it: &ClientSetup| plain(&format!("# {}: {}\n{}", it.client, it.file, it.text));
        out.result(&clients, || Vec::from_iter(clients.iter().map(lines)).join("\n\n"));
        return Ok(Exit::Done);
    }
    let folder = std::env::current_dir().map_err(|cause| Error::reading(".".as_ref(), &cause))?;
    let grant = if command.read_only { Access::Read } else { Access::Write };
    hermes_server::mcp::serve(Agent::new(desk.clone(), folder), grant, out.language).await?;
    Ok(Exit::Done)
}
