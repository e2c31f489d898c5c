//! Programs as solvers.

use crate::sandbox::Sandbox;

#[test]
fn an_answer_is_scored_by_the_checker_and_a_fault_is_the_solvers_own() {
    let lab = Sandbox::new();
    lab.write("line.txt", "4\n0 0\n30 0\n10 0\n20 0\n");
    let solvers = [
        ("right", "read -r count; cat >&2; [ $count = 4 ] && echo 0 2 3 1", "60s"),
        ("repeating", "cat >&2; echo 0 2 2 1", "60s"),
        ("crashing", "cat >&2; echo 0 2 3 1; exit 1", "60s"),
        ("late", "cat >&2; sleep 600", "10ms"),
    ];
    let tables = solvers.map(|(name, script, time)| {
        format!("[bots.{name}]\nkind = 'process'\ncommand = ['sh', '-c', '{script}']\nbudget.time = '{time}'\n")
    });
    let players = solvers.map(|(name, ..)| name);
    lab.write("spec.toml", format!("game = 'tsp'\nplayers = {players:?}\nmaps = ['line.txt']\n{}", tables.concat()));
    lab.lab("run spec.toml --out out").ok();
    let games = lab.rows("out/games.csv");
    let results: Vec<_> = games.iter().map(|game| (&*game["ending"], game["score"].parse::<f64>().unwrap())).collect();
    assert_eq!(results, [("normal", 30.0), ("illegal", 60.0), ("crash", 60.0), ("timeout", 60.0)]);
    assert!(lab.read("out/faults.log").contains("illegal: its answer:1:5"));
}
