//! The commands that an agent is offered. None takes a path or a pull request, and all answer briefly, since a
//! model pays for each word.

mod memo;
mod report;
mod review;
mod setup;

use std::{path::PathBuf, sync::LazyLock, time::Duration};

use serde_json::Value;
pub use setup::ClientSetup;

use super::Table;
use crate::{Desk, Error, Moment, Result};

/// Clients give up on a call after a minute or more.
const LONGEST_WAIT: Duration = Duration::from_secs(45);

/// A program that uses the engine for the user.
#[derive(Clone)]
#[non_exhaustive]
pub struct Agent {
    desk: Desk,
    /// Where it was started: the only folder that it can have reviewed.
    folder: PathBuf,
}

pub fn tools() -> &'static Table<Agent> {
    static TABLE: LazyLock<Table<Agent>> = LazyLock::new(|| {
        let mut table = Table::default();
        for add_to in [memo::add_to, report::add_to, review::add_to] {
            add_to(&mut table);
        }
        table
    });
    &TABLE
}

impl Agent {
    pub fn new(desk: Desk, folder: PathBuf) -> Self {
        Self { desk, folder }
    }

    fn time(&self, at: Moment) -> String {
        at.in_zone(&self.desk.clock().zone()).strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
    }

    async fn worded(&self, errors: Vec<Error>) -> Result<Value> {
        let language = self.desk.config().settings().await?.general.language();
        Ok(errors.iter().map(|error| error.message(language)).collect())
    }

    /// What `load` gives once it has ended, or at the end of the wait.
    async fn wait_for<T, F>(&self, load: impl Fn() -> F, has_ended: fn(&T) -> bool) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        let (mut feed, end) = (self.desk.follow().await?, tokio::time::Instant::now() + LONGEST_WAIT);
        loop {
            let now = load().await?;
            if has_ended(&now) {
                return Ok(now);
            }
            match tokio::time::timeout_at(end, feed.next()).await {
                Ok(changes) => drop(changes?),
                Err(_) => return load().await,
            }
        }
    }
}
