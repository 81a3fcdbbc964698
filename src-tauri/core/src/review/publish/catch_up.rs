//! Reads a pull request's history from GitHub, and as little of it as has changed.

use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::{
    history::{History, PostedReview},
    trust,
};
use crate::{
    Result,
    review::{
        InboxPull, PullFacts, PullRef, Reviews,
        inbox::{self, versions::version_of},
        record::Json,
    },
    services::github::{Tagged, shapes::Pull},
    store::{Topic, Tx},
    text::short_hash,
};

const REPLIES_LOOKED_FOR: jiff::SignedDuration = jiff::SignedDuration::from_hours(14 * 24);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// Both lists, as before anything is posted.
    Whole,
    /// Leaves out a list that the pull request, or the other list, shows to be empty.
    Brief,
}

/// What a batch needs of a history. It holds for as long as `version` does.
#[derive(Serialize, Deserialize)]
struct Outline {
    version: String,
    reviews: Vec<PostedReview>,
    /// Set if there are threads of ours. Editing a reply changes this, and nothing in the pull request.
    comments_etag: Option<String>,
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
            match async { self.read_history(&name, &self.fetch_pull(&name).await?, Reading::Whole).await }
                .await
            {
                Ok((_, found)) => dismissed += found,
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        failure.map_or(Ok(dismissed), Err)
    }

    /// A listed pull request as it is now, and which heads have had a review. New objections become dismissals.
    pub(in crate::review) async fn catch_up(&self, name: &PullRef) -> Result<(InboxPull, Result<History>)> {
        let pull = self.current_facts(name).await?;
        let history = match pull.facts.draft {
            true => Ok(History::default()),
            false => self.outline_at(name, &pull.version).await,
        };
        Ok((self.read(move |db, leases| inbox::with_review(db, leases, pull.facts)).await?, history))
    }

    async fn outline_at(&self, name: &PullRef, pull_version: &str) -> Result<History> {
        let (reader, subject) = (self.services.github.reader(name.repo.owner()).await?, name.to_string());
        let sql = "SELECT history FROM review_pull_versions WHERE subject = ?1 AND history IS NOT NULL";
        let known: Option<Json<Outline>> =
            self.read(move |db, _| Ok(db.query_row(sql, [subject], |row| row.get(0)).optional()?)).await?;
        let version = self.outline_version(pull_version).await?;
        if let Some(Json(known)) = known.filter(|Json(known)| known.version == version) {
            let has_changed = match &known.comments_etag {
                Some(etag) => reader.comments_changed_since(name, etag).await?,
                None => false,
            };
            if !has_changed {
                return Ok(History::of_reviews(known.reviews));
            }
        }
        let pull = match reader.last_pull(name).filter(|pull| version_of(&pull.value) == pull_version) {
            Some(pull) => pull.value,
            None => self.fetch_pull(name).await?,
        };
        self.history(name, &pull).await
    }

    async fn outline_version(&self, pull_version: &str) -> Result<String> {
        let trusted = self.context.settings().await?.review.trusted_logins.join(",");
        Ok(short_hash(format!("{pull_version} {trusted}"), 16))
    }

    /// `pull` must have just been read.
    pub(in crate::review) async fn history(&self, name: &PullRef, pull: &Pull) -> Result<History> {
        Ok(self.read_history(name, pull, Reading::Brief).await?.0)
    }

    /// Also gives the number of new dismissals.
    pub(super) async fn read_history(
        &self,
        name: &PullRef,
        pull: &Pull,
        reading: Reading,
    ) -> Result<(History, usize)> {
        let (reader, is_brief) =
            (self.services.github.reader(name.repo.owner()).await?, reading == Reading::Brief);
        let reviews = if is_brief && pull.is_untouched() { Vec::new() } else { reader.reviews(name).await? };
        // Every line comment belongs to a review.
        let comments =
            if is_brief && reviews.is_empty() { Tagged::default() } else { reader.comments(name).await? };
        let ours = self.ours(&reader, &name.repo, reviews.iter().chain(&comments.value).collect()).await?;
        let objections = trust::objections(&reader, &name.repo, pull, &ours, &comments.value).await?;
        let history = History::read(&ours, &objections);
        let outline = Outline {
            version: self.outline_version(&version_of(pull)).await?,
            reviews: history.reviews.clone(),
            comments_etag: comments.etag.clone().filter(|_| history.paths().next().is_some()),
        };
        let (name, now) = (name.clone(), self.context.clock.now());
        self.context
            .store
            .write(move |tx| {
                let before = tx.total_changes();
                let dismissed = history.save(tx, &name, now)?;
                if tx.total_changes() != before {
                    tx.changed(Topic::Review, None)?;
                }
                let sql =
                    "UPDATE review_pull_versions SET history = ?2 WHERE subject = ?1 AND history IS NOT ?2";
                tx.execute(sql, (name.to_string(), Json(outline)))?;
                Ok((history, dismissed))
            })
            .await
    }
}

/// After posting, which need not change the pull request's version if it falls in the same second.
pub(super) fn forget_outline(tx: &Tx, subject: &str) -> Result<()> {
    tx.execute("UPDATE review_pull_versions SET history = NULL WHERE subject = ?1", [subject])?;
    Ok(())
}
