//! A private desktop: X server, session bus, window manager, tray and notification daemon.

mod wayland;

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use serde_json::Value;

use crate::eventually;

/// No service folders, so the bus starts nothing that is installed on this machine.
const BUS: &str = r#"<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"#;
const DUNST: &str = "[global]\norigin = top-right\noffset = 10x10\nmarkup = full\nmouse_left_click = do_action\n\
    dmenu = DMENU\n[urgency_normal]\ntimeout = 0\n";
const NOTIFY_LOG: &str = "notify.log";

pub struct Desktop {
    pub home: tempfile::TempDir,
    variables: Vec<(String, String)>,
    children: Vec<Child>,
}

impl Desktop {
    /// The X server and the bus.
    fn bare() -> Self {
        let home = tempfile::tempdir().unwrap();
        let path = |name: &str| home.path().join(name).display().to_string();
        fs::write(path("bus.conf"), BUS).unwrap();
        fs::write(
            path("dunstrc"),
            DUNST.replace("DMENU", &format!("/bin/grep -m 1 -F -f {}", path("button"))),
        )
        .unwrap();
        let bus = format!("--config-file={}", path("bus.conf"));
        let variables = [
            ("PATH", std::env::var("PATH").unwrap()),
            ("HOME", path("")),
            ("XDG_RUNTIME_DIR", path("")),
            ("HDESK_DATA_DIR", path("data")),
            ("LANG", "C.UTF-8".into()),
            ("TZ", "Asia/Shanghai".into()),
            ("NO_AT_BRIDGE", "1".into()),
        ];
        let variables = variables.map(|(name, value)| (name.to_owned(), value)).into();
        let mut desktop = Self { home, variables, children: Vec::new() };

        let screen = ["-displayfd", "1", "-screen", "0", "1440x920x24", "-nolisten", "tcp", "-noreset"];
        let display = desktop.spawn_and_read("Xvfb", &screen);
        desktop.set("DISPLAY", &format!(":{display}"));
        let address = desktop.spawn_and_read("dbus-daemon", &[&bus, "--nofork", "--print-address"]);
        desktop.set("DBUS_SESSION_BUS_ADDRESS", &address);
        let log = fs::File::create(desktop.home.path().join(NOTIFY_LOG)).unwrap();
        let monitor = desktop.command("dbus-monitor", &["member=Notify"]).stdout(log).spawn();
        desktop.children.push(monitor.expect("dbus-monitor; scripts/desk.mjs installs it"));
        desktop
    }

    pub fn start(tray: bool) -> Self {
        let mut desktop = Self::bare();
        desktop.spawn("openbox", &[]);
        desktop.spawn("dunst", &["-config", "dunstrc"]);
        eventually("the window manager", || desktop.try_run("wmctrl", &["-m"]));
        eventually("the notification daemon", || desktop.try_run("dunstctl", &["count"]));
        if tray {
            desktop.spawn(
                "trayer",
                &["--edge", "bottom", "--align", "left", "--widthtype", "pixel", "--width", "40"],
            );
            eventually("the tray", || {
                // Openbox leaves a request that came while it was starting unread, until another event wakes it.
                desktop.try_run("wmctrl", &["-s", "0"]);
                desktop.try_run("xdotool", &["search", "--onlyvisible", "--class", "trayer"])
            });
        }
        desktop
    }

    /// Sets a variable for the programs started from now on.
    pub fn set(&mut self, name: &str, value: &str) {
        self.variables.push((name.into(), value.into()));
    }

    pub fn data_dir(&self) -> PathBuf {
        self.home.path().join("data")
    }

    pub fn command(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(args).env_clear().envs(self.variables.iter().cloned()).current_dir(self.home.path());
        command.stdin(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// Starts a program that ends with the desktop.
    pub fn spawn(&mut self, program: &str, args: &[&str]) -> &mut Child {
        let child = self.command(program, args).stdout(Stdio::piped()).spawn();
        self.children
            .push(child.unwrap_or_else(|cause| panic!("{program}: {cause}; scripts/desk.mjs installs it")));
        self.children.last_mut().unwrap()
    }

    fn spawn_and_read(&mut self, program: &str, args: &[&str]) -> String {
        let mut line = String::new();
        BufReader::new(self.spawn(program, args).stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        line.trim().to_owned()
    }

    pub fn try_run(&self, program: &str, args: &[&str]) -> Option<String> {
        let output =
            self.command(program, args).output().unwrap_or_else(|cause| panic!("{program}: {cause}"));
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    #[track_caller]
    pub fn run(&self, program: &str, args: &[&str]) -> String {
        self.try_run(program, args).unwrap_or_else(|| panic!("{program} {args:?} failed"))
    }

    /// The id of the visible window with exactly this title.
    pub fn window(&self, title: &str) -> Option<String> {
        // wmctrl fails when a window goes while it is listing them.
        let list = eventually("the window list", || self.try_run("wmctrl", &["-l"]));
        let titled = |line: &&str| line.split_whitespace().skip(3).collect::<Vec<_>>().join(" ") == title;
        list.lines().find(titled).and_then(|line| line.split(' ').next()).map(str::to_owned)
    }

    /// Presses real keys, such as `ctrl+k`, in whatever has the focus.
    pub fn key(&self, keys: &str) {
        self.run("xdotool", &["key", keys]);
    }

    /// Each whole request for a notification so far, with its hints, as `dbus-monitor` prints it.
    pub fn notify_calls(&self) -> Vec<String> {
        let log = fs::read(self.home.path().join(NOTIFY_LOG)).unwrap();
        // The last argument is the time-out.
        let whole = |call: &&str| call.contains("\n   int32 ");
        String::from_utf8_lossy(&log).split("member=Notify").filter(whole).map(str::to_owned).collect()
    }

    pub fn wait_for_notification(&self) {
        eventually("a notification", || (self.run("dunstctl", &["count", "displayed"]) != "0").then_some(()));
    }

    /// Clicks the top notification with the mouse.
    pub fn click_notification(&self) {
        self.wait_for_notification();
        eventually("its window", || {
            self.try_run("xdotool", &["search", "--onlyvisible", "--class", "dunst"])
        });
        self.run("xdotool", &["mousemove", "1380", "25", "click", "1"]);
    }

    /// Presses the button of the top notification whose label contains `label`.
    pub fn press_notification_button(&self, label: &str) {
        self.wait_for_notification();
        fs::write(self.home.path().join("button"), format!("#{label}")).unwrap();
        self.run("dunstctl", &["context"]);
    }

    /// Closes all notifications, and gives the title and body of each so far, as the daemon received them.
    pub fn notifications(&self) -> Vec<(String, String)> {
        self.run("dunstctl", &["close-all"]);
        let history: Value = serde_json::from_str(&self.run("dunstctl", &["history"])).unwrap();
        let text = |entry: &Value, field: &str| entry[field]["data"].as_str().unwrap().to_owned();
        history["data"][0]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| (text(entry, "summary"), text(entry, "body")))
            .collect()
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        for child in self.children.iter_mut().rev() {
            // Asked, not killed, so that the X server and the bus remove their sockets.
            let _ = Command::new("kill").arg(child.id().to_string()).stderr(Stdio::null()).status();
            let _ = child.wait();
        }
    }
}
