//! What each card says and offers, as its memo stands now. Cards stay in the chat, so dates are written in full.

use super::buttons::{KEEP, PICK, RESTORE, SILENCE, SPLIT, TEST, UNDO, is_open};
use crate::{
    Language, Moment,
    memo::{
        Entry, FullReading, MemoContext, Outcome,
        category::Learned,
        full_reading::read_fully,
        reading::{ReadReminder, TextSpan},
        record::Record,
        reminder::Reminder,
        time::Event,
    },
    outbox,
    services::feishu::{Button, Card, Incoming},
    text::{clip, one_line},
};

const LINES_IN_AN_ANSWER: usize = 30;
const LONGEST_LINE: usize = 80;
const ALERTS_NAMED: usize = 5;

/// Words in the language of one memo.
struct Words<'a> {
    language: Language,
    context: &'a MemoContext,
}

impl<'a> Words<'a> {
    fn about(text: &str, context: &'a MemoContext) -> Self {
        Self { language: context.preferences.language.for_text(text), context }
    }

    fn say(&self, key: &str, params: &[(&str, &str)]) -> String {
        self.language.text(&format!("feishu.card.{key}"), params)
    }

    fn day(&self, moment: Moment) -> String {
        let day = moment.in_zone(self.context.now.time_zone()).date();
        let names = self.language.text("repeat.weekdays", &[]);
        format!(
            "{day} {}",
            names.split(',').nth(day.weekday().to_monday_zero_offset() as usize).unwrap_or_default()
        )
    }

    fn clock(&self, moment: Moment) -> String {
        moment.in_zone(self.context.now.time_zone()).strftime("%H:%M").to_string()
    }

    fn time(&self, moment: Moment) -> String {
        format!("{} {}", self.day(moment), self.clock(moment))
    }

    fn event(&self, event: &Event) -> String {
        let write = |moment| if event.all_day { self.day(moment) } else { self.time(moment) };
        match event.end {
            Some(end) if self.day(end) != self.day(event.start) => {
                format!("{} – {}", write(event.start), write(end))
            }
            Some(end) if !event.all_day => format!("{}–{}", write(event.start), self.clock(end)),
            _ => write(event.start),
        }
    }

    /// The event, its repeat, and the alerts if they are at other times.
    fn schedule(&self, reminder: &Reminder) -> Vec<String> {
        let (zone, calendar) = (self.context.now.time_zone(), self.context.calendar());
        let Some(event) = reminder.present_event(zone, calendar) else { return Vec::new() };
        let mut lines = vec![self.event(&event)];
        lines.extend(reminder.plan.repeat_text(self.language));
        let mut alerts = reminder.firings(ALERTS_NAMED, zone, calendar);
        alerts.retain(|at| reminder.event_at(*at, zone, calendar) == Some(event.start));
        if !alerts.is_empty() && (event.all_day || alerts != [event.start]) {
            let times = Vec::from_iter(alerts.into_iter().map(|at| self.time(at))).join(", ");
            lines.push(self.say("rings", &[("times", &times)]));
        }
        lines
    }
}

pub(super) fn greeting(language: Language, now: Moment) -> Card {
    Card {
        title: "Hermes Desk".to_owned(),
        body: language.text("feishu.card.greeting", &[]),
        buttons: vec![(language.text("feishu.card.test", &[]), Button::new(TEST, "", now))],
        ..Card::default()
    }
}

pub(super) fn deleted(language: Language) -> Card {
    Card { title: language.text("feishu.card.deleted", &[]), is_settled: true, ..Card::default() }
}

/// The memo's text as it reads at the time of writing.
pub(super) fn first_reading(record: &Record, context: &MemoContext) -> FullReading {
    let written = record.created_at.in_zone(context.now.time_zone());
    read_fully(&record.content, &written, &context.preferences, &Learned::default())
}

/// Every way to read the time, the likeliest first.
pub(super) fn readings(full: &FullReading) -> impl Iterator<Item = &ReadReminder> {
    full.reading.reminder.iter().chain(&full.reading.alternatives)
}

