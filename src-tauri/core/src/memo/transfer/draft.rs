//! What every reader gives: memos that are ready to save, each with what it could not keep.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use super::timestamp::Timestamps;
use crate::{
    Language, Moment,
    memo::{
        MemoContext,
        category::{Category, Evidence, Learned},
        reading::opening,
        record::{LONGEST_CONTENT, Record},
        reminder::Reminder,
        time::{Plan, folded},
    },
    text::{clip, hashtags, one_line},
};

/// So many losses of one kind are named in the notes. The preview names all.
const NAMED_OF_A_KIND: usize = 5;
const LONGEST_VALUE: usize = 80;
const LONGEST_TAG: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "memos/")]
#[non_exhaustive]
pub enum ImportSource {
    /// JSON, CSV or Markdown with the five fields or the like.
    List,
    Ticktick,
    Todoist,
    Icalendar,
    Flomo,
}

/// Something in a row that its memo lacks, or that had to be assumed.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Loss {
    /// The end of its key in the locale files.
    pub kind: &'static str,
    value: String,
}

impl Loss {
    pub fn new(kind: &'static str, value: &str) -> Self {
        Self { kind, value: clip(&one_line(value), LONGEST_VALUE) }
    }

    pub fn text(&self, language: Language) -> String {
        language.text(&format!("memo_file.lost.{}", self.kind), &[("value", &self.value)])
    }
}

/// One row of the file.
pub(super) struct Draft {
    pub line: usize,
    /// None if the row gives no memo.
    pub record: Option<Record>,
    pub lost: Vec<Loss>,
}

impl Draft {
    pub fn left_out(line: usize, why: Loss) -> Self {
        Self { line, record: None, lost: vec![why] }
    }
}

pub(super) struct Found {
    pub source: ImportSource,
    pub drafts: Vec<Draft>,
    /// About the file as a whole, in the user's language.
    pub notes: Vec<String>,
    /// The first few of each kind, for those who do not see the rows.
    pub losses: Vec<String>,
}

/// A task, event or note of another app.
#[derive(Default)]
pub(super) struct Task {
    pub line: usize,
    /// The title, then each note.
    pub texts: Vec<String>,
    pub tags: Vec<String>,
    pub category: Option<Category>,
    pub created_at: Option<Moment>,
    pub done_at: Option<Moment>,
    pub plan: Option<Plan>,
    pub lost: Vec<Loss>,
}

impl Task {
    /// Takes the name of a list or a calendar's category: as the category if it is one, and otherwise as a tag.
    pub fn file_under(&mut self, name: &str) {
        match Category::parse(name).filter(|_| self.category.is_none()) {
            Some(category) => self.category = Some(category),
            None => self.tags.push(name.to_owned()),
        }
    }
}

/// What a reader is handed.
pub(super) struct Importer<'a> {
    pub context: &'a MemoContext,
    pub learned: &'a Learned,
}

