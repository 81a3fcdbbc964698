//! The app's figures, beside a blank window's: launch, memory, idle CPU, the shortcut and a long report.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command},
    thread::sleep,
    time::{Duration, Instant},
};

use hermes_core::research::TaskId;
use hermes_fakes::{Desktop, eventually};

use crate::{data, percentile, process, row};

pub const MAIN_READY: &str = "the main window is ready";
const CAPTURE_READY: &str = "the capture window is ready";
const SETTLE: Duration = Duration::from_secs(5);

/// The app turns WebKit's DMABUF renderer off where there is no graphics device. Here both windows do without it.
fn desktop(data: &Path) -> Desktop {
    let mut desktop = Desktop::start(true);
    desktop.set("WEBKIT_DISABLE_DMABUF_RENDERER", "1");
    desktop.set("HDESK_DATA_DIR", data.to_str().unwrap());
    desktop
}

/// `HERMES_DESK_TEST_BINARY` names another build, to compare two.
fn app(desktop: &Desktop, arguments: &[&str]) -> Command {
    let built = env!("CARGO_BIN_EXE_hermes-desk");
    desktop.command(std::env::var_os("HERMES_DESK_TEST_BINARY").unwrap_or_else(|| built.into()), arguments)
}

fn blank(desktop: &Desktop) -> Command {
    desktop.command(std::env::current_exe().unwrap(), &["--role=blank"])
}

struct Running {
    child: Child,
    logs: PathBuf,
    launch: Duration,
}

impl Running {
    /// Returns once the program has logged `ready`.
    fn start(mut command: Command, data: &Path, ready: &str) -> Self {
        let logs = data.join("logs");
        if logs.exists() {
            fs::remove_dir_all(&logs).unwrap();
        }
        let started = Instant::now();
        let mut running = Self { child: command.spawn().unwrap(), logs, launch: Duration::ZERO };
        running.wait_for(ready);
        running.launch = started.elapsed();
        running
    }

    /// Starts the app and waits out the day's backup, which would otherwise fall into a measurement.
    fn after_backup(desktop: &Desktop, data: &Path) -> Self {
        let running = Self::start(app(desktop, &[]), data, CAPTURE_READY);
        data::wait_for_backup(data);
        running
    }

    fn wait_for(&self, line: &str) {
        let deadline = Instant::now() + Duration::from_secs(30);
        let has_line =
            |file: fs::DirEntry| fs::read_to_string(file.path()).is_ok_and(|log| log.contains(line));
        while !fs::read_dir(&self.logs).into_iter().flatten().flatten().any(has_line) {
            assert!(Instant::now() < deadline, "never logged: {line}");
            sleep(Duration::from_millis(2));
        }
    }

    /// The app and WebKit's processes.
    fn tree(&self) -> Vec<u32> {
        let tree = process::tree(self.child.id());
        assert!(tree.len() > 1, "found no web process");
        tree
    }

    fn settled_memory(&self) -> f64 {
        sleep(SETTLE);
        self.tree().into_iter().map(|pid| process::memory(pid, "Pss:")).sum()
    }

    fn cpu(&self) -> Duration {
        self.tree().into_iter().map(process::cpu).sum()
    }

    /// Percent of one core.
    fn idle_cpu(&self, period: Duration) -> f64 {
        let before = self.cpu();
        sleep(period);
        100.0 * (self.cpu() - before).div_duration_f64(period)
    }

    fn wait_until_quiet(&self) {
        eventually("the app to be idle", || (self.idle_cpu(Duration::from_secs(2)) <= 2.0).then_some(()));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
        // WebKit's processes follow.
        sleep(Duration::from_millis(700));
    }
}

