//! The crate as another Rust program uses it.

#[path = "../src/time_limit.rs"]
mod time_limit;

use std::fs;
use std::process::{Command, ExitCode};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use tron_lab::tron::{self, Direction, Position, Turn};
use tron_lab::{
    BalanceOptions, CancelToken, Chance, ErrorKind, Event, GameResult, GenerateOptions, GradeOptions, HuntOptions, Lab,
    LeagueOptions, MapSetOptions, MergeOptions, Outcome, Player, ReviewOptions, Spec, TrainOptions, TwoPlayerGame,
    Value, Verdict, Versus,
};

ctor::declarative::ctor! {
    #[ctor(unsafe)]
    fn limit_the_time() {
        std::mem::forget(time_limit::TimeLimit::on("the tests of the library"));
    }
}

fn duel(bot: &str, opponent: &str, games: i32) -> Spec {
    Spec::new("duel").set("players", bot).set("opponents", opponent).set("maps", "small_room").set("games", games)
}

fn run(lab: &Lab, spec: Spec) -> Outcome {
    lab.run(&lab.experiment(spec).unwrap()).unwrap()
}

fn win_rate(outcome: &Outcome) -> f64 {
    outcome.summary()[0].mean.unwrap().value
}

fn always_up(_: &Position, _: &mut Turn) -> Direction {
    Direction::Up
}

fn greedy(position: &Position, _: &mut Turn) -> Direction {
    let lead = |&direction: &Direction| position.after(direction).voronoi(position.to_move());
    position.safe_moves().max_by_key(lead).unwrap_or(Direction::Up)
}

#[test]
fn an_outcome_has_the_figures_of_the_files() {
    let (lab, folder) = (Lab::new(), tempfile::tempdir().unwrap());
    let spec = duel("alphabeta", "ta1", 60).set("sweep.alphabeta.depth", [1, 5]).set("expect.at_most", 0.01);
    let outcome = lab.run_in(&lab.experiment(spec).unwrap(), &folder).unwrap();

    let mut file = csv::Reader::from_path(folder.path().join("summary.csv")).unwrap();
    let rows: Vec<std::collections::HashMap<String, String>> = file.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 4);
    for (row, typed) in rows.iter().zip(outcome.summary()) {
        assert_eq!(row["alphabeta.depth"], typed.subject.setting("alphabeta.depth").unwrap().to_string());
        assert_eq!((&row["map"], &row["wins"]), (&typed.map, &typed.duel.unwrap().wins.to_string()));
        assert!((row["ci_low"].parse::<f64>().unwrap() - typed.mean.unwrap().low).abs() < 1e-9);
    }
    assert_eq!(outcome.best_points()[0].subject.setting("alphabeta.depth"), Some(&Value::Int(5)));
    let sorts: Vec<Versus> = outcome.comparisons().iter().map(|comparison| comparison.versus).collect();
    assert_eq!((sorts, outcome.verdict()), (vec![Versus::BaselinePoint, Versus::FreshSeeds], Some(Verdict::Fail)));
    // The outcome is still held, and must not keep the folder locked.
    assert_eq!(lab.report(&folder).unwrap().findings(), outcome.findings());
}

#[test]
fn cancelling_one_lab_leaves_another_at_work() {
    let token = CancelToken::default();
    let (started, has_started) = mpsc::channel();
    let endless = Lab::new().with_threads(1).with_cancel_token(token.clone()).with_events(move |event| {
        if matches!(event, Event::Progress(_)) {
            started.send(()).unwrap();
        }
    });
    let endless = std::thread::spawn(move || run(&endless, duel("ta2", "ta1", 1_000_000_000)));
    has_started.recv().unwrap();

    let other = Lab::new().with_threads(1).with_events(move |_| token.cancel());
    let (finished, cancelled) = (run(&other, duel("ta2", "ta1", 400)), endless.join().unwrap());
    assert_eq!((finished.games(), finished.is_partial()), (400, false));
    assert!(cancelled.is_partial() && cancelled.games() > 0);
    assert_eq!(win_rate(&finished), win_rate(&run(&Lab::new(), duel("ta2", "ta1", 400))));
}

#[test]
fn each_lab_has_its_own_additions() {
    let weak =
        Lab::new().with_bot("own", "1", || always_up).with_eval("taste", "1", |at, me| -f64::from(at.voronoi(me)));
    let strong = Lab::new().with_bot("own", "1", || greedy).with_eval("taste", "1", |at, me| f64::from(at.voronoi(me)));
    let searching = || duel("alphabeta", "random", 100).set("alphabeta.eval", "taste").set("alphabeta.depth", 1);
    for spec in [duel("own", "random", 100), searching()] {
        assert!(win_rate(&run(&weak, spec.clone())) < 0.4 && win_rate(&run(&strong, spec.clone())) > 0.7);
        assert_eq!(Lab::new().experiment(spec).unwrap_err().kind(), ErrorKind::BadInput);
    }
}

