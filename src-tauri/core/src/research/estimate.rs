//! What a run is likely to spend, worked out from the sizes of its documents and the model's window and prices.

use std::path::PathBuf;

use serde::Serialize;
use ts_rs::TS;

use super::{
    Depth, Engine, Phase, Research, TaskOptions,
    pipeline::QUICK_TOKENS,
    remote,
    run::{GATEWAY_WINDOW, MOST_ROOM},
    run_config::{self, RunConfig, is_address},
};
use crate::{
    Result,
    services::{Usage, documents, openai::Model},
};

/// The least and the most that are likely.
type Bounds = [u64; 2];

const TOKENS_OF_A_PAGE: Bounds = [600, 5000];
const QUESTIONS: Bounds = [3, 6];
/// Of a prompt's own words.
const INSTRUCTIONS: u64 = 700;
/// A cited sentence has about 40 tokens, and is judged with ten times as many of its quotes and their context.
const JUDGED_FOR_EACH_TOKEN: u64 = 10;

/// With no model, both are nothing.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
#[non_exhaustive]
pub struct Estimate {
    pub least: Usage,
    pub most: Usage,
}

/// Calls of one phase: how many, and the tokens in and out of each.
struct Calls(Phase, u64, u64, u64);

impl Research {
    /// What [`Research::start`] would spend. No document is read, and no model is asked for an answer.
    pub async fn estimate(&self, goal: &str, options: TaskOptions) -> Result<Estimate> {
        let measure = move || {
            let options = run_config::checked(options)?;
            let paths: Vec<PathBuf> =
                options.docs.iter().filter(|it| !is_address(it)).map(PathBuf::from).collect();
            Ok::<_, crate::Error>((options, documents::sizes(&paths)))
        };
        let (options, files) = tokio::task::spawn_blocking(measure).await??;
        self.estimate_of(&self.run_config(goal, "", &options).await?, &files).await
    }

    /// The same for uploads, each a name and a size. `options` may name only web pages.
    pub(crate) async fn estimate_new(
        &self,
        goal: &str,
        mut options: TaskOptions,
        uploads: &[(String, u64)],
    ) -> Result<Estimate> {
        options.docs = remote::web_addresses(options.docs)?;
        self.estimate_of(&self.run_config(goal, "", &options).await?, uploads).await
    }

    async fn estimate_of(&self, config: &RunConfig, files: &[(String, u64)]) -> Result<Estimate> {
        if config.digest {
            return Ok(Estimate { least: Usage::default(), most: Usage::default() });
        }
        let mut usages = [Usage::default(); 2];
        let window = match self.model_for(config, Phase::Draft).await? {
            Some(model) => model.window().await.min(MOST_ROOM),
            None => GATEWAY_WINDOW,
        };
        let own = |bound: usize| {
            let pages = config.docs.iter().filter(|it| is_address(it)).count() as u64;
            let of_files = files.iter().map(|(name, size)| documents::likely_tokens(name, *size)[bound]);
            of_files.fold(pages * TOKENS_OF_A_PAGE[bound], u64::saturating_add)
        };
        let own = [own(0), own(1)];
        for (bound, total) in usages.iter_mut().enumerate() {
            let mut is_priced = true;
            for Calls(phase, count, input, output) in calls(config, window as u64, own, bound) {
                let (input_tokens, output_tokens) = (count * input, count * output);
                let mut usage =
                    Usage { input_tokens, output_tokens, calls: count as u32, estimated: true, cost: None };
                usage.cost = self.model_for(config, phase).await?.and_then(|model| model.price(&usage));
                is_priced &= usage.cost.is_some();
                *total += usage;
            }
            // The price of some phases would pass for that of all.
            total.cost = total.cost.filter(|_| is_priced);
            keep_within(total, config.token_budget);
        }
        let [least, most] = usages;
        Ok(Estimate { least, most })
    }

    /// A gateway tells neither its model's window nor its price.
    async fn model_for(&self, config: &RunConfig, phase: Phase) -> Result<Option<Model>> {
        match config.engine {
            Engine::Direct => self.services.models.chat(config.model(phase)).await,
            Engine::Hermes => Ok(None),
        }
    }
}

/// The calls of a run at one of the two bounds. `own` is the tokens of the user's documents.
fn calls(config: &RunConfig, window: u64, own: Bounds, bound: usize) -> Vec<Calls> {
    let (pages, report, rounds): (Bounds, Bounds, Bounds) = match config.depth {
        Depth::Quick => ([6, 14], [300, 1500], [0, 0]),
        Depth::Standard => ([8, 45], [800, 4000], [1, 3]),
        Depth::Deep => ([8, 70], [1200, 6000], [1, 4]),
    };
    let sources =
        |at: usize| own[at].saturating_add(u64::from(config.search) * pages[at] * TOKENS_OF_A_PAGE[at]);
    let (room, report) = (window * 17 / 20, report[bound].min(window / 3));
    // Quick reads whole only what fits, so the least is what it takes if the sources turn out not to.
    let is_ranked = config.depth == Depth::Quick && sources(1 - bound) > room;
    let filled = if is_ranked { room.min(QUICK_TOKENS as u64) } else { room };
    // Our count of tokens errs high, so a prompt that it fills has fewer.
    let evidence = sources(bound).min([filled * 2 / 3, filled][bound]);
    let prompt = evidence + INSTRUCTIONS;
    if config.depth == Depth::Quick {
        return vec![Calls(Phase::Draft, 1, prompt, report)];
    }
    let passages = match config.engine {
        Engine::Hermes if config.search => 16_000,
        _ => sources(bound).min(7000).min(window / 3) + INSTRUCTIONS,
    };
    let answer = [200, 900][bound];
    let judged = report * JUDGED_FOR_EACH_TOKEN;
    let batches = judged.div_ceil((window / 2).min(5000));
    // At most, the report is also rewritten for what it called unknown, and repaired.
    let further = bound as u64;
    let mut calls = vec![
        Calls(Phase::Plan, 1, INSTRUCTIONS, answer),
        Calls(Phase::Research, QUESTIONS[bound] * rounds[bound], passages, answer),
        Calls(Phase::Draft, 1 + further, prompt, report),
        Calls(Phase::Draft, batches + 2 * further, judged / batches, answer),
    ];
    if config.depth == Depth::Deep {
        calls.extend([
            Calls(Phase::Critique, 1, prompt + report, answer),
            Calls(Phase::Research, 8 * 2 * further, passages, answer),
            Calls(Phase::Revise, 1, prompt + report, report),
            Calls(Phase::Revise, 1 + batches * further, judged / batches, answer),
        ]);
    }
    calls
}

fn keep_within(usage: &mut Usage, budget: Option<u32>) {
    let tokens = (usage.input_tokens + usage.output_tokens) as f64;
    let share = budget.map_or(1.0, |budget| (f64::from(budget) / tokens).min(1.0));
    usage.input_tokens = (usage.input_tokens as f64 * share) as u64;
    usage.output_tokens = (usage.output_tokens as f64 * share) as u64;
    usage.cost = usage.cost.map(|cost| cost * share);
}
