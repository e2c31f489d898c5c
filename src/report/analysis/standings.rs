//! Each player's results over all its matchups at a point, with its rating in a round robin.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::{Analysis, FaultCounts, SideTotals, Subject};
use crate::run::Condition;
use crate::spec::round_to;
use crate::stats::{self, Estimate, HeadToHead, Rating};
use crate::{Result, Sort};

/// A player's results over all its matchups at one sweep point: a row of `ratings.csv`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// The player, with no opponent.
    pub subject: Subject,
    /// From 1. Players with equal results share one.
    pub rank: u64,
    /// Games, or a puzzle's instances.
    pub games: u64,
    /// The sum of its scores.
    total: f64,
    pub(crate) totals: SideTotals,
    pub(crate) rating: Option<Rating>,
}

impl Standing {
    /// Its win rate or mean score.
    pub fn mean(&self) -> Option<f64> {
        (self.games > 0).then(|| self.total / self.games as f64)
    }

    /// Its rating in a round robin, about a mean of 0.
    pub fn elo(&self) -> Option<Estimate> {
        self.rating.map(|rating| rating.elo)
    }

    /// In a round robin, by how much its rating exceeds the next lower one. The gap is real if all of its interval is above 0.
    pub fn lead(&self) -> Option<Estimate> {
        self.rating?.lead
    }

    /// In all its games.
    pub fn faults(&self) -> FaultCounts {
        self.totals.faults
    }
}

pub fn all(analysis: &Analysis) -> Result<Vec<Vec<Standing>>> {
    (0..analysis.plan.points.len()).into_par_iter().map(|point| at_point(analysis, point)).collect()
}

fn at_point(analysis: &Analysis, point: usize) -> Result<Vec<Standing>> {
    let plan = &*analysis.plan;
    let mut standings: Vec<Option<Standing>> = vec![None; plan.bots.len()];
    let counter = plan.counters.iter().position(|name| Some(&**name) == plan.trial.tie_breaker());
    let mut tie_breakers = vec![0.0; plan.bots.len()];
    for (index, matchup) in plan.matchups.iter().enumerate() {
        let tally = analysis.pooled(Condition::new(point, index));
        // Only puzzles have one, and a solver has one matchup.
        tie_breakers[matchup.bot] = counter.and_then(|counter| tally.details.mean_counter(counter)).unwrap_or(0.0);
        let (games, mean) = (analysis.games(&tally), tally.scores.mean().unwrap_or(0.0));
        let rival =
            matchup.opponent.filter(|_| plan.round_robin).map(|rival| (rival, 1.0 - mean, tally.details.opponent));
        for (bot, mean, totals) in std::iter::once((matchup.bot, mean, tally.details.bot)).chain(rival) {
            let subject = Subject { plan: analysis.plan.clone(), point, bot, opponent: None };
            let empty =
                Standing { subject, rank: 0, games: 0, total: 0.0, totals: SideTotals::default(), rating: None };
            let standing = standings[bot].get_or_insert(empty);
            standing.games += games;
            standing.total += games as f64 * mean;
            standing.totals.merge(totals);
        }
    }
    let mut standings: Vec<Standing> = standings.into_iter().flatten().collect();
    if plan.round_robin {
        let ratings = ratings(analysis, point)?;
        standings.iter_mut().for_each(|standing| standing.rating = ratings[standing.subject.bot]);
    }
    let merit = |standing: &Standing| {
        // The fit leaves the ratings of bots with equal results apart in their last digits.
        let elo = standing.rating.map(|rating| (rating.elo.value * 1e4).round());
        let figures = [elo, standing.mean().map(|mean| round_to(mean, 12))]
            .map(|figure| figure.map_or(f64::NEG_INFINITY, |figure| plan.trial.direction * figure));
        let unanswered = if analysis.is_flattered(standing.faults()) { standing.faults().total() } else { 0 };
        (std::cmp::Reverse(unanswered), figures)
    };
    let merit = |standing: &Standing| (merit(standing), -tie_breakers[standing.subject.bot]);
    standings.order_by(|a, b| merit(b).partial_cmp(&merit(a)).unwrap_or(Ordering::Equal));
    let mut rank = 1;
    for equals in standings.chunk_by_mut(|a, b| merit(a) == merit(b)) {
        equals.iter_mut().for_each(|standing| standing.rank = rank);
        rank += equals.len() as u64;
    }
    Ok(standings)
}

fn ratings(analysis: &Analysis, point: usize) -> Result<Vec<Option<Rating>>> {
    let plan = &*analysis.plan;
    let is_grouped =
        (0..plan.matchups.len()).any(|matchup| analysis.results.is_grouped(Condition::new(point, matchup)));
    let mut matchups = Vec::new();
    for (index, sides) in plan.matchups.iter().enumerate() {
        let Some(opponent) = sides.opponent else { continue };
        let (mut matchup, mut first_start) = (HeadToHead::new(sides.bot, opponent), 0);
        for series in plan.series(Condition::new(point, index)) {
            let mut start = first_start;
            analysis.results.scores(series, |trial, score| {
                if is_grouped {
                    matchup.add_grouped(plan.group(series, trial), score)
                } else {
                    matchup.add(start, score)
                }
                start += 1;
            })?;
            first_start += u64::from(plan.entries_at(series.condition.point)[series.entry].trials_per_map);
        }
        matchups.push(matchup);
    }
    Ok(stats::ratings(plan.bots.len(), &matchups, plan.confidence))
}

impl Analysis {
    pub fn is_rated(&self) -> bool {
        self.standings.iter().flatten().any(|standing| standing.rating.is_some())
    }

    /// The win rate of each bot against each other one at `point`, both in the order of the standings.
    pub fn cross_table(&self, point: usize) -> Vec<Vec<Option<f64>>> {
        let mut rates = vec![vec![None; self.plan.bots.len()]; self.plan.bots.len()];
        for (index, matchup) in self.plan.matchups.iter().enumerate() {
            if let Some((opponent, rate)) =
                matchup.opponent.zip(self.pooled(Condition::new(point, index)).scores.mean())
            {
                rates[opponent][matchup.bot] = Some(1.0 - rate);
                rates[matchup.bot][opponent] = Some(rate);
            }
        }
        let order = || self.standings[point].iter().map(|standing| standing.subject.bot);
        order().map(|bot| order().map(|opponent| rates[bot][opponent]).collect()).collect()
    }
}
