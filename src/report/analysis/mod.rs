//! The statistics of a run, as a pure function of its journal: means with intervals, comparisons,
//! standings and expectations. Nothing here writes a file.

mod choice;
mod comparisons;
mod distinct;
mod expectations;
mod grades;
pub mod map_study;
pub mod review;
mod standings;
mod subject;
mod summary;
mod tally;
mod timing;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

pub use self::choice::{Choice, Decision, strongest};
pub use self::comparisons::{Comparison, Versus};
pub use self::expectations::{Basis, ExpectationResult, Judgement};
pub use self::grades::{Grade, GradedClaim};
pub use self::map_study::MapStudy;
pub use self::standings::Standing;
pub use self::subject::Subject;
pub use self::summary::{DuelFigures, SummaryRow};
pub use self::tally::{FaultCounts, SideTotals, Tally};
pub use self::timing::{Timing, Timings};
use crate::report::analysis::review::Review;
pub use crate::run::claims::Verdict;
use crate::run::{Condition, Plan, Results, Series};
use crate::spec::Matchup;
use crate::stats::{Estimate, Groups, Pairs, Sample, Sprt};
use crate::{InterruptDeadline, Result};

/// How many points of an SPRT's way are kept.
const TRACE_POINTS: u64 = 300;

pub struct Analysis {
    pub results: Results,
    pub plan: Arc<Plan>,
    /// The swept keys that take more than one value.
    pub varying: Vec<usize>,

    /// Each matchup that the sweep changes, at its player's best point.
    pub best: Vec<Condition>,
    pub comparisons: Vec<Comparison>,
    /// The same over all the opponents of a player that has several.
    pub overall: Vec<Comparison>,
    /// The best setting of each player that the sweep changes.
    pub choices: Vec<Choice>,
    pub best_player: Option<Choice>,
    /// For each point, the players from best to worst.
    pub standings: Vec<Vec<Standing>>,
    pub expectations: Vec<ExpectationResult>,
    pub grades: Vec<Grade>,
    pub timings: Timings,
    /// What `lab review` has found, for a run that is kept in a folder.
    pub review: Option<Review>,
    /// Of runs side by side, each against the first, over all that they have in common.
    pub runs: Vec<Comparison>,
    pub map_study: MapStudy,
    /// Where the tallies of each condition begin, and then their number.
    firsts: Vec<usize>,
    /// One for each series, in the order of the outputs.
    tallies: Vec<Tally>,
    /// The same for each condition that is played again on fresh seeds, without the details.
    fresh: BTreeMap<Condition, Vec<Tally>>,
}

impl Analysis {
    /// Once `deadline` has passed, only scores are read, and the figures that need whole games are left out.
    pub fn of(results: Results, deadline: &InterruptDeadline) -> Result<Self> {
        let plan = results.plan.clone();
        let series: Vec<Series> = plan.conditions().flat_map(|condition| plan.series(condition)).collect();
        let tallies =
            series.into_par_iter().map(|series| Tally::read(&results, series, deadline)).collect::<Result<_>>()?;
        let mut fresh = BTreeMap::new();
        for condition in results.confirmations.iter().flat_map(|chosen| [chosen.best, chosen.baseline]) {
            let scores = plan.series(condition).map(|series| Tally::of_scores(&results, series));
            fresh.insert(condition, scores.collect::<Result<Vec<_>>>()?);
        }
        let mut firsts = vec![0];
        plan.conditions().for_each(|condition| firsts.push(firsts[firsts.len() - 1] + plan.series(condition).count()));
        let varies = |key: &usize| plan.points.iter().any(|point| point.values[*key] != plan.points[0].values[*key]);
        let mut analysis = Self {
            timings: timing::all(&results, deadline)?,
            map_study: MapStudy::of(&results, deadline)?,
            results,
            plan: plan.clone(),
            best: Vec::new(),
            varying: (0..plan.swept.len()).filter(varies).collect(),
            comparisons: Vec::new(),
            overall: Vec::new(),
            choices: Vec::new(),
            best_player: None,
            standings: Vec::new(),
            expectations: Vec::new(),
            grades: Vec::new(),
            review: None,
            runs: Vec::new(),
            firsts,
            tallies,
            fresh,
        };
        // A shard holds a slice of every series: conclusions wait for the merge.
        if plan.shard.is_none() {
            [analysis.comparisons, analysis.overall] = comparisons::all(&analysis)?;
            analysis.standings = standings::all(&analysis)?;
            analysis.expectations = expectations::judge(&analysis);
            analysis.grades = grades::all(&analysis);
            analysis.runs = comparisons::of_runs(&analysis)?;
        }
        if plan.shard.is_none() && plan.compared.is_none() {
            analysis.choices = choice::of_settings(&analysis)?;
            analysis.best = analysis.choices.iter().flat_map(|choice| choice.conditions.clone()).collect();
            analysis.best_player = choice::of_players(&analysis)?;
        }
        Ok(analysis)
    }

