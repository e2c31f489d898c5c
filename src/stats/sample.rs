//! The mean of a stream of values, with an interval for rates and one for unbounded scores.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// A figure with its confidence interval. A bound that the data cannot give is infinite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The figure as measured.
    pub value: f64,
    /// The lower end of its interval.
    pub low: f64,
    /// The upper end of its interval.
    pub high: f64,
}

impl Estimate {
    /// A figure without uncertainty.
    pub(crate) fn exact(value: f64) -> Self {
        Self::around(value, 0.0)
    }

    pub(crate) fn around(value: f64, margin: f64) -> Self {
        Self { value, low: value - margin, high: value + margin }
    }

    /// The same under a monotonic change of scale.
    #[must_use]
    pub(crate) fn map(self, convert: impl Fn(f64) -> f64) -> Self {
        let (low, high) = (convert(self.low), convert(self.high));
        Self { value: convert(self.value), low: low.min(high), high: low.max(high) }
    }

    pub(crate) fn width(self) -> f64 {
        self.high - self.low
    }

    #[cfg(test)]
    pub(crate) fn covers(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }
}

/// The last bits of every figure depend on the order of the values, so add them in trial order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    count: u64,
    sum: f64,
    /// Squares are taken about the first value, which keeps their sum exact enough when values are large and close.
    origin: f64,
    offsets: f64,
    squares: f64,
    /// What the variance of a rate has beyond that of independent values.
    excess: f64,
}

impl Sample {
    #[inline]
    pub fn add(&mut self, value: f64) {
        self.add_times(value, 1);
    }

    #[inline]
    pub fn add_times(&mut self, value: f64, times: u64) {
        if self.count == 0 {
            self.origin = value;
        }
        let (offset, weight) = (value - self.origin, times as f64);
        self.count += times;
        self.sum += weight * value;
        self.offsets += weight * offset;
        self.squares += weight * offset * offset;
    }

    pub fn merge(&mut self, other: &Self) {
        if self.count == 0 {
            self.origin = other.origin;
        }
        let (shift, weight) = (other.origin - self.origin, other.count as f64);
        self.count += other.count;
        self.sum += other.sum;
        self.squares += other.squares + shift * (2.0 * other.offsets + weight * shift);
        self.offsets += other.offsets + weight * shift;
    }

    /// A sample of `count` values that are spread as these are, in groups whose number grows as its root.
    #[must_use]
    pub(super) fn resized(&self, count: u64) -> Self {
        let factor = count as f64 / self.count as f64;
        let [sum, offsets, squares] = [self.sum, self.offsets, self.squares].map(|total| factor * total);
        Self { count, sum, origin: self.origin, offsets, squares, excess: self.excess / factor.sqrt() }
    }

    #[must_use]
    pub fn with_excess(self, excess: f64) -> Self {
        Self { excess, ..self }
    }

    pub fn variance(&self) -> f64 {
        self.scatter() / (self.count as f64 - 1.0)
    }

    /// If the values were independent.
    pub fn variance_of_mean(&self) -> f64 {
        self.variance() / self.count as f64
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }

    /// The sum of squared distances from the mean.
    fn scatter(&self) -> f64 {
        (self.squares - self.offsets * self.offsets / self.count as f64).max(0.0)
    }

    /// The mean of values from 0 to 1: a continuity-corrected Wilson interval on an effective sample size.
    pub fn rate(&self, confidence: f64) -> Option<Estimate> {
        let (mean, count) = (self.mean()?, self.count as f64);
        let z = z_score(confidence);
        // This many imaginary values at 0, and as many at 1, keep the variance above zero.
        let imagined = z * z / 2.0;
        let total = count + 2.0 * imagined;
        let centre = (self.sum + imagined) / total;
        let real_scatter = self.scatter() + count * square(mean - centre);
        let variance = (real_scatter + imagined * (square(centre) + square(1.0 - centre))) / total;
        let size = count * centre * (1.0 - centre) / (variance + count * self.excess);
        let (below, above) = (mean - 0.5 / size, mean + 0.5 / size);
        Some(Estimate {
            value: mean,
            low: if below > 0.0 { wilson(below, size, -z) } else { 0.0 },
            high: if above < 1.0 { wilson(above, size, z) } else { 1.0 },
        })
    }

    /// The mean with Student's t interval. Values that are all equal do not show how far others could lie, so they give none.
    pub fn t_interval(&self, confidence: f64) -> Option<Estimate> {
        let margin = if self.scatter() > 0.0 { self.t_margin(confidence) } else { f64::INFINITY };
        Some(Estimate::around(self.mean()?, margin))
    }

