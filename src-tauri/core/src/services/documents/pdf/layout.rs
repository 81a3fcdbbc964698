//! Turns a page's lines into headings, paragraphs, list items and code.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;

use super::{
    lines::{Line, Run, continue_with},
    tables::Block,
};
use crate::services::documents::blocks::{self, is_wide, weight};

const BULLETS: [char; 9] = ['•', '◦', '▪', '■', '●', '○', '‣', '·', '∙'];
const LONGEST_HEADING: usize = 100;

/// What most of the document's text looks like.
pub(super) struct Style {
    size: f64,
    /// From baseline to baseline, in ems.
    leading: f64,
    is_monospaced: bool,
}

impl Style {
    pub(super) fn of(pages: &[Vec<Block>]) -> Self {
        let first_runs = pages.iter().flatten().filter_map(|block| match block {
            Block::Line(line) => Some(&line.0[0]),
            Block::Table(_) => None,
        });
        let runs: Vec<&Run> = first_runs.collect();
        let drops = runs
            .windows(2)
            .map(|pair| ((pair[1].baseline - pair[0].baseline) / pair[0].size, pair[0].text.len()));
        Self {
            size: commonest(runs.iter().map(|run| (run.size, run.text.len()))),
            leading: commonest(drops.filter(|(drop, _)| (0.9..2.6).contains(drop))).max(1.2),
            is_monospaced: runs.iter().filter(|run| run.is_monospaced).count() * 10 > runs.len() * 9,
        }
    }

    fn is_code(&self, run: &Run) -> bool {
        run.is_monospaced && !self.is_monospaced
    }
}

/// To a tenth, of values that each come with a count.
fn commonest(values: impl Iterator<Item = (f64, usize)>) -> f64 {
    let mut counts = BTreeMap::new();
    for (value, count) in values {
        *counts.entry((value * 10.0).round() as i64).or_insert(0) += count;
    }
    counts.into_iter().max_by_key(|(_, count)| *count).map_or(0.0, |(value, _)| value as f64 / 10.0)
}

pub(super) fn is_list_mark(word: &str) -> bool {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^[(（\[]?([0-9]{1,3}|[a-z]|[ivx]+)[.)）\]、]$").expect("a valid pattern")
    });
    word.starts_with(BULLETS) || ["-", "–", "*"].contains(&word) || (word.len() < 12 && NUMBER.is_match(word))
}

fn starts_item(run: &Run) -> bool {
    run.text.split(' ').next().is_some_and(is_list_mark)
}

pub(super) fn markdown(page: &[Block], style: &Style) -> String {
    let mut parts = Vec::new();
    for stretch in page.chunk_by(|a, b| matches!((a, b), (Block::Line(_), Block::Line(_)))) {
        let mut lines = Vec::new();
        for block in stretch {
            match block {
                Block::Line(line) => lines.push((line.joined(), line)),
                Block::Table(markdown) => parts.push(markdown.clone()),
            }
        }
        for group in lines.chunk_by(|(a, _), (b, _)| belong_together(a, b, style)) {
            let is_code = group.iter().all(|(run, _)| style.is_code(run));
            parts.push(if is_code { code(group) } else { prose(group, style) });
        }
    }
    parts.join("\n\n")
}

fn belong_together(above: &Run, below: &Run, style: &Style) -> bool {
    let drop = (below.baseline - above.baseline) / above.size;
    let is_unfinished = above.text.ends_with(|c: char| c.is_lowercase() || c == ',' || c == '-')
        && weight(&above.text) > 20
        && below.text.starts_with(char::is_lowercase);
    if above.turn != below.turn || (above.size - below.size).abs() > 0.08 * above.size {
        false
    } else if style.is_code(above) && style.is_code(below) {
        drop > 0.0 && drop < 2.2 * style.leading
    } else if drop < 0.0 {
        // A sentence goes on at the top of the next column.
        is_unfinished && below.left > above.right
    } else {
        let is_alike = above.is_bold == below.is_bold && style.is_code(above) == style.is_code(below);
        drop < 1.18 * style.leading && (is_alike || is_unfinished)
    }
}

/// With the spaces that its columns stand for.
fn code(lines: &[(Run, &Line)]) -> String {
    let margin = lines.iter().map(|(run, _)| run.left).fold(f64::MAX, f64::min);
    let spaced = |(_, line): &(Run, &Line)| {
        line.0.iter().fold(String::new(), |text, run| {
            let letter = (run.right - run.left) / run.text.chars().count() as f64;
            let column = (((run.left - margin) / letter).round() as usize).min(120);
            let spaces = column.saturating_sub(text.chars().count()).max(usize::from(!text.is_empty()));
            text + &" ".repeat(spaces) + &run.text
        })
    };
    blocks::code("", &lines.iter().map(spaced).collect::<Vec<_>>().join("\n"))
}

fn prose(lines: &[(Run, &Line)], style: &Style) -> String {
    let first = &lines[0].0;
    let mut text = unmarked(first);
    for (at, pair) in lines.windows(2).enumerate() {
        let (above, below) = (&pair[0].0, &pair[1].0);
        // A line was wrapped if the next word would not have fitted on it. Its neighbours show the margin.
        let near = lines[at.saturating_sub(2)..lines.len().min(at + 3)].iter().map(|(run, _)| run);
        let margin =
            near.filter(|run| run.left < above.right).map(|run| run.right).fold(above.right, f64::max);
        let word = below.text.chars().take_while(|c| *c != ' ' && !is_wide(*c)).count();
        let is_full =
            margin - above.right < (2.0 + 0.6 * word as f64) * above.size && weight(&above.text) > 16;
        let has_ended = above.text.ends_with(['.', '。', '!', '！', '?', '？', ':', '：', ';', '；']);
        let is_indented =
            below.left > above.left + 0.8 * above.size && below.left < above.right && !starts_item(above);
        if starts_item(below)
            && (has_ended || !is_full || starts_item(first) || below.text.starts_with(BULLETS))
        {
            text.extend(["\n", &unmarked(below)]);
        } else if has_ended && (is_indented || !is_full) {
            text.extend(["\n\n", &unmarked(below)]);
        } else if is_full || below.text.starts_with(char::is_lowercase) {
            continue_with(&mut text, &below.text);
        } else {
            text.extend(["\n", &unmarked(below)]);
        }
    }
    match heading_level(first, &text, style).filter(|_| lines.len() <= 3) {
        Some(level) => blocks::heading(level, &text),
        None => blocks::paragraph(&text),
    }
}

/// With Markdown's own bullet.
fn unmarked(run: &Run) -> String {
    match run.text.strip_prefix(BULLETS) {
        Some(rest) => format!("- {}", rest.trim_start()),
        None => run.text.clone(),
    }
}

fn heading_level(first: &Run, text: &str, style: &Style) -> Option<usize> {
    let is_sentence =
        text.ends_with(['.', '。', ',', '，', ';', '；']) || text.contains(". . .") || text.starts_with("- ");
    if is_sentence || weight(text) > LONGEST_HEADING || text.chars().filter(|c| c.is_alphabetic()).count() < 2
    {
        return None;
    }
    match first.size / style.size {
        ratio if ratio >= 1.6 => Some(1),
        ratio if ratio >= 1.3 => Some(2),
        ratio if ratio >= 1.13 => Some(3),
        ratio => (first.is_bold && ratio > 0.95 && !text.contains('\n')).then_some(4),
    }
}
