//! No command replaces or removes what a person wrote or edited, or one of its own inputs.

use std::fs;

use crate::sandbox::Sandbox;

const DUEL: &str = "games = 4\nplayers = ['wall', 'random']\nmaps = 'small_room'\n";
const RUBRIC: &str = "seed = 581927364018273\ngames = 2\nplayers = 'class/*/bots.py'\nopponents = 'random'\n\
                      maps = 'small_room'\nmove_timeout = '1m'\nexpect = { at_least = '1%', points = 10 }\n";
const TRAINING: &str =
    "maps = 'small_room'\niterations = 1\ngames = 2\ntest_games = 2\nlearner.depth = 1\nfit.updates = 1\n";
const NOTE: &str = "granted on appeal\n";

fn with_specs() -> Sandbox {
    let lab = Sandbox::new();
    lab.write("s.toml", DUEL).write("r.toml", RUBRIC).write("t.toml", TRAINING);
    lab.write("class/ann/bots.py", "class StudentBot:\n    def decide(self, asp):\n        return 'U'\n");
    lab
}

/// Adds a line to `file`, and returns what it then holds.
fn edit(lab: &Sandbox, file: &str) -> Vec<u8> {
    let edited = [fs::read(lab.path(file)).unwrap(), NOTE.into()].concat();
    lab.write(file, &edited);
    edited
}

fn edited_outputs_are_kept(command: &str, names: &[&str]) {
    let (lab, command) = (with_specs(), &format!("{command} --out o"));
    lab.lab(command).ok();
    let edited: Vec<_> = names.iter().map(|name| edit(&lab, &format!("o/{name}"))).collect();
    let ran = lab.lab(command).ok();
    for (name, edited) in names.iter().zip(edited) {
        assert!(ran.stderr.contains(&format!("that version is now o/kept/{name}")), "{}", ran.stderr);
        assert!(fs::read(lab.path(&format!("o/kept/{name}"))).unwrap() == edited, "{name}");
        assert!(!fs::read(lab.path(&format!("o/{name}"))).unwrap().ends_with(NOTE.as_bytes()), "{name}");
    }
    assert_eq!(ran.stderr.matches("o/kept").count(), names.len(), "{}", ran.stderr);
}

#[test]
fn edited_results_are_kept_even_by_a_fresh_run() {
    edited_outputs_are_kept("run s.toml --fresh", &["report.md", "games.csv", "run.json", "plots/maps.svg"]);
}

#[test]
fn edited_grades_and_feedback_are_kept() {
    edited_outputs_are_kept("grade r.toml", &["grades.csv", "feedback/ann/results.json"]);
}

#[test]
fn edited_files_of_a_league_a_training_and_a_set_are_kept() {
    edited_outputs_are_kept("league s.toml", &["league.csv", "leaderboard.html"]);
    edited_outputs_are_kept("train t.toml", &["curve.csv", "model.safetensors"]);
    edited_outputs_are_kept("maps generate --count 1 --mirror-games 0", &["manifest.csv", "regenerate.sh"]);
}

#[test]
fn a_moved_folder_is_still_the_labs_and_every_edit_gets_a_name_of_its_own() {
    let lab = with_specs();
    lab.lab("run s.toml --out first").ok();
    fs::rename(lab.path("first"), lab.path("o")).unwrap();
    lab.lab("run s.toml --out o --set games=8").ok();
    assert!(!lab.path("o/kept").exists());
    lab.write("o/report.md", "one").lab("report o").ok();
    // Ratings no longer apply, and there are no faults to log.
    lab.write("o/report.md", "two").write("o/ratings.csv", "three").write("o/faults.log", "four");
    lab.lab("run s.toml --out o --set players=wall --set opponents=random").ok();
    let kept =
        ["report.md", "report-2.md", "ratings.csv", "faults.log"].map(|name| lab.read(&format!("o/kept/{name}")));
    assert_eq!(kept, ["one", "two", "three", "four"]);
    assert!(!lab.path("o/ratings.csv").exists() && !lab.path("o/cross_table.csv").exists());
}

#[test]
fn a_folder_without_a_record_keeps_just_what_changes_and_only_once() {
    let lab = with_specs();
    lab.lab("run s.toml --out o").ok();
    let forget = || fs::remove_file(lab.path("o/.lab-outputs")).unwrap();
    // As in a fresh checkout.
    forget();
    ["o/journal.lab", "o/run.json"].into_iter().for_each(|file| fs::remove_file(lab.path(file)).unwrap());
    lab.lab("run s.toml --out o").ok();
    assert!(!lab.path("o/kept").exists());

    forget();
    let summary = lab.read("o/summary.csv");
    lab.lab("run s.toml --out o --set games=8").ok().tells("so they are now in o/kept");
    assert_eq!(lab.read("o/kept/summary.csv"), summary);
    assert!(!lab.lab("run s.toml --out o --set games=12").ok().stderr.contains("kept"));
}

