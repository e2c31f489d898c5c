//! The order of Python's sets varies within a run, and the intervals allow for it.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{PYTHON, course_bot, play};
use crate::sandbox::Sandbox;

/// Takes the first safe move in the order of a set.
const BY_SET_ORDER: &str = "return next(iter(set(safe)))";

fn with_bot(preamble: &str, keys: &str) -> Sandbox {
    let lab = Sandbox::new();
    let spec = "games = 60\nplayers = 'mine'\nopponents = 'wall'\nmaps = 'small_room'\nmove_timeout = '60s'";
    let table = format!("kind = 'python'\npath = 'bots.py'\ninterpreter = '{}'", *PYTHON);
    lab.write("s.toml", format!("{spec}\n[bots.mine]\n{table}\n{keys}"))
        .write("bots.py", course_bot(preamble, BY_SET_ORDER));
    lab
}

const NOTE_START: &str = "print(hash('U'), file=open('starts.log', 'a'), flush=True)";

#[test]
fn few_processes_give_many_orders_and_the_same_games_however_the_run_is_cut() {
    let lab = with_bot(NOTE_START, "");
    lab.lab("run s.toml --threads 1 --out whole").ok();
    let starts = lab.read("starts.log");
    assert_eq!([starts.lines().count(), starts.lines().collect::<BTreeSet<_>>().len()], [13, 13]);
    lab.lab("run s.toml --threads 3 --out cut --set games=22").ok();
    lab.lab("run s.toml --threads 2 --out cut").ok().tells("22 of 60 games");
    for file in ["games.csv", "summary.csv"] {
        assert_eq!(lab.read(&format!("whole/{file}")), lab.read(&format!("cut/{file}")));
    }
}

#[test]
fn a_bot_that_is_never_restarted_keeps_one_order_and_is_told_so() {
    let lab = with_bot(NOTE_START, "restart = 'never'");
    lab.lab("run s.toml --threads 1").ok().tells("keeps one order");
    assert_eq!(lab.read("starts.log").lines().count(), 1);
}

#[test]
fn when_the_order_alone_decides_every_interval_counts_processes_and_not_games() {
    let lab = with_bot("", "[sweep]\n'mine.constants.SALT' = ['a', 'b']");
    // Player 1 wins on the corner map unless it plays `U`.
    lab.write("bots.py", course_bot("SALT = ''", "return 'UR'[hash(SALT) % 2]")).write("corner.txt", super::CORNER);
    let run = "run s.toml --out r --set maps=corner.txt --set starts=map --set confirm=false --set games=200";
    lab.lab(run).ok();
    let width = |file, low, high| {
        let row = &lab.rows(file)[0];
        row[high].parse::<f64>().unwrap() - row[low].parse::<f64>().unwrap()
    };
    // As 100 independent pairs, these would be 0.11 and 0.16 wide.
    assert!(width("r/summary.csv", "ci_low", "ci_high") > 0.2 && width("r/comparisons.csv", "ci_low", "ci_high") > 0.3);
    lab.lab(&format!("{run} --set stop.width=0.18")).ok();
    assert!(lab.rows("r/summary.csv").iter().all(|row| row["status"] == "complete"));
}

#[test]
#[ignore = "takes minutes"]
fn the_interval_of_a_bot_that_breaks_ties_by_set_order_covers_its_win_rate() {
    let lab = with_bot("", "");
    // These are the games and the interval of a run, at half the cost: no file is followed, and none written.
    let run = |seed| {
        let printed =
            play(&lab, &format!("--bots bots.py wall --map empty_room --games 200 --seed {seed}")).ok().stdout;
        let shares = printed.split_whitespace().filter_map(|word| word.trim_matches(['(', ')']).strip_suffix('%'));
        let shares: Vec<f64> = shares.map(|share| share.parse::<f64>().unwrap() / 100.0).collect();
        let [rate, _confidence, low, high] = shares[..] else { panic!("{printed}") };
        [rate, low, high]
    };
    let runs: Vec<_> = (0..100).into_par_iter().map(run).collect();
    let truth = runs.iter().map(|[rate, ..]| rate).sum::<f64>() / runs.len() as f64;
    let covering = runs.iter().filter(|[_, low, high]| (*low..=*high).contains(&truth)).count();
    println!("{covering} of {} intervals cover {truth:.3}", runs.len());
    assert!(covering >= 93);
}

#[test]
fn a_bot_that_sorts_its_moves_gets_the_intervals_of_independent_pairs_also_from_shards() {
    let lab = with_bot("", "");
    lab.write("bots.py", course_bot("", "return random.choice(safe)"));
    for seed in 0..3 {
        lab.lab(&format!("run s.toml --set seed={seed} --out grouped")).ok();
        lab.lab(&format!("run s.toml --set seed={seed} --out single --set mine.restart=never")).ok();
        assert_eq!(lab.read("grouped/summary.csv"), lab.read("single/summary.csv"));
    }
    for shard in ["0/2", "1/2"] {
        lab.lab(&format!("run s.toml --set seed=2 --out shards --shard {shard}")).ok();
    }
    lab.lab("merge shards --out merged").ok();
    assert_eq!(lab.read("merged/summary.csv"), lab.read("single/summary.csv"));
}
