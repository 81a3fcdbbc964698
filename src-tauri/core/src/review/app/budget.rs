//! What keeps a webhook's review away from the model: a stranger's fork, and the day's cap on tokens.

use rusqlite::OptionalExtension;

use crate::{
    Result,
    review::{PullRef, ReviewId, Reviews, RunOptions},
    services::github::shapes::Pull,
    store::Tx,
};

impl Reviews {
    /// The locale key of the reason, if a model is set and may not read this pull request.
    pub(super) async fn reason_for_rules_only(
        &self,
        name: &PullRef,
        pull: &Pull,
        is_invited: bool,
    ) -> Result<Option<&'static str>> {
        if self.model_for(&RunOptions::default()).await?.is_none() {
            return Ok(None);
        }
        let settings = self.context.settings().await?.review;
        // Only those who may read a private repository can fork it.
        let is_public = !pull.base.repo.as_ref().is_some_and(|repo| repo.private);
        if pull.is_from_fork() && is_public && !is_invited && !settings.webhook_forks {
            let reader = self.services.github.reader(name.repo.owner()).await?;
            if !reader.can_push(&name.repo, &pull.user.login).await? {
                return Ok(Some("webhook.check.fork"));
            }
        }
        let is_spent = self.tokens_today().await? >= u64::from(settings.webhook_daily_tokens);
        Ok(is_spent.then_some("webhook.check.cap"))
    }

    pub(super) async fn tokens_today(&self) -> Result<u64> {
        let (sql, day) = ("SELECT tokens FROM review_webhook_days WHERE day = ?1", self.today());
        let spent =
            self.read(move |db, _| Ok(db.query_row(sql, [day], |row| row.get::<_, i64>(0)).optional()?));
        Ok(spent.await?.unwrap_or(0).unsigned_abs())
    }

    /// Adds what the reviews of `name` since `after` have used. There are several if its head moved meanwhile.
    pub(super) async fn count_tokens(&self, name: &PullRef, after: Option<ReviewId>) -> Result<()> {
        let row = (self.today(), name.to_string(), after.map_or(0, |id| id.0));
        let sql = "INSERT INTO review_webhook_days
            SELECT ?1, coalesce(sum((usage ->> 'input_tokens') + (usage ->> 'output_tokens')), 0)
            FROM reviews WHERE subject = ?2 AND id > ?3
            ON CONFLICT DO UPDATE SET tokens = tokens + excluded.tokens";
        self.context.store.write(move |tx: &Tx| Ok(tx.execute(sql, row).map(drop)?)).await
    }

    fn today(&self) -> String {
        self.context.clock.zoned().strftime("%Y-%m-%d").to_string()
    }
}
