//! Commands that change memos, their plans and single occurrences.

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::{
    Access::{Read, Write},
    Table,
};
use crate::{
    Desk, Moment,
    memo::{MemoChange, MemoId, PlanForm},
};

#[derive(Deserialize, TS, JsonSchema)]
struct Change {
    id: MemoId,
    change: MemoChange,
    /// The text that an edit of the text began from. Such an edit is refused without it.
    #[ts(optional)]
    started_from: Option<String>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct ChangeMany {
    ids: Vec<MemoId>,
    change: MemoChange,
}

#[derive(Deserialize, TS, JsonSchema)]
struct AddTag {
    ids: Vec<MemoId>,
    tag: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct ShowPlan {
    id: MemoId,
    #[ts(optional)]
    words: Option<String>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Replan {
    id: MemoId,
    plan: PlanForm,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Skip {
    id: MemoId,
    /// When the occurrence begins, in milliseconds. Without it, the one that is due or next.
    #[ts(optional)]
    event: Option<i64>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Move {
    id: MemoId,
    /// When the occurrence begins, in milliseconds. Without it, the one that is due or next.
    #[ts(optional)]
    event: Option<i64>,
    words: String,
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add("memo_change", Write, "Changes a memo", async |desk, it: Change| {
        desk.memos().change_from(it.id, it.change, it.started_from).await
    });
    table.add(
        "memo_change_many",
        Write,
        "Makes one change to several memos",
        async |desk, it: ChangeMany| desk.memos().change_many(it.ids, it.change).await,
    );
    table.add("memo_tag", Write, "Adds a tag to memos", async |desk, it: AddTag| {
        desk.memos().tag(it.ids, &it.tag).await
    });
    table.add(
        "memo_plan",
        Read,
        "A memo's plan, or what words would make of it",
        async |desk, it: ShowPlan| desk.memos().plan_form(it.id, it.words).await,
    );
    table.add("memo_replan", Write, "Sets a memo's event, alerts and repeat", async |desk, it: Replan| {
        desk.memos().replan(it.id, it.plan).await
    });
    table.add("memo_skip", Write, "Passes over one occurrence of a repeat", async |desk, it: Skip| {
        desk.memos().skip_from(it.id, it.event.map(Moment)).await
    });
    table.add("memo_move", Write, "Moves one occurrence of a repeat", async |desk, it: Move| {
        desk.memos().move_occurrence(it.id, it.event.map(Moment), it.words).await
    });
}
