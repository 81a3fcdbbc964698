//! What Linux reports about a process.

use std::{fs, process::Command, time::Duration};

/// The process and all its descendants.
pub fn tree(root: u32) -> Vec<u32> {
    let mut tree = vec![root];
    let mut next = 0;
    while let Some(pid) = tree.get(next) {
        let children = Command::new("pgrep").args(["-P", &pid.to_string()]).output().unwrap().stdout;
        tree.extend(String::from_utf8_lossy(&children).lines().map(|pid| pid.parse::<u32>().unwrap()));
        next += 1;
    }
    tree
}

/// A field of `smaps_rollup`, in MiB.
pub fn memory(pid: u32, field: &str) -> f64 {
    let rollup = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).unwrap();
    let kib = rollup.lines().find_map(|line| line.strip_prefix(field)?.trim().strip_suffix(" kB"));
    kib.unwrap().parse::<f64>().unwrap() / 1024.0
}

/// User and system time so far, with that of the children which have ended.
pub fn cpu(pid: u32) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    let ticks = stat.rsplit(')').next().unwrap().split_whitespace().skip(11).take(4);
    Duration::from_millis(10 * ticks.map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>())
}
