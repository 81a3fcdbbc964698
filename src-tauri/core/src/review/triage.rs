//! What people make of findings: accepting, rewording and dismissing them. A verdict holds for a whole repository.

use std::ops::Range;

use rusqlite::{Connection, OptionalExtension};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    FindingId, Problem, ReviewId, Reviews,
    config::{self, ConfigOffer, DismissReason, Dismissed, Level},
    fault::ReviewFault,
    finish::fault::FinishFault,
    record::{ConfigSource, Json, read},
    repos,
    source::mask_text,
};
use crate::{
    Moment, Result,
    store::{Topic, Tx},
};

pub(super) const EVER: Range<Moment> = Moment(i64::MIN)..Moment(i64::MAX);
const LONGEST_TEXT: usize = 4_000;

#[derive(Debug, Clone, PartialEq, Deserialize, TS, JsonSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum Decision {
    Accept,
    /// Accepts it in the user's own words. Empty text restores the original.
    Edit {
        message: String,
    },
    Dismiss {
        reason: DismissReason,
        note: Option<String>,
    },
    /// Undoes accepting or dismissing.
    Reopen,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct Dismissal {
    pub scope: String,
    pub subject: String,
    pub path: String,
    pub rule: String,
    pub level: Level,
    pub message: String,
    pub reason: Option<DismissReason>,
    pub note: Option<String>,
    pub teammate: Option<String>,
    pub at: Moment,
}

/// A problem as the figures and the weekly report know it.
pub(super) struct VerdictRow<'a> {
    pub scope: &'a str,
    pub subject: &'a str,
    pub fingerprint: &'a str,
    pub path: &'a str,
    pub rule: &'a str,
    pub level: Level,
    pub message: &'a str,
}

impl VerdictRow<'_> {
    /// Notes that it went to GitHub, which decides nothing.
    pub fn posted(&self, tx: &Tx, at: Moment) -> Result<()> {
        self.introduce(tx, at)?;
        let sql = "UPDATE review_verdicts SET state = 'posted' WHERE scope = ?1 AND fingerprint = ?2 AND state = 'open'";
        tx.prepare_cached(sql)?.execute((self.scope, self.fingerprint))?;
        Ok(())
    }

    /// Notes that a later review saw it fixed, which counts as accepting it unless it was dismissed.
    pub fn fixed(&self, tx: &Tx, at: Moment) -> Result<()> {
        self.introduce(tx, at)?;
        let sql = "UPDATE review_verdicts SET fixed = 1, decided_at = ?3
            WHERE scope = ?1 AND fingerprint = ?2 AND state IN ('open', 'posted') AND NOT fixed";
        tx.prepare_cached(sql)?.execute((self.scope, self.fingerprint, at))?;
        Ok(())
    }

    /// Makes its row, undecided, unless it has one.
    fn introduce(&self, tx: &Tx, at: Moment) -> Result<()> {
        let sql = "INSERT INTO review_verdicts (scope, fingerprint, state, subject, path, rule, level, message, decided_at)
            VALUES (?1, ?2, 'open', ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO NOTHING";
        let Self { scope, subject, fingerprint, path, rule, level, message } = self;
        tx.prepare_cached(sql)?.execute((
            scope,
            fingerprint,
            subject,
            path,
            rule,
            level.as_str(),
            message,
            at,
        ))?;
        Ok(())
    }
}

impl Reviews {
    /// After a dismissal, gives the change to `.hermes.yml` that would do the same for the whole team.
    pub async fn triage(&self, id: FindingId, decision: Decision) -> Result<Option<ConfigOffer>> {
        self.triage_if_unchanged(id, decision, None).await
    }

    /// Refuses if its message is no longer `was`, so that one device never overwrites another's edit unseen.
    pub(crate) async fn triage_if_unchanged(
        &self,
        id: FindingId,
        decision: Decision,
        was: Option<String>,
    ) -> Result<Option<ConfigOffer>> {
        let now = self.context.clock.now();
        let dismisses = matches!(decision, Decision::Dismiss { .. });
        let save = move |tx: &Tx| {
            if let Some(was) = was {
                let Located { scope, problem, .. } = locate(tx, id)?;
                let sql = "SELECT max(edited) FROM review_verdicts WHERE scope = ?1 AND fingerprint = ?2";
                let edited: Option<String> =
                    tx.query_row(sql, (&scope, &problem.fingerprint), |row| row.get(0))?;
                if let Some(text) = edited.filter(|text| *text != was) {
                    return Err(FinishFault::EditedElsewhere { text }.into());
                }
            }
            decide(tx, id, &decision, now)
        };
        self.context.store.write(save).await?;
        if dismisses { self.config_offer(id).await } else { Ok(None) }
    }

