//! The bots, rules and budget as written, from which points are made by changing some keys.

use std::path::PathBuf;
use std::sync::Arc;

use super::experiment::{BotSpec, SweepPoint};
use super::keys;
use super::map_sweep::{self, MAPS, MAPS_KEYS};
use super::revisions::Revisions;
use super::roster::BotTables;
use super::tree::{TomlNode, TomlTable, TomlValue};
use crate::engine::{Budget, ProblemInfo};
use crate::outside::{self, TIME_SCALE};
use crate::{Error, Kind, Param, Params, Result, ValueType};

pub struct PointTemplate {
    pub problem: Arc<ProblemInfo>,
    pub base: PathBuf,
    pub bots: BotTables,
    /// `rules`, `budget`, and the keys that outside bots have in common.
    pub common: TomlTable,
    /// What `--set` gives to generators.
    pub map_options: Vec<(Key, TomlNode)>,
    pub revisions: Revisions,
}

/// A dotted key such as `mine.args.depth` or `budget.nodes`, resolved.
#[derive(Clone, Debug)]
pub struct Key {
    pub name: String,
    /// The bots whose key it is; none for the rules, and the common budget and time scale.
    pub bots: Vec<String>,
    pub path: Vec<String>,
}

impl Key {
    /// Whether setting this key leaves nothing of `other`.
    pub fn replaces(&self, other: &Self) -> bool {
        let common_path = if is_budget_kind(&self.path) { &self.path[..1] } else { &self.path[..] };
        self.bots == other.bots && other.path.starts_with(common_path)
    }

    fn assign(&self, table: &mut TomlTable, node: &TomlNode) -> Result<()> {
        if is_budget_kind(&self.path) {
            table.take("budget");
        }
        table.insert_at(&self.path, node.clone())
    }
}

/// `budget.nodes` and `budget.time` exclude each other.
fn is_budget_kind(path: &[String]) -> bool {
    path.len() == 2 && path[0] == "budget"
}

/// A key with the value it is to have.
type Change<'a> = (&'a Key, &'a TomlNode);

impl PointTemplate {
    pub fn key(&self, text: &str) -> Result<Key> {
        let name = text.strip_prefix("bots.").unwrap_or(text);
        let key = |bots: &[String], path: &str| Key {
            name: name.into(),
            bots: bots.to_vec(),
            path: path.split('.').map(Into::into).collect(),
        };
        let (first, rest) = name.split_once('.').unwrap_or((name, ""));
        if first == "rules" || first == "budget" || name == TIME_SCALE {
            return Ok(key(&[], name));
        }
        // A name may hold dots itself, so the longest one that fits is taken.
        let bots = self.bots.tables.keys().map(|bot| (bot, std::slice::from_ref(bot)));
        let groups = self.bots.groups.iter().filter(|(_, bots)| !bots.is_empty());
        let owners = bots.chain(groups.map(|(files, bots)| (files, &bots[..])));
        let fitting = owners.filter_map(|(owner, bots)| Some((bots, name.strip_prefix(owner)?.strip_prefix('.')?)));
        match fitting.min_by_key(|(_, path)| path.len()) {
            Some((bots, path)) => Ok(key(bots, path)),
            None if MAPS_KEYS.contains(&first) && !rest.is_empty() => Ok(key(&[], &format!("{MAPS}.{rest}"))),
            None if rest.is_empty() => Err(Error::bad_input(format!("{name:?} does not say whose key it is"))
                .remedy(format!("write BOT.KEY, such as \"{}.{name}\", or rules.KEY", self.bots.players[0]))),
            None => {
                let known = self.bots.tables.keys().map(String::as_str).chain(["rules", "budget"]);
                Err(Error::unknown("bot", first, known))
            }
        }
    }

