//! What is on a pull request already. Each review and comment of ours ends with a hidden marker, so that any
//! machine can tell what was reported, and which findings teammates have called false positives.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::{
    Moment, Result,
    review::{
        FoundBy, Problem, PullRef, config::Level, record::name_of, source::mask_text, triage::VerdictRow,
    },
    services::github::shapes::Remark,
    store::Tx,
};

/// Keeps a review's marker well inside the size limit of its body. A marker this full stands for all the
/// findings of its head, listed or not.
const MOST_MARKED: usize = 1_500;

/// How thorough a posted review was, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::review) enum Grade {
    Partial,
    Rules,
    Full,
}

pub(super) fn review_marker(head: &str, grade: Grade, key: &str, fingerprints: &[&str]) -> String {
    let marked = fingerprints[..fingerprints.len().min(MOST_MARKED)].join(" ");
    format!("<!-- hermes-desk review {head} {} {key} {marked} -->", name_of(&grade))
}

pub(super) fn finding_marker(problem: &Problem) -> String {
    let rule = problem.rule.replace(|c: char| !c.is_alphanumeric(), "_");
    format!("<!-- hermes-desk finding {} {} {rule} -->", problem.fingerprint, problem.level.as_str())
}

/// Only the last line counts, because quoted code above it could imitate a marker.
pub(super) fn marker(body: &str) -> Option<Vec<&str>> {
    let line = body.trim_end().lines().last()?;
    Some(line.strip_prefix("<!-- hermes-desk ")?.strip_suffix("-->")?.split_whitespace().collect())
}

const OWN_MARKER: &str = "<!-- hermes-desk own ";

/// Ends the user's own words in a review: a key for their verdict and message, then a tag for each comment.
pub(super) fn own_marker(key: &str, tags: &[String]) -> String {
    format!("{OWN_MARKER}{key} {} -->", tags.join(" "))
}

pub(super) fn read_own_marker(body: &str) -> Option<Vec<&str>> {
    marker(body.lines().rfind(|line| line.starts_with(OWN_MARKER))?).map(|words| words[1..].to_vec())
}

/// Whether a review holds findings and nothing of the user's own.
pub(in crate::review) fn is_automatic(body: &str) -> bool {
    marker(body).is_some() && read_own_marker(body).is_none()
}

/// The fingerprint in a line comment's marker.
pub(in crate::review) fn marked_finding(body: &str) -> Option<&str> {
    match marker(body)?[..] {
        ["finding", fingerprint, ..] => Some(fingerprint),
        _ => None,
    }
}

/// What a reader is shown of a comment.
pub(in crate::review) fn without_markers(body: &str) -> String {
    body.lines().filter(|line| marker(line).is_none()).collect::<Vec<_>>().join("\n").trim().to_owned()
}

