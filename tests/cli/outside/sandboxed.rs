//! `sandbox = true`.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::process::Command;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::{CORNER, PLAY_SAFE, PYTHON, course_bot, shell_bot};
use crate::sandbox::{Ran, Sandbox};

const SPEC: &str = "games = 2\nplayers = ['class/*/bots.py']\nopponents = ['random']\nmaps = ['corner.txt']\n\
                    starts = 'map'\nmove_timeout = '60s'\nsandbox = true\n";

/// Runs a class in which each student's bot does one thing before it moves. Returns those for whom that failed.
fn failing(lab: &Sandbox, students: &[(&str, &str)], more: &str) -> Vec<String> {
    failing_without(&[], lab, students, more)
}

/// Makes `command` find a kernel that lacks these system calls.
fn lacking(calls: &[i64], mut command: Command) -> Command {
    let (rules, missing) =
        (calls.iter().map(|&call| (call, Vec::new())).collect(), SeccompAction::Errno(libc::ENOSYS as u32));
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, missing, std::env::consts::ARCH.try_into().unwrap());
    let filter: BpfProgram = filter.unwrap().try_into().unwrap();
    // SAFETY: applying a filter allocates nothing.
    unsafe {
        command.pre_exec(move || seccompiler::apply_filter(&filter).map_err(|_| std::io::Error::last_os_error()))
    };
    command
}

