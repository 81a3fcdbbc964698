//! How a sentence was read, as JSON or as text for people.

use hermes_core::memo::{
    FullReading,
    reading::{ReadReminder, TextSpan},
};
use serde_json::{Value, json};

use super::print::Printer;

impl Printer<'_> {
    fn reading_json(&self, text: &str, full: &FullReading) -> Value {
        let (reading, found) = (&full.reading, full.reading.reminder.as_ref());
        json!({
            "category": reading.category,
            "needs_reminder": found.is_some(),
            "remind_at": found.map(|it| self.iso(it.fires_at)),
            "default_hour": found.is_some_and(|it| it.schedule.default_hour),
            "repeat": found.and_then(|it| it.repeat_text.as_ref()),
            "unknown_year": found.and_then(|it| it.unknown_year),
            "schedule": found.map(|it| &it.schedule),
            "alternatives": reading.alternatives.iter().map(|it| self.iso(it.fires_at)).collect::<Vec<_>>(),
            "time_words": words(text, &reading.spans),
            "event_at": full.event.map(|event| self.iso(event.start)),
            "ends_at": full.event.and_then(|event| event.end).map(|at| self.iso(at)),
            "all_day": full.event.is_some_and(|event| event.all_day),
            "is_question": full.is_question,
            "alerts": full.alerts,
            "firings": self.all_iso(&full.firings),
            "unread": words(text, &full.unread),
            "parts": Vec::from_iter(full.parts.iter().map(|part| {
                let mut json = self.reading_json(&part.text, &part.reading);
                json["text"] = part.text.as_str().into();
                json
            })),
        })
    }

    /// Names the times in `text` that its reminder leaves out.
    pub fn unread(&self, text: &str, full: &FullReading) {
        if full.is_question {
            self.out.note(&self.out.text("memo.cli.question", &[]));
        }
        if !full.unread.is_empty() {
            let key = if full.parts.is_empty() { "memo.unread" } else { "memo.cli.unread_parts" };
            self.out.note(&self.out.text(key, &[("words", &words(text, &full.unread).join(", "))]));
        }
    }

    pub fn reading(&self, text: &str, full: &FullReading) {
        let (reading, found) = (&full.reading, full.reading.reminder.as_ref());
        if !self.out.json {
            self.unread(text, full);
        }
        self.out.result(&self.reading_json(text, full), || {
            let line = |it: &ReadReminder| {
                self.reminder(
                    it.fires_at,
                    it.schedule.default_hour,
                    it.repeat_text.as_deref(),
                    it.unknown_year,
                )
            };
            let reminder = found.map_or_else(|| self.out.text("memo.no_reminder", &[]), line);
            format!("{}  {reminder}", reading.category.label(self.out.language))
        });
    }
}

fn words(text: &str, spans: &[TextSpan]) -> Vec<String> {
    let units: Vec<u16> = text.encode_utf16().collect();
    let words = spans.iter().filter_map(|span| units.get(span.start as usize..span.end as usize));
    words.map(String::from_utf16_lossy).collect()
}
