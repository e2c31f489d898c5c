//! What a journal holds of a plan: which trials count, and how far the run has come. It is derived
//! from the two alone, so a rebuilt or merged run gives the outputs of the original.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::stopping::{StopMonitor, StopReason, Stopped};
use super::{Answer, Condition, Confirmation, Journal, Plan, RunTiming, Series, Trial, confirmation};
use crate::engine::{ProblemInfo, Property, Registry};
use crate::spec::{ChartSettings, SpecFile};
use crate::{Result, Source, Value};

/// A grading numbers the games of each series from a multiple of this, which leaves room for more games later.
const NUMBERS_PER_SERIES: u64 = 1000;

pub struct Results {
    pub plan: Arc<Plan>,
    /// The game that the plan names.
    pub problem: Arc<ProblemInfo>,
    /// The games or instances that count, without those of confirmations.
    pub played: u64,
    /// What `played` is once the run, or the shard, is complete.
    pub planned: u64,
    /// Chosen once all other games are played.
    pub confirmations: Vec<Confirmation>,
    pub timings: Vec<RunTiming>,
    /// With the labels that every output for people uses.
    pub charts: ChartSettings,
    pub(super) journal: Arc<Journal>,
    stops: BTreeMap<Condition, Stopped>,
}

impl Results {
    /// Those of the latest run in `folder`, which stays locked until they are dropped or unlocked.
    pub fn open(folder: &Path, registry: &Registry) -> Result<Self> {
        Self::latest(Journal::read_locked(folder)?, registry)
    }

    /// Those of the latest run in `folder` so far, for reading while it may go on.
    pub fn peek(folder: &Path, registry: &Registry) -> Result<Self> {
        Self::latest(Journal::read(folder)?, registry)
    }

    fn latest(journal: Journal, registry: &Registry) -> Result<Self> {
        let plan = journal.plan()?;
        Self::new(plan.problem(registry)?, plan.into(), journal.into())
    }

    pub fn new(problem: Arc<ProblemInfo>, plan: Arc<Plan>, journal: Arc<Journal>) -> Result<Self> {
        let mut stops = BTreeMap::new();
        for mut monitor in StopMonitor::all(&plan) {
            monitor.advance(&plan, &journal)?;
            stops.extend(monitor.stops);
        }
        let (timings, charts) = (journal.timings(), plan.charts());
        let mut results =
            Self { plan, problem, played: 0, planned: 0, confirmations: Vec::new(), timings, charts, journal, stops };
        let (played, planned) = results.count(results.plan.conditions());
        (results.played, results.planned) = (played, planned);
        if played == planned {
            results.confirmations = confirmation::choose(&results)?;
        }
        Ok(results)
    }

    /// Replaces the plan's `[charts]`, in the journal too.
    pub fn set_charts(&mut self, charts: Option<Value>, spec_file: Option<SpecFile>) -> Result<()> {
        let plan = Arc::make_mut(&mut self.plan);
        plan.spec_file = spec_file;
        if let Some(spec) = plan.spec.as_object_mut() {
            match charts {
                Some(charts) => spec.insert("charts".into(), serde_json::json!(charts)),
                None => spec.shift_remove("charts"),
            };
        }
        self.charts = plan.charts();
        self.journal.adopt(plan)
    }

    /// The same games under the plan that the journal has stored, which `change` then edits.
    pub fn amended(self, change: impl FnOnce(&mut Plan)) -> Result<Self> {
        let mut plan = self.journal.plan()?;
        change(&mut plan);
        self.journal.adopt(&plan)?;
        Self::new(self.problem, Arc::new(plan), self.journal)
    }

    /// What the game has to say of a map, on which games had these `starts`.
    pub fn properties(&self, map: &str, starts: &[String]) -> Result<Vec<(Property, f64)>> {
        let rules = self.plan.rules[0].checked(&self.problem.catalog.rules)?;
        super::driver::of(&self.problem).properties(&rules, &Source::new("a map", map), starts)
    }

    /// Lets other runs use the folder.
    pub fn unlock(&self) {
        self.journal.unlock();
    }

    /// Every series in the order of `games.csv`, with the number of its first game.
    pub fn numbered_series(&self) -> impl Iterator<Item = (Series, u64)> + Send {
        self.number_ranges().map(|(series, numbers)| (series, numbers.start))
    }

    /// The same, with all the numbers that are set aside for it. In a grading a series keeps its numbers from call to
    /// call, since students quote them, and no other series ever gets them.
    pub(super) fn number_ranges(&self) -> impl Iterator<Item = (Series, Range<u64>)> + Send {
        let (plan, kept) = (&self.plan, self.plan.grading.as_ref().map(|grading| &grading.numbers));
        let unused = kept.into_iter().flatten().map(|(_, numbers)| numbers.end).max().unwrap_or(0);
        plan.conditions().flat_map(|condition| plan.series(condition)).scan(unused, move |next, series| {
            let games = self.counted(series).len() as u64 * plan.trial.games;
            let own = kept.and_then(|kept| kept.get(&hex::encode(plan.series_key(series).0)));
            let numbers = own.filter(|own| own.end - own.start >= games).cloned().unwrap_or_else(|| {
                let first = *next;
                *next += if kept.is_some() { games.next_multiple_of(NUMBERS_PER_SERIES) } else { games };
                first..*next
            });
            Some((series, numbers))
        })
    }

    /// The series that holds the game with this number in `games.csv`, with the number of its first game.
    pub fn series_of_game(&self, game: u64) -> Option<(Series, u64)> {
        let games = |series| self.counted(series).len() as u64 * self.plan.trial.games;
        self.numbered_series().find(|&(series, first)| (first..first + games(series)).contains(&game))
    }

