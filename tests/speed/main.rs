//! The benchmark: builds its own data at two sizes, and measures the core and the release app on it.
//! `docs/performance.md` has the method. A folder given as an argument keeps the data for the next run.

mod blank;
mod data;
mod engine;
mod window;

use std::{path::PathBuf, time::Duration};

fn main() {
    let argument = std::env::args().skip(1).find(|argument| argument != "--bench");
    if argument.as_deref() == Some("--blank") {
        return blank::run();
    }
    let scratch = tempfile::tempdir().unwrap();
    let root = argument.map_or_else(|| scratch.path().to_owned(), PathBuf::from);
    let (tenth, full) = (root.join("tenth"), root.join("full"));
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        data::build(&tenth, 1).await;
        data::build(&full, 10).await;
        engine::measure(&tenth, &full).await;
    });
    window::measure(&full);
}

fn percentile(mut samples: Vec<Duration>, percent: usize) -> f64 {
    samples.sort();
    samples[(samples.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1000.0
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}

/// A field of a process's `smaps_rollup`, in MiB.
fn memory_of(pid: u32, field: &str) -> f64 {
    let rollup = std::fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).unwrap_or_default();
    let kib = rollup
        .lines()
        .find_map(|line| line.strip_prefix(field)?.trim().strip_suffix(" kB")?.parse::<f64>().ok());
    kib.unwrap_or(0.0) / 1024.0
}
