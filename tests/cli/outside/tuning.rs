//! The candidates of a tuning take over each other's processes.

use super::{PYTHON, course_bot};
use crate::sandbox::Sandbox;

/// It notes each process that imports it, as a slow package would show in the time.
const PACKAGE: &str = "import os\nopen(os.environ['STARTS'], 'a').write('x')\nTURN = 1\n";
/// Whatever the earlier candidate left in the helper, or in the course's class, would change its moves.
const DECIDE: &str = "return safe[int(3 * DERIVED + package.TURN + len(helper.LOADS) + TronProblem.loads) % len(safe)]";
const PREAMBLE: &str = "import helper, package\nWEIGHT = 0.5\nDERIVED = 2 * WEIGHT\nhelper.LOADS.append(1)\n\
                        TronProblem.loads = getattr(TronProblem, 'loads', 0) + 1\n";

fn class(more: &str) -> Sandbox {
    let lab = Sandbox::new();
    let spec = format!(
        "games = 2\nmaps = 'small_room'\nplayers = 'mine'\nopponents = 'wall'\nmove_timeout = '60s'\n\
         bots.mine = {{ kind = 'python', path = 'bot/bots.py', interpreter = '{}' }}\n\
         [tune]\ngames = 80\n'mine.constants.WEIGHT' = {{ from = 0.0, to = 1.0 }}",
        *PYTHON
    );
    lab.write("s.toml", spec).write("site-packages/package.py", PACKAGE).write("bot/helper.py", "LOADS = []\n");
    lab.write("bot/bots.py", course_bot(&format!("{PREAMBLE}{more}"), DECIDE));
    lab
}

/// The trace of the search, and how many processes it took.
fn tune(lab: &Sandbox, flags: &str) -> (String, usize) {
    let mut command = lab.write("starts", "").command(&format!("run s.toml --threads 1 {flags}"));
    command.env("PYTHONPATH", lab.path("site-packages")).env("STARTS", lab.path("starts"));
    crate::sandbox::Ran::of(&mut command).ok();
    (lab.read("results/s/tuning.csv"), lab.read("starts").len())
}

#[test]
fn a_candidate_plays_in_a_used_process_as_in_a_new_one() {
    let (trace, starts) = tune(&class(""), "");
    // A function of the bot's that stays in another module rules out taking its process over.
    let (in_new_processes, new_starts) = tune(&class("package.hook = lambda: WEIGHT"), "");
    assert_eq!(trace, in_new_processes);
    assert!(starts <= 8 && new_starts >= 30, "{starts} and {new_starts}");
}

#[test]
fn a_package_counts_for_the_candidates_that_found_it_imported() {
    let lab = class("");
    let (first, _) = tune(&lab, "");
    lab.write("site-packages/package.py", PACKAGE.replace("TURN = 1", "TURN = 2"));
    let (resumed, _) = tune(&lab, "");
    assert_ne!(resumed, first);
    assert_eq!(resumed, tune(&lab, "--fresh").0);
}
