//! `hdesk review app`: setting up the GitHub App, and how it stands.

use clap::Subcommand;
use hermes_core::{Desk, Result, review::AppStatus};

use crate::output::{Output, plain};

#[derive(Subcommand)]
pub enum AppCommand {
    /// Print a link that creates the App on GitHub and saves its key; `hdesk serve` must be running
    Setup {
        /// Where GitHub reaches this server, such as https://desk.example.com
        address: String,
        /// Create it in this organisation [default: your own account]
        #[arg(long, value_name = "NAME")]
        org: Option<String>,
    },
    /// Show what is still to be set, the last delivery and today's tokens
    Status,
}

pub async fn run(command: AppCommand, desk: &Desk, out: &Output) -> Result<()> {
    match command {
        AppCommand::Setup { address, org } => {
            let setup = desk.reviews().begin_app_setup(&address, org.as_deref()).await?;
            out.result(&setup, || out.text("webhook.cli.open", &[("url", &setup.url)]));
        }
        AppCommand::Status => {
            let status = desk.reviews().app_status().await?;
            out.result(&status, || in_words(&status, desk, out));
        }
    }
    Ok(())
}

fn in_words(status: &AppStatus, desk: &Desk, out: &Output) -> String {
    let poster = match &status.app_id {
        Some(id) => out.text("webhook.as_app", &[("id", &plain(id))]),
        None => out.text("webhook.as_token", &[]),
    };
    let listed = (!status.repositories.is_empty())
        .then(|| out.text("webhook.cli.repositories", &[("list", &plain(&status.repositories.join(", ")))]));
    let time = status
        .last_delivery
        .map(|at| at.in_zone(&desk.clock().zone()).strftime("%Y-%m-%d %H:%M").to_string());
    let delivery = match time {
        Some(time) => out.text("webhook.last_delivery", &[("time", &time)]),
        None => out.text("webhook.no_delivery", &[]),
    };
    let (spent, cap) = (status.tokens_today.to_string(), status.daily_tokens.to_string());
    let tokens = out.text("webhook.tokens_today", &[("spent", &spent), ("cap", &cap)]);
    let lines = [Some(poster), listed, Some(delivery), Some(tokens)].into_iter().flatten();
    lines.chain(status.missing.iter().map(|error| error.message(out.language))).collect::<Vec<_>>().join("\n")
}
