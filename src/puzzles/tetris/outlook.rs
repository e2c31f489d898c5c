//! How the beam ranks the stacks that the same pieces can make.

use super::piece::{CELLS, COLUMNS};
use super::stack::Profile;

const D: [i64; 16] = [100, 300, 100, 0, 20, 30, 20, 15, 5, 0, 0, 0, 0, 0, 0, 0];

pub struct Outlook {
    w: [i64; 16],
    steps: [i32; 256],
    walls: [i32; 256],
}

impl Outlook {
    pub fn new() -> Self {
        let w: [i64; 16] = D;
        let steps = std::array::from_fn(|d| {
            (0..d)
                .map(|k| match k {
                    0 => w[4],
                    1 => w[5],
                    2 => w[6],
                    3..6 => w[7],
                    6..16 => w[8],
                    _ => w[9],
                })
                .sum::<i64>() as i32
        });
        let walls = std::array::from_fn(|i| {
            let d = i as i64 - 128;
            (w[10] * d.clamp(0, 1)
                + w[11] * (d - 1).clamp(0, 3)
                + w[12] * (-d).clamp(0, 1)
                + w[13] * (-d - 1).clamp(0, 3)) as i32
        });
        Self { w, steps, walls }
    }

    #[inline]
    pub fn cost(&self, profile: &Profile, pieces_left: usize) -> i64 {
        let (w, h) = (&self.w, &profile.heights);
        let height = profile.height() as i64;
        if pieces_left == 0 {
            return height - ((profile.lines as i64) << 10);
        }
        let _ = (COLUMNS, CELLS);
        let steps: i32 = h.windows(2).map(|p| self.steps[usize::from(p[0].abs_diff(p[1]))]).sum();
        let wall = |a: u8, b: u8| self.walls[usize::from((128 + b).wrapping_sub(a))];
        w[0] * profile.holes as i64 + w[1] * profile.holed_rows as i64 - w[2] * profile.lines as i64
            + w[3] * height
            + (steps + wall(h[0], h[1]) + wall(h[7], h[6])) as i64
    }
}
