//! Commands for memos.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::{
    Access::{Capture, Local, Read, Write},
    Nothing, Table,
};
use crate::{
    Desk, Encoding,
    memo::{Cursor, ExportFormat, ImportOptions, MemoChange, MemoId, MemoView, NewMemo, UndoId},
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
struct Page {
    view: MemoView,
    after: Option<Cursor>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneMemo {
    id: MemoId,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Ask {
    question: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Change {
    id: MemoId,
    change: MemoChange,
}

#[derive(Deserialize, TS, JsonSchema)]
struct TryWords {
    id: MemoId,
    words: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Undo {
    change: UndoId,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Import {
    file: PathBuf,
    encoding: Option<Encoding>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Export {
    format: ExportFormat,
    file: PathBuf,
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
    table.add("memo_page", Read, "One page of a list of memos", async |desk, it: Page| {
        desk.memos().page(it.view, it.after).await
    });
    table.add("memo_counts", Read, "How many memos each list has", async |desk, _: Nothing| {
        desk.memos().counts().await
    });
    table.add("memo_get", Read, "One memo", async |desk, it: OneMemo| desk.memos().get(it.id).await);
    table.add("memo_timeline", Read, "A memo's event, alerts and firing times", async |desk, it: OneMemo| {
        desk.memos().timeline(it.id).await
    });
    table.add(
        "memo_try_words",
        Read,
        "What words would make of a memo's reminder",
        async |desk, it: TryWords| desk.memos().try_words(it.id, it.words).await,
    );
    table.add("memo_skip", Write, "Passes over one occurrence of a repeat", async |desk, it: OneMemo| {
        desk.memos().skip(it.id).await
    });
    table.add("memo_ask", Read, "Answers a question about memos", async |desk, it: Ask| {
        desk.memos().ask(it.question).await
    });
    table.add("memo_change", Write, "Changes a memo", async |desk, it: Change| {
        desk.memos().change(it.id, it.change).await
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
    table.add("memo_import", Local, "Imports a file of memos", async |desk, it: Import| {
        desk.memos().import_with(&it.file, ImportOptions { encoding: it.encoding, dry_run: false }).await
    });
    table.add(
        "memo_import_sample",
        Local,
        "Some lines of a file, to judge its encoding",
        async |desk, it: Import| desk.memos().import_sample(&it.file, it.encoding).await,
    );
    table.add(
        "memo_export",
        Local,
        "Writes all memos to a file, and counts them",
        async |desk, it: Export| desk.memos().export_to(it.format, &it.file).await,
    );
}
