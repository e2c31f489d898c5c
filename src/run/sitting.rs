//! The timings of one invocation that played games.

use std::mem::MaybeUninit;
use std::time::{Instant, SystemTime};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sitting {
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
        Self { started: SystemTime::now(), wall: Instant::now(), cpu_seconds: process_cpu_seconds() }
    }

    pub fn sitting(&self, threads: usize, games: u64, overworked: Vec<String>) -> Sitting {
        Sitting {
            started: humantime::format_rfc3339_seconds(self.started).to_string(),
            cpu: cpu_model().unwrap_or_else(|| std::env::consts::ARCH.to_owned()),
            threads,
            games,
            wall_seconds: self.wall.elapsed().as_secs_f64(),
            cpu_seconds: process_cpu_seconds() - self.cpu_seconds,
            overworked,
        }
    }
}

fn process_cpu_seconds() -> f64 {
    let mut time = MaybeUninit::<libc::timespec>::zeroed();
    // SAFETY: the pointer is valid for the call to fill, and zeros are a valid timespec if it does not.
    let time = unsafe {
        libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, time.as_mut_ptr());
        time.assume_init()
    };
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

fn cpu_model() -> Option<String> {
    let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let (_, model) = info.lines().find(|line| line.starts_with("model name"))?.split_once(':')?;
    Some(model.trim().to_owned())
}
