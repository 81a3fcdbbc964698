//! Reads a file into memos. If any line is bad, none is saved.

use std::{fs::File, io::Read, path::Path};

use jiff::SignedDuration;
use serde::Serialize;
use ts_rs::TS;

use super::{
    FileFault, json, markdown,
    row::{Entry, Row, Rows},
    table,
    timestamp::Timestamps,
};
use crate::{
    Decoded, Encoding, Error, Moment, Result,
    memo::{
        MemoContext, Memos,
        category::Learned,
        reading::{Interpretation, interpret},
        record::Record,
        reminder::Reminder,
        time::{Plan, Schedule, instant},
    },
};

const LARGEST_FILE_MB: u64 = 100;
const SAMPLE_CHARACTERS: usize = 600;
/// How spreadsheets, word processors and PDF start.
const OTHER_FORMATS: [&[u8]; 3] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-"];

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// In place of a guess.
    pub encoding: Option<Encoding>,
    /// Gives the same counts and notes, and saves nothing.
    pub dry_run: bool,
}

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
        self.import_with(path, ImportOptions::default()).await
    }

    pub async fn import_with(&self, path: &Path, options: ImportOptions) -> Result<Imported> {
        let (context, memos, path) = (self.memo_context().await?, self.clone(), path.to_owned());
        let learned = self.context.store.read(move |db| memos.learned(db)).await?;
        let prepare = move || -> Result<_> {
            let Decoded { text, guess } = decode(&path, options.encoding)?;
            let (records, mut notes) = prepare(rows(&path, text, &context)?, &context, &learned)?;
            notes.splice(..0, guess.map(|guess| guess.message(context.preferences.language)));
            Ok((records, notes))
        };
        let (records, notes) = tokio::task::spawn_blocking(prepare).await??;
        Ok(Imported { notes, ..self.save_new(records, options.dry_run).await? })
    }

    /// Some of a file's text, by which a person can judge its encoding: the first lines that are not plain ASCII.
    pub(crate) async fn import_sample(&self, path: &Path, encoding: Option<Encoding>) -> Result<Decoded> {
        let path = path.to_owned();
        let sample = move || -> Result<Decoded> {
            let Decoded { text, guess } = decode(&path, encoding)?;
            let all_are_ascii = text.is_ascii();
            let telling = text.split_inclusive('\n').filter(|line| all_are_ascii || !line.is_ascii());
            Ok(Decoded { text: telling.flat_map(str::chars).take(SAMPLE_CHARACTERS).collect(), guess })
        };
        tokio::task::spawn_blocking(sample).await?
    }
}

