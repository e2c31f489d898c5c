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
        for count in [1, 3, 40] {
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
            for (kind, image) in [("lines", lines.draw()), ("bars", bars.draw()), ("heat", heat.draw())] {
                let boxes = text_boxes(image.parsed().unwrap().root());
                assert!(boxes.len() > 3);
                for (index, text) in boxes.iter().enumerate() {
                    let [right, bottom] = image.size.map(|length| length as f32);
                    let inside =
                        text.left() >= 0.0 && text.top() >= 0.0 && text.right() <= right && text.bottom() <= bottom;
                    let overlapped = boxes[..index].iter().find(|other| other.intersect(text).is_some());
                    assert!(inside && overlapped.is_none(), "{kind} of {count}: {text:?} {overlapped:?}");
                }
            }
        }
    }
}
