//! A position as a scene, with the last stone and the winning four marked.

use super::board::{Board, Column};
use super::cells::{self, COLUMNS, Cells, DIRECTIONS, ROWS};
use super::{glyph, rows};
use crate::engine::scene::{Annotation, GridPicture, Ink, Picture, PlayerNames, Point, Scene, Square};
use crate::engine::search::Position;
use crate::engine::{GameResult, Player};

pub fn scene(board: &Board, previous: Option<&Scene>, names: &PlayerNames) -> Scene {
    let stone = |owner: Option<Player>| Square::new(glyph(owner), owner.map_or(Ink::Empty, Ink::Piece));
    let floor = (0..COLUMNS).map(|column| Square::new(Column(column).digit(), Ink::Wall));
    let mut grid = GridPicture::new(COLUMNS.into(), rows(board).flatten().map(stone).chain(floor).collect());
    let name = |player: Player| format!("{} ({})", names[player], glyph(Some(player)));
    let mut caption = String::new();
    if let Some(Scene { picture: Picture::Grid(before), .. }) = previous
        && let Some(last) = grid.squares.iter().zip(&before.squares).position(|(now, then)| now != then)
    {
        caption = format!("{} plays column {}. ", name(board.to_move().other()), last % grid.width + 1);
        grid.annotations.push(Annotation::Ring(grid.point(last)));
    }
    caption += &match board.result() {
        None => format!("{} to move.", name(board.to_move())),
        Some(GameResult::Draw) => "Draw.".into(),
        Some(GameResult::Win(winner)) => {
            for step in DIRECTIONS {
                let firsts = cells::each(cells::fours(board.stones(winner), step));
                grid.annotations
                    .extend(firsts.map(|first| Annotation::Stroke(point(first), point(first << (3 * step)))));
            }
            format!("{} wins.", name(winner))
        }
    };
    let key = Player::BOTH.map(|player| (stone(Some(player)), names[player].clone())).into();
    Scene { caption, picture: Picture::Grid(grid), key }
}

fn point(cell: Cells) -> Point {
    [cells::column_of(cell).into(), f64::from(ROWS - 1) - f64::from(cell.trailing_zeros() % 8)]
}
