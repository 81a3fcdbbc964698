//! What is known of the link with Feishu. It is stored, so that any window or command can show it.

use std::collections::BTreeMap;

use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use super::{cards, looks};
use crate::{
    Error, Moment, Result,
    memo::Memos,
    store::{Json, Topic, Tx},
};

/// The things that must work, in the order in which they are set up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    App,
    Connection,
    Messages,
    Sending,
    Buttons,
    CatchUp,
    Tasks,
}

impl Step {
    pub(super) const ALL: [Self; 7] = [
        Self::App,
        Self::Connection,
        Self::Messages,
        Self::Sending,
        Self::Buttons,
        Self::CatchUp,
        Self::Tasks,
    ];

    pub(super) fn name(self) -> &'static str {
        ["app", "connection", "messages", "sending", "buttons", "catch_up", "tasks"][self as usize]
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct State {
    /// How each step last went, if it has been tried.
    pub steps: BTreeMap<Step, Option<Error>>,
    pub pairing: Option<Pairing>,
    pub connected_at: Option<Moment>,
    /// The app and the owner that the rest, the cards and the tasks belong to.
    pub between: String,
    pub chat: Option<String>,
    /// Where the next listing of the chat starts.
    pub unread_from: Option<Moment>,
    /// When the last whole listing began.
    pub listed_at: Option<Moment>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Pairing {
    pub code: String,
    pub until: Moment,
    pub guesses_left: u32,
}

impl State {
    pub(super) fn load(db: &Connection) -> Result<Self> {
        let mut query = db.prepare_cached("SELECT state FROM feishu_state")?;
        let stored: Option<Json<Self>> = query.query_row([], |row| row.get(0)).optional()?;
        Ok(stored.map(|stored| stored.0).unwrap_or_default())
    }

    /// Reports a change only if there is one, since each wakes the work that made it.
    pub(super) fn change<T>(tx: &Tx, change: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let before = Self::load(tx)?;
        let mut state = before.clone();
        let value = change(&mut state);
        if state != before {
            tx.execute("REPLACE INTO feishu_state VALUES (1, ?1)", [Json(&state)])?;
            tx.changed(Topic::Delivery, None)?;
        }
        Ok(value)
    }

    /// The pairing code, while it holds.
    pub(super) fn code(&self, now: Moment) -> Option<&str> {
        self.pairing.as_ref().filter(|it| now < it.until && it.guesses_left > 0).map(|it| it.code.as_str())
    }
}

impl Memos {
    /// `None` for a step whose outcome is not known.
    pub(super) async fn note_step(&self, step: Step, outcome: Option<Result<()>>) -> Result<()> {
        let note = move |state: &mut State| match outcome {
            Some(outcome) => drop(state.steps.insert(step, outcome.err())),
            None => drop(state.steps.remove(&step)),
        };
        self.context.store.write(move |tx| State::change(tx, note)).await
    }

    pub(super) async fn note_connected(&self) -> Result<()> {
        let now = self.context.clock.now();
        let note = move |state: &mut State| {
            state.connected_at = Some(now);
            state.steps.extend([(Step::App, None), (Step::Connection, None)]);
        };
        self.context.store.write(move |tx| State::change(tx, note)).await
    }

    /// The owner's id. A new owner or app starts afresh, with a greeting, whose answer names the chat.
    pub(super) async fn owner(&self) -> Result<Option<String>> {
        let (settings, now) = (self.context.settings().await?, self.context.clock.now());
        let (language, feishu) = (settings.general.language(), settings.feishu);
        if feishu.owner.is_empty() {
            return Ok(None);
        }
        let between = format!("{} {}", feishu.app_id, feishu.owner);
        if self.context.store.read(State::load).await?.between != between {
            let start_afresh = move |tx: &Tx| {
                if State::load(tx)?.between == between {
                    return Ok(());
                }
                State::change(tx, |state| {
                    state.steps.retain(|step, _| *step <= Step::Connection);
                    (state.between, state.chat, state.unread_from, state.listed_at) =
                        (between, None, Some(now), None);
                })?;
                tx.execute_batch("DELETE FROM feishu_cards; DELETE FROM feishu_tasks")?;
                cards::queue(
                    tx,
                    &cards::About::Fixed { card: looks::greeting(language, now) },
                    None,
                    None,
                    now,
                )
            };
            self.context.store.write(start_afresh).await?;
        }
        Ok(Some(feishu.owner))
    }
}
