//! Whether one figure rises or falls with another.

use super::sample::{square, t_score};

/// So many values must differ from the commonest one.
const FEWEST_UNUSUAL: usize = 5;

/// The place of each value among them all. Equal ones share the mean of their places.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| sorted.partition_point(|it| it < value) + sorted.partition_point(|it| it <= value);
    values.iter().map(|value| rank(value) as f64 / 2.0).collect()
}

/// Whether enough of `values` differ for a [`trend`].
pub fn is_varied(values: &[f64]) -> bool {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.chunk_by(|a, b| a == b).map(<[f64]>::len).max().is_some_and(|most| values.len() - most >= FEWEST_UNUSUAL)
}

/// The correlation of `xs` with `ys`, and whether the slope of their line differs from 0 at this confidence. There is
/// none if hardly any of `xs` differ.
///
/// The slope's variance is the greater of the classical one and the sandwich estimate HC3. The first fails where a few
/// unusual points scatter more than the rest, and the second where they happen to agree.
pub fn trend(xs: &[f64], ys: &[f64], confidence: f64) -> Option<(f64, bool)> {
    if !is_varied(xs) {
        return None;
    }
    let count = xs.len() as f64;
    let [x_mean, y_mean] = [xs, ys].map(|values| values.iter().sum::<f64>() / count);
    let sum =
        |term: &dyn Fn(f64, f64) -> f64| xs.iter().zip(ys).map(|(x, y)| term(x - x_mean, y - y_mean)).sum::<f64>();
    let (xx, xy, yy) = (sum(&|x, _| x * x), sum(&|x, y| x * y), sum(&|_, y| y * y));
    if ys.iter().all(|y| *y == ys[0]) {
        return Some((0.0, false));
    }
    let slope = xy / xx;
    let classical = sum(&|x, y| square(y - slope * x)) / (count - 2.0) / xx;
    let sandwich = sum(&|x, y| square(x * (y - slope * x) / (1.0 - 1.0 / count - x * x / xx))) / square(xx);
    Some((xy / (xx * yy).sqrt(), slope.abs() > t_score(confidence, count - 2.0) * classical.max(sandwich).sqrt()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;
    use crate::stats::corrected;

    #[test]
    fn without_an_effect_at_most_one_run_in_twenty_names_a_property() {
        const RUNS: usize = 1500;
        let mut rng = Rng::seeded(1);
        // Maps, the games on each, the mean win rate, and how far the maps' own rates spread.
        for (maps, games, rate, spread) in
            [(12, 20, 0.5, 0.6), (40, 10, 0.9, 0.2), (200, 2, 0.5, 0.0), (200, 2, 0.96, 0.0)]
        {
            let mut names_one = || {
                let mut score = |_| {
                    let own = rate + spread * (rng.unit() - 0.5);
                    (0..games).filter(|_| rng.chance(own)).count() as f64 / games as f64
                };
                let scores: Vec<f64> = (0..maps).map(&mut score).collect();
                // From properties that every map has to those that few have.
                [1.0, 1.0, 0.6, 0.3, 0.1, 0.04].into_iter().any(|share| {
                    let values: Vec<f64> =
                        (0..maps).map(|_| if rng.chance(share) { rng.unit() } else { 0.0 }).collect();
                    trend(&ranks(&values), &scores, corrected(0.95, 6)).is_some_and(|(_, matters)| matters)
                })
            };
            let named = (0..RUNS).filter(|_| names_one()).count();
            assert!(named <= RUNS / 20, "{named} of {RUNS} on {maps} maps at {rate}");
        }
    }

    #[test]
    fn a_falling_line_is_found_and_equal_values_share_their_rank() {
        let xs: Vec<f64> = (0..20).map(f64::from).collect();
        let ys: Vec<f64> = xs.iter().map(|x| (x % 3.0) - x).collect();
        assert!(trend(&xs, &ys, 0.99).is_some_and(|(correlation, matters)| correlation < -0.98 && matters));
        assert_eq!(ranks(&[5.0, 1.0, 5.0]), [2.0, 0.5, 2.0]);
    }
}
