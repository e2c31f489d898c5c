//! Named rows, each with an estimate and its interval for every series.

use plotters::prelude::*;

use super::heading::{Legend, Symbol};
use super::panels::{PanelGrid, reference_line};
use super::{Chart, MARGIN, SMALL};
use crate::report::image::{Image, palette, stroke};

/// Between the series of one row.
const BAR_GAP: f64 = 9.0;

pub fn draw(chart: &Chart, image: &mut Image, stretch: f64) {
    let references = chart.reference_labels();
    let (legend, rows) = (Legend::of(chart.series()), chart.x.names().len());
    legend.draw(image, true, references.iter().map(|label| (label.as_str(), Symbol::Dashes)).collect());
    let row_height = BAR_GAP * chart.series().count() as f64 + if rows > 12 { 8.0 } else { 17.0 };
    let height = (stretch * row_height * rows.max(1) as f64).round();
    let grid = PanelGrid::new(chart.x.fit(&[], 0).reversed(), 1, image.size[0] - MARGIN - 14.0, height);

    grid.draw(image, chart.y.fit_round_ticks(&chart.figures(), grid.size[0], SMALL), &chart.panels, |axes, panel| {
        let (x, shade) = (axes.x_range(), palette::MUTED.mix(0.07).filled());
        let stripe = |row: usize| Rectangle::new([(x.start, row as f64 - 0.5), (x.end, row as f64 + 0.5)], shade);
        axes.draw_series((0..rows).step_by(2).map(stripe))?;
        chart.references.iter().try_for_each(|(level, _)| reference_line(axes, *level, false))?;
        for series in &panel.series {
            let (style, shift) = (legend.style(series), legend.offset(series) * BAR_GAP / row_height);
            let (points, pen) = (|| series.points.iter().map(|(row, x)| (x, row + shift)), stroke(style.colour, 1.6));
            axes.draw_series(points().map(|(x, y)| PathElement::new([(x.low, y), (x.high, y)], pen)))?;
            axes.draw_series(points().map(|(x, y)| EmptyElement::at((x.value, y)) + style.marker()))?;
        }
        Ok(())
    });
}
