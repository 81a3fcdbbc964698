//! Tells an index that was left in prose, as in "the script reads load[3]", from a citation set close to its word.
//!
//! Nothing in the brackets decides that. The name before them, the sentence and the writer's other markers do.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::{apply_edits, figures::pattern, find_markers};

static INDEXED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?<name>[a-z_][A-Za-z0-9_]*(?:\.[A-Za-z_][A-Za-z0-9_]*)*)(?:\[[0-9]+(?:, ?[0-9]+)*\])+")
});
static INTERVAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:\b(?:(?:the|closed) interval|in the range(?: of)?) |[在闭]区间 ?|范围[是为] ?)(?<ends>\[[0-9]+, ?[0-9]+\])",
    )
});
static ABOUT_CODE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:scripts?|code|programs?|functions?|loops?|arrays?|index(?:es|ed)?|variables?|elements?|tuples?|vectors?|matrix|expressions?|assigns?)\b|脚本|代码|程序|函数|数组|下标|索引|变量|元素|表达式",
    )
});
const SENTENCE_ENDS: [char; 5] = ['\n', '。', '！', '？', '；'];

/// `markdown` with each such index in backticks, where no reader of markers will take it for one.
pub(crate) fn with_indexes_as_code(markdown: &str) -> String {
    if !INDEXED.is_match(markdown) && !INTERVAL.is_match(markdown) {
        return markdown.to_owned();
    }
    let starts: Vec<usize> = find_markers(markdown).into_iter().map(|marker| marker.range.start).collect();
    let mut suspects = Vec::new();
    for parts in INDEXED.captures_iter(markdown) {
        let (range, name) = (parts.get_match().range(), &parts["name"]);
        if starts.binary_search(&(range.start + name.len())).is_ok() {
            suspects.push(Suspect::of(markdown, name, range, &starts));
        }
    }
    let before = |at: &usize| markdown[..*at].chars().next_back().unwrap_or('\n');
    let spaced = starts.iter().filter(|at| before(at) == ' ').count();
    let close = starts.iter().filter(|at| !before(at).is_whitespace() && before(at) != ']').count();
    let sets_them_close =
        close.saturating_sub(suspects.iter().filter(|it| it.looks_like_code).count()) > spaced;
    let is_index = |it: &Suspect| {
        it.is_certain || !sets_them_close && (it.looks_like_code || it.is_within && spaced > 0)
    };
    let intervals = INTERVAL.captures_iter(markdown).filter_map(|parts| Some(parts.name("ends")?.range()));
    let edits = (suspects.into_iter().filter(is_index).map(|it| it.range))
        .chain(intervals.filter(|range| starts.binary_search(&range.start).is_ok()))
        .map(|range| (range.clone(), format!("`{}`", &markdown[range])));
    apply_edits(markdown, edits.collect())
}

struct Suspect {
    range: Range<usize>,
    looks_like_code: bool,
    /// Its sentence goes on after it.
    is_within: bool,
    /// Whatever the writer's habit.
    is_certain: bool,
}

impl Suspect {
    fn of(markdown: &str, name: &str, range: Range<usize>, markers: &[usize]) -> Self {
        let (before, after) = (&markdown[..range.start], &markdown[range.end..]);
        let before = &before[before.floor_char_boundary(before.len().saturating_sub(120))..];
        let before =
            before.rsplit(SENTENCE_ENDS).next().and_then(|it| it.rsplit(". ").next()).unwrap_or_default();
        let after = &after[..after.floor_char_boundary(240)];
        let after =
            after.split(SENTENCE_ENDS).next().and_then(|it| it.split(". ").next()).unwrap_or_default();
        let next = after.trim_start();
        let is_about_code = ABOUT_CODE.is_match(before);
        let is_within = next.starts_with(char::is_alphabetic);
        let is_cited_later = markers.iter().any(|at| (range.end..range.end + after.len()).contains(at));
        let is_by_chinese = next.starts_with(crate::text::is_ideograph);
        Self {
            looks_like_code: is_about_code || name.len() == 1 || name.contains('_'),
            is_certain: next.starts_with('=') || is_about_code && is_by_chinese && is_cited_later,
            is_within,
            range,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_becomes_code_and_a_close_citation_stays() {
        for (written, stored) in [
            ("The program prints tolls[2].", "The program prints `tolls[2]`."),
            ("The function sums cell[1, 2].", "The function sums `cell[1, 2]`."),
            (
                "It is deep [1]. Then depth[2] holds the tide [3].",
                "It is deep [1]. Then `depth[2]` holds the tide [3].",
            ),
            ("It is deep[1]. Set depth[2] = 4[3].", "It is deep[1]. Set `depth[2]` = 4[3]."),
            ("The toll lies in the range [2, 9] [1].", "The toll lies in the range `[2, 9]` [1]."),
            ("脚本读取 tolls[2] 的值[1]。", "脚本读取 `tolls[2]` 的值[1]。"),
        ] {
            assert_eq!(with_indexes_as_code(written), stored);
        }
        for kept in [
            "The port has 9 cranes[1].",
            "Its tolls have a wide range [1, 2].",
            "It is deep [1]. The port has 9 cranes[2].",
            "It is deep[1] and wide[2]. The program lists its tolls[3].",
            "水深9米[1]。上限由 max_depth[2] 决定。它使用 SQLite[3]。",
            "The program prints `tolls[2]`.",
        ] {
            assert_eq!(with_indexes_as_code(kept), kept);
        }
    }
}
