//! The tick: hands reminders whose time has come to the outbox, and keeps repeats on their local hour.

use jiff::{SignedDuration, tz::TimeZone};
use rusqlite::Connection;

use super::{
    Memo, MemoContext, Memos, Outcome,
    record::Record,
    reminder::{CLOCK_SLACK, Reminder},
};
use crate::{
    Moment, Result, Route, Screen,
    context::Context,
    outbox::{self, Channel, Message},
    store::{Tx, latest_change},
};

/// Small enough that a save never waits long for the writer.
const BATCH: i64 = 200;
const LONGEST_TITLE: usize = 60;

/// What the firing times of repeats depend on: the zone, whether 调休 applies, and the user's table.
type Alignment = (TimeZone, bool, String);

/// What this process saw at its last whole tick.
#[derive(Default)]
pub(super) struct LastTick {
    alignment: Option<Alignment>,
    /// The zone and the latest change. While both stand, so does the alignment.
    stamp: Option<(TimeZone, i64)>,
}

impl Memos {
    /// Runs before the outbox delivers. While nothing is due or changed, it is one small read.
    pub(crate) async fn tick(&self) -> Result<()> {
        let Context { store, clock, .. } = &self.context;
        let mut last = self.last_tick.lock().await;
        let now = clock.now();
        let look = move |db: &Connection| {
            let refining = db.prepare_cached("SELECT 1 FROM memos WHERE awaits_model")?.exists([])?;
            Ok((latest_change(db)?, refining || is_any_due(db, now)? || is_any_ahead(db, now)?))
        };
        let (change, has_work) = store.read(look).await?;
        if !has_work && last.stamp == Some((clock.zone(), change)) {
            return Ok(());
        }
        let context = self.memo_context().await?;
        self.realign(&context, &mut last.alignment).await?;
        last.stamp = Some((context.now.time_zone().clone(), change));
        let now = context.moment();
        while store.read(move |db| is_any_ahead(db, now)).await? {
            let context = context.clone();
            store.write(move |tx| rewind_batch(tx, &context)).await?;
        }
        while store.read(move |db| is_any_due(db, now)).await? {
            let context = context.clone();
            store.write(move |tx| fire_batch(tx, &context)).await?;
        }
        self.refine_in_background().await
    }

    /// The earliest time at which a reminder fires.
    pub(crate) async fn next_due(&self) -> Result<Option<Moment>> {
        let sql = "SELECT min(wake_at) FROM memos WHERE wake_at IS NOT NULL";
        self.context.store.read(move |db| Ok(db.prepare_cached(sql)?.query_row([], |row| row.get(0))?)).await
    }

    /// The capture window has closed by the time the persona answers, so its line comes as a notification.
    pub(super) async fn announce_replies(&self, refined: Vec<Memo>) -> Result<()> {
        let due = self.context.clock.now();
        let notice = move |memo: Memo| {
            Some(Message {
                key: memo.id.reply_subject(),
                subject: memo.id.reply_subject(),
                due,
                title: memo.content.lines().next()?.chars().take(LONGEST_TITLE).collect(),
                body: memo.refinement?.reply?,
                route: Route::item(Screen::Memos, memo.id),
                only_in_background: true,
                ..Message::default()
            })
        };
        let enqueue =
            move |tx: &Tx| refined.into_iter().filter_map(notice).try_for_each(|it| outbox::enqueue(tx, &it));
        self.context.store.write(enqueue).await
    }

    /// Acts on the first tick and when this process sees a change, so that two in different zones do not fight.
    async fn realign(&self, context: &MemoContext, aligned: &mut Option<Alignment>) -> Result<()> {
        let memo = &context.settings.memo;
        let alignment = Some((context.now.time_zone().clone(), memo.china_workdays, memo.holidays.clone()));
        if *aligned == alignment {
            return Ok(());
        }
        let (store, context) = (&self.context.store, context.clone());
        let realigned = move |before: &Record| {
            let mut record = before.clone();
            record.reminder.as_mut()?.realign(context.now.time_zone(), context.calendar());
            (record != *before).then_some(record)
        };
        let find = realigned.clone();
        let moved: Vec<Record> = store
            .read(move |db| {
                let repeating = Record::select(db, "INDEXED BY memos_repeating WHERE repeats", [])?;
                Ok(repeating.iter().filter_map(find).collect())
            })
            .await?;
        if !moved.is_empty() {
            // Loaded again, since another process may have changed them after the search.
            let write = move |tx: &Tx| {
                for id in moved.iter().map(|record| record.id) {
                    let before = Record::load(tx, id)?;
                    realigned(&before).map(|record| record.update(tx, &before)).transpose()?;
                }
                Ok(())
            };
            store.write(write).await?;
        }
        *aligned = alignment;
        Ok(())
    }
}

