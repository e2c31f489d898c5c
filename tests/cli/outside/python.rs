//! Course bots: what they are given, and what a spec can set in them.

use super::{CORNER, PYTHON, course_bot, play};
use crate::sandbox::{Ran, Sandbox};

const ON_CORNER: &str = "--map corner.txt --starts map --show-output --no-image";

fn with_corner() -> Sandbox {
    let lab = Sandbox::new();
    lab.write("corner.txt", CORNER);
    lab
}

#[test]
fn a_bot_that_prints_and_reads_stdin_plays_from_its_own_folder_whatever_its_name() {
    let lab = with_corner();
    let decide = "print('{\"move\": \"U\"}'); os.write(1, b'noise\\n'); sys.stderr.write('x' * 10_000_000)\n\
                  assert sys.stdin.read() == '' and os.environ['OMP_NUM_THREADS'] == '1'\n\
                  return open('move.txt').read() + resource.NOTHING";
    lab.write("Zoë's bot/bots.py", format!("\u{feff}{}", course_bot("import resource", decide).replace('\n', "\r\n")));
    lab.write("Zoë's bot/resource.py", "NOTHING = ''").write("Zoë's bot/move.txt", "R");
    for shadow in ["json", "support", "gamerunner"] {
        lab.write(&format!("Zoë's bot/{shadow}.py"), "raise SystemExit('never imported')");
    }
    let ran =
        play(&lab, "--bots \"Zoë's bot/bots.py\" wall --map corner.txt --starts map").ok().prints("Player 1 won!");
    assert_eq!(ran.stderr, "");
    assert!(!lab.path("Zoë's bot/__pycache__").exists());
}

#[test]
fn the_folders_own_problem_class_is_used_without_its_constructor_and_is_fresh_each_move() {
    let lab = Sandbox::new();
    lab.write("map.txt", "########\n#1@^   #\n########\n#2     #\n########\n");
    lab.write(
        "tronproblem.py",
        "class TronState:\n    def __init__(self, *parts): self.parts = parts\n\
         class TronProblem:\n    def __init__(self, path, first): open(path)\n    def mine(self): return 'R'\n",
    );
    lab.write(
        "bots.py",
        "class StudentBot:\n    def decide(self, asp):\n        board, *rest = asp._start_state.parts\n        \
         print(board[1][:4], *rest, asp._num_players)\n        board[1][0] = 'spoilt'\n        return asp.mine()\n",
    );
    play(&lab, "--bots student wall --map map.txt --starts map --show-output")
        .ok()
        .tells("['#', '1', '@', '^'] [(1, 1), (3, 1)] 0 {0: {}, 1: {}} 2")
        .tells("['#', 'x', 'x', '1'] [(1, 3), (3, 3)] 0 {0: {'ARMOR': 1, 'SPEED': 4}, 1: {}} 2");
}

#[test]
fn the_supplied_problem_class_predicts_every_position_that_the_lab_reaches() {
    let lab = Sandbox::new();
    lab.write("map.txt", "#########\n#1@^ x!x#\n#^x@ ! ^#\n# ! x ! #\n#^ ! @x^#\n#x!x ^@2#\n#########\n");
    // In self-play both processes append to one file: what each saw, and what it expects next.
    let decide = "move = random.choice(sorted(asp.get_safe_actions(state.board, state.player_locs[state.ptm], \
                  state.player_has_armor(state.ptm))) or ['U'])\nafter = asp.transition(state, move)\n\
                  show = lambda s: (s.board, s.player_locs, s.ptm, [sorted(p.items()) for p in s.player_powerups.values()])\n\
                  with open('seen.log', 'a') as log: print(show(state), 'over' if asp.is_terminal_state(after) else show(after), sep='\\n', file=log)\n\
                  return move";
    lab.write("bots.py", course_bot("", decide));
    play(&lab, "--bots student student --map map.txt --starts map --games 20").ok();
    let log = lab.read("seen.log");
    let lines: Vec<&str> = log.lines().collect();
    assert_eq!(lines.iter().filter(|line| **line == "over").count(), 20);
    assert!(log.contains("ARMOR") && log.contains("('SPEED', 1)"));
    for [expected, seen] in lines[1..].as_chunks().0.iter().filter(|[expected, _]| *expected != "over") {
        assert_eq!(expected, seen);
    }
}

