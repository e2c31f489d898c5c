//! How the beam ranks the stacks that the same pieces can make. The costs were tuned on generated
//! sequences, from uniform to S and Z only.

use super::piece::COLUMNS;
use super::stack::{Profile, WINDOW};

const HOLE: i32 = 45;
const HOLED_ROW: i32 = 160;
const HEIGHT: i32 = 12;
/// The first, second, ... row of a step between two columns; the last cost repeats. One row suits an S or a Z.
const STEP: [i32; 9] = [-10, 30, 20, 15, 15, 15, 15, 15, 10];
/// Likewise for a gap one column wide. A deep one costs more than the holes it would leave, or it would never be closed.
const SHAFT: [i32; 5] = [5, 100, 110, 110, HOLE + HOLED_ROW + 20];
/// For each of up to two rows by which a column at a wall is lower, or higher, than its neighbour.
const LOW_AT_WALL: i32 = 15;
const HIGH_AT_WALL: i32 = -10;
/// For each row by which a column lags further behind the highest than the slack allows.
const LAG: i32 = 100;

pub struct Ranking {
    /// Mixed pieces want a level stack. S and Z alone are best stacked in lanes, left to drift far apart.
    slack: u8,
    /// By depth.
    steps: [i32; WINDOW + 1],
    shafts: [i32; WINDOW + 1],
}

impl Ranking {
    pub fn new(slack: u8) -> Self {
        let totals =
            |costs: &[i32]| std::array::from_fn(|depth| (0..depth).map(|row| costs[row.min(costs.len() - 1)]).sum());
        Self { slack, steps: totals(&STEP), shafts: totals(&SHAFT) }
    }

    /// Lower is better.
    #[inline]
    pub fn cost(&self, profile: &Profile) -> i64 {
        let heights = &profile.heights;
        let mut walled = [WINDOW as u8; COLUMNS + 2];
        walled[1..=COLUMNS].copy_from_slice(heights);
        let steps: i32 = heights.windows(2).map(|pair| self.steps[usize::from(pair[0].abs_diff(pair[1]))]).sum();
        let depth = |around: &[u8]| usize::from(around[0].min(around[2]).saturating_sub(around[1]));
        let shafts: i32 = walled.windows(3).map(|around| self.shafts[depth(around)]).sum();
        let walls = at_wall(heights[0], heights[1]) + at_wall(heights[COLUMNS - 1], heights[COLUMNS - 2]);
        let lowest_allowed = (profile.top() as u8).saturating_sub(self.slack);
        let lag: i32 = heights.iter().map(|&height| i32::from(lowest_allowed.saturating_sub(height))).sum();
        i64::from(steps + shafts + walls + LAG * lag)
            + i64::from(HOLE) * i64::from(profile.holes)
            + i64::from(HOLED_ROW) * i64::from(profile.holed_rows)
            + i64::from(HEIGHT) * profile.height() as i64
    }
}

/// After the last piece only the contest's order counts: most lines, then the lowest stack.
pub fn final_cost(profile: &Profile) -> i64 {
    // More than the heights in one beam can differ by.
    const LINE: i64 = 1 << 20;
    profile.height() as i64 - LINE * i64::from(profile.lines)
}

#[inline]
fn at_wall(outer: u8, inner: u8) -> i32 {
    LOW_AT_WALL * i32::from(inner.saturating_sub(outer).min(2))
        + HIGH_AT_WALL * i32::from(outer.saturating_sub(inner).min(2))
}
