//! The crate as another Rust program uses it.

use std::process::{Command, ExitCode};
use std::sync::{Arc, Mutex, mpsc};

use tron_lab::tron::{self, Direction, Position, Turn};
use tron_lab::{CancelToken, ErrorKind, Event, Lab, Outcome, Spec, Value, Verdict, Versus};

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
