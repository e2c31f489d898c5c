//! `maps` and `instances`: named maps, files, patterns and generators, each with a label of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::experiment::{MapText, Maps, MapsEntry};
use super::names;
use super::pattern::{self, Pattern};
use super::tree::{TomlNode, TomlTable};
use crate::catalog::EXAMPLES;
use crate::engine::{ProblemInfo, Starts};
use crate::{Digest, Error, Kind, Param, Params, Result, Source, Value, ValueType, paths};

/// The label of the summary's pooled row.
pub const POOLED: &str = "all";
const MAX_SET: i64 = 100_000;

/// What a generator's table holds beside its family's options.
pub fn generator_keys() -> Vec<Param> {
    let own = vec![
        Param::text("generate", "The family"),
        Param::int("count", 1..=MAX_SET, "Replay a set of this many; without it every pair gets a fresh one"),
        Param::int("seed", 0..=i64::MAX, "The set's seed; the spec's by default"),
    ];
    [own, entry_keys()].concat()
}

/// What a table that names files holds.
pub fn listing_keys() -> Vec<Param> {
    [vec![Param::text("maps", "A named map, a file or a pattern")], entry_keys()].concat()
}

fn entry_keys() -> Vec<Param> {
    vec![
        Param::text("label", "Its name in the results"),
        Param::choice("starts", &Starts::NAMES, "Its own starts, in place of the spec's"),
        Param::flag("withheld", "Feedback shows scores on these, but no board, name or output of the bot"),
    ]
}

pub struct MapsReader<'a> {
    pub problem: &'a ProblemInfo,
    pub base: &'a Path,
    pub seed: u64,
}

/// An entry whose label and map names are still the long ones, which no other shares.
struct UnnamedEntry {
    entry: MapsEntry,
    short_label: Option<String>,
    /// Whether the spec gives its label.
    is_labelled: bool,
}

impl<'a> MapsReader<'a> {
    /// For maps that are named on the command line.
    pub fn new(problem: &'a ProblemInfo, seed: u64) -> Self {
        Self { problem, base: Path::new(""), seed }
    }

    /// As [`Self::find`], but a file comes before a bundled map of its name, and a folder stands for its `.txt` files.
    pub fn find_argument(&self, text: &str) -> Vec<Result<Source>> {
        let text = &paths::with_slashes(self.base, text);
        let path = &self.base.join(text);
        if path.exists() && !path.is_dir() {
            return vec![Source::open(path, self.problem.file_limit)];
        }
        let in_folder = format!("{}/*.txt", glob::Pattern::escape(text.trim_end_matches('/')));
        let found = self
            .find(text)
            .or_else(|error| self.find(&in_folder).map_err(|none| if path.is_dir() { none } else { error }));
        found.unwrap_or_else(|error| vec![Err(error)]).into_iter().map(|map| Ok(map?.source)).collect()
    }

    /// The entries of `list`, or else the game's default ones, with no trials yet.
    pub fn read(&self, list: Option<&TomlNode>) -> Result<Vec<MapsEntry>> {
        let default = TomlNode::new(&self.problem.catalog.default_maps.clone().into(), None);
        let list = list.unwrap_or(&default);
        let items = list.clone().into_list();
        if items.is_empty() {
            let message = format!("there is no {} to play", self.problem.trial.words.map);
            return Err(list.error(message).remedy("list at least one, or leave the key out for the default"));
        }
        let entry = |item: &TomlNode| self.entry(item).map_err(|error| error.at(item.place.as_ref()));
        let entries = shorten(items.iter().map(entry).collect::<Result<_>>()?);
        let mut labels = BTreeSet::new();
        match entries.iter().find(|entry| !labels.insert(&entry.label)) {
            Some(entry) => Err(Error::bad_input(format!("{:?} is listed twice", entry.label))
                .at(entry.place.as_ref())
                .remedy("list it once, and raise games for more of it")),
            None => Ok(entries),
        }
    }

