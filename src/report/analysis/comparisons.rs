//! Paired differences over shared starts, corrected for how many of a kind there are.

use rayon::prelude::*;

use super::Analysis;
use crate::base::error::Result;
use crate::run::Cell;
use crate::stats::{Estimate, Sample, corrected};

/// What a cell is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Versus {
    /// The same matchup at the baseline point.
    BaselinePoint,
    /// The same, but on games that had no part in choosing the best point.
    FreshSeeds,
    /// The first player, at the same point and against the same opponent.
    FirstBot,
}

pub struct Comparison {
    pub versus: Versus,
    pub cell: Cell,
    pub baseline: Cell,
    /// The means of the two on the starts that both have played.
    pub means: [f64; 2],
    pub contrasts: Sample,
    /// Of this interval alone, so that all of its kind hold together at the plan's.
    pub confidence: f64,
    /// The cell's mean less the baseline's.
    pub difference: Estimate,
    /// The difference, with its sign turned where lower is better.
    pub gain: Estimate,
}

impl Versus {
    pub fn name(self) -> &'static str {
        match self {
            Self::BaselinePoint => "sweep",
            Self::FreshSeeds => "confirmation",
            Self::FirstBot => "bot",
        }
    }
}

impl Comparison {
    pub fn is_better(&self) -> bool {
        self.gain.low > 0.0
    }

    pub fn is_worse(&self) -> bool {
        self.gain.high < 0.0
    }

    pub fn verdict(&self) -> &'static str {
        match (self.is_better(), self.is_worse()) {
            (true, _) => "better",
            (_, true) => "worse",
            _ => "undecided",
        }
    }
}

pub fn all(analysis: &Analysis<'_>) -> Result<Vec<Comparison>> {
    let plan = analysis.plan;
    let swept: Vec<bool> = (0..plan.matchups.len()).map(|matchup| analysis.is_swept(matchup)).collect();
    let by_point = plan.cells().filter(|cell| cell.point != plan.baseline && swept[cell.matchup]);
    let by_point = by_point.map(|cell| [cell, Cell { point: plan.baseline, ..cell }]);

    let confirmed = analysis.results.confirmations.iter().filter(|confirmation| confirmation.complete);
    let confirmed = confirmed.map(|confirmation| [confirmation.best, confirmation.baseline]);

    let by_bot = plan.cells().filter(|_| !plan.round_robin || plan.puzzle.is_some()).filter_map(|cell| {
        let opponent = plan.matchups[cell.matchup].opponent;
        let first = plan.matchups[..cell.matchup].iter().position(|matchup| matchup.opponent == opponent)?;
        Some([cell, Cell { matchup: first, ..cell }])
    });

    let mut comparisons = family(analysis, Versus::BaselinePoint, by_point.collect())?;
    comparisons.extend(family(analysis, Versus::FreshSeeds, confirmed.collect())?);
    comparisons.extend(family(analysis, Versus::FirstBot, by_bot.collect())?);
    Ok(comparisons)
}

fn family(analysis: &Analysis<'_>, versus: Versus, rivals: Vec<[Cell; 2]>) -> Result<Vec<Comparison>> {
    let confidence = corrected(analysis.plan.confidence, rivals.len());
    rivals.into_par_iter().filter_map(|cells| compare(analysis, versus, cells, confidence).transpose()).collect()
}

/// There is no comparison until the two share a start.
fn compare(
    analysis: &Analysis<'_>,
    versus: Versus,
    [cell, baseline]: [Cell; 2],
    confidence: f64,
) -> Result<Option<Comparison>> {
    let (mut sums, mut contrasts) = ([0.0; 2], Sample::default());
    for series in analysis.plan.series(cell) {
        analysis.results.shared_scores(series, baseline, |own, theirs| {
            sums = [sums[0] + own, sums[1] + theirs];
            contrasts.add(analysis.scale.contrast(own, theirs));
        })?;
    }
    Ok(analysis.scale.difference(&contrasts, confidence).map(|difference| {
        let means = sums.map(|sum| sum / contrasts.count() as f64);
        let gain = difference.map(|figure| analysis.direction() * figure);
        Comparison { versus, cell, baseline, means, contrasts, confidence, difference, gain }
    }))
}
