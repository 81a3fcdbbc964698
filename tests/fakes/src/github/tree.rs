//! A repository at one commit: its list of files, and its tarball, which another host serves.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use axum::{
    Json, Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing,
};
use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};

use super::{World, wire::refuse};

/// The routes below `/repos/OWNER/REPO`.
pub(super) fn get(world: &World, repo: &str, path: &[&str]) -> Option<Response> {
    Some(match path {
        ["git", "trees", commit] => {
            let entry = |(path, text): (&String, &String)| json!({ "path": path, "mode": "100644", "type": "blob", "size": text.len() });
            let tree: Vec<Value> = files(world, repo, commit)?.into_iter().map(entry).collect();
            Json(json!({ "truncated": false, "tree": tree })).into_response()
        }
        ["tarball", commit] => {
            let address = format!("{}/{repo}/{commit}?token=for-five-minutes", world.codeload);
            (StatusCode::FOUND, [("location", address)]).into_response()
        }
        ["pulls", number, "commits"] => {
            let messages = &world.pulls[world.find(repo, number)?].commit_messages;
            Json(Vec::from_iter(messages.iter().map(|message| json!({ "commit": { "message": message } }))))
                .into_response()
        }
        _ => return None,
    })
}

/// The base branch's files, under those of the pull request.
fn files<'a>(world: &'a World, repo: &str, commit: &str) -> Option<BTreeMap<&'a String, &'a String>> {
    let mut files: BTreeMap<&String, &String> = world.repos.get(repo)?.files.iter().collect();
    files.extend(world.commits.get(commit)?.iter());
    files.retain(|_, text| !text.is_empty());
    Some(files)
}

pub(super) fn codeload(world: Arc<Mutex<World>>) -> Router {
    Router::new().route("/{owner}/{name}/{commit}", routing::get(tarball)).with_state(world)
}

/// Like `git archive`, it leaves out what `.gitattributes` marks `export-ignore`.
async fn tarball(
    State(world): State<Arc<Mutex<World>>>,
    Path((owner, name, commit)): Path<(String, String, String)>,
    headers: HeaderMap,
) -> Response {
    if headers.contains_key("authorization") {
        return refuse(400, "The token was sent to the second host");
    }
    let world = world.lock().unwrap();
    let Some(files) = files(&world, &format!("{owner}/{name}"), &commit) else {
        return refuse(404, "Not Found");
    };
    let attributes = files.get(&".gitattributes".to_owned()).map_or("", |text| text.as_str());
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, text) in
        files.iter().filter(|(path, _)| !attributes.contains(&format!("{path} export-ignore")))
    {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, format!("{owner}-{name}-1a2b3c4/{path}"), text.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap().into_response()
}

/// The text in a gzip file.
pub fn unzip(bytes: &[u8]) -> String {
    std::io::read_to_string(flate2::read::GzDecoder::new(bytes)).unwrap()
}