    pub fn subject(&self, condition: Condition) -> Subject {
        let Matchup { bot, opponent } = self.plan.matchups[condition.matchup];
        Subject { plan: self.plan.clone(), point: condition.point, bot, opponent }
    }

    /// The same for a figure over so many `opponents`. It names none of several.
    fn subject_over(&self, condition: Condition, opponents: usize) -> Subject {
        let subject = self.subject(condition);
        Subject { opponent: subject.opponent.filter(|_| opponents == 1), ..subject }
    }

    /// The tally of each map of `condition`, entry by entry.
    pub fn maps(&self, condition: Condition) -> &[Tally] {
        let index = condition.point * self.plan.matchups.len() + condition.matchup;
        &self.tallies[self.firsts[index]..self.firsts[index + 1]]
    }

    /// As [`Self::maps`], but of a confirmation these are the scores on its fresh seeds.
    pub fn scores(&self, condition: Condition) -> &[Tally] {
        self.fresh.get(&condition).map_or_else(|| self.maps(condition), Vec::as_slice)
    }

    /// Where the maps of `entry` lie among those of `condition`.
    fn places(&self, condition: Condition, entry: usize) -> Range<usize> {
        let entries = self.plan.entries_at(condition.point);
        let first: usize = entries[..entry].iter().map(|before| before.maps.len()).sum();
        first..first + entries[entry].maps.len()
    }

    pub fn maps_of(&self, condition: Condition, entry: usize) -> &[Tally] {
        &self.maps(condition)[self.places(condition, entry)]
    }

    pub fn entry(&self, condition: Condition, entry: usize) -> Tally {
        self.maps_of(condition, entry).iter().sum()
    }

    pub fn pooled(&self, condition: Condition) -> Tally {
        self.maps(condition).iter().sum()
    }

    /// What each of the plan's bots did in all its games, on either side.
    pub fn totals(&self) -> Vec<SideTotals> {
        let mut totals = vec![SideTotals::default(); self.plan.bots.len()];
        for condition in self.plan.conditions() {
            let details = self.pooled(condition).details;
            let sides = self.plan.matchups[condition.matchup].sides().zip([details.bot, details.opponent]);
            sides.for_each(|(bot, more)| totals[bot].merge(more));
        }
        totals
    }

    pub fn compared(&self, versus: Versus) -> impl Iterator<Item = &Comparison> {
        self.comparisons.iter().filter(move |found| found.versus == versus)
    }

    /// Those that are over all of `matchups`, be they one or several.
    pub fn over<'a>(&'a self, versus: Versus, matchups: &'a [usize]) -> impl Iterator<Item = &'a Comparison> {
        let all = if matchups.len() > 1 { &self.overall } else { &self.comparisons };
        all.iter().filter(move |found| found.versus == versus && found.pairs[0][0].matchup == matchups[0])
    }

    /// Each player's conditions at `point`, if they all meet the same opponents.
    fn players(&self, point: usize) -> Vec<Vec<Condition>> {
        let matchups = &self.plan.matchups;
        let all: Vec<_> = (0..matchups.len()).map(|matchup| Condition::new(point, matchup)).collect();
        let players = all.chunk_by(|a, b| matchups[a.matchup].bot == matchups[b.matchup].bot);
        players.filter(|_| !self.plan.round_robin).map(Vec::from).collect()
    }

    /// With the same weight for each.
    pub fn overall_mean(&self, conditions: &[Condition]) -> Option<f64> {
        let means = conditions.iter().map(|&condition| self.pooled(condition).scores.mean());
        Some(means.sum::<Option<f64>>()? / conditions.len() as f64)
    }

    pub fn games(&self, tally: &Tally) -> u64 {
        tally.scores.count() * self.plan.trial.games
    }

    /// The win rate or mean score.
    pub fn mean(&self, tally: &Tally) -> Option<Estimate> {
        self.plan.mean(&tally.scores, &tally.groups, self.plan.confidence)
    }

    pub fn pooled_mean(&self, condition: Condition) -> Option<Estimate> {
        self.mean(&self.pooled(condition))
    }

    /// The mean on other maps like those of an entry that has several.
    pub fn unseen(&self, condition: Condition, entry: usize) -> Option<Estimate> {
        let means: Sample = self.maps_of(condition, entry).iter().filter_map(|map| map.scores.mean()).collect();
        // The maps share their hash seeds, so their spread does not show what those add.
        let pooled = self.entry(condition, entry);
        let means = means.with_excess(pooled.groups.excess_variance(&pooled.scores, self.plan.confidence));
        self.plan.trial.scale.mean(&means, self.plan.confidence).filter(|_| means.count() > 1)
    }

    /// Whether a solver's mean has stand-in answers in it that may flatter it, as a short tour would.
    fn is_flattered(&self, faults: FaultCounts) -> bool {
        self.plan.trial.direction < 0.0 && faults.total() > 0
    }

