//! Adds a file's memos: all of them or, if any line is bad, none.

use std::{collections::HashMap, fs::File, io::Read, path::Path};

use jiff::SignedDuration;
use serde::Serialize;
use ts_rs::TS;

use super::{
    FileFault, json, markdown,
    row::{Entry, Field, Row},
    table,
    timestamp::Timestamps,
};
use crate::{
    Error, Moment, Result, encoding,
    memo::{
        MemoContext, Memos,
        category::Learned,
        reading::read,
        record::Record,
        reminder::Reminder,
        time::{Schedule, instant},
    },
    store::{Topic, Tx},
};

const LARGEST_FILE_MB: u64 = 100;

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/", rename = "MemosImported")]
pub struct Imported {
    pub imported: usize,
    /// Memos that were here already.
    pub skipped: usize,
    /// What was assumed, in the user's language.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub notes: Vec<String>,
}

impl Memos {
    pub async fn import(&self, path: &Path) -> Result<Imported> {
        let (context, memos, path) = (self.memo_context().await?, self.clone(), path.to_owned());
        let learned = self.context.store.read(move |db| memos.learned(db)).await?;
        let (records, notes) =
            tokio::task::spawn_blocking(move || prepare(rows(&path)?, &context, &learned)).await??;
        self.context.store.write(move |tx| Ok(Imported { notes, ..store(tx, records)? })).await
    }
}

