//! Lines with interval bands, in one panel or several that share their axes.

use super::axis::Ruler;
use super::frame::{self, LABEL, Legend, Look, MARGIN, PANEL_TITLE, TICK, WIDTH};
use super::{Axis, Series, Spacing};
use crate::report::canvas::{Area, Canvas, Spot, palette};

const GAP: f64 = 18.0;
/// Longer series are drawn without markers.
const MOST_MARKERS: usize = 40;
const LONGEST_TURNED_LABEL: f64 = 130.0;

#[derive(Clone, Debug, Default)]
pub struct Panel {
    pub title: String,
    pub series: Vec<Series>,
}

#[derive(Clone, Debug, Default)]
pub struct LineChart {
    pub title: String,
    /// Smaller text under the title.
    pub note: String,
    pub x: Axis,
    pub y: Axis,
    /// Dashed horizontal lines, with labels that may be empty.
    pub references: Vec<(f64, String)>,
    pub panels: Vec<Panel>,
}

struct Plot<'a> {
    area: Area,
    x: &'a Ruler,
    y: &'a Ruler,
}

impl LineChart {
    /// A chart of one panel.
    pub fn new(title: &str, x: Axis, y: Axis, series: Vec<Series>) -> Self {
        Self { title: title.into(), x, y, panels: vec![Panel { title: String::new(), series }], ..Self::default() }
    }

    pub fn draw(&self) -> Canvas {
        let series = || self.panels.iter().flat_map(|panel| &panel.series);
        let legend = Legend::of(series());
        let markers = series().all(|series| series.points.len() <= MOST_MARKERS);
        let mut canvas = frame::headed(&self.title, &self.note);
        legend.draw(&mut canvas, markers);

        let (columns, height) = match self.panels.len() {
            0 | 1 => (1, 340.0),
            2 => (2, 290.0),
            4 => (2, 210.0),
            _ => (3, 200.0),
        };
        let figures = series().flat_map(Series::figures).chain(self.references.iter().map(|(level, _)| *level));
        let y = self.y.ruler(figures, (height / 32.0) as usize);
        let left = (MARGIN + 30.0 + TICK.widest(y.ticks.iter().map(|(_, label)| label))).ceil();
        let width = ((WIDTH - MARGIN - 6.0 - left + GAP) / columns as f64 - GAP).floor();
        let places: Vec<f64> = series().flat_map(|series| series.points.iter().map(|(x, _)| *x)).collect();
        let x = self.x.ruler_across(&places, width, TICK);

        let top = canvas.size[1];
        for row in self.panels.chunks(columns) {
            let row_top = canvas.size[1] + if row.iter().all(|panel| panel.title.is_empty()) { 4.0 } else { 24.0 };
            for (column, panel) in row.iter().enumerate() {
                let area = Area::new([left + column as f64 * (width + GAP), row_top], [width, height]);
                let plot = Plot { area, x: &x, y: &y };
                canvas.size[1] = area.bottom() + plot.draw_axes(&mut canvas, column == 0);
                self.draw_panel(&mut canvas, &plot, panel, &legend, markers);
            }
        }
        let bottom = canvas.size[1];
        let y_title = LABEL.fit(&self.y.title, bottom - top);
        canvas.text(&y_title, [MARGIN + 7.0, (top + bottom) / 2.0 - 6.0], LABEL.centred().turned(), palette::INK);
        let x_title = LABEL.fit(&self.x.title, WIDTH - left - MARGIN);
        canvas.text(&x_title, [(left + WIDTH - MARGIN) / 2.0, bottom + 9.0], LABEL.centred(), palette::INK);
        canvas.size[1] += 16.0 + MARGIN;
        canvas
    }

