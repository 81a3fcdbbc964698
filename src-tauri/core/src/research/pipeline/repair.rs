//! Has the model judge every cited sentence, and sends each that fails back once. If its repair fails too, it stays.

use std::ops::Range;

use futures::future::join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Writer, judge};
use crate::{
    Error, Result,
    research::{
        Critic, CritiquePoint, Judgement, Outcome, Phase, Support,
        citation::{self, Claim},
        fault::ResearchFault,
        outline::Outline,
        prompts::{self, Form, Part},
        prose,
        rating::{self, Rating},
        rows::timeline::PhaseBranch,
        run::{Run, Written, is_over_budget, is_refused, is_unusable},
    },
};

const MOST_IN_A_CALL: usize = 12;
const TOKENS_PER_REPAIR: usize = 250;
/// Of evidence: what the sentences cite, and what is nearest to them.
const EVIDENCE_TOKENS: usize = 12_000;

#[derive(Deserialize, JsonSchema)]
struct Repairs {
    #[schemars(length(max = MOST_IN_A_CALL))]
    repairs: Vec<Repair>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Repair {
    #[schemars(range(min = 1, max = MOST_IN_A_CALL))]
    number: usize,
    #[schemars(length(max = 600))]
    sentence: String,
}

struct Failure<'a> {
    claim: &'a Claim,
    rating: Rating,
    /// Of the report's Markdown.
    range: Range<usize>,
    /// What is to stand there instead.
    repair: Option<String>,
}

/// The draft is whole and paid for, so a model that cannot judge it leaves it as it is, with a warning.
pub(super) async fn verify(run: &Run, written: &mut Written) -> Result<()> {
    let (writer, at) = (Writer::new(run).await?, Phase::Draft.into());
    let claims = writer.check(&written.body).await?;
    match judge(&writer, at, &written.body, &claims, &[]).await {
        Ok(judgements) => written.judgements = Some(judgements),
        Err(cause) if leaves_the_report(&cause) => {
            run.warn(at, ResearchFault::NotJudged { cause });
            return Ok(());
        }
        Err(error) => return Err(error),
    }
    repair(&writer, at, written, &claims, &[]).await
}

fn leaves_the_report(error: &Error) -> bool {
    is_unusable(error) || is_over_budget(error) || is_refused(error)
}

/// Adds a point for each of `claims` that fails, but not for those that have been `sent_back` before.
pub(super) async fn repair(
    writer: &Writer<'_>,
    at: PhaseBranch,
    written: &mut Written,
    claims: &[Claim],
    sent_back: &[bool],
) -> Result<()> {
    let (language, judgements) =
        (writer.run.config().language.locale(), written.judgements.clone().unwrap_or_default());
    let mut failures = Vec::new();
    for (index, (claim, rating)) in
        claims.iter().zip(rating::ratings(claims, &judgements, language)).enumerate()
    {
        if rating.is_failure() && sent_back.get(index) != Some(&true) {
            failures.push(Failure {
                claim,
                rating,
                range: with_emphasis(&written.body, &claim.range),
                repair: None,
            });
        }
    }
    if failures.is_empty() {
        return Ok(());
    }
    match attempt(writer, at, &written.body, &judge::paired(claims, &judgements), &mut failures).await {
        Ok((body, judgements)) => (written.body, written.judgements) = (body, Some(judgements)),
        Err(cause) if leaves_the_report(&cause) => {
            failures.iter_mut().for_each(|failure| failure.repair = None);
            writer.run.warn(at, ResearchFault::NotRepaired { cause });
        }
        Err(error) => return Err(error),
    }
    written.critique.extend(failures.into_iter().map(|Failure { claim, rating, repair, .. }| {
        CritiquePoint {
            critic: if claim.check.is_failure() { Critic::Check } else { Critic::Judge },
            problem: rating.reason,
            passage: claim.text.clone(),
            query: String::new(),
            outcome: Some(if repair.is_some() { Outcome::Fixed } else { Outcome::Unresolved }),
            note: repair.unwrap_or_default(),
        }
    }));
    writer.show(&written.body);
    Ok(())
}

