//! The CSV files agree with each other, and the folder holds just the outputs of its last run.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use super::{DEPTH_SWEEP, MATCH, figure, having, run};
use crate::sandbox::Sandbox;

const WITH_A_SET: &str = r#"
games = 600
players = ["wall"]
opponents = ["random"]
maps = ["small_room", { generate = "blocks", size = 9, count = 3 }]
"#;

#[test]
fn the_summary_is_what_the_games_add_up_to() {
    let lab = Sandbox::new();
    run(&lab, WITH_A_SET).ok().prints("wall scores").prints("On unseen maps");
    let (games, summary, by_map) = (lab.rows("out/games.csv"), lab.rows("out/summary.csv"), lab.rows("out/by_map.csv"));
    assert!(games.iter().enumerate().all(|(number, game)| game["game"] == number.to_string()));
    assert_eq!((games.len(), summary.len(), by_map.len()), (1200, 3, 4));

    let of_entries = summary.iter().map(|row| (row, "entry"));
    for (row, column) in of_entries.chain(by_map.iter().map(|row| (row, "map"))) {
        let own: Vec<_> = games.iter().filter(|game| row["map"] == "all" || game[column] == row["map"]).collect();
        let wins = own.iter().filter(|game| game["score"] == "1").count();
        let distinct: BTreeSet<_> = own.iter().map(|game| [&game["map"], &game["starts"], &game["moves"]]).collect();
        let counted = [own.len(), wins, own.len() - wins, distinct.len()].map(|count| count as f64);
        assert_eq!(["games", "wins", "losses", "distinct_games"].map(|name| figure(row, name)), counted, "{row:?}");
        let rate = figure(row, "win_rate");
        assert!((rate - wins as f64 / own.len() as f64).abs() < 1e-10);
        assert!((figure(row, "elo") - 400.0 * (rate / (1.0 - rate)).log10()).abs() < 1e-6);
        assert!(figure(row, "ci_low") < rate && rate < figure(row, "ci_high"));
    }
    assert_eq!(summary.iter().map(|row| row["unseen_low"].is_empty()).collect::<Vec<_>>(), [true, false, true]);
    assert!(figure(&summary[1], "unseen_low") < figure(&summary[1], "ci_low"));
}

#[test]
fn the_columns_keep_their_names_and_order() {
    let lab = Sandbox::new();
    run(&lab, DEPTH_SWEEP).ok();
    let games = "game,mine.depth,bot,opponent,map,pair,seat,score,plies,ending,starts,powerups,moves,bot_nodes,opponent_nodes\n";
    let summary = "mine.depth,bot,opponent,map,games,wins,draws,losses,win_rate,ci_low,ci_high,elo,elo_low,elo_high,\
                   distinct_games,timeouts,crashes,illegal,unseen_low,unseen_high,";
    assert!(lab.read("out/games.csv").starts_with(games));
    assert!(lab.read("out/summary.csv").starts_with(summary));
    let rows = lab.rows("out/summary.csv");
    let nodes = ["1", "3"].map(|depth| figure(having(&rows, &[("mine.depth", depth)])[0], "nodes_per_move"));
    assert!(nodes[0] <= 4.0 && nodes[1] > 2.0 * nodes[0], "{nodes:?}");
}

#[test]
fn lab_report_rebuilds_the_same_bytes_on_any_number_of_threads() {
    let lab = Sandbox::new();
    run(&lab, WITH_A_SET).ok();
    let record: Value = serde_json::from_str(&lab.read("out/run.json")).unwrap();
    let names = record["files"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).chain(["run.json"]);
    let paths: Vec<_> = names.map(|name| lab.path(&format!("out/{name}"))).collect();
    let before: Vec<_> = paths.iter().map(|path| fs::read(path).unwrap()).collect();
    paths.iter().for_each(|path| fs::remove_file(path).unwrap());
    fs::remove_file(lab.path("spec.toml")).unwrap();

    lab.lab("report out --threads 1").ok().prints("wall scores");
    assert!(paths.len() >= 9, "{paths:?}");
    paths.iter().zip(before).for_each(|(path, bytes)| assert!(fs::read(path).unwrap() == bytes, "{path:?}"));
    lab.lab("report nowhere").refuses("nowhere");
}

#[test]
fn outputs_that_no_longer_apply_go_and_other_files_stay() {
    let lab = Sandbox::new();
    run(&lab, DEPTH_SWEEP).ok();
    let stale = ["out/comparisons.csv", "out/plots/sweep.svg", "out/plots/sweep.png"];
    assert!(stale.iter().all(|file| lab.path(file).exists()));
    let own = ["out/plots/mine.png", "out/ratings.csv", "out/notes.txt", "beside.csv"];
    own.iter().for_each(|file| _ = lab.write(file, "mine"));
    let listing = lab.read("out/run.json").replace(r#""games.csv","#, r#""notes.txt", "../beside.csv","#);
    lab.write("out/run.json", listing);

    run(&lab, MATCH).ok();
    assert!(!stale.iter().any(|file| lab.path(file).exists()));
    assert!(own.iter().all(|file| lab.read(file) == "mine"));
}

/// Whether `found` has every key of `promised`, with a value of the same type.
fn keeps(found: &Value, promised: &Value) -> bool {
    match (found, promised) {
        (Value::Object(found), Value::Object(promised)) => {
            promised.iter().all(|(key, promised)| found.get(key).is_some_and(|found| keeps(found, promised)))
        }
        (Value::Array(found), Value::Array(promised)) => {
            found.len() >= promised.len() && found.iter().zip(promised).all(|(found, promised)| keeps(found, promised))
        }
        _ => std::mem::discriminant(found) == std::mem::discriminant(promised),
    }
}

#[test]
fn run_json_keeps_what_its_format_version_promises() {
    let lab = Sandbox::new();
    run(&lab, MATCH).ok();
    let found: Value = serde_json::from_str(&lab.read("out/run.json")).unwrap();
    let promised: Value = serde_json::from_str(include_str!("run-format-1.json")).unwrap();
    assert!(keeps(&found, &promised), "{found:#}");
    for key in ["format_version", "game", "partial", "games_played"] {
        assert_eq!(found[key], promised[key]);
    }
}

#[test]
fn repeated_games_get_a_warning_with_the_remedy() {
    let lab = Sandbox::new();
    assert!(!run(&lab, MATCH).ok().stderr.contains("duplicates"));
    lab.write("corridor.txt", "######\n#1  2#\n######\n");
    let spec = MATCH.replace("small_room", "corridor.txt") + "starts = \"map\"";
    run(&lab, &spec).ok().tells("Most games are duplicates").tells("starts = \"random\"");
    assert_eq!(lab.rows("out/summary.csv")[0]["distinct_games"], "1");
}
