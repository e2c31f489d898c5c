//! The answer, held against the tables over a seeded corpus of experiments.

use std::collections::BTreeSet;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tron_lab::tron::{Direction, Position, Turn};
use tron_lab::{CancelToken, Choice, Comparison, Decision, Event, Lab, Outcome, Spec, Subject, Versus};

use crate::sandbox::Sandbox;

const EXPERIMENTS: u64 = 132;

/// Each player has a corridor to itself, and wins if it runs along that for longer.
const CORRIDORS: &str = "########\n#1     #\n########\n#2     #\n########\n";
/// Bots that crash after one of these numbers of moves. `gambler` does worse than `steady` against `one`, but better against `three`.
const BOTS: [(&str, &[usize]); 9] = [
    ("never", &[0]),
    ("one", &[1]),
    ("steady", &[2]),
    ("three", &[3]),
    ("gambler", &[0, 4]),
    ("weak", &[0, 1, 1, 2]),
    ("fair", &[0, 1, 2, 3]),
    ("twin", &[3, 2, 1, 0]),
    ("strong", &[2, 3, 4, 4]),
];

/// Each kind of question, with each number of opponents.
fn spec(number: u64, rng: &mut ChaCha8Rng) -> String {
    let mut some = |count: usize| {
        let mut names = BOTS.map(|(name, _)| name);
        names.shuffle(rng);
        names[..count].to_vec()
    };
    let (opponents, kinds) = (some(1 + number as usize % 4), some(2 + number as usize % 3));
    let question = match number % 11 {
        0 | 1 => "stop.race = true\n[sweep]",
        2 => "stop.race = true\nconfirm = false\n[sweep]",
        3 => "stop = { elo0 = 0, elo1 = 150 }\n[sweep]",
        4 => "stop.width = 0.35\n[sweep]",
        5 => "expect.at_least = 0.5\n[sweep]",
        6 => "confirm = false\n[sweep]",
        7 => "[tune]\ngames = 320",
        8 => "[sweep]\nmine.budget.nodes = [1, 2]",
        _ => "[sweep]",
    };
    let games = [20, 50, 100].choose(rng).unwrap();
    format!("seed = {number}\ngames = {games}\nopponents = {opponents:?}\n{MINE}\n{question}\nmine.kind = {kinds:?}")
}

const MINE: &str = "players = 'mine'\nbots.mine.kind = 'fair'";

/// With `limit`, it is interrupted after about so many games.
fn run(spec: &str, limit: Option<u64>) -> Option<Outcome> {
    let (token, folder) = (CancelToken::default(), Sandbox::new());
    let mut lab = Lab::new().with_threads(1).with_cancel_token(token.clone()).with_events(move |event| {
        if matches!(event, Event::Progress(progress) if limit.is_some_and(|limit| progress.done >= limit)) {
            token.cancel();
        }
    });
    for (name, lives) in BOTS {
        lab = lab.with_bot(name, "1", move || {
            let (mut life, mut moves) = (None, 0);
            move |_: &Position, turn: &mut Turn<'_, '_>| {
                moves += 1;
                if moves > *life.get_or_insert_with(|| lives[turn.random(lives.len() as u32) as usize]) {
                    Direction::Up
                } else {
                    Direction::Right
                }
            }
        });
    }
    let map = folder.write("corridors.txt", CORRIDORS).path("corridors.txt");
    let spec = Spec::parse("corpus", spec).unwrap().set("maps", map.to_str().unwrap()).set("starts", "map");
    let outcome = lab.run(&lab.experiment(spec).unwrap());
    // An interrupted search has no outcome.
    if limit.is_some() { outcome.ok() } else { Some(outcome.unwrap()) }
}

fn settings(subject: &Subject) -> Vec<String> {
    subject.settings().map(|(key, value)| format!("{key} = {value}")).collect()
}

/// The lowest and the highest that the intervals of the results allow for the mean over all opponents.
fn bounds(outcome: &Outcome, point: &[String]) -> [f64; 2] {
    let rows = outcome.summary().into_iter().filter(|row| row.map == "all" && settings(&row.subject) == point);
    let ends: Vec<_> = rows.map(|row| row.mean.map_or([0.0, 1.0], |mean| [mean.low, mean.high])).collect();
    [0, 1].map(|end| ends.iter().map(|ends| ends[end]).sum::<f64>() / ends.len() as f64)
}

