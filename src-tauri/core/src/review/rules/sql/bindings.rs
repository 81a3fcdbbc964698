//! Reads one mention of a variable: whether it gives the variable a value, or checks it.

use crate::review::rules::{
    among, has_word,
    syntax::Syntax,
    tokens::{Kind, Span, Tokens},
};

const ADDERS: &str = "push append add Add Append extend push_str unshift insert WriteString";
const DECLARERS: &str = "let const var val mut ref final static readonly";
const CHECKS: &str = "match matches fullmatch test includes include contains valid validate verify check assert \
                      ensure allowed isdigit isalnum isalpha isidentifier numeric ctype integer nan";
/// How many tokens may stand between a name and the sign that binds it, or in a value outside brackets.
const REACH: usize = 24;
const LONGEST_VALUE: usize = 200;

pub(super) struct Binding {
    /// The value, or what it is taken from. Empty if that is out of sight.
    pub value: Span,
    /// Whether the variable keeps what it held.
    pub adds: bool,
    /// The tokens that declare its type.
    pub declaration: Span,
}

pub(super) fn binding(tokens: &Tokens, at: usize) -> Option<Binding> {
    let adding = |value| Some(Binding { value, adds: true, declaration: at..at });
    let next = tokens.text(at + 1);
    if among(". ?.", next) && among(ADDERS, tokens.text(at + 2)) && tokens.text(at + 3) == "(" {
        return adding(at + 4..tokens.partner(at + 3)?);
    }
    let after_index = if next == "[" { tokens.skip(at + 1) } else { at + 1 };
    if tokens.text(after_index) == "+=" || (next == "[" && tokens.text(after_index) == "=") {
        return adding(value_from(tokens, after_index + 1));
    }
    if let Some(value) = looped_over(tokens, at) {
        return Some(Binding { value, adds: false, declaration: type_of(tokens, at) });
    }
    let sign = assignment(tokens, at)?;
    Some(Binding { value: value_from(tokens, sign + 1), adds: false, declaration: type_of(tokens, at) })
}

/// The type that is declared beside the name at `at`.
pub(super) fn type_of(tokens: &Tokens, at: usize) -> Span {
    let up_to_end = |start: usize| {
        let ends = |it: &usize| among(", ; = := ) } {", tokens.text(*it)) || tokens.starts_line(*it);
        start..(start..start + REACH).find(ends).unwrap_or(start)
    };
    let follows_type = tokens.is(at.wrapping_sub(1), Kind::Word) && !tokens.starts_line(at);
    match tokens.syntax {
        Syntax::Java | Syntax::CSharp | Syntax::Php if follows_type => at - 1..at,
        Syntax::Go if tokens.is(at + 1, Kind::Word) => up_to_end(at + 1),
        Syntax::Python | Syntax::TypeScript | Syntax::Tsx | Syntax::Rust | Syntax::Kotlin
            if tokens.text(at + 1) == ":" =>
        {
            up_to_end(at + 2)
        }
        _ => at..at,
    }
}

/// What a `for` takes the variable at `at` from.
pub(super) fn looped_over(tokens: &Tokens, at: usize) -> Option<Span> {
    let in_pattern = |it: usize| tokens.is(it, Kind::Word) || among(", ( ) [ ] { } & =>", tokens.text(it));
    let mut behind = (at.saturating_sub(8)..at).rev().take_while(|it| in_pattern(*it));
    let keyword = behind.find(|it| among("for foreach as in of", tokens.text(*it)))?;
    match tokens.text(keyword) {
        "as" if tokens.syntax == Syntax::Php => {
            let open = tokens.list[keyword].inside?;
            (at < tokens.partner(open)?).then_some(open + 1..keyword)
        }
        "as" if tokens.syntax == Syntax::Python && keyword + 1 == at => Some(at..at),
        "for" | "foreach" if tokens.syntax != Syntax::Php => {
            let sign = (at + 1..at + 8).find(|it| among("in of :", tokens.text(*it)) || !in_pattern(*it))?;
            among("in of :", tokens.text(sign)).then(|| value_from(tokens, sign + 1))
        }
        _ => None,
    }
}

