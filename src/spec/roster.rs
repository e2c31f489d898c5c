//! From `players`, `opponents` and `[bots]` to one unchecked table for each bot.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::archives::{self, is_zip};
use super::class::Purpose;
use super::keys::MAX_BOTS;
use super::names;
use super::pattern::{Match, Pattern};
use super::submissions::{Found, Submission};
use super::tree::{TomlNode, TomlTable};
use super::{pattern, revisions};
use crate::engine::ProblemInfo;
use crate::outside::{PROCESS, PYTHON, REVISION};
use crate::{Error, Result, paths};

/// The course's names for a submission's file, and for the bot in the folder at hand.
pub const COURSE_FILE: &str = "bots.py";
pub const COURSE_BOT: &str = "student";
const COURSE_CLASS: &str = "StudentBot";

#[derive(Default)]
pub struct BotTables {
    pub players: Vec<String>,
    pub opponents: Vec<String>,
    /// Also of the bots that are configured but do not play.
    pub tables: BTreeMap<String, TomlTable>,
    /// The bots that each Python file or pattern stands for.
    pub groups: BTreeMap<String, Vec<String>>,
    pub submitted: BTreeSet<String>,
    /// The students' folders and files, as the spec would spell them.
    pub handed_in: Vec<String>,
    /// Submissions that hold no bot, each with the reason.
    pub unusable: BTreeMap<String, String>,
    /// The bots that play in the spec as written, but not after `--set`.
    pub left_out: BTreeSet<String>,
    /// About files that a pattern just misses.
    pub warnings: Vec<String>,
}

impl BotTables {
    /// `written` are the bots of the spec before `--set` changed its lists. Those that stay keep their names and settings.
    pub fn read(
        spec: &mut TomlTable,
        problem: &ProblemInfo,
        base: &Path,
        written: &Self,
        purpose: Purpose,
    ) -> Result<Self> {
        let mut reader = Reader { bots: Self::default(), shared: BTreeMap::new(), written, problem, base, purpose };
        for (name, node) in spec.take_table("bots")?.entries {
            reader.declare(name, node)?;
        }
        let nobody = spec
            .error("players", "the spec has no players")
            .remedy("list them above the first [table], for example players = [\"ta1\", \"ta2\"]");
        reader.bots.players = reader.list(spec.take("players"))?;
        // Opponents are the staff's, and what lies beside them is nobody's submission.
        reader.purpose = Purpose::Run;
        reader.bots.opponents = reader.list(spec.take("opponents"))?;
        if reader.bots.players.is_empty() {
            return Err(nobody);
        }
        let bots = &mut reader.bots;
        bots.left_out =
            written.players.iter().chain(&written.opponents).filter(|bot| !bots.plays(bot)).cloned().collect();
        for (files, group) in &written.groups {
            let staying = group.iter().filter(|bot| bots.plays(bot)).cloned().collect();
            bots.groups.entry(files.clone()).or_insert(staying);
        }
        match reader.shared.iter().find(|(files, _)| !reader.bots.groups.contains_key(*files)) {
            Some((files, table)) => Err(Error::bad_input(format!("{files:?} is not among the players or opponents"))
                .at(table.place.as_ref())
                .remedy("a table named like a file or a folder configures the item spelt exactly so")),
            None => Ok(reader.bots),
        }
    }

    pub fn plays(&self, name: &str) -> bool {
        self.players.iter().chain(&self.opponents).any(|playing| playing == name)
    }
}

struct Reader<'a> {
    bots: BotTables,
    /// Tables such as `[bots."submissions/*/bots.py"]`, which configure each bot found.
    shared: BTreeMap<String, TomlTable>,
    written: &'a BotTables,
    problem: &'a ProblemInfo,
    base: &'a Path,
    purpose: Purpose,
}

fn is_python_file(text: &str) -> bool {
    Path::new(text).extension().is_some_and(|extension| extension == "py") || is_zip(text)
}

/// The programs of a pattern such as `subs/*/` are each run in their folder.
fn is_folders(text: &str) -> bool {
    text.ends_with('/')
}

/// Whether `text` stands for the bots in some files, and is no name.
fn is_files(text: &str) -> bool {
    is_folders(text) || is_python_file(revisions::split(text, is_python_file).0)
}

