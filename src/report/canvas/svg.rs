//! A canvas as SVG.

use plotters::prelude::{DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontFamily, FontStyle, FontTransform, TextStyle};

use super::{Align, Canvas, Colour, Font, Shape, Spot, palette};

/// plotters takes whole coordinates, so they count in fractions of a pixel.
const UNITS: f64 = 10.0;
/// plotters divides font sizes by this.
const LINE_PER_EM: f64 = 1.24;
const FAMILY: &str = "DejaVu Sans,Verdana,sans-serif";
/// Crisp edges leave no seams between the cells of a board.
const STYLE: &str =
    "<style>rect{shape-rendering:crispEdges}polyline{stroke-linejoin:round;stroke-linecap:round}</style>";

impl Canvas {
    pub fn svg(&self) -> String {
        let mut text = String::new();
        let (width, height) = units(self.size);
        let mut backend = SVGBackend::with_string(&mut text, (width as u32, height as u32));
        let background = (Shape::Rectangle(super::Area::new([0.0; 2], self.size)), palette::WHITE);
        for (shape, colour) in std::iter::once(&background).chain(&self.shapes) {
            draw(&mut backend, shape, *colour);
        }
        drop(backend);
        let body = text.split_once('\n').map_or("", |(_, body)| body);
        let [shown_width, shown_height] = self.size.map(f64::round);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{shown_width}\" height=\"{shown_height}\" \
             viewBox=\"0 0 {width} {height}\">\n{STYLE}\n{body}"
        )
    }
}

fn unit(length: f64) -> i32 {
    (length * UNITS).round() as i32
}

fn units([x, y]: Spot) -> (i32, i32) {
    (unit(x), unit(y))
}

fn draw(backend: &mut SVGBackend<'_>, shape: &Shape, colour: Colour) {
    match shape {
        Shape::Rectangle(area) => {
            backend.draw_rect(units([area.left, area.top]), units([area.right(), area.bottom()]), &colour, true)
        }
        Shape::Polygon(spots) => backend.fill_polygon(spots.iter().copied().map(units), &colour),
        Shape::Line { spots, width } => {
            backend.draw_path(spots.iter().copied().map(units), &colour.stroke_width(unit(*width) as u32))
        }
        Shape::Disc { centre, radius } => backend.draw_circle(units(*centre), unit(*radius) as u32, &colour, true),
        Shape::Text { text, at, font } => {
            // plotters centres small letters; a little lower centres digits and capitals.
            let mut at = *at;
            at[usize::from(!font.turned)] += 0.09 * font.size;
            backend.draw_text(text, &text_style(*font, colour), units(at))
        }
    }
    .expect("writing to a string cannot fail");
}

fn text_style(font: Font, colour: Colour) -> TextStyle<'static> {
    let weight = if font.bold { FontStyle::Bold } else { FontStyle::Normal };
    let turn = if font.turned { FontTransform::Rotate270 } else { FontTransform::None };
    let anchor = match font.align {
        Align::Left => HPos::Left,
        Align::Centre => HPos::Center,
        Align::Right => HPos::Right,
    };
    let face = FontDesc::new(FontFamily::Name(FAMILY), f64::from(unit(font.size)) * LINE_PER_EM, weight);
    face.transform(turn).color(&colour).pos(Pos::new(anchor, VPos::Center))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_control_characters_stay_text() {
        let mut canvas = Canvas::new([100.0, 20.0]);
        canvas.text("<b>a&b</b>\u{7}", [0.0, 10.0], Font::new(12.0), palette::INK);
        let svg = canvas.svg();
        assert!(svg.contains("&lt;b&gt;a&amp;b&lt;/b&gt;\u{fffd}") && svg.ends_with("</svg>\n"), "{svg}");
    }
}
