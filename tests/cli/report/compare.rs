//! `lab compare`.

use super::{figure, having};
use crate::sandbox::Sandbox;

const SPEC: &str = "players = 'mine'\nopponents = ['ta1', 'wall']\nmaps = ['small_room', { generate = 'blocks', size = 9 }]\n\
                    games = 60\nconfirm = false\nbots.mine = { kind = 'alphabeta', budget.nodes = 1 }\n";

/// Each of `runs` is a folder and its settings.
fn played(runs: &[&str]) -> Sandbox {
    let lab = Sandbox::new();
    runs.iter().for_each(|run| drop(lab.write("a.toml", SPEC).lab(&format!("run a.toml --out {run}")).ok()));
    lab
}

#[test]
fn two_runs_with_a_changed_bot_give_the_differences_of_a_sweep_over_both() {
    let lab = played(&["old", "new --set mine.budget.nodes=90", "both --set sweep.mine.budget.nodes=1,90"]);
    let ran = lab.lab("compare old new --out out --set charts.labels.new=today").ok();
    ran.prints("today is better than old")
        .prints("paired over their shared starts")
        .prints("mine.budget is 90 nodes, not 1 node");
    for file in ["comparisons.csv", "comparisons_overall.csv", "comparisons_by_map.csv"] {
        let [compared, swept] = ["out", "both"].map(|folder| {
            let rows = lab.rows(&format!("{folder}/{file}")).into_iter();
            rows.map(|row| ["games", "difference", "ci_low", "ci_high"].map(|column| row[column].clone()))
                .collect::<Vec<_>>()
        });
        assert!(compared == swept && !swept.is_empty(), "{file}");
    }
    let summary = lab.read("out/summary.csv");
    assert!(
        summary.starts_with("run,bot,")
            && lab.read("new/summary.csv").lines().skip(1).all(|row| summary.contains(&format!("\nnew,{row}\n")))
    );
    assert!(lab.read("out/plots/sweep.svg").contains("today") && lab.read("out/tables.tex").contains("today"));
}

#[test]
fn runs_on_other_starts_or_maps_are_unpaired_and_say_so() {
    let lab = played(&["old", "seed --set seed=2 --set games=30", "maps --set maps=empty_room --set opponents=ta1"]);
    lab.lab("compare old seed --out out").ok().prints("unpaired, as they did not share").prints("seed is 2, not 0");
    let (rows, summary) = (lab.rows("out/comparisons.csv"), lab.rows("out/summary.csv"));
    let rate = |run| figure(having(&summary, &[("run", run), ("opponent", "ta1"), ("map", "all")])[0], "win_rate");
    assert!(
        rows.iter().all(|row| row["paired"] == "false")
            && (figure(&rows[0], "difference") - rate("seed") + rate("old")).abs() < 1e-9
    );
    lab.lab("compare old maps --out out").ok().prints("only in summary.csv: mine against wall");
    assert_eq!(lab.rows("out/comparisons.csv").len(), 1);
}

#[test]
fn sweeps_are_compared_setting_by_setting() {
    let lab =
        played(&["old --set sweep.mine.depth=1,2,3", "new --set sweep.mine.depth=2,3,4 --set mine.eval=chambers"]);
    lab.lab("compare old new --out out").ok();
    let rows = lab.rows("out/comparisons_overall.csv");
    assert_eq!(
        rows.iter().map(|row| &*row["baseline"]).collect::<Vec<_>>(),
        ["run = old with mine.depth = 2", "run = old with mine.depth = 3"]
    );
}

#[test]
fn runs_with_nothing_in_common_are_refused_and_no_run_is_written_over() {
    let lab = played(&["old", "new --set opponents=random"]);
    lab.write("b.toml", "game = 'four'\nplayers = ['random', 'mcts']\ngames = 2\nbudget.nodes = 9")
        .lab("run b.toml --out four")
        .ok();
    lab.lab("compare old new --out out").refuses("no bot meets the same opponent");
    lab.lab("compare old four --out out").refuses("nothing in common");
    lab.lab("compare old ./old --out out").refuses("listed twice");
    lab.lab("compare old new --out new").refuses("holds a run");
}

#[test]
fn in_round_robins_the_bot_that_changed_comes_first_wherever_it_is_listed() {
    let runs = [
        "old --set players=ta1,wall,mine",
        "new --set players=ta1,wall,mine --set mine.budget.nodes=90",
        "turned --set players=mine,wall,ta1",
    ];
    let lab = Sandbox::new();
    lab.write("a.toml", SPEC.replace("opponents = ['ta1', 'wall']", ""));
    runs.iter().for_each(|run| drop(lab.lab(&format!("run a.toml --out {run}")).ok()));
    lab.lab("compare old new --out out").ok().prints("\nFor mine, new is better than old: it gains");
    lab.lab("compare old turned --out out").refuses("in different orders");
}
