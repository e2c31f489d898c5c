//! What is added up over the games of a series.

use std::iter::Sum;

use crate::problem::game::Player;
use crate::run::{Effort, Record};
use crate::stats::Sample;

/// Counters are summed as whole multiples of its inverse, so that their order cannot matter.
const COUNTER_UNITS: f64 = (1u64 << 40) as f64;
/// How many games of each result are remembered for the replay viewer.
const EXAMPLES: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// One for each trial.
    pub scores: Sample,
    pub details: Details,
}

/// What takes reading whole games. Every sum is exact, so parts can be merged however they were cut.
#[derive(Clone, Debug, Default)]
pub struct Details {
    pub games: u64,
    /// Losses, draws and wins.
    pub outcomes: [u64; 3],
    pub distinct: u64,
    pub plies: u64,
    pub bot: Work,
    pub opponent: Work,
    counters: Vec<i128>,
    /// The first losses, draws and wins of a single series, by trial and seat.
    pub examples: [Vec<(u32, Player)>; 3],
}

/// What one side did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    nodes: u64,
    moves: u64,
    /// Timeouts, crashes and illegal moves.
    pub faults: [u64; 3],
}

impl Work {
    #[inline]
    fn of(effort: Effort) -> Self {
        let faults = [effort.timeouts, effort.crashes, effort.illegal].map(u64::from);
        Self { nodes: effort.nodes, moves: effort.moves.into(), faults }
    }

    #[inline]
    pub fn merge(&mut self, other: Self) {
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.moves += other.moves;
        self.faults = [0, 1, 2].map(|kind| self.faults[kind] + other.faults[kind]);
    }

    pub fn nodes_per_move(self) -> Option<f64> {
        (self.moves > 0).then(|| self.nodes as f64 / self.moves as f64)
    }

    pub fn fault_count(self) -> u64 {
        self.faults.iter().sum()
    }
}

impl Details {
    #[inline]
    pub fn add(&mut self, trial: u32, record: &Record<'_>) {
        let outcome = usize::from(record.score > 0.0) + usize::from(record.score >= 1.0);
        self.games += 1;
        self.outcomes[outcome] += 1;
        self.plies += u64::from(record.plies);
        self.bot.merge(Work::of(record.bot));
        self.opponent.merge(Work::of(record.opponent));
        self.add_counters(record.counters.iter().map(|value| (value * COUNTER_UNITS).round() as i128));
        if self.examples[outcome].len() < EXAMPLES {
            self.examples[outcome].push((trial, record.seat));
        }
    }

    /// Takes in a later part of the same series.
    pub fn extend(&mut self, later: Self) {
        self.merge(&later);
        for (examples, more) in self.examples.iter_mut().zip(later.examples) {
            examples.extend(more.into_iter().take(EXAMPLES - examples.len()));
        }
    }

    fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.outcomes = [0, 1, 2].map(|outcome| self.outcomes[outcome] + other.outcomes[outcome]);
        self.distinct += other.distinct;
        self.plies += other.plies;
        self.bot.merge(other.bot);
        self.opponent.merge(other.opponent);
        self.add_counters(other.counters.iter().copied());
    }

    #[inline]
    fn add_counters(&mut self, values: impl Iterator<Item = i128>) {
        for (index, value) in values.enumerate() {
            match self.counters.get_mut(index) {
                Some(sum) => *sum = sum.saturating_add(value),
                None => self.counters.push(value),
            }
        }
    }

    pub fn mean_counter(&self, index: usize) -> Option<f64> {
        Some(*self.counters.get(index)? as f64 / COUNTER_UNITS / self.games as f64)
    }
}

impl Tally {
    /// None if games were played that there was no time to read.
    pub fn known_details(&self) -> Option<&Details> {
        (self.details.games >= self.scores.count()).then_some(&self.details)
    }
}

impl<'a> Sum<&'a Tally> for Tally {
    fn sum<I: Iterator<Item = &'a Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |mut total, part| {
            total.scores.merge(&part.scores);
            total.details.merge(&part.details);
            total
        })
    }
}
