//! Credentials with no shape of their own, told by the name that they are given: `db_password = "…"`.

use std::ops::Range;

use super::{among, has_word, name_words, secret_formats::is_random};

const PASSWORD_NAMES: &str = "password passwd pwd pass passphrase pw secret secretkey requirepass";
const KEY_NAMES: &str = "token apikey accesskey privatekey appkey credential credentials authorization auth";
/// What makes a `key` a credential, where most keys are those of maps and caches.
const KEY_KINDS: &str = "api access secret private signing sign encryption encrypt master app auth account client \
                         license hmac aes jwt session service admin subscription shared webhook";
/// Calls that take a password or a signing key after their first argument.
const SIGN_INS: &str = "login authenticate getconnection setbasicauth basicauth basic_auth httpbasicauth auth= \
                        passwordauthentication usernamepasswordcredentials basicawscredentials credentials::new \
                        set_credentials setcredentials username_pw_set jwt.sign jwt.verify jwt.encode jwt.decode createhmac plainauth simple_bind_s";
/// Words that may follow without changing what the name is of.
const QUALIFIERS: &str = "prod production live dev staging value base str string bytes hex b default v";
const NOT_CREDENTIALS: &str = "public pub publishable page next continuation csrf xsrf hashed example sample fake \
                               dummy mock test invalid wrong";
const PLACEHOLDER_MARKS: [&str; 22] = [
    "example",
    "xxxx",
    "your",
    "placeholder",
    "changeme",
    "change-me",
    "change_me",
    "changeit",
    "redacted",
    "dummy",
    "sample",
    "replace",
    "fake",
    "todo",
    "0000000000",
    "****",
    "...",
    "…",
    "${",
    "{{",
    "[hidden]",
    "_here",
];

/// Where each named credential in the line is. In `code`, a value without quotes is a variable.
pub(super) fn values(line: &str, code: bool) -> Vec<Range<usize>> {
    let lower = line.to_ascii_lowercase();
    let is_mentioned = |name: &str| {
        ["pass", "pw", "secret", "token", "key", "cred", "auth"].iter().any(|stem| name.contains(stem))
    };
    if !is_mentioned(&lower) {
        return Vec::new();
    }
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let (mut found, mut start, mut in_text) = (Vec::new(), 0, false);
    for piece in line.split_inclusive(|c| !in_name(c)) {
        let end = start + piece.trim_end_matches(|c| !in_name(c)).len();
        if is_mentioned(&lower[start..end])
            && let Some(fits) = test_for(&line[start..end])
            && let Some(value) = value_after(line, end, !code || in_text)
            && fits(&line[value.clone()])
        {
            found.push(value);
        }
        in_text ^= piece.ends_with(['"', '\'', '`']);
        start += piece.len();
    }
    found
}

/// The passwords among the arguments of a call that signs in, such as `smtp.login("ada", "…")`.
pub(super) fn arguments(line: &str) -> Vec<Range<usize>> {
    if !line.contains('(') || !line.contains(['"', '\'']) {
        return Vec::new();
    }
    let signs_in = |(at, _): &(usize, &str)| {
        let ends_with = |call: &str| {
            line.get(at.saturating_sub(call.len())..*at).is_some_and(|end| end.eq_ignore_ascii_case(call))
        };
        SIGN_INS.split(' ').any(ends_with)
    };
    let Some((open, _)) = line.match_indices('(').find(signs_in) else { return Vec::new() };
    let password = |(comma, _): (usize, &str)| {
        let argument = line[open + comma + 1..].trim_start();
        let (value, _) = argument.strip_prefix(['"', '\''])?.split_once(['"', '\''])?;
        let start = line.len() - argument.len() + 1;
        let is_address = value.contains('@') && value.contains('.');
        let is_hard =
            value.contains(|c: char| c.is_ascii_uppercase() || "!#$&*+".contains(c)) || is_random(value, 16);
        (is_password(value) && is_hard && !is_address).then_some(start..start + value.len())
    };
    line[open..].match_indices(',').take(6).filter_map(password).collect()
}

/// The test that a value must pass to count as the credential that `name` announces.
fn test_for(name: &str) -> Option<fn(&str) -> bool> {
    let mut words = name_words(name);
    while words.last().is_some_and(|word| among(QUALIFIERS, word)) {
        words.pop();
    }
    let (last, before) = words.split_last()?;
    let kind = before.last().map_or("", String::as_str);
    if before.iter().any(|word| among(NOT_CREDENTIALS, word)) {
        None
    } else if among(PASSWORD_NAMES, last)
        || (last == "credentials" && kind == "security")
        || last.ends_with("password")
        || (last == "key" && kind == "secret")
    {
        Some(is_password)
    } else {
        let is_key = among(KEY_NAMES, last) || (last == "key" && among(KEY_KINDS, kind));
        is_key.then_some(|value| is_random(value, 16) && is_literal(value))
    }
}

