//! A memo's text as Markdown that shows it literally, and back.

use super::markdown::{ALARM, starts_like_an_item};

/// One line of a memo. Signs that take no backslash in Markdown become character references.
pub(super) fn escape(line: &str) -> String {
    let chars: Vec<char> = line.chars().collect();
    let first = chars.iter().take_while(|c| c.is_whitespace()).count();
    let marker = first + chars[first..].iter().take_while(|c| c.is_ascii_digit()).count();
    let looks_like_an_item = starts_like_an_item(line.trim());
    let mut escaped = String::with_capacity(line.len());
    for (index, &c) in chars.iter().enumerate() {
        let is_word = |index: Option<usize>| {
            index.and_then(|index| chars.get(index)).is_some_and(|c| c.is_alphanumeric())
        };
        let is_markup = match c {
            '*' | '`' | '~' | '[' | '<' | '|' => true,
            '_' => !(is_word(index.checked_sub(1)) && is_word(Some(index + 1))),
            '\\' => !is_word(Some(index + 1)),
            '&' => {
                chars[index + 1..].iter().take(33).find(|c| !c.is_ascii_alphanumeric() && **c != '#')
                    == Some(&';')
            }
            '-' | '+' | '#' | '>' | '=' => index == first,
            _ => false,
        };
        let opens_item = index == marker && looks_like_an_item;
        if c == ALARM
            || (c.is_whitespace() && index + 1 == chars.len())
            || (c.is_control() && c != '\t')
            || (index == first && c == '\\')
            || (opens_item && !c.is_ascii())
        {
            escaped.push_str(&format!("&#{};", u32::from(c)));
        } else {
            escaped.extend((is_markup || opens_item).then_some('\\').into_iter().chain([c]));
        }
    }
    escaped
}

/// Undoes backslashes and numeric references outside code. Other markup stays as it was typed.
pub(super) fn unescape(text: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = rest.find(['\\', '&', '`']) {
        plain.push_str(&rest[..at]);
        rest = &rest[at..];
        let length = match escaped(rest) {
            Some((c, length)) => {
                plain.push(c);
                length
            }
            None => {
                let length = code_span(rest).unwrap_or(1);
                plain.push_str(&rest[..length]);
                length
            }
        };
        rest = &rest[length..];
    }
    plain + rest
}

/// The character that `text` starts with in escaped form, and the length of that.
fn escaped(text: &str) -> Option<(char, usize)> {
    if let Some(rest) = text.strip_prefix("&#") {
        let digits = rest.bytes().take(8).position(|byte| byte == b';')?;
        return Some((char::from_u32(rest[..digits].parse().ok()?)?, digits + 3));
    }
    let rest = text.strip_prefix('\\')?;
    let c = rest.chars().next().filter(char::is_ascii_punctuation)?;
    // `\\server\share` is a path that somebody typed.
    (!(c == '\\' && rest[1..].starts_with(char::is_alphanumeric))).then_some((c, 2))
}

/// The length of the code that `text` starts with, or else of its backticks.
fn code_span(text: &str) -> Option<usize> {
    let ticks = Some(text.bytes().take_while(|byte| *byte == b'`').count()).filter(|ticks| *ticks > 0)?;
    Some(text[ticks..].find(&text[..ticks]).map_or(ticks, |length| length + 2 * ticks))
}
