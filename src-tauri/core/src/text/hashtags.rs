//! `#tags` in a text. Issue numbers, colours, links and C# hold the same sign.

use std::ops::Range;

/// In characters. What runs on for longer is a sentence.
const LONGEST: usize = 40;

/// Where each tag is, with its sign.
pub(crate) fn tag_ranges(text: &str) -> Vec<Range<usize>> {
    let is_inside = |c: char| c.is_alphanumeric() || "_-/".contains(c);
    let tag = |(at, sign): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + sign.len()..]);
        let joins_a_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || "#&/".contains(c));
        let is_in_link =
            || before.rsplit(|c: char| !c.is_ascii_graphic()).next().is_some_and(|run| run.contains("://"));
        let name = after.split(|c| !is_inside(c)).next()?.trim_end_matches(['-', '/']);
        let is_colour = matches!(name.len(), 6 | 8)
            && name.chars().all(|c| c.is_ascii_hexdigit())
            && name.contains(|c: char| c.is_ascii_digit());
        let is_name = name.starts_with(char::is_alphabetic) && name.chars().count() <= LONGEST && !is_colour;
        (is_name && !joins_a_word && !is_in_link()).then_some(at..at + sign.len() + name.len())
    };
    text.match_indices(['#', '＃']).filter_map(tag).collect()
}

/// Each once, in lower case and without the sign.
pub(crate) fn hashtags(text: &str) -> Vec<String> {
    let mut tags: Vec<String> = tag_ranges(text)
        .into_iter()
        .map(|range| text[range].trim_start_matches(['#', '＃']).to_lowercase())
        .collect();
    tags.sort();
    tags.dedup();
    tags
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tag_is_a_word_after_the_sign() {
        for (text, tags) in [
            ("#Work call Bo #work #q3-plan.", "q3-plan work"),
            ("买牛奶#家务，＃读书/历史 周五", "家务 读书/历史"),
            ("fix #12 in C# and desk#main", ""),
            ("https://a.example/?x=#top #00d992 ## Heading &#x20;", ""),
        ] {
            assert_eq!(super::hashtags(text).join(" "), tags, "{text}");
        }
    }
}
