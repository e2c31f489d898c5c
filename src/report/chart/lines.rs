//! Lines with interval bands, in one panel or several that share their axes.

use plotters::prelude::*;

use super::heading::{Legend, Symbol};
use super::panels::{PanelGrid, reference_line};
use super::{Chart, DataSeries, MARGIN, SMALL, is_narrow};
use crate::Sort;
use crate::report::image::{Image, stroke};

/// Longer series are drawn without markers.
const MOST_MARKERS: usize = 40;
const CALLOUT_ROOM: f64 = 24.0;

pub fn draw(chart: &Chart, image: &mut Image, stretch: f64) {
    let references = chart.reference_labels();
    let (width, legend) = (image.size[0], Legend::of(chart.series()));
    let markers = chart.series().all(|series| series.points.len() <= MOST_MARKERS);
    let callouts = || chart.series().flat_map(|series| &series.callouts);
    let mut named: Vec<_> = callouts().map(|callout| (callout.shape, callout.name.as_str())).collect();
    named.order_by_key(|(shape, _)| *shape as u8);
    let named = named.into_iter().map(|(shape, name)| (name, Symbol::Callout(shape)));
    legend.draw(image, markers, named.chain(references.iter().map(|label| (label.as_str(), Symbol::Dashes))).collect());

    let (columns, height) = match chart.panels.len() {
        0 | 1 => (1, (0.56 * width).min(320.0)),
        _ if is_narrow(width) => (1, 130.0),
        2 => (2, 0.36 * width),
        count if count == 4 || width < 640.0 => (2, 0.27 * width),
        _ => (3, 0.26 * width),
    };
    let height = (stretch * height).round();
    let mut figures = chart.figures();
    let ticks = ((height / 30.0) as usize).max(3);
    // A callout's text needs room on its outer side.
    let tight = chart.y.fit(&figures, ticks);
    let (range, share) = (tight.range(), CALLOUT_ROOM / height);
    figures.extend(callouts().filter(|callout| !callout.text.is_empty()).map(|callout| {
        callout.y.value + ((range.end - range.start) * share).copysign(tight.share(callout.y.value) - 0.5)
    }));
    let y = chart.y.fit(&figures, ticks);
    let grid = PanelGrid::new(y.clone(), columns, width - MARGIN - 10.0, height);
    let places: Vec<f64> = chart.series().flat_map(|series| series.points.iter().map(|(x, _)| *x)).collect();
    let x = chart.x.fit_across(&places, grid.size[0], SMALL);
    // Categories have no values between them, so they get bars side by side in place of lines and bands.
    let bar_gap =
        if x.categorical { (0.6 / legend.len() as f64).min(12.0 * x.ticks.len() as f64 / grid.size[0]) } else { 0.0 };
    let is_line = |series: &DataSeries| !x.categorical && series.points.len() > 1;

    let areas = grid.draw(image, x.clone(), &chart.panels, |axes, panel| {
        for series in panel.series.iter().filter(|series| is_line(series)) {
            let bounded = || series.points.iter().filter(|(_, y)| y.width().is_finite());
            let outline = bounded().map(|(x, y)| (*x, y.high)).chain(bounded().rev().map(|(x, y)| (*x, y.low)));
            let band = Polygon::new(outline.collect::<Vec<_>>(), legend.style(series).colour.mix(0.13));
            axes.draw_series(bounded().any(|(_, y)| y.width() > 0.0).then_some(band))?;
        }
        chart.references.iter().try_for_each(|(level, _)| reference_line(axes, *level, true))?;
        for series in &panel.series {
            let (style, shift) = (legend.style(series), bar_gap * legend.offset(series));
            let points = || series.points.iter().filter(|(_, y)| y.value.is_finite()).map(|(x, y)| (x + shift, y));
            let pen = stroke(style.colour, if series.strong { 2.4 } else { 1.6 });
            if is_line(series) {
                axes.draw_series(LineSeries::new(points().map(|(x, y)| (x, y.value)), pen))?;
            } else {
                axes.draw_series(points().map(|(x, y)| PathElement::new([(x, y.low), (x, y.high)], pen)))?;
            }
            if markers || !is_line(series) {
                axes.draw_series(points().map(|(x, y)| EmptyElement::at((x, y.value)) + style.marker()))?;
            }
        }
        Ok(())
    });
    for (area, panel) in areas.into_iter().zip(&chart.panels) {
        for series in &panel.series {
            let shift = bar_gap * legend.offset(series);
            let place = |across, up| {
                [area.left + x.share(across + shift) * area.width, area.bottom() - y.share(up) * area.height]
            };
            series.callouts.iter().for_each(|callout| callout.draw(image, place, area));
        }
    }
}
