use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use tokio::sync::{Semaphore, watch};

use super::*;
use crate::{
    Clock, Error, Moment,
    context::Context,
    store::{Change, Store},
    sync::lock,
};

const ERRAND: Kind = Kind { topic: Some(Topic::Review), at_once: 2, attempts: 3, ..Kind::named("errand") };
const DAILY: Kind = Kind::named("daily");

/// A feature that notes each run. Its jobs wait for a permit, then do as their request says.
#[derive(Clone)]
struct Rig {
    context: Context,
    alarm: Alarm,
    started: Arc<Mutex<Vec<String>>>,
    told: Arc<Mutex<Vec<Error>>>,
    permits: Arc<Semaphore>,
    folder: Arc<tempfile::TempDir>,
}

impl Rig {
    fn new() -> Self {
        let (folder, context) =
            Context::for_test(Clock::manual("2026-05-27T10:00Z[UTC]".parse().unwrap()), &[]);
        let (alarm, permits) = (Alarm::new(context.clock.clone()), Arc::new(Semaphore::new(0)));
        Self { context, alarm, started: Arc::default(), told: Arc::default(), permits, folder: folder.into() }
    }

    fn other_process(&self) -> Context {
        let store = Store::open(self.folder.path()).unwrap();
        Context::new(store, self.context.clock.clone(), Default::default(), false)
    }

    fn runner(&self) -> Runner {
        let told = self.told.clone();
        let failures = Failures::new(move |error| lock(&told).push(error.clone()));
        let mut runner = Runner::new(self.context.clone(), failures);
        runner.handle(&ERRAND, self, Self::errand);
        runner
    }

    async fn run_daily_if_due(&self) {
        let mut runner = self.runner();
        runner.repeat(&DAILY, self, Self::a_day_has_passed, Self::daily);
        runner.run_due().await;
    }

    async fn errand(self, job: Job, request: String) -> Result<()> {
        let stopped = if job.stop.is_cancelled() { " stopped" } else { "" };
        lock(&self.started).push(format!("{}={request}{stopped}", job.key));
        self.permits.acquire().await.unwrap().forget();
        assert_ne!(request, "panic");
        if request == "fail" { Err(Error::internal("refused")) } else { Ok(()) }
    }

    async fn a_day_has_passed(self, last: Option<Moment>) -> Result<bool> {
        Ok(last.is_none_or(|last| last.plus(SignedDuration::from_hours(24)) <= self.context.clock.now()))
    }

    /// Fails without a permit.
    async fn daily(self) -> Result<()> {
        lock(&self.started).push("daily".into());
        self.permits.try_acquire().map(|permit| permit.forget()).map_err(Error::internal)
    }

    async fn enqueue(&self, key: &'static str, request: &'static str, due: Option<Moment>) {
        self.context.store.write(move |tx| enqueue(tx, &ERRAND, key, &request, due)).await.unwrap();
    }

    fn move_clock(&self, minutes: i64) {
        let clock = &self.context.clock;
        clock.set(clock.now().plus(SignedDuration::from_mins(minutes)).in_zone(&clock.zone()));
        self.alarm.tick();
    }

    fn started(&self) -> Vec<String> {
        lock(&self.started).clone()
    }

    /// Waits until the errands' rows read `key state attempts`, with `waiting` after those that have a due time.
    async fn until_rows(&self, expected: &str) {
        let sql = "SELECT coalesce(group_concat(concat_ws(' ', key, state, attempts,
            iif(run_at IS NULL, NULL, 'waiting')), ', ' ORDER BY key), '') FROM jobs WHERE kind = 'errand'";
        let mut rows = String::new();
        for _ in 0..3000 {
            rows = self
                .context
                .store
                .read(move |db| Ok(db.query_row(sql, [], |row| row.get(0))?))
                .await
                .unwrap();
            if rows == expected {
                // For the runner to go to sleep, or to start what it should not.
                return tokio::time::sleep(Duration::from_millis(200)).await;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        panic!("expected {expected:?}, found {rows:?}");
    }
}

