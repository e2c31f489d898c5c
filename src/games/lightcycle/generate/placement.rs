//! Where the powerups and the players go once the walls stand.

use super::Rejection;
use super::figure::{Coord, Rect, one_of};
use super::options::GeneratorOptions;
use super::sketch::Sketch;
use crate::Rng;
use crate::games::lightcycle::map::Tile;

/// Gives the family's caches their kinds or, if a number was asked for, lays out just that many.
pub fn powerups(sketch: &mut Sketch, options: &GeneratorOptions, rng: &mut Rng) -> Result<(), Rejection> {
    let mut candidates: Vec<Coord> =
        sketch.inside().coords().filter(|&coord| sketch.tile(coord).is_powerup()).collect();
    let Some(wanted) = options.powerups else {
        candidates.into_iter().for_each(|cache| sketch.paint(cache, one_of(rng, &options.kinds)));
        return Ok(());
    };
    rng.shuffle(&mut candidates);
    sketch.fill(candidates.iter().copied(), Tile::Empty);
    // What is left of the caches is a template's.
    candidates.retain(|&cache| sketch.can_paint(cache));
    let mut missing = wanted
        .checked_sub(sketch.tiles().iter().filter(|tile| tile.is_powerup()).count())
        .ok_or(Rejection::FixedPowerups)?;
    if wanted > 0 {
        candidates.extend(landmarks_first(sketch, rng).into_iter().filter(|&coord| sketch.can_paint(coord)));
    }
    while missing > 0 {
        // Cells on an axis have fewer images: they make up what full sets of images cannot.
        let images = sketch.group.order().min(1 << missing.trailing_zeros());
        let free = || candidates.iter().copied().filter(|&candidate| sketch.tile(candidate) == Tile::Empty);
        let exact = || free().filter(|&candidate| sketch.orbit(candidate).len() == images);
        let candidate = exact().find(|&candidate| is_roomy(sketch, candidate)).or_else(|| exact().next());
        let candidate = candidate
            .or_else(|| free().find(|&candidate| sketch.orbit(candidate).len() < images))
            .ok_or(if missing == wanted && images == 1 { Rejection::Unpaired } else { Rejection::Powerups })?;
        sketch.paint(candidate, one_of(rng, &options.kinds));
        missing -= sketch.orbit(candidate).len();
    }
    Ok(())
}

/// Adds a `?` and its images where they stand out.
pub fn cache(sketch: &mut Sketch, rng: &mut Rng) {
    if let Some(candidate) = landmarks_first(sketch, rng)
        .into_iter()
        .find(|&candidate| sketch.can_paint(candidate) && is_roomy(sketch, candidate))
    {
        sketch.paint(candidate, Tile::RandomPowerup);
    }
}

/// A start and its opposite: far apart and with a choice of moves, if the board allows.
pub fn starts(sketch: &Sketch, rng: &mut Rng) -> Result<[Coord; 2], Rejection> {
    let candidates = landmarks_first(sketch, rng);
    let pairs = || candidates.iter().map(|&candidate| [candidate, sketch.opposite(candidate)]);
    let distance = |[one, two]: [Coord; 2]| (one.0 - two.0).abs() + (one.1 - two.1).abs();
    let far = (sketch.inside().short_side() / 2).max(2);
    let good = || pairs().filter(|&pair| distance(pair) > far && is_roomy(sketch, pair[0]));
    let in_the_open = |&[start, _]: &[Coord; 2]| sketch.exits(start) > 2 || sketch.inside().depth(start) == (0, 0);
    let good = good().find(in_the_open).or_else(|| good().next());
    // Starts that do not touch cannot block each other's only exit.
    good.or_else(|| pairs().find(|&pair| distance(pair) > 1 && sketch.exits(pair[0]) > 0)).ok_or(Rejection::Cramped)
}

/// Whether a player can pass through `candidate`, and no powerup is or would be next to it.
fn is_roomy(sketch: &Sketch, candidate: Coord) -> bool {
    let around = || Rect::new(candidate, 1, 1).inset(-1, -1).coords();
    sketch.exits(candidate) >= 2
        && !around().any(|near| sketch.tile(near).is_powerup())
        && !sketch.orbit(candidate).skip(1).any(|image| around().any(|near| near == image))
}

/// The empty cells in random order, those on the centre lines and the corners' diagonals first.
fn landmarks_first(sketch: &Sketch, rng: &mut Rng) -> Vec<Coord> {
    let inside = sketch.inside();
    let is_landmark = |&coord: &Coord| {
        let (down, across) = inside.depth(coord);
        down == across || 2 * down + 1 == inside.height || 2 * across + 1 == inside.width
    };
    let (mut landmarks, mut others): (Vec<Coord>, Vec<Coord>) =
        inside.coords().filter(|&coord| sketch.tile(coord) == Tile::Empty).partition(is_landmark);
    rng.shuffle(&mut landmarks);
    rng.shuffle(&mut others);
    landmarks.append(&mut others);
    landmarks
}
