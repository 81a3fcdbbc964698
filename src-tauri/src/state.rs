//! What the shell remembers while windows come and go.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hermes_core::{Error, Language, Options, Result, Route, settings::GeneralSettings};
use tauri::{AppHandle, Manager, State};

use crate::{platform, shortcut::ShortcutProblem};

pub struct Shell {
    pub options: Options,
    /// Why the database could not be opened.
    pub failure: Option<Error>,
    /// How the restore ended, if this launch began with one.
    pub restored: Option<Result<()>>,
    changing: Mutex<Changing>,
}

pub struct Changing {
    pub general: GeneralSettings,
    /// A new window asks for this, since it loads after the click that opened it. None after a plain launch.
    pub route: Option<Route>,
    pub tray_created: bool,
    pub shortcut_problem: Option<ShortcutProblem>,
    /// Whether a window has told the user how the restore ended.
    pub restore_told: bool,
}

pub fn shell(app: &AppHandle) -> State<'_, Shell> {
    app.state()
}

impl Shell {
    pub fn new(
        options: Options,
        general: GeneralSettings,
        failure: Option<Error>,
        restored: Result<bool>,
    ) -> Self {
        let changing = Changing {
            general,
            route: None,
            tray_created: false,
            shortcut_problem: None,
            restore_told: false,
        };
        let restored = restored.map(|done| done.then_some(())).transpose();
        Self { options, failure, restored, changing: Mutex::new(changing) }
    }

    pub fn lock(&self) -> MutexGuard<'_, Changing> {
        self.changing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn language(&self) -> Language {
        self.lock().general.language()
    }

    pub fn replace_general(&self, general: GeneralSettings) -> GeneralSettings {
        std::mem::replace(&mut self.lock().general, general)
    }

    /// Whether the icon can be seen now. Creating one succeeds even where nothing shows it.
    pub fn has_tray(&self) -> bool {
        let created = self.lock().tray_created;
        created && platform::has_tray_host()
    }
}
