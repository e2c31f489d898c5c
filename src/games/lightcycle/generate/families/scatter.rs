//! `scatter`: pillars on a grid with some missing, or copies of a small figure.

use super::{add_symmetry, density};
use crate::Rng;
use crate::games::lightcycle::generate::figure::{Coord, Figure, between, one_of};
use crate::games::lightcycle::generate::options::GeneratorOptions;
use crate::games::lightcycle::generate::sketch::Sketch;
use crate::games::lightcycle::generate::symmetry_group::SymmetryGroup;

const FIGURES: [&str; 7] = ["#", "##", "##", "###", "##/#", "##/#", " # /###/ # "];

pub fn draw(sketch: &mut Sketch, options: &GeneratorOptions, rng: &mut Rng) {
    add_symmetry(
        sketch,
        options,
        0.8,
        &[SymmetryGroup::FOUR_FOLD, SymmetryGroup::ROTATE_90, SymmetryGroup::BOTH_DIAGONALS],
        rng,
    );
    let density = density(options, 0.08, 0.16, rng);
    if rng.chance(0.3) {
        pillar_grid(sketch, density, rng);
    } else {
        let figures = [one_of(rng, &FIGURES), "#"].map(Figure::parse);
        let gap = 1 + sketch.inside().short_side() / 14;
        sketch.sprinkle(density, gap, |sketch| sketch.place(&figures[usize::from(rng.chance(0.25))].turned(rng), rng));
    }
}

fn pillar_grid(sketch: &mut Sketch, density: f64, rng: &mut Rng) {
    let bounds = sketch.bounds;
    let margin = between(rng, 2, 3);
    let on_grid = |&coord: &Coord| {
        let (down, across) = bounds.depth(coord);
        (down - margin) % 2 == 0 && (across - margin) % 2 == 0
    };
    let mut candidates: Vec<Coord> = sketch.inside().coords().filter(on_grid).collect();
    rng.shuffle(&mut candidates);
    for candidate in candidates {
        if sketch.walls_short_of(density) > 0 {
            sketch.stamp(&Figure::walls([candidate]), 1);
        }
    }
}
