//! The answer to "which one should I use?": among a player's settings, or among players, over all their opponents.

use std::cmp::Reverse;

use super::comparisons::{family, paired_off};
use super::{Analysis, Comparison, Subject, Versus};
use crate::Result;
use crate::run::Condition;

/// Win rates that are all this close to 0, or to 1, leave no room for a difference.
const SATURATED: f64 = 0.05;

/// What the games say of the leader of a [`Choice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decision {
    /// It beats the baseline on fresh seeds.
    Confirmed,
    /// It beats the baseline, or the next player, in the games that chose it. No others were played.
    Clear,
    /// The sweep shows a gain over the baseline, but the comparison that is quoted does not settle it.
    Likely,
    /// It is the baseline, and the closest other setting is clearly worse.
    Baseline,
    /// Its lead may be luck.
    Open,
    /// No opponent tells the candidates apart.
    Alike,
}

/// Which setting of a player is best, or which player. Each opponent has the same weight.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// The player and the sweep point that lead.
    pub leader: Subject,
    /// How sure that is.
    pub decision: Decision,
    /// What decides, over all opponents: the leader against the baseline or the next player. If the baseline leads,
    /// the closest other setting against it.
    pub comparison: Comparison,
    /// With several opponents, the leader's clear gains and losses against single ones, in those same games.
    pub by_opponent: Vec<Comparison>,
    /// Others against the leader, where they clearly beat it against one opponent.
    pub trade_offs: Vec<Comparison>,
    /// The others that are not clearly worse than the leader, apart from the one in [`Self::comparison`].
    pub ties: Vec<Subject>,
    /// About how many more games, for each opponent, would settle the comparison. There is a number only if they could
    /// change the decision.
    pub more_games: Option<u64>,
    /// The leader's, one for each opponent.
    pub(crate) conditions: Vec<Condition>,
    /// The leader's conditions whose opponents tell nothing, each with the lowest and the highest mean of any candidate.
    pub(crate) uninformative: Vec<(Condition, [f64; 2])>,
}

/// One for each player that the sweep changes.
pub fn of_settings(analysis: &Analysis) -> Result<Vec<Choice>> {
    let (plan, mut choices) = (&*analysis.plan, Vec::new());
    for matchups in plan.matchup_groups() {
        let at = |point| matchups.iter().map(|&matchup| Condition::new(point, matchup)).collect();
        let candidates: Vec<Vec<_>> = (0..plan.points.len()).map(at).collect();
        let swept: Vec<_> = analysis.over(Versus::BaselinePoint, &matchups).collect();
        let strongest =
            |is_wanted: &dyn Fn(&Comparison) -> bool| strongest(swept.iter().copied().filter(|it| is_wanted(it)));
        let best = analysis.results.best_point(&matchups)?;
        let fresh = analysis.over(Versus::FreshSeeds, &matchups).next();
        // The highest mean may rest on few games, as in a partial run, so a clear gain comes before it.
        let comparison = fresh
            .or_else(|| strongest(&|found| found.subject.point == best && found.is_better()))
            .or_else(|| strongest(&|found| found.is_better() && !analysis.results.is_dropped(found.pairs[0][0])))
            .or_else(|| strongest(&|found| found.subject.point == best))
            .or_else(|| strongest(&|found| !found.is_repeat))
            .or(swept.first().copied());
        let Some(comparison) = comparison else { continue };
        let leads = !comparison.is_worse() && (comparison.subject.point == best || comparison.is_better());
        let leader = if leads { comparison.subject.point } else { plan.baseline };

        let singles = analysis.compared(comparison.versus).filter(|found| comparison.pairs.contains(&found.pairs[0]));
        let (by_opponent, of_rival): (Vec<_>, Vec<_>) = singles.cloned().partition(|_| leads);
        let sweep_gains = swept.iter().any(|found| found.is_better());
        let decision = match (leads, fresh.is_some() || analysis.is_tuning()) {
            (true, true) if is_gain(comparison, &by_opponent) => Decision::Confirmed,
            (true, false) if is_gain(comparison, &by_opponent) => Decision::Clear,
            (true, _) if sweep_gains || analysis.results.is_dropped(candidates[plan.baseline][0]) => Decision::Likely,
            (false, _) if comparison.is_worse() => Decision::Baseline,
            _ => Decision::Open,
        };
        let rivals = rivals(analysis, Versus::BaselinePoint, &candidates, leader)?;
        let mut choice = complete(analysis, &candidates, leader, decision, comparison.clone(), by_opponent, rivals)?;
        // A setting that does not lead may still have gained against one opponent, even on fresh seeds.
        for gain in of_rival.into_iter().filter(Comparison::is_better) {
            choice.trade_offs.retain(|known| known.pairs[0][0].matchup != gain.pairs[0][0].matchup);
            choice.trade_offs.push(gain);
        }
        choices.push(choice);
    }
    Ok(choices)
}

