//! What in a map decides: the win rate and the first mover's rate against each property, with the map as the unit.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rayon::prelude::*;

use crate::engine::{Player, Property};
use crate::run::{Origin, PlannedMap, Results, Series};
use crate::stats::{Estimate, Sample, corrected, is_varied, ranks, trend};
use crate::{Digest, InterruptDeadline, Result, Sort};

const FEWEST_MAPS: usize = 12;
/// The first so many trials of a series are enough to tell, and a run's other figures need not wait for more.
pub const MOST_TRIALS: u32 = 2_000;
/// Of a map, for the properties that depend on them.
const MOST_STARTS: usize = 32;
/// Among more players, only the first mover's rate is looked at.
const MOST_BOTS: usize = 6;
const GROUPS: usize = 3;

#[derive(Default)]
pub struct MapStudy {
    /// By the hashes of their text, so that one which comes up twice is one map.
    pub maps: IndexMap<Digest, StudiedMap>,
    /// The players whose win rates are looked at.
    pub bots: Vec<usize>,
    /// The strongest first.
    pub effects: Vec<Effect>,
}

pub struct StudiedMap {
    /// A series that has it, and its trial there.
    pub first: (Series, u32),
    pub figures: Vec<(Property, f64)>,
    /// By bot, over all its opponents and settings: in the trials of even numbers, and in the others.
    pub scores: BTreeMap<usize, [Sample; 2]>,
    first_mover: Sample,
    text: String,
    starts: Vec<String>,
}

/// How a rate goes with a property.
pub struct Effect {
    /// Whose win rate it is, if it is not the first mover's.
    pub bot: Option<usize>,
    pub property: Property,
    /// Of the rate with the ranks of the property.
    pub correlation: f64,
    /// Whether that is more than luck, given how many effects were looked at.
    pub matters: bool,
    /// From the maps with the least of the property to those with the most.
    pub groups: Vec<Group>,
}

pub struct Group {
    pub range: [f64; 2],
    pub maps: u64,
    pub mean: Estimate,
}

impl StudiedMap {
    fn rate(&self, bot: Option<usize>) -> Option<f64> {
        let Some(bot) = bot else { return self.first_mover.mean() };
        let [mut all, others] = *self.scores.get(&bot)?;
        all.merge(&others);
        all.mean()
    }
}

impl MapStudy {
    pub fn of(results: &Results, deadline: &InterruptDeadline) -> Result<Self> {
        let plan = &*results.plan;
        let maps = || plan.all_entries().flatten().flat_map(|entry| &entry.maps);
        let is_many = maps().count() >= FEWEST_MAPS || maps().any(|map| matches!(map.origin, Origin::Fresh { .. }));
        let has_sets = plan.entries.iter().any(|entry| entry.maps.len() > 1);
        if !(is_many || has_sets) || !plan.trial.is_pair() || plan.compared.is_some() || deadline.is_overdue() {
            return Ok(Self::default());
        }
        let mut study = Self::default();
        plan.conditions()
            .flat_map(|condition| plan.series(condition))
            .try_for_each(|series| study.read(results, series))?;
        let maps: Vec<&mut StudiedMap> = study.maps.values_mut().collect();
        maps.into_par_iter().try_for_each(|map| {
            results.properties(&std::mem::take(&mut map.text), &map.starts).map(|figures| map.figures = figures)
        })?;
        if study.maps.len() >= FEWEST_MAPS && plan.shard.is_none() && !plan.is_grading() {
            // Of two bots in a round robin, the one's results are the other's.
            let has_both_sides = plan.round_robin && plan.bots.len() > 2;
            let plays = |bot: &usize| {
                plan.matchups.iter().any(|it| it.bot == *bot || (has_both_sides && it.opponent == Some(*bot)))
            };
            let bots: Vec<_> = (0..plan.bots.len()).filter(plays).collect();
            study.bots = if bots.len() <= MOST_BOTS { bots } else { Vec::new() };
            study.effects = study.find_effects(results);
        }
        Ok(study)
    }

