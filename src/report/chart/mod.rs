//! Charts that know nothing of experiments: lines with bands, heat maps and rows of intervals.

mod axis;
mod frame;
mod heat;
mod intervals;
mod lines;

pub use axis::{Axis, Spacing};
pub use heat::{HeatMap, HeatPanel};
pub use intervals::IntervalChart;
pub use lines::{LineChart, Panel};

use crate::stats::Estimate;

#[derive(Clone, Debug, Default)]
pub struct Series {
    /// For the legend; series of one name look alike in every panel.
    pub name: String,
    /// An estimate of some width gets a band or a bar.
    pub points: Vec<(f64, Estimate)>,
    /// Drawn black and on top, as a total is.
    pub strong: bool,
}

impl Series {
    pub fn new(name: &str, points: impl IntoIterator<Item = (f64, Estimate)>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), strong: false }
    }

    /// A line without a band.
    pub fn plain(name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(name, points.into_iter().map(|(x, y)| (x, Estimate::exact(y))))
    }

    /// Every figure that the axis of the estimates should reach.
    fn figures(&self) -> impl Iterator<Item = f64> {
        self.points.iter().flat_map(|(_, estimate)| [estimate.value, estimate.low, estimate.high])
    }
}
