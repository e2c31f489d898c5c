//! The steps of grading: a run that stops where the claims are clear, then the gradebook and the feedback.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::options::check_time;
use super::{Lab, Outcome, RunOptions};
use crate::jobs::course::rubric::Rubric;
use crate::jobs::course::{feedback, gradebook};
use crate::report::analysis::Grade;
use crate::run::TimeLimit;
use crate::spec::{Purpose, Spec};
use crate::{Error, Event, Result, Sort, parse_time};

/// The options of [`Lab::grade`].
#[derive(Clone, Debug, Default, clap::Args)]
pub struct GradeOptions {
    /// Play this student's games again although nothing has changed; it may be repeated
    #[arg(long, value_name = "BOT")]
    pub regrade: Vec<String>,
    /// Stop playing after this long; the next call completes the grades that are incomplete
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,
    /// After this long, let the games so far decide, as soon as every map has had some
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub decide_after: Option<Duration>,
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
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GradeRow {
    /// The submission's name.
    pub bot: String,
    /// What it has earned. There is none while its grade is incomplete.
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
        let (folder, GradeOptions { regrade, time_limit, decide_after, fresh }) = (folder.as_ref(), options.clone());
        time_limit.into_iter().chain(decide_after).try_for_each(check_time)?;
        let experiment = self.experiment(spec.with_purpose(Purpose::Class))?;
        let rubric = Rubric::open(&experiment, folder, fresh, &regrade, &self.registry)?;
        let limit = TimeLimit { most: time_limit.unwrap_or(Duration::MAX / 2), enough: decide_after };
        let (time_limit, again) = (time_limit.or(decide_after).map(|_| limit), rubric.again.clone());
        let (experiment, run) =
            (&rubric.experiment, &RunOptions { fresh, again, time_limit, ..RunOptions::kept_in(folder) });

        let (lab, warnings) = self.noting_warnings();
        let (results, set_aside) = lab.with_bridge(experiment, run, |bridge| lab.play_all(experiment, run, bridge))?;
        lab.warn(results.bot_warnings());
        let is_final = decide_after.is_some() && !self.cancel.is_cancelled();
        let results = rubric.with_remarks(results, &warnings.lock().expect("no holder panics"), is_final)?;
        let outcome = self.install(|| {
            let outcome = self.conclude(results, Some(folder))?;
            if outcome.cancelled {
                return Err(Error::interrupted().remedy(
                    "no grade is written, the games so far are saved, and the same command goes on (without --fresh or --regrade)",
                ));
            }
            let outputs = self.outputs(folder);
            gradebook::write(&outcome.analysis, &outputs)?;
            feedback::write(&outcome.analysis, &experiment.players, &set_aside, &outputs, &*self.events)?;
            Ok(outcome)
        })?;

        let plan = &outcome.analysis.plan;
        let row = |grade: &Grade| GradeRow {
            bot: plan.bots[grade.bot].clone(),
            points: (!grade.is_incomplete()).then(|| grade.points()),
            max_points: Some(grade.max_points()),
            status: grade.status().into(),
            reason: plan.set_aside.get(&plan.bots[grade.bot]).cloned().unwrap_or_default(),
        };
        let mut grades: Vec<_> = outcome.analysis.grades.iter().map(row).collect();
        grades.order_by(|one, other| one.bot.cmp(&other.bot));
        Ok(Gradebook { grades, outcome })
    }

    /// A lab that also keeps each warning that it passes on.
    fn noting_warnings(&self) -> (Self, Arc<Mutex<BTreeSet<String>>>) {
        let warnings = Arc::new(Mutex::new(BTreeSet::new()));
        let (noted, events) = (warnings.clone(), self.events.clone());
        let lab = self.clone().with_events(move |event| {
            if let Event::Warning(warning) = &event {
                noted.lock().expect("no holder panics").insert(warning.clone());
            }
            events(event);
        });
        (lab, warnings)
    }
}
