//! Memos as a Markdown list. A heading may name the category or status of the items below it.
//!
//! People type lists that are not Markdown (`1、`, `•`, no space after the number), so no Markdown parser reads them.

use jiff::tz::TimeZone;

use super::{
    FileFault,
    columns::Field,
    escape::{escape, unescape},
    export::local_time,
    row::{Row, Rows, is_done},
};
use crate::{
    Language,
    memo::{
        category::Category,
        record::{LONGEST_CONTENT, Record},
    },
};

/// Comes before an item's reminder time.
pub(super) const ALARM: char = '⏰';
const BOXES: [(&str, bool); 9] = [
    ("[ ]", false),
    ("[\u{a0}]", false),
    ("[\u{3000}]", false),
    ("[]", false),
    ("[x]", true),
    ("[X]", true),
    ("[√]", true),
    ("[✓]", true),
    ("✅", true),
];

/// `is_time` tells whether what follows the alarm clock is a reminder's time.
pub(super) fn rows(text: &str, is_time: impl Fn(&str) -> bool) -> Result<Rows, FileFault> {
    let mut found = items(text, false)?;
    if found.rows.is_empty() {
        // A chat assistant hands a list over inside a fence.
        found = items(text, true)?;
    }
    for row in &mut found.rows {
        let content = std::mem::take(row.field(Field::Content));
        // Past the limit even if every character is a reference.
        if content.len() > LONGEST_CONTENT * 10 {
            return Err(FileFault::LongContent { line: row.line, limit: LONGEST_CONTENT });
        }
        let timed = content.rsplit_once(ALARM).and_then(|(text, time)| {
            let time = crate::text::one_line(time.trim_start_matches('\u{fe0f}'));
            (!text.trim().is_empty() && time.len() < 60 && is_time(&time)).then(|| (text.trim_end(), time))
        });
        let (content, time) = timed.unwrap_or((&content, String::new()));
        let struck = content.strip_prefix("~~").and_then(|text| text.strip_suffix("~~"));
        let struck = struck.filter(|text| !text.contains("~~"));
        if struck.is_some() {
            *row.field(Field::Status) = "done".to_owned();
        }
        *row.field(Field::Content) = unescape(struck.unwrap_or(content));
        *row.field(Field::RemindAt) = time;
    }
    if found.rows.is_empty() { Err(FileFault::NoList) } else { Ok(found) }
}

fn items(text: &str, in_fences_too: bool) -> Result<Rows, FileFault> {
    let mut found = Rows::default();
    // Each heading above this line, with its level.
    let mut headings: Vec<(usize, Option<Category>, Option<bool>)> = Vec::new();
    // The indent of the open item, and the blank lines since its last.
    let (mut open, mut gap): (Option<usize>, usize) = (None, 0);
    // What ends the code or comment that this line is in.
    let mut closer: Option<&str> = None;
    let mut last_number: Option<u32> = None;
    let mut lines = text.lines().enumerate().skip(front_matter(text)).peekable();
    while let Some((index, line)) = lines.next() {
        let trimmed = line.trim();
        let depth = line.chars().take_while(|c| c.is_whitespace()).count();
        if trimmed.is_empty() {
            gap += 1;
            continue;
        }
        let is_literal = closer.is_some();
        closer = match closer {
            Some("-->") => (!trimmed.contains("-->")).then_some("-->"),
            Some(fence) => (!trimmed.starts_with(fence)).then_some(fence),
            None => opened_block(trimmed).filter(|_| !in_fences_too),
        };
        // `4.3点开会` is an item among numbered ones, and `3.14 is pi` is not.
        let next_number = lines.peek().and_then(|(_, next)| number(next.trim())).map(|(next, _)| next);
        let is_in_sequence = |own: u32| {
            open.is_none_or(|open| depth <= open)
                && (last_number.is_some_and(|last| last + 1 == own) || next_number == Some(own + 1))
        };
        let is_rule = trimmed.chars().all(|c| "-*_= ".contains(c)) && depth == 0;
        if let Some(item) = item(trimmed, depth == 0, is_in_sequence).filter(|_| !is_rule && !is_literal) {
            let unboxed = BOXES.iter().find_map(|(mark, done)| Some((item.strip_prefix(mark)?, *done)));
            // `[x](address)` is a link.
            let unboxed = unboxed.filter(|(rest, _)| !rest.starts_with('(') || !rest.contains("://"));
            let (content, ticked) = unboxed.map_or((item, false), |(rest, done)| (rest.trim_start(), done));
            last_number = number(trimmed).map(|(own, _)| own).or(last_number.filter(|_| depth > 0));
            open = (!content.is_empty()).then_some(depth);
            if open.is_some() {
                let mut row = Row::at(index + 1);
                *row.field(Field::Content) = content.to_owned();
                if let Some(category) = headings.iter().rev().find_map(|(_, category, _)| *category) {
                    *row.field(Field::Category) = category.as_str().to_owned();
                }
                if ticked || headings.iter().rev().find_map(|(.., done)| *done) == Some(true) {
                    *row.field(Field::Status) = "done".to_owned();
                }
                found.push(row)?;
            }
        } else if let Some((row, open)) = found.rows.last_mut().zip(open).filter(|_| depth > 0) {
            let line =
                line.char_indices().nth(depth.min(open + 2)).map_or(trimmed, |(at, _)| line[at..].trim_end());
            // Earlier exports put a backslash before a line that looks like an item.
            let line =
                line.strip_prefix('\\').filter(|rest| starts_like_an_item(rest.trim())).unwrap_or(line);
            row.field(Field::Content).extend(["\n".repeat(gap + 1).as_str(), line]);
        } else {
            open = None;
            let level = trimmed.bytes().take_while(|byte| *byte == b'#').count();
            if level > 0 && !is_literal {
                let heading = trimmed.trim_matches(|c: char| !c.is_alphanumeric());
                headings.retain(|(above, ..)| *above < level);
                headings.push((level, Category::parse(heading), is_done(heading)));
            } else if trimmed.contains(char::is_alphanumeric) && !trimmed.starts_with("```") {
                found.passed_over += 1;
            }
        }
        gap = 0;
    }
    found.passed_over +=
        text.lines().take(front_matter(text)).filter(|line| line.contains(char::is_alphanumeric)).count();
    Ok(found)
}

