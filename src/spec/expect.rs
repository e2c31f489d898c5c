//! `[[expect]]`: claims that the results must bear out.

use serde::{Deserialize, Serialize};

use super::class::Purpose;
use super::experiment::Experiment;
use super::maps::POOLED;
use super::tree::{TomlNode, TomlTable};
use crate::engine::TrialKind;
use crate::{Error, Param, Result, Value, ValueType};

/// A claim about a win rate or a solver's mean score, judged for each point, bot and opponent.
/// In a round robin it holds for either side of a matchup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    /// Every player, unless the spec names some or asks for a file.
    pub bots: Vec<String>,
    /// Empty for every opponent that the bot meets.
    pub opponents: Vec<String>,
    /// Labels of maps entries; empty for all.
    pub maps: Vec<String>,
    pub bound: Bound,
    pub on: Scope,
    /// What its table is worth, in equal shares for the opponents.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// Whether it is the second bound of a table with points, which are earned only if both hold.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_second: bool,
}

impl Expectation {
    pub fn is_about(&self, bot: &str, opponent: Option<&str>) -> bool {
        let has = |names: &[String], name: &str| names.iter().any(|known| known == name);
        has(&self.bots, bot) && opponent.is_none_or(|name| self.opponents.is_empty() || has(&self.opponents, name))
    }

