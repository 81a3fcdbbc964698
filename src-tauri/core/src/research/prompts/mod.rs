//! Fills in the prompt files. A line of three dashes divides each into its system and its user part.

mod passages;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub(super) use self::passages::{Line, Tally, evidence, fitting, numbered};
use super::{SourceId, prose, run_config::RunConfig};
use crate::services::openai::{Prompt, clip_to_tokens, estimate_tokens, fill};

pub(super) const PLAN: &str = include_str!("../../../prompts/research/plan.md");
pub(super) const PLAN_FOLLOW_UP: &str = include_str!("../../../prompts/research/plan-follow-up.md");
pub(super) const QUOTES: &str = include_str!("../../../prompts/research/quotes.md");
pub(super) const REPORT: &str = include_str!("../../../prompts/research/report.md");
pub(super) const PREVIOUS: &str = include_str!("../../../prompts/research/previous.md");
pub(super) const OUTLINE: &str = include_str!("../../../prompts/research/outline.md");
pub(super) const UNCITED: &str = include_str!("../../../prompts/research/uncited.md");
pub(super) const SECTION: &str = include_str!("../../../prompts/research/section.md");
pub(super) const SECTION_SHORT: &str = include_str!("../../../prompts/research/section-short.md");
pub(super) const JUDGE: &str = include_str!("../../../prompts/research/judge.md");
pub(super) const CRITIQUE: &str = include_str!("../../../prompts/research/critique.md");
pub(super) const REVISE: &str = include_str!("../../../prompts/research/revise.md");
pub(super) const SETTLE: &str = include_str!("../../../prompts/research/settle.md");
pub(super) const ASK: &str = include_str!("../../../prompts/research/ask.md");
pub(super) const PROBE: &str = include_str!("../../../prompts/research/probe.md");
pub(super) const UNKNOWN: &str = include_str!("../../../prompts/research/unknown.md");
pub(super) const REPAIR: &str = include_str!("../../../prompts/research/repair.md");
pub(super) const RERUN: &str = include_str!("../../../prompts/research/rerun.md");
pub(super) const DISAGREEMENTS: &str = include_str!("../../../prompts/research/disagreements.md");
const RULES: &str = include_str!("../../../prompts/research/rules.md");

/// A piece of a prompt, with the sources whose words it repeats. It is left out if one of them must be.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Part {
    pub sources: Vec<SourceId>,
    pub text: String,
}

impl Part {
    pub fn own(text: impl ToString) -> Self {
        Self { sources: Vec::new(), text: text.to_string() }
    }
}

/// A prompt being fitted to `room` tokens, which its answer must share.
#[derive(Clone)]
pub(super) struct Form {
    template: &'static str,
    values: Vec<(&'static str, Vec<Part>)>,
    /// The value without which the prompt is pointless.
    material: Option<&'static str>,
    room: usize,
    answer: usize,
}

impl Form {
    /// Keeps `answer` tokens free, or two fifths of the room if that is less.
    pub fn new(template: &'static str, config: &RunConfig, room: usize, answer: usize) -> Self {
        let goal = [config.goal.as_str(), &config.request].join("\n");
        let goal = if template.contains("{{request}}") { &config.goal } else { goal.trim_end() };
        Self { template, values: Vec::new(), material: None, room, answer: answer.min(room * 2 / 5) }
            .with("today", config.today)
            .with("goal", clip_to_tokens(goal, room / 8))
            .with("request", clip_to_tokens(&config.request, room / 8))
            .with("language", config.language.name())
    }

    pub fn with(self, name: &'static str, value: impl ToString) -> Self {
        self.with_parts(name, vec![Part::own(value)])
    }

    pub fn with_parts(mut self, name: &'static str, parts: Vec<Part>) -> Self {
        self.values.retain(|(known, _)| *known != name);
        self.values.push((name, parts));
        self
    }

    /// Parts of which at least one must be sent.
    pub fn with_material(self, name: &'static str, parts: Vec<Part>) -> Self {
        Self { material: Some(name), ..self.with_parts(name, parts) }
    }

    /// Each source that the prompt draws on, once.
    pub fn sources(&self) -> Vec<SourceId> {
        let parts = self.values.iter().flat_map(|(_, parts)| parts);
        parts.flat_map(|part| part.sources.iter().copied()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Whether there is material, and none of it comes from `allowed` sources alone.
    pub fn loses_its_material(&self, allowed: &[SourceId]) -> bool {
        let material = self.values.iter().find(|(name, _)| Some(*name) == self.material);
        material.is_some_and(|(_, parts)| !parts.is_empty() && within(parts, allowed).next().is_none())
    }

    pub fn answer_tokens(&self) -> usize {
        self.answer
    }

    /// The tokens left for what has not been filled in yet.
    pub fn free(&self) -> usize {
        let prompt = self.prompt(&self.sources());
        self.room
            .saturating_sub(self.answer + estimate_tokens(&prompt.system) + estimate_tokens(&prompt.user))
    }

    /// The prompt, without what comes from other sources than `allowed`.
    pub fn prompt(&self, allowed: &[SourceId]) -> Prompt {
        let template = self.template.replace("{{rules}}", RULES.trim_end());
        let (system, user) = template.split_once("\n---\n").unwrap_or(("", &template));
        let text = |parts: &[Part]| within(parts, allowed).map(|part| part.text.as_str()).collect::<String>();
        let texts: Vec<(&str, String)> =
            self.values.iter().map(|(name, parts)| (*name, text(parts))).collect();
        let values: Vec<(&str, &str)> = texts.iter().map(|(name, text)| (*name, text.trim())).collect();
        Prompt {
            system: fill(system, &values),
            user: fill(user, &values).trim().to_owned(),
            max_tokens: self.answer as u32,
        }
    }
}

fn within<'a>(parts: &'a [Part], allowed: &[SourceId]) -> impl Iterator<Item = &'a Part> {
    parts.iter().filter(|part| part.sources.iter().all(|source| allowed.contains(source)))
}

/// `parts` between an opening and a closing tag, or nothing if there are none.
pub(super) fn tagged(tag: &str, mut parts: Vec<Part>) -> Vec<Part> {
    if !parts.is_empty() {
        parts.insert(0, Part::own(format!("<{tag}>\n")));
        parts.push(Part::own(format!("</{tag}>")));
    }
    parts
}

/// As many of the first `parts` as `tokens` hold.
pub(super) fn first_within(parts: impl Iterator<Item = Part>, mut tokens: usize) -> Vec<Part> {
    let fits = |part: &Part| {
        tokens.checked_sub(estimate_tokens(&part.text)).inspect(|left| tokens = *left).is_some()
    };
    parts.take_while(fits).collect()
}

/// As much of a report as `tokens` hold.
pub(super) fn fitted_report(markdown: &str, tokens: usize) -> String {
    let characters = markdown.chars().count() * tokens / estimate_tokens(markdown).max(1);
    clip_to_tokens(&prose::compress(markdown, characters), tokens).to_owned()
}
