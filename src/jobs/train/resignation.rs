//! Ending a training game once it is decided. Filling a large board takes most of its plies, and
//! teaches little.

use crate::engine::{GameResult, Player};
use crate::games::lightcycle::eval::permanently_separated;
use crate::games::lightcycle::{AnyGridState, Simd, sized};

/// How long a game must stay decided, so that the network also learns what such a game looks like.
const PLIES: u32 = 6;

pub struct Resignation {
    /// In moves; 0 for never.
    lead: i32,
    decided_plies: u32,
}

impl Resignation {
    pub fn new(lead: i32) -> Self {
        Self { lead, decided_plies: 0 }
    }

    /// Called after every ply.
    pub fn after(&mut self, state: &AnyGridState) -> Option<GameResult> {
        let simd = Simd::best();
        if self.lead == 0
            || state.status().result.is_some()
            || !sized!(state, grid => permanently_separated(simd, grid))
        {
            return None;
        }
        let [one, two] = sized!(state, grid => grid.status.heads.map(|head| simd.path_bound(&grid.free, head)));
        self.decided_plies = if (one - two).abs() >= self.lead { self.decided_plies + 1 } else { 0 };
        (self.decided_plies >= PLIES).then_some(GameResult::Win(Player::BOTH[usize::from(two > one)]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::lightcycle::samples::drawn;

    fn verdicts(lead: i32, row: &str) -> Vec<Option<GameResult>> {
        let (mut resignation, state) = (Resignation::new(lead), drawn(&[row]));
        (0..PLIES).map(|_| resignation.after(&state)).collect()
    }

    #[test]
    fn only_a_player_who_stays_cut_off_and_far_enough_behind_resigns() {
        assert_eq!(verdicts(3, "1 #2    ")[4..], [None, Some(GameResult::Win(Player::Two))]);
        for (lead, row) in [(4, "1 #2    "), (0, "1 #2    "), (3, "1  2      "), (3, "1!x2    ")] {
            assert_eq!(verdicts(lead, row), [None; PLIES as usize], "{row}");
        }
    }
}