/// The file's memos, and how many lines of other text it has.
fn rows(path: &Path) -> Result<(Vec<Row>, usize)> {
    let unreadable = |cause| Error::reading(path, &cause);
    let (file, most, mut bytes) = (File::open(path).map_err(unreadable)?, LARGEST_FILE_MB << 20, Vec::new());
    // A pipe has no size to ask for, so the reading is capped too.
    if file.metadata().map_err(unreadable)?.len() > most
        || file.take(most + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > most
    {
        return Err(FileFault::TooLarge { limit_mb: LARGEST_FILE_MB }.into());
    }
    let text = encoding::decode(&bytes, None).replace("\r\n", "\n").replace('\r', "\n");
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    if text.contains('\0') {
        return Err(FileFault::NotText.into());
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let reader = match extension.as_str() {
        _ if json::start(text).is_some() => json::rows,
        _ if table::header(text).is_some_and(|header| header.named_columns() > 1) => table::rows,
        "json" | "jsonl" => json::rows,
        "csv" | "tsv" => table::rows,
        _ => return Ok(markdown::rows(text)?),
    };
    Ok((reader(text)?, 0))
}

fn prepare(
    (rows, passed_over): (Vec<Row>, usize),
    context: &MemoContext,
    learned: &Learned,
) -> Result<(Vec<Record>, Vec<String>)> {
    let preferences = &context.preferences;
    let times = rows.iter().filter_map(|row| row.value(Field::RemindAt));
    let timestamps = Timestamps::new(times, preferences.day_first, preferences.resolver(&context.now));
    let entries: Vec<Entry> = rows
        .into_iter()
        .map(|row| row.entry(&timestamps, context.now.time_zone()))
        .collect::<Result<_, _>>()?;

    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let records: Vec<Record> = std::thread::scope(|scope| {
        let convert =
            |share: &[Entry]| share.iter().map(|entry| record(entry, context, learned)).collect::<Vec<_>>();
        let workers: Vec<_> = entries
            .chunks(entries.len() / threads + 1)
            .map(|share| scope.spawn(move || convert(share)))
            .collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });

    let mut notes = Vec::new();
    if timestamps.order_is_assumed {
        notes.push(
            preferences.language.text(
                if preferences.day_first { "memo_file.day_first" } else { "memo_file.month_first" },
                &[],
            ),
        );
    }
    if passed_over > 0 {
        notes
            .push(preferences.language.text("memo_file.passed_over", &[("count", &passed_over.to_string())]));
    }
    let lacks_time = |(entry, record): &(&Entry, &Record)| {
        entry.needs_reminder == Some(true) && !entry.done && record.reminder.is_none()
    };
    let untimed = entries.iter().zip(&records).filter(lacks_time).count();
    if untimed > 0 {
        notes.push(preferences.language.text("memo_file.untimed", &[("count", &untimed.to_string())]));
    }
    Ok((records, notes))
}

fn record(entry: &Entry, context: &MemoContext, learned: &Learned) -> Record {
    let zone = context.now.time_zone();
    let read_at = |moment: Moment| read(&entry.content, &moment.in_zone(zone), &context.preferences, learned);
    let reading = std::cell::LazyCell::new(|| read_at(context.moment()));
    let schedule = match (entry.remind_at, entry.needs_reminder) {
        (Some(time), _) => {
            // The five fields hold only a repeat's next time; the text holds the rest.
            let may_repeat = entry.content.contains('每') || entry.content.to_lowercase().contains("every");
            let at = instant(time, zone).filter(|_| may_repeat);
            let said = at.and_then(|at| {
                read_at(at.plus(SignedDuration::from_mins(-1))).reminder.filter(|said| said.fires_at == at)
            });
            let series = said.map(|said| said.schedule).filter(|schedule| schedule.repeat.is_some());
            series.or(Some(Schedule { default_hour: entry.has_default_hour, ..Schedule::at(time) }))
        }
        (None, Some(false)) => None,
        (None, _) if entry.done => None,
        // Nobody knows when 明天 was written, so only a repeat or a date with its year still holds.
        (None, asked) => reading
            .reminder
            .clone()
            .filter(|said| {
                let long_ago =
                    || read_at(context.moment().plus(SignedDuration::from_hours(-24 * 800))).reminder;
                asked == Some(true)
                    || said.schedule.repeat.is_some()
                    || long_ago().is_some_and(|then| then.fires_at == said.fires_at)
            })
            .map(|said| said.schedule),
    };
    let mut record = Record::new(
        entry.content.clone(),
        entry.category.unwrap_or_else(|| reading.category),
        context.moment(),
    );
    record.done_at = entry.done.then(|| context.moment());
    record.reminder = schedule.and_then(|schedule| Reminder::new(schedule, &context.now, context.calendar()));
    if let Some(reminder) = &mut record.reminder {
        reminder.silence_past(&context.now, context.calendar());
    }
    record
}

/// The memos here that have one text. Each stands in for one memo of the file.
#[derive(Default)]
struct Twins {
    left: usize,
    by_minute: HashMap<Option<i64>, usize>,
    /// Those whose time may have moved since an earlier import: repeats, and reminders that the user changed.
    moved: usize,
}

impl Twins {
    fn take(&mut self, record: &Record) -> bool {
        let take_one = |count: &mut usize| count.checked_sub(1).map(|rest| *count = rest).is_some();
        let minute = minute(record);
        let matched = self.by_minute.get_mut(&minute).is_some_and(take_one)
            || take_one(&mut self.moved)
            || minute.is_none();
        matched && take_one(&mut self.left)
    }
}

fn minute(record: &Record) -> Option<i64> {
    record.reminder.as_ref().map(|reminder| reminder.remind_at().0 / 60_000)
}

fn store(tx: &Tx, records: Vec<Record>) -> Result<Imported> {
    let mut present: HashMap<String, Twins> = HashMap::new();
    for record in Record::select(tx, "", [])? {
        let twins = present.entry(record.content.trim().to_owned()).or_default();
        twins.left += 1;
        if record.timed_by_user || record.reminder.as_ref().is_some_and(Reminder::repeats) {
            twins.moved += 1;
        } else {
            *twins.by_minute.entry(minute(&record)).or_default() += 1;
        }
    }
    let mut outcome = Imported::default();
    for mut record in records {
        if present.get_mut(record.content.trim()).is_some_and(|twins| twins.take(&record)) {
            outcome.skipped += 1;
        } else {
            record.insert(tx)?;
            outcome.imported += 1;
        }
    }
    tx.changed(Topic::Memo, None)?;
    Ok(outcome)
}