    fn read(&mut self, results: &Results, series: Series) -> Result<()> {
        let (plan, counted) = (&results.plan, results.counted(series));
        let (origin, sides) = (&plan.map(series).origin, plan.matchups[series.condition.matchup]);
        results.trials_in(series, counted.start..counted.end.min(counted.start + MOST_TRIALS), |trial| {
            let (text, hash) = match origin {
                Origin::Fixed { text, hash, .. } => (&**text, *hash),
                Origin::Fresh { .. } => (trial.map, Digest::of(trial.map)),
            };
            let map = self.maps.entry(hash).or_insert_with(|| StudiedMap {
                first: (series, trial.number),
                figures: Vec::new(),
                scores: BTreeMap::new(),
                first_mover: Sample::default(),
                text: text.into(),
                starts: Vec::new(),
            });
            if map.starts.len() < MOST_STARTS && map.first.0 == series {
                map.starts.push(trial.starts.into());
            }
            let (score, half) = (trial.score(), trial.number as usize % 2);
            map.scores.entry(sides.bot).or_default()[half].add(score);
            if let Some(opponent) = sides.opponent.filter(|_| plan.round_robin) {
                map.scores.entry(opponent).or_default()[half].add(1.0 - score);
            }
            trial.records().for_each(|game| {
                map.first_mover.add(if game.seat == Player::One { game.score } else { 1.0 - game.score })
            });
            Ok(())
        })
    }

    /// The index of each property that is worth looking at.
    pub fn properties(&self) -> impl Iterator<Item = (usize, Property)> + Clone {
        let figures = self.maps.values().take(1).flat_map(|map| &map.figures);
        figures.map(|(property, _)| *property).enumerate().filter(|(_, property)| property.words.is_some())
    }

    /// Each map's figure for a property with what `other` says of it, where it has both.
    pub fn pairs(&self, property: usize, other: impl Fn(&StudiedMap) -> Option<f64>) -> (Vec<f64>, Vec<f64>) {
        let pairs = self.maps.values().filter_map(|map| Some((map.figures[property].1, other(map)?)));
        pairs.filter(|(figure, _)| !figure.is_nan()).unzip()
    }

    fn find_effects(&self, results: &Results) -> Vec<Effect> {
        let measures = self.bots.iter().map(|&bot| Some(bot)).chain(results.problem.has_first_mover.then_some(None));
        let tests = measures.flat_map(|bot| {
            self.properties().map(move |(index, property)| (bot, property, self.pairs(index, |map| map.rate(bot))))
        });
        let tests: Vec<_> = tests.filter(|(_, _, (figures, _))| is_varied(figures)).collect();
        let confidence = corrected(results.plan.confidence, tests.len());
        let find = |(bot, property, (figures, rates)): (_, _, (Vec<f64>, Vec<f64>))| {
            let (correlation, matters) = trend(&ranks(&figures), &rates, confidence)?;
            Some(Effect { bot, property, correlation, matters, groups: groups(results, &figures, &rates) })
        };
        let mut effects: Vec<_> = tests.into_iter().filter_map(find).collect();
        effects.order_by(|a, b| b.correlation.abs().total_cmp(&a.correlation.abs()));
        effects
    }

    /// The cells of `by_map.csv`. A map without games has none of them filled.
    pub fn figures(&self, map: &PlannedMap) -> impl Iterator<Item = (&'static str, f64)> {
        let own = if let Origin::Fixed { hash, .. } = &map.origin { self.maps.get(hash) } else { None };
        let columns = self.maps.values().take(1).flat_map(|map| &map.figures).enumerate();
        columns.map(move |(at, (property, _))| (property.name, own.map_or(f64::NAN, |map| map.figures[at].1)))
    }
}

/// Groups of about one size, in which maps with equal figures stay together.
fn groups(results: &Results, figures: &[f64], rates: &[f64]) -> Vec<Group> {
    let mut maps: Vec<(f64, f64)> = figures.iter().copied().zip(rates.iter().copied()).collect();
    maps.order_by(|a, b| a.0.total_cmp(&b.0));
    let steps = || (1..maps.len()).filter(|&at| maps[at - 1].0 < maps[at].0);
    let nearest = |group: usize| steps().min_by_key(|at| at.abs_diff(group * maps.len() / GROUPS));
    let mut bounds: Vec<usize> = [0].into_iter().chain((1..GROUPS).filter_map(nearest)).chain([maps.len()]).collect();
    bounds.dedup();
    let group = |bounds: &[usize]| {
        let own = &maps[bounds[0]..bounds[1]];
        let mean =
            results.plan.trial.scale.mean(&own.iter().map(|(_, rate)| *rate).collect(), results.plan.confidence)?;
        Some(Group { range: [own[0].0, own[own.len() - 1].0], maps: own.len() as u64, mean })
    };
    bounds.windows(2).filter_map(group).collect()
}