    /// Whether any entry replays several maps.
    pub fn has_sets(&self) -> bool {
        self.plan.all_entries().flatten().any(|entry| entry.maps.len() > 1)
    }

    /// Equal for conditions that have played the very same games.
    fn games_key(&self, condition: Condition) -> (u64, u64) {
        let details = self.pooled(condition).details;
        (details.games, details.fingerprint)
    }

    /// Whether two conditions are known to have played the very same games. Of a confirmation only the scores are read.
    pub fn have_same_games(&self, conditions: [Condition; 2]) -> bool {
        let [one, other] = conditions.map(|condition| self.games_key(condition));
        !conditions[0].confirmation && one.0 > 0 && one == other
    }

    pub fn all_have_same_games(&self, pairs: &[[Condition; 2]]) -> bool {
        pairs.iter().all(|&pair| self.have_same_games(pair))
    }

    /// The varying keys without those whose change alone would leave every game of `point` as it is.
    pub fn keys_that_matter(&self, point: usize) -> Vec<usize> {
        let matters = |&key: &usize| {
            let values = |point: usize| self.plan.points[point].values.iter().enumerate().filter(|(at, _)| *at != key);
            let mut neighbours = self.plan.conditions().filter(|other| values(other.point).eq(values(point)));
            neighbours.any(|other| !self.have_same_games([other, Condition { point, ..other }]))
        };
        let keys: Vec<usize> = self.varying.iter().copied().filter(matters).collect();
        // Keys that each change nothing alone may do so together.
        if keys.is_empty() { self.varying.clone() } else { keys }
    }

    /// The swept keys whose values all played the same games, whatever the other keys were.
    pub fn idle_keys(&self) -> impl Iterator<Item = &str> {
        let is_idle = |key: &&usize| {
            let mut first_alike = HashMap::new();
            self.plan.conditions().all(|condition| {
                let others = self.plan.points[condition.point].values.iter().enumerate().filter(|(at, _)| at != *key);
                let others: Vec<String> = others.map(|(_, value)| value.to_string()).collect();
                self.have_same_games([condition, *first_alike.entry((condition.matchup, others)).or_insert(condition)])
            })
        };
        self.varying.iter().filter(|_| self.plan.compared.is_none()).filter(is_idle).map(|&key| &*self.plan.swept[key])
    }

    /// How the games of `condition` came to their number.
    pub fn status(&self, condition: Condition) -> &'static str {
        let short =
            |(series, tally): (Series, &Tally)| tally.scores.count() < self.results.counted(series).len() as u64;
        if self.results.is_dropped(condition) {
            "dropped"
        } else if self.results.stopped(condition).is_some() {
            "stopped"
        } else if self.plan.series(condition).zip(self.maps(condition)).any(short) {
            "partial"
        } else {
            "complete"
        }
    }

    pub fn any_stopped(&self) -> bool {
        let is_stopped = |condition| self.results.stopped(condition).is_some();
        let has_stops = self.plan.stop.is_some() && self.plan.conditions().any(is_stopped);
        has_stops || self.plan.compared.as_ref().is_some_and(|runs| runs.any_stopped)
    }

    /// How many conditions a race has dropped.
    pub fn dropped(&self) -> usize {
        self.plan.conditions().filter(|&condition| self.results.is_dropped(condition)).count()
    }

    /// Whether the run compares a tuned bot with the original, on seeds that the search never saw.
    pub fn is_tuning(&self) -> bool {
        self.plan.spec.get("tuned").is_some()
    }

    /// What tuning found, as TOML, once the comparison is complete, and unless it did worse there.
    pub fn tuned(&self) -> Option<&str> {
        let gain: f64 = self.comparisons.iter().map(|comparison| comparison.gain.value).sum();
        self.plan.spec.get("tuned")?.as_str().filter(|_| gain >= 0.0 && !self.results.is_partial())
    }

    /// The games played and the log-likelihood ratio, at even steps on the way of `condition`.
    pub fn sprt_trace(&self, condition: Condition, sprt: Sprt) -> Result<Vec<(f64, f64)>> {
        let played = self.pooled(condition).scores.count();
        let stride = played.div_ceil(TRACE_POINTS);
        let (mut pairs, mut due, mut points) = (Pairs::default(), stride, vec![(0.0, 0.0)]);
        let (mut groups, mut step, is_grouped) = (Groups::default(), 0, self.results.is_grouped(condition));
        self.results.in_pair_order(condition, |scores| {
            if is_grouped {
                crate::run::hash_groups::add_to_groups(&self.plan, &mut groups, condition, step, scores);
            }
            step += 1;
            scores.iter().for_each(|&score| pairs.add(score, score));
            if pairs.count() >= due.min(played) {
                points.push((2.0 * pairs.count() as f64, sprt.grouped_llr(&pairs, &groups)));
                due = pairs.count() + stride;
            }
        })?;
        Ok(points)
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.expectations.iter().map(|result| result.verdict).max()
    }
}
