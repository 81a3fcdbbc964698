//! Gets the model's findings for a whole change: plans the calls, makes both passes side by side, and then settles
//! what earlier reviews left open.

use std::sync::{Arc, Mutex};

use futures::{StreamExt, stream};

use super::{
    ReviewContext, carry,
    conversation::{Conversation, Seen},
    earlier::Open,
    plan::{self, Call, Plan},
    prompt::{Background, Instructions},
    rules_pass::Doubt,
    second_pass::Verdict,
    surroundings::{Material, Surroundings},
};
use crate::{
    Error, Result,
    review::{
        Activity, Dismissal, Filter, Problem, Reviews, SkipReason, SkippedFile, Stage, diff::FileStatus,
        finding::digest, record::write::Judged,
    },
    services::openai::{Model, Usage, is_overflow},
    sync::lock,
    text::one_line,
};

/// How often the change is cut up again because the window turned out smaller than it was thought to be.
const REFITS: usize = 4;
/// Each call sums up its own part of the change.
const MOST_SUMMARIES: usize = 4;
const LONGEST_SUMMARY: usize = 600;

/// What the model works with besides the code.
pub(super) struct Assignment<'a> {
    pub title: &'a str,
    pub lessons: &'a [Dismissal],
    pub doubts: &'a [Doubt],
    pub open: &'a [Open],
    /// Of the review that left those open.
    pub basis: Option<&'a str>,
}

#[derive(Default)]
pub(super) struct ModelFindings {
    /// With the rules' doubts, settled or not.
    pub problems: Vec<Judged>,
    pub fixed: Vec<Problem>,
    pub gaps: Vec<SkippedFile>,
    pub summary: String,
    pub basis: Option<String>,
    pub usage: Usage,
}

/// What became of one call. With an error, some findings could not be checked.
pub(super) struct Reading {
    pub call: usize,
    pub seen: Seen,
    found: Vec<Judged>,
    /// The doubts that it settled, by their place.
    settled: Vec<(usize, Judged)>,
    summary: String,
    error: Option<Error>,
}

impl ModelFindings {
    pub fn unsettled(doubts: &[Doubt]) -> Self {
        Self {
            problems: doubts.iter().map(|doubt| doubt.problem.clone().into()).collect(),
            ..Self::default()
        }
    }
}

impl Reviews {
    pub(super) async fn model_review(
        &self,
        model: &Model,
        surroundings: &Surroundings,
        assignment: &Assignment<'_>,
        run: &ReviewContext<'_>,
    ) -> Result<ModelFindings> {
        if !surroundings.change.files.iter().any(super::excerpt::is_worth_reading) {
            return unread(surroundings, assignment, SkipReason::Stopped, None).await;
        }
        let Some(material) = run.stop.run_until_cancelled(surroundings.material()).await.transpose()? else {
            return unread(surroundings, assignment, SkipReason::Stopped, None).await;
        };
        let mut found = self.model_review_once(model, surroundings, &material, assignment, run).await?;
        for _ in 0..REFITS {
            if !found.gaps.iter().flat_map(|file| &file.error).any(is_overflow) {
                break;
            }
            let spent = found.usage;
            found = self.model_review_once(model, surroundings, &material, assignment, run).await?;
            found.usage += spent;
        }
        Ok(found)
    }

