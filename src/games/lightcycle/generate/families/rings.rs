//! `rings`: outlines around the centre, each with gates.

use std::ops::Range;

use super::add_symmetry;
use crate::Rng;
use crate::games::lightcycle::generate::figure::{Coord, Figure, Rect, between, one_of};
use crate::games::lightcycle::generate::options::GeneratorOptions;
use crate::games::lightcycle::generate::sketch::Sketch;
use crate::games::lightcycle::generate::symmetry_group::SymmetryGroup;
use crate::games::lightcycle::map::{Symmetry, Tile};

pub fn draw(sketch: &mut Sketch, options: &GeneratorOptions, rng: &mut Rng) {
    add_symmetry(sketch, options, 0.4, &[SymmetryGroup::FOUR_FOLD, SymmetryGroup::ROTATE_90], rng);
    let widest_lane = 2 + sketch.inside().short_side() / 11;
    let mut ring = sketch.bounds;
    for nesting in 0.. {
        let lane = between(rng, 1, widest_lane.min((ring.short_side() - 7) / 2));
        let step = 1 + if rng.chance(0.3) { (lane + 1) / 2 } else { lane };
        let stretch = if sketch.group.needs_square() || ring.short_side() - 2 * step < 7 || rng.chance(0.7) {
            0
        } else {
            between(rng, -1, 1)
        };
        ring = ring.inset(step, (step + stretch).max(2));
        if ring.short_side() < 4 || (nesting > 0 && ring.short_side() < 8 && rng.chance(0.25)) {
            break;
        }
        let bevel = if rng.chance(0.3) { between(rng, 1, (ring.short_side() - 3) / 3) } else { 0 };
        sketch.fill(outline(ring, bevel), Tile::Wall);
        cut_gates(sketch, ring, bevel, rng);
    }
    if rng.chance(0.35) {
        let core = sketch.inside().middle(between(rng, 1, 3), between(rng, 1, 3));
        sketch.stamp(&Figure::walls(core.coords()), 1);
    }
}

/// The edge of `rect`, with `bevel` cells cut from each corner.
pub fn outline(rect: Rect, bevel: i32) -> impl Iterator<Item = Coord> {
    rect.coords().filter(move |&coord| {
        let (down, across) = rect.depth(coord);
        down + across == bevel || (down.min(across) == 0 && down + across > bevel)
    })
}

/// At least one, with its images.
fn cut_gates(sketch: &mut Sketch, ring: Rect, bevel: i32, rng: &mut Rng) {
    const OPEN_CORNER: f64 = 0.2;
    if bevel == 0 && ring.short_side() > 6 && rng.chance(OPEN_CORNER) {
        return sketch.fill(Rect::new((ring.top, ring.left), 2, 2).coords(), Tile::Empty);
    }
    let (level, upright) = one_of(rng, &[(true, true), (true, true), (true, false), (false, true)]);
    // A half turn repeats the gates of the top and the left side on the other two.
    let sides = if sketch.group.swap() == Symmetry::HalfTurn { 1 } else { 2 };
    let edges = [(ring.top, ring.left), (ring.top + ring.height - 1, ring.left + ring.width - 1)];
    for (row, col) in edges.into_iter().take(sides) {
        if level {
            sketch.fill(gate(ring.width, bevel, rng).map(|along| (row, ring.left + along)), Tile::Empty);
        }
        if upright {
            sketch.fill(gate(ring.height, bevel, rng).map(|along| (ring.top + along, col)), Tile::Empty);
        }
    }
}

/// A stretch of a side of this length, clear of its corners and half the time in its middle.
fn gate(length: i32, bevel: i32, rng: &mut Rng) -> Range<i32> {
    let corner = bevel + 1;
    let room = length - 2 * corner;
    let width = between(rng, 1, (room / 2).min(2 + length / 8));
    if rng.chance(0.5) {
        let start = (length - width) / 2;
        start..length - start
    } else {
        let start = corner + between(rng, 0, room - width);
        start..start + width
    }
}
