//! The learning curve, as `curve.csv` and a chart.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::{Result, files};
use crate::report::chart::{ChartAxis, DataSeries, LineChart, Spacing};
use crate::report::csv;
use crate::stats::Estimate;

/// One iteration: a row of `curve.csv`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Iteration {
    pub iteration: usize,
    /// The positions that the network was fitted to.
    pub samples: usize,
    /// The mean squared error of the fit.
    pub loss: f64,
    /// In the test games.
    pub win_rate: f64,
    pub ci_low: f64,
    pub ci_high: f64,
    /// In policy iteration, the new network's win rate against the best so far.
    pub match_win_rate: Option<f64>,
    pub promoted: Option<bool>,
}

impl Iteration {
    pub fn new(iteration: usize, samples: usize, loss: f64, strength: Estimate) -> Self {
        let [loss, win_rate, ci_low, ci_high] = [loss, strength.value, strength.low, strength.high].map(rounded);
        Self { iteration, samples, loss, win_rate, ci_low, ci_high, match_win_rate: None, promoted: None }
    }
}

pub fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6
}

/// `opponent` is who the test games were against.
pub fn write(curve: &[Iteration], opponent: &str, folder: &Path) -> Result<()> {
    files::write_whole(&folder.join("curve.csv"), csv::in_memory(curve))?;

    let iterations = || ChartAxis::new("Iteration", Spacing::Linear);
    let strength =
        |figures: &Iteration| Estimate { value: figures.win_rate, low: figures.ci_low, high: figures.ci_high };
    let strengths =
        DataSeries::new("Win rate", curve.iter().map(|figures| (figures.iteration as f64, strength(figures))));
    let title = format!("Strength against {opponent}");
    let mut chart = LineChart::new(&title, iterations(), ChartAxis::new("Win rate", Spacing::Percent), vec![strengths]);
    chart.note = "Test games without exploration. The band is a 95% interval.".into();
    chart.references.push((0.5, "50%".into()));
    chart.draw().write_both(&folder.join("plots/learning_curve"))?;

    let losses = DataSeries::plain("Loss", curve.iter().map(|figures| (figures.iteration as f64, figures.loss)));
    let chart = LineChart::new(
        "Error of the fit",
        iterations(),
        ChartAxis::new("Mean squared error", Spacing::Linear),
        vec![losses],
    );
    chart.draw().write_both(&folder.join("plots/loss"))
}
