//! The file names in a diff's headers: git's quoting, its `a/` and `b/` prefixes, and timestamps.

use std::sync::LazyLock;

use regex::Regex;

/// Undoes git's C-style quoting, in which each byte of a Chinese name is an octal escape.
pub(super) fn unquote(name: &str) -> String {
    let Some(quoted) = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return name.to_owned();
    };
    let mut bytes = quoted.bytes().peekable();
    let mut plain = Vec::with_capacity(quoted.len());
    while let Some(byte) = bytes.next() {
        if byte != b'\\' {
            plain.push(byte);
            continue;
        }
        plain.push(match bytes.next().unwrap_or(b'\\') {
            first @ b'0'..=b'3' => (0..2)
                .map_while(|_| bytes.next_if(|digit| matches!(digit, b'0'..=b'7')))
                .fold(first - b'0', |value, digit| value * 8 + (digit - b'0')),
            b'a' => 0x07,
            b'b' => 0x08,
            b't' => b'\t',
            b'n' => b'\n',
            b'v' => 0x0b,
            b'f' => 0x0c,
            b'r' => b'\r',
            other => other,
        });
    }
    String::from_utf8_lossy(&plain).into_owned()
}

/// The name after `---` or `+++`, or `None` for a side that does not exist.
pub(super) fn side(header: &str) -> Option<String> {
    // A terminal turns the tab before a time or a revision into spaces.
    static STAMP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r" +(?:(?:\d{4}-\d\d-\d\d|[A-Z][a-z]{2} [A-Z][a-z]{2} +\d+) \d\d:\d\d.*|\((?:revision \d+|working copy|nonexistent)\))$")
            .expect("a valid pattern")
    });
    let name = match header.split_once('\t') {
        Some((name, _)) => name,
        None => STAMP.split(header.trim_end()).next().unwrap_or_default(),
    };
    (name != "/dev/null").then(|| unquote(name))
}

/// The one path that two names stand for, such as `a/x` and `b/x`, or `old/x` and `new/x`.
pub(super) fn shared<'a>(old: &'a str, new: &'a str) -> Option<&'a str> {
    if old == new {
        return Some(new);
    }
    let (old, new) = (old.split_once('/')?.1, new.split_once('/')?.1);
    (old == new).then_some(new)
}

pub(super) fn without_prefix(name: &str) -> &str {
    ["a/", "b/", "./"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}

/// The path in what follows `diff --git`. Names may hold spaces, but unless the file was renamed,
/// which later headers say, both are the same, so the split is at or next to the middle.
pub(super) fn of_git_header(names: &str) -> Option<String> {
    let near_middle = |(at, _): &(usize, &str)| at.abs_diff(names.len() / 2) <= 32;
    names
        .match_indices(' ')
        .filter(near_middle)
        .find_map(|(at, _)| shared(&unquote(&names[..at]), &unquote(&names[at + 1..])).map(str::to_owned))
}
