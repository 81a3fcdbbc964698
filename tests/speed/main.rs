//! The benchmark: builds its own data, and measures the app and the core on it. `docs/performance.md` has the method.

mod blank;
mod data;
mod engine;
mod growth;
mod memos;
mod process;
mod research;
mod review;
mod serve;
mod window;

use std::{fmt::Display, path::PathBuf, process::Command, time::Duration};

use clap::{Parser, ValueEnum};
use data::Amount;

#[derive(Parser)]
struct Arguments {
    /// Keeps the data for the next run
    folder: Option<PathBuf>,
    /// What to measure
    #[arg(long, value_delimiter = ',', default_value = "window,report,growth,memos,review,research,serve")]
    only: Vec<Part>,
    /// Little data and short waits, to see that each row works; the figures mean nothing
    #[arg(long)]
    small: bool,
    #[arg(long, hide = true)]
    role: Option<Role>,
    /// Cargo passes this.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Launch, memory, idle CPU and the shortcut
    Window,
    /// Opening a long report
    Report,
    /// How storage and CPU grow with the input
    Growth,
    /// Gathering a review's context, and a batch of reviews
    Review,
    /// Reading a memo, the agenda and imports
    Memos,
    /// Research against its critical path, and on 200 documents
    Research,
    /// `hdesk serve`: idle, under load, and killed
    Serve,
    /// Slow: each list and search at two sizes, and four simulated weeks
    Queries,
}

/// What this program is when it starts itself.
#[derive(Clone, Copy, ValueEnum)]
enum Role {
    Blank,
    Builder,
}

fn main() {
    hermes_core::services::serve_child_process();
    let Arguments { folder, only, small, role, .. } = Arguments::parse();
    if let Some(Role::Blank) = role {
        return blank::run();
    }
    let scratch = tempfile::tempdir().unwrap();
    let root = std::path::absolute(folder.unwrap_or_else(|| scratch.path().to_owned())).unwrap();
    let (tenth, full) = (root.join("tenth"), root.join("full"));
    let runtime = tokio::runtime::Runtime::new().unwrap();
    if let Some(Role::Builder) = role {
        runtime.block_on(data::build(&tenth, Amount { memos: 10_000, reports: 200, reviews: 500 }));
        return runtime.block_on(data::build(&full, Amount { memos: 100_000, reports: 2000, reviews: 5000 }));
    }

    println!("| Benchmark | Measured | Target | |\n|---|---|---|---|");
    // First, while this process holds no memory of the other parts.
    if only.contains(&Part::Research) {
        runtime.block_on(research::measure(small));
    }
    let (data, amount) = match small {
        true => (root.join("small"), Amount { memos: 1000, reports: 2, reviews: 2 }),
        false => (root.join("window"), Amount { memos: 100_000, reports: 60, reviews: 60 }),
    };
    if only.contains(&Part::Window) {
        runtime.block_on(data::build(&data, amount));
        window::measure(&data, small);
    }
    if only.contains(&Part::Serve) {
        runtime.block_on(data::build(&data, amount));
        serve::measure(&data, small);
    }
    if only.contains(&Part::Report) {
        let data = tempfile::tempdir().unwrap();
        window::open_report(data.path(), runtime.block_on(data::long_report(data.path())));
    }
    if only.contains(&Part::Growth) {
        runtime.block_on(growth::measure(small));
    }
    if only.contains(&Part::Review) {
        review::measure(small);
    }
    if only.contains(&Part::Memos) {
        runtime.block_on(memos::measure(small));
    }
    if only.contains(&Part::Queries) {
        // In a process of its own: the memory that building frees would hide any later growth.
        let built = Command::new(std::env::current_exe().unwrap()).arg("--role=builder").arg(&root).status();
        assert!(built.unwrap().success(), "could not build the data");
        runtime.block_on(engine::measure(&tenth, &full));
    }
}

/// Built beside the app. `HDESK_TEST_BINARY` names another.
fn hdesk() -> PathBuf {
    let beside = PathBuf::from(env!("CARGO_BIN_EXE_hermes-desk")).with_file_name("hdesk");
    std::env::var_os("HDESK_TEST_BINARY").map_or(beside, PathBuf::from)
}

fn row(name: &str, measured: impl Display, target: impl Display, met: bool) {
    println!("| {name} | {measured} | {target} | {} |", verdict(met));
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "**missed**" }
}

/// In milliseconds.
fn percentile(mut samples: Vec<Duration>, percent: usize) -> f64 {
    samples.sort();
    samples[(samples.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1000.0
}
