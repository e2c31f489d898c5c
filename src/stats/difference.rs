//! Differences between two settings: paired if they played the same starts, and else from their two intervals.

use super::{Estimate, Sample};

/// The confidence that each of several intervals needs for all to hold together (Bonferroni).
pub fn corrected(confidence: f64, intervals: usize) -> f64 {
    (1.0 - (1.0 - confidence) / intervals.max(1) as f64).min(1.0 - f64::EPSILON)
}

/// The difference of two independent figures, by Newcombe's method: the margins on each side add up in squares.
pub fn unpaired(own: Estimate, baseline: Estimate) -> Estimate {
    let value = own.value - baseline.value;
    let below = libm::hypot(own.value - own.low, baseline.high - baseline.value);
    let above = libm::hypot(own.high - own.value, baseline.value - baseline.low);
    Estimate { value, low: value - below, high: value + above }
}

/// What a trial yields, and how it gives an interval.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    interval: fn(&Sample, f64) -> Option<Estimate>,
    /// The lowest and the highest that a trial can score.
    pub range: [f64; 2],
    /// A difference is shifted by the first and divided by the second to lie in that range.
    contrast: [f64; 2],
    /// With fewer trials, an interval may be narrow by luck, so no stopping rule trusts it.
    pub fewest_to_stop: u64,
}

impl Scale {
    /// The mean score of a pair of games. Differences get a rate's interval too, which stays honest when few pairs differ.
    pub const RATE: Self = Self { interval: Sample::rate, range: [0.0, 1.0], contrast: [1.0, 2.0], fewest_to_stop: 0 };
    /// Any number.
    pub const SCORE: Self = Self {
        interval: Sample::t_interval,
        range: [f64::NEG_INFINITY, f64::INFINITY],
        contrast: [0.0, 1.0],
        fewest_to_stop: 20,
    };

    /// Whole numbers, which often tie.
    pub const COUNT: Self = Self { interval: Sample::count_interval, ..Self::SCORE };

    pub fn mean(self, sample: &Sample, confidence: f64) -> Option<Estimate> {
        (self.interval)(sample, confidence)
    }

    /// What one trial adds to the sample that [`Self::difference`] reads.
    #[inline]
    pub fn contrast(self, value: f64, baseline: f64) -> f64 {
        (self.contrast[0] + value - baseline) / self.contrast[1]
    }

    /// The mean of value minus baseline, from a sample of [`Self::contrast`]s.
    pub fn difference(self, contrasts: &Sample, confidence: f64) -> Option<Estimate> {
        Some(self.mean(contrasts, confidence)?.map(|mean| self.contrast[1] * mean - self.contrast[0]))
    }

    /// The same for a test at a very high confidence, where a rate's interval would add many trials to few.
    pub(super) fn sharp_difference(self, contrasts: &Sample, confidence: f64) -> Option<Estimate> {
        let interval = if self.range[1].is_finite() { Sample::t_interval } else { self.interval };
        Self { interval, ..self }.difference(&self.with_extremes(contrasts), confidence)
    }

    /// That a few pairs agreed does not mean that the next ones will.
    fn with_extremes(self, contrasts: &Sample) -> Sample {
        let mut spread = *contrasts;
        self.range.into_iter().filter(|end| end.is_finite()).for_each(|end| spread.add(end));
        spread
    }

    /// About how many more trials like these would narrow the difference to `margin` either way.
    pub fn trials_to_resolve(self, contrasts: &Sample, confidence: f64, margin: f64) -> Option<u64> {
        const TOO_MANY: u64 = 1 << 40;
        let spread = self.with_extremes(contrasts);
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
        let found = difference(Scale::RATE, &[(0.5, 0.5); 20]);
        assert!(found.value == 0.0 && found.low < -0.1 && found.high > 0.1, "{found:?}");
    }

    #[test]
    fn half_the_margin_takes_four_times_the_trials() {
        let contrasts: Sample = (0..1000).map(|pair| f64::from(pair % 2)).collect();
        let margin = Scale::RATE.difference(&contrasts, 0.95).unwrap().width() / 2.0;
        assert_eq!(Scale::RATE.trials_to_resolve(&contrasts, 0.95, margin), Some(0));
        assert!((2900..3100).contains(&Scale::RATE.trials_to_resolve(&contrasts, 0.95, margin / 2.0).unwrap()));
    }

    #[test]
    fn a_few_equal_pairs_do_not_promise_a_quick_answer() {
        assert!(Scale::RATE.trials_to_resolve(&Sample::from_iter([0.5; 4]), 0.95, 0.02).unwrap() > 2000);
    }

    #[test]
    fn pairing_removes_what_the_instances_have_in_common() {
        let found = difference(Scale::SCORE, &[(102.0, 100.0), (503.0, 500.0), (904.0, 900.0)]);
        assert!(found.value == 3.0 && found.low > 0.0, "{found:?}");
    }
}
