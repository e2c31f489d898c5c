//! The benchmarks. Each speed is measured beside its yardstick in the same run, since only such
//! ratios carry over to another machine.

mod bridge;
mod kernels;
mod others;
mod peer;
mod positions;
mod runs;
mod searches;

use std::time::{Duration, Instant};

pub use peer::Peer;
pub use searches::signature;
use serde::Serialize;

use crate::Result;
use crate::os::cpu;

pub type Measure = fn() -> Result<Vec<Speed>>;

pub const GROUPS: [(&str, Measure); 7] = [
    ("kernels", kernels::measure),
    ("search", searches::measure),
    ("games", runs::games),
    ("threads", runs::threads),
    ("maps", others::maps),
    ("bridge", bridge::measure),
    ("solvers", others::solvers),
];

#[derive(Clone, Debug, Serialize)]
pub struct Speed {
    pub name: String,
    /// What is counted, in the singular.
    pub unit: &'static str,
    pub per_second: f64,
    pub yardstick: Option<String>,
    /// This speed over the yardstick's.
    pub ratio: Option<f64>,
}

impl Speed {
    fn new(name: impl Into<String>, unit: &'static str, per_second: f64) -> Self {
        Self { name: name.into(), unit, per_second, yardstick: None, ratio: None }
    }

    #[must_use]
    pub fn against(self, yardstick: &Self) -> Self {
        Self { yardstick: Some(yardstick.name.clone()), ratio: Some(self.per_second / yardstick.per_second), ..self }
    }
}

/// How many things `work` does per second; it returns their number.
fn once(work: impl FnOnce() -> Result<u64>) -> Result<f64> {
    let start = Instant::now();
    Ok(work()? as f64 / start.elapsed().as_secs_f64())
}

/// The median speed of each of `jobs`. They take turns, so that a change in the machine's speed
/// reaches all alike, and only the thread's own time counts.
fn side_by_side(jobs: &mut [Box<dyn FnMut() -> u64 + '_>]) -> Vec<f64> {
    const ROUNDS: usize = 9;
    const SLICE: Duration = Duration::from_millis(20);
    let mut speeds = vec![Vec::new(); jobs.len()];
    for _ in 0..ROUNDS {
        for (job, speeds) in jobs.iter_mut().zip(&mut speeds) {
            let (start, cpu_start, mut done) = (Instant::now(), cpu::thread_time(), 0);
            while start.elapsed() < SLICE {
                done += job();
            }
            speeds.push(done as f64 / (cpu::thread_time() - cpu_start).as_secs_f64());
        }
    }
    speeds.into_iter().map(median).collect()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
