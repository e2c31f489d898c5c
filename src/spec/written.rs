//! A spec as it was written, with the changes to make, before anything is checked.

use std::path::{Path, PathBuf};

use super::setting::Setting;
use super::tree::{TomlNode, TomlTable};
use super::{Purpose, names};
use crate::{Result, Source, Value};

pub(super) const PATHS_FROM: &str = "paths_from";
const FILE_LIMIT: u64 = 1 << 20;

/// The keys of an experiment, from a file, from text or one by one.
/// [`Lab::experiment`](crate::Lab::experiment) checks them.
///
/// ```
/// use tron_lab::{Lab, Spec};
///
/// let spec = Spec::parse("duel", "players = ['alphabeta']")?.set("opponents", ["ta1", "ta2"]);
/// assert!(Lab::new().experiment(spec.clone().set("alphabeta.depth", 4)).is_ok());
///
/// let error = Lab::new().experiment(spec.set("alphabeta.dept", 4)).unwrap_err();
/// assert!(error.to_string().contains("did you mean \"depth\"?"));
/// # Ok::<(), tron_lab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Spec {
    pub(crate) name: String,
    /// The folder that its paths are relative to.
    pub(crate) base: PathBuf,
    pub(crate) purpose: Purpose,
    pub(super) file: Option<PathBuf>,
    pub(super) table: TomlTable,
    pub(super) settings: Vec<Setting>,
}

impl Spec {
    /// The name of the one in a result folder.
    pub(crate) const FILE: &str = "spec.toml";

    /// A spec with no keys yet. Its paths are relative to the working directory.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            base: PathBuf::new(),
            purpose: Purpose::Run,
            file: None,
            table: TomlTable::default(),
            settings: Vec::new(),
        }
    }

    /// Reads a TOML file. Its paths are relative to its folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (table, folder) = (TomlTable::parse(&Source::open(path, FILE_LIMIT)?)?, path.parent().unwrap_or(path));
        // A result folder's own spec goes by the folder's name.
        let real = path.canonicalize().ok().filter(|_| path.ends_with(Self::FILE) && folder.join("run.json").exists());
        let name = names::experiment_name(
            &real.and_then(|real| Some(real.parent()?.with_added_extension("toml"))).unwrap_or(path.into()),
        );
        Ok(Self { table, base: folder.into(), file: Some(path.into()), ..Self::new(&name) }.rebased())
    }

    /// Follows `paths_from`.
    fn rebased(mut self) -> Self {
        if let Some(folder) = self.table.get(PATHS_FROM).and_then(TomlNode::as_text) {
            // Results that were handed on may have left that folder behind, and then paths start beside them.
            self.base = Some(self.base.join(folder)).filter(|base| base.is_dir()).unwrap_or(self.base);
            self.table.take(PATHS_FROM);
        }
        self
    }

    /// Reads TOML text. Its paths are relative to the working directory.
    pub fn parse(name: &str, toml: &str) -> Result<Self> {
        Ok(Self { table: TomlTable::parse(&Source::new(name, toml))?, ..Self::new(name) }.rebased())
    }

    /// Sets a key as `--set` does: `games`, `mine.depth`, `budget.time` or `sweep.mine.alpha`.
    #[must_use]
    pub fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.settings.push(Setting::new(key, TomlNode::new(&value.into(), None)));
        self
    }

    /// Its own file, and every file that one of its values names.
    pub(crate) fn named_files(&self) -> Vec<PathBuf> {
        let nodes =
            self.table.entries.iter().map(|(_, node)| node).chain(self.settings.iter().map(|setting| &setting.node));
        let named = nodes.flat_map(TomlNode::texts).filter_map(|text| crate::paths::locate(&self.base, &text));
        self.file.iter().cloned().chain(named).collect()
    }

    #[must_use]
    pub(crate) fn set_some(self, key: &str, value: Option<impl Into<Value>>) -> Self {
        value.into_iter().fold(self, |spec, value| spec.set(key, value))
    }

    #[must_use]
    pub(crate) fn with_purpose(self, purpose: Purpose) -> Self {
        Self { purpose, ..self }
    }

    /// Makes the changes of `--set`, each `KEY=VALUE`.
    pub(crate) fn set_from_text(mut self, settings: &[impl AsRef<str>]) -> Result<Self> {
        for text in settings {
            self.settings.push(Setting::parse(text.as_ref())?);
        }
        Ok(self)
    }

    /// Its keys with the changes made, for a file that is no experiment.
    pub(crate) fn to_table(&self) -> Result<TomlTable> {
        let mut table = self.table.clone();
        self.settings.iter().try_for_each(|setting| table.insert_at(&setting.path, setting.node.clone()))?;
        Ok(table)
    }
}
