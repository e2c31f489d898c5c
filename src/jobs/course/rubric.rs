//! What makes a spec a rubric, and what a grading takes from the files around it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::adjustments::{self, Adjustments};
use super::{breaches, secret};
use crate::engine::Registry;
use crate::run::Results;
use crate::run::grading::{Grading, Remarks};
use crate::spec::{Experiment, StopRule};
use crate::{Error, Result};

/// A rubric that is ready to grade a class into one folder.
pub struct Rubric {
    pub experiment: Experiment,
    /// The bots whose games are played again although they have not changed.
    pub again: Vec<String>,
    adjustments: Adjustments,
}

impl Rubric {
    /// With `fresh`, the games in `folder` will be discarded. `regraded` are students.
    pub fn open(
        experiment: &Experiment,
        folder: &Path,
        fresh: bool,
        regraded: &[String],
        registry: &Registry,
    ) -> Result<Self> {
        let mut experiment = checked(experiment)?;
        let known: Vec<_> = experiment.players.iter().filter(|bot| experiment.points[0].bots[*bot].outside).collect();
        if let Some(bot) = regraded.iter().find(|bot| !known.contains(bot)) {
            return Err(Error::unknown("submission", bot, known));
        }
        let (earlier, mut class) = (Results::peek(folder, registry).ok(), experiment.players.clone());
        let graded = earlier.as_ref().map(|earlier| &*earlier.plan).filter(|plan| plan.is_grading());
        if experiment.class.has_other_players {
            class.extend(graded.iter().flat_map(|plan| plan.listed_bots("players")).map(String::from));
            if fresh && class.iter().any(|bot| !experiment.players.contains(bot)) {
                return Err(Error::bad_input("--fresh would discard the games of the rest of the class too")
                    .remedy("play one student's games again with --regrade"));
            }
            class.extend(experiment.class.left_out.iter().cloned());
        }
        secret::protect(&mut experiment, folder, graded.filter(|_| !fresh).map(|plan| plan.seed))?;
        let adjustments = adjustments::read(&mut experiment, &class, folder)?;

        // Only a grading keeps the faults of its opponents out of the journal.
        let mut again = regraded.to_vec();
        if let Some(run) = earlier.as_ref().filter(|earlier| earlier.plan.grading.is_none()) {
            let faults = run.first_faults(run.plan.conditions().flat_map(|condition| run.plan.series(condition)));
            again.extend(experiment.opponents.iter().filter(|bot| faults.iter().any(|it| it.is_by(bot))).cloned());
        }
        Ok(Self { experiment, again, adjustments })
    }

    /// The whole class's results, with the remarks on the students that have `played`. Each of `warnings` goes to the
    /// student whose name it starts with.
    pub fn with_remarks(&self, played: Results, warnings: &BTreeSet<String>, is_final: bool) -> Result<Results> {
        let (experiment, mut remarks) = (&self.experiment, BTreeMap::new());
        for (bot, name) in experiment.players.iter().enumerate() {
            let files = played.files_of(played.plan.bot(0, bot));
            let breaches = breaches::find(&experiment.points[0].bots[name], &files, &experiment.class.forbidden);
            let adjustments = self.adjustments.get(name).cloned().unwrap_or_default();
            remarks.insert(name.clone(), Remarks { adjustments, breaches, warnings: Vec::new() });
        }
        let mut general = Vec::new();
        for warning in warnings {
            let starts_with =
                |name: &str, rest: &str| warning.strip_prefix(name).is_some_and(|it| it.starts_with(rest));
            match remarks.iter_mut().rfind(|(name, _)| starts_with(name, ": ") || starts_with(name, " ")) {
                Some((name, _)) if starts_with(name, " is set aside") => {}
                Some((_, own)) => own.warnings.push(warning.clone()),
                None => general.push(warning.clone()),
            }
        }
        played.amended(|plan| {
            let grading = plan.grading.get_or_insert_with(Grading::default);
            grading.remarks.extend(remarks);
            (grading.warnings, grading.is_final) = (general, is_final);
        })
    }
}

/// `experiment`, with the stopping rule of grading.
pub fn checked(experiment: &Experiment) -> Result<Experiment> {
    check_plain(experiment, "a rubric")?;
    if experiment.pairing.is_round_robin() {
        return Err(Error::bad_input("a rubric needs opponents, so that no grade depends on classmates")
            .remedy("add opponents = [\"random\"], or rank the class with `lab league`"));
    } else if experiment.expectations.is_empty() {
        return Err(Error::bad_input("the spec has nothing to grade")
            .remedy("add an [[expect]] with at_least and points, as in experiments/rubric.toml"));
    }
    if let Some((bot, why)) = experiment.class.unusable.iter().find(|(bot, _)| experiment.opponents.contains(bot)) {
        return Err(
            Error::bad_input(format!("the opponent {bot} cannot play: {why}")).remedy("mend it, or leave it out")
        );
    }
    let mut graded = Experiment { stop: Some(StopRule::Claims), ..experiment.clone() };
    // An opponent that was set aside would cost every student the points against it.
    graded.change_bots(|bot| bot.submitted &= !experiment.opponents.contains(&bot.name));
    graded.class.private.extend(adjustments::path(experiment));
    if graded.expectations.iter().all(|claim| claim.points.is_none()) {
        graded.expectations.iter_mut().for_each(|claim| claim.points = Some(1.0));
        graded.notes.push("no [[expect]] has points, so each bound is worth 1".into());
    }
    Ok(graded)
}

/// Refuses the tables that would treat students differently. `what` words the error.
pub fn check_plain(experiment: &Experiment, what: &str) -> Result<()> {
    let tables = [
        ("sweep", !experiment.swept.is_empty()),
        ("tune", experiment.tune.is_some()),
        ("stop", experiment.stop.is_some()),
    ];
    tables.into_iter().find(|(_, is_there)| *is_there).map_or(Ok(()), |(table, _)| {
        Err(Error::bad_input(format!("{what} cannot have a [{table}]")).remedy("remove it, or use `lab run`"))
    })
}
