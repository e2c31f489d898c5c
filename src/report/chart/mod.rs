//! Charts that know nothing of experiments: lines with bands, heat maps and rows of intervals.

mod axis;
mod callout;
mod heading;
mod heat;
mod intervals;
mod lines;
mod panels;

pub use axis::{ChartAxis, Spacing};
pub use callout::{Callout, CalloutShape};
pub use heat::{HeatMap, HeatPanel};
pub use intervals::IntervalChart;
pub use lines::{LineChart, Panel};

use super::image::{Font, Image};
use crate::stats::Estimate;

const MARGIN: f64 = 8.0;
const SMALL: Font = Font::new(12.0);
const AXIS_TITLE: Font = Font::new(13.0).centred();

/// In pixels. The layout follows the size, and text keeps its own.
#[derive(Clone, Copy, Debug)]
pub struct ChartSize {
    pub width: f64,
    /// By default, what the content needs.
    pub height: Option<f64>,
}

impl ChartSize {
    pub const PAGE: Self = Self { width: 760.0, height: None };
    pub const PHONE: Self = Self { width: 358.0, height: None };
}

/// Whether a chart has room for one panel only.
fn is_narrow(width: f64) -> bool {
    width < 480.0
}

#[derive(Clone, Debug)]
pub enum Chart {
    Lines(LineChart),
    Intervals(IntervalChart),
    Heat(HeatMap),
}

impl Chart {
    pub fn draw(&self, ChartSize { width, height }: ChartSize) -> Image {
        const LEAST_STRETCH: f64 = 0.3;
        let stretched = |stretch: f64| match self {
            Self::Lines(chart) => chart.draw(width, stretch),
            Self::Intervals(chart) => chart.draw(width, stretch),
            Self::Heat(chart) => chart.draw(width, stretch),
        };
        let natural = stretched(1.0);
        let Some(height) = height else { return natural };
        // Only the panels stretch, so the height is linear in that.
        let panels = stretched(2.0).size[1] - natural.size[1];
        let mut image = stretched((1.0 + (height - natural.size[1]) / panels.max(1.0)).max(LEAST_STRETCH));
        image.size[1] = if image.size[1] > height + 2.0 { image.size[1] } else { height };
        image
    }

    /// Its title and its note.
    pub fn heading(&mut self) -> (&mut String, &mut String) {
        match self {
            Self::Lines(LineChart { title, note, .. })
            | Self::Intervals(IntervalChart { title, note, .. })
            | Self::Heat(HeatMap { title, note, .. }) => (title, note),
        }
    }

    /// Whether it says nothing: it shows one figure over and over, with no named line to hold it against.
    pub fn is_flat(&self) -> bool {
        let values = |series: &DataSeries| series.points.iter().map(|(_, y)| y.value).collect::<Vec<_>>();
        let (values, references): (Vec<f64>, &[_]) = match self {
            Self::Lines(chart) => {
                (chart.panels.iter().flat_map(|panel| &panel.series).flat_map(values).collect(), &chart.references)
            }
            Self::Intervals(chart) => (chart.series.iter().flat_map(values).collect(), &chart.references),
            Self::Heat(chart) => (chart.panels.iter().flat_map(|panel| &panel.cells).map(|cell| cell.2).collect(), &[]),
        };
        let is_alike = |value: &f64| (value - values[0]).abs() <= 1e-12 * value.abs();
        values.len() != 1 && values.iter().all(is_alike) && references.iter().all(|(_, label)| label.is_empty())
    }
}

impl From<LineChart> for Chart {
    fn from(chart: LineChart) -> Self {
        Self::Lines(chart)
    }
}

impl From<IntervalChart> for Chart {
    fn from(chart: IntervalChart) -> Self {
        Self::Intervals(chart)
    }
}

impl From<HeatMap> for Chart {
    fn from(chart: HeatMap) -> Self {
        Self::Heat(chart)
    }
}

#[derive(Clone, Debug, Default)]
pub struct DataSeries {
    /// For the legend; series of one name look alike in every panel.
    pub name: String,
    /// An estimate of some width gets a band or a bar.
    pub points: Vec<(f64, Estimate)>,
    /// Drawn black and thick, for a total.
    pub strong: bool,
    pub callouts: Vec<Callout>,
}

impl DataSeries {
    pub fn new(name: &str, points: impl IntoIterator<Item = (f64, Estimate)>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), ..Self::default() }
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

#[cfg(test)]
mod tests {
    use resvg::usvg::{Group, Node, Rect};

    use super::*;

    fn text_boxes(group: &Group) -> Vec<Rect> {
        let boxes = group.children().iter().flat_map(|node| match node {
            Node::Group(inner) => text_boxes(inner),
            Node::Text(text) => vec![text.abs_bounding_box()],
            _ => Vec::new(),
        });
        boxes.collect()
    }

    #[test]
    fn long_and_many_labels_neither_overlap_nor_leave_the_image() {
        let long = |index: usize| format!("{} {index}", "a_very_long_Name".repeat(9));
        for (count, width) in [(1, 760.0), (3, 760.0), (40, 760.0), (3, 307.0), (40, 307.0)] {
            let names: Vec<String> = (0..count).map(long).collect();
            let series =
                |line| DataSeries::plain(&long(line), (0..count).map(|at| (at as f64, 1e5 * (at + line) as f64)));
            let (title, note, series) = (long(0), long(1), Vec::from_iter((0..3).map(series)));
            let [x, y] =
                [Spacing::Categories(names.clone()), Spacing::Linear].map(|spacing| ChartAxis::new(&title, spacing));
            let panels = vec![Panel { title: long(2), series: series.clone() }; 5];
            let lines = LineChart { title, note, x, y: y.clone(), panels, ..LineChart::default() };
            let bars = IntervalChart { axis: y.clone(), rows: names.clone(), series, ..IntervalChart::default() };
            let heat = HeatMap {
                x_title: long(0),
                y_title: long(1),
                columns: names.clone(),
                rows: names,
                colour: y,
                panels: vec![HeatPanel { title: long(2), cells: vec![(0, 0, 1.0, "1.0".into())] }; 2],
                ..HeatMap::default()
            };
            for (kind, chart) in [("lines", Chart::from(lines)), ("bars", bars.into()), ("heat", heat.into())] {
                let image = chart.draw(ChartSize { width, height: None });
                let boxes = text_boxes(image.parsed().unwrap().root());
                assert!(boxes.len() > 3);
                for (index, text) in boxes.iter().enumerate() {
                    let [right, bottom] = image.size.map(|length| length as f32);
                    let inside =
                        text.left() >= 0.0 && text.top() >= 0.0 && text.right() <= right && text.bottom() <= bottom;
                    let overlapped = boxes[..index].iter().find(|other| other.intersect(text).is_some());
                    assert!(inside && overlapped.is_none(), "{kind} of {count} in {width}: {text:?} {overlapped:?}");
                }
            }
        }
    }
}
