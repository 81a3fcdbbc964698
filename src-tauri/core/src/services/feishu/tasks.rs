//! Feishu's tasks, whose reminders Feishu sends by itself.

use reqwest::Method;
use serde_json::{Value, json};

use super::{App, Refusal, app::segment, inert};
use crate::{Moment, text::clip};

const DELETED: i64 = 1470404;
/// Also the answer to completing a task twice.
const INVALID: i64 = 1470400;
const LONGEST_SUMMARY: usize = 2000;

pub(crate) struct NewTask<'a> {
    pub summary: &'a str,
    pub assignee: Option<&'a str>,
    pub due: Moment,
    /// No later than `due`.
    pub rings_at: Moment,
    /// A second request with it, within five minutes, makes no second task.
    pub token: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TaskState {
    Open,
    Done,
    Deleted,
}

impl App {
    /// Gives the task's id.
    pub(crate) async fn create_task(&self, task: NewTask<'_>) -> Result<String, Refusal> {
        let members = task.assignee.map(|id| json!({ "id": id, "type": "user", "role": "assignee" }));
        let body = json!({
            "summary": summary(task.summary),
            "due": { "timestamp": task.due.0.to_string(), "is_all_day": false },
            "members": Vec::from_iter(members),
            "reminders": [{ "relative_fire_minute": (task.due.0 - task.rings_at.0) / 60_000 }],
            "client_token": task.token,
        });
        let data =
            self.call(Method::POST, "task/v2/tasks", &[("user_id_type", "open_id")], Some(body)).await?;
        data["task"]["guid"].as_str().map(str::to_owned).ok_or_else(|| self.not_feishu())
    }

    pub(crate) async fn task_state(&self, id: &str) -> Result<TaskState, Refusal> {
        Ok(match self.on_task(Method::GET, id, None).await? {
            None => TaskState::Deleted,
            Some(data) if data["task"]["status"] == "done" => TaskState::Done,
            Some(_) => TaskState::Open,
        })
    }

    pub(crate) async fn rename_task(&self, id: &str, text: &str) -> Result<(), Refusal> {
        self.set_task(id, "summary", summary(text)).await
    }

    pub(crate) async fn complete_task(&self, id: &str) -> Result<(), Refusal> {
        match self.set_task(id, "completed_at", self.clock.now().0.to_string()).await {
            Err(refusal) if refusal.is_code(INVALID) => Ok(()),
            outcome => outcome,
        }
    }

    pub(crate) async fn delete_task(&self, id: &str) -> Result<(), Refusal> {
        self.on_task(Method::DELETE, id, None).await.map(drop)
    }

    async fn set_task(&self, id: &str, field: &str, value: String) -> Result<(), Refusal> {
        let body = json!({ "task": { field: value }, "update_fields": [field] });
        self.on_task(Method::PATCH, id, Some(body)).await.map(drop)
    }

    /// None if the task has been deleted.
    async fn on_task(&self, method: Method, id: &str, body: Option<Value>) -> Result<Option<Value>, Refusal> {
        match self.call(method, &format!("task/v2/tasks/{}", segment(id)), &[], body).await {
            Err(refusal) if refusal.is_code(DELETED) => Ok(None),
            answer => answer.map(Some),
        }
    }
}

fn summary(text: &str) -> String {
    inert(&clip(text, LONGEST_SUMMARY))
}
