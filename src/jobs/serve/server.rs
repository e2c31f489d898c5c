//! Pairs clients as they come, and referees each match on a thread of its own.

use std::net::TcpListener;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::connection::Connection;
use super::lobby::{Lobby, Team};
use super::{DIRECTIONS, Match, result_word};
use crate::engine::{Bot, Budget, Fault, Player, Starts, Turn};
use crate::games::lightcycle::lightbike::Lightbike;
use crate::games::lightcycle::{AnyGridState, Direction, PreparedMap, sized};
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

pub struct Server {
    pub map: PreparedMap,
    pub starts: Starts,
    pub seed: u64,
    /// The silence that loses.
    pub timeout: Duration,
}

impl Server {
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
        let setup = GameSetup { game: &Lightbike, map: &self.map, starts: self.starts, opening_plies: 0 };
        let clients = Mutex::new(Clients { teams, timeout: self.timeout, deadline: Instant::now(), faults: [""; 2] });
        let mut sides = Player::BOTH.map(|_| Contestant::built_in(Box::new(&clients), Budget::UNLIMITED));
        let mut log = GameLog::default();
        let end =
            referee::play_game(&setup, &mut sides, Seating::at(Player::One), streams, &mut log, |_, _| None).ok()?;
        let Clients { teams, faults, .. } = &mut *clients.lock().expect("no holder panics");
        for player in Player::BOTH {
            teams[player].connection.send(result_word(end.result, player));
        }
        let [team1, team2] = teams.each_ref().map(|team| team.name.clone());
        let [score1, score2] = Player::BOTH.map(|player| end.result.score(player));
        let [fault1, fault2] = faults.map(String::from);
        let (steps, starts, mut moves) = (end.plies / 2, log.start.starts, log.moves);
        // A step in which player 2 was at fault was not played.
        moves.truncate(2 * steps as usize);
        Some(Match { number: 0, team1, team2, score1, score2, steps, fault1, fault2, starts, moves })
    }
}

/// Both sides of a match. They hear of a step at the same time, and share its deadline.
struct Clients<'a> {
    teams: &'a mut [Team; 2],
    timeout: Duration,
    deadline: Instant,
    /// As in [`Match`].
    faults: [&'static str; 2],
}

impl Bot<Lightbike> for &Mutex<Clients<'_>> {
    fn choose(&mut self, state: &AnyGridState, _turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        let Clients { teams, timeout, deadline, faults } = &mut *self.lock().expect("no holder panics");
        let mover = state.status().to_move;
        if mover == Player::One {
            let heads = sized!(state, grid => grid.status.heads.map(|head| grid.cell(head)));
            for player in Player::BOTH {
                let (own, other) = (heads[player], heads[player.other()]);
                teams[player].connection.send(&format!("{} {} {} {}", own.col, own.row, other.col, other.row));
            }
            *deadline = Instant::now() + *timeout;
        }
        let answer = direction(&mut teams[mover].connection, deadline);
        faults[mover] = answer.err().unwrap_or_default();
        answer.map_err(|_| Fault::Crash)
    }
}

/// The client's next move, or the word for its fault. Time in which the server is suspended moves the deadline.
fn direction(connection: &mut Connection, deadline: &mut Instant) -> Result<Direction, &'static str> {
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
        Ok(None) | Err(ReadError::TooLong) => Err("illegal"),
        Err(ReadError::Late) => Err("timeout"),
        Err(_) => Err("disconnect"),
    }
}
