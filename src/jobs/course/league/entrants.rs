//! Which bot plays for each student: today's submission if it works, and else the last one that did.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::League;
use super::history::KeptBot;
use crate::engine::Budget;
use crate::jobs::course::{bot_files, file_name};
use crate::outside::PrivatePaths;
use crate::report::analysis::Analysis;
use crate::spec::{BotSpec, Experiment, MapsEntry, Pairing};
use crate::{Digest, Error, ErrorKind, Params, Result, Rng, paths};

/// A changed submission is tried in so many pairs of games.
const TRIAL_PAIRS: u64 = 2;
/// The opponent in those. No student has this name, as it is a path.
const RIVAL: &str = "/rival";
/// The copy of a submission is at `bots/NAME/HASH`.
const COPY_DEPTH: usize = 3;

pub struct Entrants<'a> {
    experiment: &'a Experiment,
    /// Of the students whose bots the league keeps. Other players play as they are.
    pub playing: BTreeMap<String, KeptBot>,
    /// Copies of today's submissions that differ from those.
    changed: BTreeMap<String, KeptBot>,
    /// The students whose submissions of today do not play.
    pub refused: BTreeMap<String, Refusal>,
}

pub struct Refusal {
    /// For the public page, so it has nothing that the bot wrote.
    pub why: &'static str,
    pub warning: String,
}

fn is_kept(bot: &BotSpec) -> bool {
    bot.submitted && bot.params.get("path").is_some()
}

impl<'a> Entrants<'a> {
    /// Copies the submissions into the league's folder, so that none can change during the round.
    pub fn gather(experiment: &'a Experiment, league: &League) -> Result<Self> {
        let mut entrants =
            Self { experiment, playing: BTreeMap::new(), changed: BTreeMap::new(), refused: BTreeMap::new() };
        let private = experiment.class.private_paths([&league.folder]);
        for (name, bot) in experiment.points[0].bots.iter().filter(|(_, bot)| is_kept(bot)) {
            let earlier = league.history.bots.get(name);
            entrants.playing.extend(earlier.map(|earlier| (name.clone(), earlier.clone())));
            let unusable = experiment.class.unusable.get(name).map_or(Ok(()), |why| Err(Error::bad_input(why)));
            match unusable.and_then(|()| copy(bot, &private, &league.folder)) {
                Ok(path) if earlier.is_some_and(|earlier| earlier.path == path) => {}
                Ok(path) => drop(
                    entrants.changed.insert(name.clone(), KeptBot { path, since: league.next_round(), works: true }),
                ),
                Err(error) if error.kind == ErrorKind::BadInput => {
                    entrants.refuse(name, "cannot be read", &error.message)
                }
                Err(error) => return Err(error),
            }
        }
        Ok(entrants)
    }

    fn refuse(&mut self, name: &str, why: &'static str, reason: &str) {
        let warning = match self.playing.get(name) {
            Some(earlier) => format!("{name} plays on with the bot of round {}: {reason}", earlier.since),
            None => format!("{name} sits this round out: {reason}"),
        };
        self.refused.insert(name.into(), Refusal { why, warning });
    }

    /// A few games of each changed submission against the game's simplest bot, if any has changed.
    pub fn trial(&self, league: &League) -> Result<Option<Experiment>> {
        if self.changed.is_empty() {
            return Ok(None);
        }
        let mut trial = self.with_bots(&self.changed, league)?;
        trial.players.retain(|name| self.changed.contains_key(name));
        let kind = &trial.problem.catalog.bots[0];
        let (kind, params) = (kind.name.into(), Params::default().checked(&kind.params)?);
        let rival =
            BotSpec { name: RIVAL.into(), kind, params, budget: Budget::DEFAULT, outside: false, submitted: false };
        trial.points[0].bots.insert(RIVAL.into(), Arc::new(rival));
        let mut entry = MapsEntry { trials: TRIAL_PAIRS, ..trial.maps[0].clone() };
        entry.maps.keep_first();
        Ok(Some(Experiment { opponents: vec![RIVAL.into()], pairing: Pairing::Gauntlet, maps: vec![entry], ..trial }))
    }

    /// Lets the changed submissions play that have passed their [trial](Self::trial).
    pub fn admit(&mut self, trial: &Analysis) {
        for (name, bot) in std::mem::take(&mut self.changed) {
            let has_better = self.playing.get(&name).is_some_and(|earlier| earlier.works);
            let fails = trial.standings.iter().flatten().any(|it| it.subject.bot() == name && it.totals.mostly_fails());
            if fails && has_better {
                self.refuse(&name, "fails at most of its moves", "most of its answers are faults");
            } else if !fails && let Some(reason) = trial.plan.set_aside.get(&name) {
                self.refuse(&name, "cannot start", reason);
            } else {
                self.playing.insert(name, KeptBot { works: !fails, ..bot });
            }
        }
    }

    /// The round itself.
    pub fn round(&self, league: &League) -> Result<Experiment> {
        let round = self.with_bots(&self.playing, league)?;
        if round.players.len() < 2 {
            return Err(Error::bad_input("fewer than two bots can play, so there is no round")
                .remedy("wait for submissions, or list built-in bots among the players"));
        }
        Ok(round)
    }

    /// The experiment on the next round's starts, with `bots` in the place of all that the league keeps.
    fn with_bots(&self, bots: &BTreeMap<String, KeptBot>, league: &League) -> Result<Experiment> {
        let folder = std::path::absolute(&league.folder).map_err(|cause| Error::io("read", &league.folder, &cause))?;
        let mut experiment = Experiment { expectations: Vec::new(), ..self.experiment.clone() };
        experiment.seed =
            Rng::new(Digest::of("round").and_number(experiment.seed), league.next_round().into()).next_u64() >> 1;
        experiment.players.retain(|name| bots.contains_key(name) || !is_kept(&self.experiment.points[0].bots[name]));
        experiment.change_bots(|bot| {
            bots.get(&bot.name)
                .inspect(|kept| bot.params.set("path", paths::spell(folder.join(&kept.path).as_os_str())));
        });
        experiment.class.unusable.clear();
        let copy = |kept: &KeptBot| {
            paths::join_spelt(&folder, &kept.path.split('/').take(COPY_DEPTH).collect::<Vec<_>>().join("/"))
        };
        experiment.class.submissions.extend(bots.values().map(copy));
        experiment.class.private.push(folder);
        Ok(experiment)
    }
}

/// Returns the path of the copy from `folder`, which is the same for the same files.
fn copy(bot: &BotSpec, private: &PrivatePaths, folder: &Path) -> Result<String> {
    let path = bot.params.path("path")?;
    let files = bot_files::read(&path, private)?;
    let hash = files
        .iter()
        .fold(Digest::of(""), |hash, file| hash.and(file.path.as_os_str().as_encoded_bytes()).and(&file.bytes));
    let copy = format!("bots/{}/{hash:.16}", file_name(&bot.name));
    files.iter().try_for_each(|file| file.write_below(&folder.join(&copy)))?;
    Ok(bot_files::inner_path(&path, private).iter().fold(copy, |copy, part| format!("{copy}/{}", paths::spell(part))))
}
