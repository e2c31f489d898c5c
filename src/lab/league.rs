//! The steps of a league's round: take in the submissions, try out the changed ones, play and rank.

use std::path::Path;

use super::{Lab, Outcome, RunOptions};
use crate::Result;
use crate::jobs::course::league::{Entrants, League};
use crate::jobs::course::secret;
use crate::spec::{Purpose, Spec};

/// The options of [`Lab::league`].
#[derive(Clone, Debug, Default, clap::Args)]
pub struct LeagueOptions {
    /// From now on, show students on the page under the names in aliases.csv
    #[arg(long)]
    pub aliases: bool,
}

impl Lab {
    /// Plays the next round of the league in `folder`, as `lab league` does. The outcome is that round's, with the
    /// leaderboard's findings. Its [standings](Outcome::standings) have the students' own names.
    pub fn league(&self, spec: Spec, folder: impl AsRef<Path>, options: &LeagueOptions) -> Result<Outcome> {
        let mut experiment = self.experiment(spec.with_purpose(Purpose::Class))?;
        if experiment.has_players_from_git() {
            let error = crate::Error::bad_input("a league takes the files as they are now, and not at a revision");
            return Err(error.remedy("check out that revision in each submission, and leave it out of the spec"));
        }
        secret::protect(&mut experiment, folder.as_ref(), None)?;
        let experiment = &experiment;
        let mut league = League::open(experiment, folder.as_ref(), options.aliases)?;
        self.warn(league.unmatched_aliases(experiment));
        let mut entrants = self.install(|| Entrants::gather(experiment, &league))?;
        if let Some(trial) = entrants.trial(&league)? {
            let (quiet, options) = (self.with_only_progress(), RunOptions::default());
            entrants.admit(&quiet.with_bridge(&trial, &options, |bridge| quiet.try_out(&trial, &options, bridge))?);
        }
        self.warn(entrants.refused.values().map(|refusal| &refusal.warning));
        let (round, round_folder) = (entrants.round(&league)?, league.next_folder());
        let outcome = self.run_in(&round, round_folder)?;
        if outcome.cancelled {
            return Err(crate::Error::interrupted()
                .remedy("the games so far are saved, and the same command finishes the round"));
        }
        Ok(Outcome { document: league.add_round(&outcome.analysis, entrants, &*self.events)?, ..outcome })
    }
}
