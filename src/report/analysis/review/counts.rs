//! One bot's losses, counted by cause, and its blunders by when they came.

use std::cmp::Reverse;
use std::time::Duration;

use super::finding::{Finding, Mistake, Reason};
use super::{Cause, Diagnosis, Loss};

#[derive(Clone)]
pub struct Example {
    pub loss: Loss,
    pub diagnosis: Diagnosis,
    pub mistake: Mistake,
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
    /// Blunders by the third of the game that they came in.
    pub by_third: [u64; 3],
    /// Blunders that were crashes. The next two leave them out.
    pub crashes: u64,
    pub in_contact: u64,
    pub separated: u64,
    /// The clearest first: proven, and giving away the most room.
    pub clearest: Vec<Example>,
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
        let diagnosis = Diagnosis::new(loss, finding);
        self.causes[diagnosis.cause as usize] += 1;
        self.proven += u64::from(diagnosis.proven);
        self.by_chance += u64::from(diagnosis.by_chance);
        self.with_faults += u64::from(loss.faults > 0);
        if let Some(time) = finding.ran_out_of {
            self.out_of_time = (self.out_of_time.0 + 1, self.out_of_time.1.max(time));
        }
        if let (Cause::Blunder, Reason::Mistake(mistake)) = (diagnosis.cause, finding.reason) {
            self.add_blunder(Example { loss: loss.clone(), diagnosis, mistake });
        }
    }

    fn add_blunder(&mut self, example: Example) {
        let (loss, mistake) = (&example.loss, example.mistake);
        self.by_third[(3 * mistake.ply / loss.plies.max(1)).min(2) as usize] += 1;
        match mistake {
            Mistake { ply, .. } if ply + 1 == loss.plies => self.crashes += 1,
            Mistake { separated: true, .. } => self.separated += 1,
            Mistake { separated: false, .. } => self.in_contact += 1,
        }
        // Games that differ only after the blunder would give the same picture.
        if self.clearest.iter().all(|known| known.mistake != mistake) {
            self.clearest.push(example);
            self.clearest.sort_by_key(|example| Reverse((example.diagnosis.proven, example.mistake.cells_lost)));
            self.clearest.truncate(Self::MOST_EXAMPLES);
        }
    }
}
