//! Rows of panels that share their axes: where each goes, and its axes, mesh and labels.

use plotters::prelude::*;

use super::axis::FittedAxis;
use super::{AXIS_TITLE, MARGIN, Panel, SMALL};
use crate::report::image::{Area, Drawn, Font, Image, Xy, palette, stroke, units, units_xy};

pub const GAP: f64 = 18.0;
const TICK_LENGTH: f64 = 4.0;
const MOST_LABEL_LINES: usize = 4;
const LABEL_LINE: f64 = 14.0;
const LONGEST_TURNED_LABEL: f64 = 130.0;
const PANEL_TITLE: Font = Font::new(12.5).bold();

/// One panel, for series to be drawn on.
pub type Axes<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<FittedAxis, FittedAxis>>;

pub struct PanelGrid {
    y: FittedAxis,
    columns: usize,
    left: f64,
    /// Of one panel, inside its axes.
    pub size: Xy,
}

impl PanelGrid {
    /// Panels of `height`, with `columns` of them in a row that ends at `right`.
    pub fn new(mut y: FittedAxis, columns: usize, right: f64, height: f64) -> Self {
        let (title_room, label_share) = if y.title.is_empty() { (10.0, 0.47) } else { (30.0, 0.22) };
        let left = MARGIN + title_room + y.stack_labels(height, label_share * right, SMALL);
        Self { y, columns, left, size: [((right - left + GAP) / columns as f64 - GAP).floor(), height] }
    }

    /// Adds `panels` to the bottom of the image, and has `fill` draw the data of each.
    /// Returns where each lies.
    pub fn draw(
        &self,
        image: &mut Image,
        mut x: FittedAxis,
        panels: &[Panel],
        fill: impl Fn(&mut Axes<'_, '_>, &Panel) -> Drawn,
    ) -> Vec<Area> {
        let mut areas = Vec::new();
        let ([width, height], top) = (self.size, image.size[1]);
        // Labels that are too long are wrapped if their words allow it, and else turned.
        let (is_plain, slot) = (x.has_room(width, SMALL), width / x.ticks.len().max(1) as f64 - 8.0);
        let lines = x.ticks.iter().map(|(_, label)| SMALL.wrap(label, slot).len()).max().unwrap_or(1);
        let words_fit =
            x.ticks.iter().flat_map(|(_, label)| label.split_whitespace()).all(|word| SMALL.width(word) <= slot);
        let turned = !(is_plain || (words_fit && lines <= MOST_LABEL_LINES));
        let label_height = match (is_plain, turned) {
            (true, _) => SMALL.size,
            (_, true) => x.stack_labels(width, LONGEST_TURNED_LABEL, SMALL),
            _ => LABEL_LINE * lines as f64,
        };
        for row in panels.chunks(self.columns) {
            let row_top = image.size[1] + if row.iter().all(|panel| panel.title.is_empty()) { 4.0 } else { 24.0 };
            for (column, panel) in row.iter().enumerate() {
                let area = Area::new([self.left + column as f64 * (width + GAP), row_top], self.size);
                areas.push(area);
                let title = PANEL_TITLE.fit(&panel.title, width);
                image.text(&title, [area.left, area.top - 11.0], PANEL_TITLE, palette::INK);
                image.plot(|surface| {
                    let corner = units_xy([area.left - GAP, area.top]);
                    let surface = surface.clone().shrink(corner, units_xy([width + GAP, height + GAP]));
                    let mut axes = ChartBuilder::on(&surface)
                        .set_left_and_bottom_label_area_size(units(GAP))
                        .build_cartesian_2d(x.clone(), self.y.clone())?;
                    self.draw_mesh(&mut axes, [is_plain, column == 0])?;
                    fill(&mut axes, panel)
                });
                // plotters would centre a turned label on its tick, and so across the axis.
                for (value, label) in x.ticks.iter().filter(|_| !is_plain) {
                    let at = [area.left + x.share(*value) * width, area.bottom() + 2.0 * TICK_LENGTH];
                    if turned {
                        image.text(label, at, SMALL.right().turned(), palette::INK);
                        continue;
                    }
                    for (number, line) in SMALL.wrap(label, slot).iter().enumerate() {
                        image.text(
                            line,
                            [at[0], at[1] + LABEL_LINE * (number as f64 + 0.3)],
                            SMALL.centred(),
                            palette::INK,
                        );
                    }
                }
            }
            image.size[1] = row_top + height + label_height + 16.0;
        }
        let (bottom, across) = (image.size[1], self.columns as f64 * (width + GAP) - GAP);
        image.text(
            &AXIS_TITLE.fit(&x.title, across),
            [self.left + across / 2.0, bottom + 9.0],
            AXIS_TITLE,
            palette::INK,
        );
        image.size[1] += 16.0 + MARGIN;
        side_title(image, &self.y.title, [MARGIN + 7.0, (top + bottom - label_height) / 2.0], top);
        areas
    }

    /// `labelled` says whether the ticks of x and of y get their labels.
    fn draw_mesh(&self, axes: &mut Axes<'_, '_>, labelled: [bool; 2]) -> Drawn {
        let [x_labels, y_labels] = labelled.map(|shown| palette::INK.mix(f64::from(shown)));
        let (font, is_heat_map) =
            (SMALL.style(palette::INK), self.y.categorical && axes.as_coord_spec().x_spec().categorical);
        let mut mesh = axes.configure_mesh();
        if !self.y.categorical || is_heat_map {
            mesh.disable_x_mesh();
        }
        if self.y.categorical {
            mesh.disable_y_mesh();
        }
        mesh.bold_line_style(stroke(palette::RULE, 1.0))
            .axis_style(stroke(palette::MUTED, 1.0))
            .set_all_tick_mark_size(units(TICK_LENGTH))
            .x_label_style(font.color(&x_labels))
            .y_label_style(font.color(&y_labels))
            .draw()
    }
}

/// The title of a vertical axis, moved down if it would reach above `top`.
pub fn side_title(image: &mut Image, title: &str, [x, middle]: Xy, top: f64) {
    let title = AXIS_TITLE.fit(title, image.size[1] - top - 4.0);
    image.text(&title, [x, middle.max(top + AXIS_TITLE.width(&title) / 2.0)], AXIS_TITLE.turned(), palette::INK);
}

/// A dashed line across the panel, at a value of y or of x.
pub fn reference_line(axes: &mut Axes<'_, '_>, value: f64, horizontal: bool) -> Drawn {
    let (x, y) = (axes.x_range(), axes.y_range());
    let ends = if horizontal { [(x.start, value), (x.end, value)] } else { [(value, y.start), (value, y.end)] };
    axes.draw_series(DashedLineSeries::new(ends, units(4.0), units(5.0), stroke(palette::MUTED, 1.0))).map(drop)
}
