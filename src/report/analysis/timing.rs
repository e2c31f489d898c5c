//! How long outside bots took for their moves.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::engine::MoveTime;
use crate::run::{Condition, Results};
use crate::{InterruptDeadline, Result};

/// How many of a bot's slowest moves are remembered.
const SLOWEST: usize = 3;

/// Of one bot at one sweep point.
#[derive(Debug, Default)]
pub struct Timing {
    pub moves: u64,
    /// The slowest first.
    pub slowest: Vec<SlowMove>,
    pub most_cpu: Duration,
    /// The longest that it took in each matchup.
    pub longest_in: BTreeMap<usize, Duration>,
    total: Duration,
    /// How many moves took each number of microseconds, rounded up to three digits.
    counts: BTreeMap<u64, u64>,
}

#[derive(Clone, Copy, Debug)]
pub struct SlowMove {
    pub time: MoveTime,
    /// Its number in `games.csv`.
    pub game: u64,
    pub ply: u32,
}

/// By sweep point and bot.
pub type Timings = BTreeMap<(usize, usize), Timing>;

impl Timing {
    fn add(&mut self, played: SlowMove) {
        let MoveTime { wall, cpu } = played.time;
        (self.moves, self.total, self.most_cpu) = (self.moves + 1, self.total + wall, self.most_cpu.max(cpu));
        let micros = wall.as_micros() as u64;
        let unit = 10u64.pow(micros.max(1).ilog10().saturating_sub(2));
        *self.counts.entry(micros.next_multiple_of(unit)).or_default() += 1;
        self.slowest.insert(self.slowest.partition_point(|known| known.time >= played.time), played);
        self.slowest.truncate(SLOWEST);
    }

    pub fn mean(&self) -> Duration {
        self.total.div_f64(self.moves as f64)
    }

    pub fn longest(&self) -> Duration {
        self.slowest[0].time.wall
    }

    /// The time that 99 moves in 100 keep within.
    pub fn p99(&self) -> Duration {
        let (needed, mut seen) = ((self.moves * 99).div_ceil(100), 0);
        let reached = self.counts.iter().find(|(_, count)| {
            seen += **count;
            seen >= needed
        });
        reached.map_or(Duration::ZERO, |(micros, _)| Duration::from_micros(*micros).min(self.longest()))
    }
}

/// There are none if the deadline leaves no time to read the games.
pub fn all(results: &Results, deadline: &InterruptDeadline) -> Result<Timings> {
    let (plan, mut timings) = (&*results.plan, Timings::new());
    for numbered in results.numbered_series().filter(|(series, _)| plan.counts_nodes(series.condition).contains(&false))
    {
        if deadline.is_overdue() {
            return Ok(Timings::new());
        }
        let Condition { point, matchup, .. } = numbered.0.condition;
        results.answers(numbered, |game, bot, answer| {
            if let Some(time) = answer.time.filter(|_| plan.bot(point, bot).spec.outside) {
                let timing = timings.entry((point, bot)).or_default();
                timing.add(SlowMove { time, game, ply: answer.ply });
                let longest = timing.longest_in.entry(matchup).or_default();
                *longest = time.wall.max(*longest);
            }
            Ok(())
        })?;
    }
    Ok(timings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thousand_moves_of_one_to_a_thousand_milliseconds() {
        let mut timing = Timing::default();
        for game in (0..1000).map(|index| index * 7 % 1000 + 1) {
            let wall = Duration::from_millis(game);
            timing.add(SlowMove { time: MoveTime { wall, cpu: wall / 2 }, game, ply: 0 });
        }
        let figures = [timing.mean(), timing.p99(), timing.longest(), timing.most_cpu];
        assert_eq!(figures.map(|time| time.as_micros()), [500_500, 990_000, 1_000_000, 500_000]);
        assert_eq!(timing.slowest.iter().map(|slow| slow.game).collect::<Vec<_>>(), [1000, 999, 998]);
    }
}
