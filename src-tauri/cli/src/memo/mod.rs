//! `hdesk memo` and `hdesk remind`.

mod arguments;
mod files;
mod parse;
mod print;
mod print_reading;
mod refine;
mod remind;

use clap::Subcommand;
use hermes_core::{
    Desk, Result,
    memo::{Listing, MemoChange, MemoId, NewMemo, Status, category::Category},
};
use print::Printer;
pub use remind::{Remind, remind};
use serde_json::json;

use crate::output::{Exit, Output};

#[derive(Subcommand)]
pub enum Command {
    /// Save a memo; its category and reminder are read from the text
    Add {
        text: String,
        /// Save each task of the text as a memo of its own
        #[arg(long, conflicts_with = "timing")]
        split: bool,
        #[command(flatten)]
        choices: arguments::Choices,
    },
    /// Show how a text is read, without saving it and without a model
    Parse(parse::Parse),
    /// List memos, newest first
    List {
        /// work, life, idea, learning or bookmark, or the Chinese name
        #[arg(long, value_parser = arguments::category)]
        category: Option<Category>,
        /// pending, done or trash, or the Chinese name [default: all but the trash]
        #[arg(long, value_parser = arguments::status)]
        status: Option<Status>,
        /// Only memos with all these words
        #[arg(long, value_name = "WORDS")]
        search: Option<String>,
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
    },
    /// List today's reminders, and earlier ones that are still due
    Today,
    /// Answer a question such as "what's due tomorrow"
    Ask { question: String },
    /// Show one memo, and how its reminder was delivered
    Show { id: i64 },
    /// Finish a memo, or one occurrence of a repeat
    Done {
        id: i64,
        /// Finish a repeat for good
        #[arg(long)]
        all: bool,
    },
    /// Pass over one occurrence of a repeat
    Skip { id: i64 },
    /// Change a memo's text, category or reminder
    #[command(group = clap::ArgGroup::new("change").required(true).multiple(true)
        .args(["text", "category", "remind_at", "when", "no_reminder"]))]
    Edit {
        id: i64,
        text: Option<String>,
        #[command(flatten)]
        choices: arguments::Choices,
    },
    /// Put a reminder off
    Snooze {
        id: i64,
        /// [default: the setting memo.snooze_minutes]
        #[arg(long, value_name = "N")]
        minutes: Option<u32>,
        /// Until tomorrow's default hour
        #[arg(long, conflicts_with = "minutes")]
        tomorrow: bool,
    },
    /// Move a memo to the trash
    Delete { id: i64 },
    /// Take a memo out of the trash, or make a done one pending again
    Restore { id: i64 },
    /// Take back the latest change to a memo
    Undo,
    /// Queue a reminder again whose delivery failed
    Resend { id: i64 },
    /// Delete for good what is in the trash
    EmptyTrash,
    /// Ask the model about the memos that are still waiting for it
    Refine,
    /// Add the memos of a file; those already here are skipped
    Import(files::Import),
    /// Print or save every memo that is not in the trash
    Export(files::Export),
}

pub async fn run(command: Command, desk: &Desk, out: &Output) -> Result<Exit> {
    let (memos, print) = (desk.memos(), Printer { out, zone: desk.clock().zone(), memos: desk.memos() });
    let change = async |id: i64, change: MemoChange| -> Result<()> {
        print.memo(&memos.change(MemoId(id), change).await?.memo).await
    };
    match command {
        Command::Add { text, split: true, choices } => {
            print.list(&memos.add_split(text, choices.category).await?).await?
        }
        Command::Add { text, choices, .. } => {
            let (category, timing) = (choices.category, choices.timing(&print.zone));
            if timing.is_none() {
                print.unread(&text, &memos.read_fully(text.clone()).await?);
            }
            let saved = memos.add(NewMemo { content: text, category, timing, link: None }).await?;
            refine::print_saved(saved, memos, &print).await?;
        }
        Command::Parse(parse) => return parse.run(desk, &print).await,
        Command::List { category, status, search, limit } => {
            print
                .list(
                    &memos
                        .list(Listing { category, status, words: search.unwrap_or_default(), limit })
                        .await?,
                )
                .await?;
        }
        Command::Refine => return refine::waiting(memos, &print).await,
        Command::Import(import) => return import.run(desk, out).await,
        Command::Export(export) => return export.run(desk, out).await,
        Command::Today => print.list(&memos.today().await?).await?,
        Command::Ask { question } => print.answer(&memos.ask(question).await?).await?,
        Command::Show { id } => print.memo(&memos.get(MemoId(id)).await?).await?,
        Command::Done { id, all } => {
            change(id, if all { MemoChange::Finish } else { MemoChange::Done }).await?
        }
        Command::Skip { id } => print.memo(&memos.skip(MemoId(id)).await?.memo).await?,
        Command::Edit { id, text, choices } => {
            let (category, timing) = (choices.category, choices.timing(&print.zone));
            change(id, MemoChange::Edit { content: text, category, timing }).await?;
        }
        Command::Snooze { id, tomorrow: true, .. } => change(id, MemoChange::SnoozeUntilTomorrow).await?,
        Command::Snooze { id, minutes, .. } => change(id, MemoChange::Snooze { minutes }).await?,
        Command::Delete { id } => change(id, MemoChange::Trash).await?,
        Command::Restore { id } => change(id, MemoChange::Restore).await?,
        Command::Undo => print.memo(&memos.undo(None).await?).await?,
        Command::Resend { id } => {
            memos.resend(MemoId(id)).await?;
            print.memo(&memos.get(MemoId(id)).await?).await?;
        }
        Command::EmptyTrash => {
            let count = memos.empty_trash().await?;
            out.result(&json!({ "deleted": count }), || {
                out.text("memo.emptied", &[("count", &count.to_string())])
            });
        }
    }
    Ok(Exit::Done)
}
