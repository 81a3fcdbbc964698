//! Revise: researches what the critique found lacking, rewrites, and settles how each point has ended.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Writer, branches,
    corpus::Corpus,
    critique::{self, MOST_FAULTS},
    draft::LONGEST_ANSWER,
    judge, repair, unknowns,
};
use crate::{
    Result,
    research::{
        Critic, CritiquePoint, Outcome, Phase, Question,
        citation::{Claim, find_quote, without_markers},
        passages::{Words, best_first},
        prompts::{self, Form},
        prose,
        rows::timeline::PhaseBranch,
        run::{Run, Shown, Written},
    },
    services::openai::{clip_to_tokens, estimate_tokens},
};

const PHASE: PhaseBranch = PhaseBranch { phase: Some(Phase::Revise), branch: 0 };

/// The share of its words by which a faulted sentence is known again after the rewrite.
const SAME_SENTENCE: f32 = 0.6;

#[derive(Deserialize, JsonSchema)]
struct Settlement {
    #[schemars(length(min = 1, max = MOST_FAULTS))]
    points: Vec<Settled>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Settled {
    #[schemars(range(min = 1, max = MOST_FAULTS))]
    point: usize,
    resolved: bool,
    #[serde(default)]
    #[schemars(length(max = 200))]
    note: String,
}

/// Leaves `written` whole at every step, so that a spent budget can end the run at any of them.
pub(super) async fn revise(run: &Run, corpus: &Corpus, written: &mut Written) -> Result<()> {
    if written.critique.is_empty() {
        return Ok(());
    }
    let lacking = written.critique.iter().filter(|point| !point.query.is_empty());
    let questions: Vec<Question> = lacking
        .map(|point| Question { question: point.problem.clone(), query: point.query.clone() })
        .collect();
    let found = branches::research(run, corpus, Phase::Revise, &questions).await?;

    let writer = Writer::new(run).await?;
    let revised = run.step("revision", &written.body, rewrite(&writer, Phase::Revise, written)).await?;
    writer.show(&revised);
    let draft = std::mem::replace(&mut written.body, revised);
    let draft_judgements = written.judgements.take().unwrap_or_default();
    unknowns::look_up(run, corpus, Phase::Revise, written).await?;
    let writer = Writer::new(run).await?;

    let (draft_claims, claims) = (writer.check(&draft).await?, writer.check(&written.body).await?);
    let earlier = judge::paired(&draft_claims, &draft_judgements);
    let editors: Vec<&CritiquePoint> =
        written.critique.iter().filter(|it| it.critic == Critic::Editor).collect();
    let settling = async {
        match editors.is_empty() || draft == written.body {
            true => Ok(Vec::new()),
            false => run.step("settlement", &written.body, settle(&writer, &written.body, &editors)).await,
        }
    };
    let (judgements, settled) =
        tokio::join!(judge(&writer, PHASE, &written.body, &claims, &earlier), settling);
    let (judgements, settled) = (judgements?, settled?);

    let remaining = critique::failures(&claims, &judgements, run.config().language.locale());
    // The editor's points come first, so their numbers are their places.
    for (number, point) in (1..).zip(&mut written.critique) {
        let resolved = if point.critic == Critic::Editor {
            let settled = settled.iter().find(|settled| settled.point == number);
            point.note = settled.map(|it| prose::clip(it.note.trim(), 400)).unwrap_or_default();
            settled.is_some_and(|settled| settled.resolved)
        } else {
            !still_fails(point, &remaining, &claims)
        };
        let researched =
            questions.iter().zip(&found).any(|(it, quotes)| it.question == point.problem && *quotes > 0);
        point.outcome = Some(match (resolved, researched) {
            (false, _) => Outcome::Unresolved,
            (true, false) => Outcome::Fixed,
            (true, true) => Outcome::Researched,
        });
    }
    written.judgements = Some(judgements);

    // The rewrite was the one repair of the draft's sentences. Those that it brought in get theirs now.
    let faulted = written.critique.iter().filter(|point| point.critic != Critic::Editor);
    let faulted: Vec<Words> = faulted.map(|point| Words::of(&without_markers(&point.passage))).collect();
    let was_faulted = |claim: &Claim| {
        let words = Words::of(&claim.text);
        faulted.iter().any(|earlier| earlier.share_in(&words) >= SAME_SENTENCE)
    };
    let sent_back: Vec<bool> = claims.iter().map(was_faulted).collect();
    repair::repair(&writer, PHASE, written, &claims, &sent_back).await
}

pub(super) fn leave_unresolved(points: &mut [CritiquePoint]) {
    points.iter_mut().for_each(|point| point.outcome = Some(Outcome::Unresolved));
}

/// Whether the faulted sentence, or one much like it, fails again or has merely lost its citation.
fn still_fails(point: &CritiquePoint, remaining: &[CritiquePoint], claims: &[Claim]) -> bool {
    let faulted = without_markers(&point.passage);
    let words = Words::of(&faulted);
    remaining.iter().any(|other| words.share_in(&Words::of(&other.passage)) >= SAME_SENTENCE)
        || claims.iter().any(|claim| claim.evidence.is_empty() && claim.text == faulted)
}

pub(super) async fn rewrite(writer: &Writer<'_>, phase: Phase, draft: &Written) -> Result<String> {
    let (run, at) = (writer.run, phase.into());
    // The draft, its evidence and the new text must fit together.
    if run.window(at).await? >= estimate_tokens(&draft.body) * 4 + 2500 {
        return rewrite_part(writer, at, "", &draft.body, &draft.critique.iter().collect::<Vec<_>>()).await;
    }
    let sections = prose::sections(&draft.body);
    let homes: Vec<usize> = draft.critique.iter().map(|point| home(point, &sections)).collect();
    let mut report = String::new();
    for (index, (heading, text)) in sections.iter().enumerate() {
        report += &format!("{heading}\n\n");
        let points: Vec<_> =
            draft.critique.iter().zip(&homes).filter(|(_, home)| **home == index).map(|it| it.0).collect();
        // A section that cannot be shown whole would come back shorter; its points stay unresolved.
        let fits = estimate_tokens(text) * 4 < run.window(at).await?;
        let revised = match points.is_empty() || text.is_empty() || !fits {
            true => (*text).to_owned(),
            false => {
                let rewriting = rewrite_part(writer, at, &report, text, &points);
                prose::under_a_heading(&run.step("revised section", (index, text), rewriting).await?)
            }
        };
        if !revised.is_empty() {
            report += &format!("{revised}\n\n");
        }
    }
    Ok(report.trim().to_owned())
}

/// The section that holds a point's passage, or else has most of its words.
fn home(point: &CritiquePoint, sections: &[(&str, &str)]) -> usize {
    let words = Words::of(&format!("{} {}", point.passage, point.problem));
    let nearness = |(heading, text): &(&str, &str)| match find_quote(text, &point.passage) {
        _ if text.is_empty() => -1.0,
        Some(_) => 2.0,
        None => words.share_in(&Words::of(&format!("{heading} {text}"))),
    };
    let scores: Vec<f32> = sections.iter().map(nearness).collect();
    best_first(&scores).first().copied().unwrap_or_default()
}

async fn rewrite_part(
    writer: &Writer<'_>,
    at: PhaseBranch,
    before: &str,
    text: &str,
    points: &[&CritiquePoint],
) -> Result<String> {
    let run = writer.run;
    let answer = (estimate_tokens(text) * 2 + 2000).min(LONGEST_ANSWER);
    let form = Form::new(prompts::REVISE, run.config(), run.room(at).await?, answer)
        .with_parts("draft", writer.parts(text));
    let points = critique::list(points.iter().copied());
    let listed = writer.parts(clip_to_tokens(&points, (form.free() / 3).max(100)));
    let form = form.with_parts("points", listed);
    let evidence = prompts::evidence(&prompts::fitting(writer.nearest(&points, text), form.free()));
    writer.show(before);
    writer.write(at, &form.with_material("evidence", evidence), Shown::Live).await
}

async fn settle(writer: &Writer<'_>, report: &str, points: &[&CritiquePoint]) -> Result<Vec<Settled>> {
    let run = writer.run;
    let form = Form::new(prompts::SETTLE, run.config(), run.room(PHASE).await?, 2500);
    let points = clip_to_tokens(&critique::list(points.iter().copied()), form.free() / 2).to_owned();
    let form = form.with_parts("points", writer.parts(&points));
    let report = prompts::fitted_report(report, form.free());
    Ok(run.json::<Settlement>(PHASE, &form.with_parts("report", writer.parts(&report))).await?.points)
}
