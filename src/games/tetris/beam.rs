//! Beam search: after each piece, keep the most promising distinct stacks. Passes widen until the
//! answer cannot be bettered or the budget is gone.

use std::cmp::Reverse;

use super::endings::Endings;
use super::frontier::{Frontier, MAX_WIDTH};
use super::piece::{Move, Piece};
use super::ranking::{Ranking, final_cost};
use super::well::Well;
use super::{Tetris, most_lines};
use crate::engine::{Fault, Meter, Solver, Turn};
use crate::{Param, Params, cancel};

/// The most stacks a pass keeps before its finish. Each takes four bytes until the pass ends.
const MAX_HISTORY: usize = 1 << 25;
const FIRST_WIDTH: usize = 12;
const WIDENING: usize = 6;
/// For mixed pieces, for a few others among S and Z, and for S and Z alone.
const SLACKS: [u8; 3] = [7, 20, 44];
/// From this share of S and Z, the largest slack is tried first.
const SKEW_SHARE_FOR_LANES: f64 = 0.97;
/// An answer this close to the best possible went wrong near its end, so only the end is searched again.
const NEARLY_PERFECT_LINES: usize = 2;
/// Stacks in the backward search, for each in the forward one before its finish.
const ENDINGS_FACTOR: usize = 4;
/// The most it may take of what is left of the budget.
const ENDINGS_SHARE: f64 = 0.5;

pub fn params() -> Vec<Param> {
    vec![
        Param::int(
            "width",
            1..=MAX_WIDTH as i64,
            "Stacks kept after each piece, in one pass; leave out for ever wider passes",
        ),
        Param::int("finish_pieces", 0..=100, "The last pieces, which get a wider beam").or(20),
        Param::int("finish_factor", 1..=10_000, "How many times wider the beam is for them").or(20),
        Param::int(
            "slack",
            0..=56,
            "Rows by which a column may lag behind the highest for free; leave out to try several",
        ),
    ]
}

pub struct Beam {
    width: Option<usize>,
    finish_pieces: usize,
    finish_factor: usize,
    slack: Option<u8>,
}

/// Lines, then height: the greater is the better.
type Quality = (usize, Reverse<usize>);

struct Solution {
    moves: Vec<Move>,
    quality: Quality,
}

impl Solution {
    fn new(pieces: &[Piece], moves: Vec<Move>) -> Self {
        let well = Well::after(pieces, &moves);
        Self { moves, quality: (well.lines(), Reverse(well.height())) }
    }
}

/// No answer is better. An S or a Z cannot leave the well empty, as that would take a slide under an overhang.
fn best_possible(pieces: &[Piece]) -> Quality {
    match (most_lines(pieces.len()), pieces.len() % 2) {
        (lines, 0) if pieces.last().is_some_and(|last| last.is_skew()) => (lines - 1, Reverse(2)),
        (lines, odd) => (lines, Reverse(odd)),
    }
}

impl Solver<Tetris> for Beam {
    fn solve(&self, pieces: &Vec<Piece>, turn: &mut Turn<'_>) -> Result<Vec<Move>, Fault> {
        let rankings = self.rankings(pieces);
        let search = Pass { beam: self, pieces, ranking: &rankings[0], width: self.width.unwrap_or(FIRST_WIDTH) };
        let first = search.run(&[], &Endings::default(), &mut turn.meter);
        Ok(if self.width.is_some() { first } else { self.widen(pieces, first, &rankings, &mut turn.meter) }.moves)
    }
}

impl Beam {
    pub fn new(params: &Params) -> Self {
        let given = |key| params.get(key).map(|_| params.count(key));
        Self {
            width: given("width"),
            finish_pieces: params.count("finish_pieces"),
            finish_factor: params.count("finish_factor"),
            slack: given("slack").map(|slack| slack as u8),
        }
    }

