//! All that a review has to say: what stands, and also what the change does, what was filtered and what was fixed.

use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Review, ReviewId, name_of, read};
use crate::{
    Language, Result,
    review::{Finding, FindingId, Problem, Reviews, fault::ReviewFault},
    store::{Leases, Topic},
};

/// Why a finding is not shown. Worded by the locale key `reviewer.filter.NAME`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/", rename = "FindingFilter")]
#[non_exhaustive]
pub enum Filter {
    /// The second pass showed it to be wrong.
    Refuted,
    /// Past a file's five findings, or a review's one missing test.
    Capped,
    /// A small remark, first made after an earlier push had been reviewed.
    Late,
    /// The code that it quotes is not in the repository.
    Unplaced,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct FilteredFinding {
    #[serde(flatten)]
    pub finding: Finding,
    pub filter: Filter,
    /// The model's reason for a refutation, or else the filter in words.
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct ReviewDetail {
    #[serde(flatten)]
    pub review: Review,
    /// What the change does, in the model's words. Empty without a model.
    pub summary: String,
    /// The changed files: what others build on first, tests and documents last.
    pub reading_order: Vec<String>,
    pub filtered: Vec<FilteredFinding>,
    /// What the review before this one found, and this one saw to be fixed. Lines are as they were then.
    pub fixed: Vec<Problem>,
    /// The findings that an earlier review made, and that are still open.
    pub carried: Vec<FindingId>,
    /// The findings that were filtered, and that the user brought back.
    pub restored: Vec<FindingId>,
    /// The findings, filtered ones too, in files that the change does not touch.
    pub untouched: Vec<FindingId>,
}

impl Reviews {
    /// As `review`, with the summary of the change and the findings that were filtered or fixed.
    pub async fn detail(&self, id: ReviewId) -> Result<ReviewDetail> {
        let language = self.context.settings().await?.general.language();
        self.read(move |db, leases| detail(db, leases, id, language)).await
    }

    /// Shows a filtered finding like any other, in this review and in those that follow it. `false` undoes that.
    pub async fn restore(&self, id: FindingId, restored: bool) -> Result<()> {
        self.context
            .store
            .write(move |tx| {
                let sql = "UPDATE review_findings SET restored = ?2 WHERE id = ?1 RETURNING review_id";
                let review: Option<i64> = tx.query_row(sql, (id.0, restored), |row| row.get(0)).optional()?;
                tx.changed(Topic::Review, Some(review.ok_or(ReviewFault::NoSuchFinding { id: id.0 })?))
            })
            .await
    }
}

pub(in crate::review) fn detail(
    db: &Connection,
    leases: &Leases,
    id: ReviewId,
    language: Language,
) -> Result<ReviewDetail> {
    let (summary, notes) = (read::summary(db, leases, id)?, read::notes(db, id)?);
    let stored = read::findings(db, &summary)?;
    let ids = |holds: &dyn Fn(&read::Stored) -> bool| -> Vec<FindingId> {
        stored.iter().filter(|it| holds(it)).map(|it| it.finding.id).collect()
    };
    let filtered = stored.iter().filter(|it| !it.is_dismissed()).filter_map(|it| {
        let filter = it.filter?;
        let in_words = || language.text(&format!("reviewer.filter.{}", name_of(&filter)), &[]);
        let reason = it.reason.clone().filter(|reason| !reason.is_empty()).unwrap_or_else(in_words);
        Some(FilteredFinding { finding: it.finding.clone(), filter, reason })
    });
    Ok(ReviewDetail {
        filtered: filtered.collect(),
        carried: ids(&|it| it.carried),
        restored: ids(&|it| it.restored),
        untouched: ids(&|it| !notes.paths.contains(&it.finding.problem.path)),
        review: read::assemble(summary, &notes, &stored),
        summary: notes.summary,
        reading_order: notes.reading_order,
        fixed: notes.fixed,
    })
}
