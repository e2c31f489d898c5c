//! `sandbox = true`.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::UnixListener;
use std::process::Command;

use super::{CORNER, PLAY_SAFE, PYTHON, course_bot, shell_bot};
use crate::sandbox::{Ran, Sandbox};

const SPEC: &str = "games = 2\nplayers = ['class/*/bots.py']\nopponents = ['random']\nmaps = ['corner.txt']\n\
                    starts = 'map'\nmove_timeout = '60s'\nsandbox = true\n";

/// Runs a class in which each student's bot does one thing before it moves. Returns those for whom that failed.
fn failing(lab: &Sandbox, students: &[(&str, &str)], more: &str) -> Vec<String> {
    for (name, action) in students {
        let bot = course_bot("import multiprocessing, shutil, socket, tempfile", &format!("{action}\nreturn safe[0]"));
        lab.write(&format!("class/{name}/bots.py"), bot);
    }
    lab.write("corner.txt", CORNER).write("a.toml", SPEC);
    let mut command = lab.command(&format!("run a.toml --set 'class/*/bots.py.interpreter={}' {more}", *PYTHON));
    Ran::of(command.env("GRADER_TOKEN", "x")).ok();
    let verdicts = lab.rows("results/a/verdicts.csv").into_iter().filter(|row| row["verdict"] != "ok");
    let mut failing: Vec<_> = verdicts.map(|row| row["bot"].clone()).collect();
    failing.sort();
    failing
}

#[test]
fn what_works_without_a_sandbox_reaches_no_other_file_socket_or_variable_in_one() {
    let lab = Sandbox::new();
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixListener::bind(lab.path("unix")).unwrap();
    let connect = format!("socket.create_connection(('127.0.0.1', {}))", tcp.local_addr().unwrap().port());
    let send = format!(
        "socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', {}))",
        udp.local_addr().unwrap().port()
    );
    lab.write("notes.txt", "").write("class/link/data.txt", "");
    symlink(lab.path("notes.txt"), lab.path("class/link/outside")).unwrap();
    let students = [
        ("classmate", "open('../link/bots.py')"),
        ("file", "open('../../notes.txt')"),
        ("link", "open('outside')"),
        ("list", "os.listdir('..')"),
        ("tcp", &connect),
        ("udp", &send),
        ("unix", "socket.socket(socket.AF_UNIX).connect('../../unix')"),
        ("variable", "os.environ['GRADER_TOKEN']"),
        ("write", "open('log.txt', 'w')"),
    ];
    assert_eq!(failing(&lab, &students, ""), students.map(|(name, _)| name));
    assert!(failing(&lab, &students, "--set sandbox=false").is_empty());
}

#[test]
fn a_bot_keeps_its_own_files_a_scratch_folder_and_what_is_readable() {
    let lab = Sandbox::new();
    lab.write("class/own/deep/data.txt", "").write("support/table.txt", "").write("notes.txt", "");
    let students = [
        ("own", "open('deep/data.txt')"),
        ("scratch", "shutil.copy('bots.py', tempfile.mkdtemp()); open(os.path.expanduser('~/log'), 'w')"),
        ("shared", "open('../../support/table.txt')"),
        ("chmod", "os.chmod('../../notes.txt', 0)"),
        // The lab must not take a file that the sandbox has refused for one that changes the bot.
        ("snoop", "try: open('../../results/a/journal.lab')\nexcept OSError: pass"),
    ];
    assert_eq!(failing(&lab, &students, "--set 'class/*/bots.py.readable=[\"support\"]'"), [""; 0]);
    assert_ne!(lab.path("notes.txt").metadata().unwrap().permissions().mode() & 0o777, 0);
}

#[test]
fn greed_and_a_false_report_of_a_full_disk_are_the_bots_own_faults() {
    let lab = Sandbox::new();
    let students = [
        ("big_file", "tempfile.TemporaryFile(buffering=0).truncate(1 << 30)"),
        ("disk", "raise OSError(28, 'No space left on device')"),
        ("many_files", "[open(tempfile.mktemp(), 'w').truncate(30 << 20) for _ in range(3)]; time.sleep(30)"),
        ("memory", "bytearray(600 << 20)"),
        ("prints", "print('x' * (30 << 20))"),
    ];
    assert_eq!(failing(&lab, &students, ""), ["big_file", "disk", "many_files", "memory"]);
    assert!(lab.read("results/a/faults.log").contains("it wrote more than 64 MB of files"));
}

#[test]
fn in_a_shared_folder_a_bot_has_the_shared_modules_but_no_classmate() {
    let lab = Sandbox::new();
    lab.write("class/ann.py", course_bot("import support", "return safe[0]")).write("class/support.py", "");
    lab.write("class/bob.py", course_bot("import ann", "return safe[0]")).write("corner.txt", CORNER);
    lab.write("a.toml", SPEC.replace("*/bots.py", "???.py"))
        .lab("run a.toml")
        .ok()
        .tells("bob cannot start: PermissionError");
    assert_eq!(lab.rows("results/a/games.csv").len(), 2);
}

#[test]
fn a_virtual_environment_and_a_program_run_in_a_sandbox() {
    let lab = Sandbox::new();
    Ran::of(Command::new(&*PYTHON).args(["-m", "venv", "--without-pip"]).arg(lab.path("venv"))).ok();
    let packages = lab.path("venv/lib").read_dir().unwrap().next().unwrap().unwrap().path().join("site-packages");
    std::fs::write(packages.join("installed.py"), "").unwrap();
    lab.write("class/ann/bots.py", course_bot("import installed", "return safe[0]")).write("corner.txt", CORNER);
    lab.write("sh/bot.sh", shell_bot(&format!("cat ../a.toml >&2 && exit; {PLAY_SAFE}")));
    let bots = "[bots.'class/*/bots.py']\ninterpreter = 'venv/bin/python'\n[bots.shell]\nkind = 'process'\nfolder = 'sh'\ncommand = ['sh', 'bot.sh']";
    lab.write("a.toml", SPEC.replace("random", "shell") + bots).lab("run a.toml").ok();
    assert_eq!(lab.rows("results/a/faults.csv"), []);
}

#[test]
fn a_run_of_submissions_warns_until_the_spec_says_whether_they_get_a_sandbox() {
    let lab = Sandbox::new();
    lab.write("class/ann/bots.py", "").write("corner.txt", CORNER).write("a.toml", SPEC.replace("sandbox = true", ""));
    let warns = |more: &str| lab.lab(&format!("run a.toml --dry-run {more}")).ok().stderr.contains("have no sandbox");
    assert_eq!(["", "--set sandbox=true", "--set sandbox=false"].map(warns), [true, false, false]);
}
