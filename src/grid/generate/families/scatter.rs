//! `scatter`: pillars on a grid with some missing, or copies of a small figure.

use super::{density, enrich};
use crate::base::random::Rng;
use crate::grid::generate::canvas::Canvas;
use crate::grid::generate::group::Group;
use crate::grid::generate::options::Options;
use crate::grid::generate::shape::{Figure, Point, one_of, roll};

const FIGURES: [&str; 7] = ["#", "##", "##", "###", "##/#", "##/#", " # /###/ # "];

pub fn draw(canvas: &mut Canvas, options: &Options, rng: &mut Rng) {
    enrich(canvas, options, 0.8, &[Group::FOUR_FOLD, Group::ROTATE_90, Group::BOTH_DIAGONALS], rng);
    let density = density(options, 0.08, 0.16, rng);
    if rng.chance(0.3) {
        colonnade(canvas, density, rng);
    } else {
        let figures = [one_of(rng, &FIGURES), "#"].map(Figure::parse);
        let gap = 1 + canvas.inside().short_side() / 14;
        canvas.sprinkle(density, gap, |canvas| canvas.place(&figures[usize::from(rng.chance(0.25))].turned(rng), rng));
    }
}

fn colonnade(canvas: &mut Canvas, density: f64, rng: &mut Rng) {
    let bounds = canvas.bounds;
    let margin = roll(rng, 2, 3);
    let on_grid = |&point: &Point| {
        let (down, across) = bounds.depth(point);
        (down - margin) % 2 == 0 && (across - margin) % 2 == 0
    };
    let mut spots: Vec<Point> = canvas.inside().points().filter(on_grid).collect();
    rng.shuffle(&mut spots);
    for spot in spots {
        if canvas.walls_short_of(density) > 0 {
            canvas.stamp(&Figure::walls([spot]), 1);
        }
    }
}
