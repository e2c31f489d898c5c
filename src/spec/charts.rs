//! `[charts]`: how results are drawn. Nothing in it can change a game, so it may change after they are played.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::setting::Setting;
use super::tree::{TomlNode, TomlTable, TomlValue};
use super::{Spec, expect, keys, names};
use crate::engine::TrialKind;
use crate::{Error, Param, Result, Value, ValueType};

const UNITS_PER_INCH: [(&str, f64); 5] = [("in", 1.0), ("cm", 2.54), ("mm", 25.4), ("pt", 72.0), ("px", 96.0)];
const LONGEST_INCHES: f64 = 20.0;
/// In multiples of the font size. A narrower chart has no room between its labels.
const NARROWEST: f64 = 18.0;
const MOST_REFERENCES: usize = 12;

#[derive(Clone, Debug)]
pub struct ChartSettings {
    /// The name of the chart that the report opens with.
    pub first: Option<String>,
    /// Of the first chart.
    pub title: Option<String>,
    /// By the name of the chart's file.
    pub titles: BTreeMap<String, String>,
    pub labels: BTreeMap<String, String>,
    pub notes: bool,
    /// In inches.
    pub width: Option<f64>,
    pub height: Option<f64>,
    /// In points.
    pub font_size: f64,
    pub x: Option<String>,
    pub lines: Vec<String>,
    pub references: Vec<Reference>,
    pub pdf: bool,
}

#[derive(Clone, Debug)]
pub enum Reference {
    /// The mean of an even match.
    Even,
    /// The bound of each `[[expect]]`.
    Expectations,
    /// With a label that may be empty.
    Level(f64, String),
}

/// Where a run's spec lay, and its `[charts]` when it was last read. A later report can then tell an edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpecFile {
    pub path: String,
    pub charts: Option<Value>,
}

pub(super) fn declared() -> Vec<Param> {
    let any = |name, help| Param::new(name, ValueType::Any, help);
    vec![
        Param::text("first", "The chart that the report opens with, by the name of its file"),
        Param::text("title", "The title of the first chart; \"\" for none"),
        Param::new("titles", ValueType::Table, "Titles by the name of the chart's file, such as sweep"),
        Param::new("labels", ValueType::Table, "What to call keys, values, bots, maps and measures"),
        Param::flag("notes", "Say under each title what the bands and bars are").or(true),
        any("width", "Inches, or a length such as \"8cm\""),
        any("height", "Inches, or a length such as \"5cm\"; by default what the content needs"),
        Param::float("font_size", 5.0..=24.0, "The size of tick labels and legends, in points").or(9.0),
        Param::text("x", "The swept key of the horizontal axis"),
        any("lines", "The values, bots, opponents or maps entries to draw; all by default"),
        any("references", "Dashed lines: \"even\", \"expect\", a level, or { at = \"60%\", label = \"goal\" }")
            .or(["even", "expect"]),
        Param::flag("pdf", "Write each chart as PDF too").or(false),
    ]
}

impl ChartSettings {
    pub(super) fn read(table: &TomlTable, trial: &TrialKind) -> Result<Self> {
        let params = table.checked(&declared(), "".as_ref())?;
        let list = |key| match table.get(key) {
            Some(node) => node.clone().into_list(),
            None => params.get(key).map(|default| TomlNode::new(default, None).into_list()).unwrap_or_default(),
        };
        let texts = |key| -> Result<BTreeMap<_, _>> {
            let named = table.clone().take_table(key)?.flatten(|_| false);
            named.into_iter().map(|(name, node)| Ok((name, text(&node)?))).collect()
        };
        let font_size = params.float("font_size");
        let length = |key, shortest| table.get(key).map(|node| inches(key, node, shortest)).transpose();
        if list("references").len() > MOST_REFERENCES {
            let message = format!("there are more reference lines than the limit of {MOST_REFERENCES}");
            return Err(table.error("references", message).remedy("keep those that the text speaks of"));
        }
        Ok(Self {
            first: params.get("first").map(Value::to_string),
            title: table.get("title").map(text).transpose()?,
            titles: texts("titles")?,
            labels: texts("labels")?,
            notes: params.flag("notes"),
            width: length("width", NARROWEST * font_size / 72.0)?,
            height: length("height", 1.0)?,
            font_size,
            x: params.get("x").map(Value::to_string),
            lines: list("lines").iter().map(text).collect::<Result<_>>()?,
            references: list("references").iter().map(|node| reference(node, trial)).collect::<Result<_>>()?,
            pdf: params.flag("pdf"),
        })
    }

    /// From a table that was checked when it was stored. One from a later lab may not read, and gives the defaults.
    pub fn stored(charts: Option<&Value>, trial: &TrialKind) -> Self {
        let table = charts.and_then(|charts| TomlNode::new(charts, None).into_table("charts").ok());
        let settings = table.and_then(|table| Self::read(&table, trial).ok());
        settings.unwrap_or_else(|| Self::read(&TomlTable::default(), trial).expect("the defaults are valid"))
    }

