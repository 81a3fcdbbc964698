//! What a pull request's author has changed since the user last reviewed it, without what a rebase brought in.

use std::collections::BTreeSet;

use rusqlite::OptionalExtension;
use serde::Serialize;
use similar::TextMerge;
use ts_rs::TS;

use super::{fault::FinishFault, files::mask_all, viewed::edits_of};
use crate::{
    Error, Moment, Result,
    review::{
        PullRef, RepoName, ReviewId, Reviews,
        diff::{FileDiff, FileStatus},
        publish::is_automatic,
        record::read,
        rules::SecretValues,
        source::{compare, from_row},
    },
    services::github::{Comparison, GithubFault, Session, shapes::Remark},
};

/// Each file that is compared here costs up to four requests.
const MOST_MERGED: usize = 40;
const LARGEST_MERGED: usize = 2 << 20;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct ChangesSince {
    /// The commit that the user last reviewed.
    pub from: String,
    /// With secrets masked. Their new lines are numbered as in the review's own diff.
    pub files: Vec<FileDiff>,
    /// Why more is shown than has changed, or less.
    pub warnings: Vec<Error>,
}

/// The commit of the user's latest review, from here or on GitHub. A reply is none, nor is an automatic post.
pub(super) async fn last_reviewed(
    reviews: &Reviews,
    name: &PullRef,
    remarks: &[Remark],
) -> Result<Option<String>> {
    let (sql, subject) = ("SELECT posted_at, head FROM review_signoffs WHERE subject = ?1", name.to_string());
    let mut latest: Option<(Moment, String)> = reviews
        .read(move |db, _| {
            Ok(db.query_row(sql, [subject], |row| Ok((row.get(0)?, row.get(1)?))).optional()?)
        })
        .await?;
    if !remarks.is_empty()
        && let Some((user, login)) = reviews.services.github.person(name.repo.owner()).await?
    {
        for review in remarks.iter().rev().filter(|review| review.user.login == login) {
            let is_read_through = match review.state.as_deref() {
                Some("PENDING") => false,
                Some("COMMENTED") if review.body.trim().is_empty() => {
                    let comments = user.comments(name).await?.value;
                    comments
                        .iter()
                        .any(|it| it.pull_request_review_id == Some(review.id) && it.in_reply_to_id.is_none())
                }
                _ => !is_automatic(&review.body),
            };
            if is_read_through && let Some(found) = review.time().zip(review.commit_id.clone()) {
                latest = latest.filter(|(at, _)| *at > found.0).or(Some(found));
                break;
            }
        }
    }
    Ok(latest.map(|(_, commit)| commit))
}

impl Reviews {
    /// From the commit that the user last reviewed to this review's head.
    pub async fn changes_since(&self, id: ReviewId) -> Result<ChangesSince> {
        let review = self.read(move |db, leases| read::summary(db, leases, id)).await?;
        let (name, head) = review.pull.zip(review.head).ok_or(FinishFault::OnlyForPulls)?;
        let session = self.services.github.reader(name.repo.owner()).await?;
        let from = last_reviewed(self, &name, &session.reviews(&name).await?).await?;
        let from = from.ok_or(FinishFault::NeverReviewed)?;
        let mut changes = ChangesSince { from: from.clone(), files: Vec::new(), warnings: Vec::new() };
        if from == head {
            return Ok(changes);
        }
        let base = self.fetch_pull(&name).await?.base.sha;
        let before = match session.compare(&name.repo, &base, &from).await {
            Err(error) if matches!(error.fault(), Some(GithubFault::NotFound { .. })) => {
                changes
                    .warnings
                    .push(FinishFault::EarlierCommitGone { commit: from.chars().take(7).collect() }.into());
                changes.files = self.diff(id).await?;
                return Ok(changes);
            }
            before => before?,
        };
        let now = session.compare(&name.repo, &base, &head).await?;
        if before.may_be_cut() || now.may_be_cut() {
            changes.warnings.push(FinishFault::ComparisonCut.into());
        }
        let (before, now) = (Version::new(from, before), Version::new(head, now));
        let mut comparer = Comparer { session: &session, repo: &name.repo, secrets: SecretValues::default() };
        comparer.compare_all(&before, &now, &mut changes).await?;
        mask_all(&mut changes.files, comparer.secrets)?;
        Ok(changes)
    }
}

/// The pull request at one of its heads.
struct Version {
    head: String,
    merge_base: String,
    files: Vec<FileDiff>,
}

impl Version {
    fn new(head: String, comparison: Comparison) -> Self {
        let files = comparison.files.into_iter().map(|row| from_row(row).0).collect();
        Self { head, merge_base: comparison.merge_base_commit.sha, files }
    }

