//! The app's figures, beside a blank window's: launch, memory, idle CPU and the capture shortcut.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command},
    thread::sleep,
    time::{Duration, Instant},
};

use hermes_fakes::{Desktop, eventually};

use crate::{memory_of, percentile, verdict};

pub const MAIN_READY: &str = "the main window is ready";
const LAUNCHES: usize = 9;
const SETTLE: Duration = Duration::from_secs(4);
const IDLE: Duration = Duration::from_secs(60);
/// The app turns this renderer off where there is no graphics device, so the blank window is run both ways.
const DMABUF_OFF: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";

struct Running {
    child: Child,
    logs: PathBuf,
    launch: Duration,
}

impl Running {
    fn start(desktop: &Desktop, data: &Path, contestant: usize) -> Self {
        let logs = data.join("logs");
        let _ = fs::remove_dir_all(&logs);
        let mut command = match contestant {
            0 => desktop.command(env!("CARGO_BIN_EXE_hermes-desk"), &[]),
            _ => desktop.command(std::env::current_exe().unwrap(), &["--blank"]),
        };
        command.env("HDESK_DATA_DIR", data).envs((contestant == 2).then_some((DMABUF_OFF, "1")));
        let started = Instant::now();
        let mut running = Self { child: command.spawn().unwrap(), logs, launch: Duration::ZERO };
        running.wait_for(MAIN_READY);
        running.launch = started.elapsed();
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

    /// The process and all its descendants, which are WebKit's.
    fn tree(&self) -> Vec<u32> {
        let mut tree = vec![self.child.id()];
        let mut next = 0;
        while let Some(pid) = tree.get(next).copied() {
            let children = Command::new("pgrep").args(["-P", &pid.to_string()]).output().unwrap().stdout;
            tree.extend(String::from_utf8_lossy(&children).lines().map(|pid| pid.parse::<u32>().unwrap()));
            next += 1;
        }
        assert!(tree.len() > 1, "found no web process");
        tree
    }

    fn settled_memory(&self) -> f64 {
        sleep(SETTLE);
        self.tree().into_iter().map(|pid| memory_of(pid, "Pss:")).sum()
    }

    /// Percent of one core.
    fn idle_cpu(&self) -> f64 {
        let ticks = |pid: &u32| -> f64 {
            let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
            stat.rsplit(')')
                .next()
                .unwrap()
                .split_whitespace()
                .skip(11)
                .take(2)
                .map(|n| n.parse::<f64>().unwrap())
                .sum()
        };
        let tree = self.tree();
        let before: f64 = tree.iter().map(ticks).sum();
        sleep(IDLE);
        // A tick is a hundredth of a second.
        (tree.iter().map(ticks).sum::<f64>() - before) / IDLE.as_secs_f64()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        sleep(Duration::from_millis(700));
    }
}

/// How many of ten memos arrive whole when typing starts `delay_ms` after the shortcut.
fn whole_captures(desktop: &Desktop, data: &Path, delay_ms: u32) -> usize {
    let db = rusqlite::Connection::open(data.join("hermes.db")).unwrap();
    let arrives = |round: &u32| {
        let text = format!("abcdef {delay_ms} {round} {}", std::process::id());
        let delay = (f64::from(delay_ms) / 1000.0).to_string();
        desktop.run("xdotool", &["key", "--delay", "0", "ctrl+shift+space", "sleep", &delay, "type", &text]);
        desktop.key("Return");
        eventually("the capture window to hide", || desktop.window("New memo").is_none().then_some(()));
        sleep(Duration::from_millis(400));
        let latest = db.query_row("SELECT content FROM memos ORDER BY id DESC LIMIT 1", [], |row| {
            row.get::<_, String>(0)
        });
        latest.unwrap() == text
    };
    (0..10).filter(arrives).count()
}

pub fn measure(data: &Path) {
    let desktop = Desktop::start(true);
    // In turns, so that a noisy moment hits all three; the first round only warms the caches.
    let mut launches = [const { Vec::new() }; 3];
    for round in 0..=LAUNCHES {
        for (contestant, times) in launches.iter_mut().enumerate() {
            times.extend(Some(Running::start(&desktop, data, contestant).launch).filter(|_| round > 0));
        }
    }
    let [launch, blank_launch, lean_launch] = launches.map(|times| percentile(times, 50));
    let [blank, lean] = [1, 2].map(|contestant| Running::start(&desktop, data, contestant).settled_memory());

    let app = Running::start(&desktop, data, 0);
    app.wait_for("the capture window is ready");
    let open = app.settled_memory();
    // Past the day's backup, which starts within the first minute.
    sleep(Duration::from_secs(65));
    let caret_cpu = app.idle_cpu();
    // Leaves the memo field, whose caret WebKit never stops blinking.
    desktop.key("Escape");
    let open_cpu = app.idle_cpu();
    desktop.run("wmctrl", &["-c", "Hermes Desk"]);
    let tray = app.settled_memory();
    let tray_cpu = app.idle_cpu();

    println!("| | App | Blank window | Blank, DMABUF off | Target |\n|---|---|---|---|---|");
    for (name, value, blank, lean, most) in [
        ("Launch to a usable list, ms", launch, blank_launch, lean_launch, 1.25),
        ("Memory in the tray, MiB", tray, blank, lean, 1.1),
        ("Memory with the window open, MiB", open, blank, lean, 1.5),
    ] {
        let beside =
            |base: f64| format!("{base:.0} ({:.2}×, {})", value / base, verdict(value <= base * most));
        println!("| {name} | {value:.0} | {} | {} | {most}× |", beside(blank), beside(lean));
    }
    println!();
    for (state, cpu) in [("in the tray", tray_cpu), ("window open", open_cpu), ("caret blinking", caret_cpu)]
    {
        println!("Idle, {state}: {cpu:.2}% of a core ({})", verdict(cpu < 0.5));
    }
    for delay_ms in [100, 50, 25] {
        println!(
            "Typing {delay_ms} ms after the shortcut: {} of 10 memos arrive whole",
            whole_captures(&desktop, data, delay_ms)
        );
    }
}
