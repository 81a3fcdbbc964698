//! Works out the string that an expression builds, as text and spliced values: by `+`, interpolation,
//! `%`, a format call or a chain of `append`s.

use std::collections::HashMap;

use super::{
    among,
    literal::{self, Piece, Value},
    placeholders::{self, Takes},
    syntax::Syntax,
    tokens::{Kind, Span, Tokens},
};

const MAX_DEPTH: usize = 8;
const MAX_PIECES: usize = 400;
/// A longer constant is data, not a query or a message.
const MAX_CONSTANT_BYTES: usize = 4000;
const APPENDERS: &str = "append concat push_str WriteString Append AppendLine";
/// Calls that leave the text as it is, for our purposes.
const KEEPERS: &str = "to_string to_owned into as_str strip trim toString stripIndent trimIndent trimMargin";
pub(super) const KEYWORDS: &str = "return await yield else in if not and or case throw raise new assert echo";

pub(super) struct Strings<'t, 'a> {
    tokens: &'t Tokens<'a>,
    /// For each name, the tokens at which it is assigned, and the text if it is assigned only text.
    assigned: HashMap<&'a str, Vec<(usize, Option<String>)>>,
}

pub(super) struct Built {
    pub pieces: Vec<Piece>,
    /// The token after the expression.
    pub end: usize,
}

impl<'t, 'a> Strings<'t, 'a> {
    pub fn new(tokens: &'t Tokens<'a>) -> Self {
        let mut strings = Self { tokens, assigned: HashMap::new() };
        for at in 1..tokens.list.len() {
            let name = match (tokens.before(at, 2), tokens.before(at, 1)) {
                _ if !matches!(tokens.text(at), "=" | ":=" | "+=") => continue,
                (":", "str" | "string") => tokens.before(at, 3),
                ("&", "str") => tokens.before(at, 4),
                (_, name) => name,
            };
            // A keyword argument or a parameter's default is no assignment.
            if tokens.syntax != Syntax::Go
                && tokens.list[at].inside.is_some_and(|open| tokens.text(open) == "(")
            {
                continue;
            }
            let text = strings.constant(at + 1).filter(|_| tokens.text(at) != "+=");
            strings.assigned.entry(name).or_default().push((at, text));
        }
        strings
    }

    fn constant(&self, at: usize) -> Option<String> {
        let built = self.build(at)?;
        let goes_on = among("if or and ? ?? | || && % .", self.tokens.text(built.end));
        let text = literal::flatten(&built.pieces, "\0");
        (!goes_on && !text.contains('\0') && text.len() <= MAX_CONSTANT_BYTES).then_some(text)
    }

    /// The text that `name` holds at token `at`, if it is only ever given text.
    pub fn value_of(&self, name: &str, at: usize) -> Option<&str> {
        let assignments = self.assigned.get(name).filter(|all| all.len() <= 16)?;
        let latest = assignments.iter().rfind(|(place, _)| *place < at)?;
        let is_parameter = || self.tokens.scopes.parameter(name, self.tokens.list[at].start).is_some();
        latest.1.as_deref().filter(|_| assignments.iter().all(|(_, text)| text.is_some()) && !is_parameter())
    }

    /// The expression that starts at `at`, if there is text in it.
    pub fn build(&self, at: usize) -> Option<Built> {
        self.sum(at, 0).filter(|built| has_text(&built.pieces))
    }

    fn sum(&self, at: usize, depth: usize) -> Option<Built> {
        let mut built = self.operand(at, depth)?;
        while self.tokens.text(built.end) == "+" && built.pieces.len() < MAX_PIECES {
            let Some(next) = self.operand(built.end + 1, depth) else { break };
            built.pieces.extend(next.pieces);
            built.end = next.end;
        }
        Some(built)
    }

    fn argument(&self, span: &Span, depth: usize) -> Vec<Piece> {
        let whole =
            self.sum(span.start, depth + 1).filter(|built| built.end == span.end && has_text(&built.pieces));
        whole.map_or_else(|| vec![self.value(span)], |built| built.pieces)
    }

    fn value(&self, span: &Span) -> Piece {
        let code = self.tokens.code(span).chars().take(200).collect();
        Piece::Value(Value { code, line: self.tokens.list[span.start].line, numeric: false })
    }

