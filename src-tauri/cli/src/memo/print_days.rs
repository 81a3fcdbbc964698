//! Events, the agenda and a repeat's history, as JSON or as text for people.

use console::style;
use hermes_core::{
    Moment, Result,
    memo::{AgendaDay, Entry, Glance, Outcome, Past, Tag, time::Event},
};
use jiff::civil::Date;
use serde_json::{Value, json};

use super::print::Printer;
use crate::output::{plain, table};

impl Printer<'_> {
    /// Such as `2026-05-23 Sat 15:00–16:30`.
    pub(super) fn event_text(&self, event: &Event) -> String {
        let date = |at: Moment| at.in_zone(&self.zone).date();
        let start = if event.all_day { self.day(date(event.start)) } else { self.time(event.start) };
        let Some(end) = event.end else { return start };
        let local = end.in_zone(&self.zone);
        match (local.date() == date(event.start), local.second() == 59) {
            (true, true) if event.all_day => format!("{start} {}", self.out.text("memo.all_day", &[])),
            (true, true) => start,
            (true, false) => format!("{start}–{}", local.strftime("%H:%M")),
            (false, true) => format!("{start} – {}", self.day(local.date())),
            (false, false) => format!("{start} – {}", self.time(end)),
        }
    }

    pub(super) fn day(&self, date: Date) -> String {
        let weekdays = self.out.text("memo.weekdays", &[]);
        let weekday =
            weekdays.split(',').nth(date.weekday().to_monday_zero_offset() as usize).unwrap_or_default();
        format!("{date} {weekday}")
    }

    /// Today, and then the agenda up to and including `last`.
    pub async fn agenda(&self, last: Date) -> Result<()> {
        let Glance { overdue, now, later, .. } = self.memos.glance().await?;
        let (mut days, mut after) = (Vec::<AgendaDay>::new(), None);
        loop {
            let page = self.memos.agenda(after).await?;
            after = page.next.filter(|_| page.days.last().is_some_and(|day| day.date <= last));
            for day in page.days.into_iter().filter(|day| day.date <= last) {
                match days.last_mut().filter(|known| known.date == day.date) {
                    Some(known) => known.entries.extend(day.entries),
                    None => days.push(day),
                }
            }
            if after.is_none() {
                break;
            }
        }
        let day_json = |day: &AgendaDay| json!({ "date": day.date, "holiday": day.holiday, "make_up": day.make_up, "memos": self.all_json(&day.entries) });
        let json = json!({
            "overdue": self.all_json(&overdue),
            "now": self.all_json(&now),
            "later": self.all_json(&later),
            "days": Vec::from_iter(days.iter().map(day_json)),
        });
        self.out.result(&json, || {
            let section = |title: String, entries: &[Entry]| match entries {
                [] => style(title).bold().to_string(),
                _ => format!("{}\n{}", style(title).bold(), self.rows(entries)),
            };
            let today =
                [("memo.glance.overdue", &overdue), ("memo.glance.now", &now), ("memo.glance.later", &later)];
            let today = today.into_iter().filter(|(_, entries)| !entries.is_empty());
            let mut sections: Vec<String> =
                today.map(|(key, entries)| section(self.out.text(key, &[]), entries)).collect();
            sections.extend(days.iter().map(|day| {
                let mut title = vec![self.day(day.date)];
                title.extend(
                    day.holiday.as_deref().map(|name| self.out.text("memo.holiday.off", &[("name", name)])),
                );
                title.extend(day.make_up.then(|| self.out.text("memo.holiday.make_up", &[])));
                section(title.join("  "), &day.entries)
            }));
            if sections.is_empty() { self.out.text("memo.none", &[]) } else { sections.join("\n\n") }
        });
        Ok(())
    }

    pub fn history(&self, history: &[Past]) {
        let outcome = |past: &Past| match past.outcome {
            Outcome::Done => ("done", None),
            Outcome::Skipped => ("skipped", None),
            Outcome::Moved { to } => ("moved", Some(to)),
            _ => ("missed", None),
        };
        let json = |past: &Past| {
            let (name, to) = outcome(past);
            json!({ "event_at": self.iso(past.event), "outcome": name, "moved_to": to.map(|to| self.iso(to)), "at": self.iso(past.at) })
        };
        let row = |past: &Past| {
            let (name, to) = outcome(past);
            let time = to.map(|to| self.time(to)).unwrap_or_default();
            vec![self.time(past.event), self.out.text(&format!("memo.history.{name}"), &[("time", &time)])]
        };
        self.out.result(&history.iter().map(json).collect::<Vec<Value>>(), || match history {
            [] => self.out.text("memo.history.none", &[]),
            _ => table(&history.iter().map(row).collect::<Vec<_>>()),
        });
    }

    pub fn tags(&self, tags: &[Tag]) {
        let row = |tag: &Tag| vec![format!("#{}", plain(&tag.name)), tag.pending.to_string()];
        self.out.result(&tags, || match tags {
            [] => self.out.text("memo.tags.none", &[]),
            _ => table(&tags.iter().map(row).collect::<Vec<_>>()),
        });
    }
}
