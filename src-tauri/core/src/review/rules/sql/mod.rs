//! `SQL_INJECTION`: SQL built from variables. It is an error where a request's value reaches the query, or a
//! caller's value reaches a place where a parameter would do. What cannot be traced is a doubt, for a model to settle.

mod bindings;
mod expression;
mod mapper;
mod names;
mod text;
mod trace;

use std::{cell::LazyCell, ops::RangeInclusive};

pub(super) use mapper::check_mapper;

use super::{
    Hit, Rule, among,
    fragment::Fragment,
    frameworks::{Role, has_role},
    has_word,
    literal::{self, Piece, Value},
    splice::{KEYWORDS, Strings, is_cast},
    syntax::Syntax,
    tokens::{Kind, Tokens},
};
use text::{Place, VALUE, is_clause, is_statement, sql_words};
use trace::{Origin, Tracer};

/// Calls that show a string to people.
const SHOWERS: &str = "log logger logging console print println printf eprintln debug info warn warning error \
                       errorf exception fatal fatalf panic assert expect trace fail write echo";
const QUERY_NAMES: &str =
    "sql query stmt statement where clause clauses conditions conds q qry execute exec raw hql";

/// The worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Risk {
    RequestValue,
    RequestName,
    CallerValue,
    Untraced,
}

impl Risk {
    fn of(origin: Origin, place: Place, value: &Value) -> Option<Self> {
        match (origin, place) {
            (Origin::Safe, _) | (_, Place::Parameter) => None,
            (Origin::Request, Place::Quoted | Place::Bare) => Some(Self::RequestValue),
            (Origin::Request, _) => Some(Self::RequestName),
            (Origin::Caller | Origin::Field, Place::Quoted) | (Origin::Caller, Place::Bare) => {
                Some(Self::CallerValue)
            }
            (Origin::Unknown, Place::Quoted) => Some(Self::Untraced),
            (_, Place::Bare) => names::is_datum(&value.code).then_some(Self::Untraced),
            (Origin::Caller, Place::Paging) => names::is_choice(&value.code).then_some(Self::Untraced),
            _ => None,
        }
    }
}

/// Tests run their queries on their own data, so in them only a request's value counts, and as a doubt.
pub(super) fn check(tokens: &Tokens, strings: &Strings, fragment: &Fragment, in_test: bool) -> Vec<Hit> {
    let tracer = LazyCell::new(|| Tracer::new(tokens, fragment));
    let mut hits = Vec::new();
    let mut reported_until = 0;
    for at in 0..tokens.list.len() {
        if at < reported_until || !starts_expression(tokens, at) {
            continue;
        }
        let Some(mut built) = strings.build(at) else { continue };
        let is_template =
            tokens.before(at, 3) == "@" && has_role(tokens.syntax, Role::Template, &[tokens.before(at, 2)]);
        if is_template {
            built.pieces = literal::dollar_braces(&literal::flatten(&built.pieces, ""), tokens.list[at].line);
        }
        let text = literal::flatten(&built.pieces, VALUE);
        if !text.contains(VALUE) || !is_query(tokens, at, &sql_words(&text)) {
            continue;
        }
        let origin = |value: &Value| match is_template {
            true => mapper::origin(value),
            false => match tracer.origin(&value.code, at) {
                origin if in_test && origin == Origin::Request => Origin::Unknown,
                _ if in_test => Origin::Safe,
                origin => origin,
            },
        };
        let example = if is_template { mapper::EXAMPLE } else { example(tokens.syntax) };
        if let Some(hit) = judge(&built.pieces, tokens.lines(&(at..built.end)), example, origin) {
            hits.push(hit);
            reported_until = built.end;
        }
    }
    hits
}

/// The worst of the values in one query.
fn judge(
    pieces: &[Piece],
    lines: RangeInclusive<u32>,
    example: &str,
    origin: impl Fn(&Value) -> Origin,
) -> Option<Hit> {
    let places = text::places(&sql_words(&literal::flatten(pieces, VALUE)));
    let values = literal::values(pieces).zip(places).filter(|(value, _)| !value.numeric);
    let risks = values.filter_map(|(value, place)| Some((Risk::of(origin(value), place, value)?, value)));
    let (risk, value) = risks.min_by_key(|(risk, value)| (*risk, value.line))?;
    Some(Hit {
        rule: Rule::SqlInjection,
        doubtful: risk == Risk::Untraced,
        line: value.line,
        lines,
        wording: match risk {
            Risk::RequestValue => "sql_request",
            Risk::RequestName => "sql_name",
            Risk::CallerValue => "sql_value",
            Risk::Untraced => "sql_untraced",
        },
        params: vec![("example", example.to_owned()), ("value", names::label(&value.code))],
    })
}

