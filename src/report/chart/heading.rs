//! What stands above a chart: its title, its note and its legend.

use indexmap::IndexMap;
use plotters::prelude::*;

use super::{CalloutShape, DataSeries, MARGIN, SMALL, is_narrow};
use crate::report::image::{Colour, Font, Image, palette, units_xy};

const LINE_SPACING: f64 = 1.4;

/// An image that holds only the heading. It grows downwards as the chart is added.
pub fn image(width: f64, title: &str, note: &str) -> Image {
    let mut image = Image::new([width, MARGIN - 4.0]);
    let [title_font, note_font] = if is_narrow(width) { [13.0, 11.0] } else { [16.0, 12.0] }.map(Font::new);
    for (text, font, colour) in [(title, title_font.bold(), palette::INK), (note, note_font, palette::MUTED)] {
        for line in font.wrap(text, width - 2.0 * MARGIN) {
            let step = (LINE_SPACING * font.size).ceil();
            image.text(&line, [MARGIN, image.size[1] + step / 2.0], font, colour);
            image.size[1] += step;
        }
    }
    image.size[1] += 4.0;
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

/// What stands before a name in a legend.
#[derive(Clone, Copy)]
pub enum Symbol {
    Series(SeriesStyle),
    Callout(CalloutShape),
    Dashes,
}

/// The style of each name, in the order of first appearance.
pub struct Legend<'a>(IndexMap<&'a str, SeriesStyle>);

impl<'a> Legend<'a> {
    pub fn of(all: impl IntoIterator<Item = &'a DataSeries>) -> Self {
        let (mut entries, mut plain) = (IndexMap::new(), 0);
        for series in all {
            if !entries.contains_key(&*series.name) {
                let (corners, turn) = SeriesStyle::MARKERS[entries.len() % SeriesStyle::MARKERS.len()];
                let colour = if series.strong { palette::INK } else { palette::SERIES[plain % palette::SERIES.len()] };
                plain += usize::from(!series.strong);
                entries.insert(&*series.name, SeriesStyle { colour, corners, turn });
            }
        }
        Self(entries)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Its place among series side by side, counted from their middle.
    pub fn offset(&self, series: &DataSeries) -> f64 {
        let index = self.0.get_index_of(&*series.name).expect("the legend was made from these series");
        index as f64 - (self.len() - 1) as f64 / 2.0
    }

    pub fn style(&self, series: &DataSeries) -> SeriesStyle {
        self.0[&*series.name]
    }

    /// Adds rows of names to the bottom of the image, those of `others` last. A legend inside the axes would hide data.
    pub fn draw(&self, image: &mut Image, markers: bool, others: IndexMap<&'a str, Symbol>) {
        const SAMPLE: f64 = 22.0;
        const ROW: f64 = 18.0;
        let mut left = f64::INFINITY;
        let entries = self.0.iter().map(|(name, style)| (*name, Symbol::Series(*style))).chain(others);
        for (index, (name, symbol)) in entries.enumerate().filter(|(_, (name, _))| !name.is_empty()) {
            let lines = SMALL.wrap(name, image.size[0] - 2.0 * MARGIN - SAMPLE - 6.0);
            let width = SAMPLE + 6.0 + SMALL.widest(&lines);
            if left + width > image.size[0] - MARGIN || index == self.len() {
                left = MARGIN;
                image.size[1] += ROW;
            }
            let [x, y] = [left + SAMPLE / 2.0, image.size[1] - ROW / 2.0];
            let mut stretch =
                |from: f64, to: f64, width, colour| image.line([[x + from, y], [x + to, y]], width, colour);
            match symbol {
                Symbol::Series(style) => {
                    stretch(-SAMPLE / 2.0, SAMPLE / 2.0, 1.8, style.colour);
                    let marker = EmptyElement::at(units_xy([x, y])) + style.marker();
                    image.plot(|surface| if markers { surface.draw(&marker) } else { Ok(()) });
                }
                Symbol::Callout(shape) => shape.draw(image, [x, y], [y - 7.0, y + 7.0]),
                Symbol::Dashes => {
                    [-11.0, -2.0, 7.0].into_iter().for_each(|at| stretch(at, at + 4.0, 1.0, palette::MUTED))
                }
            }
            for (row, line) in (0..).zip(&lines) {
                image.text(line, [left + SAMPLE + 6.0, y + f64::from(row) * ROW], SMALL, palette::INK);
            }
            image.size[1] += lines.len().saturating_sub(1) as f64 * ROW;
            left += if lines.len() > 1 { f64::INFINITY } else { width + 16.0 };
        }
        image.size[1] += 6.0;
    }
}
