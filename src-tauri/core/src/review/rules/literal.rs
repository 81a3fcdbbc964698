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
        let letters = code.bytes().take(3).take_while(u8::is_ascii_alphabetic).count();
        let (prefix, rest) = code.split_at(letters);
        let (fence, rest) =
            rest.split_at(if letters > 0 { rest.bytes().take_while(|b| *b == b'#').count() } else { 0 });
        let (quotes, prefixes): (&[&str], _) = match syntax {
            Syntax::Python => (&["\"\"\"", "'''", "\"", "'"], "r b u f t rb br fr rf"),
            Syntax::Java => (&["\"\"\"", "\"", "'"], ""),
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
        self.prefix.contains(['r', 'R']) || (syntax == Syntax::Go && self.quote == "`")
    }
}

/// The length of the literal that `code` starts with. One that may span lines and is never closed takes all.
pub(super) fn length(code: &str, syntax: Syntax) -> Option<usize> {
    let opening = Opening::of(code, syntax)?;
    let spans_lines = opening.quote.len() == 3 || opening.quote == "`" || syntax == Syntax::Rust;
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

/// The content of the literal `code`, which starts on `line`. Line breaks stay as in the source.
pub(super) fn pieces(code: &str, mut line: u32, syntax: Syntax) -> Vec<Piece> {
    let Some(opening) = Opening::of(code, syntax) else { return Vec::new() };
    let body = &code[opening.len()..];
    let mut rest = body.strip_suffix(&[opening.quote, opening.fence].concat()).unwrap_or(body);
    let opens_value = match syntax {
        Syntax::Python if opening.prefix.contains(['f', 'F']) => Some("{"),
        _ if syntax.is_script() && opening.quote == "`" => Some("${"),
        _ => None,
    };
    let (mut pieces, mut text, mut text_line) = (Vec::new(), String::new(), line);
    while let Some(first) = rest.chars().next() {
        let mut taken = first.len_utf8();
        if opens_value == Some("{") && (rest.starts_with("{{") || rest.starts_with("}}")) {
            text.push(first);
            taken = 2;
        } else if let Some(inner) = opens_value.and_then(|mark| rest.strip_prefix(mark)) {
            let end = closing_brace(inner);
            let code = inner[..end].trim();
            pieces.push(Piece::Text { text: std::mem::take(&mut text), line: text_line });
            pieces.push(Piece::Value(Value { code: code.to_owned(), line, numeric: code.ends_with(":d") }));
            line = line.saturating_add(inner[..end].matches('\n').count() as u32);
            text_line = line;
            taken = (rest.len() - inner.len() + end + 1).min(rest.len());
        } else if let Some(escaped) = rest.chars().nth(1).filter(|_| first == '\\' && !opening.is_raw(syntax))
        {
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
pub(super) fn dollar_braces(text: &[Piece], line: u32) -> Vec<Piece> {
    pieces(&format!("`{}`", flatten(text, "")), line, Syntax::JavaScript)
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
