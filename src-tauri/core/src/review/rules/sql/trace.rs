//! Follows a variable back through one file: to what it was assigned, to a parameter, and from a private function's
//! parameter to its callers.

use std::{cell::Cell, collections::HashMap};

use super::{
    bindings::{self, Binding},
    expression::{Expression, ITERATORS},
    names::{self, Type},
    text::is_upper,
};
use crate::review::rules::{
    among,
    fragment::Fragment,
    frameworks::{Role, has_role},
    has_word,
    scopes::{Function, declared_words},
    syntax::Syntax,
    tokens::{Kind, Span, Tokens},
};

/// How many expressions are read for one value. Past that its origin is unknown.
const STEPS: u32 = 60;
/// How many mentions of one name are looked at.
const MENTIONS: usize = 200;

/// Where a value comes from, the worst last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    /// A constant, a number, something escaped, or the name of a part of the schema.
    Safe,
    Unknown,
    /// Part of a caller's object, whose type is declared elsewhere.
    Field,
    Caller,
    Request,
}

pub(super) struct Tracer<'t, 'a> {
    pub tokens: &'t Tokens<'a>,
    fragment: &'t Fragment,
    /// The tokens at which each word stands.
    mentions: HashMap<&'a str, Vec<usize>>,
    steps: Cell<u32>,
}

