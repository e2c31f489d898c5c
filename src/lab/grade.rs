//! The steps of grading: a run that stops where the claims are clear, then the gradebook and the feedback.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::run::conclude;
use super::{Lab, Outcome, RunOptions};
use crate::jobs::course::{feedback, gradebook, rubric};
use crate::outside::WATCH_INTERVAL;
use crate::spec::Experiment;
use crate::{CancelToken, Error, ErrorKind, Result};

impl Lab {
    /// Grades the players into the folder of `options`. After `time_limit`, the games so far decide.
    pub(crate) fn grade(
        &self,
        experiment: &Experiment,
        options: &RunOptions,
        time_limit: Option<Duration>,
    ) -> Result<Outcome> {
        let (experiment, folder) = (&rubric::checked(experiment)?, options.folder.as_deref().expect("grades are kept"));
        let is_regradable = |bot: &&String| experiment.points[0].bots[*bot].outside;
        let known: Vec<&String> = experiment.players.iter().filter(is_regradable).collect();
        if let Some(bot) = options.again.iter().find(|bot| !known.contains(bot)) {
            return Err(Error::unknown("submission", bot, known));
        }
        let (results, set_aside) = self.within(time_limit, |lab| {
            lab.with_bridge(experiment, options, |bridge| lab.play_all(experiment, options, bridge))
        })?;
        self.install(|| {
            let outcome = conclude(results, Some(folder))?;
            self.warn(outcome.analysis.results.bot_warnings());
            if !outcome.cancelled {
                gradebook::write(&outcome.analysis, &experiment.class.left_out, folder)?;
                feedback::write(&outcome.analysis, &set_aside, folder, &*self.events)?;
            }
            Ok(outcome)
        })
    }

    /// Calls `work` with a lab that is cancelled when this one is, and also after `limit`.
    fn within<T>(&self, limit: Option<Duration>, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let Some(end) = limit.map(|limit| Instant::now() + limit) else { return work(self) };
        let (lab, (working, ended)) = (&self.clone().with_cancel_token(CancelToken::default()), mpsc::channel::<()>());
        let done = std::thread::scope(|scope| {
            scope.spawn(move || {
                while ended.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    (self.cancel.is_cancelled() || Instant::now() >= end).then(|| lab.cancel.cancel());
                }
            });
            let _working = working;
            work(lab)
        });
        done.map_err(|error| match error.kind {
            ErrorKind::Interrupted if !self.cancel.is_cancelled() => {
                Error::failed("the time ran out before the first game").remedy("raise --time-limit")
            }
            _ => error,
        })
    }
}
