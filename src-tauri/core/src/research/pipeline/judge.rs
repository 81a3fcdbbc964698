//! The model's opinion of whether each cited sentence is borne out by its quotes, seen in the context that code sees.

use std::collections::HashMap;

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
        outline::Outline,
        prompts::{self, Form, Part},
        prose,
        rows::{
            evidence::{self, SourcedEvidence},
            timeline::PhaseBranch,
        },
        run::{is_over_budget, is_unusable},
    },
    services::openai::{clip_to_tokens, estimate_tokens},
};

const MOST_IN_A_CALL: usize = 12;
const TOKENS_PER_RULING: usize = 110;
const CALLS_AT_ONCE: usize = 8;
/// In characters, of the sentence before a statement, which may name its subject.
const LONGEST_LEAD: usize = 200;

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
    body: &str,
    claims: &[Claim],
    earlier: &[(&Claim, &Judgement)],
) -> Result<Vec<Judgement>> {
    let run = writer.run;
    let mut judgements = kept(claims, earlier);
    let open = statements(writer, body, claims, &judgements).await?;
    let judge_open = async {
        let form = Form::new(prompts::JUDGE, run.config(), run.room(at).await?, 2500);
        let batches = batches(&open, &form);
        let mut calls = Vec::new();
        for batch in &batches {
            calls.push(run.queued_step(at, "verdicts", batch, rule(writer, at, form.clone(), batch)));
        }
        // Every call is let finish, so that a resume repeats only those that failed.
        let outcomes: Vec<_> = stream::iter(calls).buffered(CALLS_AT_ONCE).collect().await;
        let (some_judged, mut new) = (outcomes.iter().any(Result::is_ok), Vec::<Judgement>::new());
        for outcome in outcomes {
            match outcome {
                Err(cause) if some_judged && (is_unusable(&cause) || is_over_budget(&cause)) => {
                    run.warn(at, ResearchFault::NotJudged { cause })
                }
                outcome => new.extend(outcome?),
            }
        }
        run.add_event(at, EventKind::Judged { count: new.len() as u32 });
        Ok(new)
    };
    if !open.is_empty() {
        judgements.extend(run.step("judgements", &open, judge_open).await?);
    }
    judgements.sort_by_key(|judgement| judgement.claim);
    Ok(judgements)
}

/// The verdicts that `earlier` has on those of `claims` with the same words and evidence.
pub(super) fn kept(claims: &[Claim], earlier: &[(&Claim, &Judgement)]) -> Vec<Judgement> {
    let same = |(index, claim): (u32, &Claim)| {
        let (_, judgement) =
            earlier.iter().find(|(old, _)| old.text == claim.text && old.evidence == claim.evidence)?;
        Some(Judgement { claim: index, ..(*judgement).clone() })
    };
    (0..).zip(claims).filter_map(same).collect()
}

pub(super) fn paired<'a>(
    claims: &'a [Claim],
    judgements: &'a [Judgement],
) -> Vec<(&'a Claim, &'a Judgement)> {
    judgements.iter().filter_map(|it| Some((claims.get(it.claim as usize)?, it))).collect()
}

/// The cited claims that are not `judged`, by index. What matters least comes last in each, where a cut takes it.
async fn statements(
    writer: &Writer<'_>,
    body: &str,
    claims: &[Claim],
    judged: &[Judgement],
) -> Result<Vec<(u32, String)>> {
    let is_open = |(index, claim): &(u32, &Claim)| {
        !claim.evidence.is_empty() && judged.binary_search_by_key(index, |it| it.claim).is_err()
    };
    let open: Vec<(u32, &Claim)> = (0..).zip(claims).filter(is_open).collect();
    let by_number: HashMap<u32, &SourcedEvidence> =
        writer.evidence.iter().map(|it| (it.evidence.number, it)).collect();
    let cited =
        |claim: &Claim| Vec::from_iter(claim.evidence.iter().filter_map(|it| by_number.get(it).copied()));
    let quotes =
        Vec::from_iter(open.iter().flat_map(|(_, claim)| cited(claim)).map(|it| it.evidence.clone()));
    let around = writer.run.context.store.read(move |db| evidence::surroundings(db, quotes)).await?;

    let (outline, line) = (Outline::of(body), |text: &str| prose::one_line(&without_markers(text)));
    let mut statements = Vec::new();
    for (index, claim) in open {
        let mut text = line(&claim.text);
        text.extend(prompts::evidence(&cited(claim)).into_iter().map(|part| part.text));
        let place = line(&outline.place(claim.range.start));
        // The sentence before it in its paragraph, unless that repeats a source which the provider refuses.
        let before = claims[..index as usize].last().filter(|it| {
            let is_beside = body.get(it.range.end..claim.range.start).is_some_and(|gap| !gap.contains('\n'));
            is_beside && !writer.cited_sources(&it.text).iter().any(|source| writer.run.is_left_out(*source))
        });
        if !place.is_empty() {
            text += &format!("In the report, under: {place}\n");
        }
        if let Some(before) = before {
            text += &format!("In the report, after: {}\n", prose::clip(&line(&before.text), LONGEST_LEAD));
        }
        for (number, (before, after)) in claim.evidence.iter().filter_map(|it| Some((it, around.get(it)?))) {
            if !(before.trim().is_empty() && after.trim().is_empty()) {
                text += &format!("Around {number}: {} ⟦the quote⟧ {}\n", line(before), line(after));
            }
        }
        statements.push((index, text.trim_end().to_owned()));
    }
    Ok(statements)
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
