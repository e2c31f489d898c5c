//! Where clients give their names and wait for an opponent. It never waits for any one of them.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use super::connection::{self, Connection};
use crate::bridge::ReadError;

const NAME_LIMIT: usize = 100;
/// A name with no line end is complete after this much quiet.
const NAME_QUIET: Duration = Duration::from_millis(500);
/// Beyond this, the client that has been nameless longest makes room.
const CAPACITY: usize = 128;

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
    /// Lets in whoever is at the non-blocking `listener`, and hears what the waiting clients have sent.
    pub fn attend(&mut self, listener: &TcpListener) {
        // Half at most, so that each newcomer is heard before it can be turned out.
        for stream in listener.incoming().take(CAPACITY / 2).map_while(Result::ok) {
            if self.0.len() >= CAPACITY
                && let Some(nameless) = self.0.iter().position(|client| client.name.is_none())
            {
                self.0.remove(nameless);
            }
            self.0.extend(Connection::new(stream).map(|connection| WaitingClient {
                connection,
                name: None,
                heard: Instant::now(),
            }));
        }
        self.0.retain_mut(WaitingClient::listen);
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
    fn listen(&mut self) -> bool {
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
