//! What goes wrong with the machine costs no bot a move, and leaves nothing in the journal.
#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};
use std::time::Duration;

use super::{CORNER, PYTHON, Running, course_bot, eventually, play, shell_bot};
use crate::sandbox::{Ran, Sandbox};

fn with_spec(keys: &str, preamble: &str, decide: &str) -> Sandbox {
    let lab = Sandbox::new();
    let spec = "players = 'bots.py'\nopponents = 'wall'\nmaps = 'corner.txt'\nstarts = 'map'";
    lab.write("s.toml", format!("{spec}\n{keys}\n[bots.'bots.py']\ninterpreter = '{}'\n", *PYTHON));
    lab.write("corner.txt", CORNER).write("bots.py", course_bot(preamble, decide));
    lab
}

/// `lab run` at the end of a line for the shell.
fn run_after(lab: &Sandbox, line: &str, args: &str) -> Command {
    let mut command = Command::new("sh");
    let line = format!("{line} \"$0\" run s.toml --out r {args}");
    command.args(["-c", &line, env!("CARGO_BIN_EXE_lab")]).current_dir(lab.path(""));
    command
}

fn start(mut command: Command) -> Running {
    Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
}

#[track_caller]
fn assert_faultless(lab: &Sandbox) {
    let rows = lab.rows("r/summary.csv");
    assert!(rows.iter().all(|row| row["timeouts"] == "0" && row["crashes"] == "0" && row["games"] != "0"), "{rows:?}");
    assert!(!lab.path("r/faults.log").exists());
}

const THINK: &str =
    "def think(seconds):\n    end = time.process_time() + seconds\n    while time.process_time() < end: pass";
/// Keeps the lab and its bots on the first processor that they may use.
const ON_ONE_CORE: &str = "exec taskset -c $(taskset -cp $$ | sed 's/.*: //; s/[,-].*//')";

#[test]
fn on_a_crowded_core_only_a_bot_that_needs_too_long_is_late() {
    let lab = with_spec("games = 16\nmove_timeout = '100ms'", THINK, "think(0.04)\nreturn 'R'");
    Ran::of(&mut run_after(&lab, ON_ONE_CORE, "--threads 8")).ok();
    assert_faultless(&lab);
    lab.write("bots.py", course_bot(THINK, "think(600)"));
    Ran::of(&mut run_after(&lab, ON_ONE_CORE, "--threads 2 --set games=4")).ok();
    assert_eq!(lab.rows("r/summary.csv")[0]["timeouts"], "4");
}

fn signal(id: &str, signal: i32) {
    // SAFETY: the call takes no pointer.
    assert_eq!(unsafe { libc::kill(id.parse().unwrap(), signal) }, 0);
}

/// In its first move the bot writes its process id, and is then busy until it is told to go on.
const ANNOUNCE: &str = "if not os.path.exists('id'):\n    open('new', 'w').write(str(os.getpid())); os.rename('new', 'id')\n    \
                        while not os.path.getsize('go'): pass\nreturn 'R'";

fn announcing(timeout: &str) -> Sandbox {
    let lab = with_spec(&format!("games = 2\nmove_timeout = '{timeout}'"), "", ANNOUNCE);
    lab.write("go", "");
    lab
}

#[test]
fn a_suspended_job_goes_on_without_a_late_move() {
    let lab = announcing("2s");
    let mut running = start(run_after(&lab, "exec", ""));
    eventually("the bot thinks", || lab.path("id").exists());
    signal(&lab.read("id"), libc::SIGSTOP);
    running.signal(libc::SIGSTOP);
    std::thread::sleep(Duration::from_millis(2500));
    running.signal(libc::SIGCONT);
    std::thread::sleep(Duration::from_millis(100));
    signal(&lab.write("go", "on").read("id"), libc::SIGCONT);
    assert_eq!(running.exit_code(), Some(0));
    assert_faultless(&lab);
}

#[test]
fn a_bot_that_is_killed_from_outside_plays_the_pair_again_and_nohup_holds() {
    let lab = announcing("60s");
    let mut running = start(run_after(&lab, "exec nohup", ""));
    eventually("the bot thinks", || lab.path("id").exists());
    running.signal(libc::SIGHUP);
    signal(&lab.read("id"), libc::SIGKILL);
    assert_eq!(running.exit_code(), Some(0));
    assert_faultless(&lab);

    lab.write("bots.py", course_bot("", "os.kill(os.getpid(), 9)")).lab("run s.toml --out r").ok();
    assert_eq!(lab.rows("r/summary.csv")[0]["crashes"], "2");
}

#[test]
fn few_open_files_are_made_to_do_or_reported_as_the_labs_lack() {
    let lab = Sandbox::new();
    let table = format!("[bots.'*/bots.py']\ninterpreter = '{}'", *PYTHON);
    lab.write(
        "s.toml",
        format!(
            "players = '*/bots.py'\nmaps = 'small_room'\ngames = 2\nopponents_each = 2\nmove_timeout = '60s'\n{table}"
        ),
    );
    (0..10).for_each(|student| _ = lab.write(&format!("s{student}/bots.py"), course_bot("", "return safe[0]")));
    let ran = Ran::of(&mut run_after(&lab, "ulimit -n 12; exec", "--threads 1")).exits(1).tells("ulimit -n");
    assert!(!ran.stderr.contains("set aside"), "{}", ran.stderr);
    Ran::of(&mut run_after(&lab, "ulimit -n 40; exec", "--threads 1")).ok();
    assert_faultless(&lab);
}

#[test]
fn a_full_disk_under_a_bot_stops_the_run_and_stores_nothing() {
    let lab = with_spec(
        "games = 2\nmove_timeout = '60s'",
        "",
        "os.write(os.open(os.environ['LOG'], os.O_WRONLY), b'.')\nreturn 'R'",
    );
    Ran::of(&mut run_after(&lab, "LOG=/dev/full", "")).exits(1).tells("No space left");
    Ran::of(&mut run_after(&lab, "LOG=/dev/null", "")).ok();
    assert_faultless(&lab);
}

#[test]
fn a_helper_that_thinks_off_the_clock_is_flagged() {
    let lab = Sandbox::new();
    // The opponent takes as long as the helper needs, so that the machine's load does not matter.
    let helper = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.01)\n\
                  waited = time.time() - os.path.getmtime('helper.py')\n\
                  while time.process_time() < 0.5 + 1.5 * waited: pass\nopen('done', 'w')\ntime.sleep(600)";
    lab.write(
        "bots.py",
        course_bot("import subprocess; subprocess.Popen([sys.executable, 'helper.py'])", "return 'R'"),
    );
    lab.write("bot.sh", shell_bot(": > go; until [ -e done ]; do sleep 0.05; done; echo '{\"move\":\"U\"}'"));
    lab.write("corner.txt", CORNER).write("helper.py", helper);
    let opponent = r#"process:command=["sh","bot.sh"]"#;
    play(&lab, &format!("--bots student '{opponent}' --map corner.txt --starts map")).ok().tells("student used ");
}
