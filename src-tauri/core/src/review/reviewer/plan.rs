//! Decides what goes in each call: small files share one, and context is added only while it is cheap.

use super::{
    excerpt::{Allowance, Piece},
    prompt::Instructions,
};
use crate::review::{diff::LineKind, source::ChangedFile};

/// All the prompts for a change of ordinary size stay within this many characters, if its own lines allow.
const ORDINARY_CHARS: usize = 11_400;
const ORDINARY_LINES: usize = 220;
const CHARS_PER_FURTHER_LINE: usize = 160;

pub(super) fn calls(
    pieces: Vec<Piece>,
    files: &[ChangedFile],
    instructions: &Instructions,
) -> Vec<Vec<Piece>> {
    let count = |kind| pieces.iter().flat_map(|piece| &piece.rows).filter(|row| row.kind == kind).count();
    let lines = count(LineKind::Added).max(count(LineKind::Removed));
    let target = ORDINARY_CHARS + CHARS_PER_FURTHER_LINE * lines.saturating_sub(ORDINARY_LINES);

    let tokens = |call: &[Piece]| call.iter().map(|piece| piece.tokens).sum::<usize>();
    let mut calls: Vec<Vec<Piece>> = Vec::new();
    for piece in pieces {
        match calls.last_mut().filter(|call| tokens(call) + piece.tokens <= instructions.diff_room) {
            Some(call) => call.push(piece),
            None => calls.push(vec![piece]),
        }
    }

    let size = |calls: &[Vec<Piece>]| {
        let code = calls.iter().flatten().map(|piece| piece.render(&files[piece.file]).chars().count() + 1);
        calls.len() * instructions.overhead() + code.sum::<usize>()
    };
    if size(&calls) > target {
        calls.iter_mut().flatten().for_each(Piece::tighten);
        return calls;
    }
    let mut allowance = Allowance { chars: target - size(&calls), tokens: 0 };
    for call in &mut calls {
        allowance.tokens = instructions.room.saturating_sub(tokens(call));
        call.iter_mut().for_each(|piece| piece.widen(&files[piece.file], &mut allowance));
    }
    calls
}
