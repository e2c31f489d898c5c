//! The steps of a league's round: take in the submissions, try out the changed ones, play and rank.

use std::path::Path;

use super::{Lab, RunOptions};
use crate::jobs::course::league::{Entrants, League, Troubles};
use crate::report::Document;
use crate::report::analysis::Analysis;
use crate::spec::Experiment;
use crate::{Event, InterruptDeadline, Result, cancel};

impl Lab {
    /// Plays the next round of the league in `folder`, and returns the leaderboard under the students' own names.
    /// With `aliases`, its page has other names from now on.
    pub(crate) fn league(&self, experiment: &Experiment, folder: &Path, aliases: bool) -> Result<Document> {
        let mut league = League::open(experiment, folder, aliases)?;
        let mut entrants = self.install(|| Entrants::gather(experiment, &league))?;
        if let Some(trial) = entrants.trial(&league)? {
            entrants.admit(&self.troubles(&trial)?);
        }
        self.warn(&entrants.warnings);
        let (round, round_folder) = (entrants.round(&league)?, league.next_folder());
        let outcome = self.run_in(&round, round_folder)?;
        if outcome.cancelled {
            return Err(crate::Error::interrupted()
                .remedy("the games so far are saved, and the same command finishes the round"));
        }
        league.add_round(&outcome.analysis, entrants)
    }

    /// Why each player of `trial` does not work, if it does not.
    fn troubles(&self, trial: &Experiment) -> Result<Troubles> {
        let (events, options) = (self.events.clone(), RunOptions::default());
        let quiet = self.clone().with_events(move |event| {
            if matches!(event, Event::Progress(_) | Event::ProgressEnded) {
                events(event);
            }
        });
        quiet.with_bridge(trial, &options, |bridge| {
            let (results, _) = quiet.play_all(trial, &options, bridge)?;
            cancel::check()?;
            Ok(Troubles::of(&Analysis::of(results, &InterruptDeadline::default())?))
        })
    }
}
