//! Starts the queued jobs of one kind as they fall due, up to the kind's limit.

use std::collections::HashSet;

use tokio::task::JoinSet;

use super::{Handler, OWNER_CHECK, Runner, STORE_PAUSE};
use crate::{
    Moment, Result,
    context::Context,
    jobs::{
        Alarm,
        rows::{self, Origin, Row},
    },
};

/// The jobs of one kind that this runner has started and not yet seen end.
#[derive(Default)]
struct Going {
    keys: HashSet<String>,
    tasks: JoinSet<(String, Result<()>)>,
}

/// What one look at a queue found, besides the jobs that it started.
#[derive(Default)]
struct Outlook {
    next_due: Option<Moment>,
    /// A job is due, and its lease is taken.
    is_blocked: bool,
}

impl Runner {
    pub(super) async fn keep_serving(&self, handler: &Handler, alarm: &Alarm) {
        let mut going = Going::default();
        loop {
            self.failures.note("starting jobs", self.serve(handler, alarm, &mut going).await);
            tokio::time::sleep(STORE_PAUSE).await;
        }
    }

    async fn serve(&self, handler: &Handler, alarm: &Alarm, going: &mut Going) -> Result<()> {
        let mut feed = self.context.store.follow().await?;
        loop {
            let outlook = self.start_due(handler, going).await?;
            tokio::select! {
                changed = handler.kind.next_change(&mut feed) => changed?,
                Some(ended) = going.tasks.join_next() => {
                    let (key, outcome) = ended?;
                    going.keys.remove(&key);
                    self.failures.note(handler.kind.name, outcome);
                }
                () = alarm.sleep_until(outlook.next_due) => {}
                () = tokio::time::sleep(OWNER_CHECK), if outlook.is_blocked => {}
            }
        }
    }

    async fn start_due(&self, handler: &Handler, going: &mut Going) -> Result<Outlook> {
        let (Context { store, clock, .. }, kind) = (&self.context, handler.kind);
        let mut outlook = Outlook::default();
        for key in store.read(move |db| rows::waiting(db, kind)).await? {
            if going.keys.len() >= kind.at_once {
                break;
            }
            let (now, looked_up) = (clock.now(), key.clone());
            let due = store.read(move |db| Row::load(db, kind, &looked_up)).await?.due(kind, now);
            if due.is_none_or(|due| due > now) {
                outlook.next_due = outlook.next_due.into_iter().chain(due).min();
            } else if !going.keys.contains(&key) {
                let is_due = move |row: &Row| row.due(kind, now).is_some_and(|due| due <= now);
                match self.take(kind, &key, Origin::Queue, is_due).await? {
                    Some((claim, row)) => {
                        let work = (handler.work)((claim.job.clone(), row.request.unwrap_or_default()));
                        going.keys.insert(key.clone());
                        going.tasks.spawn(async move { (key, claim.run(work).await) });
                    }
                    None => outlook.is_blocked = true,
                }
            }
        }
        Ok(outlook)
    }
}
