//! Researches questions side by side, then numbers their quotes in the plan's order, whichever finished first.

use futures::future::join_all;
use tokio::sync::Semaphore;

use super::{corpus::Corpus, question};
use crate::{
    Result,
    research::{
        EventKind, Phase, Question,
        fault::ResearchFault,
        rows::{self, Json, evidence, sources::Quote, timeline::PhaseBranch},
        run::{Run, is_refused},
    },
    services::openai::is_overflow,
    store::Tx,
};

const AT_ONCE: usize = 5;

/// Adds the quotes to the version's evidence, and gives their count for each question.
///
/// A failed branch fails the run once the others have finished. If it fails again after a resume, the report
/// is written without it, so that one question which a service always refuses cannot hold up the rest.
/// One that moderation refuses is left out at once.
pub(super) async fn research(
    run: &Run,
    corpus: &Corpus,
    phase: Phase,
    questions: &[Question],
) -> Result<Vec<usize>> {
    let mut is_new = false;
    let research = async {
        let version = run.version.id;
        let sql =
            "SELECT branch FROM research_work WHERE version_id = ?1 AND phase = ?2 AND state = 'failed'";
        let failed = move |db: &_| rows::all(db, sql, (version.0, Json(phase)), |row| row.get::<_, u32>(0));
        let failed_before = run.context.store.read(failed).await?;
        let inherited = run.evidence().await?.len() as u32;
        if phase == Phase::Research && inherited > 0 {
            run.add_event(phase, EventKind::Reused { count: inherited });
        }

        let permits = Semaphore::new(AT_ONCE);
        let mut branches = Vec::new();
        for (number, question) in (1..).zip(questions) {
            let at = run.announce_branch(phase, number, &question.question);
            branches.push(branch(run, corpus, at, question, &permits));
        }
        let outcomes = join_all(branches).await;

        let some_found = outcomes.iter().flatten().any(|quotes| !quotes.is_empty());
        let mut failures =
            (1..).zip(&outcomes).filter_map(|(number, outcome)| Some((number, outcome.as_ref().err()?)));
        if let Some((_, error)) = failures.find(|(number, error)| {
            !some_found || !(failed_before.contains(number) || is_refused(error)) || is_overflow(error)
        }) {
            return Err(error.clone());
        }
        let mut found = Vec::new();
        for (Question { question, .. }, outcome) in questions.iter().zip(outcomes) {
            let quotes = outcome.unwrap_or_else(|cause| {
                let error = ResearchFault::QuestionSkipped { question: question.clone(), cause }.into();
                run.add_event(phase, EventKind::Warning { error });
                Vec::new()
            });
            found.push((question.clone(), quotes));
        }
        let counts = found.iter().map(|(_, quotes)| quotes.len()).collect();
        run.journal.note(move |tx: &Tx| {
            let each = found
                .iter()
                .flat_map(|(question, quotes)| quotes.iter().map(move |it| (question.as_str(), it)));
            evidence::add(tx, version, each)
        });
        is_new = true;
        Ok(counts)
    };
    let counts = run.step("evidence", (phase, questions), research).await?;
    if is_new {
        // They repeat the words of pages, and the step above now stands for them.
        let sql = "DELETE FROM research_steps WHERE version_id = ?1 AND (key LIKE 'question:%' OR key LIKE 'quotes:%')";
        let version = run.version.id;
        run.journal.note(move |tx| Ok(tx.execute(sql, [version.0]).map(drop)?));
    }
    Ok(counts)
}

async fn branch(
    run: &Run,
    corpus: &Corpus,
    at: PhaseBranch,
    question: &Question,
    permits: &Semaphore,
) -> Result<Vec<Quote>> {
    let _permit = permits.acquire().await;
    run.work(at, async {
        let quotes =
            run.step("question", (at.phase, question), question::research(run, corpus, at, question)).await?;
        run.count_quotes(at, quotes.len());
        Ok(quotes)
    })
    .await
}
