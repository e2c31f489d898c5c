//! The learning curve, as `curve.csv` and a chart.

use serde::{Deserialize, Serialize};

use crate::report::chart::{Callout, CalloutShape, Chart, ChartAxis, DataSeries, PAGE_WIDTH, Spacing};
use crate::report::csv;
use crate::stats::Estimate;
use crate::{Outputs, Result};

/// One iteration of a training: a row of `curve.csv`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Iteration {
    /// Its number.
    pub iteration: usize,
    /// The positions that the network was fitted to.
    pub samples: usize,
    /// The mean squared error of the fit.
    pub loss: f64,
    /// In the test games.
    pub win_rate: f64,
    /// The lower end of its 95% interval.
    pub ci_low: f64,
    /// The upper end.
    pub ci_high: f64,
    /// In policy iteration, the new network's win rate against the best so far.
    pub match_win_rate: Option<f64>,
    /// Whether that made it the best.
    pub promoted: Option<bool>,
}

impl Iteration {
    pub(super) fn new(iteration: usize, samples: usize, loss: f64, strength: Estimate) -> Self {
        let [loss, win_rate, ci_low, ci_high] = [loss, strength.value, strength.low, strength.high].map(rounded);
        Self { iteration, samples, loss, win_rate, ci_low, ci_high, match_win_rate: None, promoted: None }
    }
}

pub fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6
}

/// `opponent` is who the test games were against.
pub fn write(curve: &[Iteration], opponent: &str, outputs: &Outputs<'_>) -> Result<()> {
    outputs.write("curve.csv", csv::in_memory(curve))?;

    let iterations = || ChartAxis::new("Iteration", Spacing::Linear);
    let strength =
        |figures: &Iteration| Estimate { value: figures.win_rate, low: figures.ci_low, high: figures.ci_high };
    let mut strengths = DataSeries::new("", curve.iter().map(|figures| (figures.iteration as f64, strength(figures))));
    // The test games are the best network's, or those of the starting evaluation until there is one.
    let first = curve.iter().position(|figures| figures.promoted != Some(false)).unwrap_or(curve.len());
    let passed_over = curve.iter().enumerate().filter(|(_, figures)| figures.promoted == Some(false));
    strengths.callouts.extend(passed_over.map(|(index, figures)| {
        let (shape, name) = if index < first {
            (CalloutShape::Square, "No network promoted yet: the starting evaluation played")
        } else {
            (CalloutShape::Ring, "Not promoted: an earlier network played")
        };
        Callout { shape, name: name.into(), x: figures.iteration as f64, y: strength(figures), text: String::new() }
    }));
    let title = format!("Strength against {opponent}");
    let mut chart = Chart::new(&title, iterations(), ChartAxis::new("Win rate", Spacing::Percent), vec![strengths]);
    chart.note = "Test games without exploration. The band is a 95% interval.".into();
    chart.references.push((0.5, String::new()));
    chart.draw(PAGE_WIDTH, None).write_both(outputs, "plots/learning_curve")?;

    let losses = DataSeries::plain("Loss", curve.iter().map(|figures| (figures.iteration as f64, figures.loss)));
    let chart = Chart::new(
        "Error of the fit",
        iterations(),
        ChartAxis::new("Mean squared error", Spacing::Linear),
        vec![losses],
    );
    chart.draw(PAGE_WIDTH, None).write_both(outputs, "plots/loss")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn iterations_whose_network_did_not_play_the_test_games_are_marked() {
        for (promotions, expected) in
            [([false, true, true], [true, false]), ([true, false, true], [false, true]), ([true; 3], [false; 2])]
        {
            let folder = tempfile::tempdir().unwrap();
            let iteration = |(at, promoted)| Iteration {
                promoted: Some(promoted),
                ..Iteration::new(at, 1, 0.1, Estimate::exact(0.4))
            };
            write(
                &(1..).zip(promotions).map(iteration).collect::<Vec<_>>(),
                "ta2",
                &Outputs::new(folder.path(), &drop),
            )
            .unwrap();
            let chart = std::fs::read_to_string(folder.path().join("plots/learning_curve.svg")).unwrap();
            assert_eq!(["starting evaluation", "earlier network"].map(|mark| chart.contains(mark)), expected);
        }
    }
}
