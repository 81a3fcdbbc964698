//! Notes what was posted.

use super::{PostReport, Posting, catch_up};
use crate::{
    Result,
    review::{
        CommentId, Problem, Review, Reviews, Section,
        finish::comments,
        record::{Json, read},
        triage::VerdictRow,
    },
    store::{Topic, Tx},
};

impl Reviews {
    /// Notes the head that the user has reviewed. Words of their own also answer a request for a review.
    pub(super) async fn record_signoff(&self, posting: &Posting, has_own_words: bool) -> Result<()> {
        let (subject, head) = (posting.review.summary.subject.clone(), posting.pull.head.sha.clone());
        let posted: Vec<CommentId> = posting.author.comments.iter().map(|placed| placed.comment.id).collect();
        let now = self.context.clock.now();
        let record = move |tx: &Tx| {
            let sql = "INSERT INTO review_signoffs VALUES (?1, ?2, ?3, ?4)
                ON CONFLICT DO UPDATE SET head = ?2, posted_at = ?3, answered_at = coalesce(?4, answered_at)";
            tx.execute(sql, (&subject, head, now, has_own_words.then_some(now)))?;
            if has_own_words {
                let sql = "DELETE FROM review_inbox WHERE subject = ?1 AND section = ?2";
                tx.execute(sql, (&subject, Json(Section::Requested)))?;
            }
            comments::forget(tx, &subject, &posted)
        };
        self.context.store.write(record).await
    }

    pub(super) async fn record_posting(&self, review: Review, report: PostReport) -> Result<()> {
        let (PostReport { posted, warnings }, now) = (report, self.context.clock.now());
        self.context
            .store
            .write(move |tx| {
                let (id, scope, subject) =
                    (review.summary.id, &review.summary.scope, &review.summary.subject);
                let sql = "UPDATE reviews SET posted_at = ?2, posted_url = ?3, post_error = ?4 WHERE id = ?1";
                tx.execute(sql, (id.0, now, posted.url, posted.problem))?;
                if !warnings.is_empty() {
                    let mut notes = read::notes(tx, id)?;
                    notes.warnings.extend(warnings);
                    tx.execute("UPDATE reviews SET notes = ?2 WHERE id = ?1", (id.0, Json(notes)))?;
                }
                if posted.created {
                    catch_up::forget_outline(tx, subject)?;
                }
                for finding in &review.findings {
                    let Problem { fingerprint, path, rule, level, message, .. } = &finding.problem;
                    tx.execute(
                        "INSERT OR IGNORE INTO review_posted VALUES (?1, ?2)",
                        (subject, fingerprint),
                    )?;
                    VerdictRow { scope, subject, fingerprint, path, rule, level: *level, message }
                        .posted(tx, now)?;
                }
                tx.changed(Topic::Review, Some(id.0))
            })
            .await
    }
}
