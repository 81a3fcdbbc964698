//! The first step, and the last to see secrets: leaves out files not worth reading, runs the built-in rules, and
//! masks everything that goes further.

use std::collections::{HashMap, HashSet};

use super::{locate::squeeze, secret_identity::Leak};
use crate::{
    Error, Language, Result,
    review::{
        FoundBy, Problem, SkipReason, SkippedFile,
        config::{Config, Level, Skip},
        diff::{FileDiff, FileStatus, LineKind, SUBMODULE},
        fault::ReviewFault,
        rules::{self, Checked, KnownSecrets, MAX_QUOTE_CHARS, Rule, RuleFinding},
        source::{Change, ChangedFile},
    },
};

#[derive(Default)]
pub(super) struct RuleFindings {
    /// All but the leaks and the doubts.
    pub problems: Vec<Problem>,
    pub doubts: Vec<Doubt>,
    pub leaks: Vec<Leak>,
    pub secrets: KnownSecrets,
    /// Files that are not reviewed, and yet leak a secret.
    pub left_out: Vec<FileDiff>,
}

/// What a rule saw and could not prove. A model that sees the repository may settle it.
pub(super) struct Doubt {
    pub problem: Problem,
    /// Its level, if the model upholds it.
    pub confirmed: Level,
}

/// Afterwards `change` is masked and holds only files to read. `unwanted` are files dismissed as the wrong ones.
pub(super) fn run(
    change: &mut Change,
    title: &str,
    unwanted: &HashSet<String>,
    language: Language,
) -> Result<RuleFindings> {
    let mut found = RuleFindings { secrets: secrets_of(change, title)?, ..RuleFindings::default() };
    let config = &change.settings.config;
    let (diffs, rest): (Vec<FileDiff>, Vec<_>) = std::mem::take(&mut change.files)
        .into_iter()
        .map(|file| (file.diff, (file.text, file.on_github, file.guess)))
        .unzip();
    let missing_test = rules::check_change(&diffs, config, language);

    for (diff, (text, on_github, guess)) in diffs.into_iter().zip(rest) {
        let mut file = ChangedFile { diff, text, on_github, guess };
        let (path, skip) = (file.diff.path.clone(), reason_to_skip(&file, config, unwanted));
        change.warnings.extend(submodule(&file.diff).map(Error::from));
        if let Some(reason) = skip {
            let cause = (reason == SkipReason::Unavailable)
                .then(|| ReviewFault::ShownAsBinary { path: path.clone() });
            change.skipped.push(SkippedFile::new(&path, reason, cause.map(Into::into)));
            // It has no line for the rules, but a model reads it.
            if reason == SkipReason::Removed {
                found.secrets.mask_diff(&mut file.diff);
                change.files.push(ChangedFile { text: None, ..file });
                continue;
            }
            if reason != SkipReason::WrongFile {
                continue;
            }
        }
        let Checked { mut findings, unread_from } =
            rules::check(&file.diff, file.text.as_deref(), config, language);
        findings.extend(missing_test.iter().filter(|finding| finding.path == path).cloned());
        if skip.is_some() {
            // That a file is not worth reading does not make its secrets safe.
            findings.retain(|finding| finding.rule == Rule::SecretLeak);
            if !findings.is_empty() {
                found.mask_and_add(&mut file, findings);
                found.left_out.push(file.diff);
            }
            continue;
        }
        if let Some(line) = unread_from {
            let cause = ReviewFault::Unparsed { path: path.clone(), line };
            change.skipped.push(SkippedFile::new(&path, SkipReason::TooLarge, Some(cause.into())));
        }
        found.mask_and_add(&mut file, findings);
        change.warnings.extend(file.guess.take());
        change.files.push(file);
    }
    change.description = found.secrets.mask_text(&change.description);
    Ok(found)
}

/// From every part of the change, those that are not reviewed too.
fn secrets_of(change: &mut Change, title: &str) -> Result<KnownSecrets> {
    let mut values = std::mem::take(&mut change.secrets);
    for ChangedFile { diff, text, .. } in &change.files {
        values.learn_diff(diff);
        text.iter()
            .filter(|_| diff.status != FileStatus::Added)
            .for_each(|text| values.learn_text(&diff.path, text));
    }
    [title, &change.description, &change.settings.text].iter().for_each(|text| values.learn_text("", text));
    KnownSecrets::new(&values)
}

impl RuleFindings {
    fn mask_and_add(&mut self, file: &mut ChangedFile, findings: Vec<RuleFinding>) {
        let raw = new_lines(&file.diff);
        let leaked = |finding: &RuleFinding| {
            let lines = finding.lines.clone().filter_map(|number| raw.get(&number));
            (finding.rule == Rule::SecretLeak).then(|| lines.map(|line| squeeze(line)).collect::<Vec<_>>())
        };
        let leaked: Vec<_> = findings.iter().map(leaked).collect();
        self.secrets.mask_diff(&mut file.diff);
        file.text = file.text.take().map(|text| self.secrets.mask_file(&file.diff.path, &text));

        let masked = new_lines(&file.diff);
        for (finding, leaked) in findings.into_iter().zip(leaked) {
            let problem = Problem {
                // Cut only after masking, or the start of a secret would be left.
                code: masked.get(&finding.line).unwrap_or(&"").chars().take(MAX_QUOTE_CHARS).collect(),
                path: finding.path,
                line: finding.line,
                end_line: finding.line,
                level: finding.level,
                rule: finding.rule.id().to_owned(),
                message: self.secrets.mask_text(&finding.problem),
                fix: self.secrets.mask_text(&finding.fix),
                suggestion: None,
                found_by: FoundBy::Rule,
                in_diff: file.on_github,
                fingerprint: String::new(),
            };
            match (leaked, finding.confirmed) {
                (Some(lines), _) => self.leaks.push(Leak { problem, lines }),
                (None, Some(confirmed)) => self.doubts.push(Doubt { problem, confirmed }),
                (None, None) => self.problems.push(problem),
            }
        }
    }
}

/// A diff has only the commits of a submodule, and none of its code.
fn submodule(diff: &FileDiff) -> Option<ReviewFault> {
    let commit = |kind| {
        let line = diff.lines().find(|line| line.kind == kind);
        line.map_or(Some("—".to_owned()), |line| {
            Some(line.text.strip_prefix(SUBMODULE)?.chars().take(12).collect())
        })
    };
    diff.lines().next().filter(|line| line.text.starts_with(SUBMODULE))?;
    Some(ReviewFault::Submodule {
        path: diff.path.clone(),
        from: commit(LineKind::Removed)?,
        to: commit(LineKind::Added)?,
    })
}

fn new_lines(diff: &FileDiff) -> HashMap<u32, &str> {
    diff.lines().filter_map(|line| Some((line.new?, line.text.as_str()))).collect()
}

fn reason_to_skip(file: &ChangedFile, config: &Config, unwanted: &HashSet<String>) -> Option<SkipReason> {
    match config.skips(&file.diff, file.text.as_deref()) {
        _ if !config.enabled => Some(SkipReason::Disabled),
        Some(Skip::Binary)
            if file.diff.status != FileStatus::Removed && rules::is_source(&file.diff.path) =>
        {
            Some(SkipReason::Unavailable)
        }
        Some(skip) => Some(skip.into()),
        None if file.diff.status == FileStatus::Removed => Some(SkipReason::Removed),
        None => unwanted.contains(&file.diff.path).then_some(SkipReason::WrongFile),
    }
}
