//! Chooses the lines that go beside a diff, in order of worth, until the room is used up.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

use super::{
    Codebase, Index, Interests, LONGEST_LINE,
    leads::{LEAST_SCORE, Lead},
    words::{self, Kind},
};
use crate::{
    review::{diff::LineKind, reviewer::excerpt::Piece, source::ChangedFile},
    services::openai::estimate_tokens,
};

const LONGEST_FUNCTION: usize = 150;
/// At the middle reach, a user that is this short is shown whole, and this much of a definition.
const SHORT_FUNCTION: usize = 20;
const LONGEST_DEFINITION: u32 = 60;
const MOST_FILES: usize = 50;
const MOST_WHOLE_FILES: usize = 10;
/// A lead with this score comes before the rest of a changed file.
const STRONG: f32 = 0.4;
/// With this many characters left, names are followed one step further, from so many leads.
const ROOM_FOR_A_STEP: usize = 2_000;
const LEADS_FOLLOWED_ON: usize = 16;
/// What a name weighs in the function that holds a change, and at a lead, as a part of its score.
const OWN_FUNCTION: f32 = 0.8;
const ONE_STEP: f32 = 0.4;
/// It weighs half as much this far from the change or the lead.
const HALVING_LINES: f32 = 20.0;
/// After this many excerpts that did not fit, the room counts as full.
const MOST_REFUSALS: usize = 40;
/// Stands for the heading of an excerpt, in characters.
const HEADING: usize = 10;

/// How much is shown around a lead.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Near,
    Middle,
    Far,
}

/// What each reach is worth, as a part of the lead's score. A glance at many callers finds more than a long look
/// at a few.
const REACHES: [(Reach, f32); 3] = [(Reach::Near, 1.0), (Reach::Middle, 0.4), (Reach::Far, 0.15)];

/// A lead at one reach, with its worth.
type Step<'a> = (f32, &'a Lead, Reach);

/// Best first.
fn steps_to(leads: &[Lead]) -> Vec<Step<'_>> {
    let at_each_reach = |lead| REACHES.map(|(reach, worth)| (worth, lead, reach));
    let scored =
        leads.iter().flat_map(at_each_reach).map(|(worth, lead, reach)| (lead.score * worth, lead, reach));
    let mut steps: Vec<Step> = scored.filter(|step| step.0 >= LEAST_SCORE).collect();
    steps.sort_by(|one, other| other.0.total_cmp(&one.0));
    steps
}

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

    /// Changed files stop at a third of the room until the strong leads have had theirs, or one long file would
    /// crowd out every caller. `guidance` is the rest of the repository's guidance; gives whether it fits.
    pub fn fill(&mut self, index: &Index, interests: &[Interests], guidance: &str) -> bool {
        self.take_functions(self.allowance.chars * 2 / 3);
        self.take_changed_files(self.allowance.chars * 2 / 3);
        let leads = index.leads(interests, self);
        let mut steps = steps_to(&leads);
        let weak = steps.split_off(steps.partition_point(|step| step.0 >= STRONG));
        self.follow_all(steps);
        self.take_functions(0);
        self.take_changed_files(0);
        let cost = self.cost(guidance);
        let has_room = cost <= self.left;
        self.left -= if has_room { cost } else { 0 };

        let onward = if self.left < ROOM_FOR_A_STEP { Vec::new() } else { self.one_step_on(&leads) };
        let mut rest = [weak, steps_to(&onward)].concat();
        rest.sort_by(|one, other| other.0.total_cmp(&one.0));
        self.follow_all(rest);
        self.take_files_of(&leads);
        has_room
    }

    /// A contract may share no name with the change, and still be kept in a file that does.
    fn take_files_of(&mut self, leads: &[Lead]) {
        let (codebase, mut seen) = (self.codebase, BTreeSet::new());
        let code =
            leads.iter().map(|lead| lead.file).filter(|file| codebase.sources[*file].kind == Kind::Code);
        for file in code.filter(|file| seen.insert(*file)).take(MOST_WHOLE_FILES) {
            self.take(file, 1..=codebase.sources[file].last_line(), 0);
        }
    }

    /// The leads of the functions that hold the change, and of the code at its own best `leads`.
    fn one_step_on(&self, leads: &[Lead]) -> Vec<Lead> {
        let mut weights: BTreeMap<usize, BTreeMap<u32, f32>> = BTreeMap::new();
        let mut weigh = |file: usize, centre: u32, lines: RangeInclusive<u32>, weight: f32| {
            for line in lines {
                let known = weights.entry(file).or_default().entry(line).or_default();
                *known = known.max(weight / (1.0 + line.abs_diff(centre) as f32 / HALVING_LINES));
            }
        };
        for (file, (_, changed)) in &self.in_diff {
            for line in changed {
                let around = self.function_at(*file, *line, LONGEST_FUNCTION);
                weigh(*file, *line, around.unwrap_or(line.saturating_sub(10)..=line + 10), OWN_FUNCTION);
            }
        }
        for lead in leads.iter().take(LEADS_FOLLOWED_ON) {
            let reach = if lead.is_definition { Reach::Middle } else { Reach::Near };
            weigh(lead.file, lead.line, self.lines_at(lead, reach), ONE_STEP * lead.score.min(2.0));
        }
        weights.retain(|file, _| self.codebase.sources[*file].kind == Kind::Code);
        let of_file = |(file, lines)| Interests::one_step_on(self.codebase, file, &lines);
        let interests = [Vec::from_iter(weights.into_iter().map(of_file))];
        Index::new(self.codebase, &interests).leads(&interests[0], self)
    }

    fn follow_all(&mut self, steps: Vec<Step>) {
        let mut refusals = 0;
        for (_, lead, reach) in steps {
            refusals += usize::from(!self.follow(lead, reach));
            if refusals == MOST_REFUSALS {
                break;
            }
        }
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

    /// Gives false if there was no room.
    pub(super) fn follow(&mut self, lead: &Lead, reach: Reach) -> bool {
        let (codebase, file) = (self.codebase, lead.file);
        let is_another_file = !self.chosen.contains_key(&file) && !self.in_diff.contains_key(&file);
        if is_another_file && self.chosen.len() >= MOST_FILES {
            return true;
        }
        // The lines that name the function and the class say where this is.
        let heads = codebase.around(file, lead.line).take(1 + usize::from(reach != Reach::Near));
        self.take(file, self.lines_at(lead, reach).chain(heads.map(|it| it.head)), 0)
    }

    fn lines_at(&self, lead: &Lead, reach: Reach) -> RangeInclusive<u32> {
        let (codebase, file, line) = (self.codebase, lead.file, lead.line);
        let source = &codebase.sources[file];
        let near = |before: u32, after: u32| line.saturating_sub(before).max(1)..=line + after;
        let is_code = matches!(source.kind, Kind::Code | Kind::Test);
        let definition = codebase.outline(file).iter().find(|it| lead.is_definition && it.head == line);
        match (definition, reach) {
            _ if source.line(line).is_some_and(words::is_import) => near(0, 0),
            (Some(it), _) => {
                let most =
                    [LONGEST_DEFINITION / 4, LONGEST_DEFINITION, LONGEST_FUNCTION as u32][reach as usize];
                *it.lines.start()..=*it.lines.end().min(&(line + most))
            }
            (None, Reach::Near) => near(1, 2),
            (None, _) if !is_code => near(4, 6),
            (None, Reach::Middle) => self.function_at(file, line, SHORT_FUNCTION).unwrap_or(near(5, 9)),
            (None, Reach::Far) => self.function_at(file, line, LONGEST_FUNCTION).unwrap_or(near(15, 25)),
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