    async fn model_review_once(
        &self,
        model: &Model,
        surroundings: &Surroundings,
        material: &Material,
        assignment: &Assignment<'_>,
        run: &ReviewContext<'_>,
    ) -> Result<ModelFindings> {
        let change = &surroundings.change;
        let Some(window) = run.stop.run_until_cancelled(model.window()).await else {
            return unread(surroundings, assignment, SkipReason::Stopped, None).await;
        };
        let language = self.language_of(&change.settings.config).await?;
        let background = Background {
            title: assignment.title,
            description: &material.description,
            lessons: assignment.lessons,
        };
        let instructions = match Instructions::new(window, change, language, &background) {
            Ok(instructions) => Arc::new(instructions),
            Err(error) => {
                return unread(surroundings, assignment, SkipReason::ModelFailed, Some(error)).await;
            }
        };
        let limit = self.context.settings().await?.review.token_limit as usize;
        let (shared, codebase, guides, planned) =
            (change.clone(), material.codebase.clone(), material.guides.clone(), instructions.clone());
        let Plan { calls, over_limit } = tokio::task::spawn_blocking(move || {
            plan::plan(&shared.files, &codebase, &guides, &planned, limit)
        })
        .await?;

        let (context, activity, ledger) = (&self.context, run.activity, Mutex::default());
        let conversation =
            Conversation { context, model, instructions: &instructions, surroundings, activity, ledger };
        let readings = Mutex::new(Vec::new());
        run.stop.run_until_cancelled(conversation.read_all(&calls, assignment.doubts, &readings)).await;
        let mut readings: Vec<Reading> = std::mem::take(&mut *lock(&readings));
        readings.sort_by_key(|reading| reading.call);

        let mut found = gather(&calls, &readings, over_limit, surroundings, assignment.doubts);
        let basis = digest(&Vec::from_iter(calls.iter().map(|call| call.code.as_str())));
        let is_unchanged = assignment.basis == Some(basis.as_str());
        let places = carry::carry(assignment.open, surroundings, &mut found, is_unchanged).await?;
        let carried: Vec<_> = places.into_iter().map(|at| (at, found.problems[at].problem.clone())).collect();
        let (mut fixed, mut is_stopped) = (Vec::new(), false);
        if !carried.is_empty() {
            let gaps = run
                .stop
                .run_until_cancelled(conversation.recheck(&calls, &readings, carried, &mut fixed))
                .await;
            is_stopped = gaps.is_none();
            found.gaps.extend(gaps.transpose()?.unwrap_or_default());
        }
        fixed.sort_unstable();
        for at in fixed.into_iter().rev() {
            let Judged { problem, .. } = found.problems.remove(at);
            found.fixed.push(problem);
        }
        found.gaps.dedup_by(|one, other| one.path == other.path);
        found.basis = (found.gaps.is_empty() && !is_stopped).then_some(basis);
        found.usage = lock(&conversation.ledger).usage;
        Ok(found)
    }
}

/// For a change that the model gets no look at, or that has nothing to look at.
async fn unread(
    surroundings: &Surroundings,
    assignment: &Assignment<'_>,
    reason: SkipReason,
    error: Option<Error>,
) -> Result<ModelFindings> {
    let mut found = ModelFindings::unsettled(assignment.doubts);
    for file in surroundings.change.files.iter().filter(|file| super::excerpt::is_worth_reading(file)) {
        found.gaps.push(SkippedFile::new(&file.diff.path, reason, error.clone()));
    }
    let has_gaps = !found.gaps.is_empty();
    carry::carry(assignment.open, surroundings, &mut found, has_gaps).await?;
    Ok(found)
}

