//! Each player's results over all its matchups at a point, with its rating in a round robin.

use rayon::prelude::*;

use super::{Analysis, Work};
use crate::base::error::Result;
use crate::run::Cell;
use crate::stats::{self, Matchup, Rating};

#[derive(Clone, Default)]
pub struct Standing {
    pub bot: usize,
    pub games: u64,
    /// The sum of its scores.
    total: f64,
    pub work: Work,
    pub rating: Option<Rating>,
}

impl Standing {
    pub fn mean(&self) -> Option<f64> {
        (self.games > 0).then(|| self.total / self.games as f64)
    }

    fn add(&mut self, games: u64, mean: f64, work: Work) {
        self.games += games;
        self.total += games as f64 * mean;
        self.work.merge(work);
    }
}

pub fn all(analysis: &Analysis<'_>) -> Result<Vec<Vec<Standing>>> {
    (0..analysis.plan.points.len()).into_par_iter().map(|point| at_point(analysis, point)).collect()
}

fn at_point(analysis: &Analysis<'_>, point: usize) -> Result<Vec<Standing>> {
    let plan = analysis.plan;
    let mut standings: Vec<Option<Standing>> = vec![None; plan.bots.len()];
    for (index, matchup) in plan.matchups.iter().enumerate() {
        let tally = analysis.pooled(Cell::new(point, index));
        let (games, mean) = (analysis.games(&tally), tally.scores.mean().unwrap_or(0.0));
        let rival =
            matchup.opponent.filter(|_| plan.round_robin).map(|rival| (rival, 1.0 - mean, tally.details.opponent));
        for (bot, mean, work) in std::iter::once((matchup.bot, mean, tally.details.bot)).chain(rival) {
            standings[bot].get_or_insert_with(|| Standing { bot, ..Standing::default() }).add(games, mean, work);
        }
    }
    let mut standings: Vec<Standing> = standings.into_iter().flatten().collect();
    if plan.round_robin {
        let ratings = ratings(analysis, point)?;
        standings.iter_mut().for_each(|standing| standing.rating = ratings[standing.bot]);
    }
    let merit = |standing: &Standing| {
        let figures = [standing.rating.map(|rating| rating.elo.value), standing.mean()];
        figures.map(|figure| figure.map_or(f64::NEG_INFINITY, |figure| analysis.direction() * figure))
    };
    standings.sort_by(|a, b| merit(b)[0].total_cmp(&merit(a)[0]).then(merit(b)[1].total_cmp(&merit(a)[1])));
    Ok(standings)
}

fn ratings(analysis: &Analysis<'_>, point: usize) -> Result<Vec<Option<Rating>>> {
    let plan = analysis.plan;
    let mut matchups = Vec::new();
    for (index, sides) in plan.matchups.iter().enumerate() {
        let Some(opponent) = sides.opponent else { continue };
        let (mut matchup, mut first_start) = (Matchup::new(sides.bot, opponent), 0);
        for series in plan.series(Cell::new(point, index)) {
            let mut start = first_start;
            analysis.results.scores(series, |score| {
                matchup.add(start, score);
                start += 1;
            })?;
            first_start += u64::from(plan.entries[series.entry].trials_per_map);
        }
        matchups.push(matchup);
    }
    Ok(stats::ratings(plan.bots.len(), &matchups, plan.confidence))
}

impl Analysis<'_> {
    pub fn is_rated(&self) -> bool {
        self.standings.iter().flatten().any(|standing| standing.rating.is_some())
    }

    /// The win rate of each bot against each other one at `point`, both in the order of the standings.
    pub fn cross_table(&self, point: usize) -> Vec<Vec<Option<f64>>> {
        let mut rates = vec![vec![None; self.plan.bots.len()]; self.plan.bots.len()];
        for (index, matchup) in self.plan.matchups.iter().enumerate() {
            if let Some((opponent, rate)) = matchup.opponent.zip(self.pooled(Cell::new(point, index)).scores.mean()) {
                rates[opponent][matchup.bot] = Some(1.0 - rate);
                rates[matchup.bot][opponent] = Some(rate);
            }
        }
        let order = || self.standings[point].iter().map(|standing| standing.bot);
        order().map(|bot| order().map(|opponent| rates[bot][opponent]).collect()).collect()
    }
}
