//! The desktop shell: windows, tray, shortcut, notifications and commands. What they do is in the core.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod arguments;
mod commands;
mod launch;
mod link;
mod notifications;
mod platform;
mod reminders;
mod serving;
mod shortcut;
mod state;
mod tray;
mod windows;

use arguments::Arguments;
use clap::Parser;
use hermes_core::Language;
use tauri::RunEvent;
use tauri_plugin_window_state::StateFlags;

fn main() {
    hermes_core::services::serve_child_process();
    let arguments = Arguments::parse();
    platform::prepare_process();
    if !platform::has_display() {
        eprintln!("{}", Language::system().text("launch.no_display", &[]));
        std::process::exit(2);
    }

    // A restarted app waits here for its old self to end, which it must before it counts as a second launch.
    let restored = arguments.options().folder().and_then(|folder| folder.finish_staged_restore());
    let window_state = tauri_plugin_window_state::Builder::new()
        .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED)
        .with_denylist(&[windows::CAPTURE]);

    tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, arguments, _| {
            // The second launch has checked them. A later release may know more, and then the window opens.
            launch::show(app, &Arguments::try_parse_from(arguments).unwrap_or_default());
        }))
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_opener::Builder::new().open_js_links_on_click(false).build())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_autostart::Builder::new().arg("--hidden").build())
        .plugin(window_state.build())
        .invoke_handler(commands::handle)
        .on_window_event(windows::on_event)
        .setup(move |app| Ok(launch::start(app.handle(), &arguments, restored)?))
        .build(tauri::generate_context!())
        .expect("the window system could not be started")
        .run(|app, event| match event {
            // With no window left, the app lives on in the tray.
            RunEvent::ExitRequested { code: None, api, .. } if state::shell(app).has_tray() => {
                api.prevent_exit()
            }
            #[cfg(target_os = "macos")]
            RunEvent::Reopen { .. } => windows::open_main(app, None),
            _ => {}
        });
}
