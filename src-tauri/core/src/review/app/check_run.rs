//! The App's check run on a pull request's head. Only an App may write one, so with a token these do nothing.

use rusqlite::OptionalExtension;
use serde_json::{Value, json};

use crate::{
    Result,
    review::{Outcome, PullRef, ReviewSummary, Reviews, config::Config, record::read},
    store::Tx,
};

/// What a branch rule requires, so it never changes.
const NAME: &str = "Hermes Desk";

/// The latest run on a pull request. It is stored so that one left in progress by a crash is ended later.
struct Run {
    id: i64,
    head: String,
    /// Its conclusion and title; `None` while it is in progress.
    said: Option<String>,
}

impl Reviews {
    pub(super) async fn begin_check(&self, name: &PullRef, head: &str) -> Result<()> {
        let goes_on = self.last_check(name).await?.is_some_and(|run| run.head == head && run.said.is_none());
        if goes_on || !self.services.github.is_app() {
            return Ok(());
        }
        self.cancel_check(name).await?;
        self.create_check(name, head, json!({ "status": "in_progress" }), None).await
    }

    /// Ends a run that is still in progress.
    pub(super) async fn cancel_check(&self, name: &PullRef) -> Result<()> {
        match self.last_check(name).await?.filter(|run| run.said.is_none()) {
            Some(run) => {
                self.update_check(name, run, json!({ "conclusion": "cancelled" }), String::new()).await
            }
            None => Ok(()),
        }
    }

    /// Makes the check say what `review` says. `note` is the locale key of why no model ran. Unless the review
    /// `is_new`, a run that says so already is left alone.
    pub(super) async fn end_check(
        &self,
        name: &PullRef,
        review: &ReviewSummary,
        note: Option<&str>,
        is_new: bool,
    ) -> Result<()> {
        let last = self.last_check(name).await?;
        // A review that failed at once knows no head.
        let head = review.head.clone().or_else(|| last.as_ref().map(|run| run.head.clone()));
        let Some(head) = head.filter(|_| self.services.github.is_app()) else { return Ok(()) };
        let id = review.id;
        let notes = self.read(move |db, _| read::notes(db, id)).await?;
        let language = self.language_of(&Config::parse(&notes.config)?).await?;
        let (conclusion, title) = (conclusion(review), review.headline(language));
        let said = format!("{conclusion} {title}");
        // The cause of a failure may name private hosts, so it stays in the app.
        let summary = [
            review.posted_url.as_deref().map(|url| language.text("webhook.check.posted", &[("url", url)])),
            (!review.complete).then(|| language.text("webhook.check.unfinished", &[])),
            note.filter(|_| review.rules_only).map(|key| language.text(key, &[])),
            Some(language.text("webhook.check.again", &[])),
        ];
        let summary = summary.into_iter().flatten().collect::<Vec<_>>().join("\n\n");
        let end = json!({ "status": "completed", "conclusion": conclusion, "output": { "title": title, "summary": summary } });
        match last.filter(|run| run.head == head) {
            // A new review is under way, and has the last word.
            Some(Run { said: None, .. }) if !is_new && self.is_being_reviewed(name).await? => Ok(()),
            Some(run) if !is_new && run.said.as_ref() == Some(&said) => Ok(()),
            Some(run) => self.update_check(name, run, end, said).await,
            None => {
                self.cancel_check(name).await?;
                self.create_check(name, &head, end, Some(said)).await
            }
        }
    }

    async fn is_being_reviewed(&self, name: &PullRef) -> Result<bool> {
        Ok(self.latest(&name.to_string()).await?.is_some_and(|review| review.outcome == Outcome::Running))
    }

    async fn last_check(&self, name: &PullRef) -> Result<Option<Run>> {
        if !self.services.github.is_app() {
            return Ok(None);
        }
        let (sql, subject) =
            ("SELECT id, head, said FROM review_check_runs WHERE subject = ?1", name.to_string());
        let row =
            self.read(move |db, _| Ok(db.query_row(sql, [subject], |row| row.try_into()).optional()?));
        let row: Option<(i64, String, Option<String>)> = row.await?;
        Ok(row.map(|(id, head, said)| Run { id, head, said }))
    }

    async fn create_check(
        &self,
        name: &PullRef,
        head: &str,
        mut run: Value,
        said: Option<String>,
    ) -> Result<()> {
        (run["name"], run["head_sha"]) = (NAME.into(), head.into());
        run["external_id"] = name.number.to_string().into();
        let writer = self.services.github.writer(name.repo.owner()).await?;
        let id = writer.create_check_run(&name.repo, &run).await?;
        self.save_check(name, Run { id, head: head.to_owned(), said }).await
    }

    async fn update_check(&self, name: &PullRef, run: Run, change: Value, said: String) -> Result<()> {
        let writer = self.services.github.writer(name.repo.owner()).await?;
        let is_updated = writer.update_check_run(&name.repo, run.id, &change).await?;
        match is_updated || said.is_empty() {
            true => self.save_check(name, Run { said: Some(said), ..run }).await,
            false => self.create_check(name, &run.head, change, Some(said)).await,
        }
    }

    async fn save_check(&self, name: &PullRef, run: Run) -> Result<()> {
        let (sql, row) = (
            "REPLACE INTO review_check_runs VALUES (?1, ?2, ?3, ?4)",
            (name.to_string(), run.id, run.head, run.said),
        );
        self.context.store.write(move |tx: &Tx| Ok(tx.execute(sql, row).map(drop)?)).await
    }
}

/// `neutral` and `skipped` pass a branch rule, so neither is given to a review that did not finish.
fn conclusion(review: &ReviewSummary) -> &'static str {
    match review.outcome {
        Outcome::Disabled => "skipped",
        Outcome::Stopped | Outcome::Interrupted => "cancelled",
        _ if !review.complete || review.counts.error > 0 => "failure",
        _ => "success",
    }
}
