//! The pieces of Markdown that every reader writes alike. Prose gets no escapes, so a quote of it is found as it is.

use super::one_line;

pub(super) type Row = Vec<String>;

/// A pipe table under `header`, which may be empty. Columns with nothing in them are left out.
pub(super) fn table(header: &[String], body: &[Row]) -> String {
    let rows = || std::iter::once(header).chain(body.iter().map(Vec::as_slice));
    let mut is_used = vec![false; rows().map(<[String]>::len).max().unwrap_or(0)];
    for (column, value) in rows().flat_map(|row| row.iter().enumerate()) {
        is_used[column] |= !value.is_empty();
    }
    let columns: Vec<usize> = (0..is_used.len()).filter(|column| is_used[*column]).collect();
    let line = |row: &[String], columns: &[usize]| {
        let cell = |column: &usize| one_line(row.get(*column).map_or("", String::as_str)).replace('|', "\\|");
        format!("| {} |", columns.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    let mut lines = vec![line(header, &columns), format!("|{}", " --- |".repeat(columns.len()))];
    // A row is not filled up, or one very wide row would swell all the others.
    let width = |row: &Row| columns.partition_point(|column| *column < row.len());
    lines.extend(body.iter().map(|row| line(row, &columns[..width(row)])));
    lines.join("\n")
}

/// Between fences longer than any in the code itself.
pub(super) fn code(language: &str, code: &str) -> String {
    let longest =
        code.lines().map(|line| line.trim_start().bytes().take_while(|byte| *byte == b'`').count()).max();
    let fence = "`".repeat(longest.unwrap_or(0).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.trim_end().trim_start_matches(['\r', '\n']))
}

/// A mark that a line of the text itself starts with is escaped, so that it opens no heading or code.
pub(super) fn paragraph(text: &str) -> String {
    let line = |line: &str| {
        if line.starts_with("# ") || line.starts_with("```") { format!("\\{line}") } else { line.to_owned() }
    };
    text.trim().lines().map(str::trim).map(line).collect::<Vec<_>>().join("\n")
}

pub(super) fn heading(level: usize, text: &str) -> String {
    if text.trim().is_empty() {
        String::new()
    } else {
        format!("{} {}", "#".repeat(level.clamp(1, 6)), one_line(text))
    }
}

/// `style` is as in HTML: `1`, `a`, `A`, `i` or `I`. Letters are kept, because the text refers to its clauses by them.
pub(super) fn ordinal(style: &str, number: usize) -> String {
    const ONES: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let label = match (style, number) {
        ("a" | "A", 1..=26) => char::from(b'a' + number as u8 - 1).to_string(),
        ("i" | "I", 1..40) => "x".repeat(number / 10) + ONES[number % 10],
        _ => number.to_string(),
    };
    if matches!(style, "A" | "I") { label.to_uppercase() } else { label }
}

/// The blocks of one list item behind its `mark`, such as `-` or `3.`.
pub(super) fn item(mark: &str, blocks: &[String]) -> String {
    let indent = format!("\n{}", " ".repeat(mark.chars().count() + 1));
    format!("{mark} {}", blocks.join("\n").replace('\n', &indent))
}

pub(super) fn quotation(blocks: &[String]) -> String {
    blocks.join("\n\n").lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
}

/// Raised text, written so that it cannot be read as part of the number before it: `10⁻³`, `x^(n+1)`.
pub(super) fn superscript(text: &str) -> String {
    let raised = |c: char| match c {
        '0'..='9' => "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(c as usize - '0' as usize),
        '+' => Some('⁺'),
        '-' | '−' | '–' => Some('⁻'),
        _ => None,
    };
    let text = text.trim();
    let is_ending = ["st", "nd", "rd", "th", "er", "e", "TM"].contains(&text);
    match text.chars().map(raised).collect::<Option<String>>() {
        Some(digits) => digits,
        None if is_ending || !text.contains(char::is_alphanumeric) => text.to_owned(),
        None if text.starts_with('[') => note_mark(text),
        None if text.starts_with('(') || text.chars().count() == 1 => format!("^{text}"),
        None => format!("^({text})"),
    }
}

/// Lowered text stays plain, so that CO2 is found, unless it would join the number in `before`.
pub(super) fn subscript(before: &str, text: &str) -> String {
    let lowered = |c: char| c.to_digit(10).and_then(|digit| char::from_u32(0x2080 + digit)).unwrap_or(c);
    if before.ends_with(|c: char| c.is_ascii_digit()) {
        text.chars().map(lowered).collect()
    } else {
        text.to_owned()
    }
}

/// `[^7]`, for a mark that is known to point to a note.
pub(super) fn note_mark(label: &str) -> String {
    format!("[^{}]", one_line(label.trim().trim_matches(['[', ']', '(', ')', '^'])))
}

/// Whether the character belongs to a script that puts no space between words, and takes two columns.
pub(super) fn is_wide(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ff60}' | '\u{20000}'..='\u{3134f}')
}

/// How much a text says, in letters. A Chinese character says about as much as three.
pub(super) fn weight(text: &str) -> usize {
    text.chars().filter(|c| !c.is_whitespace()).map(|c| if is_wide(c) { 3 } else { 1 }).sum()
}

/// One kind of line break, no control characters, and outside code at most one blank line in a row.
pub(super) fn tidy(text: &str) -> String {
    let (mut tidied, mut in_code) = (String::with_capacity(text.len()), false);
    for line in text.replace("\r\n", "\n").split(['\n', '\r', '\x0c']).map(str::trim_end) {
        in_code ^= line.trim_start().starts_with("```");
        if in_code || !(line.is_empty() && (tidied.is_empty() || tidied.ends_with("\n\n"))) {
            let is_seen = |c: &char| *c == '\t' || !(c.is_control() || ['\u{feff}', '\u{ad}'].contains(c));
            tidied.extend(line.chars().filter(is_seen));
            tidied.push('\n');
        }
    }
    tidied.truncate(tidied.trim_end().len());
    tidied
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raised_text_never_joins_a_number() {
        for (text, written) in [
            ("12", "¹²"),
            ("−3", "⁻³"),
            ("n", "^n"),
            ("1.5", "^(1.5)"),
            ("[4]", "[^4]"),
            ("th", "th"),
            ("®", "®"),
        ] {
            assert_eq!(superscript(text), written);
        }
        assert_eq!([subscript("CO", "2"), subscript("101", "2")], ["2", "₂"]);
    }

    #[test]
    fn code_and_cells_cannot_end_their_block() {
        assert_eq!(code("md", "```\na\n```\n"), "````md\n```\na\n```\n````");
        assert_eq!(
            table(&["a|b".into(), "c".into()], &[vec!["1\n2".into()]]),
            "| a\\|b | c |\n| --- | --- |\n| 1 2 |"
        );
    }
}
