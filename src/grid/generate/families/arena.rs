//! `powerups`: an open arena with a main feature, and `?` caches behind `x` barriers.

use super::enrich;
use super::rings::outline;
use crate::base::random::Rng;
use crate::grid::generate::canvas::Canvas;
use crate::grid::generate::group::Group;
use crate::grid::generate::options::Options;
use crate::grid::generate::placement;
use crate::grid::generate::shape::{Figure, Rect, one_of, roll};
use crate::grid::map::Tile;

/// Every cache has two ways out, so that taking it is not the end of the game.
const BUNKERS: [&str; 8] = ["x?x", "xx/x?", "xxx/x?/x", "xxx/ ? ", "#x#/ ? ", "#xx/x?/x", "x?x/x x", "#x/x?"];
const SHRINES: [&str; 4] = [" ? /?x?/ ? ", "x x/ ? /x x", "?", "? ?/ x /? ?"];
const SHRINE: f64 = 0.6;
const CELLS_PER_BUNKER: usize = 40;
const CELLS_PER_CACHE: usize = 20;
const FEWEST_CACHES: usize = 4;

pub fn draw(canvas: &mut Canvas, options: &Options, rng: &mut Rng) {
    enrich(canvas, options, 0.75, &[Group::FOUR_FOLD, Group::FOUR_FOLD, Group::ROTATE_90], rng);
    let feature = one_of(rng, &[Some(pen as fn(&mut Canvas, &mut Rng)), Some(pen), Some(fence), None, None]);
    if let Some(feature) = feature {
        feature(canvas, rng);
    }
    if rng.chance(SHRINE) {
        canvas.stamp(&canvas.centre(&Figure::parse(one_of(rng, &SHRINES))), 1);
    }
    let wanted = (canvas.area() / (CELLS_PER_BUNKER * canvas.group.order())).max(1);
    bunkers(canvas, if feature.is_none() || rng.chance(0.5) { wanted } else { wanted / 2 }, rng);
    let count = |canvas: &Canvas, tile| canvas.inside().points().filter(|&point| canvas.tile(point) == tile).count();
    if count(canvas, Tile::Barrier) == 0 {
        pen(canvas, rng);
    }
    let caches = count(canvas, Tile::Mystery);
    if caches < FEWEST_CACHES || (caches < canvas.area() / CELLS_PER_CACHE && rng.chance(0.5)) {
        placement::cache(canvas, rng);
    }
}

fn bunkers(canvas: &mut Canvas, wanted: usize, rng: &mut Rng) {
    const TRIES: usize = 20;
    let bunker = Figure::parse(one_of(rng, &BUNKERS));
    let gap = 1 + canvas.inside().short_side() / 15;
    for _ in 0..wanted {
        (0..TRIES).find(|_| canvas.stamp(&canvas.place(&bunker.turned(rng), rng), gap));
    }
}

/// A ring of barriers round the centre, open in the middle of its sides.
fn pen(canvas: &mut Canvas, rng: &mut Rng) {
    let inside = canvas.inside();
    let margin = |rng: &mut Rng, side: i32| roll(rng, (side / 5).max(1), ((side - 5) / 2).min(side / 3));
    let rows = margin(rng, inside.height);
    let pen = inside.inset(rows, if canvas.group.needs_square() { rows } else { margin(rng, inside.width) });
    let bevel = i32::from(pen.short_side() > 6 && rng.chance(0.3));
    canvas.fill(outline(pen, bevel), Tile::Barrier);
    let corners = |rect: Rect| rect.points().filter(move |&point| rect.depth(point) == (0, 0));
    if bevel == 0 && rng.chance(0.4) {
        canvas.fill(corners(pen), Tile::Wall);
    }
    let mut gate = |side: i32| roll(rng, 1, side - 4 - 2 * bevel);
    let (across, down) = (pen.middle(gate(pen.height), pen.width), pen.middle(pen.height, gate(pen.width)));
    canvas.fill(across.points().chain(down.points()), Tile::Empty);
    if rng.chance(0.7) {
        canvas.fill(corners(pen.inset(1 + bevel, 1)), Tile::Mystery);
    }
}

/// A wall across the arena, open in the middle, with stretches that armor or a bomb gets through.
fn fence(canvas: &mut Canvas, rng: &mut Rng) {
    let inside = canvas.inside();
    let row =
        if inside.height % 2 == 1 && rng.chance(0.6) { canvas.bounds.height / 2 } else { canvas.bounds.height / 3 };
    let line = Rect::new((row, inside.left), 1, inside.width);
    let length = roll(rng, inside.width / 4, (inside.width - 1) / 2 - i32::from(inside.width > 6));
    let weak_from = roll(rng, 0, length - 2);
    let weak = weak_from..roll(rng, weak_from + 1, length - 1);
    for point in line.points() {
        match line.depth(point).1 {
            depth if weak.contains(&depth) => canvas.paint(point, Tile::Barrier),
            depth if depth < length => canvas.paint(point, Tile::Wall),
            _ => {}
        }
    }
    if rng.chance(0.7) {
        let col = inside.left + one_of(rng, &[0, weak.start]);
        canvas.fill([(row - 1, col), (row - 1, canvas.bounds.width - 1 - col)], Tile::Mystery);
    }
}
