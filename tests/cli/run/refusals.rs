//! Bad input stops a run before anything is written, and other people's files are left alone.

use super::{QUICK, with_spec};

const GOOD_BOT: &str = "class StudentBot:\n    def decide(self, asp):\n        return 'U'\n";

#[test]
fn neither_bad_input_nor_a_dry_run_writes_anything() {
    let sandbox = with_spec(QUICK);
    sandbox.write("broken.txt", "#####\n#1%2#\n#####\n").write("bad.py", "import nothing_of_this_name\n");
    sandbox.lab(r#"run s.toml --set 'maps=["broken.txt"]'"#).refuses("broken.txt:2:3");
    sandbox.lab(r#"run s.toml --set 'players=["bad.py"]'"#).refuses("nothing_of_this_name");
    sandbox.write("q.toml", QUICK.replace("wall", "mine") + "[bots.mine]\nkind = 'alphabeta'\neval = 'blend'\n");
    sandbox.lab("run q.toml").refuses("mine cannot play on small_room");
    sandbox.lab("run s.toml --shard 2/2").refuses("shards count from 0");
    sandbox.lab("run s.toml --shard 0/2 --set stop.width=0.1").refuses("cannot be split into shards");
    sandbox.lab("run s.toml --threads 0").refuses("--threads");
    sandbox.lab("run s.toml --out s.toml").refuses("is not a folder");
    sandbox.lab("run s.toml --dry-run").ok().prints("wall against random").prints("total: 40 games");
    assert!(!sandbox.path("results").exists());
}

#[test]
fn files_that_are_not_the_labs_survive_even_a_fresh_run() {
    let sandbox = with_spec(QUICK);
    let files = ["a/notes.txt", "a/plots/mine.svg", "b/journal.lab"];
    for file in files {
        sandbox.write(file, "mine");
    }
    sandbox.lab("run s.toml --out a --fresh").ok();
    sandbox.lab("run s.toml --out b --fresh").refuses("is not a journal of this lab");
    assert_eq!(files.map(|file| sandbox.read(file)), ["mine"; 3]);
}

#[test]
fn a_broken_submission_is_set_aside_and_only_a_changed_one_plays_again() {
    let sandbox =
        with_spec("players = ['class/*/bots.py', 'wall']\nmaps = ['small_room']\ngames = 2\nmove_timeout = '1m'\n");
    sandbox
        .write("class/ann/bots.py", GOOD_BOT)
        .write("class/bob/bots.py", GOOD_BOT)
        .write("class/cy/bots.py", "def (");
    sandbox.lab("run s.toml --out a --threads 1").ok().tells("cy is set aside").tells("SyntaxError");
    assert_eq!(sandbox.rows("a/games.csv").len(), 6);
    sandbox.write("class/bob/bots.py", GOOD_BOT.replace("'U'", "'D'"));
    sandbox.lab("run s.toml --out a --threads 1").ok().tells("2 of 6 games are in the journal already");
}

#[test]
fn more_threads_than_cores_get_a_warning_only_when_a_clock_decides() {
    let sandbox = with_spec(QUICK);
    let run = format!("run s.toml --dry-run --threads {}", std::thread::available_parallelism().unwrap().get() + 1);
    sandbox.lab(&format!("{run} --set budget.time=5ms")).ok().tells("threads share");
    assert!(!sandbox.lab(&run).ok().stderr.contains("threads share"));
}

#[test]
fn a_set_too_large_for_memory_is_refused_before_it_is_made() {
    let spec =
        "game = 'tsp'\nplayers = 'nearest'\ninstances = { generate = 'uniform', cities = 100000, count = 100000 }";
    with_spec(spec).lab("run s.toml --dry-run").refuses("the limit for a run is 256 MB");
}

#[test]
fn a_bots_error_reaches_a_terminal_as_text() {
    let sandbox = with_spec("players = ['c/*/bots.py', 'wall', 'random']\ngames = 2");
    sandbox.write("c/ann/bots.py", "raise Exception('oops \\x1b[2J')");
    for args in ["run s.toml", "play --bots c/ann/bots.py wall"] {
        let ran = crate::sandbox::Ran::of(sandbox.command(args).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR"));
        assert!(!(ran.tells("oops").stderr).contains("\u{1b}[2J"));
    }
}
