//! The generalised sequential probability ratio test on pairs, in logistic Elo.

use serde::{Deserialize, Serialize};

use super::Groups;
use super::Pairs;
use super::pairs::expected_score;
use super::sample::square;

/// Stands in for a count of zero, so that every expected score has a best-fitting distribution.
const EMPTY_CELL: f64 = 1e-3;
const MAX_STEPS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when the difference is `elo0`.
    pub alpha: f64,
    /// The chance of accepting H0 when it is `elo1`.
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hypothesis {
    H0,
    H1,
}

impl Sprt {
    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn bounds(&self) -> (f64, f64) {
        (libm::log(self.beta / (1.0 - self.alpha)), libm::log((1.0 - self.beta) / self.alpha))
    }

    pub fn llr(&self, pairs: &Pairs) -> f64 {
        let counts = pairs.0.map(|count| if count == 0 { EMPTY_CELL } else { count as f64 });
        best_fit(&counts, expected_score(self.elo1)) - best_fit(&counts, expected_score(self.elo0))
    }

    /// The same for pairs that come in `groups`, which are worth less the more the groups differ.
    pub fn grouped_llr(&self, pairs: &Pairs, groups: &Groups) -> f64 {
        let confidence = 1.0 - self.alpha.min(self.beta);
        self.llr(pairs) / groups.design_effect(&pairs.sample(), confidence)
    }

    /// The hypothesis that these pairs accept, if the test ends here.
    pub fn decide(&self, pairs: &Pairs, groups: &Groups) -> Option<Hypothesis> {
        let (lower, upper) = self.bounds();
        // Groups only shrink the ratio, and cost far more to allow for.
        Some(self.llr(pairs)).filter(|llr| *llr <= lower || *llr >= upper)?;
        let llr = self.grouped_llr(pairs, groups);
        if llr >= upper { Some(Hypothesis::H1) } else { (llr <= lower).then_some(Hypothesis::H0) }
    }
}

/// The log-likelihood of the likeliest distribution with this `mean`, less that of the observed one.
///
/// It divides each observed share by 1 + λ·(score − mean), where λ is the one root of a falling
/// function: Newton's method finds it, with bisection whenever a step leaves the bracket.
fn best_fit(counts: &[f64; 5], mean: f64) -> f64 {
    let mean = mean.clamp(f64::EPSILON, 1.0 - f64::EPSILON);
    let cells = || counts.iter().zip(Pairs::SCORES).map(|(count, score)| (count, score - mean));
    let (mut low, mut high, mut lambda) = (-1.0 / (1.0 - mean), 1.0 / mean, 0.0);
    for _ in 0..MAX_STEPS {
        let (excess, slope) = cells().fold((0.0, 0.0), |(excess, slope), (count, gap)| {
            let term = gap / (1.0 + lambda * gap);
            (excess + count * term, slope + count * square(term))
        });
        *(if excess > 0.0 { &mut low } else { &mut high }) = lambda;
        let step = excess / slope;
        if step.abs() <= 4.0 * f64::EPSILON * lambda.abs().max(1.0) {
            break;
        }
        lambda = if low < lambda + step && lambda + step < high { lambda + step } else { (low + high) / 2.0 };
    }
    -cells().map(|(count, gap)| count * libm::log1p(lambda * gap)).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference_data;

    fn assert_llr(counts: [u64; 5], elo0: f64, elo1: f64, expected: f64) {
        let found = Sprt { elo0, elo1, alpha: 0.05, beta: 0.05 }.llr(&Pairs(counts));
        assert!((found - expected).abs() < 1e-7, "{counts:?}: {found} is not {expected}");
    }

    #[test]
    fn the_ratio_is_exact_with_full_and_with_empty_cells() {
        assert_llr([10, 40, 100, 50, 15], 0.0, 5.0, 0.551_541_728);
        assert_llr([0, 0, 100, 0, 0], 0.0, 10.0, -2.911_175_148);
        assert_llr([0, 0, 0, 0, 1000], 0.0, 50.0, 133.592_092_805);
    }

    #[test]
    fn the_ratio_stays_finite_on_a_billion_wins() {
        let llr = Sprt { elo0: -800.0, elo1: 800.0, alpha: 0.05, beta: 0.05 }.llr(&Pairs([0, 0, 0, 0, 500_000_000]));
        assert!(llr.is_finite() && llr > 0.0, "{llr}");
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn ratios_match_fishtest() {
        for (counts, elo0, elo1, llr) in reference_data::rows::<([u64; 5], f64, f64, f64)>("stats/sprt.csv") {
            assert_llr(counts, elo0, elo1, llr);
        }
    }
}
