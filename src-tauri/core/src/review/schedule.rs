//! What the app does unasked: taking up interrupted reviews, the inbox, the sweep, reading replies, the weekly push, tidying.

use jiff::SignedDuration;

use super::{BatchState, Reviews, batch::BATCH, run::REVIEW};
use crate::{
    Moment, Result,
    jobs::{Kind, Runner},
};

const TIDY: Kind = Kind::named("review-tidy");
const REPLIES: Kind = Kind { longest_pause: BETWEEN_REPLY_ROUNDS, ..Kind::named("review-replies") };
const WEEKLY: Kind = Kind::named("review-weekly");
const WATCH: Kind = Kind::named("review-watch");
const SWEEP: Kind = Kind { longest_pause: SignedDuration::from_mins(15), ..Kind::named("review-sweep") };

const CACHE_KEPT: SignedDuration = SignedDuration::from_hours(60 * 24);
const BETWEEN_REPLY_ROUNDS: SignedDuration = SignedDuration::from_hours(12);
const MONDAY_MORNING: SignedDuration = SignedDuration::from_hours(9);

impl Reviews {
    pub(crate) fn add_jobs(&self, runner: &mut Runner) {
        runner.handle(&REVIEW, self, Self::resume_review);
        runner.handle(&BATCH, self, Self::resume_batch);
        runner.repeat(&TIDY, self, Self::tidying_is_due, Self::tidy);
        runner.repeat(&REPLIES, self, Self::are_replies_due, Self::read_replies);
        runner.repeat(&WEEKLY, self, Self::weekly_push_is_due, Self::push_last_week);
        runner.repeat(&WATCH, self, Self::refresh_is_due, Self::refresh_and_notify);
        runner.repeat(&SWEEP, self, Self::sweep_is_due, Self::sweep);
        self.add_webhook_jobs(runner);
    }

    async fn tidying_is_due(self, last: Option<Moment>) -> Result<bool> {
        Ok(self.is_older(last, SignedDuration::from_hours(24)))
    }

    async fn tidy(self) -> Result<()> {
        let oldest = self.context.clock.now().plus(-CACHE_KEPT);
        let sql = "DELETE FROM review_cache WHERE saved_at < ?1";
        self.context.store.write(move |tx| Ok(tx.execute(sql, [oldest]).map(drop)?)).await
    }

    async fn are_replies_due(self, last: Option<Moment>) -> Result<bool> {
        Ok(self.is_older(last, BETWEEN_REPLY_ROUNDS) && self.services.github.is_signed_in().await?)
    }

    async fn read_replies(self) -> Result<()> {
        self.collect_replies().await.map(drop)
    }

    async fn weekly_push_is_due(self, last: Option<Moment>) -> Result<bool> {
        let push_time = self.week_start(0)?.plus(MONDAY_MORNING);
        Ok(self.context.clock.now() >= push_time
            && last < Some(push_time)
            && self.context.settings().await?.review.weekly_push
            && self.services.feishu.bot().await?.is_some())
    }

    async fn sweep_is_due(self, last: Option<Moment>) -> Result<bool> {
        let settings = self.context.settings().await?.review;
        Ok(settings.sweep
            && self.is_older(last, SignedDuration::from_mins(settings.sweep_minutes.into()))
            && self.services.github.is_signed_in().await?
            && self.batch().await?.is_none_or(|batch| batch.state != BatchState::Running))
    }

    fn is_older(&self, last: Option<Moment>, age: SignedDuration) -> bool {
        last.is_none_or(|last| last.plus(age) <= self.context.clock.now())
    }
}
