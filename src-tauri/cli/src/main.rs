//! `hdesk`: arguments in, text or JSON out. What the commands do is in the core.

mod feishu;
mod mcp;
mod memo;
mod output;
mod overview;
mod read;
mod research;
mod review;
mod serve;
mod upkeep;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};
use hermes_core::{Desk, Options, Result};
use output::{Exit, Output};

#[derive(Parser)]
#[command(name = "hdesk", version, about = "Research, memos and pull request review on your own computer")]
struct Cli {
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    /// The folder for the database, backups and logs [env: HDESK_DATA_DIR]
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show due reminders, recent research and the pull requests that need you
    Today,
    /// Search memos, reports and pull requests
    Search(overview::Search),
    /// Save, find and finish memos
    #[command(subcommand)]
    Memo(memo::Command),
    /// Deliver reminders to Feishu without a window
    Remind(memo::Remind),
    /// Set up the Feishu bot that takes memos and has buttons
    #[command(subcommand)]
    Feishu(feishu::Command),
    /// Write and revise reports with checked citations
    #[command(subcommand)]
    Research(research::Command),
    /// Show a file or a page as research would store it
    Read(read::Read),
    /// Review pull requests, a checkout or a diff
    #[command(subcommand)]
    Review(review::Command),
    /// Run without a display, and serve the interface and the API to paired devices
    Serve(serve::Serve),
    /// Pair, list and remove the devices that may use the server
    #[command(subcommand)]
    Device(serve::DeviceCommand),
    /// Offer memos, reports and review to an agent, as an MCP server on stdio
    Mcp(mcp::Mcp),
    #[command(flatten)]
    Upkeep(upkeep::Command),
}

fn main() -> ExitCode {
    hermes_core::services::serve_child_process();
    let cli = Cli::parse();
    let mut out = Output::new(cli.json);
    let outcome = match tokio::runtime::Runtime::new() {
        Ok(runtime) => {
            let outcome = runtime.block_on(run(cli, &mut out));
            // Everything is committed by now; a name lookup that still hangs must not hold the exit.
            runtime.shutdown_timeout(std::time::Duration::from_millis(500));
            outcome
        }
        Err(cause) => Err(hermes_core::Error::internal(cause)),
    };
    ExitCode::from(out.end(outcome) as u8)
}

async fn run(cli: Cli, out: &mut Output) -> Result<Exit> {
    let mut options = Options::from_environment(cli.data_dir);
    // These run on, so they would act on an old copy.
    options.read_if_unwritable =
        !matches!(cli.command, Command::Remind(_) | Command::Mcp(_) | Command::Serve(_));
    match cli.command {
        Command::Today => overview::today(&open(options, out).await?, out).await,
        Command::Search(search) => overview::search(search, &open(options, out).await?, out).await,
        Command::Memo(command) => memo::run(command, &open(options, out).await?, out).await,
        Command::Remind(command) => memo::remind(command, &open(options, out).await?, out).await,
        Command::Feishu(command) => feishu::run(command, &open(options, out).await?, out).await,
        Command::Research(command) => research::run(command, &open(options, out).await?, out).await,
        Command::Read(command) => read::run(command, &open(options, out).await?, out).await,
        Command::Review(command) => review::run(command, &open(options, out).await?, out).await,
        Command::Serve(command) => serve::run(command, &open(options, out).await?, out).await,
        Command::Device(command) => serve::device(command, &open(options, out).await?, out).await,
        Command::Mcp(command) => mcp::run(command, &open(options, out).await?, out).await,
        Command::Upkeep(command) => upkeep::run(command, options, out).await,
    }
}

async fn open(options: Options, out: &mut Output) -> Result<Desk> {
    let desk = Desk::open(options).await?;
    out.language = desk.config().settings().await?.general.language();
    desk.config().warnings().await?.iter().for_each(|warning| out.warn(warning));
    Ok(desk)
}