#[test]
fn notes_and_warnings_arrive_as_events() {
    let events = Arc::new(Mutex::new(Vec::new()));
    let lab = Lab::new().with_events({
        let events = events.clone();
        move |event| events.lock().unwrap().push(event)
    });
    run(&lab, duel("wall", "random", 3));
    let events = events.lock().unwrap();
    assert!(matches!(&events[0], Event::Note(note) if note.contains("rounded up to 4")), "{events:?}");
    assert!(events.iter().any(|event| matches!(event, Event::Progress(at) if (at.done, at.total) == (4, 4))));
}

#[test]
fn an_added_bot_plays_in_commands_and_a_new_version_plays_again() {
    let folder = tempfile::tempdir().unwrap();
    let [spec, out] = ["s.toml", "out"].map(|name| folder.path().join(name).into_os_string());
    let text = "players = ['added']\nopponents = ['searcher']\ngames = 20\nexpect.at_most = 0.4\n\
                bots.searcher = { kind = 'alphabeta', eval = 'added_eval', depth = 1 }";
    std::fs::write(&spec, text).unwrap();
    let exit = || tron_lab::run(["run".into(), spec.clone(), "--out".into(), out.clone()]);
    assert_eq!(exit(), ExitCode::from(2));

    tron::add_eval("added_eval", "1", |position, me| -f64::from(position.voronoi(me)));
    tron::add_bot("added", "1", || |_: &Position, _: &mut Turn| -> Direction { panic!("a crash") });
    assert_eq!(exit(), ExitCode::SUCCESS);
    assert!(Lab::new().report(&out).unwrap().summary()[0].faults.unwrap().crashes > 0);
    tron::add_bot("added", "1", || greedy);
    assert_eq!(exit(), ExitCode::SUCCESS, "the same version reuses its games");
    tron::add_bot("added", "2", || greedy);
    assert_eq!(exit(), ExitCode::from(3));
}

#[test]
fn added_bots_are_graded_and_ranked() {
    let (lab, folder) =
        (Lab::new().with_bot("ann", "1", || greedy).with_bot("bob", "1", || always_up), tempfile::tempdir().unwrap());
    let class = Spec::new("class").set("players", ["bob", "ann"]).set("maps", "small_room").set("games", 40);
    let rubric = class.clone().set("opponents", "random").set("expect.at_least", 0.5).set("expect.points", 10);
    let gradebook = lab.grade(rubric, folder.path().join("grades"), &GradeOptions::default()).unwrap();
    let rows: Vec<_> =
        gradebook.grades.iter().map(|row| (&*row.bot, row.points, row.max_points, &*row.status)).collect();
    assert_eq!(rows, [("ann", Some(10.0), Some(10.0), "graded"), ("bob", Some(0.0), Some(10.0), "graded")]);

    for round in 1..=2 {
        let outcome = lab.league(class.clone(), folder.path().join("league"), &LeagueOptions::default()).unwrap();
        assert!(outcome.findings()[0].starts_with(&format!("In round {round}, ann leads")), "{outcome:?}");
        assert_eq!(outcome.standings()[0][0].subject.bot(), "ann");
    }
}

#[test]
fn a_run_is_merged_reviewed_and_written_as_positions() {
    let (lab, folder) = (Lab::new(), tempfile::tempdir().unwrap());
    let [part, whole, file] = ["part", "whole", "positions.csv"].map(|name| folder.path().join(name));
    let played = lab.run_in(&lab.experiment(duel("random", "ta1", 10)).unwrap(), &part).unwrap();
    assert_eq!(lab.merge(&[part], &whole, &MergeOptions::default()).unwrap().findings(), played.findings());

    let review = lab.review(&whole, &ReviewOptions::default()).unwrap();
    let ([row], losses) = (&review.bots[..], played.summary()[0].duel.unwrap().losses) else { panic!("{review:?}") };
    assert_eq!((&*row.bot, row.losses, row.reviewed), ("random", losses, losses));
    let games = fs::read_to_string(whole.join("review.csv")).unwrap();
    assert!(row.blunders > 0 && row.blunders == games.matches(",blunder,").count() as u64);

    let written = lab.positions(&whole, &file).unwrap();
    assert_eq!((written.games, written.positions + 1), (10, fs::read_to_string(file).unwrap().lines().count() as u64));
}

#[test]
fn a_trained_model_is_exported() {
    let (lab, folder) = (Lab::new(), tempfile::tempdir().unwrap());
    let spec = "iterations = 2\ngames = 2\ntest_games = 2\nmaps = ['small_room']\nfit.updates = 2";
    let curve = lab.train(Spec::parse("q", spec).unwrap(), &folder, &TrainOptions::default()).unwrap();
    assert_eq!(curve.iter().map(|row| row.iteration).collect::<Vec<_>>(), [1, 2]);
    lab.export(&folder, folder.path().join("value.py")).unwrap();
    assert!(fs::read_to_string(folder.path().join("value.py")).unwrap().contains("def value("));
}

