//! Packs due messages for one send: a single message, marked if it is late, or many late ones as a digest.

use jiff::{SignedDuration, ZonedDateTime};

use super::{Channel, Notice, queue::Queued};
use crate::{Language, Moment, Route, Screen, services::feishu, text::is_ideograph};

pub(super) const LATE_AFTER: SignedDuration = SignedDuration::from_mins(5);
const SMALLEST_DIGEST: usize = 4;
const LINES_IN_A_NOTICE: usize = 5;
pub(super) const LONGEST_LINE: usize = 200;
const LONGEST_NOTICE: usize = 500;
/// Kept free in a Feishu message for the digest's heading or the late mark.
const MARGIN: usize = 200;

pub(super) struct Outgoing {
    pub rows: Vec<Queued>,
    pub late: bool,
    pub notice: Notice,
}

impl Outgoing {
    /// The next thing to send of what is `due`. A message in Chinese gets Chinese remarks in any `interface`.
    pub(super) fn pack(
        due: Vec<Queued>,
        channel: Channel,
        now: &ZonedDateTime,
        interface: Language,
    ) -> Option<Self> {
        let late_before = Moment::from(now).plus(-LATE_AFTER);
        let (mut late, punctual): (Vec<_>, Vec<_>) = due.into_iter().partition(|row| row.due < late_before);
        late.sort_by_key(|row| (row.due, row.id));
        if let Some(row) = punctual.into_iter().next() {
            return Some(Self::single(row, channel, None));
        }
        let chinese =
            late.iter().any(|row| row.title.contains(is_ideograph) || row.body.contains(is_ideograph));
        let language = if chinese && channel == Channel::Feishu { Language::Zh } else { interface };
        if late.len() >= SMALLEST_DIGEST {
            return Some(Self::digest(late, channel, now, language));
        }
        let row = late.into_iter().next()?;
        let mark = language.text("outbox.late", &[("time", &time(row.due, now))]);
        Some(Self::single(row, channel, Some(mark)))
    }

    fn single(row: Queued, channel: Channel, late_mark: Option<String>) -> Self {
        let body = match channel {
            Channel::Native => clip(&row.body, LONGEST_NOTICE, |_| 1),
            Channel::Feishu => clip(&row.body, feishu::LONGEST_TEXT - MARGIN, feishu::size_in_message),
        };
        let body = lines([&body, late_mark.as_deref().unwrap_or_default()]);
        let notice =
            Notice { title: row.title.clone(), body, route: row.route.clone(), actionable: row.actionable };
        Self { rows: vec![row], late: late_mark.is_some(), notice }
    }

    /// A notification names the first few. Feishu gets every one, in as many messages as that takes.
    fn digest(mut rows: Vec<Queued>, channel: Channel, now: &ZonedDateTime, language: Language) -> Self {
        let line = |row: &Queued| {
            let text = match channel {
                Channel::Native if !row.body.is_empty() => row.body.clone(),
                _ => lines([&row.title, &row.body]),
            };
            format!("{}  {}", time(row.due, now), clip(&text.replace('\n', " "), LONGEST_LINE, |_| 1))
        };
        let mut list: Vec<String> = rows.iter().map(line).collect();
        match channel {
            Channel::Native if list.len() > LINES_IN_A_NOTICE => {
                let count = (list.len() - LINES_IN_A_NOTICE).to_string();
                list.truncate(LINES_IN_A_NOTICE);
                list.push(language.text("outbox.more", &[("count", &count)]));
            }
            Channel::Native => {}
            Channel::Feishu => {
                let mut size = MARGIN;
                list.retain(|line| {
                    size += line.chars().chain(['\n']).map(feishu::size_in_message).sum::<usize>();
                    size <= feishu::LONGEST_TEXT
                });
                rows.truncate(list.len());
            }
        }
        let title = language.text("outbox.digest", &[("count", &rows.len().to_string())]);
        let notice =
            Notice { title, body: list.join("\n"), route: Route::screen(Screen::Today), actionable: false };
        Self { rows, late: true, notice }
    }

    pub(super) fn text(&self) -> String {
        lines([&self.notice.title, &self.notice.body])
    }

    /// The same for every attempt at the same messages.
    pub(super) fn identity(&self) -> String {
        self.rows.iter().map(|row| format!("{} {} {}\n", row.id, row.key, row.due.0)).collect()
    }
}

fn lines(parts: [&str; 2]) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

fn clip(text: &str, limit: usize, size_of: fn(char) -> usize) -> String {
    let mut size = 0;
    let end = text.char_indices().find(|(_, c)| {
        size += size_of(*c);
        size > limit
    });
    end.map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

fn time(due: Moment, now: &ZonedDateTime) -> String {
    let due = due.in_zone(now.time_zone());
    let clock = format!("{:02}:{:02}", due.hour(), due.minute());
    if due.date() == now.date() { clock } else { format!("{} {clock}", due.date()) }
}
