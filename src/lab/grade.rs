//! The steps of grading: a run that stops where the claims are clear, then the gradebook and the feedback.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::options::check_time;
use super::{Lab, Outcome, RunOptions};
use crate::jobs::course::{feedback, gradebook, rubric};
use crate::outside::WATCH_INTERVAL;
use crate::report::csv::restore;
use crate::spec::{Experiment, Purpose, Spec};
use crate::{CancelToken, Error, ErrorKind, Result, parse_time};

/// The options of [`Lab::grade`].
#[derive(Clone, Debug, Default, clap::Args)]
pub struct GradeOptions {
    /// Play this student's games again although nothing has changed; it may be repeated
    #[arg(long, value_name = "BOT")]
    pub regrade: Vec<String>,
    /// Stop playing after this long, and grade by the games so far
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,
    /// Discard the games that earlier runs left in the folder
    #[arg(long)]
    pub fresh: bool,
}

/// What [`Lab::grade`] came to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Gradebook {
    /// One for each submission, by name.
    pub grades: Vec<GradeRow>,
    /// The run behind the grades.
    pub outcome: Outcome,
}

/// The main columns of a row of `grades.csv`.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[non_exhaustive]
pub struct GradeRow {
    /// The submission's name.
    pub bot: String,
    /// What it has earned. There is none if the cell is empty.
    pub points: Option<f64>,
    /// What it could have earned.
    pub max_points: Option<f64>,
    /// `graded`, or else a word for why the grade needs a look, such as `set_aside`.
    pub status: String,
    /// Why it could not play, if it could not.
    pub reason: String,
}

impl Lab {
    /// Grades a class by the rubric in `spec`, as `lab grade` does: outside bots get a sandbox, and `folder` gets
    /// the gradebook and each student's feedback. Only the games that the folder lacks are played.
    pub fn grade(&self, spec: Spec, folder: impl AsRef<Path>, options: &GradeOptions) -> Result<Gradebook> {
        let (folder, GradeOptions { regrade: again, time_limit, fresh }) = (folder.as_ref(), options.clone());
        time_limit.map(check_time).transpose()?;
        let experiment = self.experiment(spec.with_purpose(Purpose::Class))?;
        let outcome =
            self.play_and_grade(&experiment, &RunOptions { fresh, again, ..RunOptions::kept_in(folder) }, time_limit)?;
        if outcome.cancelled {
            return Err(Error::interrupted().remedy(
                "no grade is written, the games so far are saved, and the same command goes on (without --fresh or --regrade)",
            ));
        }
        // The file also has the students who were left out of this call.
        let path = folder.join(gradebook::FILE);
        let rows = csv::Reader::from_path(&path).and_then(|mut file| file.deserialize().collect());
        let rows: Vec<GradeRow> = rows.map_err(|cause| Error::io("read", &path, &cause.into()))?;
        let restored =
            |row: GradeRow| GradeRow { bot: restore(&row.bot).into(), reason: restore(&row.reason).into(), ..row };
        Ok(Gradebook { grades: rows.into_iter().map(restored).collect(), outcome })
    }

    /// Grades the players into the folder of `options`. After `time_limit`, the games so far decide.
    fn play_and_grade(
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
            let outcome = self.conclude(results, Some(folder))?;
            self.warn(outcome.analysis.results.bot_warnings());
            if !outcome.cancelled {
                let outputs = self.outputs(folder);
                gradebook::write(&outcome.analysis, &experiment.class.left_out, &outputs)?;
                feedback::write(&outcome.analysis, &set_aside, &outputs, &*self.events)?;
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
