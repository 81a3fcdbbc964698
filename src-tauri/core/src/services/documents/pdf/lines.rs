//! Joins glyphs into words and lines. Distances are in ems of the text's size.

use unicode_normalization::char::compose;

use super::glyphs::Glyph;
use crate::services::documents::blocks::{is_wide, subscript, superscript};

const WORD_GAP: f64 = 0.14;
/// Chinese is spread out to fill its line.
const WIDE_WORD_GAP: f64 = 0.45;
const COLUMN_GAP: f64 = 0.9;
/// Less than from line to line, and more than a superscript is raised.
const SAME_LINE: f64 = 0.65;
/// TeX draws an accent as a glyph of its own, and then the letter under it.
const ACCENTS: [(&str, char); 9] = [
    ("`", '\u{300}'),
    ("´", '\u{301}'),
    ("ˆ", '\u{302}'),
    ("˜", '\u{303}'),
    ("¨", '\u{308}'),
    ("˚", '\u{30a}'),
    ("ˇ", '\u{30c}'),
    ("˘", '\u{306}'),
    ("¸", '\u{327}'),
];

/// Text with no wide gap in it.
#[derive(Debug, Clone)]
pub(super) struct Run {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    pub turn: u8,
    pub is_bold: bool,
    pub is_monospaced: bool,
}

/// Runs on one baseline, from left to right. Never empty.
#[derive(Debug, Clone)]
pub(super) struct Line(pub Vec<Run>);

impl Line {
    /// All of it as one run, in the size of its longest.
    pub(super) fn joined(&self) -> Run {
        let longest = self.0.iter().max_by_key(|run| run.text.len()).unwrap_or(&self.0[0]);
        Run {
            text: self.0.iter().map(|run| run.text.as_str()).collect::<Vec<_>>().join(" "),
            left: self.0[0].left,
            right: self.0[self.0.len() - 1].right,
            is_bold: self.0.iter().all(|run| run.is_bold),
            is_monospaced: self.0.iter().all(|run| run.is_monospaced),
            ..*longest
        }
    }
}

pub(super) fn lines(glyphs: &[Glyph]) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for run in runs(glyphs) {
        let level = |Line(runs): &&mut Line| {
            runs[0].turn == run.turn
                && (runs[0].baseline - run.baseline).abs() < 0.5 * run.size.max(runs[0].size)
        };
        let Some(Line(runs)) = lines.last_mut().filter(level) else {
            lines.push(Line(vec![run]));
            continue;
        };
        // Text drawn twice, to look bold.
        if !runs.iter().any(|other| other.text == run.text && (other.left - run.left).abs() < 0.2 * run.size)
        {
            runs.insert(runs.partition_point(|other| other.left <= run.left), run);
        }
    }
    lines
}

fn runs(glyphs: &[Glyph]) -> Vec<Run> {
    let mut runs = Vec::new();
    // Each glyph of the open run, and whether a space was drawn before it.
    let (mut open, mut spaced): (Vec<(&Glyph, bool)>, bool) = (Vec::new(), false);
    for glyph in glyphs {
        if glyph.text.trim().is_empty() {
            spaced |= !glyph.text.is_empty();
            continue;
        }
        if let Some(&(last, _)) = open.last() {
            let (em, gap) = (last.size.max(glyph.size), glyph.left - last.right);
            let is_level = last.turn == glyph.turn && (glyph.baseline - last.baseline).abs() < SAME_LINE * em;
            if is_level
                && last.text == glyph.text
                && (glyph.left - last.left).abs() < 0.2 * (last.right - last.left)
            {
                continue;
            }
            if !is_level || gap > COLUMN_GAP * em || gap < -em {
                runs.push(run(&std::mem::take(&mut open)));
            }
        }
        open.push((glyph, std::mem::take(&mut spaced)));
    }
    runs.extend((!open.is_empty()).then(|| run(&open)));
    runs
}

#[derive(Clone, Copy, PartialEq)]
enum Height {
    Level,
    Raised,
    Lowered,
}

fn run(glyphs: &[(&Glyph, bool)]) -> Run {
    let mut by_size: Vec<&Glyph> = glyphs.iter().map(|(glyph, _)| *glyph).collect();
    by_size.sort_by(|a, b| a.size.total_cmp(&b.size));
    // In a short run such as 10⁻¹², most glyphs may be the small ones. In a long one, the largest may be an initial.
    let usual = by_size[by_size.len() * 9 / 10];
    let height = |glyph: &Glyph| match (usual.baseline - glyph.baseline) / usual.size {
        rise if rise > 0.2 && (glyph.size < 0.9 * usual.size || glyph.text.starts_with(char::is_numeric)) => {
            Height::Raised
        }
        rise if rise < -0.08 && glyph.size < 0.9 * usual.size => Height::Lowered,
        _ => Height::Level,
    };
    let (mut text, mut last) = (String::new(), None::<&Glyph>);
    for part in glyphs.chunk_by(|(a, _), (b, _)| height(a) == height(b)) {
        let mut piece = String::new();
        for &(glyph, spaced) in part {
            match last.and_then(|last| accented(last, glyph)).filter(|_| !piece.is_empty()) {
                Some(letter) => {
                    piece.pop();
                    piece.push(letter);
                }
                None => {
                    if last.is_some_and(|last| has_space(last, glyph, spaced)) {
                        if piece.is_empty() { &mut text } else { &mut piece }.push(' ');
                    }
                    piece += &glyph.text;
                }
            }
            last = Some(glyph);
        }
        let piece = match height(part[0].0) {
            Height::Level => piece,
            Height::Raised => superscript(&piece),
            Height::Lowered => subscript(&text, &piece),
        };
        text += &piece;
    }
    Run {
        text,
        left: glyphs[0].0.left,
        right: by_size.iter().map(|glyph| glyph.right).fold(f64::MIN, f64::max),
        baseline: usual.baseline,
        size: usual.size,
        turn: usual.turn,
        is_bold: by_size.iter().all(|glyph| glyph.is_bold),
        is_monospaced: by_size.iter().all(|glyph| glyph.is_monospaced),
    }
}

fn has_space(last: &Glyph, next: &Glyph, was_drawn: bool) -> bool {
    let gap = (next.left - last.right) / last.size.max(next.size);
    was_drawn || gap > if meet_in_chinese(&last.text, &next.text) { WIDE_WORD_GAP } else { WORD_GAP }
}

/// Whether no space belongs between the two. One does after the punctuation of another script.
fn meet_in_chinese(before: &str, after: &str) -> bool {
    before.ends_with(is_wide) || (after.starts_with(is_wide) && !before.ends_with(['.', ',', ':', ';', '-']))
}

fn accented(accent: &Glyph, letter: &Glyph) -> Option<char> {
    let (_, mark) = ACCENTS.iter().find(|(drawn, _)| *drawn == accent.text)?;
    let base = letter.text.chars().next().filter(|_| letter.left < (accent.left + accent.right) / 2.0)?;
    compose(if base == 'ı' { 'i' } else { base }, *mark)
}

/// Adds the next line of a paragraph or cell, mending a word that was broken between them.
pub(super) fn continue_with(text: &mut String, next: &str) {
    let before_hyphen = text.strip_suffix('-').and_then(|rest| rest.chars().next_back());
    let is_chinese = meet_in_chinese(text, next);
    if before_hyphen.is_some_and(char::is_lowercase) && next.starts_with(char::is_lowercase) {
        text.pop();
    } else if !(text.is_empty() || is_chinese || before_hyphen.is_some_and(char::is_alphanumeric)) {
        text.push(' ');
    }
    *text += next;
}
