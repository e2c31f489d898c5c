//! The embedded typeface, and how wide text is in it.

use std::sync::LazyLock;

use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontDesc, FontStyle, FontTransform, TextStyle};
use ttf_parser::Face;

use super::{Colour, units};

/// Verdana is about as wide, for a browser that lacks the first.
const FAMILY: &str = "DejaVu Sans,Verdana,sans-serif";
/// plotters divides font sizes by this.
const LINE_PER_EM: f64 = 1.24;

static FACES: LazyLock<[Face<'static>; 2]> =
    LazyLock::new(|| files().map(|file| Face::parse(file, 0).expect("the embedded fonts are valid")));

/// Regular, then bold.
pub(super) fn files() -> [&'static [u8]; 2] {
    [dejavu::sans::regular(), dejavu::sans::bold()]
}

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
    pub align: HPos,
    /// Reads from the bottom up.
    pub turned: bool,
}

impl Font {
    pub const fn new(size: f64) -> Self {
        Self { size, bold: false, align: HPos::Left, turned: false }
    }

    #[must_use]
    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    #[must_use]
    pub const fn centred(self) -> Self {
        Self { align: HPos::Center, ..self }
    }

    #[must_use]
    pub const fn right(self) -> Self {
        Self { align: HPos::Right, ..self }
    }

    #[must_use]
    pub const fn turned(self) -> Self {
        Self { turned: true, ..self }
    }

    pub fn style(self, colour: Colour) -> TextStyle<'static> {
        let weight = if self.bold { FontStyle::Bold } else { FontStyle::Normal };
        let turn = if self.turned { FontTransform::Rotate270 } else { FontTransform::None };
        let face = FontDesc::new(FAMILY.into(), f64::from(units(self.size)) * LINE_PER_EM, weight);
        face.transform(turn).color(&colour).pos(Pos::new(self.align, VPos::Center))
    }

    pub fn width(self, text: &str) -> f64 {
        let face = &FACES[usize::from(self.bold)];
        // A browser finds a missing letter in another font, where it is often square.
        let advance = |letter| face.glyph_hor_advance(face.glyph_index(letter)?);
        let em = face.units_per_em();
        text.chars().map(|letter| f64::from(advance(letter).unwrap_or(em))).sum::<f64>() * self.size / f64::from(em)
    }

    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// `text`, with its middle left out if it is wider than `width`: names differ most at their ends.
    pub fn fit(self, text: &str, width: f64) -> String {
        if self.width(text) <= width {
            return text.into();
        }
        let half = (width - self.width("…")) / 2.0;
        let within_half = |used: &mut f64, character: char| {
            *used += self.width(character.encode_utf8(&mut [0; 4]));
            (*used <= half).then_some(character.len_utf8())
        };
        let head: usize = text.chars().scan(0.0, within_half).sum();
        let tail: usize = text.chars().rev().scan(0.0, within_half).sum();
        format!("{}…{}", &text[..head], &text[text.len() - tail..])
    }

    /// `text` in lines of at most `width`.
    pub fn wrap(self, text: &str, width: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(line) + self.width(" ") + self.width(word) <= width => {
                    line.extend([" ", word]);
                }
                _ => lines.push(self.fit(word, width)),
            }
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_both_ends_within_the_width() {
        let font = Font::new(12.0);
        let short = font.fit("maps/Zoë/a/very/long/way/down/arena_07.txt", 160.0);
        assert!(short.starts_with("maps/Zoë") && short.ends_with("07.txt") && font.width(&short) <= 160.0, "{short}");
        assert_eq!(font.wrap("one two three", font.width("one two") + 1.0), ["one two", "three"]);
    }
}
