//! What the command line asks for, and the order in which the app comes up.

use std::{path::PathBuf, time::Duration};

use hermes_core::{Desk, Options, Result, store::Topic};
use tauri::{AppHandle, Emitter, Manager, async_runtime};

use crate::{
    notifications, platform, shortcut,
    state::{self, Shell},
    tray, windows,
};

const USAGE: &str = "Usage: hermes-desk [--capture | --hidden] [--data-dir DIR]

  --capture       Open the capture window, in the running app if there is one
  --hidden        Start in the tray
  --data-dir DIR  The folder for the database, backups and logs";

/// A burst of writes becomes one refresh of the window.
const CHANGE_PAUSE: Duration = Duration::from_millis(40);
/// Making the tray holds up the page, so it waits for the first paint, which a covered window never has.
const TRAY_AT_LATEST: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct Launch {
    capture: bool,
    hidden: bool,
    data_dir: Option<PathBuf>,
}

impl Launch {
    /// Exits on `--help`, `--version` or a mistake.
    pub fn from_command_line() -> Self {
        let arguments = std::env::args_os().map(|argument| argument.to_string_lossy().into_owned()).collect();
        Self::from_arguments(arguments).unwrap_or_else(|other| {
            match other.as_str() {
                "--help" | "-h" => println!("{USAGE}"),
                "--version" | "-V" => println!("hermes-desk {}", env!("CARGO_PKG_VERSION")),
                _ => {
                    eprintln!("error: cannot use the argument {other:?}\n\n{USAGE}");
                    std::process::exit(2);
                }
            }
            std::process::exit(0)
        })
    }

    /// The error is the first argument that does not describe a launch.
    pub fn from_arguments(arguments: Vec<String>) -> Result<Self, String> {
        let mut launch = Self::default();
        let mut arguments = arguments.into_iter().skip(1);
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--capture" => launch.capture = true,
                "--hidden" => launch.hidden = true,
                "--data-dir" => launch.data_dir = Some(arguments.next().ok_or(argument)?.into()),
                _ => return Err(argument),
            }
        }
        Ok(launch)
    }

    pub fn options(&self) -> Options {
        Options::from_environment(self.data_dir.clone())
    }

    pub fn show(&self, app: &AppHandle) {
        let shell = state::shell(app);
        if self.capture && shell.failure.is_none() {
            windows::open_capture(app);
        } else if self.hidden && shell.has_tray() && shell.restored.is_none() {
            windows::prepare_capture(app);
        } else {
            windows::open_main(app, None);
        }
    }
}

/// A database that cannot be opened still gets a window, which says why and offers the backups.
pub fn start(app: &AppHandle, launch: &Launch, restored: Result<bool>) -> tauri::Result<()> {
    let opened = async_runtime::block_on(async {
        let desk = Desk::open(launch.options()).await?;
        Ok((desk.config().settings().await?.general, desk))
    });
    let general = opened.as_ref().map(|(general, _)| general.clone()).unwrap_or_default();
    app.manage(Shell::new(launch.options(), general, opened.as_ref().err().cloned(), restored));
    let Ok((_, desk)) = opened else {
        windows::open_main(app, None);
        return Ok(());
    };
    app.manage(desk.clone());

    if launch.hidden || launch.capture {
        tray::create(app);
        launch.show(app);
    } else {
        windows::create_main_now(app)?;
        let app = app.clone();
        async_runtime::spawn(async move {
            tokio::time::sleep(TRAY_AT_LATEST).await;
            tray::create_soon(&app);
        });
    }
    shortcut::start(app);
    platform::stay_punctual();

    let (notifier, app) = (notifications::start(app), app.clone());
    async_runtime::spawn(follow_changes(app, desk.clone()));
    async_runtime::spawn(async move {
        if let Err(error) = desk.start_background(notifier).await {
            tracing::error!("background work: {error}");
        }
    });
    Ok(())
}

/// Carries the change feed to the windows, the tray and the shortcut.
async fn follow_changes(app: AppHandle, desk: Desk) {
    let Ok(mut feed) = desk.follow().await else { return };
    tray::refresh(&app, &desk).await;
    loop {
        let Ok(changes) = feed.next().await else {
            tokio::time::sleep(Duration::from_secs(2)).await;
            continue;
        };
        if changes.iter().any(|change| change.topic == Topic::Settings)
            && let Ok(settings) = desk.config().settings().await
        {
            let before = state::shell(&app).replace_general(settings.general.clone());
            if before.shortcut != settings.general.shortcut {
                shortcut::register(&app);
            }
            if before.theme != settings.general.theme {
                windows::apply_theme(&app);
            }
        }
        let _no_window_is_fine = app.emit("changes", &changes);
        if changes.iter().any(|change| matches!(change.topic, Topic::Settings | Topic::Memo)) {
            tray::refresh(&app, &desk).await;
        }
        tokio::time::sleep(CHANGE_PAUSE).await;
    }
}