/// Whether the string that starts at `at` is SQL on its way to a database.
fn is_query(tokens: &Tokens, at: usize, words: &[&str]) -> bool {
    let named_as_query = has_word(&surrounding_names(tokens, at), QUERY_NAMES);
    let extends_sql = tokens.before(at, 1) == "+=" && has_word(tokens.before(at, 2), "sql");
    let open = at.wrapping_sub(1 + usize::from(is_type_list(tokens.before(at, 2))));
    let taker = if tokens.before(at, 1) == "(" { tokens.callee(open) } else { Vec::new() };
    // Its values stay apart from its text.
    if tokens.before(at, 3) == "FormattableString" {
        return false;
    }
    let taken_as = |role| taker.last().is_some_and(|name| has_role(tokens.syntax, role, &[name]));
    let is_sql = is_statement(words, named_as_query) || is_clause(words, named_as_query);
    (is_sql || extends_sql || taken_as(Role::Raw)) && !taken_as(Role::Binds) && !is_shown(tokens, at)
}

/// The `<int>` of `SqlQuery<int>(…)` is one token.
fn is_type_list(token: &str) -> bool {
    token.starts_with('<') && token.ends_with('>')
}

fn starts_expression(tokens: &Tokens, at: usize) -> bool {
    let previous = tokens.before(at, 1);
    let follows_name = tokens.is(at.wrapping_sub(1), Kind::Word) && !among(KEYWORDS, previous);
    match tokens.list[at].kind {
        _ if matches!(previous, "." | "?." | "::" | "+") || (at >= 3 && is_cast(tokens, at - 3)) => false,
        // A tagged template, as in sql`…`, binds its values.
        Kind::Text if tokens.text(at).starts_with('`') && tokens.touches_previous(at) => {
            !(follows_name || previous.ends_with(['>', ')']) && previous != "=>")
        }
        Kind::Text if tokens.syntax == Syntax::Ruby => true,
        Kind::Text => !(tokens.is(at.wrapping_sub(1), Kind::Text) && tokens.list[at].inside.is_some()),
        Kind::Word => true,
        Kind::Mark => tokens.text(at) == "(" && !follows_name && !is_type_list(previous),
        Kind::Number => false,
    }
}

/// The names just before the expression, and its own first: what it is assigned to or passed to.
fn surrounding_names(tokens: &Tokens, at: usize) -> String {
    let near = (at.saturating_sub(5)..=at).filter(|at| tokens.is(*at, Kind::Word));
    near.map(|at| tokens.text(at)).collect::<Vec<_>>().join(" ")
}

fn is_shown(tokens: &Tokens, at: usize) -> bool {
    let brackets = std::iter::successors(tokens.list[at].inside, |open| tokens.list[*open].inside);
    let mut calls =
        brackets.take(2).take_while(|open| tokens.text(*open) == "(").map(|open| tokens.callee(open));
    let shows = |callee: &Vec<&str>| callee.last().is_some_and(|name| has_word(name, SHOWERS));
    calls
        .find(|callee| shows(callee) || has_word(&callee.join(" "), QUERY_NAMES))
        .is_some_and(|call| shows(&call))
}

fn example(syntax: Syntax) -> &'static str {
    match syntax {
        Syntax::Python => r#"cursor.execute("… WHERE id = %s", (value,))"#,
        Syntax::Go => r#"db.Query("… WHERE id = ?", value)"#,
        Syntax::Java | Syntax::Kotlin => r#"prepareStatement("… WHERE id = ?").setObject(1, value)"#,
        Syntax::Rust => r#"query("… WHERE id = ?").bind(value)"#,
        Syntax::JavaScript | Syntax::TypeScript | Syntax::Tsx => r#"db.query("… WHERE id = ?", [value])"#,
        Syntax::Php => "$db->prepare('… WHERE id = ?')->execute([$value])",
        Syntax::CSharp => r#"command.Parameters.AddWithValue("@id", value)"#,
        Syntax::Ruby => r#"where("id = ?", value)"#,
    }
}
