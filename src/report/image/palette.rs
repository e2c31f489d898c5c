//! Colours that stay apart under colour blindness: Okabe and Ito's for series, viridis for amounts.

use plotters::style::RGBColor;
use plotters::style::colors::colormaps::ViridisRGB;

use super::Colour;

const fn hex(rgb: u32) -> Colour {
    RGBColor((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

pub const WHITE: Colour = hex(0xffffff);
pub const INK: Colour = hex(0x1a1a1a);
pub const MUTED: Colour = hex(0x5f6368);
pub const RULE: Colour = hex(0xe4e6e9);
pub const WALL: Colour = hex(0x343a46);
pub const BARRIER: Colour = hex(0x9aa1ac);
pub const FLOOR: Colour = hex(0xf4f5f7);
pub const ALERT: Colour = hex(0xd7191c);

pub const BLUE: Colour = hex(0x0072b2);
pub const VERMILION: Colour = hex(0xd55e00);
const GREEN: Colour = hex(0x009e73);
const PURPLE: Colour = hex(0xcc79a7);
const ORANGE: Colour = hex(0xe69f00);
const SKY: Colour = hex(0x56b4e9);
const YELLOW: Colour = hex(0xf0e442);

pub const SERIES: [Colour; 7] = [BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, hex(0x777777)];
/// The players' colours come last, so that no powerup looks like a player.
pub const ITEMS: [Colour; 7] = [PURPLE, GREEN, YELLOW, ORANGE, SKY, BLUE, VERMILION];

/// `share` of the way from one colour to the other.
pub fn blend(from: Colour, to: Colour, share: f64) -> Colour {
    let channel = |from: u8, to: u8| (f64::from(from) + share * (f64::from(to) - f64::from(from))).round() as u8;
    RGBColor(channel(from.0, to.0), channel(from.1, to.1), channel(from.2, to.2))
}

/// Dark at 0, bright at 1.
pub fn heat(share: f64) -> Colour {
    ViridisRGB::get_color(share)
}

/// A colour for text on `background`. It is never `INK`, so a page can recolour that alone.
pub fn legible_on(background: Colour) -> Colour {
    let luma = 0.299 * f64::from(background.0) + 0.587 * f64::from(background.1) + 0.114 * f64::from(background.2);
    if luma > 135.0 { hex(0x000000) } else { WHITE }
}
