//! Settings for research runs. A task's own options override them, and a run freezes them when it starts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum Depth {
    /// Searches the goal itself and writes in one model call.
    Quick,
    /// Plan, Research and Draft.
    #[default]
    Standard,
    /// Also Critique and Revise, with the model judging each quote.
    Deep,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "settings/")]
pub enum EngineChoice {
    /// Hermes when a gateway is set and a model is not; otherwise direct.
    Auto,
    Direct,
    Hermes,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct ResearchSettings {
    pub depth: Depth,
    pub engine: EngineChoice,
    pub review_plan: bool,
    /// The language of reports, as a code or a name. Empty for that of each goal.
    pub language: String,
    /// Tokens that one version may spend; 0 for no limit.
    pub token_budget: u32,
    /// Whether new runs recall the findings of earlier ones.
    pub knowledge_base: bool,
    /// Whether a finished report's summary, or a failure, also goes to Feishu.
    pub notify_feishu: bool,
    /// Empty for the usual model, like the next four.
    pub plan_model: String,
    pub research_model: String,
    pub draft_model: String,
    pub critique_model: String,
    pub revise_model: String,
}

impl Default for ResearchSettings {
    fn default() -> Self {
        Self {
            depth: Depth::Standard,
            engine: EngineChoice::Auto,
            review_plan: false,
            language: String::new(),
            token_budget: 0,
            knowledge_base: true,
            notify_feishu: false,
            plan_model: String::new(),
            research_model: String::new(),
            draft_model: String::new(),
            critique_model: String::new(),
            revise_model: String::new(),
        }
    }
}

impl ResearchSettings {
    pub(super) fn validate(&self) -> crate::Result<()> {
        super::within("research.token_budget", self.token_budget, 0..=100_000_000)
    }
}