    pub fn covers(&self, entry: &str) -> bool {
        self.maps.is_empty() || self.maps.iter().any(|label| label == entry)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

/// Each map of a pattern or set counts as one map, and so does a fresh generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// The pairs of all the maps together.
    Average,
    EveryMap,
    /// More than half of them.
    MostMaps,
}

pub(super) fn declared() -> Vec<Param> {
    let any = |name, help| Param::new(name, ValueType::Any, help);
    vec![
        any("bot", "A name or a list; every player by default"),
        any("opponent", "A name or a list; each opponent by default"),
        any("maps", "Labels of maps entries; all by default"),
        any("at_least", "The lowest acceptable win rate, such as 0.95 or \"95%\", or a puzzle's score"),
        any("at_most", "The highest acceptable win rate or score"),
        Param::choice("on", &["average", "every_map", "most_maps"], "Where the bound must hold").or("average"),
        Param::float("points", 0.0..=1e6, "What it is worth under lab grade, in equal shares for its opponents"),
        Param::text("with_file", "Only for Python bots whose folder holds this file, by which students opt in"),
        Param::text("without_file", "Only for the others"),
    ]
}

/// Adds the claims of one `[[expect]]` table: two if it gives both bounds. Where `--set` has given other bots
/// or other maps, a claim holds for those of its own that are left.
/// It returns the claim without what `--set` has left out, if anything remains.
pub(super) fn read(
    table: &TomlTable,
    experiment: &mut Experiment,
    other_bots: bool,
    other_maps: bool,
) -> Result<Option<TomlNode>> {
    let params = table.checked(&declared(), "".as_ref())?;
    let on = match params.text("on") {
        "every_map" => Scope::EveryMap,
        "most_maps" => Scope::MostMaps,
        _ => Scope::Average,
    };
    let rivals = if experiment.pairing.is_round_robin() { &experiment.players } else { &experiment.opponents };
    let labels: Vec<String> = experiment.maps.iter().map(|entry| entry.label.clone()).collect();
    let bots = chosen(table.get("bot"), "player", &experiment.players, other_bots)?;
    let opponents = chosen(table.get("opponent"), "opponent", rivals, other_bots)?;
    let maps =
        chosen(table.get("maps").filter(|maps| maps.as_text() != Some(POOLED)), "maps entry", &labels, other_maps)?;
    let bounds = bounds(table, &experiment.problem.trial)?;
    let (Some(bots), Some(opponents), Some(maps)) = (bots, opponents, maps) else {
        let claim = TomlNode::from(table.clone()).to_value().to_toml();
        experiment.notes.push(format!("the expectation {claim} is skipped, since --set has left out what it is about"));
        return Ok(None);
    };
    let mut narrowed = table.clone();
    for (key, names) in [("bot", &bots), ("opponent", &opponents), ("maps", &maps)] {
        if !names.is_empty() && (other_bots || other_maps) {
            narrowed.insert(key, TomlNode::new(&names.clone().into(), None));
        }
    }
    let mut bots = if bots.is_empty() { experiment.players.clone() } else { bots };
    if experiment.pairing.is_round_robin() && bots.len() == 1 && bots == opponents {
        return Err(table.error("opponent", "nobody plays itself in a round robin").remedy("name another opponent"));
    }
    let is_class = experiment.class.purpose == Purpose::Class && !other_bots;
    for (key, wanted) in [("with_file", true), ("without_file", false)] {
        let Some(file) = params.get(key).and_then(Value::as_text) else { continue };
        let has_file = |bot: &String| experiment.points[0].bots[bot].has_file(file);
        let warning = format!("a claim goes by whether a submission holds {file:?}, and none does");
        if is_class && !experiment.players.iter().any(has_file) && !experiment.warnings.contains(&warning) {
            experiment.warnings.push(warning);
        }
        bots.retain(|bot| has_file(bot) == wanted);
    }
    let points = params.get("points").and_then(Value::as_float);
    let is_mixed = experiment.expectations.iter().any(|other| other.points.is_some() != points.is_some());
    if is_mixed && experiment.class.purpose != Purpose::Run {
        let (own, others) = if points.is_some() { ("points", "none") } else { ("no points", "some") };
        return Err(table
            .error("points", format!("this claim has {own}, but the one before it has {others}"))
            .remedy("give every claim its points; with points = 0, it is only reported"));
    }
    let first = Expectation { bots, opponents, maps, bound: bounds[0], on, points, is_second: false };
    let second = bounds.get(1).map(|&bound| Expectation { bound, is_second: points.is_some(), ..first.clone() });
    experiment.expectations.extend(std::iter::once(first).chain(second));
    Ok(Some(narrowed.into()))
}

/// The names in the `forbid` of `spec`.
pub(super) fn forbidden(spec: &TomlTable) -> Result<Vec<String>> {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let name = |item: TomlNode| {
        item.as_text().filter(|name| name.split('.').all(is_word)).map(String::from).ok_or_else(|| {
            let error = item.error(format!("{} is no Python name", item.to_value().to_toml()));
            error.remedy("list modules, classes and functions, as in forbid = [\"threading\", \"os.fork\"]")
        })
    };
    spec.get("forbid").cloned().map(TomlNode::into_list).unwrap_or_default().into_iter().map(name).collect()
}

/// The names in `list`. If `known` has been narrowed, those that are still in it, and `None` if all have gone.
fn chosen(list: Option<&TomlNode>, what: &str, known: &[String], narrowed: bool) -> Result<Option<Vec<String>>> {
    let (items, mut names) = (list.cloned().map(TomlNode::into_list).unwrap_or_default(), Vec::new());
    for item in &items {
        let name = item.to_value().to_string();
        if known.contains(&name) {
            names.push(name);
        } else if !narrowed {
            return Err(Error::unknown(what, &name, known).at(item.place.as_ref()));
        }
    }
    Ok((items.is_empty() || !names.is_empty()).then_some(names))
}

fn bounds(table: &TomlTable, trial: &TrialKind) -> Result<Vec<Bound>> {
    let level = |key| table.get(key).map(|node| level(key, node, trial)).transpose();
    match (level("at_least")?, level("at_most")?) {
        (None, None) => Err(table.error("at_least", "this expectation has no bound").remedy("add at_least or at_most")),
        (Some(low), Some(high)) if low >= high => {
            Err(table.error("at_most", "at_most is not above at_least").remedy("leave room between the two"))
        }
        (low, high) => Ok(low.map(Bound::AtLeast).into_iter().chain(high.map(Bound::AtMost)).collect()),
    }
}

pub(super) fn level(key: &str, node: &TomlNode, trial: &TrialKind) -> Result<f64> {
    let value = node.to_value();
    let percentage = |value: &Value| format!("{}e-2", value.as_text()?.strip_suffix('%')?.trim()).parse().ok();
    let [lowest, highest] = trial.scale.range;
    let level = value.as_float().or_else(|| percentage(&value));
    level.filter(|level| level.is_finite() && (lowest..=highest).contains(level)).ok_or_else(|| {
        let remedy = format!("give a {}, as a number or in percent, such as 0.95 or \"95%\"", trial.measure);
        node.error(format!("{key} cannot be {}", value.to_toml())).remedy(remedy)
    })
}