impl Reader<'_> {
    fn declare(&mut self, name: String, node: TomlNode) -> Result<()> {
        let table = node.into_table(&format!("bots.{name}"))?;
        if is_files(&name) {
            self.shared.insert(self.spelt(&name), table);
        } else {
            names::check_bot_name(&name).map_err(|error| error.at(table.place.as_ref()))?;
            self.bots.tables.insert(name, table);
        }
        self.check_count()
    }

    fn spelt(&self, item: &str) -> String {
        if is_files(item) { paths::with_slashes(self.base, item) } else { item.into() }
    }

    fn check_count(&self) -> Result<()> {
        if self.bots.tables.len() <= MAX_BOTS {
            return Ok(());
        }
        Err(Error::bad_input(format!("the spec has more bots than the limit of {MAX_BOTS}"))
            .remedy("split it into several experiments"))
    }

    fn list(&mut self, list: Option<TomlNode>) -> Result<Vec<String>> {
        let mut listed = Vec::new();
        for item in list.map(TomlNode::into_list).unwrap_or_default() {
            for name in self.item(&item).map_err(|error| error.at(item.place.as_ref()))? {
                if listed.contains(&name) {
                    return Err(item
                        .error(format!("{name:?} is listed twice"))
                        .remedy("list it once; a bot plays itself when it is both a player and an opponent"));
                }
                listed.push(name);
            }
        }
        Ok(listed)
    }

    fn item(&mut self, item: &TomlNode) -> Result<Vec<String>> {
        let Some(text) = item.as_text() else {
            return Err(item
                .error(format!("{} is not a bot's name", item.to_value().to_toml()))
                .remedy("list names in quotes, and put a bot's settings in a table [bots.NAME]"));
        };
        let text = &*self.spelt(text);
        if let Some(name) = self.written_python_bot(text) {
            self.bots.tables.insert(name.clone(), self.written.tables[&name].clone());
            self.bots.submitted.extend(self.written.submitted.get(&name).cloned());
            self.bots.unusable.extend(self.written.unusable.get(&name).map(|why| (name.clone(), why.clone())));
            self.bots.groups.extend(is_files(text).then(|| (text.into(), vec![name.clone()])));
            return Ok(vec![name]);
        }
        if is_files(text) {
            if !self.bots.groups.contains_key(text) {
                let find = if is_folders(text) { Self::find_programs } else { Self::find_python };
                let found = find(self, text, item)?;
                self.bots.groups.insert(text.into(), found);
            }
            return Ok(self.bots.groups[text].clone());
        }
        if let (bot, Some(revision)) = revisions::split(text, |bot| self.bots.tables.contains_key(bot)) {
            let mut table = self.bots.tables[bot].clone();
            table.insert(REVISION, TomlNode::new(&revision.into(), item.place.as_ref()));
            self.bots.tables.insert(text.into(), table);
        } else {
            names::check_bot_name(text)?;
            self.bots.tables.entry(text.into()).or_insert(TomlTable { entries: Vec::new(), place: item.place.clone() });
        }
        self.check_count().map(|()| vec![text.into()])
    }

    /// The bot of the spec's own Python files that `text` stands for, by its name or its path.
    fn written_python_bot(&self, text: &str) -> Option<String> {
        let file = |path: &str| paths::locate(self.base, path)?.canonicalize().ok();
        let wanted = file(text).filter(|_| is_files(text));
        let current = |bot: &String| self.written.tables.get(bot).filter(|table| table.get(REVISION).is_none());
        let path = |bot: &String| file(current(bot)?.get("path")?.as_text()?);
        let mut found = self.written.groups.values().flatten();
        found.find(|bot| *bot == text || (wanted.is_some() && path(bot) == wanted)).cloned()
    }

    fn find_python(&mut self, group: &str, item: &TomlNode) -> Result<Vec<String>> {
        let (text, revision) = revisions::split(group, is_python_file);
        if paths::locate(self.base, text).is_some() || (revision.is_some() && !pattern::has_wildcard(text)) {
            let Submission { name, path, trouble } =
                self.unpacked(Submission { name: name_of_file(text).into(), path: text.into(), trouble: None }, text)?;
            trouble.map_or(Ok(()), |trouble| Err(item.error(trouble)))?;
            return Ok(vec![self.add_found(&name, ("path", &path), group, item)?]);
        }
        let Found { submissions: mut found, handed_in, misses } = self.submissions(text)?;
        if found.is_empty() && self.purpose == Purpose::Autograder {
            found.push(Submission { name: COURSE_BOT.into(), path: text.into(), trouble: None });
        } else if found.is_empty() {
            let remedy = misses.into_iter().next().unwrap_or(paths::remedy(text).into());
            return Err(item.error(format!("cannot find {text:?}")).remedy(remedy));
        }
        self.bots.warnings.extend(misses);
        self.bots.handed_in.extend(handed_in);
        let mut names = Vec::new();
        for submission in found {
            let Submission { name, path, trouble } = self.unpacked(submission, text)?;
            let name = self.add_found(&name, ("path", &path), group, item)?;
            self.bots.submitted.insert(name.clone());
            self.bots.unusable.extend(trouble.map(|trouble| (name.clone(), trouble)));
            names.push(name);
        }
        Ok(names)
    }

    /// The bot in the archive, if `submission` is one that the item `text` has found.
    fn unpacked(&mut self, submission: Submission, text: &str) -> Result<Submission> {
        if !is_zip(&submission.path) {
            return Ok(submission);
        }
        let key = |key| self.shared.get(text).and_then(|table| table.get(key)?.as_text());
        let usual = archives::usual_file(
            key("module"),
            key("function").is_some(),
            self.problem.adapters.and_then(|it| it.function_module),
        );
        let Pattern { wild, tail, .. } = Pattern::new(text);
        let wanted = if pattern::has_wildcard(text) { tail.strip_prefix('/').unwrap_or(wild) } else { &usual };
        let zip = archives::unpack(&submission.path, self.base)?;
        match zip.and_then(|zip| Ok((zip.find(wanted, &usual)?, zip.folder))) {
            Ok((bot, folder)) => {
                self.bots.handed_in.push(folder);
                Ok(Submission { path: bot, trouble: None, ..submission })
            }
            Err(trouble) => Ok(Submission { trouble: Some(names::printable(&trouble)), ..submission }),
        }
    }

    /// One for each folder that `text` matches, with the keys of the table of that name.
    fn find_programs(&mut self, text: &str, item: &TomlNode) -> Result<Vec<String>> {
        if self.shared.get(text).is_none_or(|table| table.get("command").is_none()) {
            let remedy =
                format!("add the table [bots.{text:?}] with kind = \"process\" and the command to run in each");
            return Err(item.error(format!("nothing says how to run the programs in {text:?}")).remedy(remedy));
        }
        if !pattern::has_wildcard(text) && paths::locate(self.base, text).is_some() {
            return Ok(vec![self.add_found(pattern::stem(text), ("folder", text), text, item)?]);
        }
        let (folders, beside) = Pattern::new(text).find_with_neighbours(self.base)?;
        let is_unpacked = |zip: &Match| folders.iter().any(|folder| folder.wild == pattern::stem(&zip.wild));
        let mut names = Vec::new();
        for found in folders.iter().chain(beside.iter().filter(|other| is_zip(&other.wild) && !is_unpacked(other))) {
            let (name, folder) = match is_zip(&found.written) {
                true => (pattern::stem(&found.wild), archives::unpack(&found.written, self.base)?.map(|zip| zip.top())),
                false => (&*found.wild, Ok(found.written.clone())),
            };
            let name = self.add_found(name, ("folder", folder.as_ref().unwrap_or(&found.written)), text, item)?;
            self.bots.submitted.insert(name.clone());
            self.bots.handed_in.extend([found.written.clone()].into_iter().chain(folder.clone()));
            self.bots.unusable.extend(folder.err().map(|trouble| (name.clone(), names::printable(&trouble))));
            names.push(name);
        }
        if names.is_empty() {
            Err(item.error(format!("cannot find {text:?}")).remedy(paths::remedy(text)))
        } else {
            Ok(names)
        }
    }

    /// What `text` finds if it is a pattern.
    fn submissions(&self, text: &str) -> Result<Found> {
        let class = self.shared.get(text).and_then(|table| table.get("class")?.as_text()).unwrap_or(COURSE_CLASS);
        match self.purpose {
            _ if !pattern::has_wildcard(text) => Ok(Found::default()),
            Purpose::Run => Found::as_written(text, self.base, class),
            _ => Found::in_a_class(text, self.base, class),
        }
    }

    /// Adds the bot whose `key` is `path`, under that path if the `wanted` name is taken.
    fn add_found(&mut self, wanted: &str, (key, path): (&str, &str), group: &str, item: &TomlNode) -> Result<String> {
        let is_free = |name: &String| {
            !self.bots.tables.contains_key(name)
                && !names::RESERVED.contains(&name.as_str())
                && !self.problem.is_built_in(name)
        };
        let (files, revision) = revisions::split(group, is_python_file);
        let name = [wanted, path].map(|name| names::printable(&format!("{name}{}", &group[files.len()..])));
        let name = name.into_iter().find(is_free);
        let name = name.ok_or_else(|| item.error(format!("{path:?} is listed twice")).remedy("list it once"))?;
        let mut table = self.shared.get(group).cloned().unwrap_or_default();
        table.place = table.place.or_else(|| item.place.clone());
        let kind = if is_folders(group) { PROCESS } else { PYTHON };
        let revision = revision.filter(|_| table.get(REVISION).is_none()).map(|revision| (REVISION, revision));
        for (key, text) in [("kind", kind), (key, path)].into_iter().chain(revision) {
            table.insert(key, TomlNode::new(&text.into(), item.place.as_ref()));
        }
        self.bots.tables.insert(name.clone(), table);
        self.check_count().map(|()| name)
    }
}

fn name_of_file(path: &str) -> &str {
    if !Path::new(path).ends_with(COURSE_FILE) {
        return pattern::stem(path);
    }
    Path::new(path).parent().and_then(Path::file_name).and_then(|folder| folder.to_str()).unwrap_or(COURSE_BOT)
}
