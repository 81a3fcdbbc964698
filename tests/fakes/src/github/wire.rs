//! What holds for every route: who is calling, rate limits, planted faults, renames, ETags and paging.

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::{Arc, Mutex},
};

use axum::{
    Json, Router,
    body::{Body, to_bytes},
    extract::{Path, Query, State},
    http::{HeaderMap, Method, StatusCode, Uri},
    response::{Html, IntoResponse, Response},
    routing::{any, post},
};
use serde_json::{Value, json};

use super::{Fault, World, matches, now, reading, writing};

pub(super) const PREFIX: &str = "/api/v3";

pub(super) struct Call {
    /// `None` without a token.
    pub login: Option<String>,
    pub query: BTreeMap<String, String>,
    pub headers: HeaderMap,
    pub body: Value,
    uri: Uri,
}

pub(super) fn router(world: Arc<Mutex<World>>) -> Router {
    Router::new()
        .route("/api/graphql", post(graphql))
        .route(&format!("{PREFIX}/{{*path}}"), any(serve))
        .with_state(world)
}

async fn graphql(State(world): State<Arc<Mutex<World>>>, headers: HeaderMap, body: String) -> Response {
    let token = headers.get("authorization").map(|value| value.to_str().unwrap());
    match token.and_then(|token| token.strip_prefix("Bearer token-of-")) {
        None => refuse(401, "Bad credentials"),
        Some(login) => {
            let request: Value = serde_json::from_str(&body).unwrap_or_default();
            super::threads::graphql(&mut world.lock().unwrap(), login, &request)
        }
    }
}

