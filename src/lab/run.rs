//! The steps of a run: prepare, tune, play, analyse and write.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Lab, Outcome, cores};
use crate::jobs::tune::Tuning;
use crate::outside::{Bridge, Echo, FAULT_LOG};
use crate::report::analysis::Analysis;
use crate::report::analysis::review::Review;
use crate::report::{self, Document};
use crate::run::{Journal, Plan, Prepared, Results, Shard, Stopwatch, TimeLimit, finish_bots, grading};
use crate::spec::Experiment;
use crate::{Error, ErrorKind, Event, InterruptDeadline, Result, cancel};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct RunOptions {
    /// Without one, nothing is kept.
    pub folder: Option<PathBuf>,
    /// Whether to discard the games that are in the folder.
    pub fresh: bool,
    pub shard: Option<Shard>,
    /// In a run without a folder, what to do with the output of outside bots.
    pub echo: Option<Echo>,
    /// Outside bots whose games are played again although they have not changed.
    pub again: Vec<String>,
    pub time_limit: Option<TimeLimit>,
}

impl RunOptions {
    pub fn within(self, time_limit: Option<Duration>) -> Result<Self> {
        time_limit.map(super::options::check_time).transpose()?;
        Ok(Self { time_limit: time_limit.map(|most| TimeLimit { most, enough: None }), ..self })
    }

    pub fn kept_in(folder: &Path) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }
}

impl Lab {
    /// Plays `experiment` and analyses it, and keeps no file.
    ///
    /// If the lab is cancelled while games are played, the outcome is [partial](Outcome::is_partial).
    pub fn run(&self, experiment: &Experiment) -> Result<Outcome> {
        self.run_with(experiment, &RunOptions::default())
    }

    /// As [`Self::run`], but it plays only the games that `folder` lacks, and writes there all that `lab run` writes.
    ///
    /// ```
    /// use tron_lab::{Lab, Spec};
    ///
    /// let (lab, folder) = (Lab::new(), tempfile::tempdir().unwrap());
    /// let experiment = lab.experiment(Spec::parse("duel", "players = ['ta1', 'wall']\ngames = 20")?)?;
    /// let outcome = lab.run_in(&experiment, &folder)?;
    /// assert!(folder.path().join("report.html").exists());
    /// assert_eq!(lab.report(&folder)?.findings(), outcome.findings());
    /// # Ok::<(), tron_lab::Error>(())
    /// ```
    pub fn run_in(&self, experiment: &Experiment, folder: impl AsRef<Path>) -> Result<Outcome> {
        self.run_with(experiment, &RunOptions::kept_in(folder.as_ref()))
    }

    /// As [`Self::run_in`], but it plays only what fits into `time_limit`, evenly over all conditions.
    pub fn run_within(
        &self,
        experiment: &Experiment,
        folder: impl AsRef<Path>,
        time_limit: Duration,
    ) -> Result<Outcome> {
        self.run_with(experiment, &RunOptions::kept_in(folder.as_ref()).within(Some(time_limit))?)
    }

    /// Analyses the run in `folder` and writes its outputs again, without playing.
    pub fn report(&self, folder: impl AsRef<Path>) -> Result<Outcome> {
        let folder = folder.as_ref();
        self.install(|| self.conclude(Results::open(folder, &self.registry)?, Some(folder)))
    }

    pub(crate) fn run_with(&self, experiment: &Experiment, options: &RunOptions) -> Result<Outcome> {
        let folder = options.folder.as_deref();
        self.with_bridge(experiment, options, |bridge| {
            let outcome = self.conclude(self.play_all(experiment, options, bridge)?.0, folder)?;
            self.warn(outcome.analysis.results.bot_warnings());
            let log = folder.map(|folder| folder.join(FAULT_LOG)).filter(|log| log.exists());
            self.warn(log.map(|log| format!("outside bots had faults; the first of each are in {}", log.display())));
            Ok(outcome)
        })
    }

    /// Plays and analyses, and writes no outputs. Cancelling is an error.
    pub(super) fn try_out(&self, experiment: &Experiment, options: &RunOptions, bridge: &Bridge) -> Result<Analysis> {
        let (results, _) = self.play_all(experiment, options, bridge)?;
        cancel::check()?;
        Analysis::of(results, &InterruptDeadline::default())
    }

