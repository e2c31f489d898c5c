//! Iterative deepening at the root, shared by minimax, alpha-beta and expectimax.

use super::alphabeta::SearchTables;
use super::history::History;
use super::transposition::TranspositionTable;
use super::{DECIDED, Eval, Position, Score, WIN};
use crate::engine::{Budget, GameResult, Meter, Player, Turn};
use crate::{Param, Params, Rng};

const MAX_DEPTH: i64 = 250;
pub(super) const INFINITY: Score = WIN + 1;

#[derive(Clone, Copy)]
pub(super) enum Algorithm {
    Minimax,
    AlphaBeta,
    Expectimax { samples: u32 },
}

#[derive(Clone)]
pub struct Deepening {
    algorithm: Algorithm,
    depth: u8,
    contempt: f32,
    tables: SearchTables,
}

/// One search in progress. All its scores are for `me`, the player who searches.
pub(super) struct DepthSearch<'a, P, E> {
    pub position: P,
    pub eval: &'a mut E,
    pub meter: &'a mut Meter,
    pub rng: &'a mut Rng,
    pub tables: &'a mut SearchTables,
    pub me: Player,
    pub draw: Score,
    /// Whether some line was cut short, so that a deeper search could tell more.
    pub met_horizon: bool,
}

impl Deepening {
    pub fn minimax_params() -> Vec<Param> {
        vec![
            Param::int("depth", 1..=MAX_DEPTH, "Plies to search, unless the budget ends first").or(MAX_DEPTH),
            super::contempt(),
        ]
    }

    pub fn alphabeta_params() -> Vec<Param> {
        let tables = [
            Param::flag("table", "Keep a transposition table").or(false),
            Param::int("table_bits", 4..=26, "The table holds 2^n entries of 16 bytes")
                .or(16)
                .needs("table = true", |bot| bot.flag("table")),
            Param::flag("ordering", "Try first the moves that were best before").or(false),
            Param::flag("pvs", "Principal-variation search: test later moves with a null window").or(false),
            Param::int("reduction", 0..=8, "Plies taken off late moves until one looks best; it can change the move")
                .or(0),
            Param::int("reduction_depth", 2..=MAX_DEPTH, "Plies that must remain for a move to be reduced")
                .or(5)
                .needs("a reduction above 0", |bot| bot.int("reduction") > 0),
        ];
        [Self::minimax_params(), tables.into()].concat()
    }

    pub fn expectimax_params() -> Vec<Param> {
        let samples = Param::int("samples", 1..=1000, "Outcomes drawn for each move that involves chance").or(4);
        [Self::minimax_params(), vec![samples]].concat()
    }

    pub(super) fn new(algorithm: Algorithm, params: &Params) -> Self {
        let tables = match algorithm {
            Algorithm::Minimax | Algorithm::Expectimax { .. } => SearchTables::default(),
            Algorithm::AlphaBeta => SearchTables {
                table: params.flag("table").then(|| TranspositionTable::new(params.int("table_bits") as u32)),
                history: params.flag("ordering").then(History::default),
                pvs: params.flag("pvs"),
                reduction: params.int("reduction") as u8,
                reduction_depth: params.int("reduction_depth") as u8,
            },
        };
        Self { algorithm, depth: params.int("depth") as u8, contempt: params.float("contempt") as f32, tables }
    }

    pub fn forget(&mut self) {
        self.tables.table.iter_mut().for_each(TranspositionTable::clear);
        self.tables.history.iter_mut().for_each(History::clear);
    }