fn failing_without(calls: &[i64], lab: &Sandbox, students: &[(&str, &str)], more: &str) -> Vec<String> {
    for (name, action) in students {
        let bot = course_bot("import multiprocessing, shutil, socket, tempfile", &format!("{action}\nreturn safe[0]"));
        lab.write(&format!("class/{name}/bots.py"), bot);
    }
    lab.write("corner.txt", CORNER).write("a.toml", SPEC);
    let command = lab.command(&format!("run a.toml --set 'class/*/bots.py.interpreter={}' {more}", *PYTHON));
    Ran::of(lacking(calls, command).env("GRADER_TOKEN", "x")).ok();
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
    let top = lab.path("").display().to_string();
    lab.write("notes.txt", "").write("class/link/data.txt", "");
    symlink(lab.path("notes.txt"), lab.path("class/link/outside")).unwrap();
    let students = [
        ("classmate", "open('../link/bots.py')"),
        ("classmate_by_path", &format!("open('{top}/class/link/bots.py')")),
        ("file", &format!("open('{top}/notes.txt')")),
        ("link", "open('outside')"),
        ("list", &format!("os.listdir('{top}/class')")),
        ("tcp", &connect),
        ("udp", &send),
        ("unix", &format!("socket.socket(socket.AF_UNIX).connect('{top}/unix')")),
        ("variable", "os.environ['GRADER_TOKEN']"),
        ("write", &format!("open('{top}/class/write/log.txt', 'w')")),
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
        ("chmod", &format!("os.chmod('{}', 0)", lab.path("notes.txt").display())),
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
    let preamble = "import support\nopen(__file__[:-2] + 'npy')";
    lab.write("class/ann.py", course_bot(preamble, "return safe[0]"))
        .write("class/support.py", "")
        .write("class/ann.npy", "");
    lab.write("class/bob.py", course_bot("import ann", "return safe[0]")).write("corner.txt", CORNER);
    lab.write("a.toml", SPEC.replace("*/bots.py", "???.py"))
        .lab("run a.toml")
        .ok()
        .tells("bob cannot start: ModuleNotFoundError");
    assert_eq!(lab.rows("results/a/games.csv").len(), 2);
    lab.lab("grade a.toml --out g --set expect.at_least=0").ok();
    let rows = lab.rows("g/grades.csv").into_iter().map(|row| format!("{} {}", row["bot"], row["status"]));
    assert_eq!(rows.collect::<Vec<_>>(), ["ann graded", "bob set_aside"]);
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

#[test]
fn a_bot_writes_beside_itself_into_a_copy_and_is_still_known_by_the_originals() {
    let lab = Sandbox::new();
    lab.write("class/ann/src/debug.log", "old").write("class/ann/data/move", "0").write("corner.txt", CORNER);
    // It is too large to copy, and so are all of those.
    std::fs::File::create(lab.path("class/ann/data/weights")).unwrap().set_len(65 << 20).unwrap();
    (0..600).for_each(|number| _ = lab.write(&format!("class/ann/data/many/{number}"), ""));
    let decide = "here = pathlib.Path(__file__).resolve().parent\nopen('debug.log', 'a').write('new')\n\
                  os.makedirs('logs', exist_ok=True); (here.parent / 'data/cache').write_text('x')\n\
                  assert os.path.getsize('../data/weights') and len(os.listdir('../data/many')) == 600\n\
                  open('../data/many/99')\nreturn safe[int((here / '../data/move').read_text())]";
    lab.write("class/ann/src/bots.py", course_bot("import pathlib", decide));
    lab.write("a.toml", SPEC.replace("*/bots.py", "*/src/bots.py")).lab("run a.toml").ok();
    assert_eq!(lab.rows("results/a/faults.csv"), []);
    assert!(lab.read("class/ann/src/debug.log") == "old" && !lab.path("class/ann/data/cache").exists());
    lab.lab("run a.toml").ok().tells("2 of 2 games are in the journal");
    lab.write("class/ann/data/move", "9").lab("run a.toml").ok().tells("data/move has changed");
    let real = lab.path("class/ann/src/bots.py").canonicalize().unwrap();
    assert!(lab.read("results/a/faults.log").contains(&format!("File \"{}\"", real.display())));
}

#[test]
fn a_python_bots_log_in_tmp_is_its_own() {
    let (lab, log) = (Sandbox::new(), format!("/tmp/bot-{}.log", std::process::id()));
    let preamble = format!("import logging, pathlib\nlogging.basicConfig(filename='{log}')");
    let decide = format!("logging.error('move')\nassert 'move' in pathlib.Path('{log}').read_text()\nreturn safe[0]");
    lab.write("class/ann/bots.py", course_bot(&preamble, &decide)).write("corner.txt", CORNER);
    lab.write("a.toml", SPEC).lab("run a.toml").ok();
    assert_eq!(lab.rows("results/a/faults.csv"), []);
    assert!(lab.rows("results/a/games.csv").len() == 2 && !std::path::Path::new(&log).exists());
}

#[test]
fn a_league_keeps_the_whole_of_a_submission() {
    let lab = Sandbox::new();
    lab.write("class/ann/src/bots.py", course_bot("MOVE = open('../data/move').read()", "return MOVE"));
    lab.write("class/ann/data/move", "R").write("corner.txt", CORNER);
    lab.write("a.toml", SPEC.replace("']\nopponents = ['", "', '")).lab("league a.toml --out l").ok();
    assert!(lab.rows("l/league.csv").iter().any(|row| row["bot"] == "ann"));
}

#[test]
fn workers_start_by_any_method_with_or_without_shared_memory() {
    let pool = |method| {
        format!("with multiprocessing.get_context('{method}').Pool(1) as pool: assert pool.apply(abs, [-1]) == 1")
    };
    let value = "value = multiprocessing.Value('i', 1)\nwith value.get_lock(): assert not multiprocessing.Semaphore(0).acquire(False)";
    let students = [("forkserver", &*pool("forkserver")), ("spawn", &pool("spawn")), ("value", value)];
    for calls in [&[][..], &[libc::SYS_unshare]] {
        assert_eq!(failing_without(calls, &Sandbox::new(), &students, ""), [""; 0]);
    }
}

#[test]
fn a_program_has_its_own_files_and_the_shared_ones_but_no_rivals() {
    let lab = Sandbox::new();
    let commands = [
        ("ann", "['sh', 'all/ann/bin/solve.sh']"),
        ("bob", "['./all/bob/solve.sh']"),
        ("cy", "['sh', '-c', 'cd all/cy && sh solve.sh']"),
        ("di", "['sh', 'solve.sh']\nfolder = 'all/di'"),
    ];
    let top = lab.path("").display().to_string();
    let mut spec =
        "game = 'tsp'\ngames = 1\nsandbox = true\nmove_timeout = '60s'\nplayers = ['ann', 'bob', 'cy', 'di']\n\
                    instances = { generate = 'uniform', cities = 3 }\n"
            .to_owned();
    for (name, command) in commands {
        spec += &format!("[bots.{name}]\nkind = 'process'\ncommand = {command}\n");
        let script = format!("all/{name}/{}solve.sh", if name == "ann" { "bin/" } else { "" });
        let notes = commands.map(|(owner, _)| format!("{top}/all/{owner}/notes")).join(" ");
        let text =
            format!("#!/bin/sh\ncat >/dev/null; : >\"$0.log\"; cat {notes} {top}/shared >&2 2>/dev/null; exit 1");
        lab.write(&script, text).write(&format!("all/{name}/notes"), format!("<{name}>"));
        std::fs::set_permissions(lab.path(&script), PermissionsExt::from_mode(0o755)).unwrap();
    }
    lab.write("shared", "<shared>").write("a.toml", spec).lab("run a.toml").ok();
    let log = lab.read("results/a/faults.log");
    let mut seen: Vec<&str> = log.lines().map(str::trim).filter(|line| line.starts_with('<')).collect();
    seen.sort();
    assert_eq!(seen, ["<ann><shared>", "<bob><shared>", "<cy><shared>", "<di>"], "{log}");
}

#[test]
fn without_landlock_root_runs_each_bot_as_a_user_who_is_shut_out_of_what_is_private() {
    let lab = Sandbox::new();
    let decide = format!(
        "open('log', 'w'); assert os.getuid() and open('data').read() == 'own'\n\
         assert not os.path.exists('{}')\nreturn safe[0]",
        lab.path("a.toml").display()
    );
    lab.write("class/ann/bots.py", course_bot("", &decide)).write("class/ann/data", "own");
    lab.write("corner.txt", CORNER).write("a.toml", SPEC);
    let run = |mode| {
        std::fs::set_permissions(lab.path(""), PermissionsExt::from_mode(mode)).unwrap();
        Ran::of(&mut lacking(&[libc::SYS_landlock_create_ruleset], lab.command("run a.toml")))
    };
    if !rustix::process::geteuid().is_root() {
        run(0o700).refuses("only root can do without it");
        return;
    }
    run(0o755).exits(1).tells("chmod o-rwx");
    run(0o700).ok().tells("a user of its own");
    assert_eq!((lab.rows("results/a/games.csv").len(), lab.rows("results/a/faults.csv").len()), (2, 0));
}

#[test]
#[ignore = "needs a JDK and Node.js"]
fn java_and_node_start_in_a_sandbox_and_write_files() {
    let lab = Sandbox::new();
    let java = "public class Bot { public static void main(String[] a) throws Exception { System.in.readAllBytes(); \
                java.io.File.createTempFile(\"bot\", null); new java.io.FileWriter(\"log\").close(); System.out.println(\"0 1 2\"); } }";
    lab.write("java/Bot.java", java);
    lab.write(
        "node/bot.js",
        "fs = require('fs'); fs.writeFileSync(__dirname + '/log', fs.readFileSync(0)); console.log('0 1 2')",
    );
    let spec = "game = 'tsp'\ngames = 1\nsandbox = true\nmove_timeout = '60s'\nplayers = ['java', 'node']\n\
                instances = { generate = 'uniform', cities = 3 }\n\
                bots.java = { kind = 'process', command = ['java', 'java/Bot.java'] }\n\
                bots.node = { kind = 'process', command = ['node', 'node/bot.js'] }";
    lab.write("a.toml", spec).lab("run a.toml").ok();
    assert_eq!(lab.rows("results/a/faults.csv"), []);
}

#[test]
fn a_script_gets_the_interpreter_that_it_names_but_not_the_users_other_programs() {
    let lab = Sandbox::new();
    for (file, text) in [("opt/bin/lua5.4", "#!/bin/sh\nexec sh \"$1\""), ("home/bin/upload", "token")] {
        std::fs::set_permissions(lab.write(file, text).path(file), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let [opt, home] = ["opt/bin", "home/bin"].map(|folder| lab.path(folder).display().to_string());
    lab.write("bot/run.sh", format!("cat {home}/upload || lua5.4 bot.lua")).write("bot/bot.lua", shell_bot(PLAY_SAFE));
    let bot = "[bots.shell]\nkind = 'process'\nfolder = 'bot'\ncommand = ['sh', 'run.sh']";
    lab.write("corner.txt", CORNER).write("a.toml", SPEC.replace("class/*/bots.py", "shell") + bot);
    Ran::of(lab.command("run a.toml").env("PATH", format!("{opt}:{home}:/usr/bin:/bin"))).ok();
    assert_eq!(lab.rows("results/a/faults.csv"), []);
}
