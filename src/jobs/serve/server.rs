//! Pairs clients as they come, and referees each match on a thread of its own.

use std::net::TcpListener;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::connection::Connection;
use super::lobby::{Lobby, Team};
use super::{DIRECTIONS, MatchResult, heads, named_move};
use crate::engine::{Bot, Budget, Fault, Game, GameResult, Player, Starts, Turn};
use crate::os::limits;
use crate::outside::{ReadError, WATCH_INTERVAL};
use crate::run::referee::{self, Contestant, GameLog, GameSetup, Seating, Streams};
use crate::{CancelToken, Digest, Error, Result, Rng, cancel};

const LOBBY_INTERVAL: Duration = Duration::from_millis(5);
/// Further pairs wait their turn.
const MATCH_LIMIT: usize = 256;
/// Further clients wait in the system's queue.
const CONNECTION_LIMIT: usize = 2048;
/// For the server's own files.
const SPARE_FILES: usize = 16;
/// A wait that ends this much too late shows that the server was suspended.
const SUSPENSION: Duration = Duration::from_millis(100);

pub struct Server<G: Game> {
    pub game: G,
    pub map: G::Map,
    pub starts: Starts,
    pub seed: u64,
    /// The silence that loses.
    pub timeout: Duration,
}

/// How a client can lose without crashing its bike.
#[derive(Clone, Copy)]
pub enum ClientFault {
    Timeout,
    Disconnect,
    BadWord,
}

impl ClientFault {
    pub fn word(self) -> &'static str {
        match self {
            Self::Timeout => "timeout",
            Self::Disconnect => "disconnect",
            Self::BadWord => "illegal",
        }
    }
}

/// A finished match.
pub struct Match {
    pub teams: [String; 2],
    pub result: GameResult,
    pub faults: [Option<ClientFault>; 2],
    pub steps: u32,
    pub starts: String,
    pub moves: String,
}

impl<G: Game> Server<G> {
    /// Serves until `count` matches have ended, or until Ctrl-C, which abandons those in play.
    pub fn serve(
        &self,
        listener: &TcpListener,
        count: u64,
        mut ended: impl FnMut(Match) -> Result<()>,
        warn: &dyn Fn(String),
    ) -> Result<()> {
        listener.set_nonblocking(true).map_err(|cause| Error::failed(format!("cannot listen: {cause}")))?;
        let connections = limits::open_files().saturating_sub(SPARE_FILES).clamp(2, CONNECTION_LIMIT);
        let (sender, results) = mpsc::channel();
        let (mut lobby, mut begun, mut finished) = (Lobby::default(), 0, 0);
        let served = thread::scope(|scope| {
            while finished < begun || (begun < count && !cancel::requested()) {
                lobby.attend(listener, connections.saturating_sub(2 * (begun - finished) as usize), warn);
                while begun < count.min(finished + MATCH_LIMIT as u64)
                    && !cancel::requested()
                    && lobby.names().count() > 1
                {
                    let (sender, token, (seat, seated)) = (sender.clone(), CancelToken::current(), mpsc::channel());
                    let referee = move || {
                        token.bind();
                        let Ok(Some(mut teams)) = seated.recv() else { return };
                        let _ = sender.send(self.referee(&mut teams, begun));
                        teams.into_iter().for_each(|team| team.connection.close());
                    };
                    // If the system has no thread to spare, the pair waits on.
                    if thread::Builder::new().spawn_scoped(scope, referee).is_err() {
                        break;
                    }
                    let _ = seat.send(lobby.pair());
                    begun += 1;
                }
                if let Ok(result) = results.recv_timeout(LOBBY_INTERVAL) {
                    finished += 1;
                    result.map_or(Ok(()), &mut ended)?;
                }
            }
            Ok(())
        });
        let waiting: Vec<_> = lobby.names().collect();
        if !waiting.is_empty() {
            warn(format!("the server ends without a match for {}", waiting.join(", ")));
        }
        served
    }

    /// `None` on Ctrl-C.
    fn referee(&self, teams: &mut [Team; 2], number: u64) -> Option<Match> {
        let rng = Rng::new(Digest::of("serve").and_number(self.seed), number);
        let streams = &mut Streams { start: rng.clone(), chance: rng.clone(), bots: [rng.clone(), rng] };
        let setup = GameSetup { game: &self.game, map: &self.map, starts: self.starts, opening_plies: 0 };
        let clients = Mutex::new(Clients { teams, timeout: self.timeout, deadline: Instant::now(), faults: [None; 2] });
        let mut sides = Player::BOTH.map(|_| Contestant::built_in(Box::new(&clients), Budget::UNLIMITED));
        let mut log = GameLog::default();
        let end =
            referee::play_game(&setup, &mut sides, Seating::at(Player::One), streams, &mut log, |_, _| None).ok()?;
        let Clients { teams, faults, .. } = &mut *clients.lock().expect("no holder panics");
        for player in Player::BOTH {
            teams[player].connection.send(MatchResult::of(end.result, player).word());
        }
        let (teams, steps) = (teams.each_ref().map(|team| team.name.clone()), end.plies / 2);
        // A step in which player 2 was at fault was not played.
        log.moves.truncate(2 * steps as usize);
        Some(Match { teams, result: end.result, faults: *faults, steps, starts: log.start.starts, moves: log.moves })
    }
}

/// Both sides of a match. They hear of a step at the same time, and share its deadline.
struct Clients<'a> {
    teams: &'a mut [Team; 2],
    timeout: Duration,
    deadline: Instant,
    faults: [Option<ClientFault>; 2],
}

impl<G: Game> Bot<G> for &Mutex<Clients<'_>> {
    fn choose(&mut self, state: &G::State, _turn: &mut Turn<'_>) -> Result<G::Move, Fault> {
        let Clients { teams, timeout, deadline, faults } = &mut *self.lock().expect("no holder panics");
        let mover = G::to_move(state);
        if mover == Player::One {
            let heads = heads::<G>(state);
            for player in Player::BOTH {
                let ([x, y], [other_x, other_y]) = (heads[player], heads[player.other()]);
                teams[player].connection.send(&format!("{x} {y} {other_x} {other_y}"));
            }
            *deadline = Instant::now() + *timeout;
        }
        let answer = direction(&mut teams[mover].connection, deadline);
        faults[mover] = answer.err();
        answer.map(|name| named_move::<G>(state, name)).map_err(|_| Fault::Crash)
    }
}

/// The name of the client's next move. Time in which the server is suspended moves the deadline.
fn direction(connection: &mut Connection, deadline: &mut Instant) -> Result<&'static str, ClientFault> {
    let word = loop {
        let until = (Instant::now() + WATCH_INTERVAL).min(*deadline).max(Instant::now());
        let word = connection.word(&DIRECTIONS.map(|(word, ..)| word), until);
        *deadline += Some(until.elapsed()).filter(|late| *late > SUSPENSION).unwrap_or_default();
        if word != Err(ReadError::Late) || Instant::now() >= *deadline {
            break word;
        }
    };
    match word {
        Ok(Some(index)) => Ok(DIRECTIONS[index].1),
        Ok(None) | Err(ReadError::TooLong) => Err(ClientFault::BadWord),
        Err(ReadError::Late) => Err(ClientFault::Timeout),
        Err(_) => Err(ClientFault::Disconnect),
    }
}