    /// What a key, a bot, a map or a measure is called.
    pub fn label<'a>(&'a self, name: &'a str) -> &'a str {
        self.given_label(name).unwrap_or(name)
    }

    /// A name in other capitals will do, if there is no label for it as it is.
    pub fn given_label(&self, name: &str) -> Option<&str> {
        let alike = || self.labels.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, label)| label);
        self.labels.get(name).or_else(alike).map(String::as_str)
    }

    pub fn value_label(&self, key: &str, value: &str) -> Option<&str> {
        Self::spellings(key, value).iter().find_map(|name| self.given_label(name))
    }

    /// Whether `lines` names this value of a key.
    pub fn lists(&self, key: &str, value: &str) -> bool {
        !self.lines.is_empty() && Self::spellings(key, value).iter().any(|name| self.lines.contains(name))
    }

    /// The ways to name one value of a key, the most exact first.
    pub fn spellings(key: &str, value: &str) -> [String; 4] {
        [format!("{key}.{value}"), format!("{key}={value}"), format!("{key} = {value}"), value.into()]
    }
}

impl Spec {
    /// A spec of nothing but stored chart settings.
    pub(crate) fn of_charts(charts: Option<&Value>) -> Self {
        let mut spec = Self::new("");
        spec.table.entries.extend(charts.map(|charts| ("charts".into(), TomlNode::new(charts, None))));
        spec
    }

    pub(crate) fn spec_file(&self) -> Option<SpecFile> {
        let path = std::path::absolute(self.file.as_ref()?).ok()?.to_str()?.into();
        Some(SpecFile { path, charts: self.table.get("charts").map(TomlNode::to_value) })
    }

    /// Its checked `[charts]`, for games that are already played: no change may be to another key.
    pub(crate) fn charts(mut self, trial: &TrialKind) -> Result<Option<Value>> {
        for setting in self.settings {
            if setting.path[0] != "charts" {
                let message = format!("a report plays nothing, so it cannot change {}", setting.key());
                let remedy = "give a key of [charts], such as charts.width=3.2, or use `lab run`";
                return Err(Error::bad_input(message).at(setting.node.place.as_ref()).remedy(remedy));
            }
            set(&mut self.table, setting)?;
        }
        let charts = self.table.checked(&keys::top_level(), &self.base)?.remove("charts");
        ChartSettings::read(&self.table.take_table("charts")?, trial).map(|_| charts)
    }
}

/// The name in `charts.labels.mine.model` is one key, so that `mine.model.q` can have a label too.
pub(super) fn set(spec: &mut TomlTable, Setting { mut path, node }: Setting) -> Result<()> {
    if path.len() > 3 {
        let name = path.split_off(2).join(".");
        path.push(name);
    }
    spec.insert_at(&path, node)
}

fn text(node: &TomlNode) -> Result<String> {
    let TomlValue::Scalar(value) = &node.value else {
        return Err(node.error(format!("{} is not text", node.to_value().to_toml())).remedy("give text in quotes"));
    };
    let text = value.to_string();
    if !text.is_empty() {
        names::check_label("text in a chart", &text).map_err(|error| error.at(node.place.as_ref()))?;
    }
    Ok(text)
}

fn inches(key: &str, node: &TomlNode, shortest: f64) -> Result<f64> {
    let value = node.to_value();
    let in_unit = |(unit, per_inch): &(&str, f64)| {
        Some(value.as_text()?.trim().strip_suffix(unit)?.trim().parse::<f64>().ok()? / per_inch)
    };
    let length = value.as_float().or_else(|| UNITS_PER_INCH.iter().find_map(in_unit));
    length.filter(|length| (shortest..=LONGEST_INCHES).contains(length)).ok_or_else(|| {
        let narrower = if key == "width" { "; a smaller font_size allows less" } else { "" };
        node.error(format!("{key} cannot be {}", value.to_toml())).remedy(format!(
            "give from {shortest} to {LONGEST_INCHES} inches, as 3.2 or with a unit: \"3.2in\", \"8cm\", \"80mm\", \
             \"230pt\", \"600px\"{narrower}"
        ))
    })
}

fn reference(node: &TomlNode, trial: &TrialKind) -> Result<Reference> {
    Ok(match (&node.value, node.as_text()) {
        (_, Some("even")) => Reference::Even,
        (_, Some("expect")) => Reference::Expectations,
        (_, Some(word)) if word.starts_with(char::is_alphabetic) => {
            let remedy = "give \"even\", \"expect\", a level such as \"60%\", or { at = \"60%\", label = \"goal\" }";
            return Err(Error::unknown("reference", word, ["even", "expect"]).at(node.place.as_ref()).remedy(remedy));
        }
        (TomlValue::Table(table), _) => {
            table.checked(&[Param::new("at", ValueType::Any, ""), Param::text("label", "")], "".as_ref())?;
            let at = table.get("at").ok_or_else(|| node.error("this line has no level").remedy("add at = \"60%\""))?;
            let label = table.get("label").map(text).transpose()?.unwrap_or_default();
            Reference::Level(expect::level("at", at, trial)?, label)
        }
        _ => Reference::Level(expect::level("a reference", node, trial)?, String::new()),
    })
}
