//! `lab run` on a spec with `[tune]`.

use std::fs::File;

use crate::sandbox::Sandbox;

const TOP: &str = "games = 200\nplayers = ['my bot']\nopponents = ['voronoi']\nmaps = ['small_room']\n";
const SEARCH: &str = "[bots.'my bot']\nkind = 'alphabeta'\neval = 'voronoi'\ndepth = 1\n\
                      [tune]\ngames = 300\n'my bot.depth' = { from = 1, to = 6 }\n";

fn outputs(lab: &Sandbox, folder: &str) -> [String; 3] {
    ["tuning.csv", "tuned.toml", "games.csv"].map(|file| lab.read(&format!("{folder}/{file}")))
}

#[test]
fn a_search_beats_the_original_and_ends_in_a_table_that_can_be_pasted() {
    let lab = Sandbox::new();
    lab.write("a.toml", format!("{TOP}{SEARCH}"));
    let ran = lab.lab("run a.toml --set tune.method=halving").ok();
    let table = lab.read("results/a/tuned.toml");
    ran.prints(&table);
    let rate = |settings: &str| {
        let row = lab.rows("results/a/summary.csv").into_iter().find(|row| row["settings"] == settings);
        row.unwrap()["win_rate"].parse::<f64>().unwrap()
    };
    assert!(rate("tuned") > rate("original") + 0.05, "{} against {}", rate("tuned"), rate("original"));
    let searched: u64 = lab.rows("results/a/tuning.csv").iter().map(|row| row["games"].parse::<u64>().unwrap()).sum();
    assert!((290..=300).contains(&searched), "{searched}");

    lab.write("b.toml", format!("{TOP}{table}")).lab("run b.toml").ok();
    assert_eq!(lab.rows("results/b/summary.csv")[0]["win_rate"].parse(), Ok(rate("tuned")));
}

#[test]
fn a_search_is_the_same_on_any_threads_and_after_a_crash() {
    let lab = Sandbox::new();
    lab.write("a.toml", format!("{TOP}{SEARCH}"));
    lab.lab("run a.toml --threads 1 --out one").ok();
    let journal = std::fs::read(lab.path("one/journal.lab")).unwrap();
    lab.write("two/journal.lab", &journal[..journal.len() / 3]).lab("run a.toml --threads 2 --out two").ok();
    assert_eq!(outputs(&lab, "one"), outputs(&lab, "two"));

    lab.lab("run a.toml --out one").ok();
    let length = File::open(lab.path("one/journal.lab")).unwrap().metadata().unwrap().len();
    assert_eq!(length, journal.len() as u64, "a finished search played again");
}

#[test]
fn a_search_that_cannot_work_is_refused_before_it_starts() {
    let lab = Sandbox::new();
    lab.write("a.toml", format!("{TOP}{SEARCH}"));
    lab.lab("run a.toml --set tune.games=10 --set tune.method=spsa").refuses("too few to tune").tells("games = 40");
    lab.lab("run a.toml --shard 0/2").refuses("cannot be split");
    assert!(!lab.path("results").exists());
}

#[test]
fn a_result_that_lost_to_the_original_is_not_offered() {
    let lab = Sandbox::new();
    let spec = "players = 'm'\nopponents = 'ta1'\nmaps = 'small_room'\ngames = 200\n\
                [bots.m]\nkind = 'alphabeta'\ndepth = 9\n[tune]\ngames = 200\nm.depth = { from = 1, to = 2 }";
    let ran = lab.write("s.toml", spec).lab("run s.toml --out r").ok().prints("keep the original settings");
    assert!(!ran.stdout.contains("to paste") && !lab.read("r/report.md").contains("Tuned settings"));
    assert!(lab.read("r/tuned.toml").contains("depth = 9"));
}