    /// Whether `text` is a key of bots that `--set` has all left out.
    pub fn is_left_out(&self, text: &str) -> bool {
        let name = text.strip_prefix("bots.").unwrap_or(text);
        let owns = |owner: &String| name.strip_prefix(owner).is_some_and(|rest| rest.starts_with('.'));
        let emptied = self.bots.groups.iter().filter(|(_, bots)| bots.is_empty()).map(|(files, _)| files);
        self.bots.left_out.iter().chain(emptied).any(owns)
            && !self.bots.players.iter().chain(&self.bots.opponents).any(owns)
    }

    /// A key to sweep or tune, which must make a difference to some game.
    pub fn varied_key(&self, text: &str, node: &TomlNode) -> Result<Key> {
        if !["budget", "rules", TIME_SCALE].contains(&text) && keys::is_top_level(text) {
            let remedy = format!(
                "only a bot's keys, rules.*, budget.*, maps.* and time_scale can; to set it, {}",
                keys::misplaced(text)
            );
            return Err(node.error(format!("{text} cannot be varied")).remedy(remedy));
        }
        let key = self.key(text).map_err(|error| error.at(node.place.as_ref()))?;
        match key.bots.iter().find(|bot| !self.bots.plays(bot)) {
            Some(bot) => Err(node
                .error(format!("{text} is varied, but {bot:?} plays no game"))
                .remedy("add the bot to players or opponents, or remove this key")),
            None => Ok(key),
        }
    }

    /// Changes a key for every point.
    pub fn set(&mut self, key: &Key, node: &TomlNode) -> Result<()> {
        if map_sweep::is_option(key) {
            self.map_options.push((key.clone(), node.clone()));
            return Ok(());
        } else if key.bots.is_empty() {
            return key.assign(&mut self.common, node);
        }
        let mut owners = self.bots.tables.iter_mut().filter(|(name, _)| key.bots.contains(name));
        owners.try_for_each(|(_, table)| key.assign(table, node))
    }

    /// Checks what is written, also where no point uses it: a slip there is still a slip.
    pub fn check(&self, swept: &[Key]) -> Result<()> {
        self.rules(&[])?;
        self.common.get("budget").map(keys::read_budget).transpose()?;
        let has_swept_kind = |bot: &String| swept.iter().any(|key| key.bots.contains(bot) && key.path == ["kind"]);
        self.bots.tables.keys().filter(|bot| !has_swept_kind(bot)).try_for_each(|bot| self.bot(bot, &[]).map(drop))
    }

    /// A point for each row, which holds a value for each of `keys`.
    pub fn points(&self, keys: &[Key], rows: &[Vec<TomlNode>]) -> Result<Vec<SweepPoint>> {
        let varies_common = |section: &str| keys.iter().any(|key| key.bots.is_empty() && key.path[0] == section);
        let varies_bot = |bot: &String| {
            varies_common("budget") || varies_common(TIME_SCALE) || keys.iter().any(|key| key.bots.contains(bot))
        };
        let mut points: Vec<SweepPoint> = Vec::new();
        for row in rows {
            let changes: Vec<Change<'_>> = keys.iter().zip(row).collect();
            let rules = match points.first() {
                Some(first) if !varies_common("rules") => first.rules.clone(),
                _ => Arc::new(self.rules(&changes)?),
            };
            let bot = |name: &String| match points.first() {
                Some(first) if !varies_bot(name) => Ok((name.clone(), first.bots[name].clone())),
                _ => Ok((name.clone(), Arc::new(self.bot(name, &changes)?))),
            };
            let bots = self.bots.players.iter().chain(&self.bots.opponents).map(bot).collect::<Result<_>>()?;
            points.push(SweepPoint { values: row.iter().map(TomlNode::to_value).collect(), rules, bots, maps: 0 });
        }
        Ok(points)
    }

