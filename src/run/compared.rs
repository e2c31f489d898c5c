//! Several runs as one sweep over the key `run`, so that they are analysed, tabled and charted as any sweep is.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value as Json;

use super::{Condition, Journal, Plan, PlannedBot, PlannedEntry, PlannedPoint, Results, Series};
use crate::spec::Matchup;
use crate::{Error, Result, Value};

pub const RUN: &str = "run";
/// Keys of a resolved spec that change no game, or only say what other keys do.
const IDLE_KEYS: [&str; 10] =
    ["charts", "title", "commits", "expect", "confirm", "tuning", "tuned", "untuned", "baseline", "confidence"];

#[derive(Clone, Debug, Default)]
pub struct Compared {
    /// The trials that count in the run that a series comes from.
    pub(super) counted: HashMap<Series, Range<u32>>,
    /// For each point, the same setting in the first run.
    pub(super) baselines: Vec<Option<usize>>,
    /// For each later run, its name and the ways in which it differs from the first.
    pub differences: Vec<(String, Vec<String>)>,
    /// What some runs have and others lack.
    pub left_out: BTreeSet<String>,
    pub any_stopped: bool,
}

/// The games of `runs`, each after its name, in the matchups that they all have.
pub fn side_by_side(runs: &[(String, &Results)], charts: Option<&Value>) -> Result<Results> {
    let (plans, first) = (runs.iter().map(|(_, results)| &*results.plan).collect::<Vec<_>>(), runs[0].1);
    if let Some((name, other)) = runs.iter().find(|(_, other)| other.plan.game != first.plan.game) {
        return Err(unrelated(format!(
            "{} is a run of {}, and {name} of {}",
            runs[0].0, first.plan.game, other.plan.game
        )));
    }
    let mut compared = Compared::default();
    let (mut plan, matchups) = common_matchups(&plans, &mut compared.left_out)?;
    let labels = common(&plans, |plan| plan.entries.iter().map(|entry| entry.label.clone()).collect());
    let keys = common(&plans, |plan| swept(plan).to_vec());
    let (mut lists, mut sources) = (IndexMap::new(), Vec::new());
    for (run, ((name, _), own)) in runs.iter().zip(&plans).enumerate() {
        let unshared = own.entries.iter().filter(|entry| !labels.is_empty() && !labels.contains(&entry.label));
        compared.left_out.extend(unshared.map(|entry| entry.label.clone()));
        let unshared = swept(own).iter().filter(|key| !keys.contains(key));
        compared.left_out.extend(unshared.map(|key| format!("the sweep of {key} beyond its baseline")));
        for (point, values) in points(own, &keys) {
            let (entries, places) = entries(own, point, &labels);
            let starts: Vec<_> = places
                .iter()
                .flatten()
                .map(|&(entry, map)| (own.entries_at(point)[entry].maps[map].key, own.starts(entry).name()))
                .collect();
            let list = lists.entry(format!("{:?}", (own.seed, own.opening_plies, starts)));
            let maps = list.index();
            list.or_insert(entries);

            let theirs = &own.points[point];
            let bots = plan.bots.iter().zip(&matchups[run].bots).map(|(name, &bot)| {
                let mut bot: PlannedBot = own.bot(point, bot).clone();
                bot.spec.name.clone_from(name);
                bot
            });
            let bots: Vec<_> = bots.collect();
            let configured = (plan.configured.len()..).take(bots.len()).collect();
            plan.configured.extend(bots);
            plan.rules.push(own.rules[theirs.rules].clone());
            plan.baseline = if run == 0 && point == usual_point(own) { plan.points.len() } else { plan.baseline };
            // Bots that play against a clock have other games under the same keys.
            let (key, values) = (theirs.key.and(name), [vec![name.clone().into()], values].concat());
            plan.points.push(PlannedPoint { values, rules: plan.rules.len() - 1, maps, configured, key });
            sources.push((run, point, places));
        }
    }
    let of_first = |point: &PlannedPoint| {
        plan.points
            .iter()
            .position(|other| other.values[0] == plan.points[0].values[0] && other.values[1..] == point.values[1..])
    };
    compared.baselines = plan.points.iter().map(of_first).collect();
    for (run, (name, _)) in runs.iter().enumerate() {
        if sources.iter().zip(&compared.baselines).all(|(source, baseline)| source.0 != run || baseline.is_none()) {
            return Err(unrelated(format!("{name} has none of the swept values of {}", runs[0].0)));
        }
    }
    plan.swept = [vec![RUN.into()], keys].concat();
    plan.other_entries = lists.into_values().collect();
    plan.entries = plan.other_entries.remove(0);

    let (journal, mut renamed) = (Journal::scratch()?, vec![HashMap::new(); runs.len()]);
    for ours in plan.conditions().flat_map(|condition| plan.series(condition)) {
        let (run, point, places) = &sources[ours.condition.point];
        let ((entry, map), results) = (places[ours.entry][ours.map], runs[*run].1);
        let theirs =
            Series { condition: Condition::new(*point, matchups[*run].matchups[ours.condition.matchup]), entry, map };
        compared.counted.insert(ours, results.counted(theirs));
        compared.any_stopped |= results.stopped(theirs.condition).is_some();
        renamed[*run].insert(results.plan.series_key(theirs), plan.series_key(ours));
    }
    runs.iter().zip(&renamed).try_for_each(|((_, results), renamed)| journal.absorb(&results.journal, renamed))?;

    compared.differences = runs[1..]
        .iter()
        .zip(&matchups[1..])
        .map(|((name, own), shared)| (name.clone(), differences([first, own], [&matchups[0].bots, &shared.bots])))
        .collect();
    plan.name = "comparison".into();
    plan.title = Some(format!("Comparison of {}", runs.iter().map(|(name, _)| &**name).collect::<Vec<_>>().join(", ")));
    plan.spec = serde_json::json!({ "charts": charts, "commits": plans.iter().flat_map(|plan| plan.commits()).collect::<Vec<_>>() });
    plan.compared = Some(compared);
    Results::new(first.problem.clone(), Arc::new(plan), Arc::new(journal))
}

