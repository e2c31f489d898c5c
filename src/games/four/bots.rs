//! The built-in bots.

use super::Four;
use super::board::Board;
use super::eval::Evaluation;
use super::solver::Solver;
use super::table::TranspositionTable;
use crate::engine::ConfiguredBot;
use crate::engine::search::{self, Deepening, Position, Searcher};
use crate::{Kind, Param, Params};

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
    if kind == "random" {
        return ConfiguredBot::memoryless(|board: &Board, turn| turn.rng.pick(&board.moves()).copied());
    }
    let mut eval = Evaluation::new(params);
    let Some(searcher) = Searcher::new(kind, params) else { return solving(params, eval) };
    ConfiguredBot::remembering(searcher, Searcher::forget, move |searcher, board: &Board, turn| {
        searcher.choose(board, &mut eval, turn)
    })
}

fn solving(params: &Params, mut eval: Evaluation) -> ConfiguredBot<Four> {
    let (bits, share) = (params.int("solver_bits") as u32, params.float("share"));
    let fallback = Searcher::new("alphabeta", params).expect("it is a search");
    let forget = |(solver, fallback): &mut (Option<Solver>, Searcher)| {
        solver.iter_mut().for_each(Solver::forget);
        fallback.forget();
    };
    ConfiguredBot::remembering((None, fallback), forget, move |(solver, fallback), board: &Board, turn| {
        // Made for the first move, since a sweep configures far more bots than play at once.
        let solver = solver.get_or_insert_with(|| Solver::new(bits));
        let solution = turn.meter.lend(share, |meter| solver.solve(board, meter));
        // A proven win is worth more than a guess at a quicker one.
        if solution.exact().is_some() || solution.score.low > 0 {
            return Some(solution.column);
        }
        fallback.choose(board, &mut eval, turn)
    })
}
