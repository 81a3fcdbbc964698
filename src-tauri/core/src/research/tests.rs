//! What only the window uses: the text feed, the pause after Plan, approvals, paging and resuming at start.

use std::{fs, time::Duration};

use hermes_fakes::{
    author::author,
    model::{Ending, FakeModel, Reply, Request},
};
use serde_json::json;
use tempfile::TempDir;

use super::{rows::versions, run::Run, *};
use crate::{
    Desk, Options,
    jobs::{Failures, Runner},
};

const REPORT: &str =
    "# Tides\n\n潮汐每天两次。Tides rise 8 metres at Rance [1]. They are regular, and easy to foresee.";

struct Rig {
    folder: TempDir,
    model: FakeModel,
}

impl Rig {
    fn new(draft: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("tides.md"), "Tides rise 8 metres at Rance.").unwrap();
        let model =
            FakeModel::start(move |request| match (request.wants("sections"), request.wants("findings")) {
                (true, _) => Reply::json(
                    json!({ "sections": ["A", "B", "C"], "questions": [{ "question": "Tides?" }] }),
                ),
                (_, true) => Reply::json(json!({ "findings": [{ "quote": "Tides rise 8 metres" }] })),
                _ if request.wants("verdicts") => author(request),
                _ => draft(request),
            });
        Self { folder, model }
    }

    /// Each call opens the store anew, as another process would.
    async fn process(&self) -> Research {
        let environment = [("LLM_BASE_URL".to_owned(), self.model.url.clone())].into();
        let options =
            Options { data_dir: Some(self.folder.path().join("data")), environment, ..Options::default() };
        Desk::open(options).await.unwrap().research().clone()
    }

    fn options(&self, depth: Depth) -> TaskOptions {
        let docs = vec![self.folder.path().join("tides.md").display().to_string()];
        TaskOptions { depth: Some(depth), docs, docs_only: true, ..TaskOptions::default() }
    }
}

fn runner(research: &Research) -> Runner {
    let mut runner = Runner::new(research.context.clone(), Failures::new(|_| {}));
    research.add_jobs(&mut runner);
    runner
}

