//! The last step: one finding for each problem, under a name that outlasts pushes and rebases, worst first.

use std::collections::{HashMap, HashSet};

use super::locate::squeeze;
use crate::review::{FoundBy, Problem, config::Level, finding::digest, rules::Rule};

/// Five are shown. Some more are kept, to take the place of those that are dismissed.
const KEPT_PER_FILE: usize = 25;

/// What earlier reviews of the same thing have settled.
#[derive(Default)]
pub(super) struct Precedent {
    /// The fingerprints of what was found, posted or dismissed before.
    pub known: HashSet<String>,
    pub dismissed: HashSet<String>,
    /// Whether an earlier push has been reviewed, so that the time for small remarks is over.
    pub is_follow_up: bool,
}

pub(super) fn settle(mut problems: Vec<Problem>, precedent: &Precedent) -> Vec<Problem> {
    problems.sort_by(|one, other| {
        (&one.path, one.found_by == FoundBy::Model, one.level).cmp(&(
            &other.path,
            other.found_by == FoundBy::Model,
            other.level,
        ))
    });
    let mut settled = Vec::new();
    for in_file in problems.chunk_by(|one, other| one.path == other.path) {
        let mut distinct: Vec<Problem> = Vec::new();
        for problem in in_file {
            if problem.found_by == FoundBy::Rule || !distinct.iter().any(|kept| repeats(problem, kept)) {
                distinct.push(problem.clone());
            }
        }
        distinct.sort_by_key(|problem| problem.line);
        let mut uses: HashMap<String, usize> = HashMap::new();
        for problem in &mut distinct {
            let name = name_of(problem, &precedent.known);
            let earlier = *uses.entry(name.clone()).and_modify(|count| *count += 1).or_default();
            problem.fingerprint = if earlier == 0 { name } else { digest(&[&name, &earlier.to_string()]) };
        }
        let is_late_remark = |problem: &Problem| {
            let is_remark = problem.level == Level::Info && problem.found_by == FoundBy::Model;
            is_remark && precedent.is_follow_up && !precedent.known.contains(&problem.fingerprint)
        };
        distinct.retain(|problem| !is_late_remark(problem));
        distinct.sort_by_key(|problem| (precedent.dismissed.contains(&problem.fingerprint), problem.level));
        settled.extend(distinct.into_iter().take(KEPT_PER_FILE));
    }
    settled
        .sort_by(|one, other| (one.level, &one.path, one.line).cmp(&(other.level, &other.path, other.line)));
    settled
}

/// Whether the model's `problem` says again what `kept` says.
fn repeats(problem: &Problem, kept: &Problem) -> bool {
    let overlaps = problem.line <= kept.end_line && kept.line <= problem.end_line;
    // The prompt has no rules for what the built-in ones cover, so the model files it under these.
    let is_vague =
        ["SECURITY", "LOGIC"].contains(&problem.rule.as_str()) && kept.rule != Rule::TestMissing.id();
    overlaps
        && (kept.found_by == FoundBy::Model
            || kept.rule == problem.rule
            || (is_vague && kept.level <= problem.level))
}

/// From the file and the code, since line numbers move. The model's choice of rule, words and length of quote
/// differs from run to run, so any quoted line that is known already names the problem.
fn name_of(problem: &Problem, known: &HashSet<String>) -> String {
    match problem.found_by {
        FoundBy::Rule if problem.rule == Rule::TestMissing.id() => digest(&[&problem.path, &problem.rule]),
        FoundBy::Rule => digest(&[&problem.path, &problem.rule, &squeeze(&problem.code)]),
        FoundBy::Model => {
            let mut lines: Vec<String> = problem.code.lines().map(squeeze).collect();
            lines.sort_by_key(|line| std::cmp::Reverse(line.len()));
            let names: Vec<String> = lines.iter().map(|line| digest(&[&problem.path, line])).collect();
            names.iter().find(|name| known.contains(*name)).or(names.first()).cloned().unwrap_or_default()
        }
    }
}
