//! Early stopping and exit codes.

use super::{QUICK, assert_same_tables, with_spec};

#[test]
fn a_rule_stops_at_the_same_pair_whatever_the_threads_and_whatever_else_the_journal_holds() {
    let sandbox = with_spec(QUICK);
    let run = r#"run s.toml --set games=2000 --set 'maps=["small_room","empty_room"]'"#;
    let rule = "--set stop.elo0=-60 --set stop.elo1=-40";
    sandbox.lab(&format!("{run} --out one --threads 1 {rule}")).ok().prints("H1");
    sandbox.lab(&format!("{run} --out rich")).ok();
    sandbox.lab(&format!("{run} --out rich --threads 5 {rule}")).ok();
    assert_same_tables(&sandbox, "one", "rich");
    assert!((40..1000).contains(&sandbox.rows("one/games.csv").len()));
}

#[test]
fn expectations_set_the_exit_code() {
    for (bar, code) in [(0.2, 0), (0.999, 3)] {
        with_spec(&format!("{QUICK}[[expect]]\nat_least = {bar}\n")).lab("run s.toml").exits(code);
    }
    with_spec(&format!("{QUICK}[[expect]]\nat_least = 0.5\n")).lab("run s.toml --set games=2").exits(4);
}
