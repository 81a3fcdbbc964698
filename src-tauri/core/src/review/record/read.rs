//! Reads reviews. Dismissals and the cap per file are applied here, so that they hold for old reviews too.

use std::collections::HashMap;

use rusqlite::{Connection, OptionalExtension, Params, Row};

use super::{
    Activity, Json, Notes, Outcome, Review, ReviewId, ReviewKind, ReviewSummary, State, detail::Filter,
};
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
    let sql = "SELECT f.path, f.level, f.restored FROM review_findings f
        LEFT JOIN review_verdicts v ON v.scope = ?2 AND v.fingerprint = f.fingerprint
        WHERE f.review_id = ?1 AND v.state IS NOT 'dismissed' AND (f.filtered IS NULL OR f.restored) ORDER BY f.id";
    let rows: Vec<(String, Json<Level>, bool)> =
        db.prepare_cached(sql)?.query_map((id, scope), |row| row.try_into())?.collect::<Result<_, _>>()?;
    let mut cap = Cap::default();
    let shown = rows.into_iter().filter(|(path, _, restored)| *restored || cap.admits(path));
    Ok(LevelCounts::of(shown.map(|(_, Json(level), _)| level)))
}

pub(in crate::review) fn notes(db: &Connection, id: ReviewId) -> Result<Notes> {
    let found =
        db.query_row("SELECT notes FROM reviews WHERE id = ?1", [id.0], |row| row.get(0)).optional()?;
    found.map(|Json(notes)| notes).ok_or_else(|| ReviewFault::NoSuchReview { id: id.0 }.into())
}

pub(in crate::review) fn review(db: &Connection, leases: &Leases, id: ReviewId) -> Result<Review> {
    let summary = summary(db, leases, id)?;
    let stored = findings(db, &summary)?;
    Ok(assemble(summary, &notes(db, id)?, &stored))
}

/// A finding with what became of it in its review.
pub(in crate::review) struct Stored {
    pub finding: Finding,
    /// `None` once it is restored.
    pub filter: Option<Filter>,
    pub reason: Option<String>,
    pub restored: bool,
    pub carried: bool,
    /// Whether only the cap for its file hides it.
    pub is_held_back: bool,
}

impl Stored {
    pub fn is_dismissed(&self) -> bool {
        matches!(self.finding.triage, Triage::Dismissed { .. })
    }
}

/// Worst first.
pub(in crate::review) fn findings(db: &Connection, review: &ReviewSummary) -> Result<Vec<Stored>> {
    let sql = "SELECT f.id, f.problem, v.state, v.reason, v.note, v.teammate, v.edited,
            EXISTS (SELECT 1 FROM review_posted p WHERE p.subject = ?3 AND p.fingerprint = f.fingerprint),
            f.filtered, f.reason AS refutation, f.restored, f.carried
        FROM review_findings f LEFT JOIN review_verdicts v ON v.scope = ?2 AND v.fingerprint = f.fingerprint
        WHERE f.review_id = ?1 ORDER BY f.id";
    let (mut query, mut cap) = (db.prepare_cached(sql)?, Cap::default());
    let rows = query.query_map((review.id.0, &review.scope, &review.subject), |row| {
        let restored: bool = row.get("restored")?;
        let filter = row.get::<_, Option<Json<Filter>>>("filtered")?.filter(|_| !restored);
        let mut stored = Stored {
            finding: finding_from(row)?,
            filter: filter.map(|Json(filter)| filter),
            reason: row.get("refutation")?,
            restored,
            carried: row.get("carried")?,
            is_held_back: false,
        };
        let is_counted = stored.filter.is_none() && !restored && !stored.is_dismissed();
        if is_counted && !cap.admits(&stored.finding.problem.path) {
            (stored.filter, stored.is_held_back) = (Some(Filter::Capped), true);
        }
        Ok(stored)
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}

pub(super) fn assemble(summary: ReviewSummary, notes: &Notes, stored: &[Stored]) -> Review {
    let unfiltered = |dismissed: bool| -> Vec<Finding> {
        let chosen = stored.iter().filter(|it| it.filter.is_none() && it.is_dismissed() == dismissed);
        chosen.map(|it| it.finding.clone()).collect()
    };
    Review {
        summary,
        findings: unfiltered(false),
        dismissed: unfiltered(true),
        held_back: stored.iter().filter(|it| it.is_held_back).count(),
        skipped: notes.skipped.clone(),
        warnings: notes.warnings.clone(),
        config_source: notes.config_source,
    }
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
