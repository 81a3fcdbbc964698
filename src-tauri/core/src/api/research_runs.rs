//! Commands that start research from anywhere, estimate it, and run it again.

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::{
    Access::{Local, Read, Write},
    FileBytes, Table,
};
use crate::{
    Desk, Result,
    research::{Depth, NewTask, TaskId, TaskOptions},
};

#[derive(Deserialize, TS, JsonSchema)]
struct New {
    #[serde(flatten)]
    task: NewTask,
    /// Documents to read, at most 20 and 20 MB in all.
    #[ts(optional = nullable)]
    uploads: Option<Vec<FileBytes>>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Planned {
    goal: String,
    #[ts(type = r#"Partial<import("./research/TaskOptions").TaskOptions>"#)]
    options: TaskOptions,
}

#[derive(Deserialize, TS, JsonSchema)]
struct PlannedNew {
    goal: String,
    #[ts(optional = nullable)]
    depth: Option<Depth>,
    #[ts(optional = nullable)]
    docs_only: Option<bool>,
    #[ts(optional = nullable)]
    token_budget: Option<u32>,
    #[ts(optional = nullable)]
    addresses: Option<Vec<String>>,
    #[ts(optional = nullable)]
    uploads: Option<Vec<UploadSize>>,
}

#[derive(Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "research/")]
struct UploadSize {
    name: String,
    /// In bytes.
    size: u64,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneTask {
    id: TaskId,
}

#[derive(Deserialize, TS, JsonSchema)]
struct When {
    when: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct SetSchedule {
    id: TaskId,
    /// As in a memo, such as "every Monday 9am". Null turns it off.
    when: Option<String>,
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add("research_new", Write, "Starts a new task on the web, addresses and uploads", start);
    table.add("research_estimate", Local, "What research_start would spend", async |desk, it: Planned| {
        desk.research().estimate(&it.goal, it.options).await
    });
    table.add(
        "research_estimate_new",
        Read,
        "What research_new would spend",
        async |desk, it: PlannedNew| {
            let options = TaskOptions {
                depth: it.depth,
                docs: it.addresses.unwrap_or_default(),
                docs_only: it.docs_only.unwrap_or_default(),
                token_budget: it.token_budget,
                ..TaskOptions::default()
            };
            let uploads = Vec::from_iter(it.uploads.into_iter().flatten().map(|it| (it.name, it.size)));
            desk.research().estimate_new(&it.goal, options, &uploads).await
        },
    );
    let about = "Runs a report again on today's sources, and gives the new version's number";
    table.add("research_rerun", Write, about, async |desk, it: OneTask| {
        Ok(desk.research().rerun(it.id).await?.version)
    });
    table.add("research_schedule", Read, "When a report is run again", async |desk, it: OneTask| {
        desk.report_schedule(it.id).await
    });
    table.add(
        "research_read_schedule",
        Read,
        "What a schedule's words would mean",
        async |desk, it: When| Ok(desk.read_schedule(&it.when).await?.1),
    );
    table.add(
        "research_set_schedule",
        Write,
        "Sets or ends a report's schedule",
        async |desk, it: SetSchedule| desk.schedule_report(it.id, it.when.as_deref()).await,
    );
}

async fn start(desk: Desk, it: New) -> Result<TaskId> {
    let mut uploads = Vec::new();
    for file in it.uploads.into_iter().flatten() {
        let bytes = file.decode()?;
        uploads.push((file.name, bytes));
    }
    Ok(desk.research().start_new(it.task, uploads).await?.id)
}
