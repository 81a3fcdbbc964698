//! Which pull requests a batch would review, and roughly what that would cost.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Result,
    review::{InboxPull, Outcome, RepoName, Reviews, RunOptions, Section},
    services::openai::Usage,
};

/// Rough figures for a changed line with its context, a file's heading, and the instructions and answer.
const TOKENS_PER_LINE: u64 = 16;
const TOKENS_PER_FILE: u64 = 60;
const TOKENS_PER_REVIEW: u64 = 900;
/// The code around a change, in a repository that has enough of it to fill a call.
const TOKENS_OF_CONTEXT: u64 = 9_000;
const ANSWER_TOKENS: u64 = 400;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default)]
#[ts(export, export_to = "review/")]
pub struct BatchScope {
    /// Unset means those that the `review.cover_*` settings name.
    pub sections: Option<Vec<Section>>,
    /// One repository's open pull requests, in place of the inbox.
    pub repo: Option<RepoName>,
    /// Keeps code from forks away from the model, and so from the budget.
    pub forks_by_rules: bool,
}

/// Why a pull request is passed over. Worded by the locale key `reviewer.unneeded.NAME`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum Unneeded {
    Draft,
    Unchanged,
    Closed,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct PlannedPull {
    pub pull: InboxPull,
    pub skip: Option<Unneeded>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/", rename = "ReviewEstimate")]
pub struct Estimate {
    pub sections: Vec<Section>,
    pub pulls: Vec<PlannedPull>,
    /// `None` for rules only.
    pub model: Option<String>,
    /// From the sizes of the diffs. Skipped files, a small repository and `level: fast` make the real figure lower.
    pub tokens: u64,
    /// `None` where no price is known.
    pub cost: Option<f64>,
}

impl Reviews {
    /// From the inbox as it was last fetched; call `refresh` first for a current one.
    pub async fn estimate(&self, scope: &BatchScope, options: &RunOptions) -> Result<Estimate> {
        let (model, sections) = (self.model_for(options).await?, self.sections_of(scope).await?);
        let pulls = match &scope.repo {
            Some(repo) => {
                let (pulls, problems) = self.open_in(repo).await?;
                problems.into_iter().next().map_or(Ok(pulls), Err)?
            }
            None => covered(self.inbox().await?.pulls, &sections),
        };
        let plan = |pull: InboxPull| PlannedPull { skip: unneeded(&pull, model.is_some()), pull };
        let pulls: Vec<PlannedPull> = pulls.into_iter().map(plan).collect();

        let (limit, mut usage) = (self.context.settings().await?.review.token_limit, Usage::default());
        for PlannedPull { pull, .. } in
            pulls.iter().filter(|planned| planned.skip.is_none() && model.is_some())
        {
            let lines = u64::from(pull.facts.additions) + u64::from(pull.facts.deletions);
            let diff = lines * TOKENS_PER_LINE + u64::from(pull.facts.changed_files) * TOKENS_PER_FILE;
            usage.input_tokens += TOKENS_PER_REVIEW + (diff + diff / 2 + TOKENS_OF_CONTEXT).min(limit.into());
            usage.output_tokens += ANSWER_TOKENS;
        }
        Ok(Estimate {
            sections,
            pulls,
            tokens: usage.input_tokens + usage.output_tokens,
            cost: model.as_ref().and_then(|model| model.price(&usage)),
            model: model.map(|model| model.name().to_owned()),
        })
    }

    pub(super) async fn sections_of(&self, scope: &BatchScope) -> Result<Vec<Section>> {
        let settings = self.context.settings().await?.review;
        let chosen = [settings.cover_mine, settings.cover_requested, settings.cover_repositories];
        let usual = Section::ALL.into_iter().zip(chosen).filter_map(|(section, on)| on.then_some(section));
        Ok(match scope {
            BatchScope { repo: Some(_), .. } => Vec::new(),
            BatchScope { sections, .. } => sections.clone().unwrap_or_else(|| usual.collect()),
        })
    }
}

pub(super) fn covered(mut pulls: Vec<InboxPull>, sections: &[Section]) -> Vec<InboxPull> {
    pulls.retain(|pull| pull.sections.iter().any(|section| sections.contains(section)));
    pulls
}

/// A review stands if it is of this head, was complete, and had a model if there is one now.
pub(super) fn unneeded(pull: &InboxPull, with_model: bool) -> Option<Unneeded> {
    let stands = pull.review.as_ref().is_some_and(|review| {
        let needed_no_model = !with_model || matches!(review.outcome, Outcome::Disabled | Outcome::Empty);
        review.complete && !pull.new_commits && (needed_no_model || !review.rules_only)
    });
    match &pull.facts {
        facts if !facts.open => Some(Unneeded::Closed),
        facts if facts.draft => Some(Unneeded::Draft),
        _ => stands.then_some(Unneeded::Unchanged),
    }
}
