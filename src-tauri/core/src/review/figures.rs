//! What reviewing costs, and how often people agree with it.

use jiff::{ToSpan, civil::Date};
use rusqlite::OptionalExtension;
use serde::Serialize;
use ts_rs::TS;

use super::{Reviews, config::Level, record::Json};
use crate::{Error, Moment, Result, services::openai::Usage, store::Tx};

const MOST_WEEKS: u32 = 104;

/// A finding counts as accepted if the user accepted it, or if a later review saw it fixed. Posting decides nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct Acceptance {
    pub accepted: u32,
    pub dismissed: u32,
}

impl Acceptance {
    pub(super) fn add(&mut self, other: Self) {
        self.accepted += other.accepted;
        self.dismissed += other.dismissed;
    }

    /// `None` where nothing was decided.
    pub fn percent(self) -> Option<u32> {
        let total = self.accepted + self.dismissed;
        (self.accepted * 100 + total / 2).checked_div(total)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct RuleFigure {
    pub rule: String,
    pub level: Level,
    #[serde(flatten)]
    pub acceptance: Acceptance,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct WeekFigures {
    /// Its Monday at midnight.
    pub start: Moment,
    /// One row for each rule and level, most dismissed first.
    pub rules: Vec<RuleFigure>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct MonthSpending {
    /// Such as `2026-05`.
    pub month: String,
    pub reviews: u32,
    pub usage: Usage,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/", rename = "ReviewFigures")]
pub struct Figures {
    /// Oldest first, ending with this week; a week without verdicts has no rules.
    pub weeks: Vec<WeekFigures>,
    /// The sum of those weeks.
    pub rules: Vec<RuleFigure>,
    /// Newest first, at most twelve.
    pub months: Vec<MonthSpending>,
}

/// The findings of one rule and level that nobody has accepted, fixed or dismissed.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct UndecidedFigure {
    pub rule: String,
    pub level: Level,
    pub count: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct FiguresDetail {
    #[serde(flatten)]
    pub figures: Figures,
    /// Of those that were found or posted in these weeks, most first.
    pub undecided: Vec<UndecidedFigure>,
}

impl Reviews {
    /// As `figures`, with what is still undecided.
    pub async fn figures_detail(&self, weeks: u32) -> Result<FiguresDetail> {
        let (figures, from) =
            (self.figures(weeks).await?, self.week_start(weeks.clamp(1, MOST_WEEKS) as i32 - 1)?);
        let sql = "SELECT rule, level, count(DISTINCT scope || ' ' || fingerprint) AS count FROM (
                SELECT lower(r.scope) AS scope, f.fingerprint, f.problem ->> 'rule' AS rule, f.level FROM reviews r
                    JOIN review_findings f ON f.review_id = r.id
                    LEFT JOIN review_verdicts v ON v.scope = r.scope AND v.fingerprint = f.fingerprint
                WHERE r.created_at >= ?1 AND (f.filtered IS NULL OR f.restored)
                    AND (v.state IS NULL OR (v.state = 'open' AND NOT v.fixed))
                UNION ALL SELECT lower(scope), fingerprint, rule, level FROM review_verdicts
                WHERE decided_at >= ?1 AND state = 'posted' AND NOT fixed
            ) GROUP BY rule, level ORDER BY count DESC, rule";
        self.read(move |db, _| {
            let mut query = db.prepare_cached(sql)?;
            let rows = query.query_map([from], |row| {
                let (rule, Json(level), count) = row.try_into()?;
                Ok(UndecidedFigure { rule, level, count })
            })?;
            let undecided = rows.collect::<Result<_, _>>()?;
            Ok(FiguresDetail { figures, undecided })
        })
        .await
    }

    pub async fn figures(&self, weeks: u32) -> Result<Figures> {
        let starts = (-1..weeks.clamp(1, MOST_WEEKS) as i32).rev().map(|ago| self.week_start(ago));
        let starts: Vec<Moment> = starts.collect::<Result<_>>()?;
        self.read(move |db, _| {
            let week =
                |span: &[Moment]| Ok(WeekFigures { start: span[0], rules: by_rule(db, span[0], span[1])? });
            let mut query = db.prepare_cached("SELECT * FROM review_months ORDER BY month DESC LIMIT 12")?;
            let months = query.query_map([], |row| {
                let (month, reviews, Json(usage)) = row.try_into()?;
                Ok(MonthSpending { month, reviews, usage })
            })?;
            Ok(Figures {
                weeks: starts.windows(2).map(week).collect::<Result<_>>()?,
                rules: by_rule(db, starts[0], starts[starts.len() - 1])?,
                months: months.collect::<Result<_, _>>()?,
            })
        })
        .await
    }

    /// Monday at midnight, `ago` weeks before this week's.
    pub(super) fn week_start(&self, ago: i32) -> Result<Moment> {
        let now = self.context.clock.zoned();
        let days = i64::from(now.weekday().to_monday_zero_offset()) + 7 * i64::from(ago);
        let monday: Date = now.date().checked_sub(days.days()).map_err(Error::internal)?;
        Ok((&monday.to_zoned_datetime(now.time_zone().clone()).map_err(Error::internal)?).into())
    }
}

/// Adds to a month's bill what was spent outside any review.
pub(super) fn spend(tx: &Tx, month: &str, usage: Usage) -> Result<()> {
    let spent = tx.query_row("SELECT usage FROM review_months WHERE month = ?1", [month], |row| row.get(0));
    let mut spent: Usage = spent.optional()?.map(|Json(usage)| usage).unwrap_or_default();
    spent += usage;
    let sql = "INSERT INTO review_months VALUES (?1, 0, ?2) ON CONFLICT DO UPDATE SET usage = excluded.usage";
    tx.execute(sql, (month, Json(spent)))?;
    Ok(())
}

pub(super) fn by_rule(db: &rusqlite::Connection, from: Moment, to: Moment) -> Result<Vec<RuleFigure>> {
    let sql =
        "SELECT rule, level, sum(state != 'dismissed') AS accepted, sum(state = 'dismissed') AS dismissed
        FROM review_verdicts WHERE decided_at >= ?1 AND decided_at < ?2 AND (state IN ('accepted', 'dismissed') OR fixed)
        GROUP BY rule, level ORDER BY dismissed DESC, accepted DESC, rule";
    let mut query = db.prepare_cached(sql)?;
    let rows = query.query_map((from, to), |row| {
        let (rule, Json(level), accepted, dismissed) = row.try_into()?;
        Ok(RuleFigure { rule, level, acceptance: Acceptance { accepted, dismissed } })
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}