    fn operand(&self, start: usize, depth: usize) -> Option<Built> {
        let tokens = self.tokens;
        let start = start + usize::from(among("& * new await", tokens.text(start)));
        let token = tokens.list.get(start).filter(|_| depth <= MAX_DEPTH)?;
        let mut end = start + 1;
        let mut pieces = match token.kind {
            Kind::Text => {
                let mut pieces = literal::pieces(token.text, token.line, tokens.syntax);
                let adjoins = |next: usize| match tokens.syntax {
                    Syntax::Python => token.inside.is_some() || !tokens.starts_line(next),
                    Syntax::Ruby => !tokens.starts_line(next),
                    _ => false,
                };
                while tokens.is(end, Kind::Text) && adjoins(end) {
                    pieces.extend(literal::pieces(tokens.text(end), tokens.list[end].line, tokens.syntax));
                    end += 1;
                }
                pieces
            }
            Kind::Number => vec![Piece::Text { text: token.text.to_owned(), line: token.line }],
            Kind::Word if among(KEYWORDS, token.text) => return None,
            Kind::Word => {
                let known = self.value_of(token.text, start);
                known
                    .map(|text| Piece::Text { text: text.replace('\n', " "), line: token.line })
                    .into_iter()
                    .collect()
            }
            Kind::Mark if is_cast(tokens, start) => {
                end = self.operand(start + 3, depth + 1)?.end;
                Vec::new()
            }
            Kind::Mark if token.text == "(" => {
                end = tokens.partner(start)? + 1;
                let inner = self.sum(start + 1, depth + 1).filter(|inner| inner.end + 1 == end);
                inner.map(|inner| inner.pieces).filter(|pieces| has_text(pieces)).unwrap_or_default()
            }
            Kind::Mark => return None,
        };
        // Empty `pieces` stand for a value whose text is unknown.
        loop {
            let same_line = tokens.list.get(end).is_some_and(|next| next.line == tokens.list[end - 1].line);
            match tokens.text(end) {
                "." | "?." | "::" if tokens.is(end + 1, Kind::Word) => {
                    end += 2;
                    if tokens.text(end) != "(" {
                        pieces.clear();
                    }
                }
                "!" if same_line => end += 1,
                "(" | "[" if same_line => {
                    let Some(close) = tokens.partner(end) else { break };
                    pieces = self.call(pieces, end, depth).unwrap_or_default();
                    end = close + 1;
                }
                "%" if matches!(tokens.syntax, Syntax::Python | Syntax::Ruby) && !pieces.is_empty() => {
                    let dictionary = tokens
                        .partner(end + 1)
                        .filter(|_| among("{ [", tokens.text(end + 1)))
                        .map(|close| close + 1);
                    let Some(right_end) = dictionary.or_else(|| Some(self.operand(end + 1, depth + 1)?.end))
                    else {
                        break;
                    };
                    let listed = tokens.arguments(end + 1).filter(|_| among("( [", tokens.text(end + 1)));
                    let arguments = listed.unwrap_or_else(|| std::iter::once(end + 1..right_end).collect());
                    pieces = self.fill(pieces, true, &arguments, depth);
                    end = right_end;
                }
                _ => break,
            }
        }
        if pieces.is_empty() {
            pieces.push(self.value(&(start..end)));
        }
        Some(Built { pieces, end })
    }

