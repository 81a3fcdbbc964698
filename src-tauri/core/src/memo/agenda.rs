//! Memos by the time of their events: today at a glance, and the days to come with their holidays.

use std::collections::{BTreeSet, HashSet};

use jiff::{SignedDuration, civil::Date};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Cursor, Entry, MemoContext, MemoId, MemoView, Memos,
    record::Record,
    time::{Plan, Repeat, days, holiday_key, instant},
};
use crate::{Moment, Result, store::Json};

const PAGE: usize = 60;
const NEXT_SHOWN: usize = 5;
/// Holidays are shown at least this far ahead, and between entries no further than a year.
const HOLIDAYS_AHEAD: std::ops::RangeInclusive<i64> = 30..=366;
/// An event with no end of its own counts as going on for this long.
const USUAL_LENGTH: SignedDuration = SignedDuration::from_hours(1);

#[derive(Debug, Clone, Default, Serialize, TS)]
#[ts(export, export_to = "memos/", rename = "MemoGlance")]
#[non_exhaustive]
pub struct Glance {
    /// Over and not done, latest first.
    pub overdue: Vec<Entry>,
    /// Has rung or begun, and is not over.
    pub now: Vec<Entry>,
    /// The rest of today.
    pub later: Vec<Entry>,
    /// The first few other memos from tomorrow on.
    pub next: Vec<Entry>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "memos/")]
#[non_exhaustive]
pub struct Agenda {
    /// Those with an entry, and holidays and make-up days. The last may go on in the next page.
    pub days: Vec<AgendaDay>,
    pub next: Option<Cursor>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "memos/")]
#[non_exhaustive]
pub struct AgendaDay {
    #[ts(type = "string")]
    pub date: Date,
    /// The name of the holiday, on a day off.
    pub holiday: Option<String>,
    /// A day of the weekend that is worked (调休).
    pub make_up: bool,
    pub entries: Vec<Entry>,
}

/// When an entry is listed, and whose it is.
type Place = (Moment, MemoId);

/// As much of a stored reminder as tells its events.
#[derive(Deserialize)]
struct Series {
    schedule: Plan,
    finished: Option<Moment>,
}

impl Memos {
    pub async fn glance(&self) -> Result<Glance> {
        let mut memos = self.today().await?;
        memos.extend(self.page(MemoView::Overdue, None).await?.memos);
        let mut seen = HashSet::new();
        memos.retain(|memo| seen.insert(memo.id));
        let (mut glance, now) = (Glance::default(), self.context.clock.now());
        for entry in self.entries(memos).await? {
            let Some((reminder, event)) = entry.memo.reminder.as_ref().zip(entry.event) else { continue };
            let is_over = event.end.unwrap_or(event.start.plus(USUAL_LENGTH)) < now;
            let group = match (reminder.listed_at <= now, is_over) {
                (true, true) => &mut glance.overdue,
                (true, false) => &mut glance.now,
                (false, _) => &mut glance.later,
            };
            group.push(entry);
        }
        glance.overdue.sort_by_key(|entry| std::cmp::Reverse(entry.event.map(|event| event.start)));
        let coming = self.agenda(None).await?.days.into_iter().flat_map(|day| day.entries);
        glance.next = coming.filter(|entry| seen.insert(entry.memo.id)).take(NEXT_SHOWN).collect();
        Ok(glance)
    }

