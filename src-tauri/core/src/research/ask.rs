//! Takes up a finished version again, to have the model judge whether its quotes bear it out.

use rusqlite::params;

use super::{
    Engine, Research, TaskId,
    fault::ResearchFault,
    language::ReportLanguage,
    pipeline::{self, Writer},
    rows::{Json, timeline::PhaseBranch, versions},
    run::Run,
};
use crate::{Result, store::Tx};

impl Research {
    /// Has the model judge every cited sentence of a version, as Standard and Deep always do.
    pub async fn judge(&self, id: TaskId, version: u32) -> Result<()> {
        let run = self.reopen(id, version, None).await?;
        if run.config().digest {
            return Err(ResearchFault::NoModel.into());
        }
        let writer = Writer::new(&run).await?;
        let claims = writer.check(run.version.finished_body()?).await?;
        let (judged, version) = (
            pipeline::judge(&writer, PhaseBranch::default(), run.version.finished_body()?, &claims, &[])
                .await,
            run.version.id,
        );
        // A failure is returned below.
        let judgements = judged.as_ref().ok().cloned();
        // Also after a failure, so that what it spent and finished is on disk before this returns.
        let save = move |tx: &Tx| {
            if let Some(judgements) = judgements {
                tx.execute(
                    "UPDATE research_versions SET judgements = ?2 WHERE id = ?1",
                    params![version.0, Json(judgements)],
                )?;
                tx.execute("DELETE FROM research_steps WHERE version_id = ?1", [version.0])?;
            }
            Ok(())
        };
        run.journal.commit(save).await.and(judged.map(drop))
    }

    /// A finished version as a run, with today's date and engine and without the budget that it had.
    pub(super) async fn reopen(&self, id: TaskId, version: u32, question: Option<&str>) -> Result<Run> {
        let mut version =
            self.context.store.read(move |db| versions::finished(db, id, Some(version))).await?;
        let (config, ready) = (&mut version.config, self.readiness().await?);
        config.engine = ready.engine;
        config.digest = ready.engine == Engine::Direct && !ready.model;
        config.today = self.context.clock.zoned().date();
        config.token_budget = None;
        if let Some(question) = question {
            config.language = ReportLanguage::choose("", question).or(&config.language);
        }
        Run::open(self, version).await
    }
}