pub(super) fn saved(record: &Record, had_more: bool, context: &MemoContext) -> Card {
    let words = Words::about(&record.content, context);
    let button = |label: String, action: &str| (label, Button::new(action, record.id, record.created_at));
    let mut card = Card { body: record.content.clone(), is_settled: !record.is_pending(), ..Card::default() };
    if !record.is_pending() {
        card.title = words.say(if record.trashed_at.is_some() { "undone" } else { "done" }, &[]);
        card.buttons.extend(record.trashed_at.map(|_| button(words.say("restore", &[]), RESTORE)));
        return card;
    }
    card.title = words.say("saved", &[("category", &record.category.label(words.language))]);
    card.notes = match &record.reminder {
        Some(reminder) => words.schedule(reminder),
        None => vec![words.language.text("memo.no_reminder", &[])],
    };
    let full = first_reading(record, context);
    if !full.unread.is_empty() {
        let unread = spanned(&record.content, &full.unread);
        card.notes.push(words.language.text("memo.unread", &[("words", &clip(&unread, LONGEST_LINE))]));
    }
    card.notes.extend(had_more.then(|| words.say("text_only", &[])));
    card.notes
        .extend(record.refinement.as_ref().and_then(|it| it.reply.as_ref()).map(|line| format!("\n{line}")));

    card.buttons.push(button(words.say("undo", &[]), UNDO));
    let present = record.reminder.as_ref().map(|it| &it.plan.schedule);
    for (index, other) in readings(&full).enumerate() {
        let named = &other.schedule;
        if present
            .is_none_or(|it| (it.event, it.alert, &it.repeat) != (named.event, named.alert, &named.repeat))
        {
            let repeat = named.repeat.as_ref().map(|it| format!(" · {}", it.describe(words.language)));
            let time = words.time(other.fires_at) + repeat.as_deref().unwrap_or_default();
            card.buttons.push(button(words.say("pick", &[("time", &time)]), &format!("{PICK}{index}")));
        }
    }
    if !full.parts.is_empty() {
        card.buttons.push(button(words.say("split", &[("count", &full.parts.len().to_string())]), SPLIT));
    }
    card.buttons.extend(present.map(|_| button(words.language.text("memo.no_reminder", &[]), SILENCE)));
    card
}

fn spanned(text: &str, spans: &[TextSpan]) -> String {
    let units: Vec<u16> = text.encode_utf16().collect();
    let words = spans.iter().filter_map(|span| units.get(span.start as usize..span.end as usize));
    Vec::from_iter(words.map(String::from_utf16_lossy)).join(", ")
}

/// The card of the reminder that was due `at`.
pub(super) fn reminder(record: &Record, at: Moment, context: &MemoContext) -> Card {
    let words = Words::about(&record.content, context);
    if is_open(record, at) {
        let body = words.language.text("memo.push", &[("content", &record.content)]);
        return outbox::reminder_card(body, &record.id.to_string(), at, words.language);
    }
    let (zone, calendar, live) = (context.now.time_zone(), context.calendar(), record.live_reminder());
    let event = record.reminder.as_ref().and_then(|it| it.plan.event_of(at, zone, calendar));
    let outcome = record.history.iter().find(|past| Some(past.event) == event).map(|past| past.outcome);
    let (state, time) = match (outcome, live) {
        _ if record.trashed_at.is_some() => ("deleted", None),
        (Some(Outcome::Skipped), _) => ("skipped", None),
        (Some(Outcome::Missed), _) => ("again", None),
        (Some(Outcome::Moved { to }), _) => ("moved", Some(to)),
        (Some(Outcome::Done), _) => ("done", None),
        _ if record.done_at.is_some() => ("done", None),
        (_, Some(reminder)) if reminder.due().is_some() => ("again", None),
        (_, Some(reminder)) if reminder.is_snoozed() => ("snoozed", Some(reminder.remind_at())),
        (_, Some(reminder)) if !reminder.repeats() && reminder.remind_at() > at => {
            ("moved", Some(reminder.remind_at()))
        }
        _ => ("handled", None),
    };
    Card {
        title: words.say(state, &[("time", &time.map(|time| words.time(time)).unwrap_or_default())]),
        is_settled: true,
        body: record.content.clone(),
        ..Card::default()
    }
}

pub(super) fn answer(asked: &Incoming, entries: &[Entry], more: bool, context: &MemoContext) -> Card {
    let words = Words::about(asked.text.as_deref().unwrap_or_default(), context);
    let line = |entry: &Entry| {
        let mark = if entry.memo.done_at.is_some() { "✓" } else { "•" };
        let time = entry.event.as_ref().map(|event| words.event(event) + "  ").unwrap_or_default();
        format!("{mark} {time}{}", clip(&one_line(&entry.memo.content), LONGEST_LINE))
    };
    let count = format!("{}{}", entries.len(), if more { "+" } else { "" });
    let rest = entries.len().saturating_sub(LINES_IN_AN_ANSWER);
    Card {
        title: words.say(if entries.is_empty() { "found_none" } else { "found" }, &[("count", &count)]),
        body: Vec::from_iter(entries.iter().take(LINES_IN_AN_ANSWER).map(line)).join("\n"),
        notes: Vec::from_iter(
            (rest > 0).then(|| words.say("rest", &[("shown", &LINES_IN_AN_ANSWER.to_string())])),
        ),
        buttons: vec![(words.say("keep", &[]), Button::new(KEEP, &asked.id, asked.sent_at))],
        is_settled: false,
    }
}
