//! Plan: the model proposes sections and questions, code makes them usable, and the user may edit them.

use std::collections::HashSet;

use rusqlite::params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Writer, corpus::Corpus};
use crate::{
    Result,
    research::{
        EventKind, Phase, Plan, Question,
        fault::ResearchFault,
        prompts::{self, Form},
        prose,
        rows::{Json, json, timeline::PhaseBranch, versions::Version},
        run::Run,
        run_config::RunConfig,
    },
};

const LEAST: usize = 3;
const MOST_SECTIONS: usize = 7;
const MOST_QUESTIONS: usize = 6;
const LONGEST_LINE: usize = 300;
/// In characters. Above this, models begin to overlook the start of the previous report.
const LONGEST_PREVIOUS: usize = 6000;

#[derive(Serialize, Deserialize)]
pub(super) struct Planned {
    pub plan: Plan,
    /// Other names for the subject, to widen the search of the knowledge base.
    pub keywords: Vec<String>,
}

// The limits on length make a small model's answer end before its token cap.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Plan")]
struct Proposal<const LEAST_QUESTIONS: usize> {
    #[serde(default)]
    #[schemars(length(max = 100))]
    title: String,
    #[schemars(length(min = LEAST, max = MOST_SECTIONS), inner(length(max = 80)))]
    sections: Vec<String>,
    #[schemars(length(min = LEAST_QUESTIONS, max = MOST_QUESTIONS))]
    questions: Vec<ProposedQuestion>,
    #[serde(default)]
    #[schemars(length(max = 8), inner(length(max = 30)))]
    keywords: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct ProposedQuestion {
    #[schemars(length(max = 220))]
    question: String,
    #[serde(default)]
    #[schemars(length(max = 80))]
    query: String,
}

impl<const N: usize> From<Proposal<N>> for Planned {
    fn from(Proposal { title, mut sections, questions, keywords }: Proposal<N>) -> Self {
        // A weak model may number its sections instead of naming them.
        sections.retain(|heading| heading.contains(char::is_alphabetic) || heading.len() > 3);
        let questions = questions.into_iter().map(|it| Question { question: it.question, query: it.query });
        Self { plan: tidied(Plan { title, sections, questions: questions.collect() }), keywords }
    }
}

impl Planned {
    /// For Quick and the digest, which have no Plan phase.
    pub fn goal_itself(config: &RunConfig) -> Self {
        let asked = if config.request.is_empty() { &config.goal } else { &config.request };
        let question = Question { question: line(asked), query: line(&config.topic()) };
        Self { plan: Plan { questions: vec![question], ..Plan::default() }, keywords: Vec::new() }
    }
}

pub(in crate::research) fn plan_of_the_goal(config: &RunConfig) -> Plan {
    Planned::goal_itself(config).plan
}

pub(super) async fn make(run: &Run, corpus: &Corpus, previous: Option<&Version>) -> Result<Planned> {
    let version = run.version.id;
    let propose_and_save = async {
        let planned = propose(run, corpus, previous).await?;
        let (plan, pause) = (Json(planned.plan.clone()), run.config().review_plan);
        let sql = "UPDATE research_versions SET plan = ?2, awaiting_plan = ?3 WHERE id = ?1 AND plan IS NULL";
        run.journal.note(move |tx| Ok(tx.execute(sql, params![version.0, plan, pause]).map(drop)?));
        Ok(planned)
    };
    let mut planned = run.work(Phase::Plan, run.step("plan", run.config().topic(), propose_and_save)).await?;
    if run.config().review_plan {
        let review = async {
            run.add_event(Phase::Plan, EventKind::PlanAwaited);
            run.call_user("plan", "research.notice.plan").await?;
            let sql = "SELECT plan, awaiting_plan FROM research_versions WHERE id = ?1";
            let accepted = |row: &rusqlite::Row| match row.get("awaiting_plan")? {
                true => Ok(None),
                false => json(row, "plan").map(Some),
            };
            run.wait_for(move |db| Ok(db.query_row(sql, [version.0], accepted)?)).await
        };
        planned.plan = run.step("accepted plan", planned.plan.clone(), review).await?;
    }
    Ok(planned)
}

async fn propose(run: &Run, corpus: &Corpus, previous: Option<&Version>) -> Result<Planned> {
    let (at, config) = (PhaseBranch::from(Phase::Plan), run.config());
    let room = run.room(at).await?;
    let (mut planned, least_questions) = match previous {
        None => {
            let form = Form::new(prompts::PLAN, config, room, 2500);
            let documents = corpus.overview((form.free() / 3).min(1500));
            let proposal: Proposal<LEAST> = run.json(at, &form.with_parts("documents", documents)).await?;
            (Planned::from(proposal), LEAST)
        }
        Some(previous) => {
            let answered = previous.plan.as_ref().map_or(&[][..], |plan| &plan.questions);
            let most = match config.is_small_follow_up() {
                true => answered.len().max(LEAST) / 2,
                false => MOST_QUESTIONS,
            };
            let form = Form::new(prompts::PLAN_FOLLOW_UP, config, room, 2500).with("most", most);
            let report = prose::compress(previous.finished_body()?, LONGEST_PREVIOUS);
            let report = prompts::fitted_report(&report, form.free());
            let form = form.with_parts("previous", Writer::new(run).await?.parts(&report));
            let proposal: Proposal<0> = run.json(at, &form).await?;
            let mut planned = Planned::from(proposal);
            keep_to_the_gap(&mut planned.plan, answered, most, config);
            (planned, 0)
        }
    };
    if complete(&mut planned.plan, config, least_questions) {
        run.add_event(at, EventKind::PlanCompleted);
    }
    Ok(planned)
}

/// A model that only repeats old questions has seen a gap and failed to name it, so the request names it.
fn keep_to_the_gap(plan: &mut Plan, answered: &[Question], most: usize, config: &RunConfig) {
    let saw_a_gap = !plan.questions.is_empty();
    plan.questions.retain(|new| !answered.iter().any(|old| old.question.eq_ignore_ascii_case(&new.question)));
    plan.questions.truncate(most);
    if saw_a_gap && plan.questions.is_empty() {
        plan.questions = Planned::goal_itself(config).plan.questions;
    }
}

/// Brings a proposal within the limits, and says whether code had to add to it.
fn complete(plan: &mut Plan, config: &RunConfig, least_questions: usize) -> bool {
    let topic = prose::clip(&config.topic(), 120);
    let worded =
        |key: &str| config.language.locale().text(&format!("research.plan.{key}"), &[("topic", &topic)]);
    let lacking = plan.sections.len() < LEAST || plan.questions.len() < least_questions;
    let (sections, questions) = (plan.sections.len().max(LEAST), plan.questions.len().max(least_questions));
    plan.sections.extend(["findings", "details", "limits"].map(|key| worded(&format!("section.{key}"))));
    let spare = [topic.clone(), worded("question.figures"), worded("question.limits")];
    plan.questions.extend(spare.map(|question| Question { question, query: String::new() }));
    *plan = tidied(std::mem::take(plan));
    plan.sections.truncate(sections.min(MOST_SECTIONS));
    plan.questions.truncate(questions.min(MOST_QUESTIONS));
    if plan.title.is_empty() {
        plan.title = topic;
    }
    lacking
}

fn line(text: &str) -> String {
    prose::clip(prose::one_line(text).trim_start_matches(['#', ' ']), LONGEST_LINE)
}

/// Each entry on one line, without blanks and repeats.
fn tidied(plan: Plan) -> Plan {
    let is_new = |seen: &mut HashSet<String>, text: &str| {
        text.contains(char::is_alphanumeric) && seen.insert(text.to_lowercase())
    };
    let (mut headings, mut asked) = (HashSet::new(), HashSet::new());
    let question = |it: &Question| Question { question: line(&it.question), query: line(&it.query) };
    Plan {
        title: line(&plan.title),
        sections: plan.sections.iter().map(|it| line(it)).filter(|it| is_new(&mut headings, it)).collect(),
        questions: plan
            .questions
            .iter()
            .map(question)
            .filter(|it| is_new(&mut asked, &it.question))
            .collect(),
    }
}

/// A plan as the user edited it. It may be smaller than a model's, and a follow-up's may have no question.
pub(in crate::research) fn checked_plan(plan: Plan, is_follow_up: bool) -> Result<Plan> {
    let plan = tidied(plan);
    let questions = usize::from(!is_follow_up)..=MOST_QUESTIONS;
    if (1..=MOST_SECTIONS).contains(&plan.sections.len()) && questions.contains(&plan.questions.len()) {
        return Ok(plan);
    }
    Err(ResearchFault::BadPlan { sections: MOST_SECTIONS, questions: MOST_QUESTIONS }.into())
}
