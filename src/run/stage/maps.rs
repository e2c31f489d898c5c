//! From a spec's maps to a plan's entries, and from those to the map of each trial.

use std::collections::HashMap;

use super::{Contest, Job, refusal};
use crate::base::cancel;
use crate::base::digest::Digest;
use crate::base::error::Result;
use crate::base::random::Rng;
use crate::base::source::Source;
use crate::problem::game::Generator;
use crate::run::{Cell, Entry, Origin, Plan, PlannedMap, Series, Settings};
use crate::spec::{Maps, MapsEntry};

/// Where the trials of a series get their map.
pub enum Supply<M> {
    Fixed(M),
    Fresh { generator: Box<dyn Generator<M>>, samples: Vec<M> },
}

impl<M> Supply<M> {
    fn samples(&self) -> &[M] {
        match self {
            Self::Fixed(map) => std::slice::from_ref(map),
            Self::Fresh { samples, .. } => samples,
        }
    }
}

impl<C: Contest> Job<'_, C> {
    /// Calls `play` for each trial with its number, its map, the text of that if it was generated,
    /// and its start stream.
    #[inline]
    pub fn each_trial(
        &self,
        contest: &C,
        mut play: impl FnMut(u32, &C::Map, &str, &mut Rng) -> Result<()>,
    ) -> Result<()> {
        self.trials.clone().try_for_each(|number| {
            let mut rng = Rng::new(self.streams.start, number.into());
            match self.supply {
                Supply::Fixed(map) => play(number, map, "", &mut rng),
                Supply::Fresh { generator, .. } => {
                    let map = generator.draw(&mut rng)?;
                    for side in &self.sides {
                        C::accepts(side.entrant, &map)
                            .map_err(|error| refusal(error, side.setup, "a generated map"))?;
                    }
                    play(number, &map, &contest.write_map(&map), &mut rng)
                }
            }
        })
    }
}

pub fn plan_entries<C: Contest>(contest: &C, entries: &[MapsEntry]) -> Result<Vec<Entry>> {
    let mut occurrences: HashMap<Digest, u64> = HashMap::new();
    let mut plan_map = |(name, origin): (String, Origin)| {
        let content = match &origin {
            Origin::Fixed { hash, .. } => *hash,
            Origin::Fresh { family, options } => Digest::of(family).and(options.0.canonical()),
        };
        // A map that is listed twice gets other starts, or `all` would count each of its games twice.
        let occurrence = occurrences.entry(content).and_modify(|count| *count += 1).or_default();
        PlannedMap { name, origin, key: content.and_number(*occurrence) }
    };
    let plan_entry = |entry: &MapsEntry| {
        let origins = origins(contest, entry).map_err(|error| error.at(entry.place.as_ref()))?;
        let trials_per_map = (entry.trials / origins.len() as u64) as u32;
        Ok(Entry { label: entry.label.clone(), maps: origins.into_iter().map(&mut plan_map).collect(), trials_per_map })
    };
    entries.iter().map(plan_entry).collect()
}

fn origins<C: Contest>(contest: &C, entry: &MapsEntry) -> Result<Vec<(String, Origin)>> {
    let fixed = |map: &C::Map| {
        let text = contest.write_map(map);
        Origin::Fixed { hash: Digest::of(&text), text }
    };
    match &entry.maps {
        Maps::Listed(maps) => {
            maps.iter().map(|map| Ok((map.name.clone(), fixed(&contest.read_map(&map.source)?)))).collect()
        }
        Maps::Set { family, options, count, seed } => {
            let maps = contest.generator(family, options)?.set(*seed, *count)?;
            Ok(maps.iter().enumerate().map(|(index, map)| (format!("{}#{index}", entry.label), fixed(map))).collect())
        }
        Maps::Fresh { family, options } => {
            let origin = Origin::Fresh { family: (*family).to_owned(), options: Settings(options.clone()) };
            Ok(vec![(entry.label.clone(), origin)])
        }
    }
}

/// By entry, then map.
pub fn supplies<C: Contest>(contest: &C, plan: &Plan) -> Result<Vec<Vec<Supply<C::Map>>>> {
    let supply = |entry: usize, map: usize| {
        cancel::check()?;
        let series = Series { cell: Cell::new(0, 0), entry, map };
        match &plan.map(series).origin {
            Origin::Fixed { text, .. } => {
                contest.read_map(&Source::new(&plan.map(series).name, text)).map(Supply::Fixed)
            }
            Origin::Fresh { family, options } => {
                let generator = contest.generator(family, &options.0)?;
                let draw = |number: u32| generator.draw(&mut Rng::new(plan.start_stream(series), number.into()));
                let samples = (0..C::SAMPLES.min(plan.entries[entry].trials_per_map)).map(draw).collect::<Result<_>>();
                Ok(Supply::Fresh { samples: samples.map_err(|error| error.at(options.0.place.as_ref()))?, generator })
            }
        }
    };
    let of_entry = |(index, entry): (usize, &Entry)| (0..entry.maps.len()).map(|map| supply(index, map)).collect();
    plan.entries.iter().enumerate().map(of_entry).collect()
}

/// Every fixed map and the first few of each generator, with their names.
pub fn samples<'a, M>(plan: &'a Plan, supplies: &'a [Vec<Supply<M>>]) -> impl Iterator<Item = (&'a str, &'a M)> {
    let planned = plan.entries.iter().flat_map(|entry| &entry.maps);
    (planned.zip(supplies.iter().flatten()))
        .flat_map(|(planned, supply)| supply.samples().iter().map(|map| (planned.name.as_str(), map)))
}

/// Each distinct warning once, with the maps it is about.
pub fn warnings<C: Contest>(contest: &C, plan: &Plan, supplies: &[Vec<Supply<C::Map>>]) -> Vec<String> {
    const NAMED: usize = 3;
    let mut found: Vec<(String, Vec<&str>)> = Vec::new();
    for (name, map) in samples(plan, supplies) {
        let Some(warning) = contest.map_warning(map, plan.starts()) else { continue };
        match found.iter_mut().find(|(known, _)| *known == warning) {
            Some((_, names)) if names.last() == Some(&name) => {}
            Some((_, names)) => names.push(name),
            None => found.push((warning, vec![name])),
        }
    }
    let word = |(warning, names): (String, Vec<&str>)| match names.split_at_checked(NAMED) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more: {warning}", first.join(", "), rest.len()),
        _ => format!("{}: {warning}", names.join(", ")),
    };
    found.into_iter().map(word).collect()
}
