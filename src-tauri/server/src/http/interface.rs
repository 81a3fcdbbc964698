//! The built interface. It holds nothing of the user's, so it needs no key: it is also the page that pairs.

use axum::{
    http::{StatusCode, Uri, header},
    response::{Html, IntoResponse, Response},
};
use hermes_core::Language;
use rust_embed::RustEmbed;

#[derive(RustEmbed)]
#[folder = "../../ui/dist"]
#[allow_missing = true]
struct Built;

const ICON: &[u8] = include_bytes!("../../../../icons/icon.png");

pub(super) async fn file(uri: Uri) -> Response {
    let path = match uri.path() {
        "/" => "index.html",
        "/icon.png" | "/favicon.ico" => {
            return ([(header::CONTENT_TYPE, "image/png"), (header::CACHE_CONTROL, "max-age=86400")], ICON)
                .into_response();
        }
        "/capture.html" => return StatusCode::NOT_FOUND.into_response(),
        path => path.trim_start_matches('/'),
    };
    // A debug build reads from the disk.
    match Built::get(path).filter(|_| !path.contains("..")) {
        Some(file) => {
            // An asset's name holds the hash of its content.
            let keep = if path.starts_with("assets/") { "max-age=31536000, immutable" } else { "no-cache" };
            let kind = file.metadata.mimetype().to_owned();
            ([(header::CONTENT_TYPE, kind.as_str()), (header::CACHE_CONTROL, keep)], file.data)
                .into_response()
        }
        None if path == "index.html" => how_to_add_it().into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

fn how_to_add_it() -> Html<String> {
    let [english, chinese] = [Language::En, Language::Zh].map(|it| it.text("serve.no_interface", &[]));
    Html(format!(
        "<!doctype html><meta charset=utf-8><meta name=viewport content=\"width=device-width\">\
         <title>Hermes Desk</title><h1>Hermes Desk</h1><p lang=en>{english}<p lang=zh-CN>{chinese}\
         <pre>node scripts/desk.mjs ui\ncargo install --locked --path src-tauri/cli</pre>"
    ))
}
