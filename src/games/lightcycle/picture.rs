//! A position as a scene: each player's trail and Voronoi territory, and what the last move did.

use super::board::Size;
use super::direction::Direction;
use super::game::GridGame;
use super::kernel::Simd;
use super::map::{self, Tile};
use super::state::{AnyGridState, GridState, Status, sized};
use crate::engine::scene::{Annotation, GridPicture, Ink, Picture, PlayerNames, Point, Scene, Square};
use crate::engine::{GameResult, Player};
use crate::numbers;

pub fn scene<G: GridGame>(state: &AnyGridState, previous: Option<&Scene>, names: &PlayerNames) -> Scene {
    let (status, width) = (state.status(), state.layout().width);
    let mut grid = map::picture(width, &state.rows());
    let heads = status.heads.map(|head| sized!(state, position => position.cell(head).index(width)));
    // The rules leave a barrier for a crashed player. A terminal shows that, as the course does, and pictures the head.
    for (player, at) in Player::BOTH.into_iter().zip(heads) {
        grid.squares[at] = Square { glyph: grid.squares[at].glyph, ..head(player) };
    }
    if status.result.is_none() {
        sized!(state, position => mark_territories(position, &mut grid.squares));
    }
    let mut sentences = Vec::new();
    if let Some(earlier @ Scene { picture: Picture::Grid(before), .. }) = previous {
        keep_trails(&mut grid, before);
        for player in Player::BOTH {
            let done = match status.crashed[player] {
                Some(direction) => Some(crash(&mut grid, player, heads[player], direction)),
                None => advance(&mut grid, before, player, heads[player]),
            };
            sentences.extend(done.map(|done| format!("{} moves {done}.", names[player])));
        }
        if sentences.is_empty() {
            // Half of a simultaneous step shows nothing yet.
            return earlier.clone();
        }
    }
    sentences.extend(standing(status, names, G::SIMULTANEOUS));
    let players = Player::BOTH.map(|player| {
        let held = holdings(status, player).join(" and ");
        (head(player), if held.is_empty() { names[player].clone() } else { format!("{}, with {held}", names[player]) })
    });
    let others = previous.map_or_else(|| key(&grid), |earlier| earlier.key[players.len()..].to_vec());
    Scene { caption: sentences.join(" "), picture: Picture::Grid(grid), key: [players.into(), others].concat() }
}

/// For all but the players, from the first position. Where there is a powerup, the kind of an obstacle matters.
fn key(grid: &GridPicture) -> Vec<(Square, String)> {
    let (powerups, shows) = (map::key(grid), |ink| grid.squares.iter().any(|square| square.ink == ink));
    let mut key = Vec::new();
    if shows(Ink::Wall) {
        key.push((Square::new(Tile::Wall.glyph(), Ink::Wall), "wall: nothing breaks it".into()));
    }
    if shows(Ink::Barrier) || !powerups.is_empty() {
        let barrier = Square::new(Tile::Barrier.glyph(), Ink::Barrier);
        key.push((barrier, "barrier: armor or a bomb breaks it, as it does a trail".into()));
    }
    [key, powerups].concat()
}

fn holdings(status: &Status, player: Player) -> Vec<String> {
    let extra = (status.speed[player] > 0).then(|| numbers::counted(status.speed[player].into(), "extra move"));
    status.armor[player].then(|| "armor".into()).into_iter().chain(extra).collect()
}

fn head(player: Player) -> Square {
    Square::new(char::from(b'0' + player.number()), Ink::Piece(player))
}

pub fn word(direction: Direction) -> &'static str {
    ["up", "down", "left", "right"][direction as usize]
}

/// The point `distance` cells from the middle of the square at `index`.
fn towards(grid: &GridPicture, index: usize, direction: Direction, distance: f64) -> Point {
    let ([x, y], [right, down]) = (grid.point(index), Square::SIDES[direction as usize]);
    [x + distance * right, y + distance * down]
}

fn neighbour(grid: &GridPicture, index: usize, direction: Direction) -> Option<usize> {
    grid.index(towards(grid, index, direction, 1.0))
}

/// To the rules every trail is a barrier; whose it is, and how it runs, comes from the scene before.
fn keep_trails(grid: &mut GridPicture, before: &GridPicture) {
    for (square, old) in grid.squares.iter_mut().zip(&before.squares) {
        if let Ink::Piece(player) | Ink::Trail(player) = old.ink {
            if square.ink == Ink::Barrier {
                *square = Square { ink: Ink::Trail(player), links: old.links, ..*square };
            } else if square.ink == Ink::Piece(player) {
                square.links = old.links;
            }
        }
    }
}

