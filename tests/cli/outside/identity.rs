//! A bot is what it imports, opens and runs, and what is said about it belongs to the games shown.

use std::fs;
use std::process::Stdio;

use super::{PLAY_SAFE, PYTHON, Running, course_bot, eventually, shell_bot};
use crate::sandbox::{Ran, Sandbox};

const REUSED: &str = "4 of 4 games are in the journal";

fn with_bot(table: &str) -> Sandbox {
    let lab = Sandbox::new();
    let spec = "games = 4\nplayers = 'mine'\nopponents = 'wall'\nmaps = 'small_room'\nmove_timeout = '60s'";
    lab.write("s.toml", format!("{spec}\n[bots.mine]\n{table}\n"));
    lab
}

fn with_python(keys: &str) -> Sandbox {
    with_bot(&format!("kind = 'python'\npath = 'bot/bots.py'\ninterpreter = '{}'\n{keys}", *PYTHON))
}

fn run(lab: &Sandbox, args: &str) -> Ran {
    lab.lab(&format!("run s.toml --threads 1 --out r {args}")).ok()
}

#[track_caller]
fn replays(lab: &Sandbox, reason: &str) {
    let ran = run(lab, "").tells("the games of mine are played again").tells(reason);
    assert!(!ran.stderr.contains("are in the journal"), "{}", ran.stderr);
}

#[test]
fn a_python_bot_is_its_imports_and_its_data_but_not_its_neighbours() {
    let lab = with_python("");
    let decide = "import helper\nopen('moves.txt', 'a').write('.')\nos.path.exists('book.bin')\n\
                  return safe[helper.INDEX + int(open('../index.log').read())] if safe[1:] else safe[0]";
    lab.write("bot/bots.py", course_bot("sys.path.append('../lib')", decide));
    lab.write("lib/helper.py", "INDEX = 0").write("index.log", "0");
    run(&lab, "");
    assert!(lab.read("r/run.json").contains("\"../lib/helper.py\""));
    lab.write("bot/analyse.py", "print(1)").write("lib/other.py", "").write("bot/moves.txt", "");
    run(&lab, "").tells(REUSED);
    for (file, content, reason) in [
        ("lib/helper.py", "INDEX = -1", "lib/helper.py has changed"),
        ("index.log", "1", "index.log has changed"),
        ("bot/book.bin", "", "bot/book.bin is new"),
        ("bot/boardprinter.py", "BoardPrinter = None", "bot/boardprinter.py is new"),
    ] {
        lab.write(file, content);
        replays(&lab, reason);
    }
    fs::remove_file(lab.path("bot/boardprinter.py")).unwrap();
    run(&lab, "--dry-run").prints("4");
    run(&lab, "").tells(REUSED);

    fs::create_dir(lab.path("moved")).unwrap();
    for name in ["bot", "lib", "index.log", "s.toml", "r"] {
        fs::rename(lab.path(name), lab.path("moved").join(name)).unwrap();
    }
    lab.lab("run moved/s.toml --out moved/r").ok().tells(REUSED);
}

#[test]
fn a_program_is_what_it_runs_lists_and_reads_back() {
    let lab = with_bot("kind = 'process'\ncommand = ['sh', 'bot.sh']\nfolder = 'bot'");
    let learn = "cat learnt > /dev/null; echo $$ >> learnt";
    lab.write("bot/bot.sh", "ls ../books > /dev/null; exec sh ../engine/engine.md").write("bot/learnt", "");
    lab.write("engine/engine.md", shell_bot(&format!("{learn}; {PLAY_SAFE}"))).write("books/a", "");
    run(&lab, "");
    run(lab.write("bot/notes.txt", ""), "").tells(REUSED);
    replays(lab.write("bot/learnt", "retrained"), "bot/learnt has changed");
    replays(lab.write("books/b", ""), "books has changed");
    replays(lab.write("engine/engine.md", shell_bot(PLAY_SAFE)), "engine/engine.md has changed");
}

#[test]
fn behind_a_sandbox_the_folder_counts_and_listed_files_take_the_place_of_either() {
    let lab = with_python("wrapper = ['sh', '-c', 'exec \"$0\" \"$@\"']");
    run(lab.write("bot/bots.py", course_bot("", "return safe[0]")), "");
    replays(lab.write("bot/unused.py", ""), "bot/unused.py is new");
    run(&lab, "--set mine.files=[\\\"*.py\\\"]");
    run(lab.write("bot/notes.txt", ""), "--set mine.files=[\\\"*.py\\\"]").tells(REUSED);
}

