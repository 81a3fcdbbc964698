//! Reads a project that Todoist has exported or backed up as CSV. Its dates are the words that were typed.

use std::sync::LazyLock;

use jiff::{SignedDuration, ZonedDateTime, tz::TimeZone};
use regex::Regex;

use super::{
    FileFault,
    draft::{Draft, Found, ImportSource, Importer, Loss, Task, in_parallel},
    sheet::{Line, Sheet},
    timestamp::Timestamps,
    when::{Time, When},
};
use crate::memo::{
    category::Learned,
    reading::interpret,
    time::{Plan, Repeat, Span},
};

static LABEL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(^|\s)@(\p{Alphabetic})").expect("a valid pattern"));
static FILE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)\[\[file\s*\{.*?\}\]\]").expect("a valid pattern"));
const LONGEST_DATE: usize = 200;
/// No week, fortnight, month or year divides it, so a reading that depends on its day shows.
const LONG_AGO: SignedDuration = SignedDuration::from_hours(-401 * 24);

/// A task with the rows that belong to it.
struct Item<'a> {
    line: &'a Line<'a>,
    section: &'a str,
    notes: Vec<&'a str>,
}

pub(super) fn header(text: &str) -> Option<Sheet> {
    let sheet = Sheet::find(text, &["type", "content"], &["datelang", "indent", "author", "priority"])?;
    // A list of one's own may have such columns too.
    (!["category", "remindat", "status"].iter().any(|own| sheet.has(own))).then_some(sheet).filter(|sheet| {
        sheet.has("datelang")
            || sheet.has("indent")
            || text.lines().take(40).any(|line| line.starts_with("task,"))
    })
}

pub(super) fn read(text: &str, sheet: &Sheet, importer: &Importer) -> Result<Found, FileFault> {
    let lines = sheet.lines(text)?;
    let (mut items, mut drafts, mut section) = (Vec::<Item>::new(), Vec::new(), "");
    for line in &lines {
        match (line.cell("type").to_lowercase().as_str(), items.last_mut()) {
            ("meta", _) => {}
            ("section", _) => section = line.cell("content"),
            ("note", Some(task)) => task.notes.push(line.cell("content")),
            // A note above every task is on the project.
            ("task" | "note", _) => items.push(Item { line, section, notes: Vec::new() }),
            _ => drafts.push(Draft::left_out(line.number, Loss::new("row", &line.text()))),
        }
    }
    let timestamps =
        importer.timestamps(items.iter().flat_map(|it| [it.line.cell("date"), it.line.cell("deadline")]));
    drafts.extend(in_parallel(&items, |item| importer.draft(task(item, &timestamps, importer))));
    drafts.sort_by_key(|draft| draft.line);
    let differs =
        |name: &str, usual: i64| items.iter().any(|it| it.line.integer(name).is_some_and(|it| it != usual));
    let is_assigned = items.iter().any(|item| !item.line.cell("responsible").is_empty());
    let unread = [
        ("PRIORITY", differs("priority", 4)),
        ("INDENT", differs("indent", 1)),
        ("RESPONSIBLE", is_assigned),
    ];
    let unread = Vec::from_iter(unread.into_iter().filter(|(_, is_used)| *is_used).map(|(name, _)| name));
    let notes = importer.order_note(&timestamps).into_iter().chain(importer.columns_note(&unread)).collect();
    Ok(importer.found(ImportSource::Todoist, drafts, notes))
}

