//! `lab maps check`.

use std::collections::HashMap;

use crate::base::numbers::counted;
use crate::cli::{Exit, console};
use crate::grid::map::Map;
use crate::mapset::Facts;
use crate::problem::Player;
use crate::report::csv;

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, patterns or names of bundled maps
    #[arg(required = true, value_name = "MAP")]
    maps: Vec<String>,
    /// Print a row for each map, with the columns of manifest.csv
    #[arg(long)]
    csv: bool,
}

/// A file that is no map is bad input, but does not keep the others from being checked.
pub fn execute(args: &Args) -> Exit {
    let mut exit = Exit::Done;
    let mut first_with_layout = HashMap::new();
    let mut rows = Vec::new();
    for map in super::read(&args.maps) {
        let Ok((name, map)) = map.inspect_err(console::error) else {
            exit = Exit::BadInput;
            continue;
        };
        let facts = Facts::of(&name, &map);
        if args.csv {
            rows.push(facts);
            continue;
        }
        say!("{name}");
        describe(&map, &facts).iter().for_each(|(key, value)| say!("  {:16}{value}", format!("{key}:")));
        let original = first_with_layout.entry(map.canonical_key()).or_insert_with(|| name.clone());
        let repeat =
            (*original != name).then(|| format!("the same layout as {original}, up to rotation or reflection"));
        problems(&map).into_iter().chain(repeat).for_each(|problem| say!("  {:16}{problem}", "note:"));
    }
    console::print(format_args!("{}", String::from_utf8_lossy(&csv::in_memory(&rows))));
    exit
}

fn describe(map: &Map, facts: &Facts) -> [(&'static str, String); 7] {
    let swap = map.swap().map_or(String::new(), |swap| format!(" ({} swaps the starts)", swap.name()));
    let connectivity = match facts.start_distance {
        Some(distance) => format!("connected, {} between the starts", counted(distance.into(), "move")),
        None => "separated: no safe moves lead from one player to the other".into(),
    };
    [
        ("size", facts.size.clone()),
        ("symmetry", format!("{}{swap}", facts.symmetry)),
        ("connectivity", connectivity),
        ("free_cells", facts.free_cells.to_string()),
        ("chokepoints", facts.chokepoints.to_string()),
        ("powerups", facts.powerups.to_string()),
        ("mirror_win", facts.mirror_win.to_string()),
    ]
}

/// What is legal, but may not be what the map's author meant.
fn problems(map: &Map) -> Vec<String> {
    let mut problems = Vec::new();
    if map.mirror_win() {
        problems
            .push("player 2 wins by mirroring; a powerup or a free cell that is its own image prevents that".into());
    }
    if map.swap().is_none() {
        problems.push("no symmetry swaps the starts, so starts = \"random\" keeps the map's own".into());
    }
    for player in Player::BOTH.into_iter().filter(|&player| !map.has_safe_move(map.starts()[player])) {
        problems.push(format!("player {} has no safe move", player.number()));
    }
    let sealed = map.topology().sealed_cells;
    if sealed > 0 {
        problems.push(format!("{} sealed off from both players", counted(sealed as u64, "free cell")));
    }
    if let Some(gap) = map.border_gap() {
        problems.push(format!("the border is open at {gap}; the course's engine needs it closed"));
    }
    problems
}