async fn serve(
    State(world): State<Arc<Mutex<World>>>,
    Path(path): Path<String>,
    Query(query): Query<BTreeMap<String, String>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> Response {
    let (known, is_read) = (headers.get("if-none-match").cloned(), method == Method::GET);
    let answer = answer(&mut world.lock().unwrap(), &path, query, method, uri, headers, &body);
    let (mut parts, body) = answer.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap();
    // This header describes the route, whatever the answer.
    let access = match is_read {
        true => "pull_requests=read",
        false if path.contains("/statuses/") => "statuses=write",
        false => "pull_requests=write",
    };
    parts.headers.insert("x-accepted-github-permissions", access.parse().unwrap());
    if is_read && parts.status == StatusCode::OK && !path.starts_with("search/") {
        let etag = format!("W/\"{:x}\"", BuildHasherDefault::<DefaultHasher>::default().hash_one(&body));
        if known.is_some_and(|known| known == etag) {
            let world = &mut *world.lock().unwrap();
            (world.unchanged, world.quota) = (world.unchanged + 1, world.quota.map(|left| left + 1));
            return (StatusCode::NOT_MODIFIED, [("etag", etag)]).into_response();
        }
        parts.headers.insert("etag", etag.parse().unwrap());
    }
    Response::from_parts(parts, Body::from(body))
}

fn answer(
    world: &mut World,
    path: &str,
    query: BTreeMap<String, String>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: &str,
) -> Response {
    let request = format!("{method} /{path}?{}", uri.query().unwrap_or_default());
    world.requests.push(request.clone());
    let token = headers.get("authorization").map(|value| value.to_str().unwrap().to_owned());
    let login = token.as_ref().and_then(|token| token.strip_prefix("Bearer token-of-")).map(str::to_owned);
    if !headers.contains_key("user-agent") {
        return refuse(403, "Please make sure your request has a User-Agent header");
    }
    if let Some(answer) = super::app::as_itself(world, &method, path, token.as_deref()) {
        return answer;
    }
    if login.is_none() && (token.is_some() || method != Method::GET) {
        return refuse(401, "Bad credentials");
    }
    match &mut world.quota {
        Some(0) => {
            let limit = [
                ("x-ratelimit-remaining", "0".to_owned()),
                ("x-ratelimit-reset", (now() + 3600).to_string()),
            ];
            return (limit, refuse(403, "API rate limit exceeded")).into_response();
        }
        Some(left) => *left -= 1,
        None => {}
    }
    let planted =
        world.faults.iter_mut().find(|(pattern, times, _)| *times > 0 && matches(&request, pattern));
    let fault = planted.map(|(_, times, fault)| {
        *times -= 1;
        fault.clone()
    });
    match fault {
        Some(Fault::Refuse(status, message)) => return refuse(status, message),
        Some(Fault::Throttle(entry)) => {
            let body = Json(json!({ "message": "Validation Failed", "errors": [entry] }));
            return (StatusCode::UNPROCESSABLE_ENTITY, [("retry-after", "0")], body).into_response();
        }
        Some(Fault::Redirect(address)) => return moved(StatusCode::TEMPORARY_REDIRECT, address),
        Some(Fault::SlowDown(seconds)) => {
            let refusal = refuse(403, "You have exceeded a secondary rate limit");
            return ([("retry-after", seconds.to_string())], refusal).into_response();
        }
        _ => {}
    }

    let call = Call { login, query, headers, body: serde_json::from_str(body).unwrap_or_default(), uri };
    let renamed = |(id, old): (usize, &String)| {
        let rest = call.uri.path_and_query()?.as_str().strip_prefix(&format!("{PREFIX}/repos/{old}/"))?;
        Some(format!("{}{PREFIX}/repositories/{id}/{rest}", call.address()))
    };
    if let Some(address) = world.renamed.keys().enumerate().find_map(renamed) {
        let status = if method == Method::GET {
            StatusCode::MOVED_PERMANENTLY
        } else {
            StatusCode::TEMPORARY_REDIRECT
        };
        return moved(status, address);
    }
    let by_id = |(id, new): (usize, &String)| {
        Some(format!("repos/{new}/{}", path.strip_prefix(&format!("repositories/{id}/"))?))
    };
    let path = world.renamed.values().enumerate().find_map(by_id).unwrap_or_else(|| path.to_owned());
    let segments: Vec<&str> = path.split('/').collect();
    let check_run = super::app::check_run(
        world,
        &method,
        &segments,
        call.login.as_deref().unwrap_or_default(),
        &call.body,
    );
    let answer = match method {
        _ if check_run.is_some() => check_run,
        Method::GET => reading::get(world, &call, &segments),
        Method::POST => writing::post(world, &call, &segments),
        _ => None,
    };
    match (fault, &segments[..]) {
        (Some(Fault::ActThenFail(status)), _) => {
            return (StatusCode::from_u16(status).unwrap(), Html("<h1>Unicorn!</h1>")).into_response();
        }
        (Some(Fault::PushAfter(path, text)), ["repos", owner, name, "pulls", number, ..]) => {
            world.push(world.index(&format!("{owner}/{name}#{number}")), path, text);
        }
        _ => {}
    }
    answer.unwrap_or_else(|| refuse(404, "Not Found"))
}

fn moved(status: StatusCode, address: String) -> Response {
    let body = Json(json!({ "message": "Moved Permanently", "url": address }));
    (status, [("location", address)], body).into_response()
}

pub(super) fn refuse(status: u16, message: &str) -> Response {
    let body = match status {
        422 => json!({ "message": "Unprocessable Entity", "errors": [message] }),
        _ => json!({ "message": message }),
    };
    (StatusCode::from_u16(status).unwrap(), Json(body)).into_response()
}

impl Call {
    pub fn address(&self) -> String {
        format!("http://{}", self.headers["host"].to_str().unwrap())
    }

    /// One page of `rows`, put in its envelope by `wrap`, with a link to the next.
    pub fn page(&self, world: &World, rows: Vec<Value>, wrap: impl FnOnce(Value) -> Value) -> Response {
        let number =
            |name: &str, default: usize| self.query.get(name).map_or(default, |value| value.parse().unwrap());
        let (page, size) = (number("page", 1), number("per_page", 30).min(world.page_size.unwrap_or(100)));
        let has_more = rows.len() > page * size;
        let body = Json(wrap(rows.into_iter().skip((page - 1) * size).take(size).collect()));
        let others =
            self.uri.query().unwrap_or_default().split('&').filter(|pair| !pair.starts_with("page="));
        let base = format!("{}{}?{}", self.address(), self.uri.path(), others.collect::<Vec<_>>().join("&"));
        let link = format!("<{base}&page=1>; rel=\"first\", <{base}&page={}>; rel=\"next\"", page + 1);
        (has_more.then_some([("link", link)]), body).into_response()
    }
}

impl World {
    /// A repository that the caller cannot see does not exist.
    pub(super) fn sees(&self, call: &Call, repo: &str) -> bool {
        let allowed = |logins: &Vec<String>| call.login.as_ref().is_some_and(|login| logins.contains(login));
        self.repos.get(repo).is_some_and(|repo| repo.private_to.as_ref().is_none_or(allowed))
    }

    pub(super) fn needs_single_sign_on(&self, repo: &str) -> bool {
        self.single_sign_on.iter().any(|owner| repo.split('/').next() == Some(owner))
    }

    pub(super) fn find(&self, repo: &str, number: &str) -> Option<usize> {
        self.pulls.iter().position(|pull| pull.repo == repo && pull.number.to_string() == number)
    }
}
