//! Heat maps: a figure for each combination of two settings, in panels that share a colour bar.

use plotters::prelude::*;

use super::axis::FittedAxis;
use super::panels::{GAP, PanelGrid, side_title};
use super::{Chart, ChartAxis, MARGIN, SMALL, is_narrow};
use crate::report::image::{Area, Font, Image, palette, units_xy};

/// Room for the colour bar, its labels and its title.
const BAR_ROOM: f64 = 100.0;
const SMALLEST_FONT: f64 = 8.0;

pub fn draw(chart: &Chart, rows: &ChartAxis, image: &mut Image, stretch: f64) {
    let (width, narrow) = (image.size[0], is_narrow(image.size[0]));
    let is_transposed = narrow && chart.x.names().len() > rows.names().len();
    let [x, y] = if is_transposed { [rows, &chart.x] } else { [&chart.x, rows] };
    let [columns, rows] = [x, y].map(|axis| axis.names().len() as f64);
    let cells = || chart.panels.iter().flat_map(|panel| &panel.cells);
    let shades = chart.y.fit(&Vec::from_iter(cells().map(|cell| cell.2)), 6);
    let across = if chart.panels.len() > 1 && columns <= 7.0 && width >= 640.0 { 2 } else { 1 };
    let tallest = if chart.panels.len() > across { 220.0 } else { 380.0 };
    let height = (stretch * (rows * if narrow { 26.0 } else { 44.0 }).min(tallest)).round();
    let layout = |right: f64| {
        let grid = PanelGrid::new(y.fit(&[], 0), across, right, height);
        let shrink = (grid.size[0] / columns - 5.0) / SMALL.widest(cells().map(|cell| &cell.3));
        (grid, Font::new((SMALL.size * shrink.min(1.0)).min(height / rows - 3.0)).centred())
    };
    // Where room is short, figures in the cells say more than a colour bar.
    let has_bar = !narrow || layout(width - MARGIN).1.size < SMALLEST_FONT;
    let (top, right) = (image.size[1], width - if has_bar { BAR_ROOM } else { MARGIN });
    let (grid, font) = layout(right);

    grid.draw(image, x.fit(&[], 0), &chart.panels, |axes, panel| {
        for (column, row, figure, text) in &panel.cells {
            let [x, y] = if is_transposed { [row, column] } else { [column, row] }.map(|index| *index as f64);
            let colour = palette::heat(shades.share(*figure));
            axes.draw_series([Rectangle::new([(x - 0.5, y + 0.5), (x + 0.5, y - 0.5)], colour.filled())])?;
            let text = Text::new(text.clone(), (x, y), font.style(palette::legible_on(colour)));
            axes.draw_series((font.size >= SMALLEST_FONT).then_some(text))?;
        }
        Ok(())
    });
    let bar = Area::new([right + GAP, top + 8.0], [14.0, (image.size[1] - top - 50.0).clamp(20.0, 300.0)]);
    if has_bar {
        draw_colour_bar(image, bar, &shades);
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
