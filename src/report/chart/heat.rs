//! Heat maps: a figure for each combination of two settings, in panels that share a colour bar.

use std::mem::swap;

use plotters::prelude::*;

use super::axis::FittedAxis;
use super::panels::{GAP, PanelGrid, side_title};
use super::{ChartAxis, MARGIN, SMALL, heading, is_narrow};
use crate::report::image::{Area, Font, Image, palette, units_xy};

/// Room for the colour bar, its labels and its title.
const BAR_ROOM: f64 = 100.0;
const SMALLEST_FONT: f64 = 8.0;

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
    pub colour: ChartAxis,
    pub panels: Vec<HeatPanel>,
}

impl HeatMap {
    /// `stretch` multiplies the height of the panels.
    pub(super) fn draw(&self, width: f64, stretch: f64) -> Image {
        let narrow = is_narrow(width);
        if narrow && self.columns.len() > self.rows.len() {
            return self.transposed().draw(width, stretch);
        }
        let mut image = heading::image(width, &self.title, &self.note);
        let cells = || self.panels.iter().flat_map(|panel| &panel.cells);
        let shades = self.colour.fit(cells().map(|cell| cell.2), 6);
        let across = if self.panels.len() > 1 && self.columns.len() <= 7 && width >= 640.0 { 2 } else { 1 };
        let tallest = if self.panels.len() > across { 220.0 } else { 380.0 };
        let height = (stretch * (self.rows.len() as f64 * if narrow { 26.0 } else { 44.0 }).min(tallest)).round();
        let layout = |right: f64| {
            let grid = PanelGrid::new(FittedAxis::categories(&self.y_title, &self.rows), across, right, height);
            let shrink = (grid.size[0] / self.columns.len() as f64 - 5.0) / SMALL.widest(cells().map(|cell| &cell.3));
            (grid, Font::new((SMALL.size * shrink.min(1.0)).min(height / self.rows.len() as f64 - 3.0)).centred())
        };
        // Where room is short, figures in the cells say more than a colour bar.
        let has_bar = !narrow || layout(width - MARGIN).1.size < SMALLEST_FONT;
        let (top, right) = (image.size[1], width - if has_bar { BAR_ROOM } else { MARGIN });
        let (grid, font) = layout(right);

        let panels = self.panels.iter().map(|panel| (panel.title.as_str(), &panel.cells));
        grid.draw(&mut image, FittedAxis::categories(&self.x_title, &self.columns), panels, |axes, cells| {
            for (column, row, figure, text) in *cells {
                let (x, y, colour) = (*column as f64, *row as f64, palette::heat(shades.share(*figure)));
                axes.draw_series([Rectangle::new([(x - 0.5, y + 0.5), (x + 0.5, y - 0.5)], colour.filled())])?;
                let text = Text::new(text.clone(), (x, y), font.style(palette::legible_on(colour)));
                axes.draw_series((font.size >= SMALLEST_FONT).then_some(text))?;
            }
            Ok(())
        });
        let bar = Area::new([right + GAP, top + 8.0], [14.0, (image.size[1] - top - 50.0).clamp(20.0, 300.0)]);
        if has_bar {
            draw_colour_bar(&mut image, bar, &shades);
        }
        image
    }

    fn transposed(&self) -> Self {
        let mut turned = self.clone();
        swap(&mut turned.x_title, &mut turned.y_title);
        swap(&mut turned.columns, &mut turned.rows);
        turned.panels.iter_mut().flat_map(|panel| &mut panel.cells).for_each(|cell| swap(&mut cell.0, &mut cell.1));
        turned
    }
}

fn draw_colour_bar(image: &mut Image, bar: Area, shades: &FittedAxis) {
    const STEPS: u32 = 64;
    image.plot(|surface| {
        let area = surface.clone().shrink(units_xy([bar.left, bar.top]), units_xy([bar.width, bar.height]));
        let mut strips = (0..STEPS).rev().zip(area.split_evenly((STEPS as usize, 1)));
        strips.try_for_each(|(step, strip)| strip.fill(&palette::heat((f64::from(step) + 0.5) / f64::from(STEPS))))
    });
    for (value, label) in &shades.ticks {
        image.text(label, [bar.right() + 5.0, bar.bottom() - shades.share(*value) * bar.height], SMALL, palette::INK);
    }
    side_title(image, &shades.title, [image.size[0] - MARGIN - 4.0, bar.centre()[1]], bar.top - 8.0);
}
