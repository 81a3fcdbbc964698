//! Finished and running reviews: opening, listing, searching, deleting and exporting them.

use std::{fs, path::Path};

use rusqlite::Connection;

use super::{
    Outcome, Review, ReviewId, ReviewSummary, Reviews,
    diff::FileDiff,
    fault::ReviewFault,
    finish,
    record::{detail::detail, diffs, read, write},
    triage,
};
use crate::{
    Error, Language, Result,
    store::{Store, Topic, search},
};

const IS_LATEST: &str = "id = (SELECT max(id) FROM reviews AS other WHERE other.subject = reviews.subject)";

impl Reviews {
    pub async fn review(&self, id: ReviewId) -> Result<Review> {
        self.read(move |db, leases| read::review(db, leases, id)).await
    }

    /// The files that were read, with secrets masked. Empty while the review runs, and for old ones.
    pub async fn diff(&self, id: ReviewId) -> Result<Vec<FileDiff>> {
        self.read(move |db, _| diffs::load(db, id)).await
    }

    /// The newest review of `OWNER/REPO#N`, or of any other subject.
    pub async fn latest(&self, subject: &str) -> Result<Option<ReviewSummary>> {
        let subject = subject.to_owned();
        self.read(move |db, leases| read::latest(db, leases, &subject)).await
    }

    /// The newest review of each pull request, checkout and diff, newest first, from below `before`.
    pub async fn list(&self, before: Option<ReviewId>, limit: u32) -> Result<Vec<ReviewSummary>> {
        let clauses = format!("WHERE id < ?1 AND {IS_LATEST} ORDER BY id DESC LIMIT ?2");
        let before = before.map_or(i64::MAX, |id| id.0);
        self.read(move |db, leases| read::summaries(db, leases, &clauses, (before, limit))).await
    }

    /// Reviews by the words of their title, repository or number.
    pub async fn search(&self, words: &str, limit: u32) -> Result<Vec<ReviewSummary>> {
        let Some(query) = search::match_query(words) else { return Ok(Vec::new()) };
        let clauses = "WHERE id IN
            (SELECT rowid FROM review_search WHERE review_search MATCH ?1 ORDER BY rowid DESC LIMIT ?2)
            ORDER BY id DESC";
        self.read(move |db, leases| read::summaries(db, leases, clauses, (query, limit))).await
    }

    /// The reviews that any process is running now.
    pub async fn running(&self) -> Result<Vec<ReviewSummary>> {
        let mut reviews =
            self.read(|db, leases| read::summaries(db, leases, "WHERE state = 'running'", [])).await?;
        reviews.retain(|review| review.outcome == Outcome::Running);
        Ok(reviews)
    }

    /// Removes a review with its diff. Dismissals, and the month's spending, stay.
    pub async fn delete(&self, id: ReviewId) -> Result<()> {
        let store = self.context.store.clone();
        self.context
            .store
            .write(move |tx| {
                let review = read::summary(tx, store.leases(), id)?;
                if review.outcome == Outcome::Running {
                    return Err(ReviewFault::AlreadyRunning.into());
                }
                tx.execute("DELETE FROM review_search WHERE rowid = ?1", [id.0])?;
                tx.execute("DELETE FROM reviews WHERE id = ?1", [id.0])?;
                if let Some(earlier) = read::latest(tx, store.leases(), &review.subject)? {
                    write::index(tx, earlier.id, &earlier.subject, &earlier.title)?;
                }
                tx.changed(Topic::Review, None)
            })
            .await
    }

    /// Writes `reviews.jsonl` and, as JSON, dismissals, the user's own words and repositories. Counts the reviews.
    pub async fn export_all(&self, folder: &Path) -> Result<usize> {
        let (folder, repositories) = (folder.to_owned(), self.configured_repositories().await?);
        let (store, language) =
            (self.context.store.clone(), self.context.settings().await?.general.language());
        self.read(move |db, _| {
            fs::create_dir_all(&folder).map_err(|cause| Error::writing(&folder, &cause))?;
            let dismissals = triage::dismissals(db, None, triage::EVER, u32::MAX)?;
            for (name, json) in [
                ("review-dismissals.json", serde_json::to_vec_pretty(&dismissals)?),
                ("review-worksheets.json", serde_json::to_vec_pretty(&finish::export(db)?)?),
                ("review-repositories.json", serde_json::to_vec_pretty(&repositories)?),
            ] {
                let path = folder.join(name);
                store.write_file(&path, |file| {
                    file.write_all(&json).map_err(|cause| Error::writing(&path, &cause))
                })?;
            }
            export_reviews(db, &store, &folder.join("reviews.jsonl"), language)
        })
        .await
    }
}

fn export_reviews(db: &Connection, store: &Store, path: &Path, language: Language) -> Result<usize> {
    let mut query = db.prepare("SELECT id FROM reviews ORDER BY id")?;
    let ids: Vec<i64> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    store.write_file(path, |file| {
        ids.iter().try_for_each(|id| {
            let json = serde_json::to_string(&detail(db, store.leases(), ReviewId(*id), language)?)?;
            writeln!(file, "{json}").map_err(|cause| Error::writing(path, &cause))
        })
    })?;
    Ok(ids.len())
}
