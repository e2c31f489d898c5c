//! What all charts share: the heading, the legend and the look of a series.

use super::Series;
use crate::report::canvas::{Canvas, Colour, Font, Spot, palette};

/// A page's text is about this wide.
pub const WIDTH: f64 = 760.0;
pub const MARGIN: f64 = 16.0;
pub const TICK: Font = Font::new(12.0);
pub const LABEL: Font = Font::new(13.0);
pub const PANEL_TITLE: Font = Font::new(12.5).bold();
const TITLE: Font = Font::new(16.0).bold();
const LINE_SPACING: f64 = 1.4;

/// A canvas with a heading. Its height is that used so far, and grows as the chart is drawn.
pub fn headed(title: &str, note: &str) -> Canvas {
    let mut canvas = Canvas::new([WIDTH, MARGIN - 4.0]);
    for (text, font, colour) in [(title, TITLE, palette::INK), (note, TICK, palette::MUTED)] {
        for line in font.wrap(text, WIDTH - 2.0 * MARGIN) {
            let step = (LINE_SPACING * font.size).ceil();
            canvas.text(&line, [MARGIN, canvas.size[1] + step / 2.0], font, colour);
            canvas.size[1] += step;
        }
    }
    canvas.size[1] += 8.0;
    canvas
}

/// A colour and a marker, so that series also differ in black and white.
#[derive(Clone, Copy)]
pub struct Look {
    pub colour: Colour,
    /// Of the marker; 0 for a disc.
    corners: u32,
    turn: f64,
}

impl Look {
    const MARKERS: [(u32, f64); 6] = [(0, 0.0), (4, 0.125), (3, 0.0), (4, 0.0), (3, 0.5), (5, 0.0)];

    pub fn mark(self, canvas: &mut Canvas, [x, y]: Spot) {
        const RADIUS: f64 = 3.2;
        if self.corners == 0 {
            return canvas.disc([x, y], RADIUS, self.colour);
        }
        let corners = f64::from(self.corners);
        let radius = RADIUS * (1.0 + 1.3 / corners);
        let angles = (0..self.corners).map(|corner| std::f64::consts::TAU * (f64::from(corner) / corners + self.turn));
        let spots = angles.map(|angle| [x + radius * libm::sin(angle), y - radius * libm::cos(angle)]);
        canvas.polygon(spots.collect(), self.colour);
    }
}

/// The look of each name, in the order of first appearance.
pub struct Legend<'a>(Vec<(&'a str, Look)>);

impl<'a> Legend<'a> {
    pub fn of(all: impl IntoIterator<Item = &'a Series>) -> Self {
        let (mut entries, mut plain) = (Vec::<(&str, Look)>::new(), 0);
        for series in all {
            if entries.iter().all(|(name, _)| *name != series.name) {
                let (corners, turn) = Look::MARKERS[entries.len() % Look::MARKERS.len()];
                let colour = if series.strong { palette::INK } else { palette::SERIES[plain % palette::SERIES.len()] };
                plain += usize::from(!series.strong);
                entries.push((&series.name, Look { colour, corners, turn }));
            }
        }
        Self(entries)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn index(&self, series: &Series) -> usize {
        self.0.iter().position(|(name, _)| *name == series.name).expect("the legend was made from these series")
    }

    pub fn look(&self, series: &Series) -> Look {
        self.0[self.index(series)].1
    }

    /// Adds rows of names to the bottom of the canvas.
    pub fn draw(&self, canvas: &mut Canvas, markers: bool) {
        const SAMPLE: f64 = 22.0;
        const ROW: f64 = 20.0;
        let mut left = WIDTH;
        for (name, look) in self.0.iter().filter(|(name, _)| !name.is_empty()) {
            let name = TICK.fit(name, WIDTH / 2.0);
            let width = SAMPLE + 6.0 + TICK.width(&name);
            if left + width > WIDTH - MARGIN {
                left = MARGIN;
                canvas.size[1] += ROW;
            }
            let y = canvas.size[1] - ROW / 2.0;
            canvas.line([[left, y], [left + SAMPLE, y]], 1.8, look.colour);
            if markers {
                look.mark(canvas, [left + SAMPLE / 2.0, y]);
            }
            canvas.text(&name, [left + SAMPLE + 6.0, y], TICK, palette::INK);
            left += width + 20.0;
        }
        canvas.size[1] += 6.0;
    }
}