    /// The text after a call on `receiver`, where the call is one that builds strings.
    fn call(&self, mut receiver: Vec<Piece>, open: usize, depth: usize) -> Option<Vec<Piece>> {
        let tokens = self.tokens;
        let callee = tokens.callee(open);
        let formats = |arguments: &[Span], percent: bool| {
            let (template, rest) = arguments.split_first()?;
            let template = self.argument(template, depth);
            has_text(&template).then(|| self.fill(template, percent, rest, depth))
        };
        match callee[..] {
            [.., "format" | "formatted"] if !receiver.is_empty() => {
                let percent = matches!(tokens.syntax, Syntax::Java | Syntax::Kotlin);
                Some(self.fill(receiver, percent, &tokens.arguments(open)?, depth))
            }
            [.., "fmt", "Sprintf"] | [.., "String" | "util", "format"] | [.., "sprintf"] => {
                formats(&tokens.arguments(open)?, true)
            }
            ["format"] if tokens.syntax == Syntax::Ruby => formats(&tokens.arguments(open)?, true),
            [.., "MessageFormat", "format"] | [.., "String" | "string", "Format"] | [.., "AppendFormat"] => {
                formats(&tokens.arguments(open)?, false)
            }
            [.., "format"] if tokens.syntax == Syntax::Rust => formats(&tokens.arguments(open)?, false),
            [.., "fmt", "Fprintf"] => formats(tokens.arguments(open)?.get(1..)?, true),
            ["write" | "writeln"] if tokens.syntax == Syntax::Rust => {
                formats(tokens.arguments(open)?.get(1..)?, false)
            }
            [.., "String", "from"] | [.., "StringBuilder" | "StringBuffer" | "dedent"] => {
                Some(self.argument(tokens.arguments(open)?.first()?, depth))
            }
            [.., name]
                if among(APPENDERS, name) && receiver.len() < MAX_PIECES && tokens.syntax != Syntax::Go =>
            {
                receiver.extend(tokens.arguments(open)?.iter().flat_map(|span| self.argument(span, depth)));
                Some(receiver)
            }
            [.., "replace" | "replaceAll"] if has_text(&receiver) => {
                let [mark, replacement] = &tokens.arguments(open)?[..] else { return None };
                let mark = literal::flatten(&self.argument(mark, depth), "\0");
                replaced(receiver, &mark, &self.argument(replacement, depth))
            }
            [.., name] if among(KEEPERS, name) => Some(receiver),
            _ => None,
        }
    }

    /// Puts the arguments in the place of the template's placeholders.
    fn fill(&self, template: Vec<Piece>, percent: bool, arguments: &[Span], depth: usize) -> Vec<Piece> {
        let tokens = self.tokens;
        let (mut filled, mut next) = (Vec::new(), 0);
        for piece in template {
            let Piece::Text { text, mut line } = piece else {
                filled.push(piece);
                continue;
            };
            let found = if percent {
                placeholders::percent(&text, tokens.syntax)
            } else {
                placeholders::braces(&text)
            };
            let mut from = 0;
            for placeholder in found {
                let before = &text[from..placeholder.at.start];
                filled.push(Piece::Text { text: before.to_owned(), line });
                line = line.saturating_add(before.matches('\n').count() as u32);
                from = placeholder.at.end;
                let (argument, name) = match placeholder.takes {
                    Takes::Next(count) => {
                        next += count;
                        (arguments.get(next - 1).or(arguments.last()).cloned(), "")
                    }
                    Takes::Index(index) => (arguments.get(index).cloned(), ""),
                    Takes::Name(name) => {
                        let named = |span: &&Span| tokens.text(span.start) == name && span.len() > 2;
                        // Python's `%` takes its names from one mapping.
                        let mapping = arguments.first().filter(|span| percent && span.len() == 1).cloned();
                        (arguments.iter().find(named).map(|span| span.start + 2..span.end).or(mapping), name)
                    }
                };
                let unlisted = || vec![Piece::Value(Value { code: name.to_owned(), line, numeric: false })];
                filled.extend(
                    argument.map_or_else(unlisted, |span| self.argument(&span, depth)).into_iter().map(
                        |piece| match piece {
                            Piece::Value(value) => {
                                Piece::Value(Value { line, numeric: placeholder.numeric, ..value })
                            }
                            text => text,
                        },
                    ),
                );
            }
            filled.push(Piece::Text { text: text[from..].to_owned(), line });
        }
        filled
    }
}

fn replaced(template: Vec<Piece>, mark: &str, replacement: &[Piece]) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    for piece in template {
        let Piece::Text { text, line } = &piece else {
            pieces.push(piece);
            continue;
        };
        for (index, part) in text.split(mark).enumerate() {
            pieces.extend(replacement.iter().filter(|_| index > 0).cloned());
            pieces.push(Piece::Text { text: part.to_owned(), line: *line });
            if pieces.len() > MAX_PIECES {
                return None;
            }
        }
    }
    Some(pieces)
}

/// As in `(int) $id`.
pub(super) fn is_cast(tokens: &Tokens, at: usize) -> bool {
    matches!(tokens.syntax, Syntax::Php | Syntax::Java | Syntax::CSharp)
        && (tokens.text(at), tokens.text(at + 2)) == ("(", ")")
        && tokens.is(at + 1, Kind::Word)
        && tokens.is(at + 3, Kind::Word)
        && !tokens.is(at.wrapping_sub(1), Kind::Word)
}

fn has_text(pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| matches!(piece, Piece::Text { .. }))
}