    /// A page of the events from tomorrow on. A repeat is there with each occurrence, or once a day if it comes
    /// every few hours.
    pub async fn agenda(&self, after: Option<Cursor>) -> Result<Agenda> {
        self.query(move |db, context| {
            let zone = context.now.time_zone();
            let tomorrow = context.now.date().tomorrow().unwrap_or(context.now.date());
            let after = match after {
                Some(Cursor(time, id)) => (Moment(time), id),
                None => (instant(tomorrow.into(), zone).unwrap_or(context.moment()), MemoId(0)),
            };
            let mut places: Vec<Place> = places(db, after, context)?.into_iter().collect();
            let next = (places.len() > PAGE).then(|| Cursor(places[PAGE - 1].0.0, places[PAGE - 1].1));
            places.truncate(PAGE);

            let date_of = |place: &Place| place.0.in_zone(zone).date();
            let first = date_of(&after);
            let reach = places.last().map_or(0, |last| days::days_between(first, date_of(last)));
            let least = HOLIDAYS_AHEAD.start() - days::days_between(tomorrow, first);
            let reach = if next.is_some() { reach } else { reach.max(least) }.clamp(0, *HOLIDAYS_AHEAD.end());
            let marked = days::onwards(first)
                .take(reach as usize + 1)
                .filter(|day| context.calendar().listed(*day).is_some());
            let dates: BTreeSet<Date> = marked.chain(places.iter().map(date_of)).collect();
            let day = |date: Date| -> Result<AgendaDay> {
                let entries = places
                    .iter()
                    .filter(|place| date_of(place) == date)
                    .map(|place| entry(db, *place, context));
                let (listed, language) = (context.calendar().listed(date), context.preferences.language);
                let name = || language.text(holiday_key(date).unwrap_or("memo.holiday.other"), &[]);
                Ok(AgendaDay {
                    date,
                    holiday: (listed == Some(false)).then(name),
                    make_up: listed == Some(true),
                    entries: entries.collect::<Result<_>>()?,
                })
            };
            Ok(Agenda { days: dates.into_iter().map(day).collect::<Result<_>>()?, next })
        })
        .await
    }
}

/// One more than a page of the places after `after`.
fn places(db: &Connection, after: Place, context: &MemoContext) -> Result<BTreeSet<Place>> {
    let sql = "SELECT once_at, id FROM memos INDEXED BY memos_agenda
        WHERE state = 'pending' AND once_at IS NOT NULL AND once_at >= ?1 AND (once_at, id) > (?1, ?2)
        ORDER BY once_at, id LIMIT ?3";
    let mut places: BTreeSet<Place> = db
        .prepare_cached(sql)?
        .query_map((after.0, after.1, PAGE as i64 + 1), |row| Place::try_from(row))?
        .collect::<Result<_, _>>()?;
    let is_beyond =
        |places: &BTreeSet<Place>, place: Place| places.len() > PAGE && places.last() < Some(&place);

    let sql = "SELECT listed_at, id, reminder FROM memos INDEXED BY memos_repeating
        WHERE repeats AND state = 'pending' ORDER BY listed_at, id";
    let mut query = db.prepare_cached(sql)?;
    let mut rows = query.query([])?;
    while let Some(row) = rows.next()? {
        let id: MemoId = row.get(1)?;
        // No event comes before the next firing, so the repeats after this one have nothing for the page.
        if is_beyond(&places, (row.get(0)?, id)) {
            break;
        }
        let Json(series) = row.get::<_, Json<Series>>(2)?;
        for place in series.events(after.0, context).map(|event| (event, id)).filter(|place| *place > after) {
            if is_beyond(&places, place) {
                break;
            }
            places.insert(place);
            if places.len() > PAGE + 1 {
                places.pop_last();
            }
        }
    }
    Ok(places)
}

impl Series {
    /// From `moment` or a little earlier. None if it only has several alerts, and does not repeat.
    fn events<'a>(&'a self, moment: Moment, context: &'a MemoContext) -> impl Iterator<Item = Moment> + 'a {
        let (zone, repeat) = (context.now.time_zone(), self.schedule.schedule.repeat.as_ref());
        let is_frequent = matches!(repeat, Some(Repeat::Minutes { .. }));
        let midnight = move |moment: Moment, ahead: i64| {
            instant(days::add_days(moment.in_zone(zone).date(), ahead)?.into(), zone)
        };
        let mut from = repeat.and_then(|_| if is_frequent { midnight(moment, 0) } else { Some(moment) });
        std::iter::from_fn(move || {
            let after = Moment(from?.0.saturating_sub(1)).max(self.finished.unwrap_or(Moment(i64::MIN)));
            let event = self.schedule.events(after, zone, context.calendar()).next()?;
            from = if is_frequent { midnight(event, 1) } else { Some(Moment(event.0 + 1)) };
            Some(event)
        })
    }
}

fn entry(db: &Connection, (at, id): Place, context: &MemoContext) -> Result<Entry> {
    let (record, zone) = (Record::load(db, id)?, context.now.time_zone());
    let event = record.reminder.as_ref().and_then(|reminder| match reminder.repeats() {
        true => Some(reminder.plan.event(at, zone)),
        false => reminder.present_event(zone, context.calendar()),
    });
    Ok(Entry { memo: record.show(db, context)?, event })
}
