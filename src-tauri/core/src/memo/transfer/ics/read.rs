//! Reads a calendar's events, to-dos and journal entries. One that cannot be read is named, and stops no other.

use std::collections::{BTreeSet, HashMap};

use icalendar::parser::{Component, Property, read_calendar_simple, unfold};

use super::{OUR_PLAN, OUR_UID, all, is_a, parameter, value, zones::Zones};
use crate::memo::{
    MemoContext,
    time::Plan,
    transfer::{
        FileFault,
        draft::{Draft, Found, ImportSource, Importer, Loss, Task, in_parallel},
        row::MOST_ROWS,
        when::{Time, When, minutes},
        whole::is_sound,
    },
};

/// The parser recurses.
const DEEPEST: usize = 8;
/// What matters to people and has no place in a memo.
const UNREAD: [&str; 6] = ["ATTACH", "ATTENDEE", "ORGANIZER", "GEO", "PRIORITY", "EXRULE"];

/// A component of the calendar, as text.
struct Piece<'a> {
    line: usize,
    kind: String,
    text: &'a str,
}

#[derive(Default)]
struct Entry {
    line: usize,
    uid: String,
    /// The occurrence of another entry that this one stands for.
    replaces: Option<Time>,
    texts: Vec<String>,
    categories: Vec<String>,
    is_closed: bool,
    /// It is over once its time has passed, where a to-do is overdue.
    passes: bool,
    created: Option<Time>,
    completed: Option<Time>,
    when: Option<When>,
    plan: Option<Plan>,
    lost: Vec<Loss>,
    unread: Vec<&'static str>,
}

pub(in crate::memo::transfer) fn read(text: &str, importer: &Importer) -> Result<Found, FileFault> {
    let (definitions, pieces): (Vec<_>, Vec<_>) =
        pieces(text)?.into_iter().partition(|it| it.kind == "VTIMEZONE");
    let mut zones = Zones::default();
    for definition in definitions {
        // An entry names a zone that is left undefined.
        parsed(&definition, |definition| zones.define(definition));
    }
    let entries = in_parallel(&pieces, |piece| match piece.kind.as_str() {
        "VEVENT" | "VTODO" | "VJOURNAL" => {
            parsed(piece, |it| Entry::of(it, piece.line, &zones, importer.context))
        }
        _ => None,
    });
    let unreadable = pieces.iter().zip(&entries).filter(|(_, entry)| entry.is_none());
    let mut drafts: Vec<Draft> =
        unreadable.map(|(piece, _)| Draft::left_out(piece.line, Loss::new("entry", &piece.kind))).collect();
    let entries = with_occurrences_merged(entries.into_iter().flatten().collect());
    let converted = in_parallel(&entries, |entry| {
        let (task, has_passed) = entry.task(importer.context);
        (importer.draft(task), has_passed)
    });
    let passed = converted.iter().filter(|(draft, has_passed)| *has_passed && draft.record.is_some()).count();
    drafts.extend(converted.into_iter().map(|(draft, _)| draft));
    drafts.sort_by_key(|draft| draft.line);
    let unread =
        Vec::from_iter(BTreeSet::from_iter(entries.iter().flat_map(|entry| entry.unread.iter().copied())));
    let notes = [
        importer.note("memo_file.unread_properties", unread.len(), &[("names", &unread.join(", "))]),
        importer.note("memo_file.past_events", passed, &[]),
    ];
    Ok(importer.found(ImportSource::Icalendar, drafts, notes.into_iter().flatten().collect()))
}

/// Cuts the calendars apart, so that each entry keeps its line and can be parsed alone.
fn pieces(text: &str) -> Result<Vec<Piece<'_>>, FileFault> {
    let (mut pieces, mut open, mut end) = (Vec::new(), Vec::<(String, usize, usize)>::new(), 0);
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let start = end;
        end += line.len();
        let Some((word, name)) = line.split_once(':') else { continue };
        if word.eq_ignore_ascii_case("BEGIN") {
            open.push((name.trim().to_uppercase(), index + 1, start));
            if open.len() > DEEPEST {
                return Err(FileFault::BadCalendar { line: open[1].1 });
            }
        } else if word.eq_ignore_ascii_case("END") {
            // An entry is closed by its own END, whatever was left open inside it.
            let depth = open.iter().rposition(|(kind, ..)| kind.eq_ignore_ascii_case(name.trim()));
            let depth = depth.ok_or(FileFault::BadCalendar { line: index + 1 })?;
            if let (0, Some((_, line, _))) = (depth, open.get(1)) {
                return Err(FileFault::BadCalendar { line: *line });
            }
            if let (1, Some((kind, line, from))) = (depth, open.drain(depth..).next()) {
                pieces.push(Piece { line, kind, text: &text[from..end] });
            }
            if pieces.len() > MOST_ROWS {
                return Err(FileFault::TooMany { limit: MOST_ROWS });
            }
        }
    }
    match open.get(1).or(open.first()) {
        Some((_, line, _)) => Err(FileFault::BadCalendar { line: *line }),
        None => Ok(pieces),
    }
}

