//! The built-in bots.

use super::Four;
use super::board::{Board, Column};
use super::eval::Evaluation;
use super::solver::Solver;
use super::table::TranspositionTable;
use crate::engine::search::{self, Deepening, Position, Searcher};
use crate::engine::{Bot, ConfiguredBot, Fault, Player, Turn};
use crate::{Kind, Param, Params, Rng};

pub fn kinds() -> Vec<Kind> {
    let own = vec![
        Param::float("share", 0.0..=1.0, "The share of the budget that solving may use").or(0.5),
        Param::int("solver_bits", TranspositionTable::MIN_BITS.into()..=28, "The solver's table takes 2^n × 16 bytes")
            .or(16),
    ];
    let params = [own, Deepening::alphabeta_params(), Evaluation::params()].concat();
    let solver = Kind::new("solver", "Perfect play where its budget solves the position, else alpha-beta", params);
    let solver = ["table", "ordering", "pvs"].into_iter().fold(solver, |kind, key| kind.with_default(key, true));
    let random = Kind::new("random", "Any column that is not full", []);
    [vec![random], search::kinds(Evaluation::params()), vec![solver]].concat()
}

pub fn configure(kind: &str, params: &Params) -> ConfiguredBot<Four> {
    let searching = |searcher| Searching { searcher, eval: Evaluation::new(params) };
    match Searcher::new(kind, params) {
        Some(searcher) => ConfiguredBot::of(searching(searcher)),
        None if kind == "solver" => ConfiguredBot::of(Solving {
            solver: None,
            bits: params.int("solver_bits") as u32,
            share: params.float("share"),
            fallback: searching(Searcher::new("alphabeta", params).expect("it is a search")),
        }),
        None => ConfiguredBot::of(Random),
    }
}

#[derive(Clone)]
struct Random;

impl Bot<Four> for Random {
    fn choose(&mut self, board: &Board, turn: &mut Turn<'_>) -> Result<Column, Fault> {
        turn.rng.pick(&board.moves()).copied().ok_or(Fault::Illegal)
    }
}

#[derive(Clone)]
struct Searching {
    searcher: Searcher,
    eval: Evaluation,
}

impl Bot<Four> for Searching {
    fn begin(&mut self, _: &Board, _: Player, _: &mut Rng) {
        self.searcher.forget();
    }

    fn choose(&mut self, board: &Board, turn: &mut Turn<'_>) -> Result<Column, Fault> {
        self.searcher.choose(board, &mut self.eval, turn).ok_or(Fault::Illegal)
    }
}

#[derive(Clone)]
struct Solving {
    /// Made for the first move, since a sweep configures far more bots than play at once.
    solver: Option<Solver>,
    bits: u32,
    share: f64,
    fallback: Searching,
}

impl Bot<Four> for Solving {
    fn begin(&mut self, board: &Board, seat: Player, rng: &mut Rng) {
        self.solver.iter_mut().for_each(Solver::forget);
        self.fallback.begin(board, seat, rng);
    }

    fn choose(&mut self, board: &Board, turn: &mut Turn<'_>) -> Result<Column, Fault> {
        let solver = self.solver.get_or_insert_with(|| Solver::new(self.bits));
        let solution = turn.meter.lend(self.share, |meter| solver.solve(board, meter));
        // A proven win is worth more than a guess at a quicker one.
        if solution.exact().is_some() || solution.score.low > 0 {
            return Ok(solution.column);
        }
        self.fallback.choose(board, turn)
    }
}
