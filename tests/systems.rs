//! What must hold on every operating system. These tests need `python3`, or on Windows `python`, and no shell.

#[path = "cli/sandbox.rs"]
#[expect(dead_code, reason = "the other tests use the rest")]
mod sandbox;

use std::fs;
use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use sandbox::Sandbox;

const PATIENCE: Duration = Duration::from_secs(120);

/// A course bot whose `decide` begins with `body`.
fn course_bot(body: &str) -> String {
    format!(
        "import time\nclass StudentBot:\n    moves = 0\n    def decide(self, asp):\n        self.moves += 1\n        {body}\n        \
         state = asp.get_start_state()\n        \
         return min(asp.get_safe_actions(state.board, state.player_locs[state.ptm]) or 'U')\n"
    )
}

fn total(lab: &Sandbox, column: &str) -> u64 {
    lab.rows("results/s/summary.csv").last().unwrap()[column].parse().unwrap()
}

#[test]
#[ignore = "plays the whole main job"]
fn the_main_job_gives_the_committed_results() {
    let lab = Sandbox::new();
    lab.lab("init").ok();
    lab.lab("run experiments/alpha_sweep.toml").ok();
    for file in ["summary.csv", "comparisons.csv", "report.md", "plots/sweep.svg"] {
        let committed =
            fs::read_to_string(format!("{}/results/alpha_sweep/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert!(lab.read(&format!("results/alpha_sweep/{file}")) == committed, "{file} differs");
    }
}

#[test]
fn a_killed_run_resumes_to_the_same_bytes_and_can_be_read_while_it_holds_its_folder() {
    let lab = Sandbox::new();
    lab.write("s.toml", "players = ['ta2']\nopponents = ['ta1']\ngames = 20000\nmaps = ['empty_room']");
    lab.lab("run s.toml --out whole").ok();
    let mut endless = lab.command("run s.toml --out hit --set games=100000000").stderr(Stdio::null()).spawn().unwrap();
    while fs::File::open(lab.path("hit/journal.lab")).and_then(|file| file.metadata()).map_or(0, |file| file.len())
        < 100_000
    {
        assert!(endless.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(5));
    }
    let (second, reader) = (lab.lab("run s.toml --out hit"), lab.lab("run s.toml --out hit --dry-run"));
    endless.kill().and_then(|()| endless.wait()).unwrap();
    second.exits(1).tells("another run is using hit");
    reader.ok();
    lab.lab("run s.toml --out hit").ok().tells("are in the journal already");
    assert!(lab.read("hit/games.csv") == lab.read("whole/games.csv"));
}

#[test]
fn the_folders_of_a_linux_run_open_and_a_pattern_needs_no_shell() {
    let lab = Sandbox::new();
    lab.write("r/journal.lab", include_bytes!("fixtures/outside-1/journal.lab")).lab("report r").ok();
    let (games, released) = (lab.read("r/games.csv"), include_str!("fixtures/outside-1/games.csv"));
    assert_eq!(games.split('\n').count(), released.split('\n').count());
    assert!(games.lines().zip(released.lines()).all(|(new, old)| new.starts_with(old)) && !games.contains('\r'));
    lab.lab("replay r --game 1").ok();
    lab.write("a0/journal.lab", include_bytes!("fixtures/shards-1/0.lab"));
    lab.write("a1/journal.lab", include_bytes!("fixtures/shards-1/1.lab")).lab("merge a* --out all").ok();
    assert!(!lab.rows("all/games.csv").is_empty());
}

#[test]
fn backslashes_give_the_results_that_slashes_give_and_an_escape_is_explained() {
    let lab = Sandbox::new();
    lab.lab("maps generate --size 7 --count 2 --out my/new").ok();
    lab.write("class/Zoë/bots.py", course_bot("pass"));
    let spec = "games = 4\nplayers = ['class/*/bots.py']\nopponents = ['wall']\nmaps = ['my/new/*.txt', 'my/new/secret_0000.txt']";
    lab.write("s.toml", spec).lab("run s.toml --out a").ok();
    lab.write("s.toml", spec.replace('/', "\\").replace('\n', "\r\n")).lab("run s.toml --out b").ok();
    assert_eq!(lab.read("a/summary.csv"), lab.read("b/summary.csv"));
    assert!(lab.read("b/summary.csv").contains("Zoë,wall,my/new/*.txt"));
    let whole_path = lab.path("class/Zoë/bots.py");
    let bot = format!("{}:class=StudentBot", whole_path.display());
    sandbox::Ran::of(lab.command("play --games 2 --bots wall").arg(bot)).ok().prints("Zo");
    for key in [
        r#"maps = ["C:\new"]"#,
        r#"maps = ["my\new\b.txt"]"#,
        r#"opponents = ["C:\new\bots.py"]"#,
        r#"maps = ["C:\maps"]"#,
    ] {
        lab.write("s.toml", format!("players = ['wall', 'ta1']\n{key}")).lab("run s.toml").refuses("'single quotes'");
    }
}

#[test]
fn a_python_bot_is_interrupted_when_late_and_its_text_stays_text() {
    let lab = Sandbox::new();
    let body =
        "print('é中')\n        if self.moves == 1: time.sleep(600)\n        if self.moves == 2: raise ValueError(WORD)";
    lab.write("bots.py", format!("WORD = ''\n{}", course_bot(body)));
    let spec = "players = ['bots.py']\nopponents = ['wall']\nmaps = ['empty_room']\ngames = 8\nmove_timeout = '300ms'";
    lab.write("s.toml", format!("{spec}\nbots.'bots.py'.constants.WORD = 'Zoë中'")).lab("run s.toml").ok();
    assert!(total(&lab, "timeouts") >= 8 && total(&lab, "crashes") > 0);
    let log = lab.read("results/s/faults.log");
    assert!(log.contains("It was at") && log.contains("ValueError: Zoë中"), "{log}");
}

#[test]
fn a_bot_above_its_memory_cap_crashes() {
    let lab = Sandbox::new();
    lab.write("bots.py", course_bot("if self.moves == 1: greedy = b'x' * (600 << 20); time.sleep(0.2)"));
    let spec = "players = ['bots.py']\nopponents = ['wall']\nmaps = ['small_room']\ngames = 2\nmove_timeout = '20s'";
    lab.write("s.toml", format!("{spec}\nbots.'bots.py'.memory_mb = 200")).lab("run s.toml").ok();
    // Wine accepts the cap, but does not enforce it.
    assert_eq!(total(&lab, "crashes") >= 2, std::env::var_os("WINELOADER").is_none());
}

/// A program that starts a helper and hangs when it is asked for a move. Both hold a connection for as long as they live.
fn hanging_program(timeout: &str) -> (Sandbox, TcpListener) {
    let (lab, listener) = (Sandbox::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = listener.local_addr().unwrap().port();
    let program = format!(
        "import socket, subprocess, sys, time\n\
         if len(sys.argv) == 1:\n    \
             for line in sys.stdin:\n        \
                 if '\"move\"' in line: break\n        \
                 print('{{\"ready\": true}}', flush=True)\n    \
             else: sys.exit()\n    \
             subprocess.Popen([sys.executable, __file__, 'helper'], start_new_session=True)\n\
         held = socket.create_connection(('127.0.0.1', {port}))\n\
         time.sleep(600)\n"
    );
    let bot = "bots.hangs = { kind = 'process', command = ['python3', 'hangs.py'] }";
    let spec = format!("players = ['hangs']\nopponents = ['wall']\ngames = 2\nmove_timeout = '{timeout}'\n{bot}");
    lab.write("hangs.py", program).write("s.toml", format!("{spec}\nmaps = ['small_room']\nstarts = 'map'"));
    (lab, listener)
}

fn assert_ends(mut connection: TcpStream) {
    connection.set_nonblocking(false).unwrap();
    connection.set_read_timeout(Some(PATIENCE)).unwrap();
    let ending = connection.read(&mut [0]).map_err(|cause| cause.kind());
    assert!(matches!(ending, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "it still lives: {ending:?}");
}

#[test]
fn a_program_that_hangs_is_killed_with_its_helper() {
    let (lab, listener) = hanging_program("2s");
    lab.lab("run s.toml").ok();
    assert!(total(&lab, "timeouts") >= 2 && lab.read("results/s/faults.log").contains("it was killed"));
    listener.set_nonblocking(true).unwrap();
    let connections: Vec<TcpStream> = listener.incoming().map_while(Result::ok).collect();
    assert!(connections.len() >= 2);
    connections.into_iter().for_each(assert_ends);
}

#[test]
fn killing_the_lab_kills_its_bots_and_their_helpers() {
    let (lab, listener) = hanging_program("10m");
    let mut running = lab.command("run s.toml --threads 1").stderr(Stdio::null()).spawn().unwrap();
    let connections: Vec<TcpStream> = listener.incoming().take(2).map(Result::unwrap).collect();
    running.kill().and_then(|()| running.wait()).unwrap();
    connections.into_iter().for_each(assert_ends);
}

#[cfg(windows)]
mod windows {
    use std::os::windows::fs::OpenOptionsExt;
    use std::process::Command;

    use super::sandbox::Ran;
    use super::*;

    #[test]
    fn a_table_that_excel_holds_open_is_named_and_nothing_is_lost() {
        const SHARE_READING: u32 = 1;
        let lab = Sandbox::new();
        lab.write("s.toml", "players = ['wall']\nopponents = ['random']\ngames = 10").lab("run s.toml").ok();
        let before = lab.read("results/s/summary.csv");
        let excel =
            fs::File::options().read(true).share_mode(SHARE_READING).open(lab.path("results/s/summary.csv")).unwrap();
        lab.lab("run s.toml --set games=20").exits(1).tells("summary.csv").tells("open in Excel");
        assert_eq!(lab.read("results/s/summary.csv"), before);
        drop(excel);
        lab.lab("run s.toml --set games=20").ok().tells("60 of 60 games are in the journal already");
    }

    #[test]
    fn a_set_is_made_again_without_sh_and_slurm_is_refused() {
        let lab = Sandbox::new();
        lab.lab("maps generate --size 9x7 --count 2 --exclude small_room --out 'my maps'").ok();
        let programs = std::path::Path::new(env!("CARGO_BIN_EXE_lab")).parent().unwrap().canonicalize().unwrap();
        let path =
            format!("{};{}", programs.to_string_lossy().trim_start_matches(r"\\?\"), std::env::var("PATH").unwrap());
        Ran::of(
            Command::new(lab.path("my maps").join("regenerate.cmd"))
                .arg("again")
                .current_dir(lab.path(""))
                .env("PATH", path),
        )
        .ok();
        assert_eq!(lab.read("again/manifest.csv"), lab.read("my maps/manifest.csv"));
        lab.write("s.toml", "players = ['wall', 'ta1']")
            .lab("submit s.toml --shards 2")
            .refuses("does not run on Windows");
    }
}
