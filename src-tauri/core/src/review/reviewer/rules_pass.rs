//! The first step, and the last to see secrets: leaves out files not worth reading, runs the built-in rules, and
//! masks everything that goes further.

use std::collections::{BTreeSet, HashSet};

use super::masking::{KnownSecrets, mask};
use crate::{
    Language,
    review::{
        FoundBy, Problem, SkipReason, SkippedFile,
        config::Config,
        diff::{FileDiff, FileStatus},
        rules::{self, RuleFinding},
        source::{Change, ChangedFile},
    },
};

/// Afterwards `change` is masked and holds only files to read. `unwanted` are files dismissed as the wrong ones.
pub(super) fn run(
    change: &mut Change,
    unwanted: &HashSet<String>,
    language: Language,
) -> (Vec<Problem>, KnownSecrets) {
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

    let secrets = KnownSecrets::new(values);
    for file in &mut change.files {
        for hunk in &mut file.diff.hunks {
            secrets.scrub(&mut hunk.heading);
            hunk.lines.iter_mut().for_each(|line| secrets.scrub(&mut line.text));
        }
        file.text.iter_mut().for_each(|text| secrets.scrub(text));
    }
    for Problem { code, message, fix, .. } in &mut found {
        [code, message, fix].into_iter().for_each(|text| secrets.scrub(text));
    }
    change.description = secrets.mask_text(&change.description);
    (found, secrets)
}

fn reason_to_skip(file: &ChangedFile, config: &Config, unwanted: &HashSet<String>) -> Option<SkipReason> {
    match config.skips(&file.diff, file.text.as_deref()) {
        _ if !config.enabled => Some(SkipReason::Disabled),
        Some(skip) => Some(skip.into()),
        None if file.diff.status == FileStatus::Removed => Some(SkipReason::Removed),
        None => unwanted.contains(&file.diff.path).then_some(SkipReason::WrongFile),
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
