//! Which open cells are connected, and the repairs that leave none out of reach.

use super::Rejection;
use super::figure::{Coord, neighbours};
use super::sketch::Sketch;
use crate::Rng;
use crate::games::lightcycle::map::Tile;

/// A region of at most this many cells is filled in, not given a gate.
const POCKET: usize = 3;

/// Disjoint sets of open cells.
pub struct Regions {
    parents: Vec<usize>,
    sizes: Vec<usize>,
}

impl Regions {
    pub fn of(sketch: &Sketch) -> Self {
        let mut regions = Self { parents: (0..sketch.area()).collect(), sizes: vec![1; sketch.area()] };
        for (row, col) in open_coords(sketch) {
            regions.link(sketch, (row, col), &[(row - 1, col), (row, col - 1)]);
        }
        regions
    }

    fn root(&self, sketch: &Sketch, coord: Coord) -> usize {
        let mut index = sketch.index(coord);
        while self.parents[index] != index {
            index = self.parents[index];
        }
        index
    }

    fn link(&mut self, sketch: &Sketch, coord: Coord, others: &[Coord]) {
        for &other in others.iter().filter(|&&other| sketch.is_open(other)) {
            let (one, two) = (self.root(sketch, coord), self.root(sketch, other));
            if one != two {
                let (small, large) = if self.sizes[one] < self.sizes[two] { (one, two) } else { (two, one) };
                self.parents[small] = large;
                self.sizes[large] += self.sizes[small];
            }
        }
    }

    fn size(&self, sketch: &Sketch, coord: Coord) -> usize {
        self.sizes[self.root(sketch, coord)]
    }

    /// Whether both are open, with no way from one to the other.
    pub fn are_apart(&self, sketch: &Sketch, [one, two]: [Coord; 2]) -> bool {
        sketch.is_open(one) && sketch.is_open(two) && self.root(sketch, one) != self.root(sketch, two)
    }

    /// Clears `coord` and its images.
    pub fn open(&mut self, sketch: &mut Sketch, coord: Coord) {
        if sketch.can_paint(coord) {
            sketch.paint(coord, Tile::Empty);
            sketch.orbit(coord).for_each(|image| self.link(sketch, image, &neighbours(image)));
        }
    }

    /// A cell of the largest region.
    pub fn in_largest(&self, sketch: &Sketch) -> Option<Coord> {
        open_coords(sketch).max_by_key(|&coord| (self.size(sketch, coord), sketch.opposite(coord) != coord, coord))
    }

    /// The open cells outside the regions of the largest size.
    fn stranded(&self, sketch: &Sketch) -> Vec<Coord> {
        let largest = open_coords(sketch).map(|coord| self.size(sketch, coord)).max();
        open_coords(sketch).filter(|&coord| Some(self.size(sketch, coord)) < largest).collect()
    }
}

fn open_coords(sketch: &Sketch) -> impl Iterator<Item = Coord> {
    sketch.inside().coords().filter(|&coord| sketch.is_open(coord))
}

/// Cuts gates between regions, and fills in those that remain cut off.
pub fn join(sketch: &mut Sketch, rng: &mut Rng) -> Result<(), Rejection> {
    let mut regions = Regions::of(sketch);
    let pockets: Vec<Coord> = open_coords(sketch).filter(|&coord| regions.size(sketch, coord) <= POCKET).collect();
    if !pockets.is_empty() {
        sketch.fill(pockets, Tile::Wall);
        regions = Regions::of(sketch);
    }
    let is_gate = |regions: &Regions, sketch: &Sketch, coord| {
        let [up, down, left, right] = neighbours(coord);
        !sketch.is_open(coord) && (regions.are_apart(sketch, [up, down]) || regions.are_apart(sketch, [left, right]))
    };
    let mut gates: Vec<Coord> = sketch.inside().coords().filter(|&coord| is_gate(&regions, sketch, coord)).collect();
    rng.shuffle(&mut gates);
    for gate in gates {
        if is_gate(&regions, sketch, gate) {
            regions.open(sketch, gate);
        }
    }
    let stranded = regions.stranded(sketch);
    // More than this would leave a slab where the family drew rooms.
    if stranded.len() > sketch.area() / 10 {
        return Err(Rejection::Cramped);
    }
    sketch.fill(stranded, Tile::Wall);
    Ok(())
}

/// Requires one region, or for separated players one and its images.
pub fn check(sketch: &Sketch, separated: bool) -> Result<(), Rejection> {
    let regions = Regions::of(sketch);
    let first = open_coords(sketch).next().ok_or(Rejection::Cramped)?;
    let homes: Vec<usize> = sketch.orbit(first).map(|image| regions.root(sketch, image)).collect();
    let homes = if separated { &homes[..] } else { &homes[..1] };
    // Only a template can keep the dividing wall from being whole.
    let is_parted = !separated || regions.are_apart(sketch, [first, sketch.opposite(first)]);
    if is_parted && open_coords(sketch).all(|coord| homes.contains(&regions.root(sketch, coord))) {
        Ok(())
    } else {
        Err(Rejection::Cramped)
    }
}
