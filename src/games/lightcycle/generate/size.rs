//! The `size` option: `13`, `15x11`, `11-17` or `15-21x9-13`, border included.

use std::fmt;

use crate::games::lightcycle::map::MAX_SIDE;
use crate::{Error, Result, Rng};

const MIN_SIDE: usize = 5;

pub struct SizeRange {
    widths: Vec<usize>,
    /// None for square boards.
    heights: Option<Vec<usize>>,
}

impl SizeRange {
    /// `parity` is `odd`, `even` or `any`.
    pub fn parse(text: &str, parity: &str) -> Result<Self> {
        let (widths, heights) = match text.split_once(['x', 'X', '×']) {
            Some((widths, heights)) => (sides(widths, text, parity)?, Some(sides(heights, text, parity)?)),
            None => (sides(text, text, parity)?, None),
        };
        let heights = heights.filter(|heights| heights.len() > 1 || *heights != widths);
        Ok(Self { widths, heights })
    }

    pub fn is_square(&self) -> bool {
        self.heights.is_none()
    }

    /// The smallest and the largest board.
    pub fn extremes(&self) -> [(usize, usize); 2] {
        let (widths, heights) = (&self.widths, self.heights.as_ref().unwrap_or(&self.widths));
        [(widths[0], heights[0]), (widths[widths.len() - 1], heights[heights.len() - 1])]
    }

    pub fn largest_area(&self) -> usize {
        let [_, (width, height)] = self.extremes();
        width * height
    }

    /// A width and a height.
    pub fn draw(&self, rng: &mut Rng) -> (usize, usize) {
        let mut side = |sides: &[usize]| sides[rng.below(sides.len())];
        let width = side(&self.widths);
        (width, self.heights.as_deref().map_or(width, side))
    }
}

impl fmt::Display for SizeRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [smallest, largest] = self.extremes().map(|(width, height)| format!("{width}×{height}"));
        if smallest == largest { f.write_str(&smallest) } else { write!(f, "{smallest} to {largest}") }
    }
}

/// The lengths that `range`, a part of `size`, allows: at least one, ascending.
fn sides(range: &str, size: &str, parity: &str) -> Result<Vec<usize>> {
    let (low, high) = range.split_once('-').or_else(|| range.split_once("..")).unwrap_or((range, range));
    let side = |text: &str| text.trim().parse().ok().filter(|side| (MIN_SIDE..=MAX_SIDE).contains(side));
    let Some((low, high)) = side(low).zip(side(high)).filter(|(low, high)| low <= high) else {
        return Err(Error::bad_input(format!("size cannot be {size:?}")).remedy(format!(
            "give a side (13), width x height (15x11) or a range (11-17), with sides from {MIN_SIDE} to {MAX_SIDE}"
        )));
    };
    let sides: Vec<usize> =
        (low..=high).filter(|side| parity == "any" || (side % 2 == 1) == (parity == "odd")).collect();
    if sides.is_empty() {
        return Err(
            Error::bad_input(format!("size {size} is not {parity}")).remedy("change the size, or leave out the parity")
        );
    }
    Ok(sides)
}