/// A tuning stands for its tuned bot, and so is no sweep.
fn swept(plan: &Plan) -> &[String] {
    if plan.search.is_some() { &[] } else { &plan.swept }
}

fn usual_point(plan: &Plan) -> usize {
    if plan.search.is_some() { plan.points.len() - 1 } else { plan.baseline }
}

fn unrelated(why: String) -> Error {
    Error::bad_input(format!("these runs have nothing in common: {why}"))
        .remedy("compare runs of one game against the same opponents")
}

/// What every plan has, in the order of the first.
fn common<T: PartialEq>(plans: &[&Plan], of: impl Fn(&Plan) -> Vec<T>) -> Vec<T> {
    let mut all = of(plans[0]);
    plans[1..].iter().map(|plan| of(plan)).for_each(|own| all.retain(|item| own.contains(item)));
    all
}

/// The numbers that one run has for the bots and the matchups of the comparison.
struct Numbers {
    bots: Vec<usize>,
    matchups: Vec<usize>,
}

/// A plan with those alone, and no points yet. Bots go by their names, except where each run has a single player.
fn common_matchups(plans: &[&Plan], left_out: &mut BTreeSet<String>) -> Result<(Plan, Vec<Numbers>)> {
    let player = |plan: &Plan| {
        Some(plan.matchups.first()?.bot)
            .filter(|&bot| !plan.round_robin && plan.matchups.iter().all(|it| it.bot == bot))
    };
    let players: Option<BTreeSet<&str>> = plans.iter().map(|plan| Some(&*plan.bots[player(plan)?])).collect();
    let is_renamed = players.is_some_and(|names| names.len() > 1);
    let named = |plan: &Plan| -> Vec<(String, Option<String>)> {
        let name =
            |bot: usize| if is_renamed { format!("the {}", plan.trial.words.bot) } else { plan.bots[bot].clone() };
        plan.matchups.iter().map(|it| (name(it.bot), it.opponent.map(|other| plan.bots[other].clone()))).collect()
    };
    let (shared, of_first) = (common(plans, named), named(plans[0]));
    let is_turned = |own: (String, Option<String>)| {
        !of_first.contains(&own) && own.1.is_some_and(|other| of_first.contains(&(other, Some(own.0))))
    };
    if plans.iter().any(|plan| plan.round_robin && named(plan).into_iter().any(is_turned)) {
        let error = Error::bad_input(
            "these runs list their players in different orders, so each has its results from another side",
        );
        return Err(error.remedy("run them with the players in one order"));
    }
    if shared.is_empty() {
        return Err(unrelated("no bot meets the same opponent in all of them".into()));
    }
    let unshared = plans.iter().flat_map(|plan| named(plan)).filter(|own| !shared.contains(own));
    left_out.extend(unshared.map(|(bot, other)| other.map_or(bot.clone(), |other| format!("{bot} against {other}"))));

    let bots: IndexSet<&String> =
        shared.iter().map(|(bot, _)| bot).chain(shared.iter().filter_map(|(_, other)| other.as_ref())).collect();
    let number = |name: &String| bots.get_index_of(name).expect("it is among them");
    let numbers = |plan: &&Plan| {
        let (own, bot) = (named(plan), |name: &&String| plan.bots.iter().position(|own| own == *name).or(player(plan)));
        let matchups = shared.iter().filter_map(|wanted| own.iter().position(|it| it == wanted)).collect();
        Numbers { bots: bots.iter().filter_map(bot).collect(), matchups }
    };
    let matchups = shared.iter().map(|(bot, other)| Matchup { bot: number(bot), opponent: other.as_ref().map(number) });
    let mut plan = Plan {
        bots: bots.iter().map(|&name| name.clone()).collect(),
        matchups: matchups.collect(),
        ..plans[0].clone()
    };
    (plan.points, plan.rules, plan.configured, plan.expectations, plan.excused, plan.set_aside) = Default::default();
    (plan.stop, plan.grading, plan.search, plan.repeat, plan.spec_file) = Default::default();
    (plan.baseline, plan.confirm, plan.pools_opponents) = (0, false, true);
    Ok((plan, plans.iter().map(numbers).collect()))
}

