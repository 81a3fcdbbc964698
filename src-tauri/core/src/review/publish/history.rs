//! What is on a pull request already. Each review and comment of ours ends with a hidden marker, so that any
//! machine can tell what was reported, and which findings teammates have called false positives.

use std::{collections::HashSet, sync::LazyLock};

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::{
    Moment, Result,
    review::{
        InboxPull, Problem, PullFacts, PullRef, Reviews,
        config::Level,
        inbox,
        record::{Json, name_of},
        source::mask_text,
        triage::VerdictRow,
    },
    services::github::shapes::{Pull, Remark},
    store::{Topic, Tx},
};

const ACTIONS_BOT: &str = "github-actions[bot]";
/// Keeps a review's marker well inside the size limit of its body.
const MOST_MARKED: usize = 1_500;
const REPLIES_LOOKED_FOR: jiff::SignedDuration = jiff::SignedDuration::from_hours(14 * 24);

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
fn marker(body: &str) -> Option<Vec<&str>> {
    let line = body.trim_end().lines().last()?;
    Some(line.strip_prefix("<!-- hermes-desk ")?.strip_suffix("-->")?.split_whitespace().collect())
}

#[derive(Debug, Clone)]
pub(super) struct PostedReview {
    head: String,
    grade: Grade,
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
    threads: Vec<Thread>,
}

