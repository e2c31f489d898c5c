//! The spec as it was run, with the changes of `--set` made: what a result folder's `spec.toml` holds.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::pattern::has_wildcard;
use super::revisions::COMMITS;
use super::sweep::{self, Sweep};
use super::template::PointTemplate;
use super::tree::{TomlNode, TomlTable, TomlValue};
use super::written::PATHS_FROM;
use crate::{Source, Value, paths};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Repeat {
    /// TOML without `[charts]`, which a later report may change.
    keys: String,
    /// What its paths are relative to, if it names any.
    folder: Option<PathBuf>,
}

impl Repeat {
    /// `spec` has the changes to its top-level keys, and `template` the others.
    /// `claims` are those that still apply, and `maps` is there if generators have been given options.
    pub(super) fn new(
        mut spec: TomlTable,
        template: &PointTemplate,
        sweep: &Sweep,
        claims: Vec<TomlNode>,
        maps: Option<TomlNode>,
    ) -> Self {
        spec.entries.retain(|(key, _)| !["charts", "bots", "rules", "budget", COMMITS, PATHS_FROM].contains(&&**key));
        template.common.entries.iter().for_each(|(key, node)| spec.insert(key, node.clone()));
        let bots = bot_tables(&mut spec, template);
        spec.insert("bots", bots.into());
        spec.insert("expect", TomlNode { value: TomlValue::List(claims), place: None });
        if let Some(list) = maps {
            spec.entries.retain(|(key, _)| key != "instances");
            spec.insert("maps", list);
        }

        let axis =
            |text: &str| sweep.axes.iter().find(|axis| template.key(text).is_ok_and(|key| key.name == axis.key.name));
        let mut swept = sweep::flatten(spec.take_table("sweep").unwrap_or_default());
        swept.retain(|(text, _)| axis(text).is_some());
        spec.insert("sweep", TomlTable { entries: swept, place: None }.into());
        if spec.take("baseline").is_some() {
            let entries = sweep.axes.iter().map(|axis| (axis.key.name.clone(), axis.values[axis.baseline].clone()));
            spec.insert("baseline", TomlTable { entries: entries.collect(), place: None }.into());
        }
        spec.insert(COMMITS, TomlNode::new(&Value::Table(template.revisions.pins()), None));
        spec.entries.retain(|(_, node)| !matches!(&node.value, TomlValue::Table(table) if table.entries.is_empty()));
        spec.entries.retain(|(_, node)| !matches!(&node.value, TomlValue::List(items) if items.is_empty()));
        Self { keys: document(&spec), folder: folder_of_paths(&spec, &template.base) }
    }

    pub(super) fn set_games(&mut self, games: u64) {
        let mut spec = TomlTable::parse(&Source::new("", &self.keys)).expect("the lab wrote it");
        spec.insert("games", TomlNode::new(&(games as i64).into(), None));
        self.keys = document(&spec);
    }

    /// For a file in `folder`.
    pub fn text(&self, charts: Option<&Value>, folder: &Path) -> String {
        let from_here = |base: &PathBuf| folder.canonicalize().ok().map(|here| paths::relative(base, &here));
        // Where the project has moved, the way from its results to its files is still the one that was written.
        let written = || {
            let spec = TomlTable::parse(&Source::open(&folder.join(super::Spec::FILE), 1 << 20).ok()?).ok()?;
            Some(spec.get(PATHS_FROM)?.as_text()?.to_owned())
        };
        let base = self
            .folder
            .as_ref()
            .and_then(|base| if base.is_dir() { from_here(base) } else { written() })
            .filter(|base| !base.is_empty());
        let [base, charts] = [(PATHS_FROM, base.map(Value::from)), ("charts", charts.cloned())].map(|(key, value)| {
            let entries = Vec::from_iter(value.map(|value| (key.into(), TomlNode::new(&value, None))));
            document(&TomlTable { entries, place: None })
        });
        format!("{base}{}{charts}", self.keys)
    }
}

