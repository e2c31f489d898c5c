//! The replay viewer of `report.html`: its sample of games, and what a browser shows.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use serde_json::{Value, json};

use super::{MATCH, names, run};
use crate::sandbox::{Ran, Row, Sandbox};

const DESKTOP: u32 = 1100;
const PHONE: u32 = 390;
const CHASES: &str = "game = 'pursuit'\ngames = 8\nplayers = ['perfect']\nopponents = ['random']
maps = [{ generate = 'grid', width = 8, height = 8 }]\nconfirm = false\nsweep.'rules.missile_speed' = [1, 2, 3, 4, 5]";

pub fn text<'a>(state: &'a Value, key: &str) -> &'a str {
    state[key].as_str().unwrap()
}

fn shows(state: &Value, id: &str) -> bool {
    state["shown"].as_array().unwrap().contains(&json!(id))
}

/// The row of `games.csv` that a title names.
pub fn row(lab: &Sandbox, title: &str) -> Row {
    lab.rows("out/games.csv").swap_remove(title["Game ".len()..title.find(':').unwrap()].parse().unwrap())
}

pub fn sampled_rows(lab: &Sandbox) -> Vec<Row> {
    let page = lab.read("out/report.html");
    let (_, data) = page.split_once("type=\"application/json\">").unwrap();
    let data: Value = serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap();
    data["games"].as_array().unwrap().iter().map(|game| row(lab, text(game, "title"))).collect()
}

#[test]
fn the_sample_has_no_game_twice_though_every_point_plays_the_same_games() {
    let lab = Sandbox::new();
    let spec = "games = 60\nplayers = ['wall']\nopponents = ['ta1']\nmaps = ['empty_room']\nconfirm = false
sweep.budget.nodes = [10000, 20000, 30000, 40000]";
    run(&lab, spec).ok();
    let sample = sampled_rows(&lab);
    let distinct: HashSet<_> = sample.iter().map(|game| (&game["starts"], &game["moves"])).collect();
    assert!(sample.len() >= 24 && distinct.len() == sample.len(), "{} of {}", distinct.len(), sample.len());
    assert!(sample.is_sorted_by_key(|game| game["score"].clone()), "losses come first");
}

#[test]
fn a_sample_of_large_graphs_reaches_every_point_of_the_sweep() {
    let lab = Sandbox::new();
    run(&lab, CHASES).ok();
    let speeds: HashSet<_> = sampled_rows(&lab).into_iter().map(|game| game["rules.missile_speed"].clone()).collect();
    assert_eq!(speeds.len(), 5);
}

/// What a window `width` pixels wide shows at first and after each of the actions that browser.js knows.
fn browse<const STATES: usize>(lab: &Sandbox, width: u32, actions: &[&str]) -> [Value; STATES] {
    let script = format!("const actions = {actions:?};\n{}", include_str!("browser.js"));
    in_chromium(lab, width, &script, &[]).try_into().unwrap()
}

