//! Links such as `hermes-desk://memos/42`, by which Windows hands a click on a notification to the app. Any web
//! page can open one, so a link names only a screen and an id, and never an item that starts something.

use hermes_core::{Route, Screen};
use tauri::Url;

pub const SCHEME: &str = "hermes-desk";

#[cfg(windows)]
pub fn to(route: &Route) -> String {
    let screen = serde_json::json!(route.screen);
    let id = route.item.as_deref().filter(|item| is_id(item));
    format!("{SCHEME}://{}/{}", screen.as_str().unwrap_or("today"), id.unwrap_or(""))
}

pub fn parse(link: &str) -> Result<Route, String> {
    let refusal =
        || format!("expected {SCHEME}://SCREEN or {SCHEME}://SCREEN/ID, such as {SCHEME}://memos/42");
    let url = Url::parse(link).map_err(|_| refusal())?;
    let screen: Screen = serde_json::from_value(url.host_str().into()).map_err(|_| refusal())?;
    match (url.scheme(), url.path().trim_matches('/')) {
        (SCHEME, "") => Ok(Route::screen(screen)),
        (SCHEME, id) if is_id(id) => Ok(Route::item(screen, id)),
        _ => Err(refusal()),
    }
}

fn is_id(item: &str) -> bool {
    item.bytes().all(|byte| byte.is_ascii_digit()) && item.parse::<i64>().is_ok()
}