impl Importer<'_> {
    pub fn draft(&self, task: Task) -> Draft {
        let Task { line, texts, tags, category, created_at, done_at, plan, mut lost } = task;
        let mut content =
            Vec::from_iter(texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty())).join("\n");
        if content.is_empty() {
            lost.insert(0, Loss::new("empty", ""));
            return Draft { line, record: None, lost };
        }
        let mut known = if tags.is_empty() { Vec::new() } else { hashtags(&content) };
        let mut tail = String::new();
        for name in tags.iter().filter(|name| !name.trim().is_empty()) {
            match tag(name) {
                Some(tag) if known.contains(&tag) => {}
                Some(tag) if tail.len() < LONGEST_CONTENT / 2 => {
                    tail += &format!(" #{tag}");
                    known.push(tag);
                }
                _ => lost.push(Loss::new("tag", name)),
            }
        }
        let room = LONGEST_CONTENT - tail.chars().count();
        if content.len() > room && content.chars().count() > room {
            content = clip(&content, room - 1);
            lost.push(Loss::new("cut", &LONGEST_CONTENT.to_string()));
        }
        content += &tail;
        let category = category.unwrap_or_else(|| {
            Evidence::of(&folded::fold(opening(&content))).category(plan.is_some(), self.learned)
        });
        let mut record = Record::new(content, category, created_at.unwrap_or(self.context.moment()));
        (record.done_at, record.reminder) = (done_at, plan.and_then(|plan| self.reminder(plan)));
        Draft { line, record: Some(record), lost }
    }

    /// Times that have passed stay silent.
    pub fn reminder(&self, plan: Plan) -> Option<Reminder> {
        let (now, calendar) = (&self.context.now, self.context.calendar());
        let mut reminder = Reminder::new(plan, now, calendar)?;
        reminder.silence_past(now, calendar);
        Some(reminder)
    }

    /// `values` settle whether the day or the month comes first.
    pub fn timestamps<'v>(&self, values: impl Iterator<Item = &'v str>) -> Timestamps<'_> {
        let preferences = &self.context.preferences;
        Timestamps::new(values, preferences.day_first, preferences.resolver(&self.context.now))
    }

    /// None if there is nothing to count.
    pub fn note(&self, key: &str, count: usize, params: &[(&str, &str)]) -> Option<String> {
        let language = self.context.preferences.language;
        (count > 0).then(|| language.text(key, &[params, &[("count", &count.to_string())]].concat()))
    }

    pub fn order_note(&self, timestamps: &Timestamps) -> Option<String> {
        let key =
            if self.context.preferences.day_first { "memo_file.day_first" } else { "memo_file.month_first" };
        self.note(key, timestamps.order_is_assumed.into(), &[])
    }

    pub fn columns_note(&self, names: &[&str]) -> Option<String> {
        self.note("memo_file.unread_columns", names.len(), &[("names", &names.join(", "))])
    }

    /// Words the first few losses of each kind, and counts the rest.
    pub fn found(&self, source: ImportSource, drafts: Vec<Draft>, mut notes: Vec<String>) -> Found {
        let (language, mut seen, mut unnamed) = (self.context.preferences.language, BTreeMap::new(), 0);
        let mut losses = Vec::new();
        for (draft, loss) in drafts.iter().flat_map(|draft| draft.lost.iter().map(move |loss| (draft, loss)))
        {
            let count: &mut usize = seen.entry(loss.kind).or_default();
            *count += 1;
            if *count > NAMED_OF_A_KIND {
                unnamed += 1;
                continue;
            }
            let title =
                draft.record.as_ref().and_then(|record| record.content.lines().next()).map(|it| clip(it, 30));
            let key = if title.is_some() { "memo_file.loss" } else { "memo_file.loss_untitled" };
            let (line, title, loss) =
                (draft.line.to_string(), title.unwrap_or_default(), loss.text(language));
            losses.push(language.text(key, &[("line", &line), ("title", &title), ("loss", &loss)]));
        }
        losses.extend(self.note("memo_file.more_losses", unnamed, &[]));
        notes.extend(self.note(
            "memo_file.left_out",
            drafts.iter().filter(|it| it.record.is_none()).count(),
            &[],
        ));
        Found { source, drafts, notes, losses }
    }
}

/// A name as a `#tag`, if it can be one.
fn tag(name: &str) -> Option<String> {
    let words =
        name.split(|c: char| !c.is_alphanumeric() && !"_/".contains(c)).filter(|word| !word.is_empty());
    let joined: String = Vec::from_iter(words).join("-").chars().take(LONGEST_TAG).collect();
    hashtags(&format!("#{joined}")).pop()
}

/// Maps `items` on every core, in order.
pub(super) fn in_parallel<T: Sync, R: Send>(items: &[T], convert: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let (threads, convert) = (std::thread::available_parallelism().map_or(1, usize::from), &convert);
    std::thread::scope(|scope| {
        let workers: Vec<_> = items
            .chunks(items.len() / threads + 1)
            .map(|share| scope.spawn(move || share.iter().map(convert).collect::<Vec<_>>()))
            .collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
