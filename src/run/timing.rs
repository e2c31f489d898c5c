//! The timings of one invocation that played games.

use std::time::{Instant, SystemTime};

use serde::{Deserialize, Serialize};

use crate::os::cpu;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunTiming {
    /// RFC 3339, in UTC.
    pub started: String,
    /// The processor's model, or its architecture where the system names none.
    pub cpu: String,
    pub threads: usize,
    /// Games or instances played.
    pub games: u64,
    pub wall_seconds: f64,
    /// Of the lab itself, without outside bots.
    pub cpu_seconds: f64,
    /// Outside bots that used more CPU time than wall time.
    pub overworked: Vec<String>,
}

pub struct Stopwatch {
    started: SystemTime,
    wall: Instant,
    cpu_seconds: f64,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { started: SystemTime::now(), wall: Instant::now(), cpu_seconds: cpu::process_time().as_secs_f64() }
    }

    pub fn timing(&self, threads: usize, games: u64, overworked: Vec<String>) -> RunTiming {
        RunTiming {
            started: humantime::format_rfc3339_seconds(self.started).to_string(),
            cpu: cpu::name(),
            threads,
            games,
            wall_seconds: self.wall.elapsed().as_secs_f64(),
            cpu_seconds: cpu::process_time().as_secs_f64() - self.cpu_seconds,
            overworked,
        }
    }
}