/// How many of so many memos arrive whole when typing starts `delay_ms` after the shortcut.
fn whole_captures(desktop: &Desktop, data: &Path, delay_ms: u32, count: usize) -> usize {
    let db = rusqlite::Connection::open(data.join("hermes.db")).unwrap();
    let arrives = |round: &usize| {
        let text = format!("abcdef {delay_ms} {round} {}", std::process::id());
        let delay = (f64::from(delay_ms) / 1000.0).to_string();
        desktop
            .run("xdotool", &["key", "--delay", "0", "ctrl+alt+shift+space", "sleep", &delay, "type", &text]);
        desktop.key("Return");
        eventually("the capture window to hide", || desktop.window("New memo").is_none().then_some(()));
        sleep(Duration::from_millis(400));
        let latest = db.query_row("SELECT content FROM memos ORDER BY id DESC LIMIT 1", [], |row| {
            row.get::<_, String>(0)
        });
        latest.unwrap() == text
    };
    (0..count).filter(arrives).count()
}

pub fn measure(data: &Path, small: bool) {
    let (launches, idle, captures) = if small { (1, 3, 2) } else { (11, 40, 10) };
    let (desktop, idle) = (desktop(data), Duration::from_secs(idle));
    let beside_blank = |name: &str, unit: &str, value: f64, blank: f64, most: f64| {
        let measured = format!("{:.2}× ({value:.0} {unit}; blank {blank:.0})", value / blank);
        row(name, measured, format!("{most}×"), value <= blank * most);
    };
    // These two also warm the caches.
    drop(Running::after_backup(&desktop, data));
    let blank_memory = Running::start(blank(&desktop), data, MAIN_READY).settled_memory();

    // In turns, so that a noisy moment hits both.
    let launch = |command| Running::start(command, data, MAIN_READY).launch;
    let (own, yardstick) =
        (0..launches).map(|_| (launch(app(&desktop, &[])), launch(blank(&desktop)))).unzip();
    beside_blank("Launch to a painted list", "ms", percentile(own, 50), percentile(yardstick, 50), 1.2);

    let hidden = Running::start(app(&desktop, &["--hidden"]), data, CAPTURE_READY).settled_memory();
    beside_blank("Memory in the tray, started there", "MiB", hidden, blank_memory, 1.05);
    let running = Running::start(app(&desktop, &[]), data, CAPTURE_READY);
    beside_blank("Memory with the window open", "MiB", running.settled_memory(), blank_memory, 1.35);
    let idle_row = |state: &str| {
        let cpu = running.idle_cpu(idle);
        row(&format!("Idle, {state}"), format!("{cpu:.2}% of a core"), "0.2%", cpu <= 0.2);
    };
    sleep(idle / 4);
    idle_row("window open, caret in a field");
    desktop.key("Escape");
    sleep(idle / 8);
    idle_row("window open");
    desktop.run("wmctrl", &["-c", "Hermes Desk"]);
    sleep(idle / 4);
    beside_blank(
        "Memory in the tray, after closing the window",
        "MiB",
        running.settled_memory(),
        blank_memory,
        1.05,
    );
    idle_row("in the tray");

    let whole = whole_captures(&desktop, data, 100, captures);
    row(
        "Typing 100 ms after the shortcut",
        format!("{whole} of {captures} memos whole"),
        "All",
        whole == captures,
    );
}

/// The CPU time of all the app's processes, from the request for the report until they are idle again.
pub fn open_report(data: &Path, id: TaskId) {
    let desktop = desktop(data);
    let running = Running::after_backup(&desktop, data);
    desktop.key("Escape");
    running.wait_until_quiet();
    let before = running.cpu();
    assert!(app(&desktop, &[&format!("hermes-desk://research/{}", id.0)]).status().unwrap().success());
    running.wait_until_quiet();
    let spent = (running.cpu() - before).as_secs_f64();

    // It did open, if it can be scrolled a long way.
    let db = rusqlite::Connection::open(data.join("hermes.db")).unwrap();
    eventually("the report to scroll", || {
        desktop.key("End");
        sleep(Duration::from_secs(1));
        let far = "SELECT 1 FROM kept WHERE key LIKE 'research.%.scroll' AND CAST(value AS INTEGER) > 20000";
        db.query_row(far, [], |_| Ok(())).ok()
    });
    row("Opening a 499,000-character report", format!("{spent:.2} s of CPU"), "1 s", spent <= 1.0);
}
