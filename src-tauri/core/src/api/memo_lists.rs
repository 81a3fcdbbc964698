//! Commands that list memos, each with its event.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Access::Read, Nothing, Table};
use crate::{
    Desk,
    memo::{Answer, Cursor, Entry, MemoPage, MemoView, question::Question},
};

#[derive(Deserialize, TS, JsonSchema)]
struct Page {
    view: MemoView,
    after: Option<Cursor>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct AgendaPage {
    after: Option<Cursor>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Ask {
    question: String,
}

#[derive(Serialize, TS)]
#[ts(export, export_to = "memos/")]
struct EntryPage {
    memos: Vec<Entry>,
    next: Option<Cursor>,
}

#[derive(Serialize, TS)]
#[ts(export, export_to = "memos/")]
struct EntryAnswer {
    question: Question,
    memos: Vec<Entry>,
    more: bool,
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add("memo_page", Read, "One page of a list of memos", async |desk, it: Page| {
        let MemoPage { memos, next } = desk.memos().page(it.view, it.after).await?;
        Ok(EntryPage { memos: desk.memos().entries(memos).await?, next })
    });
    table.add("memo_ask", Read, "Answers a question about memos", async |desk, it: Ask| {
        let Answer { question, memos, more } = desk.memos().ask(it.question).await?;
        Ok(EntryAnswer { question, memos: desk.memos().entries(memos).await?, more })
    });
    table.add("memo_glance", Read, "What is overdue, going on and next", async |desk, _: Nothing| {
        desk.memos().glance().await
    });
    table.add("memo_agenda", Read, "One page of the days to come", async |desk, it: AgendaPage| {
        desk.memos().agenda(it.after).await
    });
    table.add("memo_tags", Read, "The tags of pending memos", async |desk, _: Nothing| {
        desk.memos().tags().await
    });
}
