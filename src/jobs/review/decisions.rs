//! The moves that the loser of a game chose, and the positions that it chose them in.

use crate::Result;
use crate::engine::{Game, Player};
use crate::games::lightcycle::eval::permanently_separated;
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::{AnyGridState, Direction, GridGame, Simd, sized};
use crate::report::analysis::review::finding::Mistake;
use crate::run::replay::Recording;

/// How many positions are in memory at once. All of a game on the largest board would take 300 MB.
const WINDOW: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Decision {
    pub ply: u32,
    pub played: Direction,
    /// Whether every other move crashes.
    pub forced: bool,
    /// Whether either player takes a trap between this and the loser's next move.
    pub chance_follows: bool,
}

pub struct Decisions<'a> {
    recording: &'a Recording,
    /// In the order of the game, without the opening.
    pub list: Vec<Decision>,
    /// Whether the opponent takes a trap before the loser's first move.
    pub chance_precedes: bool,
    /// The positions from `window_start` on.
    window: Vec<AnyGridState>,
    window_start: usize,
}

impl<'a> Decisions<'a> {
    pub fn new(recording: &'a Recording, loser: Player, mut opening_plies: usize) -> Result<Self> {
        let (mut list, mut chance_precedes) = (Vec::<Decision>::new(), false);
        let (mut states, mut ply) = (recording.states::<Tron>()?, 0);
        while let Some(state) = states.next().transpose()?.filter(|_| !states.rest().is_empty()) {
            let (played, _) = Direction::read(states.rest())?;
            if Tron::safe_moves(&state).is_empty() {
                opening_plies = opening_plies.min(ply);
            }
            if ply >= opening_plies {
                let (moves, is_chance) = sized!(&state, grid => (Tron::moves(grid), Tron::is_chance(grid, played)));
                if Tron::to_move(&state) == loser {
                    let forced = moves.iter().all(|&direction| direction == played);
                    list.push(Decision { ply: ply as u32, played, forced, chance_follows: false });
                }
                *list.last_mut().map_or(&mut chance_precedes, |last| &mut last.chance_follows) |= is_chance;
            }
            ply += 1;
        }
        Ok(Self { recording, list, chance_precedes, window: Vec::new(), window_start: 0 })
    }

    /// Those before `ply`, the last first.
    pub fn before(&self, ply: u32) -> Vec<Decision> {
        self.list.iter().rev().filter(|decision| decision.ply < ply).copied().collect()
    }

    /// It is quick while the decisions are asked for from the last to the first.
    pub fn position(&mut self, decision: Decision) -> Result<&AnyGridState> {
        let ply = decision.ply as usize;
        if !(self.window_start..self.window_start + self.window.len()).contains(&ply) {
            self.window.clear();
            self.window_start = (ply + 1).saturating_sub(WINDOW);
            self.window =
                self.recording.states::<Tron>()?.take(ply + 1).skip(self.window_start).collect::<Result<_>>()?;
        }
        Ok(&self.window[ply - self.window_start])
    }
}

impl Decision {
    /// This decision as a mistake in `position`.
    pub fn instead_of(self, better: Direction, position: &AnyGridState) -> Mistake {
        let (simd, mover) = (Simd::best(), Tron::to_move(position));
        let territory = |direction| {
            sized!(&mut position.clone(), grid => {
                Tron::make(grid, direction);
                let crashed = grid.status.result.is_some();
                if crashed { 0 } else { 1 + simd.territories(&grid.free, grid.status.heads)[mover].count() }
            })
        };
        Mistake {
            ply: self.ply,
            played: self.played,
            better,
            separated: sized!(position, grid => permanently_separated(simd, grid)),
            cells_lost: territory(better) - territory(self.played),
        }
    }
}
