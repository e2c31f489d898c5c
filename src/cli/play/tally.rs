//! The score of a match, in the course's words and with our interval.

use crate::base::error::Result;
use crate::base::numbers;
use crate::cli::console;
use crate::run::{Effort, Results};
use crate::stats::Pairs;

/// From the first bot's side.
#[derive(Default)]
pub struct Tally {
    wins: [u64; 2],
    draws: u64,
    pairs: Pairs,
    /// The first score of a pair that is not yet complete.
    open: Option<f64>,
    /// Each bot's timeouts, crashes and illegal moves.
    faults: [[u64; 3]; 2],
}

impl Tally {
    pub fn of(results: &Results) -> Result<Self> {
        let mut tally = Self::default();
        for series in results.plan.cells().flat_map(|cell| results.plan.series(cell)) {
            results.trials(series, |trial| {
                for record in trial.records() {
                    tally.add(record.score);
                    tally.add_faults([record.bot, record.opponent]);
                }
                Ok(())
            })?;
        }
        Ok(tally)
    }

    /// Games come pair by pair.
    pub fn add(&mut self, score: f64) {
        if score == 0.5 {
            self.draws += 1;
        } else {
            self.wins[usize::from(score < 0.5)] += 1;
        }
        match self.open.take() {
            Some(first) => self.pairs.add(first, score),
            None => self.open = Some(score),
        }
    }

    fn add_faults(&mut self, efforts: [Effort; 2]) {
        for (totals, effort) in self.faults.iter_mut().zip(efforts) {
            for (total, count) in totals.iter_mut().zip([effort.timeouts, effort.crashes, effort.illegal]) {
                *total += u64::from(count);
            }
        }
    }

    /// As in the course, players 1 and 2 are the two `names`, whichever moved first.
    pub fn print(&self, names: &[String], confidence: f64) {
        let games = self.wins[0] + self.wins[1] + self.draws;
        for (number, wins) in (1..).zip(self.wins) {
            say!("Player {number} won {wins} out of {games} times");
        }
        if self.draws > 0 {
            say!("{} out of {games} games were drawn", self.draws);
        }
        if let Some(rate) = self.pairs.win_rate(confidence).filter(|_| self.open.is_none()) {
            let [value, low, high] = [rate.value, rate.low, rate.high].map(|share| numbers::fixed(100.0 * share, 1));
            let level = numbers::percent(confidence);
            say!("{} scores {value}% against {} ({level} interval {low}% to {high}%)", names[0], names[1]);
        }
        for (name, [timeouts, crashes, illegal]) in names.iter().zip(self.faults) {
            if timeouts + crashes + illegal > 0 {
                console::warn(format_args!("{name} had faults: {timeouts} late, {crashes} crashed, {illegal} illegal"));
            }
        }
    }
}
