//! What a run says of its length, and the ways to shorten it.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::outside::{PYTHON, Running, course_bot};
use crate::sandbox::Sandbox;

#[test]
fn before_its_first_game_has_ended_a_slow_run_says_in_a_pipe_that_it_takes_hours_and_what_would_help() {
    let lab = Sandbox::new();
    let spec = "games = 10000\nplayers = 'bots.py'\nopponents = 'voronoi'\nmaps = 'empty_room'\nmove_timeout = '60s'";
    lab.write("s.toml", format!("{spec}\n[bots.'bots.py']\ninterpreter = '{}'", *PYTHON));
    lab.write("bots.py", course_bot("", "time.sleep(1)\nreturn safe[0]"));
    let mut running = Running(lab.command("run s.toml --threads 2").stderr(Stdio::piped()).spawn().unwrap());
    let lines: Vec<_> = BufReader::new(running.0.stderr.take().unwrap()).lines().take(2).map(Result::unwrap).collect();
    // Some forty moves of a second in each game, on two threads.
    assert!(
        lines[0].contains("10,000 games are left") && [" hours", " days"].iter().any(|unit| lines[0].contains(unit)),
        "{lines:?}"
    );
    assert!(lines[1].contains("time_scale=50"), "{lines:?}");
}

#[test]
fn under_a_time_limit_a_sweep_is_a_smaller_run_with_the_same_games_at_every_point() {
    let lab = Sandbox::new();
    let spec = "games = 10000000\nplayers = 'alphabeta'\nopponents = ['wall', 'random']\nmaps = 'small_room'\n\
                confirm = false\nsweep.alphabeta.depth = [1, 3]";
    lab.write("s.toml", spec).lab("run s.toml --time-limit 2s --out cut").ok().tells("makes this a run with games = ");
    let rows = lab.rows("cut/summary.csv");
    let games: BTreeSet<_> = rows.iter().map(|row| &row["games"]).collect();
    assert!(games.len() == 1 && rows.iter().all(|row| row["status"] == "complete"), "{rows:?}");
    lab.lab(&format!("run s.toml --out whole --set games={}", rows[0]["games"])).ok();
    assert_eq!(lab.read("cut/games.csv"), lab.read("whole/games.csv"));
}

#[test]
fn a_run_that_fits_its_time_limit_is_played_and_confirmed_as_without_one() {
    let lab = Sandbox::new();
    let spec =
        "games = 60\nplayers = 'alphabeta'\nopponents = 'ta1'\nmaps = 'small_room'\nsweep.alphabeta.depth = [1, 4]";
    let plain = lab.write("s.toml", spec).lab("run s.toml --out plain").ok().prints("fresh seeds");
    assert_eq!(lab.lab("run s.toml --out limited --time-limit 1h").ok().stdout, plain.stdout);
}

#[test]
fn decided_ends_the_matchups_whose_claims_are_clear_and_no_other() {
    let lab = Sandbox::new();
    let spec = "games = 400\nplayers = ['random', 'voronoi', 'wall']\nmaps = 'small_room'\nstop.decided = true\n";
    lab.write("s.toml", spec).lab("run s.toml").refuses("the spec has none");
    lab.write("s.toml", format!("{spec}expect = [{{ bot = 'voronoi', opponent = 'random', at_least = 0.5 }}]"));
    lab.lab("run s.toml --out r").ok();
    let rows = lab.rows("r/summary.csv").into_iter().filter(|row| row["map"] == "all");
    assert_eq!(rows.map(|row| row["status"].clone()).collect::<Vec<_>>(), ["stopped", "complete", "complete"]);
    lab.lab("run s.toml --set stop.width=0.1").refuses("takes no other rule");
}

#[test]
fn a_hunt_whose_games_do_not_fit_its_time_ends_and_says_so() {
    let lab = Sandbox::new();
    lab.write("b.py", course_bot("", "time.sleep(0.5)\nreturn safe[0]"));
    lab.lab(&format!("maps hunt --bot b.py --python {} --time 0.3s --out weak", *PYTHON)).refuses("too slow");
}
