//! What the app does unasked: taking up interrupted reviews, the sweep, reading replies, the weekly push, tidying.

use jiff::SignedDuration;
use rusqlite::OptionalExtension;

use super::{BatchScope, BatchState, Reviews, Starter, Target, in_background, record::Json};
use crate::{Moment, Result};

const CACHE_KEPT: SignedDuration = SignedDuration::from_hours(60 * 24);
const BETWEEN_REPLY_ROUNDS: SignedDuration = SignedDuration::from_hours(12);
const MONDAY_MORNING: SignedDuration = SignedDuration::from_hours(9);

impl Reviews {
    /// Runs once when the app starts: takes up interrupted work.
    pub(crate) async fn resume(&self) -> Result<()> {
        let store = self.context.store.clone();
        let targets = self.context.store.write(move |tx| {
            let sql =
                "SELECT id, subject, resume FROM reviews WHERE state = 'running' AND resume IS NOT NULL";
            let rows: Vec<(i64, String, Json<Target>)> =
                tx.prepare(sql)?.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
            let mut targets = Vec::new();
            for (id, subject, Json(target)) in rows {
                if !store.leases().is_held(tx, &super::record::read::lease_name(&subject))? {
                    tx.execute(
                        "UPDATE reviews SET state = 'interrupted', resume = NULL WHERE id = ?1",
                        [id],
                    )?;
                    targets.push(target);
                }
            }
            Ok(targets)
        });
        for target in targets.await? {
            let reviews = self.clone();
            in_background(async move { reviews.start(target).await });
        }
        self.resume_batch().await
    }

    /// Runs every minute in the app.
    pub(crate) async fn tick(&self) -> Result<()> {
        let (settings, now) = (self.context.settings().await?.review, self.context.clock.now());
        if self.take_turn("tidy", now.plus(SignedDuration::from_hours(-24))).await? {
            let sql = "DELETE FROM review_cache WHERE saved_at < ?1";
            self.context.store.write(move |tx| Ok(tx.execute(sql, [now.plus(-CACHE_KEPT)])?)).await?;
        }
        if self.take_turn("replies", now.plus(-BETWEEN_REPLY_ROUNDS)).await?
            && self.services.github.is_signed_in().await?
        {
            let reviews = self.clone();
            in_background(async move { reviews.collect_replies().await });
        }
        let push_time = self.week_start(0)?.plus(MONDAY_MORNING);
        if settings.weekly_push && now >= push_time && self.take_turn("weekly", push_time).await? {
            let reviews = self.clone();
            in_background(async move { reviews.push_last_week().await });
        }
        if settings.sweep
            && self.services.github.is_signed_in().await?
            && self.batch().await?.is_none_or(|batch| batch.state != BatchState::Running)
            && self
                .take_turn("sweep", now.plus(SignedDuration::from_mins(-i64::from(settings.sweep_minutes))))
                .await?
        {
            self.start_batch_for(Starter::Sweep, BatchScope::default()).await?;
        }
        Ok(())
    }

    /// Whether `chore` has not run after `since`. If so, it counts as having run now.
    async fn take_turn(&self, chore: &'static str, since: Moment) -> Result<bool> {
        let now = self.context.clock.now();
        let sql = "SELECT ran_at FROM review_chores WHERE name = ?1";
        let last: Option<Moment> =
            self.read(move |db, _| Ok(db.query_row(sql, [chore], |row| row.get(0)).optional()?)).await?;
        // A time in the future comes from a clock that was set back.
        let is_due = last.is_none_or(|last| last <= since || last > now);
        if is_due {
            let sql = "REPLACE INTO review_chores VALUES (?1, ?2)";
            self.context.store.write(move |tx| Ok(tx.execute(sql, (chore, now))?)).await?;
        }
        Ok(is_due)
    }
}
