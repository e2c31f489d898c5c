//! A game that no journal keeps: one of a map set, of a training, or in view.

use super::referee::{self, Contestant, GameEnd, GameLog, GameSetup, Seating, Streams};
use crate::Result;
use crate::engine::{Game, GameResult};
use crate::outside::{self, Group};

pub struct Duel<'a, G: Game> {
    pub setup: &'a GameSetup<'a, G>,
    /// A position to go on from, in place of the setup's start.
    pub resumed: Option<&'a G::State>,
    pub seating: Seating,
    pub streams: Streams,
    /// Python's, for outside bots.
    pub hash_seed: u32,
}

impl<G: Game> Duel<'_, G> {
    /// As in a run, a failure of the machine is an error and no bot's fault. For `observe` see [`referee::play_game`].
    pub fn play(
        &self,
        sides: &mut [Contestant<'_, G>; 2],
        mut observe: impl FnMut(&G::State, u32) -> Option<GameResult>,
    ) -> Result<GameEnd> {
        let play = || {
            let (streams, log) = (&mut self.streams.clone(), &mut GameLog::default());
            let opened = || referee::open(self.setup, self.seating.first, streams, log);
            let mut state = self.resumed.cloned().map_or_else(opened, Ok)?;
            referee::play_from(&mut state, sides, self.seating.seat, streams, log, &mut observe)
        };
        Ok(outside::supervise(Group::public(self.hash_seed), play)?.0)
    }
}