/// How many lines of YAML or TOML open the file. A rule above a list is not that.
fn front_matter(text: &str) -> usize {
    let mut lines = text.lines().map(str::trim_end).enumerate().skip_while(|(_, line)| line.is_empty());
    let Some((_, mark @ ("---" | "+++"))) = lines.next() else { return 0 };
    let is_property = |line: &str| line.contains([':', '=']) && !starts_like_an_item(line);
    if !lines
        .clone()
        .find(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        .is_some_and(|(_, line)| is_property(line))
    {
        return 0;
    }
    lines.find(|(_, line)| *line == mark || *line == "...").map_or(0, |(index, _)| index + 1)
}

/// What will close the fenced code or the comment that `line` opens.
fn opened_block(line: &str) -> Option<&str> {
    if line.starts_with("<!--") {
        return (!line.contains("-->")).then_some("-->");
    }
    let sign = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let (fence, rest) = line.split_at(line.len() - line.trim_start_matches(sign).len());
    (fence.len() >= 3 && !rest.contains(sign)).then_some(fence)
}

/// An item's number, and what follows its full stop or bracket.
fn number(line: &str) -> Option<(u32, &str)> {
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    Some((
        digits.parse().ok().filter(|_| digits.len() <= 6)?,
        rest.strip_prefix(['.', ')', '、', '．', '）'])?,
    ))
}

/// The text after a bullet or a number. People who write Chinese often leave the space out.
fn item(line: &str, is_at_margin: bool, is_in_sequence: impl Fn(u32) -> bool) -> Option<&str> {
    if BOXES
        .iter()
        .any(|(mark, _)| mark.len() > 2 && line.starts_with(mark) && !line[mark.len()..].starts_with('('))
    {
        return Some(line).filter(|line| is_at_margin || line.starts_with('['));
    }
    if let Some((own, rest)) = number(line) {
        let is_decimal = rest.starts_with(|c: char| c.is_ascii_digit())
            && line[..line.len() - rest.len()].ends_with(['.', '．']);
        return (!is_decimal || is_in_sequence(own)).then(|| rest.trim_start());
    }
    let rest = line.strip_prefix(['-', '*', '+', '•', '·', '－'])?;
    // An option, a negative number and emphasis start with these signs too.
    let is_other = line.starts_with(['-', '*', '+'])
        && rest.starts_with(|c: char| c.is_ascii_graphic() && c != '[')
        && !(is_at_margin && line.starts_with('-') && rest.starts_with(char::is_alphabetic));
    (!is_other).then(|| rest.trim_start())
}

/// Whether `line` could be read as an item, wherever it stands.
pub(super) fn starts_like_an_item(line: &str) -> bool {
    item(line, true, |_| true).is_some()
}

pub(super) fn write(records: &[Record], zone: &TimeZone, language: Language) -> String {
    let mut text = format!("# {}\n", language.text("memo_file.title", &[]));
    for category in Category::ALL {
        let mut members = records.iter().filter(|record| record.category == category).peekable();
        if members.peek().is_some() {
            text.push_str(&format!("\n## {}\n\n", category.label(language)));
        }
        for record in members {
            text.push_str(if record.done_at.is_some() { "- [x] " } else { "- [ ] " });
            text.push_str(&record.content.trim().lines().map(escape).collect::<Vec<_>>().join("\n  "));
            if let Some(time) = local_time(record, zone) {
                text.push_str(&format!(" {ALARM} {time}"));
            }
            text.push('\n');
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;
    use crate::Moment;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_shown_literally_and_read_back(
            pieces in prop::collection::vec(prop::sample::select(vec![
                "\\", "*", "_", "`", "```", "~~", "[", "]", "[x]", "(", ")", "!", "<", ">", "<!--", "&", "#", ";", "amp", "-", "+",
                "=", "|", ".", "1", "42", "、", "•", "✅", "⏰", " 2030-01-02 03:04", "a", "字", " ", "\n", "\u{7}",
            ]), 1..14)
        ) {
            let content = pieces.concat().lines().map(str::trim).collect::<Vec<_>>().join("\n").trim().to_owned();
            prop_assume!(!content.is_empty());
            let markdown = write(&[Record::new(content.clone(), Category::Life, Moment(0))], &TimeZone::UTC, Language::En);
            let mut found = rows(&markdown, |_| true).unwrap().rows;
            prop_assert_eq!(found.len(), 1, "{}", markdown);
            prop_assert_eq!(found[0].field(Field::Content).as_str(), &content, "{}", markdown);
            prop_assert_eq!(found[0].value(Field::Status).or(found[0].value(Field::RemindAt)), None);

            let options = Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS | Options::ENABLE_TABLES;
            let mut shown = String::new();
            for event in Parser::new_ext(&markdown, options).skip_while(|event| *event != Event::Start(Tag::Item)).skip(1) {
                match event {
                    Event::Text(text) => shown.push_str(&text),
                    Event::TaskListMarker(false) | Event::SoftBreak | Event::Start(Tag::Paragraph) | Event::End(_) => {}
                    markup => prop_assert!(false, "{:?} in {}", markup, markdown),
                }
            }
            prop_assert_eq!(shown, content.replace('\n', ""), "{}", markdown);
        }
    }
}
