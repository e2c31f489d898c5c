//! The changes that a designer might make to a map. Each is made blindly, and judged afterwards.

use super::Example;
use crate::Rng;
use crate::games::lightcycle::generate::figure::{Coord, Figure, Rect, between, one_of};
use crate::games::lightcycle::generate::sketch::Sketch;
use crate::games::lightcycle::map::Tile;

/// From a sketch, its shapes and an example to borrow from.
type Edit = fn(&Sketch, &[Figure], &Example, &mut Rng) -> Sketch;

/// Each as often as it is to be tried.
pub const ALL: [Edit; 12] =
    [stretch, stretch, move_shape, move_shape, borrow_shape, swap_shape, remove_shape, drag, drag, graft, graft, gate];

/// The groups of filled cells that touch, if only by a corner.
pub fn shapes(sketch: &Sketch) -> Vec<Figure> {
    let (mut seen, mut shapes) = (vec![false; sketch.area()], Vec::new());
    let mut is_next = |coord: Coord| {
        sketch.can_paint(coord)
            && sketch.tile(coord) != Tile::Empty
            && !std::mem::replace(&mut seen[sketch.index(coord)], true)
    };
    for first in sketch.inside().coords() {
        let (mut shape, mut waiting) = (Vec::new(), Vec::from_iter(is_next(first).then_some(first)));
        while let Some(coord) = waiting.pop() {
            shape.push((coord, sketch.tile(coord)));
            waiting.extend(Rect::new(coord, 1, 1).inset(-1, -1).coords().filter(|&near| is_next(near)));
        }
        if !shape.is_empty() {
            shapes.push(Figure(shape));
        }
    }
    shapes
}

/// `onto` with the picture of `from`, which is fitted to it by repeating some rows and columns and dropping others.
/// In each half, `extra` more of both than the sizes demand.
pub fn stretched(from: &Sketch, onto: &Sketch, extra: usize, rng: &mut Rng) -> Sketch {
    let rows = lines(from.bounds.height, onto.bounds.height, extra, rng);
    let is_square = [from, onto].iter().all(|sketch| sketch.bounds.width == sketch.bounds.height);
    let alike = is_square && (onto.group.needs_square() || rng.chance(0.5));
    let cols = if alike { rows.clone() } else { lines(from.bounds.width, onto.bounds.width, extra, rng) };
    // Where the picture lacks the symmetry of `onto`, either of its halves may prevail.
    let turn = if from.group == onto.group { 0 } else { 3 * rng.below(2) };
    let mut sketch = onto.clone();
    for (row, col) in onto.inside().coords() {
        sketch.paint((row, col), from.tile(from.bounds.turn((rows[row as usize], cols[col as usize]), turn)));
    }
    sketch
}

/// For each line of a side of length `new`, the line of one of length `old` that it shows. Both ends are treated alike.
fn lines(old: i32, new: i32, extra: usize, rng: &mut Rng) -> Vec<i32> {
    let mut half: Vec<i32> = (0..old / 2).collect();
    while half.len() < old.max(new) as usize / 2 + extra {
        let at = rng.between(1, half.len());
        half.insert(at, half.get(at).copied().unwrap_or(old / 2));
    }
    while half.len() > new as usize / 2 {
        half.remove(rng.between(1, half.len() - 1));
    }
    let middle = (new % 2 == 1).then_some(old / 2);
    half.iter().copied().chain(middle).chain(half.iter().rev().map(|line| old - 1 - line)).collect()
}

fn stretch(sketch: &Sketch, _: &[Figure], _: &Example, rng: &mut Rng) -> Sketch {
    stretched(sketch, sketch, 1, rng)
}

fn remove_shape(sketch: &Sketch, shapes: &[Figure], _: &Example, rng: &mut Rng) -> Sketch {
    without(sketch, rng.pick(shapes))
}

fn move_shape(sketch: &Sketch, shapes: &[Figure], _: &Example, rng: &mut Rng) -> Sketch {
    let Some(shape) = rng.pick(shapes) else { return sketch.clone() };
    with(without(sketch, Some(shape)), shape, sketch.bounds, rng)
}