async fn begun(context: &Context, key: &str, item: i64, request: Option<&'static str>) -> Claim {
    let claim = ERRAND.claim(context, key).await.unwrap();
    let job = claim.job.clone();
    context.store.write(move |tx| job.begin(tx, Some(item), request)).await.unwrap();
    claim
}

async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(20), future).await.expect("it happens in time")
}

#[tokio::test]
async fn a_queue_keeps_its_limit_and_a_newer_request_replaces_a_waiting_one_or_follows_a_running_one() {
    let rig = Rig::new();
    rig.runner().start(&rig.alarm);
    for key in ["a", "b", "c"] {
        rig.enqueue(key, "1", None).await;
    }
    rig.until_rows("a running 1, b running 1, c queued 0 waiting").await;
    for (key, request) in [("c", "2"), ("a", "2"), ("a", "3")] {
        rig.enqueue(key, request, None).await;
    }
    rig.permits.add_permits(9);
    rig.until_rows("").await;
    let mut started = rig.started();
    started.sort();
    assert_eq!(started, ["a=1", "a=3", "b=1", "c=2"]);
}

#[tokio::test]
async fn a_job_waits_for_its_time_on_the_wall_clock() {
    let rig = Rig::new();
    rig.runner().start(&rig.alarm);
    rig.enqueue("a", "1", Some(rig.context.clock.now().plus(SignedDuration::from_hours(3)))).await;
    rig.move_clock(179);
    rig.until_rows("a queued 0 waiting").await;
    assert!(rig.started().is_empty());
    rig.move_clock(1);
    soon(rig.until_rows("a running 1")).await;
}

#[tokio::test]
async fn a_failure_or_a_panic_is_retried_after_a_growing_pause_and_told_once() {
    for request in ["fail", "panic"] {
        let rig = Rig::new();
        rig.permits.add_permits(9);
        rig.runner().start(&rig.alarm);
        rig.enqueue("a", request, None).await;
        rig.until_rows("a failed 1 waiting").await;
        for (minutes, rows, runs) in [
            (1, "a failed 2 waiting", 2),
            (1, "a failed 2 waiting", 2),
            (1, "a failed 3", 3),
            (999, "a failed 3", 3),
        ] {
            rig.move_clock(minutes);
            rig.until_rows(rows).await;
            assert_eq!(rig.started().len(), runs);
        }
        let [told] = &lock(&rig.told)[..] else { panic!("told once") };
        assert_eq!(told.to_string().contains("panicked"), request == "panic");
    }
}

#[tokio::test]
async fn a_command_that_fails_is_not_retried() {
    let rig = Rig::new();
    let claim = begun(&rig.context, "a", 1, Some("1")).await;
    assert!(claim.run(async { Err::<(), _>(Error::internal("refused")) }).await.is_err());
    rig.runner().start_as_app().await;
    rig.until_rows("").await;
    assert!(rig.started().is_empty());
}

