//! Plays a bot on a server, rebuilding the board from the positions that the server sends.

use std::net::TcpStream;
use std::time::{Duration, Instant};

use super::connection::Connection;
use super::{Coordinates, DIRECTIONS, RESULTS, result_word};
use crate::engine::{Bot, Budget, Game, GameResult, Meter, Player, StartText, Turn};
use crate::games::lightcycle::lightbike::Lightbike;
use crate::games::lightcycle::{AnyGridState, Direction, PreparedMap};
use crate::outside::{ReadError, excerpt};
use crate::{Error, Result, Rng, cancel};

/// An opponent may be long in coming.
const PATIENCE: Duration = Duration::from_secs(365 * 24 * 3600);
/// A number with nothing after it is complete after this much quiet.
const NUMBER_QUIET: Duration = Duration::from_millis(200);
/// No direction, so it loses, as a bot's fault does in lightbike.
const RESIGN: &str = "RESIGN";

/// The bot is always player 1 on its own board: with simultaneous moves the seats are alike.
pub struct Client<'a> {
    pub map: &'a PreparedMap,
    pub bot: &'a mut dyn Bot<Lightbike>,
    pub budget: Budget,
    pub team: &'a str,
}

enum Message {
    Positions([Coordinates; 2]),
    End(GameResult),
}

impl Client<'_> {
    /// Plays one match.
    pub fn play(&mut self, stream: TcpStream, rng: &mut Rng) -> Result<GameResult> {
        let mut connection =
            Connection::new(stream).map_err(|cause| Error::failed(format!("the connection failed: {cause}")))?;
        connection.send(self.team);
        let mut heads = match message(&mut connection, None)? {
            Message::Positions(heads) => heads,
            Message::End(result) => return Ok(result),
        };
        let starts = heads.map(|[x, y]| format!("{y}:{x}")).join(";");
        let start = self.map.restart(&StartText { starts, ..StartText::default() }, Player::One);
        let mut state = start.map_err(|_| other_board(heads))?;
        self.bot.begin(&state, Player::One, rng);
        let result = loop {
            // Some servers send the positions of the crash before the result.
            let over = Lightbike::result(&state).is_some();
            if !over {
                connection.send(self.choose(&state, rng));
                cancel::check()?;
            }
            match message(&mut connection, Some(heads[1]))
                .map_err(|error| if over { other_board(heads) } else { error })?
            {
                Message::End(result) => break result,
                Message::Positions(next) if over => return Err(other_board(next)),
                Message::Positions(next) => {
                    for (from, to) in heads.into_iter().zip(next) {
                        let direction = step(from, to).ok_or_else(|| jump(from, to))?;
                        Lightbike::play(&mut state, direction, rng, &mut String::new());
                    }
                    heads = next;
                }
            }
        };
        self.bot.end(result);
        Ok(result)
    }

    fn choose(&mut self, state: &AnyGridState, rng: &mut Rng) -> &'static str {
        let mut turn = Turn::new(self.budget, rng);
        if let Budget::Time(time) = self.budget {
            turn.meter = Meter::wall(time);
        }
        let chosen = self.bot.choose(state, &mut turn);
        DIRECTIONS.iter().find(|(_, direction, _)| chosen == Ok(*direction)).map_or(RESIGN, |(word, ..)| word)
    }
}

/// The move from one spot to the other, if they are neighbours.
fn step([x, y]: Coordinates, to: Coordinates) -> Option<Direction> {
    DIRECTIONS.iter().find(|(.., [right, up])| [x + right, y + up] == to).map(|(_, direction, _)| *direction)
}

/// `opponent` is where the opponent was, which tells a whole last number from the start of one.
fn message(connection: &mut Connection, opponent: Option<Coordinates>) -> Result<Message> {
    let mut numbers = [0; 4];
    for index in 0..numbers.len() {
        while connection.pending().is_empty() {
            connection.receive(Instant::now() + PATIENCE).map_err(cut_off)?;
        }
        if connection.pending()[0].is_ascii_alphabetic() {
            let words = RESULTS.map(|result| result_word(result, Player::One));
            let word = connection.word(&words, Instant::now() + PATIENCE).map_err(cut_off)?;
            return word.map(|index| Message::End(RESULTS[index])).ok_or_else(|| garbage(connection));
        }
        let (is_last, x) = (index == 3, numbers[2]);
        let is_whole = |y| is_last && opponent.is_some_and(|from| step(from, [x, y]).is_some());
        numbers[index] = number(connection, if is_last { NUMBER_QUIET } else { PATIENCE }, is_whole)?;
    }
    Ok(Message::Positions([[numbers[0], numbers[1]], [numbers[2], numbers[3]]]))
}

fn number(connection: &mut Connection, quiet: Duration, is_whole: impl Fn(i32) -> bool) -> Result<i32> {
    loop {
        let pending = connection.pending();
        let length = pending.iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b'-').count();
        let value = String::from_utf8_lossy(&pending[..length]).parse::<i16>().ok().map(i32::from);
        if length < pending.len() || value.is_some_and(&is_whole) || connection.receive(Instant::now() + quiet).is_err()
        {
            cancel::check()?;
            let value = value.ok_or_else(|| garbage(connection))?;
            connection.consume(length);
            return Ok(value);
        }
    }
}

fn cut_off(error: ReadError) -> Error {
    match error {
        ReadError::Interrupted => Error::interrupted(),
        _ => Error::failed("the server closed the connection before the match had ended"),
    }
}

fn garbage(connection: &Connection) -> Error {
    Error::failed(format!("the server sent {}", excerpt(&String::from_utf8_lossy(connection.pending()))))
        .remedy("check that this is a lightbike server, which sends four numbers, or WIN, LOSE or TIE")
}

fn jump([x, y]: Coordinates, [to_x, to_y]: Coordinates) -> Error {
    Error::failed(format!("the server moved a player from {x} {y} to {to_x} {to_y}, which is not one step"))
}

fn other_board([[x, y], [other_x, other_y]]: [Coordinates; 2]) -> Error {
    Error::failed(format!("the positions {x} {y} and {other_x} {other_y} do not fit the map"))
        .remedy("give the server's map with --map")
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn positions_are_read_back_until_the_first_thing_that_is_no_number() {
        let (mut rng, listener) = (Rng::seeded(1), TcpListener::bind("127.0.0.1:0").unwrap());
        for _ in 0..200 {
            let mut server = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
            let mut connection = Connection::new(listener.accept().unwrap().0).unwrap();
            let sent: Vec<i32> = (0..4 * rng.below(400)).map(|_| rng.below(300) as i32 - 20).collect();
            let text: String =
                sent.iter().map(|number| format!("{number}{}", rng.pick(&[" ", "\r\n", "\0"]).unwrap())).collect();
            write!(server, "{text}{} ", rng.pick(&["-", "--1", "99999999999", "é", "WON", "1-2"]).unwrap()).unwrap();
            drop(server);
            let mut read: Vec<i32> = Vec::new();
            while let Ok(Message::Positions(heads)) = message(&mut connection, None) {
                read.extend(heads.as_flattened());
            }
            assert_eq!(sent, read);
        }
    }
}
