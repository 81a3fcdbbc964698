//! The yardstick: an empty Tauri window of the same size, with no plugin and no tray.

/// Writes the line that the app logs at the same point.
#[tauri::command]
fn app_ready() {
    let logs = std::path::PathBuf::from(std::env::var_os("HDESK_DATA_DIR").unwrap()).join("logs");
    std::fs::create_dir_all(&logs).unwrap();
    std::fs::write(logs.join("blank.log"), crate::window::MAIN_READY).unwrap();
}

pub fn run() {
    let context = tauri::generate_context!("tests/speed/blank/tauri.conf.json");
    tauri::Builder::default().invoke_handler(tauri::generate_handler![app_ready]).run(context).unwrap();
}
