//! What a model can be asked about a finished report: a reader's question, and whether its quotes bear it out.

use rusqlite::{Connection, params};

use super::{
    Engine, ReportAnswer, Research, TaskId,
    fault::{ResearchFault, required},
    language::ReportLanguage,
    passages::Words,
    pipeline::{self, Writer},
    prompts::{self, Form},
    rows::{
        self, Json, evidence, json,
        timeline::{self, PhaseBranch},
        versions,
    },
    run::{Run, Shown},
};
use crate::{Result, services::openai::clip_to_tokens, store::Tx};

/// In characters.
const LONGEST_QUESTION: usize = 2000;
const QUOTES_IN_A_DIGEST: usize = 3;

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

    /// Answers from a version's evidence alone, and keeps the answer with it. With no model, gives the nearest quotes.
    pub async fn ask(&self, id: TaskId, version: u32, question: &str) -> Result<ReportAnswer> {
        let question = required(question, LONGEST_QUESTION)?.to_owned();
        let run = self.reopen(id, version, Some(&question)).await?;
        let (writer, version, digest) = (Writer::new(&run).await?, run.version.id, run.config().digest);
        let calls_before = self.context.store.read(move |db| timeline::spending(db, version)).await?.len();
        let markdown =
            if digest { nearest_quotes(&writer, &question) } else { answer(&writer, &question).await };

        // Also after a failure, so that its spending and warnings are on disk before this returns.
        run.journal.commit(|_| Ok(())).await?;
        let markdown = markdown?;
        let (now, saved) = (self.context.clock.now(), (question.clone(), markdown.clone()));
        let spending = self.context.store.read(move |db| timeline::spending(db, version)).await?;
        let usage = timeline::total(spending.iter().skip(calls_before));
        let save = move |tx: &Tx| {
            let sql = "INSERT INTO research_answers VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6)";
            Ok(tx.execute(sql, params![version.0, now, saved.0, digest, Json(usage), saved.1]).map(drop)?)
        };
        run.journal.commit(save).await?;
        Ok(ReportAnswer {
            claims: writer.check(&markdown).await?,
            question,
            markdown,
            digest,
            usage,
            asked_at: now,
        })
    }

    /// The questions put to a version, oldest first.
    pub async fn answers(&self, id: TaskId, version: u32) -> Result<Vec<ReportAnswer>> {
        let load = move |db: &Connection| {
            let version = versions::find(db, id, Some(version))?;
            let evidence = evidence::of_version(db, version.id)?;
            let mut answers: Vec<ReportAnswer> = rows::all(
                db,
                "SELECT * FROM research_answers WHERE version_id = ?1 ORDER BY id",
                [version.id.0],
                |row| {
                    Ok(ReportAnswer {
                        question: row.get("question")?,
                        claims: Vec::new(),
                        markdown: row.get("markdown")?,
                        digest: row.get("digest")?,
                        usage: json(row, "usage")?,
                        asked_at: row.get("asked_at")?,
                    })
                },
            )?;
            for answer in &mut answers {
                answer.claims = evidence::check(db, &answer.markdown, &evidence, &version.config.goal)?;
            }
            Ok(answers)
        };
        self.context.store.read(load).await
    }

    /// A finished version as a run, with today's date and engine and without the budget that it had.
    async fn reopen(&self, id: TaskId, version: u32, question: Option<&str>) -> Result<Run> {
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

async fn answer(writer: &Writer<'_>, question: &str) -> Result<String> {
    let (run, at) = (writer.run, PhaseBranch::default());
    writer.require_usable_evidence()?;
    let room = run.room(at).await?;
    let form = Form::new(prompts::ASK, run.config(), room, 1200)
        .with("question", clip_to_tokens(question, room / 8));
    let report = prompts::fitted_report(run.version.finished_body()?, form.free() / 3);
    let form = form.with_parts("report", writer.parts(&report));
    let evidence = prompts::evidence(&prompts::fitting(writer.nearest(question, ""), form.free()));
    writer.write(at, &form.with_material("evidence", evidence), Shown::No).await
}

fn nearest_quotes(writer: &Writer<'_>, question: &str) -> Result<String> {
    let (asked, mut nearest) = (Words::of(question), writer.nearest(question, ""));
    nearest.retain(|item| asked.share_in(&Words::of(&item.evidence.quote)) > 0.0);
    nearest.truncate(QUOTES_IN_A_DIGEST);
    if nearest.is_empty() {
        return Err(ResearchFault::NoAnswer.into());
    }
    Ok(writer.tidy(&pipeline::list_quotes(&nearest)))
}
