//! The outbox against a fake Feishu and a clock that the tests move.

use std::{sync::Mutex, time::Duration};

use hermes_fakes::feishu::{FakeFeishu, Fault};

use super::*;
use crate::{Clock, store::Store};

/// A desktop that remembers what it was asked to show.
#[derive(Default)]
pub(crate) struct Desktop {
    pub shown: Mutex<Vec<Notice>>,
    pub in_front: bool,
}

impl Notifier for Desktop {
    fn show(&self, notice: &Notice) -> Result<()> {
        self.shown.lock().unwrap().push(notice.clone());
        Ok(())
    }

    fn window_in_front(&self) -> bool {
        self.in_front
    }
}

struct Setup {
    folder: tempfile::TempDir,
    clock: Clock,
    feishu: FakeFeishu,
}

impl Setup {
    fn new() -> Self {
        let clock = Clock::manual("2026-05-23T15:00+08:00[Asia/Shanghai]".parse().unwrap());
        Self { folder: tempfile::tempdir().unwrap(), clock, feishu: FakeFeishu::start() }
    }

    /// The outbox of a newly started process.
    fn process_with(&self, webhook: &str) -> Outbox {
        let environment = [("FEISHU_WEBHOOK_URL".to_owned(), webhook.to_owned())].into();
        let store = Store::open(self.folder.path()).unwrap();
        let context = Context::new(store, self.clock.clone(), environment, false);
        Outbox::new(context.clone(), Services::new(&context))
    }

    fn process(&self) -> Outbox {
        self.process_with(&self.feishu.webhook_url())
    }

    fn wait(&self, seconds: i64) {
        self.clock.set(self.clock.now().plus(SignedDuration::from_secs(seconds)).in_zone(&self.clock.zone()));
    }
}

async fn put(outbox: &Outbox, channel: Channel, bodies: impl IntoIterator<Item = impl Into<String>>) {
    let due = outbox.context.clock.now();
    let message = |body: String| Message {
        key: body.clone(),
        subject: body.clone(),
        channel,
        due,
        body,
        ..Default::default()
    };
    let messages: Vec<Message> = bodies.into_iter().map(Into::into).map(message).collect();
    outbox.context.store.write(move |tx| messages.iter().try_for_each(|it| enqueue(tx, it))).await.unwrap();
}

async fn status(outbox: &Outbox, subject: &'static str) -> (DeliveryState, Option<String>) {
    let delivery = outbox.context.store.read(move |db| deliveries(db, subject)).await.unwrap().remove(0);
    (delivery.state, delivery.error.map(|error| error.code))
}

#[tokio::test]
async fn two_processes_send_each_message_once() {
    let setup = Setup::new();
    let (app, command) = (setup.process(), setup.process());
    put(&app, Channel::Feishu, ["a", "b", "a", "cancelled"]).await;
    app.context.store.write(|tx| cancel(tx, "cancelled")).await.unwrap();
    tokio::try_join!(app.send_feishu(true), command.send_feishu(true)).unwrap();
    command.send_feishu(true).await.unwrap();
    assert_eq!(setup.feishu.texts(), ["a", "b"]);
}

#[tokio::test]
async fn throttling_backs_off_across_restarts() {
    let setup = Setup::new();
    setup.feishu.fail(Fault::Throttled, 1);
    setup.feishu.fail(Fault::TooManyRequests, 1);
    put(&setup.process(), Channel::Feishu, ["a"]).await;
    for (seconds, attempts) in [(0, 1), (0, 1), (2, 2), (1, 2)] {
        setup.wait(seconds);
        setup.process().send_feishu(true).await.unwrap();
        assert_eq!(setup.feishu.attempts(), attempts);
    }
    let outbox = setup.process();
    assert_eq!(status(&outbox, "a").await, (DeliveryState::Retrying, Some("feishu.throttled".into())));
    setup.wait(2);
    outbox.send_feishu(true).await.unwrap();
    assert_eq!(status(&outbox, "a").await, (DeliveryState::Sent, None));
    assert_eq!(setup.feishu.texts(), ["a"]);
}

