//! Critique: code checks the citations, the model judges the quotes, and then it reads the draft as an editor.

use rusqlite::params;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Writer, judge};
use crate::{
    Language, Result,
    research::{
        Critic, CritiquePoint, Judgement, Phase, Verdict,
        citation::{Claim, ClaimState, figures_of},
        prompts::{self, Form},
        prose,
        rows::{Json, timeline::PhaseBranch},
        run::{Run, Written},
    },
    services::openai::clip_to_tokens,
};

const PHASE: PhaseBranch = PhaseBranch { phase: Some(Phase::Critique), branch: 0 };
pub(super) const MOST_FAULTS: usize = 20;
/// Of the answer's tokens, by which a small model is asked for fewer faults.
const TOKENS_PER_FAULT: usize = 200;
/// Beyond this many the list stops being read. The revised report is checked in full again anyway.
const MOST_FAILURES: usize = 40;

#[derive(Deserialize, JsonSchema)]
struct Critique {
    #[schemars(length(min = 1, max = MOST_FAULTS))]
    points: Vec<Objection>,
}

#[derive(Deserialize, JsonSchema)]
struct Objection {
    #[schemars(length(max = 400))]
    problem: String,
    #[serde(default)]
    #[schemars(length(max = 100))]
    passage: String,
    #[serde(default)]
    #[schemars(length(max = 80))]
    query: String,
}

/// Fills in the judgements and the critique of a draft.
pub(super) async fn review(run: &Run, draft: &mut Written) -> Result<()> {
    let writer = Writer::new(run).await?;
    // Saved, because Revise adds evidence, which could give a false marker a meaning when the run is resumed.
    let claims = run.step("claims", &draft.body, writer.check(&draft.body)).await?;
    let judgements = judge(&writer, PHASE, &draft.body, &claims, &[]).await?;
    draft.critique = failures(&claims, &judgements, run.config().language.locale());
    draft.critique.truncate(MOST_FAILURES);
    draft.judgements = Some(judgements);

    let faults = run.step("critique", &draft.body, edit(&writer, draft)).await?;
    draft.critique.splice(0..0, faults);
    let (version, points) = (run.version.id, Json(draft.critique.clone()));
    let sql = "UPDATE research_versions SET critique = ?2 WHERE id = ?1";
    run.journal.note(move |tx| Ok(tx.execute(sql, params![version.0, points]).map(drop)?));
    Ok(())
}

/// A point for each claim that fails code's check, states a figure without a source, or that the model doubts.
pub(super) fn failures(claims: &[Claim], judgements: &[Judgement], language: Language) -> Vec<CritiquePoint> {
    let failure = |(index, claim): (u32, &Claim)| {
        let doubt = judgements.iter().find(|it| it.claim == index && it.verdict != Verdict::Supported);
        let (critic, problem) = if claim.check.is_failure() {
            let missing: Vec<String> =
                claim.missing.iter().map(|missing| missing.message(language)).collect();
            (Critic::Check, missing.join(" "))
        } else if claim.check == ClaimState::Uncited && !figures_of(&claim.text).is_empty() {
            (Critic::Check, language.text("research.critique.uncited", &[]))
        } else {
            let problem = language.text("research.critique.doubted", &[("reason", &doubt?.reason)]);
            (Critic::Judge, problem.trim().to_owned())
        };
        Some(point(critic, problem, claim.text.clone(), String::new()))
    };
    (0..).zip(claims).filter_map(failure).collect()
}

fn point(critic: Critic, problem: String, passage: String, query: String) -> CritiquePoint {
    CritiquePoint { critic, problem, passage, query, outcome: None, note: String::new() }
}

/// The points as a numbered list for a prompt.
pub(super) fn list<'a>(points: impl IntoIterator<Item = &'a CritiquePoint>) -> String {
    let line = |(number, point): (u32, &CritiquePoint)| match point.passage.as_str() {
        "" => format!("Point {number}: {}", point.problem),
        passage => format!("Point {number}: {} At: {passage}", point.problem),
    };
    (1..).zip(points).map(line).collect::<Vec<_>>().join("\n")
}

async fn edit(writer: &Writer<'_>, draft: &Written) -> Result<Vec<CritiquePoint>> {
    let run = writer.run;
    let form =
        Form::new(prompts::CRITIQUE, run.config(), run.room(PHASE).await?, MOST_FAULTS * TOKENS_PER_FAULT);
    let most = (form.answer_tokens() / TOKENS_PER_FAULT).max(3);
    let form = form.with("most", most);
    let failures = clip_to_tokens(&list(&draft.critique), form.free() / 6).to_owned();
    let form = form.with_parts("failures", writer.parts(&failures));
    let text = prompts::fitted_report(&draft.body, form.free() * 4 / 5);
    let form = form.with_parts("draft", writer.parts(&text));
    let evidence = prompts::evidence(&prompts::fitting(writer.evenly(), form.free()));
    let Critique { points } = run.json(PHASE, &form.with_parts("evidence", evidence)).await?;

    let line = |text: &str, limit| prose::clip(&prose::one_line(text), limit);
    let mut faults: Vec<CritiquePoint> = Vec::new();
    for Objection { problem, passage, query } in points {
        let problem = line(&problem, 800);
        if !problem.is_empty() && faults.len() < MOST_FAULTS && faults.iter().all(|it| it.problem != problem)
        {
            faults.push(point(Critic::Editor, problem, line(&passage, 300), line(&query, 200)));
        }
    }
    Ok(faults)
}
