//! What is added up over the games of a series.

use std::iter::Sum;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::distinct::DistinctCounter;
use crate::engine::Player;
use crate::run::{GameRecord, Results, Series, SideCounts};
use crate::stats::{Groups, Sample};
use crate::{InterruptDeadline, Result};

/// Counters are summed as whole multiples of its inverse, so that their order cannot matter.
const COUNTER_UNITS: f64 = (1u64 << 40) as f64;
/// How many games of each result are remembered for the replay viewer.
const EXAMPLES: usize = 24;
/// Trials between looks at the deadline.
const CHUNK: u32 = 1 << 14;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// One for each trial.
    pub scores: Sample,
    /// The same scores, where trials share a hash seed.
    pub groups: Groups,
    pub details: Details,
}

/// What takes reading whole games.
#[derive(Clone, Debug, Default)]
pub struct Details {
    pub games: u64,
    pub wins: u64,
    pub losses: u64,
    /// The half points of the bot in the games in which it moved first.
    pub halves_as_first: u64,
    pub distinct: u64,
    /// Equal for the same games in the same places.
    pub fingerprint: u64,
    pub plies: u64,
    /// Whether any [`Answer`](crate::run::Answer) is kept of the games.
    pub has_answers: bool,
    pub bot: SideTotals,
    pub opponent: SideTotals,
    counters: Vec<i128>,
    /// The first games of a single series, by trial and seat: losses, draws and wins, and then those in which either
    /// side was late, crashed or made an illegal move.
    pub examples: [Vec<(u32, Player)>; 6],
}

/// What one side did.
#[derive(Clone, Copy, Debug, Default)]
pub struct SideTotals {
    nodes: u64,
    moves: u64,
    pub faults: FaultCounts,
}

/// The answers of a bot that were no usable move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FaultCounts {
    /// It answered too late.
    pub timeouts: u64,
    /// It failed instead of answering.
    pub crashes: u64,
    /// Its answer was not a legal move.
    pub illegal: u64,
}

impl FaultCounts {
    /// Of all kinds.
    pub fn total(self) -> u64 {
        self.timeouts + self.crashes + self.illegal
    }
}

impl SideTotals {
    #[inline]
    fn add(&mut self, SideCounts { nodes, moves, timeouts, crashes, illegal }: SideCounts) {
        let faults = FaultCounts { timeouts: timeouts.into(), crashes: crashes.into(), illegal: illegal.into() };
        self.merge(Self { nodes, moves: moves.into(), faults });
    }

    #[inline]
    pub fn merge(&mut self, other: Self) {
        self.nodes = self.nodes.saturating_add(other.nodes);
        self.moves += other.moves;
        self.faults.timeouts += other.faults.timeouts;
        self.faults.crashes += other.faults.crashes;
        self.faults.illegal += other.faults.illegal;
    }

    /// Whether more than half of its answers were faults.
    pub fn mostly_fails(self) -> bool {
        2 * self.faults.total() > self.moves
    }

    /// Whether it was asked, and every answer was a fault.
    pub fn always_fails(self) -> bool {
        self.moves > 0 && self.faults.total() >= self.moves
    }

    pub fn late_share(self) -> f64 {
        self.faults.timeouts as f64 / self.moves as f64
    }

    pub fn nodes_per_move(self) -> Option<f64> {
        (self.moves > 0).then(|| self.nodes as f64 / self.moves as f64)
    }
}

impl Details {
    /// Empty if the deadline leaves no time to read the games.
    fn read(results: &Results, series: Series, deadline: &InterruptDeadline) -> Result<Self> {
        let hash =
            |before, text: &str| if text.is_empty() { before } else { xxh3_64_with_seed(text.as_bytes(), before) };
        let (mut details, mut distinct, counted) =
            (Self::default(), DistinctCounter::default(), results.counted(series));
        for first in counted.clone().step_by(CHUNK as usize) {
            if deadline.is_overdue() {
                return Ok(Self::default());
            }
            results.trials_in(series, first..counted.end.min(first + CHUNK), |trial| {
                let start = [trial.map, trial.starts, trial.dealt].into_iter().fold(0, hash);
                for record in trial.records() {
                    details.add(trial.number, record);
                    let game = hash(start, record.moves);
                    distinct.add(game);
                    details.fingerprint =
                        details.fingerprint.wrapping_mul(31).wrapping_add(game ^ record.score.to_bits());
                }
                Ok(())
            })?;
        }
        Ok(Self { distinct: distinct.count().min(details.games), ..details })
    }

    #[inline]
    fn add(&mut self, trial: u32, record: &GameRecord<'_>) {
        let (won, lost) = (record.score >= 1.0, record.score <= 0.0);
        self.games += 1;
        self.wins += u64::from(won);
        self.losses += u64::from(lost);
        self.halves_as_first += u64::from(record.seat == Player::One) * (u64::from(won) + u64::from(!lost));
        self.plies += u64::from(record.plies);
        self.has_answers |= !record.answers.is_empty();
        self.bot.add(record.bot);
        self.opponent.add(record.opponent);
        self.add_counters(record.counters.iter().map(|value| (value * COUNTER_UNITS).round() as i128));
        let mut remember = |kind: usize| {
            if self.examples[kind].len() < EXAMPLES {
                self.examples[kind].push((trial, record.seat));
            }
        };
        remember(usize::from(!lost) + usize::from(won));
        let [bot, other] = [record.bot, record.opponent];
        let faults = [bot.timeouts + other.timeouts, bot.crashes + other.crashes, bot.illegal + other.illegal];
        (3..).zip(faults).filter(|(_, count)| *count > 0).for_each(|(kind, _)| remember(kind));
    }

    fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.losses += other.losses;
        self.halves_as_first += other.halves_as_first;
        self.distinct += other.distinct;
        self.fingerprint = self.fingerprint.wrapping_mul(31).wrapping_add(other.fingerprint);
        self.plies += other.plies;
        self.has_answers |= other.has_answers;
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

    /// Whether fewer than half of the games differ, of enough for that to be no accident.
    pub fn mostly_repeats(&self) -> bool {
        self.games >= 10 && 2 * self.distinct < self.games
    }

    pub fn mean_counter(&self, index: usize) -> Option<f64> {
        Some(*self.counters.get(index)? as f64 / COUNTER_UNITS / self.games as f64)
    }
}

impl Tally {
    pub fn read(results: &Results, series: Series, deadline: &InterruptDeadline) -> Result<Self> {
        Ok(Self { details: Details::read(results, series, deadline)?, ..Self::of_scores(results, series)? })
    }

    /// Without the details.
    pub fn of_scores(results: &Results, series: Series) -> Result<Self> {
        let (mut scores, mut groups, plan) = (Sample::default(), Groups::default(), &results.plan);
        let is_grouped = results.is_grouped(series.condition);
        results.scores(series, |trial, score| {
            scores.add(score);
            if is_grouped {
                groups.add(plan.group(series, trial), score);
            }
        })?;
        Ok(Self { scores, groups, details: Details::default() })
    }

    /// None if games were played that there was no time to read.
    pub fn known_details(&self) -> Option<&Details> {
        (self.details.games >= self.scores.count()).then_some(&self.details)
    }
}

impl<'a> Sum<&'a Tally> for Tally {
    fn sum<I: Iterator<Item = &'a Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |mut total, part| {
            total.scores.merge(&part.scores);
            total.groups.merge(&part.groups);
            total.details.merge(&part.details);
            total
        })
    }
}
