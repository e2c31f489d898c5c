//! The protocol of the 2010 Google AI Challenge: a board as text, answered by one digit.

use serde_json::Value;

use super::board_rows;
use crate::engine::{Player, TextProtocol};

pub const PROTOCOL: TextProtocol =
    TextProtocol { name: "google2010", request: contest_board, reply: move_name, over_tcp: None };

fn move_name(reply: &str) -> Option<&'static str> {
    [("1", "U"), ("2", "R"), ("3", "D"), ("4", "L")]
        .into_iter()
        .find(|(digit, _)| *digit == reply)
        .map(|(_, name)| name)
}

/// The board as the 2010 contest wrote it. Its bots assume a closed border, so an open board gets one.
fn contest_board(observation: &Value, me: Player) -> String {
    let rows = board_rows(observation);
    let is_wall = |row: Option<&&str>| row.is_some_and(|row| row.chars().all(|cell| cell == '#'));
    let closed = is_wall(rows.first())
        && is_wall(rows.last())
        && rows.iter().all(|row| row.starts_with('#') && row.ends_with('#'));
    let side = if closed { "" } else { "#" };
    let cell = |cell| match (cell, me) {
        ('#' | 'x', _) => '#',
        ('1', Player::One) | ('2', Player::Two) => '1',
        ('1' | '2', _) => '2',
        _ => ' ',
    };
    let mut lines: Vec<String> =
        rows.iter().map(|row| format!("{side}{}{side}", row.chars().map(cell).collect::<String>())).collect();
    let width = lines.first().map_or(0, String::len);
    if !closed {
        lines.insert(0, "#".repeat(width));
        lines.push("#".repeat(width));
    }
    format!("{width} {}\n{}\n", lines.len(), lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_contest_bot_is_always_1_and_sees_only_walls_inside_a_border() {
        let open = json!({ "board": ["1x@", " #2"] });
        assert_eq!(contest_board(&open, Player::Two), "5 4\n#####\n#2# #\n# #1#\n#####\n");
        let closed = json!({ "board": ["####", "#12#", "####"] });
        assert_eq!(contest_board(&closed, Player::One), "4 3\n####\n#12#\n####\n");
    }

    #[test]
    fn any_board_is_written_at_its_stated_size_with_a_closed_border() {
        let mut rng = crate::random::Rng::seeded(1);
        for _ in 0..2000 {
            let (width, height) = (1 + rng.below(5), 1 + rng.below(5));
            let mut row =
                || (0..width).map(|_| *rng.pick(&['#', '#', '#', 'x', ' ', '@', '1']).unwrap()).collect::<String>();
            let text = contest_board(&json!({ "board": (0..height).map(|_| row()).collect::<Vec<_>>() }), Player::One);
            let rows: Vec<_> = text.lines().skip(1).collect();
            assert!(text.starts_with(&format!("{} {}\n", rows[0].len(), rows.len())));
            assert!(rows.iter().all(|row| row.len() == rows[0].len() && row.starts_with('#') && row.ends_with('#')));
            assert!([rows[0], rows[rows.len() - 1]].concat().chars().all(|cell| cell == '#'), "{text}");
        }
    }
}