fn check(outcome: &Outcome, choice: &Choice, spec: &str) {
    let (answer, leader) = (&outcome.findings()[0], settings(&choice.leader));
    let context = format!("{spec}\n\n{answer}");
    let overall = Some(outcome.overall_comparisons()).filter(|all| !all.is_empty()).unwrap_or(outcome.comparisons());
    let is_fresh = |found: &Comparison| found.versus == Versus::FreshSeeds || spec.contains("[tune]");

    let is_recommended =
        ["Use ", "Keep ", "so use the", "did harm", "is probably"].iter().any(|it| answer.contains(it));
    assert_eq!(is_recommended, !matches!(choice.decision, Decision::Open | Decision::Alike), "{context}");
    if is_recommended {
        let mut others = outcome.summary().into_iter().map(|row| bounds(outcome, &settings(&row.subject)));
        assert!(others.all(|[low, _]| low <= bounds(outcome, &leader)[1]), "{context}");
        for found in overall {
            assert!(!(found.is_worse() && settings(&found.subject) == leader), "{context}");
            assert!(!(found.is_better() && settings(&found.baseline) == leader), "{context}");
        }
        assert!(spec.contains("[tune]") || leader.iter().any(|setting| answer.contains(setting)), "{context}");
    } else {
        assert!(!overall.iter().any(Comparison::is_better), "{context}");
    }

    for gain in overall.iter().filter(|found| is_fresh(found) && found.is_better()) {
        assert_eq!((choice.decision, &leader), (Decision::Confirmed, &settings(&gain.subject)), "{context}");
        let quoted = answer.split(" more than ").next().unwrap().rsplit(", ").next().unwrap();
        let points: f64 = quoted.split(' ').next().unwrap().parse().unwrap();
        assert!((points - 100.0 * gain.gain.value).abs() <= 0.5001 && answer.contains("is confirmed"), "{context}");
    }
    let singles = outcome.comparisons().iter().filter(|_| !outcome.overall_comparisons().is_empty());
    for gain in singles.filter(|found| is_fresh(found) && found.is_better()) {
        let (points, opponent) = (100.0 * gain.gain.value, gain.subject.opponent().unwrap());
        let before = answer.split_once(&format!(" points against {opponent} (")).expect(&context).0;
        let quoted: f64 = before.rsplit(' ').next().unwrap().parse().unwrap();
        assert!((quoted - points).abs() <= 0.5001, "{context}");
    }

    let advises = outcome.findings().iter().any(|text| text.contains("should settle it"));
    assert_eq!(advises, choice.more_games.is_some(), "{context}");
    assert!(!advises || matches!(choice.decision, Decision::Open | Decision::Likely), "{context}");
    let asks_for_games = |text: &String| ["more games", "raise games"].iter().any(|advice| text.contains(advice));
    assert!(!(outcome.is_partial() && outcome.findings().iter().any(asks_for_games)), "{context}");
}

#[test]
fn no_answer_recommends_a_clearly_worse_setting_or_omits_a_confirmed_gain() {
    let (mut rng, mut seen) = (ChaCha8Rng::seed_from_u64(1), BTreeSet::new());
    for number in 0..EXPERIMENTS {
        let spec = spec(number, &mut rng);
        let Some(outcome) = run(&spec, (number % 5 == 4).then(|| rng.random_range(40..200))) else { continue };

        assert!(
            outcome.choices().len() == 1 || outcome.is_partial() || outcome.findings()[0].contains("keep them"),
            "{spec}"
        );
        for choice in outcome.choices() {
            check(&outcome, choice, &spec);
            seen.insert(format!("{:?}", choice.decision));
        }
    }
    for decision in ["Confirmed", "Clear", "Baseline", "Open", "Alike"] {
        assert!(seen.contains(decision), "the corpus has no experiment that comes to {decision}");
    }
}

#[track_caller]
fn assert_answers(spec: &str, parts: &[&str]) {
    let outcome = run(&format!("games = 200\n{spec}"), None).unwrap();
    let answer = &outcome.findings()[0];
    assert!(answer.starts_with(parts[0]) && parts.iter().all(|part| answer.contains(part)), "{answer}");
}

#[test]
fn an_opponent_that_tells_nothing_is_named_and_hides_no_gain() {
    let spec = format!("{MINE}\nopponents = ['never', 'fair']\nsweep.mine.kind = ['one', 'strong']");
    let parts = ["Use mine.kind = strong. It wins", "points against fair (", "The games against never tell nothing"];
    for rule in ["", "stop.race = true", "stop.width = 0.2", "expect.at_least = 0.99", "stop = { elo0 = 0, elo1 = 90 }"]
    {
        assert_answers(&format!("{spec}\n{rule}"), &parts);
    }
}

#[test]
fn a_trade_off_is_named_whichever_side_is_the_baseline() {
    let spec = format!("{MINE}\nopponents = ['one', 'three', 'never']\nsweep.mine.kind = ['steady', 'gambler']");
    assert_answers(&spec, &["", "gambler gains ", "points against three ("]);
    assert_answers(
        &format!("{spec}\nbaseline = 'gambler'"),
        &["", "points against one (", "but loses ", "points against three ("],
    );
}

#[test]
fn labels_hold_in_any_capitals_and_a_key_that_changes_nothing_is_not_named() {
    let spec = format!(
        "{MINE}\nopponents = 'fair'\nsweep.mine = {{ kind = ['weak', 'strong'], budget.nodes = [1, 2] }}\n\
         charts.labels = {{ FAIR = 'the TA', 'mine.kind' = 'style', weak = 'last week' }}"
    );
    assert_answers(&spec, &["Use style = strong. It wins", "% against the TA, ", " points more than last week ("]);
}

#[test]
fn an_sprt_far_below_both_hypotheses_says_worse() {
    let spec = "players = 'weak'\nopponents = ['strong', 'never']\nstop = { elo0 = 0, elo1 = 50 }";
    assert_answers(spec, &["weak is worse than strong: it scores", "weak is better than never: it scores"]);
}

#[test]
fn the_best_of_several_players_is_the_answer() {
    assert_answers(
        "players = ['weak', 'strong', 'fair']\nopponents = ['one', 'steady']",
        &["The best bot is strong. It wins"],
    );
    assert_answers("players = ['fair', 'twin']\nopponents = 'weak'", &["No bot is clearly the best."]);
}