/// The `=` that assigns to the name at `at`, which may stand in a pattern or before a type.
fn assignment(tokens: &Tokens, at: usize) -> Option<usize> {
    let previous = tokens.before(at, 1);
    let opens = tokens.starts_line(at) || among(DECLARERS, previous) || among("{ , ;", previous);
    let is_index = previous == "["
        && !tokens.starts_line(at - 1)
        && !among(DECLARERS, tokens.before(at, 2))
        && !among("{ ; (", tokens.before(at, 2));
    if previous == ":" && !tokens.starts_line(at) && tokens.text(at).starts_with(char::is_uppercase) {
        return None;
    }
    let (mut sign, mut is_typed) = (at + 1, false);
    while !among("= :=", tokens.text(sign)) {
        let (text, last) = (tokens.text(sign), tokens.before(sign, 1));
        is_typed |= text == ":" && (opens || sign > at + 1);
        let fits = match () {
            () if tokens.starts_line(sign) && last != "," && text != "}" => false,
            () if tokens.is(sign, Kind::Word) => {
                last == ","
                    || (is_typed && !among(") }", last))
                    || (tokens.syntax == Syntax::Go && previous == "var")
            }
            () => {
                among(", ) ] }", text)
                    || (is_typed && (among(": & | ? . :: [", text) || text.starts_with('<')))
            }
        };
        if !fits || sign > at + REACH || is_index {
            return None;
        }
        sign = tokens.skip(sign);
    }
    // A keyword argument is no assignment.
    let call = tokens.list[sign].inside.filter(|open| tokens.text(*open) == "(");
    call.is_none_or(|open| among("if while for try using const var (", tokens.before(open, 1)))
        .then_some(sign)
}

/// To the end of the statement.
fn value_from(tokens: &Tokens, start: usize) -> Span {
    let mut end = start;
    while end < tokens.list.len() && end < start + LONGEST_VALUE {
        let (text, last) = (tokens.text(end), tokens.before(end, 1));
        let carries_on =
            end == start || among(". ?. + ? : ?? || && %", text) || among(". + ? ?? || && % =>", last);
        let opens_body = text == "{" && end > start && matches!(tokens.syntax, Syntax::Go | Syntax::Rust);
        let is_choice = among("if match", tokens.text(start));
        let ends_head = text == ":" && tokens.syntax == Syntax::Python;
        if among("; ) ] }", text)
            || (tokens.starts_line(end) && !carries_on)
            || (opens_body && !is_choice)
            || ends_head
        {
            break;
        }
        end = tokens.skip(end);
    }
    start.min(end)..end
}

/// Whether the variable at `at` is compared with a list or a pattern there.
pub(super) fn is_checked(tokens: &Tokens, at: usize) -> bool {
    let is_member_test = (tokens.text(at + 1), tokens.text(at + 2)) == ("not", "in")
        || (tokens.text(at + 1) == "in" && among("if assert ( and", tokens.before(at, 1)));
    let own_method = if among(". ?.", tokens.text(at + 1)) { tokens.text(at + 2) } else { "" };
    let call = tokens.list[at].inside.filter(|_| among(", ) .", tokens.text(at + 1)));
    let is_given_to_check = call.is_some_and(|open| {
        // Ruby's predicates end in a question mark.
        let name = tokens.before(open, if tokens.before(open, 1) == "?" { 2 } else { 1 });
        has_word(name, CHECKS) || among("in_array has switch", name)
    });
    is_member_test
        || is_given_to_check
        || among("switch match case", tokens.before(at, 1))
        || (has_word(own_method, CHECKS) && !has_word(own_method, "includes include contains"))
}
