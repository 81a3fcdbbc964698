//! Commands of the Today screen and the palette.

use hermes_core::{
    Desk, Result,
    overview::{Found, Today},
};
use tauri::{State, ipc::Invoke};

pub const HANDLER: fn(Invoke) -> bool = tauri::generate_handler![overview_today, overview_search];

const SHOWN_OF_EACH_KIND: u32 = 6;

#[tauri::command]
async fn overview_today(desk: State<'_, Desk>) -> Result<Today> {
    desk.today().await
}

#[tauri::command]
async fn overview_search(desk: State<'_, Desk>, words: String) -> Result<Found> {
    desk.search(&words, SHOWN_OF_EACH_KIND).await
}
