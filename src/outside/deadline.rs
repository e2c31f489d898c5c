//! A bot's clock. It runs with the clock on the wall, except while the machine keeps the bot
//! waiting: for a processor, for a disk, or because the job is suspended.

use std::time::{Duration, Instant};

use super::WATCH_INTERVAL;
use crate::os::activity::Activity;

/// The first look at a bot comes after this long, so that a quick answer costs none.
const FIRST_LOOK: Duration = Duration::from_millis(2);
const SHORTEST_INTERVAL: Duration = Duration::from_millis(1);
const LOOKS_PER_ALLOWANCE: u32 = 16;
/// If the lab wakes later than this after its time, the job was suspended.
const SUSPENSION: Duration = Duration::from_millis(50);
/// A bot that is stopped for longer than this while the lab runs has stopped itself.
const STALL_LIMIT: Duration = Duration::from_secs(10);
/// The CPU time of ended helpers is rounded down, so the total can fall back by this much.
const CPU_ROUNDING: Duration = Duration::from_millis(20);
/// Under the CPU clock, a bot that sleeps or hangs is late after so many times its allowance, but no sooner than this.
const CPU_CLOCK_WALL_FACTOR: u32 = 5;
const CPU_CLOCK_LEAST_WALL: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Wall,
    Cpu,
}

pub struct Deadline {
    left: Duration,
    longest_interval: Duration,
    /// The last look, and the time from it to the next.
    looked: Instant,
    interval: Duration,
    seen: Option<Activity>,
    stalled: Duration,
    /// It also passes once the bot's CPU time has reached this.
    cpu_end: Option<Duration>,
}

impl Deadline {
    pub fn after(allowance: Duration) -> Self {
        Self {
            left: allowance,
            longest_interval: (allowance / LOOKS_PER_ALLOWANCE).min(WATCH_INTERVAL),
            looked: Instant::now(),
            interval: FIRST_LOOK.min(allowance / 4),
            seen: None,
            stalled: Duration::ZERO,
            cpu_end: None,
        }
    }

    /// For `allowance` of CPU time beyond the `used` that the bot has had so far.
    pub fn after_cpu(allowance: Duration, used: Duration) -> Self {
        let left = (CPU_CLOCK_WALL_FACTOR * allowance).max(CPU_CLOCK_LEAST_WALL);
        // Its CPU time is read again when it answers, so looks are needed only to end a late one.
        let interval = allowance.min(WATCH_INTERVAL);
        Self { left, cpu_end: Some(used + allowance), interval, longest_interval: interval, ..Self::after(allowance) }
    }

    /// How long to wait for the bot before calling [`Self::update`].
    pub fn next_wait(&self) -> Duration {
        if self.has_passed() { Duration::ZERO } else { self.interval.saturating_sub(self.looked.elapsed()) }
    }

    pub fn has_passed(&self) -> bool {
        self.left.is_zero()
    }

    /// Looks at the bot, if it is time to. Returns for how long the machine is then known to have held it up.
    pub fn update(&mut self, look: impl FnOnce() -> Activity) -> Duration {
        let (elapsed, is_first) = (self.looked.elapsed(), self.seen.is_none());
        if elapsed < self.interval || self.has_passed() {
            return Duration::ZERO;
        }
        self.looked += elapsed;
        let used = self.charge(elapsed, look());
        if is_first { Duration::ZERO } else { elapsed - used }
    }

    fn charge(&mut self, elapsed: Duration, mut now: Activity) -> Duration {
        let watched = if elapsed > self.interval + SUSPENSION { self.interval } else { elapsed };
        if self.cpu_end.is_some_and(|end| now.cpu > end) {
            self.left = Duration::ZERO;
        }
        let used = self.seen.take().map_or(self.interval, |before| {
            if before.cpu.saturating_sub(now.cpu) <= CPU_ROUNDING {
                now.cpu = now.cpu.max(before.cpu);
            }
            let cpu = now.cpu.saturating_sub(before.cpu).min(elapsed);
            // The system counts CPU time in steps, so what does not fit into this interval belongs to the next.
            now.cpu -= now.cpu.saturating_sub(before.cpu + cpu).min(CPU_ROUNDING / 2);
            self.stalled += if now.stalled { watched } else { Duration::ZERO };
            if now.runnable || (now.stalled && self.stalled < STALL_LIMIT) {
                cpu
            } else {
                cpu.max(watched.saturating_sub(now.queued.saturating_sub(before.queued)))
            }
        });
        self.left = self.left.saturating_sub(used);
        self.interval = self.left.min(self.longest_interval).max(SHORTEST_INTERVAL);
        self.seen = Some(now);
        used
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The wall time after which a deadline of 100 ms passes. `advance` plays the bot for one wait of the lab.
    fn wall_millis(advance: impl FnMut(&mut Activity, Duration) -> Duration) -> u128 {
        passes_after(Deadline::after(Duration::from_millis(100)), advance)
    }

    fn passes_after(mut deadline: Deadline, mut advance: impl FnMut(&mut Activity, Duration) -> Duration) -> u128 {
        let (mut bot, mut wall) = (Activity::default(), Duration::ZERO);
        while !deadline.has_passed() {
            let elapsed = advance(&mut bot, deadline.interval);
            deadline.charge(elapsed, bot.clone());
            wall += elapsed;
        }
        wall.as_millis()
    }

    fn computing(cores: f64) -> u128 {
        wall_millis(|bot, wait| {
            (bot.runnable, bot.cpu) = (true, bot.cpu + wait.mul_f64(cores));
            wait
        })
    }

    #[test]
    fn sleeping_and_computing_on_any_number_of_cores_take_the_wall_time() {
        assert_eq!([wall_millis(|_, wait| wait), computing(1.0), computing(4.0)], [100; 3]);
    }

    #[test]
    fn the_cpu_clock_charges_every_core_and_lets_a_bot_sleep_up_to_its_cap() {
        let on = |cores: u32| {
            passes_after(Deadline::after_cpu(Duration::from_millis(100), Duration::ZERO), |bot, wait| {
                (bot.runnable, bot.cpu) = (cores > 0, bot.cpu + wait * cores);
                wait
            })
        };
        assert_eq!([0, 1, 4].map(on), [2000, 150, 50]);
    }

    #[test]
    fn a_tenth_of_a_core_gives_ten_times_the_time() {
        assert!((980..990).contains(&computing(0.1)));
    }

    #[test]
    fn a_suspension_is_not_charged_but_a_bot_cannot_stop_itself_for_ever() {
        let mut pauses = [0, 0, 60_000].into_iter().map(Duration::from_millis);
        assert!((60_099..=60_100).contains(&wall_millis(|_, wait| wait + pauses.next().unwrap_or_default())));
        let stopped = wall_millis(|bot, wait| {
            bot.stalled = true;
            wait
        });
        assert!((10_090..10_110).contains(&stopped), "{stopped}");
    }
}
