//! The families: each draws walls, barriers and `?` caches in a style of its own.

mod blocks;
mod diagonals;
mod lattice;
mod powerups;
mod rings;
mod scatter;

use super::figure::one_of;
use super::options::GeneratorOptions;
use super::placement;
use super::sketch::Sketch;
use super::symmetry_group::SymmetryGroup;
use crate::Rng;

type Draw = fn(&mut Sketch, &GeneratorOptions, &mut Rng);

pub struct Family {
    pub name: &'static str,
    pub help: &'static str,
    pub draw: Draw,
}

/// The family that never gives a map which is won by mirroring.
pub const SECRET: &str = "secret";

pub static FAMILIES: [Family; 8] = [
    Family { name: "blocks", help: "Solid blocks in an open room", draw: blocks::draw },
    Family { name: "diagonals", help: "Chains of blocks, slashes and stairs", draw: diagonals::draw },
    Family { name: "rings", help: "Rings within rings, with gates", draw: rings::draw },
    Family { name: "rooms", help: "Dividers with gates", draw: lattice::rooms },
    Family { name: "scatter", help: "Pillars and small figures", draw: scatter::draw },
    Family { name: "maze", help: "Corridors with loops", draw: lattice::maze },
    Family { name: "powerups", help: "Arenas with ? caches and x barriers", draw: powerups::draw },
    Family {
        name: SECRET,
        help: "A mix in the style of the course's maps, with no sure win by mirroring",
        draw: secret,
    },
];

fn secret(sketch: &mut Sketch, options: &GeneratorOptions, rng: &mut Rng) {
    const PLAIN: [Draw; 8] = [
        blocks::draw,
        blocks::draw,
        blocks::draw,
        diagonals::draw,
        diagonals::draw,
        rings::draw,
        rings::draw,
        lattice::rooms,
    ];
    const ARENAS: f64 = 0.2;
    if options.powerups != Some(0) && rng.chance(ARENAS) {
        return powerups::draw(sketch, options, rng);
    }
    one_of(rng, &PLAIN)(sketch, options, rng);
    if !sketch.has_fixed_cell() {
        placement::cache(sketch, rng);
    }
}

/// With this probability, draws from here on with more symmetry than the half turn that was asked
/// for. A half turn alone is hard to notice, and most maps that people draw have more.
fn add_symmetry(
    sketch: &mut Sketch,
    options: &GeneratorOptions,
    probability: f64,
    richer: &[SymmetryGroup],
    rng: &mut Rng,
) {
    if sketch.group == SymmetryGroup::ROTATE_180 && options.allows_more_symmetry() && rng.chance(probability) {
        let group = one_of(rng, richer);

        sketch.group = if group.fits(sketch.size()) { group } else { SymmetryGroup::FOUR_FOLD };
    }
}

/// The density that was asked for, else one between `low` and `high`.
fn density(options: &GeneratorOptions, low: f64, high: f64, rng: &mut Rng) -> f64 {
    options.density.unwrap_or_else(|| low + (high - low) * rng.unit())
}
