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
    /// Whether a reminder's notification makes a sound.
    pub reminder_sound: bool,
}

impl Default for GeneralSettings {
    fn default() -> Self {
        Self {
            language: LanguageChoice::System,
            theme: Theme::System,
            // Without Alt it is a key of VS Code, and the quick entry key of Hermes Desktop.
            shortcut: "CmdOrCtrl+Alt+Shift+Space".into(),
            reminder_sound: true,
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

#[cfg(test)]
mod tests {
    use crate::{Desk, Options};

    /// The shortcut in force after opening a database of the first schema with these rows, or a new one.
    async fn shortcut_after(rows: Option<&str>) -> String {
        let folder = tempfile::tempdir().unwrap();
        if let Some(rows) = rows {
            let schema = include_str!("../../../../migrations/0001_base.sql");
            let header = "PRAGMA user_version = 1; PRAGMA application_id = 0x4844534B";
            let db = rusqlite::Connection::open(folder.path().join("hermes.db")).unwrap();
            db.execute_batch(&format!("{schema}; {header}; {rows}")).unwrap();
        }
        let options = Options { data_dir: Some(folder.path().into()), ..Options::default() };
        Desk::open(options).await.unwrap().config().settings().await.unwrap().general.shortcut
    }

    #[tokio::test]
    async fn only_a_new_user_gets_the_new_shortcut() {
        assert_eq!(shortcut_after(None).await, "CmdOrCtrl+Alt+Shift+Space");
        assert_eq!(shortcut_after(Some("")).await, "CmdOrCtrl+Shift+Space");
        for chosen in ["Alt+M", ""] {
            let row = format!(r#"INSERT INTO settings VALUES ('general.shortcut', '"{chosen}"')"#);
            assert_eq!(shortcut_after(Some(&row)).await, chosen);
        }
    }
}