/// Among players who meet the same opponents, each at its own best setting.
pub fn of_players(analysis: &Analysis) -> Result<Option<Choice>> {
    let mut candidates = analysis.players(analysis.plan.baseline);
    for condition in candidates.iter_mut().flatten() {
        let bot = analysis.plan.matchups[condition.matchup].bot;
        let own = analysis.choices.iter().find(|choice| choice.leader.bot == bot);
        condition.point = own.map_or(condition.point, |choice| choice.leader.point);
    }
    let merit = |conditions: &[Condition]| {
        let Subject { point, bot, .. } = analysis.subject(conditions[0]);
        // The standings know of tie-breakers and stand-ins, but compare at one point only.
        let place = analysis.standings[point].iter().position(|standing| standing.subject.bot == bot);
        let mean = analysis.overall_mean(conditions).map(|mean| analysis.plan.trial.direction * mean);
        (mean.filter(|_| !analysis.choices.is_empty()).unwrap_or(f64::NEG_INFINITY), Reverse(place))
    };
    let ranked = candidates.iter().map(|conditions| merit(conditions)).enumerate();
    let Some((leader, _)) = ranked.reduce(|best, next| if next.1 > best.1 { next } else { best }) else {
        return Ok(None);
    };
    let rivals = rivals(analysis, Versus::FirstBot, &candidates, leader)?;
    let Some(next) = strongest(rivals.iter()) else { return Ok(None) };
    let comparison = next.reversed();
    let singles = comparison.pairs.iter().map(|&pair| vec![pair]).filter(|_| comparison.pairs.len() > 1);
    let by_opponent = family(analysis, Versus::FirstBot, singles.collect())?;
    let decision = if is_gain(&comparison, &by_opponent) { Decision::Clear } else { Decision::Open };
    complete(analysis, &candidates, leader, decision, comparison, by_opponent, rivals).map(Some)
}

/// Of equals, the first.
pub fn strongest<'a>(comparisons: impl Iterator<Item = &'a Comparison>) -> Option<&'a Comparison> {
    comparisons.reduce(|best, next| if next.gain.value > best.gain.value { next } else { best })
}

/// Opponents that tell nothing can blur a gain in the mean, so one against a single opponent counts if none offsets it.
fn is_gain(overall: &Comparison, by_opponent: &[Comparison]) -> bool {
    let any = |test: fn(&Comparison) -> bool| by_opponent.iter().any(test);
    overall.is_better() || (overall.gain.value > 0.0 && any(Comparison::is_better) && !any(Comparison::is_worse))
}

/// Each other candidate against the leader.
fn rivals(
    analysis: &Analysis,
    versus: Versus,
    candidates: &[Vec<Condition>],
    leader: usize,
) -> Result<Vec<Comparison>> {
    let others = candidates.iter().filter(|other| **other != candidates[leader]);
    family(analysis, versus, others.map(|other| paired_off(other, &candidates[leader])).collect())
}