    /// The move with its score for the mover, which is `None` if no depth was finished or the move was forced.
    pub fn choose<P: Position>(
        &mut self,
        position: &P,
        eval: &mut impl Eval<P>,
        turn: &mut Turn<'_>,
    ) -> Option<(P::Move, Option<Score>)> {
        let mut moves = position.moves();
        turn.rng.shuffle(&mut moves);
        let (mut best, mut score) = (0, None);
        if moves.len() > 1 {
            self.tables.history.iter_mut().for_each(History::fade);
            let draw = (-self.contempt * eval.scale()) as Score;
            let mut search = DepthSearch {
                draw,
                ..DepthSearch::new(position.clone(), eval, &mut turn.meter, turn.rng, &mut self.tables)
            };
            let step = whole_turns::<P>(1);
            for depth in (step..=whole_turns::<P>(self.depth)).step_by(step.into()) {
                search.met_horizon = false;
                let Some(found) = search.root(self.algorithm, &moves, best, depth) else { break };
                (best, score) = (found.0, Some(found.1));
                if search.meter.exhausted() || !search.met_horizon || found.1.abs() > DECIDED {
                    break;
                }
            }
        }
        moves.get(best).map(|&mv| (mv, score))
    }
}

/// Plain alpha-beta to exactly `depth` plies whatever the budget, for bots that are defined so.
#[inline(always)]
pub fn fixed_depth<P: Position>(
    position: P,
    eval: &mut impl Eval<P>,
    depth: u8,
    turn: &mut Turn<'_>,
) -> Option<P::Move> {
    let mut moves = position.moves();
    if moves.len() < 2 {
        return moves.first().copied();
    }
    turn.rng.shuffle(&mut moves);
    let (mut meter, mut tables) = (Meter::new(Budget::UNLIMITED), SearchTables::default());
    let mut search = DepthSearch::new(position, eval, &mut meter, turn.rng, &mut tables);
    let found = search.root(Algorithm::AlphaBeta, &moves, 0, whole_turns::<P>(depth));
    turn.meter.charge(meter.nodes());
    Some(moves[found.map_or(0, |(best, _)| best)])
}

/// `plies`, rounded up so that no simultaneous move is left pending.
pub(super) fn whole_turns<P: Position>(plies: u8) -> u8 {
    if P::SIMULTANEOUS { plies.next_multiple_of(2) } else { plies }
}

impl<'a, P: Position, E: Eval<P>> DepthSearch<'a, P, E> {
    #[inline(always)]
    pub fn new(
        position: P,
        eval: &'a mut E,
        meter: &'a mut Meter,
        rng: &'a mut Rng,
        tables: &'a mut SearchTables,
    ) -> Self {
        Self { me: position.to_move(), position, eval, meter, rng, tables, draw: 0, met_horizon: false }
    }

    /// The index and score of the best move, trying `first` first; `None` if the budget ends before
    /// that one is scored. Among equals the earliest in `moves` wins whatever the order of trial, so
    /// the shuffle alone breaks ties and pruning changes no move.
    #[inline(always)]
    fn root(&mut self, algorithm: Algorithm, moves: &[P::Move], first: usize, depth: u8) -> Option<(usize, Score)> {
        let mut best: Option<(usize, Score)> = None;
        for index in std::iter::once(first).chain((0..moves.len()).filter(|&index| index != first)) {
            let to_beat = best.map_or(-INFINITY, |(leader, score)| score - Score::from(index < leader));
            let score = match algorithm {
                Algorithm::AlphaBeta => self.try_root_move(moves[index], depth, to_beat, best.is_some()),
                Algorithm::Minimax => self.unpruned_move(moves[index], depth, 0, None),
                Algorithm::Expectimax { samples } => self.unpruned_move(moves[index], depth, 0, Some(samples)),
            };
            if self.meter.exhausted() {
                break;
            }
            if score > to_beat {
                best = Some((index, score));
            }
        }
        best
    }

    /// The score of a position that is over, or that lies at the horizon.
    #[inline(always)]
    pub fn leaf(&mut self, depth: u8, ply: Score) -> Option<Score> {
        match self.position.result() {
            Some(GameResult::Win(winner)) => Some(self.lost_by(winner.other(), ply)),
            Some(GameResult::Draw) => Some(self.draw),
            None if depth == 0 => {
                self.met_horizon = true;
                Some(self.eval.score(&self.position, self.me))
            }
            None => None,
        }
    }

    #[inline(always)]
    pub fn lost_by(&self, loser: Player, ply: Score) -> Score {
        if loser == self.me { ply - WIN } else { WIN - ply }
    }
}
