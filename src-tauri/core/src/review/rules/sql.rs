//! `SQL_INJECTION`: SQL built from variables. A spliced value is an error, since a parameter would do;
//! a spliced table or column name, which cannot be a parameter, or a number, is a warning.

use super::{
    Hit, Rule, among,
    frameworks::{Role, has_role},
    has_word,
    literal::{self, Piece, Value},
    name_words,
    splice::{KEYWORDS, Strings},
    syntax::Syntax,
    tokens::{Kind, Tokens},
};

/// Stands for a spliced value in the text.
const VALUE: &str = "\u{1}";
const COMPARISONS: &str = "= < > like ilike between regexp";
/// Calls that show a string to people.
const SHOWERS: &str = "log logger logging console print println printf eprintln debug info warn warning error \
                       errorf exception fatal fatalf panic assert expect trace fail write echo";
const QUERY_NAMES: &str =
    "sql query stmt statement where clause clauses conditions conds q qry execute exec raw hql";
/// Calls and names that stand for SQL which the program made safe itself. A framework's are in `frameworks.yml`.
const SAFE_CALLS: &str = "escape quote sanitize literal identifier ident repeat";
const SAFE_NAMES: &str = "placeholder placeholders qmarks binds bindvars ph escaped quoted sanitized safe";
const SQL_PART_NAMES: &str = "sql subquery subselect clause clauses expr expression column columns col cols \
                              field fields table alias conditions conds assignments sets setters updates marks";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Risk {
    Value,
    Number,
    Name,
}

/// In tests, whose queries run on the test's own data, nothing is an error.
pub(super) fn check(tokens: &Tokens, strings: &Strings, in_test: bool) -> Vec<Hit> {
    let mut hits = Vec::new();
    let mut reported_until = 0;
    for at in 0..tokens.list.len() {
        if at < reported_until || !starts_expression(tokens, at) {
            continue;
        }
        let Some(mut built) = strings.build(at) else { continue };
        if tokens.before(at, 3) == "@" && has_role(tokens.syntax, Role::Template, &[tokens.before(at, 2)]) {
            built.pieces = literal::dollar_braces(&built.pieces, tokens.list[at].line);
        }
        let text = literal::flatten(&built.pieces, VALUE);
        if !text.contains(VALUE) {
            continue;
        }
        let words = sql_words(&text);
        let names = surrounding_names(tokens, at);
        let named_as_query = has_word(&names, QUERY_NAMES);
        let extends_sql = tokens.before(at, 1) == "+=" && has_word(tokens.before(at, 2), "sql");
        if !(is_statement(&words, named_as_query) || is_clause(&words, named_as_query) || extends_sql)
            || is_shown(tokens, at)
        {
            continue;
        }
        let values = built.pieces.iter().filter_map(|piece| match piece {
            Piece::Value(value) => Some(value),
            Piece::Text { .. } => None,
        });
        let places = (0..words.len()).filter(|place| words[*place] == VALUE);
        let risks = values.zip(places).filter_map(|(value, place)| {
            let origin = strings.origin_of(&value.code, at).unwrap_or_default();
            let risk = risk(value, origin, &words[..place], tokens.syntax)
                .filter(|_| strings.value_of(&value.code, at).is_none());
            Some((risk?, value.line))
        });
        let Some((risk, line)) = risks.min().filter(|(risk, _)| *risk == Risk::Value || !in_test) else {
            continue;
        };
        hits.push(Hit {
            rule: Rule::SqlInjection,
            doubtful: risk != Risk::Value || in_test,
            line,
            lines: tokens.lines(&(at..built.end)),
            wording: match risk {
                Risk::Value => "sql_value",
                Risk::Number => "sql_number",
                Risk::Name => "sql_name",
            },
            params: vec![("example", example(tokens.syntax).to_owned())],
        });
        reported_until = built.end;
    }
    hits
}

