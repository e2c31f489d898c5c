//! The exact solver of Tron-141: who wins a position with perfect play, and by which moves.
//!
//! [`search`] is the main search. It stops early where a shortcut proves the result: the players are
//! separated ([`paths`]), one can mirror the other ([`symmetry`]), or one can seal off enough room
//! ([`sealing`]). [`estimate`] only decides what is tried first.

mod cells;
mod chambers;
mod effort;
mod estimate;
mod extract;
mod features;
#[cfg(test)]
mod fit;
mod geometry;
mod graph;
mod memory;
mod paths;
mod plain;
mod position;
mod powered;
mod prover;
mod rectangle;
mod root;
mod saved;
mod sealing;
mod search;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;
mod voronoi;

use std::sync::Arc;

use cells::Word;
pub use effort::Effort;
use extract::Extract;
use geometry::Coord;
use graph::Graph;
use memory::Tables;
use rectangle::{Medium, Small};
pub use saved::SavedProofs;

use crate::engine::GameResult;
use crate::games::lightcycle::direction::Direction;
use crate::games::lightcycle::state::AnyGridState;
use crate::{Digest, Error, Result};

pub const DEFAULT_MEGABYTES: u32 = 1024;

/// What a position or a move holds for the player to move, with perfect play from there on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prospect {
    /// Proven, wherever the barriers of traps fall.
    Win,
    /// Likewise.
    Loss,
    /// Proven to depend on chance.
    Chance,
    /// The search ended first.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Only who wins.
    Winner,
    /// Who wins, and one winning move if there is any.
    OneWin,
    /// Who wins, and then the prospect of every move, which can take much longer.
    EveryMove,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solution {
    pub result: Prospect,
    /// In the order of [`Direction::ALL`]. A move that crashes is a loss.
    pub moves: [Prospect; 4],
    /// While the result is unknown, a guess at the work that is left, which only serves to rank positions. Else 0.
    pub cost: f32,
}

impl Solution {
    /// The moves that have `prospect`.
    pub fn moves_with(&self, prospect: Prospect) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&direction| self.moves[direction as usize] == prospect)
    }

    /// A line of `lab solve tron --json`. `win` promises that `winning` is all that was asked for,
    /// so it waits for the last move.
    pub fn to_json(self, goal: Goal) -> String {
        let [winning, chance, unproven] = [Prospect::Win, Prospect::Chance, Prospect::Unknown]
            .map(|of| self.moves_with(of).map(Direction::letter).collect::<String>());
        let result = match self.result {
            Prospect::Win if unproven.is_empty() || goal == Goal::OneWin && !winning.is_empty() => "win",
            Prospect::Loss => "loss",
            _ => "unknown",
        };
        let mut line = serde_json::json!({ "result": result, "winning": winning });
        if self.result == Prospect::Win && !unproven.is_empty() {
            line["unproven"] = unproven.into();
        }
        if !chance.is_empty() {
            line["chance"] = chance.into();
        }
        line.to_string()
    }
}

/// It remembers what it has proven, so related positions, such as those of one game, are quicker on
/// one solver. A new one costs next to nothing: memory is taken only as it is needed.
pub struct Solver {
    max_bytes: usize,
    memory: Memory,
    saved: Option<Arc<SavedProofs>>,
}

/// The tables of the geometry that was used last.
enum Memory {
    Empty,
    Small(Small, Tables<u64>),
    Medium(Medium, Tables<u128>),
    /// A graph numbers the cells in the order of this list, so its tables serve no other.
    Graph(Vec<Coord>, Box<Graph>, Tables<u128>),
}

impl Solver {
    /// A solver whose tables take at most `megabytes`.
    pub fn new(megabytes: u32) -> Self {
        Self { max_bytes: (megabytes as usize).saturating_mul(1 << 20), memory: Memory::Empty, saved: None }
    }

    /// The same solver, going on from what is `saved`, and adding to it.
    pub fn saving(self, saved: Option<Arc<SavedProofs>>) -> Self {
        Self { saved, ..self }
    }

    fn tables<W: Word>(&self, geometry: &str) -> Result<Tables<W>> {
        let mut tables = Tables::new(self.max_bytes);
        self.saved.as_ref().map_or(Ok(()), |saved| saved.attach(geometry.into(), &mut tables)).map(|()| tables)
    }

    /// Solves `state` for the player to move, as far as `effort` allows. It fails only on a position
    /// that is too large, or if it cannot save. In a finished game the result is the player's own, and no move wins.
    pub fn solve(&mut self, state: &AnyGridState, goal: Goal, effort: &mut Effort<'_>) -> Result<Solution> {
        if let Some(result) = state.status().result {
            let won = result == GameResult::Win(state.status().to_move);
            return Ok(Solution {
                result: if won { Prospect::Win } else { Prospect::Loss },
                moves: [Prospect::Loss; 4],
                cost: 0.0,
            });
        }
        let extract = Extract::new(state);
        let origins = (extract.origin(Small::CORNER), extract.origin(Medium::CORNER));
        let solution = loop {
            match (origins, &self.memory) {
                ((Some(origin), _), Memory::Small(small, tables)) => {
                    break root::solve(small, tables, extract.position(small, origin), goal, effort);
                }
                ((None, Some(origin)), Memory::Medium(medium, tables)) => {
                    break root::solve(medium, tables, extract.position(medium, origin), goal, effort);
                }
                ((None, None), Memory::Graph(coords, graph, tables)) if extract.coords().eq(coords.iter().copied()) => {
                    break root::solve(&**graph, tables, extract.position(&**graph, (0, 0)), goal, effort);
                }
                _ => self.memory = Memory::Empty,
            }
            self.memory = match origins {
                (Some(_), _) => Memory::Small(Small::new(), self.tables("11x11")?),
                (None, Some(_)) => Memory::Medium(Medium::new(), self.tables("15x17")?),
                (None, None) => {
                    let coords: Vec<_> = extract.coords().collect();
                    let graph = Graph::new(extract.coords()).ok_or_else(|| too_large(coords.len()))?;
                    let bytes: Vec<u8> = coords.iter().flat_map(|&(row, col)| [row as u8, col as u8]).collect();
                    Memory::Graph(coords, graph, self.tables(&format!("{:.32}", Digest::of(bytes)))?)
                }
            };
        };
        self.saved.as_ref().map_or(Ok(()), |saved| saved.check()).map(|()| solution)
    }
}

fn too_large(cells: usize) -> Error {
    let each = Graph::MAX_PER_COLOUR;
    Error::bad_input(format!(
        "the position is too large to solve: {cells} cells are in play, and the limit is {}, \
         {each} of each colour of the checkerboard",
        2 * each
    ))
    .remedy("give a smaller board, or a later position of the game")
}
