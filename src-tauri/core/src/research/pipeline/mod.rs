//! From a goal to a report: Plan, Research, Draft, Critique and Revise.
//!
//! A resumed run starts again from the top, and passes through its saved steps without a call.

mod answer;
mod background;
mod branches;
mod corpus;
mod critique;
mod digest;
mod draft;
mod excerpts;
mod gathering;
mod investigation;
mod judge;
mod plan;
mod provenance;
mod question;
mod ranking;
mod reading;
mod refresh;
mod repair;
mod revise;
mod unknowns;
mod writing;

use self::{corpus::Corpus, plan::Planned};
use std::collections::HashSet;

pub(super) use self::{
    answer::answer,
    background::QUICK_TOKENS,
    digest::list_quotes,
    judge::judge,
    plan::{checked_plan, plan_of_the_goal},
    reading::warnings_of,
    writing::Writer,
};
use super::{
    Depth, EventKind, Phase,
    citation::find_markers,
    prose,
    rows::{
        evidence,
        timeline::PhaseBranch,
        versions::{self, Version},
    },
    run::{Run, Written, is_over_budget, is_refused},
};
use crate::{Result, services::openai::is_overflow};

/// How often a run starts over because a prompt overflowed, which teaches the client the model's real window.
const REFITS: usize = 4;

pub(super) async fn write_report(run: &Run) -> Result<Written> {
    run.warn_of_refusals();
    for _ in 0..REFITS {
        match phases(run).await {
            Err(error) if is_overflow(&error) => {
                run.add_event(PhaseBranch::default(), EventKind::AskedAgain { error })
            }
            outcome => return outcome,
        }
    }
    phases(run).await
}

async fn phases(run: &Run) -> Result<Written> {
    let has = |phase| run.config().phases().contains(&phase);
    let version = run.version.clone();
    let parent = run.context.store.read(move |db| versions::parent(db, &version)).await?;
    let previous = parent.as_ref().filter(|parent| !parent.config.digest);

    let mut corpus = Corpus::with_documents(run).await?;
    let refreshed = parent.as_ref().filter(|_| run.config().rerun);
    let planned = match (has(Phase::Plan), &run.version.plan) {
        (true, _) => plan::make(run, &corpus, previous).await?,
        (false, Some(plan)) => Planned { plan: plan.clone(), keywords: Vec::new() },
        (false, None) => Planned::goal_itself(run.config()),
    };
    let research = async {
        if let Some(parent) = refreshed
            && !refresh::refresh(run, &corpus, &planned.plan, parent).await?
        {
            return Ok(Some(parent));
        }
        corpus.recall(run, &planned).await?;
        branches::research(run, &corpus, Phase::Research, &planned.plan.questions).await?;
        corpus.require_evidence(run).await.map(|()| None)
    };
    if let Some(unchanged) = run.work(Phase::Research, research).await? {
        let (body, judgements) = (unchanged.finished_body()?.to_owned(), unchanged.judgements.clone());
        return run
            .work(Phase::Draft, async { Ok(Written { body, judgements, critique: Vec::new() }) })
            .await;
    }

    if run.config().digest {
        let body = run.work(Phase::Draft, digest::write(run)).await?;
        return Ok(Written { body, ..Written::default() });
    }
    let previous_body = previous.and_then(|version: &Version| version.body.as_deref());
    let draft = async {
        background::add(run, &corpus, &planned.plan, previous_body).await?;
        let mut written =
            Written { body: draft::write(run, &planned.plan, previous_body).await?, ..Written::default() };
        if run.config().depth != Depth::Quick {
            unknowns::look_up(run, &corpus, Phase::Draft, &mut written).await?;
            if !has(Phase::Critique) {
                repair::verify(run, &mut written).await?;
            }
        }
        Ok(written)
    };
    let mut written = run.work(Phase::Draft, draft).await?;
    if has(Phase::Critique) {
        match improve(run, &corpus, &mut written).await {
            // The draft is whole and paid for. What was not revised is listed as unresolved.
            Err(error) if is_over_budget(&error) || is_refused(&error) => {
                run.add_event(Phase::Revise, EventKind::Warning { error });
                revise::leave_unresolved(&mut written.critique);
            }
            outcome => outcome?,
        }
    }
    drop_unused_evidence(run, &written.body).await?;
    Ok(written)
}

/// Background and refused sources stay with the report, and reach the knowledge base, only where it cites them.
async fn drop_unused_evidence(run: &Run, body: &str) -> Result<()> {
    let cited: HashSet<u32> = find_markers(body).into_iter().flat_map(|marker| marker.numbers).collect();
    let mut unused = run.evidence().await?;
    unused.retain(|it| {
        !cited.contains(&it.evidence.number) && (it.is_background() || run.is_left_out(it.source.id))
    });
    let (version, numbers) = (run.version.id, unused.iter().map(|it| it.evidence.number).collect::<Vec<_>>());
    let question = prose::clip(&prose::one_line(&run.config().goal), 60);
    run.journal.note(move |tx| {
        evidence::remove(tx, version, &numbers)?;
        evidence::keep_background(tx, version, &question)
    });
    Ok(())
}

async fn improve(run: &Run, corpus: &Corpus, written: &mut Written) -> Result<()> {
    run.work(Phase::Critique, critique::review(run, written)).await?;
    run.work(Phase::Revise, revise::revise(run, corpus, written)).await
}
