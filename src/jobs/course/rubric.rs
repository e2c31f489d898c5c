//! What makes a spec a rubric.

use crate::spec::{Experiment, StopRule};
use crate::{Error, Result};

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
    let mut graded = Experiment { stop: Some(StopRule::Claims), ..experiment.clone() };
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