async fn until(research: &Research, id: TaskId, holds: impl Fn(&RunProgress) -> bool) -> RunProgress {
    for _ in 0..3000 {
        let progress = research.progress(id, None).await.unwrap();
        if holds(&progress) {
            return progress;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    panic!("timed out at {:?}", research.progress(id, None).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn text_arrives_as_deltas_in_any_process_and_outlives_a_stop() {
    let rig = Rig::new(|_| Reply::text(REPORT).paced(Duration::from_millis(100)).ending(Ending::Hang));
    let (owner, other) = (rig.process().await, rig.process().await);
    let started = owner.start("Tides", rig.options(Depth::Quick)).await.unwrap();
    let id = started.id;
    let read = async |research: &Research| {
        let mut feed = research.follow_text(id, 1).await.unwrap();
        let (mut shown, mut sent) = (String::new(), 0);
        while shown != REPORT {
            let update = feed.next().await.unwrap().unwrap();
            if matches!(update, TextUpdate::Replace { .. }) {
                shown.clear();
            }
            let (TextUpdate::Replace { text } | TextUpdate::Append { text }) = update;
            shown += &text;
            sent += text.len();
        }
        assert_eq!(sent, REPORT.len(), "nothing is sent twice");
        feed
    };
    let (mut here, mut there) = tokio::join!(read(&owner), read(&other));
    assert!(owner.is_busy() && !other.is_busy());

    other.stop(id).await.unwrap();
    started.finish().await.unwrap();
    assert_eq!((here.next().await, there.next().await), (Ok(None), Ok(None)));
    let report = other.report(id, None).await.unwrap();
    assert_eq!((report.status, report.body, owner.is_busy()), (Status::Cancelled, None, false));
    let reopened = other.follow_text(id, 1).await.unwrap().next().await.unwrap();
    assert_eq!(reopened, Some(TextUpdate::Replace { text: REPORT.into() }));
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_more_is_spent_until_the_plan_is_accepted_and_the_edit_is_what_runs() {
    let rig = Rig::new(|_| Reply::text(REPORT));
    let (owner, other) = (rig.process().await, rig.process().await);
    let options = TaskOptions { review_plan: Some(true), ..rig.options(Depth::Standard) };
    let id = owner.start("Tides", options).await.unwrap().id;
    until(&other, id, |progress| progress.awaiting == Some(Awaiting::Plan)).await;
    other.stop(id).await.unwrap();
    let started = other.resume_task(id, None).await.unwrap();
    let mut plan =
        until(&owner, id, |progress| progress.awaiting == Some(Awaiting::Plan)).await.plan.unwrap();
    assert_eq!((plan.questions.len(), rig.model.requests().len()), (3, 1));

    assert_eq!(owner.accept_plan(id, Some(Plan::default())).await.unwrap_err().code, "research.bad_plan");
    plan.questions = vec![Question { question: "How high at Rance?".into(), query: String::new() }];
    plan.sections = vec!["Height".into()];
    owner.accept_plan(id, Some(plan.clone())).await.unwrap();
    started.finish().await.unwrap();
    let progress = owner.progress(id, None).await.unwrap();
    assert_eq!((progress.status, progress.plan), (Status::Done, Some(plan)));
    let prompts: Vec<String> = rig.model.requests().iter().map(Request::text).collect();
    assert!(
        prompts.len() == 4 && prompts[1].contains("How high") && prompts[2].contains("## Height"),
        "{prompts:?}"
    );
}

#[test]
fn the_app_takes_up_what_was_interrupted() {
    let rig = Rig::new(|request| {
        Reply::text(REPORT).ending(if request.index == 0 { Ending::Hang } else { Ending::Stop })
    });
    let runtime = || tokio::runtime::Runtime::new().unwrap();
    let id = runtime().block_on(async {
        let id = rig.process().await.start("Tides", rig.options(Depth::Quick)).await.unwrap().id;
        hermes_fakes::eventually("the draft", || rig.model.requests().pop());
        id
    });
    runtime().block_on(async {
        let app = rig.process().await;
        assert_eq!(app.recent(5).await.unwrap()[0].status, Status::Interrupted);
        runner(&app).start_as_app().await;
        until(&app, id, |progress| progress.status == Status::Done).await;
    });
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approval_is_a_row_that_another_process_answers_once() {
    let rig = Rig::new(|_| Reply::text("").ending(Ending::Hang));
    let (owner, other) = (rig.process().await, rig.process().await);
    let id = owner.start("Tides", rig.options(Depth::Quick)).await.unwrap().id;
    let version = owner.context.store.read(move |db| versions::find(db, id, None)).await.unwrap();
    let run = Run::open(&owner, version).await.unwrap();
    let answer = async {
        let approval =
            until(&other, id, |it| it.awaiting == Some(Awaiting::Approval)).await.approvals.remove(0);
        assert!(
            other.answer_approval(approval.id, ApprovalChoice::Always).await.is_err(),
            "it was not offered"
        );
        other.answer_approval(approval.id, ApprovalChoice::Once).await.unwrap();
        assert!(other.answer_approval(approval.id, ApprovalChoice::Deny).await.is_err());
    };
    let asking = run.seek_approval(Phase::Draft.into(), "ls", "lists files", &[ApprovalChoice::Once]);
    assert_eq!(tokio::join!(asking, answer).0, Ok(ApprovalChoice::Once));
}

#[tokio::test(flavor = "multi_thread")]
async fn pages_of_the_list_join_up_and_everything_is_exported() {
    let rig = Rig::new(|_| Reply::text(REPORT));
    let research = rig.process().await;
    for _ in 0..5 {
        research.start("Tides", rig.options(Depth::Quick)).await.unwrap().finish().await.unwrap();
    }
    research.set_pinned(TaskId(2), true).await.unwrap();
    let (mut ids, mut filter) = (Vec::new(), TaskFilter { limit: Some(2), ..TaskFilter::default() });
    for _ in 0..3 {
        let page = research.list(filter.clone()).await.unwrap();
        ids.extend(page.tasks.iter().map(|task| task.id.0));
        filter.after = page.next;
    }
    assert_eq!((ids, filter.after), (vec![2, 5, 4, 3, 1], None));

    research.export_all(&rig.folder.path().join("all")).await.unwrap();
    assert!(fs::read_to_string(rig.folder.path().join("all/5/v1.md")).unwrap().contains("8 metres"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_trash_is_emptied_after_thirty_days_of_every_trace() {
    let rig = Rig::new(|_| Reply::text(REPORT));
    let research = rig.process().await;
    research.start("Tides #sea", rig.options(Depth::Standard)).await.unwrap().finish().await.unwrap();
    research.delete(TaskId(1)).await.unwrap();
    let store = &research.context.store;
    store.write(|tx| Ok(tx.execute("UPDATE research_tasks SET deleted_at = 1", [])?)).await.unwrap();
    runner(&research).run_due().await;
    assert!(research.undelete(TaskId(1)).await.is_err());
    for table in ["versions", "tags", "search", "events", "sources", "evidence", "findings", "finding_search"]
    {
        let sql = format!("SELECT count(*) FROM research_{table}");
        assert_eq!(
            store.read(move |db| Ok(db.query_row(&sql, [], |row| row.get(0))?)).await,
            Ok(0),
            "{table}"
        );
    }
}
