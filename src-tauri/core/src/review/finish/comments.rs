//! The user's own comments. They stay on this computer, through new pushes and reviews, until they are posted.

use rusqlite::{Connection, OptionalExtension, Row};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Place, fault::FinishFault, required_words};
use crate::{
    Moment, Result,
    review::{
        ReviewId, ReviewKind, ReviewSummary, Reviews,
        diff::FileDiff,
        record::{Json, read},
    },
    store::{Topic, Tx},
};

/// GitHub times out on a review with many more.
const MOST_COMMENTS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct CommentId(pub i64);

impl From<i64> for CommentId {
    fn from(id: i64) -> Self {
        Self(id)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct OwnComment {
    pub id: CommentId,
    pub place: Place,
    /// The lines that it was written on.
    pub code: String,
    /// Markdown.
    pub body: String,
    /// Written on an earlier head, on lines that this diff does not show.
    pub outdated: bool,
    pub created_at: Moment,
}

impl Reviews {
    /// Comments on any lines of a reviewed file.
    pub async fn add_comment(&self, id: ReviewId, place: Place, body: &str) -> Result<OwnComment> {
        let (body, code) = (required_words(body)?, self.code_at(id, &place).await?);
        let review = self.read(move |db, leases| read::summary(db, leases, id)).await?;
        let now = self.context.clock.now();
        let add = move |tx: &Tx| {
            let sql = "SELECT count(*) FROM review_comments WHERE subject = ?1 AND NOT discarded AND (?2 OR review_id = ?3)";
            let is_pull = review.kind == ReviewKind::Pull;
            let count: i64 = tx.query_row(sql, (&review.subject, is_pull, id.0), |row| row.get(0))?;
            if count >= MOST_COMMENTS as i64 {
                return Err(FinishFault::TooManyComments { limit: MOST_COMMENTS }.into());
            }
            let sql = "INSERT INTO review_comments (subject, review_id, head, place, code, body, created_at)
                VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) RETURNING id";
            let row = (&review.subject, id.0, &review.head, Json(&place), &code, &body, now);
            let id = CommentId(tx.query_row(sql, row, |row| row.get(0))?);
            tx.changed(Topic::Review, None)?;
            Ok(OwnComment { id, place, code, body, outdated: false, created_at: now })
        };
        self.context.store.write(add).await
    }

    /// With `was`, refuses if the comment no longer says that, so that no other device's edit is lost unseen.
    pub async fn edit_comment(&self, id: CommentId, body: &str, was: Option<String>) -> Result<()> {
        let body = required_words(body)?;
        let edit = move |tx: &Tx| {
            let sql = "SELECT body FROM review_comments WHERE id = ?1 AND NOT discarded";
            let text: Option<String> = tx.query_row(sql, [id.0], |row| row.get(0)).optional()?;
            let text = text.ok_or(FinishFault::NoSuchComment { id: id.0 })?;
            if was.is_some_and(|was| was != text) {
                return Err(FinishFault::EditedElsewhere { text }.into());
            }
            tx.execute("UPDATE review_comments SET body = ?2 WHERE id = ?1", (id.0, body))?;
            tx.changed(Topic::Review, None)
        };
        self.context.store.write(edit).await
    }

    /// Deletes a comment, or brings a deleted one back.
    pub async fn discard_comment(&self, id: CommentId, discarded: bool) -> Result<()> {
        let discard = move |tx: &Tx| match tx
            .execute("UPDATE review_comments SET discarded = ?2 WHERE id = ?1", (id.0, discarded))?
        {
            0 => Err(FinishFault::NoSuchComment { id: id.0 }.into()),
            _ => tx.changed(Topic::Review, None),
        };
        self.context.store.write(discard).await
    }
}

/// The comments on `review`'s subject, each where its diff has the code now.
pub(in crate::review) fn placed(
    db: &Connection,
    review: &ReviewSummary,
    diff: &[FileDiff],
) -> Result<Vec<OwnComment>> {
    let sql = "SELECT id, place, code, body, created_at, review_id = ?2 OR coalesce(head = ?3, 0)
        FROM review_comments WHERE subject = ?1 AND NOT discarded ORDER BY id";
    let comment = |row: &Row| -> rusqlite::Result<OwnComment> {
        let (Json::<Place>(written), code, is_of_this_head): (_, String, bool) =
            (row.get(1)?, row.get(2)?, row.get(5)?);
        let now = if is_of_this_head { Some(written.clone()) } else { written.follow(&code, diff) };
        Ok(OwnComment {
            id: CommentId(row.get(0)?),
            outdated: now.is_none(),
            place: now.unwrap_or(written),
            code,
            body: row.get(3)?,
            created_at: row.get(4)?,
        })
    };
    let mut query = db.prepare_cached(sql)?;
    let rows = query.query_map((&review.subject, review.id.0, &review.head), comment)?;
    let mut comments: Vec<OwnComment> = rows.collect::<Result<_, _>>()?;
    // In a checkout, changed code is a comment that was acted on, or another piece of work.
    comments.retain(|comment| review.kind == ReviewKind::Pull || !comment.outdated);
    Ok(comments)
}

/// Once GitHub has them.
pub(in crate::review) fn forget(tx: &Tx, subject: &str, ids: &[CommentId]) -> Result<()> {
    for id in ids {
        tx.execute("DELETE FROM review_comments WHERE id = ?1", [id.0])?;
    }
    tx.execute("DELETE FROM review_comments WHERE subject = ?1 AND discarded", [subject])?;
    tx.changed(Topic::Review, None)
}