/// Adds what qualifies `decision`. Each of the `candidates` has a condition for each opponent.
fn complete(
    analysis: &Analysis,
    candidates: &[Vec<Condition>],
    leader: usize,
    mut decision: Decision,
    comparison: Comparison,
    mut by_opponent: Vec<Comparison>,
    rivals: Vec<Comparison>,
) -> Result<Choice> {
    let conditions = candidates[leader].clone();
    let singles = rivals.iter().flat_map(|rival| &rival.pairs).map(|&pair| vec![pair]);
    let singles = match rivals.first() {
        Some(rival) if conditions.len() > 1 => family(analysis, rival.versus, singles.collect())?,
        _ => rivals.clone(),
    };
    let is_clear = |found: &Comparison| found.is_better() || found.is_worse();
    by_opponent.retain(|found| conditions.len() > 1 && is_clear(found));

    let (mut trade_offs, mut uninformative) = (Vec::new(), Vec::new());
    for (opponent, &own) in conditions.iter().enumerate() {
        let against = || singles.iter().filter(|found| found.pairs[0][1] == own);
        let quoted = by_opponent.iter().find(|found| found.pairs[0][0].matchup == own.matchup);
        let is_told = |found: &&Comparison| quoted.is_some_and(|it| it.is_worse() && it.baseline.is(&found.subject));
        let better = strongest(against().filter(|found| found.is_better() && conditions.len() > 1));
        trade_offs.extend(better.filter(|found| !is_told(found)).cloned());

        let means = candidates.iter().filter_map(|candidate| analysis.pooled(candidate[opponent]).scores.mean());
        let [low, high] = means.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], it| [low.min(it), high.max(it)]);
        let is_saturated = analysis.plan.trial.is_pair() && (low >= 1.0 - SATURATED || high <= SATURATED);
        let is_flat = low == high && against().all(|found| found.contrasts.variance() == 0.0);
        if (is_saturated || is_flat) && quoted.is_none() && !against().any(is_clear) {
            uninformative.push((own, [low, high]));
        }
    }
    if decision == Decision::Open && uninformative.len() == conditions.len() {
        decision = Decision::Alike;
    }

    let is_quoted =
        |rival: &Comparison| [&comparison.subject, &comparison.baseline].iter().any(|it| it.is(&rival.subject));
    let ties = rivals.iter().filter(|rival| !rival.is_worse() && !rival.is_repeat && !is_quoted(rival));
    let ties = ties.filter(|rival| !analysis.results.is_dropped(rival.pairs[0][0]));
    let ties = ties.map(|rival| rival.subject.clone()).collect();
    let is_open = matches!(decision, Decision::Open | Decision::Likely);
    let more_games = more_games(analysis, &comparison).filter(|_| is_open);
    let leader = analysis.subject_over(conditions[0], conditions.len());
    Ok(Choice { leader, decision, comparison, by_opponent, trade_offs, ties, more_games, conditions, uninformative })
}

/// There are none to ask for while planned games are missing, where games only repeat, or if a gain worth having is ruled out.
fn more_games(analysis: &Analysis, found: &Comparison) -> Option<u64> {
    let trial = &analysis.plan.trial;
    let margin = (analysis.style().resolution)(found.means[1]);
    let most = found.gain.high.min(trial.scale.range[1] - found.means[1]);
    let repeats = found.pairs.iter().flatten().all(|&condition| analysis.pooled(condition).details.mostly_repeats());
    if analysis.results.is_partial() || found.contrasts.count() == 0 || repeats || most <= margin {
        return None;
    }
    // A large lead needs no fine interval to be settled.
    let margin = margin.max(found.gain.value.abs() / 2.0);
    let trials = trial.scale.trials_to_resolve(&found.contrasts, found.confidence, margin)?;
    (trials > 0).then(|| trials.div_ceil(found.pairs.len() as u64) * trial.games)
}