/// A comment is a heading, then the problem.
fn message_of(comment: &Remark) -> String {
    mask_text(comment.body.replace('\r', "").split("\n\n").nth(1).unwrap_or_default())
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct PostedReview {
    head: String,
    grade: Grade,
    is_full: bool,
    pub key: String,
    pub url: Option<String>,
}

#[derive(Debug, Clone)]
struct Thread {
    fingerprint: String,
    level: Level,
    rule: String,
    comment: Remark,
    objections: Vec<Remark>,
}

#[derive(Debug, Clone, Default)]
pub(in crate::review) struct History {
    pub(super) reviews: Vec<PostedReview>,
    pub reported: HashSet<String>,
    /// For each finding in a review's marker, the head of the first such review.
    pub reported_at: HashMap<String, String>,
    threads: Vec<Thread>,
}

impl History {
    pub(super) fn of_reviews(reviews: Vec<PostedReview>) -> Self {
        Self { reviews, ..Self::default() }
    }

    pub(super) fn read(ours: &[&Remark], objections: &[&Remark]) -> Self {
        let mut history = Self::default();
        for remark in ours.iter().copied() {
            match marker(&remark.body).as_deref() {
                Some(["review", head, grade, key, fingerprints @ ..]) => {
                    // A later release may have grades that we lack. The least one silences nothing.
                    let grade = serde_json::from_value((*grade).into()).unwrap_or(Grade::Partial);
                    for fingerprint in fingerprints {
                        history
                            .reported_at
                            .entry(fingerprint.to_string())
                            .or_insert_with(|| head.to_string());
                    }
                    let (head, key, url) = (head.to_string(), key.to_string(), remark.html_url.clone());
                    let is_full = fingerprints.len() >= MOST_MARKED;
                    history.reviews.push(PostedReview { head, grade, is_full, key, url });
                    history.reported.extend(fingerprints.iter().map(ToString::to_string));
                }
                Some(["finding", fingerprint, level, rule]) => {
                    let replies =
                        objections.iter().copied().filter(|reply| reply.in_reply_to_id == Some(remark.id));
                    history.reported.insert(fingerprint.to_string());
                    history.threads.push(Thread {
                        fingerprint: fingerprint.to_string(),
                        level: Level::parse(level).unwrap_or(Level::Info),
                        rule: rule.to_string(),
                        comment: remark.clone(),
                        objections: replies.cloned().collect(),
                    });
                }
                _ => {}
            }
        }
        history
    }

    /// Whether this head has had a review at least as thorough.
    pub fn covers(&self, head: &str, grade: Grade) -> bool {
        self.reviews.iter().any(|review| review.head == head && review.grade >= grade)
    }

    /// Whether such a review had more findings than its marker could list.
    pub(super) fn overflowed(&self, head: &str, grade: Grade) -> bool {
        self.reviews.iter().any(|review| review.is_full && review.head == head && review.grade >= grade)
    }

    /// The files that have had a line comment.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.threads.iter().filter_map(|thread| thread.comment.path.clone())
    }

    /// What our line comments said, without the lines and code that they were on.
    pub fn commented(&self) -> Vec<Problem> {
        let problem = |Thread { fingerprint, level, rule, comment, .. }: &Thread| Problem {
            path: comment.path.clone().unwrap_or_default(),
            line: 0,
            end_line: 0,
            level: *level,
            rule: rule.clone(),
            message: message_of(comment),
            fix: String::new(),
            code: String::new(),
            suggestion: None,
            found_by: FoundBy::Model,
            in_diff: false,
            fingerprint: fingerprint.clone(),
        };
        self.threads.iter().map(problem).collect()
    }

    /// Whether a model has reviewed an earlier push.
    pub fn precedes(&self, head: &str) -> bool {
        self.reviews.iter().any(|review| review.head != head && review.grade == Grade::Full)
    }

    /// Copies what was posted, and turns each new objection into a dismissal. Gives their number.
    pub(super) fn save(&self, tx: &Tx, pull: &PullRef, now: Moment) -> Result<usize> {
        let (scope, subject, mut dismissed) = (pull.repo.as_str(), pull.to_string(), 0);
        for fingerprint in &self.reported {
            tx.prepare_cached("INSERT OR IGNORE INTO review_posted VALUES (?1, ?2)")?
                .execute((&subject, fingerprint))?;
        }
        for Thread { fingerprint, level, rule, comment, objections } in &self.threads {
            let message = message_of(comment);
            let path = comment.path.as_deref().unwrap_or_default();
            let verdict = VerdictRow {
                scope,
                subject: &subject,
                fingerprint,
                path,
                rule,
                level: *level,
                message: &message,
            };
            verdict.posted(tx, comment.created_at.unwrap_or(now))?;
            for reply in objections {
                if tx.execute("INSERT OR IGNORE INTO review_replies VALUES (?1, ?2)", (&subject, reply.id))?
                    > 0
                {
                    let sql = "UPDATE review_verdicts SET state = 'dismissed', teammate = ?3, note = ?4, decided_at = ?5
                        WHERE scope = ?1 AND fingerprint = ?2 AND state != 'dismissed'";
                    let note: String = mask_text(&reply.body).chars().take(300).collect();
                    let at = reply.created_at.unwrap_or(now);
                    dismissed += tx.execute(sql, (scope, fingerprint, &reply.user.login, note, at))?;
                }
            }
        }
        Ok(dismissed)
    }
}