    /// The likeliest to suit `pieces` comes first.
    fn rankings(&self, pieces: &[Piece]) -> Vec<Ranking> {
        let mut slacks = self.slack.map_or(SLACKS.to_vec(), |slack| vec![slack]);
        let skew = pieces.iter().filter(|piece| piece.is_skew()).count();
        if skew as f64 >= SKEW_SHARE_FOR_LANES * pieces.len() as f64 {
            slacks.reverse();
        }
        slacks.into_iter().map(Ranking::new).collect()
    }

    /// Each round is wider than the last, and leaves out the ranking that did worst in it.
    fn widen(&self, pieces: &[Piece], mut best: Solution, rankings: &[Ranking], meter: &mut Meter) -> Solution {
        let goal = best_possible(pieces);
        let mut contenders: Vec<(Quality, &Ranking)> = rankings.iter().map(|ranking| (best.quality, ranking)).collect();
        let mut width = FIRST_WIDTH;
        for round in 1.. {
            let nearly_perfect = goal.0 - best.quality.0 <= NEARLY_PERFECT_LINES;
            let ending = (2 * round * self.finish_pieces.max(1)).min(pieces.len());
            let redone = if nearly_perfect { ending } else { pieces.len() };
            for (quality, ranking) in &mut contenders {
                let wider = self.widest(redone, meter).min(MAX_HISTORY / redone.max(1)).min(WIDENING * width);
                if best.quality == goal || wider <= width {
                    return best;
                }
                let endings = nearly_perfect.then(|| {
                    meter.lend(ENDINGS_SHARE, |meter| Endings::new(pieces, ENDINGS_FACTOR * wider, ranking, meter))
                });
                let pass = Pass { beam: self, pieces, ranking, width: wider };
                let solution = pass.run(&best.moves[..pieces.len() - redone], &endings.unwrap_or_default(), meter);
                *quality = solution.quality;
                if solution.quality > best.quality {
                    best = solution;
                }
            }
            contenders.sort_by_key(|(quality, _)| Reverse(*quality));
            contenders.truncate((contenders.len() - 1).max(1));
            width *= WIDENING;
        }
        best
    }

    /// The width at which `pieces` more, finish included, would use up the budget.
    fn widest(&self, pieces: usize, meter: &Meter) -> usize {
        let finish = pieces.min(self.finish_pieces);
        let affordable = nodes_left(meter) / (pieces - finish + finish * self.finish_factor).max(1);
        affordable.min(MAX_WIDTH)
    }
}

struct Pass<'a> {
    beam: &'a Beam,
    pieces: &'a [Piece],
    ranking: &'a Ranking,
    width: usize,
}

impl Pass<'_> {
    /// Nodes between looks at the clock, once the pace is known.
    const PACING_INTERVAL: u64 = 64;

    /// Searches the pieces that come after the moves of `opening`.
    fn run(&self, opening: &[Move], endings: &Endings, meter: &mut Meter) -> Solution {
        let rest = &self.pieces[opening.len()..];
        let width = self.width.min(MAX_HISTORY / rest.len().max(1));
        let mut frontier = Frontier::after(self.pieces, opening);
        let (mut allowed, mut next_pacing, mut known_ending) = (1, 0, None);
        for (piece, left) in rest.iter().zip((1..=rest.len()).rev()) {
            known_ending = endings.find(frontier.stacks(), left);
            if known_ending.is_some() {
                break;
            }
            if meter.nodes() >= next_pacing || left <= self.beam.finish_pieces {
                allowed = self.stacks_allowed(left, width, meter);
                next_pacing = meter.nodes() + Self::PACING_INTERVAL.min(meter.nodes());
            }
            if left == 1 {
                frontier.advance(*piece, 1, final_cost);
            } else {
                frontier.advance(*piece, allowed, |profile| self.ranking.cost(profile));
            }
            meter.charge(frontier.stacks().len() as u64);
        }
        let (stack, ending) = known_ending.unwrap_or_default();
        Solution::new(self.pieces, [opening, &frontier.moves_to(stack, rest), &ending].concat())
    }

    /// The stacks to keep after the first of the `left` pieces.
    fn stacks_allowed(&self, left: usize, width: usize, meter: &Meter) -> usize {
        let stacks = if left <= self.beam.finish_pieces {
            (width * self.beam.finish_factor).min(nodes_left(meter) / left)
        } else {
            width.min(self.beam.widest(left, meter))
        };
        stacks.clamp(1, MAX_WIDTH)
    }
}

