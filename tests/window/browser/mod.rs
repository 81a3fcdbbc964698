//! The served interface in Chromium, at a phone's size and a desktop's, on plain HTTP.

mod memos;
mod pairing;
mod research;
mod review;

use std::{path::Path, process::Command, sync::MutexGuard};

use hermes_fakes::{Serving, eventually};
use serde_json::{Value, json};

use crate::harness::{self, Browser, HOST, Size};

/// `hdesk serve` on a data folder of its own.
struct Host {
    serving: Serving,
    home: tempfile::TempDir,
    variables: Vec<(String, String)>,
    _turn: MutexGuard<'static, ()>,
}

fn hdesk_in(home: &Path, variables: &[(String, String)]) -> Command {
    let mut command = Command::new(Path::new(&harness::binary()).with_file_name("hdesk"));
    command.env_clear().current_dir(home).envs(variables.iter().cloned()).env("HOME", home);
    command.env("HDESK_DATA_DIR", home.join("data")).envs([("TZ", "Asia/Shanghai"), ("LANG", "C.UTF-8")]);
    command
}

impl Host {
    fn start(variables: &[(&str, &str)]) -> Self {
        let (turn, home) = (harness::turn(), tempfile::tempdir().unwrap());
        let variables: Vec<_> =
            variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let serving = Serving::start(hdesk_in(home.path(), &variables), 0, &["--allow-host", HOST]);
        Self { serving, home, variables, _turn: turn }
    }

    fn start_again(&mut self) {
        let command = hdesk_in(self.home.path(), &self.variables);
        self.serving = Serving::start(command, self.serving.port, &["--allow-host", HOST]);
    }

    #[track_caller]
    fn hdesk(&self, args: &[&str]) -> Value {
        let output = hdesk_in(self.home.path(), &self.variables).args(args).arg("--json").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap_or_default()
    }

    /// A browser that has opened a pairing link.
    fn pair(&self, size: Size) -> Browser {
        let browser = Browser::start(size);
        browser.open(self.hdesk(&["device", "add", "browser"])["url"].as_str().unwrap());
        eventually("a screen", || {
            (browser.script("return !!document.querySelector('main section')", json!([])) == true)
                .then_some(())
        });
        browser
    }
}

/// Inspects what the browser shows in English and light, then in Chinese and dark. An open dialog closes meanwhile.
#[track_caller]
fn inspect_in_both(browser: &Browser, name: &str) {
    browser.inspect(&format!("{name}-en"));
    look(browser, "zh", "dark");
    browser.inspect(&format!("{name}-zh"));
    look(browser, "en", "light");
}

fn look(browser: &Browser, language: &str, theme: &str) {
    for (key, value) in [("general.language", language), ("general.theme", theme)] {
        browser.call("device_set", json!({ "key": key, "value": value }));
    }
    let applied = "const root = document.documentElement;
        return !document.querySelector('[data-loading]') && root.lang.slice(0, 2) + root.dataset.theme";
    eventually("the new look", || {
        (browser.script(applied, json!([])) == format!("{language}{theme}")).then_some(())
    });
}
