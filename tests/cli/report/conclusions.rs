//! Comparisons, ratings, expectations and verdicts.

use super::{DEPTH_SWEEP, MATCH, figure, having, run};
use crate::sandbox::Sandbox;

#[test]
fn a_better_point_is_confirmed_on_fresh_seeds_and_named() {
    let lab = Sandbox::new();
    let spec = DEPTH_SWEEP.replace("games = 60", "games = 200").replace("voronoi", "space").replace("[1, 3]", "[1, 6]");
    run(&lab, &spec)
        .ok()
        .prints("Use mine.depth = 6. It wins ")
        .prints("That is confirmed on fresh seeds, in 200 games");
    let (rows, summary) = (lab.rows("out/comparisons.csv"), lab.rows("out/summary.csv"));
    let rates: Vec<f64> = having(&summary, &[("map", "all")]).iter().map(|row| figure(row, "win_rate")).collect();
    assert_eq!(
        rows.iter().map(|row| [&row["kind"], &row["verdict"]]).collect::<Vec<_>>(),
        [["sweep", "better"], ["confirmation", "better"]]
    );
    assert!((figure(&rows[0], "difference") - (rates[1] - rates[0])).abs() < 1e-10);
    assert_eq!(lab.rows("out/games.csv").len(), 400);
}

#[test]
fn a_sweep_that_changes_no_game_names_no_winner() {
    let lab = Sandbox::new();
    let spec = format!("{MATCH}[sweep]\n\"budget.nodes\" = [10, 100, 1000]");
    run(&lab, &spec).ok().prints("played the very same games");
    let rows = lab.rows("out/comparisons.csv");
    assert_eq!(having(&rows, &[("difference", "0"), ("verdict", "undecided"), ("confidence", "0.95")]).len(), 2);
    assert!(!lab.path("out/plots/sweep.svg").exists(), "a flat line says nothing");
}

#[test]
fn a_round_robin_gets_ratings_a_cross_table_and_verdicts() {
    let lab = Sandbox::new();
    let spec = r#"
        games = 200
        players = ["random", "voronoi", "ta1"]
        maps = ["small_room"]
        [[expect]]
        bot = ["voronoi", "random"]
        opponent = "ta1"
        at_least = 0.55
    "#;
    run(&lab, spec).exits(3).prints("voronoi rates highest").prints("Failed: random against ta1");
    let (ratings, cross) = (lab.rows("out/ratings.csv"), lab.rows("out/cross_table.csv"));
    assert_eq!(ratings.iter().map(|row| &row["bot"]).collect::<Vec<_>>(), ["voronoi", "ta1", "random"]);
    assert!(ratings.iter().map(|row| figure(row, "elo")).sum::<f64>().abs() < 1e-6);
    assert!(lab.read("out/cross_table.csv").starts_with("bot,voronoi,ta1,random\nvoronoi,,"));
    assert!(cross[0]["voronoi"].is_empty() && figure(&cross[0], "random") > 0.7);
    assert!((figure(&cross[0], "random") + figure(&cross[2], "voronoi") - 1.0).abs() < 1e-10);
    let verdicts = lab.rows("out/verdicts.csv");
    assert_eq!(verdicts.iter().map(|row| &row["verdict"]).collect::<Vec<_>>(), ["pass", "ok", "fail"]);
    assert_eq!(verdicts[2]["reason"], "at least 55% on average against ta1");
}