#[test]
fn an_edit_during_a_run_stops_it_and_none_of_its_games_are_kept() {
    let lab = with_python("");
    let wait = "if len(open('moves.log').read()) == 2 and not os.path.exists('waiting'):\n    open('waiting', 'w')\n    \
                while not os.path.getsize('waiting'): time.sleep(0.01)\n\
                return safe[0] if open('careful').read() == '1' else 'U'";
    let bot = course_bot("", wait) + "    def cleanup(self): open('moves.log', 'a').write('.')\n";
    lab.write("bot/bots.py", bot).write("bot/careful", "1").write("bot/moves.log", "");
    let mut command = lab.command("run s.toml --threads 1 --out r");
    let mut running =
        Running(command.stderr(fs::File::create(lab.path("err")).unwrap()).stdout(Stdio::null()).spawn().unwrap());
    eventually("the second pair begins", || lab.path("bot/waiting").exists());
    lab.write("bot/careful", "0").write("bot/waiting", "go");
    assert_eq!(running.exit_code(), Some(1));
    assert!(lab.read("err").contains("bot/careful changed while mine was playing"), "{}", lab.read("err"));

    run(lab.write("bot/careful", "1"), "").tells("2 of 4 games are in the journal");
    let resumed = lab.read("r/games.csv");
    run(&lab, "--fresh");
    assert_eq!(resumed, lab.read("r/games.csv"));
}

#[test]
fn the_fault_log_has_the_faults_of_the_games_shown() {
    let lab = with_python("");
    lab.write("bot/bots.py", course_bot("", "assert len(state.board) < 10, 'too large'\nreturn safe[0]"));
    run(&lab, "--set maps=empty_room").tells("had faults");
    assert!(!run(&lab, "").stderr.contains("fault") && !lab.path("r/faults.log").exists());
    run(&lab, "--set maps=empty_room").tells(REUSED).tells("had faults");
    let log = lab.read("r/faults.log");
    fs::remove_file(lab.path("r/faults.log")).unwrap();
    lab.lab("report r").ok();
    assert!(log.contains("too large") && log == lab.read("r/faults.log"));
}

#[test]
fn shards_merge_with_their_faults_unless_their_files_differ() {
    let lab = with_python("");
    lab.write("bot/bots.py", course_bot("", "return safe[int(open('../index').read())]")).write("index", "0");
    run(&lab, "--shard 0/2");
    run(lab.write("index", "9"), "--shard 1/2");
    lab.lab("merge r --out r").refuses("another ../index of mine");
    run(&lab, "--shard 0/2").tells("index has changed");
    lab.lab("merge r --out r").ok();
    let merged = ["r/games.csv", "r/faults.log"].map(|file| lab.read(file));
    run(&lab, "").tells(REUSED);
    run(&lab, "--fresh");
    assert_eq!(merged, ["r/games.csv", "r/faults.log"].map(|file| lab.read(file)));
}

#[test]
fn a_journal_from_before_files_were_followed_still_opens_with_its_log() {
    let lab = with_python("");
    lab.write("r/journal.lab", include_bytes!("../../fixtures/outside-1/journal.lab")).write("r/faults.log", "kept");
    lab.lab("report r").ok();
    for (file, released) in [
        ("r/games.csv", include_str!("../../fixtures/outside-1/games.csv")),
        // The nodes of an outside bot are not known, which is now an empty cell.
        ("r/summary.csv", &include_str!("../../fixtures/outside-1/summary.csv").replace(",16.5,0,", ",16.5,,")),
        ("r/faults.log", "kept"),
    ] {
        let written = lab.read(file);
        assert_eq!(written.lines().count(), released.lines().count());
        assert!(written.lines().zip(released.lines()).all(|(new, old)| new.starts_with(old)), "{written}");
    }
    run(lab.write("bot/bots.py", course_bot("", "return safe[0]")), "").tells("an older lab");
}

#[test]
fn a_journal_of_format_2_still_opens_with_its_files_and_faults() {
    let lab = Sandbox::new();
    lab.write("r/journal.lab", include_bytes!("../../fixtures/outside-2/journal.lab")).lab("report r").ok();
    assert_eq!(lab.rows("r/games.csv").len(), 4);
    assert!(lab.read("r/faults.log").contains("IndexError") && lab.read("r/run.json").contains("\"bots.py\": \""));
}

#[test]
fn a_new_link_to_a_file_or_a_new_file_with_its_bytes_is_no_change() {
    let lab = with_python("");
    // Another program does this while the bot reads the file, as a backup or a package manager would.
    let decide =
        "open('weights').read()\nopen('asked', 'w')\nwhile os.path.exists('asked'): time.sleep(0.001)\nreturn safe[0]";
    lab.write("bot/bots.py", course_bot("", decide)).write("bot/weights", "1");
    let mut running = Running(
        lab.command("run s.toml --threads 1 --out r").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
    );
    while running.0.try_wait().unwrap().is_none() {
        if lab.path("bot/asked").exists() {
            fs::hard_link(lab.path("bot/weights"), lab.path("backup")).unwrap();
            fs::remove_file(lab.path("backup")).unwrap();
            fs::rename(lab.write("same", "1").path("same"), lab.path("bot/weights")).unwrap();
            fs::remove_file(lab.path("bot/asked")).unwrap();
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert_eq!(running.exit_code(), Some(0));
    run(&lab, "").tells(REUSED);
}