    /// Whether games that count, or games of a confirmation, are still to be played.
    pub fn is_partial(&self) -> bool {
        self.played < self.planned || self.confirmations.iter().any(|confirmation| !confirmation.complete)
    }

    /// How the stopping rule ended `condition`, if it did.
    pub fn stopped(&self, condition: Condition) -> Option<Stopped> {
        self.stops.get(&condition).copied()
    }

    /// Whether `condition` has dropped out of a race.
    pub fn is_dropped(&self, condition: Condition) -> bool {
        self.stopped(condition).is_some_and(|stopped| stopped.reason == StopReason::Dropped)
    }

    /// The trials of `series` that count. In a partial run, any of them may be missing.
    pub fn counted(&self, series: Series) -> Range<u32> {
        let steps = self.stopped(series.condition).map_or(u64::MAX, |stopped| stopped.steps);
        self.plan.wanted(series, 0..steps)
    }

    /// Whether the intervals of `condition` must allow for its [groups](super::hash_groups).
    pub fn is_grouped(&self, condition: Condition) -> bool {
        let steps = self.stopped(condition).map_or(u64::MAX, |stopped| stopped.steps);
        super::hash_groups::matter(&self.plan, &self.journal, condition, steps)
    }

    /// The steps of the pair order that every condition has played.
    pub fn common_steps(&self) -> u64 {
        let first_gap = |series: Series| {
            let gap = self.journal.missing(self.plan.series_key(series), self.counted(series)).first()?.start;
            Some(u64::from(gap) * self.plan.entries[series.entry].maps.len() as u64 + series.map as u64)
        };
        let series = self.plan.conditions().flat_map(|condition| self.plan.series(condition));
        series.filter_map(first_gap).min().unwrap_or(self.plan.steps())
    }

    /// The games of `conditions` that are played, and that are planned.
    pub fn count(&self, conditions: impl IntoIterator<Item = Condition>) -> (u64, u64) {
        let (mut planned, mut missing) = (0, 0);
        for series in conditions.into_iter().flat_map(|condition| self.plan.series(condition)) {
            let counted = self.counted(series);
            planned += counted.len() as u64;
            let gaps = self.journal.missing(self.plan.series_key(series), counted);
            missing += gaps.iter().map(|gap| gap.len() as u64).sum::<u64>();
        }
        ((planned - missing) * self.plan.trial.games, planned * self.plan.trial.games)
    }

    /// Visits the trials in a part of [`Self::counted`], in order. Threads may read different parts at once.
    pub fn trials_in(
        &self,
        series: Series,
        part: Range<u32>,
        visit: impl FnMut(&Trial<'_>) -> Result<()>,
    ) -> Result<()> {
        self.journal.trials(self.plan.series_key(series), part, &mut { visit })
    }

    /// Visits each answer that is kept of `series`, with the number of its game and the index of its bot.
    pub fn answers(&self, series: (Series, u64), visit: impl FnMut(u64, usize, Answer) -> Result<()>) -> Result<()> {
        self.answers_in(series, self.counted(series.0), visit)
    }

    /// The same, in a part of [`Self::counted`].
    pub(super) fn answers_in(
        &self,
        (series, first_game): (Series, u64),
        part: Range<u32>,
        mut visit: impl FnMut(u64, usize, Answer) -> Result<()>,
    ) -> Result<()> {
        let (counted, sides) = (self.counted(series), self.plan.matchups[series.condition.matchup]);
        self.trials_in(series, part, |trial| {
            let first = first_game + u64::from(trial.number - counted.start) * self.plan.trial.games;
            (first..).zip(trial.records()).try_for_each(|(game, record)| {
                let bot = |seat| sides.opponent.filter(|_| seat != record.seat).unwrap_or(sides.bot);
                record.answers.iter().try_for_each(|answer| visit(game, bot(answer.seat), answer))
            })
        })
    }

    /// Visits the number and the [`Trial::score`] of each trial that counts, in order, at far less cost than [`Self::trials_in`].
    pub fn scores(&self, series: Series, visit: impl FnMut(u32, f64)) -> Result<()> {
        self.journal.scores(self.plan.series_key(series), self.counted(series), visit)
    }

    /// Visits the scores of `series`, and of the same map in `other`, on each start that counts in both.
    pub fn shared_scores(&self, series: Series, other: Condition, visit: impl FnMut(u32, f64, f64)) -> Result<()> {
        let twin = Series { condition: other, ..series };
        let (own, theirs) = (self.counted(series), self.counted(twin));
        let keys = [series, twin].map(|series| self.plan.series_key(series));
        self.journal.shared_scores(keys, own.start.max(theirs.start)..own.end.min(theirs.end), visit)
    }

    /// The mean score over every trial of `condition` that counts; NaN when there is none.
    pub fn mean(&self, condition: Condition) -> Result<f64> {
        let (mut sum, mut count) = (0.0, 0.0);
        for series in self.plan.series(condition) {
            self.scores(series, |_, score| (sum, count) = (sum + score, count + 1.0))?;
        }
        Ok(sum / count)
    }

    /// Visits the scores of `condition` step by step as its stopping rule saw them, up to the stop or to
    /// the first trial that is missing. A step has a score from each entry.
    pub fn in_pair_order(&self, condition: Condition, mut visit: impl FnMut(&[f64])) -> Result<()> {
        let steps = self.stopped(condition).map_or(self.plan.steps(), |stopped| stopped.steps);
        super::stopping::walk(&self.plan, &self.journal, condition, 0..steps, |scores| {
            visit(scores);
            true
        })
    }
}