impl History {
    fn read(pull: &Pull, reviews: &[Remark], comments: &[Remark], is_ours: impl Fn(&str) -> bool) -> Self {
        let mut history = Self::default();
        let submitted = reviews.iter().filter(|review| review.state.as_deref() != Some("PENDING"));
        for remark in submitted.chain(comments).filter(|remark| is_ours(&remark.user.login)) {
            match marker(&remark.body).as_deref() {
                Some(["review", head, grade, key, fingerprints @ ..]) => {
                    let grade = serde_json::from_value((*grade).into()).unwrap_or(Grade::Partial);
                    let (head, key, url) = (head.to_string(), key.to_string(), remark.html_url.clone());
                    history.reviews.push(PostedReview { head, grade, key, url });
                    history.reported.extend(fingerprints.iter().map(ToString::to_string));
                }
                Some(["finding", fingerprint, level, rule]) => {
                    let objects = |reply: &&Remark| {
                        reply.in_reply_to_id == Some(remark.id)
                            && is_teammate(reply, pull)
                            && calls_it_false(&reply.body)
                    };
                    history.reported.insert(fingerprint.to_string());
                    history.threads.push(Thread {
                        fingerprint: fingerprint.to_string(),
                        level: Level::parse(level).unwrap_or(Level::Info),
                        rule: rule.to_string(),
                        comment: remark.clone(),
                        objections: comments.iter().filter(objects).cloned().collect(),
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

    /// The files that have had a line comment.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.threads.iter().filter_map(|thread| thread.comment.path.clone())
    }

    /// Whether a model has reviewed an earlier push.
    pub fn precedes(&self, head: &str) -> bool {
        self.reviews.iter().any(|review| review.head != head && review.grade == Grade::Full)
    }

    /// Copies what was posted, and turns each new objection into a dismissal. Gives their number.
    fn save(&self, tx: &Tx, pull: &PullRef, now: Moment) -> Result<usize> {
        let (scope, subject, mut dismissed) = (pull.repo.as_str(), pull.to_string(), 0);
        for fingerprint in &self.reported {
            tx.prepare_cached("INSERT OR IGNORE INTO review_posted VALUES (?1, ?2)")?
                .execute((&subject, fingerprint))?;
        }
        for Thread { fingerprint, level, rule, comment, objections } in &self.threads {
            // A comment is a heading, then the problem.
            let message = mask_text(comment.body.replace('\r', "").split("\n\n").nth(1).unwrap_or_default());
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

/// A stranger must not be able to talk an error off a public pull request, least of all their own.
fn is_teammate(reply: &Remark, pull: &Pull) -> bool {
    let is_private = pull.base.repo.as_ref().is_some_and(|repo| repo.private);
    let can_push = reply.user.login == pull.user.login && !pull.is_from_fork();
    let is_member =
        matches!(reply.author_association.as_deref(), None | Some("OWNER" | "MEMBER" | "COLLABORATOR"));
    is_private || can_push || is_member
}

fn calls_it_false(reply: &str) -> bool {
    static PHRASE: LazyLock<Regex> = LazyLock::new(|| {
        let denial = r"(?:\bnot|n['’]t|\bno|\bnever)\s+(?:think\s+(?:\S+\s+){1,2})?(?:really\s+)?(?:an?\s+)?|(?:不是|并非|不算|没有|不像|非)个?";
        Regex::new(&format!(r"(?i)({denial})?(?:false[\s-]positive|误报)s?(\s*[?？吗])?"))
            .expect("a valid pattern")
    });
    let mut own_words = reply.lines().filter(|line| !line.trim_start().starts_with('>'));
    own_words
        .any(|line| PHRASE.captures_iter(line).any(|found| found.get(1).is_none() && found.get(2).is_none()))
}

impl Reviews {
    /// Reads replies on the pull requests of the last two weeks, and gives the number of new dismissals.
    pub async fn collect_replies(&self) -> Result<usize> {
        let since = self.context.clock.now().plus(-REPLIES_LOOKED_FOR);
        let recent: Vec<PullFacts> = self
            .read(move |db, _| {
                let sql = "SELECT facts FROM review_pulls
                    WHERE updated_at >= ?1 OR subject IN (SELECT subject FROM review_inbox)
                        OR subject IN (SELECT subject FROM reviews WHERE posted_at >= ?1)
                    ORDER BY updated_at DESC LIMIT 100";
                let mut query = db.prepare_cached(sql)?;
                let rows = query.query_map([since], |row| row.get(0).map(|Json(facts)| facts))?;
                Ok(rows.collect::<Result<_, _>>()?)
            })
            .await?;
        let (mut dismissed, mut failure) = (0, None);
        for name in recent.iter().map(PullFacts::name) {
            match async { self.read_history(&name, &self.fetch_pull(&name).await?).await }.await {
                Ok((_, found)) => dismissed += found,
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        failure.map_or(Ok(dismissed), Err)
    }

    /// A pull request as it is now, and what is on it.
    pub(in crate::review) async fn catch_up(&self, name: &PullRef) -> Result<(InboxPull, Result<History>)> {
        let pull = self.fetch_pull(name).await?;
        let history = if pull.draft { Ok(History::default()) } else { self.history(name, &pull).await };
        let facts = PullFacts::new(name, &pull, self.context.clock.now());
        Ok((self.read(|db, leases| inbox::with_review(db, leases, facts)).await?, history))
    }

    pub(in crate::review) async fn history(&self, name: &PullRef, pull: &Pull) -> Result<History> {
        Ok(self.read_history(name, pull).await?.0)
    }

    async fn read_history(&self, name: &PullRef, pull: &Pull) -> Result<(History, usize)> {
        let github = &self.services.github;
        let reader = github.reader(name.repo.owner()).await?;
        let (reviews, comments) = (reader.reviews(name).await?, reader.comments(name).await?);
        if !reviews.iter().chain(&comments).any(|remark| marker(&remark.body).is_some()) {
            return Ok((History::default(), 0));
        }
        let mut ours = self.context.settings().await?.review.trusted_logins;
        ours.push(ACTIONS_BOT.to_owned());
        ours.extend(reader.login().await?);
        // An app's token cannot tell us its name, only that it is some app.
        let mut posts_as_app = false;
        if !reader.is_anonymous() {
            let login = github.writer(name.repo.owner()).await?.login().await?;
            posts_as_app = login.is_none();
            ours.extend(login);
        }
        let is_ours = |login: &str| {
            (posts_as_app && login.ends_with("[bot]"))
                || ours.iter().any(|our| our.eq_ignore_ascii_case(login))
        };
        let (history, name, now) =
            (History::read(pull, &reviews, &comments, is_ours), name.clone(), self.context.clock.now());
        self.context
            .store
            .write(move |tx| {
                let before = tx.total_changes();
                let dismissed = history.save(tx, &name, now)?;
                if tx.total_changes() != before {
                    tx.changed(Topic::Review, None)?;
                }
                Ok((history, dismissed))
            })
            .await
    }
}

#[test]
fn tells_an_objection_from_its_denial() {
    for (reply, expected) in [
        ("机器人误报", true),
        ("False positive: the caller checks this", true),
        ("No, this is a false-positive.", true),
        ("这不是误报，已修复", false),
        ("这是误报吗", false),
        ("Not a false positive, fixed", false),
        ("I don't think it's a false positive", false),
        ("false positive?", false),
        ("> reply “false positive” to dismiss\n\nGood catch", false),
    ] {
        assert_eq!(calls_it_false(reply), expected, "{reply}");
    }
}