fn gather(
    calls: &[Call],
    readings: &[Reading],
    over_limit: Vec<usize>,
    surroundings: &Surroundings,
    doubts: &[Doubt],
) -> ModelFindings {
    let (files, mut found) = (&surroundings.change.files, ModelFindings::unsettled(doubts));
    let mut gaps: Vec<(usize, SkipReason, Option<Error>)> = Vec::new();
    for (at, call) in calls.iter().enumerate() {
        let gap = match readings.iter().find(|reading| reading.call == at) {
            None => Some((SkipReason::Stopped, None)),
            Some(reading) => reading.error.clone().map(|error| (SkipReason::ModelFailed, Some(error))),
        };
        if let Some((reason, error)) = gap {
            gaps.extend(call.pieces.iter().map(|piece| (piece.file, reason, error.clone())));
        }
    }
    // Nothing in a deleted file is left to be wrong, and the map has named it.
    gaps.extend(over_limit.into_iter().map(|file| match files[file].diff.status {
        FileStatus::Removed => (file, SkipReason::Removed, None),
        _ => (file, SkipReason::OverLimit, None),
    }));
    gaps.sort_by_key(|(file, ..)| *file);
    gaps.dedup_by_key(|(file, ..)| *file);
    found.gaps = gaps
        .into_iter()
        .map(|(file, reason, error)| SkippedFile::new(&files[file].diff.path, reason, error))
        .collect();

    let mut summaries: Vec<String> = Vec::new();
    for reading in readings {
        reading.settled.iter().for_each(|(at, judged)| found.problems[*at] = judged.clone());
        found.problems.extend(reading.found.iter().cloned());
        let summary: String = one_line(&reading.summary).chars().take(LONGEST_SUMMARY).collect();
        if !summary.is_empty() && !summaries.contains(&summary) && summaries.len() < MOST_SUMMARIES {
            summaries.push(summary);
        }
    }
    found.summary = summaries.join(" ");
    found
}

impl Conversation<'_> {
    /// Each reading is added as it ends, so that Stop loses only those in flight.
    async fn read_all(&self, calls: &[Call], doubts: &[Doubt], readings: &Mutex<Vec<Reading>>) {
        let total = calls.iter().map(|call| call.pieces.len()).sum();
        self.activity.send_replace(Activity { stage: Stage::Reading, done: 0, total });
        let reads: Vec<_> = (0..calls.len()).map(|at| self.read(calls, at, doubts, readings)).collect();
        let at_once = self.model.parallel_calls().await.max(1);
        stream::iter(reads).buffer_unordered(at_once).collect::<Vec<()>>().await;
    }

    async fn read(&self, calls: &[Call], at: usize, doubts: &[Doubt], readings: &Mutex<Vec<Reading>>) {
        let (call, files) = (&calls[at], &self.surroundings.change.files);
        let mut seen = Seen::new(self.instructions, &call.guidance, &call.code);
        let (mut found, summary, mut error) = match self.find(call, &mut seen).await {
            Ok((found, summary)) => (found, summary, None),
            Err(error) => (Vec::new(), String::new(), Some(error)),
        };
        let is_ours = |place: &usize| {
            let nearest =
                (0..calls.len()).min_by_key(|other| calls[*other].distance(&doubts[*place].problem, files));
            nearest == Some(at) && !self.instructions.is_fast
        };
        let doubted: Vec<usize> = (0..doubts.len()).filter(is_ours).collect();
        let mut problems: Vec<Problem> =
            found.iter().filter(|it| it.filter.is_none()).map(|it| it.problem.clone()).collect();
        problems.extend(doubted.iter().map(|place| doubts[*place].problem.clone()));
        let mut rulings = Vec::new();
        if error.is_none() {
            error = self.check(&mut seen, &problems, "", &mut rulings).await.err();
        }

        let mut rulings = rulings.into_iter();
        for (judged, ruling) in found.iter_mut().filter(|it| it.filter.is_none()).zip(rulings.by_ref()) {
            if ruling.verdict == Verdict::Refuted {
                (judged.filter, judged.reason) = (Some(Filter::Refuted), Some(ruling.reason));
            }
        }
        let mut settled = Vec::new();
        for (place, ruling) in doubted.into_iter().zip(rulings) {
            let mut judged = Judged::from(doubts[place].problem.clone());
            match ruling.verdict {
                Verdict::Stands => judged.problem.level = doubts[place].confirmed,
                Verdict::Refuted => {
                    (judged.filter, judged.reason) = (Some(Filter::Refuted), Some(ruling.reason))
                }
                Verdict::Unsure => {}
            }
            settled.push((place, judged));
        }
        self.activity.send_modify(|activity| activity.done += call.pieces.len());
        lock(readings).push(Reading { call: at, seen, found, settled, summary, error });
    }
}
