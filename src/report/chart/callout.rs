//! A point of a line that is singled out, such as the best one.

use super::SMALL;
use crate::report::image::{Area, Image, Xy, palette};
use crate::stats::Estimate;

const RING_RADIUS: f64 = 8.0;
/// A bar stands this far to the right, so that it hides nothing.
const BESIDE: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CalloutShape {
    Ring,
    Square,
    /// A second estimate for the same place, with its interval.
    Bar,
}

#[derive(Clone, Debug)]
pub struct Callout {
    pub shape: CalloutShape,
    /// For the legend.
    pub name: String,
    pub x: f64,
    pub y: Estimate,
    /// Written next to it; may be empty.
    pub text: String,
}

impl CalloutShape {
    /// `span` is how far up and down a bar reaches.
    pub(super) fn draw(self, image: &mut Image, [x, y]: Xy, span: Xy) {
        match self {
            Self::Ring => image.ring([x, y], RING_RADIUS, 1.6, palette::INK),
            Self::Square => {
                let corners = [[-7.0, -7.0], [7.0, -7.0], [7.0, 7.0], [-7.0, 7.0], [-7.0, -7.0]];
                image.line(corners.map(|[across, down]| [x + across, y + down]), 1.6, palette::INK);
            }
            Self::Bar => {
                image.line(span.map(|end| [x, end]), 1.4, palette::INK);
                image.line([[x - 3.5, y - 3.5], [x + 3.5, y + 3.5]], 1.6, palette::INK);
                image.line([[x - 3.5, y + 3.5], [x + 3.5, y - 3.5]], 1.6, palette::INK);
            }
        }
    }
}

impl Callout {
    /// `place` turns a pair of values into a position. The text goes on the side where no line can be: outwards.
    pub(super) fn draw(&self, image: &mut Image, place: impl Fn(f64, f64) -> Xy, panel: Area) {
        let [x, y] = place(self.x, self.y.value);
        let shift = if self.shape == CalloutShape::Bar { BESIDE } else { 0.0 };
        let span = [self.y.low, self.y.high].map(|end| place(self.x, end)[1]);
        self.shape.draw(image, [(x + shift).min(image.size[0] - 5.0), y], span);
        let font = SMALL.bold().centred();
        let half = font.width(&self.text) / 2.0 + 2.0;
        let outwards = if y < panel.centre()[1] { -1.0 } else { 1.0 };
        // It ends above the ring, clear of a bar beside that.
        let at = [
            (x + RING_RADIUS - half).min(panel.right() - half).max(panel.left + half),
            y + outwards * (RING_RADIUS + 11.0),
        ];
        image.text(&self.text, at, font, palette::INK);
    }
}