/// Leaves in `failures` the repairs that hold, and gives the report with them, and its judgements.
async fn attempt(
    writer: &Writer<'_>,
    at: PhaseBranch,
    body: &str,
    earlier: &[(&Claim, &Judgement)],
    failures: &mut [Failure<'_>],
) -> Result<(String, Vec<Judgement>)> {
    propose(writer, at, body, failures).await?;
    let (tried, places) = repaired(body, failures);
    let claims = writer.check(&tried).await?;
    let judgements = match tried == body {
        true => judge::kept(&claims, earlier),
        false => judge(writer, at, &tried, &claims, earlier).await?,
    };
    let ratings = rating::ratings(&claims, &judgements, writer.run.config().language.locale());
    for (failure, place) in failures.iter_mut().zip(places) {
        let within = claims.iter().zip(&ratings).filter(|(claim, _)| place.contains(&claim.range.start));
        let verdicts: Vec<Support> = within.map(|(_, rating)| rating.verdict).collect();
        if verdicts.is_empty() || verdicts.iter().any(|verdict| *verdict != Support::Supported) {
            failure.repair = None;
        }
    }
    let body = repaired(body, failures).0;
    let last = writer.check(&body).await?;
    let known = [earlier.to_vec(), judge::paired(&claims, &judgements)].concat();
    Ok((body, judge::kept(&last, &known)))
}

async fn propose(
    writer: &Writer<'_>,
    at: PhaseBranch,
    body: &str,
    failures: &mut [Failure<'_>],
) -> Result<()> {
    let run = writer.run;
    let form =
        Form::new(prompts::REPAIR, run.config(), run.room(at).await?, MOST_IN_A_CALL * TOKENS_PER_REPAIR);
    let size = (form.answer_tokens() / TOKENS_PER_REPAIR).clamp(1, MOST_IN_A_CALL);
    let (outline, mut calls) = (Outline::of(body), Vec::new());
    for batch in failures.chunks(size) {
        let (mut parts, mut words) = (Vec::new(), String::new());
        for (number, Failure { range, rating, .. }) in (1_usize..).zip(batch) {
            let (sentence, place) = (prose::one_line(&body[range.clone()]), outline.place(range.start));
            let text =
                format!("Sentence {number}: {sentence}\nUnder: {place}\nProblem: {}\n\n", rating.reason);
            parts.push(Part { sources: writer.cited_sources(&sentence), text });
            words += &format!("{sentence}\n");
        }
        let form = form.clone().with_material("sentences", parts);
        let evidence = prompts::fitting(writer.nearest(&words, &words), form.free().min(EVIDENCE_TOKENS));
        let form = form.with_parts("evidence", prompts::evidence(&evidence));
        calls.push(run.queued_step(at, "repairs", words, ask(run, at, form)));
    }
    // Every call is let finish, so that a resume repeats only those that failed.
    let answers = join_all(calls).await;
    for (batch, repairs) in failures.chunks_mut(size).zip(answers) {
        for Repair { number, sentence } in repairs? {
            let Some(failure) = number.checked_sub(1).and_then(|index| batch.get_mut(index)) else {
                continue;
            };
            let sentence = writer.tidy(prose::one_line(&sentence).trim_matches(['|', ' ']));
            let fits = !sentence.is_empty() && shape(&sentence) == shape(&body[failure.range.clone()]);
            failure.repair = fits.then_some(sentence);
        }
    }
    Ok(())
}

async fn ask(run: &Run, at: PhaseBranch, form: Form) -> Result<Vec<Repair>> {
    Ok(run.json::<Repairs>(at, &form).await?.repairs)
}

/// The report with the repairs made, and where each of `failures` is in it.
fn repaired(body: &str, failures: &[Failure<'_>]) -> (String, Vec<Range<usize>>) {
    let (mut edits, mut places, mut growth) = (Vec::new(), Vec::new(), 0_isize);
    for Failure { range, repair, .. } in failures {
        let text = repair.clone().unwrap_or_else(|| body[range.clone()].to_owned());
        let start = range.start.saturating_add_signed(growth);
        places.push(start..start + text.len());
        growth += text.len() as isize - range.len() as isize;
        edits.push((range.clone(), text));
    }
    (citation::apply_edits(body, edits), places)
}

/// A claim's range leaves out the stars before its first word and after its last, which may close or open others.
fn with_emphasis(body: &str, range: &Range<usize>) -> Range<usize> {
    let start = body[..range.start].trim_end_matches('*').len();
    let end = body.len() - body[range.end..].trim_start_matches('*').len();
    let wider = [range.clone(), start..range.end, range.start..end, start..end];
    wider.into_iter().find(|it| shape(&body[it.clone()]).0 == 0).unwrap_or_else(|| range.clone())
}

/// What a repair must share with its sentence, or the Markdown around it would break: open marks, and cells.
fn shape(text: &str) -> (usize, usize, isize) {
    let count = |mark: &str| text.matches(mark).count();
    (count("**") % 2, count("|"), count("[") as isize - count("]") as isize)
}
