//! What a review of 200 lines in five files costs: characters of prompt, and on request time and memory.

use std::time::Instant;

use super::*;

/// Five modules of 30 functions. In each, four functions gain ten lines.
fn five_file_change(model: &FakeModel) -> Hdesk {
    let module = |name: &str, changed: bool| -> String {
        let function = |n: usize| {
            let step = |line: usize| format!("    total += rate(item, {n}, step={line})\n");
            let added: String =
                if changed && n % 8 == 3 { (10..20).map(step).collect() } else { String::new() };
            format!(
                "def {name}_{n}(item):\n    total = 0\n{}{added}    return total\n\n\n",
                (0..5).map(step).collect::<String>()
            )
        };
        (0..30).map(function).collect()
    };
    let hdesk = using(Hdesk::new(), model);
    let names = ["orders", "billing", "stock", "returns", "shipping"];
    names.iter().for_each(|name| write(hdesk.home(), &format!("shop/{name}.py"), module(name, false)));
    checkout(&hdesk, &[]);
    names.iter().for_each(|name| write(hdesk.home(), &format!("shop/{name}.py"), module(name, true)));
    hdesk
}

/// The messages and the schema.
fn prompt_chars(model: &FakeModel) -> usize {
    let size =
        |request: &Request| request.text().chars().count() + request.schema().unwrap().to_string().len();
    model.requests().iter().map(size).sum()
}

#[test]
fn it_takes_one_call_and_at_most_12000_characters() {
    let model = claiming(vec![]);
    assert_eq!(review(&five_file_change(&model), &["local"], 0)["outcome"], "lgtm");
    let requests = model.requests();
    assert_eq!((requests.len(), requests[0].user().matches("\n+ ").count()), (1, 200));
    assert!(prompt_chars(&model) <= 12_000, "{}", prompt_chars(&model));
}

/// `HDESK_TEST_BINARY=$PWD/target/release/hdesk cargo test --workspace --test cli review::budget -- --ignored --nocapture`
#[test]
#[ignore = "a measurement, which needs a release build and GNU time"]
fn measure_time_and_memory() {
    let mut runs: Vec<(u128, u64, usize)> = (0..9)
        .map(|_| {
            let model = claiming(vec![]);
            let hdesk = five_file_change(&model);
            // The database exists, as it does after first use, but holds no cached answer.
            review(&hdesk, &["list"], 0);
            let inner = hdesk.command(&["review", "local", "--json"]);
            let mut timed = Command::new("/usr/bin/time");
            timed
                .args(["-f", "%M"])
                .arg(inner.get_program())
                .args(inner.get_args())
                .current_dir(hdesk.home());
            timed.env_clear().envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
            let started = Instant::now();
            let outcome =
                crate::hdesk::Outcome::from(timed.output().expect("GNU time is installed")).exits(0);
            (started.elapsed().as_millis(), outcome.stderr.trim().parse().unwrap(), prompt_chars(&model))
        })
        .collect();
    runs.sort_unstable();
    let ((median, _, chars), peak) = (runs[runs.len() / 2], runs.iter().map(|run| run.1).max().unwrap());
    println!(
        "{chars} characters of prompt; median {median} ms of {} runs; peak {:.1} MB",
        runs.len(),
        peak as f64 * 1024.0 / 1e6
    );
}