fn task(item: &Item, timestamps: &Timestamps, importer: &Importer) -> Task {
    let line = item.line;
    let title = LABEL.replace_all(line.cell("content").trim_start_matches("* "), "${1}#${2}");
    let mut task = Task { line: line.number, texts: vec![title.into_owned()], ..Task::default() };
    let mut files = 0;
    for note in [line.cell("description")].into_iter().chain(item.notes.iter().copied()) {
        files += FILE.find_iter(note).count();
        task.texts.push(FILE.replace_all(note, "").into_owned());
    }
    task.lost.extend((files > 0).then(|| Loss::new("files", &files.to_string())));
    task.file_under(item.section);
    if !line.cell("type").eq_ignore_ascii_case("task") {
        return task;
    }
    let name = line.cell("timezone");
    let mut dated = |column: &str| {
        let (words, language) = (line.cell(column), line.cell(&format!("{column}lang")));
        let zone = TimeZone::get(name).ok();
        let is_zone_unknown = zone.is_none() && !name.is_empty();
        let plan = Some(words).filter(|words| (1..LONGEST_DATE).contains(&words.len())).and_then(|words| {
            exact(words, zone.clone(), timestamps, importer)
                .or_else(|| spoken(words, language, zone, importer, &mut task.lost))
        });
        task.lost.extend((plan.is_none() && !words.is_empty()).then(|| Loss::new("date", words)));
        let has_hour = plan.as_ref().is_some_and(|plan| !plan.schedule.default_hour);
        task.lost.extend((has_hour && is_zone_unknown).then(|| Loss::new("zone", name)));
        plan
    };
    let mut plan = dated("date");
    match (&plan, line.cell("deadline")) {
        (None, _) => plan = dated("deadline"),
        (Some(_), "") => {}
        (Some(_), deadline) => task.lost.push(Loss::new("deadline", deadline)),
    }
    if let Some((plan, length)) =
        plan.as_mut().zip(line.integer("duration").and_then(|it| u16::try_from(it).ok()))
    {
        match line.cell("durationunit").to_lowercase().as_str() {
            "minute" if length > 0 && !plan.schedule.default_hour => {
                plan.span = Some(Span::Minutes(length.into()))
            }
            "day" if length > 0 => plan.span = Some(Span::Days(length)),
            _ => {}
        }
    }
    task.plan = plan;
    task
}

/// A date with its year, which may have passed.
fn exact(words: &str, zone: Option<TimeZone>, timestamps: &Timestamps, importer: &Importer) -> Option<Plan> {
    let lower = words.to_lowercase();
    (!lower.starts_with("ev") && !lower.contains('每')).then_some(())?;
    let (civil, has_hour) =
        timestamps.parse(words, zone.as_ref().unwrap_or(importer.context.now.time_zone()))?;
    let time = if has_hour { Time { civil, zone, is_date: false } } else { Time::date(civil.date()) };
    When::at(time).plan(importer.context, &mut Vec::new())
}

/// Reads the words as a memo's are read, if they are in English or Chinese.
fn spoken(
    words: &str,
    language: &str,
    zone: Option<TimeZone>,
    importer: &Importer,
    lost: &mut Vec<Loss>,
) -> Option<Plan> {
    let (context, language) = (importer.context, language.to_lowercase());
    (language.is_empty() || language.starts_with("en") || language.starts_with("zh")).then_some(())?;
    let lower = words.to_lowercase();
    let spelled = lower.strip_prefix("ev ").map_or(lower.clone(), |rest| format!("every {rest}"));
    let spelled = spelled.replace('@', " at ").replace(['!', '！'], "");
    let read = |now: &ZonedDateTime| {
        let said = interpret(&spelled, now, &context.preferences, &Learned::default());
        let other = said.reading.alternatives.into_iter().next().map(|other| Plan::from(other.schedule));
        said.timing.chosen.or(other).map(|plan| (plan, said.unread.is_empty()))
    };
    let (local, now) = (context.now.time_zone(), context.moment());
    let there = zone.as_ref().unwrap_or(local);
    let (mut plan, is_whole) = read(&now.in_zone(there))?;
    let next = |plan: &Plan| Vec::from_iter(plan.firings(now, None, there, context.calendar()).take(2));
    let is_settled =
        read(&now.plus(LONG_AGO).in_zone(there)).is_some_and(|(earlier, _)| next(&earlier) == next(&plan));
    let repeats = plan.schedule.repeat.is_some();
    if !is_whole || (!repeats && (spelled.starts_with("every") || spelled.contains('每'))) {
        lost.push(Loss::new("part_of_date", words));
    } else if lower.contains(['!', '！']) {
        lost.push(Loss::new("from_completion", words));
    } else if !is_settled {
        lost.push(Loss::new("as_of_today", words));
    }
    let event = plan.schedule.event;
    let here = crate::memo::time::instant(event, there)?.in_zone(local).datetime();
    let is_any_day =
        matches!(plan.schedule.repeat, None | Some(Repeat::Daily { .. } | Repeat::Minutes { .. }));
    match plan.schedule.default_hour || here == event {
        true => {}
        false if plan.schedule.also_at.is_empty() && (is_any_day || here.date() == event.date()) => {
            plan.schedule.event = here
        }
        false => lost.push(Loss::new("zone", there.iana_name().unwrap_or_default())),
    }
    Some(plan)
}
