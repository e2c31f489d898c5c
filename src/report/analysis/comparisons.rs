//! Differences between settings and between players, corrected for how many of a kind there are.

use std::collections::HashSet;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::{Analysis, Subject, Tally};
use crate::run::Condition;
use crate::spec::StopRule;
use crate::stats::{Estimate, Groups, Sample, corrected, small_sample_factor, unpaired};
use crate::{Result, Sort};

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

/// A difference: a row of `comparisons.csv`, or of `comparisons_overall.csv` if it is the mean over several opponents.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The sort of baseline.
    pub versus: Versus,
    /// What is compared.
    pub subject: Subject,
    /// What it is compared with.
    pub baseline: Subject,
    /// The games that each of the two has played on starts that both have. Unpaired, those of the one with fewer.
    pub games: u64,
    /// The means of the subject and of the baseline in those games.
    pub means: [f64; 2],
    /// Whether it is taken start by start. If not, it is between the means of all the games of each.
    pub is_paired: bool,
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
    /// The conditions of the subject and of the baseline, against each opponent.
    pub(crate) pairs: Vec<[Condition; 2]>,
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

    /// With the two sides swapped, and without the parts.
    pub(super) fn reversed(&self) -> Self {
        Self {
            subject: self.baseline.clone(),
            baseline: self.subject.clone(),
            means: [self.means[1], self.means[0]],
            difference: self.difference.map(|figure| -figure),
            gain: self.gain.map(|figure| -figure),
            by_entry: Vec::new(),
            pairs: self.pairs.iter().map(|&[own, theirs]| [theirs, own]).collect(),
            ..self.clone()
        }
    }

    pub(crate) fn verdict(&self) -> &'static str {
        match (self.is_better(), self.is_worse()) {
            (true, _) => "better",
            (_, true) => "worse",
            _ => "undecided",
        }
    }
}

/// Those in each matchup, and those over all the opponents of a player that has several.
pub fn all(analysis: &Analysis) -> Result<[Vec<Comparison>; 2]> {
    let plan = &*analysis.plan;
    let groups = plan.matchup_groups();
    let in_group = |group: &[usize], points: [usize; 2]| -> Vec<_> {
        group.iter().map(|&matchup| points.map(|point| Condition::new(point, matchup))).collect()
    };
    let others = (0..plan.points.len()).filter_map(|point| Some([point, plan.baseline_of(point)?]));
    let by_point = others.flat_map(|points| groups.iter().map(move |group| in_group(group, points))).collect();

    let confirmations = &analysis.results.confirmations;
    let confirmed = groups.iter().map(|group| {
        let own = || confirmations.iter().filter(|chosen| group.contains(&chosen.best.matchup));
        let is_complete = own().all(|chosen| chosen.complete);
        own().filter(|_| is_complete).map(|chosen| [chosen.best, chosen.baseline]).collect()
    });

    let by_bot = (0..plan.points.len()).filter(|_| plan.compared.is_none()).flat_map(|point| {
        let players = analysis.players(point);
        (1..players.len()).map(move |player| paired_off(&players[player], &players[0]))
    });

    let (mut single, mut overall) = (Vec::new(), Vec::new());
    let kinds: [(_, Vec<Vec<_>>); 3] = [
        (Versus::BaselinePoint, by_point),
        (Versus::FreshSeeds, confirmed.collect()),
        (Versus::FirstBot, by_bot.collect()),
    ];
    for (versus, mut rivals) in kinds {
        let mut each: Vec<_> = rivals.iter().flatten().map(|&pair| vec![pair]).collect();
        each.order_by_key(|pair| if versus == Versus::FreshSeeds { pair[0][1] } else { pair[0][0] });
        single.extend(family(analysis, versus, each)?);
        rivals.retain(|pairs| pairs.len() > 1);
        overall.extend(family(analysis, versus, rivals)?);
    }
    Ok([single, overall])
}

