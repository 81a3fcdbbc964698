//! Makes memos of the rows of a JSON, CSV or Markdown list. If any row is bad, there are none.

use jiff::SignedDuration;

use super::{
    FileFault,
    draft::{Draft, Found, ImportSource, Importer, Loss, in_parallel},
    export::FIVE_FIELDS_TIME,
    row::{Entry, Row, Rows},
    whole,
};
use crate::{
    Moment,
    memo::{
        reading::{Interpretation, interpret},
        record::Record,
        time::{Plan, Schedule, instant},
    },
};

pub(super) fn read(
    Rows { rows, passed_over, unread }: Rows,
    importer: &Importer,
) -> Result<Found, FileFault> {
    let (timestamps, zone) =
        (importer.timestamps(rows.iter().filter_map(Row::date)), importer.context.now.time_zone());
    let entries: Vec<Entry> =
        rows.into_iter().map(|row| row.entry(&timestamps, zone)).collect::<Result<_, _>>()?;
    let drafts: Vec<Draft> =
        in_parallel(&entries, |entry| draft(entry, importer)).into_iter().collect::<Result<_, _>>()?;

    let unread_values =
        Vec::from_iter(entries.iter().filter_map(|entry| Some((entry.line, entry.unread.as_ref()?))));
    let untimed = drafts.iter().filter(|draft| draft.lost.iter().any(|loss| loss.kind == "untimed")).count();
    let notes = [
        importer.order_note(&timestamps),
        importer.note("memo_file.passed_over", passed_over, &[]),
        importer.columns_note(&Vec::from_iter(unread.iter().map(String::as_str))),
        unread_values.first().and_then(|(line, value)| {
            importer.note(
                "memo_file.unread_values",
                unread_values.len(),
                &[("line", &line.to_string()), ("value", value)],
            )
        }),
        importer.note("memo_file.untimed", untimed, &[]),
    ];
    Ok(Found {
        source: ImportSource::List,
        drafts,
        notes: notes.into_iter().flatten().collect(),
        losses: Vec::new(),
    })
}

fn draft(entry: &Entry, importer: &Importer) -> Result<Draft, FileFault> {
    let (line, mut record) = (entry.line, record(entry, importer));
    if let Some(details) = &entry.details {
        let time = entry.remind_at.map(|time| time.strftime(FIVE_FIELDS_TIME).to_string());
        record =
            whole::restored(record, time, details, importer.context).ok_or(FileFault::BadDetails { line })?;
    }
    let lacks_time = entry.needs_reminder == Some(true) && !entry.done && record.reminder.is_none();
    let lost = entry
        .unread
        .iter()
        .map(|value| Loss::new("value", value))
        .chain(lacks_time.then(|| Loss::new("untimed", "")));
    Ok(Draft { line, lost: lost.collect(), record: Some(record) })
}

fn record(entry: &Entry, importer: &Importer) -> Record {
    let Importer { context, learned } = *importer;
    let zone = context.now.time_zone();
    let read_at =
        |moment: Moment| interpret(&entry.content, &moment.in_zone(zone), &context.preferences, learned);
    let fires_at = |said: &Interpretation| said.reading.reminder.as_ref().map(|reminder| reminder.fires_at);
    let said = std::cell::LazyCell::new(|| read_at(context.moment()));
    let plan: Option<Plan> = match (entry.remind_at, entry.needs_reminder) {
        (Some(time), _) => {
            // The five fields hold only the next firing; the text holds a repeat or further alerts.
            let text = entry.content.to_lowercase();
            let may_go_on = entry.details.is_none()
                && ["每", "连", "提前", "every", "before"].iter().any(|word| text.contains(word));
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
    record.reminder = plan.and_then(|plan| importer.reminder(plan));
    record
}
