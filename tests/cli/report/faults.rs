//! Faults in the viewer and in `faults.log`, held against `faults.csv`.

use serde_json::Value;

use super::viewer::{in_chromium, row, sampled_rows, text};
use super::{having, run};
use crate::outside::{PYTHON, course_bot};
use crate::sandbox::{Row, Sandbox};

/// It plays any game, and now and then names no move, exits, or is late.
const FLAKY: &str = r#"import json, random, sys, time
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print("{}", flush=True)
        seed = message["seed"]
    elif message["type"] == "move":
        random.seed(f"{seed} {message['state']}")
        move, luck = random.choice(message["safe"] or message["legal"]), random.random()
        if luck < 0.04:
            sys.exit(7)
        if luck < 0.05:
            time.sleep(600)
        print(json.dumps({"move": "nowhere" if luck < 0.15 else move}), flush=True)
"#;

/// Compares each game in the viewer with its rows of `faults.csv`, and requires all games with faults to come first.
fn check_viewer(lab: &Sandbox, game_type: &str) {
    let (faults, games) = (lab.rows("out/faults.csv"), in_chromium(lab, 1100, include_str!("faults.js"), &[]));
    let shown = |game: &Value| game["faults"].as_array().unwrap().clone();
    assert!(!faults.is_empty() && games.is_sorted_by_key(|game| shown(game).is_empty()), "{game_type}");
    assert_eq!(games.iter().flat_map(shown).count(), faults.len(), "{game_type}");
    for game in &games {
        let played = row(lab, text(game, "title"));
        let rows = having(&faults, &[("game", &played["game"])]);
        assert_eq!(shown(game).len(), rows.len(), "{game}");
        shown(game).iter().zip(rows).for_each(|(shown, fault)| check_fault(shown, fault, game_type));
        let end = text(game, "end");
        match (game_type, &*played["score"]) {
            _ if played["ending"] == "normal" => assert!(!end.contains("ended the game") && !end.contains("stand-in")),
            ("tsp" | "tetris", _) => assert!(end.contains("a stand-in") && text(game, "title").contains("stand-in")),
            (_, "0.5") => assert!(end.ends_with("so it is a draw."), "{game}"),
            (_, score) => {
                let winner = &played[if score == "1" { "bot" } else { "opponent" }];
                let steps = played["plies"].parse::<u32>().unwrap() / if game_type == "lightbike" { 2 } else { 1 };
                assert!(end.ends_with(&format!("A fault ended the game, so {winner} wins.")), "{game}");
                assert!(steps == 0 || end.starts_with(&format!("Step {steps} of {steps}.")), "{game}");
            }
        }
    }
}

fn check_fault(shown: &Value, fault: &Row, game_type: &str) {
    let (caption, [game, ply, bot, kind]) =
        (text(shown, "caption"), ["game", "ply", "bot", "kind"].map(|it| &fault[it]));
    assert_eq!(text(shown, "button"), format!("Fault at ply {ply}: {bot}, {kind}"));
    let (what, error) = match &**kind {
        "timeout" => ("is late", " within 500ms"),
        "crash" => ("crashes", "7"),
        _ => ("names no legal move", "nowhere"),
    };
    let (_, told) = caption.split_once(&format!("Fault at ply {ply}: {bot} {what}")).expect(caption);
    let (_, told_error) =
        told.split_once(&format!("Its limit is {} ms. The error: ", fault["limit_ms"])).expect(caption);
    assert!(
        told_error.contains(error) || game_type == "tetris" || game_type == "tsp" && kind == "illegal",
        "{caption}"
    );
    assert_eq!(told.contains("The referee plays U in its place."), game_type == "tron", "{caption}");
    let ply: u32 = ply.parse().unwrap();
    let (step, from) = if game_type == "lightbike" { (ply / 2, ply & !1) } else { (ply, ply) };
    assert!(!caption.starts_with("Step ") || caption.starts_with(&format!("Step {step} of")), "{caption}");
    let is_puzzle = ["tsp", "tetris"].contains(&game_type);
    assert_eq!(text(shown, "command").contains(&format!("/out --game {game} --ply {from} --bots human")), !is_puzzle);
}

#[test]
#[ignore = "needs Chromium"]
fn the_viewer_shows_every_fault_of_every_two_player_game_before_and_after_a_review() {
    for (game_type, maps) in
        [("tron", "maps = 'small_room'"), ("lightbike", "maps = 'small_room'"), ("four", ""), ("pursuit", "")]
    {
        let lab = Sandbox::new();
        let bot = format!("{{ kind = 'process', command = ['{}', '-S', 'flaky.py'] }}", *PYTHON);
        let spec = format!("game = '{game_type}'\n{maps}\ngames = 10\nplayers = 'one'\nopponents = 'two'");
        run(
            lab.write("flaky.py", FLAKY),
            &format!("{spec}\nmove_timeout = '500ms'\nbots.one = {bot}\nbots.two = {bot}"),
        )
        .ok();
        check_viewer(&lab, game_type);
        if game_type == "tron" {
            lab.lab("review out --time 1m --bot one --bot two").ok();
            check_viewer(&lab, game_type);
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_viewer_marks_a_solvers_stand_in_answer() {
    for (game_type, size) in [("tsp", "cities = 6"), ("tetris", "pieces = 5")] {
        let lab = Sandbox::new();
        let solver = |script| format!("{{ kind = 'process', command = ['sh', '-c', 'cat >&2; {script}'] }}");
        let [quitting, wrong] = ["exit 7", "echo nowhere"].map(solver);
        let maps = format!("maps = [{{ generate = 'uniform', {size} }}]\ngames = 2\nbudget.time = '500ms'");
        let bots = format!("players = ['quitting', 'wrong']\nbots.quitting = {quitting}\nbots.wrong = {wrong}");
        run(&lab, &format!("game = '{game_type}'\n{maps}\n{bots}")).ok();
        check_viewer(&lab, game_type);
    }
}

#[test]
fn rare_faults_come_first_in_the_viewer_and_the_log_names_their_games_and_plies() {
    let lab = Sandbox::new();
    let rarely = "if random.random() < 0.004: raise KeyError(f'luck {random.random()}')\nreturn random.choice(safe)";
    let bot = format!("bots.mine = {{ kind = 'python', path = 'mine.py', interpreter = '{}' }}", *PYTHON);
    let spec = "games = 160\nplayers = 'mine'\nopponents = 'wall'\nmaps = 'small_room'\nmove_timeout = '60s'";
    run(lab.write("mine.py", course_bot("", rarely)), &format!("{spec}\n{bot}")).ok();
    let (faults, log) = (lab.rows("out/faults.csv"), lab.read("out/faults.log"));
    assert!((4..=12).contains(&faults.len()), "{}", faults.len());
    assert!(faults.iter().zip(sampled_rows(&lab)).all(|(fault, game)| fault["game"] == game["game"]));
    let place = |fault: &Row| format!("    game {}, ply {}", fault["game"], fault["ply"]);
    let places: Vec<_> = log.lines().filter(|line| line.starts_with("    game ")).collect();
    assert_eq!(places, faults[..3].iter().map(place).collect::<Vec<_>>());

    // The log has only the first three, but each fault keeps its error.
    let last = faults.last().unwrap();
    lab.lab(&format!("replay out --game {} --ply {}", last["game"], last["ply"])).ok().prints("KeyError: 'luck 0.");
}
