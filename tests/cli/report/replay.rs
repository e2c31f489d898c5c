//! `lab replay`.

use std::fs;

use serde_json::{Value, json};

use super::run;
use crate::sandbox::{Ran, Sandbox};

const ROOM: &str = "#####\n#1  #\n#  2#\n#####\n";

fn positions(ran: &Ran) -> Vec<Value> {
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn json_has_one_position_a_line_from_the_start() {
    let lab = Sandbox::new();
    let found = positions(&lab.write("room.txt", ROOM).lab("replay --map room.txt --moves LRD --first 2 --json").ok());
    let board = ["#####", "#1  #", "#  2#", "#####"];
    assert_eq!(found[0], json!({ "board": board, "to_move": 2, "armor": [false, false], "winner": null }));
    assert_eq!(found[2]["board"], json!(["#####", "#x1 #", "# 2x#", "#####"]));
    assert_eq!((found.len(), &found[3]["to_move"], &found[3]["winner"]), (4, &Value::Null, &json!(1)));
}

#[test]
fn impossible_moves_are_refused_before_anything_is_shown() {
    let lab = Sandbox::new();
    lab.write("room.txt", ROOM);
    for (flags, cause) in [
        ("--map room.txt --moves RLZ", "ply 3"),
        ("--map room.txt --moves UL --json", "already over"),
        ("--map emty_room --moves R", "did you mean \"empty_room\""),
        ("--moves R", "needs a map"),
        ("--game fuor --moves 4", "did you mean \"four\""),
        ("--game 3 --moves R", "folder"),
        ("--map room.txt --rule gravity=1", "gravity"),
        ("--map room.txt --image end.bmp", ".svg or .png"),
    ] {
        assert_eq!(lab.lab(&format!("replay {flags}")).refuses(cause).stdout, "");
    }
}

#[test]
fn a_row_of_games_csv_is_enough_to_replay_its_game() {
    let lab = Sandbox::new();
    let spec = "games = 6\nplayers = ['ta1']\nopponents = ['wall']\nmaps = [{ generate = 'powerups', size = 11 }]";
    run(&lab, spec).ok();
    for game in lab.rows("out/games.csv") {
        let by_number = lab.lab(&format!("replay out --game {} --json", game["game"])).ok();
        lab.write("map.txt", game["generated_map"].replace('|', "\n"));
        let mut by_row = lab.command("replay --map map.txt --json");
        by_row.args(["moves", "starts", "powerups"].map(|column| format!("--{column}={}", game[column])));
        assert_eq!(Ran::of(&mut by_row).ok().stdout, by_number.stdout);

        let found = positions(&by_number);
        assert_eq!((found.len() - 1).to_string(), game["plies"]);
        assert_eq!(found.last().unwrap()["winner"] == game["seat"].parse::<u64>().unwrap(), game["score"] == "1");
    }
    lab.lab("replay out --game 6").refuses("no game 6");
    lab.lab("replay out --game 1").ok().prints("ta1 (player 2)");
}

#[test]
fn a_gif_has_a_frame_for_each_position() {
    let lab = Sandbox::new();
    lab.lab("replay --game four --moves 4453 --gif a.gif --delay 50ms --image end.svg").ok();
    let mut decoder = gif::DecodeOptions::new().read_info(fs::File::open(lab.path("a.gif")).unwrap()).unwrap();
    let delays: Vec<u16> = std::iter::from_fn(|| decoder.read_next_frame().unwrap().map(|frame| frame.delay)).collect();
    assert_eq!(delays, [5, 5, 5, 5, 200]);
    assert_eq!(lab.read("end.svg").matches("<circle").count(), 4);
}

#[test]
fn a_route_is_replayed_as_a_picture() {
    let lab = Sandbox::new();
    lab.write("cities.txt", "3\n0 0\n3 4\n3 0\n");
    let ran = lab.lab("replay --game tsp --map cities.txt --moves '0 2 1' --image route.svg --json").ok();
    assert_eq!(positions(&ran)[0]["score"], 7.0);
    assert!(lab.read("route.svg").contains("<polyline"));
}
