//! Words a review for GitHub: a summary grouped by level, and a comment for each finding that can have one.

use serde::Serialize;
use ts_rs::TS;

use super::{
    history::{self, Grade, History},
    markdown::{code_block, code_span, prose},
};
use crate::{
    Language,
    review::{Finding, FindingId, Outcome, Problem, Review, SkipReason, config::Level, finding::digest},
};

/// Larger reviews make GitHub time out.
const MOST_COMMENTS: usize = 30;
/// With the marker and the notes, a body stays under 60,000 bytes.
const LONGEST_LIST: usize = 26_000;
const LONGEST_GAPS: usize = 5_000;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct LineComment {
    pub finding: FindingId,
    pub path: String,
    pub line: u32,
    pub end_line: u32,
    /// Markdown, without the hidden marker.
    pub body: String,
    #[serde(skip)]
    marker: String,
}

/// What a summary says besides the findings that are posted.
#[derive(Default)]
pub(super) struct Aside {
    /// Findings that stand, and that the user chose not to post.
    pub withheld: usize,
    /// Findings that were on the pull request, and have been fixed.
    pub fixed: Vec<Problem>,
    /// Findings in files that the change does not touch.
    pub untouched: Vec<FindingId>,
}

pub(super) struct Draft {
    pub body: String,
    pub comments: Vec<LineComment>,
    /// The same for a draft that reports the same, with line comments or without.
    pub key: String,
    marker: String,
}

impl Draft {
    /// The findings that `history` lacks. Without `inline`, all of them go in the summary.
    pub fn new(review: &Review, aside: &Aside, history: &History, language: Language, inline: bool) -> Self {
        let fresh = fresh(review, history);
        let anchored = fresh.iter().filter(|finding| inline && finding.problem.in_diff).take(MOST_COMMENTS);
        let comments: Vec<LineComment> = anchored.map(|finding| comment(finding, language)).collect();

        let mut parts =
            vec![format!("## {}", language.text("reviewer.post.title", &[])), verdict(review, language)];
        parts.extend(by_level(&fresh, &comments, &aside.untouched, language));
        parts.extend(fixed(&aside.fixed, language));
        for (key, count) in [
            ("earlier", review.findings.len() - fresh.len()),
            ("held_back", review.held_back),
            ("withheld", aside.withheld),
        ] {
            let remark = || language.text(&format!("reviewer.post.{key}"), &[("count", &count.to_string())]);
            parts.extend((count > 0).then(remark));
        }
        parts.extend(gaps(review, language));
        parts.extend(left_out(review, language));
        let head = review.summary.head.as_deref().unwrap_or_default();
        let commit: String = head.chars().take(7).collect();
        parts
            .push(format!("<sub>{}</sub>", language.text("reviewer.post.automated", &[("commit", &commit)])));

        let fingerprints: Vec<&str> =
            fresh.iter().map(|finding| finding.problem.fingerprint.as_str()).collect();
        let grade = grade(review);
        let key = digest(&[&[head, &format!("{grade:?}")], &fingerprints[..]].concat());
        Self {
            body: parts.join("\n\n"),
            comments,
            marker: history::review_marker(head, grade, &key, &fingerprints),
            key,
        }
    }

    /// Always a COMMENT: only a person approves.
    pub fn request(&self, head: &str) -> serde_json::Value {
        let comment = |comment: &LineComment| {
            let body = format!("{}\n\n{}", comment.body, comment.marker);
            line_comment(&comment.path, "RIGHT", comment.line, comment.end_line, &body)
        };
        serde_json::json!({
            "commit_id": head,
            "event": "COMMENT",
            "body": format!("{}\n\n{}", self.body, self.marker),
            "comments": self.comments.iter().map(comment).collect::<Vec<_>>(),
        })
    }
}

pub(super) fn line_comment(
    path: &str,
    side: &str,
    line: u32,
    end_line: u32,
    body: &str,
) -> serde_json::Value {
    let mut json = serde_json::json!({ "path": path, "line": end_line, "side": side, "body": body });
    if line < end_line {
        (json["start_line"], json["start_side"]) = (line.into(), side.into());
    }
    json
}

pub(super) fn fresh<'a>(review: &'a Review, history: &History) -> Vec<&'a Finding> {
    if review.summary.head.as_ref().is_some_and(|head| history.overflowed(head, grade(review))) {
        return Vec::new();
    }
    review
        .findings
        .iter()
        .filter(|finding| !history.reported.contains(&finding.problem.fingerprint))
        .collect()
}

pub(super) fn grade(review: &Review) -> Grade {
    match (review.summary.complete, review.summary.rules_only) {
        (false, _) => Grade::Partial,
        (true, true) => Grade::Rules,
        (true, false) => Grade::Full,
    }
}

