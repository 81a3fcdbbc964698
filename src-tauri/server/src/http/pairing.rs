//! A browser trades its one-time code for a cookie that scripts cannot read and other sites cannot send.

use axum::{
    Extension, Json,
    extract::{Request, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use hermes_core::{api::Nothing, devices::ServeFault};
use serde::Deserialize;

use super::{
    App,
    answer::{Refused, header_text, json_body},
    connections::Peer,
    gate::Caller,
};

const COOKIE: &str = "hdesk=";
/// The longest that browsers allow.
const COOKIE_SECONDS: u32 = 400 * 24 * 3600;

#[derive(Deserialize)]
struct Code {
    code: String,
}

/// Other services of this host may have set cookies that are not text.
pub(super) fn cookie_in(headers: &HeaderMap) -> Option<String> {
    headers.get_all(header::COOKIE).iter().find_map(|line| {
        let line = String::from_utf8_lossy(line.as_bytes());
        line.split(';').find_map(|cookie| cookie.trim().strip_prefix(COOKIE)).map(str::to_owned)
    })
}

fn set_cookie(value: &str, seconds: u32, more: &str) -> Response {
    let cookie = format!("{COOKIE}{value}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Strict{more}");
    ([(header::SET_COOKIE, cookie)], Json(())).into_response()
}

pub(super) async fn pair(
    State(app): State<App>,
    Extension(Peer(from)): Extension<Peer>,
    request: Request,
) -> Result<Response, Refused> {
    if !app.wrong_codes.take(from) {
        return Err(Refused::new(StatusCode::TOO_MANY_REQUESTS, ServeFault::TooManyAttempts));
    }
    // On plain HTTP a browser would drop a Secure cookie.
    let is_https = header_text(request.headers(), header::ORIGIN).starts_with("https:");
    let Code { code } = json_body(request, 1).await?;
    let Some(value) = app.desk.devices().pair(&code).await? else {
        return Err(Refused::new(StatusCode::FORBIDDEN, ServeFault::WrongCode));
    };
    app.wrong_codes.give_back(from);
    Ok(set_cookie(&value, COOKIE_SECONDS, if is_https { "; Secure" } else { "" }))
}

/// A device removes itself, as when leaving a borrowed computer.
pub(super) async fn unpair(
    State(app): State<App>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Result<Response, Refused> {
    json_body::<Nothing>(request, 1).await?;
    app.desk.devices().remove(caller.id).await?;
    Ok(set_cookie("", 0, ""))
}
