//! The benchmark: builds its own data at two sizes, and measures the core and the release app on it.
//! `docs/performance.md` has the method. A folder given as an argument keeps the data for the next run.

mod blank;
mod data;
mod engine;
mod window;

use std::{path::PathBuf, process::Command, time::Duration};

fn main() {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let argument = arguments.next();
    if argument.as_deref() == Some("--blank") {
        return blank::run();
    }
    let is_builder = argument.as_deref() == Some("--build");
    let folder = if is_builder { arguments.next() } else { argument };
    let scratch = tempfile::tempdir().unwrap();
    let root = folder.map_or_else(|| scratch.path().to_owned(), PathBuf::from);
    let (tenth, full) = (root.join("tenth"), root.join("full"));
    let runtime = tokio::runtime::Runtime::new().unwrap();
    if is_builder {
        runtime.block_on(data::build(&tenth, 1));
        return runtime.block_on(data::build(&full, 10));
    }
    // In a process of its own: the memory that building frees would hide any later growth.
    let built = Command::new(std::env::current_exe().unwrap()).arg("--build").arg(&root).status().unwrap();
    assert!(built.success(), "could not build the data");
    runtime.block_on(engine::measure(&tenth, &full));
    drop(runtime);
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