#[tokio::test]
async fn progress_and_stop_cross_between_processes() {
    let (rig, (report, reported)) = (Rig::new(), watch::channel(0));
    let (claim, other) = (begun(&rig.context, "a", 7, None).await, rig.other_process());
    assert!(ERRAND.try_claim(&other, "a").await.unwrap().is_none());
    let job = claim.job.clone();
    let work = async {
        report.send_replace(40);
        job.stop.cancelled().await;
        Ok("kept")
    };
    let stop_at_40 = async {
        while other.store.read(|db| progress(db, &ERRAND, "a")).await.unwrap() != Some(40) {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        other.store.write(|tx| stop(tx, &ERRAND, Some(8))).await.unwrap();
        assert_eq!(other.store.read(|db| is_stopping(db, &ERRAND, "a")).await, Ok(false));
        other.store.write(|tx| stop(tx, &ERRAND, Some(7))).await.unwrap();
    };
    let both = async { tokio::join!(claim.run(job.with_progress(reported, work)), stop_at_40) };
    assert_eq!(soon(both).await.0, Ok("kept"));
    assert!(ERRAND.try_claim(&other, "a").await.unwrap().is_some());
}

#[tokio::test]
async fn a_dead_owner_is_announced_and_only_the_next_start_takes_its_jobs_up() {
    let rig = Rig::new();
    let command = rig.other_process();
    rig.runner().start(&rig.alarm);
    let _a = begun(&command, "a", 1, Some("again")).await;
    let _b = begun(&command, "b", 2, None).await;
    let _c = begun(&command, "c", 3, Some("again")).await;
    command.store.write(|tx| stop(tx, &ERRAND, Some(3))).await.unwrap();
    rig.until_rows("a running 1, b running 1, c running 1").await;

    let mut feed = rig.context.store.follow().await.unwrap();
    command.store.leases().die();
    let changes = soon(feed.next()).await.unwrap();
    assert_eq!(changes, [1, 2, 3].map(|item| Change { topic: Topic::Review, item: Some(item) }));
    rig.until_rows("a interrupted 1, b interrupted 1, c interrupted 1").await;
    assert!(rig.started().is_empty());

    rig.permits.add_permits(9);
    rig.runner().start_as_app().await;
    rig.until_rows("").await;
    let mut started = rig.started();
    started.sort();
    assert_eq!(started, ["a=again", "c=again stopped"], "each once, though two runners are at work");
}

#[tokio::test]
async fn a_backup_carries_no_owner() {
    let (rig, restored) = (Rig::new(), tempfile::tempdir().unwrap());
    let _running = begun(&rig.context, "a", 1, Some("1")).await;
    rig.context.store.back_up(restored.path().join("hermes.db")).await.unwrap();
    let count = |db: &rusqlite::Connection| {
        let sql = "SELECT (SELECT count(*) FROM jobs), (SELECT count(*) FROM leases)";
        Ok(db.query_row(sql, [], |row| row.try_into())?)
    };
    assert_eq!(rig.context.store.read(count).await, Ok((1, 1)));
    assert_eq!(Store::open(restored.path()).unwrap().read(count).await, Ok((1, 0)));
}

#[tokio::test]
async fn recurring_work_counts_only_once_it_has_succeeded_and_no_wrong_clock_stalls_it() {
    const YEAR: i64 = 365 * 24 * 60;
    let rig = Rig::new();
    for (step, (minutes, succeeds, runs)) in [
        (0, false, true),
        (0, false, false),
        (1, false, true),
        (1, false, false),
        (1, true, true),
        (23 * 60, false, false),
        (60, true, true),
        // It succeeds under a clock that is ahead, and then fails under one.
        (YEAR, true, true),
        (-YEAR, true, true),
        (YEAR, false, true),
        (-YEAR + 24 * 60, true, true),
        (1, false, false),
    ]
    .into_iter()
    .enumerate()
    {
        rig.move_clock(minutes);
        rig.permits.add_permits(succeeds.into());
        rig.run_daily_if_due().await;
        assert_eq!(lock(&rig.started).pop().is_some(), runs, "step {step}");
    }
}

#[tokio::test]
async fn recurring_work_that_the_app_was_closed_on_runs_again() {
    let rig = Rig::new();
    let mut closing = Runner::new(rig.context.clone(), Failures::new(|_| {}));
    closing.repeat(&DAILY, &rig, Rig::a_day_has_passed, |rig: Rig| async move {
        rig.permits.add_permits(1);
        std::future::pending().await
    });
    tokio::select! {
        () = closing.run_due() => unreachable!(),
        _ = rig.permits.acquire() => {}
    }
    rig.run_daily_if_due().await;
    assert_eq!(rig.started(), ["daily"]);
}

#[tokio::test]
async fn the_alarm_rings_soon_after_the_computer_wakes_or_the_clock_is_set_back() {
    let rig = Rig::new();
    let alarm = Alarm::start(rig.context.clock.clone()).await.unwrap();
    for minutes in [8 * 60, -1] {
        let due = rig.context.clock.now().plus(SignedDuration::from_hours(1));
        let jump = async {
            tokio::task::yield_now().await;
            rig.move_clock(minutes);
        };
        // The timer alone would take 30 seconds.
        soon(async { tokio::join!(alarm.sleep_until(Some(due)), jump) }).await;
    }
}
