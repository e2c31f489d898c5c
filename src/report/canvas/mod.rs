//! A list of shapes that is laid out once and then written as SVG, PNG or a frame of a GIF.

mod animation;
mod font;
pub mod palette;
mod raster;
mod svg;

use std::path::Path;

pub use animation::write_gif;
pub use font::{Align, Font};
use plotters::style::RGBAColor;

use crate::base::error::{Error, Result};
use crate::base::files;

/// In CSS pixels, from the top left.
pub type Spot = [f64; 2];
pub type Colour = RGBAColor;

#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn new([left, top]: Spot, [width, height]: [f64; 2]) -> Self {
        Self { left, top, width, height }
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn centre(self) -> Spot {
        [self.left + self.width / 2.0, self.top + self.height / 2.0]
    }

    #[must_use]
    pub fn inset(self, by: f64) -> Self {
        Self::new([self.left + by, self.top + by], [self.width - 2.0 * by, self.height - 2.0 * by])
    }
}

#[derive(Clone, Debug)]
enum Shape {
    Rectangle(Area),
    Polygon(Vec<Spot>),
    Line { spots: Vec<Spot>, width: f64 },
    Disc { centre: Spot, radius: f64 },
    Text { text: String, at: Spot, font: Font },
}

/// Shapes on white; later ones cover earlier ones.
#[derive(Clone, Debug)]
pub struct Canvas {
    pub size: [f64; 2],
    shapes: Vec<(Shape, Colour)>,
}

impl Canvas {
    pub fn new(size: [f64; 2]) -> Self {
        Self { size, shapes: Vec::new() }
    }

    /// Opaque, and with its edges on whole pixels.
    pub fn rectangle(&mut self, area: Area, colour: Colour) {
        self.shapes.push((Shape::Rectangle(area), colour));
    }

    pub fn polygon(&mut self, spots: Vec<Spot>, colour: Colour) {
        self.shapes.push((Shape::Polygon(spots), colour));
    }

    pub fn line(&mut self, spots: impl Into<Vec<Spot>>, width: f64, colour: Colour) {
        self.shapes.push((Shape::Line { spots: spots.into(), width }, colour));
    }

    pub fn dashed_line(&mut self, from: Spot, to: Spot, colour: Colour) {
        const PERIOD: f64 = 9.0;
        let dashes = (libm::hypot(to[0] - from[0], to[1] - from[1]) / PERIOD).ceil();
        let along = |dash: f64| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * dash / dashes);
        for dash in (0..dashes as u32).map(f64::from) {
            self.line([along(dash + 0.2), along(dash + 0.75)], 1.0, colour);
        }
    }

    pub fn disc(&mut self, centre: Spot, radius: f64, colour: Colour) {
        self.shapes.push((Shape::Disc { centre, radius }, colour));
    }

    /// One line of text whose middle is level with `at`.
    pub fn text(&mut self, text: &str, at: Spot, font: Font, colour: Colour) {
        // XML has no way to write these.
        let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
        if !text.is_empty() {
            self.shapes.push((Shape::Text { text, at, font }, colour));
        }
    }

    /// Writes SVG or PNG, as the extension says.
    pub fn write(&self, path: &Path) -> Result<()> {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "svg" => files::write_whole(path, self.svg()),
            Some(extension) if extension == "png" => files::write_whole(path, self.png()),
            _ => Err(Error::bad_input(format!("cannot tell what kind of image {} should be", path.display()))
                .remedy("end the name in .svg or .png")),
        }
    }

    /// Writes `stem.svg` and `stem.png`.
    pub fn write_both(&self, stem: &Path) -> Result<()> {
        ["svg", "png"].into_iter().try_for_each(|extension| self.write(&stem.with_added_extension(extension)))
    }
}
