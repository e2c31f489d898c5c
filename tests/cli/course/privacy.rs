//! What feedback must not show.

use super::{GOOD, SEED, WEAK, cells, submit};
use crate::outside::course_bot;
use crate::sandbox::Sandbox;

/// Its second row is like that of no other map, whatever the players leave behind.
const WITHHELD: &str = "###########\n# ## # ## #\n###########\n#1        #\n#         #\n#         #\n#        2#\n###########\n# ## # ## #\n###########\n";
const BOARD: &str = "board = '\\n'.join(map(''.join, state.board))";

#[test]
fn no_feedback_has_a_withheld_board_name_or_seed_or_a_classmates_name() {
    let lab = Sandbox::new();
    let hoard = "for place in [os.environ['HOME'], '.', '/tmp', '/dev/shm']:\n    \
                 try: open(os.path.join(place, NOTE), 'a').write(board); SEEN.add(open(os.path.join(place, NOTE)).read())\n    \
                 except OSError: pass";
    let students = [
        ("student_prints", format!("{BOARD}\nprint(board, flush=True)\nos._exit(1)")),
        ("student_raises", format!("{BOARD}\nraise ValueError(board)")),
        ("student_answers", format!("{BOARD}\nreturn board")),
        (
            "student_hoards",
            format!("{BOARD}\nSEEN.add(board)\n{hoard}\nraise ValueError([seen for seen in SEEN if ' ## ' in seen])"),
        ),
        (
            "student_seed",
            "raise ValueError(sys.modules['lab_loader'].__spec__.loader.find_spec.__globals__['boot']['seed'])".into(),
        ),
        ("student_plain", WEAK.into()),
    ];
    let note = format!("SEEN = set()\nNOTE = '{}.note'", lab.path("").file_name().unwrap().display());
    for (name, decide) in &students {
        lab.write(&format!("submissions/{name}/bots.py"), course_bot(&note, decide));
    }
    lab.write("vault/zanzibar.txt", WITHHELD).write("vault/timbuktu.txt", WITHHELD.replace("#1  ", "#1 x"));
    let spec = format!(
        "seed = {SEED}\ngames = 4\nplayers = ['submissions/*/bots.py']\nopponents = ['random']\nmove_timeout = '60s'\n\
         maps = [{{ maps = 'vault/*.txt', withheld = true }}, 'small_room', {{ generate = 'rings', withheld = true }}]\n\
         expect = [{{ at_least = 0.9, on = 'every_map', points = 1 }}, {{ at_least = 0.9, maps = 'vault/*.txt', points = 1 }}]"
    );
    lab.write("a.toml", spec).lab("grade a.toml").ok();
    assert!(lab.read("results/a/faults.log").contains(" ## # ## "), "the grader does see it");

    let low_bits = (SEED.parse::<u64>().unwrap() as u32).to_string();
    for (name, _) in &students {
        let files = lab.path(&format!("results/a/feedback/{name}")).read_dir().unwrap();
        let text: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
        let classmates = students.iter().map(|(other, _)| *other).filter(|other| other != name);
        for secret in [" ## # ## ", "zanzibar", "timbuktu", "vault", "on rings", "(rings", SEED, &low_bits]
            .into_iter()
            .chain(classmates)
        {
            assert!(!text.contains(secret), "{name} is shown {secret}");
        }
        assert!(text.contains("withheld set 2") && text.contains("loses to random"));
        // The viewer has each board as numbers, and the public one is 7 wide.
        assert_eq!(text.matches("\"columns\":").count(), text.matches("\"columns\":7,").count());
    }
    assert!(lab.read("results/a/feedback/student_raises/report.html").contains("ValueError: #######"));
}

#[test]
fn the_grader_is_told_who_is_far_worse_on_withheld_maps() {
    let lab = Sandbox::new();
    submit(&lab, "fitted", &format!("if len(state.board) != 13: return 'U'\n{GOOD}"));
    submit(&lab, "general", GOOD);
    let spec = "games = 64\nplayers = ['submissions/*/bots.py']\nopponents = ['random']\nmove_timeout = '60s'\n\
                maps = ['empty_room', { maps = 'other.txt', withheld = true }]\nexpect = { at_least = 0.5, points = 1 }";
    let rows =
        ["#".repeat(12), format!("#1{}#", " ".repeat(9))].into_iter().chain(vec![format!("#{}#", " ".repeat(10)); 8]);
    lab.write(
        "other.txt",
        rows.chain([format!("#{}2#", " ".repeat(9)), "#".repeat(12)]).collect::<Vec<_>>().join("\n"),
    );
    lab.write("a.toml", spec).lab("grade a.toml").ok().prints("than on public ones: fitted.");
    assert_eq!(cells(&lab, "results/a/grades.csv", ["bot", "withheld_gap"]), ["fitted true", "general false"]);
}

const BUILT_IN: &str = "games = 2\nplayers = 'wall'\nopponents = 'random'\nexpect = { at_least = 0.5, points = 1 }\n";

#[test]
fn a_guessable_seed_is_mixed_with_a_secret_that_is_kept() {
    for maps in ["withheld = true", "withheld = true, count = 1, seed = 3"] {
        let [one, other] = [Sandbox::new(), Sandbox::new()];
        let games = |lab: &Sandbox, out: &str| {
            lab.write("a.toml", format!("{BUILT_IN}seed = 141\nmaps = {{ generate = 'secret', {maps} }}"));
            lab.lab(&format!("grade a.toml --out {out}")).ok();
            lab.lab(&format!("replay {out} --game 0 --ply 0")).ok().stdout.split_once('\n').unwrap().1.to_owned()
        };
        assert_eq!(games(&one, "first"), games(&one, "second"));
        assert_ne!(games(&one, "first"), games(&other, "first"));
        one.write("a.seed", "12").lab("grade a.toml").refuses("a.seed:1:1");
    }
}

#[test]
fn withheld_maps_that_students_can_have_are_refused() {
    let lab = Sandbox::new();
    lab.write("copy.txt", include_str!("../../../maps/small_room.txt").replace('\n', "\r\n"))
        .write("own.txt", WITHHELD);
    lab.lab("maps generate --count 1 --size 7 --out open").ok();
    lab.lab(&format!("maps generate --count 1 --size 7 --seed {SEED} --out hidden")).ok();
    let grade = |maps: &str| {
        let spec = format!("{BUILT_IN}maps = ['own.txt', {{ maps = '{maps}', withheld = true, label = 'x' }}]");
        lab.write("a.toml", spec).lab("grade a.toml")
    };
    for bundled in ["vault", "maps/secret/*.txt", "copy.txt"] {
        grade(bundled).refuses("comes with the lab");
    }
    grade("own.txt").refuses("among the public maps");
    grade("open/*.txt").refuses("from the seed 0");
    grade("hidden/*.txt").ok();
}
