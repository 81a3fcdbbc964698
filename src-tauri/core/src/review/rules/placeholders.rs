//! The placeholders of a format string, in the percent and the brace families.

use std::ops::Range;

use super::syntax::Syntax;

#[derive(Debug, PartialEq)]
pub(super) enum Takes<'a> {
    /// This many arguments in turn: more than one where `*` gives a width.
    Next(usize),
    /// The argument at this index, from 0.
    Index(usize),
    Name(&'a str),
}

#[derive(Debug)]
pub(super) struct Placeholder<'a> {
    pub at: Range<usize>,
    pub takes: Takes<'a>,
    pub numeric: bool,
}

/// `%s` and its kin, as each language reads them.
pub(super) fn percent(text: &str, syntax: Syntax) -> Vec<Placeholder<'_>> {
    let (flags, verbs) = match syntax {
        Syntax::Python => ("#0123456789-+ .*l", "diouxXeEfFgGcrsa"),
        Syntax::Go => ("#0123456789-+ .*[]", "vTtbcdoOqxXUeEfFgGspw"),
        Syntax::Php | Syntax::Ruby => ("0123456789-+.$", "sdiufF"),
        Syntax::Java | Syntax::Kotlin => ("#0123456789-+ .,($<", "bBhHsScCdoxXeEfgGaAtT"),
        _ => ("", "sdifjoOc"),
    };
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find('%').map(|offset| from + offset) {
        let after = &text[start + 1..];
        let named = after
            .strip_prefix('(')
            .filter(|_| syntax == Syntax::Python)
            .and_then(|rest| rest.split_once(')'));
        let spec = named.map_or(after, |(_, spec)| spec);
        let rest = spec.trim_start_matches(|c| flags.contains(c));
        let modifiers = &spec[..spec.len() - rest.len()];
        let Some(verb) = rest.chars().next().filter(|verb| verbs.contains(*verb)) else {
            from = start + 1 + usize::from(after.starts_with('%'));
            continue;
        };
        from = text.len() - rest.len() + 1;
        let index =
            modifiers.split_once(['$', ']']).and_then(|(head, _)| head.rsplit('[').next()?.parse().ok());
        let takes = match (named, index) {
            (Some((name, _)), _) => Takes::Name(name),
            (_, Some(index)) => Takes::Index(usize::saturating_sub(index, 1)),
            _ if modifiers.contains('<') => Takes::Index(0),
            _ => Takes::Next(1 + modifiers.matches('*').count()),
        };
        found.push(Placeholder { at: start..from, takes, numeric: "difu".contains(verb) });
    }
    found
}

/// `{}`, `{0}` and `{name:spec}`, as in Python's `format` and Rust's macros.
pub(super) fn braces(text: &str) -> Vec<Placeholder<'_>> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find('{').map(|offset| from + offset) {
        let after = &text[start + 1..];
        from = start + 1 + usize::from(after.starts_with('{'));
        let Some(end) = after.find(['{', '}']).filter(|end| after[*end..].starts_with('}')) else { continue };
        let (name, spec) = after[..end].split_once([':', '!']).unwrap_or((&after[..end], ""));
        let takes = match name.parse() {
            Ok(index) => Takes::Index(index),
            _ if name.is_empty() => Takes::Next(1 + spec.matches(".*").count()),
            _ if name.chars().all(|c| c.is_alphanumeric() || "_.[]".contains(c)) => Takes::Name(name),
            _ => continue,
        };
        from = start + end + 2;
        found.push(Placeholder { at: start..from, takes, numeric: spec.ends_with(['d', 'f']) });
    }
    found
}

/// How many arguments the placeholders take in turn; `None` if any picks its own by index or name.
pub(super) fn in_turn(placeholders: &[Placeholder]) -> Option<usize> {
    placeholders.iter().map(|one| if let Takes::Next(count) = one.takes { Some(count) } else { None }).sum()
}
