//! What teammates and CI do to a pull request, and the routes that tell of it.

use std::{
    collections::BTreeMap,
    convert::identity,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use axum::{
    Json,
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::{
    FakeGithub, Pull, World, now, reading, timestamp,
    wire::{Call, refuse},
    writing,
};

impl FakeGithub {
    /// Opens a thread on a line of the new file, and gives its first comment's id.
    pub fn comment(&self, name: &str, login: &str, path: &str, line: u32, body: &str) -> u64 {
        let comment = json!({ "path": path, "line": line, "side": "RIGHT", "body": body });
        self.review(name, login, json!({ "event": "COMMENT", "comments": [comment] }));
        self.pull(name).comments.last().unwrap()["id"].as_u64().unwrap()
    }

    /// Submits a review as on GitHub's own page.
    pub fn review(&self, name: &str, login: &str, request: Value) {
        let mut world = self.world();
        let at = world.index(name);
        assert!(writing::create_review(&mut world, at, login, &request).status().is_success(), "{request}");
    }

    /// Adds a comment that is on no line.
    pub fn discuss(&self, name: &str, login: &str, body: &str) {
        let id = self.world().next_id();
        let comment =
            json!({ "id": id, "user": { "login": login }, "body": body, "created_at": timestamp(now()) });
        self.edit(name, |pull| pull.discussion.push(comment));
    }

    /// Adds a check run at the head; one without a conclusion is under way.
    pub fn check(&self, name: &str, check: &str, conclusion: Option<&str>) {
        let status = if conclusion.is_some() { "completed" } else { "in_progress" };
        let run = json!({
            "name": check, "head_sha": self.pull(name).head, "status": status, "conclusion": conclusion,
            "html_url": format!("https://github.example/runs/{check}"),
        });
        self.world().check_runs.push(run);
    }

    /// A new head on a newer base, in which `path` has these texts before and after.
    pub fn rebase(&self, name: &str, path: &str, before: &str, after: &str) {
        let mut world = self.world();
        let at = world.index(name);
        world.pulls[at].files.entry(path.into()).or_default().0 = before.into();
        world.push(at, path, after);
    }

    /// As when a commit that was pushed over is collected.
    pub fn forget_commit(&self, sha: &str) {
        self.world().commits.remove(sha);
    }
}

/// The same for all heads that start from the same files.
pub(super) fn merge_base(files: &BTreeMap<String, String>) -> String {
    let existing: Vec<_> = files.iter().filter(|(_, text)| !text.is_empty()).collect();
    format!("base-{:x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(existing))
}

pub(super) fn get(world: &World, call: &Call, repo: &str, path: &[&str]) -> Option<Response> {
    let at_commit = |rows: &[Value], key: &str, sha: &str| -> Vec<Value> {
        rows.iter().filter(|row| row[key] == sha).cloned().collect()
    };
    Some(match path {
        ["commits", _, "check-runs"] if world.fine_grained => {
            refuse(403, "Resource not accessible by personal access token")
        }
        ["commits", sha, "check-runs"] => call.page(
            world,
            at_commit(&world.check_runs, "head_sha", sha),
            |runs| json!({ "check_runs": runs }),
        ),
        ["actions", "runs"] => {
            let runs = at_commit(&world.check_runs, "head_sha", call.query.get("head_sha")?);
            call.page(world, runs, |runs| json!({ "workflow_runs": runs }))
        }
        ["commits", sha, "status"] => {
            // The latest of each context. With none at all, the state is `pending`.
            let by_context = at_commit(&world.statuses, "sha", sha)
                .into_iter()
                .map(|row| (row["context"].to_string(), row));
            let latest = by_context.collect::<BTreeMap<_, _>>().into_values().collect();
            call.page(world, latest, |rows| json!({ "state": "pending", "statuses": rows }))
        }
        ["issues", number, "comments"] => {
            call.page(world, world.pulls[world.find(repo, number)?].discussion.clone(), identity)
        }
        ["compare", range] => {
            let head = range.split_once("...")?.1;
            let (before, after) =
                (world.commits.get(&format!("fork-point-{head}"))?, world.commits.get(head)?);
            let sides = after.iter().map(|(path, text)| (path.clone(), (before[path].clone(), text.clone())));
            let files = sides.filter(|(_, (before, after))| before != after).collect();
            let patchless =
                world.pulls.iter().filter(|pull| pull.repo == repo).flat_map(|pull| pull.patchless.clone());
            let files = reading::files(&Pull { files, patchless: patchless.collect(), ..Pull::default() });
            Json(json!({ "merge_base_commit": { "sha": merge_base(before) }, "files": files }))
                .into_response()
        }
        _ => return None,
    })
}
