//! Decides what goes in each call: small files share one, and the room that is left goes to context.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    context::{Allowance, Codebase, Index, Interests, Selection},
    excerpt::{self, Piece},
    prompt::Instructions,
};
use crate::{
    review::{
        Problem,
        diff::{FileStatus, LineKind},
        source::ChangedFile,
    },
    services::openai::estimate_tokens,
};

/// Context fills a first call up to this many characters. Lookups come on top.
const CALL_CHARS: usize = 47_000;
/// With `level: fast`, all the prompts for a change of ordinary size stay within this, if its own lines allow.
const FAST_CHARS: usize = 11_700;
const FAST_LINES: usize = 220;
const FAST_CHARS_PER_FURTHER_LINE: usize = 160;
/// Guidance gets up to this part of the room before the code does, and up to `MOST_GUIDANCE` after it.
const GUIDANCE_SHARE: usize = 8;
const MOST_GUIDANCE: usize = 20_000;

pub(super) struct Call {
    pub pieces: Vec<Piece>,
    /// By path, the lines that are shown of files whose diff is not.
    pub related: BTreeMap<String, BTreeSet<u32>>,
    pub guidance: String,
    /// The diff and its context, masked.
    pub code: String,
}

#[derive(Default)]
pub(super) struct Plan {
    pub calls: Vec<Call>,
    /// The files that the token limit left no room for.
    pub over_limit: Vec<usize>,
}

/// `limit` is in tokens, for the diff first and then for its context. `guides` are masked, by path. Blocks.
pub(super) fn plan(
    files: &[ChangedFile],
    codebase: &Codebase,
    guides: &[(String, String)],
    instructions: &Instructions,
    limit: usize,
) -> Plan {
    let (mut groups, over_limit) = group(files, instructions.diff_room, limit);
    let spare = limit.saturating_sub(groups.iter().map(|pieces| tokens(pieces)).sum()) / groups.len().max(1);
    let overhead = instructions.overhead();
    let size = |pieces: &[Piece]| overhead + diff_of(pieces, files).chars().count();
    let mut calls = Vec::new();
    if instructions.is_fast {
        let rows = || groups.iter().flatten().flat_map(|piece| &piece.rows);
        let lines =
            [LineKind::Added, LineKind::Removed].map(|kind| rows().filter(|row| row.kind == kind).count());
        let target =
            FAST_CHARS + FAST_CHARS_PER_FURTHER_LINE * lines[0].max(lines[1]).saturating_sub(FAST_LINES);
        let left = target.checked_sub(groups.iter().map(|pieces| size(pieces)).sum());
        if left.is_none() {
            groups.iter_mut().flatten().for_each(Piece::tighten);
        }
        let chars = left.unwrap_or(0) / groups.len().max(1);
        for pieces in groups {
            let allowance =
                Allowance { chars, tokens: instructions.room.saturating_sub(tokens(&pieces)).min(spare) };
            let mut selection = Selection::new(codebase, allowance, &pieces, files);
            selection.take_functions(0);
            calls.push(Call::new(pieces, selection, String::new(), files, codebase));
        }
        return Plan { calls, over_limit };
    }

    let interests_of = |piece: &Piece| Interests::of(piece, &files[piece.file], codebase);
    let interests: Vec<Vec<Interests>> =
        groups.iter().map(|pieces| pieces.iter().map(interests_of).collect()).collect();
    let index = Index::new(codebase, &interests);
    let (short, is_alone) = (
        guidance(guides, CALL_CHARS.min(2 * instructions.room.min(spare)) / GUIDANCE_SHARE),
        groups.len() == 1,
    );
    // Several calls get the same guidance, so that their prompts start alike.
    let long = if is_alone { guidance(guides, MOST_GUIDANCE) } else { short.clone() };
    for (pieces, interests) in groups.into_iter().zip(&interests) {
        // A quarter of what the diff leaves of the window is kept for lookups.
        let room = instructions.room.saturating_sub(tokens(&pieces)) * 3 / 4;
        let allowance = Allowance {
            chars: CALL_CHARS.saturating_sub(size(&pieces) + short.chars().count()),
            tokens: room.min(spare).saturating_sub(estimate_tokens(&short)),
        };
        let mut selection = Selection::new(codebase, allowance, &pieces, files);
        let more = &long[long.floor_char_boundary(short.len())..];
        let guidance = if selection.fill(&index, interests, more) { &long } else { &short };
        calls.push(Call::new(pieces, selection, guidance.clone(), files, codebase));
    }
    Plan { calls, over_limit }
}

