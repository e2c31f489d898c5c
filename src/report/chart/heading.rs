//! What stands above a chart: its title, its note and its legend.

use plotters::prelude::*;

use super::{DataSeries, MARGIN, SMALL};
use crate::report::image::{Colour, Font, Image, palette, stroke, units_xy};

const TITLE: Font = Font::new(16.0).bold();
const LINE_SPACING: f64 = 1.4;

/// An image that holds only the heading. It grows downwards as the chart is added.
pub fn image(width: f64, title: &str, note: &str) -> Image {
    let mut image = Image::new([width, MARGIN - 4.0]);
    for (text, font, colour) in [(title, TITLE, palette::INK), (note, SMALL, palette::MUTED)] {
        for line in font.wrap(text, width - 2.0 * MARGIN) {
            let step = (LINE_SPACING * font.size).ceil();
            image.text(&line, [MARGIN, image.size[1] + step / 2.0], font, colour);
            image.size[1] += step;
        }
    }
    image.size[1] += 8.0;
    image
}

/// A colour and a marker, so that series also differ in black and white.
#[derive(Clone, Copy)]
pub struct SeriesStyle {
    pub colour: Colour,
    /// The marker is a regular polygon, rotated by `turn` of a full circle.
    corners: u32,
    turn: f64,
}

impl SeriesStyle {
    const MARKERS: [(u32, f64); 6] = [(14, 0.0), (4, 0.125), (3, 0.0), (4, 0.0), (3, 0.5), (5, 0.0)];

    /// Around the origin.
    pub fn marker(self) -> Polygon<(i32, i32)> {
        let corners = f64::from(self.corners);
        // With fewer corners it needs a larger radius to look as large.
        let radius = 3.1 * (1.0 + 1.4 / corners);
        let angles = (0..self.corners).map(|corner| std::f64::consts::TAU * (f64::from(corner) / corners + self.turn));
        let outline = angles.map(|angle| units_xy([radius * libm::sin(angle), -radius * libm::cos(angle)]));
        Polygon::new(outline.collect::<Vec<_>>(), self.colour)
    }
}

/// The style of each name, in the order of first appearance.
pub struct Legend<'a>(Vec<(&'a str, SeriesStyle)>);

impl<'a> Legend<'a> {
    pub fn of(all: impl IntoIterator<Item = &'a DataSeries>) -> Self {
        let (mut entries, mut plain) = (Vec::<(&str, SeriesStyle)>::new(), 0);
        for series in all {
            if entries.iter().all(|(name, _)| *name != series.name) {
                let (corners, turn) = SeriesStyle::MARKERS[entries.len() % SeriesStyle::MARKERS.len()];
                let colour = if series.strong { palette::INK } else { palette::SERIES[plain % palette::SERIES.len()] };
                plain += usize::from(!series.strong);
                entries.push((&series.name, SeriesStyle { colour, corners, turn }));
            }
        }
        Self(entries)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    fn index(&self, series: &DataSeries) -> usize {
        self.0.iter().position(|(name, _)| *name == series.name).expect("the legend was made from these series")
    }

    /// Its place among series side by side, counted from their middle.
    pub fn offset(&self, series: &DataSeries) -> f64 {
        self.index(series) as f64 - (self.len() - 1) as f64 / 2.0
    }

    pub fn style(&self, series: &DataSeries) -> SeriesStyle {
        self.0[self.index(series)].1
    }

    /// Adds rows of names to the bottom of the image. A legend inside the axes would hide data.
    pub fn draw(&self, image: &mut Image, markers: bool) {
        const SAMPLE: f64 = 22.0;
        const ROW: f64 = 20.0;
        let mut left = f64::INFINITY;
        for (name, style) in self.0.iter().filter(|(name, _)| !name.is_empty()) {
            let name = SMALL.fit(name, image.size[0] - 2.0 * MARGIN - SAMPLE - 6.0);
            let width = SAMPLE + 6.0 + SMALL.width(&name);
            if left + width > image.size[0] - MARGIN {
                left = MARGIN;
                image.size[1] += ROW;
            }
            let middle = units_xy([left + SAMPLE / 2.0, image.size[1] - ROW / 2.0]);
            let ends = [-0.5, 0.5].map(|side| units_xy([side * SAMPLE, 0.0]));
            let label = Text::new(name, units_xy([SAMPLE / 2.0 + 6.0, 1.0]), SMALL.style(palette::INK));
            image.plot(|surface| {
                surface
                    .draw(&(EmptyElement::at(middle) + PathElement::new(ends, stroke(style.colour, 1.8)) + label))?;
                if markers { surface.draw(&(EmptyElement::at(middle) + style.marker())) } else { Ok(()) }
            });
            left += width + 20.0;
        }
        image.size[1] += 6.0;
    }
}