fn starts_expression(tokens: &Tokens, at: usize) -> bool {
    let previous = tokens.before(at, 1);
    let follows_name = tokens.is(at.wrapping_sub(1), Kind::Word) && !among(KEYWORDS, previous);
    match tokens.list[at].kind {
        _ if matches!(previous, "." | "?." | "::" | "+") => false,
        // A tagged template, as in sql`…`, binds its values.
        Kind::Text if tokens.text(at).starts_with('`') && tokens.touches_previous(at) => {
            !(follows_name || previous.ends_with(['>', ')']) && previous != "=>")
        }
        Kind::Text => !(tokens.is(at.wrapping_sub(1), Kind::Text) && tokens.list[at].inside.is_some()),
        Kind::Word => true,
        Kind::Mark => tokens.text(at) == "(" && !follows_name,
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

/// Words, and each other character by itself.
fn sql_words(text: &str) -> Vec<&str> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut words, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let length =
            if in_word(first) { rest.find(|c| !in_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        words.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    words
}

fn is(word: &str, keywords: &str) -> bool {
    keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word))
}

fn is_upper(word: &str) -> bool {
    word.chars().any(char::is_uppercase) && !word.chars().any(char::is_lowercase)
}

/// Tells a statement from prose such as "Select a file from the list".
fn is_statement(words: &[&str], named_as_query: bool) -> bool {
    let start = words.iter().take_while(|word| matches!(**word, "(" | VALUE)).count();
    let [verb, rest @ ..] = &words[start..] else { return false };
    let has = |keywords: &str| rest.iter().any(|word| is(word, keywords));
    let soon = |keywords: &str, within: usize| rest.iter().take(within).any(|word| is(word, keywords));
    let shaped = match verb.to_lowercase().as_str() {
        "select" => has("from") || (is_upper(verb) && named_as_query),
        "insert" | "replace" | "merge" => soon("into", 3),
        "update" => soon("set", 8),
        "delete" => soon("from", 2),
        "with" => soon("as", 12) && has("select"),
        "create" | "drop" | "alter" | "truncate" => soon("table index view database schema user role", 3),
        "call" | "exec" => is_upper(verb) && named_as_query,
        _ => false,
    };
    let is_prose = rest.iter().take(12).any(|word| is(word, "the your please an this failed cannot"));
    let has_sql_marks = has("* =") || (has("where values") && has("( like < >"));
    shaped
        && (is_upper(verb) || named_as_query || has_sql_marks)
        && (!is_prose || is_upper(verb) && has_sql_marks)
}

/// Part of a statement, such as ` AND name = '…'` that is appended to a query.
fn is_clause(words: &[&str], named_as_query: bool) -> bool {
    let start = words.iter().take_while(|word| matches!(**word, "(" | ")" | "," | VALUE)).count();
    let [first, rest @ ..] = &words[start..] else { return false };
    let compares = || rest.iter().take(10).any(|word| is(word, COMPARISONS) || is(word, "in"));
    let shaped = match first.to_lowercase().as_str() {
        "where" | "and" | "or" | "having" => compares(),
        "set" => compares() || (is_upper(first) && rest.get(1).is_some_and(|word| is(word, "to"))),
        "order" | "group" => rest.first().is_some_and(|word| is(word, "by")),
        "from" | "join" | "left" | "inner" => {
            rest.iter().any(|word| is(word, "where on")) && rest.iter().any(|word| is(word, "= like"))
        }
        "values" => rest.first() == Some(&"("),
        "limit" | "offset" => named_as_query && rest.first() == Some(&VALUE),
        // A bare condition, as given to an ORM's `where`.
        _ => {
            let compares_to_text = |at: usize| match rest[at..] {
                [sign, "'", ..] | [sign, _, "(", "'", ..] => is(sign, COMPARISONS),
                _ => false,
            };
            return named_as_query && (0..rest.len().min(6)).any(compares_to_text);
        }
    };
    shaped && (named_as_query || (is_upper(first) && !is(first, "set")))
}

/// How dangerous `value` is after the SQL words `before`. `origin` is the code that it was assigned.
fn risk(value: &Value, origin: &str, before: &[&str], syntax: Syntax) -> Option<Risk> {
    let code = value.code.as_str();
    let last_name = code.rsplit(['.', ':']).next().unwrap_or(code);
    let is_constant = is_upper(last_name) && last_name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let makes_placeholders = |code: &str| {
        // In `'${x}'` the dollar starts an interpolation, and numbers no parameter.
        let code = code.replace("'${", "").replace("\"${", "");
        ["?\"", "?'", "?,", "%s\"", "%s'", "\"$", "`$$", "'$"].iter().any(|mark| code.contains(mark))
    };
    let is_made_safe = |code: &str| {
        let called = code.rsplit_once('(').map_or("", |(called, _)| called);
        has_word(code, SAFE_NAMES) || escapes(called, syntax) || makes_placeholders(code)
    };
    let previous = before.last().copied().unwrap_or_default();
    let quoted = before.iter().filter(|word| **word == "'").count() % 2 == 1;
    let numbers_a_parameter = matches!(previous, "$" | "?" | ":" | "@") && !quoted;
    // Putting quotes around a value escapes nothing, whatever the result is called.
    let is_only_quoted = ["'{", "'${", "\"'\" +"].iter().any(|mark| origin.contains(mark))
        && !escapes(origin, syntax)
        && !has_word(origin, "replace");
    if is_constant
        || numbers_a_parameter
        || is_made_safe(code) && !is_only_quoted
        || is_made_safe(origin) && !origin.contains("SELECT")
    {
        return None;
    }
    let is_number = |code: &str| {
        code.split_once('(').is_some_and(|(call, _)| {
            has_role(syntax, Role::Number, &[call.rsplit('.').next().unwrap_or(call)])
        })
    };
    let numeric = value.numeric || is_number(code) || is_number(origin);
    let from_request = reads_request(code, syntax) || reads_request(origin, syntax);
    let is_sql_part = name_words(code.split('(').next().unwrap_or(code))
        .last()
        .is_some_and(|word| among(SQL_PART_NAMES, word) || has_role(syntax, Role::SqlPart, &[word]));
    if quoted || (takes_a_value(before) && !is_sql_part) || from_request {
        let is_row_count = is(previous, "limit offset");
        return if numeric { (!is_row_count).then_some(Risk::Number) } else { Some(Risk::Value) };
    }
    let names_something =
        is(previous, "from into update join table by") || (is(previous, "where") && !is_sql_part);
    (names_something && !numeric && !code.starts_with("self.") && !code.starts_with("this."))
        .then_some(Risk::Name)
}

fn escapes(code: &str, syntax: Syntax) -> bool {
    let names: Vec<&str> = code.split(|c: char| !c.is_alphabetic()).collect();
    has_word(code, SAFE_CALLS) || has_role(syntax, Role::Safe, &names)
}

/// Only by the path that the code starts with: `COLUMNS[req.query.sort]` picks from the program's own names.
fn reads_request(code: &str, syntax: Syntax) -> bool {
    let end =
        code.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.' | '?')).unwrap_or(code.len());
    let path: Vec<&str> = code[..end].split(['.', '?']).filter(|name| !name.is_empty()).collect();
    has_role(syntax, Role::Request, &path)
}

fn takes_a_value(before: &[&str]) -> bool {
    let before = before.strip_suffix(&["%"]).unwrap_or(before);
    let before = before.strip_suffix(&["\""]).unwrap_or(before);
    match before {
        [.., last] if is(last, COMPARISONS) || is(last, "limit offset in") => true,
        [.., between, _, and] if is(between, "between") && is(and, "and") => true,
        [.., "(" | ","] => {
            let mut depth = 0;
            let open = before.iter().rposition(|word| {
                depth += i32::from(*word == ")") - i32::from(*word == "(");
                depth < 0
            });
            open.is_some_and(|open| open > 0 && is(before[open - 1], "in values"))
        }
        _ => false,
    }
}

fn example(syntax: Syntax) -> &'static str {
    match syntax {
        Syntax::Python => r#"cursor.execute("… WHERE id = %s", (value,))"#,
        Syntax::Go => r#"db.Query("… WHERE id = ?", value)"#,
        Syntax::Java => r#"prepareStatement("… WHERE id = ?").setObject(1, value)"#,
        Syntax::Rust => r#"query("… WHERE id = ?").bind(value)"#,
        _ => r#"db.query("… WHERE id = ?", [value])"#,
    }
}
