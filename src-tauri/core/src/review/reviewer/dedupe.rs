//! The last step: one finding for each problem, under a name that outlasts pushes and renames, worst first.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{claim::CATCH_ALL_RULE, locate::squeeze};
use crate::{
    review::{Filter, FoundBy, Problem, config::Level, finding::digest, record::write::Judged, rules::Rule},
    text::terms,
};

/// Five are shown, and the others are filtered. A file of a thousand secrets needs no list of them all.
const KEPT_PER_FILE: usize = 100;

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
    /// from run to run, so under the same rule one word in common is enough.
    fn covers(&self, problem: &Problem) -> bool {
        let is_worse = problem.level < self.level;
        !is_worse && says_the_same(&self.rule, &self.message, problem)
    }

    /// Whether a rule's `problem` says what this one said, and lists more lines on which it recurs.
    fn is_outgrown_by(&self, problem: &Problem) -> bool {
        let numbers =
            |text: &str| text.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).count();
        let opening = self.message.split_inclusive(['，', ',']).next().unwrap_or_default();
        problem.rule == Rule::SqlInjection.id()
            && problem.message.starts_with(opening)
            && numbers(&problem.message) > numbers(&self.message)
    }
}

fn says_the_same(rule: &str, message: &str, problem: &Problem) -> bool {
    // Every problem on a line names what is on it.
    let in_code: HashSet<String> = terms(&problem.code).into_iter().collect();
    let words = |text: &str| -> HashSet<String> {
        terms(text).into_iter().filter(|word| word.len() > 3 && !in_code.contains(word)).collect()
    };
    let (then, now) = (words(message), words(&problem.message));
    let shared = then.intersection(&now).count();
    message == problem.message
        || shared * 5 >= then.len().min(now.len()).max(1) * 2
        || (shared > 0 && rule == problem.rule && rule != CATCH_ALL_RULE)
}

pub(super) fn overlaps(one: &Problem, other: &Problem) -> bool {
    one.path == other.path && one.line <= other.end_line && other.line <= one.end_line
}

/// Whether two of the model's problems are one. A line may have several.
pub(super) fn is_same(one: &Problem, other: &Problem) -> bool {
    overlaps(one, other)
        && one.is_about_tests() == other.is_about_tests()
        && says_the_same(&one.rule, &one.message, other)
}

impl PriorFindings {
    /// `path`, and then each that its file may have had before.
    pub fn paths_of<'a>(&'a self, path: &'a String) -> impl Iterator<Item = &'a String> {
        std::iter::once(path).chain(self.renamed.get(path)).chain(&self.gone)
    }
}

/// Problems that have a fingerprint keep it, and no other takes that of one that was just `fixed`.
pub(super) fn dedupe(mut found: Vec<Judged>, fixed: &[Problem], prior: &PriorFindings) -> Vec<Judged> {
    let named = found.iter().map(|it| &it.problem).chain(fixed).map(|problem| problem.fingerprint.clone());
    let mut taken: HashSet<String> = named.collect();
    let rank = |it: &Judged| {
        (it.filter.is_some(), it.problem.found_by == FoundBy::Model, it.problem.level, !it.carried)
    };
    found.sort_by(|one, other| (&one.problem.path, rank(one)).cmp(&(&other.problem.path, rank(other))));
    let mut kept = Vec::new();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for in_file in found.chunk_by(|one, other| one.problem.path == other.problem.path) {
        let mut distinct: Vec<Judged> = Vec::new();
        for judged in in_file {
            let is_told = |kept: &Judged| repeats(&judged.problem, &kept.problem) && !judged.restored;
            if judged.problem.found_by == FoundBy::Rule || !distinct.iter().any(is_told) {
                distinct.push(judged.clone());
            }
        }
        distinct.sort_by_key(|it| {
            (it.filter.is_some() && it.problem.found_by == FoundBy::Model, it.problem.line)
        });
        for Judged { problem, filter, .. } in
            distinct.iter_mut().filter(|it| it.problem.fingerprint.is_empty())
        {
            let name = name_of(problem, prior);
            let earlier = *uses.entry(name.clone()).and_modify(|count| *count += 1).or_default();
            problem.fingerprint = nth(name, earlier);
            let is_by_model = problem.found_by == FoundBy::Model;
            while !is_by_model
                && prior.dismissed.get(&problem.fingerprint).is_some_and(|it| it.is_outgrown_by(problem))
            {
                problem.fingerprint = digest(&[&problem.fingerprint, "recurs"]);
            }
            while is_by_model
                && (prior
                    .dismissed
                    .get(&problem.fingerprint)
                    .is_some_and(|dismissed| !dismissed.covers(problem))
                    || !taken.insert(problem.fingerprint.clone()))
            {
                problem.fingerprint = digest(&[&problem.fingerprint, "another"]);
            }
            let is_late = prior.is_follow_up && !prior.known.contains(&problem.fingerprint);
            if is_by_model && problem.level == Level::Info && is_late {
                filter.get_or_insert(Filter::Late);
            }
        }
        distinct.sort_by_key(|it| (prior.dismissed.contains_key(&it.problem.fingerprint), it.problem.level));
        kept.extend(distinct.into_iter().take(KEPT_PER_FILE));
    }
    let place = |it: &Judged| (it.problem.level, it.problem.path.clone(), it.problem.line);
    kept.sort_by_cached_key(place);
    ask_for_one_test(&mut kept, prior);
    kept
}

/// The model's concrete case takes the place of the rule's general remark.
fn ask_for_one_test(found: &mut Vec<Judged>, prior: &PriorFindings) {
    let is_case = |it: &Judged| it.problem.is_about_tests() && it.problem.found_by == FoundBy::Model;
    let is_shown =
        |it: &Judged| it.filter.is_none() && !prior.dismissed.contains_key(&it.problem.fingerprint);
    let mut cases: Vec<&mut Judged> = found.iter_mut().filter(|it| is_case(it) && is_shown(it)).collect();
    cases.sort_by_key(|it| !it.carried);
    let has_case = !cases.is_empty();
    cases.into_iter().skip(1).for_each(|it| it.filter = Some(Filter::Capped));
    found.retain(|it| !has_case || is_case(it) || !it.problem.is_about_tests());
}

/// The name of a problem that `earlier` others in its file share.
pub(super) fn nth(name: String, earlier: usize) -> String {
    if earlier == 0 { name } else { digest(&[&name, &earlier.to_string()]) }
}

/// Whether the model's `problem` says again what `kept` says.
fn repeats(problem: &Problem, kept: &Problem) -> bool {
    if kept.found_by == FoundBy::Model {
        return is_same(problem, kept);
    }
    // The prompt has no rules for what the built-in ones cover, so the model files it under these.
    let is_vague = ["SECURITY", CATCH_ALL_RULE].contains(&problem.rule.as_str());
    overlaps(problem, kept)
        && !problem.is_about_tests()
        && (kept.rule == problem.rule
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
