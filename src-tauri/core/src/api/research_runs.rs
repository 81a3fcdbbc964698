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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use hermes_fakes::web::FakeWeb;
    use serde_json::{Value, json};

    use super::*;
    use crate::{Options, api::commands, research::Status};

    async fn desk() -> (tempfile::TempDir, Desk) {
        let folder = tempfile::tempdir().unwrap();
        let options = Options { data_dir: Some(folder.path().join("data")), ..Options::default() };
        (folder, Desk::open(options).await.unwrap())
    }

    async fn call(desk: &Desk, name: &str, input: Value) -> Result<Value> {
        commands().call(desk.clone(), Write, name, input).await
    }

    async fn ended(desk: &Desk) -> Value {
        for _ in 0..3000 {
            let report = desk.research().report(TaskId(1), None).await.unwrap();
            if report.status != Status::Running {
                return json!(report);
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        panic!("the run did not end");
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn uploads_are_read_in_every_version_and_no_field_opens_a_path_or_a_private_host() {
        let ((folder, desk), web) = (desk().await, FakeWeb::start());
        let (page, file) =
            (web.page("/tides", "Tides", "Tides on the intranet."), folder.path().join("own.md"));
        std::fs::write(&file, "Tides on the disk.").unwrap();
        let uploads = [FileBytes::new("../潮汐 1.md", b"Tides rise 8 metres.")];
        let input = json!({
            "goal": "Tides", "uploads": uploads, "addresses": [page],
            "docs": [file], "allow_private_hosts": true, "options": { "docs": [file], "allow_private_hosts": true },
        });
        assert_eq!(call(&desk, "research_new", input).await.unwrap(), 1);
        let first = ended(&desk).await;
        assert_eq!(first["skipped"][0]["reason"]["code"], "page.private");
        call(&desk, "research_rerun", json!({ "id": 1 })).await.unwrap();
        ended(&desk).await;
        let request = format!("Tides at {page} and file://{}", file.display());
        call(&desk, "research_follow_up", json!({ "id": 1, "from": 2, "request": request })).await.unwrap();
        for report in [first, ended(&desk).await] {
            assert_eq!((&report["status"], report["sources"].as_array().unwrap().len()), (&json!("done"), 1));
            assert_eq!(report["sources"][0]["title"], "潮汐 1.md");
            assert_eq!(report["evidence"][0]["quote"], "Tides rise 8 metres.");
        }
        assert_eq!(web.fetches().len(), 0);
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn a_path_or_a_bad_upload_starts_nothing() {
        let (folder, desk) = desk().await;
        let (path, many) =
            (folder.path().display(), Vec::from_iter((0..21).map(|_| FileBytes::new("a.txt", b"Tides"))));
        for (field, value, code) in [
            ("addresses", json!([path.to_string()]), "research.not_web_address"),
            ("addresses", json!([format!("file://{path}")]), "research.not_web_address"),
            ("uploads", json!([FileBytes::new("a.docx", b"no archive")]), "research.upload_unreadable"),
            ("uploads", json!(many), "research.too_many_uploads"),
        ] {
            let mut input = json!({ "goal": "Tides" });
            input[field] = value;
            assert_eq!(call(&desk, "research_new", input).await.unwrap_err().code, code);
        }
        let estimate =
            call(&desk, "research_estimate_new", json!({ "goal": "", "addresses": [path.to_string()] }))
                .await;
        assert_eq!(estimate.unwrap_err().code, "research.not_web_address");
        assert_eq!(desk.research().recent(1).await.unwrap().len(), 0);
    }
}
