//! `hdesk today` and `hdesk search`: a line for each item, with the id that its own command takes.

use console::{style, truncate_str};
use hermes_core::{
    Desk, Result,
    memo::Memo,
    research::{Status, TaskSummary},
    review::{InboxPull, ReviewSummary},
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::output::{Exit, Output, plain, table};

const TITLE_WIDTH: usize = 72;

#[derive(clap::Args)]
pub struct Search {
    #[arg(required = true)]
    words: Vec<String>,
    /// The most results of each kind
    #[arg(long, default_value_t = 10)]
    limit: u32,
}

#[derive(Serialize)]
struct Item {
    /// The command that shows it: `memo`, `research` or `review`.
    kind: &'static str,
    id: Value,
    title: String,
    /// For people; its wording may change.
    note: String,
}

pub async fn today(desk: &Desk, out: &Output) -> Result<Exit> {
    let today = desk.today().await?;
    print(&items(&today.memos, &today.research, &today.pulls, &[], desk, out), "today.nothing", out)
}

pub async fn search(search: Search, desk: &Desk, out: &Output) -> Result<Exit> {
    let found = desk.search(&search.words.join(" "), search.limit).await?;
    print(
        &items(&found.memos, &found.research, &found.pulls, &found.reviews, desk, out),
        "search.nothing",
        out,
    )
}

fn items(
    memos: &[Memo],
    tasks: &[TaskSummary],
    pulls: &[InboxPull],
    reviews: &[ReviewSummary],
    desk: &Desk,
    out: &Output,
) -> Vec<Item> {
    let item = |kind, id, title: &str, note: Option<String>| Item {
        kind,
        id,
        title: title.into(),
        note: note.unwrap_or_default(),
    };
    let zone = desk.clock().zone();
    let memos = memos.iter().map(|memo| {
        let time = memo
            .reminder
            .as_ref()
            .map(|it| it.listed_at.in_zone(&zone).strftime("%Y-%m-%d %H:%M").to_string());
        item("memo", json!(memo.id), &memo.content, time)
    });
    let tasks = tasks.iter().map(|task| {
        item(
            "research",
            json!(task.id),
            &task.goal,
            Some(out.text(&format!("research.cli.status.{}", name(task.status)), &[])),
        )
    });
    let pulls = pulls.iter().map(|InboxPull { facts, review, .. }| {
        let verdict = review.as_ref().map(|review| review.headline(out.language));
        item("review", format!("{}#{}", facts.repo, facts.number).into(), &facts.title, verdict)
    });
    let reviews = reviews
        .iter()
        .map(|review| item("review", json!(review.id), &review.title, Some(review.headline(out.language))));
    memos.chain(tasks).chain(pulls).chain(reviews).collect()
}

fn print(items: &[Item], when_empty: &str, out: &Output) -> Result<Exit> {
    let row = |item: &Item| {
        let id = item.id.as_str().map_or_else(|| item.id.to_string(), plain);
        let title =
            truncate_str(&plain(&item.title).replace(['\n', '\t'], " "), TITLE_WIDTH, "…").into_owned();
        vec![style(item.kind).dim().to_string(), id, title, style(plain(&item.note)).dim().to_string()]
    };
    out.result(&items, || match items {
        [] => out.text(when_empty, &[]),
        _ => table(&items.iter().map(row).collect::<Vec<_>>()),
    });
    Ok(Exit::Done)
}

fn name(status: Status) -> String {
    json!(status).as_str().unwrap_or_default().to_owned()
}
