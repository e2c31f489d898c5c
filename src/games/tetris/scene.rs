//! The replay of an answer: the top of the well after each of the first and last pieces.

use super::piece::{COLUMNS, Move, Piece};
use super::well::Well;
use crate::engine::scene::{GridPicture, Ink, Picture, Scene, Square};

/// Pieces shown at each end of a long sequence.
const PIECES_AT_EACH_END: usize = 40;
const ROWS: usize = 16;

pub fn replay(pieces: &[Piece], moves: &[Move]) -> Vec<Scene> {
    let mut well = Well::new();
    let mut scenes = vec![draw(&well, 0, pieces.len())];
    for (index, (&piece, &mv)) in pieces.iter().zip(moves).enumerate() {
        well.play(piece, mv);
        if index < PIECES_AT_EACH_END || pieces.len() - index <= PIECES_AT_EACH_END {
            scenes.push(draw(&well, index + 1, pieces.len()));
        }
    }
    scenes
}

/// The floor is drawn only when it is in view; otherwise one more row takes its place.
fn draw(well: &Well, placed: usize, pieces: usize) -> Scene {
    let wall = Square::new('#', Ink::Wall);
    let cell = |cell: Option<Piece>| {
        cell.map_or(Square::new(' ', Ink::Empty), |piece| Square::new(piece.letter(), Ink::Item(piece as u8)))
    };
    let air = std::iter::repeat_n(&[None; COLUMNS], ROWS.saturating_sub(well.height()));
    let rows = air.chain(well.rows_from_top()).map(|row| row.map(cell)).chain([[wall; COLUMNS]]).take(ROWS + 1);
    let squares = rows.flat_map(|row| [wall].into_iter().chain(row).chain([wall])).collect();
    let (first, last) = (PIECES_AT_EACH_END + 1, pieces.saturating_sub(PIECES_AT_EACH_END));
    let skipped = match last {
        _ if placed < first || last < first => String::new(),
        _ if last == first => format!(" (piece {first} is skipped)"),
        _ => format!(" (pieces {first} to {last} are skipped)"),
    };
    Scene {
        caption: format!("piece {placed} of {pieces}: lines {}, height {}{skipped}", well.lines(), well.height()),
        picture: Picture::Grid(GridPicture::new(COLUMNS + 2, squares)),
        key: Vec::new(),
    }
}
