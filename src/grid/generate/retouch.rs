//! Small changes to the walls of a drawing, which disturb its look as little as they can: to reach
//! the density that was asked for, or to tell it from one that a set already holds.

use super::Flaw;
use super::canvas::Canvas;
use super::shape::{Figure, Point, one_of};
use crate::grid::map::Tile;
use crate::random::Rng;

/// A change that may be made at a point; it says whether it was.
type Edit = fn(&mut Canvas, Point) -> bool;

/// Walls are shortened from their ends before any is breached.
const THINNING: [Edit; 3] =
    [|canvas, at| remove(canvas, at, 3), |canvas, at| remove(canvas, at, 2), |canvas, at| remove(canvas, at, 1)];
/// Pillars go in the open, then corners fill, then walls thicken.
const THICKENING: [Edit; 3] = [
    |canvas, at| canvas.stamp(&Figure::walls([at]), 1),
    |canvas, at| grow(canvas, at, 2),
    |canvas, at| grow(canvas, at, 3),
];

/// Walls come and go with their images, so the count may be off by half the number of those.
pub fn settle(canvas: &mut Canvas, density: f64, rng: &mut Rng) -> Result<(), Flaw> {
    let tolerance = canvas.group.order() as i32 / 2;
    let is_settled = |canvas: &Canvas| canvas.walls_short_of(density).abs() <= tolerance;
    let edits = if canvas.walls_short_of(density) < 0 { THINNING } else { THICKENING };
    let points = shuffled_points(canvas, rng);
    while !is_settled(canvas) {
        let changed =
            edits.iter().any(|edit| points.iter().filter(|&&at| !is_settled(canvas) && edit(canvas, at)).count() > 0);
        if !changed {
            return Err(Flaw::Density);
        }
    }
    Ok(())
}

/// Adds a pillar, or makes a wall a cell longer or shorter, wherever that is possible.
pub fn vary(canvas: &mut Canvas, rng: &mut Rng) {
    let edit = one_of(rng, &[THICKENING[0], THICKENING[0], THICKENING[2], THINNING[0]]);
    shuffled_points(canvas, rng).into_iter().find(|&at| edit(canvas, at));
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
