//! Writes a review's row as it begins and ends.

use rusqlite::OptionalExtension;

use super::{Json, Notes, ReviewId, ReviewKind, State, detail::Filter};
use crate::{
    Error, Moment, Result,
    review::{Problem, diff::FileDiff, triage::VerdictRow},
    services::openai::Usage,
    store::{Topic, Tx, search},
};

#[derive(Debug, Clone)]
pub(in crate::review) struct Heading {
    pub kind: ReviewKind,
    pub subject: String,
    pub scope: String,
    pub title: String,
    pub head: Option<String>,
}

/// A problem, and what the review made of it.
#[derive(Debug, Clone)]
pub(in crate::review) struct Judged {
    pub problem: Problem,
    pub filter: Option<Filter>,
    /// The model's, for a refutation.
    pub reason: Option<String>,
    pub restored: bool,
    pub carried: bool,
}

impl From<Problem> for Judged {
    fn from(problem: Problem) -> Self {
        Self { problem, filter: None, reason: None, restored: false, carried: false }
    }
}

/// All that a run produced.
pub(in crate::review) struct Findings {
    pub state: State,
    pub problems: Vec<Judged>,
    pub files: Vec<FileDiff>,
    pub notes: Notes,
    pub usage: Usage,
    pub error: Option<Error>,
}

impl Findings {
    pub fn none(state: State, error: Option<Error>) -> Self {
        Self {
            state,
            error,
            problems: Vec::new(),
            files: Vec::new(),
            notes: Notes::default(),
            usage: Usage::default(),
        }
    }
}

/// The caller holds the subject's lease, so any other run of it that looks alive is dead.
pub(in crate::review) fn begin(
    tx: &Tx,
    heading: &Heading,
    model: Option<&str>,
    now: Moment,
) -> Result<ReviewId> {
    let Heading { kind, subject, scope, title, head } = heading;
    tx.execute(
        "UPDATE reviews SET state = 'interrupted' WHERE subject = ?1 AND state = 'running'",
        [subject],
    )?;
    tx.execute(
        "DELETE FROM review_search WHERE rowid = (SELECT max(id) FROM reviews WHERE subject = ?1)",
        [subject],
    )?;
    let sql = "INSERT INTO reviews (kind, subject, scope, title, head, state, model, created_at)
        VALUES (?1, ?2, ?3, ?4, ?5, 'running', ?6, ?7) RETURNING id";
    let row = (Json(kind), subject, scope, title, head, model, now);
    let id = ReviewId(tx.query_row(sql, row, |row| row.get(0))?);
    index(tx, id, subject, title)?;
    tx.changed(Topic::Review, Some(id.0))?;
    Ok(id)
}

pub(in crate::review) fn finish(
    tx: &Tx,
    id: ReviewId,
    heading: &Heading,
    found: &Findings,
    month: &str,
    now: Moment,
) -> Result<()> {
    let sql = "UPDATE reviews SET title = ?2, head = ?3, state = ?4, notes = ?5, usage = ?6, error = ?7
        WHERE id = ?1";
    let (state, notes, usage) = (Json(found.state), Json(&found.notes), Json(found.usage));
    tx.execute(sql, (id.0, &heading.title, &heading.head, state, notes, usage, &found.error))?;
    index(tx, id, &heading.subject, &heading.title)?;

    let sql = "INSERT INTO review_findings (review_id, fingerprint, path, level, problem, filtered, reason, restored, carried)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)";
    let mut insert = tx.prepare_cached(sql)?;
    for Judged { problem, filter, reason, restored, carried } in &found.problems {
        let (Problem { fingerprint, path, level, .. }, filter) = (problem, filter.map(Json));
        insert.execute((
            id.0,
            fingerprint,
            path,
            level.as_str(),
            Json(problem),
            filter,
            reason,
            restored,
            carried,
        ))?;
    }
    for Problem { fingerprint, path, rule, level, message, .. } in &found.notes.fixed {
        let Heading { scope, subject, .. } = heading;
        VerdictRow { scope, subject, fingerprint, path, rule, level: *level, message }.fixed(tx, now)?;
    }
    super::diffs::save(tx, id, &found.files)?;

    let spent = tx.query_row("SELECT usage FROM review_months WHERE month = ?1", [month], |row| row.get(0));
    let mut spent: Usage = spent.optional()?.map(|Json(usage)| usage).unwrap_or_default();
    spent += found.usage;
    let sql = "INSERT INTO review_months VALUES (?1, 1, ?2)
        ON CONFLICT DO UPDATE SET reviews = reviews + 1, usage = excluded.usage";
    tx.execute(sql, (month, Json(spent)))?;
    tx.changed(Topic::Review, Some(id.0))
}

pub(in crate::review) fn index(tx: &Tx, id: ReviewId, subject: &str, title: &str) -> Result<()> {
    let words = search::index_words(&format!("{title} {subject}"));
    tx.execute("REPLACE INTO review_search (rowid, words) VALUES (?1, ?2)", (id.0, words))?;
    Ok(())
}