fn borrow_shape(sketch: &Sketch, _: &[Figure], donor: &Example, rng: &mut Rng) -> Sketch {
    let shape = rng.pick(&donor.shapes).expect("an example has some");
    with(sketch.clone(), shape, donor.sketch.bounds, rng)
}

fn swap_shape(sketch: &Sketch, shapes: &[Figure], donor: &Example, rng: &mut Rng) -> Sketch {
    borrow_shape(&without(sketch, rng.pick(shapes)), shapes, donor, rng)
}

/// Moves a small patch by a cell, which makes a wall longer or shorter, or moves a gate.
fn drag(sketch: &Sketch, shapes: &[Figure], _: &Example, rng: &mut Rng) -> Sketch {
    let (mut dragged, (down, right)) = (sketch.clone(), (between(rng, -1, 1), between(rng, -1, 1)));
    for (row, col) in patch(shapes, between(rng, 1, 4), rng) {
        dragged.paint((row + down, col + right), sketch.tile((row, col)));
    }
    dragged
}

/// Copies a patch from an example to about the same place.
fn graft(sketch: &Sketch, _: &[Figure], donor: &Example, rng: &mut Rng) -> Sketch {
    let (mut grafted, turn) = (sketch.clone(), rng.below(4));
    let (down, right) = (between(rng, -2, 2), between(rng, -2, 2));
    for (row, col) in patch(&donor.shapes, 5, rng) {
        grafted.paint(sketch.bounds.turn((row + down, col + right), turn), donor.sketch.tile((row, col)));
    }
    grafted
}

fn gate(sketch: &Sketch, shapes: &[Figure], _: &Example, rng: &mut Rng) -> Sketch {
    let mut cut = sketch.clone();
    cut.fill(patch(shapes, 2, rng), Tile::Empty);
    cut
}

/// The cells of a rectangle that touches one of `shapes`, with sides up to `longest`.
fn patch(shapes: &[Figure], longest: i32, rng: &mut Rng) -> impl Iterator<Item = Coord> + use<> {
    let (row, col) = rng.pick(shapes).map_or((0, 0), |shape| one_of(rng, &shape.0).0);
    let (height, width) = (between(rng, 1, longest), between(rng, 1, longest));
    Rect::new((row - between(rng, 0, height - 1), col - between(rng, 0, width - 1)), height, width).coords()
}

fn without(sketch: &Sketch, shape: Option<&Figure>) -> Sketch {
    let mut sketch = sketch.clone();
    sketch.fill(shape.iter().flat_map(|shape| &shape.0).map(|&(coord, _)| coord), Tile::Empty);
    sketch
}

/// Adds `shape`, turned, from a board with these `bounds`. Along each side it stays as far from the border as it was,
/// or is centred, or goes anywhere.
fn with(mut sketch: Sketch, shape: &Figure, bounds: Rect, rng: &mut Rng) -> Sketch {
    let turn = rng.below(8);
    let shape = shape.moved(|coord| bounds.turn(coord, turn));
    let ((top, left), shape) = (shape.corner(), shape.at_origin());
    let mut offset = |own: i32, slack: i32| match rng.below(5) {
        0 | 1 => own.min(slack - 1),
        2 => slack / 2,
        _ => between(rng, 1, slack - 1),
    };
    let (height, width) = shape.extent();
    let corner = (offset(top, sketch.bounds.height - height), offset(left, sketch.bounds.width - width));
    shape.shifted(corner).0.into_iter().for_each(|(coord, tile)| sketch.paint(coord, tile));
    sketch
}

/// Whether `shape` is the same after a quarter turn but not in a mirror, as a swastika is. Nobody wants one by chance.
pub fn is_hooked_cross(shape: &Figure) -> bool {
    let shape = shape.at_origin();
    let (height, width) = shape.extent();
    let keeps = |turn| {
        shape
            .0
            .iter()
            .all(|&(coord, tile)| shape.0.contains(&(Rect::new((0, 0), height, width).turn(coord, turn), tile)))
    };
    keeps(5) && !keeps(1)
}
