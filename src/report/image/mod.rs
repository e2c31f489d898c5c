//! An image is built as SVG, with plotters. A PNG or a frame of a GIF is rendered from that SVG, so all three agree.

mod animation;
mod font;
pub mod palette;
mod raster;

use std::path::Path;

pub use animation::{claim_gif, write_gif};
pub use font::Font;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::{Error, EventSink, OutputFile, Outputs, Replaces, Result};

/// A position or a size, in CSS pixels from the top left.
pub type Xy = [f64; 2];
pub type Colour = RGBColor;
/// What plotters draws on. It counts in [`units`].
pub type Surface<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// plotters takes whole numbers only, so the SVG counts in tenths of a pixel.
pub fn units(pixels: f64) -> i32 {
    (10.0 * pixels).round() as i32
}

pub fn units_xy([x, y]: Xy) -> (i32, i32) {
    (units(x), units(y))
}

pub fn stroke(colour: Colour, width: f64) -> ShapeStyle {
    colour.stroke_width(units(width) as u32)
}

#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn new([left, top]: Xy, [width, height]: Xy) -> Self {
        Self { left, top, width, height }
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn centre(self) -> Xy {
        [self.left + self.width / 2.0, self.top + self.height / 2.0]
    }

    #[must_use]
    pub fn inset(self, by: f64) -> Self {
        Self::new([self.left + by, self.top + by], [self.width - 2.0 * by, self.height - 2.0 * by])
    }
}

/// Shapes on white; later ones cover earlier ones.
#[derive(Clone, Debug)]
pub struct Image {
    /// It may grow while the image is drawn.
    pub size: Xy,
    /// If it is meant for print at a given size, what its own size is multiplied by.
    pub scale: Option<f64>,
    elements: String,
}

struct Format {
    extension: &'static str,
    /// What the lab's images of this format have in common, and few others.
    mark: &'static [u8],
    encode: fn(&Image) -> Result<Vec<u8>>,
}

impl Format {
    const ALL: [Self; 3] = [
        Self { extension: "svg", mark: b"<style>rect,path,line{", encode: |image| Ok(image.svg().into()) },
        Self { extension: "png", mark: b"pHYs\0\0\x2e\x23\0\0\x2e\x23", encode: Image::png },
        Self { extension: "pdf", mark: b"%PDF-1.7\n%\x80\x80\x80\x80", encode: Image::pdf },
    ];

    fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension)).ok_or_else(|| {
            Error::bad_input(format!("cannot tell what kind of image {} should be", path.display()))
                .remedy("end the name in .svg, .png or .pdf")
        })
    }
}

/// The file for an image that a user asked for.
pub fn claim<'a>(path: &Path, events: &'a EventSink<'a>) -> Result<OutputFile<'a>> {
    OutputFile::claim(path, Replaces::Marked(Format::of(path)?.mark), events)
}

impl Image {
    pub fn new(size: Xy) -> Self {
        Self { size, scale: None, elements: String::new() }
    }

    /// Adds what plotters draws.
    pub fn plot(&mut self, draw: impl FnOnce(&Surface<'_>) -> Drawn) {
        const UNBOUNDED: (u32, u32) = (1 << 30, 1 << 30);
        let mut svg = String::new();
        draw(&SVGBackend::with_string(&mut svg, UNBOUNDED).into_drawing_area()).expect("a string takes any text");
        let (_opening_tag, rest) = svg.split_once('\n').unwrap_or_default();
        // Only fills are ever translucent, and `opacity` would have each rendered on a layer of its own.
        for line in rest.trim_end_matches("</svg>\n").split_inclusive('\n') {
            let is_tag = line.starts_with('<');
            self.elements += &if is_tag {
                line.replace(" opacity=\"1\"", "").replace(" opacity=", " fill-opacity=")
            } else {
                line.into()
            };
        }
    }

    /// Makes one SVG path of them all, which keeps large boards small and quick to render.
    pub fn rectangles(&mut self, areas: impl IntoIterator<Item = Area>, RGBColor(red, green, blue): Colour) {
        let outline = |area: Area| {
            let [left, top, right, bottom] = [area.left, area.top, area.right(), area.bottom()].map(units);
            format!("M{left} {top}H{right}V{bottom}H{left}z")
        };
        let path: String = areas.into_iter().map(outline).collect();
        if !path.is_empty() {
            self.elements += &format!("<path fill=\"#{red:02X}{green:02X}{blue:02X}\" d=\"{path}\"/>\n");
        }
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Xy>, width: f64, colour: Colour) {
        let points: Vec<_> = points.into_iter().map(units_xy).collect();
        self.plot(|surface| surface.draw(&PathElement::new(points, stroke(colour, width))));
    }

    pub fn disc(&mut self, centre: Xy, radius: f64, colour: Colour) {
        self.plot(|surface| surface.draw(&Circle::new(units_xy(centre), units(radius), colour.filled())));
    }

    pub fn ring(&mut self, centre: Xy, radius: f64, width: f64, colour: Colour) {
        self.plot(|surface| surface.draw(&Circle::new(units_xy(centre), units(radius), stroke(colour, width))));
    }

    /// One line of text whose middle is level with `at`.
    pub fn text(&mut self, text: &str, mut at: Xy, font: Font, colour: Colour) {
        // plotters centres small letters; a little lower centres digits and capitals.
        at[usize::from(!font.turned)] += 0.09 * font.size;
        if !text.is_empty() {
            self.plot(|surface| surface.draw_text(text, &font.style(colour), units_xy(at)));
        }
    }

    fn scaled_size(&self) -> Xy {
        self.size.map(|length| (100.0 * length.ceil() * self.scale.unwrap_or(1.0)).round() / 100.0)
    }

    pub fn svg(&self) -> String {
        let ([width, height], (right, bottom)) = (self.scaled_size(), units_xy(self.size.map(f64::ceil)));
        let not_in_xml = |c: char| c.is_control() && c != '\n' || matches!(c, '\u{fffe}' | '\u{ffff}');
        // Crisp edges leave no seams between the cells of a board or a heat map.
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {right} {bottom}\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n\
             <style>rect,path,line{{shape-rendering:crispEdges}}</style>\n\
             <rect class=\"paper\" width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}</svg>\n",
            self.elements.replace(not_in_xml, "\u{fffd}")
        )
    }

    /// As SVG, PNG or PDF, as the extension of the file says.
    pub fn write(&self, out: OutputFile<'_>) -> Result<()> {
        let bytes = (Format::of(&out.path())?.encode)(self)?;
        out.write(bytes)
    }

    pub fn write_in(&self, outputs: &Outputs<'_>, name: &str) -> Result<()> {
        outputs.write(name, (Format::of(name.as_ref())?.encode)(self)?)
    }

    /// Writes `stem.svg` and `stem.png`.
    pub fn write_both(&self, outputs: &Outputs<'_>, stem: &str) -> Result<()> {
        ["svg", "png"].into_iter().try_for_each(|extension| self.write_in(outputs, &format!("{stem}.{extension}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_control_characters_stay_text() {
        let mut image = Image::new([100.0, 20.0]);
        image.text("<b>a&b</svg>\n\u{7}\u{202e}שלום e\u{301} 漢🙂", [0.0, 10.0], Font::new(12.0), palette::INK);
        let svg = image.svg();
        assert!(svg.contains("&lt;b&gt;a&amp;b&lt;/svg&gt;\n\u{fffd}") && svg.ends_with("</text>\n</svg>\n"), "{svg}");
        assert!(image.png().is_ok());
    }
}