#[test]
fn arguments_attributes_and_constants_are_set_without_editing_a_file() {
    let lab = with_corner();
    lab.write("lib/search.py", "DEPTH = 1\nWIDTH = 1\ndef depth(depth=DEPTH): return depth\n");
    lab.write(
        "mine.py",
        "from lib.search import *\nALPHA, BETA = 0, 0\nTWICE = 2 * ALPHA\nclass UserBot:\n    GAMMA = 0\n    \
         def __init__(self, name): self.name, self.weights = name, {'a': 0, 'b': 0}\n    def decide(self, asp):\n        \
         print(self.name, self.weights, TWICE, depth(), WIDTH, UserBot.GAMMA)\n        return 'R'\n",
    );
    let settings = "class=UserBot,args.name=x,attributes.weights.b=0.5,constants.ALPHA=3,constants.DEPTH=7,\
                    constants.lib.search.WIDTH=8,constants.UserBot.GAMMA=9";
    play(&lab, &format!("--bots mine.py:{settings} wall {ON_CORNER}")).ok().tells("x {'a': 0, 'b': 0.5} 6 7 8 9");
    for (setting, message) in [
        ("class=UserBot,args.name=x,constants.ALFA=1", r#"no constant "ALFA": did you mean "ALPHA"?"#),
        ("class=UserBot,args.name=x,attributes.wieghts=1", r#"no attribute "wieghts": did you mean "weights"?"#),
        ("class=UserBot", "missing 1 required positional argument: 'name'"),
        ("module=mine", "choose from: UserBot"),
    ] {
        play(&lab, &format!("--bots mine.py:{setting} wall")).refuses("mine cannot start").tells(message);
    }
}

#[test]
fn restart_decides_what_survives_a_game() {
    let lab = with_corner();
    lab.write(
        "bots.py",
        "games = 0\nclass StudentBot:\n    games = 0\n    def decide(self, asp): return 'R'\n    def cleanup(self):\n        \
         global games\n        games += 1\n        self.games += 1\n        print(f'<{games} {self.games}>', end='')\n",
    );
    for (restart, counts) in [("instance", "<1 1><2 1>"), ("never", "<1 1><2 2>"), ("game", "<1 1><1 1>")] {
        play(&lab, &format!("--bots student:restart={restart} wall --games 2 {ON_CORNER}")).ok().tells(counts);
    }
}

fn random_numbers(lab: &Sandbox, seed: u64) -> String {
    play(lab, &format!("--bots student wall --seed {seed} {ON_CORNER}")).ok().tells("0.").stderr
}

#[test]
fn the_seed_fixes_random_numbers_and_hashes() {
    let lab = with_corner();
    lab.write("bots.py", course_bot("print(random.random())", "print(random.random(), hash('U'))\nreturn 'R'"));
    let [first, again, other] = [1, 1, 2].map(|seed| random_numbers(&lab, seed));
    assert_eq!(first, again);
    assert!(first.split_whitespace().zip(other.split_whitespace()).all(|(a, b)| a != b), "{first}{other}");
}

#[test]
#[ignore = "needs numpy"]
fn the_seed_fixes_numpy_even_when_it_is_imported_late() {
    let lab = with_corner();
    lab.write("bots.py", course_bot("", "import numpy\nprint(numpy.random.rand())\nreturn 'R'"));
    let [first, again, other] = [1, 1, 2].map(|seed| random_numbers(&lab, seed));
    assert!(first == again && first != other, "{first}{again}{other}");
}

#[test]
fn a_missing_package_or_interpreter_is_named_with_the_remedy() {
    let lab = Sandbox::new();
    lab.write("bots.py", "import no_such_numpy");
    play(&lab, "--bots student wall").refuses("No module named 'no_such_numpy'").tells("-m pip install no_such_numpy");
    lab.lab("play --bots student wall --python python0").refuses("cannot run python0");
}

#[test]
fn an_open_lightbike_board_gets_a_wall_and_hides_the_pending_move() {
    let lab = Sandbox::new();
    lab.write("bots.py", course_bot("", "print(len(state.board), state.player_locs, state.ptm)\nreturn 'U'"));
    let ran = play(&lab, "--game lightbike --bots wall student --starts map --show-output --no-image").ok();
    assert!(ran.stderr.starts_with("32 [(5, 5), (26, 26)] 1\n"), "{}", ran.stderr);
}

#[test]
fn in_other_games_decide_gets_the_request() {
    let lab = Sandbox::new();
    lab.write("bots.py", "class StudentBot:\n    def decide(self, request): return int(request['legal'][0])\n");
    assert_eq!(play(&lab, "--game four --bots student random --games 2").ok().stderr, "");
}

#[test]
fn the_example_spec_sweeps_a_constant_of_the_example_bot() {
    let lab = Sandbox::new();
    let mut command = lab.command("run --threads 1 --set games=6 --set move_timeout=60s --set confirm=false --out out");
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/outside_bots.toml"));
    let path = std::path::Path::new(&*PYTHON).parent().unwrap();
    Ran::of(command.env("PATH", format!("{}:{}", path.display(), std::env::var("PATH").unwrap()))).ok();
    let games = lab.rows("out/games.csv");
    let moves = |horizon: &str| -> Vec<&String> {
        games.iter().filter(|game| game["mine.constants.HORIZON"] == horizon).map(|game| &game["moves"]).collect()
    };
    assert!(moves("1").len() == 12 && moves("1") != moves("20"));
    assert!(games.iter().all(|game| game["ending"] == "normal") && !lab.path("out/faults.log").exists());
}

#[test]
fn the_supplied_problem_class_can_be_built_from_a_map_file() {
    let lab = with_corner();
    lab.write("room.txt", "#####\r\n#1 ?#\r\n#?  #\r\n#  2#\r\n#####\r\n");
    let check = "state = TronProblem('room.txt', 1).get_start_state()\n(a, b), (c, d) = state.player_locs\n\
                 print('built', state.ptm, a + c, b + d, state.board[a][b], CellType.is_powerup(state.board[1][3]))\nreturn 'R'";
    play(lab.write("bots.py", course_bot("", check)), &format!("--bots student wall {ON_CORNER}"))
        .ok()
        .tells("built 1 4 4 1 True");
}

#[test]
fn python_2_code_gets_a_hint_and_other_errors_do_not() {
    let lab = with_corner();
    for (code, hinted) in [("print 'hello'", true), ("import Queue", true), ("xrange(3)", true), ("ranje(3)", false)] {
        let ran = play(lab.write("bots.py", code), "--bots student wall").refuses("cannot start");
        assert_eq!(ran.stderr.contains("Python 2"), hinted, "{}", ran.stderr);
    }
    lab.write("bots.py", course_bot("", "{}.iteritems()"));
    play(&lab, &format!("--bots student wall {ON_CORNER}")).ok().tells("looks like Python 2");
}

#[test]
fn a_member_of_an_enum_is_the_move_that_it_equals() {
    let lab = Sandbox::new();
    let preamble = "import enum\nWay = enum.Enum('Way', {way + 'AY': way for way in 'UDLR'}, type=str)";
    lab.write("bots.py", course_bot(preamble, "return Way(safe[0])"));
    let ran = play(&lab, "--bots ./bots.py wall --map small_room --games 2").ok();
    assert!(!ran.stderr.contains("illegal"), "{}", ran.stderr);
}

#[test]
fn an_exception_is_a_crash_with_its_traceback_whatever_it_holds() {
    let lab = Sandbox::new();
    for error in ["ValueError(os.fsdecode(b'caf\\xe9'))", "ValueError('\\U0001f600' * 99999)", "Mute()"] {
        let preamble = "class Mute(Exception):\n    def __str__(self): return 1 / 0";
        lab.write("bots.py", course_bot(preamble, &format!("raise {error}")));
        let ran = play(&lab, "--bots ./bots.py wall --map small_room --games 2").ok();
        assert!(!ran.tells("crash: it raised an error").tells("in decide").stderr.contains("illegal"));
    }
}