/// Runs `script` in a page that holds the report in a frame, and returns the list that it leaves in `#seen`.
pub fn in_chromium(lab: &Sandbox, width: u32, script: &str, flags: &[&str]) -> Vec<Value> {
    let frame = format!("<iframe src='out/report.html' width='{width}' height='800'></iframe>");
    lab.write("driver.html", format!("<!doctype html><meta charset='utf-8'>{frame}<script>{script}</script>"))
        .write("out/elsewhere.html", "");
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--dump-dom"]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(["--allow-file-access-from-files", "--virtual-time-budget=20000"]);
    chromium.args(flags);
    // Chromium refuses to run as root inside its sandbox.
    if lab.path("driver.html").metadata().unwrap().uid() == 0 {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", lab.path("profile").display())).arg(lab.path("driver.html"));
    let page = Ran::of(&mut chromium).ok().stdout;
    let (_, seen) = page.split_once("<xmp id=\"seen\">").expect("the page's scripts ran");
    serde_json::from_str(seen.split_once("</xmp>").unwrap().0).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn the_keys_step_through_a_game_to_its_crash() {
    let lab = Sandbox::new();
    names::run_with_awkward_names(&lab);
    let [start, stepped, back, overlaid, plain, end, home, next] =
        &browse(&lab, DESKTOP, &["ArrowRight", "ArrowLeft", "v", "v", "End", "Home", "n"]);
    let game = row(&lab, text(start, "title"));
    assert!(game["score"] == "0" && text(start, "title").contains("loses to"), "{game:?}");
    assert!(text(stepped, "caption").starts_with("Step 1 of"));

    // A name that a spreadsheet would run has an apostrophe before it in games.csv.
    let [loser, winner] = ["bot", "opponent"].map(|column| game[column].trim_start_matches('\''));
    let caption = text(end, "caption");
    assert!(caption.starts_with(&format!("Step {0} of {0}. {loser} moves ", game["plies"])), "{caption}");
    assert!(caption.contains("crashes into") && caption.ends_with(&format!(". {winner} wins.")), "{caption}");
    let [one, two] = if game["seat"] == "1" { [loser, winner] } else { [winner, loser] };
    assert_eq!(start["key"], json!([one, two, "wall: nothing breaks it"]));
    assert!(text(start, "drawing").is_empty() && text(end, "drawing").contains("<polyline"));

    assert_eq!(start["cells"].as_array().unwrap().len(), 25);
    assert!([back, plain, home].iter().all(|state| *state == start));
    assert!([stepped, overlaid, end].iter().all(|state| state["cells"] != start["cells"]));
    assert_ne!(next["title"], start["title"]);
    assert_eq!(start["heading"], "<b>x</b> & 100%");
}

#[test]
#[ignore = "needs Chromium"]
fn back_and_a_reload_return_to_the_position_and_its_command_plays_on() {
    let lab = Sandbox::new();
    run(&lab, MATCH).ok();
    let actions = ["pick 3", "v", "ArrowRight", "leave and go back", "reload", "n", "back"];
    let [start, picked, _, left, returned, reloaded, next, back] = &browse(&lab, DESKTOP, &actions);
    assert!(picked["title"] != start["title"] && left["picked"] == picked["title"] && next["title"] != left["title"]);
    assert!([returned, reloaded, back].iter().all(|state| *state == left), "{}", left["caption"]);
    let played = lab.lab_with_input(text(left, "command").strip_prefix("lab ").unwrap(), "").ok();
    played.prints("Player 2, your move");
}

#[test]
#[ignore = "needs Chromium"]
fn the_key_tells_barriers_from_walls_and_says_who_holds_what() {
    let lab = Sandbox::new();
    lab.write("map.txt", "#######\n#1@x  #\n#######\n#2   ##\n#######\n");
    run(&lab, "games = 2\nplayers = 'wall'\nopponents = 'random'\nmaps = 'map.txt'\nstarts = 'map'").ok();
    let [start, armed] = &browse(&lab, DESKTOP, &["ArrowRight"]);
    assert!(start["key"][0] == "wall" && armed["key"][0] == "wall, with armor", "{}", armed["key"]);
    assert!(start["key"][2] == "wall: nothing breaks it" && start["key"][3].as_str().unwrap().starts_with("barrier: "));
}

#[test]
#[ignore = "needs Chromium"]
fn the_position_in_view_prints_without_the_controls() {
    let lab = Sandbox::new();
    run(&lab, MATCH).ok();
    let [_, viewed, printed] = &browse(&lab, DESKTOP, &["click forward", "print"]);
    assert!(text(printed, "caption").starts_with("Step 1 of") && printed["cells"] == viewed["cells"]);
    assert_eq!(printed["shown"], json!(["game-title", "board", "cells", "drawing", "caption", "key"]));
    assert_eq!(printed["printsColour"], true);
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_phone_the_title_wraps_and_boards_and_graphs_fit() {
    for spec in [&MATCH.replace("small_room", "empty_room"), CHASES] {
        let lab = Sandbox::new();
        run(&lab, spec).ok();
        let [_, end] = &browse(&lab, PHONE, &["End"]);
        assert!(end["titleLines"].as_u64() > Some(1) && end["overflows"] == false, "{spec}");
        assert!(text(end, "drawing").contains("<polyline") && text(end, "caption").ends_with(" wins."), "{spec}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn only_controls_and_keys_that_work_are_shown() {
    let four = "game = 'four'\ngames = 8\nplayers = ['random']\nopponents = ['random']";
    let route = "game = 'tsp'\ngames = 1\nplayers = ['two_opt']\nmaps = [{ generate = 'uniform', cities = 9 }]";
    for (spec, controls, shortcuts) in [
        (MATCH, [true, true, true], "← → Home End Space N P V"),
        (four, [true, true, false], "← → Home End Space N P"),
        (route, [false, false, false], ""),
    ] {
        let lab = Sandbox::new();
        run(&lab, spec).ok();
        let [start, pressed] = &browse(&lab, DESKTOP, &["v"]);
        assert_eq!(["game", "play", "overlay"].map(|id| shows(start, id)), controls, "{spec}");
        assert_eq!(start["shortcuts"], shortcuts);
        assert_eq!(pressed["overlay"], json!([controls[2], controls[2]]));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_key_the_button_and_the_gallery_jump_to_the_losing_move() {
    let lab = Sandbox::new();
    run(&lab, MATCH).ok();
    let [unreviewed] = &browse(&lab, DESKTOP, &[]);
    assert!(!shows(unreviewed, "losing-move") && !text(unreviewed, "shortcuts").contains('M'));

    lab.lab(crate::review::REVIEW).ok();
    for width in [DESKTOP, PHONE] {
        let [_, opened, end, by_key, _, by_button] =
            &browse(&lab, width, &["click open-1", "End", "m", "Home", "click losing-move"]);
        let game = row(&lab, text(opened, "title"));
        let verdict = lab.rows("out/review.csv").into_iter().find(|row| row["game"] == game["game"]).unwrap();
        let (ply, caption) = (&verdict["ply"], text(opened, "caption"));
        assert!(caption.starts_with(&format!("Step {ply} of")), "{caption}");
        assert!(caption.contains(&format!("Blunder at ply {ply}: wall moves")), "{caption}");
        assert!(text(opened, "drawing").contains("<polyline") && opened["overflows"] == false);
        assert!(shows(opened, "diagnosis") && !text(end, "caption").contains("Blunder"));
        assert!(by_key == opened && by_button == opened);
        assert!(text(opened, "better").contains("Here it moves") && text(end, "better").ends_with(" wall wins."));
        assert!(text(end, "caption").ends_with(" random wins.") && text(opened, "territory").contains(" for wall"));
    }
}
