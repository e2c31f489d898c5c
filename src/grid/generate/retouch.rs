//! Small changes to the walls of a drawing, which disturb its look as little as they can: to reach
//! the density that was asked for, or to tell it from one that a set already holds.

use super::Flaw;
use super::canvas::Canvas;
use super::shape::{Figure, Point, one_of};
use crate::base::random::Rng;
use crate::grid::map::Tile;

/// A change that may be made at a point; it says whether it was.
type Edit = fn(&mut Canvas, Point) -> bool;

const SHORTEN: Edit = |canvas, at| remove(canvas, at, 3);
const PILLAR: Edit = |canvas, at| canvas.stamp(&Figure::walls([at]), 1);
const LENGTHEN: Edit = |canvas, at| grow(canvas, at, 3);
/// Walls are shortened from their ends before any is breached.
const THINNING: [Edit; 3] = [SHORTEN, |canvas, at| remove(canvas, at, 2), |canvas, at| remove(canvas, at, 1)];
/// A bump on a wall makes corners, and filling those before the next bump keeps its sides straight.
/// The lane along the border goes last.
const THICKENING: [Edit; 5] = [
    |canvas, at| is_off_the_border(canvas, at) && grow(canvas, at, 2),
    |canvas, at| is_off_the_border(canvas, at) && grow(canvas, at, 3),
    PILLAR,
    |canvas, at| grow(canvas, at, 2),
    LENGTHEN,
];
/// A round makes one edit for this many cells, so that large boards do not take thousands of rounds.
const CELLS_PER_EDIT: usize = 200;

/// Walls come and go with their images, so the count may be off by half the number of those.
pub fn settle(canvas: &mut Canvas, density: f64, rng: &mut Rng) -> Result<(), Flaw> {
    let tolerance = canvas.group.order() as i32 / 2;
    let is_settled = |canvas: &Canvas| canvas.walls_short_of(density).abs() <= tolerance;
    let edits = if canvas.walls_short_of(density) < 0 { &THINNING[..] } else { &THICKENING };
    let points = shuffled_points(canvas, rng);
    let per_round = canvas.area().div_ceil(CELLS_PER_EDIT);
    while !is_settled(canvas) {
        let mut round =
            |edit: &Edit| points.iter().filter(|&&at| !is_settled(canvas) && edit(canvas, at)).take(per_round).count();
        if edits.iter().all(|edit| round(edit) == 0) {
            return Err(Flaw::Density);
        }
    }
    Ok(())
}

/// Adds a pillar, or makes a wall a cell longer or shorter, wherever that is possible.
pub fn vary(canvas: &mut Canvas, rng: &mut Rng) {
    let edit = one_of(rng, &[PILLAR, PILLAR, LENGTHEN, SHORTEN]);
    shuffled_points(canvas, rng).into_iter().find(|&at| edit(canvas, at));
}

fn is_off_the_border(canvas: &Canvas, point: Point) -> bool {
    !matches!(canvas.inside().depth(point), (0, _) | (_, 0))
}

fn shuffled_points(canvas: &Canvas, rng: &mut Rng) -> Vec<Point> {
    let mut points: Vec<Point> = canvas.inside().points().filter(|&point| canvas.can_paint(point)).collect();
    rng.shuffle(&mut points);
    points
}

fn remove(canvas: &mut Canvas, point: Point, fewest_exits: usize) -> bool {
    let removable = canvas.tile(point) == Tile::Wall && canvas.exits(point) >= fewest_exits;
    if removable {
        canvas.paint(point, Tile::Empty);
    }
    removable
}

fn grow(canvas: &mut Canvas, point: Point, most_exits: usize) -> bool {
    if canvas.tile(point) != Tile::Empty || canvas.exits(point) > most_exits || !is_bypassed(canvas, point) {
        return false;
    }
    canvas.paint(point, Tile::Wall);
    // An image close by may have taken the way round.
    let harmless = is_bypassed(canvas, point);
    if !harmless {
        canvas.paint(point, Tile::Empty);
    }
    harmless
}

/// Whether the open cells among the eight around a point form one arc, so that no path needs it.
fn is_bypassed(canvas: &Canvas, (row, col): Point) -> bool {
    const AROUND: [Point; 8] = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)];
    let open = AROUND.map(|(down, right)| canvas.is_open((row + down, col + right)));
    (0..open.len()).filter(|&at| open[at] && !open[(at + 1) % open.len()]).count() == 1
}