    /// Every step up to the analysis. It also returns why each bot that is set aside cannot start.
    pub(super) fn play_all(
        &self,
        experiment: &Experiment,
        options: &RunOptions,
        bridge: &Bridge,
    ) -> Result<(Results, BTreeMap<String, Error>)> {
        let (folder, tuning) = (options.folder.as_deref(), Tuning::new(experiment)?);
        if tuning.is_some() && options.time_limit.is_some() {
            return Err(Error::bad_input("a time limit cannot cut a tuning short").remedy("lower tune.games instead"));
        }
        if let Some(folder) = folder {
            let is_output = |name: &str| report::is_output(name) || (tuning.is_some() && name == report::TUNED);
            crate::Outputs::check_folder(folder, &experiment.inputs, is_output)?;
        }
        let mut prepared = self.prepare(experiment, bridge, options.shard, true)?;
        let journal = Arc::new(folder.map_or_else(Journal::scratch, |folder| Journal::create(folder, options.fresh))?);
        self.warn(journal.warning());
        options.again.iter().try_for_each(|bot| prepared.renew(bot))?;
        prepared.resume(&journal, true)?.into_iter().for_each(|news| self.note(news));
        let lab = self.telling_price(experiment);
        if let Some(tuning) = &tuning {
            self.note(tuning.describe());
            let comparison = tuning.run(bridge, &journal, folder, &*lab.events).map_err(|error| match error.kind {
                ErrorKind::Interrupted => {
                    error.remedy("the rounds so far are saved, and the same command goes on from there")
                }
                _ => error,
            })?;
            (self.events)(Event::ProgressEnded);
            prepared = Prepared::new(&comparison, bridge, None, false)?;
            prepared.resume(&journal, true)?;
        }
        prepared.time_limit = options.time_limit;
        if prepared.plan.is_grading() {
            journal.adopt(&grading::following(&prepared.plan, &journal, experiment)?)?;
        } else {
            journal.adopt(&prepared.plan)?;
        }
        let Results { played, planned, .. } = prepared.results(&journal)?;
        if played > 0 {
            let games = prepared.plan.trial.words.games;
            self.note(format!("{played} of {planned} {games} are in the journal already (--fresh plays them again)"));
        }
        let results = match options.time_limit {
            Some(limit) if prepared.plan.stop.is_none() && options.shard.is_none() => {
                lab.play_what_fits(experiment, &mut prepared, limit, &journal, bridge)?
            }
            _ => lab.play(&prepared, &journal, bridge)?,
        };
        Ok((results, prepared.set_aside))
    }

    /// Plays until `limit`, and then makes the run one of as many games as every condition has. So it is complete,
    /// and its best point can be confirmed, in a part of the time that is set aside for that.
    fn play_what_fits(
        &self,
        experiment: &Experiment,
        prepared: &mut Prepared,
        limit: TimeLimit,
        journal: &Arc<Journal>,
        bridge: &Bridge,
    ) -> Result<Results> {
        let (started, points) = (Instant::now(), experiment.points.len() as f64);
        let share = if experiment.confirm && points > 1.0 { points / (points + 2.5) } else { 1.0 };
        prepared.time_limit = Some(TimeLimit { most: limit.most.mul_f64(share), ..limit });
        let results = self.play(prepared, journal, bridge)?;
        if !results.is_partial() || cancel::requested() {
            return Ok(results);
        }
        if let Some(fitting) =
            experiment.with_trials(results.common_steps()).filter(|_| results.played < results.planned)
        {
            let (games, unit) = (&fitting.resolved["games"], prepared.plan.trial.words.games);
            self.note(format!(
                "the time limit makes this a run with games = {games}; the same command plays more {unit}"
            ));
            *prepared = Prepared::new(&fitting, bridge, None, false)?;
            prepared.resume(journal, true)?;
            journal.adopt(&prepared.plan)?;
        }
        prepared.time_limit = Some(TimeLimit { most: limit.most.saturating_sub(started.elapsed()), ..limit });
        self.play(prepared, journal, bridge)
    }

    /// What a run would find in its folder, and what tuning would come first. It starts no bot and writes nothing.
    pub(crate) fn dry_run(&self, experiment: &Experiment, options: &RunOptions) -> Result<(Results, Option<String>)> {
        let tuning = Tuning::new(experiment)?.map(|tuning| tuning.describe());
        self.with_bridge(experiment, options, |bridge| {
            let mut prepared = self.prepare(experiment, bridge, options.shard, false)?;
            let folder = options.folder.as_deref().filter(|_| !options.fresh);
            let journal = folder.map_or_else(Journal::scratch, Journal::read_or_empty)?;
            prepared.resume(&journal, true)?.into_iter().for_each(|news| self.note(news));
            Ok((prepared.results(&Arc::new(journal))?, tuning))
        })
    }