impl<'t, 'a> Tracer<'t, 'a> {
    pub fn new(tokens: &'t Tokens<'a>, fragment: &'t Fragment) -> Self {
        let mut mentions: HashMap<&str, Vec<usize>> = HashMap::new();
        for (at, token) in tokens.list.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word) {
            mentions.entry(token.text).or_default().push(at);
        }
        Self { tokens, fragment, mentions, steps: Cell::new(0) }
    }

    /// Of `code`, as it is read at token `at`.
    pub fn origin(&self, code: &str, at: usize) -> Origin {
        self.steps.set(STEPS);
        self.follow(code, at, &[])
    }

    /// `locals` are the names that an expression around `code` has bound.
    pub fn follow(&self, code: &str, at: usize, locals: &[(&str, Origin)]) -> Origin {
        let Some(steps) = self.steps.get().checked_sub(1) else { return Origin::Unknown };
        self.steps.set(steps);
        let tokens = Tokens::of_expression(code, self.tokens.syntax);
        let origin = Expression { tracer: self, tokens: &tokens, at }.origin(0..tokens.list.len(), locals);
        if names::replaces_quotes(code) { Origin::Safe } else { origin }
    }

    fn follow_span(&self, span: &Span, at: usize) -> Origin {
        if span.is_empty() { Origin::Unknown } else { self.follow(self.tokens.code(span), at, &[]) }
    }

    fn mentions(&self, name: &str) -> &[usize] {
        self.mentions.get(name).map_or(&[], Vec::as_slice)
    }

    /// Of the variable `name` at token `at`. `whole` is false where only a member of it is used.
    pub fn variable(&self, name: &str, at: usize, whole: bool) -> Origin {
        let (tokens, byte) = (self.tokens, self.tokens.list[at].start);
        let parameter = tokens.scopes.parameter(name, byte);
        let is_visible = |it: &usize| {
            let start = tokens.list[*it].start;
            !among(". ?. :: @", tokens.before(*it, 1))
                && parameter.is_none_or(|(function, _)| start >= function.list.end)
                && tokens.scopes.around(start).next().is_none_or(|function| function.bytes.contains(&byte))
        };
        let (earlier, later) =
            self.mentions(name).split_at(self.mentions(name).partition_point(|it| *it < at));
        if let Some(source) = self.comprehension(later, at) {
            return self.follow_span(&source, at);
        }
        let (mut found, mut ceiling) = (None::<Origin>, Origin::Request);
        for mention in earlier.iter().rev().take(MENTIONS).copied().filter(is_visible) {
            let Some(binding) = bindings::binding(tokens, mention) else {
                if bindings::is_checked(tokens, mention) && whole {
                    ceiling = Origin::Unknown;
                }
                continue;
            };
            let origin = found.unwrap_or(Origin::Safe).max(self.bound(&binding, mention, whole));
            found = Some(origin);
            // A literal is often a default, given in one branch only.
            let is_default = binding.value.len() == 1
                && !tokens.is(binding.value.start, Kind::Word)
                && !tokens.code(&binding.value).contains(['{', '$']);
            if !binding.adds && !is_default {
                return origin.min(ceiling);
            }
        }
        let first = match (parameter, found) {
            (Some((function, index)), _) => self.parameter(name, function, index, whole),
            (None, Some(_)) => Origin::Safe,
            (None, None) => {
                let is_global = |it: &usize| {
                    is_visible(it) && tokens.scopes.around(tokens.list[*it].start).next().is_none()
                };
                let mut below = later.iter().take(MENTIONS).copied().filter(is_global);
                match below.find_map(|it| Some((bindings::binding(tokens, it)?, it))) {
                    Some((binding, mention)) => self.bound(&binding, mention, whole),
                    None => self.unbound(name, at, earlier.is_empty()),
                }
            }
        };
        first.max(found.unwrap_or(Origin::Safe)).min(ceiling)
    }

    /// In `[f"{x}" for x in xs]` the variable is bound after its use.
    fn comprehension(&self, later: &[usize], at: usize) -> Option<Span> {
        let tokens = self.tokens;
        let brackets = std::iter::successors(tokens.list[at].inside, |open| tokens.list[*open].inside);
        let end = tokens.partner(brackets.last()?).filter(|_| tokens.syntax == Syntax::Python)?;
        let mut within = later.iter().take(8).filter(|it| **it < end);
        within.find_map(|it| bindings::looped_over(tokens, *it).filter(|source| !source.contains(&at)))
    }

    fn bound(&self, binding: &Binding, mention: usize, whole: bool) -> Origin {
        match self.declared(&binding.declaration) {
            Type::Closed if whole => Origin::Safe,
            _ => self.follow_span(&binding.value, mention),
        }
    }

    fn declared(&self, span: &Span) -> Type {
        self.type_of(&declared_words(self.tokens.code(span)).collect::<Vec<_>>())
    }

    fn type_of(&self, words: &[&str]) -> Type {
        let tokens = self.tokens;
        let declares = |at: &usize| {
            [tokens.before(*at, 1), tokens.before(*at, 2)].contains(&"enum")
                || (tokens.before(*at, 1) == "class"
                    && (2..6).any(|step| tokens.text(at + step).ends_with("Enum")))
                || (tokens.before(*at, 1) == "type" && tokens.is(at + 2, Kind::Text))
        };
        Type::of(words, |name| self.mentions(name).iter().take(MENTIONS).any(declares))
    }

    /// Whether this file declares the field `name`, and only ever with a type that holds no text.
    pub fn is_closed_field(&self, name: &str) -> bool {
        let declarations =
            self.mentions(name).iter().take(MENTIONS).map(|at| bindings::type_of(self.tokens, *at));
        // In `Step { version: other.version }` the name stands before a value.
        let is_type =
            |span: &Span| !span.is_empty() && (span.len() == 1 || !self.tokens.code(span).contains(name));
        let types: Vec<Type> = declarations.filter(is_type).map(|span| self.declared(&span)).collect();
        types.contains(&Type::Closed) && !types.contains(&Type::Text)
    }

    fn parameter(&self, name: &str, function: &Function, index: usize, whole: bool) -> Origin {
        let (syntax, declaration) = (self.tokens.syntax, function.parameters[index]);
        let words: Vec<&str> = declared_words(declaration).filter(|word| *word != name).collect();
        let mark = match syntax {
            Syntax::Rust => '<',
            Syntax::CSharp => '[',
            _ => '@',
        };
        let is_request = declaration.contains(mark) && has_role(syntax, Role::RequestParameter, &words);
        let is_literal_union =
            syntax.is_script() && declaration.contains('|') && declaration.contains(['"', '\'']);
        let annotations = |word: &&str| has_role(syntax, Role::RequestParameter, &[word]);
        let kind = self.type_of(&words.iter().copied().filter(|word| !annotations(word)).collect::<Vec<_>>());
        let head = self.head(function);
        let decorators: Vec<&str> =
            declared_words(head.rsplit_once(function.name).map_or("", |(above, _)| above)).collect();
        // Flask converts the part of a path that is marked so.
        let is_converted = head.contains(&format!("<int:{name}>"));
        match () {
            () if (kind == Type::Closed || is_literal_union || is_converted) && whole => Origin::Safe,
            () if is_request => Origin::Request,
            // One letter suggests a number, unless its type says text.
            () if names::is_made_safe(name) && (name.len() > 1 || kind != Type::Text) => Origin::Safe,
            () if names::is_surroundings(name) => Origin::Unknown,
            () if kind == Type::Text
                && !function.name.is_empty()
                && has_role(syntax, Role::Route, &decorators) =>
            {
                Origin::Request
            }
            () => {
                let given = match function.name {
                    "" => self.given_to_callback(name, function),
                    _ => self.given_by_callers(name, function, index, head).unwrap_or(Origin::Caller),
                };
                match (given, kind) {
                    (Origin::Caller, Type::Other | Type::Closed) => Origin::Field,
                    _ => given,
                }
            }
        }
    }

    /// The function's decorators and modifiers.
    fn head(&self, function: &Function) -> &'a str {
        let source = self.tokens.source;
        let from = source.ceil_char_boundary(function.bytes.start.saturating_sub(400));
        let mut lines = source[from..function.bytes.start].split_inclusive('\n').rev().peekable();
        let own = lines.next_if(|line| !line.ends_with('\n')).map_or(0, str::len);
        let marks = lines
            .take_while(|line| line.trim_start().starts_with('@') || line.trim_start().starts_with("#["));
        &source[function.bytes.start - own - marks.map(str::len).sum::<usize>()..function.list.start]
    }

    fn token_at(&self, byte: usize) -> usize {
        self.tokens.list.partition_point(|token| token.start < byte)
    }

    /// A function that `map` or its like calls gets the list's items, and one that `then` calls gets a result.
    fn given_to_callback(&self, name: &str, function: &Function) -> Origin {
        let tokens = self.tokens;
        let first = self.token_at(function.bytes.start);
        let method = first.wrapping_sub(if tokens.before(first, 1) == "(" { 2 } else { 1 });
        if !(has_word(tokens.text(method), ITERATORS) && among(". ?.", tokens.before(method, 1))) {
            let is_result =
                tokens.text(method) == "then" || has_word(name, "row rows result results record records");
            let is_block = tokens.syntax == Syntax::Ruby && tokens.text(first) != "->";
            return if is_result || is_block { Origin::Unknown } else { Origin::Caller };
        }
        let mut start = method;
        while start >= 2 && among(". ?. ::", tokens.before(start, 1)) {
            start -= 2;
            while let Some(open) = tokens.partner(start).filter(|open| *open < start) {
                let is_called = tokens.is(open.wrapping_sub(1), Kind::Word) && !tokens.starts_line(open);
                start = open - usize::from(is_called);
            }
        }
        self.follow_span(&(start..method - 1), start)
    }

    /// `None` unless the function is this file's own, and every use of it is a call in sight.
    fn given_by_callers(&self, name: &str, function: &Function, index: usize, head: &str) -> Option<Origin> {
        let tokens = self.tokens;
        let is_private = match tokens.syntax {
            Syntax::Python => function.name.starts_with('_') && !function.name.ends_with("__"),
            Syntax::Go => function.name.starts_with(char::is_lowercase),
            Syntax::Rust => !has_word(head, "pub"),
            syntax if syntax.is_script() && has_word(head, "function") => !has_word(head, "export"),
            _ => has_word(head, "private"),
        };
        let receiver =
            usize::from(function.parameters.first().is_some_and(|first| has_word(first, "self cls")));
        let is_own_name =
            |at: &&usize| (function.bytes.start..function.list.start).contains(&tokens.list[**at].start);
        let uses = self.mentions(function.name).iter().filter(|_| is_private).filter(|at| !is_own_name(at));
        let given = |at: &usize| {
            let arguments = tokens.arguments(at + 1).filter(|_| tokens.text(at + 1) == "(")?;
            let is_named = |span: &&Span| span.len() > 2 && among("= :", tokens.text(span.start + 1));
            let by_name = arguments.iter().filter(is_named).find(|span| tokens.text(span.start) == name);
            let in_turn = arguments.get(index.checked_sub(receiver)?).filter(|span| !is_named(span));
            let lines_up = arguments.len() + receiver <= function.parameters.len();
            let value = by_name.map(|span| span.start + 2..span.end).or(in_turn.cloned());
            lines_up.then(|| value.map_or(Origin::Unknown, |value| self.follow_span(&value, *at)))
        };
        uses.take(MENTIONS).map(given).collect::<Option<Vec<_>>>()?.into_iter().max()
    }

    /// Of a name that nothing in sight binds.
    fn unbound(&self, name: &str, at: usize, is_first_mention: bool) -> Origin {
        let in_function = self.tokens.scopes.around(self.tokens.list[at].start).next().is_some();
        let signature = self.fragment.heading.split_once('(').map_or("", |(_, parameters)| parameters);
        let declaration = signature.split(',').find(|it| declared_words(it).any(|word| word == name));
        let includes = ["include", "include_once", "require", "require_once"]
            .iter()
            .any(|it| self.mentions.contains_key(*it));
        // A script that uses a name and has no line that could define it is handed the value by whoever runs it.
        let is_handed_in = self.fragment.first_line == 1 && is_first_mention && !includes;
        let is_class = name.starts_with(char::is_uppercase) && self.tokens.syntax != Syntax::CSharp;
        match declaration {
            _ if is_upper(name) || is_class => Origin::Safe,
            _ if in_function || names::is_surroundings(name) => Origin::Unknown,
            Some(declaration) => {
                match self
                    .type_of(&declared_words(declaration).filter(|word| *word != name).collect::<Vec<_>>())
                {
                    Type::Text => Origin::Caller,
                    Type::Closed => Origin::Safe,
                    Type::Other => Origin::Field,
                }
            }
            None if is_handed_in => Origin::Caller,
            None => Origin::Unknown,
        }
    }
}
