//! Memos from capture to delivery, with a clock that the tests move.

mod agenda;
mod alerts;
mod changes;
mod clock;
mod delivery;
mod lists;
mod occurrences;
mod round_trip;

use std::sync::Arc;

use hermes_fakes::feishu::FakeFeishu;

use super::*;
use crate::{
    Clock,
    outbox::{Outbox, tests::Desktop},
    store::Store,
};

const SHANGHAI: &str = "Asia/Shanghai";

/// One running app.
struct App {
    folder: Arc<tempfile::TempDir>,
    feishu: Arc<FakeFeishu>,
    desktop: Arc<Desktop>,
    memos: Memos,
    outbox: Outbox,
}

fn local(time: &str, zone: &str) -> ZonedDateTime {
    format!("{time}[{zone}]").parse().unwrap()
}

impl App {
    /// On Wednesday 2026-05-20 at 10:15 in Shanghai.
    fn new() -> Self {
        Self::at("2026-05-20 10:15", SHANGHAI)
    }

    fn at(time: &str, zone: &str) -> Self {
        let (folder, feishu) = (tempfile::tempdir().unwrap(), FakeFeishu::start());
        Self::open(folder.into(), feishu.into(), Arc::default(), Clock::manual(local(time, zone)))
    }

    fn open(
        folder: Arc<tempfile::TempDir>,
        feishu: Arc<FakeFeishu>,
        desktop: Arc<Desktop>,
        clock: Clock,
    ) -> Self {
        let environment = [("FEISHU_WEBHOOK_URL".to_owned(), feishu.webhook_url())].into();
        let context = Context::new(Store::open(folder.path()).unwrap(), clock, environment, false);
        let services = Services::new(&context);
        let (memos, outbox) = (Memos::new(context.clone(), services.clone()), Outbox::new(context, services));
        Self { folder, feishu, desktop, memos, outbox }
    }

    /// Another process on the same data, desktop and clock.
    fn another(&self) -> Self {
        Self::open(self.folder.clone(), self.feishu.clone(), self.desktop.clone(), self.clock().clone())
    }

    fn clock(&self) -> &Clock {
        &self.memos.context.clock
    }

    /// Moves the clock with no tick on the way, as sleep does.
    fn sleep_until(&self, time: &str) {
        self.clock().set(local(time, self.clock().zone().iana_name().unwrap()));
    }

    async fn tick(&self) {
        self.memos.tick().await.unwrap();
        self.outbox.notice_clock().await.unwrap();
        self.outbox.send_native(self.desktop.clone()).await.unwrap();
        self.outbox.send_feishu(true).await.unwrap();
    }

    /// Wakes at `time`, and gives what Feishu is then sent.
    async fn sent_at(&self, time: &str) -> Vec<String> {
        let before = self.feishu.texts().len();
        self.sleep_until(time);
        self.tick().await;
        self.feishu.texts().split_off(before)
    }

    async fn set(&self, key: &str, value: &str) {
        self.memos.context.config.set(key, value.into()).await.unwrap();
    }

    async fn add(&self, content: &str) -> MemoId {
        self.memos.add(NewMemo { content: content.into(), ..NewMemo::default() }).await.unwrap().id
    }

    async fn change(&self, id: MemoId, change: MemoChange) -> Memo {
        self.memos.change(id, change).await.unwrap().memo
    }

    async fn rewrite(&self, id: MemoId, content: &str) -> Memo {
        self.change(id, MemoChange::Edit { content: Some(content.into()), category: None, timing: None })
            .await
    }

    /// As `05-23 15:00 +08`, or empty.
    async fn remind_at(&self, id: MemoId) -> String {
        let reminder = self.memos.get(id).await.unwrap().reminder;
        let time = reminder.map(|it| it.remind_at.in_zone(&self.clock().zone()));
        time.map(|time| time.strftime("%m-%d %H:%M %:::z").to_string()).unwrap_or_default()
    }

    async fn view(&self, view: MemoView) -> Vec<String> {
        contents(self.memos.page(view, None).await.unwrap().memos)
    }
}

fn contents(memos: Vec<Memo>) -> Vec<String> {
    memos.into_iter().map(|memo| memo.content).collect()
}
