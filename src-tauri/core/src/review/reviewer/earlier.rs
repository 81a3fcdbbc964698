//! What the last review of the same work left open, and where that code is now.

use std::collections::HashSet;

use rusqlite::Connection;

use super::{
    dedupe::PriorFindings,
    excerpt,
    locate::{Place, Spot, locate, locate_in_file, squeeze},
};
use crate::{
    Result,
    review::{
        FoundBy, Problem,
        finding::digest,
        record::{
            Json, Notes, Origin,
            write::{Heading, Judged},
        },
        source::{Change, ChangedFile},
    },
};

/// A checkout's reviews of other branches may lie in between.
const REVIEWS_SEARCHED: u32 = 40;
/// A line that is this much like a quoted one is that line, edited.
const LIKENESS: f32 = 0.8;
const LONGEST_LIKENED: usize = 300;

pub(super) struct Open {
    pub problem: Problem,
    pub restored: bool,
    pub was_untouched: bool,
    /// Whether it was posted for this very head.
    pub is_current: bool,
}

#[derive(Default)]
pub(super) struct Earlier {
    pub by_rules: Vec<Open>,
    /// From the last review that had a model; `None` if there was none.
    pub by_model: Option<Vec<Open>>,
    pub basis: Option<String>,
}

impl Earlier {
    /// `now` is where a checkout stands, with its commits since the base.
    pub fn read(db: &Connection, heading: &Heading, now: Option<&(Origin, Vec<String>)>) -> Result<Self> {
        let sql = "SELECT id, model IS NOT NULL, state = 'stopped', notes FROM reviews
            WHERE subject = ?1 AND state IN ('complete', 'partial', 'stopped', 'empty') ORDER BY id DESC LIMIT ?2";
        let mut query = db.prepare_cached(sql)?;
        let (mut earlier, mut is_latest) = (Self::default(), true);
        for row in query.query_map((&heading.subject, REVIEWS_SEARCHED), |row| row.try_into())? {
            let (id, had_model, was_stopped, Json(notes)): (i64, bool, bool, Json<Notes>) = row?;
            let is_other_work =
                now.is_some_and(|now| !notes.origin.as_ref().is_some_and(|then| continues(then, now)));
            if is_other_work || (was_stopped && notes.paths.is_empty()) || !(is_latest || had_model) {
                continue;
            }
            let (by_rules, by_model): (Vec<Open>, Vec<Open>) = open_in(db, id, &heading.scope, &notes)?
                .into_iter()
                .partition(|it| it.problem.found_by == FoundBy::Rule);
            if std::mem::take(&mut is_latest) {
                earlier.by_rules = by_rules;
            }
            if had_model {
                (earlier.by_model, earlier.basis) = (Some(by_model), notes.basis);
                break;
            }
        }
        Ok(earlier)
    }
}

/// The same work has only gained commits, or is the same branch after an amend or a rebase.
fn continues(then: &Origin, (now, commits): &(Origin, Vec<String>)) -> bool {
    let has_grown = commits.contains(&then.head) || (then.start == now.start && then.head == now.start);
    has_grown || (then.head != then.start && then.branch.is_some() && then.branch == now.branch)
}

fn open_in(db: &Connection, review: i64, scope: &str, notes: &Notes) -> Result<Vec<Open>> {
    let sql = "SELECT f.problem, f.restored FROM review_findings f
        LEFT JOIN review_verdicts v ON v.scope = ?2 AND v.fingerprint = f.fingerprint
        WHERE f.review_id = ?1 AND v.state IS NOT 'dismissed' AND (f.filtered IS NULL OR f.restored) ORDER BY f.id";
    let open = |row: &rusqlite::Row| -> rusqlite::Result<Open> {
        let (Json(problem), restored): (Json<Problem>, bool) = row.try_into()?;
        Ok(Open { was_untouched: !notes.paths.contains(&problem.path), problem, restored, is_current: false })
    };
    Ok(db.prepare_cached(sql)?.query_map((review, scope), open)?.collect::<Result<_, _>>()?)
}

