//! The last step: one finding for each problem, under a name that outlasts pushes and renames, worst first.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{claim::CATCH_ALL_RULE, locate::squeeze};
use crate::{
    review::{FoundBy, Problem, config::Level, finding::digest, rules::Rule},
    text::terms,
};

/// Five are shown. Some more are kept, to take the place of those that are dismissed.
const KEPT_PER_FILE: usize = 25;

/// What earlier reviews of the same thing have settled.
#[derive(Default)]
pub(super) struct PriorFindings {
    /// The fingerprints of what was found, posted or dismissed before.
    pub known: HashSet<String>,
    pub dismissed: HashMap<String, Dismissed>,
    /// The head at which each was first posted.
    pub reported_at: HashMap<String, String>,
    /// The old path of each renamed file.
    pub renamed: HashMap<String, String>,
    /// Files with findings that have left the pull request. One that it adds and then renames shows no old path.
    pub gone: BTreeSet<String>,
    /// Whether an earlier push has been reviewed, so that the time for small remarks is over.
    pub is_follow_up: bool,
}

/// What a dismissed finding said.
pub(super) struct Dismissed {
    pub rule: String,
    pub level: Level,
    pub message: String,
}

impl Dismissed {
    /// Whether the model's `problem`, which is on the same code, is this one again. Its rule and its words differ
    /// from run to run, so either may tell.
    fn covers(&self, problem: &Problem) -> bool {
        // Every problem on a line names what is on it.
        let in_code: HashSet<String> = terms(&problem.code).into_iter().collect();
        let words = |text: &str| -> HashSet<String> {
            terms(text).into_iter().filter(|word| word.len() > 3 && !in_code.contains(word)).collect()
        };
        let (then, now) = (words(&self.message), words(&problem.message));
        let says_the_same = self.message == problem.message
            || then.intersection(&now).count() * 5 >= then.len().min(now.len()).max(1) * 2;
        let is_worse = problem.level < self.level;
        !is_worse && (says_the_same || (self.rule == problem.rule && self.rule != CATCH_ALL_RULE))
    }
}

impl PriorFindings {
    /// `path`, and then each that its file may have had before.
    pub fn paths_of<'a>(&'a self, path: &'a String) -> impl Iterator<Item = &'a String> {
        std::iter::once(path).chain(self.renamed.get(path)).chain(&self.gone)
    }
}

/// Problems that have a fingerprint keep it.
pub(super) fn dedupe(mut problems: Vec<Problem>, prior: &PriorFindings) -> Vec<Problem> {
    problems.sort_by(|one, other| {
        (&one.path, one.found_by == FoundBy::Model, one.level).cmp(&(
            &other.path,
            other.found_by == FoundBy::Model,
            other.level,
        ))
    });
    let mut kept = Vec::new();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for in_file in problems.chunk_by(|one, other| one.path == other.path) {
        let mut distinct: Vec<Problem> = Vec::new();
        for problem in in_file {
            if problem.found_by == FoundBy::Rule || !distinct.iter().any(|kept| repeats(problem, kept)) {
                distinct.push(problem.clone());
            }
        }
        distinct.sort_by_key(|problem| problem.line);
        for problem in distinct.iter_mut().filter(|problem| problem.fingerprint.is_empty()) {
            let name = name_of(problem, prior);
            let earlier = *uses.entry(name.clone()).and_modify(|count| *count += 1).or_default();
            problem.fingerprint = nth(name, earlier);
            while problem.found_by == FoundBy::Model
                && prior
                    .dismissed
                    .get(&problem.fingerprint)
                    .is_some_and(|dismissed| !dismissed.covers(problem))
            {
                problem.fingerprint = digest(&[&problem.fingerprint, "another"]);
            }
        }
        let is_late_remark = |problem: &Problem| {
            let is_remark = problem.level == Level::Info && problem.found_by == FoundBy::Model;
            is_remark && prior.is_follow_up && !prior.known.contains(&problem.fingerprint)
        };
        distinct.retain(|problem| !is_late_remark(problem));
        distinct.sort_by_key(|problem| (prior.dismissed.contains_key(&problem.fingerprint), problem.level));
        kept.extend(distinct.into_iter().take(KEPT_PER_FILE));
    }
    kept.sort_by(|one, other| (one.level, &one.path, one.line).cmp(&(other.level, &other.path, other.line)));
    kept
}

/// The name of a problem that `earlier` others in its file share.
pub(super) fn nth(name: String, earlier: usize) -> String {
    if earlier == 0 { name } else { digest(&[&name, &earlier.to_string()]) }
}

/// Whether the model's `problem` says again what `kept` says.
fn repeats(problem: &Problem, kept: &Problem) -> bool {
    let overlaps = problem.line <= kept.end_line && kept.line <= problem.end_line;
    // The prompt has no rules for what the built-in ones cover, so the model files it under these.
    let is_vague = ["SECURITY", CATCH_ALL_RULE].contains(&problem.rule.as_str());
    overlaps
        && (kept.found_by == FoundBy::Model
            || kept.rule == problem.rule
            || (is_vague && kept.level <= problem.level && speaks_of(&problem.message, &kept.rule)))
}

/// Whether `message` is about what the built-in `rule` finds. If this misses, a problem is shown twice.
fn speaks_of(message: &str, rule: &str) -> bool {
    let topic = match Rule::ALL.into_iter().find(|known| known.id() == rule) {
        Some(Rule::SqlInjection) => "inject interpolat concatenat parameteri 注入 拼接 参数化",
        Some(Rule::SecretLeak) => "hard-cod hardcod secret credential 硬编码 密钥 凭据",
        Some(Rule::LogPlaceholderMismatch) => "placeholder specifier 占位符",
        Some(Rule::TestMissing) | None => return false,
    };
    let message = message.to_lowercase();
    topic.split(' ').any(|word| message.contains(word))
}

/// The name that the problem already has, under any path that its file may have had; or else a new one.
fn name_of(problem: &Problem, prior: &PriorFindings) -> String {
    let paths = prior.paths_of(&problem.path);
    let known = paths.flat_map(|path| names(problem, path)).find(|name| prior.known.contains(name));
    known.or_else(|| names(problem, &problem.path).into_iter().next()).unwrap_or_default()
}

/// From the file and the code, since line numbers move. The model's choice of rule, words and length of quote
/// differs from run to run, so any quoted line may name the problem.
fn names(problem: &Problem, path: &str) -> Vec<String> {
    match problem.found_by {
        FoundBy::Rule if problem.rule == Rule::TestMissing.id() => vec![digest(&[path, &problem.rule])],
        FoundBy::Rule => vec![digest(&[path, &problem.rule, &squeeze(&problem.code)])],
        FoundBy::Model => {
            let mut lines: Vec<String> = problem.code.lines().map(squeeze).collect();
            lines.sort_by_key(|line| std::cmp::Reverse(line.len()));
            lines.iter().map(|line| digest(&[path, line])).collect()
        }
    }
}
