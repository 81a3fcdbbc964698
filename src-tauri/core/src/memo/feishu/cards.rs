//! Sends the cards that wait, and changes those whose memo has changed, in any process.

use jiff::SignedDuration;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

use super::{looks, state::State};
use crate::{
    Moment, Result,
    memo::{MemoContext, MemoId, Memos, record::Record},
    outbox,
    services::feishu::{App, Card, PACE, Refusal},
    store::{Json, Topic, Tx},
    text::short_hash,
};

/// For so long Feishu lets a card be changed.
const KEPT: SignedDuration = SignedDuration::from_hours(14 * 24);

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum About {
    /// How a message was saved. It `had_more` than text.
    Saved {
        had_more: bool,
    },
    /// A reminder that was due `at`.
    Reminder {
        at: Moment,
    },
    Answer {
        card: Card,
        question: String,
    },
    Fixed {
        card: Card,
    },
}

/// A card that the chat lacks, or may show as it was.
struct Stale {
    id: i64,
    created_at: Moment,
    reply_to: Option<String>,
    message: Option<String>,
    changes: i64,
    card: Card,
    hash: String,
    is_shown: bool,
}

impl About {
    /// The card as it should be now.
    pub(super) fn card(self, db: &Connection, memo: Option<MemoId>, context: &MemoContext) -> Result<Card> {
        let record = Record::select(db, "WHERE id = ?1", [memo])?.pop();
        Ok(match (self, record) {
            (Self::Answer { card, .. } | Self::Fixed { card }, _) => card,
            (_, None) => looks::deleted(context.preferences.language),
            (Self::Saved { had_more }, Some(record)) => looks::saved(&record, had_more, context),
            (Self::Reminder { at }, Some(record)) => looks::reminder(&record, at, context),
        })
    }
}

pub(super) fn queue(
    tx: &Tx,
    about: &About,
    memo: Option<MemoId>,
    reply_to: Option<&str>,
    now: Moment,
) -> Result<()> {
    let sql = "INSERT INTO feishu_cards (about, memo, reply_to, created_at) VALUES (?1, ?2, ?3, ?4)";
    tx.execute(sql, (Json(about), memo, reply_to, now))?;
    forget_old(tx, now)?;
    tx.changed(Topic::Delivery, None)
}

fn forget_old(tx: &Tx, now: Moment) -> Result<()> {
    tx.execute("DELETE FROM feishu_cards WHERE created_at < ?1", [now.plus(-KEPT)])?;
    Ok(())
}

fn adopt_reminders(tx: &Tx, now: Moment) -> Result<()> {
    for (message, item, at) in outbox::take_cards(tx)? {
        let sql = "INSERT INTO feishu_cards (about, memo, message, created_at) VALUES (?1, ?2, ?3, ?4)";
        tx.execute(sql, (Json(About::Reminder { at }), item.parse::<i64>().ok(), message, now))?;
    }
    forget_old(tx, now)
}

/// Answers come first, since somebody is waiting for them.
fn next_stale(db: &Connection, context: &MemoContext) -> Result<Option<Stale>> {
    type Row =
        (i64, Moment, Option<String>, Option<String>, i64, Json<About>, Option<MemoId>, Option<String>);
    let sql = "SELECT id, created_at, reply_to, message, stale, about, memo, shown FROM feishu_cards
        WHERE stale > 0 ORDER BY message IS NOT NULL, id LIMIT 1";
    let row: Option<Row> = db.prepare_cached(sql)?.query_row([], |row| row.try_into()).optional()?;
    let Some((id, created_at, reply_to, message, changes, Json(about), memo, shown)) = row else {
        return Ok(None);
    };
    let card = about.card(db, memo, context)?;
    let hash = short_hash(card.json().to_string(), 8);
    // A reminder stays as the outbox sent it while it is open.
    let is_shown = message.is_some() && shown.map_or(!card.is_settled, |shown| shown == hash);
    Ok(Some(Stale { id, created_at, reply_to, message, changes, card, hash, is_shown }))
}

impl Memos {
    /// Says whether it asked Feishu.
    pub(super) async fn show_cards(&self, app: &App, owner: &str) -> Result<bool, Refusal> {
        let (store, now) = (&self.context.store, self.context.clock.now());
        if store.read(outbox::has_new_cards).await? {
            store.write(move |tx| adopt_reminders(tx, now)).await?;
        }
        let mut has_asked = false;
        while let Some(stale) = self.query(next_stale).await? {
            let (id, identity) = (stale.id, format!("card {} {}", stale.id, stale.created_at.0));
            if has_asked && !stale.is_shown {
                tokio::time::sleep(PACE).await;
            }
            has_asked |= !stale.is_shown;
            let sent = match (&stale.message, &stale.reply_to) {
                _ if stale.is_shown => Ok(None),
                (Some(message), _) => app.update_card(message, &stale.card).await.map(|()| None),
                (None, Some(asked)) => app.reply(asked, owner, &stale.card, &identity).await.map(Some),
                (None, None) => app.send_card(owner, &stale.card, &identity).await.map(Some),
            };
            if sent.as_ref().is_err_and(Refusal::is_about_the_item) {
                store
                    .write(move |tx| Ok(tx.execute("DELETE FROM feishu_cards WHERE id = ?1", [id])?))
                    .await?;
            }
            let posted = sent?;
            let record = move |tx: &Tx| {
                let sql =
                    "UPDATE feishu_cards SET message = coalesce(message, ?2), shown = ?3, stale = stale - ?4
                    WHERE id = ?1";
                tx.execute(sql, (id, posted.as_ref().map(|it| &it.message), stale.hash, stale.changes))?;
                let chat = posted.map(|it| it.chat).filter(|chat| !chat.is_empty());
                State::change(tx, |state| state.chat = state.chat.take().or(chat))
            };
            store.write(record).await?;
        }
        Ok(has_asked)
    }
}
