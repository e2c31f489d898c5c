//! Pursuit: `lab solve pursuit`, matches and replays.

use crate::sandbox::{Row, Sandbox};

/// ```text
/// 0 --3-- 1 --2-- 2 --1-- 3
/// ```
const LINE: &str =
    "edges = [[0, 1, 3], [1, 2, 2], [2, 3, 1]]\nmissile = 0\nrunner = [1, 3]\nrefuge = 2\nmissile_speed = 3\n";

/// The pooled rows of the summary of `spec`.
fn run(sandbox: &Sandbox, spec: &str) -> Vec<Row> {
    sandbox.write("chase.toml", format!("game = 'pursuit'\n{spec}")).lab("run chase.toml --out out").ok();
    sandbox.rows("out/summary.csv").into_iter().filter(|row| row["map"] == "all").collect()
}

#[test]
fn each_runner_gets_its_result_time_and_first_moves() {
    let ran = Sandbox::new().lab_with_input("solve pursuit", LINE).ok();
    assert_eq!(ran.stdout, "CAUGHT 3/2\nmissile 0 -> 1\nrunner 1 -> 2\n\nESCAPED 1\nmissile 0 -> 1\nrunner 3 -> 2\n");
}

#[test]
fn a_mistake_in_a_world_is_shown_in_its_file() {
    let sandbox = Sandbox::new();
    sandbox.write("world.toml", LINE.replace("missile = 0", "missile = 7"));
    sandbox.lab("solve pursuit world.toml").refuses("unknown node 7").tells("world.toml:2:11");
}

#[test]
fn rules_take_the_place_of_a_worlds_settings_and_every_runner_is_played() {
    let sandbox = Sandbox::new();
    let spec = "games = 40\nplayers = ['perfect']\nopponents = ['greedy']\nmaps = ['line.toml']\nstarts = 'map'
                sweep.rules.missile_speed = [2, 3]";
    let summary = run(sandbox.write("line.toml", LINE), spec);
    assert_eq!(summary[0]["escaped"].parse(), Ok(1.0));
    for game in &sandbox.rows("out/games.csv")[40..] {
        assert_eq!(game["caught"] == "1", game["starts"] == "m0r1");
    }
    assert!((0.1..0.9).contains(&summary[1]["caught"].parse::<f64>().unwrap()));
}

#[test]
fn perfect_play_loses_no_pair_and_gains_on_mistakes() {
    let sandbox = Sandbox::new();
    let spec =
        "games = 100\nplayers = ['perfect']\nopponents = ['random', 'greedy', 'alphabeta']\nbots.alphabeta.depth = 2";
    for row in run(&sandbox, spec) {
        assert!(row["win_rate"].parse::<f64>().unwrap() > 0.5, "{row:?}");
    }
    for pair in sandbox.rows("out/games.csv").chunks(2) {
        assert!(pair.iter().any(|game| game["score"] == "1"), "{pair:?}");
    }
}

#[test]
fn a_replay_ends_at_the_exact_time_and_is_drawn() {
    let sandbox = Sandbox::new();
    let replay = "replay --game pursuit --map line.toml --moves m1r2m2";
    let ran = sandbox.write("line.toml", LINE).lab(&format!("{replay} --json --image end.svg")).ok();
    let end: serde_json::Value = serde_json::from_str(ran.stdout.lines().last().unwrap()).unwrap();
    assert_eq!([&end["result"], &end["time"]], ["CAUGHT", "3/2"]);
    assert!(sandbox.read("end.svg").contains("The missile catches the runner at time 1.5"));
    sandbox.lab(&replay.replace("m1", "m2")).refuses("no edge from node 0 to 2");
}