fn decode(path: &Path, encoding: Option<Encoding>) -> Result<Decoded> {
    let unreadable = |cause| Error::reading(path, &cause);
    let (file, most, mut bytes) = (File::open(path).map_err(unreadable)?, LARGEST_FILE_MB << 20, Vec::new());
    // A pipe has no size to ask for, so the reading is capped too.
    if file.metadata().map_err(unreadable)?.len() > most
        || file.take(most + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > most
    {
        return Err(FileFault::TooLarge { limit_mb: LARGEST_FILE_MB }.into());
    }
    if OTHER_FORMATS.iter().any(|start| bytes.starts_with(start)) {
        return Err(FileFault::NotText.into());
    }
    Decoded::from_bytes(&path.display().to_string(), &bytes, encoding)
}

fn rows(path: &Path, text: String, context: &MemoContext) -> Result<Rows, FileFault> {
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let (extension, header) =
        (path.extension().unwrap_or_default().to_string_lossy().to_lowercase(), table::header(text));
    match extension.as_str() {
        _ if json::start(text).is_some() => json::rows(text),
        _ if header.as_ref().is_some_and(|header| header.own_columns() > 1) => table::rows(text),
        "json" | "jsonl" => json::rows(text),
        "csv" | "tsv" => table::rows(text),
        _ => {
            let preferences = &context.preferences;
            let times =
                Timestamps::new([].into_iter(), preferences.day_first, preferences.resolver(&context.now));
            match markdown::rows(text, |time| times.parse(time, context.now.time_zone()).is_some()) {
                Err(FileFault::NoList) if header.is_some() => table::rows(text),
                list => list,
            }
        }
    }
}

/// The memos, and notes on what was assumed or left out.
fn prepare(
    Rows { rows, passed_over, unread }: Rows,
    context: &MemoContext,
    learned: &Learned,
) -> Result<(Vec<Record>, Vec<String>)> {
    let preferences = &context.preferences;
    let timestamps = Timestamps::new(
        rows.iter().filter_map(Row::date),
        preferences.day_first,
        preferences.resolver(&context.now),
    );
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
    let mut note = |key: &str, count: usize, params: &[(&str, &str)]| {
        if count > 0 {
            notes.push(preferences.language.text(key, &[params, &[("count", &count.to_string())]].concat()));
        }
    };
    let order = if preferences.day_first { "memo_file.day_first" } else { "memo_file.month_first" };
    note(order, timestamps.order_is_assumed.into(), &[]);
    note("memo_file.passed_over", passed_over, &[]);
    note("memo_file.unread_columns", unread.len(), &[("names", &Vec::from_iter(unread).join(", "))]);
    let mut unread = entries.iter().filter_map(|entry| entry.unread.as_ref());
    if let Some((line, value)) = unread.next() {
        note("memo_file.unread_values", 1 + unread.count(), &[("line", &line.to_string()), ("value", value)]);
    }
    let lacks_time = |(entry, record): &(&Entry, &Record)| {
        entry.needs_reminder == Some(true) && !entry.done && record.reminder.is_none()
    };
    note("memo_file.untimed", entries.iter().zip(&records).filter(lacks_time).count(), &[]);
    Ok((records, notes))
}

fn record(entry: &Entry, context: &MemoContext, learned: &Learned) -> Record {
    let zone = context.now.time_zone();
    let read_at =
        |moment: Moment| interpret(&entry.content, &moment.in_zone(zone), &context.preferences, learned);
    let fires_at = |said: &Interpretation| said.reading.reminder.as_ref().map(|reminder| reminder.fires_at);
    let said = std::cell::LazyCell::new(|| read_at(context.moment()));
    let plan: Option<Plan> = match (entry.remind_at, entry.needs_reminder) {
        (Some(time), _) => {
            // The five fields hold only the next firing; the text holds a repeat or further alerts.
            let text = entry.content.to_lowercase();
            let may_go_on = ["每", "连", "提前", "every", "before"].iter().any(|word| text.contains(word));
            let series = instant(time, zone).filter(|_| may_go_on).and_then(|at| {
                let said = Some(read_at(at.plus(SignedDuration::from_mins(-1))))
                    .filter(|said| fires_at(said) == Some(at))?;
                said.timing.chosen.filter(Plan::is_series)
            });
            series.or(Some(Schedule { default_hour: entry.has_default_hour, ..Schedule::at(time) }.into()))
        }
        (None, Some(false)) => None,
        (None, _) if entry.done => None,
        // Nobody knows when 明天 was written, so only a repeat or a date with its year still holds.
        (None, asked) => said.timing.chosen.clone().filter(|plan| {
            let long_ago = || read_at(context.moment().plus(SignedDuration::from_hours(-24 * 800)));
            asked == Some(true) || plan.schedule.repeat.is_some() || fires_at(&long_ago()) == fires_at(&said)
        }),
    };
    let mut record = Record::new(
        entry.content.clone(),
        entry.category.unwrap_or_else(|| said.reading.category),
        context.moment(),
    );
    record.done_at = entry.done.then(|| context.moment());
    record.reminder = plan.and_then(|plan| Reminder::new(plan, &context.now, context.calendar()));
    if let Some(reminder) = &mut record.reminder {
        reminder.silence_past(&context.now, context.calendar());
    }
    record
}
