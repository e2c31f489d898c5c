//! The words of lightbike's TCP protocol.

use serde_json::Value;

use super::board_rows;
use crate::engine::{Player, TextProtocol};
use crate::games::lightcycle::Direction;

pub const PROTOCOL: TextProtocol =
    TextProtocol { name: "tcp", request: positions, reply: move_name, over_tcp: Some(["LOSE", "TIE", "WIN"]) };

/// With the step in x and y. A map's first row is y = 0, so north is down.
pub const DIRECTIONS: [(&str, Direction, [i32; 2]); 4] = [
    ("NORTH", Direction::Down, [0, 1]),
    ("SOUTH", Direction::Up, [0, -1]),
    ("EAST", Direction::Right, [1, 0]),
    ("WEST", Direction::Left, [-1, 0]),
];

fn move_name(reply: &str) -> Option<&'static str> {
    let (_, direction, _) = DIRECTIONS.iter().find(|(word, ..)| *word == reply.trim_matches('\0'))?;
    ["U", "D", "L", "R"].into_iter().find(|name| name.starts_with(direction.letter()))
}

fn positions(observation: &Value, me: Player) -> String {
    let rows = board_rows(observation);
    let place = |player: Player| {
        let head = char::from(b'0' + player.number());
        rows.iter().enumerate().find_map(|(y, row)| Some(format!("{} {y}", row.find(head)?))).unwrap_or_default()
    };
    format!("{} {}\n", place(me), place(me.other()))
}
