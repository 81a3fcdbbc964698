//! Memos in a Feishu chat. One process at a time holds the app bot's connection, and beside it keeps the cards
//! current, fetches missed messages and mirrors reminders as tasks.

mod buttons;
mod cards;
mod inbox;
mod looks;
mod mirror;
mod setup;
mod state;
#[cfg(test)]
mod tests;

use std::{convert::Infallible, time::Duration};

use jiff::SignedDuration;
pub(super) use mirror::rings_as_task;
pub use setup::{FeishuStatus, FeishuStep};
use state::{State, Step};

use super::Memos;
use crate::{
    Clock, Moment, Result,
    context::Context,
    jobs::{Alarm, Failures},
    services::{
        feishu::{App, Connection, Event, Outcome, Pace, Refusal},
        http::back_off,
    },
    store::{ChangeFeed, Topic},
};

/// Each event goes to one connection at random, so there must be only one.
const LEASE: &str = "feishu-connection";
/// How often to look whether the holder has died.
const HOLDER_CHECK: Duration = Duration::from_secs(1);
const STORE_PAUSE: Duration = Duration::from_secs(5);
const SOONEST_RECONNECT: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(600);

/// The process that holds the connection.
struct Holder<'a> {
    memos: &'a Memos,
    app: &'a App,
    alarm: &'a Alarm,
    failures: &'a Failures,
}

impl Memos {
    /// Runs until the runtime ends. Nothing is contacted unless there is an owner or a pairing code.
    pub(crate) async fn keep_feishu(self, alarm: Alarm, failures: Failures) {
        loop {
            let Err(error) = self.hold_when_wanted(&alarm, &failures).await;
            failures.note::<()>("holding Feishu's connection", Err(error));
            tokio::time::sleep(STORE_PAUSE).await;
        }
    }

    async fn hold_when_wanted(&self, alarm: &Alarm, failures: &Failures) -> Result<Infallible> {
        let mut feed = self.context.store.follow().await?;
        loop {
            let Some(app) = self.wanted_app().await? else {
                until_changed(&mut feed, &[Topic::Settings], alarm).await?;
                continue;
            };
            while self.is_connection_held().await? {
                tokio::time::sleep(HOLDER_CHECK).await;
            }
            if self.wanted_app().await?.as_ref() != Some(&app) {
                continue;
            }
            let Some(lease) = self.context.store.claim(LEASE).await? else { continue };
            self.note_step(Step::Connection, None).await?;
            let holder = Holder { memos: self, app: &app, alarm, failures };
            tokio::select! {
                Err(error) = holder.keep_listening() => return Err(error),
                Err(error) = holder.keep(Step::Sending) => return Err(error),
                Err(error) = holder.keep(Step::CatchUp) => return Err(error),
                Err(error) = holder.keep(Step::Tasks) => return Err(error),
                ended = holder.until_unwanted(&mut feed) => ended?,
            }
            self.note_step(Step::Connection, None).await?;
            lease.release().await?;
        }
    }

    /// Hermes Agent reads the same variables for an app of its own, so an id and a secret alone start nothing.
    async fn wanted_app(&self) -> Result<Option<App>> {
        let (settings, now) = (self.context.settings().await?.feishu, self.context.clock.now());
        if settings.app_id.is_empty()
            || (settings.owner.is_empty() && self.context.store.read(State::load).await?.code(now).is_none())
        {
            return Ok(None);
        }
        self.services.feishu.app().await
    }

    async fn is_connection_held(&self) -> Result<bool> {
        let store = self.context.store.clone();
        self.context.store.read(move |db| store.leases().is_held(db, LEASE)).await
    }

    /// These memos as they answer at another time, such as when a missed message was written.
    fn as_of(&self, moment: Moment) -> Self {
        let clock = Clock::manual(moment.in_zone(&self.context.clock.zone()));
        Self { context: Context { clock, ..self.context.clone() }, ..self.clone() }
    }
}

