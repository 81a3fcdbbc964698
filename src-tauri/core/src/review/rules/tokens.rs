//! Code as a flat list of tokens with matched brackets. Tree-sitter says what is a comment, a string or
//! a list of types; the rules then read tokens, which stay the same where a hunk or a macro has no tree.

use std::ops::{Range, RangeInclusive};

use super::{
    among,
    fragment::Fragment,
    literal,
    scopes::Scopes,
    syntax::{Syntax, walk},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    Text,
    Mark,
}

#[derive(Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub line: u32,
    pub start: usize,
    /// For a bracket, the index of its partner.
    partner: Option<usize>,
    /// The index of the bracket that this token stands in.
    pub inside: Option<usize>,
}

pub(super) struct Tokens<'a> {
    pub syntax: Syntax,
    pub source: &'a str,
    pub list: Vec<Token<'a>>,
    pub scopes: Scopes<'a>,
}

/// A run of tokens, by index.
pub(super) type Span = Range<usize>;

impl<'a> Tokens<'a> {
    /// `None` if the parser gave up.
    pub fn read(fragment: &'a Fragment, syntax: Syntax) -> Option<Self> {
        let source = fragment.text.as_str();
        let mut tokens = Self { syntax, source, list: Vec::new(), scopes: Scopes::default() };
        let tree = syntax.parse(source)?;
        let mut lexer = Lexer { tokens: &mut tokens, at: 0, line: fragment.first_line };
        walk(&tree, |node| {
            lexer.tokens.scopes.note(node, source);
            let kind = match node.kind() {
                _ if node.has_error() => return true,
                "comment" | "line_comment" | "block_comment" | "documentation_comment" | "jsx_text" => None,
                "text" | "php_tag" if syntax == Syntax::Php => None,
                "string"
                | "template_string"
                | "string_literal"
                | "raw_string_literal"
                | "interpreted_string_literal"
                | "multiline_string_literal"
                | "verbatim_string_literal"
                | "interpolated_string_expression"
                | "encapsed_string"
                | "heredoc"
                | "nowdoc"
                | "heredoc_body"
                    if node.is_named() =>
                {
                    Some(Kind::Text)
                }
                // Their commas and quotes would be misread.
                "type_arguments" | "type_argument_list" | "lambda_parameters" | "closure_parameters"
                | "regex" | "lifetime" | "label" | "char_literal" | "character_literal" | "rune_literal" => {
                    Some(Kind::Mark)
                }
                _ => return true,
            };
            lexer.read_up_to(node.start_byte());
            if lexer.at == node.start_byte() {
                lexer.take(kind, node.end_byte());
            }
            false
        });
        lexer.read_up_to(source.len());
        tokens.match_brackets();
        Some(tokens)
    }

    /// One expression, split without the parser.
    pub fn of_expression(source: &'a str, syntax: Syntax) -> Self {
        let mut tokens = Self { syntax, source, list: Vec::new(), scopes: Scopes::default() };
        Lexer { tokens: &mut tokens, at: 0, line: 1 }.read_up_to(source.len());
        tokens.match_brackets();
        tokens
    }

    fn match_brackets(&mut self) {
        let mut open: Vec<usize> = Vec::new();
        for at in 0..self.list.len() {
            self.list[at].inside = open.last().copied();
            match (open.last().map(|last| self.list[*last].text), self.list[at].text) {
                (_, "(" | "[" | "{") => open.push(at),
                (Some("("), ")") | (Some("["), "]") | (Some("{"), "}") => {
                    self.list[at].partner = open.pop();
                    if let Some(opening) = self.list[at].partner {
                        self.list[opening].partner = Some(at);
                    }
                }
                _ => {}
            }
        }
    }

