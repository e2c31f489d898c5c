//! Paired differences between two settings that played the same starts.

use super::{Estimate, Sample};

/// The confidence that each of several intervals needs for all to hold together (Bonferroni).
pub fn corrected(confidence: f64, intervals: usize) -> f64 {
    (1.0 - (1.0 - confidence) / intervals.max(1) as f64).min(1.0 - f64::EPSILON)
}

/// What a trial yields, which decides the kind of interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The mean score of a pair of games, from 0 to 1.
    Rate,
    /// Any number.
    Score,
}

impl Scale {
    pub fn mean(self, sample: &Sample, confidence: f64) -> Option<Estimate> {
        match self {
            Self::Rate => sample.rate(confidence),
            Self::Score => sample.t_interval(confidence),
        }
    }

    /// What one trial adds to the sample that [`Self::difference`] reads.
    #[inline]
    pub fn contrast(self, value: f64, baseline: f64) -> f64 {
        match self {
            // Moved to the range of a rate, whose interval stays honest when few pairs differ.
            Self::Rate => (1.0 + value - baseline) / 2.0,
            Self::Score => value - baseline,
        }
    }

    /// The mean of value minus baseline, from a sample of [`Self::contrast`]s.
    pub fn difference(self, contrasts: &Sample, confidence: f64) -> Option<Estimate> {
        let mean = self.mean(contrasts, confidence)?;
        Some(if self == Self::Rate { mean.map(|rate| 2.0 * rate - 1.0) } else { mean })
    }

    /// About how many more trials like these would narrow the difference to `margin` either way.
    pub fn trials_to_resolve(self, contrasts: &Sample, confidence: f64, margin: f64) -> Option<u64> {
        const TOO_MANY: u64 = 1 << 40;
        let mut spread = *contrasts;
        if self == Self::Rate {
            // That a few pairs agreed does not mean that the next ones will.
            [0.0, 1.0].into_iter().for_each(|extreme| spread.add(extreme));
        }
        let sizes = std::iter::successors(Some(contrasts.count()), |size| Some(size + size / 32 + 1));
        let resolves = |size: &u64| {
            self.difference(&spread.resized(*size), confidence).is_some_and(|found| found.width() <= 2.0 * margin)
        };
        let size = sizes.take_while(|size| (2..TOO_MANY).contains(size)).find(resolves)?;
        Some(size - contrasts.count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference(scale: Scale, trials: &[(f64, f64)]) -> Estimate {
        scale.difference(&trials.iter().map(|&(a, b)| scale.contrast(a, b)).collect(), 0.95).unwrap()
    }

    #[test]
    fn equal_results_on_few_pairs_do_not_prove_equality() {
        let found = difference(Scale::Rate, &[(0.5, 0.5); 20]);
        assert!(found.value == 0.0 && found.low < -0.1 && found.high > 0.1, "{found:?}");
    }

    #[test]
    fn half_the_margin_takes_four_times_the_trials() {
        let contrasts: Sample = (0..1000).map(|pair| f64::from(pair % 2)).collect();
        let margin = Scale::Rate.difference(&contrasts, 0.95).unwrap().width() / 2.0;
        assert_eq!(Scale::Rate.trials_to_resolve(&contrasts, 0.95, margin), Some(0));
        assert!((2900..3100).contains(&Scale::Rate.trials_to_resolve(&contrasts, 0.95, margin / 2.0).unwrap()));
    }

    #[test]
    fn a_few_equal_pairs_do_not_promise_a_quick_answer() {
        assert!(Scale::Rate.trials_to_resolve(&Sample::from_iter([0.5; 4]), 0.95, 0.02).unwrap() > 2000);
    }

    #[test]
    fn pairing_removes_what_the_instances_have_in_common() {
        let found = difference(Scale::Score, &[(102.0, 100.0), (503.0, 500.0), (904.0, 900.0)]);
        assert!(found.value == 3.0 && found.low > 0.0, "{found:?}");
    }
}
