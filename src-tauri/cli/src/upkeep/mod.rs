//! `hdesk upkeep`.

use clap::Subcommand;
use hermes_core::{Options, Result};

use crate::output::{Exit, Output};

#[derive(Subcommand)]
pub enum Command {}

pub async fn run(command: Command, _options: Options, _out: &Output) -> Result<Exit> {
    match command {}
}
