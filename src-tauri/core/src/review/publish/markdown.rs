//! Puts outside text into GitHub's Markdown so that it stays text: no mention, link, image, HTML or marker.

/// Has no width, and keeps GitHub from reading `@name` or `#12` as a reference.
const BREAK: char = '\u{200b}';

/// One line of prose. Its `code spans` stay, if they pair up.
pub(in crate::review) fn prose(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let spans_pair_up = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let (mut safe, mut in_code) = (String::new(), false);
    let mut chars = line.chars().filter(|c| !c.is_control()).peekable();
    while let Some(c) = chars.next() {
        match c {
            '`' if spans_pair_up => {
                in_code = !in_code;
                safe.push(c);
            }
            '@' => safe.extend([c, BREAK]),
            _ if in_code => safe.push(c),
            '#' if chars.peek().is_some_and(char::is_ascii_digit) => safe.extend([c, BREAK]),
            // A bare address would become a link, and could swallow the backtick that opens a span.
            ':' if chars.peek() == Some(&'/') => safe.extend([c, BREAK]),
            '.' if safe.to_ascii_lowercase().ends_with("www") => safe.extend([BREAK, c]),
            '<' => safe.push_str("&lt;"),
            '&' => safe.push_str("&amp;"),
            '`' | '\\' | '[' | '*' | '~' | '$' => safe.extend(['\\', c]),
            '#' | '>' | '-' | '+' if safe.is_empty() => safe.extend(['\\', c]),
            _ => safe.push(c),
        }
    }
    safe
}

pub(in crate::review) fn code_span(text: &str) -> String {
    format!("`{}`", text.replace(|c: char| c == '`' || c.is_control(), " "))
}

/// A block whose fence is longer than any run of backticks in it.
pub(in crate::review) fn code_block(info: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{info}\n{code}\n{fence}")
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Parser, Tag};

    use super::*;

    proptest::proptest! {
        #[test]
        fn prose_renders_as_text_that_mentions_nobody(
            parts in proptest::collection::vec("@bob|&#64;bob|`|\\\\|<!--|<b>|!\\[x\\]\\(y\\)|\n\n|~~~|# | |a", 0..12),
        ) {
            let safe = prose(&parts.concat());
            let mut shown = String::new();
            for event in Parser::new(&safe) {
                match event {
                    Event::Text(text) | Event::Code(text) => shown.push_str(&text),
                    Event::Start(Tag::Paragraph) | Event::End(_) => {}
                    other => panic!("{other:?} in {safe}"),
                }
            }
            assert!(!shown.contains("@bob"), "{safe}");
        }
    }

    #[test]
    fn code_cannot_close_its_block() {
        assert_eq!(code_block("", "```\n@bob"), "````\n```\n@bob\n````");
    }
}
