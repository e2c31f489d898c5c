//! Voronoi by a plain queue: the baseline of `lab bench`, and the reference for the kernels in tests.
//! It visits each cell once, from both heads at a time, and allocates nothing once it has run.

use crate::games::lightcycle::{CellIndex, Direction, GridState, Size};

/// A cell's mark is its distance times `STEP`, plus a bit for each head that is that near.
const STEP: u32 = 4;
const OWNERS: u32 = STEP - 1;

#[derive(Default)]
pub struct QueueVoronoi {
    queue: Vec<CellIndex>,
    marks: Vec<u32>,
}

impl QueueVoronoi {
    /// Player 1's Voronoi cells minus player 2's. Each head counts for itself, which cancels.
    pub fn voronoi<S: Size>(&mut self, grid: &GridState<S>) -> i32 {
        self.marks.clear();
        self.marks.resize(S::ALL_WALLS.as_ref().len(), 0);
        self.queue.clear();
        for (head, owner) in grid.status.heads.into_iter().zip([1, 2]) {
            self.marks[usize::from(head.0)] = owner;
            self.queue.push(head);
        }
        let (mut done, mut lead) = (0, 0);
        while let Some(&index) = self.queue.get(done) {
            done += 1;
            let further = self.marks[usize::from(index.0)] + STEP;
            lead += (further & 1) as i32 - (further >> 1 & 1) as i32;
            for next in Direction::ALL.map(|direction| index.step::<S>(direction)) {
                let mark = &mut self.marks[usize::from(next.0)];
                if *mark == 0 && grid.tile(next).is_open() {
                    *mark = further;
                    self.queue.push(next);
                } else {
                    *mark |= if *mark ^ further <= OWNERS { further } else { 0 };
                }
            }
        }
        lead
    }
}
