//! Four in a Row: `lab solve four`, matches and replays.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::sandbox::{Row, Sandbox};

fn figure(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// The games of `spec`, and the pooled rows of its summary.
fn run(sandbox: &Sandbox, spec: &str) -> (Vec<Row>, Vec<Row>) {
    sandbox.write("four.toml", format!("game = 'four'\n{spec}")).lab("run four.toml --out out").ok();
    let summary = sandbox.rows("out/summary.csv").into_iter().filter(|row| row["map"] == "all");
    (sandbox.rows("out/games.csv"), summary.collect())
}

#[test]
fn an_illegal_or_finished_line_is_named_and_the_others_are_solved() {
    let ran = Sandbox::new().write("in.txt", "121212\n1111111\n1212121\n44553\n").lab("solve four in.txt");
    let ran = ran.refuses("in.txt:2:7: column 1 is full").tells("in.txt:3:7: the game is over");
    assert_eq!(ran.stdout, "121212 18\n44553 -18\n");
}

#[test]
fn each_line_is_answered_before_the_next_is_read() {
    let sandbox = Sandbox::new();
    let mut lab = sandbox.command("solve four").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(lab.stdout.take().unwrap()).lines();
    for (moves, answer) in [("121212", "121212 18"), ("4455", "4455 18")] {
        writeln!(lab.stdin.as_ref().unwrap(), "{moves}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    assert!(lab.wait().unwrap().success());
}

#[test]
fn a_position_that_outlasts_the_time_is_a_failure_with_its_bounds() {
    let ran = Sandbox::new().lab_with_input("solve four --time 20ms", "-\n121212\n").exits(1);
    assert_eq!(ran.tells("1:1: not solved in 20ms: the score is from").stdout, "121212 18\n");
}

#[test]
fn pruning_changes_no_move_and_saves_nodes() {
    let spec = "games = 10\nplayers = ['a']\nopponents = ['random']\nbots.a = { kind = 'minimax', depth = 4 }
                sweep.a.kind = ['minimax', 'alphabeta']";
    let (games, summary) = run(&Sandbox::new(), spec);
    for (minimax, alphabeta) in games.iter().zip(&games[10..]) {
        assert_eq!((minimax["starts"].len(), &minimax["moves"]), (4, &alphabeta["moves"]));
    }
    assert!(figure(&summary[1], "nodes_per_move") < figure(&summary[0], "nodes_per_move") / 2.0);
}

#[test]
fn threats_beat_windows_at_equal_depth() {
    let spec = "games = 200\nplayers = ['a']\nopponents = ['b']
                bots.a = { kind = 'alphabeta', depth = 3, eval = 'threats' }
                bots.b = { kind = 'alphabeta', depth = 3, eval = 'windows' }";
    assert!(figure(&run(&Sandbox::new(), spec).1[0], "ci_low") > 0.5);
}

#[test]
fn the_solver_bot_turns_a_won_position_into_a_win_no_later_than_its_score_says() {
    const POSITION: &str = "4444433335555211";
    let sandbox = Sandbox::new();
    let solved = sandbox.lab_with_input("solve four", POSITION).ok().stdout;
    let score: i32 = solved.trim().split_once(' ').unwrap().1.parse().unwrap();
    let spec = "games = 4\nplayers = ['solver']\nopponents = ['b']\nmaps = ['start.txt']\nstarts = 'map'
                budget.nodes = 10000000\nbots.b = { kind = 'alphabeta', depth = 5 }";
    let (games, _) = run(sandbox.write("start.txt", POSITION), spec);
    assert_ne!(score, 0);
    for game in games.iter().filter(|game| (game["seat"] == "1") == (score > 0)) {
        assert_eq!(game["score"], "1");
        assert!((POSITION.len() + game["moves"].len()).div_ceil(2) as i32 <= 22 - score.abs());
    }
}

#[test]
fn a_replay_shows_the_board_and_refuses_a_move_after_the_end() {
    let sandbox = Sandbox::new();
    let end = r#"{"board":[".......",".......","X......","XO.....","XO.....","XO....."],"to_move":null,"winner":1}"#;
    sandbox.lab("replay --game four --moves 1212121 --json").ok().prints(end);
    sandbox.lab("replay --game four --moves 12121212").refuses("over");
}
