//! Tron's bots against the course's figures, and the same play on every instruction set.

use std::io::Write;

use crate::reference_data;
use crate::sandbox::{Ran, Sandbox};

const SIMD_LEVELS: [&str; 4] = ["off", "neon", "avx2", "avx512"];

#[test]
fn the_signature_is_pinned_and_the_same_on_every_instruction_set() {
    for level in SIMD_LEVELS {
        let ran = Ran::of(Sandbox::new().command("bench signature").env("LAB_SIMD", level)).ok();
        assert_eq!(
            ran.stdout, "signature: 453032 nodes, moves 4634f1f525f3b047\n",
            "at {level}; if a bot changed on purpose, raise lightcycle::REVISION and pin this"
        );
        if !ran.stderr.contains(&format!("the instruction set is {level}")) {
            // The test harness would swallow `eprintln!`.
            writeln!(std::io::stderr(), "the signature test skipped {level}, which the CPU lacks").unwrap();
        }
    }
}

#[test]
fn results_are_the_same_bytes_on_every_instruction_set_and_thread_count() {
    let sandbox = Sandbox::new();
    let spec = "players = ['mine', 'champion', 'ta1']\nopponents = ['ta2']\ngames = 4\nbudget = { nodes = 200 }\n\
                maps = ['center_block', 'vault']\n[bots.mine]\nkind = 'alphabeta'\neval = 'blend'\nscale = 'unit'";
    sandbox.write("spec.toml", spec);
    let outputs = SIMD_LEVELS.into_iter().zip([1, 2, 2, 3]).map(|(level, threads)| {
        Ran::of(sandbox.command(&format!("run spec.toml --out {level} --threads {threads}")).env("LAB_SIMD", level))
            .ok();
        ["games.csv", "summary.csv"].map(|file| sandbox.read(&format!("{level}/{file}")))
    });
    let outputs: Vec<_> = outputs.collect();
    assert!(outputs[0][0].lines().count() == 25 && outputs.iter().all(|output| *output == outputs[0]));
}

#[test]
fn an_unknown_instruction_set_is_refused() {
    Ran::of(Sandbox::new().command("bots").env("LAB_SIMD", "avx")).refuses("did you mean \"avx2\"");
}

#[test]
fn a_model_that_cannot_serve_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    let spec = "players = ['mine']\nopponents = ['ta2']\nmaps = ['small_room']\n[bots.mine]\nkind = 'alphabeta'\neval = 'blend'";
    sandbox.write("spec.toml", spec).write("junk.safetensors", "junk");
    sandbox.lab("run spec.toml").refuses("takes only 13×13 maps, and this one is 7×7");
    sandbox.lab("run spec.toml --set mine.model=junk.safetensors").refuses("not a model of this lab");
    sandbox.lab("run spec.toml --set mine.model=gone.safetensors").refuses("cannot find \"gone.safetensors\"");
    sandbox.lab("run spec.toml --set mine.model=q --set mine.eval=learned").refuses("this is a Q network");
    assert!(!sandbox.path("results").exists());
}

#[test]
fn a_benchmark_is_set_against_its_peer() {
    let ran = Sandbox::new().lab("bench maps --json --peer 'maps/blocks=echo made 250'").ok();
    let rows: Vec<serde_json::Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((&rows[0]["per_second"], &rows[1]["yardstick"]), (&250.0.into(), &rows[0]["name"]));
    assert_eq!(rows[1]["ratio"], rows[1]["per_second"].as_f64().unwrap() / 250.0);
}

#[test]
#[ignore = "needs the reference data"]
fn wall_and_ta1_win_as_often_as_the_courses_own() {
    const GAMES: f64 = 4000.0;
    let sandbox = Sandbox::new();
    for (bot, opponent, map, games, wins, plies) in
        reference_data::rows::<(String, String, String, f64, f64, f64)>("tron/course_win_rates.csv")
    {
        let spec = format!(
            "players = ['{bot}']\nopponents = ['{opponent}']\nmaps = ['{map}']\nstarts = 'map'\ngames = {GAMES}"
        );
        sandbox.write("spec.toml", spec).lab("run spec.toml").ok();
        let rows = sandbox.rows("results/spec/games.csv");
        let mean = |column: &str| rows.iter().map(|row| row[column].parse::<f64>().unwrap()).sum::<f64>() / GAMES;
        let (theirs, ours) = (wins / games, mean("score"));
        let error = (theirs * (1.0 - theirs) * (1.0 / games + 1.0 / GAMES)).sqrt();
        assert!((ours - theirs).abs() < 3.0 * error, "{bot} against {opponent} on {map}: {ours}, not {theirs}");
        assert!(
            (mean("plies") / plies - 1.0).abs() < 0.08,
            "{bot} against {opponent} on {map}: {} plies",
            mean("plies")
        );
    }
}

#[test]
#[ignore = "it takes long"]
fn ta2_beats_ta1_as_often_as_the_courses_bot_does() {
    const GAMES: f64 = 4000.0;
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", format!("players = ['ta2']\nopponents = ['ta1']\ngames = {GAMES}")).lab("run s.toml").ok();
    let rows = sandbox.rows("results/s/summary.csv");
    for (map, wins_of_400) in [("empty_room", 346.0), ("center_block", 269.0), ("diagonal_blocks", 300.0)] {
        let ours: f64 = rows.iter().find(|row| row["map"] == map).unwrap()["win_rate"].parse().unwrap();
        let theirs: f64 = wins_of_400 / 400.0;
        let error = (theirs * (1.0 - theirs) * (1.0 / 400.0 + 1.0 / GAMES)).sqrt();
        assert!((ours - theirs).abs() < 2.5 * error, "on {map}: {ours}, not {theirs}");
    }
}

#[test]
fn games_that_voronoi_played_as_ta2_open_and_are_played_again() {
    let sandbox = Sandbox::new();
    sandbox.write("results/s/journal.lab", include_bytes!("../fixtures/stand-in-2/journal.lab"));
    sandbox.lab("report results/s").ok().prints("ta2");
    sandbox.write("s.toml", "players = ['random']\nopponents = ['ta2', 'wall']\nmaps = ['small_room']\ngames = 4");
    assert!(sandbox.lab("run s.toml").ok().stderr.contains("4 of 8 games are in the journal already"));
}
