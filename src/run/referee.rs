//! Plays one game between two bots, under the game's rule for faults.

use crate::budget::Budget;
use crate::game::{Bot, Fault, Game, Outcome, Player, Turn};
use crate::interrupt;
use crate::random::Rng;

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
    pub outcome: Outcome,
    /// The fault in the last move of a player who did not win.
    pub ending: Option<Fault>,
    pub plies: u32,
    /// By seat.
    pub efforts: [Effort; 2],
}

/// Plays up to `plies` random safe moves, and returns how many there were.
pub fn open<G: Game>(state: &mut G::State, plies: usize, rng: &mut Rng, chance: &mut Rng, log: &mut String) -> u32 {
    let mut played = 0;
    while (played as usize) < plies && G::outcome(state).is_none() {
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
    mut seats: [Seat<'_, G>; 2],
    chance: &mut Rng,
    log: &mut String,
    mut observe: impl FnMut(&G::State),
) -> Option<Finished> {
    for player in Player::BOTH {
        let seat = &mut seats[player];
        seat.bot.begin(&G::view(state), player, &mut seat.rng);
    }
    let (mut plies, mut efforts, mut last_faults) = (0, [Effort::default(); 2], [None; 2]);
    let outcome = loop {
        if let Some(outcome) = G::outcome(state) {
            break outcome;
        }
        let player = G::to_move(state);
        let answer = ask(&mut seats[player], state, &mut efforts[player]);
        if interrupt::raised() {
            return None;
        }
        last_faults[player] = answer.err();
        let Some(mv) = answer.ok().or_else(G::fault_move) else { break Outcome::Win(player.other()) };
        G::play(state, mv, chance, log);
        plies += 1;
        observe(state);
    };
    seats.iter_mut().for_each(|seat| seat.bot.end(outcome));
    let ending = match outcome {
        Outcome::Win(winner) => last_faults[winner.other()],
        Outcome::Draw => last_faults[0].or(last_faults[1]),
    };
    Some(Finished { outcome, ending, plies, efforts })
}

#[inline]
fn ask<G: Game>(seat: &mut Seat<'_, G>, state: &G::State, effort: &mut Effort) -> Result<G::Move, Fault> {
    let view = G::view(state);
    let mut turn = Turn::new(seat.budget, &mut seat.rng);
    let answer = seat.bot.choose(&view, &mut turn);
    effort.settle(answer, &turn.meter, seat.outside)
}
