//! Values that come in groups with something in common, such as the games of one process.

use super::Sample;
use super::sample::{square, t_score, z_score};

/// The count and the sum of each group, by its number. Independent values have none.
#[derive(Clone, Debug, Default)]
pub struct Groups(pub(super) Vec<[f64; 2]>);

impl Groups {
    pub fn add(&mut self, group: u32, value: f64) {
        self.add_totals(group as usize, [1.0, value]);
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().enumerate().for_each(|(group, &totals)| self.add_totals(group, totals));
    }

    fn add_totals(&mut self, group: usize, [count, sum]: [f64; 2]) {
        self.0.resize(self.0.len().max(group + 1), [0.0; 2]);
        self.0[group] = [self.0[group][0] + count, self.0[group][1] + sum];
    }

    /// `sample`, which has the same values, with an interval that allows for the groups.
    pub fn widen(&self, sample: &Sample, confidence: f64) -> Sample {
        sample.with_excess(self.excess_variance(sample, confidence))
    }

    /// What the differences between the groups add to the variance of the mean of `sample`, which has the same values.
    pub fn excess_variance(&self, sample: &Sample, confidence: f64) -> f64 {
        let excess = |grouped| self.excess(grouped, sample.variance_of_mean(), confidence);
        self.variance_of_mean(sample).map_or(0.0, excess)
    }

    /// How many of these values a sequential test takes for one independent value. Such a test stops just when the
    /// groups happen to agree, so the whole of their variance is scaled up, not only its excess.
    pub(super) fn design_effect(&self, sample: &Sample, confidence: f64) -> f64 {
        let effect = |grouped| grouped / sample.variance_of_mean() * self.student_factor(confidence);
        self.variance_of_mean(sample).filter(|_| sample.variance_of_mean() > 0.0).map_or(1.0, effect).max(1.0)
    }

    fn sizes(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|[size, _]| *size).filter(|&size| size > 0.0)
    }

    /// As the groups show it, if there are two.
    fn variance_of_mean(&self, sample: &Sample) -> Option<f64> {
        let (count, mean) = (sample.count() as f64, self.sizes().nth(1).and(sample.mean())?);
        // Each group pulls the mean towards itself, which the divisor makes up for.
        let spread: f64 = self.0.iter().map(|[size, sum]| square(sum - size * mean) / (1.0 - size / count)).sum();
        Some(spread / square(count))
    }

    /// By how much a variance measured over these groups exceeds that of independent values.
    pub(super) fn excess(&self, grouped: f64, independent: f64, confidence: f64) -> f64 {
        if grouped > independent * (1.0 + 1e-9) {
            (grouped - independent) * self.student_factor(confidence)
        } else {
            0.0
        }
    }

    /// Few groups measure a variance badly, so it is scaled up as Student's t scales up an interval.
    fn student_factor(&self, confidence: f64) -> f64 {
        let [total, squares] =
            self.sizes().fold([0.0; 2], |[total, squares], size| [total + size, squares + square(size)]);
        let freedom = (square(total) / squares - 1.0).max(1.0);
        square(t_score(confidence, freedom) / z_score(confidence))
    }
}