impl Holder<'_> {
    async fn until_unwanted(&self, feed: &mut ChangeFeed) -> Result<()> {
        while self.memos.wanted_app().await?.as_ref() == Some(self.app) {
            until_changed(feed, &[Topic::Settings], self.alarm).await?;
        }
        Ok(())
    }

    async fn keep_listening(&self) -> Result<Infallible> {
        let (mut feed, mut pace, mut misses) = (self.memos.context.store.follow().await?, Pace::default(), 0);
        loop {
            let refusal = match self.app.connect().await {
                Err(refusal) => refusal,
                Ok(mut connection) => {
                    let Err(refusal) = self.listen(&mut connection).await;
                    pace = connection.pace;
                    if connection.has_heard {
                        // A connection that worked and ended is no failure yet.
                        misses = 0;
                        drop(connection);
                        self.memos.note_step(Step::Connection, None).await?;
                        tokio::time::sleep(pace.first_retry.min(SOONEST_RECONNECT).mul_f64(fastrand::f64()))
                            .await;
                        continue;
                    }
                    refusal
                }
            };
            self.note(Step::Connection, Err(refusal.error.clone())).await?;
            self.rest(pause_after(&refusal, misses).min(pace.retry), &mut feed).await;
            misses += 1;
        }
    }

    async fn listen(&self, connection: &mut Connection) -> Result<Infallible, Refusal> {
        let memos = self.memos;
        self.failures.note(Step::Connection.name(), Ok(()));
        memos.note_connected().await?;
        loop {
            let pushed = connection.next().await?;
            let handled = match pushed.event.clone() {
                Event::Message(message) => memos.receive(message).await.map(|()| None),
                Event::Press(press) => memos.press(press).await.map(Some),
                Event::TaskChanged => memos.doubt_tasks().await.map(|()| None),
                Event::Other => Ok(None),
            };
            connection.acknowledge(pushed, &handled).await?;
            self.failures.note("a Feishu event", handled);
        }
    }

    /// Does one step's work whenever something has changed, and at least twice a minute.
    async fn keep(&self, step: Step) -> Result<Infallible> {
        let (memos, app) = (self.memos, self.app);
        let (mut feed, mut misses) = (memos.context.store.follow().await?, 0);
        loop {
            let has_asked = match (memos.owner().await?, step) {
                (None, _) => Ok(false),
                (Some(owner), Step::Sending) => memos.show_cards(app, &owner).await,
                (Some(_), Step::CatchUp) => memos.catch_up(app).await,
                (Some(owner), _) => memos.mirror(app, &owner).await,
            };
            match has_asked {
                Ok(has_asked) => {
                    if has_asked {
                        self.note(step, Ok(())).await?;
                    }
                    misses = 0;
                    until_changed(&mut feed, &[Topic::Memo, Topic::Delivery, Topic::Settings], self.alarm)
                        .await?;
                }
                Err(refusal) => {
                    self.note(step, Err(refusal.error.clone())).await?;
                    self.rest(pause_after(&refusal, misses), &mut feed).await;
                    misses += u32::from(!refusal.is_about_the_item());
                }
            }
        }
    }

    async fn note(&self, step: Step, outcome: Result<()>) -> Result<()> {
        self.failures.note(step.name(), outcome.clone());
        self.memos.note_step(step, Some(outcome)).await
    }

    /// Ends early once the computer wakes or a setting changes.
    async fn rest(&self, pause: Duration, feed: &mut ChangeFeed) {
        let clock = &self.memos.context.clock;
        let end = clock.now().plus(SignedDuration::from_millis(pause.as_millis() as i64));
        let by_the_wall_clock = async {
            while clock.now() < end {
                self.alarm.sleep_until(Some(end)).await;
            }
        };
        tokio::select! {
            () = tokio::time::sleep(pause) => {}
            () = by_the_wall_clock => {}
            Ok(()) = next_change(feed, &[Topic::Settings]) => {}
        }
    }
}

fn pause_after(refusal: &Refusal, misses: u32) -> Duration {
    let is_lasting = refusal.outcome == Outcome::Lasting && !refusal.is_about_the_item();
    let (first, longest) = if is_lasting { (10, LONGEST_PAUSE) } else { (1, Duration::from_secs(60)) };
    back_off(Duration::from_secs(first), misses)
        .min(longest)
        .max(refusal.wait.unwrap_or_default())
        .min(LONGEST_PAUSE)
}

async fn next_change(feed: &mut ChangeFeed, topics: &[Topic]) -> Result<()> {
    while !feed.next().await?.iter().any(|change| topics.contains(&change.topic)) {}
    Ok(())
}

/// Or for half a minute, after which time alone may have changed things.
async fn until_changed(feed: &mut ChangeFeed, topics: &[Topic], alarm: &Alarm) -> Result<()> {
    tokio::select! {
        changed = next_change(feed, topics) => changed,
        () = alarm.sleep_until(None) => Ok(()),
    }
}
