//! From tallies to conclusions: means with intervals, comparisons, standings and expectations.

mod comparisons;
mod distinct;
mod expectations;
mod standings;
mod tally;

use std::ops::Range;

use rayon::prelude::*;

pub use self::comparisons::{Comparison, Versus};
pub use self::distinct::Distinct;
pub use self::expectations::{Judgement, Verdict};
pub use self::standings::Standing;
pub use self::tally::{Details, Tally, Work};
use crate::base::error::Result;
use crate::run::{Cell, Plan, Results, Series};
use crate::spec::Stop;
use crate::stats::{Estimate, Sample, Scale, Sprt};

pub struct Analysis<'a> {
    pub results: &'a Results,
    pub plan: &'a Plan,
    pub scale: Scale,
    /// The swept keys that take more than one value.
    pub varying: Vec<usize>,
    pub comparisons: Vec<Comparison>,
    /// For each point, the players from best to worst.
    pub standings: Vec<Vec<Standing>>,
    pub judgements: Vec<Judgement>,
    /// Where each entry's maps lie among those of a cell.
    entries: Vec<Range<usize>>,
    /// One for each series, in the order of the outputs.
    tallies: Vec<Tally>,
}

impl<'a> Analysis<'a> {
    /// `details` has those of each series, unless there was no time to read the games.
    pub fn new(results: &'a Results, details: Option<Vec<Details>>) -> Result<Self> {
        let plan = &*results.plan;
        let series: Vec<Series> = plan.cells().flat_map(|cell| plan.series(cell)).collect();
        let samples = series.into_par_iter().map(|series| sample(results, series)).collect::<Result<Vec<_>>>()?;
        let details = details.into_iter().flatten().chain(std::iter::repeat_with(Details::default));
        let tallies = samples.into_iter().zip(details).map(|(scores, details)| Tally { scores, details }).collect();
        let ends = plan.entries.iter().scan(0, |end, entry| {
            *end += entry.maps.len();
            Some(*end - entry.maps.len()..*end)
        });
        let varies = |key: &usize| plan.points.iter().any(|point| point.values[*key] != plan.points[0].values[*key]);
        let mut analysis = Self {
            results,
            plan,
            scale: if plan.puzzle.is_some() { Scale::Score } else { Scale::Rate },
            varying: (0..plan.swept.len()).filter(varies).collect(),
            comparisons: Vec::new(),
            standings: Vec::new(),
            judgements: Vec::new(),
            entries: ends.collect(),
            tallies,
        };
        // A shard holds a slice of every series: conclusions wait for the merge.
        if plan.shard.is_none() {
            analysis.comparisons = comparisons::all(&analysis)?;
            analysis.standings = standings::all(&analysis)?;
            analysis.judgements = expectations::judge(&analysis);
        }
        Ok(analysis)
    }

    /// The tally of each map of `cell`, entry by entry.
    pub fn maps(&self, cell: Cell) -> &[Tally] {
        let maps = self.entries.last().map_or(0, |entry| entry.end);
        &self.tallies[(cell.point * self.plan.matchups.len() + cell.matchup) * maps..][..maps]
    }

    pub fn maps_of(&self, cell: Cell, entry: usize) -> &[Tally] {
        &self.maps(cell)[self.entries[entry].clone()]
    }

    pub fn entry(&self, cell: Cell, entry: usize) -> Tally {
        self.maps_of(cell, entry).iter().sum()
    }

    pub fn pooled(&self, cell: Cell) -> Tally {
        self.maps(cell).iter().sum()
    }

    pub fn games(&self, tally: &Tally) -> u64 {
        tally.scores.count() * self.plan.games_per_trial()
    }

    /// The win rate or mean score.
    pub fn mean(&self, tally: &Tally) -> Option<Estimate> {
        self.scale.mean(&tally.scores, self.plan.confidence)
    }

    /// The mean on other maps like those of an entry that has several.
    pub fn unseen(&self, cell: Cell, entry: usize) -> Option<Estimate> {
        let means: Sample = self.maps_of(cell, entry).iter().filter_map(|map| map.scores.mean()).collect();
        self.scale.mean(&means, self.plan.confidence).filter(|_| means.count() > 1)
    }

    /// Whether any entry replays several maps.
    pub fn has_sets(&self) -> bool {
        self.entries.iter().any(|maps| maps.len() > 1)
    }

    /// 1 if a higher mean is better, else −1.
    pub fn direction(&self) -> f64 {
        if self.plan.puzzle.as_ref().is_none_or(|scoring| scoring.higher_is_better) { 1.0 } else { -1.0 }
    }

    /// Whether the sweep changes anything about a matchup.
    pub fn is_swept(&self, matchup: usize) -> bool {
        let (sides, points) = (self.plan.matchups[matchup], &self.plan.points);
        let changes = |bot: usize| points.iter().any(|point| point.setups[bot] != points[0].setups[bot]);
        self.plan.rules.len() > 1 || changes(sides.bot) || sides.opponent.is_some_and(changes)
    }

    /// How the games of `cell` came to their number.
    pub fn status(&self, cell: Cell) -> &'static str {
        let short =
            |(series, tally): (Series, &Tally)| tally.scores.count() < self.results.counted(series).len() as u64;
        if self.results.stopped(cell).is_some() {
            "stopped"
        } else if self.plan.series(cell).zip(self.maps(cell)).any(short) {
            "partial"
        } else {
            "complete"
        }
    }

    pub fn any_stopped(&self) -> bool {
        self.plan.stop.is_some() && self.plan.cells().any(|cell| self.results.stopped(cell).is_some())
    }

    /// What tuning found, as TOML. The run then compares it with the original, on seeds the search never saw.
    pub fn tuned(&self) -> Option<&'a str> {
        self.plan.spec.get("tuned")?.as_str()
    }

    pub fn sprt(&self) -> Option<Sprt> {
        let Some(Stop::Sprt { elo0, elo1, alpha, beta }) = self.plan.stop else { return None };
        Some(Sprt { elo0, elo1, alpha, beta })
    }

    pub fn verdict(&self) -> Option<Verdict> {
        self.judgements.iter().map(|judgement| judgement.verdict).max()
    }
}

fn sample(results: &Results, series: Series) -> Result<Sample> {
    let mut sample = Sample::default();
    results.scores(series, |score| sample.add(score))?;
    Ok(sample)
}
