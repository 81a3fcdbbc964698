//! A reminder as a Feishu card with Done and Snooze. The feature that it is about takes it over once it is sent.

use rusqlite::Connection;

use super::{outgoing::Outgoing, queue::Queued};
use crate::{
    Language, Moment, Result,
    services::feishu::{Bot, Button, Card, Refusal},
    store::Tx,
};

/// The actions of the two buttons.
pub(crate) const DONE: &str = "done";
pub(crate) const SNOOZE: &str = "snooze";

/// For the message about `item` that was due `at`.
pub(crate) fn reminder_card(body: String, item: &str, at: Moment, language: Language) -> Card {
    let button = |key: &str, action: &str| (language.text(key, &[]), Button::new(action, item, at));
    Card {
        title: language.text("feishu.card.reminder", &[]),
        body,
        buttons: vec![button("memo.action.done", DONE), button("memo.action.snooze", SNOOZE)],
        ..Card::default()
    }
}

/// Sends a card where its buttons would work, and then gives the message's id. Otherwise it sends text.
pub(super) async fn send(
    bot: &Bot,
    outgoing: &Outgoing,
    interface: Language,
) -> Result<Option<String>, Refusal> {
    let (text, identity) = (outgoing.text(), outgoing.identity());
    let item = outgoing.notice.route.item.as_ref().filter(|_| outgoing.notice.actionable);
    match (bot.for_cards(), item, outgoing.rows.first()) {
        (Some((app, recipient)), Some(item), Some(row)) => {
            let card = reminder_card(text, item, row.due, interface.for_text(&row.body));
            let posted = app.send_card(recipient, &card, &identity).await?;
            Ok(Some(posted.message).filter(|id| !id.is_empty()))
        }
        _ => bot.send(&text, &identity).await.map(|()| None),
    }
}

/// In a table of its own, since the reminder may have been handled, and its row withdrawn, during the send.
pub(super) fn keep(tx: &Tx, message: &str, row: &Queued) -> Result<()> {
    tx.execute("REPLACE INTO delivered_cards VALUES (?1, ?2, ?3)", (message, &row.route.item, row.due))?;
    Ok(())
}

pub(crate) fn has_new_cards(db: &Connection) -> Result<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM delivered_cards")?.exists([])?)
}

/// The cards sent since the last call: each one's message, item and due time.
pub(crate) fn take_cards(tx: &Tx) -> Result<Vec<(String, String, Moment)>> {
    let mut query = tx.prepare("DELETE FROM delivered_cards RETURNING message, item, due")?;
    let cards = query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    Ok(cards)
}
