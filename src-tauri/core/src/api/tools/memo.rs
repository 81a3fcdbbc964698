//! An agent adds, finds and finishes memos.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::Agent;
use crate::{
    Result,
    api::{
        Access::{Read, Write},
        Table,
    },
    memo::{Memo, MemoChange, MemoId, NewMemo},
};

const MOST_MEMOS: usize = 30;
/// In characters.
const LONGEST_TEXT: usize = 500;

#[derive(Deserialize, TS, JsonSchema)]
struct Add {
    /// One sentence in Chinese or English, such as "dentist Friday 3pm, remind me an hour before".
    text: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Search {
    /// Words that must all occur.
    query: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Ask {
    /// Such as "what is due this week" or "我今天有哪些提醒".
    question: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneMemo {
    id: MemoId,
}

pub(super) fn add_to(table: &mut Table<Agent>) {
    let about = "Saves a memo. A time or a repeat in its words becomes a reminder; check remind_at";
    table.add("memo_add", Write, about, add);
    table.add("memo_search", Read, "Finds memos by their words, newest first", async |agent, it: Search| {
        let found = agent.desk.memos().search(&it.query, MOST_MEMOS + 1).await?;
        Ok(list(&agent, &found, false))
    });
    table.add("memo_ask", Read, "Lists memos by day, category or state", async |agent, it: Ask| {
        let answer = agent.desk.memos().ask(it.question).await?;
        Ok(list(&agent, &answer.memos, answer.more))
    });
    table.add("memo_read", Read, "One memo with its whole text", async |agent, it: OneMemo| {
        Ok(brief(&agent, &agent.desk.memos().get(it.id).await?, usize::MAX))
    });
    let about = "Finishes a memo, or the current occurrence of a repeat";
    table.add("memo_done", Write, about, async |agent, it: OneMemo| {
        let changed = agent.desk.memos().change(it.id, MemoChange::Done).await?;
        Ok(brief(&agent, &changed.memo, LONGEST_TEXT))
    });
}

async fn add(agent: Agent, it: Add) -> Result<Value> {
    let memo = agent.desk.memos().add(NewMemo { content: it.text, ..NewMemo::default() }).await?;
    Ok(brief(&agent, &memo, LONGEST_TEXT))
}

fn list(agent: &Agent, memos: &[Memo], more: bool) -> Value {
    let shown: Vec<_> = memos.iter().take(MOST_MEMOS).map(|memo| brief(agent, memo, LONGEST_TEXT)).collect();
    json!({ "memos": shown, "more": more || memos.len() > MOST_MEMOS })
}

fn brief(agent: &Agent, memo: &Memo, longest: usize) -> Value {
    let (content, reminder) = (String::from_iter(memo.content.chars().take(longest)), memo.reminder.as_ref());
    json!({
        "id": memo.id,
        "shortened": content.len() < memo.content.len(),
        "content": content,
        "category": memo.category,
        "status": memo.trashed_at.map(|_| "trash").or(memo.done_at.map(|_| "done")).unwrap_or("pending"),
        "remind_at": reminder.map(|it| agent.time(it.remind_at)),
        "repeat": reminder.and_then(|it| it.repeat_text.as_deref()),
    })
}