    fn entry(&self, item: &TomlNode) -> Result<UnnamedEntry> {
        let table = item.as_table();
        let (mut label, mut short_label, maps) = match (table, item.as_text()) {
            (Some(table), _) if table.get("maps").is_some() => {
                self.listing(table.checked(&listing_keys(), self.base)?.text("maps"))?
            }
            (Some(table), _) => self.generator(table)?,
            (_, Some(text)) => self.listing(text)?,
            _ => {
                return Err(Error::bad_input(format!(
                    "{} is no {}",
                    item.to_value().to_toml(),
                    self.problem.trial.words.map
                ))
                .remedy("give a name, a path or a pattern in quotes, or { generate = \"FAMILY\" }"));
            }
        };
        let given = table.and_then(|table| table.get("label"));
        if let Some(node) = given {
            (label, short_label) = (node.to_value().to_string(), None);
            names::check_label("a label", &label)?;
            if label == POOLED {
                return Err(node.error("\"all\" labels the pooled results").remedy("choose another label"));
            }
        }
        let withheld = table.and_then(|table| table.get("withheld")).is_some_and(|node| node.to_value() == true.into());
        let starts = table.and_then(|table| table.get("starts")?.as_text()).map(Starts::named);
        let entry = MapsEntry { label, maps, trials: 0, starts, withheld, place: item.place.clone() };
        Ok(UnnamedEntry { entry, short_label, is_labelled: given.is_some() })
    }

    /// The long label, no short one, and the maps.
    fn listing(&self, text: &str) -> Result<(String, Option<String>, Maps)> {
        let text = &paths::with_slashes(self.base, text);
        Ok((names::printable(text), None, Maps::Listed(self.find(text)?.into_iter().collect::<Result<_>>()?)))
    }

    /// The maps that `text` names: a bundled one, a file or a pattern. A file that cannot be read is
    /// an error of its own in the list, which is never empty.
    pub fn find(&self, text: &str) -> Result<Vec<Result<MapText>>> {
        let map = |path: &str, source: Result<Source>| Ok(MapText::new(names::printable(path), source?));
        let limit = self.problem.file_limit;
        let open = |written: &str, path: &Path| {
            Ok(MapText { file: Some(path.into()), ..map(written, Source::open(path, limit))? })
        };
        if let Some(source) = (self.problem.named_map)(text) {
            return Ok(vec![map(text, Ok(source))]);
        }
        if let Some(path) = paths::locate(self.base, text) {
            if path.is_dir() {
                let pattern = Path::new(text).join("*.txt");
                return Err(Error::bad_input(format!("{text:?} is a folder"))
                    .remedy(format!("name its files with a pattern, such as {pattern:?}")));
            }
            return Ok(vec![open(text, &path)]);
        }
        let found = if pattern::has_wildcard(text) { Pattern::new(text).find(self.base)? } else { Vec::new() };
        let on_disk = found.iter().filter(|found| found.path.is_file());
        let mut maps: Vec<_> = on_disk.map(|found| open(&found.written, &found.path)).collect();
        if maps.is_empty() {
            for (path, bytes) in pattern::find_bundled(text) {
                let name = if pattern::has_wildcard(text) { &path } else { text };
                maps.push(map(name, Source::read(&path, bytes, limit)));
            }
        }
        if maps.is_empty() { Err(self.missing(text)) } else { Ok(maps) }
    }

    fn missing(&self, text: &str) -> Error {
        let (word, catalog) = (self.problem.trial.words.map, &self.problem.catalog);
        if catalog.families.iter().any(|family| family.name == text) {
            Error::bad_input(format!("unknown {word} {text:?}"))
                .remedy(format!("for generated ones, write {{ generate = {text:?} }}"))
        } else if pattern::has_wildcard(text) {
            Error::bad_input(format!("no {word} matches {text:?}")).remedy(paths::remedy(text))
        } else if text.contains(['/', '.']) || text.contains(char::is_control) || catalog.maps.is_empty() {
            Error::bad_input(format!("cannot find the {word} {text:?}")).remedy(paths::remedy(text))
        } else {
            Error::unknown(word, text, &catalog.maps)
        }
    }

    /// Puts the text of the maps that `options` name in the place of their names. Text with a line break is a map itself.
    pub fn read_named_maps(&self, family: &Kind, options: &mut Params) -> Result<()> {
        for key in
            family.params.iter().filter(|param| matches!(param.value_type, ValueType::Maps)).map(|param| param.name)
        {
            let Some(names) = options.get(key) else { continue };
            let read = |text: &str| match text.contains('\n') {
                true => vec![Ok(Source::new(key, text))],
                false => self.find_argument(text),
            };
            let files = names.items().iter().filter_map(Value::as_text).flat_map(read).collect::<Result<_>>();
            options.set_files(key, files.map_err(|error| error.at(options.place_of(key)))?);
        }
        Ok(())
    }

