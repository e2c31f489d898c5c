//! A position as a scene, with each player's trail and Voronoi territory.

use super::board::Size;
use super::kernel::Simd;
use super::map;
use super::state::{AnyGridState, GridState, Status, sized};
use crate::problem::scene::{Ink, Picture, Scene, Square};
use crate::problem::{GameResult, Player};

pub fn scene(state: &AnyGridState, previous: Option<&Scene>) -> Scene {
    let mut scene = map::scene(state.layout().width, &state.rows(), caption(state.status()));
    if let Picture::Grid(grid) = &mut scene.picture {
        if let Some(Scene { picture: Picture::Grid(before), .. }) = previous {
            for (square, before) in grid.squares.iter_mut().zip(&before.squares) {
                if let (Ink::Barrier, Ink::Piece(player) | Ink::Trail(player)) = (square.ink, before.ink) {
                    square.ink = Ink::Trail(player);
                }
            }
        }
        if state.status().result.is_none() {
            sized!(state, position => mark_territories(position, &mut grid.squares));
        }
    }
    scene
}

fn mark_territories<S: Size>(position: &GridState<S>, squares: &mut [Square]) {
    let territories = Simd::best().territories(&position.free, position.status.heads);
    for player in Player::BOTH {
        for index in territories[player].indices() {
            squares[position.cell(index).index(position.layout.width)].owner = Some(player);
        }
    }
}

fn caption(status: &Status) -> String {
    let mut caption = match status.result {
        Some(GameResult::Win(winner)) => return format!("Player {} wins", winner.number()),
        Some(GameResult::Draw) => return "Draw".into(),
        None => format!("Player {} to move", status.to_move.number()),
    };
    for player in Player::BOTH {
        if status.armor[player] {
            caption += &format!("; {} has armor", player.number());
        }
        if status.speed[player] > 0 {
            caption += &format!("; {} has {} extra moves", player.number(), status.speed[player]);
        }
    }
    caption
}

/// The `to_move` and `winner` of a position's JSON.
pub fn turn_json(status: &Status) -> (serde_json::Value, serde_json::Value) {
    use serde_json::Value::Null;
    match status.result {
        None => (status.to_move.number().into(), Null),
        Some(GameResult::Win(winner)) => (Null, winner.number().into()),
        Some(GameResult::Draw) => (Null, 0.into()),
    }
}
