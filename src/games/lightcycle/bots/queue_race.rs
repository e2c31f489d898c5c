//! How the course's TA-Bot2 scores a position: two breadth-first queues take turns, one cell at a time. So a head in a
//! corridor races ahead of one in the open, and as neighbours are queued in random order, the score is random too.

use crate::games::lightcycle::{CellIndex, GridState, Size, Tile};

/// The orders of four neighbours.
const ORDERS: usize = 24;

/// The memory of a race, which is kept from one to the next.
#[derive(Clone, Default)]
pub struct QueueRace([Vec<[u8; 2]>; 2]);

struct Queue<'a> {
    /// Each cell as the index of the one above it.
    cells: &'a mut [[u8; 2]],
    taken: usize,
    queued: usize,
}

impl QueueRace {
    /// The cells that the first of `heads` claims, less those of the second. `seed` draws the orders.
    pub fn lead<S: Size>(&mut self, grid: &GridState<S>, heads: [CellIndex; 2], mut seed: u64) -> i32 {
        let mut tiles = grid.tiles();
        let [mut mine, mut theirs] = self.0.each_mut().map(|cells| {
            cells.resize(S::SIDE * S::SIDE + 4, [0; 2]);
            Queue { cells, taken: 0, queued: 1 }
        });
        [mine.cells[0], theirs.cells[0]] = heads.map(|head| (head.0 - S::STRIDE as u16).to_le_bytes());
        // A linear congruential generator, since a draw from the bot's own stream would cost as much as the turn.
        let mut order = || {
            seed = seed.wrapping_mul(0xd134_2543_de82_ef95).wrapping_add(1);
            (((seed >> 32) * ORDERS as u64) >> 32) as usize
        };
        while mine.taken < mine.queued && theirs.taken < theirs.queued {
            mine.take::<S>(tiles.as_mut(), order());
            theirs.take::<S>(tiles.as_mut(), order());
        }
        for queue in [&mut mine, &mut theirs] {
            while queue.taken < queue.queued {
                queue.take::<S>(tiles.as_mut(), 0);
            }
        }
        mine.queued as i32 - theirs.queued as i32
    }
}

impl Queue<'_> {
    /// Takes one cell, and claims and queues its free neighbours, without a branch on which they are.
    #[inline(always)]
    fn take<S: Size>(&mut self, tiles: &mut [Tile], order: usize) {
        let cell = u16::from_le_bytes(self.cells[self.taken]);
        let (around, mut free) = (&mut tiles[usize::from(cell)..][..=2 * S::STRIDE], 0);
        for (side, at) in [0, 2 * S::STRIDE, S::STRIDE - 1, S::STRIDE + 1].into_iter().enumerate() {
            free |= usize::from(std::mem::replace(&mut around[at], Tile::Wall).is_open()) << side;
        }
        let steps: &[[u64; ORDERS]; 16] = const { &ordered_steps(S::STRIDE as u64) };
        let neighbours = (u64::from(cell) * 0x0001_0001_0001_0001).wrapping_add(steps[free][order]);
        self.cells[self.queued..][..4].as_flattened_mut().copy_from_slice(&neighbours.to_le_bytes());
        self.taken += 1;
        self.queued += 0x4332_3221_3221_2110_u64.wrapping_shr(4 * free as u32) as usize & 7;
    }
}

/// For each set of free neighbours and each order, the steps to those neighbours, in 16 bits each and the first lowest.
const fn ordered_steps(stride: u64) -> [[u64; ORDERS]; 16] {
    let (mut table, mut index) = ([[0_u64; ORDERS]; 16], 0);
    while index < 16 * ORDERS {
        let (free, mut order) = (index / ORDERS, index % ORDERS);
        let (mut sides, mut left) = ([0, 1, 2, 3], 4);
        while left > 0 {
            sides.swap(order % left, left - 1);
            (order, left) = (order / left, left - 1);
            if free >> sides[left] & 1 != 0 {
                let (steps, step) = (&mut table[free][index % ORDERS], [stride.wrapping_neg(), stride, u64::MAX, 1]);
                *steps = (*steps << 16_u32).wrapping_add(step[sides[left]]);
            }
        }
        index += 1;
    }
    table
}