#[test]
fn default_options_are_those_of_the_commands() {
    let (lab, folder) = (Lab::new(), tempfile::tempdir().unwrap());
    let out = folder.path().to_str().unwrap();
    assert_eq!(tron_lab::run(["maps", "generate", "--mirror-games", "0", "--out", out]), ExitCode::SUCCESS);
    let maps = lab.generate_maps(&GenerateOptions::default()).unwrap();
    assert_eq!(maps.len(), 20);
    for map in maps {
        assert_eq!(map.text(), fs::read_to_string(folder.path().join(map.facts.name + ".txt")).unwrap());
    }

    let set = MapSetOptions { count: Some(2), ..MapSetOptions::default() };
    let hunt = HuntOptions { rounds: Some(1), games: 2, set, ..HuntOptions::default() };
    let hunted = lab.hunt_maps("wall", &hunt).unwrap();
    assert_eq!((hunted.maps.len(), hunted.on_set.games, hunted.on_set.subject.opponent()), (2, 4, Some("voronoi")));
}

#[test]
fn options_that_no_command_line_has_parsed_are_checked_too() {
    let (lab, generate) = (Lab::new(), GenerateOptions::default);
    let balancing = |self_play| GenerateOptions { self_play, ..generate() };
    let of_set = |set| lab.generate_maps(&GenerateOptions { set, ..generate() }).unwrap_err();
    let endless = GradeOptions { time_limit: Some(Duration::MAX), ..GradeOptions::default() };
    for (error, cause) in [
        (of_set(MapSetOptions { count: Some(0), ..MapSetOptions::default() }), "--count cannot be 0"),
        (
            of_set(MapSetOptions { family: Some("secert".into()), ..MapSetOptions::default() }),
            "did you mean \"secret\"",
        ),
        (of_set(MapSetOptions { parity: Some("od".into()), ..MapSetOptions::default() }), "did you mean \"odd\""),
        (of_set(MapSetOptions { max_mirror_rate: Some(f64::NAN), ..MapSetOptions::default() }), "from 0 to 1"),
        (
            lab.generate_maps(&balancing(BalanceOptions { balance_games: 0, ..BalanceOptions::default() }))
                .unwrap_err(),
            "--balance-games",
        ),
        (
            lab.generate_maps(&balancing(BalanceOptions {
                balance_starts: "book".into(),
                ..BalanceOptions::default()
            }))
            .unwrap_err(),
            "book",
        ),
        (lab.hunt_maps("ta1", &HuntOptions { games: 0, ..HuntOptions::default() }).unwrap_err(), "--games"),
        (lab.grade(Spec::new("none"), "none", &endless).unwrap_err(), "is not a time"),
        (lab.merge(&[""; 0], "none", &MergeOptions::default()).unwrap_err(), "nothing to merge"),
    ] {
        assert!(error.kind() == ErrorKind::BadInput && error.to_string().contains(cause), "{error}");
    }
}

/// It runs itself again with the arguments `bots listed`. To the test harness those are filters, of
/// which the second chooses this test; to `main` they are a command.
#[test]
fn main_describes_a_listed_addition() {
    if std::env::var_os("AS_LAB").is_some() {
        tron::add_bot("listed", "1", || greedy);
        return assert_eq!(tron_lab::main(), ExitCode::SUCCESS);
    }
    let ran =
        Command::new(std::env::current_exe().unwrap()).args(["bots", "listed"]).env("AS_LAB", "1").output().unwrap();
    assert!(String::from_utf8_lossy(&ran.stdout).contains("listed: Added by this program"), "{ran:?}");
}

/// One player takes a sure draw, or bets on a die that wins on so many of its six sides.
struct Bet(usize);

impl TwoPlayerGame for Bet {
    type State = Option<GameResult>;
    type Move = &'static str;

    fn start(&self, _: &mut Chance) -> Self::State {
        None
    }
    fn to_move(&self, _: &Self::State) -> Player {
        Player::One
    }
    fn moves(&self, _: &Self::State) -> Vec<&'static str> {
        vec!["draw", "bet"]
    }
    fn play(&self, _: &Self::State, chosen: &&str, chance: &mut Chance) -> Self::State {
        let mut winner = || if chance.below(6) < self.0 { Player::One } else { Player::Two };
        Some(if *chosen == "draw" { GameResult::Draw } else { GameResult::Win(winner()) })
    }
    fn result(&self, state: &Self::State) -> Option<GameResult> {
        *state
    }
    fn picture(&self, _: &Self::State) -> String {
        "?".into()
    }
}

#[test]
fn searches_weigh_the_chance_of_a_game_in_rust_and_another_lab_reports_on_it() {
    let spec = "game = 'bet'\nplayers = ['mcts', 'expectimax']\ngames = 200\nbudget.nodes = 500\nbots.expectimax.samples = 100";
    for (sides, draws) in [(1, 200), (5, 0)] {
        let (lab, folder) = (Lab::new().with_game("bet", "1", Bet(sides)), tempfile::tempdir().unwrap());
        let outcome = lab.run_in(&lab.experiment(Spec::parse("a", spec).unwrap()).unwrap(), &folder).unwrap();
        let duel = outcome.summary()[0].duel.unwrap();
        assert!(duel.draws == draws && (draws > 0 || (0.7..0.95).contains(&duel.first_win_rate.unwrap())), "{duel:?}");
        assert_eq!(Lab::new().report(&folder).unwrap().findings(), outcome.findings());
    }
}
