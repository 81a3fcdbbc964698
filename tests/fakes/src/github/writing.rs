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
                .push(json!({ "sha": sha, "state": body["state"], "context": body["context"], "description": body["description"] }));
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
            let needs_body = matches!(body["event"].as_str(), Some("COMMENT" | "REQUEST_CHANGES"));
            if needs_body && body["body"].as_str().is_none_or(str::is_empty) {
                return Some(refuse(422, "Body is required for this event"));
            }
            create_review(world, world.find(&repo, number)?, call.login.as_ref()?, body)
        }
        ["pulls", number, "comments", id, "replies"] => {
            reply(world, world.find(&repo, number)?, call.login.as_ref()?, id.parse().ok()?, body)?
        }
        _ => return None,
    })
}

/// A reply is a review of its own, with no words.
fn reply(world: &mut World, at: usize, login: &str, to: u64, request: &Value) -> Option<Response> {
    let root = world.pulls[at].comments.iter().find(|comment| comment["id"] == to)?.clone();
    if !root["in_reply_to_id"].is_null() || request["body"].as_str().is_none_or(str::is_empty) {
        return Some(refuse(422, "Validation Failed"));
    }
    let (review, id, user, time) =
        (world.next_id(), world.next_id(), json!({ "login": login }), timestamp(now()));
    let pull = &mut world.pulls[at];
    let reply = json!({
        "id": id, "in_reply_to_id": to, "pull_request_review_id": review, "path": root["path"],
        "body": request["body"], "user": user, "created_at": time,
    });
    pull.comments.push(reply.clone());
    let commit = pull.head.clone();
    pull.reviews.push(json!({ "id": review, "state": "COMMENTED", "body": "", "user": user, "commit_id": commit, "submitted_at": time }));
    pull.touch();
    Some((StatusCode::CREATED, Json(reply)).into_response())
}

pub(super) fn create_review(world: &mut World, at: usize, login: &str, request: &Value) -> Response {
    if let Err(reason) = check_review(&world.pulls[at], login, request) {
        return refuse(422, reason);
    }
    let stamp = |world: &mut World, mut remark: Value| {
        (remark["id"], remark["user"]) = (world.next_id().into(), json!({ "login": login }));
        remark["created_at"] = timestamp(now()).into();
        remark
    };
    let mut review = stamp(world, request.clone());
    let state = match request["event"].as_str() {
        None => "PENDING",
        Some("APPROVE") => "APPROVED",
        Some("REQUEST_CHANGES") => "CHANGES_REQUESTED",
        Some(_) => "COMMENTED",
    };
    let commit = request["commit_id"].as_str().unwrap_or(&world.pulls[at].head).to_owned();
    (review["state"], review["commit_id"]) = (state.into(), commit.clone().into());
    review["submitted_at"] = timestamp(now()).into();
    review["html_url"] = format!("https://github.example/review/{}", review["id"]).into();
    for comment in request["comments"].as_array().into_iter().flatten() {
        let mut comment = stamp(world, comment.clone());
        (comment["pull_request_review_id"], comment["commit_id"]) =
            (review["id"].clone(), commit.clone().into());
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
    if request["event"] == "APPROVE" && Some(login) == ACTIONS_TOKEN.strip_prefix("token-of-") {
        return Err("GitHub Actions is not permitted to approve pull requests.");
    }
    if comments().chain([request]).any(|remark| remark["body"].as_str().unwrap_or_default().len() > 65_536) {
        return Err("Body is too long (maximum is 65536 characters)");
    }
    for comment in comments() {
        let path = comment["path"].as_str().unwrap_or_default();
        let shown = pull.files.get(path).filter(|_| !pull.patchless.iter().any(|other| other == path));
        let patch = shown.map(|(before, after)| patch(before, after)).unwrap_or_default();
        let hunks = match comment["side"].as_str() {
            Some("RIGHT") => patch.hunks,
            Some("LEFT") => patch.old_hunks,
            _ => Vec::new(),
        };
        let line = comment["line"].as_u64().unwrap_or(0);
        let hunk =
            hunks.iter().find(|hunk| line > 0 && hunk.contains(&line)).ok_or("Line could not be resolved")?;
        if comment["start_line"].as_u64().is_some_and(|start| start >= line || !hunk.contains(&start)) {
            return Err("Pull request review thread start line must be part of the same hunk as the line");
        }
    }
    Ok(())
}