    fn file(&self, path: &str) -> Option<&FileDiff> {
        self.files.iter().find(|file| file.path == path)
    }
}

struct Comparer<'a> {
    session: &'a Session,
    repo: &'a RepoName,
    secrets: SecretValues,
}

impl Comparer<'_> {
    async fn compare_all(
        &mut self,
        before: &Version,
        now: &Version,
        changes: &mut ChangesSince,
    ) -> Result<()> {
        before.files.iter().chain(&now.files).for_each(|file| self.secrets.learn_diff(file));
        let paths: BTreeSet<&str> =
            before.files.iter().chain(&now.files).map(|file| file.path.as_str()).collect();
        let (mut whole, mut unknown, mut merged) = (Vec::new(), Vec::new(), 0);
        for path in paths {
            let (earlier, later) = (before.file(path), now.file(path));
            let is_same_base = before.merge_base == now.merge_base;
            match (earlier, later) {
                (None, Some(later)) => changes.files.push(later.clone()),
                // The same lines may have been moved, which only the numbers show. A rebase changes those too.
                (Some(earlier), Some(later)) if !later.hunks.is_empty() && earlier == later => {}
                (Some(earlier), Some(later))
                    if !later.hunks.is_empty() && !is_same_base && is_alike(earlier, later) => {}
                _ => {
                    merged += 1;
                    let found =
                        if merged <= MOST_MERGED { self.compare_one(path, before, now).await? } else { None };
                    match (found, later) {
                        (Some(diff), _) => {
                            changes.files.extend((diff.binary || !diff.hunks.is_empty()).then_some(diff))
                        }
                        (None, Some(later)) => {
                            whole.push(path.to_owned());
                            changes.files.push(later.clone());
                        }
                        (None, None) => unknown.push(path.to_owned()),
                    }
                }
            }
        }
        changes
            .warnings
            .extend((!whole.is_empty()).then(|| Error::from(FinishFault::ShownWhole { files: whole })));
        changes.warnings.extend(
            (!unknown.is_empty()).then(|| Error::from(FinishFault::NotComparable { files: unknown })),
        );
        Ok(())
    }

    /// Carries the reviewed text onto today's merge base, and compares that with the head. `None` on a conflict.
    async fn compare_one(&mut self, path: &str, before: &Version, now: &Version) -> Result<Option<FileDiff>> {
        let mut reviewed = self.text(path, &before.head).await?;
        let current = self.text(path, &now.head).await?;
        if before.merge_base != now.merge_base {
            let old_path = before.file(path).and_then(|file| file.old_path.as_deref()).unwrap_or(path);
            let old_base = self.text(old_path, &before.merge_base).await?;
            let new_base = self.text(old_path, &now.merge_base).await?;
            if old_base != new_base {
                let Some(rebased) = rebased(&old_base, &reviewed, &new_base) else { return Ok(None) };
                reviewed = rebased;
            }
        }
        if reviewed.len().max(current.len()) > LARGEST_MERGED {
            return Ok(None);
        }
        let status = match (reviewed.is_empty(), current.is_empty()) {
            (true, false) => FileStatus::Added,
            (false, true) => FileStatus::Removed,
            _ => FileStatus::Modified,
        };
        // A file that cannot be decoded is shown as GitHub gives it.
        let Ok(file) = compare(path, None, status, &reviewed, &current, None) else { return Ok(None) };
        file.text.iter().for_each(|text| self.secrets.learn_text(path, text));
        Ok(Some(file.diff))
    }

    /// Empty where the file does not exist.
    async fn text(&self, path: &str, commit: &str) -> Result<Vec<u8>> {
        Ok(self.session.contents(self.repo, path, commit).await?.unwrap_or_default())
    }
}

/// Whether two diffs make the same edits among the same lines, wherever in the file those are.
fn is_alike(one: &FileDiff, other: &FileDiff) -> bool {
    edits_of(one) == edits_of(other)
        && one.lines().map(|line| &line.text).eq(other.lines().map(|line| &line.text))
}

fn rebased(old_base: &[u8], reviewed: &[u8], new_base: &[u8]) -> Option<Vec<u8>> {
    fn text(bytes: &[u8]) -> Option<&str> {
        std::str::from_utf8(bytes).ok().filter(|text| text.len() <= LARGEST_MERGED)
    }
    let merge = TextMerge::from_lines(text(old_base)?, text(reviewed)?, text(new_base)?);
    (!merge.is_conflicted()).then(|| merge.to_string().into_bytes())
}
