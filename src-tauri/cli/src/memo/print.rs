//! Memos, readings and answers as JSON or as text for people.

use console::{style, truncate_str};
use hermes_core::{
    Link, Moment, Result,
    memo::{
        Answer, Entry, Memo, Memos,
        question::Question,
        time::{Alert, Event},
    },
    outbox::{Channel, Delivery, DeliveryState},
};
use jiff::tz::TimeZone;
use serde::Serialize;
use serde_json::{Value, json};

use crate::output::{Output, plain, table};

const WIDEST_CELL: usize = 72;

pub struct Printer<'a> {
    pub out: &'a Output,
    pub zone: TimeZone,
    pub memos: &'a Memos,
}

#[derive(Serialize)]
pub(super) struct MemoJson<'a> {
    id: i64,
    content: &'a str,
    category: &'static str,
    needs_reminder: bool,
    remind_at: Option<String>,
    event_at: Option<String>,
    ends_at: Option<String>,
    all_day: bool,
    tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    firings: Option<Vec<String>>,
    status: &'static str,
    repeat: Option<&'a str>,
    due: bool,
    created_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<&'a Link>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    deliveries: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<Value>,
}

impl Printer<'_> {
    pub async fn memo(&self, memo: &Memo) -> Result<()> {
        let timeline = self.memos.timeline(memo.id).await?;
        let json =
            MemoJson { firings: Some(self.all_iso(&timeline.firings)), ..self.json(memo, timeline.event) };
        self.out.result(&json, || {
            let head =
                format!("#{}  {}  {}", memo.id, memo.category.label(self.out.language), self.state(memo));
            let mut lines = vec![style(head.trim_end()).dim().to_string(), plain(&memo.content)];
            lines.extend(memo.reminder.as_ref().map(|it| {
                let default_hour = it.schedule.default_hour && !it.snoozed;
                self.reminder(it.remind_at, default_hour, it.repeat_text.as_deref(), it.unknown_year)
            }));
            lines.extend(timeline.event.and_then(|event| self.event(&event, &timeline.alerts)));
            lines.extend(memo.deliveries.iter().map(|delivery| self.delivery(delivery)));
            lines.extend(self.refinement(memo));
            lines.join("\n")
        });
        Ok(())
    }

    pub async fn list(&self, memos: &[Memo]) -> Result<()> {
        let entries = self.memos.entries(memos.to_vec()).await?;
        self.out.result(&self.all_json(&entries), || self.rows(&entries));
        Ok(())
    }

    pub async fn answer(&self, Answer { question, memos, more }: &Answer) -> Result<()> {
        let entries = self.memos.entries(memos.clone()).await?;
        let filter = self.filter(question);
        let period = question.period.as_ref();
        let understood = json!({
            "summary": filter,
            "category": question.category,
            "status": question.done.map(|done| if done { "done" } else { "pending" }),
            "from": period.and_then(|period| period.from).map(|at| self.iso(at)),
            "until": period.and_then(|period| period.until).map(|at| self.iso(at)),
            "period_of": period.map(|period| period.of),
            "reminders_only": question.reminders_only,
            "words": question.words,
            "order": question.order,
        });
        self.out
            .result(&json!({ "memos": self.all_json(&entries), "filter": understood, "more": more }), || {
                format!("{}\n{}", style(&filter).dim(), self.rows(&entries))
            });
        if *more {
            self.out.note(&self.out.text("memo.answer.more", &[("count", &memos.len().to_string())]));
        }
        Ok(())
    }

    pub(super) fn all_json<'a>(&self, entries: &'a [Entry]) -> Vec<MemoJson<'a>> {
        entries.iter().map(|entry| self.json(&entry.memo, entry.event)).collect()
    }

    fn json<'a>(&self, memo: &'a Memo, event: Option<Event>) -> MemoJson<'a> {
        let reminder = memo.reminder.as_ref();
        let worded =
            |error: &Option<hermes_core::Error>| error.as_ref().map(|it| it.message(self.out.language));
        let delivery = |it: &Delivery| json!({ "channel": it.channel, "state": it.state, "late": it.late, "reason": worded(&it.error) });
        MemoJson {
            id: memo.id.0,
            content: &memo.content,
            category: memo.category.as_str(),
            needs_reminder: reminder.is_some(),
            remind_at: reminder.map(|it| self.iso(it.remind_at)),
            event_at: event.map(|event| self.iso(event.start)),
            ends_at: event.and_then(|event| event.end).map(|at| self.iso(at)),
            all_day: event.is_some_and(|event| event.all_day),
            tags: memo.tags(),
            firings: None,
            status: memo.trashed_at.map(|_| "trash").or(memo.done_at.map(|_| "done")).unwrap_or("pending"),
            repeat: reminder.and_then(|it| it.repeat_text.as_deref()),
            due: reminder.is_some_and(|it| it.due),
            created_at: self.iso(memo.created_at),
            link: memo.link.as_ref(),
            deliveries: memo.deliveries.iter().map(delivery).collect(),
            model: memo.refinement.as_ref().map(|it| {
                json!({
                    "category_was": it.category_was,
                    "reminder_changed": it.reminder_changed,
                    "reply": it.reply,
                    "error": worded(&it.error),
                })
            }),
        }
    }

    pub(super) fn rows(&self, entries: &[Entry]) -> String {
        if entries.is_empty() {
            return self.out.text("memo.none", &[]);
        }
        let row = |Entry { memo, event, .. }: &Entry| {
            let line = plain(&memo.content).replace(['\n', '\t'], " ");
            let when = memo.reminder.as_ref().zip(event.as_ref()).map(|(reminder, event)| {
                let time = style(self.event_text(event)).green();
                // The agenda also lists later occurrences, whose alerts are not the next.
                let is_own = reminder.schedule.repeat.is_none() || reminder.snoozed;
                match is_own && reminder.listed_at != event.start {
                    true => format!(
                        "{time} {}",
                        self.out.text("memo.rings_at", &[("time", &self.time(reminder.listed_at))])
                    ),
                    false => time.to_string(),
                }
            });
            vec![
                style(format!("#{}", memo.id)).dim().to_string(),
                memo.category.label(self.out.language),
                when.unwrap_or_default(),
                style(self.state(memo)).yellow().to_string(),
                truncate_str(&line, WIDEST_CELL, "…").into_owned(),
            ]
        };
        table(&entries.iter().map(row).collect::<Vec<_>>())
    }

    fn state(&self, memo: &Memo) -> String {
        let key = match &memo.reminder {
            _ if memo.trashed_at.is_some() => "memo.view.trash",
            _ if memo.done_at.is_some() => "memo.view.done",
            Some(reminder) if reminder.due => "memo.due",
            Some(reminder) if reminder.snoozed => "memo.snoozed",
            _ => return String::new(),
        };
        self.out.text(key, &[])
    }

    pub(super) fn reminder(
        &self,
        at: Moment,
        default_hour: bool,
        repeat: Option<&str>,
        unknown_year: Option<i16>,
    ) -> String {
        let mut parts = vec![style(self.time(at)).green().to_string()];
        parts.extend(default_hour.then(|| self.out.text("memo.default_hour", &[])));
        parts.extend(repeat.map(str::to_owned));
        parts.extend(
            unknown_year.map(|year| self.out.text("memo.unknown_year", &[("year", &year.to_string())])),
        );
        parts.join(" · ")
    }

    /// None for an instant that rings only then.
    fn event(&self, event: &Event, alerts: &[Alert]) -> Option<String> {
        let counted = |key, count: u32| self.out.text(key, &[("count", &count.to_string())]);
        let describe = |alert: &Alert| match *alert {
            Alert::AtEvent => self.out.text("memo.lead.none", &[]),
            Alert::Before { minutes } if minutes % 1440 == 0 => counted("memo.lead.days", minutes / 1440),
            Alert::Before { minutes } if minutes % 60 == 0 => counted("memo.lead.hours", minutes / 60),
            Alert::Before { minutes } => counted("memo.lead.minutes", minutes),
            Alert::At { days_before, time } => self.out.text(
                if days_before == 0 { "memo.lead.at" } else { "memo.lead.days_at" },
                &[("count", &days_before.to_string()), ("time", &time.strftime("%H:%M").to_string())],
            ),
        };
        let mut parts = vec![format!("{} {}", self.out.text("memo.event", &[]), self.event_text(event))];
        let rings_early = alerts != [Alert::AtEvent];
        parts.extend(alerts.iter().filter(|_| rings_early).map(describe));
        (rings_early || event.end.is_some()).then(|| parts.join(" · "))
    }

    fn delivery(&self, delivery: &Delivery) -> String {
        let channel = match delivery.channel {
            Channel::Native => "memo.channel.native",
            Channel::Feishu => "memo.channel.feishu",
        };
        let state = match delivery.state {
            DeliveryState::Sent if delivery.late => "memo.delivery.sent_late",
            DeliveryState::Sent => "memo.delivery.sent",
            DeliveryState::Retrying => "memo.delivery.retrying",
            DeliveryState::Failed => "memo.delivery.failed",
        };
        let mut parts = vec![self.out.text(channel, &[]), self.out.text(state, &[])];
        parts.extend(delivery.error.as_ref().map(|error| plain(&error.message(self.out.language))));
        parts.join(" · ")
    }

    fn refinement(&self, memo: &Memo) -> Vec<String> {
        let Some(refinement) = &memo.refinement else { return Vec::new() };
        let (out, language) = (self.out, self.out.language);
        let category = refinement
            .category_was
            .map(|was| out.text("memo.model.category", &[("was", &was.label(language))]));
        let reminder = refinement.reminder_changed.then(|| match refinement.remind_at_was {
            Some(was) => out.text("memo.model.reminder", &[("was", &self.time(was))]),
            None => out.text("memo.model.reminder_added", &[]),
        });
        let error = refinement
            .error
            .as_ref()
            .map(|it| out.text("memo.model.failed", &[("cause", &it.message(language))]));
        [category, reminder, refinement.reply.as_deref().map(plain), error].into_iter().flatten().collect()
    }

    fn filter(&self, question: &Question) -> String {
        let text = |key: &str| self.out.text(key, &[]);
        let mut parts = Vec::from_iter(question.category.map(|category| category.label(self.out.language)));
        parts.extend(question.done.map(|done| text(if done { "memo.view.done" } else { "memo.pending" })));
        parts.extend(question.reminders_only.then(|| text("memo.filter.reminders")));
        parts.extend(question.period.map(|period| {
            let end = |at: Option<Moment>| at.map_or_else(|| "…".to_owned(), |at| self.time(at));
            format!("{} – {}", end(period.from), end(period.until))
        }));
        if !question.words.is_empty() {
            parts.push(self.out.text("memo.filter.words", &[("words", &question.words)]));
        }
        if parts.is_empty() { text("memo.filter.any") } else { parts.join(" · ") }
    }

    /// Such as `2026-05-23 Sat 15:00`.
    pub(super) fn time(&self, at: Moment) -> String {
        let time = at.in_zone(&self.zone);
        format!("{} {:02}:{:02}", self.day(time.date()), time.hour(), time.minute())
    }

    pub(super) fn all_iso(&self, times: &[Moment]) -> Vec<String> {
        times.iter().map(|at| self.iso(*at)).collect()
    }

    pub(super) fn iso(&self, at: Moment) -> String {
        at.in_zone(&self.zone).strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
    }
}
