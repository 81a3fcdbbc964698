//! From a goal to a report: Plan, Research, Draft, Critique and Revise.
//!
//! A resumed run starts again from the top, and passes through its saved steps without a call.

mod branches;
mod critique;
mod digest;
mod draft;
mod investigation;
mod judge;
mod plan;
mod question;
mod reading;
mod revise;
mod shelf;
mod writing;

pub(super) use self::{digest::list_quotes, judge::judge, plan::checked_plan, writing::Writer};
use self::{plan::Planned, shelf::Shelf};
use super::{
    Happening, Phase,
    rows::{
        timeline::Spot,
        versions::{self, Version},
    },
    run::{Run, Written, is_over_budget},
};
use crate::{Result, services::openai::is_overflow};

/// How often a run starts over because a prompt overflowed, which teaches the client the model's real window.
const REFITS: usize = 4;

pub(super) async fn write_report(run: &Run) -> Result<Written> {
    for _ in 0..REFITS {
        match phases(run).await {
            Err(error) if is_overflow(&error) => run.tell(Spot::default(), Happening::AskedAgain { error }),
            outcome => return outcome,
        }
    }
    phases(run).await
}

async fn phases(run: &Run) -> Result<Written> {
    let has = |phase| run.brief().phases().contains(&phase);
    let version = run.version.clone();
    let parent = run.context.store.read(move |db| versions::parent(db, &version)).await?;
    let previous = parent.as_ref().filter(|parent| !parent.brief.digest);

    let mut shelf = Shelf::with_documents(run).await?;
    let planned = match has(Phase::Plan) {
        true => plan::make(run, &shelf, previous).await?,
        false => Planned::goal_itself(run.brief()),
    };
    run.work(Phase::Research, async {
        shelf.recall(run, &planned).await?;
        branches::research(run, &shelf, Phase::Research, &planned.plan.questions).await?;
        shelf.require_evidence(run).await
    })
    .await?;

    if run.brief().digest {
        let body = run.work(Phase::Draft, digest::write(run)).await?;
        return Ok(Written { body, ..Written::default() });
    }
    let previous_body = previous.and_then(|version: &Version| version.body.as_deref());
    let draft = run.work(Phase::Draft, draft::write(run, &planned.plan, previous_body)).await?;
    let mut written = Written { body: draft, ..Written::default() };
    if has(Phase::Critique) {
        match improve(run, &shelf, &mut written).await {
            // The draft is whole and paid for. What was not revised is listed as unresolved.
            Err(error) if is_over_budget(&error) => {
                run.tell(Phase::Revise, Happening::Warning { error });
                revise::leave_unresolved(&mut written.critique);
            }
            outcome => outcome?,
        }
    }
    Ok(written)
}

async fn improve(run: &Run, shelf: &Shelf, written: &mut Written) -> Result<()> {
    run.work(Phase::Critique, critique::review(run, written)).await?;
    run.work(Phase::Revise, revise::revise(run, shelf, written)).await
}
