//! `lab solve tron`.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::read_input;
use crate::cli::{Exit, Threads, console};
use crate::engine::Player;
use crate::games::lightcycle::map;
use crate::games::lightcycle::tron::positions::{self, Given};
use crate::games::lightcycle::tron::solver::{DEFAULT_MEGABYTES, Goal, Prospect, SavedProofs, Solution, Solver};
use crate::{ErrorKind, Result, cancel, parse_time};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab solve tron maps/small_room.txt
  lab replay results/baselines --game 0 --json | lab solve tron --time 1 --json")]
pub struct Args {
    /// A board in map format, the name of a bundled map, or the lines of `lab replay --json`; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The player to move, where the input does not say
    #[arg(long, value_name = "1|2", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=2))]
    first: u8,
    /// Give up on a position after this time, such as 500ms or 2m; a bare number is seconds
    #[arg(long, value_name = "T", value_parser = parse_time)]
    time: Option<Duration>,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    /// Stop at one winning move, which can be much quicker than finding them all
    #[arg(long)]
    any: bool,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    threads: Threads,
}

#[derive(clap::Args)]
pub struct SolverArgs {
    /// The most memory for what the solver remembers
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_MEGABYTES, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
    /// Save the solver's progress in this folder, and go on from what it holds
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
}

impl SolverArgs {
    pub fn solver(&self) -> Result<Solver> {
        Ok(Solver::new(self.memory).saving(self.save.as_deref().map(SavedProofs::open).transpose()?))
    }

    /// `exit`, unless the work was interrupted.
    pub fn exit(&self, exit: Exit) -> Exit {
        if !cancel::requested() {
            return exit;
        }
        console::note(match self.save {
            Some(_) => "interrupted; the work so far is saved, and the same command goes on from there",
            None => "interrupted; with --save, a later call would go on from here",
        });
        Exit::Interrupted
    }
}

/// A bad line does not keep the others from being solved.
pub fn execute(args: &Args) -> Result<Exit> {
    let bundled = args.file.to_str().filter(|_| !args.file.exists()).and_then(map::named);
    let source = bundled.map_or_else(|| read_input(&args.file, positions::FILE_LIMIT), Ok)?;
    // Only now, so that Ctrl-C still ends a wait for standard input.
    let (lab, goal) = (args.threads.interruptible_lab(), if args.any { Goal::OneWin } else { Goal::EveryMove });
    lab.install(|| {
        let (mut solver, mut exit) = (args.solver.solver()?, Exit::Done);
        for (line, given) in positions::read(&source, Player::BOTH[usize::from(args.first - 1)]) {
            let answer = given.and_then(|given| match given {
                Given::WonBy(winner) => Ok(finished(winner, args.json)),
                Given::InPlay(state) => match lab.solve(&mut solver, &state, goal, args.time) {
                    Ok(solution) if args.json => Ok(solution.to_json(goal)),
                    Ok(solution) => Ok(to_text(&solution, state.status().to_move)),
                    Err(error) => Err(error.context(format_args!("{}:{line}", source.name()))),
                },
            });
            match answer {
                Ok(answer) => say!("{answer}"),
                Err(error) if error.kind != ErrorKind::BadInput => return Err(error),
                Err(error) => {
                    console::error(&error);
                    exit = Exit::BadInput;
                }
            }
            if cancel::requested() {
                break;
            }
        }
        Ok(args.solver.exit(exit))
    })
}

fn to_text(solution: &Solution, mover: Player) -> String {
    let result = match solution.result {
        Prospect::Win => "win",
        Prospect::Loss => "loss, whatever it plays",
        Prospect::Chance => "unknown, as it depends on where a trap's barriers fall",
        Prospect::Unknown => return format!("player {} to move: unknown, out of time", mover.number()),
    };
    let mut text = format!("player {} to move: {result}", mover.number());
    for (prospect, label) in
        [(Prospect::Win, "winning"), (Prospect::Chance, "up to chance"), (Prospect::Unknown, "not settled")]
    {
        let moves: Vec<String> = solution.moves_with(prospect).map(|direction| direction.letter().into()).collect();
        if !moves.is_empty() {
            text += &format!("; {label}: {}", moves.join(" "));
        }
    }
    text
}

fn finished(winner: Player, as_json: bool) -> String {
    if as_json {
        json!({ "result": "loss", "winning": "", "winner": winner.number() }).to_string()
    } else {
        format!("game over: player {} has won", winner.number())
    }
}
