//! Reads a backup of TickTick or 滴答清单. Its times are in UTC, and a whole day is midnight in the task's zone.

use jiff::tz::TimeZone;

use super::{
    FileFault,
    draft::{Found, ImportSource, Importer, Loss, Task, in_parallel},
    row::{flag, is_done},
    sheet::{Line, Sheet},
    timestamp::Timestamps,
    when::{Time, When, minutes},
};
use crate::{Moment, memo::time::instant};

const TIMES: [&str; 4] = ["startdate", "duedate", "createdtime", "completedtime"];

pub(super) fn header(text: &str) -> Option<Sheet> {
    let telling = ["foldername", "ischecklist", "isfloating", "isallday", "listname"];
    Sheet::find(text, &["title"], &telling)
        .filter(|sheet| telling.iter().filter(|name| sheet.has(name)).count() > 1 || sheet.has("reminder"))
}

pub(super) fn read(text: &str, sheet: &Sheet, importer: &Importer) -> Result<Found, FileFault> {
    let lines = sheet.lines(text)?;
    let timestamps = importer.timestamps(lines.iter().flat_map(|line| TIMES.map(|name| line.cell(name))));
    let drafts = in_parallel(&lines, |line| importer.draft(task(line, &timestamps, importer)));
    let unread = [
        ("foldername", "Folder Name"),
        ("priority", "Priority"),
        ("columnname", "Column Name"),
        ("parentid", "parentId"),
    ];
    let is_used =
        |name: &str| lines.iter().any(|line| !line.cell(name).is_empty() && line.integer(name) != Some(0));
    let unread = Vec::from_iter(unread.into_iter().filter(|(name, _)| is_used(name)).map(|(_, shown)| shown));
    let notes = importer.order_note(&timestamps).into_iter().chain(importer.columns_note(&unread)).collect();
    Ok(importer.found(ImportSource::Ticktick, drafts, notes))
}

fn task(line: &Line, timestamps: &Timestamps, importer: &Importer) -> Task {
    let context = importer.context;
    let is_set = |name: &str| flag(line.cell(name)) == Some(true);
    let notes = line
        .cell("content")
        .replace('▫', "\n☐ ")
        .replace('▪', "\n☑ ")
        .replace("\n\n☐", "\n☐")
        .replace("\n\n☑", "\n☑");
    let mut task =
        Task { line: line.number, texts: vec![line.cell("title").to_owned(), notes], ..Task::default() };
    task.tags.extend(line.cell("tags").split([',', '，']).map(str::to_owned));
    if !matches!(line.cell("listname").to_lowercase().as_str(), "inbox" | "收集箱" | "收件箱") {
        task.file_under(line.cell("listname"));
    }
    let [start, due, created, completed] = TIMES.map(|name| {
        let text = Some(line.cell(name)).filter(|text| !text.is_empty())?;
        let time = Some(text)
            .filter(|text| text.len() < 200)
            .and_then(|text| timestamps.parse(text, &TimeZone::UTC));
        task.lost.extend(time.is_none().then(|| Loss::new("date", text)));
        time.and_then(|(time, has_hour)| Some((instant(time, &TimeZone::UTC)?, has_hour)))
    });
    task.created_at = created.map(|(time, _)| time);
    let is_closed = match (line.cell("status"), line.integer("status")) {
        ("", _) | (_, Some(0)) => Some(false),
        (_, Some(-1 | 1 | 2)) => Some(true),
        (status, _) => is_done(status),
    };
    task.lost.extend(is_closed.is_none().then(|| Loss::new("status", line.cell("status"))));
    task.done_at = is_closed
        .filter(|is_closed| *is_closed)
        .map(|_| completed.map_or(context.moment(), |(time, _)| time));

    let Some(first) = start.or(due) else { return task };
    let (name, local) = (line.cell("timezone"), context.now.time_zone());
    let known = TimeZone::get(name).ok();
    task.lost.extend((known.is_none() && !name.is_empty()).then(|| Loss::new("zone", name)));
    let zone = known.as_ref().unwrap_or(local);
    let time = |(moment, has_hour): (Moment, bool)| match moment.in_zone(zone).datetime() {
        _ if !has_hour => Time::date(moment.in_zone(&TimeZone::UTC).date()),
        civil if is_set("isallday") => Time::date(civil.date()),
        civil => Time { civil, zone: Some(zone.clone()).filter(|_| !is_set("isfloating")), is_date: false },
    };
    let mut when = When::at(time(first));
    when.length = due.and_then(|due| time(due).minutes_since(&when.start, local));
    // Each finished occurrence of a repeat is a row of its own.
    when.rule =
        Some(line.cell("repeat").to_owned()).filter(|rule| !rule.is_empty() && task.done_at.is_none());
    for offset in line.cell("reminder").split(['\n', ',', ';', ' ']).filter(|offset| !offset.is_empty()) {
        match offset.rsplit(':').next().and_then(minutes) {
            Some(minutes) => when.alerts.push(minutes),
            None => task.lost.push(Loss::new("alert", offset)),
        }
    }
    task.plan = when.plan(context, &mut task.lost);
    task
}