/// For a machine with no earlier review, such as a CI job: our line comments whose line is still there. The
/// model's findings are named by the text of a line.
pub(super) fn posted(change: &Change, heading: &Heading, prior: &PriorFindings) -> Vec<Open> {
    let mut known = HashSet::new();
    let open = |problem: Problem| {
        let file = changed_file(change, &problem.path)?;
        let in_diff = file.diff.lines().filter_map(|line| Some((line.new?, line.text.as_str())));
        let mut lines = in_diff.chain((1..).zip(file.text.as_deref().unwrap_or_default().lines()));
        let (line, code) =
            lines.find(|(_, line)| digest(&[&problem.path, &squeeze(line)]) == problem.fingerprint)?;
        let is_current = prior.reported_at.get(&problem.fingerprint) == heading.head.as_ref();
        let problem = Problem { line, end_line: line, code: code.to_owned(), ..problem };
        Some(Open { problem, restored: false, was_untouched: false, is_current })
    };
    let undecided = |problem: &Problem| {
        !prior.dismissed.contains_key(&problem.fingerprint) && known.insert(problem.fingerprint.clone())
    };
    change.history.commented().into_iter().filter(undecided).filter_map(open).collect()
}

pub(super) fn changed_file<'a>(change: &'a Change, path: &str) -> Option<&'a ChangedFile> {
    let was_there = |file: &&ChangedFile| file.diff.old_path.as_deref() == Some(path);
    change.files.iter().find(|file| file.diff.path == path).or_else(|| change.files.iter().find(was_there))
}

impl Open {
    /// On its code in `file`, even if that was edited a little. `None` if the code is gone.
    pub fn in_changed_file(&self, file: &ChangedFile) -> Option<Problem> {
        let (Problem { code, line, .. }, rows) = (&self.problem, excerpt::rows(file));
        let edited = || {
            let quoted = code.lines().map(str::trim).max_by_key(|line| line.len())?;
            let added = file.diff.added_lines().map(|(_, line)| line.trim());
            let added: Vec<&str> =
                added.filter(|line| line.len().max(quoted.len()) <= LONGEST_LIKENED).collect();
            let like = similar::get_close_matches(quoted, &added, 1, LIKENESS);
            locate(like.first()?, Some(*line), &rows)
        };
        let unchanged = || locate_in_file(code, Some(*line), file.text.as_deref()?);
        let spot = locate(code, Some(*line), &rows).or_else(unchanged).or_else(edited)?;
        let (line, end_line, in_one_hunk) = spot.lines_in(&file.diff);
        let suggestion =
            self.problem.suggestion.clone().filter(|_| in_one_hunk && spot.exact && spot.code == *code);
        let in_diff = file.on_github && file.diff.hunk_at(line).is_some();
        Some(Problem { path: file.diff.path.clone(), line, end_line, suggestion, in_diff, ..self.at(spot) })
    }

    /// Code that has left its file may have moved to another.
    pub fn moved_within(&self, change: &Change) -> Option<Problem> {
        let has_added_it = |file: &&ChangedFile| {
            locate(&self.problem.code, None, &excerpt::rows(file))
                .is_some_and(|spot| spot.place == Place::Added)
        };
        self.in_changed_file(change.files.iter().find(has_added_it)?)
    }

    pub fn at(&self, spot: Spot) -> Problem {
        Problem { line: spot.line, end_line: spot.end_line, code: spot.code, ..self.problem.clone() }
    }

    pub fn carried(&self, problem: Problem) -> Judged {
        Judged { restored: self.restored, carried: true, ..problem.into() }
    }
}

/// Marks the findings that were open before, and gives those of the rules that are found no more.
pub(super) fn fixed_by_rules(earlier: &[Open], found: &mut [Judged], change: &Change) -> Vec<Problem> {
    for judged in found.iter_mut() {
        if let Some(open) = earlier.iter().find(|open| open.problem.fingerprint == judged.problem.fingerprint)
        {
            (judged.carried, judged.restored) = (true, open.restored);
        }
    }
    let is_fixed = |old: &&Problem| {
        // A line that was rewritten and breaks the same rule has a new name.
        let lives_on = |Judged { problem, carried, .. }: &Judged| {
            let is_new_copy = !carried && problem.rule == old.rule && problem.path == old.path;
            problem.fingerprint == old.fingerprint
                || is_new_copy
                || (old.is_about_tests() && problem.is_about_tests())
        };
        let config = &change.settings.config;
        let was_checked = config.enabled && change.skipped.iter().all(|file| !file.leaves_open(&old.path));
        was_checked && config.level_for(&old.rule, old.level).is_some() && !found.iter().any(lives_on)
    };
    earlier.iter().map(|open| &open.problem).filter(is_fixed).cloned().collect()
}
