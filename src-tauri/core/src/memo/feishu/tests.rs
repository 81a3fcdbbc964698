//! What needs a clock that the test moves: the mirror, and a connection that has died in silence.

use std::sync::Arc;

use hermes_fakes::feishu::{FakeFeishu, Fault, OWNER};
use jiff::ZonedDateTime;

use super::*;
use crate::{
    memo::{MemoChange, MemoId, NewMemo},
    outbox::Outbox,
    services::Services,
};

struct Desk {
    _folder: tempfile::TempDir,
    feishu: Arc<FakeFeishu>,
    memos: Memos,
    outbox: Outbox,
    app: App,
}

fn may(time: &str) -> ZonedDateTime {
    format!("2026-05-{time}[Asia/Shanghai]").parse().unwrap()
}

impl Desk {
    /// On Wednesday the 20th at 10:15, with the mirror on.
    async fn new() -> Self {
        let feishu = Arc::new(FakeFeishu::start());
        let (_folder, context) = Context::for_test(Clock::manual(may("20 10:15")), &feishu.variables());
        context.config.set("feishu.mirror", true.into()).await.unwrap();
        let services = Services::new(&context);
        let app = services.feishu.app().await.unwrap().unwrap();
        let (memos, outbox) = (Memos::new(context.clone(), services.clone()), Outbox::new(context, services));
        Self { _folder, feishu, memos, outbox, app }
    }

    async fn add(&self, content: &str) -> MemoId {
        self.memos.add(NewMemo { content: content.into(), ..NewMemo::default() }).await.unwrap().id
    }

    /// Does the background work at `time`, and gives when each task rings, with ✓ if it is done.
    async fn at(&self, time: &str) -> Vec<String> {
        self.memos.context.clock.set(may(time));
        self.memos.tick().await.unwrap();
        self.outbox.send_feishu(true).await.unwrap();
        self.memos.mirror(&self.app, OWNER).await.unwrap();
        let zone = self.memos.context.clock.zone();
        let shown = |task: &hermes_fakes::feishu::Task| {
            format!(
                "{}{}",
                Moment(task.rings_at).in_zone(&zone).strftime("%d %H:%M"),
                if task.is_done { "✓" } else { "" }
            )
        };
        self.feishu.tasks().iter().map(shown).collect()
    }
}

#[tokio::test]
async fn a_task_follows_its_memo_and_rings_in_place_of_the_bot() {
    let desk = Desk::new().await;
    let id = desk.add("Dentist on May 22 at 3pm, remind me 1 hour before").await;
    desk.feishu.fail(Fault::TaskAnswerLost, 1);
    assert!(desk.memos.mirror(&desk.app, OWNER).await.is_err());
    assert_eq!(desk.at("20 10:16").await, ["22 14:00"]);
    let task = &desk.feishu.tasks()[0];
    assert_eq!((task.due - task.rings_at, task.assignee.as_deref()), (3_600_000, Some(OWNER)));

    let edit = |text: &str| MemoChange::Edit { content: Some(text.into()), category: None, timing: None };
    desk.memos.change(id, edit("Dentist on May 22 at 4pm, remind me 1 hour before")).await.unwrap();
    assert_eq!(desk.at("20 10:17").await, ["22 15:00"]);
    desk.memos.change(id, edit("Doctor on May 22 at 4pm, remind me 1 hour before")).await.unwrap();
    assert_eq!(desk.at("22 15:00").await, ["22 15:00"]);
    assert!(desk.feishu.cards().is_empty());
    desk.memos.change(id, MemoChange::Snooze { minutes: Some(20) }).await.unwrap();
    assert_eq!(desk.at("22 15:01").await, ["22 15:20"]);
    assert!(desk.feishu.tasks()[0].summary.starts_with("Doctor"));
    desk.memos.change(id, MemoChange::Done).await.unwrap();
    assert_eq!(desk.at("22 15:02").await, ["22 15:20✓"]);
}

#[tokio::test]
async fn finishing_a_task_finishes_that_occurrence_and_no_other() {
    let desk = Desk::new().await;
    let (daily, once) =
        (desk.add("Pills every day at 8am until May 24").await, desk.add("Tax on May 30 at 9am").await);
    assert_eq!(desk.at("20 10:15").await, ["21 08:00", "22 08:00", "23 08:00", "24 08:00", "30 09:00"]);
    // While the computer is off.
    let tasks = desk.feishu.tasks();
    [1, 3, 4].iter().for_each(|index| desk.feishu.finish_task(&tasks[*index]));
    assert_eq!(desk.at("22 12:00").await, ["22 08:00✓", "23 08:00", "24 08:00✓", "30 09:00✓"]);
    assert!(desk.memos.get(once).await.unwrap().done_at.is_some());
    assert!(!desk.memos.get(daily).await.unwrap().reminder.unwrap().due);
    assert_eq!(desk.memos.timeline(daily).await.unwrap().firings, [Moment::from(&may("23 08:00"))]);
}

#[tokio::test]
async fn the_bot_rings_when_no_task_will_and_turning_the_mirror_off_removes_the_tasks() {
    let desk = Desk::new().await;
    for text in ["Tea on May 21 at 4pm", "Run on May 22 at 7am", "Tax on May 30 at 9am"] {
        desk.add(text).await;
    }
    desk.at("20 10:15").await;
    desk.feishu.delete_task(&desk.feishu.tasks()[0]);
    assert_eq!(desk.at("21 15:50").await.len(), 2);
    desk.at("21 16:00").await;
    desk.memos.context.config.set("feishu.push_mirrored", true.into()).await.unwrap();
    desk.at("22 07:00").await;
    assert_eq!(desk.feishu.cards().len(), 2);
    desk.memos.context.config.set("feishu.mirror", false.into()).await.unwrap();
    assert_eq!(desk.at("22 07:01").await, Vec::<String>::new());
}

#[tokio::test]
async fn a_connection_ends_after_half_a_minute_of_silence() {
    let desk = Desk::new().await;
    desk.feishu.set_mute(true);
    let mut connection = desk.app.connect().await.unwrap();
    for (time, has_ended) in [("20 10:15:00", false), ("20 10:15:29", false), ("20 10:15:31", true)] {
        desk.memos.context.clock.set(may(time));
        let next = tokio::time::timeout(Duration::from_millis(1500), connection.next()).await;
        assert_eq!(next.is_ok_and(|next| next.is_err()), has_ended, "{time}");
    }
}
