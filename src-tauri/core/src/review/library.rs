//! Finished and running reviews: opening, listing, searching, deleting and exporting them.

use std::{fs, io::Write, path::Path};

use rusqlite::{Connection, OptionalExtension};

use super::{
    Outcome, Review, ReviewId, ReviewSummary, Reviews,
    diff::FileDiff,
    fault::ReviewFault,
    record::{Json, read, write},
    triage,
};
use crate::{
    Error, Result,
    store::{Leases, Topic, search},
};

const IS_LATEST: &str = "id = (SELECT max(id) FROM reviews AS other WHERE other.subject = reviews.subject)";

impl Reviews {
    pub async fn review(&self, id: ReviewId) -> Result<Review> {
        self.read(move |db, leases| read::review(db, leases, id)).await
    }

    /// The files that were read, with secrets masked. Empty while the review runs, and for old ones.
    pub async fn diff(&self, id: ReviewId) -> Result<Vec<FileDiff>> {
        let sql = "SELECT files FROM review_diffs WHERE review_id = ?1";
        let files = self.read(move |db, _| Ok(db.query_row(sql, [id.0], |row| row.get(0)).optional()?));
        Ok(files.await?.map(|Json(files)| files).unwrap_or_default())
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

    /// Writes `reviews.jsonl`, `review-dismissals.json` and `review-repositories.json`, and counts the reviews.
    pub async fn export_all(&self, folder: &Path) -> Result<usize> {
        let (folder, repositories) = (folder.to_owned(), self.configured_repositories().await?);
        self.read(move |db, leases| {
            fs::create_dir_all(&folder).map_err(|cause| Error::writing(&folder, &cause))?;
            let dismissals = triage::dismissals(db, None, triage::EVER, u32::MAX)?;
            for (name, json) in [
                ("review-dismissals.json", serde_json::to_vec_pretty(&dismissals)?),
                ("review-repositories.json", serde_json::to_vec_pretty(&repositories)?),
            ] {
                let path = folder.join(name);
                fs::write(&path, json).map_err(|cause| Error::writing(&path, &cause))?;
            }
            export_reviews(db, leases, &folder.join("reviews.jsonl"))
        })
        .await
    }
}

fn export_reviews(db: &Connection, leases: &Leases, path: &Path) -> Result<usize> {
    let unwritable = |cause| Error::writing(path, &cause);
    let mut query = db.prepare("SELECT id FROM reviews ORDER BY id")?;
    let ids: Vec<i64> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    let mut file = std::io::BufWriter::new(fs::File::create(path).map_err(unwritable)?);
    for id in &ids {
        let json = serde_json::to_string(&read::review(db, leases, ReviewId(*id))?)?;
        writeln!(file, "{json}").map_err(unwritable)?;
    }
    file.flush().map_err(unwritable)?;
    Ok(ids.len())
}