/// The `[bots]` of those that play. Files stay listed as such, unless `--set` has told a pattern's bots apart.
fn bot_tables(spec: &mut TomlTable, template: &PointTemplate) -> TomlTable {
    let (bots, mut tables) = (&template.bots, TomlTable::default());
    let settings = |bot: &String| {
        let mut table = bots.tables[bot].clone();
        let found = if table.get("command").is_some() { "folder" } else { "path" };
        table.entries.retain(|(key, _)| key != "kind" && key != found);
        TomlNode::from(table)
    };
    for list in ["players", "opponents"] {
        let mut listed = Vec::new();
        for item in spec.get(list).cloned().map(TomlNode::into_list).unwrap_or_default() {
            let text = paths::with_slashes(&template.base, &item.to_value().to_string());
            let group = bots.groups.get(&text).cloned();
            let path = |bot: &String| bots.tables[bot].get("path")?.as_text();
            let is_as_found =
                |bot: &String| has_wildcard(&text) || path(bot).is_some_and(|path| text.starts_with(path));
            let is_like = |bot: &String, other: &String| settings(bot).to_value() == settings(other).to_value();
            match group {
                Some(group) if group.iter().all(|bot| is_as_found(bot) && is_like(bot, &group[0])) => {
                    group.first().inspect(|bot| tables.insert(&text, settings(bot)));
                    listed.push(text);
                }
                group => {
                    let names = group.unwrap_or_else(|| vec![text]);
                    names.iter().for_each(|bot| tables.insert(bot, bots.tables[bot].clone().into()));
                    listed.extend(names);
                }
            }
        }
        spec.insert(list, TomlNode::new(&listed.into(), None));
    }
    tables.entries.retain(|(_, table)| table.to_value() != Value::Table([].into()));
    tables
}

/// The spec's folder, unless its files are found only from the working directory.
fn folder_of_paths(spec: &TomlTable, base: &Path) -> Option<PathBuf> {
    let texts = TomlNode::from(spec.clone()).texts();
    let holds_one = |folder: &&Path| {
        // Of a pattern, the folders before the first wildcard; of a revision, the file.
        let exists =
            |text: &String| match Path::new(text).ancestors().find(|part| !has_wildcard(&part.to_string_lossy())) {
                Some(fixed) if has_wildcard(text) => folder.join(fixed).join(".").exists(),
                _ => !text.is_empty() && text.split('@').next().is_some_and(|file| folder.join(file).exists()),
            };
        texts.iter().filter(|text| Path::new(text).is_relative()).any(exists)
    };
    let runs_programs = texts.iter().any(|text| text == crate::outside::PROCESS);
    let folder = [base, Path::new("")].into_iter().find(holds_one).or(runs_programs.then_some(base))?;
    folder.join(".").canonicalize().ok().filter(|folder| folder.to_str().is_some())
}

/// TOML in the order of the keys, which that of a sweep and the label of a generator depend on.
fn document(spec: &TomlTable) -> String {
    let lines = |table: &TomlTable| table.entries.iter().map(|entry| assignment(entry) + "\n").collect::<String>();
    let (mut top, mut sections) = (String::new(), String::new());
    for entry @ (key, node) in &spec.entries {
        match (&**key, &node.value) {
            ("bots", TomlValue::Table(bots)) => {
                for (bot, table) in &bots.entries {
                    let settings = table.as_table().map(lines).unwrap_or_default();
                    sections += &format!("\n[bots.{}]\n{settings}", quoted(bot));
                }
            }
            ("expect", _) => {
                let claims = node.clone().into_list().into_iter().filter_map(|claim| claim.into_table(key).ok());
                sections.extend(claims.map(|claim| format!("\n[[expect]]\n{}", lines(&claim))));
            }
            ("sweep" | "tune" | "stop" | "rules" | "charts" | COMMITS, TomlValue::Table(table)) => {
                sections += &format!("\n[{key}]\n{}", lines(table));
            }
            _ => top += &(assignment(entry) + "\n"),
        }
    }
    top + &sections
}

fn assignment((key, node): &(String, TomlNode)) -> String {
    format!("{} = {}", quoted(key), inline(node))
}

fn inline(node: &TomlNode) -> String {
    match &node.value {
        TomlValue::Scalar(value) => value.to_toml(),
        TomlValue::List(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        TomlValue::Table(table) => {
            format!("{{ {} }}", table.entries.iter().map(assignment).collect::<Vec<_>>().join(", "))
        }
    }
}

fn quoted(key: &str) -> String {
    let line = toml::Table::from_iter([(key.to_owned(), 0.into())]).to_string();
    line.strip_suffix(" = 0\n").expect("so TOML writes it").into()
}
