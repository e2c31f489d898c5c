//! Whole plans played in memory: stopping, confirmation and shards.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::stopping::Stopped;
use super::*;
use crate::outside::Bridge;
use crate::spec::{Experiment, Spec};
use crate::stats::{Hypothesis, Pairs, Sprt};
use crate::{Digest, Event};

/// Its entries have one map, and three.
const MATCH: &str =
    "players = ['wall']\nopponents = ['random']\nmaps = ['small_room', { generate = 'blocks', count = 3 }]\n";

fn prepare(spec: &str) -> Prepared {
    let experiment = Experiment::read(Spec::parse("test", spec).unwrap(), crate::games::registry()).unwrap();
    Prepared::new(&experiment, &Bridge::new(0, experiment.move_timeout), None, true).unwrap()
}

fn play(spec: &str) -> Results {
    prepare(spec).play(&Arc::new(Journal::scratch().unwrap()), &|_| ()).unwrap()
}

fn collect<T>(results: &Results, series: Series, pick: impl Fn(&Trial<'_>) -> T) -> Vec<T> {
    let mut picked = Vec::new();
    let visit = |trial: &Trial<'_>| {
        picked.push(pick(trial));
        Ok(())
    };
    results.trials_in(series, results.counted(series), visit).unwrap();
    picked
}

/// The tally after each step of the pair order, worked out from the trials of a run that did not stop.
fn tallies(games: usize) -> Vec<Pairs> {
    let results = play(&format!("{MATCH}games = {games}"));
    let series = results.plan.series(Condition::new(0, 0));
    let scores: Vec<_> = series.map(|series| collect(&results, series, |trial| trial.score())).collect();
    let mut pairs = Pairs::default();
    let tally = |step: usize| {
        [scores[0][step], scores[1 + step % 3][step / 3]].into_iter().for_each(|score| pairs.add(score, score));
        pairs
    };
    (0..games / 2).map(tally).collect()
}

#[test]
fn a_rule_stops_at_the_first_step_that_satisfies_it() {
    let tallies = tallies(1800);
    let sprt = |elo0, elo1| {
        let decides = |pairs| Sprt { elo0, elo1, alpha: 0.05, beta: 0.05 }.decide(pairs, &Default::default()).is_some();
        (format!("elo0 = {elo0}\nelo1 = {elo1}"), tallies.iter().position(decides))
    };
    let narrow = tallies.iter().position(|pairs| pairs.win_rate(0.95).unwrap().width() <= 0.05);
    for ((rule, step), reason) in [
        (sprt(-60.0, -40.0), StopReason::Accepted(Hypothesis::H1)),
        (sprt(600.0, 620.0), StopReason::Accepted(Hypothesis::H0)),
        (("width = 0.05".into(), narrow), StopReason::NarrowEnough),
    ] {
        let steps = step.unwrap() as u64 + 1;
        let results = play(&format!("{MATCH}games = 1800\n[stop]\n{rule}"));
        assert_eq!(results.stopped(Condition::new(0, 0)), Some(Stopped { steps, reason }), "{rule}");
        assert_eq!((results.played, results.is_partial()), (4 * steps, false));
    }
}

#[test]
fn a_rule_that_is_never_satisfied_ends_with_the_games() {
    let results = play(&format!("{MATCH}games = 50\n[stop]\nwidth = 0.001"));
    assert_eq!((results.stopped(Condition::new(0, 0)), results.played, results.is_partial()), (None, 50 + 54, false));
}

