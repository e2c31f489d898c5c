//! An image as pixels or as PDF, rendered with the embedded fonts only.

use std::sync::{Arc, LazyLock};

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{self, fontdb};

use super::{Image, Xy, font};
use crate::{Error, Result};

/// Pixels to a CSS pixel in a PNG: a chart is five inches wide at 300 dots an inch.
const PRINT_ZOOM: f64 = 2.0;
const PIXELS_PER_INCH: f64 = 96.0;
const DOTS_PER_METRE: u32 = 11_811;
const MAX_PIXELS: f64 = 32e6;

static OPTIONS: LazyLock<usvg::Options<'static>> = LazyLock::new(|| {
    let mut options = usvg::Options::default();
    for file in font::files() {
        options.fontdb_mut().load_font_source(fontdb::Source::Binary(Arc::new(file)));
    }
    options
});

impl Image {
    pub fn png(&self) -> Result<Vec<u8>> {
        let (size, zoom) = (self.scaled_size(), self.scale.map_or(PRINT_ZOOM, |_| 300.0 / PIXELS_PER_INCH));
        let pixels = self.pixels(size, zoom.min((MAX_PIXELS / (size[0] * size[1])).sqrt()))?;
        let rgb: Vec<[u8; 3]> = pixels.pixels().iter().map(|at| [at.red(), at.green(), at.blue()]).collect();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::FilterType::Up);
        let (xppu, yppu) = (DOTS_PER_METRE, DOTS_PER_METRE);
        encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu, unit: png::Unit::Meter }));
        encoder.write_header().and_then(|mut png| png.write_image_data(rgb.as_flattened())).expect("the sizes agree");
        Ok(bytes)
    }

    /// Its text becomes outlines, so that it needs no font.
    pub fn pdf(&self) -> Result<Vec<u8>> {
        let outlines = parse(&self.parsed()?.to_string(&usvg::WriteOptions::default()))?;
        let page = svg2pdf::PageOptions { dpi: PIXELS_PER_INCH as f32 };
        svg2pdf::to_pdf(&outlines, svg2pdf::ConversionOptions::default(), page).map_err(cannot_render)
    }

    /// With its text laid out.
    pub fn parsed(&self) -> Result<usvg::Tree> {
        parse(&self.svg())
    }

    /// The image at the top left of a white sheet of `size`.
    pub fn pixels(&self, size: Xy, zoom: f64) -> Result<Pixmap> {
        let [width, height] = size
            .map(|length| (if self.scale.is_some() { length } else { length.ceil() } * zoom).ceil().max(1.0) as u32);
        let mut pixels = Pixmap::new(width, height).expect("the size is bounded, and not zero");
        pixels.fill(Color::WHITE);
        resvg::render(&self.parsed()?, Transform::from_scale(zoom as f32, zoom as f32), &mut pixels.as_mut());
        Ok(pixels)
    }
}

fn parse(svg: &str) -> Result<usvg::Tree> {
    usvg::Tree::from_str(svg, &OPTIONS).map_err(cannot_render)
}

fn cannot_render(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot render the image: {cause}")).remedy("draw less at once, or write it as .svg")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::image::{Area, Font, palette};

    fn drawn(image: &Image) -> Vec<String> {
        let pixels = image.pixels(image.size, 1.0).unwrap();
        let rows = pixels.pixels().chunks(pixels.width() as usize);
        rows.map(|row| row.iter().map(|pixel| if pixel.red() < 128 { '#' } else { '.' }).collect()).collect()
    }

    #[test]
    fn shapes_cover_their_own_pixels() {
        let mut image = Image::new([7.0, 5.0]);
        image.rectangles([Area::new([0.0, 0.0], [2.0, 2.0])], palette::INK);
        image.line([[0.0, 3.5], [4.5, 3.5], [4.5, 0.0]], 1.0, palette::INK);
        assert_eq!(drawn(&image), ["##..#..", "##..#..", "....#..", "#####..", "......."]);
    }

    #[test]
    fn text_is_rendered_as_wide_as_it_is_measured() {
        for font in [Font::new(20.0), Font::new(20.0).bold()] {
            let mut image = Image::new([300.0, 30.0]);
            image.text("H mine_2 H", [0.0, 15.0], font, palette::INK);
            let right = drawn(&image).iter().filter_map(|row| row.rfind('#')).max().unwrap();
            assert!((0.0..4.0).contains(&(font.width("H mine_2 H") - right as f64)), "{right}");
        }
    }
}
