//! The results of pairs of games, and the Elo scale.

use serde::{Deserialize, Serialize};

use super::{Estimate, Sample};

/// How many pairs a bot ended with 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairs(pub [u64; 5]);

impl Pairs {
    /// The mean score of a game in each kind of pair.
    pub(super) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

    /// From the scores of games that come pair by pair.
    pub fn of(scores: &[f64]) -> Self {
        let mut pairs = Self::default();
        scores.as_chunks().0.iter().for_each(|&[first, second]| pairs.add(first, second));
        pairs
    }

    /// Counts a pair by the bot's scores (1, ½ or 0) in its two games.
    #[inline]
    pub fn add(&mut self, first: f64, second: f64) {
        self.0[(2.0 * (first + second)) as usize] += 1;
    }

    pub fn count(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn sample(&self) -> Sample {
        let mut sample = Sample::default();
        Self::SCORES.into_iter().zip(self.0).for_each(|(score, count)| sample.add_times(score, count));
        sample
    }

    /// Draws count half. There is none without a pair.
    pub fn win_rate(&self, confidence: f64) -> Option<Estimate> {
        self.sample().rate(confidence)
    }
}

/// The logistic Elo difference that a win rate implies: infinite at 0 and 1.
pub fn elo(win_rate: f64) -> f64 {
    400.0 * libm::log10(win_rate / (1.0 - win_rate))
}

pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp10(-elo / 400.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference_data;

    fn assert_interval(counts: [u64; 5], confidence: f64, low: f64, high: f64) {
        let found = Pairs(counts).win_rate(confidence).unwrap();
        assert!((found.low - low).abs() < 1e-10 && (found.high - high).abs() < 1e-10, "{counts:?}: {found:?}");
    }

    #[test]
    fn split_pairs_give_a_narrower_interval_than_swept_ones() {
        assert_interval([0, 0, 20, 0, 0], 0.95, 0.409_465_891_098, 0.590_534_108_902);
        assert_interval([10, 0, 0, 0, 10], 0.95, 0.278_536_702_421, 0.721_463_297_579);
    }

    #[test]
    fn a_clean_sweep_has_a_lower_bound_and_infinite_elo() {
        assert_interval([0, 0, 0, 0, 20], 0.95, 0.799_546_654_987, 1.0);
        assert_eq!([elo(0.0), elo(0.5), elo(1.0)], [f64::NEG_INFINITY, 0.0, f64::INFINITY]);
        assert!((expected_score(elo(0.76)) - 0.76).abs() < 1e-12);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn intervals_match_the_reference() {
        for (counts, confidence, low, high) in reference_data::rows::<([u64; 5], f64, f64, f64)>("stats/paired.csv") {
            assert_interval(counts, confidence, low, high);
        }
    }
}
