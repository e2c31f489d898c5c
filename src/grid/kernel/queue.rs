//! Flood fill and Voronoi by a plain queue: the kernels' twin in tests, and the yardstick of
//! `lab bench`. It allocates nothing once it has run.

use crate::grid::board::{Size, Spot};
use crate::grid::direction::Direction;
use crate::grid::field::Field;

pub const UNREACHED: u16 = u16::MAX;

#[derive(Default)]
pub struct Queue {
    queue: Vec<Spot>,
    /// From each head, by spot.
    pub distances: [Vec<u16>; 2],
}

impl Queue {
    /// Measures the distances from one `side`'s head, and returns how many cells it reaches.
    pub fn flood<S: Size>(&mut self, field: &Field<S>, side: usize) -> i32 {
        let (head, distances) = (field.status.heads[side], &mut self.distances[side]);
        distances.clear();
        distances.resize(S::ALL_WALLS.as_ref().len(), UNREACHED);
        distances[usize::from(head.0)] = 0;
        self.queue.clear();
        self.queue.push(head);
        let mut done = 0;
        while let Some(&spot) = self.queue.get(done) {
            done += 1;
            let further = distances[usize::from(spot.0)] + 1;
            for direction in Direction::ALL {
                let next = spot.step::<S>(direction);
                if field.square(next).is_open() && distances[usize::from(next.0)] == UNREACHED {
                    distances[usize::from(next.0)] = further;
                    self.queue.push(next);
                }
            }
        }
        done as i32 - 1
    }

    /// Player 1's Voronoi cells minus player 2's. Each head counts for itself, which cancels.
    pub fn voronoi<S: Size>(&mut self, field: &Field<S>) -> i32 {
        self.flood(field, 0);
        self.flood(field, 1);
        let [one, two] = &self.distances;
        one.iter().zip(two).map(|(one, two)| i32::from(one < two) - i32::from(two < one)).sum()
    }
}
