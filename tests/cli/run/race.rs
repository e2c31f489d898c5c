//! `race = true`.

use crate::sandbox::Sandbox;

const SPEC: &str = "games = 600\nplayers = ['alphabeta']\nopponents = ['voronoi']\nmaps = ['small_room']\nstop.race = true\n\
                    sweep.alphabeta.budget.nodes = [1, 2, 4, 8, 300, 400]";

#[test]
fn a_race_drops_the_hopeless_and_confirms_the_winner_whatever_the_threads_or_earlier_games() {
    let lab = Sandbox::new();
    lab.write("a.toml", SPEC)
        .lab("run a.toml --threads 1")
        .ok()
        .prints("The race dropped 4 of 6")
        .prints("That is confirmed on fresh seeds");
    let statuses: Vec<_> = lab
        .rows("results/a/summary.csv")
        .into_iter()
        .filter(|row| row["map"] == "all")
        .map(|row| row["status"].clone())
        .collect();
    assert_eq!(statuses, ["dropped", "dropped", "dropped", "dropped", "complete", "complete"]);
    assert!(lab.rows("results/a/games.csv").len() < 6 * 600 * 2 / 3);
    assert!(lab.read("results/a/plots/sweep.svg").contains("Dropped from the race"));

    lab.lab("run a.toml --threads 3 --out threads").ok();
    lab.lab("run a.toml --set stop.race=false --set games=100 --out resumed").ok();
    lab.lab("run a.toml --out resumed").ok();
    for file in ["games.csv", "summary.csv", "comparisons.csv", "report.md"] {
        let of = |folder: &str| lab.read(&format!("{folder}/{file}"));
        assert!(of("threads") == of("results/a") && of("resumed") == of("results/a"), "{file}");
    }
}

#[test]
fn a_lone_winner_stops_only_if_a_confirmation_measures_it() {
    let lab = Sandbox::new();
    let games = |more: &str| {
        lab.write("a.toml", SPEC).lab(&format!("run a.toml --set sweep.alphabeta.budget.nodes=1,400 {more}")).ok();
        lab.rows("results/a/summary.csv").pop().unwrap()["games"].parse::<u32>().unwrap()
    };
    assert!(games("") < 200);
    assert_eq!([games("--set confirm=false"), games("--set baseline=400")], [600; 2]);
    lab.lab("run a.toml --set stop.width=0.1").refuses("race = true takes no other rule");
}

#[test]
fn where_lower_is_better_the_race_drops_the_higher() {
    let lab = Sandbox::new();
    let spec = "game = 'tsp'\ngames = 100\nplayers = ['two_opt']\ninstances = [{ generate = 'uniform', cities = 30 }]\n\
                stop.race = true\nsweep.budget.nodes = [1, 100000]";
    lab.write("a.toml", spec).lab("run a.toml").ok();
    assert_eq!(lab.rows("results/a/summary.csv")[0]["status"], "dropped");
}

#[test]
fn halving_races_its_rounds() {
    let lab = Sandbox::new();
    let spec = "games = 20\nplayers = ['alphabeta']\nopponents = ['voronoi']\nmaps = ['empty_room']\n\
                [tune]\ngames = 2000\n'alphabeta.depth' = [1, 4]";
    let searched = |more: &str| {
        lab.write("a.toml", spec).lab(&format!("run a.toml {more}")).ok();
        let rows = lab.rows("results/a/tuning.csv");
        assert_eq!(rows.iter().max_by_key(|row| &row["score"]).unwrap()["alphabeta.depth"], "4");
        rows.iter().map(|row| row["games"].parse::<u32>().unwrap()).sum::<u32>()
    };
    assert!(3 * searched("--set stop.race=true") < 2 * searched(""));
}
