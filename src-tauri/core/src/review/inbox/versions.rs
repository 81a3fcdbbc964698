//! Stores a pull request's facts together with what tells, later, whether they still hold.

use rusqlite::{Connection, OptionalExtension};

use super::{PullFacts, stored};
use crate::{
    Moment, Result,
    review::{PullRef, Reviews, record::Json},
    services::github::{Tagged, shapes::Pull},
    store::{Topic, Tx},
};

#[derive(Debug, Clone, PartialEq)]
pub(in crate::review) struct Versioned {
    pub facts: PullFacts,
    etag: Option<String>,
    pub version: String,
}

/// Changes with every push, review and line comment.
pub(in crate::review) fn version_of(pull: &Pull) -> String {
    format!("{} {:?} {:?}", pull.head.sha, pull.updated_at.map(|at| at.0), pull.review_comments)
}

impl Versioned {
    pub(super) fn new(name: &PullRef, pull: &Tagged<Pull>, now: Moment) -> Self {
        let facts = PullFacts::new(name, &pull.value, now);
        Self { facts, etag: pull.etag.clone(), version: version_of(&pull.value) }
    }

    fn stored(db: &Connection, subject: &str) -> Result<Option<Self>> {
        let sql = "SELECT facts, etag, version FROM review_pulls JOIN review_pull_versions USING (subject)
            WHERE subject = ?1";
        let row = db.prepare_cached(sql)?.query_row([subject], |row| row.try_into()).optional()?;
        Ok(row.map(|(Json(facts), etag, version)| Self { facts, etag, version }))
    }

    /// Gives whether the facts were news.
    pub(super) fn save(&self, tx: &Tx) -> Result<bool> {
        let Self { facts, etag, version } = self;
        let subject = facts.name().to_string();
        let is_news = stored(tx, &subject)?.as_ref() != Some(facts);
        if is_news {
            let sql = "INSERT INTO review_pulls VALUES (?1, ?2, ?3)
                ON CONFLICT DO UPDATE SET facts = excluded.facts, updated_at = excluded.updated_at";
            tx.prepare_cached(sql)?.execute((&subject, Json(facts), facts.updated_at))?;
        }
        let sql = "INSERT INTO review_pull_versions (subject, etag, version) VALUES (?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET etag = ?2, version = ?3 WHERE etag IS NOT ?2 OR version != ?3";
        tx.prepare_cached(sql)?.execute((&subject, etag, version))?;
        Ok(is_news)
    }
}

impl Reviews {
    /// Asks GitHub, and keeps the inbox up to date with the answer.
    pub(in crate::review) async fn fetch_pull(&self, name: &PullRef) -> Result<Pull> {
        let pull = self.services.github.reader(name.repo.owner()).await?.pull(name).await?;
        self.save_pull(name, &pull).await?;
        Ok(pull.value)
    }

    /// As this process last read it, if it has. For those who fetch it afterwards, to see whether it still holds.
    pub(in crate::review) async fn last_pull(&self, name: &PullRef) -> Result<Pull> {
        match self.services.github.reader(name.repo.owner()).await?.last_pull(name) {
            Some(pull) => Ok(pull.value),
            None => self.fetch_pull(name).await,
        }
    }

    /// The facts of a pull request that has been listed. Asking costs no quota if they are as stored.
    pub(in crate::review) async fn current_facts(&self, name: &PullRef) -> Result<Versioned> {
        let (session, subject) = (self.services.github.reader(name.repo.owner()).await?, name.to_string());
        match self.read(move |db, _| Versioned::stored(db, &subject)).await? {
            // Where a server has no ETags, the list's word is taken.
            Some(known) if known.etag.is_none() => Ok(known),
            Some(known) => match session.pull_since(name, known.etag.as_deref()).await? {
                Some(pull) => self.save_pull(name, &pull).await,
                None => Ok(known),
            },
            None => self.save_pull(name, &session.pull(name).await?).await,
        }
    }

    async fn save_pull(&self, name: &PullRef, pull: &Tagged<Pull>) -> Result<Versioned> {
        let fresh = Versioned::new(name, pull, self.context.clock.now());
        let saved = self.context.store.write(move |tx| {
            if fresh.save(tx)? {
                tx.changed(Topic::Review, None)?;
            }
            Ok(fresh)
        });
        saved.await
    }
}
