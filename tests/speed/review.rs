//! What a review costs `hdesk` beside the model: gathering context, the fast level, and a batch.

use std::{
    fs,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use hermes_fakes::{
    github::{FakeGithub, Pull, TOKEN},
    model::{self, FakeModel, Quirks, Reply},
};
use serde_json::json;

use crate::{hdesk, percentile, row};

const FUNCTIONS: usize = 20;
const CHANGED_MODULES: usize = 5;
const PULLS: u32 = 20;

pub fn measure(small: bool) {
    let folder = tempfile::tempdir().unwrap();
    let (modules, runs) = if small { (20, 1) } else { (500, 9) };
    repository(folder.path(), modules);
    for (level, characters, millis, megabytes) in
        [("strict", 48_000, 300.0, 60.0), ("fast", 12_000, 100.0, 40.0)]
    {
        let samples: Vec<_> = (0..runs).map(|_| one_review(folder.path(), level)).collect();
        let median = percentile(samples.iter().map(|sample| sample.0).collect(), 50);
        let (peak, sent) = (samples.iter().map(|sample| sample.1).fold(0.0, f64::max), samples[0].2);
        row(
            &format!("A review of 200 lines in {}, `level: {level}`", modules * FUNCTIONS * 10),
            format!("{median:.0} ms, {peak:.0} MB, {sent} characters in the first call"),
            format!("{millis} ms, {megabytes} MB, {characters}"),
            median <= millis && peak <= megabytes && sent <= characters,
        );
    }
    batch(Duration::from_millis(if small { 300 } else { 3000 }));
}

/// Ten lines a function, each of which calls two in other modules. A changed module has ten more in four of them.
fn module(number: usize, modules: usize, is_changed: bool) -> String {
    let function = |n: usize| {
        let other = |step: usize| {
            format!("rate_{}_{}", (number * 7 + n * 3 + step) % modules, (n + step) % FUNCTIONS)
        };
        let added: String = match is_changed && n % 5 == 2 {
            true => (10..20).map(|step| format!("    total += {}(item) * {step}\n", other(step))).collect(),
            false => String::new(),
        };
        format!(
            "def rate_{number}_{n}(item):\n    \"\"\"The share of step {n}, in cents.\"\"\"\n    total = {}(item)\n    \
             if item.is_exempt:\n        return 0\n    total += {}(item.parent)\n{added}    \
             log.debug(\"rate %s\", total)\n    return total\n\n\n",
            other(1),
            other(2)
        )
    };
    (0..FUNCTIONS).map(function).collect()
}

fn repository(folder: &Path, modules: usize) {
    let write = |number: usize, is_changed: bool| {
        let package = folder.join(format!("shop/area_{}", number % 20));
        fs::create_dir_all(&package).unwrap();
        fs::write(package.join(format!("rates_{number}.py")), module(number, modules, is_changed)).unwrap();
    };
    (0..modules).for_each(|number| write(number, false));
    fs::write(folder.join("CONTRIBUTING.md"), "Amounts are whole cents, and are rounded once.\n".repeat(40))
        .unwrap();
    for args in [&["init", "-q", "-b", "main"][..], &["add", "."], &["commit", "-q", "-m", "Begin"]] {
        let mut git = Command::new("git");
        git.current_dir(folder).env("HOME", folder).args([
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
        ]);
        assert!(git.args(args).status().unwrap().success());
    }
    (0..CHANGED_MODULES).for_each(|number| write(number, true));
}

/// Runs `hdesk review ARGS` under GNU time, and gives how long it took and its peak memory in MB.
fn run(folder: &Path, data: &Path, variables: &[(&str, &str)], args: &[&str]) -> (Duration, f64) {
    let mut command = Command::new("/usr/bin/time");
    command.args(["-f", "%M"]).arg(hdesk()).arg("review").args(args).current_dir(folder).env_clear();
    command.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", data).env("HDESK_DATA_DIR", data);
    command.env("LLM_MODEL", model::NAME).envs(variables.iter().copied());
    let started = Instant::now();
    let output = command.output().expect("GNU time is installed");
    let (elapsed, stderr) = (started.elapsed(), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{stderr}");
    (elapsed, stderr.lines().last().unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6)
}

/// From start to exit, with a database that exists and holds no answer. The characters include the schema.
fn one_review(folder: &Path, level: &str) -> (Duration, f64, usize) {
    let quirks = Quirks { window: Some(128_000), ..Quirks::default() };
    let (data, model) =
        (tempfile::tempdir().unwrap(), FakeModel::with(quirks, |_| Reply::json(json!({ "findings": [] }))));
    let settings = data.path().join("level.yml");
    fs::write(&settings, format!("review:\n  level: {level}\n")).unwrap();
    run(folder, data.path(), &[], &["list"]);
    let args = ["local", "--config", settings.to_str().unwrap()];
    let (elapsed, peak) = run(folder, data.path(), &[("LLM_BASE_URL", &model.url)], &args);
    let [first] = &model.requests()[..] else { panic!("one call") };
    assert_eq!(first.user().matches("\n+ ").count(), 200);
    (elapsed, peak, first.text().chars().count() + first.schema().unwrap().to_string().len())
}

/// Against an endpoint that takes eight calls at once, as a hosted one is taken to.
fn batch(call: Duration) {
    let (github, data) = (FakeGithub::start(), tempfile::tempdir().unwrap());
    for number in 1..=PULLS {
        let (before, after) = (module(number as usize, 50, false), module(number as usize, 50, true));
        github.open(Pull::new("me/shop", number, "Add rates").file("rates.py", &before, &after));
    }
    let quirks = Quirks { slots: Some(8), calls_at_once: Some(8), ..Quirks::default() };
    let model = FakeModel::with(quirks, move |_| Reply::json(json!({ "findings": [] })).after(call));
    let variables =
        [("LLM_BASE_URL", &*model.url), ("GITHUB_API_URL", &*github.url), ("GITHUB_TOKEN", TOKEN)];
    let (elapsed, _) = run(data.path(), data.path(), &variables, &["open"]);
    assert_eq!(model.requests().len(), PULLS as usize);
    let serial = call * PULLS;
    row(
        &format!("A batch of {PULLS} pull requests at {call:?} a call"),
        format!("{elapsed:.1?}, {} calls at once", model.most_at_once()),
        format!("{:?}, a quarter of the serial time", serial / 4),
        elapsed <= serial / 4,
    );
}
