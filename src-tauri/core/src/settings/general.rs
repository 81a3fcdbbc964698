//! Settings for the app as a whole.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "settings/")]
pub enum LanguageChoice {
    System,
    En,
    Zh,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "settings/")]
pub enum Theme {
    System,
    Dark,
    Light,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct GeneralSettings {
    pub language: LanguageChoice,
    pub theme: Theme,
    /// Opens the capture window from anywhere. Empty for none.
    pub shortcut: String,
}

impl Default for GeneralSettings {
    fn default() -> Self {
        Self {
            language: LanguageChoice::System,
            theme: Theme::System,
            shortcut: "CmdOrCtrl+Shift+Space".into(),
        }
    }
}

impl GeneralSettings {
    pub fn language(&self) -> Language {
        match self.language {
            LanguageChoice::System => Language::system(),
            LanguageChoice::En => Language::En,
            LanguageChoice::Zh => Language::Zh,
        }
    }
}
