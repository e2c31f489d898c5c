//! `[tune]`: the parameters to search, and how.

use std::sync::Arc;

use super::experiment::SweepPoint;
use super::keys::{MAX_GAMES, MAX_VARIED_KEYS};
use super::template::{Key, PointTemplate};
use super::tree::{TomlNode, TomlTable, TomlValue};
use super::{range, sweep};
use crate::{Error, Param, Place, Result, Value, ValueType};

#[derive(Clone)]
pub struct Tune {
    pub method: TuneMethod,
    /// Games, or puzzle instances, that the search may use.
    pub games: u64,
    pub keys: Vec<TunedKey>,
    pub place: Option<Place>,
    template: Arc<PointTemplate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TuneMethod {
    Spsa,
    Halving,
}

/// One tuned key.
#[derive(Clone, Debug)]
pub struct TunedKey {
    pub values: TunedRange,
    /// The bot's own value or default, if it has one.
    pub written: Option<Value>,
    key: Key,
    place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TunedRange {
    /// With `from` below `to`, and above 0 if `log`.
    Numbers {
        from: f64,
        to: f64,
        whole: bool,
        log: bool,
    },
    Choices(Vec<Value>),
}

pub(super) fn declared() -> Vec<Param> {
    vec![
        Param::choice(
            "method",
            &["spsa", "halving"],
            "SPSA by default; successive halving for lists, or if all keys are a few whole numbers",
        ),
        Param::int("games", 1..=MAX_GAMES, "The games that the search may use in all").or(100_000),
    ]
}

pub(super) fn declared_range() -> Vec<Param> {
    vec![
        range::number("from", "The lowest value"),
        range::number("to", "The highest value"),
        Param::flag("log", "Search by ratios instead of differences").or(false),
    ]
}

impl Tune {
    /// An empty table tunes nothing.
    pub(super) fn read(table: TomlTable, template: &Arc<PointTemplate>) -> Result<Option<Self>> {
        if table.entries.is_empty() {
            return Ok(None);
        }
        let place = table.place.clone();
        let is_tuned =
            |(key, node): &(String, TomlNode)| key.contains('.') || !matches!(node.value, TomlValue::Scalar(_));
        let (ranges, entries): (Vec<_>, Vec<_>) = sweep::flatten(table).into_iter().partition(is_tuned);
        let settings = TomlTable { entries, place: place.clone() }.checked(&declared(), "".as_ref())?;
        if !(1..=MAX_VARIED_KEYS).contains(&ranges.len()) {
            return Err(Error::bad_input(format!("[tune] takes from 1 to {MAX_VARIED_KEYS} keys to search"))
                .at(place.as_ref())
                .remedy("give each a range, such as \"mine.alpha\" = { from = 0.0, to = 1.0 }"));
        }
        let mut keys: Vec<TunedKey> = Vec::new();
        for (text, node) in &ranges {
            let tuned = TunedKey::read(text, node, template)?;
            if keys.iter().any(|other| other.key.replaces(&tuned.key) || tuned.key.replaces(&other.key)) {
                return Err(node.error(format!("{text} is tuned twice")).remedy("keep one of the two"));
            }
            keys.push(tuned);
        }
        let has_choices = keys.iter().any(|tuned| matches!(tuned.values, TunedRange::Choices(_)));
        let method = match (settings.get("method").and_then(Value::as_text), has_choices) {
            (Some("spsa"), true) => {
                return Err(settings
                    .error("method", "SPSA follows slopes, and a list of values has none")
                    .remedy("use method = \"halving\", or give every key a range"));
            }
            (Some("halving"), _) | (_, true) => TuneMethod::Halving,
            (None, _) if keys.iter().all(|key| key.values.few_values().is_some()) => TuneMethod::Halving,
            _ => TuneMethod::Spsa,
        };
        Ok(Some(Self { method, games: settings.count("games") as u64, keys, place, template: template.clone() }))
    }

    pub(super) fn varied_keys(&self) -> Vec<Key> {
        self.keys.iter().map(|tuned| tuned.key.clone()).collect()
    }

    /// Points at which each key takes each of its choices, or both ends of its range.
    pub(super) fn extreme_points(&self) -> Result<Vec<SweepPoint>> {
        let columns: Vec<Vec<Value>> = self.keys.iter().map(|tuned| tuned.values.extremes()).collect();
        let row = |row: usize| columns.iter().map(|values| values[row % values.len()].clone()).collect();
        self.points(&(0..columns.iter().map(Vec::len).max().unwrap_or(0)).map(row).collect::<Vec<_>>())
    }

    pub fn key_names(&self) -> Vec<String> {
        self.keys.iter().map(|tuned| tuned.key.name.clone()).collect()
    }

