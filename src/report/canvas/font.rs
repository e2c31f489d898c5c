//! The embedded typeface, and how wide text is in it.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, GlyphId, PxScale};

static FACES: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the embedded fonts are valid"))
});

const UNITS_PER_EM: f64 = 2048.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy, Debug)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
    pub align: Align,
    /// Reads from the bottom up.
    pub turned: bool,
}

impl Font {
    pub const fn new(size: f64) -> Self {
        Self { size, bold: false, align: Align::Left, turned: false }
    }

    #[must_use]
    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    #[must_use]
    pub const fn centred(self) -> Self {
        Self { align: Align::Centre, ..self }
    }

    #[must_use]
    pub const fn right(self) -> Self {
        Self { align: Align::Right, ..self }
    }

    #[must_use]
    pub const fn turned(self) -> Self {
        Self { turned: true, ..self }
    }

    pub(super) fn face(self) -> &'static FontRef<'static> {
        &FACES[usize::from(self.bold)]
    }

    /// `ab_glyph` sizes a font by its line, not by its em.
    pub(super) fn line_scale(self) -> PxScale {
        PxScale::from((self.size * f64::from(self.face().height_unscaled()) / UNITS_PER_EM) as f32)
    }

    /// Each glyph with the distance to the next.
    pub(super) fn glyphs(self, text: &str) -> impl Iterator<Item = (GlyphId, f64)> {
        text.chars().map(move |character| {
            let glyph = self.face().glyph_id(character);
            (glyph, f64::from(self.face().h_advance_unscaled(glyph)) * self.size / UNITS_PER_EM)
        })
    }

    pub fn width(self, text: &str) -> f64 {
        self.glyphs(text).map(|(_, advance)| advance).sum()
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
