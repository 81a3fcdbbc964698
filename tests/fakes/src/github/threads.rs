//! GraphQL: who is calling, and the threads of line comments. Like the real one, it reports an error with status 200.

use axum::{
    Json,
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::{Fault, Pull, World, diff::patch, matches, now, wire::refuse};

pub(super) fn graphql(world: &mut World, login: &str, request: &Value) -> Response {
    let (query, variables) = (request["query"].as_str().unwrap_or_default(), &request["variables"]);
    let logged = if query.starts_with("mutation") { "POST /graphql" } else { "QUERY /graphql" };
    world.requests.push(logged.to_owned());
    let planted = world
        .faults
        .iter_mut()
        .find(|(pattern, times, _)| *times > 0 && pattern.contains("graphql") && matches(logged, pattern));
    if let Some((_, times, fault)) = planted {
        *times -= 1;
        return match fault {
            Fault::Refuse(status, message) => refuse(*status, message),
            _ => {
                let spent = [
                    ("x-ratelimit-remaining", "0".to_owned()),
                    ("x-ratelimit-reset", (now() + 3600).to_string()),
                ];
                (spent, error("RATE_LIMITED", "API rate limit exceeded")).into_response()
            }
        };
    }
    if query.starts_with("mutation") {
        resolve(
            world,
            login,
            variables["id"].as_str().unwrap_or_default(),
            !query.contains("unresolveReviewThread"),
        )
    } else if query.contains("reviewThreads") {
        threads(world, login, variables)
    } else if query.contains("viewer") {
        Json(json!({ "data": { "viewer": { "login": login } } })).into_response()
    } else {
        error("UNKNOWN", "Unknown query")
    }
}

fn error(kind: &str, message: &str) -> Response {
    Json(json!({ "data": null, "errors": [{ "type": kind, "message": message }] })).into_response()
}

fn may_resolve(world: &World, pull: &Pull, login: &str) -> bool {
    pull.author == login
        || pull.repo.split('/').next() == Some(login)
        || world.repos[&pull.repo].writers.iter().any(|writer| writer == login)
}

fn resolve(world: &mut World, login: &str, id: &str, resolved: bool) -> Response {
    let number = id.strip_prefix("PRRT_").and_then(|number| number.parse::<u64>().ok()).unwrap_or(0);
    let Some(at) =
        world.pulls.iter().position(|pull| pull.comments.iter().any(|comment| comment["id"] == number))
    else {
        return error("NOT_FOUND", "Could not resolve to a node with the global id");
    };
    if !may_resolve(world, &world.pulls[at], login) || world.read_only_contents {
        return error("FORBIDDEN", "Resource not accessible by personal access token");
    }
    world.pulls[at].resolved.retain(|other| *other != number);
    world.pulls[at].resolved.extend(resolved.then_some(number));
    Json(json!({ "data": { "resolveReviewThread": { "thread": { "id": id } } } })).into_response()
}

fn threads(world: &World, login: &str, variables: &Value) -> Response {
    let repo = format!("{}/{}", variables["owner"].as_str().unwrap(), variables["name"].as_str().unwrap());
    let is_seen = |repo: &super::Repo| {
        repo.private_to.as_ref().is_none_or(|logins| logins.iter().any(|it| it == login))
    };
    let found = world.find(&repo, &variables["number"].to_string());
    let Some(at) = found.filter(|_| world.repos.get(&repo).is_some_and(is_seen)) else {
        return error("NOT_FOUND", "Could not resolve to a Repository");
    };
    let pull = &world.pulls[at];
    let roots: Vec<&Value> =
        pull.comments.iter().filter(|comment| comment["in_reply_to_id"].is_null()).collect();
    let from: usize = variables["after"].as_str().map_or(0, |cursor| cursor.parse().unwrap());
    let to = roots.len().min(from + world.page_size.unwrap_or(50).min(50));
    let nodes: Vec<Value> = roots[from..to].iter().map(|root| thread(world, pull, login, root)).collect();
    let page = json!({ "pageInfo": { "hasNextPage": to < roots.len(), "endCursor": to.to_string() }, "nodes": nodes });
    Json(json!({ "data": { "repository": { "pullRequest": { "reviewThreads": page } } } })).into_response()
}

fn thread(world: &World, pull: &Pull, login: &str, root: &Value) -> Value {
    let (path, head) = (root["path"].as_str().unwrap(), root["commit_id"].as_str().unwrap_or(&pull.head));
    let text_at = |commit: &str| {
        world.commits.get(commit).and_then(|files| files.get(path)).cloned().unwrap_or_default()
    };
    let (then, line) = (text_at(head), root["line"].as_u64().unwrap_or(1) as usize);
    let is_outdated =
        root["side"] == "RIGHT" && then.lines().nth(line - 1) != text_at(&pull.head).lines().nth(line - 1);
    // The hunk as far as the line.
    let written_on = patch(
        &text_at(&format!("fork-point-{head}")),
        &then.lines().take(line).collect::<Vec<_>>().join("\n"),
    );
    let hunk: Vec<&str> = written_on.text.lines().filter(|line| !line.starts_with('-')).collect();
    let comment = |comment: &Value| {
        // A bot's login lacks its `[bot]` here.
        let author = comment["user"]["login"]
            .as_str()
            .map(|login| json!({ "login": login.trim_end_matches("[bot]") }));
        json!({
            "fullDatabaseId": comment["id"].to_string(), "body": comment["body"], "createdAt": comment["created_at"],
            "state": "SUBMITTED", "diffHunk": hunk.join("\n"), "author": author,
        })
    };
    let own = pull
        .comments
        .iter()
        .filter(|comment| comment["id"] == root["id"] || comment["in_reply_to_id"] == root["id"]);
    let is_resolved = pull.resolved.iter().any(|id| root["id"] == *id);
    let (may, current) =
        (may_resolve(world, pull, login), |key: &str| (!is_outdated).then(|| root[key].clone()));
    json!({
        "id": format!("PRRT_{}", root["id"]), "path": path, "line": current("line"), "startLine": current("start_line"),
        "originalLine": root["line"], "diffSide": root["side"], "isResolved": is_resolved, "isOutdated": is_outdated,
        "viewerCanReply": true, "viewerCanResolve": may && !is_resolved, "viewerCanUnresolve": may && is_resolved,
        "comments": { "pageInfo": { "hasNextPage": false, "endCursor": null }, "nodes": own.map(comment).collect::<Vec<_>>() },
    })
}