/// The value given to the name that ends at `from`: by assignment, as a setter's argument, as the
/// second of a pair, as a fallback, or as the content of an XML element.
fn value_after(line: &str, from: usize, allow_bare: bool) -> Option<Range<usize>> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    const WRAPPERS: [&str; 4] = ["[]byte(", "String::from(", "Buffer.from(", "SecretStr("];
    let after_name = &line[from..line.floor_char_boundary(from + 2000)];
    let closed = after_name.trim_start_matches(QUOTES).trim_start_matches([']', ')']);
    // The first of a pair is a quoted name or a constant.
    let is_key = after_name.starts_with(QUOTES) || line[..from].ends_with(|c: char| c.is_ascii_uppercase());
    let rest = after_type(closed).unwrap_or(closed);
    let signs = [":=", "===", "==", "=>", "=", ":", "||", "??", "or ", "value=", "(", ",", ">"];
    let fallbacks = [".unwrap_or_else(|_|", ".unwrap_or(", ".orElse("];
    let sign = signs.into_iter().chain(fallbacks).find(|sign| rest.trim_start().starts_with(sign))?;
    let is_setter = || {
        line[..from]
            .rsplit(['.', ' '])
            .next()
            .is_some_and(|name| !name.starts_with("get") && !name.contains("check"))
    };
    if (sign == "," && !is_key) || (sign == "(" && !is_setter()) {
        return None;
    }
    let value = rest.trim_start()[sign.len()..].trim_start();
    let value = WRAPPERS.iter().find_map(|wrapper| value.strip_prefix(wrapper)).unwrap_or(value);
    let value = value.strip_prefix(['b', 'r', 'u']).filter(|rest| rest.starts_with(QUOTES)).unwrap_or(value);
    let (value, length) = match value.chars().next()? {
        // Quoted inside a string.
        '\\' if value.starts_with("\\\"") => (&value[2..], value[2..].find("\\\"")?),
        quote if QUOTES.contains(&quote) => {
            let inner =
                ["Basic ", "Token ", "token "].iter().find_map(|scheme| value[1..].strip_prefix(scheme));
            let inner = inner.unwrap_or(&value[1..]);
            (inner, inner.find(quote)?)
        }
        _ if allow_bare && matches!(sign, "=" | ":" | ">") => {
            let length =
                value.find(|c: char| c.is_whitespace() || "\"'`;&<,".contains(c)).unwrap_or(value.len());
            (value, Some(length).filter(|length| !value[..*length].contains(['(', '[', ')']))?)
        }
        _ => return None,
    };
    // Where three more quoted words follow, it is a list and no pair.
    let is_word = |item: &str| item.trim_start().starts_with(QUOTES);
    if sign == "," && value[length..].split(',').skip(1).take_while(|item| is_word(item)).count() >= 3 {
        return None;
    }
    let start = from + after_name.len() - value.len();
    Some(start..start + length)
}

/// What follows a declaration's type, such as `: Final[str]`, `: &[u8; 32]` or Go's ` string`, from ` =` on.
fn after_type(text: &str) -> Option<&str> {
    let (annotation, rest) = text.split_at(text.find(" =")?);
    let is_in_type = |c: char| c.is_ascii_alphanumeric() || " &'[];<>|_.".contains(c);
    let is_type = annotation
        .strip_prefix(": ")
        .is_some_and(|name| name.chars().all(is_in_type) && has_word(name, "str string bytes u"));
    (is_type || annotation == " string").then_some(rest)
}

pub(super) fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    PLACEHOLDER_MARKS.iter().any(|mark| lower.contains(mark))
}

/// Not a reference, a template, a path, a pattern or a hash.
fn is_literal(value: &str) -> bool {
    let refers = value.starts_with(['$', '%', '<', '{', '/', '.', '~', '\\', '^', '[', '('])
        || value.starts_with("ENC(");
    let is_template =
        ["://", "%s", "%(", "{}", "#{", "\\", "::", "arn:"].iter().any(|mark| value.contains(mark));
    let is_file = value
        .rsplit_once('.')
        .is_some_and(|(_, end)| among("pem key json txt yml yaml html js py p12 jks", end));
    value.bytes().all(|byte| byte.is_ascii_graphic())
        && !refers
        && !is_template
        && !is_file
        && !is_placeholder(value)
}

/// A password that someone chose or generated, as against a field's name, a label or a stand-in.
pub(super) fn is_password(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let has_symbol =
        value.trim_end_matches([':', '?', '*']).contains(['!', '@', '#', '$', '%', '^', '&', '*', '+']);
    let names_itself =
        name_words(value).iter().any(|word| among("password passwd secret token key test sha utf", word));
    let is_strong =
        has(u8::is_ascii_digit) && (has_symbol || has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase));
    let is_chosen = has(u8::is_ascii_alphabetic)
        && (has(u8::is_ascii_digit) || has_symbol)
        && (is_strong || !names_itself);
    is_literal(value) && ((value.len() >= 7 && is_chosen) || is_random(value, 16))
}
