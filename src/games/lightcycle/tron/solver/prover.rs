//! The solver as bots and trainings use it: many short attempts on the positions of one game.

use super::{Effort, Goal, Prospect, Solver};
use crate::engine::Meter;
use crate::games::lightcycle::{AnyGridState, Proof, Prover};

impl Prover for Solver {
    fn prove(&mut self, state: &AnyGridState, max_nodes: u64, meter: &mut Meter) -> Option<Proof> {
        let solution = self.solve(state, Goal::OneWin, &mut Effort::IfCheap { meter, max_nodes }).ok()?;
        match solution.result {
            Prospect::Loss => Some(Proof::Loss),
            _ => solution.moves_with(Prospect::Win).next().map(Proof::Win),
        }
    }
}
