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
        ("--map room.txt --image end.bmp", ".svg, .png or .pdf"),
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
    assert_eq!(lab.read("end.svg").matches("<circle").count(), 7, "four stones, a ring round the last, two in the key");
}

/// Each position of a replay in a pipe: its board, then its caption.
fn scenes(lab: &Sandbox, flags: &str) -> Vec<String> {
    lab.lab(&format!("replay {flags}")).ok().stdout.trim_end().split("\n\n").map(String::from).collect()
}

#[test]
fn the_loser_stays_in_the_picture_and_the_caption_says_what_it_hit() {
    let lab = Sandbox::new();
    lab.write("room.txt", ROOM).write("open.txt", "1 \nx2\n");
    assert_eq!(
        scenes(&lab, "--map room.txt --moves RLL").pop().unwrap(),
        "#####\n#xx #\n# 2x#\n#####\nPlayer 1 moves left and crashes into its own trail. Player 2 wins."
    );
    for (map, moves, obstacle) in [
        ("room", "U", "a wall"),
        ("room", "RLD", "the other player"),
        ("room", "RLRU", "the other's trail"),
        ("open", "D", "a barrier"),
        ("open", "L", "the edge of the board"),
    ] {
        let flags = format!("--map {map}.txt --moves {moves}");
        assert!(scenes(&lab, &flags).pop().unwrap().contains(&format!("crashes into {obstacle}.")), "{flags}");
        lab.lab(&format!("replay {flags} --image end.svg")).ok();
        let picture = lab.read("end.svg");
        assert!(picture.contains("#D7191C"), "a red cross marks the crash of {flags}");
        assert_eq!(
            [">\n1\n<", ">\n2\n<"].map(|head| picture.matches(head).count()),
            [2, 2],
            "on the board and in the key"
        );
    }
}

#[test]
fn powerups_have_a_key_and_captions() {
    let lab = Sandbox::new();
    lab.write("items.txt", "########\n#1@x!^ #\n#      #\n#2     #\n########\n");
    let found = scenes(&lab, "--map items.txt --moves RRRRRRRR");
    for (ply, told) in [
        (1, "onto the armor, which breaks through one barrier. Player 2 to move. Player 1 has armor."),
        (3, "through a barrier, which uses up its armor. Player 2 to move."),
        (5, "onto the bomb, which clears the barriers within 4 cells. Player 2 to move."),
        (7, "onto the speed boost, which gives 4 extra moves. Player 2 to move. Player 1 has 4 extra moves."),
    ] {
        assert!(found[ply].ends_with(&format!("Player 1 moves right {told}")), "{}", found[ply]);
    }
    lab.lab("replay --map items.txt --moves RRRRRRRR --image end.svg").ok();
    let picture = lab.read("end.svg");
    assert!(["armor: ", "bomb: ", "speed boost: "].iter().all(|entry| picture.contains(entry)));
    assert!(!picture.contains("trap: "));
}

#[test]
fn a_lightbike_step_moves_both_bikes() {
    let lab = Sandbox::new();
    let found = scenes(lab.write("room.txt", ROOM), "--game lightbike --map room.txt --moves RLRU");
    assert_eq!(found[1], "#####\n#x1 #\n# 2x#\n#####\nPlayer 1 moves right. Player 2 moves left. Both to move.");
    assert!(found.len() == 3 && found[2].ends_with("Player 1 wins."), "{found:?}");
}

#[test]
fn four_in_a_row_strikes_through_the_winning_four() {
    let lab = Sandbox::new();
    lab.lab("replay --game four --moves 1122334 --image end.svg").ok();
    let picture = lab.read("end.svg").replace('\n', " ");
    let stroke = picture.rsplit("points=\"").next().unwrap().split(" \"").next().unwrap();
    let ends: Vec<i32> = stroke.split([',', ' ']).map(|number| number.parse().unwrap()).collect();
    // In tenths of a pixel: the bottom row is the sixth below a margin of 12 pixels, and a cell is 32 wide.
    assert_eq!([ends[2] - ends[0], ends[1], ends[3]], [3 * 320, 120 + 1760, 120 + 1760]);
    assert!(picture.contains("Player 1 (X) plays column 4."));
}

#[test]
fn tetris_says_which_pieces_it_skips() {
    let lab = Sandbox::new();
    let spec = "game = 'tetris'\ngames = 1\nplayers = ['dellacherie']\nmaps = [{ generate = 'uniform', pieces = 100 }]";
    run(&lab, spec).ok();
    let found = scenes(&lab, "out --game 0");
    assert!(found[40].contains("piece 40 of") && !found[40].contains("skipped"));
    assert!(found[41].contains("piece 61 of") && found[41].ends_with("(pieces 41 to 60 are skipped)"));
}

#[test]
fn a_route_is_replayed_as_a_picture() {
    let lab = Sandbox::new();
    lab.write("cities.txt", "3\n0 0\n3 4\n3 0\n");
    let ran = lab.lab("replay --game tsp --map cities.txt --moves '0 2 1' --image route.svg --json").ok();
    assert_eq!(positions(&ran)[0]["score"], 7.0);
    assert!(lab.read("route.svg").contains("<polyline"));
}
