//! Plays one game between two bots, under the game's rule for faults.

use crate::base::cancel;
use crate::base::random::Rng;
use crate::problem::bot::{Bot, Fault, Turn};
use crate::problem::budget::Budget;
use crate::problem::game::{Game, GameResult, Player};

use super::Effort;

pub struct Seat<'a, G: Game> {
    pub bot: &'a mut dyn Bot<G>,
    pub budget: Budget,
    /// The bot's stream for this game.
    pub rng: Rng,
    /// The referee times only built-in bots; others answer for their own deadline.
    pub outside: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finished {
    pub result: GameResult,
    /// The fault in the last move of a player who did not win.
    pub ending: Option<Fault>,
    pub plies: u32,
    /// By seat.
    pub efforts: [Effort; 2],
}

/// Plays up to `plies` random safe moves, and returns how many there were.
pub fn open<G: Game>(state: &mut G::State, plies: usize, rng: &mut Rng, chance: &mut Rng, log: &mut String) -> u32 {
    let mut played = 0;
    while (played as usize) < plies && G::result(state).is_none() {
        let Some(&mv) = rng.pick(&G::safe_moves(state)) else { break };
        G::play(state, mv, chance, log);
        played += 1;
    }
    played
}

/// Plays `state` to its end, appends the moves to `log`, and calls `observe` after every ply.
/// A game that Ctrl-C may have touched has no result.
#[inline]
pub fn play<G: Game>(
    state: &mut G::State,
    seats: [Seat<'_, G>; 2],
    chance: &mut Rng,
    log: &mut String,
    mut observe: impl FnMut(&G::State),
) -> Option<Finished> {
    play_until(state, seats, chance, log, |state| {
        observe(state);
        None
    })
}

/// As [`play`], but the game also ends after a ply for which `adjudicate` gives an outcome.
#[inline]
pub fn play_until<G: Game>(
    state: &mut G::State,
    mut seats: [Seat<'_, G>; 2],
    chance: &mut Rng,
    log: &mut String,
    mut adjudicate: impl FnMut(&G::State) -> Option<GameResult>,
) -> Option<Finished> {
    for player in Player::BOTH {
        let seat = &mut seats[player];
        seat.bot.begin(&G::view(state), player, &mut seat.rng);
    }
    let (mut plies, mut efforts, mut last_faults) = (0, [Effort::default(); 2], [None; 2]);
    let result = loop {
        if let Some(result) = G::result(state) {
            break result;
        }
        let player = G::to_move(state);
        let answer = ask(&mut seats[player], state, &mut efforts[player]);
        if cancel::requested() {
            return None;
        }
        last_faults[player] = answer.err();
        let Some(mv) = answer.ok().or_else(G::fault_move) else { break GameResult::Win(player.other()) };
        G::play(state, mv, chance, log);
        plies += 1;
        if let Some(result) = adjudicate(state) {
            break G::result(state).unwrap_or(result);
        }
    };
    seats.iter_mut().for_each(|seat| seat.bot.end(result));
    let ending = match result {
        GameResult::Win(winner) => last_faults[winner.other()],
        GameResult::Draw => last_faults[0].or(last_faults[1]),
    };
    Some(Finished { result, ending, plies, efforts })
}

#[inline(always)]
fn ask<G: Game>(seat: &mut Seat<'_, G>, state: &G::State, effort: &mut Effort) -> Result<G::Move, Fault> {
    let view = G::view(state);
    // Written out for node budgets, a turn compiles to a few stores and no clock.
    if let Budget::Nodes(nodes) = seat.budget {
        let mut turn = Turn::new(Budget::Nodes(nodes), &mut seat.rng);
        let answer = seat.bot.choose(&view, &mut turn);
        return effort.settle(answer, turn.meter.nodes(), false);
    }
    let mut turn = Turn::new(seat.budget, &mut seat.rng);
    let answer = seat.bot.choose(&view, &mut turn);
    effort.settle(answer, turn.meter.nodes(), !seat.outside && turn.meter.late())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::base::params::Params;
    use crate::games::{four::Four, tron::Tron};
    use crate::problem::budget::TIME_MARGIN;
    use crate::problem::game::{StartText, Starts};
    use crate::problem::registry::Registry;

    /// Answers with the moves of a script, where `!` is a crash and `~` the first legal move, too late.
    struct Scripted(std::str::Chars<'static>);

    impl<G: Game> Bot<G> for Scripted {
        fn choose(&mut self, state: &G::State, turn: &mut Turn<'_>) -> Result<G::Move, Fault> {
            turn.meter.charge(10);
            let mut moves = G::legal_moves(state).into_iter();
            match self.0.next().unwrap() {
                '!' => Err(Fault::Crash),
                '~' => {
                    let start = crate::os::cpu::thread_time();
                    while crate::os::cpu::thread_time() - start < 2 * TIME_MARGIN {}
                    Ok(moves.next().unwrap())
                }
                name => moves.find(|mv| G::move_name(*mv) == name.to_string()).ok_or(Fault::Illegal),
            }
        }
    }

    fn game<G: Game>(map: &str, scripts: [&'static str; 2]) -> (Finished, String) {
        let game = G::new(&Params::default().checked(&G::catalog(&Registry::EMPTY).rules).unwrap()).unwrap();
        let map = game.read_map(&G::named_map(map).unwrap()).unwrap();
        let mut state = game.start(&map, Starts::Map, &mut Rng::seeded(0), &mut StartText::default());
        let (mut bots, mut log) = (scripts.map(|script| Scripted(script.chars())), String::new());
        let budget = Budget::Time(Duration::from_millis(1));
        let seats = bots.each_mut().map(|bot| Seat::<G> { bot, budget, rng: Rng::seeded(0), outside: false });
        (play(&mut state, seats, &mut Rng::seeded(0), &mut log, |_| ()).unwrap(), log)
    }

    #[test]
    fn in_tron_a_fault_is_played_as_up_and_ends_the_game_only_if_that_crashes() {
        let (finished, log) = game::<Tron>("small_room", ["DRL", "!?"]);
        assert_eq!((log.as_str(), finished.result, finished.ending), ("DURUL", GameResult::Win(Player::Two), None));
        assert_eq!(finished.efforts[1], Effort { nodes: 20, moves: 2, timeouts: 0, crashes: 1, illegal: 1 });

        let (finished, log) = game::<Tron>("small_room", ["!", ""]);
        assert_eq!((log.as_str(), finished.plies, finished.ending), ("U", 1, Some(Fault::Crash)));
    }

    #[test]
    fn in_four_in_a_row_a_late_move_loses_unplayed() {
        let (finished, log) = game::<Four>(&Four::catalog(&Registry::EMPTY).maps[0], ["4", "~"]);
        assert_eq!(
            (log.as_str(), finished.result, finished.ending),
            ("4", GameResult::Win(Player::One), Some(Fault::Timeout))
        );
        assert_eq!(finished.efforts.map(|effort| effort.timeouts), [0, 1]);
    }
}
