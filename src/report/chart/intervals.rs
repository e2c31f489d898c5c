//! Named rows, each with an estimate and its interval for every series.

use plotters::prelude::*;

use super::axis::FittedAxis;
use super::heading::{self, Legend, Symbol};
use super::panels::{PanelGrid, reference_line};
use super::{ChartAxis, DataSeries, MARGIN, SMALL};
use crate::report::image::{Image, palette, stroke};

/// Between the series of one row.
const BAR_GAP: f64 = 9.0;

#[derive(Clone, Debug, Default)]
pub struct IntervalChart {
    pub title: String,
    pub note: String,
    pub axis: ChartAxis,
    /// Dashed vertical lines, with labels that may be empty.
    pub references: Vec<(f64, String)>,
    /// From the top.
    pub rows: Vec<String>,
    /// The first figure of each point is the index of its row.
    pub series: Vec<DataSeries>,
}

impl IntervalChart {
    /// `stretch` multiplies the height of the rows.
    pub(super) fn draw(&self, width: f64, stretch: f64) -> Image {
        let legend = Legend::of(&self.series);
        let mut image = heading::image(width, &self.title, &self.note);
        legend.draw(&mut image, true, self.references.iter().map(|(_, label)| (label.as_str(), Symbol::Dashes)));
        let row_height = BAR_GAP * self.series.len() as f64 + if self.rows.len() > 12 { 8.0 } else { 17.0 };
        let rows = FittedAxis::categories("", &self.rows).reversed();
        let grid = PanelGrid::new(
            rows,
            1,
            width - MARGIN - 14.0,
            (stretch * row_height * self.rows.len().max(1) as f64).round(),
        );
        let levels = || self.references.iter().map(|(level, _)| *level);
        let figures: Vec<f64> = self.series.iter().flat_map(DataSeries::figures).chain(levels()).collect();

        grid.draw(&mut image, self.axis.fit_round_ticks(&figures, grid.size[0], SMALL), [("", ())], |axes, ()| {
            let (x, shade) = (axes.x_range(), palette::MUTED.mix(0.07).filled());
            let stripe = |row: usize| Rectangle::new([(x.start, row as f64 - 0.5), (x.end, row as f64 + 0.5)], shade);
            axes.draw_series((0..self.rows.len()).step_by(2).map(stripe))?;
            levels().try_for_each(|value| reference_line(axes, value, false))?;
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
