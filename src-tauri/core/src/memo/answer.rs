//! Finds the memos that answer a question.

use std::{cmp::Reverse, collections::HashSet};

use jiff::SignedDuration;
use rusqlite::Connection;
use serde::Serialize;
use ts_rs::TS;

use super::{
    Memo, MemoContext, MemoId, Memos, Status,
    filter::{ALL_TIME, Filter, Order},
    question::{PeriodOf, Question, QuestionOrder, understand},
    record::{Record, check_content},
};
use crate::{Moment, Result};

const MOST_ANSWERS: usize = 500;
/// An event that began earlier than this before a period is not looked for in it.
const LONGEST_EVENT: SignedDuration = SignedDuration::from_hours(62 * 24);

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "memos/", rename = "MemoAnswer")]
pub struct Answer {
    /// How the question was understood.
    pub question: Question,
    pub memos: Vec<Memo>,
    /// Whether more memos match than the 500 that an answer holds.
    pub more: bool,
}

/// A memo, and the occurrence by which it answers.
type Match = (Record, Option<Moment>);

impl Memos {
    pub async fn ask(&self, text: String) -> Result<Answer> {
        check_content(&text)?;
        self.query(move |db, context| {
            let question = understand(&text, &context.now, &context.preferences);
            let mut found = matches(db, &question, context)?;
            match question.order {
                QuestionOrder::Newest => found.sort_by_key(|(record, _)| Reverse(record.id)),
                QuestionOrder::Soonest => found.sort_by_key(|(record, at)| (at.is_none(), *at, record.id)),
            }
            let more = found.len() > MOST_ANSWERS;
            let memos = found.into_iter().take(MOST_ANSWERS).map(|(record, at)| {
                let mut memo = record.show(db, context)?;
                if let Some((reminder, at)) = memo.reminder.as_mut().zip(at) {
                    reminder.due &= reminder.listed_at == at;
                    reminder.listed_at = at;
                }
                Ok(memo)
            });
            Ok(Answer { memos: memos.collect::<Result<_>>()?, question, more })
        })
        .await
    }
}

fn matches(db: &Connection, question: &Question, context: &MemoContext) -> Result<Vec<Match>> {
    let base = Filter {
        status: question.done.map(|done| if done { Status::Done } else { Status::Pending }),
        category: question.category,
        words: question.words.clone(),
        has_reminder: question.reminders_only.then_some(true),
        ..Filter::default()
    };
    let find = |filter: Filter| -> Result<Vec<Match>> {
        let listed = |record: &Record| record.reminder.as_ref().map(|reminder| reminder.listed_at());
        let rows = filter.find(db, None, MOST_ANSWERS + 1)?.into_iter();
        Ok(rows.map(|(record, _)| (listed(&record), record)).map(|(at, record)| (record, at)).collect())
    };
    let untimed = |filter: Filter| match question.reminders_only {
        true => Ok(Vec::new()),
        false => find(Filter { has_reminder: Some(false), ..filter }),
    };
    let Some(period) = question.period else {
        return match question.order {
            QuestionOrder::Newest => find(base),
            QuestionOrder::Soonest => {
                Ok([find(Filter { order: Order::Soonest, ..base.clone() })?, untimed(base)?].concat())
            }
        };
    };

    let span = (period.from.unwrap_or(ALL_TIME.0), period.until.unwrap_or(ALL_TIME.1));
    let written = Filter { created: Some(span), order: Order::LatestWritten, ..base.clone() };
    if period.of == PeriodOf::Created {
        return find(written);
    }
    let timed = Filter { order: Order::Soonest, ..base };
    let (zone, calendar) = (context.now.time_zone(), context.calendar());
    // "Reminders on Friday" are that day's alerts, and "what is on Friday" its events too.
    let has_events = period.of == PeriodOf::ReminderOrCreated && period.from.and(period.until).is_some();
    let mut found = find(Filter { listed: Some(span), repeats: Some(false), ..timed.clone() })?;
    // Only the next of several firings is stored, so each one that starts before the period's end is asked.
    let repeating = Filter { listed: Some((ALL_TIME.0, span.1)), repeats: Some(true), ..timed.clone() };
    found.extend(repeating.find(db, None, usize::MAX)?.into_iter().filter_map(|(record, _)| {
        let (reminder, before) =
            (record.reminder.as_ref()?, Moment(span.0.max(context.moment()).0.saturating_sub(1)));
        let event =
            || reminder.plan.events(before, zone, calendar).next().filter(|at| has_events && *at < span.1);
        let at =
            reminder.first_within(span, zone, calendar).or_else(|| event().filter(|_| reminder.goes_on()))?;
        Some((record, Some(at)))
    }));
    if has_events {
        let known: HashSet<MemoId> = found.iter().map(|(record, _)| record.id).collect();
        let begun = Filter { begins: Some((span.0.plus(-LONGEST_EVENT), span.1)), ..timed };
        found.extend(begun.find(db, None, usize::MAX)?.into_iter().filter_map(|(record, _)| {
            let event = record.reminder.as_ref()?.present_event(zone, calendar)?;
            let is_then = event.start >= span.0 || event.end > Some(span.0);
            (is_then && !known.contains(&record.id)).then(|| (record, Some(event.start.max(span.0))))
        }));
    }
    if period.of == PeriodOf::ReminderOrCreated {
        found.extend(untimed(written)?);
    }
    Ok(found)
}
