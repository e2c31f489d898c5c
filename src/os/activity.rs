//! What a process and its descendants have been doing, as `/proc` tells it.

use std::fs;
use std::time::Duration;

/// The CPU time of `process`, of its descendants, and of those that have ended.
pub fn cpu_time(process: u32) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    let ticks: u64 = fields.skip(11).take(4).filter_map(|ticks| ticks.parse::<u64>().ok()).sum();
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    let children = children.split_whitespace().filter_map(|child| child.parse().ok());
    // Linux counts these in hundredths of a second.
    Duration::from_millis(10 * ticks) + children.map(cpu_time).sum()
}