fn parsed<T>(piece: &Piece, read: impl FnOnce(&Component<'_>) -> T) -> Option<T> {
    let unfolded = unfold(piece.text);
    // A BEGIN that a fold or an indent hid from the count of the depth.
    let begins =
        unfolded.lines().filter(|line| line.get(..6).is_some_and(|it| it.eq_ignore_ascii_case("BEGIN:")));
    (begins.count() <= 200 || piece.kind == "VTIMEZONE" && !piece.text.contains("\n ")).then_some(())?;
    let tidy: String = unfolded.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    let components = read_calendar_simple(&tidy).ok()?;
    components.first().map(read)
}

/// Makes each changed occurrence an exception of its repeat. One with other words or alerts is a memo of its own.
fn with_occurrences_merged(mut entries: Vec<Entry>) -> Vec<Entry> {
    let mut repeats: HashMap<String, usize> = HashMap::new();
    for (index, entry) in entries.iter().enumerate() {
        let is_repeat = entry.when.as_ref().is_some_and(|when| when.rule.is_some() || !when.added.is_empty());
        if is_repeat && entry.replaces.is_none() {
            repeats.insert(entry.uid.clone(), index);
        }
    }
    let mut merged = vec![false; entries.len()];
    for (index, is_merged) in merged.iter_mut().enumerate() {
        let Some(at) = repeats.get(&entries[index].uid) else { continue };
        let Ok([entry, repeat]) = entries.get_disjoint_mut([index, *at]) else { continue };
        let (Some(usual), Some(series)) = (entry.replaces.clone(), repeat.when.as_mut()) else { continue };
        let own = entry.when.as_ref();
        // A whole day's alerts count from midnight, so they differ once it is given an hour.
        let rings_alike = |own: &When| {
            own.alerts.is_empty() || own.alerts == series.alerts || own.start.is_date != series.start.is_date
        };
        let is_same =
            entry.texts.iter().zip(&repeat.texts).all(|(own, usual)| own.is_empty() || own == usual)
                && own.is_none_or(rings_alike);
        *is_merged = entry.is_closed || is_same;
        let to = own.map_or(usual.clone(), |own| own.start.clone());
        series.changed.push((usual, Some(to).filter(|_| is_same && !entry.is_closed)));
        if *is_merged {
            repeat.lost.append(&mut entry.lost);
        } else if let Some(own) = &mut entry.when {
            (own.rule, own.added) = (None, Vec::new());
        }
    }
    entries.into_iter().zip(merged).filter(|(_, is_merged)| !is_merged).map(|(entry, _)| entry).collect()
}

impl Entry {
    fn of(component: &Component<'_>, line: usize, zones: &Zones, context: &MemoContext) -> Self {
        let mut entry = Self { line, uid: value(component, "UID").to_owned(), ..Self::default() };
        let mut times = |name: &str| -> Vec<Time> {
            all(component, name).flat_map(|property| times_of(property, zones, &mut entry.lost)).collect()
        };
        let [start, due, end, created, completed, replaces] =
            ["DTSTART", "DUE", "DTEND", "CREATED", "COMPLETED", "RECURRENCE-ID"]
                .map(|name| times(name).pop());
        let (skipped, added) = (times("EXDATE"), times("RDATE"));
        let status = value(component, "STATUS").to_uppercase();
        entry.is_closed = matches!(status.as_str(), "COMPLETED" | "CANCELLED")
            || (status.is_empty() && (completed.is_some() || value(component, "PERCENT-COMPLETE") == "100"));
        entry.passes = is_a(component, "VEVENT") && !entry.uid.ends_with(OUR_UID);
        entry.texts = ["SUMMARY", "DESCRIPTION", "LOCATION", "URL"]
            .map(|name| value(component, name).to_owned())
            .into();
        let categories = all(component, "CATEGORIES").flat_map(|it| it.val.as_str().split(','));
        entry.categories = categories.map(|name| name.replace('\\', "")).collect();
        entry.unread =
            UNREAD.into_iter().filter(|name| !matches!(value(component, name), "" | "0")).collect();
        if all(component, "RECURRENCE-ID").any(|it| parameter(it, "RANGE").is_some()) {
            entry.lost.push(Loss::new("range", ""));
        }
        // Without one of ours that can be read, the listed dates are.
        entry.plan = serde_json::from_str(value(component, OUR_PLAN)).ok().filter(is_sound);
        (entry.created, entry.completed, entry.replaces) = (created, completed, replaces);
        if is_a(component, "VJOURNAL") {
            entry.created = start;
            return entry;
        }
        let Some(event) = due.clone().or(start.clone()) else { return entry };
        let local = context.now.time_zone();
        let length =
            end.and_then(|end| end.minutes_since(&event, local)).or(minutes(value(component, "DURATION")));
        let mut rules =
            all(component, "RRULE").map(|it| it.val.as_str().to_owned()).filter(|it| !it.is_empty());
        let mut when =
            When { length: length.filter(|_| due.is_none()), rule: rules.next(), added, ..When::at(event) };
        entry.lost.extend(rules.map(|other| Loss::new("other_repeat", &other)));
        (when.rule_start, when.changed) = (start, skipped.into_iter().map(|time| (time, None)).collect());
        let alarms = component.components.iter().filter(|it| is_a(it, "VALARM"));
        // Apple adds an alarm that does nothing.
        for alarm in alarms.filter(|alarm| !value(alarm, "ACTION").eq_ignore_ascii_case("NONE")) {
            match offset(alarm, &when, zones, context) {
                Some(offset) => {
                    let again = value(alarm, "REPEAT")
                        .trim()
                        .parse::<u16>()
                        .ok()
                        .zip(minutes(value(alarm, "DURATION")));
                    let (count, pause) = again.unwrap_or_default();
                    when.alerts.extend((0..=i64::from(count.min(100))).map(|index| offset + index * pause));
                }
                None => entry.lost.push(Loss::new("alert", value(alarm, "TRIGGER"))),
            }
        }
        entry.when = Some(when);
        entry
    }

    /// Also says whether it is done only because its time has passed.
    fn task(&self, context: &MemoContext) -> (Task, bool) {
        let (local, now) = (context.now.time_zone(), context.moment());
        let mut task =
            Task { line: self.line, texts: self.texts.clone(), lost: self.lost.clone(), ..Task::default() };
        task.texts.dedup();
        self.categories.iter().for_each(|name| task.file_under(name));
        task.created_at = self.created.as_ref().and_then(|time| time.moment(local));
        task.plan = match &self.when {
            Some(when) if self.is_closed => {
                When { rule: None, added: Vec::new(), ..when.clone() }.plan(context, &mut Vec::new())
            }
            when => self.plan.clone().or_else(|| when.as_ref()?.plan(context, &mut task.lost)),
        };
        let once = task
            .plan
            .as_ref()
            .filter(|plan| self.passes && !self.is_closed && plan.schedule.repeat.is_none());
        let end = once.and_then(|plan| {
            let event = plan.event(plan.event_of(now, local, context.calendar())?, local);
            Some(event.end.unwrap_or(event.start)).filter(|end| *end < now)
        });
        let completed = self.completed.as_ref().and_then(|time| time.moment(local));
        task.done_at = end.or(self.is_closed.then(|| completed.unwrap_or(now)));
        (task, end.is_some())
    }
}

fn times_of(property: &Property<'_>, zones: &Zones, lost: &mut Vec<Loss>) -> Vec<Time> {
    let name = parameter(property, "TZID");
    let zone = name.and_then(|name| zones.get(name));
    let mut times = Vec::new();
    for text in property.val.as_str().split(',').filter(|text| !text.trim().is_empty()) {
        // A period counts by its start.
        let Some(time) = Time::parse(text.split('/').next().unwrap_or_default(), zone.as_ref()) else {
            lost.push(Loss::new("date", text));
            continue;
        };
        let unknown =
            name.filter(|_| time.zone.is_none() && !time.is_date).map(|name| Loss::new("zone", name));
        let unknown = unknown.filter(|loss| !lost.contains(loss));
        lost.extend(unknown);
        times.push(time);
    }
    times
}

/// In minutes from the event.
fn offset(alarm: &Component<'_>, when: &When, zones: &Zones, context: &MemoContext) -> Option<i64> {
    let (trigger, local) = (all(alarm, "TRIGGER").next()?, context.now.time_zone());
    let Some(minutes) = minutes(trigger.val.as_str()) else {
        return times_of(trigger, zones, &mut Vec::new()).pop()?.minutes_since(&when.start, local);
    };
    let from = match parameter(trigger, "RELATED").is_some_and(|it| it.eq_ignore_ascii_case("END")) {
        true => when.length,
        false => when.rule_start.as_ref().and_then(|start| start.minutes_since(&when.start, local)),
    };
    Some(minutes + from.unwrap_or(0))
}
