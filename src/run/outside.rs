//! Ties outside bots to the journal: which stored games are theirs, and what is known about those games.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::journal::Note;
use super::{Answer, Condition, Journal, PlannedBot, Prepared, Results, Series};
use crate::outside::{self, Bridge, FaultEntry, HashSeeds};
use crate::{Digest, ErrorKind, Result};

/// One state of an outside bot's files. It cannot be a hash of them, since they become known only as the bot plays.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BotVersion {
    /// Stands for the bot's name and table.
    pub bot: Digest,
    pub id: Digest,
    /// Whether its trials come in [groups](super::hash_groups).
    pub grouped: bool,
}

impl Prepared {
    /// Finds the games in `journal` that each outside bot would play the same today. For a bot that has
    /// changed, it returns a sentence that says how.
    ///
    /// Without `grouped`, all trials share one hash seed, which is cheaper but allows no interval.
    pub fn resume(&mut self, journal: &Journal, grouped: bool) -> Result<BTreeSet<String>> {
        let mut news = BTreeSet::new();
        for (bot, program) in Arc::make_mut(&mut self.plan).configured.iter_mut().zip(&self.programs) {
            let Some(program) = program else { continue };
            let (id, change) = program.files.resume(&journal.file_records(program.id))?;
            let grouped = grouped && program.hash_seeds == HashSeeds::PerGroup;
            bot.version = Some(BotVersion { bot: program.id, id, grouped });
            news.extend(change.map(|change| format!("the games of {} are played again, as {change}", bot.spec.name)));
        }
        if grouped
            && self.programs.iter().any(Option::is_some)
            && journal.plan().is_ok_and(|plan| plan.has_unversioned_bots())
        {
            news.insert(
                "the games of outside bots are played again, as an older lab did not note which files they used".into(),
            );
        }
        Ok(news)
    }

    /// Gives `bot` a new version, so that its games are played again. Call it before [`Self::resume`].
    pub fn renew(&self, bot: &str) -> Result<()> {
        let mut programs = self.programs.iter().flatten().filter(|program| program.name == bot);
        programs.try_for_each(|program| program.files.resume(&[]).map(drop))
    }

    /// Stores the files that the bots of `condition` have used, or fails if one of those has changed.
    pub(super) fn save_files(&self, condition: Condition, journal: &Journal) -> Result<()> {
        let mut programs = self.plan.sides(condition).into_iter().filter_map(|side| self.programs.get(side)?.as_ref());
        programs.try_for_each(|program| program.files.save(false, |record| journal.add_note(&Note::Files(record))))
    }
}

/// Ends the outside bots, and stores what is then known of them. Returns the names of those that used too much CPU time.
pub fn finish_bots(bridge: &Bridge, journal: &Journal) -> Result<Vec<String>> {
    let mut names = BTreeSet::new();
    let overworked = bridge.finish();
    names.extend(overworked.iter().map(|(program, _)| program.name.clone()));
    for (program, text) in overworked.into_iter().chain(bridge.take_starved()) {
        match program.files.version() {
            Some(version) => journal.add_note(&Note::Warning { version, text })?,
            None => bridge.warn(text),
        }
    }
    for program in bridge.programs() {
        match program.files.save(true, |record| journal.add_note(&Note::Files(record))) {
            Err(error) if error.kind != ErrorKind::Interrupted => return Err(error),
            _ => program.files.warning().into_iter().for_each(|warning| bridge.warn(warning)),
        }
    }
    Ok(names.into_iter().collect())
}

impl Results {
    /// The first faults of each outside bot in the games that count. Those of a confirmation have no game's number.
    pub fn fault_log(&self) -> String {
        let confirming = self.confirmations.iter().flat_map(|chosen| [chosen.best, chosen.baseline]);
        let confirming = confirming.flat_map(|condition| self.plan.series(condition)).map(|series| (series, None));
        let all = self.numbered_series().map(|(series, first)| (series, Some(first))).chain(confirming);
        outside::log_text(&self.numbered_faults(all.take_while(|_| self.journal.has_faults())))
    }

    /// The same, of these series alone.
    pub fn first_faults(&self, series: impl Iterator<Item = Series>) -> Vec<FaultEntry> {
        self.numbered_faults(series.map(|series| (series, None)))
    }

    /// Each series comes with the number of its first game.
    fn numbered_faults(&self, series: impl Iterator<Item = (Series, Option<u64>)>) -> Vec<FaultEntry> {
        let mut log = Vec::new();
        for (series, first) in series {
            for (trial, mut entry) in self.journal.faults(self.plan.series_key(series)) {
                if self.counted(series).contains(&trial) {
                    entry.game = first.and_then(|first| self.game_with(&entry, (series, first), trial));
                    entry.add_to(&mut log);
                }
            }
        }
        log
    }

    /// The number of the game of `trial` in which this fault came.
    fn game_with(&self, entry: &FaultEntry, series: (Series, u64), trial: u32) -> Option<u64> {
        let mut found = None;
        let visit = |game, bot: usize, answer: Answer| {
            let is_there = entry.place == Some((answer.seat.number(), answer.ply));
            if is_there && answer.fault.is_some() && entry.is_by(&self.plan.bots[bot]) {
                found.get_or_insert(game);
            }
            Ok(())
        };
        self.answers_in(series, trial..trial + 1, visit).ok().and(found)
    }

    /// About how the outside bots played these games: at most one for each name.
    pub fn bot_warnings(&self) -> Vec<String> {
        let warning = |bot: &PlannedBot| Some((bot.spec.name.clone(), self.journal.warning_of(bot.version?)?));
        self.plan.configured.iter().filter_map(warning).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// The models and sources that shaped a bot's play, with their hashes.
    pub fn files_of(&self, bot: &PlannedBot) -> Vec<(String, Digest)> {
        bot.version.map_or_else(|| bot.files.clone(), |version| outside::own_files(&self.journal.files_of(version)))
    }

    /// Whether the outside bots' files are still as they were in these games.
    pub fn is_current(&self) -> bool {
        let mut versions = self.plan.configured.iter().filter_map(|bot| bot.version);
        versions.all(|version| outside::is_current(&self.journal.files_of(version)))
    }
}
