//! Heat maps: a figure for each combination of two settings, in panels that share a colour bar.

use plotters::prelude::*;

use super::axis::FittedAxis;
use super::panels::{GAP, PanelGrid, side_title};
use super::{ChartAxis, MARGIN, SMALL, WIDTH, heading};
use crate::report::image::{Area, Font, Image, palette, units_xy};

/// Room for the colour bar, its labels and its title.
const BAR_ROOM: f64 = 112.0;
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
    pub fn draw(&self) -> Image {
        let mut image = heading::image(WIDTH, &self.title, &self.note);
        let cells = || self.panels.iter().flat_map(|panel| &panel.cells);
        let shades = self.colour.fit(cells().map(|cell| cell.2), 6);
        let across = if self.panels.len() > 1 && self.columns.len() <= 7 { 2 } else { 1 };
        let height = (self.rows.len() as f64 * 44.0).min(if self.panels.len() > across { 220.0 } else { 380.0 });
        let (top, right) = (image.size[1], image.size[0] - BAR_ROOM);
        let grid = PanelGrid::new(FittedAxis::categories(&self.y_title, &self.rows), across, right, height);
        let shrink = (grid.size[0] / self.columns.len() as f64 - 5.0) / SMALL.widest(cells().map(|cell| &cell.3));
        let font = Font::new((SMALL.size * shrink.min(1.0)).min(height / self.rows.len() as f64 - 3.0)).centred();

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
        let bar = Area::new([right + GAP, top + 8.0], [14.0, (image.size[1] - top - 50.0).min(300.0)]);
        draw_colour_bar(&mut image, bar, &shades);
        image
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
    side_title(image, &shades.title, [image.size[0] - MARGIN, bar.centre()[1]], bar.top - 8.0);
}