fn tokens(pieces: &[Piece]) -> usize {
    pieces.iter().map(|piece| piece.tokens).sum()
}

fn diff_of(pieces: &[Piece], files: &[ChangedFile]) -> String {
    pieces.iter().map(|piece| format!("\n{}", piece.render(&files[piece.file]))).collect()
}

/// Deleted files come last, so that they take none of the limit from code that stays.
fn group(files: &[ChangedFile], room: usize, limit: usize) -> (Vec<Vec<Piece>>, Vec<usize>) {
    let mut order: Vec<usize> = (0..files.len()).collect();
    order.sort_by_key(|index| files[*index].diff.status == FileStatus::Removed);
    let (mut groups, mut over_limit, mut spent) = (Vec::<Vec<Piece>>::new(), Vec::new(), 0);
    for index in order {
        for piece in excerpt::pieces(index, &files[index], room) {
            if spent + piece.tokens > limit {
                over_limit.push(index);
                break;
            }
            spent += piece.tokens;
            match groups.last_mut().filter(|group| tokens(group) + piece.tokens <= room) {
                Some(group) => group.push(piece),
                None => groups.push(vec![piece]),
            }
        }
    }
    (groups, over_limit)
}

/// Within about `chars`. Each guide gets an equal part of what those before it left.
fn guidance(guides: &[(String, String)], mut chars: usize) -> String {
    let mut all = String::new();
    for (at, (path, text)) in guides.iter().enumerate() {
        let (heading, text) = (format!("The repository's guidance, from {path}:\n"), text.trim());
        let later: usize = guides[at + 1..].iter().map(|(path, text)| path.len() + text.len() + 40).sum();
        let share = (chars / (guides.len() - at)).max(chars.saturating_sub(later));
        let shown = &text[..text.floor_char_boundary(share.saturating_sub(heading.len()))];
        if !shown.is_empty() {
            all += &format!("{heading}{shown}{}\n\n", if shown.len() < text.len() { " […]" } else { "" });
            chars = chars.saturating_sub(heading.len() + shown.len());
        }
    }
    all
}

impl Call {
    fn new(
        mut pieces: Vec<Piece>,
        selection: Selection,
        guidance: String,
        files: &[ChangedFile],
        codebase: &Codebase,
    ) -> Self {
        let (mut related, mut context) = (BTreeMap::new(), String::new());
        for (file, lines) in selection.chosen {
            let path = codebase.path(file);
            match pieces.iter_mut().find(|piece| files[piece.file].diff.path == path) {
                Some(piece) => piece.widen(codebase.excerpt(file, &lines)),
                None => {
                    context += &codebase.render(file, &lines);
                    related.insert(path.to_owned(), lines);
                }
            }
        }
        Self { code: diff_of(&pieces, files) + &context, pieces, related, guidance }
    }

    /// From the line of `problem` to the nearest that this call shows of its file.
    pub fn distance(&self, problem: &Problem, files: &[ChangedFile]) -> u32 {
        let pieces = self.pieces.iter().filter(|piece| files[piece.file].diff.path == problem.path);
        let in_diff = pieces.flat_map(|piece| &piece.rows).map(|row| row.at);
        let shown = in_diff.chain(self.related.get(&problem.path).into_iter().flatten().copied());
        shown.map(|line| line.abs_diff(problem.line)).min().unwrap_or(u32::MAX)
    }
}