    /// Finds all that can be wrong before a game is played.
    pub(crate) fn plan(&self, experiment: &Experiment, options: &RunOptions, start_bots: bool) -> Result<Arc<Plan>> {
        self.with_bridge(experiment, options, |bridge| {
            Ok(self.prepare(experiment, bridge, options.shard, start_bots)?.plan)
        })
    }

    /// Runs `work` on the lab's threads, and then ends the outside bots that it started.
    pub(crate) fn with_bridge<T: Send>(
        &self,
        experiment: &Experiment,
        options: &RunOptions,
        work: impl FnOnce(&Bridge) -> Result<T> + Send,
    ) -> Result<T> {
        let Experiment { seed, move_timeout, .. } = *experiment;
        let is_kept = options.folder.is_some();
        let bridge = if is_kept {
            Bridge::new(seed, move_timeout)
        } else {
            Bridge::unrecorded(seed, move_timeout, options.echo)
        };
        let bridge = bridge.hiding(experiment.class.private_paths(&options.folder));
        let done = self.install(|| work(&bridge));
        self.warn(
            bridge
                .finish()
                .into_iter()
                .chain(bridge.take_starved())
                .map(|(_, warning)| warning)
                .chain(bridge.take_warnings()),
        );
        // Without a folder there is no log to look in.
        let faults = Some(bridge.faults()).filter(|faults| !is_kept && !faults.is_empty());
        self.warn(faults.map(|faults| format!("the first faults of each kind:\n{}", faults.trim_end())));
        done
    }

    fn prepare(
        &self,
        experiment: &Experiment,
        bridge: &Bridge,
        shard: Option<Shard>,
        start_bots: bool,
    ) -> Result<Prepared> {
        shard.map(|_| Shard::check(experiment)).transpose()?;
        let prepared = Prepared::new(experiment, bridge, shard, start_bots)?;
        experiment.notes.iter().for_each(|note| self.note(note));
        self.warn(experiment.warnings.iter().chain(&prepared.warnings));
        self.warn(report::idle_chart_settings(&prepared.plan));
        let (threads, cores) = (self.threads, cores());
        self.warn((threads > cores && prepared.plan.is_timed()).then(|| {
            format!(
                "{threads} threads share {cores} cores, so bots that play against a clock get less done or are late: \
                 use --threads {cores}"
            )
        }));
        Ok(prepared)
    }

    /// Plays what `journal` lacks, and notes how long that took. After cancelling, it returns the games so far.
    pub(super) fn play(&self, prepared: &Prepared, journal: &Arc<Journal>, bridge: &Bridge) -> Result<Results> {
        let (stopwatch, games) = (Stopwatch::start(), AtomicU64::new(0));
        let played = prepared.play(journal, &|event| {
            if let Event::Progress(progress) = &event {
                games.fetch_max(progress.done, Ordering::Relaxed);
            }
            (self.events)(event);
        });
        (self.events)(Event::ProgressEnded);
        let over_cpu_time = finish_bots(bridge, journal);
        let mut results = match played {
            Err(error) if error.kind == ErrorKind::Interrupted => prepared.results(journal)?,
            played => played?,
        };
        let over_cpu_time = over_cpu_time?;
        if let games @ 1.. = games.into_inner() {
            journal.add_timing(&stopwatch.timing(self.threads, games, over_cpu_time))?;
            results.timings = journal.timings();
        }
        Ok(results)
    }

    /// Analyses `results`, and writes the outputs into `folder`, even after cancelling.
    pub(super) fn conclude(&self, results: Results, folder: Option<&Path>) -> Result<Outcome> {
        let deadline = InterruptDeadline::default();
        let mut analysis = Analysis::of(results, &deadline)?;
        let review = folder.filter(|_| !deadline.is_overdue()).map(|folder| Review::read(&analysis.results, folder));
        // A review that cannot be read must not cost a run its outputs.
        let unread = review.and_then(|review| review.map(|review| analysis.review = review).err());
        let mut document = Document::new(&analysis);
        document.warnings.extend(unread.map(|error| format!("The review is left out, as {}.", error.message)));
        if folder.is_some_and(|folder| report::has_own_spec(&analysis.plan, &self.outputs(folder))) {
            document.method.push("To play it again, in this report's folder: lab run spec.toml --out again".into());
        }
        folder.map(|folder| report::write(&analysis, &document, &self.outputs(folder), &deadline)).transpose()?;
        analysis.results.unlock();
        Ok(Outcome { analysis, document, cancelled: cancel::requested(), abridged: deadline.was_overdue() })
    }
}
