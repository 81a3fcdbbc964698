//! The order in which the app comes up.

use std::time::Duration;

use hermes_core::{Desk, Error, Result, settings::GeneralSettings, store::Topic};
use tauri::{AppHandle, Emitter, Manager, async_runtime};

use crate::{
    arguments::Arguments,
    notifications, platform, serving, shortcut,
    state::{self, Shell},
    tray, windows,
};

/// A burst of writes becomes one refresh of the window.
const CHANGE_PAUSE: Duration = Duration::from_millis(40);
const RETRY_PAUSE: Duration = Duration::from_secs(2);
/// Making the tray holds up the page, so it waits for the first paint, which a covered window never has.
const TRAY_AT_LATEST: Duration = Duration::from_millis(1500);

/// Shows what a launch asks for, whether it is the first or one that was handed over.
pub fn show(app: &AppHandle, arguments: &Arguments) {
    let shell = state::shell(app);
    if arguments.capture && shell.failure.is_none() {
        windows::open_capture(app);
    } else if arguments.hidden && arguments.link.is_none() && shell.has_tray() && shell.restored.is_none() {
        windows::prepare_capture(app);
    } else {
        windows::open_main(app, arguments.link.clone());
    }
}

/// A database that cannot be opened still gets a window, which says why and offers the backups.
pub fn start(app: &AppHandle, arguments: &Arguments, restored: Result<bool>) -> tauri::Result<()> {
    let opened = async_runtime::block_on(async {
        let desk = Desk::open(arguments.options()).await?;
        Ok((desk.config().settings().await?.general, desk))
    });
    // The window that explains the failure is in the system's language and theme.
    let general = opened.as_ref().map(|(general, _)| general.clone()).unwrap_or_default();
    app.manage(Shell::new(arguments.options(), general, opened.as_ref().err().cloned(), restored));
    let Ok((_, desk)) = opened else {
        windows::open_main(app, None);
        return Ok(());
    };
    app.manage(desk.clone());

    if arguments.hidden || arguments.capture {
        tray::create(app);
        show(app, arguments);
    } else {
        windows::create_main_now(app, arguments.link.clone())?;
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
    let mut feed = loop {
        match desk.follow().await {
            Ok(feed) => break feed,
            Err(error) => wait_after(&error).await,
        }
    };
    serving::apply_or_log(&desk).await;
    tray::refresh(&app, &desk).await;
    loop {
        let changes = match feed.next().await {
            Ok(changes) => changes,
            Err(error) => {
                wait_after(&error).await;
                continue;
            }
        };
        if changes.iter().any(|change| change.topic == Topic::Settings) {
            match desk.config().settings().await {
                Ok(settings) => apply(&app, settings.general),
                Err(error) => tracing::warn!("the changed settings: {error}"),
            }
            serving::apply_or_log(&desk).await;
        }
        let _no_window_is_fine = app.emit("changes", &changes);
        if changes.iter().any(|change| matches!(change.topic, Topic::Settings | Topic::Memo)) {
            tray::refresh(&app, &desk).await;
        }
        tokio::time::sleep(CHANGE_PAUSE).await;
    }
}

fn apply(app: &AppHandle, general: GeneralSettings) {
    let before = state::shell(app).replace_general(general.clone());
    if before.shortcut != general.shortcut {
        shortcut::register(app);
    }
    if before.theme != general.theme {
        windows::apply_theme(app);
    }
}

async fn wait_after(error: &Error) {
    tracing::warn!("the change feed: {error}");
    tokio::time::sleep(RETRY_PAUSE).await;
}
