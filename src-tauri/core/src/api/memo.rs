//! Commands for memos.

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::{
    Access::{Capture, Read, Write},
    Nothing, Table,
};
use crate::{
    Desk,
    memo::{MemoId, NewMemo, UndoId},
};

#[derive(Deserialize, TS, JsonSchema)]
struct Sentence {
    text: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Save {
    memo: NewMemo,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneMemo {
    id: MemoId,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Undo {
    change: UndoId,
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add("capture_read", Capture, "What a sentence would be saved as", async |desk, it: Sentence| {
        desk.memos().read_fully(it.text).await
    });
    table
        .add("capture_save", Capture, "Saves a memo", async |desk, it: Save| desk.memos().add(it.memo).await);
    table.add(
        "capture_split",
        Capture,
        "Saves each task of a sentence as a memo",
        async |desk, it: Sentence| desk.memos().add_split(it.text, None).await,
    );
    table.add("memo_add", Write, "Saves a sentence as a memo", async |desk, it: Sentence| {
        desk.memos().add(NewMemo { content: it.text, ..NewMemo::default() }).await
    });
    table.add("memo_counts", Read, "How many memos each list has", async |desk, _: Nothing| {
        desk.memos().counts().await
    });
    table.add("memo_get", Read, "One memo", async |desk, it: OneMemo| desk.memos().get(it.id).await);
    table.add("memo_timeline", Read, "A memo's event, alerts and firing times", async |desk, it: OneMemo| {
        desk.memos().timeline(it.id).await
    });
    table.add("memo_undo", Write, "Takes a change back", async |desk, it: Undo| {
        desk.memos().undo(Some(it.change)).await
    });
    table.add("memo_resend", Write, "Sends a failed reminder again", async |desk, it: OneMemo| {
        desk.memos().resend(it.id).await
    });
    table.add(
        "memo_empty_trash",
        Write,
        "Deletes the trash, and counts what was in it",
        async |desk, _: Nothing| desk.memos().empty_trash().await,
    );
}
