//! Charts that know nothing of experiments: lines with bands, heat maps and rows of intervals.

mod axis;
mod heading;
mod heat;
mod intervals;
mod lines;
mod panels;

pub use axis::{ChartAxis, Spacing};
pub use heat::{HeatMap, HeatPanel};
pub use intervals::IntervalChart;
pub use lines::{LineChart, Panel};

use super::image::Font;
use crate::stats::Estimate;

/// A page's text is about this wide. The layout follows the image's width, and text keeps its size.
const WIDTH: f64 = 760.0;
const MARGIN: f64 = 16.0;
const SMALL: Font = Font::new(12.0);
const AXIS_TITLE: Font = Font::new(13.0).centred();

#[derive(Clone, Debug, Default)]
pub struct DataSeries {
    /// For the legend; series of one name look alike in every panel.
    pub name: String,
    /// An estimate of some width gets a band or a bar.
    pub points: Vec<(f64, Estimate)>,
    /// Drawn black and thick, for a total.
    pub strong: bool,
}

impl DataSeries {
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
