//! Chooses the lines that go beside a diff, in order of worth, until the room is used up.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

use super::{
    Codebase, Index, Interests, LONGEST_LINE,
    leads::Lead,
    words::{self, Kind},
};
use crate::{
    review::{diff::LineKind, reviewer::excerpt::Piece, source::ChangedFile},
    services::openai::estimate_tokens,
};

const LONGEST_FUNCTION: usize = 150;
/// A user that is this short is shown whole at once; a longer one by a few lines, until there is room to spare.
const SHORT_FUNCTION: usize = 16;
const LONGEST_DEFINITION: u32 = 50;
const MOST_FILES: usize = 50;
/// A lead with this score comes before the rest of a changed file.
const STRONG: f32 = 0.4;
const WIDENED_LEADS: usize = 12;
/// Stands for the heading of an excerpt, in characters.
const HEADING: usize = 10;

/// What context may cost. Both limits hold.
#[derive(Clone, Copy)]
pub(in crate::review::reviewer) struct Allowance {
    pub chars: usize,
    pub tokens: usize,
}

pub(in crate::review::reviewer) struct Selection<'a> {
    codebase: &'a Codebase,
    allowance: Allowance,
    /// In characters. A token counts for its share of them.
    left: usize,
    /// By file, the lines that the diff shows, and those of them that it changes.
    in_diff: BTreeMap<usize, (BTreeSet<u32>, Vec<u32>)>,
    /// By file, the lines that were chosen.
    pub chosen: BTreeMap<usize, BTreeSet<u32>>,
}

impl<'a> Selection<'a> {
    pub fn new(
        codebase: &'a Codebase,
        allowance: Allowance,
        pieces: &[Piece],
        files: &[ChangedFile],
    ) -> Self {
        let mut in_diff: BTreeMap<usize, (BTreeSet<u32>, Vec<u32>)> = BTreeMap::new();
        for piece in pieces {
            let Some(file) = codebase.file(&files[piece.file].diff.path) else { continue };
            let (shown, changed) = in_diff.entry(file).or_default();
            shown.extend(piece.rows.iter().filter(|row| row.kind != LineKind::Removed).map(|row| row.at));
            changed.extend(piece.rows.iter().filter(|row| row.kind != LineKind::Context).map(|row| row.at));
        }
        let left = if allowance.tokens == 0 { 0 } else { allowance.chars };
        Self { codebase, allowance, left, in_diff, chosen: BTreeMap::new() }
    }

    /// Whole files stop at half of the room until the strong leads have had theirs, or one long file would crowd
    /// out every caller. `guidance` is the rest of the repository's guidance; gives whether it fits.
    pub fn fill(&mut self, index: &Index, interests: &[Interests], guidance: &str) -> bool {
        self.take_functions(self.allowance.chars * 6 / 10);
        self.take_changed_files(self.allowance.chars / 2);
        let leads = index.leads(interests, self);
        let (strong, weak) = leads.split_at(leads.partition_point(|lead| lead.score >= STRONG));
        strong.iter().for_each(|lead| self.follow(lead));
        self.take_functions(0);
        self.take_changed_files(0);
        for lead in strong.iter().take(WIDENED_LEADS) {
            if let Some(function) = self.function_at(lead.file, lead.line, LONGEST_FUNCTION) {
                self.take(lead.file, function, 0);
            }
        }
        let cost = self.cost(guidance);
        let has_room = cost <= self.left;
        self.left -= if has_room { cost } else { 0 };
        weak.iter().for_each(|lead| self.follow(lead));
        has_room
    }

    /// The rest of each function that holds a change, shortest first, while `spared` characters are left.
    pub fn take_functions(&mut self, spared: usize) {
        let mut functions = BTreeSet::new();
        for (file, (_, changed)) in &self.in_diff {
            let around = changed.iter().filter_map(|line| self.function_at(*file, *line, LONGEST_FUNCTION));
            functions.extend(around.map(|lines| (lines.end() - lines.start(), *file, *lines.start())));
        }
        for (length, file, start) in functions {
            self.take(file, start..=start + length, spared);
        }
    }

