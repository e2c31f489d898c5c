//! One bot's losses, counted by cause and by the change that would have avoided them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::finding::{Change, Finding, Mistake, Reason};
use super::{Cause, Diagnosis, Loss};
use crate::Sort;

/// A blunder before this ply is on an open board, where a person cannot see why it loses.
const OPENING_PLIES: u32 = 8;
/// A depth is advised once it avoids this share of the losses that any depth avoids.
const ENOUGH_OF_DEPTH: f64 = 0.8;
/// A larger search avoids one blunder of a game that is then still to be won, and takes more time. So in ranking the
/// advice, a loss that a [basic](Change::is_basic) change avoids counts as so many of those.
const BASIC_WEIGHT: u64 = 3;

#[derive(Clone)]
pub struct Example {
    pub loss: Loss,
    pub diagnosis: Diagnosis,
    pub mistake: Mistake,
}

/// An index into the plan's entries, and the number of a seat.
pub type MapAndSeat = (usize, u8);

/// A change, and the losses that it would have avoided.
pub struct Advice {
    pub change: Change,
    pub losses: BTreeMap<MapAndSeat, u64>,
}

#[derive(Default)]
pub struct LossCounts {
    /// An index into the plan's bots.
    pub bot: usize,
    /// Reviewed or not.
    pub losses: u64,
    /// By [`Cause`].
    causes: [u64; 4],
    pub proven: u64,
    /// The losses of unknown cause that a trap decided.
    pub by_chance: u64,
    /// The losses with a fault anywhere in the game.
    pub with_faults: u64,
    /// The losses for which more time might prove more, and the most that any has had.
    pub out_of_time: (u64, Duration),
    /// The reviewed losses.
    pub by_place: BTreeMap<MapAndSeat, u64>,
    changes: BTreeMap<(Change, MapAndSeat), u64>,
    /// The clearest blunders for each kind of change, the clearest first.
    examples: BTreeMap<Option<&'static str>, Vec<Example>>,
}

impl Example {
    /// Whether it is proven, and whether a person can see it.
    fn is_clear(&self) -> (bool, bool) {
        (self.diagnosis.proven, self.mistake.ply >= OPENING_PLIES || self.diagnosis.theme == Some(Change::Mirror))
    }

    /// The room that it gives away, for what is left of the game.
    fn size(&self) -> i32 {
        1000 * self.mistake.cells_lost / (20 + self.loss.plies.saturating_sub(self.mistake.ply) as i32)
    }
}

impl Advice {
    pub fn total(&self) -> u64 {
        self.losses.values().sum()
    }
}

impl LossCounts {
    pub const MOST_EXAMPLES: usize = 6;

    pub(super) fn new(bot: usize) -> Self {
        Self { bot, ..Self::default() }
    }

    pub fn reviewed(&self) -> u64 {
        self.causes.iter().sum()
    }

    pub fn count(&self, cause: Cause) -> u64 {
        self.causes[cause as usize]
    }

    pub(super) fn add(&mut self, loss: &Loss, finding: Option<&Finding>) {
        self.losses += 1;
        let Some(finding) = finding else { return };
        let (diagnosis, place) = (Diagnosis::new(loss, finding), (loss.series.entry, loss.seat.number()));
        self.causes[diagnosis.cause as usize] += 1;
        self.proven += u64::from(diagnosis.proven);
        self.by_chance += u64::from(diagnosis.by_chance);
        self.with_faults += u64::from(loss.faults > 0);
        *self.by_place.entry(place).or_default() += 1;
        if let Some(change) = diagnosis.lesson.change {
            *self.changes.entry((change, place)).or_default() += 1;
        }
        if let Some(time) = finding.ran_out_of {
            self.out_of_time = (self.out_of_time.0 + 1, self.out_of_time.1.max(time));
        }
        if let (Cause::Blunder, Reason::Mistake(mistake)) = (diagnosis.cause, finding.reason) {
            let alike = self.examples.entry(diagnosis.theme.map(Change::name)).or_default();
            // Games that differ only after the blunder would give the same picture.
            if alike.iter().all(|known| known.mistake != mistake) {
                alike.push(Example { loss: loss.clone(), diagnosis, mistake });
                alike.order_by_key(|example| Reverse((example.is_clear(), example.size())));
                alike.truncate(Self::MOST_EXAMPLES);
            }
        }
    }

    /// One for each kind of change, the most useful first. A depth also avoids what a smaller one does.
    pub fn advice(&self) -> Vec<Advice> {
        let mut all: Vec<Advice> = Vec::new();
        let by_depth: u64 = self.changes.iter().filter(|((it, _), _)| it.depth().is_some()).map(|(_, n)| n).sum();
        for (&(change, place), &losses) in &self.changes {
            match all.last_mut().filter(|last| last.change.name() == change.name()) {
                Some(last) if last.change != change && last.total() as f64 >= ENOUGH_OF_DEPTH * by_depth as f64 => {}
                Some(last) => {
                    last.change = change;
                    *last.losses.entry(place).or_default() += losses;
                }
                None => all.push(Advice { change, losses: [(place, losses)].into() }),
            }
        }
        let merit = |advice: &Advice| -> u64 {
            let own = self.changes.iter().filter(|((change, _), _)| change.name() == advice.change.name());
            own.map(|((change, _), losses)| losses * if change.is_basic() { BASIC_WEIGHT } else { 1 }).sum()
        };
        all.order_by_key(|advice| Reverse(merit(advice)));
        all
    }

    /// The clearest blunders. The changes take turns in the order of the advice, and those with none come last.
    pub fn clearest(&self) -> Vec<&Example> {
        let kinds: Vec<_> = self.advice().iter().map(|advice| Some(advice.change.name())).chain([None]).collect();
        let rank = |rank| kinds.iter().filter_map(move |kind| self.examples.get(kind)?.get(rank));
        let mut all: Vec<&Example> = (0..Self::MOST_EXAMPLES).flat_map(rank).collect();
        all.order_by_key(|example| Reverse(example.is_clear()));
        all
    }
}
