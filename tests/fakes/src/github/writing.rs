//! The routes that write, with GitHub's reasons for a 422.

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::{
    ACTIONS_TOKEN, Pull, World,
    diff::patch,
    now, timestamp,
    wire::{Call, refuse},
};

/// Nobody's collaborator.
const STRANGER: &str = "stranger";

pub(super) fn post(world: &mut World, call: &Call, path: &[&str]) -> Option<Response> {
    let ["repos", owner, name, rest @ ..] = path else { return None };
    let (repo, body) = (format!("{owner}/{name}"), &call.body);
    world.sees(call, &repo).then_some(())?;
    let names = |key: &str| {
        body[key]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let created = || (StatusCode::CREATED, Json(json!({}))).into_response();
    Some(match rest {
        ["statuses", sha] => {
            let is_known =
                matches!(body["state"].as_str(), Some("error" | "failure" | "pending" | "success"));
            if !is_known || body["description"].as_str().unwrap_or_default().chars().count() > 140 {
                return Some(refuse(422, "Validation Failed"));
            }
            world
                .statuses
                .push(json!({ "sha": sha, "state": body["state"], "description": body["description"] }));
            created()
        }
        ["issues", number, "labels"] => {
            let at = world.find(&repo, number)?;
            world.pulls[at].labels.extend(names("labels"));
            Json(json!([])).into_response()
        }
        ["pulls", number, "requested_reviewers"] => {
            let at = world.find(&repo, number)?;
            let pull = &mut world.pulls[at];
            if names("reviewers").iter().any(|login| *login == pull.author || login == STRANGER) {
                return Some(refuse(
                    422,
                    "Reviews may only be requested from collaborators other than the author",
                ));
            }
            if !names("team_reviewers").is_empty()
                && call.login.as_deref() == ACTIONS_TOKEN.strip_prefix("token-of-")
            {
                return Some(refuse(422, "Could not resolve to a node with the global id of 'T_kwDOAA'."));
            }
            pull.requested.extend(names("reviewers"));
            pull.requested.extend(names("team_reviewers").iter().map(|team| format!("team:{team}")));
            created()
        }
        ["pulls", number, "reviews"] => {
            create_review(world, world.find(&repo, number)?, call.login.as_ref()?, body)
        }
        _ => return None,
    })
}

fn create_review(world: &mut World, at: usize, login: &str, request: &Value) -> Response {
    if let Err(reason) = check_review(&world.pulls[at], login, request) {
        return refuse(422, reason);
    }
    let stamp = |world: &mut World, mut remark: Value| {
        (remark["id"], remark["user"]) = (world.next_id().into(), json!({ "login": login }));
        remark["created_at"] = timestamp(now()).into();
        remark
    };
    let mut review = stamp(world, request.clone());
    review["state"] = if request["event"].is_null() { "PENDING" } else { "COMMENTED" }.into();
    review["html_url"] = format!("https://github.example/review/{}", review["id"]).into();
    for comment in request["comments"].as_array().into_iter().flatten() {
        let comment = stamp(world, comment.clone());
        world.pulls[at].comments.push(comment);
    }
    let pull = &mut world.pulls[at];
    pull.reviews.push(review.clone());
    pull.requested.retain(|requested| requested != login);
    pull.touch();
    Json(review).into_response()
}

fn check_review(pull: &Pull, login: &str, request: &Value) -> Result<(), &'static str> {
    let comments = || request["comments"].as_array().into_iter().flatten();
    if pull.reviews.iter().any(|review| review["state"] == "PENDING" && review["user"]["login"] == login) {
        return Err("User can only have one pending review per pull request");
    }
    if pull.author == login && matches!(request["event"].as_str(), Some("APPROVE" | "REQUEST_CHANGES")) {
        return Err("Can not request changes on your own pull request");
    }
    if comments().chain([request]).any(|remark| remark["body"].as_str().unwrap_or_default().len() > 65_536) {
        return Err("Body is too long (maximum is 65536 characters)");
    }
    for comment in comments() {
        let path = comment["path"].as_str().unwrap_or_default();
        let shown = pull.files.get(path).filter(|_| !pull.patchless.iter().any(|other| other == path));
        let hunks = shown.map(|(before, after)| patch(before, after).hunks).unwrap_or_default();
        let line = comment["line"].as_u64().filter(|_| comment["side"] == "RIGHT").unwrap_or(0);
        let hunk =
            hunks.iter().find(|hunk| line > 0 && hunk.contains(&line)).ok_or("Line could not be resolved")?;
        if comment["start_line"].as_u64().is_some_and(|start| start >= line || !hunk.contains(&start)) {
            return Err("Pull request review thread start line must be part of the same hunk as the line");
        }
    }
    Ok(())
}
