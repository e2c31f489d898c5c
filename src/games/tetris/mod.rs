//! Tetris planning: the whole sequence is known, the well is 8 wide and has no ceiling, and most lines wins.

mod beam;
mod endings;
mod features;
mod frontier;
mod generate;
mod greedy;
mod notation;
mod piece;
mod ranking;
mod scene;
mod stack;
mod well;

use crate::engine::scene::Scene;
use crate::engine::{Generator, Puzzle, Solver};
use crate::{Catalog, Kind, Params, Result, Source};
use piece::{Move, Piece};
use well::Well;

const MAX_PIECES: usize = 1_000_000;

pub struct Tetris;

/// Every cell of every piece in a full row: no answer clears more.
fn most_lines(pieces: usize) -> usize {
    pieces * piece::CELLS / piece::COLUMNS
}

impl Puzzle for Tetris {
    const NAME: &'static str = "tetris";
    const REVISION: u32 = 1;
    const SCORE: &'static str = "lines";
    const HIGHER_IS_BETTER: bool = true;
    const IS_COUNT: bool = true;
    const COUNTERS: &'static [&'static str] = &["lines_short", "height"];
    const TIE_BREAKER: Option<&'static str> = Some("height");
    const FILE_LIMIT: u64 = 32 << 20;
    const DEFAULT_SOLVER: &'static str = "beam";

    type Instance = Vec<Piece>;
    type Answer = Vec<Move>;

    fn catalog() -> Catalog {
        let bots = vec![
            Kind::new("naive", "Drops each piece where its top ends lowest", []),
            Kind::new("dellacherie", "Greedy on Dellacherie's six features", features::params(features::DELLACHERIE)),
            Kind::new("bcts", "Greedy on the eight features of BCTS", features::params(features::BCTS)),
            Kind::new("beam", "Beam search with duplicate merging and a wider finish", beam::params()),
        ];
        let default_maps = vec![Params::default().with("generate", "uniform").to_value()];
        Catalog { rules: Vec::new(), bots, families: generate::families(), maps: Vec::new(), default_maps }
    }

    fn solver(kind: &str, params: &Params) -> Result<Box<dyn Solver<Self>>> {
        Ok(match Kind::find(&Self::catalog().bots, "solver", kind)?.name {
            "naive" => Box::new(greedy::Greedy::Naive),
            "beam" => Box::new(beam::Beam::new(params)),
            _ => Box::new(greedy::Greedy::Weighted(features::Weights::new(params))),
        })
    }

    fn generator(family: &str, options: &Params) -> Result<Box<dyn Generator<Vec<Piece>>>> {
        Ok(Box::new(generate::SequenceGenerator::new(family, options)?))
    }

    fn read_instance(source: &Source) -> Result<Vec<Piece>> {
        notation::read_pieces(source)
    }

    fn write_instance(pieces: &Vec<Piece>) -> String {
        notation::write_pieces(pieces)
    }

    fn read_answer(pieces: &Vec<Piece>, source: &Source) -> Result<Vec<Move>> {
        notation::read_moves(pieces, source)
    }

    fn write_answer(moves: &Vec<Move>) -> String {
        notation::write_moves(moves)
    }

    fn fault_answer(pieces: &Vec<Piece>) -> Vec<Move> {
        vec![Move { turns: 0, column: 0 }; pieces.len()]
    }

    fn score(pieces: &Vec<Piece>, moves: &Vec<Move>) -> f64 {
        Well::after(pieces, moves).lines() as f64
    }

    fn counters(pieces: &Vec<Piece>, moves: &Vec<Move>) -> Vec<f64> {
        let well = Well::after(pieces, moves);
        vec![(most_lines(pieces.len()) - well.lines()) as f64, well.height() as f64]
    }

    fn scenes(pieces: &Vec<Piece>, moves: &Vec<Move>) -> Vec<Scene> {
        scene::replay(pieces, moves)
    }

    fn checker_line(pieces: &Vec<Piece>, moves: &Vec<Move>) -> String {
        let well = Well::after(pieces, moves);
        format!("lines {} height {}", well.lines(), well.height())
    }
}

#[cfg(test)]
impl crate::games::conformance::signature::Pinned for Tetris {
    const PINNED: (u32, &str) = (1, "6bb594a43211b236");
    const NODES: u64 = 5000;
}
