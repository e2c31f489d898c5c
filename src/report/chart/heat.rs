//! Heat maps: a figure for each combination of two settings, in panels that share a colour bar.

use super::Axis;
use super::axis::Ruler;
use super::frame::{self, LABEL, MARGIN, PANEL_TITLE, TICK, WIDTH};
use crate::report::canvas::{Area, Canvas, Font, palette};

const GAP: f64 = 18.0;
const LONGEST_NAME: f64 = 130.0;
/// Room for the colour bar, its labels and its title.
const BAR_ROOM: f64 = 112.0;
const SMALLEST_FIGURE: f64 = 8.0;

#[derive(Clone, Debug, Default)]
pub struct HeatPanel {
    pub title: String,
    /// Column, row, figure, and the figure as it is written in the cell.
    pub cells: Vec<(usize, usize, f64, String)>,
}

#[derive(Clone, Debug, Default)]
pub struct HeatMap {
    pub title: String,
    pub note: String,
    pub x_title: String,
    pub y_title: String,
    pub columns: Vec<String>,
    /// From the bottom.
    pub rows: Vec<String>,
    pub colour: Axis,
    pub panels: Vec<HeatPanel>,
}

impl HeatMap {
    pub fn draw(&self) -> Canvas {
        let mut canvas = frame::headed(&self.title, &self.note);
        let figures = self.panels.iter().flat_map(|panel| panel.cells.iter().map(|cell| cell.2));
        let ruler = self.colour.ruler(figures, 6);
        let left = (MARGIN + 30.0 + TICK.widest(&self.rows).min(LONGEST_NAME)).ceil();
        let across = if self.panels.len() > 1 && self.columns.len() <= 7 { 2 } else { 1 };
        let width = (WIDTH - BAR_ROOM - left + GAP) / across as f64 - GAP;
        let height = (self.rows.len() as f64 * 44.0).min(if self.panels.len() > across { 220.0 } else { 380.0 });

        let top = canvas.size[1];
        for row in self.panels.chunks(across) {
            let row_top = canvas.size[1] + if row.iter().all(|panel| panel.title.is_empty()) { 4.0 } else { 24.0 };
            for (column, panel) in row.iter().enumerate() {
                let area = Area::new([left + column as f64 * (width + GAP), row_top], [width, height]);
                self.draw_cells(&mut canvas, panel, area, &ruler);
                canvas.size[1] = area.bottom() + self.draw_names(&mut canvas, area, column == 0);
            }
        }
        let (bottom, middle) = (canvas.size[1], (left + WIDTH - BAR_ROOM) / 2.0);
        let y_title = LABEL.fit(&self.y_title, bottom - top + 40.0);
        canvas.text(&y_title, [MARGIN + 7.0, (top + bottom) / 2.0 - 6.0], LABEL.centred().turned(), palette::INK);
        canvas.text(&LABEL.fit(&self.x_title, width), [middle, bottom + 9.0], LABEL.centred(), palette::INK);
        let bar = Area::new([WIDTH - BAR_ROOM + GAP, top + 8.0], [14.0, (bottom - top - 16.0).min(300.0)]);
        self.draw_bar(&mut canvas, bar, &ruler);
        canvas.size[1] += 16.0 + MARGIN;
        canvas
    }

    fn cell_size(&self, area: Area) -> [f64; 2] {
        [area.width / self.columns.len() as f64, area.height / self.rows.len() as f64]
    }

    fn draw_cells(&self, canvas: &mut Canvas, panel: &HeatPanel, area: Area, ruler: &Ruler) {
        canvas.text(
            &PANEL_TITLE.fit(&panel.title, area.width),
            [area.left, area.top - 11.0],
            PANEL_TITLE,
            palette::INK,
        );
        let [width, height] = self.cell_size(area);
        let widest = TICK.widest(panel.cells.iter().map(|cell| &cell.3));
        let font = Font::new(TICK.size.min(TICK.size * (width - 5.0) / widest).min(height - 3.0)).centred();
        for (column, row, figure, text) in &panel.cells {
            let corner = [area.left + *column as f64 * width, area.bottom() - (row + 1) as f64 * height];
            let (cell, colour) = (Area::new(corner, [width, height]), palette::heat(ruler.share(*figure)));
            canvas.rectangle(cell, colour);
            if font.size >= SMALLEST_FIGURE {
                canvas.text(text, cell.centre(), font, palette::legible_on(colour));
            }
        }
    }

    /// Returns the height of the names below.
    fn draw_names(&self, canvas: &mut Canvas, area: Area, of_rows: bool) -> f64 {
        let [width, height] = self.cell_size(area);
        let stride = |pitch: f64| (1.2 * TICK.size / pitch).ceil() as usize;
        for (row, name) in self.rows.iter().enumerate().step_by(stride(height)).filter(|_| of_rows) {
            let at = [area.left - 7.0, area.bottom() - (row as f64 + 0.5) * height];
            canvas.text(&TICK.fit(name, LONGEST_NAME), at, TICK.right(), palette::INK);
        }
        let widest = TICK.widest(&self.columns).min(LONGEST_NAME);
        let level = widest + 6.0 <= width;
        let (font, drop) = if level { (TICK.centred(), 13.0) } else { (TICK.right().turned(), 7.0) };
        for (column, name) in self.columns.iter().enumerate().step_by(stride(width)) {
            let at = [area.left + (column as f64 + 0.5) * width, area.bottom() + drop];
            canvas.text(&TICK.fit(name, LONGEST_NAME), at, font, palette::INK);
        }
        14.0 + if level { TICK.size } else { widest.ceil() }
    }

    fn draw_bar(&self, canvas: &mut Canvas, bar: Area, ruler: &Ruler) {
        const SHADES: u32 = 64;
        let step = bar.height / f64::from(SHADES);
        for shade in (0..SHADES).map(f64::from) {
            let area = Area::new([bar.left, bar.bottom() - (shade + 1.0) * step], [bar.width, step]);
            canvas.rectangle(area, palette::heat((shade + 0.5) / f64::from(SHADES)));
        }
        for (value, label) in &ruler.ticks {
            let at = [bar.right() + 5.0, bar.bottom() - ruler.share(*value) * bar.height];
            canvas.text(label, at, TICK, palette::INK);
        }
        let title = LABEL.fit(&self.colour.title, bar.height + 40.0);
        canvas.text(&title, [WIDTH - MARGIN, bar.centre()[1]], LABEL.centred().turned(), palette::INK);
    }
}
