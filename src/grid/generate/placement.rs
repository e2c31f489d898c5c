//! Where the powerups and the players go once the walls stand.

use super::Flaw;
use super::canvas::Canvas;
use super::options::Options;
use super::shape::{Point, Rect, one_of};
use crate::base::random::Rng;
use crate::grid::map::Tile;

/// Gives the family's caches their kinds or, if a number was asked for, lays out just that many.
pub fn powerups(canvas: &mut Canvas, options: &Options, rng: &mut Rng) -> Result<(), Flaw> {
    let mut spots: Vec<Point> = canvas.inside().points().filter(|&point| canvas.tile(point).is_powerup()).collect();
    let Some(wanted) = options.powerups else {
        spots.into_iter().for_each(|cache| canvas.paint(cache, one_of(rng, &options.kinds)));
        return Ok(());
    };
    rng.shuffle(&mut spots);
    canvas.fill(spots.iter().copied(), Tile::Empty);
    let mut missing = wanted;
    if wanted > 0 {
        spots.extend(landmarks_first(canvas, rng));
    }
    while missing > 0 {
        // Cells on an axis have fewer images: they make up what full sets of images cannot.
        let images = canvas.group.order().min(1 << missing.trailing_zeros());
        let free = || spots.iter().copied().filter(|&spot| canvas.tile(spot) == Tile::Empty);
        let exact = || free().filter(|&spot| canvas.orbit(spot).len() == images);
        let spot = exact().find(|&spot| is_roomy(canvas, spot)).or_else(|| exact().next());
        let spot = spot
            .or_else(|| free().find(|&spot| canvas.orbit(spot).len() < images))
            .ok_or(if missing == wanted && images == 1 { Flaw::Unpaired } else { Flaw::Powerups })?;
        canvas.paint(spot, one_of(rng, &options.kinds));
        missing -= canvas.orbit(spot).len();
    }
    Ok(())
}

/// Adds a `?` and its images where they stand out.
pub fn cache(canvas: &mut Canvas, rng: &mut Rng) {
    if let Some(spot) = landmarks_first(canvas, rng).into_iter().find(|&spot| is_roomy(canvas, spot)) {
        canvas.paint(spot, Tile::Mystery);
    }
}

/// A start and its opposite: far apart and with a choice of moves, if the board allows.
pub fn starts(canvas: &Canvas, rng: &mut Rng) -> Result<[Point; 2], Flaw> {
    let spots = landmarks_first(canvas, rng);
    let pairs = || spots.iter().map(|&spot| [spot, canvas.opposite(spot)]);
    let distance = |[one, two]: [Point; 2]| (one.0 - two.0).abs() + (one.1 - two.1).abs();
    let far = (canvas.inside().short_side() / 2).max(2);
    let good = || pairs().filter(|&pair| distance(pair) > far && is_roomy(canvas, pair[0]));
    let in_the_open = |&[start, _]: &[Point; 2]| canvas.exits(start) > 2 || canvas.inside().depth(start) == (0, 0);
    let good = good().find(in_the_open).or_else(|| good().next());
    // Starts that do not touch cannot block each other's only exit.
    good.or_else(|| pairs().find(|&pair| distance(pair) > 1 && canvas.exits(pair[0]) > 0)).ok_or(Flaw::Cramped)
}

/// Whether a player can pass through `spot`, and no powerup is or would be next to it.
fn is_roomy(canvas: &Canvas, spot: Point) -> bool {
    let around = || Rect::new(spot, 1, 1).inset(-1, -1).points();
    canvas.exits(spot) >= 2
        && !around().any(|near| canvas.tile(near).is_powerup())
        && !canvas.orbit(spot).skip(1).any(|image| around().any(|near| near == image))
}

/// The empty cells in random order, those on the centre lines and the corners' diagonals first.
fn landmarks_first(canvas: &Canvas, rng: &mut Rng) -> Vec<Point> {
    let inside = canvas.inside();
    let is_landmark = |&point: &Point| {
        let (down, across) = inside.depth(point);
        down == across || 2 * down + 1 == inside.height || 2 * across + 1 == inside.width
    };
    let (mut landmarks, mut others): (Vec<Point>, Vec<Point>) =
        inside.points().filter(|&point| canvas.tile(point) == Tile::Empty).partition(is_landmark);
    rng.shuffle(&mut landmarks);
    rng.shuffle(&mut others);
    landmarks.append(&mut others);
    landmarks
}