/// The points at which every swept key but `keys` has its baseline's value, each with its values for `keys`.
fn points(plan: &Plan, keys: &[String]) -> Vec<(usize, Vec<Value>)> {
    let value = |point: usize, key: &String| {
        plan.swept.iter().position(|own| own == key).map(|at| plan.points[point].values[at].clone())
    };
    let is_usual = |&point: &usize| {
        plan.swept.iter().all(|key| keys.contains(key) || value(point, key) == value(usual_point(plan), key))
    };
    (0..plan.points.len())
        .filter(is_usual)
        .map(|point| (point, keys.iter().filter_map(|key| value(point, key)).collect()))
        .collect()
}

/// The entries with these `labels`, or without any one entry of all its maps; and where each map is in `plan`.
fn entries(plan: &Plan, point: usize, labels: &[String]) -> (Vec<PlannedEntry>, Vec<Vec<(usize, usize)>>) {
    let own = plan.entries_at(point);
    let places = |entry: usize| (0..own[entry].maps.len()).map(move |map| (entry, map));
    if labels.is_empty() {
        let (label, maps) = (format!("its {}s", plan.trial.words.map), own.iter().flat_map(|entry| entry.maps.clone()));
        return (
            vec![PlannedEntry { label, maps: maps.collect(), ..own[0].clone() }],
            vec![(0..own.len()).flat_map(places).collect()],
        );
    }
    let chosen = labels.iter().filter_map(|label| own.iter().position(|entry| entry.label == *label));
    chosen.map(|entry| (own[entry].clone(), places(entry).collect())).unzip()
}

