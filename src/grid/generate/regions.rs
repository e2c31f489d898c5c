//! Which open cells are connected, and the repairs that leave none out of reach.

use super::Flaw;
use super::canvas::Canvas;
use super::shape::{Point, neighbours};
use crate::base::random::Rng;
use crate::grid::map::Tile;

/// A region of at most this many cells is filled in, not given a gate.
const POCKET: usize = 3;

/// Disjoint sets of open cells.
pub struct Regions {
    parents: Vec<usize>,
    sizes: Vec<usize>,
}

impl Regions {
    pub fn of(canvas: &Canvas) -> Self {
        let mut regions = Self { parents: (0..canvas.area()).collect(), sizes: vec![1; canvas.area()] };
        for (row, col) in open_points(canvas) {
            regions.link(canvas, (row, col), &[(row - 1, col), (row, col - 1)]);
        }
        regions
    }

    fn root(&self, canvas: &Canvas, point: Point) -> usize {
        let mut index = canvas.index(point);
        while self.parents[index] != index {
            index = self.parents[index];
        }
        index
    }

    fn link(&mut self, canvas: &Canvas, point: Point, others: &[Point]) {
        for &other in others.iter().filter(|&&other| canvas.is_open(other)) {
            let (one, two) = (self.root(canvas, point), self.root(canvas, other));
            if one != two {
                let (small, large) = if self.sizes[one] < self.sizes[two] { (one, two) } else { (two, one) };
                self.parents[small] = large;
                self.sizes[large] += self.sizes[small];
            }
        }
    }

    fn size(&self, canvas: &Canvas, point: Point) -> usize {
        self.sizes[self.root(canvas, point)]
    }

    /// Whether both are open, with no way from one to the other.
    pub fn are_apart(&self, canvas: &Canvas, [one, two]: [Point; 2]) -> bool {
        canvas.is_open(one) && canvas.is_open(two) && self.root(canvas, one) != self.root(canvas, two)
    }

    /// Clears `point` and its images.
    pub fn open(&mut self, canvas: &mut Canvas, point: Point) {
        if canvas.can_paint(point) {
            canvas.paint(point, Tile::Empty);
            canvas.orbit(point).for_each(|image| self.link(canvas, image, &neighbours(image)));
        }
    }

    /// The open cells outside the regions of the largest size.
    fn stranded(&self, canvas: &Canvas) -> Vec<Point> {
        let largest = open_points(canvas).map(|point| self.size(canvas, point)).max();
        open_points(canvas).filter(|&point| Some(self.size(canvas, point)) < largest).collect()
    }
}

fn open_points(canvas: &Canvas) -> impl Iterator<Item = Point> {
    canvas.inside().points().filter(|&point| canvas.is_open(point))
}

/// Cuts gates between regions, and fills in those that remain cut off.
pub fn join(canvas: &mut Canvas, rng: &mut Rng) -> Result<(), Flaw> {
    let mut regions = Regions::of(canvas);
    let pockets: Vec<Point> = open_points(canvas).filter(|&point| regions.size(canvas, point) <= POCKET).collect();
    if !pockets.is_empty() {
        canvas.fill(pockets, Tile::Wall);
        regions = Regions::of(canvas);
    }
    let is_gate = |regions: &Regions, canvas: &Canvas, point| {
        let [up, down, left, right] = neighbours(point);
        !canvas.is_open(point) && (regions.are_apart(canvas, [up, down]) || regions.are_apart(canvas, [left, right]))
    };
    let mut gates: Vec<Point> = canvas.inside().points().filter(|&point| is_gate(&regions, canvas, point)).collect();
    rng.shuffle(&mut gates);
    for gate in gates {
        if is_gate(&regions, canvas, gate) {
            regions.open(canvas, gate);
        }
    }
    let stranded = regions.stranded(canvas);
    // More than this would leave a slab where the family drew rooms.
    if stranded.len() > canvas.area() / 10 {
        return Err(Flaw::Cramped);
    }
    canvas.fill(stranded, Tile::Wall);
    Ok(())
}

/// Requires one region, or for separated players one and its images.
pub fn check(canvas: &Canvas, separated: bool) -> Result<(), Flaw> {
    let regions = Regions::of(canvas);
    let first = open_points(canvas).next().ok_or(Flaw::Cramped)?;
    let homes: Vec<usize> = canvas.orbit(first).map(|image| regions.root(canvas, image)).collect();
    let homes = if separated { &homes[..] } else { &homes[..1] };
    if open_points(canvas).all(|point| homes.contains(&regions.root(canvas, point))) {
        Ok(())
    } else {
        Err(Flaw::Cramped)
    }
}