fn verdict(review: &Review, language: Language) -> String {
    let summary = &review.summary;
    let explanation = match summary.outcome {
        Outcome::Lgtm => "reviewer.post.lgtm",
        _ if !summary.complete => "reviewer.post.partial",
        _ if summary.rules_only => "reviewer.post.rules_only",
        _ => return format!("**{}**", summary.headline(language)),
    };
    format!("**{}**\n\n{}", summary.headline(language), language.text(explanation, &[]))
}

fn by_level(
    fresh: &[&Finding],
    comments: &[LineComment],
    untouched: &[FindingId],
    language: Language,
) -> Vec<String> {
    let (mut parts, mut size, mut level) = (Vec::new(), 0, None::<Level>);
    for (shown, finding) in fresh.iter().enumerate() {
        let Problem { path, line, rule, message, fix, code, .. } = &finding.problem;
        let mut entry =
            format!("- {} {}: {}", code_span(&format!("{path}:{line}")), code_span(rule), prose(message));
        if untouched.contains(&finding.id) {
            entry += &format!(" _{}_", language.text("finish.post.untouched", &[]));
        }
        if !comments.iter().any(|comment| comment.finding == finding.id) {
            let details = [(!code.is_empty()).then(|| code_block("", code)), fix_in_words(fix, language)];
            for detail in details.into_iter().flatten() {
                entry += &format!("\n\n  {}", detail.replace('\r', "").replace('\n', "\n  "));
            }
        }
        size += entry.len();
        if size > LONGEST_LIST {
            parts.push(language.text("reviewer.post.more", &[("count", &(fresh.len() - shown).to_string())]));
            break;
        }
        if level.replace(finding.problem.level) != Some(finding.problem.level) {
            parts.push(format!("### {}", finding.problem.level.as_str()));
        }
        parts.push(entry);
    }
    parts
}

fn fixed(problems: &[Problem], language: Language) -> Option<String> {
    let entry = |problem: &Problem| format!("\n- {} {}", code_span(&problem.path), code_span(&problem.rule));
    let mut list: String = problems.iter().take(MOST_COMMENTS).map(entry).collect();
    if problems.len() > MOST_COMMENTS {
        let count = (problems.len() - MOST_COMMENTS).to_string();
        list += &format!("\n- {}", language.text("reviewer.post.more", &[("count", &count)]));
    }
    (!problems.is_empty()).then(|| format!("### {}\n{list}", language.text("reviewer.cli.fixed", &[])))
}

/// Says what was not read, but not why in detail: an error may name a private host.
fn gaps(review: &Review, language: Language) -> Option<String> {
    let unread: Vec<_> = review.skipped.iter().filter(|file| file.gap).collect();
    let mut list = format!("### {}\n", language.text("reviewer.not_read", &[]));
    for (shown, file) in unread.iter().enumerate() {
        if list.len() > LONGEST_GAPS {
            list += &format!(
                "\n- {}",
                language.text("reviewer.post.more", &[("count", &(unread.len() - shown).to_string())])
            );
            break;
        }
        list += &format!("\n- {}: {}", code_span(&file.path), file.reason.in_words(language));
    }
    (!unread.is_empty()).then_some(list)
}

/// A change can mark its own files as generated, so even an LGTM says how many it passed over.
fn left_out(review: &Review, language: Language) -> Option<String> {
    let files = review.skipped.iter().filter(|file| !file.gap && file.reason != SkipReason::Removed);
    let mut reasons: Vec<String> = files.map(|file| file.reason.in_words(language)).collect();
    let count = reasons.len().to_string();
    reasons.sort();
    reasons.dedup();
    let params = [("count", count.as_str()), ("reasons", &reasons.join(" · "))];
    (!reasons.is_empty()).then(|| language.text("reviewer.post.left_out", &params))
}

fn fix_in_words(fix: &str, language: Language) -> Option<String> {
    (!fix.is_empty()).then(|| language.text("reviewer.fix", &[("fix", &prose(fix))]))
}

fn comment(finding: &Finding, language: Language) -> LineComment {
    let problem = &finding.problem;
    let code = match &problem.suggestion {
        Some(suggestion) => Some(code_block("suggestion", suggestion)),
        None => (!problem.code.is_empty()).then(|| code_block("", &problem.code)),
    };
    let parts = [
        Some(format!("**{}** {}", problem.level.as_str(), code_span(&problem.rule))),
        Some(prose(&problem.message)),
        fix_in_words(&problem.fix, language),
        code,
        Some(format!("<sub>{}</sub>", language.text("reviewer.post.reply_hint", &[]))),
    ];
    LineComment {
        finding: finding.id,
        path: problem.path.clone(),
        line: problem.line,
        end_line: problem.end_line,
        body: parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"),
        marker: history::finding_marker(problem),
    }
}
