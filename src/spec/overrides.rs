//! Where each `--set` lands in a spec.

use super::map_sweep::MAPS_KEYS;
use super::setting::Setting;
use super::sweep::{self, RANGE_KEYS, Sweep};
use super::template::PointTemplate;
use super::tree::{TomlNode, TomlTable, TomlValue};
use super::{charts, keys};
use crate::{Error, Result};

/// The tables whose keys are themselves dotted.
const DOTTED_SECTIONS: [&str; 3] = ["sweep", "tune", "baseline"];

/// Applies the settings of top-level keys, and returns those of bots, rules, budget, generators and time scale, which wait
/// until the bots are known.
pub fn apply_to_spec(spec: &mut TomlTable, settings: Vec<Setting>) -> Result<Vec<Setting>> {
    let mut later = Vec::new();
    for setting in settings {
        let (first, rest) = (setting.path[0].as_str(), &setting.path[1..]);
        let is_bot = spec.get("bots").and_then(|bots| bots.as_table()?.get(first)).is_some();
        let names_bot = !keys::is_top_level(first) || is_bot;
        // A lone table is simply edited, unless the sweep has to give way.
        let is_list = |key: &&str| spec.get(key).is_some_and(|maps| matches!(maps.value, TomlValue::List(_)));
        let has_generators = MAPS_KEYS.iter().any(is_list) || spec.get("sweep").is_some();
        match (first, rest) {
            ("rules" | "budget", _) | ("bots", [_, _, ..]) => later.push(setting),
            (crate::outside::TIME_SCALE, []) => {
                spec.insert_at(&setting.path, setting.node.clone())?;
                later.push(setting);
            }
            (_, [_, ..]) if names_bot || (MAPS_KEYS.contains(&first) && has_generators) => later.push(setting),
            ("charts", _) => charts::set(spec, setting)?,
            (_, [_, ..]) if DOTTED_SECTIONS.contains(&first) => set_dotted(spec, first, rest, setting.node.clone())?,
            _ if !keys::is_top_level(first) => {
                let unknown = Error::unknown("key", first, keys::top_level().iter().map(|param| param.name));
                let remedy = format!("give a top-level key, or say whose it is: BOT.{first} or rules.{first}");
                return Err(unknown.at(setting.node.place.as_ref()).remedy(remedy));
            }
            _ => {
                let is_empty = setting.node.as_table().is_some_and(|table| table.entries.is_empty());
                if first == "sweep" && is_empty {
                    spec.take("baseline");
                }
                if first == "opponents" && spec.get("opponents").is_none() {
                    spec.take("opponents_each");
                }
                // Either spelling replaces the other.
                spec.entries.retain(|(key, _)| !matches!([key, first], ["maps", "instances"] | ["instances", "maps"]));
                spec.insert_at(&setting.path, setting.node)?;
            }
        }
    }
    Ok(later)
}

/// Sets `mine.alpha`, or one bound of its range, however the section spelt that key.
fn set_dotted(spec: &mut TomlTable, section: &str, path: &[String], node: TomlNode) -> Result<()> {
    let written = spec.take(section).and_then(|old| old.into_table(section).ok()).unwrap_or_default();
    let short = |key: &str| key.strip_prefix("bots.").unwrap_or(key).to_owned();
    let place = written.place.clone().or_else(|| node.place.clone());
    let entries = sweep::flatten(written).into_iter().map(|(key, node)| (short(&key), node)).collect();
    let mut table = TomlTable { entries, place };
    let key = short(&path.join("."));
    match key.rsplit_once('.') {
        Some((swept, bound)) if RANGE_KEYS.contains(&bound) => table.insert_at(&[swept.into(), bound.into()], node)?,
        _ => table.insert(&key, node),
    }
    spec.insert(section, table.into());
    Ok(())
}

pub fn apply_to_template(template: &mut PointTemplate, settings: &[Setting]) -> Result<()> {
    settings.iter().try_for_each(|setting| {
        let at_setting = |error: Error| error.at(setting.node.place.as_ref());
        template.set(&template.key(&setting.key()).map_err(at_setting)?, &setting.node)
    })
}

/// A key that is given one value is swept no more. Returns the notes that say so.
pub fn pin_swept_keys(sweep: &mut Sweep, template: &PointTemplate, settings: &[Setting]) -> Vec<String> {
    let pinned: Vec<_> = settings.iter().filter_map(|setting| template.key(&setting.key()).ok()).collect();
    let dropped = sweep.axes.extract_if(.., |axis| pinned.iter().any(|key| key.replaces(&axis.key)));
    dropped.map(|axis| format!("{} is fixed by --set, so it is not swept", axis.key.name)).collect()
}
