//! All of a memo that the five fields lack, as the full export writes it beside them.

use serde_json::{Map, Value};

use super::when::{MOST_ALERTS, MOST_EXCEPTIONS};
use crate::{
    Result,
    memo::{
        MemoContext,
        record::Record,
        time::{Plan, Repeat},
    },
};

/// What the five fields hold, or what belongs to one data folder.
const NOT_EXPORTED: [&str; 5] = ["id", "content", "category", "trashed_at", "awaits_model"];
/// The five fields' time as it was written, by which an edit to it is seen.
const WRITTEN: &str = "remind_at";
/// The years from 1 to 9999, in milliseconds.
const TIMES: std::ops::Range<i64> = -62_135_596_800_000..253_402_207_200_000;

pub(super) fn details(record: &Record, remind_at: Option<&str>) -> Result<Map<String, Value>> {
    let mut details: Map<String, Value> = serde_json::from_value(serde_json::to_value(record)?)?;
    details.retain(|name, value| !NOT_EXPORTED.contains(&name.as_str()) && !value.is_null());
    details.extend(remind_at.map(|time| (WRITTEN.to_owned(), time.into())));
    Ok(details)
}

/// Completes the memo that the five fields gave, which win where they were edited. None if `details` is damaged.
pub(super) fn restored(
    plain: Record,
    remind_at: Option<String>,
    details: &str,
    context: &MemoContext,
) -> Option<Record> {
    let mut fields: Map<String, Value> = serde_json::from_str(details).ok()?;
    let has_same_time = fields.get(WRITTEN).and_then(Value::as_str) == remind_at.as_deref();
    let own = serde_json::to_value(&plain).ok()?;
    fields.extend(NOT_EXPORTED.map(|name| (name.to_owned(), own[name].clone())));
    let fields = Value::Object(fields);
    let mut record: Record =
        Some(fields).filter(has_sane_numbers).and_then(|it| serde_json::from_value(it).ok())?;
    record.done_at = plain.done_at.map(|now| record.done_at.unwrap_or(now));
    if !has_same_time {
        record.reminder = plain.reminder;
    }
    let is_pending = record.is_pending();
    if let Some(reminder) = &mut record.reminder {
        is_sound(&reminder.plan).then_some(())?;
        if is_pending && reminder.wake_at().is_some_and(|at| at <= context.moment()) {
            reminder.silence_past(&context.now, context.calendar());
        }
    }
    Some(record)
}

/// Whether a plan from a file is within what the app itself can make.
pub(super) fn is_sound(plan: &Plan) -> bool {
    plan.schedule.repeat.as_ref().is_none_or(Repeat::is_valid)
        && plan.schedule.instant.is_none_or(|at| TIMES.contains(&at.0))
        && plan.schedule.also_at.len() <= 100
        && plan.alerts().len() <= MOST_ALERTS
        && plan.exceptions.len() <= 10 * MOST_EXCEPTIONS
}

/// The largest numbers in a memo are its times, with which sums must not overflow.
fn has_sane_numbers(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.as_i64().is_none_or(|number| TIMES.contains(&number)),
        Value::Array(items) => items.iter().all(has_sane_numbers),
        Value::Object(fields) => fields.values().all(has_sane_numbers),
        _ => true,
    }
}
