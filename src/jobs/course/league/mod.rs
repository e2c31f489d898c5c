//! A league: rounds on new starts, each an ordinary run in a folder of its own.

mod aliases;
mod entrants;
mod history;
mod leaderboard;

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use self::aliases::Aliases;
pub use self::entrants::Entrants;
use self::history::{History, Round};
use super::rubric;
use crate::report::analysis::Analysis;
use crate::report::{Document, csv};
use crate::spec::Experiment;
use crate::{Error, EventSink, Outputs, Result};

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
        let lock = history::KIND.lock_folder(folder)?;
        let history = History::read(folder)?;
        let aliases = Aliases::read(folder)?.or_else(|| (aliases || history.has_aliases).then(Aliases::default));
        Ok(Self { folder: folder.into(), history, aliases, _lock: lock })
    }

    /// A warning for each row of `aliases.csv` whose bot neither is in `experiment` nor ever was in a round.
    pub fn unmatched_aliases(&self, experiment: &Experiment) -> Vec<String> {
        let rounds = self.history.rounds.iter();
        let earlier = rounds.flat_map(|round| round.places.iter().map(|place| &place.bot).chain(round.refused.keys()));
        let known: BTreeSet<&String> = experiment.players.iter().chain(earlier).collect();
        let unmatched = self.aliases.iter().flat_map(Aliases::bots).filter(|bot| !known.contains(bot));
        let warning =
            |bot: &String| format!("a row of aliases.csv is of no use: {}", Error::unknown("bot", bot, &known).message);
        unmatched.map(warning).collect()
    }

    /// From 1.
    fn next_round(&self) -> u32 {
        self.history.rounds.len() as u32 + 1
    }

    pub fn next_folder(&self) -> PathBuf {
        self.folder.join(history::round_folder(self.next_round()))
    }

    /// Writes the outputs, and returns the leaderboard under the real names. The history is stored last, so that after
    /// a kill the same round is finished again.
    pub fn add_round(&mut self, analysis: &Analysis, entrants: Entrants, events: &EventSink<'_>) -> Result<Document> {
        if !entrants.refused.is_empty() {
            let rows = entrants.refused.iter().map(|(bot, refusal)| [bot, &refusal.warning].map(|it| csv::defuse(it)));
            let text = csv::in_memory(std::iter::once(["bot".into(), "reason".into()]).chain(rows));
            Outputs::new(&self.next_folder(), events).write("refused.csv", text)?;
        }
        let (plan, history, outputs) = (&analysis.plan, &mut self.history, Outputs::new(&self.folder, events));
        if history.rounds.is_empty() {
            // After a kill, a table without a history would look like a league that has lost it.
            history.save(&outputs)?;
        }
        history.rounds.push(Round::of(analysis, &entrants));
        history.bots.extend(entrants.playing);
        history.has_aliases = self.aliases.is_some();
        if let Some(aliases) = &mut self.aliases {
            let students = (0..plan.bots.len()).filter(|&bot| plan.bot(0, bot).spec.outside);
            let refused = entrants.refused.keys().map(String::as_str);
            aliases.complete(students.map(|bot| &*plan.bots[bot]).chain(refused), &outputs)?;
        }
        let title = plan.title.as_deref().unwrap_or("League");
        let public = |bot: &str| self.aliases.as_ref().map_or(bot, |aliases| aliases.of(bot)).to_owned();
        outputs.write(PAGE, leaderboard::page(history, title, &public)?)?;
        history.write_table(&outputs)?;
        history.save(&outputs)?;
        Ok(leaderboard::document(history, title, &str::to_owned))
    }
}
