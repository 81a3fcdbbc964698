//! A string literal's extent and content: its text, and the expressions interpolated in it.

use super::{among, syntax::Syntax};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Piece {
    Text { text: String, line: u32 },
    Value(Value),
}

/// An expression that becomes part of a string.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Value {
    pub code: String,
    pub line: u32,
    /// Formatted as a number, as by `%d`.
    pub numeric: bool,
}

struct Opening<'a> {
    prefix: &'a str,
    quote: &'a str,
    /// The `#`s of a raw Rust string.
    fence: &'a str,
}

impl<'a> Opening<'a> {
    fn of(code: &'a str, syntax: Syntax) -> Option<Self> {
        let in_prefix =
            |byte: &u8| byte.is_ascii_alphabetic() || (syntax == Syntax::CSharp && b"$@".contains(byte));
        let letters = code.bytes().take(3).take_while(in_prefix).count();
        let (prefix, rest) = code.split_at(letters);
        let (fence, rest) =
            rest.split_at(if letters > 0 { rest.bytes().take_while(|b| *b == b'#').count() } else { 0 });
        let (quotes, prefixes): (&[&str], _) = match syntax {
            Syntax::Python => (&["\"\"\"", "'''", "\"", "'"], "r b u f t rb br fr rf"),
            Syntax::Java | Syntax::Kotlin => (&["\"\"\"", "\"", "'"], ""),
            Syntax::CSharp => (&["\"\"\"", "\"", "'"], "$ @ $@ @$ $$"),
            Syntax::Php | Syntax::Ruby => (&["\"", "'"], ""),
            Syntax::Rust => (&["\""], "r b c br cr"),
            _ => (&["\"", "'", "`"], ""),
        };
        let quote = quotes.iter().find(|quote| rest.starts_with(**quote))?;
        (prefix.is_empty() || among(prefixes, &prefix.to_lowercase())).then_some(Self {
            prefix,
            quote,
            fence,
        })
    }

    fn len(&self) -> usize {
        self.prefix.len() + self.fence.len() + self.quote.len()
    }

    fn is_raw(&self, syntax: Syntax) -> bool {
        self.prefix.contains(['r', 'R', '@']) || (syntax == Syntax::Go && self.quote == "`")
    }
}

/// The length of the literal that `code` starts with. One that may span lines and is never closed takes all.
pub(super) fn length(code: &str, syntax: Syntax) -> Option<usize> {
    let opening = Opening::of(code, syntax)?;
    let spans_lines = opening.quote.len() == 3
        || opening.quote == "`"
        || opening.prefix.contains('@')
        || matches!(syntax, Syntax::Rust | Syntax::Php);
    let closing = [opening.quote, opening.fence].concat();
    let mut at = opening.len();
    while let Some(rest) = code.as_bytes().get(at..).filter(|rest| !rest.is_empty()) {
        match rest[0] {
            _ if rest.starts_with(closing.as_bytes()) => return Some(at + closing.len()),
            b'\n' if !spans_lines => return Some(at),
            b'\\' if syntax == Syntax::Python || !opening.is_raw(syntax) => at += 2,
            _ => at += 1,
        }
    }
    Some(code.len())
}