#[tokio::test]
async fn an_unknown_outcome_is_retried_but_not_for_ever() {
    let setup = Setup::new();
    let outbox = setup.process();
    setup.feishu.fail(Fault::AnswerLost, 99);
    put(&outbox, Channel::Feishu, ["a"]).await;
    for _ in 0..8 {
        outbox.send_feishu(true).await.unwrap();
        setup.wait(30);
    }
    assert_eq!(setup.feishu.attempts(), 5);
    assert_eq!(status(&outbox, "a").await.0, DeliveryState::Failed);
}

#[tokio::test]
async fn a_refusal_stands_until_the_set_up_changes() {
    let setup = Setup::new();
    let wrong = setup.feishu.webhook_url() + "-mistyped";
    put(&setup.process(), Channel::Feishu, ["a"]).await;
    let tally = setup.process_with(&wrong).pass().await.unwrap();
    assert_eq!((tally.undelivered, tally.errors[0].code.as_str()), (1, "feishu.bad_webhook"));
    setup.wait(60);
    setup.process_with(&wrong).pass().await.unwrap();
    assert_eq!(setup.feishu.attempts(), 1);
    assert_eq!(setup.process().pass().await.unwrap(), Tally { sent: 1, ..Default::default() });
}

#[tokio::test]
async fn without_feishu_a_message_waits_a_day_for_it() {
    let setup = Setup::new();
    let app = setup.process_with("");
    for body in ["old", "recent"] {
        setup.wait(25 * 3600);
        put(&app, Channel::Feishu, [body]).await;
        app.send_feishu(true).await.unwrap();
    }
    setup.process().send_feishu(true).await.unwrap();
    assert_eq!(setup.feishu.texts(), ["recent"]);
}

#[tokio::test]
async fn missed_messages_are_marked_and_many_become_a_digest() {
    let setup = Setup::new();
    let (outbox, desktop) = (setup.process(), Arc::new(Desktop::default()));
    put(&outbox, Channel::Feishu, ["提醒：取快递"]).await;
    setup.wait(3600);
    outbox.send_feishu(true).await.unwrap();
    assert_eq!(setup.feishu.texts(), ["提醒：取快递\n（迟到的提醒，原定 15:00）"]);

    let bodies = || (0..60).map(|n| format!("第{n}件{}", "事".repeat(120)));
    put(&outbox, Channel::Feishu, bodies()).await;
    put(&outbox, Channel::Native, bodies()).await;
    setup.wait(86_400);
    outbox.send_feishu(true).await.unwrap();
    outbox.send_native(desktop.clone()).await.unwrap();
    let digests = &setup.feishu.texts()[1..];
    assert_eq!(digests.len(), 2, "one would be over Feishu's size limit");
    assert!(bodies().all(|body| digests.concat().matches(&body).count() == 1));
    let shown = desktop.shown.lock().unwrap();
    assert!(shown.len() == 1 && shown[0].title.contains("60"), "{shown:?}");
}

#[tokio::test]
async fn a_slow_feishu_delays_no_notification() {
    let setup = Setup::new();
    let (outbox, desktop) = (setup.process(), Arc::new(Desktop::default()));
    setup.feishu.fail(Fault::Slow(Duration::from_secs(600)), 1);
    put(&outbox, Channel::Feishu, ["slow"]).await;
    outbox.tick(Some(desktop.clone())).await.unwrap();
    put(&outbox, Channel::Native, ["quick"]).await;
    outbox.tick(Some(desktop.clone())).await.unwrap();
    while desktop.shown.lock().unwrap().is_empty() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    assert_eq!(outbox.context.store.read(|db| deliveries(db, "slow")).await.unwrap(), []);
}

#[tokio::test]
async fn news_is_not_announced_to_someone_who_is_looking() {
    let setup = Setup::new();
    let (outbox, desktop) = (setup.process(), Arc::new(Desktop { in_front: true, ..Default::default() }));
    let news = Message { due: setup.clock.now(), only_in_background: true, ..Default::default() };
    outbox.context.store.write(move |tx| enqueue(tx, &news)).await.unwrap();
    put(&outbox, Channel::Native, ["reminder"]).await;
    outbox.send_native(desktop.clone()).await.unwrap();
    let shown = desktop.shown.lock().unwrap();
    assert_eq!(shown.iter().map(|notice| &notice.body).collect::<Vec<_>>(), ["reminder"]);
}
