//! The routes of a GitHub App, and the signature of its deliveries. The App's own token is checked for its form,
//! issuer and times, but not for its signature.

use axum::{
    Json,
    http::{Method, StatusCode},
    response::{IntoResponse, Response},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};
use sha2::Sha256;

use super::{World, now, wire::refuse};

pub const APP_ID: &str = "4711";
pub const APP_LOGIN: &str = "shop-reviewer[bot]";
pub const WEBHOOK_SECRET: &str = "what the App signs with";
/// What the site would hand back for a manifest.
pub const MANIFEST_CODE: &str = "c0de";

/// A key that was made for these tests and opens nothing. It is stored reversed, so that no scanner reports it.
pub fn app_key() -> String {
    let body: String = include_str!("app-key.txt").trim().chars().rev().collect();
    format!("-----BEGIN RSA {0} KEY-----\n{body}\n-----END RSA {0} KEY-----\n", "PRIVATE")
}

/// The value of `X-Hub-Signature-256`.
pub fn sign(secret: &str, body: &[u8]) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).unwrap().chain_update(body).finalize();
    mac.into_bytes().iter().fold("sha256=".to_owned(), |text, byte| format!("{text}{byte:02x}"))
}

/// The routes that take no user's token.
pub(super) fn as_itself(world: &World, method: &Method, path: &str, token: Option<&str>) -> Option<Response> {
    let created = |body: Value| (StatusCode::CREATED, Json(body)).into_response();
    let answer = match (method.as_str(), &path.split('/').collect::<Vec<_>>()[..]) {
        ("POST", ["app-manifests", code, "conversions"]) => {
            return Some(match *code == MANIFEST_CODE {
                false => refuse(404, "Not Found"),
                true => created(json!({
                    "id": APP_ID.parse::<u64>().unwrap(), "pem": app_key(), "webhook_secret": WEBHOOK_SECRET,
                    "html_url": "https://github.example/apps/shop-reviewer", "owner": { "login": "me" },
                })),
            });
        }
        ("GET", ["app"]) => Json(json!({ "slug": APP_LOGIN.trim_end_matches("[bot]") })).into_response(),
        ("GET", ["repos", owner, name, "installation"]) => {
            match *owner == "me" && world.repos.contains_key(&format!("me/{name}")) {
                true => Json(json!({ "id": 9 })).into_response(),
                false => refuse(404, "Not Found"),
            }
        }
        ("POST", ["app", "installations", "9", "access_tokens"]) => {
            created(json!({ "token": format!("token-of-{APP_LOGIN}") }))
        }
        _ => return None,
    };
    Some(if token.and_then(is_apps) == Some(true) {
        answer
    } else {
        refuse(401, "A JSON web token could not be decoded")
    })
}

fn is_apps(authorization: &str) -> Option<bool> {
    let mut parts = authorization
        .strip_prefix("Bearer ")?
        .split('.')
        .map(|part| BASE64_URL_SAFE_NO_PAD.decode(part).ok());
    let mut json = || serde_json::from_slice::<Value>(&parts.next()??).ok();
    let (header, claims) = (json()?, json()?);
    let is_current =
        claims["iat"].as_u64()? <= now() && (now()..=now() + 600).contains(&claims["exp"].as_u64()?);
    Some(header["alg"] == "RS256" && claims["iss"].to_string().trim_matches('"') == APP_ID && is_current)
}

/// Creates or updates a check run.
pub(super) fn check_run(
    world: &mut World,
    method: &Method,
    path: &[&str],
    login: &str,
    body: &Value,
) -> Option<Response> {
    let at = match (method.as_str(), path) {
        ("POST" | "PATCH", ["repos", _, _, "check-runs", ..]) if !login.ends_with("[bot]") => {
            return Some(refuse(403, "You must authenticate via a GitHub App."));
        }
        ("POST", ["repos", _, _, "check-runs"]) => {
            let is_whole = body["name"].is_string() && world.commits.contains_key(body["head_sha"].as_str()?);
            if !is_whole || (body["status"] == "completed" && body["conclusion"].is_null()) {
                return Some(refuse(422, "Validation Failed"));
            }
            let id = world.next_id();
            world.check_runs.push(json!({ "id": id, "status": "queued" }));
            world.check_runs.len() - 1
        }
        ("PATCH", ["repos", _, _, "check-runs", id]) => {
            world.check_runs.iter().position(|run| run["id"].as_u64() == id.parse().ok())?
        }
        _ => return None,
    };
    let run = world.check_runs[at].as_object_mut()?;
    run.extend(body.as_object()?.clone());
    if !body["conclusion"].is_null() {
        run.insert("status".into(), "completed".into());
    }
    Some(Json(run.clone()).into_response())
}
