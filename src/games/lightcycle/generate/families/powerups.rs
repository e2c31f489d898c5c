//! `powerups`: an open arena with a main feature, and `?` caches behind `x` barriers.

use super::add_symmetry;
use super::rings::outline;
use crate::Rng;
use crate::games::lightcycle::generate::figure::{Figure, Rect, between, one_of};
use crate::games::lightcycle::generate::options::GeneratorOptions;
use crate::games::lightcycle::generate::placement;
use crate::games::lightcycle::generate::sketch::Sketch;
use crate::games::lightcycle::generate::symmetry_group::SymmetryGroup;
use crate::games::lightcycle::map::Tile;

/// Every cache has two ways out, so that taking it is not the end of the game.
const BUNKERS: [&str; 8] = ["x?x", "xx/x?", "xxx/x?/x", "xxx/ ? ", "#x#/ ? ", "#xx/x?/x", "x?x/x x", "#x/x?"];
const SHRINES: [&str; 4] = [" ? /?x?/ ? ", "x x/ ? /x x", "?", "? ?/ x /? ?"];
const SHRINE: f64 = 0.6;
const CELLS_PER_BUNKER: usize = 40;
const CELLS_PER_CACHE: usize = 20;
const FEWEST_CACHES: usize = 4;

pub fn draw(sketch: &mut Sketch, options: &GeneratorOptions, rng: &mut Rng) {
    add_symmetry(
        sketch,
        options,
        0.75,
        &[SymmetryGroup::FOUR_FOLD, SymmetryGroup::FOUR_FOLD, SymmetryGroup::ROTATE_90],
        rng,
    );
    let feature = one_of(rng, &[Some(pen as fn(&mut Sketch, &mut Rng)), Some(pen), Some(fence), None, None]);
    if let Some(feature) = feature {
        feature(sketch, rng);
    }
    if rng.chance(SHRINE) {
        sketch.stamp(&sketch.centre(&Figure::parse(one_of(rng, &SHRINES))), 1);
    }
    let wanted = (sketch.area() / (CELLS_PER_BUNKER * sketch.group.order())).max(1);
    bunkers(sketch, if feature.is_none() || rng.chance(0.5) { wanted } else { wanted / 2 }, rng);
    let count = |sketch: &Sketch, tile| sketch.inside().coords().filter(|&coord| sketch.tile(coord) == tile).count();
    if count(sketch, Tile::Barrier) == 0 {
        pen(sketch, rng);
    }
    let caches = count(sketch, Tile::RandomPowerup);
    if caches < FEWEST_CACHES || (caches < sketch.area() / CELLS_PER_CACHE && rng.chance(0.5)) {
        placement::cache(sketch, rng);
    }
}

fn bunkers(sketch: &mut Sketch, wanted: usize, rng: &mut Rng) {
    const TRIES: usize = 20;
    let bunker = Figure::parse(one_of(rng, &BUNKERS));
    let gap = 1 + sketch.inside().short_side() / 15;
    for _ in 0..wanted {
        (0..TRIES).find(|_| sketch.stamp(&sketch.place(&bunker.turned(rng), rng), gap));
    }
}

/// A ring of barriers round the centre, open in the middle of its sides.
fn pen(sketch: &mut Sketch, rng: &mut Rng) {
    let inside = sketch.inside();
    let margin = |rng: &mut Rng, side: i32| between(rng, (side / 5).max(1), ((side - 5) / 2).min(side / 3));
    let rows = margin(rng, inside.height);
    let pen = inside.inset(rows, if sketch.group.needs_square() { rows } else { margin(rng, inside.width) });
    let bevel = i32::from(pen.short_side() > 6 && rng.chance(0.3));
    sketch.fill(outline(pen, bevel), Tile::Barrier);
    let corners = |rect: Rect| rect.coords().filter(move |&coord| rect.depth(coord) == (0, 0));
    if bevel == 0 && rng.chance(0.4) {
        sketch.fill(corners(pen), Tile::Wall);
    }
    let mut gate = |side: i32| between(rng, 1, side - 4 - 2 * bevel);
    let (across, down) = (pen.middle(gate(pen.height), pen.width), pen.middle(pen.height, gate(pen.width)));
    sketch.fill(across.coords().chain(down.coords()), Tile::Empty);
    if rng.chance(0.7) {
        sketch.fill(corners(pen.inset(1 + bevel, 1)), Tile::RandomPowerup);
    }
}

/// A wall across the arena, open in the middle, with stretches that armor or a bomb gets through.
fn fence(sketch: &mut Sketch, rng: &mut Rng) {
    let inside = sketch.inside();
    let row =
        if inside.height % 2 == 1 && rng.chance(0.6) { sketch.bounds.height / 2 } else { sketch.bounds.height / 3 };
    let line = Rect::new((row, inside.left), 1, inside.width);
    let length = between(rng, inside.width / 4, (inside.width - 1) / 2 - i32::from(inside.width > 6));
    let weak_from = between(rng, 0, length - 2);
    let weak = weak_from..between(rng, weak_from + 1, length - 1);
    for coord in line.coords() {
        match line.depth(coord).1 {
            depth if weak.contains(&depth) => sketch.paint(coord, Tile::Barrier),
            depth if depth < length => sketch.paint(coord, Tile::Wall),
            _ => {}
        }
    }
    if rng.chance(0.7) {
        let col = inside.left + one_of(rng, &[0, weak.start]);
        sketch.fill([(row - 1, col), (row - 1, sketch.bounds.width - 1 - col)], Tile::RandomPowerup);
    }
}
