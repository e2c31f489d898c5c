//! Small changes to the walls of a sketch, which disturb its look as little as they can: to reach
//! the density that was asked for, or to tell it from one that a set already holds.

use super::Rejection;
use super::figure::{Coord, Figure, one_of};
use super::sketch::Sketch;
use crate::Rng;
use crate::games::lightcycle::map::Tile;

/// A change that may be made at a cell; it says whether it was.
type Edit = fn(&mut Sketch, Coord) -> bool;

const SHORTEN: Edit = |sketch, at| remove(sketch, at, 3);
const PILLAR: Edit = |sketch, at| sketch.stamp(&Figure::walls([at]), 1);
const LENGTHEN: Edit = |sketch, at| grow(sketch, at, 3);
/// Walls are shortened from their ends before any is breached.
const THINNING: [Edit; 3] = [SHORTEN, |sketch, at| remove(sketch, at, 2), |sketch, at| remove(sketch, at, 1)];
/// A bump on a wall makes corners, and filling those before the next bump keeps its sides straight.
/// The lane along the border goes last.
const THICKENING: [Edit; 5] = [
    |sketch, at| is_off_the_border(sketch, at) && grow(sketch, at, 2),
    |sketch, at| is_off_the_border(sketch, at) && grow(sketch, at, 3),
    PILLAR,
    |sketch, at| grow(sketch, at, 2),
    LENGTHEN,
];
/// A round makes one edit for this many cells, so that large boards do not take thousands of rounds.
const CELLS_PER_EDIT: usize = 200;

/// Walls come and go with their images, so the count may be off by half the number of those.
pub fn settle(sketch: &mut Sketch, density: f64, rng: &mut Rng) -> Result<(), Rejection> {
    let tolerance = sketch.group.order() as i32 / 2;
    let is_settled = |sketch: &Sketch| sketch.walls_short_of(density).abs() <= tolerance;
    let edits = if sketch.walls_short_of(density) < 0 { &THINNING[..] } else { &THICKENING };
    let coords = shuffled_coords(sketch, rng);
    let per_round = sketch.area().div_ceil(CELLS_PER_EDIT);
    while !is_settled(sketch) {
        let mut round =
            |edit: &Edit| coords.iter().filter(|&&at| !is_settled(sketch) && edit(sketch, at)).take(per_round).count();
        if edits.iter().all(|edit| round(edit) == 0) {
            return Err(Rejection::Density);
        }
    }
    Ok(())
}

/// Adds a pillar, or makes a wall a cell longer or shorter, wherever that is possible.
pub fn vary(sketch: &mut Sketch, rng: &mut Rng) {
    let edit = one_of(rng, &[PILLAR, PILLAR, LENGTHEN, SHORTEN]);
    shuffled_coords(sketch, rng).into_iter().find(|&at| edit(sketch, at));
}

fn is_off_the_border(sketch: &Sketch, coord: Coord) -> bool {
    !matches!(sketch.inside().depth(coord), (0, _) | (_, 0))
}

fn shuffled_coords(sketch: &Sketch, rng: &mut Rng) -> Vec<Coord> {
    let mut coords: Vec<Coord> = sketch.inside().coords().filter(|&coord| sketch.can_paint(coord)).collect();
    rng.shuffle(&mut coords);
    coords
}

fn remove(sketch: &mut Sketch, coord: Coord, fewest_exits: usize) -> bool {
    let removable = sketch.tile(coord) == Tile::Wall && sketch.exits(coord) >= fewest_exits;
    if removable {
        sketch.paint(coord, Tile::Empty);
    }
    removable
}

fn grow(sketch: &mut Sketch, coord: Coord, most_exits: usize) -> bool {
    if sketch.tile(coord) != Tile::Empty || sketch.exits(coord) > most_exits || !is_bypassed(sketch, coord) {
        return false;
    }
    sketch.paint(coord, Tile::Wall);
    // An image close by may have taken the way round.
    let harmless = is_bypassed(sketch, coord);
    if !harmless {
        sketch.paint(coord, Tile::Empty);
    }
    harmless
}

/// Whether the open cells among the eight around a cell form one arc, so that no path needs it.
fn is_bypassed(sketch: &Sketch, (row, col): Coord) -> bool {
    const AROUND: [Coord; 8] = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)];
    let open = AROUND.map(|(down, right)| sketch.is_open((row + down, col + right)));
    (0..open.len()).filter(|&at| open[at] && !open[(at + 1) % open.len()]).count() == 1
}