/// Such as `seed is 2, not 1`. `bots` has the bots that stand for each other.
fn differences([first, other]: [&Results; 2], bots: [&[usize]; 2]) -> Vec<String> {
    let mut found = Vec::new();
    let [before, after] = [first, other].map(|results| {
        let mut spec = results.plan.spec.as_object().cloned().unwrap_or_default();
        spec.retain(|key, _| !IDLE_KEYS.contains(&&**key) && key != "bots");
        Json::Object(spec)
    });
    differing("", &before, &after, &mut found);
    for (&old, &new) in bots[0].iter().zip(bots[1]) {
        let [before, after] = [(first, old), (other, new)].map(|(results, bot)| {
            let plan = &results.plan;
            let planned = plan.bot(usual_point(plan), bot);
            let own = planned
                .spec
                .params
                .clone()
                .with("kind", &*planned.spec.kind)
                .with("budget", planned.spec.budget.to_string());
            let mut table = serde_json::json!(own.to_value());
            if let Some(commit) = plan.commits().iter().find(|commit| table["revision"] == *commit.tree) {
                table["revision"] = format!("{:.7}", commit.id).into();
            }
            (table, results.files_of(planned))
        });
        let name = &other.plan.bots[new];
        // Another kind has other keys, which need no mention.
        if before.0["kind"] == after.0["kind"] {
            differing(name, &before.0, &after.0, &mut found);
        } else {
            differing(&format!("{name}.kind"), &before.0["kind"], &after.0["kind"], &mut found);
        }
        let changed = after.1.iter().filter(|(file, hash)| before.1.iter().any(|old| old.0 == *file && old.1 != *hash));
        found.extend(changed.map(|(file, _)| format!("{file} of {name} has changed")));
        let is_built_in = !other.plan.bot(usual_point(&other.plan), new).spec.outside;
        if is_built_in && before.0 == after.0 && before.1.iter().map(|it| &it.0).ne(after.1.iter().map(|it| &it.0)) {
            found.push(format!("{name} is that of another release"));
        }
    }
    // What both sweep is compared value by value.
    let both = swept(&first.plan).iter().filter(|key| other.plan.swept.contains(key));
    both.for_each(|key| found.retain(|text| !text.starts_with(&format!("{key} is "))));
    found.extend(other.plan.search.is_some().then(|| "it stands for its tuned bot".into()));
    let keys = |entry: &PlannedEntry| entry.maps.iter().map(|map| map.key).collect::<Vec<_>>();
    for old in &first.plan.entries {
        if other.plan.entries.iter().any(|new| new.label == old.label && keys(new) != keys(old)) {
            found.push(format!("{} stands for other {}s", old.label, first.plan.trial.words.map));
        }
    }
    found.extend((first.plan.revision != other.plan.revision).then(|| "another release of the lab played it".into()));
    found
}

fn differing(key: &str, before: &Json, after: &Json, found: &mut Vec<String>) {
    let shown = |value: &Json| {
        serde_json::from_value::<Value>(value.clone())
            .ok()
            .filter(|_| !value.is_null())
            .map_or("unset".into(), |it| it.to_string())
    };
    if before.is_object() && (after.is_object() || after.is_null()) || before.is_null() && after.is_object() {
        let names: BTreeSet<&String> =
            [before, after].into_iter().filter_map(Json::as_object).flat_map(|table| table.keys()).collect();
        for name in names {
            differing(format!("{key}.{name}").trim_start_matches('.'), &before[name], &after[name], found);
        }
    } else if before != after {
        found.push(format!("{key} is {}, not {}", shown(after), shown(before)));
    }
}
