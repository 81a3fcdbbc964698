//! The code to parse for a change: the whole file where it is at hand, or else each hunk, mended
//! where it starts or ends inside a comment or a string.

use super::syntax::Syntax;
use crate::review::diff::{FileDiff, Hunk, LineKind};

/// Past this size only the hunks are parsed, each in parts of at most this size, to save memory.
const MAX_PARSED_BYTES: usize = 512 << 10;
const PART_LINES: usize = 4000;
/// Parts overlap, so that a statement on the border is whole in one of them.
const OVERLAP_LINES: usize = 40;

pub(super) struct Fragment {
    pub first_line: u32,
    pub text: String,
    /// The line that git names above a hunk, which is often its function's first.
    pub heading: String,
}

impl Fragment {
    /// Blanks what is outside the `<script>` elements of a component. A hunk with neither tag is taken for script.
    pub fn scripts(mut self) -> Self {
        let first_tag = self.text.find("<script").into_iter().chain(self.text.find("</script")).min();
        let mut in_script = first_tag.map_or(self.first_line > 1, |at| self.text[at..].starts_with("</"));
        let line = |line: &str| {
            let opened =
                line.split_once("<script").map(|(_, tag)| tag.split_once('>').map_or("", |(_, rest)| rest));
            in_script |= opened.is_some();
            let rest = opened.unwrap_or(line);
            let code = if in_script { rest.split("</script").next().unwrap_or(rest) } else { "" };
            in_script &= !rest.contains("</script");
            format!("{code}\n")
        };
        self.text = self.text.lines().map(line).collect();
        self
    }
}

pub(super) fn of(file: &FileDiff, full_text: Option<&str>, syntax: Syntax) -> Vec<Fragment> {
    match full_text.filter(|text| text.len() <= MAX_PARSED_BYTES && agrees(file, text)) {
        Some(text) => vec![Fragment { first_line: 1, text: text.to_owned(), heading: String::new() }],
        None => {
            let adds = |hunk: &&Hunk| hunk.lines.iter().any(|line| line.kind == LineKind::Added);
            file.hunks.iter().filter(adds).flat_map(|hunk| of_hunk(hunk, syntax)).collect()
        }
    }
}

/// A file on disk may have been edited since the diff was made.
fn agrees(file: &FileDiff, text: &str) -> bool {
    let lines: Vec<&str> = text.lines().collect();
    file.added_lines().all(|(number, added)| lines.get((number as usize).wrapping_sub(1)) == Some(&added))
}

fn of_hunk(hunk: &Hunk, syntax: Syntax) -> Vec<Fragment> {
    let lines: Vec<(u32, &str)> =
        hunk.lines.iter().filter_map(|line| Some((line.new?, line.text.as_str()))).collect();
    let (mut parts, mut start) = (Vec::new(), 0);
    while start < lines.len() {
        // A line that is too long for any part gets one of its own.
        let end = start + fitting(&lines[start..], PART_LINES).max(1);
        let part = &lines[start..end + fitting(&lines[end..], OVERLAP_LINES)];
        let first_line = part[0].0;
        let mut text = part.iter().flat_map(|(_, text)| [*text, "\n"]).collect::<String>();
        if first_line > 1 {
            text.insert_str(0, opener(&text, syntax));
        }
        let is_in_php = text.find("<?").is_none_or(|opening| text[..opening].contains("?>"));
        if syntax == Syntax::Php && is_in_php {
            text.insert_str(0, "<?php ");
        }
        let heading = if start == 0 { hunk.heading.clone() } else { String::new() };
        parts.push(Fragment { first_line, text, heading });
        start = end;
    }
    parts
}

/// How many of `lines`, up to `most`, stay within `MAX_PARSED_BYTES`.
fn fitting(lines: &[(u32, &str)], most: usize) -> usize {
    let mut bytes = 0;
    let fits = |(_, text): &&(u32, &str)| {
        bytes += text.len() + 1;
        bytes <= MAX_PARSED_BYTES
    };
    lines.iter().take(most).take_while(fits).count()
}

/// What must have been opened above the hunk, judging by the first delimiter in it.
fn opener(text: &str, syntax: Syntax) -> &'static str {
    if !matches!(syntax, Syntax::Python | Syntax::Ruby) {
        let ends_comment =
            text.lines().take_while(|line| !line.contains("/*")).any(|line| line.ends_with("*/"));
        let starred =
            text.lines().take(2).all(|line| line.trim() == "*" || line.trim_start().starts_with("* "));
        if ends_comment || starred {
            return "/*";
        }
    }
    let delimiter = match syntax {
        Syntax::Python | Syntax::Java | Syntax::Kotlin | Syntax::CSharp => "\"\"\"",
        Syntax::Rust | Syntax::Php | Syntax::Ruby => return "",
        _ => "`",
    };
    let Some((before, after)) = text.split_once(delimiter) else { return "" };
    let same_line = before.rsplit('\n').next().unwrap_or_default();
    let rest = after.lines().next().unwrap_or_default().trim();
    let lead = before.trim_end_matches(['f', 'r', 'b']).trim_end();
    let is_tagged = delimiter == "`" && rest.is_empty() && same_line.ends_with(char::is_alphabetic);
    let opens = lead.ends_with(['=', '(', ',', ':', '[', '+']) || lead.ends_with("return") || is_tagged;
    let closes = rest.is_empty() || rest.starts_with([')', ',', ';']) || rest.starts_with(".format");
    let is_quoted = same_line.contains("//") || same_line.contains('#') || rest.contains(delimiter);
    if closes && !opens && !is_quoted { delimiter } else { "" }
}