#[test]
fn the_best_point_and_the_baseline_are_replayed_on_starts_that_only_they_share() {
    let spec = |top: &str| {
        format!(
            "players = ['mine']\nopponents = ['ta1']\nmaps = ['empty_room']\ngames = 40\n{top}\n\
             [bots.mine]\nkind = 'alphabeta'\neval = 'voronoi'\ndepth = 4\n[sweep]\nmine.budget.nodes = [1, 20000, 2]"
        )
    };
    let results = play(&spec(""));
    let [Confirmation { best, baseline, complete: true }] = results.confirmations[..] else {
        panic!("none is complete")
    };
    assert_eq!((best.point, baseline.point), (1, 0));
    let starts = |condition| collect(&results, Series { condition, entry: 0, map: 0 }, |trial| trial.starts.to_owned());
    assert_eq!((starts(best).len(), starts(best)), (20, starts(baseline)));
    assert_ne!(starts(best), starts(Condition::new(1, 0)));

    for top in ["confirm = false", "baseline = { 'mine.budget.nodes' = 20000 }"] {
        assert!(play(&spec(top)).confirmations.is_empty(), "{top}");
    }
}

#[test]
fn points_that_leave_a_matchup_alone_play_it_once() {
    let spec = "players = ['wall', 'random', 'alphabeta']\nmaps = ['small_room']\ngames = 10\nconfirm = false\n\
                [sweep]\nalphabeta.depth = [1, 2, 3]";
    let (prepared, last) = (prepare(spec), std::sync::Mutex::new((0, 0)));
    let note = |event| {
        let Event::Progress(progress) = event else { return };
        let mut last = last.lock().unwrap();
        *last = (progress.done.max(last.0), progress.total);
    };
    let results = prepared.play(&Arc::new(Journal::scratch().unwrap()), &note).unwrap();
    assert_eq!((results.played, last.into_inner().unwrap()), (90, (70, 70)));
    assert_eq!(results.plan.matchups.iter().map(|matchup| matchup.bot).collect::<Vec<_>>(), [0, 2, 2]);
}

#[test]
fn shards_divide_every_series_evenly_even_when_they_outnumber_its_pairs() {
    let plan = prepare("players = ['wall', 'random']\ngames = 120\nmaps = [{ generate = 'blocks', count = 30 }]").plan;
    for count in [1, 2, 5, 30] {
        let mut played = BTreeSet::new();
        for index in 0..count {
            let shard = Shard { index, count };
            let share = |series: Series| shard.share(&plan, series).map(move |pair| (series.map, pair));
            let pairs: Vec<_> = plan.series(Condition::new(0, 0)).flat_map(share).collect();
            assert_eq!(pairs.len() as u32, 60 / count);
            played.extend(pairs);
        }
        assert_eq!(played.len(), 60);
    }
}

#[test]
fn outside_bots_have_a_new_key_only_where_they_are_sent_other_safe_moves() {
    for (game, is_new) in [("four", true), ("pursuit", true), ("tron", false)] {
        let spec = "players = 'a'\nopponents = 'random'\nbots.a = { kind = 'process', command = ['cargo'] }";
        let spec = Spec::parse("test", spec).unwrap().set("game", game);
        let experiment = Experiment::read(spec, crate::games::registry()).unwrap();
        let plan = Prepared::new(&experiment, &Bridge::new(0, experiment.move_timeout), None, false).unwrap().plan;
        let is_renewed =
            |bot: &PlannedBot| bot.key != PlannedBot::new(bot.spec.clone(), Vec::new(), plan.move_timeout).key;
        assert_eq!(plan.configured.iter().map(is_renewed).collect::<Vec<_>>(), [is_new, false], "{game}");
    }
}

/// A seed means the same games for good: whoever changes these must raise the referee's revision.
#[test]
fn the_streams_are_pinned() {
    let results =
        play("players = ['random']\nopponents = ['random']\nmaps = ['small_room']\ngames = 40\nopening_plies = 1");
    let series = Series { condition: Condition::new(0, 0), entry: 0, map: 0 };
    let text = |trial: &Trial<'_>| format!("{} {} {}\n", trial.starts, trial.first.moves, trial.second.unwrap().moves);
    assert_eq!(format!("{:.12}", Digest::of(collect(&results, series, text).concat())), "669f8d1d2046");
}
