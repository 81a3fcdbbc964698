//! Places in the window: where a notification leads, and what a memo may link to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Screen {
    Today,
    Memos,
    Research,
    Review,
    Settings,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export)]
pub struct Route {
    pub screen: Screen,
    /// What is open there: a memo's or a task's id, `OWNER/REPO#N`, or a settings page.
    pub item: Option<String>,
}

impl Route {
    pub fn screen(screen: Screen) -> Self {
        Self { screen, item: None }
    }

    pub fn item(screen: Screen, item: impl ToString) -> Self {
        Self { screen, item: Some(item.to_string()) }
    }
}

/// What a memo was made from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "to", rename_all = "snake_case")]
#[ts(export)]
pub enum Link {
    Report { id: i64 },
    Pull { repo: String, number: u32 },
}
