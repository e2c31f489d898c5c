//! `blocks`: solid rectangles of one or two sizes, sometimes around a centrepiece.

use super::{density, enrich};
use crate::base::random::Rng;
use crate::grid::generate::canvas::Canvas;
use crate::grid::generate::group::Group;
use crate::grid::generate::options::Options;
use crate::grid::generate::shape::{Figure, Rect, roll};

const CENTREPIECE: f64 = 0.25;

pub fn draw(canvas: &mut Canvas, options: &Options, rng: &mut Rng) {
    enrich(canvas, options, 0.6, &[Group::FOUR_FOLD, Group::FOUR_FOLD, Group::ROTATE_90, Group::BOTH_DIAGONALS], rng);
    let side = canvas.inside().short_side();
    let largest = 2 + side / 7;
    if rng.chance(CENTREPIECE) {
        let centre = canvas.inside().middle(roll(rng, 1, largest + 1), roll(rng, 1, largest + 1));
        canvas.stamp(&Figure::walls(centre.points()), 1);
    }
    let mut block = |thinnest: i32| {
        let height = roll(rng, thinnest, largest);
        Figure::walls(
            Rect::new((0, 0), height, roll(rng, if height == 1 { 2 } else { thinnest }, largest + 1)).points(),
        )
    };
    let sizes = [block(if side > 7 { 2 } else { 1 }), block(1)];
    let gap = roll(rng, 1, 1 + side / 10);
    canvas.sprinkle(density(options, 0.1, 0.22, rng), gap, |canvas| {
        let size = &sizes[usize::from(rng.chance(0.35))];
        canvas.place(&size.turned(rng), rng)
    });
}
