//! The geometry for cells that are few but spread over a large board. It looks up each cell's
//! neighbours, which is several times slower than shifting.

use std::collections::HashMap;

use super::cells::{Cells, Vertex, Word};
use super::geometry::{Coord, Geometry, STEPS};

pub struct Graph {
    vertices: HashMap<Coord, Vertex>,
    coords: [Coord; 256],
    steps: [[u128; 4]; 256],
    neighbours: [u128; 256],
}

impl Graph {
    pub const MAX_PER_COLOUR: usize = u128::BITS as usize;

    /// `None` if there are too many cells of one colour.
    pub fn new(cells: impl Iterator<Item = Coord>) -> Option<Box<Self>> {
        let mut graph =
            Box::new(Self { vertices: HashMap::new(), coords: [(0, 0); _], steps: [[0; 4]; _], neighbours: [0; _] });
        let mut counts = [0; 2];
        for coord in cells {
            let colour = ((coord.0 + coord.1) & 1) as usize;
            (counts[colour] < Self::MAX_PER_COLOUR).then_some(())?;
            let vertex = Vertex::new(counts[colour], colour);
            counts[colour] += 1;
            graph.vertices.insert(coord, vertex);
            graph.coords[usize::from(vertex.0)] = coord;
        }
        for (&(row, col), vertex) in &graph.vertices {
            let step = |(down, right): Coord| graph.vertices.get(&(row + down, col + right)).map_or(0, |to| to.word());
            let steps: [u128; 4] = STEPS.map(step);
            graph.steps[usize::from(vertex.0)] = steps;
            graph.neighbours[usize::from(vertex.0)] = steps.into_iter().sum();
        }
        Some(graph)
    }
}

impl Geometry for Graph {
    type Word = u128;

    fn steps(&self, cells: u128, colour: usize) -> [u128; 4] {
        let steps = cells.vertices(colour).map(|cell| self.steps[usize::from(cell.0)]);
        steps.fold([0; 4], |all, own| std::array::from_fn(|direction| all[direction] | own[direction]))
    }

    fn spread(&self, cells: u128, colour: usize) -> u128 {
        cells.vertices(colour).fold(0, |all, cell| all | self.neighbours[usize::from(cell.0)])
    }

    fn square(&self, centre: Vertex, radius: isize) -> Cells<u128> {
        let ((row, col), radius) = (self.coord(centre), radius as i32);
        let line = |row| (col - radius..=col + radius).filter_map(move |col| self.vertex((row, col)));
        (row - radius..=row + radius).flat_map(line).collect()
    }

    fn coord(&self, cell: Vertex) -> Coord {
        self.coords[usize::from(cell.0)]
    }

    fn vertex(&self, coord: Coord) -> Option<Vertex> {
        self.vertices.get(&coord).copied()
    }
}
