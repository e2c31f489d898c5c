//! `blocks`: solid rectangles of one or two sizes, sometimes around a centrepiece.

use super::{add_symmetry, density};
use crate::Rng;
use crate::games::lightcycle::generate::figure::{Figure, Rect, between};
use crate::games::lightcycle::generate::options::GeneratorOptions;
use crate::games::lightcycle::generate::sketch::Sketch;
use crate::games::lightcycle::generate::symmetry_group::SymmetryGroup;

const CENTREPIECE: f64 = 0.25;

pub fn draw(sketch: &mut Sketch, options: &GeneratorOptions, rng: &mut Rng) {
    add_symmetry(
        sketch,
        options,
        0.6,
        &[SymmetryGroup::FOUR_FOLD, SymmetryGroup::FOUR_FOLD, SymmetryGroup::ROTATE_90, SymmetryGroup::BOTH_DIAGONALS],
        rng,
    );
    let side = sketch.inside().short_side();
    let largest = 2 + side / 7;
    if rng.chance(CENTREPIECE) {
        let centre = sketch.inside().middle(between(rng, 1, largest + 1), between(rng, 1, largest + 1));
        sketch.stamp(&Figure::walls(centre.coords()), 1);
    }
    let mut block = |thinnest: i32| {
        let height = between(rng, thinnest, largest);
        Figure::walls(
            Rect::new((0, 0), height, between(rng, if height == 1 { 2 } else { thinnest }, largest + 1)).coords(),
        )
    };
    let sizes = [block(if side > 7 { 2 } else { 1 }), block(1)];
    let gap = between(rng, 1, 1 + side / 10);
    sketch.sprinkle(density(options, 0.1, 0.22, rng), gap, |sketch| {
        let size = &sizes[usize::from(rng.chance(0.35))];
        sketch.place(&size.turned(rng), rng)
    });
}
