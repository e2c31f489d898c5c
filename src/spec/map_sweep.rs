//! Generators' options as keys: `maps.density` for every generator in `maps`, and `maps.LABEL.density` for one.

use indexmap::IndexSet;

use super::experiment::{Maps, MapsEntry, SweepPoint};
use super::template::Key;
use super::tree::{TomlNode, TomlValue};
use crate::{Error, Result};

pub const MAPS: &str = "maps";
/// A puzzle has a spelling of its own.
pub const MAPS_KEYS: [&str; 2] = [MAPS, "instances"];
/// What the points of a sweep must have in common.
const FIXED: [&str; 4] = ["count", "label", "withheld", "starts"];
const FAMILY: [&str; 2] = ["generate", "family"];

pub fn is_option(key: &Key) -> bool {
    key.bots.is_empty() && key.path[0] == MAPS
}

/// The maps of the first point, and the other lists that `points` are made to refer to. `list` is the spec's, which
/// gives `entries`. `set` are the options of `--set`, and each of `rows` has a point's value for each of `keys`.
pub fn variants(
    (list, entries): (Option<&TomlNode>, Vec<MapsEntry>),
    set: &[(Key, TomlNode)],
    (keys, rows): (&[Key], &[Vec<TomlNode>]),
    points: &mut [SweepPoint],
    mut read: impl FnMut(&TomlNode) -> Result<Vec<MapsEntry>>,
) -> Result<Vec<Vec<MapsEntry>>> {
    if set.is_empty() && !keys.iter().any(is_option) {
        return Ok(vec![entries]);
    }
    let (mut seen, mut variants) = (IndexSet::new(), Vec::new());
    for (row, point) in rows.iter().zip(points) {
        let swept: Vec<_> = keys.iter().zip(row).filter(|(key, _)| is_option(key)).collect();
        if let Some((key, node)) = swept.iter().find(|(key, _)| FIXED.contains(&&*key.path[key.path.len() - 1])) {
            return Err(node.error(format!("{} cannot be varied", key.name)).remedy("list an entry for each value"));
        }
        let is_new;
        (point.maps, is_new) =
            seen.insert_full(swept.iter().map(|(_, node)| node.to_value().to_toml()).collect::<Vec<_>>());
        if is_new {
            let changes = set.iter().map(|(key, node)| (key, node)).chain(swept);
            variants.push(read(&changed(list, &entries, changes)?)?);
        }
    }
    Ok(variants)
}

/// `list` with the options of `--set`, and with the labels that its generators have `played` under.
pub fn as_set(
    list: Option<&TomlNode>,
    entries: &[MapsEntry],
    set: &[(Key, TomlNode)],
    played: &[MapsEntry],
) -> Result<TomlNode> {
    let mut items = changed(list, entries, set.iter().map(|(key, node)| (key, node)))?.into_list();
    for (item, entry) in items.iter_mut().zip(played).filter(|(_, entry)| !matches!(entry.maps, Maps::Listed(_))) {
        *item = labelled(item.clone(), &entry.label)?;
    }
    Ok(TomlNode { value: TomlValue::List(items), place: None })
}

fn labelled(item: TomlNode, label: &str) -> Result<TomlNode> {
    let mut table = item.into_table(MAPS)?;
    table.insert("label", TomlNode::new(&label.into(), None));
    Ok(table.into())
}

/// Each changed generator keeps its label at every point, so that tables can hold them side by side.
fn changed<'a>(
    list: Option<&TomlNode>,
    entries: &[MapsEntry],
    changes: impl Iterator<Item = (&'a Key, &'a TomlNode)>,
) -> Result<TomlNode> {
    let mut items = list.cloned().map(TomlNode::into_list).unwrap_or_default();
    let is_generator = |entry: &MapsEntry| !matches!(entry.maps, Maps::Listed(_));
    let generators: Vec<usize> = (0..items.len()).filter(|&at| is_generator(&entries[at])).collect();
    let mut labels: Vec<String> = entries.iter().map(|entry| entry.label.clone()).collect();
    let changes: Vec<_> = changes.collect();
    let is_named = |label: &str| changes.iter().any(|(key, _)| key.path[1..key.path.len() - 1].join(".") == label);
    for &(key, node) in &changes {
        let (option, label) =
            key.path[1..].split_last().map(|(last, rest)| (last, rest.join("."))).expect("it has two parts");
        let chosen: Vec<_> = generators.iter().filter(|&&at| label.is_empty() || entries[at].label == label).collect();
        if generators.is_empty() {
            let error = node.error(format!("{} is an option of a generator, and the spec has none", key.name));
            return Err(error.remedy("add one, such as maps = { generate = \"secret\" }"));
        } else if chosen.is_empty() {
            let known = generators.iter().map(|&at| &entries[at].label);
            return Err(Error::unknown("generator", &label, known).at(node.place.as_ref()));
        }
        for &at in chosen {
            let TomlValue::Table(table) = &mut items[at].value else { continue };
            let is_family = FAMILY.contains(&&**option);
            table.insert(if is_family { FAMILY[0] } else { option }, node.clone());
            if is_family && table.get("label").is_none() && !is_named(&entries[at].label) {
                labels[at] = if generators.len() > 1 { format!("generated {}", at + 1) } else { "generated".into() };
            }
        }
    }
    for &at in &generators {
        items[at] = labelled(items[at].clone(), &labels[at])?;
    }
    Ok(TomlNode { value: TomlValue::List(items), place: list.and_then(|list| list.place.clone()) })
}
