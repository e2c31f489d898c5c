//! A league: rounds on new starts, each an ordinary run in a folder of its own.

mod aliases;
mod entrants;
mod history;
mod leaderboard;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use self::aliases::Aliases;
pub use self::entrants::{Entrants, Troubles};
use self::history::{History, Round};
use super::rubric;
use crate::report::Document;
use crate::report::analysis::Analysis;
use crate::spec::Experiment;
use crate::{Error, Result, files};

pub const PAGE: &str = "leaderboard.html";

/// A league's folder, which stays locked until this is dropped.
pub struct League {
    folder: PathBuf,
    history: History,
    aliases: Option<Aliases>,
    _lock: File,
}

impl League {
    /// Once a league has had `aliases`, it keeps them.
    pub fn open(experiment: &Experiment, folder: &Path, aliases: bool) -> Result<Self> {
        rubric::check_plain(experiment, "a league")?;
        if !experiment.pairing.is_round_robin() {
            return Err(Error::bad_input("in a league the players meet each other").remedy(
                "choose a game for two, and list any built-in bots among the players instead of in opponents",
            ));
        }
        let path = folder.join(".lock");
        let lock = fs::create_dir_all(folder).and_then(|()| File::create(&path));
        let lock = lock.map_err(|cause| Error::io("write", &path, &cause))?;
        if !crate::os::files::try_lock(&lock) {
            return Err(
                Error::failed(format!("a round is being played in {}", folder.display())).remedy("wait for it to end")
            );
        }
        let history = History::read(folder)?;
        let aliases = Aliases::read(folder)?.or_else(|| (aliases || history.has_aliases).then(Aliases::default));
        Ok(Self { folder: folder.into(), history, aliases, _lock: lock })
    }

    /// From 1.
    fn next_round(&self) -> u32 {
        self.history.rounds.len() as u32 + 1
    }

    pub fn next_folder(&self) -> PathBuf {
        self.folder.join(format!("round-{:03}", self.next_round()))
    }

    /// Writes the outputs, and returns the leaderboard under the real names. The history is stored last, so that after
    /// a kill the same round is finished again.
    pub fn add_round(&mut self, analysis: &Analysis, entrants: Entrants) -> Result<Document> {
        let (plan, history) = (&analysis.plan, &mut self.history);
        history.rounds.push(Round::of(analysis, &entrants.playing));
        history.bots.extend(entrants.playing);
        history.has_aliases = self.aliases.is_some();
        if let Some(aliases) = &mut self.aliases {
            let students = (0..plan.bots.len()).filter(|&bot| plan.bot(0, bot).spec.outside);
            aliases.complete(students.map(|bot| &*plan.bots[bot]), &self.folder)?;
        }
        let title = plan.title.as_deref().unwrap_or("League");
        let public = |bot: &str| self.aliases.as_ref().map_or(bot, |aliases| aliases.of(bot)).to_owned();
        files::write_whole(&self.folder.join(PAGE), leaderboard::page(history, title, &public)?)?;
        history.write(&self.folder)?;
        Ok(leaderboard::document(history, title, &str::to_owned))
    }
}