#[test]
fn a_named_file_is_replaced_only_while_it_is_an_unchanged_output_of_its_kind() {
    let lab = with_specs();
    lab.write("cities.txt", "3\n0 0\n0 1\n1 1\n").lab("run s.toml --out o").ok();
    for (command, file) in [
        ("positions o --out", "p.csv"),
        ("positions o --out", "p.npz"),
        ("export tron --out", "value.py"),
        ("replay --map small_room --moves U --gif", "g.gif"),
        ("replay --map small_room --moves U --image", "g.png"),
        ("replay --map small_room --moves U --image", "g.pdf"),
        ("solve tsp cities.txt --nodes 1 --picture", "tour.svg"),
    ] {
        let command = &format!("{command} {file}");
        lab.write(file, NOTE).lab(command).refuses("already exists");
        assert_eq!(lab.read(file), NOTE);
        fs::remove_file(lab.path(file)).unwrap();
        lab.lab(command).ok();
        lab.lab(command).ok();
        let edited = edit(&lab, file);
        lab.lab(command).refuses("was changed after the lab wrote it");
        assert!(!lab.path(&format!("kept/{file}")).exists());
        // It now looks like an output of an earlier release.
        fs::remove_file(lab.path(".lab-outputs")).unwrap();
        lab.lab(command).ok();
        assert!(fs::read(lab.path(&format!("kept/{file}"))).unwrap() == edited, "{file}");
    }
    lab.lab("positions o --out o/games.csv").refuses("o/games.csv already exists");
    lab.lab("replay o --game 0 --gif o").refuses("o is a folder");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn an_autograder_replaces_an_earlier_one_but_no_other_archive() {
    let (lab, command) = (with_specs(), "autograder r.toml --binary /bin/true");
    lab.lab(command).ok();
    lab.lab(&format!("{command} --set games=4")).ok();
    assert!(!lab.path("kept").exists());
    let mut archive = zip::ZipWriter::new(fs::File::create(lab.path("class.zip")).unwrap());
    let today = zip::DateTime::from_date_and_time(2026, 12, 1, 9, 30, 0).unwrap();
    archive.start_file("bots.py", zip::write::SimpleFileOptions::default().last_modified_time(today)).unwrap();
    archive.finish().unwrap();
    lab.lab(&format!("{command} --out class.zip")).refuses("class.zip already exists");
}

#[test]
fn no_command_writes_over_its_own_input() {
    let lab = with_specs();
    lab.lab("autograder r.toml --out r.toml").refuses("r.toml already exists");
    assert_eq!(lab.read("r.toml"), RUBRIC);
    lab.lab("maps generate --count 1 --mirror-games 0 --out m").ok();
    lab.lab("maps generate --count 1 --exclude m --out m --force").refuses("m/secret_0000.txt is an input");
    lab.lab("train t.toml --out o").ok();
    lab.lab("train t.toml --out o --set network.model=o/model.safetensors").refuses("is an input");
    lab.write("o/tuned.toml", "players = 'alphabeta'\nopponents = 'wall'\n[tune]\n'alphabeta.depth' = [1, 2]");
    lab.lab("run o/tuned.toml --out o").refuses("o/tuned.toml is an input");
}

#[test]
fn a_league_that_has_lost_rounds_is_refused() {
    let lab = with_specs();
    let round = || lab.lab("league s.toml --out l");
    round().ok();
    let backup = lab.read("l/league.json");
    fs::remove_file(lab.path("l/league.json")).unwrap();
    round().refuses("l/league.json is missing");
    lab.write("l/league.json", &backup);
    round().ok();
    round().ok();
    lab.write("l/league.json", &backup);
    round().refuses("l/league.json is out of date");
    assert_eq!(lab.rows("l/league.csv").len(), 6);
}

#[test]
fn another_set_is_refused_before_the_search_and_one_that_turns_out_otherwise_is_saved() {
    let (lab, generate) = (Sandbox::new(), "maps generate --count 1 --mirror-games 0 --out a");
    lab.lab(generate).ok();
    lab.lab("maps hunt --bot wall --count 1 --time 1000h --out a").refuses("already exists");
    // An earlier release gave the options in another order.
    let script = "lab maps generate --mirror-games 0 --family secret --count 1 --seed 0 --size 13 --out .";
    lab.write("a/regenerate.sh", script).lab(generate).ok();
    let map = lab.read("a/secret_0000.txt");
    fs::remove_file(lab.path("a/.lab-outputs")).unwrap();
    lab.write("a/secret_0000.txt", NOTE).lab(generate).refuses("so the new set is in a/new");
    assert_eq!([lab.read("a/secret_0000.txt"), lab.read("a/new/secret_0000.txt")], [NOTE, &map]);
    lab.lab(&format!("{generate} --force")).ok();
    assert_eq!([lab.read("a/kept/secret_0000.txt"), lab.read("a/secret_0000.txt")], [NOTE, &map]);
}
