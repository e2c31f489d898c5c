//! Named rows, each with an estimate and its interval for every series.

use plotters::prelude::*;

use super::axis::FittedAxis;
use super::heading::{self, Legend};
use super::panels::{PanelGrid, reference_line};
use super::{ChartAxis, DataSeries, MARGIN, SMALL, WIDTH};
use crate::report::image::{Image, palette, stroke};

/// Between the series of one row.
const BAR_GAP: f64 = 9.0;

#[derive(Clone, Debug, Default)]
pub struct IntervalChart {
    pub title: String,
    pub note: String,
    pub axis: ChartAxis,
    /// A dashed vertical line.
    pub reference: Option<f64>,
    /// From the top.
    pub rows: Vec<String>,
    /// The first figure of each point is the index of its row.
    pub series: Vec<DataSeries>,
}

impl IntervalChart {
    pub fn draw(&self) -> Image {
        let legend = Legend::of(&self.series);
        let mut image = heading::image(WIDTH, &self.title, &self.note);
        legend.draw(&mut image, true);
        let row_height = BAR_GAP * self.series.len() as f64 + if self.rows.len() > 12 { 8.0 } else { 17.0 };
        let rows = FittedAxis::categories("", &self.rows).reversed();
        let grid = PanelGrid::new(rows, 1, image.size[0] - 2.0 * MARGIN, row_height * self.rows.len().max(1) as f64);
        let figures: Vec<f64> = self.series.iter().flat_map(DataSeries::figures).chain(self.reference).collect();

        grid.draw(&mut image, self.axis.fit_round_ticks(&figures, grid.size[0], SMALL), [("", ())], |axes, ()| {
            let (x, shade) = (axes.x_range(), palette::MUTED.mix(0.07).filled());
            let stripe = |row: usize| Rectangle::new([(x.start, row as f64 - 0.5), (x.end, row as f64 + 0.5)], shade);
            axes.draw_series((0..self.rows.len()).step_by(2).map(stripe))?;
            self.reference.map_or(Ok(()), |value| reference_line(axes, value, false))?;
            for series in &self.series {
                let (style, shift) = (legend.style(series), legend.offset(series) * BAR_GAP / row_height);
                let (points, pen) =
                    (|| series.points.iter().map(|(row, x)| (x, row + shift)), stroke(style.colour, 1.6));
                axes.draw_series(points().map(|(x, y)| PathElement::new([(x.low, y), (x.high, y)], pen)))?;
                axes.draw_series(points().map(|(x, y)| EmptyElement::at((x.value, y)) + style.marker()))?;
            }
            Ok(())
        });
        image
    }
}
