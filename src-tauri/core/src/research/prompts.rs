//! Fills in the prompt files. A line of three dashes divides each into its system and its user part.

use url::Url;

use super::{
    Source, citation::without_markers, prose, rows::sources::SourcedEvidence, run_config::RunConfig,
};
use crate::services::openai::{Prompt, clip_to_tokens, estimate_tokens, fill};

pub(super) const PLAN: &str = include_str!("../../prompts/research/plan.md");
pub(super) const PLAN_FOLLOW_UP: &str = include_str!("../../prompts/research/plan-follow-up.md");
pub(super) const QUOTES: &str = include_str!("../../prompts/research/quotes.md");
pub(super) const REPORT: &str = include_str!("../../prompts/research/report.md");
pub(super) const PREVIOUS: &str = include_str!("../../prompts/research/previous.md");
pub(super) const OUTLINE: &str = include_str!("../../prompts/research/outline.md");
pub(super) const UNCITED: &str = include_str!("../../prompts/research/uncited.md");
pub(super) const SECTION: &str = include_str!("../../prompts/research/section.md");
pub(super) const SECTION_SHORT: &str = include_str!("../../prompts/research/section-short.md");
pub(super) const JUDGE: &str = include_str!("../../prompts/research/judge.md");
pub(super) const CRITIQUE: &str = include_str!("../../prompts/research/critique.md");
pub(super) const REVISE: &str = include_str!("../../prompts/research/revise.md");
pub(super) const SETTLE: &str = include_str!("../../prompts/research/settle.md");
pub(super) const ASK: &str = include_str!("../../prompts/research/ask.md");
const RULES: &str = include_str!("../../prompts/research/rules.md");

/// A prompt being fitted to `room` tokens, which its answer must share.
#[derive(Clone)]
pub(super) struct Form {
    template: &'static str,
    values: Vec<(&'static str, String)>,
    room: usize,
    answer: usize,
}

impl Form {
    /// Keeps `answer` tokens free, or two fifths of the room if that is less.
    pub fn new(template: &'static str, config: &RunConfig, room: usize, answer: usize) -> Self {
        let goal = [config.goal.as_str(), &config.request].join("\n");
        let goal = if template.contains("{{request}}") { &config.goal } else { goal.trim_end() };
        let values = vec![
            ("today", config.today.to_string()),
            ("goal", clip_to_tokens(goal, room / 8).to_owned()),
            ("request", clip_to_tokens(&config.request, room / 8).to_owned()),
            ("language", config.language.name().to_owned()),
        ];
        Self { template, values, room, answer: answer.min(room * 2 / 5) }
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.values.retain(|(known, _)| *known != name);
        self.values.push((name, value.to_string()));
        self
    }

    pub fn answer_tokens(&self) -> usize {
        self.answer
    }

    /// The tokens left for what has not been filled in yet.
    pub fn free(&self) -> usize {
        let prompt = self.prompt();
        self.room
            .saturating_sub(self.answer + estimate_tokens(&prompt.system) + estimate_tokens(&prompt.user))
    }

    pub fn prompt(&self) -> Prompt {
        let template = self.template.replace("{{rules}}", RULES.trim_end());
        let (system, user) = template.split_once("\n---\n").unwrap_or(("", &template));
        let values: Vec<(&str, &str)> =
            self.values.iter().map(|(name, value)| (*name, value.as_str())).collect();
        Prompt {
            system: fill(system, &values),
            user: fill(user, &values).trim().to_owned(),
            max_tokens: self.answer as u32,
        }
    }
}

/// As much of a report as `tokens` hold.
pub(super) fn fitted_report(markdown: &str, tokens: usize) -> String {
    let characters = markdown.chars().count() * tokens / estimate_tokens(markdown).max(1);
    clip_to_tokens(&prose::compress(markdown, characters), tokens).to_owned()
}

/// What a model needs to weigh a source. Not its address, which the model would be tempted to write.
fn label(source: &Source) -> String {
    let host = Url::parse(&source.url).ok().and_then(|url| url.host_str().map(str::to_owned));
    let mut facts = vec![host.unwrap_or_else(|| "the reader's file".to_owned())];
    facts.extend(source.published.as_ref().map(|date| date.chars().take(10).collect()));
    facts.extend(source.snippet_only.then(|| "search snippet only".to_owned()));
    format!("Source: {} ({})", prose::clip(&without_markers(&source.title), 80), facts.join(", "))
}

/// One line `[n] text` for each, under a line that names the source wherever it changes.
pub(super) fn numbered<'a>(items: impl IntoIterator<Item = (u32, &'a Source, String)>) -> String {
    let (mut lines, mut last) = (String::new(), None);
    for (number, source, text) in items {
        if last.replace(source.id) != Some(source.id) {
            lines += &format!("\n{}\n", label(source));
        }
        lines += &format!("[{number}] {}\n", prose::one_line(&text));
    }
    lines.trim().to_owned()
}

/// What [`numbered`] spends on one item, at most.
pub(super) fn cost(source: &Source, text: &str) -> usize {
    estimate_tokens(text) + estimate_tokens(&label(source)) + 6
}

/// Those of `wanted`, most wanted first, that fit in `tokens`; in the order of their numbers.
pub(super) fn fitting<'a>(
    wanted: impl IntoIterator<Item = &'a SourcedEvidence>,
    mut tokens: usize,
) -> Vec<&'a SourcedEvidence> {
    let fits = |item: &&SourcedEvidence| {
        let left = tokens.checked_sub(cost(&item.source, &item.evidence.quote));
        left.inspect(|left| tokens = *left).is_some()
    };
    let mut chosen: Vec<&SourcedEvidence> = wanted.into_iter().filter(fits).collect();
    chosen.sort_by_key(|item| item.evidence.number);
    chosen
}

/// A page's own footnote marks are left out, or the model would copy them as citations.
pub(super) fn evidence(evidence: &[&SourcedEvidence]) -> String {
    numbered(evidence.iter().map(|it| (it.evidence.number, &it.source, without_markers(&it.evidence.quote))))
}
