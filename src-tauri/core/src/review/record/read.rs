//! Reads reviews. Dismissals and the cap per file are applied here, so that they hold for old reviews too.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, Params, Row};

use super::{Activity, Json, Notes, Outcome, Review, ReviewId, ReviewKind, ReviewSummary, State};
use crate::{
    Result, jobs,
    review::{
        Finding, FindingId, LevelCounts, Problem, PullRef, Triage,
        config::{DismissReason, Level},
        fault::ReviewFault,
        finding::MOST_PER_FILE,
        run::{REVIEW, job_key},
    },
    services::openai::Usage,
    store::Leases,
};

/// The reviews that `clauses` selects, such as `WHERE id = ?1`.
pub(in crate::review) fn summaries(
    db: &Connection,
    leases: &Leases,
    clauses: &str,
    params: impl Params,
) -> Result<Vec<ReviewSummary>> {
    let columns = "id, kind, subject, scope, title, head, state, model, usage, error, created_at,
        posted_at, posted_url, post_error";
    let mut query = db.prepare_cached(&format!("SELECT {columns} FROM reviews {clauses}"))?;
    query.query_and_then(params, |row| summary_from(db, leases, row))?.collect()
}

pub(in crate::review) fn summary(db: &Connection, leases: &Leases, id: ReviewId) -> Result<ReviewSummary> {
    let found = summaries(db, leases, "WHERE id = ?1", [id.0])?.pop();
    found.ok_or_else(|| ReviewFault::NoSuchReview { id: id.0 }.into())
}

pub(in crate::review) fn latest(
    db: &Connection,
    leases: &Leases,
    subject: &str,
) -> Result<Option<ReviewSummary>> {
    Ok(summaries(db, leases, "WHERE subject = ?1 ORDER BY id DESC LIMIT 1", [subject])?.pop())
}

fn summary_from(db: &Connection, leases: &Leases, row: &Row) -> Result<ReviewSummary> {
    let (id, subject, scope): (i64, String, String) =
        (row.get("id")?, row.get("subject")?, row.get("scope")?);
    let (Json(kind), Json(state)) = (row.get("kind")?, row.get("state")?);
    let model: Option<String> = row.get("model")?;
    let counts = counts(db, id, &scope)?;
    let outcome = match state {
        State::Running if leases.is_held(db, &REVIEW.lease(&job_key(&subject)))? => Outcome::Running,
        State::Running | State::Interrupted => Outcome::Interrupted,
        State::Complete if counts.total() > 0 => Outcome::Findings,
        State::Complete if model.is_some() => Outcome::Lgtm,
        State::Complete => Outcome::RulesPassed,
        State::Partial => Outcome::Partial,
        State::Failed => Outcome::Failed,
        State::Stopped => Outcome::Stopped,
        State::Disabled => Outcome::Disabled,
        State::Empty => Outcome::Empty,
    };
    let progress = || jobs::progress::<Activity>(db, &REVIEW, &job_key(&subject));
    let activity = (outcome == Outcome::Running).then(progress).transpose()?;
    Ok(ReviewSummary {
        id: ReviewId(id),
        kind,
        pull: (kind == ReviewKind::Pull).then(|| PullRef::read(&subject)).transpose()?.map(|(pull, _)| pull),
        subject,
        scope,
        title: row.get("title")?,
        head: row.get("head")?,
        outcome,
        complete: matches!(state, State::Complete | State::Disabled | State::Empty),
        rules_only: model.is_none(),
        model,
        counts,
        activity: activity.map(Option::unwrap_or_default),
        usage: row.get::<_, Option<Json<Usage>>>("usage")?.map(|Json(usage)| usage).unwrap_or_default(),
        error: row.get("error")?,
        created_at: row.get("created_at")?,
        posted_at: row.get("posted_at")?,
        posted_url: row.get("posted_url")?,
        post_error: row.get("post_error")?,
    })
}

/// Lets through the first few findings of each file. They are stored worst first.
#[derive(Default)]
struct Cap(HashMap<String, usize>);

impl Cap {
    fn admits(&mut self, path: &str) -> bool {
        let seen = self.0.entry(path.to_owned()).or_default();
        *seen += 1;
        *seen <= MOST_PER_FILE
    }
}

fn counts(db: &Connection, id: i64, scope: &str) -> Result<LevelCounts> {
    let sql = "SELECT f.path, f.level FROM review_findings f
        LEFT JOIN review_verdicts v ON v.scope = ?2 AND v.fingerprint = f.fingerprint
        WHERE f.review_id = ?1 AND v.state IS NOT 'dismissed' ORDER BY f.id";
    let rows: Vec<(String, Json<Level>)> =
        db.prepare_cached(sql)?.query_map((id, scope), |row| row.try_into())?.collect::<Result<_, _>>()?;
    let mut cap = Cap::default();
    Ok(LevelCounts::of(rows.into_iter().filter(|(path, _)| cap.admits(path)).map(|(_, Json(level))| level)))
}

pub(in crate::review) fn notes(db: &Connection, id: ReviewId) -> Result<Notes> {
    let found =
        db.query_row("SELECT notes FROM reviews WHERE id = ?1", [id.0], |row| row.get(0)).optional()?;
    found.map(|Json(notes)| notes).ok_or_else(|| ReviewFault::NoSuchReview { id: id.0 }.into())
}

pub(in crate::review) fn review(db: &Connection, leases: &Leases, id: ReviewId) -> Result<Review> {
    let (summary, notes) = (summary(db, leases, id)?, notes(db, id)?);
    let sql = "SELECT f.id, f.problem, v.state, v.reason, v.note, v.teammate, v.edited,
            EXISTS (SELECT 1 FROM review_posted p WHERE p.subject = ?3 AND p.fingerprint = f.fingerprint)
        FROM review_findings f LEFT JOIN review_verdicts v ON v.scope = ?2 AND v.fingerprint = f.fingerprint
        WHERE f.review_id = ?1 ORDER BY f.id";
    let mut query = db.prepare_cached(sql)?;
    let all = query.query_map((id.0, &summary.scope, &summary.subject), finding_from)?;
    let (dismissed, mut findings): (Vec<Finding>, Vec<Finding>) = all
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .partition(|finding| matches!(finding.triage, Triage::Dismissed { .. }));
    let (standing, mut cap) = (findings.len(), Cap::default());
    findings.retain(|finding| cap.admits(&finding.problem.path));
    Ok(Review {
        summary,
        held_back: standing - findings.len(),
        findings,
        dismissed,
        skipped: notes.skipped,
        warnings: notes.warnings,
        config_source: notes.config_source,
    })
}

fn finding_from(row: &Row) -> rusqlite::Result<Finding> {
    let Json::<Problem>(mut problem) = row.get(1)?;
    let triage = match row.get::<_, Option<String>>(2)?.as_deref() {
        Some("accepted") => Triage::Accepted,
        Some("dismissed") => Triage::Dismissed {
            reason: row.get::<_, Option<Json<DismissReason>>>(3)?.map(|Json(reason)| reason),
            note: row.get(4)?,
            teammate: row.get(5)?,
        },
        _ => Triage::Open,
    };
    let edited: Option<String> = row.get(6)?;
    if let Some(message) = &edited {
        problem.message.clone_from(message);
    }
    Ok(Finding { id: FindingId(row.get(0)?), problem, triage, edited: edited.is_some(), posted: row.get(7)? })
}
