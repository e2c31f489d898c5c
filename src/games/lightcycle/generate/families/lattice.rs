//! `rooms` and `maze`: a grid of chambers, with some of the walls between them opened.

use std::ops::Range;

use super::add_symmetry;
use crate::Rng;
use crate::games::lightcycle::generate::figure::{Coord, Figure, Rect, between};
use crate::games::lightcycle::generate::options::GeneratorOptions;
use crate::games::lightcycle::generate::regions::Regions;
use crate::games::lightcycle::generate::sketch::Sketch;
use crate::games::lightcycle::generate::symmetry_group::SymmetryGroup;
use crate::games::lightcycle::map::Tile;

/// The wall between two chambers.
#[derive(Clone, Copy)]
struct Partition {
    wall: Rect,
    /// Whether it runs from left to right.
    level: bool,
}

impl Partition {
    fn length(self) -> i32 {
        if self.level { self.wall.width } else { self.wall.height }
    }

    /// A cell on either side.
    fn sides(self) -> [Coord; 2] {
        let Rect { top, left, height, width } = self.wall;
        if self.level { [(top - 1, left), (top + height, left)] } else { [(top, left - 1), (top, left + width)] }
    }

    fn gate(self, offset: i32, length: i32) -> Rect {
        let Rect { top, left, height, width } = self.wall;
        if self.level {
            Rect::new((top, left + offset), height, length)
        } else {
            Rect::new((top + offset, left), length, width)
        }
    }

    fn is_whole(self, sketch: &Sketch) -> bool {
        self.wall.coords().all(|coord| !sketch.is_open(coord))
    }
}

pub fn rooms(sketch: &mut Sketch, options: &GeneratorOptions, rng: &mut Rng) {
    const KNOCKED_THROUGH: f64 = 0.15;
    const SPARE_GATE: f64 = 0.6;
    const FURNISHED: f64 = 0.3;
    add_symmetry(sketch, options, 0.25, &[SymmetryGroup::FOUR_FOLD], rng);
    let side = sketch.inside().short_side();
    let narrowest = (2 + side / 9).min(6);
    let (chambers, partitions) = build(sketch, narrowest - i32::from(side < 7 || rng.chance(0.2))..narrowest * 2, rng);
    let mut regions = Regions::of(sketch);
    let (widest_gate, centred) = (between(rng, 1, narrowest - 1), rng.chance(0.4));
    let knocked_through = if chambers.len() > 4 { KNOCKED_THROUGH } else { 0.0 };
    for partition in partitions {
        if !partition.is_whole(sketch) || !(regions.are_apart(sketch, partition.sides()) || rng.chance(SPARE_GATE)) {
            continue;
        }
        let gate_width = widest_gate.min(partition.length() - 1);
        let slack = partition.length() - gate_width;
        let gate = match (rng.chance(knocked_through), centred) {
            (true, _) => partition.wall,
            (false, true) => partition.gate(slack / 2, gate_width + slack % 2),
            (false, false) => partition.gate(between(rng, 0, slack), gate_width),
        };
        gate.coords().for_each(|coord| regions.open(sketch, coord));
    }
    if chambers.len() > 1 && rng.chance(FURNISHED) {
        for chamber in chambers.into_iter().filter(|chamber| chamber.short_side() > 3) {
            sketch.stamp(&Figure::walls(chamber.middle(1, 1).coords()), 1);
        }
    }
}

pub fn maze(sketch: &mut Sketch, options: &GeneratorOptions, rng: &mut Rng) {
    const SHORTCUT: f64 = 0.04;
    add_symmetry(sketch, options, 0.15, &[SymmetryGroup::FOUR_FOLD, SymmetryGroup::ROTATE_90], rng);
    let side = sketch.inside().short_side();
    let corridors = if side > 12 && rng.chance(0.4) { 2..3 } else { 1..between(rng, 2, 3) };
    let (_, partitions) = build(sketch, corridors, rng);
    let mut regions = Regions::of(sketch);
    for partition in &partitions {
        if regions.are_apart(sketch, partition.sides()) || rng.chance(SHORTCUT) {
            partition.wall.coords().for_each(|coord| regions.open(sketch, coord));
        }
    }
    // A dead end is a lost game, so a maze full of them would leave nothing to decide.
    for partition in partitions {
        if partition.sides().into_iter().any(|side| sketch.exits(side) == 1) {
            sketch.fill(partition.wall.coords(), Tile::Empty);
        }
    }
}

/// Walls in the chambers, and returns them with the partitions, those in random order.
fn build(sketch: &mut Sketch, spans: Range<i32>, rng: &mut Rng) -> (Vec<Rect>, Vec<Partition>) {
    let Rect { height, width, .. } = sketch.bounds;
    let rows = bands(height, &spans, rng);
    let cols = if sketch.group.needs_square() { rows.clone() } else { bands(width, &spans, rng) };
    let rect = |rows: &Range<i32>, cols: &Range<i32>| {
        Rect::new((rows.start, cols.start), rows.len() as i32, cols.len() as i32)
    };
    let gaps = |bands: &[Range<i32>]| bands.windows(2).map(|pair| pair[0].end..pair[1].start).collect::<Vec<_>>();
    let grid = |rows: &[Range<i32>], cols: &[Range<i32>]| -> Vec<Rect> {
        rows.iter().flat_map(|row| cols.iter().map(move |col| rect(row, col))).collect()
    };
    let (level, upright) = (grid(&gaps(&rows), &cols), grid(&rows, &gaps(&cols)));
    let posts = grid(&gaps(&rows), &gaps(&cols));
    sketch.fill(level.iter().chain(&upright).chain(&posts).flat_map(|wall| wall.coords()), Tile::Wall);
    let partitions = |walls: Vec<Rect>, level| walls.into_iter().map(move |wall| Partition { wall, level });
    let mut partitions: Vec<Partition> = partitions(level, true).chain(partitions(upright, false)).collect();
    rng.shuffle(&mut partitions);
    (grid(&rows, &cols), partitions)
}

/// The open stretches along a side, which read the same from either end.
fn bands(side: i32, spans: &Range<i32>, rng: &mut Rng) -> Vec<Range<i32>> {
    let mut bands = Vec::new();
    let mut start = 1;
    loop {
        let end = start + between(rng, spans.start, spans.end - 1);
        if side - 2 * (end + 1) < spans.start {
            break;
        }
        bands.push(start..end);
        start = end + 1;
    }
    // On an even side, a wall in the very middle is two cells thick.
    let half = start..(side - 1) / 2;
    let middle = start..side - start;
    let too_wide = middle.len() as i32 > spans.end + 1;
    let split = half.len() as i32 >= spans.start && (too_wide || rng.chance(if side % 2 == 1 { 0.8 } else { 0.4 }));
    bands.extend(split.then_some(half));
    let mirrored: Vec<Range<i32>> = bands.iter().rev().map(|band| side - band.end..side - band.start).collect();
    bands.extend((!split).then_some(middle));
    bands.extend(mirrored);
    bands
}
