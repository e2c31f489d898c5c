//! Which charts a run gets, and `[charts]`.

use std::fs;

use super::{DEPTH_SWEEP, run};
use crate::sandbox::Sandbox;

const TWO_KEYS: &str = r#"
games = 40
players = ["mine"]
opponents = ["wall"]
maps = ["small_room", "center_block"]
bots.mine.kind = "alphabeta"
sweep.mine = { eval = ["space", "voronoi"], depth = [1, 2, 4] }
expect = { at_least = "1%" }
"#;

/// The lines of text in a chart.
fn texts(lab: &Sandbox, chart: &str) -> Vec<String> {
    let svg = lab.read(&format!("out/plots/{chart}.svg"));
    svg.lines().filter(|line| !line.starts_with('<')).map(String::from).collect()
}

#[track_caller]
fn assert_shows(lab: &Sandbox, chart: &str, present: &[&str], absent: &[&str]) {
    let texts = texts(lab, chart);
    let has = |wanted: &&str| texts.iter().any(|text| text.starts_with(wanted));
    assert!(present.iter().all(has) && !absent.iter().any(has), "{texts:?}");
}

#[test]
fn the_first_chart_pools_the_maps_and_marks_the_best_point_and_its_confirmation() {
    let lab = Sandbox::new();
    run(&lab, TWO_KEYS).ok();
    let marks = ["eval = space", "eval = voronoi", "Best: eval = ", "Played again on fresh", "Expected: at least 1%"];
    assert_shows(&lab, "sweep", &marks, &["small_room"]);
    assert_shows(&lab, "sweep_by_map", &["small_room", "center_block", "all"], &[]);
}

#[test]
fn budgets_have_a_log_axis() {
    let lab = Sandbox::new();
    run(&lab, &DEPTH_SWEEP.replace("\"mine.depth\" = [1, 3]", "budget.nodes = [10, 100, 1000]")).ok();
    assert_shows(&lab, "nodes", &["1k"], &["1,000"]);
}

#[test]
fn a_flat_line_is_not_drawn() {
    let lab = Sandbox::new();
    let spec = "game = 'pursuit'\ngames = 40\nplayers = 'perfect'\nopponents = 'perfect'\nsweep.rules.fuel = [1, 9]
maps = [{ generate = 'grid', width = 5, height = 5 }]";
    run(&lab, spec).ok();
    let drawn =
        ["sweep", "differences", "maps", "counters"].map(|name| lab.path(&format!("out/plots/{name}.svg")).exists());
    assert_eq!(drawn, [false, false, false, true]);
    assert!(!lab.read("out/report.html").contains("<tr class=\"best\""), "equal results have no best row");
}

