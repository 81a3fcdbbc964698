//! Reads the text of a query: whether it is SQL at all, and what kind of place a spliced value stands in.

/// Stands for a spliced value in the text.
pub(super) const VALUE: &str = "\u{1}";
const COMPARISONS: &str = "= < > like ilike between regexp";
/// Beginnings of the names of the tables in which a database describes itself.
const CATALOGS: [&str; 9] = [
    "information_schema",
    "pg_",
    "sqlite_",
    "pragma_",
    "rdb$",
    "sysobjects",
    "syscat",
    "all_tab",
    "user_tab_",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// Between single quotes.
    Quoted,
    /// Where a value belongs, with no quotes: it may be a number or more SQL.
    Bare,
    /// After `LIMIT`, `OFFSET` or `ORDER BY`.
    Paging,
    /// A name, more SQL, or anything in a statement about the schema, which takes no parameters.
    Name,
    /// The number or name of a parameter, as in `$1`.
    Parameter,
}

/// The place of each value in `words`.
pub(super) fn places(words: &[&str]) -> Vec<Place> {
    let is_catalog = |at: usize| {
        let word = words[at].to_ascii_lowercase();
        CATALOGS.iter().any(|start| word.starts_with(start))
            || (word == "sys" && words.get(at + 1) == Some(&"."))
    };
    let verb = words.iter().find(|word| !matches!(**word, "(" | "|" | VALUE));
    let is_about_schema = verb.is_some_and(|verb| is(verb, "create alter drop truncate"))
        && !words.iter().any(|word| is(word, "password identified"))
        || (0..words.len()).any(is_catalog);
    let place = |at: usize| {
        let (before, after) = (&words[..at], &words[at + 1..]);
        let previous = before.last().copied().unwrap_or_default();
        let is_open = before.iter().filter(|word| **word == "'").count() % 2 == 1;
        let is_quoted = is_open && (previous == "'" || after.contains(&"'"))
            || (previous == "\"" && takes_a_value(before) && after.get(1) != Some(&"."));
        match () {
            () if matches!(previous, "$" | "?" | ":" | "@") && !is_quoted => Place::Parameter,
            () if is_about_schema => Place::Name,
            () if is_quoted => Place::Quoted,
            () if after.first().is_some_and(|next| matches!(*next, "." | "(")) => Place::Name,
            () if is(previous, "limit offset") => Place::Paging,
            () if is(previous, "by") && before.iter().rev().nth(1).is_some_and(|it| is(it, "order")) => {
                Place::Paging
            }
            () if takes_a_value(before) => Place::Bare,
            () => Place::Name,
        }
    };
    (0..words.len()).filter(|at| words[*at] == VALUE).map(place).collect()
}

/// Words, and each other character by itself.
pub(super) fn sql_words(text: &str) -> Vec<&str> {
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

pub(super) fn is_upper(word: &str) -> bool {
    word.chars().any(char::is_uppercase) && !word.chars().any(char::is_lowercase)
}

/// Tells a statement from prose such as "Select a file from the list".
pub(super) fn is_statement(words: &[&str], named_as_query: bool) -> bool {
    let start = words.iter().take_while(|word| matches!(**word, "(" | "|" | VALUE)).count();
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
pub(super) fn is_clause(words: &[&str], named_as_query: bool) -> bool {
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

fn takes_a_value(before: &[&str]) -> bool {
    let before = before.strip_suffix(&["%"]).unwrap_or(before);
    let before = before.strip_suffix(&["\""]).unwrap_or(before);
    match before {
        [.., last] if is(last, COMPARISONS) || is(last, "in") => true,
        [rest @ .., and] if is(and, "and") => {
            let bound = rest.iter().rev().take(6).take_while(|word| !is(word, "and"));
            bound.copied().any(|word| is(word, "between"))
        }
        [.., "(" | ","] => {
            let mut depth = 0;
            let open = before.iter().rposition(|word| {
                depth += i32::from(*word == ")") - i32::from(*word == "(");
                depth < 0
            });
            open.is_some_and(|open| match before[..open] {
                [.., list] if is(list, "in values") => true,
                // The argument of a function whose result is compared with.
                [.., sign, function] if is(sign, COMPARISONS) => is(function, "concat lower upper trim"),
                [.., function] => is(function, "find_in_set") && open + 1 == before.len(),
                [] => false,
            })
        }
        _ => false,
    }
}