/// At the pace so far, which for a node budget is exact. Before the first node there is no pace.
fn nodes_left(meter: &Meter) -> usize {
    let nodes = meter.nodes() as f64;
    if cancel::requested() { 0 } else { (nodes / meter.used() - nodes).round() as usize }
}

#[cfg(test)]
mod tests {
    use super::super::stack::Stack;
    use super::*;
    use crate::engine::Budget;
    use crate::games::conformance::puzzles::{generated, solved, solved_with};

    fn sequence(family: &str, pieces: i32, seed: u64) -> Vec<Piece> {
        generated::<Tetris>(family, &Params::default().with("pieces", pieces), seed)
    }

    fn quality(kind: &str, pieces: &Vec<Piece>, budget: Budget) -> Quality {
        Solution::new(pieces, solved::<Tetris>(kind, pieces, budget)).quality
    }

    fn best_of_all_answers(stack: &Stack, pieces: &[Piece]) -> Quality {
        let Some((&piece, rest)) = pieces.split_first() else {
            return (stack.profile.lines as usize, Reverse(stack.profile.height()));
        };
        let merits = stack.drops(piece).map(|(placement, landing)| {
            let mut next = *stack;
            next.play(placement, landing);
            best_of_all_answers(&next, rest)
        });
        merits.max().unwrap()
    }

    #[test]
    fn no_answer_to_a_tiny_sequence_is_better() {
        for pieces in (0..20).map(|seed| sequence("uniform", seed % 5, seed as u64)) {
            let best = best_of_all_answers(&Stack::new(), &pieces);
            assert_eq!(quality("beam", &pieces, Budget::UNLIMITED), best, "{pieces:?}");
            assert!(best <= best_possible(&pieces));
        }
    }

    #[test]
    fn mixed_sequences_end_as_well_as_they_can() {
        for pieces in (0..12).map(|seed| sequence("bag", 100 + seed % 2, seed as u64)) {
            assert_eq!(quality("beam", &pieces, Budget::Nodes(100_000)), best_possible(&pieces), "{pieces:?}");
        }
    }

    #[test]
    fn s_and_z_alone_clear_nearly_every_line_at_the_default_budget() {
        let pieces = generated::<Tetris>("sz", &Params::default().with("share", 1), 1);
        assert!(quality("beam", &pieces, Budget::DEFAULT).0 > 960);
    }

    #[test]
    fn greedy_play_is_nearly_perfect_on_mixed_pieces_where_naive_play_is_not() {
        let pieces = sequence("uniform", 400, 1);
        let [naive, dellacherie, bcts] =
            ["naive", "dellacherie", "bcts"].map(|kind| quality(kind, &pieces, Budget::DEFAULT).0);
        assert!(naive < 150 && dellacherie.min(bcts) > 190, "{naive} {dellacherie} {bcts}");
    }

    #[test]
    fn a_given_width_is_kept_up_to_the_wider_finish() {
        let params = Params::default().with("width", 5).with("finish_pieces", 10).with("finish_factor", 3);
        let (_, nodes) = solved_with::<Tetris>("beam", &params, &sequence("uniform", 100, 1), Budget::UNLIMITED);
        // The first and the last piece keep one stack each.
        assert_eq!(nodes, 1 + 89 * 5 + 9 * 15 + 1);
    }
}
