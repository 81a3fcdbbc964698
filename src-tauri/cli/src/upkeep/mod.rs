//! The commands that look after settings and data: config, doctor, backup, restore, export and completions.

mod config;
mod doctor;

use std::path::{Path, PathBuf};

use clap::{CommandFactory, Subcommand};
use hermes_core::{Options, Result};
use serde_json::json;

use crate::{
    open,
    output::{Exit, Output},
};

#[derive(Subcommand)]
pub enum Command {
    /// Read and change settings and keys
    #[command(subcommand)]
    Config(config::Command),
    /// Try each service that is set up, and name the fix for any that fails
    Doctor,
    /// Write the whole database to a file; keys are not included
    Backup { file: PathBuf },
    /// Replace the database with a backup, keeping the replaced one
    Restore { file: PathBuf },
    /// Write everything as JSON, Markdown and iCalendar into a new folder inside FOLDER
    Export { folder: PathBuf },
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub async fn run(command: Command, options: Options, out: &mut Output) -> Result<Exit> {
    let shown = |path: &Path| path.display().to_string();
    match command {
        Command::Config(command) => config::run(command, &open(options, out).await?, out).await?,
        Command::Doctor => return doctor::run(&open(options, out).await?, out).await,
        Command::Backup { file } => {
            open(options, out).await?.back_up(file.clone()).await?;
            out.result(&json!({ "file": shown(&file) }), || {
                out.text("data.backed_up", &[("path", &shown(&file))])
            });
        }
        Command::Restore { file } => {
            let (folder, restored) = (options.folder()?, shown(&file));
            let replaced =
                tokio::task::spawn_blocking(move || folder.restore(&file)).await??.as_deref().map(shown);
            out.result(&json!({ "restored": restored, "replaced": replaced }), || {
                let kept = replaced.as_ref().map(|path| out.text("data.replaced_kept", &[("path", path)]));
                format!("{}\n{}", out.text("data.restored", &[]), kept.unwrap_or_default())
            });
        }
        Command::Export { folder } => {
            let folder = shown(&open(options, out).await?.export_all(&folder).await?);
            out.result(&json!({ "folder": folder }), || out.text("data.exported", &[("path", &folder)]));
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut crate::Cli::command(), "hdesk", &mut script);
            let script = String::from_utf8_lossy(&script);
            out.result(&script, || script.to_string());
        }
    }
    Ok(Exit::Done)
}
