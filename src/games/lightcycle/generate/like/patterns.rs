//! The look of some maps, as how often each 3×3 pattern of tiles occurs in them.

use crate::games::lightcycle::generate::figure::Rect;
use crate::games::lightcycle::generate::sketch::Sketch;
use crate::games::lightcycle::map::Tile;

/// Two bits for each of nine cells, and one for whether any lies on the border.
const CODES: usize = 1 << 19;
const AT_BORDER: usize = CODES / 2;
/// Patterns have numbers. The first two are for those that no example has, off the border and at it. Then comes open floor.
const FLOOR: usize = 2;
/// A pattern that only the other examples have, and one that none has, is as bad as so many of the example's own too many.
const PER_FOREIGN: f64 = 1.2;
/// A wall along the border shows in few patterns, so each of those counts for more.
const PER_UNKNOWN: [f64; FLOOR] = [1.5, 5.0];
const PER_FILLED: f64 = 0.5;

pub struct Patterns {
    /// By their codes.
    numbers: Vec<u32>,
    known: usize,
}

/// How often a sketch should have each pattern, and how many cells it should fill.
pub struct Target {
    counts: Vec<f64>,
    /// Of all patterns but open floor.
    marked: f64,
    filled: f64,
}

impl Patterns {
    pub fn of<'a>(examples: impl Iterator<Item = &'a Sketch>) -> Self {
        let mut patterns =
            Self { numbers: (0..CODES).map(|code| (code / AT_BORDER) as u32).collect(), known: FLOOR + 1 };
        visit_codes(&Sketch::new(5, 5, super::SymmetryGroup::NONE), |code| patterns.numbers[code] = FLOOR as u32);
        examples.for_each(|example| visit_codes(example, |code| patterns.learn(code)));
        patterns
    }

    fn learn(&mut self, code: usize) {
        if self.numbers[code] >= FLOOR as u32 {
            return;
        }
        // Only a half turn leaves a pattern the same. In its other orientations it is known, but has other numbers.
        for (turn, number) in [0, 1, 1, 0, 2, 3, 3, 2].into_iter().enumerate().rev() {
            let window = Rect::new((0, 0), 3, 3);
            let shift = |(row, col): (i32, i32)| 6 * col + 2 * row;
            let moved = window.coords().map(|cell| (code >> shift(cell) & 3) << shift(window.turn(cell, turn)));
            self.numbers[moved.sum::<usize>() | code & AT_BORDER] = (self.known + number) as u32;
        }
        self.known += 4;
    }

    /// How often `sketch` has each pattern.
    fn count(&self, sketch: &Sketch) -> Vec<u32> {
        let mut counts = vec![0; self.known];
        visit_codes(sketch, |code| counts[self.numbers[code] as usize] += 1);
        counts
    }

    /// The patterns of `example`, scaled to so many `filled` cells in this `area`.
    pub fn target(&self, example: &Sketch, filled: f64, area: usize) -> Target {
        let scale = filled / example.filled() as f64;
        let mut counts: Vec<f64> = self.count(example).into_iter().map(|count| f64::from(count) * scale).collect();
        counts[FLOOR] = (area as f64 - counts[FLOOR + 1..].iter().sum::<f64>()).max(0.0);
        Target { marked: counts[FLOOR + 1..].iter().sum(), counts, filled }
    }

    /// The share of the patterns that are amiss, plus a part of that of the filled cells.
    pub fn misfit(&self, sketch: &Sketch, target: &Target) -> f64 {
        let (counts, wanted) = (self.count(sketch), &target.counts[FLOOR..]);
        let off = |(&count, &wanted): (&u32, &f64)| {
            let count = f64::from(count);
            if wanted > 0.0 { (count - wanted).abs() } else { PER_FOREIGN * count }
        };
        let amiss: f64 = counts[FLOOR..].iter().zip(wanted).map(off).sum();
        let unknown: f64 = counts.iter().zip(PER_UNKNOWN).map(|(&count, weight)| f64::from(count) * weight).sum();
        (amiss + unknown) / target.marked + PER_FILLED * (sketch.filled() as f64 / target.filled - 1.0).abs()
    }
}

/// Visits the pattern round each cell inside the border.
fn visit_codes(sketch: &Sketch, mut visit: impl FnMut(usize)) {
    let bits = |tile| match tile {
        Tile::Empty => 0,
        Tile::Wall => 1,
        Tile::Barrier => 2,
        _ => 3,
    };
    let (width, height) = sketch.size();
    for (row, tiles) in (1..).zip(sketch.tiles().windows(3 * width).step_by(width)) {
        let mut code = 0;
        for col in 0..width {
            code = code >> 6
                | (bits(tiles[col]) | bits(tiles[width + col]) << 2 | bits(tiles[2 * width + col]) << 4) << 12;
            if col >= 2 {
                let at_border = row == 1 || row == height - 2 || col == 2 || col == width - 1;
                visit(if at_border { code | AT_BORDER } else { code });
            }
        }
    }
}