    /// The table of `bot`, or the common one, with its share of the changes made.
    pub fn changed(&self, bot: Option<&String>, changes: &[Change<'_>]) -> Result<TomlTable> {
        let mut table = bot.map_or(&self.common, |bot| &self.bots.tables[bot]).clone();
        let mut own = changes.iter().filter(|(key, _)| bot.map_or(key.bots.is_empty(), |bot| key.bots.contains(bot)));
        own.try_for_each(|(key, node)| key.assign(&mut table, node))?;
        Ok(table)
    }

    fn rules(&self, changes: &[Change<'_>]) -> Result<Params> {
        let rules = self.changed(None, changes)?.take_table("rules")?;
        self.checked(&rules, &self.problem.catalog.rules)
    }

    fn bot(&self, name: &String, changes: &[Change<'_>]) -> Result<BotSpec> {
        let mut table = self.changed(Some(name), changes)?;
        let own_keys = ["kind", "budget"].map(|key| Param::new(key, ValueType::Any, ""));
        let kind = self.kind(name, &table)?;
        let outside = !self.problem.is_built_in(kind.name);
        let (mut common, has_key) =
            (self.changed(None, changes)?, |key: &str| kind.params.iter().any(|own| own.name == key));
        for key in outside::common_keys().iter().map(|param| param.name).filter(|key| has_key(key)) {
            common.get(key).filter(|_| table.get(key).is_none()).inspect(|&node| table.insert(key, node.clone()));
        }
        if table.get(TIME_SCALE).is_some() && !has_key(TIME_SCALE) {
            let error =
                table.error(TIME_SCALE, format!("only a Python bot's clocks can be scaled, and {name} is none"));
            return Err(error.remedy("give it a shorter budget, such as budget = { time = \"20ms\" }"));
        }
        let mut params = self.checked(&table, &[&kind.params[..], &own_keys].concat())?;
        own_keys.iter().for_each(|key| drop(params.remove(key.name)));
        self.revisions.resolve(kind.name, &mut params);
        let budget = table.take("budget").or(common.take("budget"));
        Ok(BotSpec {
            name: name.clone(),
            kind: kind.name.into(),
            params,
            budget: budget.as_ref().map_or(Ok(Budget::DEFAULT), keys::read_budget)?,
            outside,
            submitted: self.bots.submitted.contains(name),
        })
    }

    fn kind(&self, name: &str, table: &TomlTable) -> Result<&Kind> {
        let kinds = || self.problem.kinds().map(|kind| kind.name);
        let written = table.get("kind").map(|node| node.to_value().to_string());
        if let Some(kind) = self.problem.kinds().find(|kind| kind.name == written.as_deref().unwrap_or(name)) {
            return Ok(kind);
        }
        let error = match (written, table.get("kind")) {
            (Some(written), Some(node)) => Error::unknown("kind", &written, kinds()).at(node.place.as_ref()),
            _ if table.entries.is_empty() => {
                let configured = self.bots.tables.iter().filter(|(_, table)| table.get("kind").is_some());
                let built_in = self.problem.catalog.bots.iter().map(|kind| kind.name);
                Error::unknown("bot", name, configured.map(|(name, _)| name.as_str()).chain(built_in))
            }
            _ => {
                let has_dot = table.entries.iter().any(|(_, node)| matches!(node.value, TomlValue::Table(_)));
                let quoting = if has_dot { "; a name with a dot needs quotes, as in [bots.\"v1.2\"]" } else { "" };
                let kinds = kinds().collect::<Vec<_>>().join(", ");
                Error::bad_input(format!("the bot {name:?} has no kind"))
                    .remedy(format!("add kind = \"...\", one of: {kinds}{quoting}"))
            }
        };
        Err(error.at(table.place.as_ref()))
    }

    /// As [`TomlTable::checked`], but it tells apart a key that was meant for the top level.
    fn checked(&self, table: &TomlTable, declared: &[Param]) -> Result<Params> {
        let undeclared = table
            .keys()
            .find(|key| declared.iter().all(|param| ![*key, crate::catalog::ANY_KEY].contains(&param.name)));
        match undeclared.filter(|key| keys::is_top_level(key)) {
            Some(key) => {
                Err(table.error(key, format!("unknown key {key:?} in this table")).remedy(keys::misplaced(key)))
            }
            None => table.checked(declared, &self.base),
        }
    }
}
