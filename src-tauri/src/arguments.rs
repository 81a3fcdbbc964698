//! What the command line asks for.

use std::path::PathBuf;

use clap::Parser;
use hermes_core::{Options, Route};

use crate::link;

/// Research, memos and pull request review on your own computer. For the terminal, see hdesk.
#[derive(Default, Parser)]
#[command(name = "hermes-desk", version, args_override_self = true)]
pub struct Arguments {
    /// Open the capture window, in the running app if there is one
    #[arg(long)]
    pub capture: bool,
    /// Start in the tray
    #[arg(long)]
    pub hidden: bool,
    /// The folder for the database, backups and logs
    #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
    data_dir: Option<PathBuf>,
    /// What to show, such as hermes-desk://memos/42
    #[arg(value_parser = link::parse)]
    pub link: Option<Route>,
}

impl Arguments {
    pub fn options(&self) -> Options {
        Options::from_environment(self.data_dir.clone())
    }
}
