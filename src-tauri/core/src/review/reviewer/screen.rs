//! The first step, and the last to see secrets: leaves out files not worth reading, runs the built-in rules, and
//! masks everything that goes further.

use std::collections::{BTreeSet, HashSet};

use regex::Regex;

use crate::{
    Language,
    redact::redact,
    review::{
        FoundBy, Problem, SkipReason, SkippedFile,
        config::Config,
        diff::{FileDiff, FileStatus},
        rules::{self, RuleFinding},
        source::{Change, ChangedFile, mask_text},
    },
};

pub(super) const MASK: &str = "[hidden]";
/// A shorter value also occurs in ordinary code.
const SHORTEST_REPEAT: usize = 8;
const MOST_REPEATS: usize = 500;

/// The secrets found anywhere in a change, which are hidden wherever else they stand.
#[derive(Default)]
pub(super) struct Hidden(Option<Regex>);

impl Hidden {
    fn new(values: BTreeSet<String>) -> Self {
        // In reverse order a value comes before its own prefix.
        let any: Vec<String> = values.iter().rev().map(|value| regex::escape(value)).collect();
        Self((!any.is_empty()).then(|| Regex::new(&any.join("|")).ok()).flatten())
    }

    fn scrub(&self, text: &mut String) {
        if let Some(values) = self.0.as_ref().filter(|values| values.is_match(text)) {
            *text = values.replace_all(text, MASK).into_owned();
        }
        *text = redact(text);
    }

    pub fn mask_text(&self, text: &str) -> String {
        let mut text = mask_text(text);
        self.scrub(&mut text);
        text
    }

    pub fn mask_file(&self, path: &str, text: &str) -> String {
        let mut text = rules::mask_file(path, text);
        self.scrub(&mut text);
        text
    }
}

/// Notes what masking took out of a line.
fn learn(values: &mut BTreeSet<String>, raw: &str, masked: &str) {
    let mut kept = masked.split(MASK).peekable();
    let Some(mut rest) = kept.next().and_then(|start| raw.strip_prefix(start)).filter(|_| raw != masked)
    else {
        return;
    };
    while let Some(next) = kept.next() {
        let split =
            if kept.peek().is_some() { rest.split_once(next) } else { rest.strip_suffix(next).zip(Some("")) };
        let Some((value, after)) = split else { return };
        if (SHORTEST_REPEAT..1000).contains(&value.len()) && values.len() < MOST_REPEATS {
            values.insert(value.to_owned());
        }
        rest = after;
    }
}

/// Afterwards `change` is masked and holds only files to read. `unwanted` are files dismissed as the wrong ones.
pub(super) fn screen(
    change: &mut Change,
    unwanted: &HashSet<String>,
    language: Language,
) -> (Vec<Problem>, Hidden) {
    let config = &change.settings.config;
    let (diffs, rest): (Vec<FileDiff>, Vec<_>) = std::mem::take(&mut change.files)
        .into_iter()
        .map(|file| (file.diff, (file.text, file.on_github)))
        .unzip();
    let missing_test = rules::check_change(&diffs, config, language);

    let (mut found, mut values) = (Vec::new(), BTreeSet::new());
    for (diff, (text, on_github)) in diffs.into_iter().zip(rest) {
        let mut file = ChangedFile { diff, text, on_github };
        if let Some(reason) = reason_to_skip(&file, config, unwanted) {
            change.skipped.push(SkippedFile::new(&file.diff.path, reason, None));
            continue;
        }
        let about_file = missing_test.iter().filter(|finding| finding.path == file.diff.path).cloned();
        let findings =
            rules::check(&file.diff, file.text.as_deref(), config, language).into_iter().chain(about_file);
        found.extend(findings.map(|finding| from_rule(finding, on_github)));
        mask(&mut file, &mut values);
        change.files.push(file);
    }

    let hidden = Hidden::new(values);
    for file in &mut change.files {
        for hunk in &mut file.diff.hunks {
            hidden.scrub(&mut hunk.heading);
            hunk.lines.iter_mut().for_each(|line| hidden.scrub(&mut line.text));
        }
        file.text.iter_mut().for_each(|text| hidden.scrub(text));
    }
    for Problem { code, message, fix, .. } in &mut found {
        [code, message, fix].into_iter().for_each(|text| hidden.scrub(text));
    }
    change.description = hidden.mask_text(&change.description);
    (found, hidden)
}

fn reason_to_skip(file: &ChangedFile, config: &Config, unwanted: &HashSet<String>) -> Option<SkipReason> {
    match config.skips(&file.diff, file.text.as_deref()) {
        _ if !config.enabled => Some(SkipReason::Disabled),
        Some(skip) => Some(skip.into()),
        None if file.diff.status == FileStatus::Removed => Some(SkipReason::Removed),
        None => unwanted.contains(&file.diff.path).then_some(SkipReason::WrongFile),
    }
}

fn mask(file: &mut ChangedFile, values: &mut BTreeSet<String>) {
    let raw = file.diff.clone();
    rules::mask_diff(&mut file.diff);
    raw.lines().zip(file.diff.lines()).for_each(|(raw, masked)| learn(values, &raw.text, &masked.text));
    if let Some(text) = &mut file.text {
        let masked = rules::mask_file(&raw.path, text);
        text.lines().zip(masked.lines()).for_each(|(raw, masked)| learn(values, raw, masked));
        *text = masked;
    }
}

fn from_rule(finding: RuleFinding, in_diff: bool) -> Problem {
    Problem {
        path: finding.path,
        line: finding.line,
        end_line: finding.line,
        level: finding.level,
        rule: finding.rule.id().to_owned(),
        message: finding.problem,
        fix: finding.fix,
        code: finding.code,
        suggestion: None,
        found_by: FoundBy::Rule,
        in_diff,
        fingerprint: String::new(),
    }
}
