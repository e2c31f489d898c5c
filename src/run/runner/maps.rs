//! From a spec's maps to a plan's entries, and from those to the map of each trial.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::{BlockJob, Rules, refusal};
use crate::engine::Starts;
use crate::outside::FaultEntry;
use crate::run::maps::check_text_size;
use crate::run::{MapSource, Origin, PlannedEntry, PlannedMap, hash_groups};
use crate::spec::{BotSpec, Maps, MapsEntry};
use crate::{Digest, Error, Result, Rng, cancel};

/// In a grading, an opponent is broken if it fails so often in one trial. Once may be the machine's doing.
const OPPONENT_TRIES: u32 = 3;

pub struct LoadedEntry<M> {
    source: MapSource<M>,
    /// The first few maps of a generator.
    drawn: Vec<M>,
    names: Vec<String>,
}

impl<M> LoadedEntry<M> {
    pub fn new<R: Rules<Map = M>>(rules: &R, entry: &PlannedEntry, seed: u64) -> Result<Self> {
        let maps = entry.to_maps();
        let (source, mut drawn) = (MapSource::load(rules, &maps)?, Vec::new());
        if let (MapSource::Fresh(generator), Maps::Fresh { options, .. }) = (&source, &maps) {
            for number in 0..R::SAMPLES.min(entry.trials_per_map) {
                let map = generator.draw(&mut Rng::new(entry.maps[0].start_key(seed, false), number.into()));
                drawn.push(map.map_err(|error| error.at(options.place.as_ref()))?);
            }
        }
        Ok(Self { source, drawn, names: entry.maps.iter().map(|map| map.name.clone()).collect() })
    }

    /// Every fixed map, or the first few of a generator, with their names.
    pub fn samples(&self) -> impl Iterator<Item = (&str, &M)> {
        self.names.iter().map(String::as_str).cycle().zip(self.source.fixed().iter().chain(&self.drawn))
    }
}

impl<R: Rules> BlockJob<'_, R> {
    /// Calls `play` for each trial with its number, its map, the text of that if it was generated,
    /// and its start stream.
    #[inline]
    pub fn each_trial(&self, rules: &R, mut play: impl FnMut(u32, &R::Map, &str, &Rng) -> Result<()>) -> Result<()> {
        self.trials.clone().try_for_each(|number| {
            self.entry.source.with_map(
                self.series.map,
                Rng::new(self.keys.start, number.into()).primed(),
                |map, rng| {
                    if let MapSource::Fixed(_) = self.entry.source {
                        return play(number, map, "", rng);
                    }
                    for side in &self.sides {
                        R::accepts(side.bot, map).map_err(|error| refusal(error, side.spec, "a generated map"))?;
                    }
                    play(number, map, &rules.write(map), rng)
                },
            )
        })
    }

    /// Calls `play` for trial `number`. With an outside bot that may happen again, and its faults go into `block`.
    #[inline]
    pub(super) fn supervised<T>(
        &self,
        number: u32,
        block: &mut super::Block,
        mut play: impl FnMut() -> Result<T>,
    ) -> Result<T> {
        if !self.sides.iter().any(|side| side.spec.outside) {
            return play();
        }
        let (group, [bot, opponent]) = (hash_groups::process_group(self.plan, self.series, number), &self.sides);
        let is_staff = self.plan.is_grading() && opponent.id != bot.id;
        let mut tries = 0;
        let (played, faults) = loop {
            let (played, faults) = crate::outside::supervise(group, &mut play)?;
            tries += 1;
            // A game that an opponent of the staff throws away says nothing of the student.
            match faults.iter().find(|entry| is_staff && entry.had_safe_move && entry.is_by(&opponent.spec.name)) {
                None => break (played, faults),
                Some(_) if tries < OPPONENT_TRIES => {}
                Some(entry) => return Err(broken(opponent.spec, &self.plan.map(self.series).name, entry)),
            }
        };
        block.faults.extend(faults.into_iter().map(|entry| (number, entry)));
        Ok(played)
    }
}

fn broken(opponent: &BotSpec, map: &str, fault: &FaultEntry) -> Error {
    let (summary, output) = fault.summary_and_output();
    let cause = format!("the opponent {} is broken, so nobody is graded. On {map}: {summary}\n{output}", opponent.name);
    Error::bad_input(cause.trim_end())
        .at(opponent.params.place.as_ref())
        .remedy("mend it, or give it more time; in a sandbox it reads only its own folder and what `readable` lists")
}

/// `starts` are the spec's. `copies` is how many sets of rules will each load the maps.
pub fn plan_entries<R: Rules>(
    rules: &R,
    entries: &[MapsEntry],
    starts: Starts,
    copies: usize,
) -> Result<Vec<PlannedEntry>> {
    let mut occurrences: HashMap<Digest, u64> = HashMap::new();
    let mut plan_map = |name: String, content: Digest, origin: Origin| {
        // A map that is listed twice gets other starts, or `all` would count each of its games twice.
        let occurrence = occurrences.entry(content).and_modify(|count| *count += 1).or_default();
        PlannedMap { name, origin, key: content.and_number(*occurrence) }
    };
    let mut bytes = 0;
    let plan_entry = |entry: &MapsEntry| {
        let (label, mut maps) = (entry.label.clone(), Vec::new());
        let source = MapSource::load(rules, &entry.maps).map_err(|error| error.at(entry.place.as_ref()))?;
        // A point's key covers the spec's starts, and a book is in its maps' keys.
        let own = entry.starts.filter(|own| !own.is_book()).map(|own| own == Starts::Random);
        let random_starts = own.filter(|&own| own != (starts == Starts::Random));
        let keyed = |content: Digest| random_starts.map_or(content, |_| content.and("other starts"));
        for (index, text) in source.fixed().iter().map(|map| rules.write(map)).enumerate() {
            let (name, book): (_, Vec<String>) = if let Maps::Listed(listed) = &entry.maps {
                (listed[index].name.clone(), listed[index].book.iter().map(|row| row.starts.clone()).collect())
            } else {
                (format!("{label}#{index}"), Vec::new())
            };
            bytes += copies * text.len();
            cancel::check().and(check_text_size(bytes)).map_err(|error| error.at(entry.place.as_ref()))?;
            let hash = Digest::of(&text);
            maps.push(plan_map(name, keyed(book.iter().fold(hash, Digest::and)), Origin::Fixed { text, hash, book }));
        }
        if let Maps::Fresh { family, options } = &entry.maps {
            let origin = Origin::Fresh { family: family.clone(), options: options.clone() };
            maps.push(plan_map(label.clone(), keyed(Digest::of(family).and(options.canonical())), origin));
        }
        Ok(PlannedEntry {
            label,
            random_starts,
            withheld: entry.withheld,
            trials_per_map: (entry.trials / maps.len() as u64) as u32,
            maps,
        })
    };
    entries.iter().map(plan_entry).collect()
}

/// Each distinct warning once, with the maps it is about.
pub fn grouped<'a>(warnings: impl Iterator<Item = (&'a str, String)>) -> Vec<String> {
    const NAMED: usize = 3;
    let mut found: IndexMap<String, Vec<&str>> = IndexMap::new();
    for (name, warning) in warnings {
        let names = found.entry(warning).or_default();
        if names.last() != Some(&name) && !names.iter().take(NAMED).any(|named| *named == name) {
            names.push(name);
        }
    }
    let word = |(warning, names): (String, Vec<&str>)| match names.split_at_checked(NAMED) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more: {warning}", first.join(", "), rest.len()),
        _ => format!("{}: {warning}", names.join(", ")),
    };
    found.into_iter().map(word).collect()
}
