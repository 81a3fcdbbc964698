//! Finds the memos that answer a question.

use std::cmp::Reverse;

use rusqlite::Connection;
use serde::Serialize;
use ts_rs::TS;

use super::{
    Memo, MemoContext, Memos, Status,
    filter::{ALL_TIME, Filter, Order},
    question::{PeriodOf, Question, QuestionOrder, understand},
    record::{Record, check_content},
};
use crate::{Moment, Result};

const MOST_ANSWERS: usize = 500;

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
    let mut found = find(Filter { listed: Some(span), repeats: Some(false), ..timed.clone() })?;
    // Only the next of several firings is stored, so each one that starts before the period's end is asked.
    let repeating = Filter { listed: Some((ALL_TIME.0, span.1)), repeats: Some(true), ..timed };
    found.extend(repeating.find(db, None, usize::MAX)?.into_iter().filter_map(|(record, _)| {
        let at = record.reminder.as_ref()?.first_within(span, context.now.time_zone(), context.calendar())?;
        Some((record, Some(at)))
    }));
    if period.of == PeriodOf::ReminderOrCreated {
        found.extend(untimed(written)?);
    }
    Ok(found)
}
