//! Reading specs, and the commands that help to write them.

use std::fs;

use crate::sandbox::Sandbox;

const SPEC: &str = "games = 7\nplayers = [\"mine\"]\nopponents = [\"wall\"]\nmaps = [\"small_room\"]\n\n\
                    [bots.mine]\nkind = \"alphabeta\"\ndepth = 2\nalpha = 1\n";

#[test]
fn a_mistake_is_shown_in_its_line_and_nothing_is_written() {
    let lab = Sandbox::new();
    let mistakes = [
        ("alpha = 1", "alfa = 1", "a.toml:9:1", r#"unknown key "alfa": did you mean "alpha"?"#),
        ("alpha = 1", "alpha = 1.5", "a.toml:9:1", "give a number from 0 to 1"),
        ("wall", "wal", "a.toml:3:14", r#"unknown bot "wal": did you mean "wall"?"#),
        ("small_room", "gone.txt", "a.toml:4:9", r#"cannot find the map "gone.txt""#),
        ("small_room", "broken.txt", "broken.txt:2:3", "help"),
    ];
    lab.write("broken.txt", "#####\n#1%2#\n#####\n");
    for (right, wrong, place, message) in mistakes {
        lab.write("a.toml", SPEC.replace(right, wrong)).lab("run a.toml").refuses(place).tells(message);
    }
    lab.write("a.toml", SPEC).lab("run a.toml --set mine.dept=3").refuses("--set:1:1").tells("\"depth\"?");
    lab.write("a.toml", "#".repeat(2 << 20)).lab("run a.toml").refuses("limit of 1 MB");
    assert!(!lab.path("results").exists());
}

#[test]
fn a_spec_from_notepad_runs_with_its_odd_games_rounded_up() {
    let lab = Sandbox::new();
    lab.write("a.toml", format!("\u{feff}{}", SPEC.replace('\n', "\r\n")));
    lab.lab("run a.toml").ok().tells("games = 7 is rounded up to 8");
    assert_eq!(lab.rows("results/a/games.csv").len(), 8);
}

#[test]
fn a_path_is_looked_up_beside_the_spec_and_then_in_the_working_directory() {
    let (lab, room) = (Sandbox::new(), "#####\n#1  #\n#  2#\n#####\n");
    lab.write("specs/a.toml", SPEC).write("specs/m/near.txt", room).write("m/far.txt", room).write("n/far.txt", room);
    let ran = lab.lab("run specs/a.toml --dry-run --set maps=m/*.txt,n/*.txt,m/far.txt").ok();
    ran.prints("  m/*.txt: 8 games\n  n/*.txt: 8 games\n  m/far.txt: 8 games\n");
    lab.write("specs/m/near.txt", "?").lab("run specs/a.toml --dry-run --set maps=m/*.txt").refuses("specs/m/near.txt");
}

#[test]
fn every_bundled_experiment_passes_a_dry_run_after_init() {
    let lab = Sandbox::new();
    lab.write("submissions/ann/bots.py", crate::outside::course_bot("", "return safe[0]")).lab("init").ok();
    lab.write("submissions/bob/bots.py", "").write("submissions/ann/run.sh", "").write("submissions/bob/run.sh", "");
    let names = fs::read_dir(lab.path("experiments")).unwrap().map(|file| file.unwrap().file_name());
    let names = names.map(|name| name.into_string().unwrap());
    let specs: Vec<String> = names.filter(|name| name.ends_with(".toml") && !name.starts_with("train_")).collect();
    assert!(specs.contains(&"grading.toml".into()));
    // That one needs zips, and has a test of its own.
    for spec in specs.iter().filter(|spec| *spec != "four_rubric.toml") {
        lab.lab(&format!("run experiments/{spec} --dry-run")).ok().prints("total:");
    }
}

#[test]
fn init_restores_what_is_missing_and_keeps_what_was_changed() {
    let lab = Sandbox::new();
    lab.lab("init work").ok();
    fs::remove_file(lab.path("work/experiments/sprt.toml")).unwrap();
    lab.write("work/experiments/grading.toml", "mine");
    lab.lab("init work").ok().prints("Wrote 1 file ").tells("kept your work/experiments/grading.toml");
    assert_eq!(lab.read("work/experiments/grading.toml"), "mine");
    assert!(lab.read("work/experiments/sprt.toml").contains("[stop]"));
}

#[test]
fn bots_lists_each_kind_and_explains_its_keys() {
    let lab = Sandbox::new();
    lab.lab("bots").ok().prints("ta2_manhattan").prints("alpha=0.1").prints("python");
    lab.lab("bots alphabeta").ok().prints("a number from 0 to 1");
    lab.lab("bots --game pursuit").ok().prints("missile_speed");
    lab.lab("bots alphabet").refuses(r#"did you mean "alphabeta"?"#);
}

#[test]
fn the_schema_and_the_completions_know_the_real_keys_and_flags() {
    let lab = Sandbox::new();
    let schema: serde_json::Value =
        serde_json::from_str(&lab.lab("schema").ok().prints("missile_speed").stdout).unwrap();
    assert_eq!(schema["properties"]["games"]["default"], 1000);
    // Taplo completes only what it reaches through `properties`, and nothing of a node with `allOf`.
    for (node, key) in [
        (&schema, "players"),
        (&schema, "iterations"),
        (&schema["properties"]["rules"], "fuel"),
        (&schema["definitions"]["bot"], "depth"),
    ] {
        assert!(node.get("allOf").is_none() && node["properties"][key]["description"].is_string(), "{key}");
    }
    for shell in ["bash", "zsh", "fish"] {
        lab.lab(&format!("completions {shell}")).ok().prints("max-running");
    }
}
