//! `lab solve tron`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use serde_json::json;

use super::{parse_time, read_input};
use crate::cli::threads::{LOG_INTERVAL, Threads};
use crate::cli::{Exit, console};
use crate::engine::Player;
use crate::games::lightcycle::direction::Direction;
use crate::games::lightcycle::state::AnyGridState;
use crate::games::lightcycle::tron::positions::{self, Given};
use crate::games::lightcycle::tron::solver::{DEFAULT_MEGABYTES, Effort, Goal, Prospect, Solution, Solver};
use crate::numbers::count;
use crate::{Result, cancel};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab solve tron maps/small_room.txt
  lab replay results/baselines --game 0 --json | lab solve tron --time 1 --json")]
#[command(mut_arg("threads", |threads| threads.help("How many threads search [default: one for each core]")))]
pub struct Args {
    /// A board in map format, or the lines of `lab replay --json`; - is standard input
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
    /// The most memory for what the solver remembers
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_MEGABYTES, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
    #[command(flatten)]
    threads: Threads,
}

/// A bad line does not keep the others from being solved.
pub fn execute(args: &Args) -> Result<Exit> {
    let source = read_input(&args.file, positions::FILE_LIMIT)?;
    // Only now, so that Ctrl-C still ends a wait for standard input.
    cancel::on_interrupt();
    args.threads.lab().install(|| {
        let (mut solver, mut exit) = (Solver::new(args.memory), Exit::Done);
        for (line, given) in positions::read(&source, Player::BOTH[usize::from(args.first - 1)]) {
            let answer = given.and_then(|given| match given {
                Given::WonBy(winner) => Ok(finished(winner, args.json)),
                Given::InPlay(state) => args
                    .answer(&mut solver, &state)
                    .map_err(|error| error.context(format_args!("{}:{line}", source.name()))),
            });
            match answer {
                Ok(answer) => say!("{answer}"),
                Err(error) => {
                    console::error(&error);
                    exit = Exit::BadInput;
                }
            }
            cancel::check()?;
        }
        Ok(exit)
    })
}

impl Args {
    fn answer(&self, solver: &mut Solver, state: &AnyGridState) -> Result<String> {
        let (start, spinner) = (Instant::now(), ProgressBar::new_spinner());
        let (nodes, lines_logged) = (AtomicU64::new(0), AtomicU64::new(0));
        let progress = |more| {
            let (nodes, seconds) = (nodes.fetch_add(more, Relaxed) + more, start.elapsed().as_secs());
            let message = || format!("solving: {} nodes in {seconds} s", count(nodes));
            let lines_due = seconds / LOG_INTERVAL.as_secs();
            if seconds > 0 && !spinner.is_hidden() {
                spinner.set_message(message());
            } else if lines_logged.fetch_max(lines_due, Relaxed) < lines_due {
                console::note(message());
            }
        };
        let deadline = self.time.and_then(|time| start.checked_add(time));
        let goal = if self.any { Goal::OneWin } else { Goal::EveryMove };
        let solution = solver.solve(state, goal, &mut Effort::Parallel { deadline, progress: &progress })?;
        spinner.finish_and_clear();
        Ok(if self.json { to_json(&solution, goal) } else { to_text(&solution, state.status().to_move) })
    }
}

fn letters(solution: &Solution, prospect: Prospect) -> String {
    solution.moves_with(prospect).map(Direction::letter).collect()
}

/// `win` promises that `winning` is all that was asked for, so it waits for the last move.
pub fn to_json(solution: &Solution, goal: Goal) -> String {
    let [winning, chance, unproven] =
        [Prospect::Win, Prospect::Chance, Prospect::Unknown].map(|of| letters(solution, of));
    let result = match solution.result {
        Prospect::Win if unproven.is_empty() || goal == Goal::OneWin && !winning.is_empty() => "win",
        Prospect::Loss => "loss",
        _ => "unknown",
    };
    let mut line = json!({ "result": result, "winning": winning });
    if solution.result == Prospect::Win && !unproven.is_empty() {
        line["unproven"] = unproven.into();
    }
    if !chance.is_empty() {
        line["chance"] = chance.into();
    }
    line.to_string()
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
        let moves: Vec<String> = letters(solution, prospect).chars().map(String::from).collect();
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
