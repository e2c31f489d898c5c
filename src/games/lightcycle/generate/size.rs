//! The `size` option: `13`, `15x11`, `11-17` or `15-21x9-13`, border included.

use std::fmt;

use super::figure::one_of;
use crate::games::lightcycle::map::MAX_SIDE;
use crate::{Error, Result, Rng, Sort};

const MIN_SIDE: usize = 5;

pub enum SizeRange {
    /// Any width with any height. There are no heights for square boards.
    Sides { widths: Vec<usize>, heights: Option<Vec<usize>> },
    /// Widths with their heights, the smallest board first.
    Listed(Vec<(usize, usize)>),
}

/// Refuses a board that is too small to draw on.
pub fn check_sides((width, height): (usize, usize)) -> Result<()> {
    if width.min(height) >= MIN_SIDE {
        return Ok(());
    }
    Err(Error::bad_input(format!("a {width}×{height} map is too small to generate"))
        .remedy(format!("make each side at least {MIN_SIDE}, border included")))
}

impl SizeRange {
    /// `parity` is `odd`, `even` or `any`.
    pub fn parse(text: &str, parity: &str) -> Result<Self> {
        let (widths, heights) = match text.split_once(['x', 'X', '×']) {
            Some((widths, heights)) => (sides(widths, text, parity)?, Some(sides(heights, text, parity)?)),
            None => (sides(text, text, parity)?, None),
        };
        let heights = heights.filter(|heights| heights.len() > 1 || *heights != widths);
        Ok(Self::Sides { widths, heights })
    }

    pub fn of(mut sizes: Vec<(usize, usize)>) -> Result<Self> {
        sizes.iter().try_for_each(|&size| check_sides(size))?;
        sizes.order_by_key(|&(width, height)| (width * height, width));
        Ok(Self::Listed(sizes))
    }

    pub fn is_square(&self) -> bool {
        match self {
            Self::Sides { heights, .. } => heights.is_none(),
            Self::Listed(sizes) => sizes.iter().all(|(width, height)| width == height),
        }
    }

    /// The least width and height, and the greatest.
    pub fn extremes(&self) -> [(usize, usize); 2] {
        let (widths, heights) = match self {
            Self::Sides { widths, heights } => (widths.clone(), heights.as_ref().unwrap_or(widths).clone()),
            Self::Listed(sizes) => sizes.iter().copied().unzip(),
        };
        [Ord::min, Ord::max].map(|pick: fn(usize, usize) -> usize| {
            let extreme = |sides: &[usize]| sides.iter().copied().fold(sides[0], pick);
            (extreme(&widths), extreme(&heights))
        })
    }

    pub fn largest_area(&self) -> usize {
        let [_, (width, height)] = self.extremes();
        width * height
    }

    /// A width and a height.
    pub fn draw(&self, rng: &mut Rng) -> (usize, usize) {
        match self {
            Self::Sides { widths, heights } => {
                let width = one_of(rng, widths);
                (width, heights.as_deref().map_or(width, |heights| one_of(rng, heights)))
            }
            Self::Listed(sizes) => one_of(rng, sizes),
        }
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
    let sides: Vec<usize> = (low..=high).filter(|&side| has_parity(side, parity)).collect();
    if sides.is_empty() {
        return Err(
            Error::bad_input(format!("size {size} is not {parity}")).remedy("change the size, or leave out the parity")
        );
    }
    Ok(sides)
}

pub fn has_parity(side: usize, parity: &str) -> bool {
    parity == "any" || (side % 2 == 1) == (parity == "odd")
}
