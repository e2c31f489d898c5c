//! Beam search: after each piece, keep the most promising distinct stacks. Passes widen until the
//! answer cannot be bettered or the budget is gone.

use std::cmp::Reverse;

use super::frontier::{Frontier, MAX_WIDTH};
use super::outlook::Outlook;
use super::piece::{Move, Piece};
use super::{Tetris, most_lines};
use crate::budget::Meter;
use crate::catalog::Param;
use crate::game::{Fault, Turn};
use crate::interrupt;
use crate::params::Params;
use crate::puzzle::Solver;

/// The most stacks a pass keeps before its finish. Each takes four bytes until the pass ends.
const MAX_HISTORY: usize = 1 << 25;
const FIRST_WIDTH: usize = 12;
const WIDENING: usize = 6;
/// An answer this close to the bound went wrong near its end, so only the end is searched again.
const NEARLY_PERFECT_LINES: usize = 2;

pub fn params() -> Vec<Param> {
    vec![
        Param::int(
            "width",
            1..=MAX_WIDTH as i64,
            "Stacks kept after each piece; leave out to widen while the budget lasts",
        ),
        Param::int("finish_pieces", 0..=100, "The last pieces, which get a wider beam").or(20),
        Param::int("finish_factor", 1..=10_000, "How many times wider the beam is for them").or(50),
    ]
}

pub struct Beam {
    width: Option<usize>,
    finish_pieces: usize,
    finish_factor: usize,
    outlook: Outlook,
}

struct Plan {
    moves: Vec<Move>,
    lines: usize,
    height: usize,
}

impl Plan {
    fn merit(&self) -> (usize, Reverse<usize>) {
        (self.lines, Reverse(self.height))
    }

    fn lines_short(&self) -> usize {
        most_lines(self.moves.len()) - self.lines
    }

    fn is_perfect(&self) -> bool {
        self.lines_short() == 0 && self.height <= 1
    }
}

impl Solver<Tetris> for Beam {
    fn solve(&self, pieces: &Vec<Piece>, turn: &mut Turn<'_>) -> Result<Vec<Move>, Fault> {
        let meter = &mut turn.meter;
        let mut best = self.pass(pieces, &[], self.width.unwrap_or(FIRST_WIDTH), meter);
        let (mut width, mut ending) = (FIRST_WIDTH, 0);
        while self.width.is_none() && !best.is_perfect() && width < MAX_WIDTH {
            ending += 2 * self.finish_pieces.max(1);
            let redone =
                if best.lines_short() <= NEARLY_PERFECT_LINES { ending.min(pieces.len()) } else { pieces.len() };
            if self.widest(redone, meter) <= width {
                break;
            }
            width *= WIDENING;
            let plan = self.pass(pieces, &best.moves[..pieces.len() - redone], width, meter);
            if plan.merit() > best.merit() {
                best = plan;
            }
        }
        Ok(best.moves)
    }
}

impl Beam {
    pub fn new(params: &Params) -> Self {
        Self {
            width: params.get("width").map(|_| params.count("width")),
            finish_pieces: params.count("finish_pieces"),
            finish_factor: params.count("finish_factor"),
            outlook: Outlook::new(),
        }
    }

    /// Searches the pieces that come after the moves of `opening`.
    fn pass(&self, pieces: &[Piece], opening: &[Move], width: usize, meter: &mut Meter) -> Plan {
        /// Nodes between looks at the clock.
        const PACING_INTERVAL: u64 = 64;
        let rest = &pieces[opening.len()..];
        let width = width.min(MAX_HISTORY / rest.len().max(1));
        let mut frontier = Frontier::after(pieces, opening);
        let (mut allowed, mut next_pacing) = (1, 0);
        for (placed, &piece) in rest.iter().enumerate() {
            let left = rest.len() - placed;
            if meter.nodes() >= next_pacing || left <= self.finish_pieces {
                allowed = self.stacks_allowed(left, width, meter);
                next_pacing = meter.nodes() + PACING_INTERVAL;
            }
            frontier.advance(piece, left - 1, allowed, &self.outlook);
            meter.charge(frontier.stacks().len() as u64);
        }
        let end = frontier.stacks()[0].profile;
        Plan { moves: [opening, &frontier.best_moves(rest)].concat(), lines: end.lines as usize, height: end.height() }
    }

    /// The stacks to keep after the first of the `left` pieces, at most `width` before the finish.
    fn stacks_allowed(&self, left: usize, width: usize, meter: &Meter) -> usize {
        let stacks = if left <= self.finish_pieces {
            (width * self.finish_factor).min(nodes_left(meter) / left.max(1))
        } else {
            width.min(self.widest(left, meter))
        };
        stacks.clamp(1, MAX_WIDTH)
    }

    /// The width at which `pieces` more, finish included, would use up the budget.
    fn widest(&self, pieces: usize, meter: &Meter) -> usize {
        let finish = pieces.min(self.finish_pieces);
        (nodes_left(meter) / (pieces - finish + finish * self.finish_factor).max(1)).min(MAX_HISTORY / pieces.max(1))
    }
}

/// At the pace so far, which for a node budget is exact.
fn nodes_left(meter: &Meter) -> usize {
    match meter.nodes() as f64 {
        _ if interrupt::raised() => 0,
        0.0 => 1,
        nodes => (nodes / meter.used() - nodes).round() as usize,
    }
}