/// Joins the head at `to` to its trail and describes the move, if the player has moved.
fn advance(grid: &mut GridPicture, before: &GridPicture, player: Player, to: usize) -> Option<String> {
    let from = before.squares.iter().position(|square| square.ink == Ink::Piece(player))?;
    let side = |from, to| Direction::ALL.into_iter().find(|&side| neighbour(before, from, side) == Some(to));
    let (forth, back) = (side(from, to)?, side(to, from)?);
    // A bomb also clears the cell that its taker has just left.
    if grid.squares[from].ink == Ink::Trail(player) {
        grid.squares[from].links[forth as usize] = true;
        grid.squares[to].links[back as usize] = true;
    }
    let entered = Tile::from_glyph(before.squares[to].glyph);
    Some(match entered.and_then(Tile::powerup_index).map(|index| map::POWERUP_WORDS[index]) {
        Some((name, effect)) => format!("{} onto the {name}, which {effect}", word(forth)),
        None if entered == Some(Tile::Barrier) => format!("{} through a barrier, which uses up its armor", word(forth)),
        None => word(forth).into(),
    })
}

/// Marks the crash and describes the move.
fn crash(grid: &mut GridPicture, player: Player, from: usize, direction: Direction) -> String {
    let target = neighbour(grid, from, direction);
    // Where the cross would hide a head or leave the board, it goes on the edge of the cell.
    let (obstacle, has_room) = match target.map(|index| grid.squares[index].ink) {
        None => ("the edge of the board", false),
        Some(Ink::Piece(_)) => ("the other player", false),
        Some(Ink::Wall) => ("a wall", true),
        Some(Ink::Barrier) => ("a barrier", true),
        Some(Ink::Trail(owner)) => (if owner == player { "its own trail" } else { "the other's trail" }, true),
        // Both went for the same free cell.
        Some(Ink::Empty | Ink::Item(_)) => ("the other player", true),
    };
    let along = |distance| towards(grid, from, direction, distance);
    let arrow = Annotation::Arrow { from: along(0.0), to: along(0.82), ink: Ink::Piece(player) };
    let cross = Annotation::Cross(along(if has_room { 1.08 } else { 0.5 }));
    grid.annotations.extend(has_room.then_some(arrow).into_iter().chain([cross]));
    format!("{} and crashes into {obstacle}", word(direction))
}

fn mark_territories<S: Size>(position: &GridState<S>, squares: &mut [Square]) {
    let territories = Simd::best().territories(&position.free, position.status.heads);
    for player in Player::BOTH {
        for index in territories[player].indices() {
            squares[position.cell(index).index(position.layout.width)].owner = Some(player);
        }
    }
}

/// Sentences on who has won, or else who is to move and what the players hold.
fn standing(status: &Status, names: &PlayerNames, simultaneous: bool) -> Vec<String> {
    let mut sentences = match status.result {
        Some(GameResult::Win(winner)) => return vec![format!("{} wins.", names[winner])],
        Some(GameResult::Draw) => return vec!["Draw.".into()],
        None if simultaneous => vec!["Both to move.".into()],
        None => vec![format!("{} to move.", names[status.to_move])],
    };
    for player in Player::BOTH {
        sentences.extend(holdings(status, player).iter().map(|held| format!("{} has {held}.", names[player])));
    }
    sentences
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;
    use crate::engine::{Game, StartText};
    use crate::games::lightcycle::tron::Tron;

    /// The board after `moves`, with trails in box characters: a half line is where one starts.
    fn trails(board: &str, moves: &str) -> Vec<String> {
        let tron = Tron;
        let map = tron.read_map(&Source::new("board", board)).unwrap();
        let mut state = tron.restart(&map, &StartText::default(), Player::One).unwrap();
        let mut last = scene::<Tron>(&state, None, &PlayerNames::default());
        for ply in 0..moves.len() {
            Tron::replay(&mut state, &moves[ply..]).unwrap();
            last = scene::<Tron>(&state, Some(&last), &PlayerNames::default());
        }
        let Picture::Grid(grid) = last.picture else { panic!("a board is a grid") };
        let glyph = |square: &Square| {
            let links = square.links.iter().rev().fold(0, |bits, &linked| 2 * bits + usize::from(linked));
            if matches!(square.ink, Ink::Trail(_)) {
                "·╵╷│╴┘┐┤╶└┌├─┴┬┼".chars().nth(links).unwrap()
            } else {
                square.glyph
            }
        };
        grid.squares.chunks(grid.width).map(|row| row.iter().map(glyph).collect()).collect()
    }

    #[test]
    fn a_trail_runs_from_its_start_and_crosses_itself_with_armor() {
        let board = "#########\n#       #\n#1@     #\n#       #\n#2      #\n#########\n";
        assert_eq!(trails(board, "RRRRURLRDRDR")[1..5], ["# ┌┐    #", "#╶┼┘    #", "# 1     #", "#╶─────2#"]);
    }
}
