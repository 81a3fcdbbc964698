//! The model's opinion of whether each cited sentence is borne out by its quotes. Kept apart from code's check.

use futures::{StreamExt, stream};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Writer;
use crate::{
    Result,
    research::{
        EventKind, Judgement, Verdict,
        citation::{Claim, without_markers},
        fault::ResearchFault,
        prompts::{self, Form, Part},
        prose,
        rows::timeline::PhaseBranch,
    },
    services::openai::{clip_to_tokens, estimate_tokens},
};

const MOST_IN_A_CALL: usize = 12;
const TOKENS_PER_RULING: usize = 110;
const CALLS_AT_ONCE: usize = 5;

#[derive(Deserialize, JsonSchema)]
struct Rulings {
    #[schemars(length(min = 1, max = MOST_IN_A_CALL))]
    verdicts: Vec<Ruling>,
}

#[derive(Deserialize, JsonSchema)]
struct Ruling {
    #[schemars(range(min = 1, max = MOST_IN_A_CALL))]
    statement: usize,
    verdict: Verdict,
    #[serde(default)]
    #[schemars(length(max = 200))]
    reason: String,
}

/// Judges the claims that cite evidence. One that `earlier` has judged with the same quotes keeps its verdict,
/// and one that the model passes over, or whose source its provider refuses, gets none.
pub(in crate::research) async fn judge(
    writer: &Writer<'_>,
    at: PhaseBranch,
    claims: &[Claim],
    earlier: &[(&Claim, &Judgement)],
) -> Result<Vec<Judgement>> {
    let run = writer.run;
    let (mut judgements, mut open) = (Vec::new(), Vec::new());
    for (index, claim) in (0..).zip(claims).filter(|(_, claim)| !claim.quotes.is_empty()) {
        match earlier.iter().find(|(old, _)| old.text == claim.text && old.evidence == claim.evidence) {
            Some((_, judgement)) => judgements.push(Judgement { claim: index, ..(*judgement).clone() }),
            None => open.push((index, statement(claim))),
        }
    }
    let judge_open = async {
        let form = Form::new(prompts::JUDGE, run.config(), run.room(at).await?, 2500);
        let batches = batches(&open, &form);
        let mut calls = Vec::new();
        for batch in &batches {
            calls.push(run.queued_step(at, "verdicts", batch, rule(writer, at, form.clone(), batch)));
        }
        // Every call is let finish, so that a resume repeats only those that failed.
        let outcomes: Vec<_> = stream::iter(calls).buffered(CALLS_AT_ONCE).collect().await;
        let new = outcomes.into_iter().collect::<Result<Vec<_>>>()?.concat();
        run.add_event(at, EventKind::Judged { count: new.len() as u32 });
        Ok(new)
    };
    if !open.is_empty() {
        judgements.extend(run.step("judgements", &open, judge_open).await?);
    }
    judgements.sort_by_key(|judgement| judgement.claim);
    Ok(judgements)
}

fn statement(claim: &Claim) -> String {
    let quote = |(number, quote): (&u32, &String)| {
        format!("\n[{number}] {}", prose::one_line(&without_markers(quote)))
    };
    without_markers(&claim.text) + &claim.evidence.iter().zip(&claim.quotes).map(quote).collect::<String>()
}

fn batches(statements: &[(u32, String)], form: &Form) -> Vec<Vec<(u32, String)>> {
    let (free, most) = (form.free(), (form.answer_tokens() / TOKENS_PER_RULING).clamp(1, MOST_IN_A_CALL));
    let (mut batches, mut left) = (Vec::<Vec<_>>::new(), 0);
    for (index, text) in statements {
        let entry = (*index, clip_to_tokens(text, free).to_owned());
        let cost = estimate_tokens(&entry.1) + 8;
        match batches.last_mut() {
            Some(batch) if batch.len() < most && cost <= left => batch.push(entry),
            _ => {
                batches.push(vec![entry]);
                left = free;
            }
        }
        left = left.saturating_sub(cost);
    }
    batches
}

async fn rule(
    writer: &Writer<'_>,
    at: PhaseBranch,
    form: Form,
    batch: &[(u32, String)],
) -> Result<Vec<Judgement>> {
    let part = |(number, (_, text)): (usize, &(u32, String))| Part {
        sources: writer.cited_sources(text),
        text: format!("Statement {number}: {text}\n\n"),
    };
    let form = form.with_material("statements", (1..).zip(batch).map(part).collect());
    let Rulings { verdicts } = match writer.run.json(at, &form).await {
        // A warning names the sources.
        Err(error) if matches!(error.fault(), Some(ResearchFault::EverySourceRefused)) => {
            return Ok(Vec::new());
        }
        outcome => outcome?,
    };
    let was_sent =
        |text: &str| !writer.cited_sources(text).iter().any(|source| writer.run.is_left_out(*source));
    let judgement = |(number, (claim, text)): (usize, &(u32, String))| {
        let ruling = verdicts.iter().find(|ruling| ruling.statement == number && was_sent(text))?;
        Some(Judgement {
            claim: *claim,
            verdict: ruling.verdict,
            reason: prose::clip(ruling.reason.trim(), 400),
        })
    };
    Ok((1..).zip(batch).filter_map(judgement).collect())
}