    /// The `.hermes.yml` change for a finding that was dismissed with a reason.
    pub async fn config_offer(&self, id: FindingId) -> Result<Option<ConfigOffer>> {
        self.read(move |db, _| {
            let Located { review, scope, problem, .. } = locate(db, id)?;
            let sql = "SELECT reason, note FROM review_verdicts
                WHERE scope = ?1 AND fingerprint = ?2 AND reason IS NOT NULL";
            let verdict: Option<(Json<DismissReason>, Option<String>)> =
                db.query_row(sql, (&scope, &problem.fingerprint), |row| row.try_into()).optional()?;
            let Some((Json(reason), note)) = verdict else { return Ok(None) };
            let notes = read::notes(db, review)?;
            // Local settings may have taken other offers since this review ran.
            let current = match notes.config_source {
                ConfigSource::Defaults | ConfigSource::Local => repos::settings(db, &scope)?.config,
                ConfigSource::Repository | ConfigSource::Given => notes.config,
            };
            let Problem { rule, level, path, message, .. } = &problem;
            let dismissed =
                Dismissed { reason, rule, level: *level, path, note: note.as_ref().unwrap_or(message) };
            Ok(Some(config::offer(&current, &dismissed)))
        })
        .await
    }
}

pub(super) struct Located {
    pub review: ReviewId,
    scope: String,
    pub subject: String,
    pub problem: Problem,
}

pub(super) fn locate(db: &Connection, id: FindingId) -> Result<Located> {
    let sql = "SELECT r.id, r.scope, r.subject, f.problem FROM review_findings f
        JOIN reviews r ON r.id = f.review_id WHERE f.id = ?1";
    let found = db.query_row(sql, [id.0], |row| row.try_into()).optional()?;
    let (review, scope, subject, Json(problem)) = found.ok_or(ReviewFault::NoSuchFinding { id: id.0 })?;
    Ok(Located { review: ReviewId(review), scope, subject, problem })
}

pub(super) fn decide(tx: &Tx, id: FindingId, decision: &Decision, now: Moment) -> Result<()> {
    let Located { review, scope, subject, problem } = locate(tx, id)?;
    let Problem { fingerprint, path, rule, level, message, .. } = &problem;
    VerdictRow { scope: &scope, subject: &subject, fingerprint, path, rule, level: *level, message }
        .introduce(tx, now)?;
    let (state, reason, note) = match decision {
        Decision::Accept => ("accepted", None, None),
        Decision::Edit { message } => {
            let sql = "UPDATE review_verdicts SET edited = ?3 WHERE scope = ?1 AND fingerprint = ?2";
            tx.execute(sql, (&scope, fingerprint, typed(message)?))?;
            ("accepted", None, None)
        }
        Decision::Dismiss { reason, note } => {
            ("dismissed", Some(Json(reason)), typed(note.as_deref().unwrap_or_default())?)
        }
        Decision::Reopen => ("open", None, None),
    };
    let sql =
        "UPDATE review_verdicts SET state = ?3, reason = ?4, note = ?5, teammate = NULL, decided_at = ?6
        WHERE scope = ?1 AND fingerprint = ?2";
    tx.execute(sql, (&scope, fingerprint, state, reason, note, now))?;
    tx.changed(Topic::Review, Some(review.0))
}

fn typed(text: &str) -> Result<Option<String>> {
    if text.chars().count() > LONGEST_TEXT {
        return Err(ReviewFault::TextTooLong { limit: LONGEST_TEXT }.into());
    }
    Ok(Some(mask_text(text.trim())).filter(|text| !text.is_empty()))
}

/// Newest first, in one repository or in all.
pub(super) fn dismissals(
    db: &Connection,
    scope: Option<&str>,
    span: Range<Moment>,
    limit: u32,
) -> Result<Vec<Dismissal>> {
    let sql = "SELECT scope, subject, path, rule, level, message, reason, note, teammate, decided_at
        FROM review_verdicts WHERE state = 'dismissed' AND decided_at >= ?2 AND decided_at < ?4 AND (?1 IS NULL OR scope = ?1)
        ORDER BY decided_at DESC LIMIT ?3";
    let mut query = db.prepare_cached(sql)?;
    let rows = query.query_map((scope, span.start, limit, span.end), |row| {
        Ok(Dismissal {
            scope: row.get(0)?,
            subject: row.get(1)?,
            path: row.get(2)?,
            rule: row.get(3)?,
            level: row.get::<_, Json<Level>>(4)?.0,
            message: row.get(5)?,
            reason: row.get::<_, Option<Json<DismissReason>>>(6)?.map(|Json(reason)| reason),
            note: row.get(7)?,
            teammate: row.get(8)?,
            at: row.get(9)?,
        })
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}
