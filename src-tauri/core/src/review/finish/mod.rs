//! What a person does between a review's findings and their own verdict: reading the conversation and the files,
//! commenting, asking the model, and mending a checkout. `publish` sends the verdict.

mod apply;
mod ask;
pub(super) mod comments;
mod conversation;
pub(super) mod fault;
pub(super) mod files;
mod handoff;
pub(super) mod place;
mod since;
mod threads;
mod viewed;

pub use ask::ModelAnswer;
pub use comments::{CommentId, OwnComment};
pub use conversation::{CheckResult, CheckState, Conversation, Message};
pub use place::{Place, Side};
use rusqlite::Connection;
use serde::Serialize;
use serde_json::{Value, json};
pub use since::ChangesSince;
pub use threads::Thread;
use ts_rs::TS;
pub use viewed::{FileMark, ViewedState};

use super::{
    FindingId, ReviewId, Reviews,
    fault::ReviewFault,
    record::{diffs, read},
    source::mask_text,
};
use crate::Result;

/// In characters. Even in Chinese, such a text is within what GitHub takes.
const LONGEST_TEXT: usize = 20_000;

/// All that the user has added to a review on this computer.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct Worksheet {
    /// Those that are not posted yet.
    pub comments: Vec<OwnComment>,
    /// One for each file of the diff.
    pub files: Vec<FileMark>,
    pub answers: Vec<ModelAnswer>,
    /// The findings whose suggestion is in the checkout.
    pub applied: Vec<FindingId>,
}

impl Reviews {
    pub async fn worksheet(&self, id: ReviewId) -> Result<Worksheet> {
        self.read(move |db, leases| {
            let (review, diff) = (read::summary(db, leases, id)?, diffs::load(db, id)?);
            Ok(Worksheet {
                comments: comments::placed(db, &review, &diff)?,
                files: viewed::marks(db, &review.subject, &diff)?,
                answers: ask::answers(db, id)?,
                applied: apply::applied(db, id)?,
            })
        })
        .await
    }
}

/// Every comment that is not posted, and every question with its answer.
pub(super) fn export(db: &Connection) -> Result<Value> {
    let all = |sql: &str| -> Result<Vec<Value>> {
        let mut query = db.prepare(sql)?;
        let rows = query.query_map([], |row| row.get(0))?;
        Ok(rows.collect::<Result<_, _>>()?)
    };
    let comments = "SELECT json_object('subject', subject, 'place', json(place), 'code', code, 'body', body)
        FROM review_comments WHERE NOT discarded ORDER BY id";
    let answers = "SELECT json_set(answer, '$.review', review_id) FROM review_answers ORDER BY id";
    Ok(json!({ "comments": all(comments)?, "answers": all(answers)? }))
}

/// What the user typed, as it may be stored and sent.
pub(super) fn own_words(text: &str) -> Result<String> {
    if text.chars().count() > LONGEST_TEXT {
        return Err(ReviewFault::TextTooLong { limit: LONGEST_TEXT }.into());
    }
    Ok(mask_text(text.replace("\r\n", "\n").trim()))
}

fn required_words(text: &str) -> Result<String> {
    Some(own_words(text)?).filter(|text| !text.is_empty()).ok_or_else(|| fault::FinishFault::NoText.into())
}
