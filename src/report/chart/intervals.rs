//! Named rows, each with an estimate and its interval for every series.

use super::frame::{self, LABEL, Legend, MARGIN, TICK, WIDTH};
use super::{Axis, Series};
use crate::report::canvas::{Area, Canvas, palette};

const LONGEST_NAME: f64 = 340.0;
/// Between the series of one row.
const PITCH: f64 = 9.0;

#[derive(Clone, Debug, Default)]
pub struct IntervalChart {
    pub title: String,
    pub note: String,
    pub axis: Axis,
    /// A dashed vertical line.
    pub reference: Option<f64>,
    /// From the top.
    pub rows: Vec<String>,
    /// The first figure of each point is the index of its row.
    pub series: Vec<Series>,
}

impl IntervalChart {
    pub fn draw(&self) -> Canvas {
        let legend = Legend::of(&self.series);
        let mut canvas = frame::headed(&self.title, &self.note);
        legend.draw(&mut canvas, true);
        let names: Vec<String> = self.rows.iter().map(|name| TICK.fit(name, LONGEST_NAME)).collect();
        let left = (MARGIN + TICK.widest(&names) + 10.0).ceil();
        let row_height = PITCH * self.series.len() as f64 + if self.rows.len() > 12 { 8.0 } else { 17.0 };
        let size = [WIDTH - MARGIN - 16.0 - left, row_height * self.rows.len() as f64];
        let area = Area::new([left, canvas.size[1]], size);
        let figures: Vec<f64> = self.series.iter().flat_map(Series::figures).chain(self.reference).collect();
        let ruler = self.axis.round_ruler_across(&figures, area.width, TICK);
        let x = |value: f64| area.left + ruler.share(value) * area.width;
        let y = |row: f64| area.top + (row + 0.5) * row_height;

        for (row, name) in names.iter().enumerate() {
            let middle = y(row as f64);
            if row % 2 == 0 {
                let stripe = Area::new([area.left, middle - row_height / 2.0], [area.width, row_height]);
                canvas.rectangle(stripe, palette::FLOOR);
            }
            canvas.text(name, [area.left - 10.0, middle], TICK.right(), palette::INK);
        }
        for (value, label) in &ruler.ticks {
            canvas.rectangle(Area::new([x(*value) - 0.5, area.top], [1.0, area.height]), palette::RULE);
            canvas.rectangle(Area::new([x(*value) - 0.5, area.bottom()], [1.0, 5.0]), palette::MUTED);
            canvas.text(label, [x(*value), area.bottom() + 15.0], TICK.centred(), palette::INK);
        }
        canvas.rectangle(Area::new([area.left, area.bottom()], [area.width, 1.0]), palette::MUTED);
        if let Some(reference) = self.reference {
            canvas.dashed_line([x(reference), area.top], [x(reference), area.bottom()], palette::MUTED);
        }
        for (index, series) in self.series.iter().enumerate() {
            let (look, shift) = (legend.look(series), PITCH * (index as f64 - (self.series.len() - 1) as f64 / 2.0));
            for (row, estimate) in &series.points {
                let level = y(*row) + shift;
                canvas.line([[x(estimate.low), level], [x(estimate.high), level]], 1.6, look.colour);
                look.mark(&mut canvas, [x(estimate.value), level]);
            }
        }
        let title = LABEL.fit(&self.axis.title, area.width);
        canvas.text(&title, [area.centre()[0], area.bottom() + 37.0], LABEL.centred(), palette::INK);
        canvas.size[1] = area.bottom() + 44.0 + MARGIN;
        canvas
    }
}