    fn draw_panel(&self, canvas: &mut Canvas, plot: &Plot<'_>, panel: &Panel, legend: &Legend<'_>, markers: bool) {
        let area = plot.area;
        canvas.text(
            &PANEL_TITLE.fit(&panel.title, area.width),
            [area.left, area.top - 11.0],
            PANEL_TITLE,
            palette::INK,
        );
        // Categories have no values between them, so they get bars side by side in place of bands.
        let categories = matches!(self.x.spacing, Spacing::Categories(_));
        let banded = |series: &Series| !categories && series.points.len() > 1;
        for series in panel.series.iter().filter(|series| banded(series)) {
            plot.draw_band(canvas, series, legend.look(series));
        }
        for (level, label) in &self.references {
            let y = plot.level(*level);
            canvas.dashed_line([area.left, y], [area.right(), y], palette::MUTED);
            let inwards = if plot.y.share(*level) > 0.5 { 11.0 } else { -11.0 };
            canvas.text(label, [area.left + 8.0, y + inwards], TICK, palette::MUTED);
        }
        let dodge = (0.6 * area.width / (plot.x.ticks.len().max(1) * legend.len().max(1)) as f64).min(12.0);
        for series in &panel.series {
            let rank = legend.index(series) as f64 - (legend.len() - 1) as f64 / 2.0;
            let (look, shift) = (legend.look(series), if categories { rank * dodge } else { 0.0 });
            let spot = |x: f64, y: f64| [plot.spot(x, y)[0] + shift, plot.level(y)];
            let drawn = || series.points.iter().filter(|(_, y)| y.value.is_finite());
            let spots: Vec<Spot> = drawn().map(|(x, y)| spot(*x, y.value)).collect();
            if banded(series) {
                canvas.line(spots.clone(), if series.strong { 2.4 } else { 1.6 }, look.colour);
            } else {
                drawn().for_each(|(x, y)| canvas.line([spot(*x, y.low), spot(*x, y.high)], 1.6, look.colour));
            }
            if markers || !banded(series) {
                spots.into_iter().for_each(|spot| look.mark(canvas, spot));
            }
        }
    }
}

impl Plot<'_> {
    fn level(&self, y: f64) -> f64 {
        self.area.bottom() - self.y.share(y) * self.area.height
    }

    fn spot(&self, x: f64, y: f64) -> Spot {
        [self.area.left + self.x.share(x) * self.area.width, self.level(y)]
    }

    /// Returns the height of the labels below.
    fn draw_axes(&self, canvas: &mut Canvas, y_labels: bool) -> f64 {
        let area = self.area;
        for (value, label) in &self.y.ticks {
            let y = self.level(*value);
            canvas.rectangle(Area::new([area.left, y - 0.5], [area.width, 1.0]), palette::RULE);
            if y_labels {
                canvas.text(label, [area.left - 7.0, y], TICK.right(), palette::INK);
            }
        }
        canvas.rectangle(Area::new([area.left - 1.0, area.top], [1.0, area.height + 1.0]), palette::MUTED);
        canvas.rectangle(Area::new([area.left, area.bottom()], [area.width, 1.0]), palette::MUTED);

        let level = self.x.has_room(area.width, TICK);
        let stride = if level { 1 } else { (self.x.ticks.len() as f64 * 1.2 * TICK.size / area.width).ceil() as usize };
        let mut height = TICK.size;
        for (value, label) in self.x.ticks.iter().step_by(stride) {
            let x = self.spot(*value, 0.0)[0];
            canvas.rectangle(Area::new([x - 0.5, area.bottom()], [1.0, 5.0]), palette::MUTED);
            if level {
                canvas.text(label, [x, area.bottom() + 15.0], TICK.centred(), palette::INK);
            } else {
                let label = TICK.fit(label, LONGEST_TURNED_LABEL);
                canvas.text(&label, [x, area.bottom() + 9.0], TICK.right().turned(), palette::INK);
                height = height.max(TICK.width(&label).ceil());
            }
        }
        height + 16.0
    }

    fn draw_band(&self, canvas: &mut Canvas, series: &Series, look: Look) {
        let bounded = || series.points.iter().filter(|(_, y)| y.width().is_finite());
        if bounded().any(|(_, y)| y.width() > 0.0) {
            let upper = bounded().map(|(x, y)| self.spot(*x, y.high));
            let lower = bounded().rev().map(|(x, y)| self.spot(*x, y.low));
            canvas.polygon(upper.chain(lower).collect(), palette::translucent(look.colour, 0.13));
        }
    }
}