/// Of runs side by side, each later one against the first, player by player. In a round robin its means are of no use.
pub fn of_runs(analysis: &Analysis) -> Result<Vec<Comparison>> {
    let (plan, mut rivals) = (&*analysis.plan, IndexMap::<_, (usize, Vec<_>)>::new());
    for own in plan.conditions().filter(|_| plan.compared.is_some()) {
        let Some(first) = plan.baseline_of(own.point).map(|point| Condition { point, ..own }) else { continue };
        let (run, sides) = (plan.points[own.point].values[0].to_string(), plan.matchups[own.matchup]);
        // What one side of a matchup loses, the other gains.
        let turned = sides.opponent.filter(|_| plan.round_robin).map(|opponent| (opponent, [first, own]));
        for (bot, pair) in [(sides.bot, [own, first])].into_iter().chain(turned) {
            rivals.entry((run.clone(), bot)).or_insert((own.point, Vec::new())).1.push(pair);
        }
    }
    let (confidence, mut found) = (corrected(plan.confidence, rivals.len()), Vec::new());
    for ((_, bot), (point, pairs)) in rivals {
        let Some(mut one) = compare(analysis, Versus::BaselinePoint, &pairs, confidence)? else { continue };
        (one.subject.bot, one.subject.point, one.baseline.point) = (bot, point, plan.baseline);
        found.extend(is_fair(analysis, &one).then_some(one));
    }
    if plan.round_robin {
        found.order_by(|a, b| b.gain.value.abs().total_cmp(&a.gain.value.abs()));
    }
    Ok(found)
}

/// A lead that may be the stand-in's is none of the solver's.
fn is_fair(analysis: &Analysis, found: &Comparison) -> bool {
    let leader = found.pairs[0][usize::from(found.gain.value < 0.0)];
    !analysis.is_flattered(analysis.pooled(leader).details.bot.faults)
}

/// Two sides' conditions, opponent by opponent.
pub(super) fn paired_off(own: &[Condition], theirs: &[Condition]) -> Vec<[Condition; 2]> {
    own.iter().zip(theirs).map(|(&own, &theirs)| [own, theirs]).collect()
}