#[test]
fn expectations_set_the_exit_code_from_the_intervals() {
    let lab = Sandbox::new();
    // Whoever moves first in this corridor loses, so every bot scores exactly half there.
    lab.write("corridor.txt", "######\n#1  2#\n######\n");
    let spec = r#"
        games = 100
        players = ["voronoi"]
        opponents = ["random"]
        maps = ["small_room", "corridor.txt", "empty_room"]
        starts = "map"
        [[expect]]
    "#;
    for (claim, code, verdict) in [
        ("at_least = 0.6\non = 'every_map'", 3, "fail"),
        ("at_least = 0.6\non = 'most_maps'", 0, "pass"),
        ("at_least = 0.5\non = 'every_map'", 4, "undecided"),
    ] {
        run(&lab, &format!("{spec}{claim}")).exits(code);
        assert_eq!(lab.rows("out/expectations.csv")[0]["verdict"], verdict);
    }
    lab.lab("report out").exits(4).prints("on corridor");
}

#[test]
fn a_stopped_run_says_so_and_charts_its_test() {
    let lab = Sandbox::new();
    let spec = MATCH.replace("games = 40", "games = 10000").replace("wall", "voronoi") + "[stop]\nelo0 = 0\nelo1 = 50";
    run(&lab, &spec).ok().prints(" is better than ").prints("the SPRT accepts H1").prints("Stopped early");
    assert_eq!(lab.rows("out/summary.csv")[0]["status"], "stopped");
    assert!(lab.read("out/plots/sprt.svg").contains("accept H1: 50 Elo"));
}

#[test]
fn solvers_are_compared_on_the_same_instances_with_the_right_sign() {
    let lab = Sandbox::new();
    let spec = r#"
        game = "tsp"
        games = 10
        players = ["nearest", "two_opt"]
        maps = [{ generate = "uniform", cities = 30 }]
    "#;
    run(&lab, spec).ok().prints("two_opt saves");
    let (games, summary) = (lab.rows("out/games.csv"), lab.rows("out/summary.csv"));
    let row = having(&summary, &[("bot", "nearest")])[0];
    for (column, mean) in [("score", "mean_score"), ("gap_percent", "gap_percent")] {
        let total: f64 = having(&games, &[("bot", "nearest")]).iter().map(|game| figure(game, column)).sum();
        assert!((total / 10.0 / figure(row, mean) - 1.0).abs() < 1e-9, "{row:?}");
    }
    assert!(row["win_rate"].is_empty() && figure(row, "ci_low") < figure(row, "mean_score"));
    let difference = &lab.rows("out/comparisons.csv")[0];
    assert!(figure(difference, "ci_high") < 0.0 && difference["verdict"] == "better", "{difference:?}");
}

#[test]
fn bots_with_equal_results_share_a_rank_and_keep_their_own_columns() {
    let lab = Sandbox::new();
    // Whoever moves first wins in the corridor, so every pair is split.
    lab.write("corridor.txt", "#####\n#1 2#\n#####\n");
    let spec = "players = ['bot', 'status', 'wall']\nmaps = 'corridor.txt'\nstarts = 'map'\ngames = 4\n\
                bots.bot.kind = 'wall'\nbots.status.kind = 'wall'";
    run(&lab, spec).ok().prints("bot, status and wall share the highest rating");
    assert!(lab.rows("out/ratings.csv").iter().chain(&lab.rows("out/verdicts.csv")).all(|row| row["rank"] == "1"));
    assert!(lab.read("out/cross_table.csv").starts_with("bot,against bot,against status,wall\n"));
}

#[test]
fn a_key_whose_values_play_the_same_games_is_named() {
    let lab = Sandbox::new();
    let spec = "players = 'alphabeta'\nopponents = 'wall'\nmaps = 'small_room'\ngames = 20\nbudget.nodes = 30\n\
                sweep.alphabeta.depth = [40, 50]";
    let ran = run(&lab, spec).ok().tells("Every value of alphabeta.depth played the very same games");
    assert!(!ran.prints("They played the very same games").stdout.contains("resolve"));
    assert!(!run(&lab, &spec.replace("40", "1")).ok().stderr.contains("very same"));
}