    /// The long label, the short one, and the maps.
    fn generator(&self, table: &TomlTable) -> Result<(String, Option<String>, Maps)> {
        let families = &self.problem.catalog.families;
        let implied = table.get(EXAMPLES).map(|node| TomlNode::new(&EXAMPLES.into(), node.place.as_ref()));
        let Some(node) = table.get("generate").or(implied.as_ref()) else {
            let names: Vec<&str> = families.iter().map(|family| family.name).collect();
            return Err(Error::bad_input("this table does not say what to generate")
                .remedy(format!("add maps = \"PATTERN\", or generate = \"...\", one of: {}", names.join(", "))));
        };
        let family = Kind::find(families, "family", &node.to_value().to_string());
        let family = family.map_err(|error| error.at(node.place.as_ref()))?;
        let mut options = table.checked(&[&family.params[..], &generator_keys()].concat(), self.base)?;
        let [count, seed, ..] =
            ["count", "seed", "generate", "label", "withheld", "starts"].map(|key| options.remove(key));
        if table.get("template").is_some() {
            // What is not written is taken from the template.
            for param in family.params.iter().filter(|param| table.get(param.name).is_none()) {
                options.remove(param.name);
            }
        }
        self.read_named_maps(family, &mut options)?;
        let [count, seed] = [count, seed].map(|value| value?.as_int());
        let maps = match (count, seed) {
            (Some(count), _) => {
                let seed = seed.map_or(self.seed, i64::unsigned_abs);
                Maps::Set { family: family.name.into(), options, count: count as usize, seed }
            }
            (None, None) => Maps::Fresh { family: family.name.into(), options },
            (None, Some(_)) => {
                return Err(table
                    .error("seed", "only a set has a seed of its own")
                    .remedy("add a count, or remove this seed: fresh draws follow the spec's"));
            }
        };
        let written = table.entries.iter().filter(|(key, _)| key != "generate" && key != "withheld");
        let options: Vec<String> = written.map(|(key, node)| format!(" {key}={}", shown(&node.to_value()))).collect();
        Ok((names::printable(&(family.name.to_owned() + &options.concat())), Some(family.name.into()), maps))
    }
}

/// An option in a label, where a map that is given as text is too long.
fn shown(value: &Value) -> String {
    let has_map = value.items().iter().filter_map(Value::as_text).any(|text| text.contains('\n'));
    if has_map { format!("{:.6}", Digest::of(value.to_toml())) } else { value.to_string() }
}

/// Names each file by its stem and each generator by its family, unless that could mean two things.
fn shorten(unnamed: Vec<UnnamedEntry>) -> Vec<MapsEntry> {
    let mut meanings: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let mut claim = |short: &str, long: &str| meanings.entry(short.into()).or_default().insert(long.into());
    claim(POOLED, "");
    for UnnamedEntry { entry, short_label, is_labelled } in &unnamed {
        if !(*is_labelled && matches!(entry.maps, Maps::Listed(_))) {
            claim(short_label.as_ref().unwrap_or(&entry.label), &entry.label);
        }
        if let Maps::Listed(maps) = &entry.maps {
            for map in maps {
                claim(pattern::stem(&map.name), &map.name);
            }
        }
    }
    let choose = |short: &str, long: &str| match long {
        _ if meanings[short].len() == 1 => short.to_owned(),
        POOLED => format!("./{long}"),
        _ => long.to_owned(),
    };
    let finish = |UnnamedEntry { mut entry, short_label, is_labelled }| {
        if let Some(short) = short_label {
            entry.label = choose(&short, &entry.label);
        } else if let Maps::Listed(maps) = &mut entry.maps {
            let is_one_file = maps[0].name == entry.label && !is_labelled;
            maps.iter_mut().for_each(|map| map.name = choose(pattern::stem(&map.name), &map.name));
            if is_one_file {
                entry.label.clone_from(&maps[0].name);
            }
        }
        entry
    };
    unnamed.into_iter().map(finish).collect()
}

/// Gives each entry its trials: `games` rounded up to whole trials, and to as many on each map.
/// With `once_each`, only fresh generators follow `games`. Returns the notes on rounding.
pub fn deal_trials(entries: &mut [MapsEntry], games: u64, problem: &ProblemInfo, once_each: bool) -> Vec<String> {
    let per_trial = problem.trial.games;
    let trials = games.div_ceil(per_trial);
    let mut notes = Vec::new();
    if trials * per_trial != games {
        notes.push(format!("games = {games} is rounded up to {}, since games come in pairs", trials * per_trial));
    }
    for entry in entries {
        let count = entry.maps.count() as u64;
        if once_each && !matches!(entry.maps, Maps::Fresh { .. }) {
            entry.trials = count;
            continue;
        }
        entry.trials = trials.next_multiple_of(count);
        if entry.trials != trials {
            let (label, total, word) = (&entry.label, entry.trials * per_trial, problem.trial.words.map);
            notes.push(format!(
                "games = {games} is rounded up to {total} for {label}, so that its {count} {word}s get equal shares"
            ));
        }
    }
    notes
}
