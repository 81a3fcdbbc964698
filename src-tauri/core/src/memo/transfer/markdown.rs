//! Memos as a Markdown list. A heading may name the category or status of the items below it.

use std::fmt::Write;

use jiff::tz::TimeZone;

use super::{
    FileFault,
    export::local_time,
    row::{Field, Row, is_done},
};
use crate::{
    Language,
    memo::{category::Category, record::Record},
};

/// Comes before an item's reminder time.
const ALARM: &str = " ⏰ ";

/// The items, and how many lines of other text were passed over.
pub(super) fn rows(text: &str) -> Result<(Vec<Row>, usize), FileFault> {
    let mut passed_over = 0;
    let mut rows: Vec<Row> = Vec::new();
    let (mut category, mut status) = ("", "");
    // The indent of the open item's text, and the blank lines since its last.
    let (mut indent, mut gap) = (None, 0);
    for (index, line) in text.lines().enumerate() {
        let trimmed = line.trim();
        let depth = line.len() - line.trim_start().len();
        if trimmed.is_empty() {
            gap += 1;
            continue;
        }
        let is_rule = trimmed.chars().all(|c| "-*_= ".contains(c)) && depth == 0;
        if let Some(item) = item(trimmed).filter(|_| !is_rule) {
            let (content, done) = checkbox(item);
            let mut row = Row::at(index + 1);
            *row.field(Field::Content) = content.to_owned();
            *row.field(Field::Category) = category.to_owned();
            *row.field(Field::Status) = if done { "done" } else { status }.to_owned();
            indent = (!content.is_empty()).then_some(depth + 2);
            rows.extend(indent.map(|_| row));
        } else if let Some((row, indent)) = rows.last_mut().zip(indent).filter(|_| depth > 0) {
            let line = line.get(depth.min(indent)..).unwrap_or(trimmed);
            row.field(Field::Content)
                .extend(["\n".repeat(gap + 1).as_str(), line.strip_prefix('\\').unwrap_or(line)]);
        } else {
            indent = None;
            if trimmed.starts_with('#') {
                let heading = trimmed.trim_matches(|c: char| !c.is_alphanumeric());
                category = Category::parse(heading).map_or("", Category::as_str);
                status = if is_done(heading) == Some(true) { heading } else { "" };
            } else if trimmed.contains(char::is_alphanumeric) && !trimmed.starts_with("```") {
                passed_over += 1;
            }
        }
        gap = 0;
    }
    for row in &mut rows {
        let content = std::mem::take(row.field(Field::Content)).replace("\\<", "<");
        let timed =
            content.rsplit_once(ALARM).filter(|(_, time)| time.parse::<jiff::civil::DateTime>().is_ok());
        let (content, time) = timed.unwrap_or((&content, ""));
        (*row.field(Field::Content), *row.field(Field::RemindAt)) = (content.to_owned(), time.to_owned());
    }
    if rows.is_empty() { Err(FileFault::NoList) } else { Ok((rows, passed_over)) }
}

/// The text after a bullet or a number.
fn item(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match line.len() - after_number.len() {
        0 if line.starts_with("[ ]") || line.starts_with("[x]") => return Some(line),
        0 => line.strip_prefix(['-', '*', '+', '•', '·', '－'])?,
        1..=6 => after_number.strip_prefix(['.', ')', '、', '．', '）'])?,
        _ => return None,
    };
    // People who write Chinese often leave the space out.
    (!rest.starts_with(|c: char| c.is_ascii_graphic() && c != '[')).then(|| rest.trim_start())
}

/// The text without its checkbox, and whether that is ticked or the text is struck out.
fn checkbox(item: &str) -> (&str, bool) {
    let boxes = [("[ ]", false), ("[]", false), ("[x]", true), ("[X]", true), ("[√]", true), ("✅", true)];
    let unboxed =
        boxes.into_iter().find_map(|(mark, done)| Some((item.strip_prefix(mark)?.trim_start(), done)));
    let (text, done) = unboxed.unwrap_or((item, false));
    text.strip_prefix("~~").and_then(|text| text.strip_suffix("~~")).map_or((text, done), |text| (text, true))
}

pub(super) fn write(records: &[Record], zone: &TimeZone, language: Language) -> String {
    let mut text = format!("# {}\n", language.text("memo_file.title", &[]));
    for category in Category::ALL {
        let mut members = records.iter().filter(|record| record.category == category).peekable();
        if members.peek().is_some() {
            let _ = write!(text, "\n## {}\n\n", category.label(language));
        }
        for record in members {
            text.push_str(if record.done_at.is_some() { "- [x] " } else { "- [ ] " });
            for (index, line) in record.content.trim().replace('<', "\\<").lines().enumerate() {
                // A later line that looks like an item would be read back as a memo of its own.
                let guard = if item(line.trim()).is_some() || line.starts_with('\\') { "\\" } else { "" };
                let _ = if index == 0 { write!(text, "{line}") } else { write!(text, "\n  {guard}{line}") };
            }
            if let Some(time) = local_time(record, zone) {
                text.extend([ALARM, &time]);
            }
            text.push('\n');
        }
    }
    text
}
