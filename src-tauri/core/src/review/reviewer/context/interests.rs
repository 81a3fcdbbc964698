//! The names that a piece of a diff makes worth looking for, and how much each kind of place matters for them.

use std::collections::{BTreeMap, HashSet};

use super::{
    Codebase, LONGEST_LINE,
    outline::Definition,
    words::{self, Kind, declared, is_comment, is_compound, module_name},
};
use crate::review::{
    diff::{FileStatus, LineKind},
    reviewer::excerpt::Piece,
    source::ChangedFile,
};

/// What the users of a name weigh, by what the change does to it.
pub(super) const GONE: f32 = 4.0;
const REDECLARED: f32 = 3.0;
const ALTERED: f32 = 2.0;
/// It has no users yet, unless it overrides or hides another.
const NEW: f32 = 1.0;
/// What the mentions of a field or a key weigh when it is given another value, whose readers may expect the old kind.
const REWRITTEN: f32 = 3.0;

/// How much each kind of place matters for one name.
#[derive(Clone, Copy, Default)]
pub(super) struct Interest {
    /// The change defines, alters or removes it, so each user may break.
    pub users: f32,
    /// The change uses it.
    pub definition: f32,
    /// It stands on a changed line, like a field or a key. The rarer it is, the more another mention matters.
    pub mentions: f32,
}

/// What one piece of a diff makes worth looking for.
pub(in crate::review::reviewer) struct Interests {
    pub(super) path: String,
    pub(super) names: BTreeMap<String, Interest>,
    /// A file that has one of these names probably imports the changed file.
    pub(super) links: Vec<String>,
}

impl Interests {
    pub fn of(piece: &Piece, file: &ChangedFile, codebase: &Codebase) -> Self {
        let (diff, own) = (&file.diff, codebase.file(&file.diff.path));
        let links = vec![module_name(&diff.path).to_owned()];
        let mut all = Self { path: diff.path.clone(), names: BTreeMap::new(), links };
        let gone = if diff.status == FileStatus::Removed { Some(&diff.path) } else { diff.old_path.as_ref() };
        if let Some(path) = gone {
            all.raise_users(module_name(path), GONE);
            all.links.push(module_name(path).to_owned());
        }

        // Only the start of a long deleted file is shown, and all of it is gone.
        let rows: Vec<(LineKind, u32, &str)> = match diff.status {
            FileStatus::Removed => diff.lines().map(|line| (line.kind, 0, line.text.as_str())).collect(),
            _ => piece.rows.iter().map(|row| (row.kind, row.at, row.text.as_str())).collect(),
        };
        let (old, new) = (Side::of(&rows, LineKind::Removed), Side::of(&rows, LineKind::Added));
        let is_prose = Kind::of(&diff.path) == Kind::Prose;
        let remaining = own.map(|own| code_words(&codebase.sources[own].text));
        for &(kind, at, line) in &rows {
            let is_code = !is_prose && !is_comment(line);
            for word in words::words(line).filter(|word| is_code || is_compound(word)) {
                let weight = distinctness(line, word) * if is_code { 1.0 } else { 0.5 };
                // A member or key that its own file no longer has was most likely renamed or dropped.
                let has_left = weight >= 1.0 && remaining.as_ref().is_some_and(|all| !all.contains(word));
                let (users, definition, mentions) = match kind {
                    LineKind::Context => (0.0, 0.4, 0.3),
                    // A line that only moved, or was indented, does what it did.
                    _ if old.lines.contains(line.trim()) && new.lines.contains(line.trim()) => {
                        (0.0, 0.6, 0.4)
                    }
                    LineKind::Removed if !new.words.contains(word) => {
                        (if has_left { ALTERED } else { 0.0 }, 1.0, 2.0)
                    }
                    LineKind::Added if !old.words.contains(word) => (0.0, 1.5, 1.0),
                    _ if is_code && is_stored_in(line, word) => (0.0, 1.2, REWRITTEN),
                    LineKind::Added | LineKind::Removed => (0.0, 1.2, 0.8),
                };
                if !words::is_reserved(word) {
                    all.raise(
                        word,
                        Interest { users, definition: definition * weight, mentions: mentions * weight },
                    );
                }
            }
            if kind == LineKind::Context || is_prose || line.trim().is_empty() {
                continue;
            }
            let name = declared(line);
            let users = if name.is_some() { REDECLARED } else { ALTERED * if is_code { 1.0 } else { 0.25 } };
            if let Some(name) = name.filter(|name| !is_called_by_its_class(name)) {
                all.raise_users(
                    name,
                    if kind == LineKind::Removed && !new.words.contains(name) { GONE } else { users },
                );
            }
            own.into_iter().for_each(|own| all.alter(codebase, own, at, kind == LineKind::Removed, users));
        }
        let newly_declared =
            rows.iter().filter(|row| row.0 == LineKind::Added).filter_map(|row| declared(row.2));
        for name in newly_declared.filter(|name| !old.words.contains(name)) {
            all.names.entry(name.to_owned()).and_modify(|interest| interest.users = NEW);
        }
        match own {
            Some(own) => {
                let is_type = |it: &&Definition| !it.is_function && it.name.starts_with(char::is_uppercase);
                let types =
                    codebase.outline(own).iter().filter(is_type).filter(|it| *it.lines.end() > it.head);
                all.links.extend(types.map(|it| it.name.clone()));
            }
            // Without the file, a hunk's heading names its function.
            None => diff
                .hunks
                .iter()
                .filter_map(|hunk| declared(&hunk.heading))
                .for_each(|name| all.raise_users(name, ALTERED)),
        }
        all.add_other_spellings();
        all
    }

