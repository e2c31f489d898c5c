//! What the plan of a grading keeps beside its games, and takes over from the last grading in its folder: the seed,
//! the numbers of the games, and the classmates who are not graded this time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::{Journal, Plan, Results};
use crate::spec::{Experiment, Matchup};
use crate::{Error, Result};

/// The names of the fields are part of the journal's format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Grading {
    /// Whether no later call will play the games that are missing, so that those so far decide.
    pub is_final: bool,
    pub remarks: BTreeMap<String, Remarks>,
    /// Those that are about no single student.
    pub warnings: Vec<String>,
    /// The numbers that earlier gradings have set aside for the games of each series, by its key.
    pub(super) numbers: BTreeMap<String, Range<u64>>,
}

/// What there is to say of a student beside the games.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Remarks {
    /// Points that the staff add, each with the reason.
    pub adjustments: Vec<(f64, String)>,
    /// Uses of what the rubric forbids, such as `bots.py:3 threading`.
    pub breaches: Vec<String>,
    pub warnings: Vec<String>,
}

/// The `new` plan of `experiment`, as the grading that follows whatever `journal` holds.
pub fn following(new: &Plan, journal: &Arc<Journal>, experiment: &Experiment) -> Result<Plan> {
    let Some(earlier) = journal.plan().ok().filter(Plan::is_grading).map(Arc::new) else {
        return Ok(Plan { grading: Some(Grading::default()), ..new.clone() });
    };
    if earlier.seed != new.seed {
        return Err(Error::bad_input("the class in this folder was graded with another seed, and so on other games")
            .remedy(format!(
                "add --set seed={} (withheld maps need one of 10 digits), or grade everyone anew with --fresh",
                earlier.seed
            )));
    }
    let mut grading = earlier.grading.clone().unwrap_or_default();
    let results = Results::new(experiment.problem.clone(), earlier.clone(), journal.clone())?;
    let used = results.number_ranges().filter(|(_, numbers)| !numbers.is_empty());
    grading.numbers.extend(used.map(|(series, numbers)| (hex::encode(earlier.series_key(series).0), numbers)));

    let (graded, mut class) = (new.listed_bots("players"), earlier.listed_bots("players"));
    class.retain(|name| experiment.class.has_other_players || graded.contains(name));
    grading.remarks.retain(|name, _| class.contains(&&**name));
    let plan = if class.iter().all(|name| graded.contains(name)) { new.clone() } else { joined(new, &earlier)? };
    Ok(Plan { grading: Some(grading), ..plan })
}

/// `new` with the other players of `earlier`, as they were then.
fn joined(new: &Plan, earlier: &Plan) -> Result<Plan> {
    if let Some(((what, _), _)) = terms(new).into_iter().zip(terms(earlier)).find(|(now, then)| now != then) {
        return Err(Error::bad_input(format!("the rest of the class in this folder was graded with other {what}"))
            .remedy("grade the whole class, or these players into another folder with --out"));
    }
    let (graded, opponents) = (new.listed_bots("players"), new.listed_bots("opponents"));
    let players: IndexSet<&str> = earlier.listed_bots("players").into_iter().chain(graded.clone()).collect();
    let bots: IndexSet<&str> = players.iter().copied().chain(opponents).collect();
    let mut plan = Plan { bots: bots.into_iter().map(String::from).collect(), ..new.clone() };
    plan.spec["players"] = players.iter().copied().collect();
    plan.points[0].configured = (0..plan.bots.len()).collect();
    (plan.configured, plan.matchups, plan.excused) = Default::default();
    for (bot, name) in plan.bots.iter().enumerate() {
        let source = if bot < players.len() && !graded.contains(&&**name) { earlier } else { new };
        let renumbered = |old: usize| plan.bots.iter().position(|name| *name == source.bots[old]);
        let old = source.bots.iter().position(|known| known == name).expect("it is from one of the two");
        plan.configured.push(source.bot(0, old).clone());
        plan.spec["bots"][name] = source.spec["bots"][name].clone();
        plan.set_aside.extend(source.set_aside.get(name).map(|reason| (name.clone(), reason.clone())));
        plan.excused.extend(source.excused.iter().filter(|(of, _)| *of == old).map(|(_, entry)| (bot, *entry)));
        let own = source.matchups.iter().filter(|matchup| matchup.bot == old);
        plan.matchups.extend(own.map(|matchup| Matchup { bot, opponent: matchup.opponent.and_then(renumbered) }));
    }
    let mut others = earlier.expectations.clone();
    others.iter_mut().for_each(|claim| claim.bots.retain(|bot| !graded.contains(&&**bot)));
    plan.expectations.extend(others.into_iter().filter(|claim| !claim.bots.is_empty()));
    Ok(plan)
}

/// What all the students of one gradebook share.
fn terms(plan: &Plan) -> [(&'static str, serde_json::Value); 4] {
    use serde_json::json;
    let opponents = plan.listed_bots("opponents");
    let bots = plan.configured.iter().filter(|bot| opponents.contains(&&*bot.spec.name));
    let bots: BTreeMap<_, _> = bots.map(|bot| (&bot.spec.name, (bot.key, bot.version.map(|it| it.id)))).collect();
    let maps = plan.entries.iter().map(|entry| {
        (&entry.label, entry.trials_per_map, entry.withheld, entry.maps.iter().map(|map| map.key).collect::<Vec<_>>())
    });
    [
        ("claims", json!([plan.spec["expect"], plan.spec["forbid"], plan.confidence])),
        ("opponents", json!(bots)),
        ("maps or another number of games", json!(maps.collect::<Vec<_>>())),
        ("rules", json!([plan.points[0].key, plan.move_timeout])),
    ]
}
