//! What it takes to bring another episode to the same point. A bot's memory cannot be copied, so the game is played again.

use pyo3::prelude::*;

use crate::engine::{Bot, Budget, Fault, GameResult, Turn};
use crate::games::lightcycle::{AnyGridState, Direction, GridGame};

#[derive(Clone, Default, IntoPyObject, FromPyObject)]
#[pyo3(from_item_all)]
pub struct History {
    /// Game `number` of a seed always has the same map, start and seat, however the others were played.
    pub seed: u64,
    pub number: u64,
    /// The caller's, as indices into [`Direction::ALL`].
    pub moves: Vec<u8>,
    /// The opponent's. Any other index stands for a fault.
    pub replies: Vec<u8>,
    /// The board that they lead to. It is filled in only when the history is saved.
    pub board: Vec<String>,
}

/// An opponent whose replies are recorded, or repeated while there are recorded ones left.
pub struct Recorded<'a, G: GridGame> {
    pub bot: &'a mut dyn Bot<G>,
    pub replies: &'a mut Vec<u8>,
    /// How many of them have been played.
    pub played: &'a mut usize,
}

impl<G: GridGame> Bot<G> for Recorded<'_, G> {
    fn choose(&mut self, state: &AnyGridState, turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        if *self.played == self.replies.len() {
            let answer = self.bot.choose(state, turn).ok().filter(|_| !turn.meter.late());
            self.replies.push(answer.map_or(u8::MAX, |direction| direction as u8));
        } else if matches!(turn.budget, Budget::Nodes(_)) {
            // It comes to remember what it did the first time. Against a clock, that cannot be repeated.
            let _ = self.bot.choose(state, turn);
        }
        *self.played += 1;
        Direction::ALL.get(usize::from(self.replies[*self.played - 1])).copied().ok_or(Fault::Timeout)
    }

    fn end(&mut self, result: GameResult) {
        self.bot.end(result);
    }
}
