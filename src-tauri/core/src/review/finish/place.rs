//! Some lines of one file, and finding them again after the code has moved.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::fault::FinishFault;
use crate::{
    Error, Result,
    review::diff::{FileDiff, Hunk, Line},
    text::half_width,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub enum Side {
    /// The file before the change, where removed lines are.
    Old,
    #[default]
    New,
}

/// Written as `PATH:LINE` or `PATH:FIRST-LAST`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "review/", rename = "ReviewPlace")]
#[non_exhaustive]
pub struct Place {
    /// As the review's diff names the file.
    pub path: String,
    #[serde(default)]
    pub side: Side,
    pub line: u32,
    pub end_line: u32,
}

impl Side {
    fn number(self, line: &Line) -> Option<u32> {
        match self {
            Self::Old => line.old,
            Self::New => line.new,
        }
    }
}

impl Place {
    fn lines_of<'a>(&self, hunk: &'a Hunk) -> Vec<(u32, &'a str)> {
        hunk.lines.iter().filter_map(|line| Some((self.side.number(line)?, line.text.as_str()))).collect()
    }

    /// Its lines, if one hunk shows them all. Only such a place can have a line comment on GitHub.
    pub(in crate::review) fn code_in(&self, diff: &[FileDiff]) -> Option<String> {
        let (wanted, count) = (self.line..=self.end_line, self.end_line.checked_sub(self.line)? as usize + 1);
        diff.iter().filter(|file| file.path == self.path).flat_map(|file| &file.hunks).find_map(|hunk| {
            let lines = self.lines_of(hunk).into_iter().filter(|(number, _)| wanted.contains(number));
            let texts: Vec<&str> = lines.map(|(_, text)| text).collect();
            (texts.len() == count).then(|| texts.join("\n"))
        })
    }

    /// Where a later diff has `code`: still here, or else at the only place that has it.
    pub(super) fn follow(&self, code: &str, diff: &[FileDiff]) -> Option<Self> {
        if self.code_in(diff).as_deref() == Some(code) {
            return Some(self.clone());
        }
        let (wanted, mut found) = (code.split('\n').collect::<Vec<_>>(), Vec::new());
        let is_the_file =
            |file: &&FileDiff| file.path == self.path || file.old_path.as_ref() == Some(&self.path);
        for file in diff.iter().filter(is_the_file) {
            for lines in file.hunks.iter().map(|hunk| self.lines_of(hunk)) {
                for run in lines.windows(wanted.len()) {
                    if run.iter().map(|(_, text)| *text).eq(wanted.iter().copied()) {
                        let (line, end_line) = (run[0].0, run[run.len() - 1].0);
                        found.push(Self { path: file.path.clone(), side: self.side, line, end_line });
                    }
                }
            }
        }
        found.pop().filter(|_| found.is_empty())
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (path, lines) = text.trim().rsplit_once([':', '：', '#'])?;
            let lines: String = lines.chars().map(half_width).collect();
            let (first, last) = lines.split_once(['-', '–', '~']).unwrap_or((lines.as_str(), lines.as_str()));
            let number = |text: &str| text.trim().trim_start_matches(['L', 'l']).parse::<u32>().ok();
            let (line, end_line) = (number(first)?, number(last)?);
            let path = path.trim_start_matches("./").to_owned();
            (line > 0 && line <= end_line && !path.is_empty()).then_some(Self {
                path,
                side: Side::New,
                line,
                end_line,
            })
        };
        read().ok_or_else(|| FinishFault::BadPlace { text: text.chars().take(200).collect() }.into())
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line == self.end_line {
            true => write!(f, "{}:{}", self.path, self.line),
            false => write!(f, "{}:{}-{}", self.path, self.line, self.end_line),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_place_as_people_write_it() {
        for (text, expected) in [
            ("./src/a.py:12", Some("src/a.py:12")),
            ("src/a.py#L12-L14", Some("src/a.py:12-14")),
            ("订单.py：12–14", Some("订单.py:12-14")),
            ("a:b.py:3", Some("a:b.py:3")),
            ("a.py:14-12", None),
            ("a.py:0", None),
            ("a.py", None),
        ] {
            assert_eq!(
                text.parse::<Place>().ok().map(|place| place.to_string()).as_deref(),
                expected,
                "{text}"
            );
        }
    }

    #[test]
    fn follows_code_that_moved_and_never_guesses_among_equals() {
        let place: Place = "a.py:2-3".parse().unwrap();
        for (text, expected) in [
            ("a\nb\nc\nb\nc\n", Some("a.py:2-3")),
            ("new\na\nb\nc\n", Some("a.py:3-4")),
            ("b\nc\nb\nc\n", None),
            ("a\nb\nchanged\n", None),
        ] {
            let found = place.follow("b\nc", &[FileDiff::added("a.py", text)]);
            assert_eq!(found.map(|place| place.to_string()).as_deref(), expected, "{text:?}");
        }
    }
}
