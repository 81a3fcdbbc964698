//! Commands for research tasks, their versions and their runs.

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::{
    Access::{Local, Read, Write},
    Nothing, Table,
    devices::may_steer,
    table::Updates,
};
use crate::{
    Desk, Encoding,
    research::{ApprovalChoice, ApprovalId, Plan, TaskFilter, TaskId, TaskOptions, TextUpdate},
};

#[derive(Deserialize, TS, JsonSchema)]
struct List {
    #[ts(type = r#"Partial<import("./research/TaskFilter").TaskFilter>"#)]
    filter: TaskFilter,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneTask {
    id: TaskId,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneVersion {
    id: TaskId,
    version: u32,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Events {
    id: TaskId,
    version: u32,
    after: i64,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneEvidence {
    id: TaskId,
    version: u32,
    evidence: u32,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Compare {
    id: TaskId,
    from: u32,
    to: u32,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Start {
    goal: String,
    #[ts(type = r#"Partial<import("./research/TaskOptions").TaskOptions>"#)]
    options: TaskOptions,
    #[ts(optional = nullable)]
    encoding: Option<Encoding>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct FollowUp {
    id: TaskId,
    from: u32,
    request: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Edit {
    id: TaskId,
    from: u32,
    markdown: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Resume {
    id: TaskId,
    budget: Option<u32>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct AcceptPlan {
    id: TaskId,
    edited: Option<Plan>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct AnswerApproval {
    approval: ApprovalId,
    choice: ApprovalChoice,
}

#[derive(Deserialize, TS, JsonSchema)]
struct SetDiscarded {
    id: TaskId,
    version: u32,
    discarded: bool,
}

#[derive(Deserialize, TS, JsonSchema)]
struct SetDeleted {
    id: TaskId,
    deleted: bool,
}

#[derive(Deserialize, TS, JsonSchema)]
struct SetPinned {
    id: TaskId,
    pinned: bool,
}

#[derive(Deserialize, TS, JsonSchema)]
struct SetTags {
    id: TaskId,
    tags: Vec<String>,
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add("research_readiness", Read, "What a new run could use", async |desk, _: Nothing| {
        desk.research().readiness().await
    });
    table.add("research_list", Read, "One page of tasks", async |desk, it: List| {
        desk.research().list(it.filter).await
    });
    table
        .add("research_tags", Read, "The tags in use", async |desk, _: Nothing| desk.research().tags().await);
    table.add("research_task", Read, "A task and its versions", async |desk, it: OneTask| {
        desk.research().task(it.id).await
    });
    table.add(
        "research_report",
        Read,
        "A version with its sources and claims",
        async |desk, it: OneVersion| desk.research().report(it.id, Some(it.version)).await,
    );
    table.add("research_progress", Read, "How far a run has come", async |desk, it: OneVersion| {
        desk.research().progress(it.id, Some(it.version)).await
    });
    table.add("research_events", Read, "A run's timeline after an event", async |desk, it: Events| {
        desk.research().events(it.id, it.version, it.after).await
    });
    table.add(
        "research_stored_page",
        Read,
        "The stored page around a quote",
        async |desk, it: OneEvidence| desk.research().stored_page(it.id, it.version, it.evidence).await,
    );
    table.add("research_compare", Read, "What changed between two versions", async |desk, it: Compare| {
        desk.research().compare(it.id, it.from, it.to).await
    });
    table.add_stream(
        "research_follow_text",
        Read,
        "The text of a run as it is written",
        async |desk, it: OneVersion, mut updates: Updates<TextUpdate>| {
            let mut text = desk.research().follow_text(it.id, it.version).await?;
            while let Some(update) = text.next().await?
                && updates.send(update)?
            {}
            Ok(())
        },
    );

    // Its options may name documents on this computer.
    table.add("research_start", Local, "Starts a new task", async |desk, it: Start| {
        Ok(desk.research().start_with(&it.goal, it.options, it.encoding).await?.id)
    });
    table.add_with_grant(
        "research_follow_up",
        Write,
        "Starts the next version, and gives its number",
        async |desk, it: FollowUp, grant| {
            may_steer(&desk, grant, it.id).await?;
            Ok(desk.research().follow_up(it.id, Some(it.from), &it.request).await?.version)
        },
    );
    table.add(
        "research_edit",
        Write,
        "Saves an edit as the next version, and gives its number",
        async |desk, it: Edit| desk.research().edit(it.id, it.from, &it.markdown).await,
    );
    table.add("research_stop", Write, "Stops a run", async |desk, it: OneTask| {
        desk.research().stop(it.id).await
    });
    table.add("research_resume", Write, "Takes a run up where it ended", async |desk, it: Resume| {
        desk.research().resume_task(it.id, it.budget).await.map(drop)
    });
    table.add_with_grant(
        "research_accept_plan",
        Write,
        "Lets a run go on with its plan, or an edited one",
        async |desk, it: AcceptPlan, grant| {
            if it.edited.is_some() {
                may_steer(&desk, grant, it.id).await?;
            }
            desk.research().accept_plan(it.id, it.edited).await
        },
    );
    table.add(
        "research_answer_approval",
        Local,
        "Allows or denies a gateway's command",
        async |desk, it: AnswerApproval| desk.research().answer_approval(it.approval, it.choice).await,
    );
    table.add(
        "research_judge",
        Write,
        "Has the model judge each cited sentence",
        async |desk, it: OneVersion| desk.research().judge(it.id, it.version).await,
    );
    table.add(
        "research_set_discarded",
        Write,
        "Discards a version, or brings it back",
        async |desk, it: SetDiscarded| match it.discarded {
            true => desk.research().discard(it.id, it.version).await,
            false => desk.research().restore_version(it.id, it.version).await,
        },
    );
    table.add(
        "research_set_deleted",
        Write,
        "Deletes a task, or brings it back",
        async |desk, it: SetDeleted| {
            if it.deleted {
                desk.research().delete(it.id).await
            } else {
                desk.research().undelete(it.id).await
            }
        },
    );
    table.add(
        "research_erase_deleted",
        Local,
        "Erases the deleted tasks for good, and counts them",
        async |desk, _: Nothing| desk.research().erase_deleted().await,
    );
    table.add("research_set_pinned", Write, "Pins or unpins a task", async |desk, it: SetPinned| {
        desk.research().set_pinned(it.id, it.pinned).await
    });
    table.add("research_set_tags", Write, "Replaces a task's tags", async |desk, it: SetTags| {
        desk.research().set_tags(it.id, it.tags).await
    });
}
