//! `hdesk research`.

use clap::Subcommand;
use hermes_core::{Desk, Result};

use crate::output::{Exit, Output};

#[derive(Subcommand)]
pub enum Command {}

pub async fn run(command: Command, _desk: &Desk, _out: &Output) -> Result<Exit> {
    match command {}
}