#[test]
fn the_settings_give_titles_labels_lines_references_and_the_printed_size() {
    let lab = Sandbox::new();
    let charts = r#"[charts]
        title = "Depth <pays>"
        titles.nodes = "Work"
        labels = { mine.depth = "Plies", "mine.eval.voronoi" = "Territory", "win rate" = "Share won" }
        lines = ["voronoi", "small_room", "all"]
        references = [{ at = "80%", label = "Goal" }]
        notes = false
        width = "3.2in"
        height = 2.5
        font_size = 8
        pdf = true"#;
    assert!(!run(&lab, &format!("{TWO_KEYS}{charts}")).ok().stderr.contains("no effect"));
    let present = ["Depth &lt;pays&gt;", "Plies", "Share won", "Goal", "small_room"];
    assert_shows(&lab, "sweep", &present, &["eval = space", "center_block", "Expected", "Bands"]);
    assert_shows(&lab, "nodes", &["Work"], &[]);
    assert!(lab.read("out/tables.tex").contains("Territory") && lab.read("out/summary.csv").starts_with("mine.eval,"));
    assert!(lab.read("out/plots/sweep.svg").contains(r#"width="307.2" height="239.7"#));
    let [png, pdf] = ["png", "pdf"].map(|kind| fs::read(lab.path(&format!("out/plots/sweep.{kind}"))).unwrap());
    assert_eq!(png[16..20], 960u32.to_be_bytes(), "300 dots an inch");
    assert!(pdf.starts_with(b"%PDF") && String::from_utf8_lossy(&pdf).contains("/MediaBox [0 0 230.4"));

    lab.lab("report out --set charts.pdf=false --set charts.x=mine.eval").ok();
    assert_shows(&lab, "sweep", &["space", "Territory", "Plies = 4"], &[]);
    assert!(!lab.path("out/plots/sweep.pdf").exists());
    lab.lab("report out --set charts.first=nodes").ok();
    assert!(lab.read("out/report.md").split_once("](plots/").unwrap().1.starts_with("nodes.svg"));
}

#[test]
fn a_report_applies_and_keeps_changes_without_playing() {
    let lab = Sandbox::new();
    run(&lab, DEPTH_SWEEP).ok();
    let (games, title) = (lab.read("out/games.csv"), || texts(&lab, "sweep").swap_remove(0));
    let edit = |charts: &str| lab.write("spec.toml", format!("{}[charts]\n{charts}", DEPTH_SWEEP.replace("60", "900")));

    lab.lab("report out --set charts.title=Typed").ok();
    lab.lab("report out").ok();
    assert_eq!(title(), "Typed");
    edit("title = 'Edited'").lab("report out").ok().tells("[charts] has changed");
    assert_eq!(title(), "Edited");
    lab.lab("report out --set charts.title=Again").ok();
    edit("title = 'Edited'").lab("report out").ok();
    assert_eq!(title(), "Again");
    lab.lab("report spec.toml --out out").ok();
    assert_eq!(title(), "Edited");

    edit("width = 'wide'").lab("report out").refuses("width cannot be");
    edit("title = ").lab("report out").ok().tells("keep their settings");
    fs::remove_file(lab.path("spec.toml")).unwrap();
    lab.lab("report out --set games=10").refuses("cannot change games");
    lab.lab("report out --set charts.labels.mine.dept=D").ok().tells("did you mean \"mine.depth\"");
    assert!(title() == "Edited" && lab.read("out/games.csv") == games);
}

#[test]
fn other_charts_replay_no_game_and_split_no_shards() {
    let lab = Sandbox::new();
    lab.write("spec.toml", DEPTH_SWEEP).lab("run spec.toml --out parts --shard 0/2").ok();
    lab.lab("run spec.toml --out parts --shard 1/2 --set charts.width=4").ok();
    lab.lab("merge parts --out out").ok();
    lab.lab("run spec.toml --out out --set charts.title=New").ok().tells("120 of 120 games are in the journal");
}

#[test]
fn mistakes_are_refused_before_any_game() {
    let lab = Sandbox::new();
    for (charts, cause) in [
        ("widht = 3", "did you mean \"width\""),
        ("width = 800", "\"600px\""),
        ("height = nan", "height cannot be"),
        ("references = [60]", "such as 0.95"),
        ("references = 'expected'", "did you mean \"expect\""),
        ("labels.a = [1]", "is not text"),
    ] {
        run(&lab, &format!("{DEPTH_SWEEP}[charts]\n{charts}")).refuses(cause).tells("spec.toml:12");
    }
    assert!(!lab.path("out").exists());
}

#[test]
fn a_report_draws_a_search_again_from_the_journal() {
    for (range, legend) in [("{ from = 1, to = 4 }\nmethod = 'spsa'", "mine.depth → "), ("[1, 2, 3]", "The winner")] {
        let lab = Sandbox::new();
        run(&lab, &DEPTH_SWEEP.replace("[sweep]", "[tune]\ngames = 400").replace("[1, 3]", range)).ok();
        fs::remove_dir_all(lab.path("out/plots")).unwrap();
        fs::remove_file(lab.path("out/tuning.csv")).unwrap();
        lab.lab("report out").ok();
        assert_shows(&lab, "tuning", &["The search", "Round", legend], &[]);
    }
}
