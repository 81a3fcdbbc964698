//! What reviewing costs, and how often people agree with it.

use jiff::{ToSpan, civil::Date};
use serde::Serialize;
use ts_rs::TS;

use super::{Reviews, config::Level, record::Json};
use crate::{Error, Moment, Result, services::openai::Usage};

const MOST_WEEKS: u32 = 104;

/// A finding counts as accepted if the user accepted it, or if it was posted and nobody dismissed it.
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

impl Reviews {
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

pub(super) fn by_rule(db: &rusqlite::Connection, from: Moment, to: Moment) -> Result<Vec<RuleFigure>> {
    let sql =
        "SELECT rule, level, sum(state != 'dismissed') AS accepted, sum(state = 'dismissed') AS dismissed
        FROM review_verdicts WHERE decided_at >= ?1 AND decided_at < ?2 AND state != 'open'
        GROUP BY rule, level ORDER BY dismissed DESC, accepted DESC, rule";
    let mut query = db.prepare_cached(sql)?;
    let rows = query.query_map((from, to), |row| {
        let (rule, Json(level), accepted, dismissed) = row.try_into()?;
        Ok(RuleFigure { rule, level, acceptance: Acceptance { accepted, dismissed } })
    })?;
    Ok(rows.collect::<Result<_, _>>()?)
}
