//! `lab solve` and `lab check` on the puzzles, and puzzles in runs.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::sandbox::Sandbox;

/// Scattered without a pattern that would make them easy.
fn cities(count: u64) -> String {
    let lines = (1..=count).map(|city| format!("{} {}\n", city.pow(3) % 29_989, city.pow(2) * 7919 % 29_983));
    format!("{count}\n{}", lines.collect::<String>())
}

/// What the checker says of the default solver's answer.
#[track_caller]
fn verdict(puzzle: &str, instance: &str) -> String {
    let sandbox = Sandbox::new();
    let answer = sandbox.lab_with_input(&format!("solve {puzzle} --nodes 20000"), instance).ok().stdout;
    sandbox.write("in", instance).lab_with_input(&format!("check {puzzle} in -"), &answer).ok().stdout
}

#[test]
fn the_smallest_instances_are_solved_and_pass_the_checker() {
    for (puzzle, instance, expected) in [
        ("tetris", "0\n", "lines 0 height 0\n"),
        ("tetris", "1\nt", "lines 0 height 2\n"),
        ("tetris", "\u{feff}2\r\n\r\ni\r\n\tI\r\n", "lines 1 height 0\n"),
        ("tsp", "0\n", "length 0.000000\n"),
        ("tsp", "1\n5 5\n", "length 0.000000\n"),
        ("tsp", "2\n0,0\n3,4\n", "length 5.000000\n"),
        ("tsp", "4\n2 0\n0 0\n2 0\n1 0\n", "length 2.000000\n"),
        ("tsp", "DIMENSION : 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 1 1\n", "length 2\n"),
    ] {
        assert_eq!(verdict(puzzle, instance), expected, "{instance:?}");
    }
}

#[test]
fn an_invalid_answer_fails_and_a_bad_instance_is_bad_input() {
    let sandbox = Sandbox::new();
    sandbox.write("pieces", "2\nIO\n").write("moves", "0 0\n0 7\n").write("cities", cities(3)).write("order", "0 2 2");
    sandbox.lab("check tetris pieces moves").exits(1).tells("move 2").tells("moves:2:3");
    sandbox.lab("check tsp cities order").exits(1).tells("index 2 is repeated, and index 1 is missing");
    sandbox.lab("check tsp pieces order").refuses("pieces:2:1");
    sandbox.lab("check tsp cities absent").refuses("cannot read absent");
    sandbox.lab("check tsp - -").refuses("both be standard input");
}

#[test]
fn bad_options_are_refused_before_the_search() {
    let sandbox = Sandbox::new();
    sandbox.lab("solve tsp --solver aneal").refuses("did you mean \"anneal\"");
    sandbox.lab("solve tetris --set width=0").refuses("width cannot be 0");
    sandbox.lab("solve tsp --time 0").refuses("not a time");
    sandbox.lab("solve tsp --time 1 --nodes 5").refuses("cannot be used with");
    sandbox.lab("solve tsp --picture route.jpg").refuses(".svg, .png or .gif");
}

