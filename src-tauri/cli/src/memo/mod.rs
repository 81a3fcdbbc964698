//! `hdesk memo`.

use clap::Subcommand;
use hermes_core::{Desk, Result};

use crate::output::{Exit, Output};

#[derive(Subcommand)]
pub enum Command {}

pub async fn run(command: Command, _desk: &Desk, _out: &Output) -> Result<Exit> {
    match command {}
}

#[derive(clap::Args)]
pub struct Remind {}

pub async fn remind(_command: Remind, _desk: &Desk, _out: &Output) -> Result<Exit> {
    Ok(Exit::Done)
}
