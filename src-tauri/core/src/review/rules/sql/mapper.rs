//! MyBatis mappers, in which `#{name}` is a parameter and `${name}` splices the caller's value.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{judge, names, text::is_upper, trace::Origin};
use crate::review::rules::{
    Hit,
    fragment::Fragment,
    has_word,
    literal::{self, Value},
    syntax::Syntax,
};

pub(super) const EXAMPLE: &str = "WHERE id = #{value}";
/// Of a mapper, and of no other XML that has SQL and `${…}`.
const SIGNS: [&str; 5] = ["<mapper", "<select id=", "<update id=", "<delete id=", "<if test="];

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)<!--.*?-->|<!\[CDATA\[|\]\]>|</?([A-Za-z?!][\w-]*)(?:"[^"]*"|[^<>"])*>|&[lg]t;"#)
        .expect("valid")
});

pub(in crate::review::rules) fn check_mapper(path: &str, fragment: &Fragment) -> Vec<Hit> {
    let xml = &fragment.text;
    let is_mapper =
        SIGNS.iter().any(|sign| xml.contains(sign)) || (fragment.first_line > 1 && has_word(path, "mapper"));
    if !is_mapper || !xml.contains("${") {
        return Vec::new();
    }
    // Only the SQL is left, on its lines, with a NUL after each statement.
    let sql = MARKUP.replace_all(xml, |found: &Captures| {
        let tag = found.get(1).map_or("", |name| name.as_str());
        let kept = match tag {
            "select" | "insert" | "update" | "delete" | "sql" => "\0",
            _ if found[0].starts_with('&') => "=",
            _ => " ",
        };
        kept.to_owned() + &"\n".repeat(found[0].matches('\n').count())
    });
    let mut line = fragment.first_line;
    let statement = |sql: &str| {
        let first = line;
        line = line.saturating_add(sql.matches('\n').count() as u32);
        let is_property = |value: &Value| xml.contains(&format!("<property name=\"{}\"", value.code));
        // Each value by itself, so that a change to a long statement is judged by its own line.
        let pieces = literal::dollar_braces(sql, first);
        let only = |chosen: &Value| {
            let origin = |value: &Value| {
                if value == chosen && !is_property(value) { origin(value) } else { Origin::Safe }
            };
            judge(&pieces, chosen.line..=chosen.line, EXAMPLE, origin)
        };
        literal::values(&pieces).take(50).filter_map(only).collect::<Vec<_>>()
    };
    sql.split('\0').flat_map(statement).collect()
}

pub(super) fn origin(value: &Value) -> Origin {
    let name = value.code.rsplit(['.', '@']).next().unwrap_or_default();
    // `@com.shop.Status@OPEN` is a static member.
    if value.code.trim_start().starts_with('@') && !value.code.contains('(')
        || value.code.ends_with(".ordinal()")
        || is_upper(name)
        || names::is_sql_part(name, Syntax::Java)
    {
        Origin::Safe
    } else {
        Origin::Caller
    }
}
