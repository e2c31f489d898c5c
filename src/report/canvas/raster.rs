//! A canvas as pixels. Edges are shaded by the exact area covered, which plotters' own wide lines
//! and glyph placement lack.

use std::f64::consts::TAU;

use ab_glyph::{Font as _, point};
use ab_glyph_rasterizer::Rasterizer;

use super::{Align, Canvas, Colour, Font, Shape, Spot};

/// Pixels to a CSS pixel in a PNG: a chart is five inches wide at 300 dots an inch.
const PRINT_ZOOM: f64 = 2.0;
const MAX_PIXELS: f64 = 32e6;
const DOTS_PER_METRE: u32 = 11_811;
/// From the middle of a digit down to the baseline.
const BASELINE_EMS: f64 = 0.36;
/// Makes the shared edge of two rectangles round the same way in both.
const NUDGE: f64 = 1e-6;
const INVISIBLE: f32 = 0.004;

pub(super) struct Pixels {
    pub width: u32,
    pub height: u32,
    pub rgb: Vec<u8>,
    zoom: f64,
}

impl Canvas {
    pub fn png(&self) -> Vec<u8> {
        let zoom = PRINT_ZOOM.min((MAX_PIXELS / (self.size[0] * self.size[1])).sqrt());
        let Pixels { width, height, rgb, .. } = self.pixels(self.size, zoom);
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::FilterType::Up);
        let (xppu, yppu) = (DOTS_PER_METRE, DOTS_PER_METRE);
        encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu, unit: png::Unit::Meter }));
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&rgb)).expect("the sizes agree");
        bytes
    }

    pub(super) fn pixels(&self, size: [f64; 2], zoom: f64) -> Pixels {
        let [width, height] = size.map(|length| (length * zoom).ceil().max(1.0) as u32);
        let mut pixels = Pixels { width, height, rgb: vec![u8::MAX; 3 * width as usize * height as usize], zoom };
        self.shapes.iter().for_each(|(shape, colour)| pixels.draw(shape, *colour));
        pixels
    }
}

impl Pixels {
    fn draw(&mut self, shape: &Shape, colour: Colour) {
        match shape {
            Shape::Rectangle(area) => {
                let corners = [[area.left, area.top], [area.right(), area.bottom()]];
                let [[left, top], [right, bottom]] =
                    corners.map(|spot| self.inside(spot).map(|at| (at + NUDGE).round() as usize));
                let row = [colour.0, colour.1, colour.2].repeat(right.saturating_sub(left));
                for y in top..bottom {
                    self.rgb[3 * (y * self.width as usize + left)..][..row.len()].copy_from_slice(&row);
                }
            }
            Shape::Polygon(spots) => self.fill(spots, colour),
            // Piece by piece, since filling takes time in proportion to the box around a shape.
            Shape::Line { spots, width } => {
                let segments = spots.windows(2).filter_map(|ends| stroke(ends[0], ends[1], width / 2.0));
                segments
                    .chain(spots.iter().map(|&spot| circle(spot, width / 2.0)))
                    .for_each(|piece| self.fill(&piece, colour));
            }
            Shape::Disc { centre, radius } => self.fill(&circle(*centre, *radius), colour),
            Shape::Text { text, at, font } => self.write(text, *at, *font, colour),
        }
    }

    /// In pixels, and moved to the edge if it lies beyond.
    fn inside(&self, [x, y]: Spot) -> Spot {
        [(x * self.zoom).clamp(0.0, self.width.into()), (y * self.zoom).clamp(0.0, self.height.into())]
    }

