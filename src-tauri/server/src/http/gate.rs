//! Who gets in: a request under one of our names, from our own page or from none, with a device's key.

use axum::{
    Extension,
    extract::{Request, State},
    http::{HeaderMap, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use hermes_core::devices::{DeviceId, ServeFault};

use super::{
    App,
    answer::{Refused, header_text},
    connections::Peer,
    pairing,
};

#[derive(Clone)]
pub(super) struct Caller {
    pub id: DeviceId,
    pub key: String,
}

pub(super) async fn only_our_names(State(app): State<App>, request: Request, next: Next) -> Response {
    match check_names(&app, request.headers()) {
        Ok(()) => next.run(request).await,
        Err(fault) => Refused::new(StatusCode::FORBIDDEN, fault).into_response(),
    }
}

fn check_names(app: &App, headers: &HeaderMap) -> Result<(), ServeFault> {
    let host = header_text(headers, header::HOST);
    if !app.own.has_host(host) {
        return Err(ServeFault::UnknownHost { host: host.chars().take(100).collect() });
    }
    if headers.contains_key(header::ORIGIN) && !app.own.has_origin(header_text(headers, header::ORIGIN), host)
    {
        return Err(ServeFault::ForeignOrigin);
    }
    Ok(())
}

fn key_in(headers: &HeaderMap) -> Option<String> {
    let bearer = header_text(headers, header::AUTHORIZATION).split_once(' ');
    let token =
        bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
    token.map(str::to_owned).or_else(|| pairing::cookie_in(headers))
}

/// A right key works whatever has failed before, so that a stranger behind the same proxy cannot lock the owner out.
pub(super) async fn only_devices(
    State(app): State<App>,
    Extension(Peer(from)): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refused> {
    let not_paired = || Refused::new(StatusCode::UNAUTHORIZED, ServeFault::NotPaired);
    let key = key_in(request.headers()).ok_or_else(not_paired)?;
    match app.desk.devices().recognise(&key).await? {
        Some(id) => {
            request.extensions_mut().insert(Caller { id, key });
            Ok(next.run(request).await)
        }
        None if app.wrong_keys.take(from) => Err(not_paired()),
        None => Err(Refused::new(StatusCode::TOO_MANY_REQUESTS, ServeFault::TooManyAttempts)),
    }
}
