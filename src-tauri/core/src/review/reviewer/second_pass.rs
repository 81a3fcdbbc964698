//! Has the model try to refute findings, with all that the first pass saw before it.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::{
    claim::or_default,
    conversation::{Answer, Conversation, LOOKUPS_AT_ONCE, Question, Seen, is_misshapen},
};
use crate::{
    Result,
    review::{Problem, Stage},
    services::openai::{clip_to_tokens, estimate_tokens, fill},
    text::one_line,
};

const REFUTE: &str = include_str!("../../../prompts/review_refute.md");
/// The occasion of checking whether earlier findings are fixed.
pub(super) const RECHECK: &str = include_str!("../../../prompts/review_recheck.md");
const MOST_CLAIMS: usize = 8;
const QUOTED_TOKENS: usize = 200;
const ANSWER_TOKENS: u32 = 250;
const ANSWER_TOKENS_PER_CLAIM: u32 = 200;
const LONGEST_REASON: usize = 600;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub(super) enum Verdict {
    Stands,
    Refuted,
    #[default]
    Unsure,
}

// These have no doc comments, since those would be sent with the schema.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Ruling {
    #[serde(default, deserialize_with = "or_default")]
    #[schemars(with = "String", length(max = 300))]
    pub reason: String,
    #[serde(default, deserialize_with = "verdict")]
    #[schemars(with = "Verdict")]
    pub verdict: Verdict,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct One {
    #[serde(flatten)]
    ruling: Ruling,
    #[serde(default, deserialize_with = "or_default")]
    #[schemars(with = "Vec<String>", length(max = LOOKUPS_AT_ONCE), inner(length(max = 150)))]
    lookup: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Several {
    #[serde(default, deserialize_with = "rulings")]
    #[schemars(with = "Vec<Ruling>", length(max = MOST_CLAIMS))]
    verdicts: Vec<Ruling>,
    #[serde(default, deserialize_with = "or_default")]
    #[schemars(with = "Vec<String>", length(max = LOOKUPS_AT_ONCE), inner(length(max = 150)))]
    lookup: Vec<String>,
}

impl Answer for One {
    fn lookups(&self) -> &[String] {
        &self.lookup
    }
}

impl Answer for Several {
    const HAS_SIMPLER: bool = true;

    fn lookups(&self) -> &[String] {
        &self.lookup
    }
}

fn verdict_in(word: &Value) -> Verdict {
    serde_json::from_value(word.as_str().unwrap_or_default().trim().to_lowercase().into()).unwrap_or_default()
}

/// Any other word is doubt.
fn verdict<'de, D: Deserializer<'de>>(from: D) -> Result<Verdict, D::Error> {
    Ok(verdict_in(&Value::deserialize(from)?))
}

/// Each may be a bare verdict.
fn rulings<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Ruling>, D::Error> {
    let ruling = |item: &Value| Ruling {
        reason: item["reason"].as_str().unwrap_or_default().to_owned(),
        verdict: verdict_in(item.get("verdict").unwrap_or(item)),
    };
    Ok(Vec::<Value>::deserialize(from)?.iter().map(ruling).collect())
}

impl Conversation<'_> {
    /// Adds a ruling for each of `problems` to `rulings`, in order. After a failure the rest have none.
    pub async fn check(
        &self,
        seen: &mut Seen,
        problems: &[Problem],
        occasion: &str,
        rulings: &mut Vec<Ruling>,
    ) -> Result<()> {
        let task = fill(REFUTE, &[("occasion", occasion.trim())]);
        // The claims and the verdicts share the room that the first pass had for its answer.
        let half = self.instructions.answer_tokens / 2;
        let mut rest = problems;
        while !rest.is_empty() {
            let fits = |count: &usize| estimate_tokens(&claims(&rest[..*count])) <= half as usize;
            let most = if self.instructions.is_small { 1 } else { MOST_CLAIMS.min(rest.len()) };
            let count = (2..=most).take_while(fits).last().unwrap_or(1);
            let (now, later) = rest.split_at(count);
            rest = later;

            if count > 1 {
                let max_tokens = (ANSWER_TOKENS + ANSWER_TOKENS_PER_CLAIM * count as u32).min(half);
                let subject = claims(now);
                let question =
                    Question { subject: &subject, task: &task, stage: Stage::Checking, max_tokens };
                match self.ask::<Several>(seen, &question).await {
                    Ok(answer) if answer.verdicts.len() >= count => {
                        rulings.extend(answer.verdicts.into_iter().take(count).map(Ruling::tidied));
                        continue;
                    }
                    Err(error) if !is_misshapen(&error) => return Err(error),
                    // With one missing, nobody knows which claim each verdict is for.
                    _ => {}
                }
            }
            for problem in now {
                let max_tokens = (ANSWER_TOKENS + ANSWER_TOKENS_PER_CLAIM).min(half);
                let subject = claims(std::slice::from_ref(problem));
                let question =
                    Question { subject: &subject, task: &task, stage: Stage::Checking, max_tokens };
                rulings.push(self.ask::<One>(seen, &question).await?.ruling.tidied());
            }
        }
        Ok(())
    }
}

impl Ruling {
    fn tidied(self) -> Self {
        Self { reason: one_line(&self.reason).chars().take(LONGEST_REASON).collect(), ..self }
    }
}

fn claims(problems: &[Problem]) -> String {
    let claim = |(number, Problem { rule, path, line, code, message, .. }): (usize, &Problem)| {
        let quoted = clip_to_tokens(code, QUOTED_TOKENS);
        format!("\nClaim {number} ({rule}), at {path}:{line}, about:\n{quoted}\n{message}\n")
    };
    (1..).zip(problems).map(claim).collect()
}