    fn fill(&mut self, polygon: &[Spot], colour: Colour) {
        let corners: Vec<Spot> = polygon.iter().map(|&spot| self.inside(spot)).collect();
        let extreme =
            |pick: fn(f64, f64) -> f64| corners.iter().copied().reduce(|a, b| [pick(a[0], b[0]), pick(a[1], b[1])]);
        let (Some(low), Some(high)) = (extreme(f64::min), extreme(f64::max)) else { return };
        // A spare pixel all round absorbs rounding inside the rasterizer.
        let [left, top] = low.map(|edge| edge.floor() - 1.0);
        let width = (high[0] - left) as usize + 3;
        let mut rasterizer = Rasterizer::new(width, (high[1] - top) as usize + 2);
        let local = |[x, y]: &Spot| point((x - left) as f32, (y - top) as f32);
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            rasterizer.draw_line(local(from), local(to));
        }
        rasterizer.for_each_pixel(|index, cover| {
            if cover > INVISIBLE {
                let (column, row) = (index as u32 % width as u32, index as u32 / width as u32);
                self.shade((left as i32 + column as i32, top as i32 + row as i32), colour, cover);
            }
        });
    }

    fn write(&mut self, text: &str, at: Spot, font: Font, colour: Colour) {
        let [x, y] = at.map(|length| (length * self.zoom).round() as i32);
        let font = Font { size: font.size * self.zoom, ..font };
        let mut pen = match font.align {
            Align::Left => 0.0,
            Align::Centre => -font.width(text) / 2.0,
            Align::Right => -font.width(text),
        };
        let baseline = (BASELINE_EMS * font.size).round() as f32;
        for (glyph, advance) in font.glyphs(text) {
            let placed = glyph.with_scale_and_position(font.line_scale(), point(pen as f32, baseline));
            pen += advance;
            let Some(outline) = font.face().outline_glyph(placed) else { continue };
            let origin = outline.px_bounds().min;
            outline.draw(|column, row, cover| {
                let (along, down) = (origin.x as i32 + column as i32, origin.y as i32 + row as i32);
                if cover > INVISIBLE {
                    self.shade(if font.turned { (x + down, y - along) } else { (x + along, y + down) }, colour, cover);
                }
            });
        }
    }

    #[inline]
    fn shade(&mut self, (x, y): (i32, i32), colour: Colour, cover: f32) {
        if (x as u32) < self.width && (y as u32) < self.height {
            let opacity = (256.0 * colour.3 as f32 * cover.min(1.0) + 0.5) as u32;
            let mix =
                |old: u8, new: u8| ((u32::from(old) * (256 - opacity) + u32::from(new) * opacity + 128) >> 8) as u8;
            let pixel = &mut self.rgb[3 * (y as usize * self.width as usize + x as usize)..][..3];
            (pixel[0], pixel[1], pixel[2]) =
                (mix(pixel[0], colour.0), mix(pixel[1], colour.1), mix(pixel[2], colour.2));
        }
    }
}

fn circle([x, y]: Spot, radius: f64) -> Vec<Spot> {
    let corners = (8.0 + 4.0 * radius).min(64.0) as u32;
    let angles = (0..corners).map(|corner| TAU * f64::from(corner) / f64::from(corners));
    angles.map(|angle| [x + radius * libm::cos(angle), y + radius * libm::sin(angle)]).collect()
}

/// The outline of a wide segment.
fn stroke(from: Spot, to: Spot, radius: f64) -> Option<Vec<Spot>> {
    let length = libm::hypot(to[0] - from[0], to[1] - from[1]);
    let side = [(to[1] - from[1]) * radius / length, (from[0] - to[0]) * radius / length];
    let beside = |[x, y]: Spot, sign: f64| [x + sign * side[0], y + sign * side[1]];
    (length > 0.0).then(|| vec![beside(from, 1.0), beside(to, 1.0), beside(to, -1.0), beside(from, -1.0)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::canvas::{Area, palette};

    fn drawn(canvas: &Canvas) -> Vec<String> {
        let pixels = canvas.pixels(canvas.size, 1.0);
        let shade = |rgb: &[u8]| if rgb[0] < 128 { '#' } else { '.' };
        pixels.rgb.chunks(3 * pixels.width as usize).map(|row| row.chunks(3).map(shade).collect()).collect()
    }

    #[test]
    fn shapes_cover_their_own_pixels_and_may_leave_the_canvas() {
        let mut canvas = Canvas::new([7.0, 5.0]);
        canvas.rectangle(Area::new([0.0, 0.0], [2.0, 2.0]), palette::INK);
        canvas.line([[-9.0, 3.5], [4.5, 3.5], [4.5, -9.0]], 1.0, palette::INK);
        assert_eq!(drawn(&canvas), ["##..#..", "##..#..", "....#..", "#####..", "......."]);
    }
}
