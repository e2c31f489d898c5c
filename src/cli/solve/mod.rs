//! `lab solve`: exact results for positions of a game, or the best answer to a puzzle in the time given.

mod tron;

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use self::tron::SolverArgs;
use super::{Exit, console};
use crate::engine::scene::Scene;
use crate::engine::{Budget, Meter, Puzzle, Turn};
use crate::games::tetris::Tetris;
use crate::games::tsp::Tsp;
use crate::games::{four, pursuit};
use crate::report::{image, picture};
use crate::spec::Spec;
use crate::{Error, ErrorKind, Kind, Result, Rng, Source, cancel, parse_time, source};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const FRAME_TIME: Duration = Duration::from_millis(250);

#[derive(clap::Subcommand)]
pub enum Problem {
    /// Prove who wins a Tron position, and by which moves
    Tron(tron::Args),
    /// Score Four in a Row positions exactly: a line of moves in, "moves score" out
    Four(GameArgs),
    /// Solve a pursuit world exactly: the result, its time and both first moves
    Pursuit(GameArgs),
    /// Plan where a known sequence of pieces drops
    Tetris(PuzzleArgs),
    /// Find a short path through cities, or a short tour of a TSPLIB file
    Tsp(PuzzleArgs),
}

#[derive(clap::Args)]
pub struct GameArgs {
    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Give up on a position or a runner after this time, such as 500ms or 2m; a bare number is seconds
    #[arg(long, value_name = "T", value_parser = parse_time)]
    time: Option<Duration>,
}

#[derive(clap::Args)]
pub struct PuzzleArgs {
    /// The instance; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Answer within this time by the clock, such as 500ms or 2m; a bare number is seconds [default: 10s]
    #[arg(long, value_name = "T", value_parser = parse_time)]
    time: Option<Duration>,
    /// Search this many nodes instead, which gives the same answer on every machine
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// One of those that `lab bots` lists [default: beam for tetris, lk for tsp]
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// Set a parameter of the solver
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Seed of the solver's random choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Also draw the answer: .svg or .png for the result, .gif for a replay
    #[arg(long, value_name = "FILE", value_parser = parse_picture)]
    picture: Option<PathBuf>,
}

pub fn execute(problem: Problem) -> Result<Exit> {
    match problem {
        Problem::Tron(args) => tron::execute(&args),
        Problem::Four(args) => solve_four(&args),
        Problem::Pursuit(args) => {
            say!("{}", pursuit::solve(&read_input(&args.file, pursuit::FILE_LIMIT)?, args.time)?);
            Ok(Exit::Done)
        }
        Problem::Tetris(args) => solve_puzzle::<Tetris>(&args),
        Problem::Tsp(args) => solve_puzzle::<Tsp>(&args),
    }
}

/// Answers each line as it arrives, and goes on after a bad one.
fn solve_four(args: &GameArgs) -> Result<Exit> {
    let (name, reader) = open_input(&args.file)?;
    let mut exit = Exit::Done;
    for line in four::scores(&name, reader, args.time) {
        match line {
            Ok(score) => say!("{score}"),
            Err(error) => {
                console::error(&error);
                let bad_input = error.kind == ErrorKind::BadInput || exit == Exit::BadInput;
                exit = if bad_input { Exit::BadInput } else { Exit::Failed };
            }
        }
    }
    Ok(exit)
}

fn solve_puzzle<P: Puzzle>(args: &PuzzleArgs) -> Result<Exit> {
    let kinds = P::catalog().bots;
    let kind = Kind::find(&kinds, "solver", args.solver.as_deref().unwrap_or(P::DEFAULT_SOLVER))?;
    let params = Spec::new("").set_from_text(&args.set)?.to_table()?.to_params(Path::new(""));
    let solver = P::solver(kind.name, &params.checked(&kind.params)?)?;

    let events = super::Threads::default().lab().events;
    let claim =
        |path| if has_extension(path, "gif") { image::claim_gif(path, &*events) } else { image::claim(path, &*events) };
    let picture = args.picture.as_deref().map(claim).transpose()?;
    let source = read_input(&args.file, P::FILE_LIMIT)?;
    let started = Instant::now();
    let instance = P::read_instance(&source)?;
    // Only now, so that Ctrl-C still ends a wait for standard input.
    cancel::on_interrupt();
    let budget = args.nodes.map_or(Budget::Time(args.time.unwrap_or(DEFAULT_TIME)), Budget::Nodes);
    console::note(format_args!("{} has {budget}; Ctrl-C gives its best answer so far", kind.name));
    let meter = match budget {
        Budget::Time(time) => Meter::wall(time.saturating_sub(started.elapsed())),
        Budget::Nodes(_) => Meter::new(budget),
    };
    let mut turn = Turn { budget, meter, rng: &mut Rng::seeded(args.seed), took: None };
    let answer = solver.solve(&instance, &mut turn).expect("built-in solvers always answer");

    console::print(format_args!("{}", P::write_answer(&answer)));
    let effort = format!("{} nodes, {:.2} s", turn.meter.nodes(), started.elapsed().as_secs_f64());
    console::note(format_args!("{} ({effort})", P::checker_line(&instance, &answer)));
    if let Some(out) = picture {
        write_picture(out, &P::scenes(&instance, &answer))?;
    }
    if cancel::requested() {
        console::warn("interrupted: this is the best answer so far");
        return Ok(Exit::Interrupted);
    }
    Ok(Exit::Done)
}

fn write_picture(out: crate::OutputFile<'_>, scenes: &[Scene]) -> Result<()> {
    if has_extension(&out.path(), "gif") {
        image::write_gif(out, &scenes.iter().map(picture::draw).collect::<Vec<_>>(), FRAME_TIME)
    } else {
        picture::draw(scenes.last().expect("an answer has a scene")).write(out)
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn is_standard_input(path: &Path) -> bool {
    path == "-"
}

pub fn read_input(path: &Path, limit: u64) -> Result<Source> {
    open_input(path).and_then(|(name, reader)| Source::read(&name, reader, limit))
}

/// A file or standard input, with its name.
fn open_input(path: &Path) -> Result<(String, Box<dyn Read>)> {
    if !is_standard_input(path) {
        return Ok((path.display().to_string(), Box::new(source::open(path)?)));
    }
    if io::stdin().is_terminal() {
        console::note("reading standard input; Ctrl-D ends it");
    }
    Ok(("<stdin>".into(), Box::new(io::stdin().lock())))
}

/// A wrong name is refused before the search, not after it.
fn parse_picture(text: &str) -> Result<PathBuf> {
    let known = ["svg", "png", "gif"].iter().any(|extension| has_extension(text.as_ref(), extension));
    known.then(|| text.into()).ok_or_else(|| Error::bad_input("end the name in .svg, .png or .gif"))
}
