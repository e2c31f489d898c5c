//! Another program's speed at the same work.

use std::process::Stdio;
use std::str::FromStr;

use super::Speed;
use crate::{Error, Result};

/// `BENCHMARK=COMMAND`. The shell runs the command, whose output ends in its speed per second.
#[derive(Clone)]
pub struct Peer {
    pub benchmark: String,
    command: String,
}

impl FromStr for Peer {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (benchmark, command) = text.split_once('=').ok_or("expected BENCHMARK=COMMAND")?;
        Ok(Self { benchmark: benchmark.into(), command: command.into() })
    }
}

impl Peer {
    /// Its speed at the work of `ours`.
    pub fn measure(&self, ours: &Speed) -> Result<Speed> {
        let fail = |cause: &dyn std::fmt::Display| Error::failed(format!("the peer of {} {cause}", self.benchmark));
        let ran = crate::os::process::shell(&self.command).stdin(Stdio::null()).stderr(Stdio::inherit()).output();
        let ran = ran.map_err(|cause| fail(&format!("cannot start: {cause}")))?;
        if !ran.status.success() {
            return Err(fail(&format!("ended with {}", ran.status)));
        }
        let last_word = String::from_utf8_lossy(&ran.stdout).split_whitespace().last().map(str::parse::<f64>);
        let speed = last_word.and_then(Result::ok).filter(|speed| speed.is_finite() && *speed > 0.0);
        let remedy = format!("end its output with the {}s it does per second", ours.unit);
        Ok(Speed::new(
            format!("{}/peer", ours.name),
            ours.unit,
            speed.ok_or_else(|| fail(&"gave no speed").remedy(remedy))?,
        ))
    }
}
