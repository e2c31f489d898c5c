//! A race among settings that play the same starts: when to look, and who is beaten.

use super::{Groups, Sample, Scale, corrected};

/// No setting is judged on fewer trials.
const FIRST_TRIALS: u64 = 16;

pub struct Race {
    /// The numbers of steps after which it is looked at, in order. The end is not among them.
    pub looks: Vec<u64>,
    scale: Scale,
    confidence: f64,
}

impl Race {
    /// One of at most `steps`, each with `trials` for every setting. Its looks come at multiples of `unit`.
    pub fn new(steps: u64, trials: u64, unit: u64, scale: Scale, confidence: f64) -> Self {
        let first = FIRST_TRIALS.max(scale.fewest_to_stop).div_ceil(trials).next_multiple_of(unit);
        let looks = std::iter::successors(Some(first), |look| Some((look * 7).div_ceil(5).next_multiple_of(unit)));
        Self { looks: looks.take_while(|look| *look < steps).collect(), scale, confidence }
    }

    /// Whether a setting is worse than the leader, by its [contrasts](Scale::contrast) with that. The chance of an error
    /// is shared among the looks and the `rivals` that are left, any of which might have led by luck.
    pub fn is_beaten(&self, contrasts: &Sample, groups: &Groups, rivals: usize) -> bool {
        // The test has one side, and an interval has two.
        let confidence = (2.0 * corrected(self.confidence, self.looks.len() * rivals) - 1.0).max(0.0);
        self.scale.sharp_difference(&groups.widen(contrasts, confidence), confidence).is_some_and(|gap| gap.high < 0.0)
    }
}
