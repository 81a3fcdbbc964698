//! The origin of one expression: the worst of the operands that can end up in its text.

use super::{
    bindings, names,
    text::is_upper,
    trace::{Origin, Tracer},
};
use crate::review::rules::{
    among,
    frameworks::{Role, has_role},
    has_word,
    literal::{self, Piece},
    placeholders::{self, Takes},
    splice::is_cast,
    syntax::Syntax,
    tokens::{Kind, Span, Tokens},
};

/// Calls that hand each item of their receiver to a function.
pub(super) const ITERATORS: &str = "map each select collect join";
const NOT_VALUES: &str = "await new return range mut or and not else true false null nil None True False \
                          undefined typeof function lambda";
const DEEPEST: usize = 12;

type Locals<'l> = [(&'l str, Origin)];

pub(super) struct Expression<'e, 't, 'a> {
    pub tracer: &'e Tracer<'t, 'a>,
    pub tokens: &'e Tokens<'e>,
    /// The token of the file at which its names are looked up.
    pub at: usize,
}

impl Expression<'_, '_, '_> {
    pub fn origin(&self, span: Span, locals: &Locals) -> Origin {
        let tokens = self.tokens;
        let depth =
            std::iter::successors(Some(span.start), |at| tokens.list.get(*at)?.inside).take(DEEPEST + 1);
        if depth.count() > DEEPEST {
            return Origin::Unknown;
        }
        let outer: Vec<usize> = std::iter::successors(Some(span.start), |at| Some(tokens.skip(*at)))
            .take_while(|at| *at < span.end)
            .collect();
        let find = |marks: &str| outer.iter().copied().find(|at| among(marks, tokens.text(*at)));
        if let Some(keyword) = find("for").filter(|at| *at > span.start && locals.len() < DEEPEST) {
            let source = bindings::looped_over(tokens, keyword + 1).unwrap_or_default();
            let item = self
                .origin(source.start..source.end.min(span.end), &[locals, &[("", Origin::Safe)]].concat());
            let bound = (keyword + 1..source.start).map(|at| (tokens.text(at), item));
            return self
                .origin(span.start..keyword, &bound.chain(locals.iter().copied()).collect::<Vec<_>>());
        }
        // The condition of `a ? b : c` is not part of the result.
        let is_choice =
            |at: &usize| find(":").is_some_and(|colon| colon > at + 1) && tokens.syntax != Syntax::Rust;
        let mut at = find("?").filter(is_choice).map_or(span.start, |mark| mark + 1);
        let (mut worst, mut after_operand) = (Origin::Safe, false);
        while at < span.end {
            let text = tokens.text(at);
            let is_arithmetic = after_operand && among("- * / == != <= >=", text);
            if is_arithmetic
                || (text == "as" && names::Type::of(&[tokens.text(at + 1)], |_| false) == names::Type::Closed)
            {
                return Origin::Safe;
            }
            let skip_to =
                |marks: &str| outer.iter().copied().find(|it| *it > at && among(marks, tokens.text(*it)));
            (at, after_operand) = match text {
                "if" | "match" => (skip_to("else {").unwrap_or(span.end), false),
                // A cast's type, a conversion or a format.
                "as" => (at + 2, true),
                "!" | ":" if after_operand && tokens.syntax == Syntax::Python && span.start == 0 => break,
                // A symbol, and a key or a keyword argument's name.
                ":" if tokens.syntax == Syntax::Ruby && !after_operand => (at + 2, true),
                _ if tokens.text(at + 1) == "="
                    || (tokens.text(at + 1) == ":" && among("{ ,", tokens.before(at, 1))) =>
                {
                    (at + 2, false)
                }
                _ if among(NOT_VALUES, text) || (tokens.is(at, Kind::Mark) && !among("( [ {", text)) => {
                    (at + 1, false)
                }
                _ => {
                    let is_closed =
                        is_cast(tokens, at) && names::makes_safe(tokens.text(at + 1), true, tokens.syntax);
                    let (origin, end) = self.operand(if is_cast(tokens, at) { at + 3 } else { at }, locals);
                    worst = if is_closed { worst } else { worst.max(origin) };
                    (end, true)
                }
            };
        }
        worst
    }

    fn inside(&self, open: usize, locals: &Locals) -> Origin {
        let Some(close) = self.tokens.partner(open) else { return Origin::Unknown };
        if (open..close).any(|at| self.tokens.text(at) == "for") {
            return self.origin(open + 1..close, locals);
        }
        let parts = self.tokens.arguments(open).unwrap_or_default();
        parts.into_iter().map(|part| self.origin(part, locals)).max().unwrap_or(Origin::Safe)
    }

    /// A name or a literal with the members, calls and indexes that follow it; and the token after them.
    fn operand(&self, start: usize, locals: &Locals) -> (Origin, usize) {
        let (tokens, syntax) = (self.tokens, self.tokens.syntax);
        let arguments_of = |name: usize| {
            let open = name + 1 + usize::from(tokens.text(name + 1) == "!");
            // Kotlin puts the function after the other arguments.
            let is_trailed = syntax == Syntax::Kotlin
                && tokens.text(open) == "("
                && tokens.text(tokens.skip(open)) == "{"
                && has_word(tokens.text(name), ITERATORS);
            let open = if is_trailed { tokens.skip(open) } else { open };
            let is_block = tokens.text(open) == "{" && matches!(syntax, Syntax::Ruby | Syntax::Kotlin);
            (tokens.text(open) == "(" || is_block).then_some(open)
        };
        let (mut path, mut at) = (Vec::<&str>::new(), tokens.skip(start));
        let mut origin = match tokens.list[start].kind {
            Kind::Text => self.literal(start, locals),
            Kind::Number => Origin::Safe,
            Kind::Mark => self.inside(start, locals),
            Kind::Word => {
                at = start;
                Origin::Safe
            }
        };
        // Whether the last name says that the value is a part of the schema or of a query.
        let mut is_sql_part = false;
        loop {
            let is_root = at == start;
            if tokens.text(at) == "[" || (among("? !", tokens.text(at)) && among(". ?.", tokens.text(at + 1)))
            {
                let key = tokens.text(at + 1 + usize::from(tokens.text(at + 1) == ":"));
                is_sql_part |= tokens.text(at) == "["
                    && !tokens.is(at + 1, Kind::Word)
                    && names::is_sql_part(key, syntax);
                at = tokens.skip(at);
                continue;
            }
            let word = if is_root { at } else { at + 1 };
            if !(is_root || (among(". ?. ::", tokens.text(at)) && tokens.is(word, Kind::Word))) {
                break;
            }
            let (name, call) = (tokens.text(word), arguments_of(word));
            at = call.map_or(word + 1, |open| tokens.skip(open));
            let was_request = has_role(syntax, Role::Request, &path);
            path.push(name);
            // Ruby calls need no brackets.
            let is_call = call.is_some() || (syntax == Syntax::Ruby && !is_root);
            origin = match call {
                _ if !was_request && has_role(syntax, Role::Request, &path) && !self.is_ruby_local(name) => {
                    Origin::Request
                }
                _ if (is_call || !is_root) && names::makes_safe(name, is_call, syntax) => Origin::Safe,
                Some(open) => self.call(name, open, origin, locals),
                None if is_root => self.root(word, locals),
                None if origin == Origin::Request => origin,
                None if names::is_record_id(name, syntax) => Origin::Safe,
                None if is_upper(name) || names::is_made_safe(name) || self.tracer.is_closed_field(name) => {
                    Origin::Safe
                }
                None => origin,
            };
            let passes_on =
                (is_call && names::carries(name)) || among("name value", &name.to_ascii_lowercase());
            if !passes_on {
                is_sql_part = names::is_sql_part(name, syntax);
            }
        }
        (if is_sql_part && origin != Origin::Request { Origin::Safe } else { origin }, at)
    }

    /// `params` is a request's only where it is the controller's method.
    fn is_ruby_local(&self, name: &str) -> bool {
        let file = self.tracer.tokens;
        file.syntax == Syntax::Ruby && file.scopes.parameter(name, file.list[self.at].start).is_some()
    }

    fn root(&self, at: usize, locals: &Locals) -> Origin {
        let (tokens, name) = (self.tokens, self.tokens.text(at));
        if let Some((_, origin)) = locals.iter().find(|(local, _)| *local == name) {
            // Not `n`, which here is more often a name than a number.
            return if names::is_made_safe(name) && name != "n" { Origin::Safe } else { *origin };
        }
        let member = if among(". ?. ::", tokens.text(at + 1)) { tokens.text(at + 2) } else { "" };
        if tokens.text(at + 1) == "::" || among("strings fmt json util", name) && !member.is_empty() {
            return Origin::Safe;
        }
        // An enumeration gives its text through one of these.
        let whole = member.is_empty()
            || among("value as_str to_string toString ToString", member)
            || (member == "name" && tokens.text(at + 3) == "(");
        let is_field = tokens.before(at, 1) == "@";
        match if is_field { Origin::Unknown } else { self.tracer.variable(name, self.at, whole) } {
            Origin::Unknown | Origin::Field if names::is_made_safe(name) => Origin::Safe,
            Origin::Unknown if names::is_record_id(name, tokens.syntax) => Origin::Safe,
            Origin::Unknown if whole && self.tracer.is_closed_field(name) => Origin::Safe,
            origin => origin,
        }
    }

    fn call(&self, name: &str, open: usize, receiver: Origin, locals: &Locals) -> Origin {
        let tokens = self.tokens;
        let close = tokens.partner(open).unwrap_or(open);
        let arrow = (open + 1..close)
            .rfind(|at| among("=> -> |", tokens.text(*at)) && tokens.list[*at].inside == Some(open));
        let has_function = arrow.is_some() || tokens.text(open) == "{" || tokens.text(open + 1) == "function";
        if has_word(name, ITERATORS) && has_function {
            let body =
                arrow.or_else(|| (open..close).find(|at| tokens.text(*at) == "return")).unwrap_or(open) + 1;
            let bound = (open + 1..body).map(|at| tokens.text(at)).chain(["it"]).map(|name| (name, receiver));
            let end = tokens.list.get(body).and_then(|token| tokens.partner(token.inside?)).unwrap_or(close);
            return self.origin(body..end, &bound.chain(locals.iter().copied()).collect::<Vec<_>>());
        }
        let is_getter = has_word(name, "get") || (close == open + 1 && matches!(receiver, Origin::Field));
        match () {
            () if among("map array_map", name)
                && (open..close).any(|at| {
                    names::makes_safe(tokens.text(at).trim_matches(['"', '\'']), true, tokens.syntax)
                }) =>
            {
                Origin::Safe
            }
            () if (open..close)
                .any(|at| among("FILTER_VALIDATE_INT FILTER_VALIDATE_FLOAT", tokens.text(at))) =>
            {
                Origin::Safe
            }
            () if has_word(name, "get fetch")
                && receiver == Origin::Safe
                && tokens.before(open, 2) == "." =>
            {
                receiver
            }
            () if has_function || has_word(name, "split") && receiver != Origin::Safe => receiver,
            () if names::carries(name) || name == "map" || name == "append" => {
                receiver.max(self.inside(open, locals))
            }
            () if receiver == Origin::Request || (is_getter && receiver != Origin::Safe) => receiver,
            () if name == "make" || has_word(name, "new builder") && close == open + 1 => Origin::Safe,
            () => Origin::Unknown,
        }
    }

    fn literal(&self, at: usize, locals: &Locals) -> Origin {
        let text = self.tokens.text(at);
        let pieces = literal::pieces(text, 1, self.tokens.syntax);
        let spliced = pieces.windows(2).filter_map(|pair| match pair {
            [Piece::Text { text, .. }, Piece::Value(value)]
                if !value.numeric && !text.ends_with(['$', ':', '@']) =>
            {
                Some(value.code.as_str())
            }
            _ => None,
        });
        let captures =
            if self.tokens.syntax == Syntax::Rust { placeholders::braces(text) } else { Vec::new() };
        let captured = captures
            .iter()
            .filter_map(|one| if let Takes::Name(name) = one.takes { Some(name) } else { None });
        spliced
            .chain(captured)
            .map(|code| self.tracer.follow(code, self.at, locals))
            .max()
            .unwrap_or(Origin::Safe)
    }
}
