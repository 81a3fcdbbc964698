//! Asks the model about the time-like words that the grammar left unread, and about nothing else.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    MemoContext,
    category::Learned,
    reading::{Interpretation, interpret, opening},
    record::Record,
    time::{Plan, amend},
};
use crate::{
    Result,
    services::openai::{Model, Prompt},
};

const PROMPT: &str = include_str!("../../prompts/memo_leftovers.md");

#[derive(Deserialize, JsonSchema)]
struct Restated {
    when: String,
}

fn as_written(text: &str, record: &Record, context: &MemoContext) -> Interpretation {
    interpret(
        text,
        &record.created_at.in_zone(context.now.time_zone()),
        &context.preferences,
        &Learned::default(),
    )
}

/// Those words in a form that the grammar reads. None if there are none, or they are another task's time.
pub(super) async fn restated(
    model: &Model,
    record: &Record,
    context: &MemoContext,
) -> Result<Option<String>> {
    let said = as_written(&record.content, record, context);
    if record.timed_by_user || said.unread.is_empty() || !said.cuts.is_empty() {
        return Ok(None);
    }
    let units: Vec<u16> = record.content.encode_utf16().collect();
    let words = said.unread.iter().filter_map(|span| units.get(span.start as usize..span.end as usize));
    let words: Vec<String> = words.map(String::from_utf16_lossy).collect();
    let user = format!("Memo: {}\n\nNot understood: {}", opening(&record.content), words.join(" | "));
    let prompt = Prompt { system: PROMPT.to_owned(), user, max_tokens: 100 };
    let when = model.json(&prompt, &|_| {}, |_: &Restated| Ok(())).await?.value.when;
    Ok(Some(when).filter(|when| !when.trim().is_empty()))
}

/// The memo's plan with what `when` adds. A day or an hour that the grammar did read is never changed.
pub(super) fn completed(when: &str, record: &Record, context: &MemoContext) -> Option<Plan> {
    let Some(reminder) = &record.reminder else { return as_written(when, record, context).timing.chosen };
    let written = record.created_at.in_zone(context.now.time_zone());
    let (preferences, said) =
        (&context.preferences, as_written(&record.content, record, context).timing.frame);
    let plan = amend::by_words(
        &reminder.plan,
        opening(when),
        preferences.day_first,
        &preferences.resolver(&written),
    )?;
    let (was, is) = (reminder.plan.schedule.event, plan.schedule.event);
    let keeps_day = !said.is_dated() || was.date() == is.date();
    (keeps_day && (said.clock.is_none() || was.time() == is.time())).then_some(plan)
}
