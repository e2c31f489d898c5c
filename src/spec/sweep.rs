//! `[sweep]` and `baseline`: a grid over the listed keys.

use std::collections::BTreeSet;

use super::keys::{MAX_POINTS, MAX_VARIED_KEYS};
use super::range;
use super::template::{Key, PointTemplate};
use super::tree::{TomlNode, TomlTable, TomlValue};
use crate::{Error, Place, Result, Sort};

pub const RANGE_KEYS: [&str; 5] = ["from", "to", "step", "factor", "log"];

#[derive(Default)]
pub struct Sweep {
    pub axes: Vec<SweptKey>,
    /// The keys of bots that `--set` has left out.
    pub left_out: Vec<String>,
}

pub struct SweptKey {
    pub key: Key,
    pub values: Vec<TomlNode>,
    /// The index of the baseline's value.
    pub baseline: usize,
}

/// Each dotted key with its values or its range.
pub fn flatten(table: TomlTable) -> Vec<(String, TomlNode)> {
    let is_range = |table: &TomlTable| {
        let is_bound = |key| table.get(key).is_some_and(|node| matches!(node.value, TomlValue::Scalar(_)));
        table.entries.is_empty() || RANGE_KEYS.into_iter().any(is_bound)
    };
    let mut flat = table.flatten(is_range);
    // Keys that share a table need not have been written together.
    let order = |place: &Place| (place.source.name() == "--set", place.span.start);
    flat.order_by_key(|(_, node)| node.place.as_ref().map_or((true, usize::MAX), order));
    flat
}

impl Sweep {
    pub fn read(table: TomlTable, template: &PointTemplate) -> Result<Self> {
        let mut sweep = Self::default();
        for (text, node) in flatten(table) {
            if template.is_left_out(&text) {
                sweep.left_out.push(text);
                continue;
            }
            let key = template.varied_key(&text, &node)?;
            if let Some(axis) = sweep.axes.iter().find(|axis| axis.key.replaces(&key) || key.replaces(&axis.key)) {
                let message = format!("{text} overrides {}, which is swept too", axis.key.name);
                return Err(node.error(message).remedy("keep one of the two"));
            }
            if sweep.axes.len() == MAX_VARIED_KEYS {
                let message = format!("the sweep has more keys than the limit of {MAX_VARIED_KEYS}");
                return Err(node.error(message).remedy("move the keys that have one value into their bots' tables"));
            }
            sweep.axes.push(SweptKey { key, values: read_values(&node)?, baseline: 0 });
            if sweep.size() > MAX_POINTS {
                return Err(range::too_many_points().at(node.place.as_ref()));
            }
        }
        Ok(sweep)
    }

    /// Moves the baseline from each key's first value to the one that `node` gives.
    pub fn read_baseline(&mut self, node: TomlNode, template: &PointTemplate) -> Result<()> {
        let wanted = match (node.value.clone(), &self.axes[..]) {
            (TomlValue::Table(table), _) => flatten(table),
            _ if !self.left_out.is_empty() && self.axes.is_empty() => Vec::new(),
            (_, [only]) => vec![(only.key.name.clone(), node)],
            (_, []) => {
                return Err(node.error("baseline names a sweep point, but nothing is swept").remedy("remove it"));
            }
            (_, [first, ..]) => {
                let example =
                    format!("baseline = {{ {:?} = {} }}", first.key.name, first.values[0].to_value().to_toml());
                return Err(node.error("several keys are swept").remedy(format!("name the key: {example}")));
            }
        };
        for (text, node) in wanted.into_iter().filter(|(text, _)| !template.is_left_out(text)) {
            let name = template.key(&text).map_or(text, |key| key.name);
            let unknown = Error::unknown("swept key", &name, self.axes.iter().map(|axis| &axis.key.name));
            let axis = self.axes.iter_mut().find(|axis| axis.key.name == name);
            let axis = axis.ok_or_else(|| unknown.at(node.place.as_ref()))?;
            let labels: Vec<String> = axis.values.iter().map(label).collect();
            axis.baseline = labels.iter().position(|value| *value == label(&node)).ok_or_else(|| {
                node.error(format!("the baseline has {name} = {}, which is not swept", label(&node)))
                    .remedy(format!("choose from: {}", labels.join(", ")))
            })?;
        }
        Ok(())
    }

    pub fn size(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    pub fn keys(&self) -> Vec<Key> {
        self.axes.iter().map(|axis| axis.key.clone()).collect()
    }

    /// Every combination of values, the last key varying fastest.
    pub fn rows(&self) -> Vec<Vec<TomlNode>> {
        self.axes.iter().fold(vec![Vec::new()], |rows, axis| {
            let extend = |row: Vec<TomlNode>| {
                axis.values.iter().map(move |value| [&row[..], std::slice::from_ref(value)].concat())
            };
            rows.into_iter().flat_map(extend).collect()
        })
    }

    /// The baseline's index in [`Self::rows`].
    pub fn baseline(&self) -> usize {
        self.axes.iter().fold(0, |index, axis| index * axis.values.len() + axis.baseline)
    }
}

/// As outputs show it, where 1 and 1.0 are the same.
fn label(value: &TomlNode) -> String {
    value.to_value().to_string()
}

/// The values of a list or a range.
pub fn read_values(node: &TomlNode) -> Result<Vec<TomlNode>> {
    let values = match &node.value {
        TomlValue::Table(table) => {
            range::values(table)?.iter().map(|value| TomlNode::new(value, node.place.as_ref())).collect()
        }
        _ => node.clone().into_list(),
    };
    if values.is_empty() {
        return Err(node.error("this key has no values").remedy("list some, or give { from, to, step }"));
    }
    let mut seen = BTreeSet::new();
    for value in &values {
        if label(value).contains(char::is_control) {
            return Err(value.error("this value holds a control character").remedy("use one line of text"));
        }
        if !seen.insert(label(value)) {
            return Err(value.error(format!("{} is listed twice", label(value))).remedy("list each value once"));
        }
    }
    Ok(values)
}