/// Comparisons whose intervals hold together.
pub(super) fn family(analysis: &Analysis, versus: Versus, rivals: Vec<Vec<[Condition; 2]>>) -> Result<Vec<Comparison>> {
    // Settings that played the very same games are one setting, and get one share of the chance of an error.
    let mut seen = HashSet::new();
    let mut is_repeat = |pairs: &[[Condition; 2]]| {
        let games: Vec<_> = pairs.iter().map(|[own, _]| (own.matchup, analysis.games_key(*own))).collect();
        let baseline = pairs[0][1].point;
        versus == Versus::BaselinePoint && (!seen.insert((baseline, games)) || analysis.all_have_same_games(pairs))
    };
    let rivals: Vec<_> = rivals.into_iter().map(|pairs| (is_repeat(&pairs), pairs)).collect();
    let confidence = corrected(analysis.plan.confidence, rivals.iter().filter(|(is_repeat, _)| !is_repeat).count());
    let compared = rivals.into_par_iter().map(|(is_repeat, pairs)| {
        Ok(compare(analysis, versus, &pairs, confidence)?.map(|found| Comparison { is_repeat, ..found }))
    });
    let mut compared: Vec<_> = compared.filter_map(Result::transpose).collect::<Result<_>>()?;
    compared.retain(|found| is_fair(analysis, found));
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

/// Pairing keeps only the starts that both sides have played. That would waste most games of a race's leader, and give
/// more weight to an opponent with more games. A puzzle's instances differ too much to do without it.
fn is_paired(analysis: &Analysis, pairs: &[[Condition; 2]]) -> bool {
    let (plan, count) = (&analysis.plan, |condition: &Condition| analysis.pooled(*condition).scores.count());
    let is_even = || pairs[0][0].confirmation || pairs.iter().flatten().all(|it| count(it) == count(&pairs[0][0]));
    let is_worthwhile = !plan.trial.is_pair() || (pairs.len() == 1 && plan.stop != Some(StopRule::Race)) || is_even();
    plan.share_starts(pairs[0]) && is_worthwhile
}

/// The mean of one `side` of `pairs` over all its games on `entry`, or on all entries, and the number of those games.
/// The bounds are averaged over the opponents too, which holds however their results are related.
fn side_mean(
    analysis: &Analysis,
    pairs: &[[Condition; 2]],
    side: usize,
    entry: Option<usize>,
    confidence: f64,
) -> Option<(Estimate, u64)> {
    let (plan, mut sum, mut games) = (&analysis.plan, Estimate::exact(0.0), 0);
    for pair in pairs {
        let maps = |entry: usize| &analysis.scores(pair[side])[analysis.places(pair[side], entry)];
        let entries = entry.map_or(0..plan.entries.len(), |entry| entry..entry + 1);
        let all: Tally = entries.clone().flat_map(maps).sum();
        // Against other maps, the luck of which maps a set has counts too.
        let has_other_maps = |&entry: &usize| {
            let [own, theirs] =
                pair.map(|condition| plan.entries_at(condition.point)[entry].maps.iter().map(|map| map.key));
            !own.eq(theirs)
        };
        let excess = entries.filter(has_other_maps).map(maps).filter_map(|maps| {
            let means: Sample = maps.iter().filter_map(|map| map.scores.mean()).collect();
            let set = maps.iter().sum::<Tally>().scores;
            (means.count() > 1).then(|| {
                (set.count() as f64 / all.scores.count() as f64).powi(2)
                    * (means.variance_of_mean() - set.variance_of_mean()).max(0.0)
                    * small_sample_factor(means.count(), confidence)
            })
        });
        let excess = excess.sum::<f64>() + all.groups.excess_variance(&all.scores, confidence);
        let mean = plan.trial.scale.mean(&all.scores.with_excess(excess), confidence)?;
        sum = Estimate { value: sum.value + mean.value, low: sum.low + mean.low, high: sum.high + mean.high };
        games += analysis.games(&all);
    }
    Some((sum.map(|sum| sum / pairs.len() as f64), games))
}

/// Each opponent of `pairs` has the same weight. There is no comparison until both sides have games.
fn compare(
    analysis: &Analysis,
    versus: Versus,
    pairs: &[[Condition; 2]],
    confidence: f64,
) -> Result<Option<Comparison>> {
    let (plan, scale) = (&analysis.plan, analysis.plan.trial.scale);
    let group = plan.contrast_groups(pairs, |condition| analysis.results.is_grouped(condition));
    let (mut all, mut entries) = (Differences::default(), vec![Differences::default(); plan.entries.len()]);
    let is_paired = is_paired(analysis, pairs);
    let shared = pairs.iter().filter(|&&pair| plan.share_starts(pair));
    for (series, baseline) in shared.flat_map(|&[own, theirs]| plan.series(own).map(move |it| (it, theirs))) {
        analysis.results.shared_scores(series, baseline, |trial, own, theirs| {
            for Differences { sums, contrasts, groups } in [&mut all, &mut entries[series.entry]] {
                *sums = [sums[0] + own, sums[1] + theirs];
                contrasts.add(scale.contrast(own, theirs));
                if let Some(group) = group(series, trial) {
                    groups.add(group, scale.contrast(own, theirs));
                }
            }
        })?;
    }
    let conclude = |entry: Option<usize>, confidence: f64| {
        let differences = entry.map_or(&all, |entry| &entries[entry]);
        let contrasts = differences.groups.widen(&differences.contrasts, confidence);
        let (difference, means, games) = if is_paired {
            let means = differences.sums.map(|sum| sum / contrasts.count() as f64);
            (scale.difference(&contrasts, confidence)?, means, contrasts.count() * plan.trial.games)
        } else {
            let (own, games) = side_mean(analysis, pairs, 0, entry, confidence)?;
            let (theirs, their_games) = side_mean(analysis, pairs, 1, entry, confidence)?;
            (unpaired(own, theirs), [own.value, theirs.value], games.min(their_games))
        };
        let [subject, baseline] = pairs[0].map(|condition| analysis.subject_over(condition, pairs.len()));
        Some(Comparison {
            versus,
            subject,
            baseline,
            games,
            means,
            is_paired,
            confidence,
            difference,
            gain: difference.map(|figure| plan.trial.direction * figure),
            by_entry: Vec::new(),
            is_repeat: false,
            pairs: pairs.into(),
            contrasts,
        })
    };
    let of_entries = (0..entries.len()).filter(|_| entries.len() > 1);
    let by_entry = of_entries.map(|entry| conclude(Some(entry), corrected(confidence, entries.len()))).collect();
    Ok(conclude(None, confidence).map(|found| Comparison { by_entry, ..found }))
}