#[test]
fn the_seed_alone_decides_the_answer_at_a_node_budget() {
    let sandbox = Sandbox::new();
    sandbox.write("in", cities(200));
    let [first, again, other] = [1, 1, 2]
        .map(|seed| sandbox.lab(&format!("solve tsp in --solver anneal --nodes 9000 --seed {seed}")).ok().stdout);
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn ten_thousand_cities_get_a_valid_answer_at_a_short_deadline() {
    let sandbox = Sandbox::new();
    let answer = sandbox.write("in", cities(10_000)).lab("solve tsp in --time 0.2").ok().stdout;
    sandbox.lab_with_input("check tsp in -", &answer).ok().prints("length ");
}

#[test]
fn ctrl_c_prints_the_best_answer_so_far() {
    let sandbox = Sandbox::new();
    let instance = cities(1000);
    let mut command = sandbox.command("solve tsp --time 1h --set pool=0");
    let mut lab = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    lab.stdin.take().unwrap().write_all(instance.as_bytes()).unwrap();
    // The note comes once the signal is caught.
    let mut stderr = BufReader::new(lab.stderr.take().unwrap());
    stderr.read_line(&mut String::new()).unwrap();
    // SAFETY: it signals a child that has not been waited for.
    unsafe { libc::kill(lab.id() as i32, libc::SIGINT) };
    let output = lab.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    sandbox.write("in", instance).write("out", output.stdout).lab("check tsp in out").ok();
}

#[test]
fn answers_are_drawn_as_pictures_and_replays() {
    let sandbox = Sandbox::new();
    sandbox.lab_with_input("solve tsp --picture route.svg", &cities(9)).ok();
    assert!(sandbox.read("route.svg").contains("path through 9 cities"));
    sandbox.lab_with_input("solve tetris --picture well.gif", "2 II").ok();
    assert!(std::fs::read(sandbox.path("well.gif")).unwrap().starts_with(b"GIF"));
}

#[test]
fn shards_of_a_sweep_merge_into_the_files_of_one_run() {
    let spec = r#"
        game = "tsp"
        games = 4
        players = ["nearest", "lk"]
        instances = [{ generate = "clustered", cities = 40 }]
        sweep = { "budget.nodes" = [10, 3000] }
    "#;
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", spec).lab("run s.toml --out whole").ok();
    for shard in 0..2 {
        sandbox.lab(&format!("run s.toml --out parts --shard {shard}/2")).ok();
    }
    sandbox.lab("merge parts/shard-0-of-2 parts/shard-1-of-2 --out merged").ok();
    for file in ["games.csv", "summary.csv"] {
        assert_eq!(sandbox.read(&format!("whole/{file}")), sandbox.read(&format!("merged/{file}")));
    }
    let rows = sandbox.rows("whole/summary.csv");
    let gap = |bot: &str, nodes: &str| -> f64 {
        rows.iter().find(|row| row["bot"] == bot && row["budget.nodes"] == nodes).unwrap()["gap_percent"]
            .parse()
            .unwrap()
    };
    assert!(gap("lk", "3000") < gap("lk", "10") && gap("lk", "10") < gap("nearest", "10"));
}

#[test]
fn a_run_scores_given_sequences_with_swept_weights() {
    let spec = r#"
        game = "tetris"
        players = ["dellacherie"]
        instances = ["flat.txt"]
        sweep = { "dellacherie.landing_height" = [-1, 1000] }
    "#;
    let sandbox = Sandbox::new();
    sandbox.write("flat.txt", "8\nOOOOOOOO").write("s.toml", spec).lab("run s.toml --out out").ok();
    let scores: Vec<f64> = sandbox.rows("out/games.csv").iter().map(|row| row["score"].parse().unwrap()).collect();
    assert_eq!(scores, [4.0, 0.0]);
}

#[test]
fn with_equal_lines_the_lower_tetris_stack_ranks_higher() {
    let lab = Sandbox::new();
    let mut spec =
        "game = 'tetris'\nplayers = ['tall', 'flat', 'twin']\ninstances = 'a.txt'\nmove_timeout = '60s'\n".to_owned();
    for (name, columns) in [("tall", "0 0 0"), ("flat", "0 2 4"), ("twin", "2 4 6")] {
        lab.write(&format!("{name}.sh"), format!("cat >/dev/null; printf '0 %s\\n' 0 2 4 6 {columns}"));
        spec += &format!("bots.{name} = {{ kind = 'process', command = ['sh', '{name}.sh'] }}\n");
    }
    lab.write("a.txt", "7 OOOOOOO").write("a.toml", spec).lab("run a.toml --out r").ok().prints("lower height: flat");
    let ranks = lab.rows("r/verdicts.csv").into_iter().map(|row| format!("{} {}", row["rank"], row["bot"]));
    assert_eq!(ranks.collect::<Vec<_>>(), ["1 flat", "1 twin", "3 tall"]);
}
