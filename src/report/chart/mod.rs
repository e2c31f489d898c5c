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

use super::image::{Font, Image};
use crate::numbers;
use crate::stats::Estimate;

const MARGIN: f64 = 8.0;
const SMALL: Font = Font::new(12.0);
const AXIS_TITLE: Font = Font::new(13.0).centred();

/// Widths in pixels.
pub const PAGE_WIDTH: f64 = 760.0;
pub const PHONE_WIDTH: f64 = 358.0;

/// Whether a chart has room for one panel only.
fn is_narrow(width: f64) -> bool {
    width < 480.0
}

#[derive(Clone, Debug, Default)]
pub struct Chart {
    pub kind: ChartKind,
    pub title: String,
    /// Smaller text under the title.
    pub note: String,
    /// What is varied.
    pub x: ChartAxis,
    /// What is measured.
    pub y: ChartAxis,
    /// Dashed lines at levels of `y`, with labels that may be empty.
    pub references: Vec<(f64, String)>,
    pub panels: Vec<Panel>,
}

#[derive(Clone, Debug, Default)]
pub enum ChartKind {
    #[default]
    Lines,
    /// The categories of `x` are rows, from the top, and `y` runs across.
    Intervals,
    /// The categories of `x` are columns, those of this axis are rows, from the bottom, and `y` is the colour.
    Heat(ChartAxis),
}

#[derive(Clone, Debug, Default)]
pub struct Panel {
    pub title: String,
    pub series: Vec<DataSeries>,
    /// Of a heat map: column, row, figure, and the figure as it is written in the cell.
    pub cells: Vec<(usize, usize, f64, String)>,
}

impl Chart {
    /// Lines in one panel.
    pub fn new(title: &str, x: ChartAxis, y: ChartAxis, series: Vec<DataSeries>) -> Self {
        Self { title: title.into(), x, y, panels: vec![Panel { series, ..Panel::default() }], ..Self::default() }
    }

    /// The layout follows the size, and text keeps its own. The height is by default what the content needs.
    pub fn draw(&self, width: f64, height: Option<f64>) -> Image {
        const LEAST_STRETCH: f64 = 0.3;
        // `stretch` multiplies the height of the panels.
        let stretched = |stretch: f64| {
            let mut image = heading::image(width, &self.title, &self.note);
            match &self.kind {
                ChartKind::Lines => lines::draw(self, &mut image, stretch),
                ChartKind::Intervals => intervals::draw(self, &mut image, stretch),
                ChartKind::Heat(rows) => heat::draw(self, rows, &mut image, stretch),
            }
            image
        };
        let natural = stretched(1.0);
        let Some(height) = height else { return natural };
        // Only the panels stretch, so the height is linear in that.
        let panels = stretched(2.0).size[1] - natural.size[1];
        let mut image = stretched((1.0 + (height - natural.size[1]) / panels.max(1.0)).max(LEAST_STRETCH));
        image.size[1] = if image.size[1] > height + 2.0 { image.size[1] } else { height };
        image
    }

    /// Whether it says nothing: it shows one figure over and over, with no named line to hold it against.
    pub fn is_flat(&self) -> bool {
        let points = self.series().flat_map(|series| &series.points).map(|(_, y)| y.value);
        let cells = self.panels.iter().flat_map(|panel| &panel.cells).map(|cell| cell.2);
        let values: Vec<f64> = points.chain(cells).collect();
        let is_alike = |value: &f64| (value - values[0]).abs() <= 1e-12 * value.abs();
        values.len() != 1 && values.iter().all(is_alike) && self.references.iter().all(|(_, label)| label.is_empty())
    }

    /// For the legend, since data could run through a label inside the axes. Among several lines, each says where it lies.
    fn reference_labels(&self) -> Vec<String> {
        let labels = self.references.iter().filter(|(_, label)| !label.is_empty()).map(|(level, label)| {
            let level =
                if self.y.spacing == Spacing::Percent { numbers::percent(*level) } else { numbers::brief(*level, 3) };
            let is_plain = self.references.len() == 1 || label.ends_with(&format!(" {level}"));
            if is_plain { label.clone() } else { format!("{label} (at {})", level.replace('-', "−")) }
        });
        labels.collect()
    }

    fn series(&self) -> impl Iterator<Item = &DataSeries> {
        self.panels.iter().flat_map(|panel| &panel.series)
    }

    /// Every figure that `y` should reach.
    fn figures(&self) -> Vec<f64> {
        let points = self.series().flat_map(|series| &series.points).flat_map(|(_, y)| [y.value, y.low, y.high]);
        let callouts = self.series().flat_map(|series| &series.callouts).flat_map(|at| [at.y.low, at.y.high]);
        points.chain(callouts).chain(self.references.iter().map(|(level, _)| *level)).collect()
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
            let series =
                |line| DataSeries::plain(&long(line), (0..count).map(|at| (at as f64, 1e5 * (at + line) as f64)));
            let (title, note, series) = (long(0), long(1), Vec::from_iter((0..3).map(series)));
            let x = ChartAxis::new(&title, Spacing::Categories((0..count).map(long).collect()));
            let y = ChartAxis::new(&title, Spacing::Linear);
            let panel = Panel { title: long(2), series, cells: vec![(0, 0, 1.0, "1.0".into())] };
            let chart = Chart { title, note, x: x.clone(), y, ..Chart::default() };
            for (kind, panels) in [(ChartKind::Lines, 5), (ChartKind::Intervals, 1), (ChartKind::Heat(x), 2)] {
                let chart = Chart { kind, panels: vec![panel.clone(); panels], ..chart.clone() };
                let image = chart.draw(width, None);
                let boxes = text_boxes(image.parsed().unwrap().root());
                assert!(boxes.len() > 3);
                for (index, text) in boxes.iter().enumerate() {
                    let [right, bottom] = image.size.map(|length| length as f32);
                    let inside =
                        text.left() >= 0.0 && text.top() >= 0.0 && text.right() <= right && text.bottom() <= bottom;
                    let overlapped = boxes[..index].iter().find(|other| other.intersect(text).is_some());
                    assert!(inside && overlapped.is_none(), "{panels} of {count} in {width}: {text:?} {overlapped:?}");
                }
            }
        }
    }
}
