//! Undoes what a terminal, a mail or a web page does to a diff that is copied from it. Lines keep their numbers.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// What `cat -A` and web pages put at the end of each line.
const LINE_ENDS: [&str; 4] = ["^M$", "^M", "$", "\u{200b}"];

static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[0-9;:]*[mK]"));
static HUNK_HEADER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"@@[ \xa0]-[0-9]+(?:,[0-9]+)?[ \xa0]\+[0-9]+(?:,[0-9]+)?[ \xa0]@@"));

/// What stands before the hunk header in `line`, if it has one.
pub(super) fn before_hunk_header(line: &str) -> Option<&str> {
    HUNK_HEADER.find(line).map(|header| &line[..header.start()])
}

/// Each change is told by the diff's headers, since its code may hold colour codes, margins or spaces of its own.
pub(super) fn restore(text: &str) -> String {
    let mut text = Cow::Borrowed(text);
    if !text.trim_end().contains('\n') {
        text = text.replace('\r', "\n").into();
    }
    let is_margin = |lead: &str| lead.chars().all(|c| c == '>' || c.is_whitespace());
    let has_plain_header = |text: &str| text.lines().any(|line| before_hunk_header(line) == Some(""));
    if !has_plain_header(&text) || text.lines().any(|line| line.starts_with('\x1b')) {
        text = COLOUR.replace_all(&text, "").into_owned().into();
    }
    let has_hard_spaces = |line: &str| {
        line.starts_with('\u{a0}')
            || (line.starts_with(['@', '>']) && line.contains('\u{a0}') && line.contains("@@\u{a0}"))
    };
    if text.lines().any(has_hard_spaces) {
        text = text.replace('\u{a0}', " ").into();
    }
    let leads = text.lines().filter_map(before_hunk_header);
    let margin = leads.filter(|lead| is_margin(lead)).min_by_key(|lead| lead.len()).unwrap_or_default();
    let lines = || {
        text.lines().map(|line| line.trim_start_matches('\u{feff}').trim_end_matches('\r')).map(|line| {
            let is_blank = line.trim_end() == margin.trim_end() && !margin.is_empty();
            if is_blank { "" } else { line.strip_prefix(margin).unwrap_or(line) }
        })
    };
    let is_header = |line: &str| line.starts_with("@@ -") || line.starts_with("diff --git ");
    let ends_the_headers = |mark: &&str| {
        let mut names = lines().filter(|line| line.starts_with("+++ ")).peekable();
        names.peek().is_some()
            && names.chain(lines().filter(|it| is_header(it))).all(|it| it.ends_with(*mark))
    };
    let end = LINE_ENDS.into_iter().find(ends_the_headers).unwrap_or_default();
    let lines = || lines().map(|line| line.strip_suffix(end).unwrap_or(line));
    let is_padded = lines().any(|line| is_header(line) && line.ends_with([' ', '\t']));
    lines().flat_map(|line| [if is_padded { line.trim_end() } else { line }, "\n"]).collect()
}
