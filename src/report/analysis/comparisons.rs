//! Paired differences over shared starts, corrected for how many of a kind there are.

use std::collections::HashSet;

use rayon::prelude::*;

use super::{Analysis, Subject};
use crate::Result;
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
    /// With several maps entries, the same on each of them, in the order of the spec.
    pub by_entry: Vec<Option<Comparison>>,
    /// Whether the baseline, or an earlier setting, played the very same games.
    pub(crate) is_repeat: bool,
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

    /// Whether it is a clear gain, or a clear loss, on some maps entries, and clearly less than that on another.
    pub fn holds_on_some_maps_only(&self) -> bool {
        [1.0, -1.0].into_iter().any(|sign| {
            let gains = || self.by_entry.iter().flatten().map(|part| part.gain.map(|gain| sign * gain));
            gains().any(|clear| clear.low > 0.0 && gains().any(|other| other.low <= 0.0 && other.high < clear.low))
        })
    }

    /// Each of [`Self::by_entry`] that has games, after its label.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (&str, &Self)> {
        let entries = self.subject.plan.entries.iter().zip(&self.by_entry);
        entries.filter_map(|(entry, part)| Some((&*entry.label, part.as_ref()?)))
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
    // Settings that played the very same games are one setting, and get one share of the chance of an error.
    let mut seen = HashSet::new();
    let mut is_repeat = |conditions: &[Condition; 2]| {
        let is_new = seen.insert((conditions[0].matchup, analysis.games_key(conditions[0])));
        versus == Versus::BaselinePoint && (!is_new || analysis.have_same_games(*conditions))
    };
    let rivals: Vec<_> = rivals.into_iter().map(|conditions| (conditions, is_repeat(&conditions))).collect();
    let confidence = corrected(analysis.plan.confidence, rivals.iter().filter(|(_, is_repeat)| !is_repeat).count());
    let compared = rivals.into_par_iter().map(|(conditions, is_repeat)| {
        Ok(compare(analysis, versus, conditions, confidence)?.map(|found| Comparison { is_repeat, ..found }))
    });
    let mut compared: Vec<_> = compared.filter_map(Result::transpose).collect::<Result<_>>()?;
    // A lead that may be the stand-in's is none of the solver's.
    compared.retain(|found| {
        let leader = found.conditions[usize::from(found.gain.value < 0.0)];
        !analysis.is_flattered(analysis.pooled(leader).details.bot.faults)
    });
    Ok(compared)
}

/// Differences start by start.
#[derive(Clone, Default)]
struct Differences {
    /// Of the subject's scores, and of the baseline's.
    sums: [f64; 2],
    contrasts: Sample,
    groups: Groups,
}

/// There is no comparison until the two share a start.
fn compare(
    analysis: &Analysis,
    versus: Versus,
    conditions: [Condition; 2],
    confidence: f64,
) -> Result<Option<Comparison>> {
    let (plan, scale) = (&analysis.plan, analysis.plan.trial.scale);
    let is_grouped = conditions.iter().any(|&condition| analysis.results.is_grouped(condition));
    let (mut all, mut entries) = (Differences::default(), vec![Differences::default(); plan.entries.len()]);
    for series in plan.series(conditions[0]) {
        analysis.results.shared_scores(series, conditions[1], |trial, own, theirs| {
            for Differences { sums, contrasts, groups } in [&mut all, &mut entries[series.entry]] {
                *sums = [sums[0] + own, sums[1] + theirs];
                contrasts.add(scale.contrast(own, theirs));
                if is_grouped {
                    groups.add(plan.group(series, trial), scale.contrast(own, theirs));
                }
            }
        })?;
    }
    let conclude = |differences: &Differences, confidence: f64| {
        let contrasts = differences.groups.widen(&differences.contrasts, confidence);
        let difference = scale.difference(&contrasts, confidence)?;
        let [subject, baseline] = conditions.map(|condition| analysis.subject(condition));
        Some(Comparison {
            versus,
            subject,
            baseline,
            games: contrasts.count() * plan.trial.games,
            means: differences.sums.map(|sum| sum / contrasts.count() as f64),
            confidence,
            difference,
            gain: difference.map(|figure| plan.trial.direction * figure),
            by_entry: Vec::new(),
            is_repeat: false,
            conditions,
            contrasts,
        })
    };
    let of_entries =
        entries.iter().filter(|_| entries.len() > 1).map(|entry| conclude(entry, corrected(confidence, entries.len())));
    Ok(conclude(&all, confidence).map(|found| Comparison { by_entry: of_entries.collect(), ..found }))
}