    /// The names in code that the change concerns, each line with its weight. A contract is often kept one step
    /// away: in what a called function sets, or in what a caller does with the result.
    pub(super) fn one_step_on(codebase: &Codebase, file: usize, lines: &BTreeMap<u32, f32>) -> Self {
        let source = &codebase.sources[file];
        let links = vec![module_name(&source.path).to_owned()];
        let mut all = Self { path: source.path.clone(), names: BTreeMap::new(), links };
        for (number, weight) in lines {
            let is_code = |line: &&str| line.len() <= LONGEST_LINE && !is_comment(line);
            let Some(line) = source.line(*number).filter(is_code) else { continue };
            for word in words::words(line).filter(|word| !words::is_reserved(word)) {
                let weight = weight * distinctness(line, word);
                all.raise(word, Interest { users: 0.0, definition: weight, mentions: weight });
            }
        }
        all
    }

    fn add_other_spellings(&mut self) {
        for (word, interest) in self.names.clone() {
            let weight = interest.mentions.max(interest.users);
            for spelling in words::other_spellings(&word).iter().filter(|_| weight >= 1.0) {
                self.raise(spelling, Interest { mentions: 0.6 * weight, ..Interest::default() });
            }
        }
    }

    /// A change inside a definition may break its users; less so those of the class around it.
    fn alter(&mut self, codebase: &Codebase, file: usize, line: u32, is_removal: bool, mut users: f32) {
        // What was removed stood between this line and the one before it.
        let before = codebase.around(file, line.saturating_sub(1)).filter(|_| is_removal);
        let mut around: Vec<_> = codebase.around(file, line).chain(before).collect();
        around.sort_by_key(|definition| std::cmp::Reverse(definition.head));
        around.dedup_by_key(|definition| definition.head);
        for definition in around.into_iter().filter(|it| !is_called_by_its_class(&it.name)) {
            self.raise_users(&definition.name, users);
            users *= 0.3;
        }
    }

    fn raise_users(&mut self, name: &str, users: f32) {
        self.raise(name, Interest { users, ..Interest::default() });
    }

    fn raise(&mut self, name: &str, by: Interest) {
        let now = self.names.entry(name.to_owned()).or_default();
        now.users = now.users.max(by.users);
        now.definition = now.definition.max(by.definition);
        now.mentions = now.mentions.max(by.mentions);
    }
}

/// The removed or the added lines of a piece.
struct Side<'a> {
    lines: HashSet<&'a str>,
    words: HashSet<&'a str>,
}

impl<'a> Side<'a> {
    fn of(rows: &[(LineKind, u32, &'a str)], kind: LineKind) -> Self {
        let lines = || rows.iter().filter(|row| row.0 == kind).map(|row| row.2);
        Self { lines: lines().map(str::trim).collect(), words: lines().flat_map(words::words).collect() }
    }
}

fn is_called_by_its_class(name: &str) -> bool {
    (name.starts_with("__") && name.ends_with("__")) || matches!(name, "constructor" | "initialize")
}

fn code_words(text: &str) -> HashSet<&str> {
    text.lines().filter(|line| !is_comment(line)).flat_map(words::words).collect()
}

/// As in `order.total = …`, `row["total"] += …` and `total: …`.
fn is_stored_in(line: &str, word: &str) -> bool {
    let start = words::offset(line, word);
    let (before, after) =
        (&line[..start], line[start + word.len()..].trim_start_matches(['"', '\'', ']', ' ']));
    let value = after.trim_start_matches(['+', '-', '*', '/', '|']).strip_prefix('=');
    let is_assigned = value.is_some_and(|value| !value.starts_with(['=', '>']));
    let is_first = before.trim_matches([' ', '\t', '"', '\'']).is_empty();
    is_assigned && before.ends_with(['.', '>', '@', '"', '\''])
        || is_first && after.starts_with(':') && !after.starts_with("::")
}

/// Low for a bare short word, which is most likely a local variable.
fn distinctness(line: &str, word: &str) -> f32 {
    let start = words::offset(line, word);
    let (before, after) = (&line[..start], &line[start + word.len()..]);
    let is_member = before.ends_with(['.', '>', ':', '@', '-', '"', '\'', '`']);
    let is_key = before.trim().is_empty() && after.starts_with([':', ',']);
    let is_named = is_compound(word) || word.starts_with(|c: char| c.is_uppercase() || c == '_');
    if is_member || is_key || is_named || after.starts_with(['(', '!']) { 1.0 } else { 0.25 }
}
