//! Positions as users give them to the solver: a board in map format, or JSON lines.

use serde::Deserialize;

use super::rules::SPEED_MOVES;
use crate::engine::{Player, StartText};
use crate::games::lightcycle::map::{Map, Tile};
use crate::games::lightcycle::prepared_map::PreparedMap;
use crate::games::lightcycle::state::AnyGridState;
use crate::{Error, Result, Source};

pub const FILE_LIMIT: u64 = 64 << 20;
const LINE_FORMAT: &str = r#"a line is {"board":["1  ","  2"],"to_move":1}, as `lab replay --json` prints it for Tron"#;

pub enum Given {
    InPlay(Box<AnyGridState>),
    /// The last line of a replay.
    WonBy(Player),
}

#[derive(Deserialize)]
struct Line {
    board: Vec<String>,
    to_move: Option<u8>,
    winner: Option<u8>,
    #[serde(default)]
    armor: [bool; 2],
    #[serde(default)]
    speed: [u8; 2],
}

/// Each position with the number of its line. `first` moves where `source` does not say who does.
pub fn read(source: &Source, first: Player) -> Box<dyn Iterator<Item = (usize, Result<Given>)> + '_> {
    if !source.text().trim_start().starts_with('{') {
        let state = Map::read(source).and_then(|map| start(map, first).map_err(|error| error.context(source.name())));
        return Box::new(std::iter::once((1, state.map(Given::InPlay))));
    }
    let lines = (1..).zip(source.text().lines()).filter(|(_, line)| !line.trim().is_empty());
    Box::new(lines.map(move |(number, line)| {
        (number, read_line(line, first).map_err(|error| error.context(format_args!("{}:{number}", source.name()))))
    }))
}

pub fn read_line(text: &str, first: Player) -> Result<Given> {
    let bad = |cause: &str| Error::bad_input(format!("this is no Tron position: {cause}")).remedy(LINE_FORMAT);
    let unreadable = |cause: serde_json::Error| bad(&cause.to_string().replace("at line 1 ", "at "));
    let keys: serde_json::Map<_, _> = serde_json::from_str(text).map_err(unreadable)?;
    // Lightbike has the same boards, and a proof under Tron's rules would mislead.
    if keys.contains_key("winner") && !keys.contains_key("armor") {
        return Err(bad("with winner but no armor, it comes from the replay of another game"));
    }
    let line: Line = serde_json::from_str(text).map_err(unreadable)?;
    let player = |key, number| {
        let player = Player::BOTH.into_iter().find(|player| player.number() == number);
        player.ok_or_else(|| bad(&format!("{key} is {number}, not 1 or 2")))
    };
    if let Some(winner) = line.winner {
        return player("winner", winner).map(Given::WonBy);
    }
    if line.speed.iter().any(|&speed| speed > SPEED_MOVES) {
        return Err(bad(&format!("a speed is above {SPEED_MOVES}")));
    }
    let width = line.board.first().map_or(0, |row| row.chars().count());
    if width == 0 || line.board.iter().any(|row| row.chars().count() != width || row.contains(['\n', '\r'])) {
        return Err(bad("the board must be a list of rows of one length"));
    }
    let map = map_of(&line.board).map_err(|error| bad(&error.message))?;
    let mut state = start(map, line.to_move.map_or(Ok(first), |number| player("to_move", number))?)?;
    (state.status_mut().armor, state.status_mut().speed) = (line.armor, line.speed);
    Ok(Given::InPlay(state))
}

/// `rows` are of one length.
pub fn map_of(rows: &[String]) -> Result<Map> {
    Map::read(&Source::new("board", &format!("{} {}\n{}\n", rows[0].chars().count(), rows.len(), rows.join("\n"))))
}

fn start(map: Map, first: Player) -> Result<Box<AnyGridState>> {
    if let Some(cell) = map.cells().find(|&cell| map.tile(cell) == Tile::RandomPowerup) {
        return Err(Error::bad_input(format!("the ? at {cell} is no powerup yet, so the position is not settled"))
            .remedy("write *, @, ^ or ! for each ?, or solve the lines of `lab replay --json`"));
    }
    PreparedMap::new(map).restart(&StartText::default(), first).map(Box::new)
}