    fn take_changed_files(&mut self, spared: usize) {
        let codebase = self.codebase;
        let mut files: Vec<usize> = self.in_diff.keys().copied().collect();
        files.sort_by_key(|file| (codebase.sources[*file].kind, codebase.sources[*file].text.len()));
        for file in files {
            self.take(file, 1..=codebase.sources[file].last_line(), spared);
        }
    }

    /// The outermost function around `line` that is at most `longest` lines.
    fn function_at(&self, file: usize, line: u32, longest: usize) -> Option<RangeInclusive<u32>> {
        let around = self
            .codebase
            .around(file, line)
            .filter(|it| it.is_function && it.lines.clone().count() <= longest);
        around.last().map(|definition| definition.lines.clone())
    }

    pub(super) fn follow(&mut self, lead: &Lead) {
        let (codebase, file, line) = (self.codebase, lead.file, lead.line);
        let is_another_file = !self.chosen.contains_key(&file) && !self.in_diff.contains_key(&file);
        if self.left < 10 * HEADING || (is_another_file && self.chosen.len() >= MOST_FILES) {
            return;
        }
        let source = &codebase.sources[file];
        let near = |before: u32, after: u32| line.saturating_sub(before).max(1)..=line + after;
        let is_code = matches!(source.kind, Kind::Code | Kind::Test);
        let lines = match source.line(line).unwrap_or_default() {
            _ if !is_code => near(2, 3),
            text if words::is_import(text) => near(0, 0),
            _ if lead.is_definition => match codebase.outline(file).iter().find(|it| it.head == line) {
                Some(it) => *it.lines.start()..=*it.lines.end().min(&(line + LONGEST_DEFINITION)),
                None => near(2, 12),
            },
            _ => self.function_at(file, line, SHORT_FUNCTION).unwrap_or(near(3, 6)),
        };
        // The lines that name the function and the class say where this is.
        let heads = codebase.around(file, line).take(2).map(|definition| definition.head);
        if !self.take(file, lines.chain(heads), 0) {
            self.take(file, near(1, 2), 0);
        }
    }

    pub(super) fn has(&self, file: usize, line: u32) -> bool {
        self.in_diff.get(&file).is_some_and(|(shown, _)| shown.contains(&line))
            || self.chosen.get(&file).is_some_and(|chosen| chosen.contains(&line))
    }

    /// All of `lines`, or none of them if fewer than `spared` characters would be left.
    pub(super) fn take(&mut self, file: usize, lines: impl Iterator<Item = u32>, spared: usize) -> bool {
        let source = &self.codebase.sources[file];
        let title = if self.chosen.contains_key(&file) { 0 } else { self.cost(&source.path) + HEADING };
        let (mut fresh, mut cost, mut last) = (BTreeSet::new(), title, None);
        for line in lines.filter(|line| !self.has(file, *line)) {
            let Some(text) = source.line(line).filter(|_| fresh.insert(line)) else { continue };
            let follows =
                last.replace(line).is_some_and(|last: u32| last + 1 == line) || self.has(file, line - 1);
            cost += self.cost(&text[..text.floor_char_boundary(LONGEST_LINE)])
                + if follows { 0 } else { HEADING };
            if cost + spared > self.left {
                return false;
            }
        }
        if !fresh.is_empty() {
            self.left -= cost;
            self.chosen.entry(file).or_default().extend(fresh);
        }
        true
    }

    /// With a marker and a line break.
    fn cost(&self, text: &str) -> usize {
        let by_tokens = (estimate_tokens(text) + 1) * self.allowance.chars / self.allowance.tokens.max(1);
        by_tokens.max(text.chars().count() + 2)
    }
}
