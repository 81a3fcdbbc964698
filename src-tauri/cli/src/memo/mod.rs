//! `hdesk memo` and `hdesk remind`.

mod arguments;
mod files;
mod parse;
mod print;
mod print_days;
mod print_imports;
mod print_reading;
mod refine;
mod remind;

use arguments::Ids;
use clap::Subcommand;
use hermes_core::{
    Desk, Moment, Result,
    memo::{Listing, MemoChange, MemoId, NewMemo, Status, category::Category},
};
use jiff::{ToSpan, civil::Date};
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
        /// Only memos with this #tag, or one below it
        #[arg(long, value_name = "NAME")]
        tag: Vec<String>,
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
    },
    /// List today's reminders, and earlier ones that are still due
    Today,
    /// Show what is overdue, going on and to come, day by day, with holidays
    Agenda {
        /// How many days after today
        #[arg(long, value_name = "N", default_value_t = 14, value_parser = clap::value_parser!(u16).range(0..=366))]
        days: u16,
    },
    /// List the #tags of pending memos
    Tags,
    /// Add a #tag to memos
    Tag {
        #[arg(value_name = "ID", value_parser = arguments::ids)]
        ids: Ids,
        name: String,
    },
    /// Show how a repeat's occurrences went
    History { id: i64 },
    /// Answer a question such as "what's due tomorrow"
    Ask { question: String },
    /// Show one memo, and how its reminder was delivered
    Show { id: i64 },
    /// Finish a memo, or one occurrence of a repeat
    Done {
        /// A memo's number, or several such as 3,7,12
        #[arg(value_name = "ID", value_parser = arguments::ids)]
        ids: Ids,
        /// Finish a repeat for good
        #[arg(long)]
        all: bool,
    },
    /// Pass over one occurrence of a repeat
    Skip {
        id: i64,
        /// The occurrence of this day [default: the one that is due or next]
        #[arg(long, value_name = "YYYY-MM-DD")]
        on: Option<Date>,
    },
    /// Move one occurrence of a repeat, and leave the others
    Move {
        id: i64,
        /// In words: "4pm" keeps its day, and "Friday" its hour
        when: String,
        /// The occurrence of this day [default: the one that is due or next]
        #[arg(long, value_name = "YYYY-MM-DD")]
        on: Option<Date>,
    },
    /// Change a memo's text, category or reminder
    #[command(group = clap::ArgGroup::new("change").required(true).multiple(true)
        .args(["text", "category", "remind_at", "when", "no_reminder"]))]
    Edit {
        /// A memo's number, or several such as 3,7,12
        #[arg(value_name = "ID", value_parser = arguments::ids)]
        ids: Ids,
        text: Option<String>,
        /// The text that the edit began from; what was written since is kept too
        #[arg(long, value_name = "TEXT", requires = "text")]
        started_from: Option<String>,
        #[command(flatten)]
        choices: arguments::Choices,
    },
    /// Put a reminder off
    Snooze {
        /// A memo's number, or several such as 3,7,12
        #[arg(value_name = "ID", value_parser = arguments::ids)]
        ids: Ids,
        /// [default: the setting memo.snooze_minutes]
        #[arg(long, value_name = "N")]
        minutes: Option<u32>,
        /// Until tomorrow's default hour
        #[arg(long, conflicts_with = "minutes")]
        tomorrow: bool,
    },
    /// Move a memo to the trash
    Delete {
        /// A memo's number, or several such as 3,7,12
        #[arg(value_name = "ID", value_parser = arguments::ids)]
        ids: Ids,
    },
    /// Take a memo out of the trash, or make a done one pending again
    Restore {
        /// A memo's number, or several such as 3,7,12
        #[arg(value_name = "ID", value_parser = arguments::ids)]
        ids: Ids,
    },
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
    /// List the imports that can be undone
    Imports,
    /// Print or save every memo that is not in the trash
    Export(files::Export),
}

pub async fn run(command: Command, desk: &Desk, out: &Output) -> Result<Exit> {
    let (memos, print) = (desk.memos(), Printer { out, zone: desk.clock().zone(), memos: desk.memos() });
    let change = async |Ids(ids): Ids, change: MemoChange| -> Result<()> {
        match ids[..] {
            [id] => print.memo(&memos.change(id, change).await?.memo).await,
            _ => print.list(&memos.change_many(ids, change).await?.memos).await,
        }
    };
    // A day beyond the calendar's range has no occurrence, and is refused as such.
    let start_of = |day: Date| print.zone.to_timestamp(day.into()).map_or(Moment(i64::MAX), Moment::from);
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
            let has_reminder = saved.reminder.is_some();
            refine::print_saved(saved, memos, &print).await?;
            if has_reminder
                && !out.json
                && console::user_attended_stderr()
                && memos.explain_delivery().await?
            {
                out.note(&out.text("memo.cli.first_reminder", &[]));
            }
        }
        Command::Parse(parse) => return parse.run(desk, &print).await,
        Command::List { category, status, search, tag, limit } => {
            let tags = tag.iter().map(|name| format!("#{}", name.trim_start_matches('#')));
            let words = search.into_iter().chain(tags).collect::<Vec<_>>().join(" ");
            print.list(&memos.list(Listing { category, status, words, limit }).await?).await?;
        }
        Command::Agenda { days } => {
            print.agenda(desk.clock().zoned().date().saturating_add(i64::from(days).days())).await?
        }
        Command::Tags => print.tags(&memos.tags().await?),
        Command::Tag { ids, name } => print.list(&memos.tag(ids.0, &name).await?.memos).await?,
        Command::History { id } => print.history(&memos.timeline(MemoId(id)).await?.history),
        Command::Refine => return refine::waiting(memos, &print).await,
        Command::Import(import) => return import.run(&print).await,
        Command::Imports => print.imports(&memos.imports().await?),
        Command::Export(export) => return export.run(desk, out).await,
        Command::Today => print.list(&memos.today().await?).await?,
        Command::Ask { question } => print.answer(&memos.ask(question).await?).await?,
        Command::Show { id } => print.memo(&memos.get(MemoId(id)).await?).await?,
        Command::Done { ids, all } => {
            change(ids, if all { MemoChange::Finish } else { MemoChange::Done }).await?
        }
        Command::Skip { id, on } => {
            print.memo(&memos.skip_from(MemoId(id), on.map(start_of)).await?.memo).await?
        }
        Command::Move { id, when, on } => {
            print.memo(&memos.move_occurrence(MemoId(id), on.map(start_of), when).await?.memo).await?
        }
        Command::Edit { ids, text, started_from, choices } => {
            let (category, timing) = (choices.category, choices.timing(&print.zone));
            let edit = MemoChange::Edit { content: text, category, timing };
            match (ids.0.as_slice(), &started_from) {
                (&[id], Some(_)) => {
                    print.memo(&memos.change_from(id, edit, started_from).await?.memo).await?
                }
                _ => change(ids, edit).await?,
            }
        }
        Command::Snooze { ids, tomorrow: true, .. } => change(ids, MemoChange::SnoozeUntilTomorrow).await?,
        Command::Snooze { ids, minutes, .. } => change(ids, MemoChange::Snooze { minutes }).await?,
        Command::Delete { ids } => change(ids, MemoChange::Trash).await?,
        Command::Restore { ids } => change(ids, MemoChange::Restore).await?,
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
