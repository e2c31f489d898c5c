//! What a bot may spend on a move, or a solver on an instance, and the meter that enforces it.

use std::fmt;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::cancel;
use crate::os::cpu;

/// How late an answer may be before it counts as a timeout: the scheduler's noise is not the bot's.
pub const TIME_MARGIN: Duration = Duration::from_millis(25);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Budget {
    /// A node is one move made in search.
    Nodes(u64),
    Time(Duration),
}

impl Budget {
    pub const DEFAULT: Self = Self::Nodes(20_000);
    pub const UNLIMITED: Self = Self::Nodes(u64::MAX);
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nodes(nodes) => write!(f, "{nodes} nodes"),
            Self::Time(time) => humantime::format_duration(*time).fmt(f),
        }
    }
}

/// What an answer took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct MoveTime {
    /// Of an outside bot, without the time in which the machine is known to have held it up.
    pub wall: Duration,
    /// With that of its helpers.
    pub cpu: Duration,
}

/// Counts nodes against a budget. It also runs out on Ctrl-C.
pub struct Meter {
    nodes: u64,
    /// The count at which [`Self::spend`] next leaves its fast path.
    next_check: u64,
    node_limit: u64,
    clock: Option<Clock>,
    exhausted: bool,
}

struct Clock {
    allowance: Duration,
    /// The thread's CPU time at the start, unless wall time is what counts.
    cpu_start: Option<Duration>,
    wall_start: Instant,
    /// The allowance cannot be used up before this, so the costly CPU clock is not read earlier.
    earliest_end: Instant,
    last_check: Instant,
    stride: u64,
}

impl Meter {
    /// Nodes between looks at the interrupt flag.
    const STRIDE: u64 = 512;
    /// The share of a time budget that is searched; the rest is for unwinding and answering.
    const TIME_SHARE: f64 = 0.95;
    /// How often the clock should be read, whatever a node costs.
    const CHECK_INTERVAL: Duration = Duration::from_micros(10);

    #[inline]
    pub fn new(budget: Budget) -> Self {
        match budget {
            Budget::Nodes(node_limit) => {
                Self { nodes: 0, next_check: node_limit.min(Self::STRIDE), node_limit, clock: None, exhausted: false }
            }
            Budget::Time(time) => Self::timed(Clock::start(time.mul_f64(Self::TIME_SHARE), true)),
        }
    }

    /// For a deadline that someone else enforces by the clock on the wall.
    pub fn wall(time: Duration) -> Self {
        Self::timed(Clock::start(time.mul_f64(Self::TIME_SHARE), false))
    }

    fn timed(clock: Clock) -> Self {
        Self { nodes: 0, next_check: 0, node_limit: u64::MAX, clock: Some(clock), exhausted: false }
    }

    /// Asks for one more node. Once it has refused, it always refuses.
    #[inline]
    pub fn spend(&mut self) -> bool {
        if self.nodes >= self.next_check && !self.check() {
            return false;
        }
        self.nodes += 1;
        true
    }

    /// Records nodes that are made whether or not the budget allows them.
    #[inline]
    pub fn charge(&mut self, nodes: u64) {
        self.nodes += nodes;
    }

    #[cold]
    fn check(&mut self) -> bool {
        self.exhausted = self.exhausted
            || self.nodes >= self.node_limit
            || cancel::requested()
            || self.clock.as_mut().is_some_and(Clock::has_run_out);
        let stride = self.clock.as_ref().map_or(Self::STRIDE, |clock| clock.stride);
        self.next_check = if self.exhausted { 0 } else { self.node_limit.min(self.nodes + stride) };
        !self.exhausted
    }

    /// Whether a node has been refused.
    #[inline]
    pub fn exhausted(&self) -> bool {
        self.exhausted
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The share of the budget that is gone. It reads the clock, so it is not for every node.
    pub fn used(&self) -> f64 {
        match &self.clock {
            Some(clock) => clock.elapsed().div_duration_f64(clock.allowance),
            None => self.nodes as f64 / self.node_limit as f64,
        }
    }

    /// Whether the time budget and its margin have been overrun.
    #[inline]
    pub fn late(&self) -> bool {
        self.clock.as_ref().is_some_and(|clock| {
            clock.earliest_end.elapsed() > TIME_MARGIN
                && clock.elapsed() > clock.allowance.div_f64(Self::TIME_SHARE) + TIME_MARGIN
        })
    }

    /// So far, under a time budget.
    pub fn time(&self) -> Option<MoveTime> {
        self.clock.as_ref().map(|clock| MoveTime { wall: clock.wall_start.elapsed(), cpu: clock.elapsed() })
    }

    /// Runs `work` on `share` of what is left, and charges the nodes it made.
    pub fn lend<T>(&mut self, share: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut part = match &self.clock {
            Some(clock) => {
                let left = clock.allowance.saturating_sub(clock.elapsed());
                Self::timed(Clock::start(left.mul_f64(share), clock.cpu_start.is_some()))
            }
            None => Self::new(Budget::Nodes((self.node_limit.saturating_sub(self.nodes) as f64 * share) as u64)),
        };
        let result = work(&mut part);
        self.charge(part.nodes);
        result
    }
}

impl Clock {
    fn start(allowance: Duration, cpu: bool) -> Self {
        let now = Instant::now();
        Self {
            allowance,
            cpu_start: cpu.then(cpu::thread_time),
            wall_start: now,
            earliest_end: now + allowance,
            last_check: now,
            stride: 1,
        }
    }

    fn elapsed(&self) -> Duration {
        self.cpu_start.map_or_else(|| self.wall_start.elapsed(), |start| cpu::thread_time().saturating_sub(start))
    }

    fn has_run_out(&mut self) -> bool {
        let now = Instant::now();
        let quick = now - self.last_check < Meter::CHECK_INTERVAL;
        self.stride = if quick { self.stride * 2 } else { self.stride / 2 }.clamp(1, Meter::STRIDE);
        self.last_check = now;
        if now < self.earliest_end {
            return false;
        }
        let left = self.allowance.saturating_sub(self.elapsed());
        self.earliest_end = now + left;
        left.is_zero()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drain(meter: &mut Meter) {
        while meter.spend() {}
    }

    #[test]
    fn a_node_budget_is_spent_exactly_with_loans_included() {
        let mut meter = Meter::new(Budget::Nodes(2000));
        meter.lend(0.25, drain);
        assert_eq!((meter.nodes(), meter.exhausted()), (500, false));
        drain(&mut meter);
        assert_eq!((meter.nodes(), meter.exhausted()), (2000, true));
    }

    #[test]
    fn waiting_uses_none_of_a_time_budget() {
        let mut meter = Meter::new(Budget::Time(Duration::from_millis(50)));
        std::thread::sleep(Duration::from_millis(100));
        assert!(meter.spend() && !meter.late());
        drain(&mut meter);
        assert!(meter.used() >= 1.0);
    }
}
