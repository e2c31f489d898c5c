//! Four in a Row. A map is a position to start from, written as its moves.

mod board;
mod bots;
mod cells;
mod eval;
mod opening;
mod picture;
mod scores;
mod solver;
mod table;
mod tactics;

pub use scores::scores;

use serde_json::json;

use crate::engine::BuiltInGame;
use crate::engine::scene::{PlayerNames, Scene};
use crate::engine::search::Position;
use crate::engine::{
    Adapters, Budget, ConfiguredBot, Game, GameResult, Generator, Meter, Player, Registry, StartText, Starts,
};
use crate::{Catalog, Error, Kind, Param, Params, Result, Rng, Source};
use board::{Board, Column, NO_MOVES};
use cells::{COLUMNS, ROWS};
use tactics::Tactics;

const EMPTY_MAP: &str = "empty";

pub struct Four {
    /// The length of a random start.
    opening: usize,
}

pub struct Opening {
    moves: String,
    board: Board,
}

impl BuiltInGame for Four {
    const NAME: &'static str = "four";
    const REVISION: u32 = 1;
    const ADAPTERS: Adapters = Adapters {
        python_modules: &[
            ("lab_functions", include_str!("lab_functions.py")),
            ("game_gui", include_str!("game_gui.py")),
        ],
        protocols: &[],
        function_module: Some("four_in_a_row"),
        revision: 1,
    };

    fn catalog(_added: &Registry) -> Catalog {
        Catalog {
            rules: vec![Param::int("opening", 0..=30, "Random plies that make a random start").or(4)],
            bots: bots::kinds(),
            families: Vec::new(),
            maps: vec![EMPTY_MAP.into()],
            default_maps: vec![EMPTY_MAP.into()],
        }
    }

    fn new(rules: &Params) -> Result<Self> {
        Ok(Self { opening: rules.count("opening") })
    }

    fn named_map(name: &str) -> Option<Source> {
        (name == EMPTY_MAP).then(|| Source::new(name, NO_MOVES))
    }
}

impl Game for Four {
    type Map = Opening;
    type State = Board;
    type Move = Column;

    fn bot(&self, kind: &str, params: &Params, _added: &Registry) -> Result<ConfiguredBot<Self>> {
        Kind::find(&bots::kinds(), "bot", kind)?;
        Ok(bots::configure(kind, params))
    }

    fn read_map(&self, source: &Source) -> Result<Opening> {
        let moves = source.text().trim();
        let start = source.span_of(moves).start;
        if moves.is_empty() {
            return Err(source.error(0..0, "the file holds no position").remedy("write its moves, or - for none"));
        }
        let board = Board::parse(moves)
            .map_err(|(offset, error)| error.at(Some(&source.place(start + offset..start + offset + 1))))?;
        Ok(Opening { moves: moves.to_owned(), board })
    }

    fn write_map(&self, map: &Opening) -> String {
        format!("{}\n", map.moves)
    }

    fn generator(&self, family: &str, _: &Params) -> Result<Box<dyn Generator<Opening>>> {
        Err(Error::bad_input(format!("four has no family {family:?}")).remedy("vary the starts with rules.opening"))
    }

    fn start(&self, map: &Opening, starts: Starts, rng: &mut Rng, text: &mut StartText) -> Board {
        let mut board = map.board;
        for _ in 0..if starts == Starts::Random { self.opening } else { 0 } {
            let Some(column) = opening::random_move(&board, rng) else { break };
            board.play(column);
            text.starts.push(column.digit());
        }
        board
    }

    fn restart(&self, map: &Opening, text: &StartText, first: Player) -> Result<Board> {
        if first != Player::One || !text.dealt.is_empty() {
            return Err(Error::bad_input("in four, player 1 moves first and there are no powerups")
                .remedy("give only the starts and the moves"));
        }
        let mut board = map.board;
        text.starts.chars().try_for_each(|digit| board.play_digit(digit))?;
        Ok(board)
    }

    fn to_move(board: &Board) -> Player {
        board.to_move()
    }

    fn result(board: &Board) -> Option<GameResult> {
        board.result()
    }

    fn legal_moves(board: &Board) -> Vec<Column> {
        let mut columns = board.moves().to_vec();
        columns.sort_unstable();
        columns
    }

    fn opening_moves(board: &Board) -> Vec<Column> {
        let tactics = Tactics::of(board);
        board::columns(if tactics.room > 1 { tactics.playable() ^ tactics.winning_moves() } else { 0 }).to_vec()
    }

    fn play(board: &mut Board, column: Column, _: &mut Rng, log: &mut String) {
        board.play(column);
        log.push(column.digit());
    }

    fn replay<'a>(board: &mut Board, moves: &'a str) -> Result<&'a str> {
        let mut rest = moves.chars();
        board.play_digit(rest.next().ok_or_else(|| Error::bad_input("there is no move to play"))?)?;
        Ok(rest.as_str())
    }

    fn move_name(column: Column) -> String {
        column.digit().into()
    }

    fn json(board: &Board) -> serde_json::Value {
        let rows: Vec<String> = rows(board).map(|row| row.map(glyph).collect()).collect();
        let winner = Player::BOTH.into_iter().find(|&player| board.result() == Some(GameResult::Win(player)));
        let to_move = board.result().is_none().then(|| board.to_move().number());
        json!({ "board": rows, "to_move": to_move, "winner": winner.map(Player::number) })
    }

    fn scene(board: &Board, previous: Option<&Scene>, names: &PlayerNames) -> Scene {
        picture::scene(board, previous, names)
    }
}

/// Whose stone is on each cell, from the top left.
fn rows(board: &Board) -> impl Iterator<Item = impl Iterator<Item = Option<Player>>> {
    (0..ROWS).rev().map(move |row| (0..COLUMNS).map(move |column| board.owner(cells::cell(column, row))))
}

fn glyph(owner: Option<Player>) -> char {
    owner.map_or('.', |player| ['X', 'O'][player])
}

/// Solves a fixed set of random positions with 14 stones from an empty table, and returns their number.
pub fn solve_benchmark() -> u64 {
    const POSITIONS: u64 = 100;
    const STONES: u8 = 14;
    const TABLE_BITS: u32 = 20;
    let (mut rng, mut meter) = (Rng::seeded(0), Meter::new(Budget::UNLIMITED));
    let mut solver = solver::Solver::new(TABLE_BITS);
    for _ in 0..POSITIONS {
        std::hint::black_box(solver.solve(&opening::random_position(STONES, &mut rng), &mut meter));
    }
    POSITIONS
}

#[cfg(test)]
impl crate::games::conformance::signature::Pinned for Four {
    const PINNED: (u32, &str) = (1, "cf6088f5466d8311");
    const NODES: u64 = 1000;
}
