//! `lab maps check`.

use std::collections::HashMap;
use std::time::Duration;

use crate::cli::solve::SolverArgs;
use crate::cli::{Exit, Threads, console};
use crate::engine::Player;
use crate::games::lightcycle::map::{Cell, Map};
use crate::games::lightcycle::tron::solver::Prospect;
use crate::jobs::maps::{Facts, GeneratedMap, ProvenStarts};
use crate::numbers::{counted, percent};
use crate::report::csv;
use crate::report::labels::Format;
use crate::stats::Estimate;
use crate::text::for_terminal;
use crate::{CheckOptions, ErrorKind, Result, cancel, parse_time};

#[derive(clap::Args)]
#[command(mut_group("SolverArgs", |group| group.requires("prove")))]
pub struct Args {
    /// Files, folders, patterns or names of bundled maps
    #[arg(required = true, value_name = "MAP")]
    maps: Vec<String>,
    /// Print a row for each map, with the columns of manifest.csv
    #[arg(long)]
    csv: bool,
    /// Spend up to this time on each map proving who wins its starts, such as 500ms or 2m; a bare number is seconds
    #[arg(long, value_name = "T", value_parser = parse_time)]
    prove: Option<Duration>,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    options: CheckOptions,
    #[command(flatten)]
    threads: Threads,
}

/// A file that is no map, or too large to prove, is bad input, but the others are still checked.
pub fn execute(args: &Args) -> Result<Exit> {
    let (mut exit, mut solver) = (Exit::Done, args.solver.solver()?);
    let mut first_with_layout = HashMap::new();
    let (mut rows, mut proven_rows, lab) = (Vec::new(), Vec::new(), args.threads.interruptible_lab());
    for checked in lab.check_maps(&args.maps, &args.options)? {
        let Ok(GeneratedMap { map, facts, .. }) = checked.inspect_err(console::error) else {
            exit = Exit::BadInput;
            continue;
        };
        if args.prove.is_some() && cancel::requested() {
            break;
        }
        let name = facts.name.clone();
        let prove = |time| lab.install(|| ProvenStarts::of(&map, time, &mut solver, &*lab.events));
        let proof = match args.prove.map(prove).transpose() {
            Err(error) if error.kind == ErrorKind::BadInput => {
                console::error(&error.context(&name));
                exit = Exit::BadInput;
                continue;
            }
            proof => proof?,
        };
        if args.csv {
            match proof {
                Some(proof) => proven_rows.push((facts, proof.counts())),
                None => rows.push(facts),
            }
            continue;
        }
        say!("{name}");
        describe(&map, &facts).iter().for_each(|(key, value)| say!("  {:16}{value}", format!("{key}:")));
        if let (Some(rate), Some(low), Some(high)) =
            (facts.first_mover_rate, facts.first_mover_low, facts.first_mover_high)
        {
            let (rate, bot) = (
                Format::PERCENT.whole(Estimate { value: rate, low, high }),
                for_terminal(&args.options.self_play.balance_bot),
            );
            say!("  {:16}{rate} (how often it wins when {bot} plays itself)", "first_mover:");
        }
        let original = first_with_layout.entry(map.canonical_key()).or_insert_with(|| name.clone());
        let repeat =
            (*original != name).then(|| format!("the same layout as {original}, up to rotation or reflection"));
        problems(&map).into_iter().chain(repeat).for_each(|problem| say!("  {:16}{problem}", "note:"));
        proof.iter().for_each(|proof| show_proof(&map, proof));
    }
    let table = if args.prove.is_some() { csv::in_memory(&proven_rows) } else { csv::in_memory(&rows) };
    console::print(format_args!("{}", String::from_utf8_lossy(&table)));
    Ok(args.solver.exit(exit))
}

/// The map, with a mark on each cell where the first mover can start.
fn show_proof(map: &Map, proof: &ProvenStarts) {
    let mut marks: Vec<char> = map.cells().map(|cell| map.tile(cell).glyph()).collect();
    for &(cell, prospect) in &proof.0 {
        marks[cell.index(map.width())] = match prospect {
            Prospect::Win => 'W',
            Prospect::Loss => 'L',
            Prospect::Chance => 'C',
            Prospect::Unknown => '.',
        };
    }
    let counts = proof.counts();
    let (wins, losses, unproven) = (counts.first_mover_wins, counts.second_mover_wins, counts.unproven);
    let rest = match proof.0.iter().filter(|start| start.1 == Prospect::Chance).count() {
        0 => format!("{unproven} unproven (.)"),
        lucky => format!("{lucky} up to chance (C), {} unproven (.)", unproven - lucky),
    };
    say!("  {:16}the first mover wins {wins} (W), loses {losses} (L); {rest}", "starts:");
    marks.chunks(map.width()).for_each(|row| say!("  {:16}{}", "", String::from_iter(row)));
}

fn describe(map: &Map, facts: &Facts) -> [(&'static str, String); 8] {
    let swap = map.swap().map_or(String::new(), |swap| format!(" ({} swaps the starts)", swap.name()));
    let connectivity = match facts.start_distance {
        Some(distance) => format!("connected, {} between the starts", counted(distance.into(), "move")),
        None => "separated: no safe moves lead from one player to the other".into(),
    };
    let mirror_rate = |rate| format!("{} (how often mirror, moving second, beats voronoi)", percent(rate));
    [
        ("size", facts.size.clone()),
        ("symmetry", format!("{}{swap}", facts.symmetry)),
        ("connectivity", connectivity),
        ("free_cells", facts.free_cells.to_string()),
        ("chokepoints", facts.chokepoints.to_string()),
        ("powerups", facts.powerups.to_string()),
        ("mirror_win", facts.mirror_win.to_string()),
        ("mirror_rate", facts.mirror_rate.map_or("not measured; see --mirror-games".into(), mirror_rate)),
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
        problems.extend(near_symmetry(map));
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

/// What keeps a map from having a symmetry that swaps its starts, if that is little. Cells are `row:column`, from 0.
fn near_symmetry(map: &Map) -> Option<String> {
    let (swap, pairs) = map.nearly_kept()?;
    let shown = |cell: Cell| format!("{cell} is {:?}", map.tile(cell).glyph());
    let mut faults: Vec<_> =
        pairs.into_iter().map(|[cell, image]| format!("{} but {}", shown(cell), shown(image))).collect();
    let [one, two] = map.starts();
    let opposite = swap.image(one, map.width(), map.height());
    if opposite != two && opposite != one {
        faults.push(format!("player 2 is on {two}, not on {opposite}"));
    }
    let list = faults.iter().map(|fault| format!("\n{:20}{fault}", "")).collect::<String>();
    (!faults.is_empty())
        .then(|| format!("it would have {} symmetry, but for these (row:column, from 0):{list}", swap.name()))
}
