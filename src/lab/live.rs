//! Games played one at a time, in view: a single game, or any with a person in it.

use super::{Lab, RunOptions};
use crate::run::live::{HUMAN, LiveMatch, LiveStart, Spectator};
use crate::spec::Experiment;
use crate::{Kind, Result};

impl Lab {
    /// Lets specs name [`HUMAN`], for [`Self::watch`].
    pub(crate) fn with_human(mut self) -> Self {
        self.registry.add(HUMAN, "", Kind::new(HUMAN, "A person at the keyboard", []));
        self
    }

    /// Plays `games` games of the first player against the first opponent, in pairs. Returns whether the person stayed.
    pub(crate) fn watch(
        &self,
        experiment: &Experiment,
        options: &RunOptions,
        games: u32,
        start: &LiveStart,
        spectator: &dyn Spectator,
    ) -> Result<bool> {
        experiment.notes.iter().for_each(|note| self.note(note));
        self.warn(&experiment.warnings);
        self.with_bridge(experiment, options, |bridge| {
            LiveMatch { experiment, bridge, events: &*self.events, games, start, spectator }.play()
        })
    }
}