/// How a literal marks the expressions in it.
#[derive(Clone, Copy, PartialEq)]
enum Marks {
    None,
    /// This, and a closing brace.
    Braces(&'static str),
    /// `${expression}` or `$name`.
    Kotlin,
    /// `{$expression}`, `$name`, `$name->field` or `$name[key]`.
    Php,
}

impl Marks {
    /// The expression that `text` starts with, and its length with the marks.
    fn value(self, text: &str) -> Option<(&str, usize)> {
        let braced = |opening: usize| {
            let end = opening + closing_brace(&text[opening..]);
            Some((text[opening..end].trim(), (end + 1).min(text.len())))
        };
        let name_end = |from: usize| {
            let rest = &text[from..];
            let length = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            rest.starts_with(|c: char| c.is_alphabetic() || c == '_').then_some(from + length)
        };
        match self {
            Self::Braces(mark) if text.starts_with(mark) => braced(mark.len()),
            Self::Kotlin if text.starts_with("${") => braced(2),
            Self::Kotlin if text.starts_with('$') => name_end(1).map(|end| (&text[1..end], end)),
            Self::Php if text.starts_with("{$") => braced(1),
            Self::Php if text.starts_with('$') => {
                let name = name_end(1)?;
                let end = match &text[name..] {
                    rest if rest.starts_with("->") => name_end(name + 2),
                    rest if rest.starts_with('[') => rest.find(']').map(|close| name + close + 1),
                    _ => None,
                };
                Some((&text[..end.unwrap_or(name)], end.unwrap_or(name)))
            }
            _ => None,
        }
    }
}

/// The content of the literal `code`, which starts on `line`. Line breaks stay as in the source.
pub(super) fn pieces(code: &str, line: u32, syntax: Syntax) -> Vec<Piece> {
    let Some(opening) = Opening::of(code, syntax) else { return unquoted(code, line, syntax) };
    let body = &code[opening.len()..];
    let body = body.strip_suffix(&[opening.quote, opening.fence].concat()).unwrap_or(body);
    let marks = match syntax {
        Syntax::Python if opening.prefix.contains(['f', 'F']) => Marks::Braces("{"),
        Syntax::CSharp if opening.prefix.matches('$').count() == 1 => Marks::Braces("{"),
        Syntax::Ruby if opening.quote == "\"" => Marks::Braces("#{"),
        Syntax::Php if opening.quote == "\"" => Marks::Php,
        Syntax::Kotlin => Marks::Kotlin,
        _ if syntax.is_script() && opening.quote == "`" => Marks::Braces("${"),
        _ => Marks::None,
    };
    split(body, line, marks, opening.is_raw(syntax))
}

/// A here-document, or Ruby's `%Q(…)`.
fn unquoted(code: &str, line: u32, syntax: Syntax) -> Vec<Piece> {
    let without_end = code.rsplit_once('\n').map_or(code, |(body, _)| body);
    match (syntax, code.strip_prefix('%')) {
        (Syntax::Php, _) => {
            let (opening, body) = without_end.split_once('\n').unwrap_or_default();
            split(
                body,
                line.saturating_add(1),
                if opening.contains('\'') { Marks::None } else { Marks::Php },
                false,
            )
        }
        (Syntax::Ruby, Some(rest)) => {
            let mut body = rest.trim_start_matches(['Q', 'q']).chars();
            let _delimiters = (body.next(), body.next_back());
            split(
                body.as_str(),
                line,
                if rest.starts_with('q') { Marks::None } else { Marks::Braces("#{") },
                false,
            )
        }
        (Syntax::Ruby, None) => split(without_end, line, Marks::Braces("#{"), false),
        _ => Vec::new(),
    }
}

fn split(mut rest: &str, mut line: u32, marks: Marks, is_raw: bool) -> Vec<Piece> {
    let (mut pieces, mut text, mut text_line) = (Vec::new(), String::new(), line);
    while let Some(first) = rest.chars().next() {
        let mut taken = first.len_utf8();
        if marks == Marks::Braces("{") && (rest.starts_with("{{") || rest.starts_with("}}")) {
            text.push(first);
            taken = 2;
        } else if let Some((code, length)) = marks.value(rest) {
            pieces.push(Piece::Text { text: std::mem::take(&mut text), line: text_line });
            pieces.push(Piece::Value(Value { code: code.to_owned(), line, numeric: code.ends_with(":d") }));
            line = line.saturating_add(rest[..length].matches('\n').count() as u32);
            text_line = line;
            taken = length;
        } else if let Some(escaped) = rest.chars().nth(1).filter(|_| first == '\\' && !is_raw) {
            text.push(if matches!(escaped, 'n' | 't' | 'r') { ' ' } else { escaped });
            line = line.saturating_add(u32::from(escaped == '\n'));
            taken += escaped.len_utf8();
        } else {
            text.push(first);
            line = line.saturating_add(u32::from(first == '\n'));
        }
        rest = &rest[taken..];
    }
    pieces.push(Piece::Text { text, line: text_line });
    pieces
}

/// Reads `${name}` in the text as a value, as a template engine will.
pub(super) fn dollar_braces(text: &str, line: u32) -> Vec<Piece> {
    split(text, line, Marks::Braces("${"), true)
}

pub(super) fn values(pieces: &[Piece]) -> impl Iterator<Item = &Value> {
    pieces.iter().filter_map(|piece| if let Piece::Value(value) = piece { Some(value) } else { None })
}

fn closing_brace(code: &str) -> usize {
    let mut depth = 0;
    let closes = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth < 0
    };
    code.find(closes).unwrap_or(code.len())
}

/// All the text, with `stand_in` for each value.
pub(super) fn flatten(pieces: &[Piece], stand_in: &str) -> String {
    pieces.iter().map(|piece| if let Piece::Text { text, .. } = piece { text } else { stand_in }).collect()
}
