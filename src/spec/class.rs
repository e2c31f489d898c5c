//! A spec that is read for a class: students hand in what they like, and each must get a result.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::experiment::{BotSpec, Experiment, Maps};
use super::roster::BotTables;
use crate::outside::{self, PrivatePaths};
use crate::{Params, Value, paths};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Run,
    /// Outside bots get a sandbox, and no player that is one can stop the others.
    Class,
    /// The same, but there need be no submission yet.
    Autograder,
}

/// What an experiment knows of the people behind its bots.
#[derive(Clone, Debug, Default)]
pub struct Class {
    pub purpose: Purpose,
    /// Submissions that hold no bot, each with the reason.
    pub unusable: BTreeMap<String, String>,
    /// The bots that play in the spec as written, but not after `--set`.
    pub left_out: BTreeSet<String>,
    /// Whether `--set` has chosen the players, so that a grading leaves the rest of the class as it is.
    pub has_other_players: bool,
    /// The names that no submission may use.
    pub forbidden: Vec<String>,
    /// What is kept from every sandbox but its owner's: the spec, withheld maps and Python bots.
    pub private: Vec<PathBuf>,
    /// Likewise, what students have handed in. A bot has the whole of the folder that it lies in.
    pub submissions: Vec<PathBuf>,
    /// Likewise, the files and folders of the bots that are programs.
    pub programs: Vec<PathBuf>,
}

impl Class {
    /// Keeps the files of the bots in `tables` from each other.
    pub(super) fn add_bots(&mut self, tables: &BotTables, base: &Path) {
        tables.tables.values().for_each(|table| self.add_bot(&table.to_params(base)));
        self.submissions.extend(tables.handed_in.iter().filter_map(|path| paths::locate(base, path)));
    }

    pub(super) fn add_bot(&mut self, params: &Params) {
        let file = params.get("path").and_then(Value::as_text).and_then(|path| paths::locate(&params.base, path));
        self.private.extend(file.into_iter().flat_map(with_folder));
        self.programs.extend(outside::named_paths(params));
    }

    /// What is kept from the sandboxes, with `more`.
    pub(crate) fn private_paths<'a>(&'a self, more: impl IntoIterator<Item = &'a PathBuf>) -> PrivatePaths {
        PrivatePaths::new(self.private.iter().chain(more)).with_owned(&self.submissions, &self.programs)
    }
}

fn with_folder(path: PathBuf) -> impl Iterator<Item = PathBuf> {
    path.parent().filter(|_| path.is_file()).map(Path::to_owned).into_iter().chain([path])
}

impl BotSpec {
    /// Whether this Python bot's folder holds a file called `name`, in any capitals, and with or without `.txt`.
    pub(super) fn has_file(&self, name: &str) -> bool {
        let plain = |name: &str| name.to_lowercase().trim_end_matches(".txt").to_owned();
        let path = self.params.get("path").and_then(|_| self.params.path("path").ok());
        let folder = path.and_then(|path| with_folder(path).next());
        let mut files = folder.into_iter().flat_map(|folder| folder.join(".").read_dir()).flatten().flatten();
        files.any(|file| plain(&file.file_name().to_string_lossy()) == plain(name))
    }
}

impl Experiment {
    /// Each file of a withheld map, and its folder, where its seed may be written down.
    pub(super) fn withheld_paths(&self) -> Vec<PathBuf> {
        let listed = self.maps.iter().filter(|entry| entry.withheld).filter_map(|entry| match &entry.maps {
            Maps::Listed(maps) => Some(maps),
            _ => None,
        });
        listed.flatten().filter_map(|map| map.file.clone()).flat_map(with_folder).collect()
    }

    /// About what could give a submission more than it should have.
    pub(super) fn class_warning(&self) -> Option<String> {
        let is_open = |bot: &BotSpec| ["sandbox", "wrapper"].iter().all(|key| bot.params.get(key).is_none());
        self.points[0].bots.values().any(|bot| bot.submitted && is_open(bot)).then(|| {
            "the submissions have no sandbox, so each can read, change and send whatever you can: set sandbox = true, \
             or sandbox = false if you trust them"
                .into()
        })
    }

    pub(crate) fn has_players_from_git(&self) -> bool {
        self.points
            .iter()
            .any(|point| self.players.iter().any(|bot| point.bots[bot].params.get(outside::REVISION).is_some()))
    }

    /// Calls `change` for each bot at each point.
    pub(crate) fn change_bots(&mut self, mut change: impl FnMut(&mut BotSpec)) {
        let bots = self.points.iter_mut().flat_map(|point| point.bots.values_mut());
        bots.for_each(|bot| change(std::sync::Arc::make_mut(bot)));
    }
}