    /// A point for each row, which holds a value for each tuned.
    pub fn points(&self, rows: &[Vec<Value>]) -> Result<Vec<SweepPoint>> {
        self.template.points(&self.varied_keys(), &rows.iter().map(|row| self.nodes(row)).collect::<Vec<_>>())
    }

    /// The tuned bot's table with these values, as a spec would have it.
    pub fn bot_table(&self, values: &[Value]) -> Result<String> {
        let bot = &self.template.bots.players[0];
        let nodes = self.nodes(values);
        let changes: Vec<_> = self.keys.iter().map(|tuned| &tuned.key).zip(&nodes).collect();
        let table = self.template.changed(Some(bot), &changes)?;
        let lines =
            table.entries.iter().map(|(key, node)| format!("{} = {}\n", quoted(key), node.to_value().to_toml()));
        Ok(format!("[bots.{}]\n{}", quoted(bot), lines.collect::<String>()))
    }

    fn nodes(&self, values: &[Value]) -> Vec<TomlNode> {
        self.keys.iter().zip(values).map(|(tuned, value)| TomlNode::new(value, tuned.place.as_ref())).collect()
    }
}

fn quoted(key: &str) -> String {
    let is_bare = key.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    if is_bare { key.into() } else { Value::from(key).to_toml() }
}

impl TunedKey {
    /// Within the bot's table, such as `constants.DEPTH`.
    pub fn path(&self) -> String {
        self.key.path.join(".")
    }

    fn read(text: &str, node: &TomlNode, template: &PointTemplate) -> Result<Self> {
        let key = template.varied_key(text, node)?;
        check_owner(&key, template).map_err(|error| error.at(node.place.as_ref()))?;
        let bot = template.points(&[], &[Vec::new()])?[0].bots[&key.bots[0]].clone();
        let values = match &node.value {
            TomlValue::Table(table) if table.get("step").or(table.get("factor")).is_none() => {
                let params =
                    template.problem.kinds().filter(|kind| kind.name == bot.kind).flat_map(|kind| &kind.params);
                let shape = params.into_iter().find(|param| key.path == [param.name]).map(|param| &param.value_type);
                TunedRange::read(table, shape)?
            }
            _ => TunedRange::Choices(sweep::read_values(node)?.iter().map(TomlNode::to_value).collect()),
        };
        let rows: Vec<_> =
            values.extremes().iter().map(|value| vec![TomlNode::new(value, node.place.as_ref())]).collect();
        template.points(std::slice::from_ref(&key), &rows)?;

        let settings = bot.params.clone().with("kind", &*bot.kind).to_value();
        let written = key.path.iter().try_fold(&settings, |value, part| match value {
            Value::Table(table) => table.get(part),
            _ => None,
        });
        Ok(Self { values, written: written.cloned(), key, place: node.place.clone() })
    }
}

/// Tuning moves one player against opponents that stand still, at a fixed cost.
fn check_owner(key: &Key, template: &PointTemplate) -> Result<()> {
    let (bots, name) = (&template.bots, &key.name);
    let (message, remedy) = if key.bots.is_empty() || key.path[0] == "budget" {
        (format!("{name} is not a bot's parameter"), "vary rules and budgets with [sweep]")
    } else if key.bots != bots.players || bots.players.len() > 1 {
        (format!("to tune {name}, its bot must be the only player"), "move the others to opponents")
    } else if bots.opponents.contains(&key.bots[0]) {
        (format!("{name} would change the opponent too"), "play against a copy of the bot under another name")
    } else {
        return Ok(());
    };
    Err(Error::bad_input(message).remedy(remedy))
}

impl TunedRange {
    /// Every value, if it is a range of so few whole numbers that each can be tried.
    pub fn few_values(&self) -> Option<Vec<Value>> {
        const FEW: f64 = 12.0;
        let Self::Numbers { from, to, whole: true, .. } = *self else { return None };
        (to - from < FEW).then(|| (from as i64..=to as i64).map(Value::Int).collect())
    }

    fn extremes(&self) -> Vec<Value> {
        match *self {
            Self::Numbers { from, to, .. } => vec![from.into(), to.into()],
            Self::Choices(ref values) => values.clone(),
        }
    }

    /// `shape` is that of the parameter; an outside bot's have none, so there the spelling decides.
    fn read(table: &TomlTable, shape: Option<&ValueType>) -> Result<Self> {
        let params = table.checked(&declared_range(), "".as_ref())?;
        let ([from, to], log) = (range::ends(&params)?, params.flag("log"));
        if from >= to {
            return Err(params.error("to", "this range is empty").remedy("give from below to"));
        }
        if log && from <= 0.0 {
            return Err(params.error("from", "a log range cannot reach 0").remedy("give from above 0"));
        }
        let whole = match shape {
            Some(ValueType::Int(_)) => true,
            Some(ValueType::Float(_)) => false,
            _ => range::is_whole(table, &["from", "to"]),
        };
        Ok(Self::Numbers { from, to, whole, log })
    }
}
