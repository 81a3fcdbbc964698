//! `hdesk serve`: what it costs while idle, how it answers 50 clients, and what a kill loses.

use std::{
    path::Path,
    process::Command,
    thread::{scope, sleep},
    time::{Duration, Instant},
};

use hermes_fakes::Serving;
use reqwest::blocking::{Client, Response};
use serde_json::{Value, json};

use crate::{data, percentile, process, row};

const CLIENTS: u32 = 50;
/// Between one client's requests: far quicker than a person.
const PAUSE: Duration = Duration::from_millis(200);

struct Device {
    http: Client,
    url: String,
    token: String,
}

impl Device {
    fn call(&self, name: &str, input: Value) -> reqwest::Result<Value> {
        let request = self.http.post(format!("{}/api/{name}", self.url)).bearer_auth(&self.token);
        request.json(&input).send().and_then(Response::error_for_status)?.json()
    }

    /// What each client gives, all running at once.
    fn together<T: Send>(&self, client: impl Fn(u32) -> Vec<T> + Sync) -> Vec<T> {
        let client = &client;
        scope(|scope| {
            let all = Vec::from_iter((0..CLIENTS).map(|number| scope.spawn(move || client(number))));
            all.into_iter().flat_map(|client| client.join().unwrap()).collect()
        })
    }

    /// The 95th percentile in milliseconds, and the answers a second. One request in twenty is a save.
    fn lists(&self, period: Duration, pause: Duration) -> (f64, f64) {
        let samples = self.together(|client| {
            sleep(pause * client / CLIENTS);
            let (began, mut samples) = (Instant::now(), Vec::new());
            for turn in (client..).take_while(|_| began.elapsed() < period) {
                let page = |view: Value| ("memo_page", json!({ "view": view }));
                let (name, input) = match (turn % 20, turn % 5) {
                    (19, _) => ("memo_add", json!({ "text": data::words(turn, 6) })),
                    (_, 0) => page(json!({ "kind": "search", "value": data::words(turn, 1) })),
                    (_, 1) => page(json!({ "kind": "done" })),
                    (_, 2) => page(json!({ "kind": "category", "value": "work" })),
                    (_, 3) => ("memo_agenda", json!({})),
                    _ => page(json!({ "kind": "all" })),
                };
                let started = Instant::now();
                self.call(name, input).unwrap();
                samples.extend((name != "memo_add").then(|| started.elapsed()));
                sleep(pause);
            }
            samples
        });
        let rate = samples.len() as f64 / period.as_secs_f64();
        (percentile(samples, 95), rate)
    }
}

pub fn measure(data: &Path, small: bool) {
    let [idle, load] = if small { [1, 1] } else { [60, 10] }.map(Duration::from_secs);
    let hdesk = || {
        let mut command = Command::new(crate::hdesk());
        command.env_clear().env("HOME", data).env("HDESK_DATA_DIR", data);
        command
    };
    // The day's backup falls into a first start, and not into the measurement.
    let first = Serving::start(hdesk(), 0, &[]);
    data::wait_for_backup(data);
    drop(first);
    let added = hdesk().args(["device", "add", "benchmark", "--json"]).output().unwrap();
    let token = serde_json::from_slice::<Value>(&added.stdout).unwrap()["token"].as_str().unwrap().to_owned();
    let mut serving = Serving::start(hdesk(), 0, &[]);
    let device =
        Device { http: Client::builder().no_proxy().build().unwrap(), url: serving.url.clone(), token };

    let pid = serving.child.id();
    device.call("memo_page", json!({ "view": { "kind": "all" } })).unwrap();
    sleep(load / 2);
    let before = process::cpu(pid);
    sleep(idle);
    let cpu = 100.0 * (process::cpu(pid) - before).div_duration_f64(idle);
    let megabytes = process::memory(pid, "Rss:") * 1.048_576;
    let measured = format!("{megabytes:.0} MB, {cpu:.2}% of a core");
    row("`hdesk serve`, idle", measured, "40 MB, 0.1%", megabytes <= 40.0 && cpu <= 0.1);

    for (name, pause) in [("five times a second each", PAUSE), ("without a pause", Duration::ZERO)] {
        let (millis, rate) = device.lists(load, pause);
        let measured = format!("{millis:.1} ms (95th percentile), {rate:.0} a second");
        row(&format!("Lists for {CLIENTS} clients, {name}"), measured, "30 ms", millis <= 30.0);
    }

    let acknowledged = scope(|scope| {
        scope.spawn(|| {
            sleep(load / 4);
            serving.kill();
        });
        device.together(|client| {
            let save =
                |n: u32| device.call("memo_add", json!({ "text": format!("client {client} note {n}") })).ok();
            (0..).map_while(save).collect()
        })
    });
    let _again = Serving::start(hdesk(), serving.port, &[]);
    let is_kept = |saved: &&Value| {
        device
            .call("memo_get", json!({ "id": saved["id"] }))
            .is_ok_and(|memo| memo["content"] == saved["content"])
    };
    let (all, kept) = (acknowledged.len(), acknowledged.iter().filter(is_kept).count());
    row("Acknowledged saves that outlive a kill", format!("{kept} of {all}"), "All", all > 0 && kept == all);
}