#[test]
fn every_table_of_a_partial_run_says_so() {
    let lab = Sandbox::new();
    let spec = "players = ['wall', 'random', 'alphabeta']\nmaps = { generate = 'blocks', count = 2 }\ngames = 12\n\
                sweep.alphabeta.depth = [1, 2]\nexpect.at_least = 0";
    // With two shards of three, any two settings share some starts to be compared on.
    lab.write("spec.toml", spec).lab("run spec.toml --out out --shard 0/3").ok();
    lab.lab("run spec.toml --out out --shard 1/3").ok();
    lab.lab("merge out --out out --partial");
    for table in ["games", "summary", "by_map", "comparisons", "ratings", "cross_table", "expectations", "verdicts"] {
        assert_eq!(lab.rows(&format!("out/{table}.csv"))[0]["status"], "partial", "{table}");
    }
}

#[test]
fn a_gain_on_some_maps_only_is_called_that() {
    let lab = Sandbox::new();
    let spec = "players = 'mine'\nopponents = 'voronoi'\nmaps = ['center_block', 'empty_room']\ngames = 300\n\
                bots.mine = { kind = 'alphabeta', depth = 3 }\nsweep.mine.mirror = [false, true]";
    run(&lab, spec)
        .ok()
        .prints("That holds on some maps only: it is better on center_block (+")
        .prints("different on empty_room");
    assert!(lab.rows("out/comparisons.csv").iter().all(|row| row["holds_on_some_maps_only"] == "true"));
    let (rows, summary) = (lab.rows("out/comparisons_by_map.csv"), lab.rows("out/summary.csv"));
    for map in ["center_block", "empty_room"] {
        let [without, with] = having(&summary, &[("map", map)])[..] else { panic!("{summary:?}") };
        let difference = figure(having(&rows, &[("map", map), ("kind", "sweep")])[0], "difference");
        assert!((difference - figure(with, "win_rate") + figure(without, "win_rate")).abs() < 1e-9);
    }
}

#[test]
fn win_rates_are_split_by_who_moved_first() {
    let lab = Sandbox::new();
    run(&lab, MATCH).ok().prints("when it moves first");
    let (all, games) = (lab.rows("out/summary.csv").pop().unwrap(), lab.rows("out/games.csv"));
    for (seat, column) in [("1", "first_win_rate"), ("2", "second_win_rate")] {
        let wins: f64 = having(&games, &[("seat", seat)]).iter().map(|game| figure(game, "score")).sum();
        assert!((figure(&all, column) - wins / 20.0).abs() < 1e-9, "{column}");
    }
    run(&lab, &format!("{MATCH}game = 'lightbike'")).ok();
    assert_eq!(lab.rows("out/summary.csv")[0]["first_win_rate"], "");
}

#[test]
fn identical_settings_count_as_one() {
    let lab = Sandbox::new();
    let spec = "players = 'alphabeta'\nopponents = 'ta1'\nmaps = 'small_room'\ngames = 40\nbudget.nodes = 200\n\
                [sweep]\nalphabeta.depth = [1, 2, 3]\nalphabeta.alpha = [0, 1]";
    run(&lab, spec).ok().prints("Of 2 settings that differ from the baseline");
    assert_eq!(having(&lab.rows("out/comparisons.csv"), &[("kind", "sweep"), ("confidence", "0.975")]).len(), 5);
}

#[test]
fn a_ladder_says_which_gaps_are_real() {
    let lab = Sandbox::new();
    let spec = "players = ['voronoi', 'random', 'twin']\nmaps = 'small_room'\ngames = 200\nbots.twin.kind = 'random'";
    run(&lab, spec).ok().prints("voronoi rates highest").prints("are real, except among");
    let rows = lab.rows("out/ratings.csv");
    assert!(figure(&rows[0], "lead_low") > 0.0 && figure(&rows[1], "lead_low") < 0.0 && rows[2]["lead"].is_empty());
    assert!((figure(&rows[0], "lead") - figure(&rows[0], "elo") + figure(&rows[1], "elo")).abs() < 1e-6);
}
