//! Paired differences over shared starts, corrected for how many of a kind there are.

use rayon::prelude::*;

use super::{Analysis, Subject};
use crate::base::Result;
use crate::run::Condition;
use crate::stats::{Estimate, Groups, Sample, corrected};

/// What a [`Comparison`] is with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Versus {
    /// The same matchup at the baseline point.
    BaselinePoint,
    /// The same, but on games that had no part in choosing the best point.
    FreshSeeds,
    /// The first player, at the same point and against the same opponent.
    FirstBot,
}

/// A paired difference over shared starts: a row of `comparisons.csv`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The sort of baseline.
    pub versus: Versus,
    /// What is compared.
    pub subject: Subject,
    /// What it is compared with.
    pub baseline: Subject,
    /// The games that each of the two has played on starts that both have.
    pub games: u64,
    /// The means of the subject and of the baseline in those games.
    pub means: [f64; 2],
    /// The level of this interval alone, chosen so that all of its sort hold together at the experiment's.
    pub confidence: f64,
    /// The subject's mean less the baseline's.
    pub difference: Estimate,
    /// The difference, with its sign turned where lower is better.
    pub gain: Estimate,
    /// Of the subject and of the baseline.
    pub(crate) conditions: [Condition; 2],
    pub(crate) contrasts: Sample,
}

impl Versus {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::BaselinePoint => "sweep",
            Self::FreshSeeds => "confirmation",
            Self::FirstBot => "bot",
        }
    }
}

impl Comparison {
    /// Whether the whole interval is a gain.
    pub fn is_better(&self) -> bool {
        self.gain.low > 0.0
    }

    /// Whether the whole interval is a loss.
    pub fn is_worse(&self) -> bool {
        self.gain.high < 0.0
    }

    pub(crate) fn verdict(&self) -> &'static str {
        match (self.is_better(), self.is_worse()) {
            (true, _) => "better",
            (_, true) => "worse",
            _ => "undecided",
        }
    }
}

pub fn all(analysis: &Analysis) -> Result<Vec<Comparison>> {
    let plan = &*analysis.plan;
    let swept: Vec<bool> = (0..plan.matchups.len()).map(|matchup| plan.is_swept(matchup)).collect();
    let by_point = plan.conditions().filter(|condition| condition.point != plan.baseline && swept[condition.matchup]);
    let by_point = by_point.map(|condition| [condition, Condition { point: plan.baseline, ..condition }]);

    let confirmed = analysis.results.confirmations.iter().filter(|confirmation| confirmation.complete);
    let confirmed = confirmed.map(|confirmation| [confirmation.best, confirmation.baseline]);

    let by_bot = plan.conditions().filter(|_| !plan.round_robin).filter_map(|condition| {
        let opponent = plan.matchups[condition.matchup].opponent;
        let first = plan.matchups[..condition.matchup].iter().position(|matchup| matchup.opponent == opponent)?;
        Some([condition, Condition { matchup: first, ..condition }])
    });

    let mut comparisons = family(analysis, Versus::BaselinePoint, by_point.collect())?;
    comparisons.extend(family(analysis, Versus::FreshSeeds, confirmed.collect())?);
    comparisons.extend(family(analysis, Versus::FirstBot, by_bot.collect())?);
    Ok(comparisons)
}

fn family(analysis: &Analysis, versus: Versus, rivals: Vec<[Condition; 2]>) -> Result<Vec<Comparison>> {
    let confidence = corrected(analysis.plan.confidence, rivals.len());
    rivals
        .into_par_iter()
        .filter_map(|conditions| compare(analysis, versus, conditions, confidence).transpose())
        .collect()
}

/// There is no comparison until the two share a start.
fn compare(
    analysis: &Analysis,
    versus: Versus,
    [condition, baseline]: [Condition; 2],
    confidence: f64,
) -> Result<Option<Comparison>> {
    let (mut sums, mut contrasts) = ([0.0; 2], Sample::default());
    let (mut groups, plan) = (Groups::default(), &analysis.plan);
    let is_grouped = plan.is_grouped(condition) || plan.is_grouped(baseline);
    for series in plan.series(condition) {
        analysis.results.shared_scores(series, baseline, |trial, own, theirs| {
            sums = [sums[0] + own, sums[1] + theirs];
            let contrast = plan.trial.scale.contrast(own, theirs);
            contrasts.add(contrast);
            if is_grouped {
                groups.add(plan.group(series, trial), contrast);
            }
        })?;
    }
    let contrasts = groups.widen(&contrasts, confidence);
    Ok(analysis.plan.trial.scale.difference(&contrasts, confidence).map(|difference| {
        let means = sums.map(|sum| sum / contrasts.count() as f64);
        let gain = difference.map(|figure| analysis.plan.trial.direction * figure);
        let (games, conditions) = (contrasts.count() * analysis.plan.trial.games, [condition, baseline]);
        let [subject, baseline] = conditions.map(|condition| analysis.subject(condition));
        Comparison { versus, subject, baseline, games, means, confidence, difference, gain, conditions, contrasts }
    }))
}