fn is_any_due(db: &Connection, now: Moment) -> Result<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM memos WHERE wake_at <= ?1")?.exists([now])?)
}

/// Whether the clock has been set back past a firing.
fn is_any_ahead(db: &Connection, now: Moment) -> Result<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM memos WHERE fired_at > ?1")?.exists([now.plus(CLOCK_SLACK)])?)
}

fn rewind_batch(tx: &Tx, context: &MemoContext) -> Result<()> {
    let later = context.moment().plus(CLOCK_SLACK);
    for before in Record::select(tx, "WHERE fired_at > ?1 LIMIT ?2", (later, BATCH))? {
        let mut record = before.clone();
        record.reminder.iter_mut().for_each(|reminder| reminder.rewind(&context.now, context.calendar()));
        record.update(tx, &before)?;
        withdraw_outdated(tx, &before, &record, context)?;
    }
    Ok(())
}

/// Withdraws what the outbox still holds of a memo's old text or time.
pub(super) fn withdraw_outdated(
    tx: &Tx,
    before: &Record,
    after: &Record,
    context: &MemoContext,
) -> Result<()> {
    let due = |record: &Record| record.live_reminder().and_then(Reminder::due);
    if before.content != after.content || due(before) != due(after) {
        outbox::cancel(tx, &after.subject())?;
        // A channel that has not had this occurrence yet still gets it, in its new wording.
        if let Some(due) = due(after) {
            announce(tx, after, due, context)?;
        }
    }
    Ok(())
}

/// Lets what was sent while the clock was ahead be sent again at its true time.
pub(super) fn trust_clock(tx: &Tx, record: &mut Record, now: Moment) -> Result<()> {
    if record.reminder.as_mut().is_some_and(Reminder::trust_clock) {
        outbox::forget_since(tx, &record.subject(), now)?;
    }
    Ok(())
}

/// One transaction moves a reminder on and enqueues it, so that no crash or second process can double or lose it.
fn fire_batch(tx: &Tx, context: &MemoContext) -> Result<()> {
    let minutes = context.settings.memo.repeat_until_done_minutes;
    let nag_every = (minutes > 0).then(|| SignedDuration::from_mins(minutes.into()));
    let rest = "WHERE wake_at <= ?1 ORDER BY wake_at LIMIT ?2";
    for before in Record::select(tx, rest, (context.moment(), BATCH))? {
        let mut record = before.clone();
        let resumed = record.reminder.as_mut().is_some_and(|reminder| reminder.resume(context.moment()));
        trust_clock(tx, &mut record, context.moment())?;
        let fired = record.reminder.as_mut().and_then(|reminder| {
            // The rewind withdrew what had not gone out, and the outbox ignores what had.
            reminder.fire(&context.now, context.calendar(), nag_every).or(reminder.due().filter(|_| resumed))
        });
        let open = |record: &Record| {
            let reminder = record.reminder.as_ref().filter(|it| it.repeats() && it.due().is_some())?;
            Some(reminder.present_event(context.now.time_zone(), context.calendar())?.start)
        };
        if let Some(earlier) = open(&before).filter(|earlier| open(&record) > Some(*earlier)) {
            record.remember(earlier, Outcome::Missed, context.moment());
        }
        record.update(tx, &before)?;
        if let Some(occurrence) = fired {
            // An earlier occurrence that never went out is superseded by this one.
            outbox::cancel(tx, &record.subject())?;
            announce(tx, &record, occurrence, context)?;
        }
    }
    Ok(())
}

/// Enqueues one occurrence on each channel that does not have it yet.
pub(super) fn announce(tx: &Tx, record: &Record, occurrence: Moment, context: &MemoContext) -> Result<()> {
    let interface = context.preferences.language;
    let native = Message {
        key: format!("{}:{}", record.subject(), occurrence.0),
        subject: record.subject(),
        due: occurrence,
        title: interface.text("memo.notice_title", &[("category", &record.category.label(interface))]),
        body: record.content.clone(),
        route: Route::item(Screen::Memos, record.id),
        actionable: true,
        ..Message::default()
    };
    let language = interface.for_text(&record.content);
    let body = language.text("memo.push", &[("content", &record.content)]);
    outbox::enqueue(tx, &native)?;
    if !context.settings.feishu.push_mirrored && super::feishu::rings_as_task(tx, record.id, occurrence)? {
        return Ok(());
    }
    outbox::enqueue(tx, &Message { channel: Channel::Feishu, title: String::new(), body, ..native })
}
