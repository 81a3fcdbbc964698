//! What a name or a declared type says of a value. A framework's names are in `frameworks.yml`.

use crate::review::rules::{
    among,
    frameworks::{Role, has_role},
    has_word, name_words,
    syntax::Syntax,
};

/// A name that ends in one of these holds a part of the schema, or SQL that the program wrote.
const SQL_PARTS: &str = "schema table tablename tbl column col field alias index view database db dbname namespace \
                         prefix sequence constraint trigger partition keyspace sql subquery subselect select clause \
                         expr expression condition cond where assignment set setter update mark operator op stmt \
                         statement fragment predicate";
const SAFE_NAMES: &str =
    "placeholder placeholders qmarks binds bindvars bindvar ph escaped quoted sanitized safe";
const SAFE_CALLS: &str = "escape escaped esc quote quoted sanitize literal identifier ident repeat fill placeholder \
                          placeholders hex hexdigest uuid strftime isoformat";
/// Members and calls that give a number in every language that has them.
const MEASURES: &str =
    "length len size count int integer float long double number round floor ceil abs ordinal";
/// Calls whose result holds the text that they were given.
const CARRIERS: &str = "str string strip lstrip rstrip trim space lower upper lowercase uppercase downcase upcase \
                        strtolower strtoupper ucfirst ucwords stripslashes \
                        join joined implode explode split format sprintf concat replace slice substring substr \
                        decode unquote urldecode loads parse json list tuple set sorted values keys items entries \
                        iter into owned clone cloned unwrap expect collect some ok from of first last pop shift \
                        text stream freeze assign dedent filter enumerate zip ref s presence";
/// Parameters through which a function reaches its surroundings, and not its caller's data.
const SURROUNDINGS: &str = "self this cls db conn connection cursor cur tx txn transaction client pool session \
                            config cfg conf settings env dialect engine compiler";
const NUMBER_TYPES: &str = "int integer long short float double decimal bigdecimal biginteger number bigint bool \
                            boolean uint i u f usize isize uuid guid date datetime localdate localdatetime instant \
                            duration timedelta time timestamp";
const TEXT_TYPES: &str =
    "str string text char charsequence any anystr object unknown mixed interface array dynamic";
/// A type whose name ends in one of these is taken for an enumeration.
const ENUM_TYPES: &str = "enum literal status state kind type level mode role direction order priority";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    /// Or not declared.
    Text,
    /// A number, a date, an enumeration: nothing that can hold a quote.
    Closed,
    Other,
}

impl Type {
    /// From the words of a declaration, other than the name.
    pub fn of(words: &[&str], is_enum: impl Fn(&str) -> bool) -> Self {
        let is_in = |list: &str| {
            let plain =
                |word: &&str| word.trim_end_matches(|c: char| c.is_ascii_digit()).to_ascii_lowercase();
            words.iter().map(plain).any(|word| among(list, &word))
        };
        let classes = || words.iter().filter(|word| word.starts_with(char::is_uppercase) && word.len() > 1);
        let ends_as_enum = |word: &str| name_words(word).last().is_some_and(|last| among(ENUM_TYPES, last));
        match () {
            () if is_in(TEXT_TYPES) => Self::Text,
            () if is_in(NUMBER_TYPES) || classes().any(|word| is_enum(word) || ends_as_enum(word)) => {
                Self::Closed
            }
            () if classes().any(|word| !among("List Dict Optional Sequence Iterable Set Mapping", word)) => {
                Self::Other
            }
            () => Self::Text,
        }
    }
}

/// `table`, `table_name`, `whereClauses`.
pub(super) fn is_sql_part(name: &str, syntax: Syntax) -> bool {
    let words = name_words(name);
    let last = words.iter().rfind(|word| !among("name names str string list", word));
    last.is_some_and(|word| {
        among(SQL_PARTS, word)
            || word.strip_suffix('s').is_some_and(|one| among(SQL_PARTS, one))
            || has_role(syntax, Role::SqlPart, &[word])
    })
}

pub(super) fn is_made_safe(name: &str) -> bool {
    has_word(name, SAFE_NAMES) || among("i j n idx", name.trim_start_matches('$'))
}

/// Active Record's keys are integers.
pub(super) fn is_record_id(name: &str, syntax: Syntax) -> bool {
    syntax == Syntax::Ruby && name_words(name).last().is_some_and(|word| among("id ids", word))
}

pub(super) fn is_surroundings(name: &str) -> bool {
    name_words(name).last().is_some_and(|word| among(SURROUNDINGS, word))
}

/// Whether a call or a member of this name gives a number, a class, or text that is escaped.
pub(super) fn makes_safe(name: &str, is_call: bool, syntax: Syntax) -> bool {
    let words = name_words(name);
    if among("class __class__ getClass GetType", name) {
        return true;
    }
    let is_measure = words
        .last()
        .is_some_and(|last| among(MEASURES, last) && (words.len() == 1 || (is_call && last != "number")));
    // An HTML escaper leaves a backslash alone, and `unquote` undoes a URL's escapes.
    let escapes = is_call && has_word(name, SAFE_CALLS) && !has_word(name, "html");
    (is_measure && (is_call || !among("number count size", name)))
        || escapes
        || has_role(syntax, Role::Safe, &[name])
        || has_role(syntax, Role::Number, &[name])
}

pub(super) fn carries(call: &str) -> bool {
    !has_word(call, "sql") && name_words(call).iter().any(|word| among(CARRIERS, word))
}

/// Whether `code` doubles or removes quotes, or keeps only chosen characters.
pub(super) fn replaces_quotes(code: &str) -> bool {
    let marks = [r#""''""#, "`''`", r"'\'\''", r"\\'", r#"'""'"#, r#"("'","#, r"('\'',", "/'/", "[^"];
    marks.iter().any(|mark| code.contains(mark)) && has_word(code, "replace sub gsub")
}

/// Whether the name is plainly of a datum, where a value of unknown origin could as well be more SQL.
pub(super) fn is_datum(code: &str) -> bool {
    !code.contains('(') && name_words(code).last().is_some_and(|word| among("id ids key email", word))
}

/// Whether the name is of a sort order, which a user commonly picks.
pub(super) fn is_choice(code: &str) -> bool {
    has_word(code, "sort order orderby ordering")
}

/// The value's name, for a message. It leaves out literals, which may hold anything.
pub(super) fn label(code: &str) -> String {
    let in_name = |c: char| c.is_alphanumeric() || "_$.->@?".contains(c);
    let outside_literals = code.split(['"', '\'', '`']).step_by(2);
    let mut paths = outside_literals
        .flat_map(|part| part.split(|c| !in_name(c)))
        .filter(|it| it.contains(char::is_alphabetic));
    let first = paths.next().unwrap_or("…");
    // Of `trim(name)` and `",".join(names)`, the argument says more.
    let is_function =
        code.split_once('(').is_some_and(|(call, _)| call == first && !call.contains(['.', '>']));
    let argument = (is_function || has_word(first, "join")).then(|| paths.next()).flatten();
    argument.unwrap_or(first).chars().take(60).collect()
}
