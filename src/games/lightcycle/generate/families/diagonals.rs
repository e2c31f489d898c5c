//! `diagonals`: chains of blocks, slashes and stairs along slanting lines.

use super::{add_symmetry, density};
use crate::Rng;
use crate::games::lightcycle::generate::figure::{Figure, Rect, between, one_of};
use crate::games::lightcycle::generate::options::GeneratorOptions;
use crate::games::lightcycle::generate::sketch::Sketch;
use crate::games::lightcycle::generate::symmetry_group::SymmetryGroup;
use crate::games::lightcycle::map::Tile;

/// Repeated one step down and to the right, these make a slash, stairs and broad stairs.
const TREADS: [&str; 6] = ["#", "#", "#", "##", "#/#", "##/##"];

pub fn draw(sketch: &mut Sketch, options: &GeneratorOptions, rng: &mut Rng) {
    const CUT_CORNERS: f64 = 0.25;
    const CROSSWISE: f64 = 0.25;
    add_symmetry(
        sketch,
        options,
        0.4,
        &[SymmetryGroup::BOTH_DIAGONALS, SymmetryGroup::FOUR_FOLD, SymmetryGroup::ROTATE_90],
        rng,
    );
    let side = sketch.inside().short_side();
    let rising = rng.chance(0.5);
    let share_of_blocks = one_of(rng, &[0.0, 0.5, 0.9]);
    let mut centred = rng.chance(0.5);
    sketch.sprinkle(density(options, 0.12, 0.24, rng), 1 + side / 15, |sketch| {
        let length =
            if centred { between(rng, side * 2 / 3, side - 2) } else { between(rng, 3.min(side - 2), side * 2 / 3) };
        let chain =
            if length > 3 && rng.chance(share_of_blocks) { blocks(length, centred, rng) } else { stairs(length, rng) };
        let (_, width) = chain.extent();
        let flipped = rising != rng.chance(CROSSWISE);
        let chain = chain.moved(|(row, col)| (row, if flipped { width - 1 - col } else { col }));
        if std::mem::take(&mut centred) { sketch.centre(&chain) } else { sketch.place(&chain, rng) }
    });
    if rng.chance(CUT_CORNERS) {
        cut_corner(sketch, between(rng, 2, side / 3), rising);
    }
}

/// Only where that leaves the way round the chains open.
fn cut_corner(sketch: &mut Sketch, size: i32, on_the_left: bool) {
    let last = sketch.bounds.width - 1;
    let wedge = |size: i32| {
        let corner = Rect::new((1, 1), size, size).coords().filter(move |(row, col)| row + col <= size + 1);
        corner.map(move |(row, col)| (row, if on_the_left { col } else { last - col }))
    };
    if wedge(size + 2).all(|coord| sketch.is_open(coord)) {
        sketch.fill(wedge(size), Tile::Wall);
    }
}

fn stairs(length: i32, rng: &mut Rng) -> Figure {
    let tread = Figure::parse(one_of(rng, &TREADS));
    let steps = (length - tread.extent().1 + 1).max(1);
    Figure((0..steps).flat_map(|step| tread.shifted((step, step)).0).collect())
}

/// Squares corner to corner or a cell apart, about `length` long. A `centred` chain reads the
/// same from either end.
fn blocks(length: i32, centred: bool, rng: &mut Rng) -> Figure {
    let gap = between(rng, 0, 1);
    // Single cells make a line only if they touch it.
    let choice = &[1, 2, 2, 2, 3][gap as usize..];
    let mut sides = vec![one_of(rng, choice)];
    while sides.iter().map(|side| side + gap).sum::<i32>() - gap < length - i32::from(centred) {
        let side = one_of(rng, choice);
        sides.push(side);
        if centred {
            sides.insert(0, side);
        }
    }
    let mut corner = 0;
    Figure::walls(sides.into_iter().flat_map(|side| {
        let square = Rect::new((corner, corner), side, side);
        corner += side + gap;
        square.coords()
    }))
}
