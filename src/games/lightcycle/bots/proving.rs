//! Asks the game's exact solver for a winning move, before any search.

use crate::engine::{Budget, Turn};
use crate::games::lightcycle::{Direction, GridGame, GridState, Proof, Prover, Simd, Size};
use crate::{Param, Params};

/// No solver takes more cells, and counting them is quicker than asking.
const MAX_CELLS: i32 = 256;

pub struct Proving {
    share: f64,
    /// Made anew for each game.
    prover: Option<Box<dyn Prover>>,
}

impl Clone for Proving {
    fn clone(&self) -> Self {
        Self { prover: None, ..*self }
    }
}

impl Proving {
    pub fn param() -> Param {
        Param::float("prove", 0.0..=1.0, "The share of the budget in which Tron's solver may look for a sure win")
            .or(0.0)
    }

    /// `None` for a bot that does not prove.
    pub fn new(params: &Params) -> Option<Self> {
        let share = params.float("prove");
        (share > 0.0).then_some(Self { share, prover: None })
    }

    pub fn begin<G: GridGame>(&mut self) {
        self.prover = G::prover();
    }

    /// A proven loss is left to the search, since the opponent may not know of it.
    pub fn winning_move<S: Size>(&mut self, simd: Simd, grid: &GridState<S>, turn: &mut Turn<'_>) -> Option<Direction> {
        let is_small = || grid.status.heads.iter().all(|&head| simd.space(&grid.free, head) <= MAX_CELLS);
        let prover = self.prover.as_mut().filter(|_| is_small())?;
        let nodes = match turn.budget {
            Budget::Nodes(nodes) => nodes as f64,
            // A node of the solver takes about a third of a microsecond.
            Budget::Time(time) => 3.0 * time.as_micros() as f64,
        };
        let max_nodes = (self.share * nodes) as u64;
        match turn.meter.lend(self.share, |meter| prover.prove(&S::erase(grid.clone()), max_nodes, meter))? {
            Proof::Win(direction) => Some(direction),
            Proof::Loss => None,
        }
    }
}
