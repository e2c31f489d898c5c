//! Lines with interval bands, in one panel or several that share their axes.

use plotters::prelude::*;

use super::heading::{self, Legend};
use super::panels::{Axes, PanelGrid, reference_line};
use super::{ChartAxis, DataSeries, MARGIN, SMALL, Spacing, WIDTH};
use crate::report::image::{Drawn, Image, palette, stroke, units_xy};

/// Longer series are drawn without markers.
const MOST_MARKERS: usize = 40;

#[derive(Clone, Debug, Default)]
pub struct Panel {
    pub title: String,
    pub series: Vec<DataSeries>,
}

#[derive(Clone, Debug, Default)]
pub struct LineChart {
    pub title: String,
    /// Smaller text under the title.
    pub note: String,
    pub x: ChartAxis,
    pub y: ChartAxis,
    /// Dashed horizontal lines, with labels that may be empty.
    pub references: Vec<(f64, String)>,
    pub panels: Vec<Panel>,
}

impl LineChart {
    /// A chart of one panel.
    pub fn new(title: &str, x: ChartAxis, y: ChartAxis, series: Vec<DataSeries>) -> Self {
        Self { title: title.into(), x, y, panels: vec![Panel { title: String::new(), series }], ..Self::default() }
    }

    pub fn draw(&self) -> Image {
        let series = || self.panels.iter().flat_map(|panel| &panel.series);
        let legend = Legend::of(series());
        let markers = series().all(|series| series.points.len() <= MOST_MARKERS);
        let mut image = heading::image(WIDTH, &self.title, &self.note);
        legend.draw(&mut image, markers);

        let (columns, height) = match self.panels.len() {
            0 | 1 => (1, 340.0),
            2 => (2, 290.0),
            4 => (2, 210.0),
            _ => (3, 200.0),
        };
        let figures = series().flat_map(DataSeries::figures).chain(self.references.iter().map(|(level, _)| *level));
        let y = self.y.fit(figures, (height / 32.0) as usize);
        let grid = PanelGrid::new(y, columns, image.size[0] - MARGIN - 6.0, height);
        let places: Vec<f64> = series().flat_map(|series| series.points.iter().map(|(x, _)| *x)).collect();
        let x = self.x.fit_across(&places, grid.size[0], SMALL);
        // Categories have no values between them, so they get bars side by side in place of lines and bands.
        let bar_gap = if x.categorical {
            (0.6 / legend.len() as f64).min(12.0 * x.ticks.len() as f64 / grid.size[0])
        } else {
            0.0
        };
        let is_line =
            |series: &DataSeries| !matches!(self.x.spacing, Spacing::Categories(_)) && series.points.len() > 1;

        let panels = self.panels.iter().map(|panel| (panel.title.as_str(), &panel.series));
        grid.draw(&mut image, x, panels, |axes, all| {
            for series in all.iter().filter(|series| is_line(series)) {
                let bounded = || series.points.iter().filter(|(_, y)| y.width().is_finite());
                let outline = bounded().map(|(x, y)| (*x, y.high)).chain(bounded().rev().map(|(x, y)| (*x, y.low)));
                let band = Polygon::new(outline.collect::<Vec<_>>(), legend.style(series).colour.mix(0.13));
                axes.draw_series(bounded().any(|(_, y)| y.width() > 0.0).then_some(band))?;
            }
            self.draw_references(axes)?;
            for series in *all {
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
        image
    }

    fn draw_references(&self, axes: &mut Axes<'_, '_>) -> Drawn {
        for (level, label) in &self.references {
            reference_line(axes, *level, true)?;
            let inwards = if axes.as_coord_spec().y_spec().share(*level) > 0.5 { 12.0 } else { -10.0 };
            let text = Text::new(label.clone(), units_xy([8.0, inwards]), SMALL.style(palette::MUTED));
            axes.draw_series((!label.is_empty()).then_some(EmptyElement::at((axes.x_range().start, *level)) + text))?;
        }
        Ok(())
    }
}
