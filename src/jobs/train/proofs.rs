//! Exact values for the late positions of a training game.

use super::episode::Step;
use crate::engine::{Budget, Meter};
use crate::games::lightcycle::eval::permanently_separated;
use crate::games::lightcycle::{AnyGridState, GridGame, Proof, Simd, sized};

/// A proof is begun only if it is estimated to take at most this many times the nodes allowed.
const OPTIMISM: u64 = 4;

/// Each `bool` says whether the player to move wins.
#[derive(Default)]
pub struct Proofs {
    /// Of the game's last steps, the very last first.
    pub steps: Vec<bool>,
    /// The positions after the moves that were not played in those steps.
    pub alternatives: Vec<(AnyGridState, bool)>,
}

impl Proofs {
    /// Works back from the end of the game, so that each proof builds on the later ones, until a
    /// position takes more than `nodes`.
    pub fn find<G: GridGame>(steps: &[Step], nodes: u64) -> Self {
        let mut proofs = Self::default();
        let Some(mut prover) = G::prover().filter(|_| nodes > 0) else { return proofs };
        for Step { state, action, .. } in steps.iter().rev() {
            let mut prove = |state: &_| {
                let proof = prover.prove(state, OPTIMISM * nodes, &mut Meter::new(Budget::Nodes(nodes)));
                proof.map(|proof| proof != Proof::Loss)
            };
            let Some(wins) = prove(state) else { break };
            proofs.steps.push(wins);
            // The value of separated players is easy, and the game itself has enough of them.
            if sized!(state, grid => permanently_separated(Simd::best(), grid)) {
                continue;
            }
            for &direction in state.exits().moves().iter().filter(|&direction| direction != action) {
                let mut next = state.clone();
                let goes_on = sized!(&mut next, grid => {
                    let is_chance = G::is_chance(grid, direction);
                    G::make(grid, direction);
                    !is_chance && !G::moves(grid).is_empty()
                });
                if let Some(wins) = goes_on.then(|| prove(&next)).flatten() {
                    proofs.alternatives.push((next, wins));
                }
            }
        }
        proofs
    }
}
