//! What the buttons of a card do. The card may be old, so each first looks how its memo stands.

use rusqlite::{Connection, OptionalExtension};

use super::{
    cards::{self, About},
    looks,
    state::Step,
};
use crate::{
    ErrorKind, Moment, Result,
    memo::{MemoChange, MemoContext, MemoId, Memos, Timing, record::Record, reminder::Reminder},
    outbox::{DONE, SNOOZE},
    services::feishu::{Card, Press, Reaction},
    store::{Json, Tx},
};

pub(super) const UNDO: &str = "undo";
pub(super) const RESTORE: &str = "restore";
/// Followed by the reading's number.
pub(super) const PICK: &str = "pick";
pub(super) const SILENCE: &str = "silence";
pub(super) const SPLIT: &str = "split";
/// Saves as a memo what was taken for a question.
pub(super) const KEEP: &str = "keep";
pub(super) const TEST: &str = "test";

/// Whether the reminder that was due `at` waits for the user. One that comes again until it is done has later cards.
pub(super) fn is_open(record: &Record, at: Moment) -> bool {
    record.live_reminder().and_then(Reminder::due).is_some_and(|due| due <= at)
}

impl Memos {
    pub(super) async fn press(&self, press: Press) -> Result<Reaction> {
        let language = self.context.settings().await?.general.language();
        let refusal = |toast: String| Reaction { toast, succeeded: false, card: None };
        if self.owner().await?.as_ref() != Some(&press.operator) {
            return Ok(refusal(language.text("feishu.card.not_yours", &[])));
        }
        let at = press.button.at().unwrap_or(Moment(0));
        let outcome = match press.button.action.as_str() {
            TEST => Ok((true, None)),
            KEEP => self.keep_question(press.button.item, at).await,
            action => self.act(action, press.button.item.parse().ok().map(MemoId), at, press.message).await,
        };
        self.note_step(Step::Buttons, Some(Ok(()))).await?;
        match outcome {
            Ok((succeeded, card)) => {
                let toast = match &card {
                    _ if !succeeded => language.text("feishu.card.outdated", &[]),
                    Some(card) => card.title.clone(),
                    None => language.text("feishu.card.tested", &[]),
                };
                Ok(Reaction { toast, succeeded, card })
            }
            Err(error) if error.kind == ErrorKind::Input => Ok(refusal(error.message(language))),
            Err(error) => Err(error),
        }
    }

    /// Says whether the button still applied, and gives its card as it is now.
    async fn act(
        &self,
        action: &str,
        id: Option<MemoId>,
        at: Moment,
        message: String,
    ) -> Result<(bool, Option<Card>)> {
        let context = self.memo_context().await?;
        let is_reminder = [DONE, SNOOZE].contains(&action);
        let record = self.query(move |db, _| Ok(Record::select(db, "WHERE id = ?1", [id])?.pop())).await?;
        // After a restore, an id may name another memo.
        let Some(record) = record.filter(|record| is_reminder || record.created_at == at) else {
            return Ok((false, Some(looks::deleted(context.preferences.language))));
        };
        let change = change_for(action, &record, at, &context);
        let applies = change.is_some();
        if let Some(change) = change {
            if action == SPLIT {
                self.split(&record).await?;
            }
            self.change(record.id, change).await?;
        }
        let card = move |db: &Connection, context: &MemoContext| {
            let usual = if is_reminder { About::Reminder { at } } else { About::Saved { had_more: false } };
            let stored = about(db, "message", &message)?.filter(|_| !is_reminder);
            stored.unwrap_or(usual).card(db, id, context)
        };
        Ok((applies, Some(self.query(card).await?)))
    }

    /// Saves the parts, each with a card of its own.
    async fn split(&self, record: &Record) -> Result<()> {
        let parts = self.as_of(record.created_at).add_split(record.content.clone(), None).await?;
        let (about, now) = (About::Saved { had_more: false }, self.context.clock.now());
        let queue =
            move |tx: &Tx| parts.iter().try_for_each(|it| cards::queue(tx, &about, Some(it.id), None, now));
        self.context.store.write(queue).await
    }

    async fn keep_question(&self, asked: String, at: Moment) -> Result<(bool, Option<Card>)> {
        let then = self.as_of(at);
        let context = then.memo_context().await?;
        let keep = move |tx: &Tx| {
            let Some(About::Answer { question, .. }) = about(tx, "reply_to", &asked)? else {
                return Ok((false, None));
            };
            let (memo, saved) = (then.save_text(tx, question, &context)?, About::Saved { had_more: false });
            let sql = "UPDATE feishu_cards SET about = ?2, memo = ?3, stale = stale + 1 WHERE reply_to = ?1";
            tx.execute(sql, (&asked, Json(&saved), memo))?;
            Ok((true, Some(saved.card(tx, Some(memo), &context)?)))
        };
        self.context.store.write(keep).await
    }
}

fn about(db: &Connection, column: &str, value: &str) -> Result<Option<About>> {
    let sql = format!("SELECT about FROM feishu_cards WHERE {column} = ?1");
    let found: Option<Json<About>> = db.query_row(&sql, [value], |row| row.get(0)).optional()?;
    Ok(found.map(|about| about.0))
}

fn change_for(action: &str, record: &Record, at: Moment, context: &MemoContext) -> Option<MemoChange> {
    let timed = |timing| MemoChange::Edit { content: None, category: None, timing: Some(timing) };
    match action {
        DONE => is_open(record, at).then_some(MemoChange::Acknowledge),
        SNOOZE => is_open(record, at).then_some(MemoChange::Snooze { minutes: None }),
        RESTORE => record.trashed_at.map(|_| MemoChange::Restore),
        _ if !record.is_pending() => None,
        UNDO | SPLIT => Some(MemoChange::Trash),
        SILENCE => Some(timed(Timing::Never)),
        _ => {
            let full = looks::first_reading(record, context);
            let picked = looks::readings(&full).nth(action.strip_prefix(PICK)?.parse().ok()?)?;
            Some(timed(Timing::Schedule(picked.schedule.clone())))
        }
    }
}
