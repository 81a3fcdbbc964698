//! The routes that read.

use std::convert::identity;

use axum::{
    Json,
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::{
    Pull, World,
    diff::patch,
    timestamp,
    wire::{Call, PREFIX, refuse},
};

const BASE_SHA: &str = "ba5eba5eba5eba5eba5eba5eba5eba5eba5eba5e";

pub(super) fn get(world: &World, call: &Call, path: &[&str]) -> Option<Response> {
    Some(match (path, call.login.as_deref()) {
        (["repos", owner, name, rest @ ..], _) => {
            return in_repo(world, call, &format!("{owner}/{name}"), rest);
        }
        (_, None) => refuse(401, "Requires authentication"),
        (_, Some(login)) if login.ends_with("[bot]") => refuse(403, "Resource not accessible by integration"),
        (["user"], Some(login)) => {
            ([("x-ratelimit-remaining", "4999")], Json(json!({ "login": login }))).into_response()
        }
        (["user", "repos"], _) => {
            let seen =
                world.repos.keys().filter(|repo| world.sees(call, repo) && !world.needs_single_sign_on(repo));
            across_owners(
                world,
                call.page(world, seen.map(|repo| repository(world, repo)).collect(), identity),
            )
        }
        (["search", "issues"], Some(login)) => across_owners(world, search(world, call, login)),
        _ => return None,
    })
}

fn across_owners(world: &World, list: Response) -> Response {
    let header = [("x-github-sso", "partial-results; organizations=21955855,20582480")];
    ((!world.single_sign_on.is_empty()).then_some(header), list).into_response()
}

fn search(world: &World, call: &Call, login: &str) -> Response {
    let query = call.query["q"].replace("@me", login);
    if !query.contains("is:pr") {
        return refuse(422, "Query must include 'is:issue' or 'is:pull-request'");
    }
    let fits = |pull: &&Pull| {
        query.split(' ').filter_map(|word| word.split_once(':')).all(|qualifier| match qualifier {
            ("is", "open") => !pull.closed,
            ("author", who) => pull.author == who,
            ("review-requested", who) => pull.requested.iter().any(|login| login == who),
            ("user", who) => pull.repo.starts_with(&format!("{who}/")),
            _ => true,
        })
    };
    let hit = |pull: &Pull| {
        json!({
            "number": pull.number, "title": pull.title, "updated_at": timestamp(pull.updated_at),
            "repository_url": format!("{}{PREFIX}/repos/{}", call.address(), pull.repo),
        })
    };
    let is_seen = |pull: &&Pull| world.sees(call, &pull.repo) && !world.needs_single_sign_on(&pull.repo);
    let hits: Vec<Value> = world
        .search_index
        .as_ref()
        .unwrap_or(&world.pulls)
        .iter()
        .filter(is_seen)
        .filter(fits)
        .map(hit)
        .collect();
    let total = hits.len();
    call.page(
        world,
        hits,
        |items| json!({ "total_count": total, "incomplete_results": false, "items": items }),
    )
}

fn in_repo(world: &World, call: &Call, repo: &str, path: &[&str]) -> Option<Response> {
    world.sees(call, repo).then_some(())?;
    if world.needs_single_sign_on(repo) {
        let refusal = refuse(403, "Resource protected by organization SAML enforcement.");
        return Some(
            ([("x-github-sso", "required; url=https://github.example/sso")], refusal).into_response(),
        );
    }
    if let Some(answer) = super::tree::get(world, repo, path) {
        return Some(answer);
    }
    let can_push = |login: &str| {
        repo.split('/').next() == Some(login)
            || world.repos[repo].writers.iter().any(|writer| writer == login)
    };
    Some(match path {
        ["collaborators", login, "permission"] => match call.login.as_deref() {
            None => refuse(401, "Requires authentication"),
            Some(caller) if can_push(caller) || caller.ends_with("[bot]") => {
                Json(json!({ "permission": if can_push(login) { "write" } else { "read" } })).into_response()
            }
            Some(_) => refuse(403, "Must have push access to view collaborator permission."),
        },
        ["pulls"] => {
            let open = world.pulls.iter().filter(|pull| pull.repo == repo && !pull.closed);
            call.page(world, open.map(|pull| listed(world, pull)).collect(), identity)
        }
        ["pulls", number, rest @ ..] => {
            let pull = &world.pulls[world.find(repo, number)?];
            match rest {
                [] => Json(detailed(world, pull)).into_response(),
                ["files"] => call.page(world, files(pull), identity),
                ["reviews"] => call.page(world, pull.reviews.clone(), identity),
                ["comments"] => call.page(world, pull.comments.clone(), identity),
                _ => return None,
            }
        }
        ["contents", path @ ..] => {
            let (path, at) = (path.join("/"), call.query.get("ref")?);
            if let Some(bytes) = world.repos[repo].raw_files.get(&path) {
                return Some(bytes.clone().into_response());
            }
            // The base commit is older than the branch, and has none of its files.
            let in_commit = match at.as_str() {
                "main" => None,
                at => world.commits.get(at)?.get(&path),
            };
            let text = in_commit.or(world.repos[repo].files.get(&path)).filter(|text| !text.is_empty())?;
            match call.headers["accept"].to_str().unwrap().contains("raw") {
                true => text.clone().into_response(),
                false => refuse(415, "This fake serves only raw contents"),
            }
        }
        _ => return super::people::get(world, call, repo, path),
    })
}

fn repository(world: &World, repo: &str) -> Value {
    let (private, pushed_at) =
        (world.repos[repo].private_to.is_some(), timestamp(world.repos[repo].pushed_at));
    json!({ "full_name": repo, "private": private, "description": null, "pushed_at": pushed_at })
}

fn listed(world: &World, pull: &Pull) -> Value {
    let home = repository(world, &pull.repo);
    json!({
        "number": pull.number, "title": pull.title, "body": (!pull.body.is_empty()).then_some(&pull.body),
        "state": if pull.closed { "closed" } else { "open" }, "draft": pull.draft, "user": { "login": pull.author },
        "html_url": format!("https://github.example/{}/pull/{}", pull.repo, pull.number),
        "created_at": timestamp(pull.created_at), "updated_at": timestamp(pull.updated_at),
        // A deleted fork is null.
        "head": { "sha": pull.head, "ref": "topic", "repo": if pull.fork { Value::Null } else { home.clone() } },
        "base": { "sha": BASE_SHA, "ref": "main", "repo": home },
    })
}

fn detailed(world: &World, pull: &Pull) -> Value {
    let (mut json, rows) = (listed(world, pull), files(pull));
    for count in ["additions", "deletions"] {
        json[count] = rows.iter().filter_map(|row| row[count].as_u64()).sum::<u64>().into();
    }
    json["review_comments"] = pull.comments.len().into();
    json["changed_files"] = (rows.len() + pull.unlisted).into();
    json
}

pub(super) fn files(pull: &Pull) -> Vec<Value> {
    let row = |(path, (before, after)): (&String, &(String, String))| {
        let status = if before.is_empty() {
            "added"
        } else if after.is_empty() {
            "removed"
        } else {
            "modified"
        };
        if pull.patchless.contains(path) || after.contains('\0') {
            return json!({ "filename": path, "status": status, "additions": 0, "deletions": 0, "changes": 0 });
        }
        let patch = patch(before, after);
        json!({
            "filename": path, "status": status, "additions": patch.additions, "deletions": patch.deletions,
            "changes": patch.additions + patch.deletions, "patch": patch.text, "sha": null,
        })
    };
    pull.files.iter().map(row).collect()
}