    /// The same for whole numbers. However well they agree, a share of all values may be off by one without one having been seen.
    pub fn count_interval(&self, confidence: f64) -> Option<Estimate> {
        let unseen_share = 1.0 - libm::pow((1.0 - confidence) / 2.0, 1.0 / self.count as f64);
        let margin = if self.count > 1 { self.t_margin(confidence).max(unseen_share) } else { f64::INFINITY };
        Some(Estimate::around(self.mean()?, margin))
    }

    fn t_margin(&self, confidence: f64) -> f64 {
        t_score(confidence, self.count as f64 - 1.0) * self.variance_of_mean().sqrt()
    }
}

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut sample = Self::default();
        values.into_iter().for_each(|value| sample.add(value));
        sample
    }
}

pub(super) fn square(value: f64) -> f64 {
    value * value
}

/// How many standard errors an interval reaches to either side.
pub(super) fn z_score(confidence: f64) -> f64 {
    // The lower tail keeps its precision when the confidence is close to 1.
    -Normal::standard().inverse_cdf((1.0 - confidence) / 2.0)
}

pub(super) fn t_score(confidence: f64, freedom: f64) -> f64 {
    /// From here on the inverse beta function is less exact than the expansion about the normal.
    const MANY: f64 = 5000.0;
    if freedom < MANY {
        let student = StudentsT::new(0.0, 1.0, freedom).expect("the degrees of freedom are positive");
        return -student.inverse_cdf((1.0 - confidence) / 2.0);
    }
    let z = z_score(confidence);
    let first = (square(z) + 1.0) / 4.0;
    let second = (5.0 * square(square(z)) + 16.0 * square(z) + 3.0) / 96.0;
    z * (1.0 + (first + second / freedom) / freedom)
}

/// The upper bound for a positive `z`, the lower for a negative one.
fn wilson(rate: f64, size: f64, z: f64) -> f64 {
    let spread = (rate * (1.0 - rate) / size + square(z / size) / 4.0).sqrt();
    ((rate + z * z / (2.0 * size) + z * spread) / (1.0 + z * z / size)).clamp(0.0, 1.0)
}

/// By how much a variance that rests on `count` values must grow, for a normal interval to be as wide as Student's.
pub fn small_sample_factor(count: u64, confidence: f64) -> f64 {
    square(t_score(confidence, count as f64 - 1.0) / z_score(confidence))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference_data;

    #[test]
    fn a_t_interval_keeps_its_precision_far_from_zero() {
        for shift in [0.0, 1e9] {
            let sample: Sample = [1.0, 2.0, 3.0, 4.0, 5.0].into_iter().map(|value| value + shift).collect();
            let estimate = sample.t_interval(0.95).unwrap();
            assert_eq!(estimate.value, shift + 3.0);
            assert!((estimate.width() / 2.0 - 1.963_243_161).abs() < 1e-6, "{estimate:?}");
        }
    }

    #[test]
    fn merged_samples_are_the_sample_of_all_their_values() {
        let mut merged = Sample::default();
        [&[3.0, 8.0][..], &[], &[-2.0, 5.0, 0.5]].iter().for_each(|part| merged.merge(&part.iter().copied().collect()));
        assert_eq!(merged, Sample::from_iter([3.0, 8.0, -2.0, 5.0, 0.5]));
    }

    #[test]
    fn one_value_bounds_no_score_and_none_gives_no_estimate() {
        assert_eq!(Sample::from_iter([7.0]).t_interval(0.95).unwrap().high, f64::INFINITY);
        assert_eq!(Sample::default().t_interval(0.95), None);
        assert_eq!(Sample::default().rate(0.95), None);
    }

    #[test]
    fn equal_scores_never_give_an_interval_without_width() {
        let equal = Sample::from_iter([30.0; 3]);
        assert_eq!(equal.t_interval(0.95).unwrap().low, f64::NEG_INFINITY);
        // Three scores of 30 have a chance of 2.5% if 70.76% of all are 29.
        assert!((equal.count_interval(0.95).unwrap().low - 29.2924).abs() < 1e-4);
    }

    #[test]
    fn t_scores_are_continuous_where_the_expansion_takes_over() {
        for confidence in [0.8, 0.95, 0.9999] {
            let step = t_score(confidence, 4999.0) - t_score(confidence, 5000.0);
            assert!(step.abs() < 2e-6, "{step}");
        }
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn wilson_bounds_match_statsmodels() {
        for (wins, games, confidence, low, high, _, _) in
            reference_data::rows::<(f64, f64, f64, f64, f64, f64, f64)>("stats/intervals.csv")
        {
            let z = z_score(confidence);
            assert!((wilson(wins / games, games, -z) - low).abs() < 1e-9, "{wins} of {games}");
            assert!((wilson(wins / games, games, z) - high).abs() < 1e-9, "{wins} of {games}");
        }
    }
}
