//! `lab review`, its marks in replays, and playing on from a ply.

mod advice;
mod causes;
mod positions;
mod resuming;
mod suite;

use serde_json::Value;

use crate::sandbox::{Ran, Row, Sandbox};

/// Player 2 has two moves. Player 1 has four if it starts to the right, and one if it goes up.
const DEAD_END: &str = "\
#######
# ###2#
#1  # #
##  # #
#######
";
/// Time enough for any small board, however loaded the machine.
pub const REVIEW: &str = "review out --time 1m";

/// The table of a bot that answers `first` while player 1 is on its start of [`DEAD_END`], and `later` after that.
fn scripted(lab: &Sandbox, name: &str, [first, later]: [&str; 2]) -> String {
    let script = format!(
        r#"while read -r line; do case $line in *'"start"'*) echo '{{}}';; *'"move"'*)
case $line in *'#1  #'*) echo '{{"move":"{first}"}}';; *) echo '{{"move":"{later}"}}';; esac;; esac; done"#
    );
    lab.write(&format!("{name}.sh"), script);
    format!("bots.{name} = {{ kind = 'process', command = ['sh', '{name}.sh'] }}\n")
}

/// A pair of games on each of `maps` for each scripted bot, in the folder `out`.
fn run_scripted(lab: &Sandbox, maps: &str, bots: &[(&str, [&str; 2])]) {
    let names: Vec<_> = bots.iter().map(|(name, _)| name).collect();
    let tables: String = bots.iter().map(|(name, moves)| scripted(lab, name, *moves)).collect();
    let spec = format!("players = {names:?}\nopponents = ['wall']\nmaps = {maps}\nstarts = 'map'\ngames = 2\n");
    lab.write("dead_end.txt", DEAD_END).write("spec.toml", format!("{spec}move_timeout = '60s'\n{tables}"));
    lab.lab("run spec.toml --out out").ok();
}

fn json_lines(ran: Ran) -> Vec<Value> {
    ran.ok().stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn number(row: &Row, column: &str) -> usize {
    row[column].parse().unwrap()
}
