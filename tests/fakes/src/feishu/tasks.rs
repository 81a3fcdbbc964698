//! Tasks, each with one reminder.

use axum::{
    Json,
    body::Bytes,
    extract::{Path, State},
    http::{HeaderMap, Method, StatusCode},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::{FakeFeishu, Fault, Shared, answer, chat::envelope, now, reply};

const SCOPE: &str = "task:task:write";

#[derive(Debug, Clone)]
pub struct Task {
    pub guid: String,
    pub summary: String,
    pub assignee: Option<String>,
    /// In milliseconds.
    pub due: i64,
    pub rings_at: i64,
    pub is_done: bool,
    is_deleted: bool,
    request: Value,
}

impl FakeFeishu {
    /// Those that are not deleted, soonest first.
    pub fn tasks(&self) -> Vec<Task> {
        let mut tasks: Vec<Task> = self.bots().tasks.iter().filter(|it| !it.is_deleted).cloned().collect();
        tasks.sort_by_key(|it| it.rings_at);
        tasks
    }

    /// As the user does on the phone. Any connection is told.
    pub fn finish_task(&self, task: &Task) {
        self.bots().tasks.iter_mut().filter(|it| it.guid == task.guid).for_each(|it| it.is_done = true);
        self.deliver(&envelope("task.task.update_user_access_v2", now(), json!({ "task_guid": task.guid })));
    }

    pub fn delete_task(&self, task: &Task) {
        self.bots().tasks.iter_mut().filter(|it| it.guid == task.guid).for_each(|it| it.is_deleted = true);
    }
}

fn invalid() -> Response {
    reply(400, 1470400, "Invalid Param")
}

pub(super) async fn create(
    State(shared): State<Shared>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let mut bots = shared.lock().unwrap();
    if let Some(refusal) = bots.refusal(&headers, SCOPE) {
        return refusal;
    }
    let (summary, token) = (body["summary"].as_str().unwrap_or_default(), &body["client_token"]);
    let due = body["due"]["timestamp"].as_str().and_then(|due| due.parse::<i64>().ok());
    let lead =
        body["reminders"][0]["relative_fire_minute"].as_u64().filter(|_| body["reminders"][1].is_null());
    let is_sound = (1..=3000).contains(&summary.chars().count())
        && token.as_str().is_none_or(|token| (10..=100).contains(&token.len()));
    let (Some(due), Some(lead), true) = (due, lead, is_sound) else { return invalid() };
    let guid = match bots.tasks.iter().find(|it| !token.is_null() && it.request["client_token"] == *token) {
        Some(earlier) if earlier.request != body => return invalid(),
        Some(earlier) => earlier.guid.clone(),
        None => {
            let guid = format!("task-{}", bots.tasks.len() + 1);
            bots.tasks.push(Task {
                guid: guid.clone(),
                summary: summary.into(),
                assignee: body["members"][0]["id"].as_str().map(Into::into),
                due,
                rings_at: due - lead as i64 * 60_000,
                is_done: false,
                is_deleted: false,
                request: body.clone(),
            });
            guid
        }
    };
    match bots.faults.pop_front_if(|fault| matches!(fault, Fault::TaskAnswerLost)) {
        Some(_) => StatusCode::GATEWAY_TIMEOUT.into_response(),
        None => answer(json!({ "task": { "guid": guid } })),
    }
}

pub(super) async fn one(
    State(shared): State<Shared>,
    Path(guid): Path<String>,
    method: Method,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let mut bots = shared.lock().unwrap();
    if let Some(refusal) = bots.refusal(&headers, SCOPE) {
        return refusal;
    }
    let Some(task) = bots.tasks.iter_mut().find(|it| it.guid == guid && !it.is_deleted) else {
        return reply(404, 1470404, "The task does not exist or has been deleted");
    };
    task.is_deleted = method == Method::DELETE;
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    for field in body["update_fields"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        match (field, body["task"][field].as_str()) {
            ("summary", Some(summary)) => task.summary = summary.into(),
            ("completed_at", Some("0")) => task.is_done = false,
            ("completed_at", Some(_)) if !task.is_done => task.is_done = true,
            _ => return invalid(),
        }
    }
    answer(json!({ "task": { "guid": guid, "status": if task.is_done { "done" } else { "todo" } } }))
}