    /// The token's text, or nothing past either end. `at.wrapping_sub(n)` therefore looks back safely.
    pub fn text(&self, at: usize) -> &'a str {
        self.list.get(at).map_or("", |token| token.text)
    }

    pub fn before(&self, at: usize, steps: usize) -> &'a str {
        self.text(at.wrapping_sub(steps))
    }

    pub fn is(&self, at: usize, kind: Kind) -> bool {
        self.list.get(at).is_some_and(|token| token.kind == kind)
    }

    pub fn partner(&self, at: usize) -> Option<usize> {
        self.list.get(at)?.partner
    }

    /// Whether the token directly follows the one before it, with no space.
    pub fn touches_previous(&self, at: usize) -> bool {
        at > 0 && self.list[at - 1].start + self.list[at - 1].text.len() == self.list[at].start
    }

    /// Whether a line ends before the token, and no backslash carries it on.
    pub fn starts_line(&self, at: usize) -> bool {
        let (Some(previous), Some(token)) = (self.list.get(at.wrapping_sub(1)), self.list.get(at)) else {
            return true;
        };
        let gap = &self.source[previous.start + previous.text.len()..token.start];
        gap.contains('\n') && !gap.trim_start().starts_with('\\')
    }

    /// The token after this one, or after the bracket that it opens.
    pub fn skip(&self, at: usize) -> usize {
        self.partner(at).unwrap_or(at).max(at) + 1
    }

    pub fn code(&self, span: &Span) -> &'a str {
        match &self.list[span.clone()] {
            [] => "",
            [first, .., last] | [first @ last] => &self.source[first.start..last.start + last.text.len()],
        }
    }

    pub fn lines(&self, span: &Span) -> RangeInclusive<u32> {
        let first = self.list[span.start].line;
        first..=first.saturating_add(self.code(span).matches('\n').count() as u32)
    }

    /// What stands between the commas of the bracket at `open`; `None` if it is never closed.
    pub fn arguments(&self, open: usize) -> Option<Vec<Span>> {
        let close = self.partner(open).filter(|close| *close > open)?;
        let (mut arguments, mut start, mut at) = (Vec::new(), open + 1, open + 1);
        while at < close {
            if self.text(at) == "," {
                arguments.push(start..at);
                start = at + 1;
            }
            at = self.skip(at);
        }
        arguments.push(start..close);
        arguments.retain(|argument| !argument.is_empty());
        Some(arguments)
    }

    /// The dotted name that ends at `last`, outermost first, passing over calls: `a.b(x).c` gives a, b, c.
    pub fn path_to(&self, last: usize) -> Vec<&'a str> {
        const LONGEST: usize = 8;
        let (mut path, mut at) = (Vec::new(), last);
        while self.is(at, Kind::Word) && path.len() < LONGEST {
            path.insert(0, self.text(at));
            if !among(". ?. ::", self.before(at, 1)) {
                break;
            }
            at = at.wrapping_sub(2);
            if self.text(at) == ")" {
                at = self.partner(at).unwrap_or(0).wrapping_sub(1);
            }
        }
        path
    }

    /// The name called by the bracket at `open`, a Rust macro's too.
    pub fn callee(&self, open: usize) -> Vec<&'a str> {
        self.path_to(open.wrapping_sub(if self.before(open, 1) == "!" { 2 } else { 1 }))
    }
}

/// Splits the text between the nodes that tree-sitter recognised.
struct Lexer<'t, 'a> {
    tokens: &'t mut Tokens<'a>,
    at: usize,
    line: u32,
}

impl Lexer<'_, '_> {
    /// Moves on to `end`, keeping what was passed as a token if it has a kind.
    fn take(&mut self, kind: Option<Kind>, end: usize) {
        let text = self.tokens.source.get(self.at..end).unwrap_or_default();
        // PHP's marks become the others' marks of the same meaning and length.
        let usual = match text {
            _ if self.tokens.syntax != Syntax::Php => text,
            "." => "+",
            ".=" => "+=",
            "->" => "?.",
            _ => text,
        };
        let token =
            |kind| Token { kind, text: usual, line: self.line, start: self.at, partner: None, inside: None };
        self.tokens.list.extend(kind.map(token));
        self.line = self.line.saturating_add(text.bytes().filter(|byte| *byte == b'\n').count() as u32);
        self.at = end;
    }

    /// Strings and comments turn up here only where the code does not parse, and may run past `end`.
    fn read_up_to(&mut self, end: usize) {
        let syntax = self.tokens.syntax;
        let has_slashes = !matches!(syntax, Syntax::Python | Syntax::Ruby);
        let line_comment = if has_slashes { "//" } else { "#" };
        while let Some(rest) = self.tokens.source.get(self.at..).filter(|_| self.at < end) {
            let Some(first) = rest.chars().next() else { return };
            let until = |stop: fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
            let (kind, length) = if first.is_whitespace() || first == '\\' {
                (None, first.len_utf8())
            } else if rest.starts_with(line_comment) {
                (None, until(|c| c == '\n'))
            } else if rest.starts_with("/*") && has_slashes {
                (None, rest.find("*/").map_or(rest.len(), |close| close + 2))
            } else if let Some(length) = literal::length(rest, syntax) {
                (Some(Kind::Text), length)
            } else if first.is_ascii_digit() {
                (Some(Kind::Number), until(|c| !c.is_ascii_alphanumeric() && c != '.' && c != '_'))
            } else if is_in_word(first) {
                (Some(Kind::Word), until(|c| !is_in_word(c)))
            } else {
                let marks = [
                    "...", "**", "+=", ":=", "==", "!=", "<=", ">=", "=>", "->", "::", "?.", "++", ".=",
                    "??", "&&", "||",
                ];
                let mark = marks.into_iter().find(|mark| rest.starts_with(mark));
                (Some(Kind::Mark), mark.map_or(first.len_utf8(), str::len))
            };
            self.take(kind, self.at + length);
        }
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}
