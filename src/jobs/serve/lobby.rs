//! Where clients give their names and wait for an opponent. It never waits for any one of them.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use super::connection::{self, Connection};
use crate::outside::ReadError;

const NAME_LIMIT: usize = 100;
/// A name with no line end is complete after this much quiet.
const NAME_QUIET: Duration = Duration::from_millis(500);
/// In a full lobby, a client that has said nothing for this long makes room.
const SILENCE_LIMIT: Duration = Duration::from_secs(5);

pub struct Team {
    pub name: String,
    pub connection: Connection,
}

struct WaitingClient {
    connection: Connection,
    name: Option<String>,
    heard: Instant,
}

/// In the order of arrival.
#[derive(Default)]
pub struct Lobby(Vec<WaitingClient>);

impl Lobby {
    /// Hears what the waiting clients have sent, and lets in whoever is at the non-blocking `listener`.
    /// Those beyond `capacity` stay in the system's queue. `warn` is told of each client that is turned away.
    pub fn attend(&mut self, listener: &TcpListener, capacity: usize, warn: &dyn Fn(String)) {
        self.0.retain_mut(|client| client.listen(warn));
        loop {
            let is_silent = |client: &WaitingClient| client.name.is_none() && client.heard.elapsed() > SILENCE_LIMIT;
            let silent = self.0.iter().position(is_silent).filter(|_| self.0.len() >= capacity);
            if self.0.len() >= capacity && silent.is_none() {
                return;
            }
            let Ok((stream, _)) = listener.accept() else { return };
            if let Some(silent) = silent {
                warn("the server is full, so a client that gave no name was turned away".into());
                self.0.remove(silent);
            }
            let client = |connection| WaitingClient { connection, name: None, heard: Instant::now() };
            self.0.extend(Connection::new(stream).map(client));
        }
    }

    /// Of those that wait for an opponent.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|client| client.name.as_deref())
    }

    /// The first two that have given their names.
    pub fn pair(&mut self) -> Option<[Team; 2]> {
        let mut named = self.0.iter().enumerate().filter(|(_, client)| client.name.is_some()).map(|(index, _)| index);
        let (first, second) = (named.next()?, named.next()?);
        let clients = [self.0.remove(first), self.0.remove(second - 1)];
        Some(clients.map(|WaitingClient { name, connection, .. }| Team { name: name.unwrap_or_default(), connection }))
    }
}

impl WaitingClient {
    /// Whether it stays.
    fn listen(&mut self, warn: &dyn Fn(String)) -> bool {
        let now = Instant::now();
        let received = self.connection.receive(now);
        if received.is_ok() {
            self.heard = now;
        }
        let pending = self.connection.pending();
        if self.name.is_none() {
            let line_end = pending.iter().position(|byte| b"\n\r\0".contains(byte));
            let length = line_end.unwrap_or(pending.len());
            if length > NAME_LIMIT {
                warn(format!("a client was turned away, as its name is longer than {NAME_LIMIT} bytes"));
                return false;
            } else if length > 0 && (line_end.is_some() || now - self.heard >= NAME_QUIET) {
                self.name = Some(team_name(&pending[..length]));
                self.connection.consume(length);
            }
        }
        // One that has sent its moves ahead may well have closed its sending side.
        received != Err(ReadError::Ended) || (self.name.is_some() && !self.connection.pending().is_empty())
    }
}

fn team_name(bytes: &[u8]) -> String {
    let words = bytes.split(|&byte| connection::is_separator(byte)).filter(|word| !word.is_empty());
    words.map(String::from_utf8_lossy).collect::<Vec<_>>().join("_").replace(char::is_control, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_give_a_name_that_is_one_printable_word() {
        let mut rng = crate::random::Rng::seeded(1);
        for _ in 0..5000 {
            let bytes: Vec<u8> =
                (0..rng.below(12)).map(|_| *rng.pick(b"a \t\0\x1b\x7f\xc2\x9b\xff").unwrap()).collect();
            let name = team_name(&bytes);
            assert!(!name.contains(|letter: char| letter.is_control() || letter == ' '), "{name:?}");
            assert_eq!(name.matches('a').count(), bytes.iter().filter(|&&byte| byte == b'a').count());
        }
    }
}
