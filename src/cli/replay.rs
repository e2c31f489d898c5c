//! `lab replay`.

use std::io::{IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Exit, console};
use crate::engine::scene::PlayerNames;
use crate::engine::{Fault, Player, ProblemInfo, StartText};
use crate::report::analysis::review::{self, Diagnosis};
use crate::report::image::{self, write_gif};
use crate::report::{csv, mark, picture, terminal};
use crate::run::Results;
use crate::run::replay::{RecordedFault, Recording};
use crate::spec::{DEFAULT_GAME, MapsReader, Spec};
use crate::text::for_terminal;
use crate::{Error, Result, Source, parse_duration};

const MOST_GIF_FRAMES: usize = 500;
/// How many times longer than the others a marked position stays in a terminal.
const MARK_DELAYS: u32 = 15;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab replay results/alpha_sweep --game 17
  lab replay results/alpha_sweep --game 17 --ply 30 --image position.png
  lab replay --map empty_room --moves DUDURL --gif game.gif
  lab replay --game four --moves 4453 --json")]
pub struct Args {
    /// The folder of a run
    #[arg(requires = "game", required_unless_present_any = ["map", "moves"])]
    #[arg(conflicts_with_all = ["map", "moves", "first", "starts", "powerups", "rules"])]
    folder: Option<PathBuf>,
    /// With a folder, the game's number in games.csv; else the kind of game [default: tron]
    #[arg(long, value_name = "N|NAME")]
    game: Option<String>,
    /// A map file, or the name of a bundled map
    #[arg(long, value_name = "FILE")]
    map: Option<String>,
    /// The moves, as in games.csv
    #[arg(long, allow_hyphen_values = true)]
    moves: Option<String>,
    /// The player who moves first
    #[arg(long, value_name = "1|2", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=2))]
    first: u8,
    /// The start cells, as in games.csv [default: the map's own]
    #[arg(long)]
    starts: Option<String>,
    /// What the map's ? cells became, as in games.csv
    #[arg(long)]
    powerups: Option<String>,
    /// A setting of the game's [rules]
    #[arg(long = "rule", value_name = "KEY=VALUE")]
    rules: Vec<String>,
    /// Show only the position after this many moves; a GIF ends there
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    /// Write the game as an animation
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Write the last position as .svg or .png
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// How long each position is shown, in a terminal and in a GIF
    #[arg(long, value_name = "TIME", default_value = "120ms", value_parser = parse_duration)]
    delay: Duration,
}

pub fn execute(args: Args) -> Result<Exit> {
    let (mut recording, diagnosis) = match &args.folder {
        Some(folder) => from_run(folder, args.game.as_deref().unwrap_or_default())?,
        None => (from_flags(&args)?, None),
    };
    recording.check()?;
    let explanation = diagnosis.as_ref().map(|diagnosis| mark::explain(&mut recording, diagnosis));
    let marked_ply = recording.mark.as_ref().map(|mark| mark.ply);
    if let Some(ply) = args.ply {
        recording = recording.until(ply)?;
    }
    if args.gif.is_some() || args.image.is_some() {
        write_pictures(&recording, &args)?;
    } else if !args.json {
        show(&recording, &args)?;
        explanation
            .filter(|_| args.ply.is_none() || args.ply != marked_ply)
            .inspect(|text| say!("{}", for_terminal(text)));
        for fault in recording.faults.iter().filter(|_| args.ply.is_none()) {
            say!("{}", for_terminal(&fault.describe(None)));
        }
    }
    if args.json {
        let mut ply = 0;
        recording.positions(|mut position| {
            if let Some(diagnosis) = diagnosis.as_ref().filter(|_| marked_ply == Some(ply)) {
                position["review"] = serde_json::json!(csv::DiagnosisCells::from(diagnosis));
            }
            if let Some(fault) = recording.faults.iter().find(|fault| fault.answer.ply as usize == ply) {
                position["fault"] = fault_json(fault);
            }
            if args.ply.is_none_or(|wanted| wanted == ply) {
                say!("{position}");
            }
            ply += 1;
        })?;
    }
    Ok(Exit::Done)
}

fn fault_json(RecordedFault { answer, error, limit, .. }: &RecordedFault) -> serde_json::Value {
    let millis = |time: Duration| time.as_micros() as f64 / 1e3;
    serde_json::json!({
        "player": answer.seat.number(),
        "kind": answer.fault.map(Fault::name),
        "wall_ms": answer.time.map(|time| millis(time.wall)),
        "cpu_ms": answer.time.map(|time| millis(time.cpu)),
        "limit_ms": limit.map(millis),
        "error": error,
    })
}

pub(super) fn game_number(game: &str) -> Result<u64> {
    game.parse().map_err(|_| {
        Error::bad_input(format!("{game:?} is not the number of a game"))
            .remedy("take one from the game column of games.csv")
    })
}

/// With the diagnosis on the game, if it is reviewed.
fn from_run(folder: &Path, game: &str) -> Result<(Recording, Option<Diagnosis>)> {
    let (number, results) = (game_number(game)?, Results::peek(folder, crate::games::registry())?);
    let diagnosis = review::diagnosis(&results, folder, number).unwrap_or_else(|error| {
        console::warn(format_args!("the review is left out, as {}", error.message));
        None
    });
    Ok((Recording::numbered(&results, number)?, diagnosis))
}

fn from_flags(args: &Args) -> Result<Recording> {
    let game = args.game.as_deref().unwrap_or(DEFAULT_GAME);
    if game.parse::<u64>().is_ok() {
        return Err(Error::bad_input(format!("game {game} of which run?"))
            .remedy("give the run's folder in place of --map and --moves"));
    }
    let problem = ProblemInfo::named(game, crate::games::registry())?;
    let no_map = || Error::bad_input(format!("a replay of {game} needs a map")).remedy("add --map FILE");
    let only_map = problem.catalog.maps.first().filter(|_| problem.catalog.maps.len() == 1);
    let mut maps = MapsReader::new(&problem, 0).find_argument(args.map.as_ref().or(only_map).ok_or_else(no_map)?);
    let map = maps.pop().filter(|_| maps.is_empty()).ok_or_else(|| no_map().remedy("name just one with --map"))??;
    let cell = |flag: &Option<String>| csv::restore(flag.as_deref().unwrap_or_default()).to_owned();
    Ok(Recording {
        problem: problem.into(),
        rules: Spec::new("").set_from_text(&args.rules)?.to_table()?.to_params(Path::new("")),
        map,
        start: StartText { starts: cell(&args.starts), dealt: cell(&args.powerups) },
        first: if args.first == 1 { Player::One } else { Player::Two },
        moves: Source::new("--moves", &cell(&args.moves).replace(csv::LINE_BREAK, "\n")),
        title: String::new(),
        players: PlayerNames::default(),
        mark: None,
        faults: Vec::new(),
        forfeit: None,
    })
}

fn write_pictures(recording: &Recording, args: &Args) -> Result<()> {
    let (events, mut frames) = (super::Threads::default().lab().events, Vec::new());
    let still = args.image.as_ref().map(|path| image::claim(path, &*events)).transpose()?;
    let gif = args.gif.as_ref().map(|path| image::claim_gif(path, &*events)).transpose()?;
    recording.some_frames(if args.gif.is_some() { MOST_GIF_FRAMES } else { 1 }, |frame| {
        frames.push(picture::draw(frame.scene));
        ControlFlow::Continue(())
    })?;
    still.zip(frames.last()).map_or(Ok(()), |(out, last)| last.write(out))?;
    gif.map_or(Ok(()), |out| write_gif(out, &frames, args.delay))?;
    args.image.iter().chain(&args.gif).for_each(|path| console::note(format_args!("wrote {}", path.display())));
    Ok(())
}

/// A terminal sees each position replace the one before; a pipe gets them all at once.
fn show(recording: &Recording, args: &Args) -> Result<()> {
    let animate = std::io::stdout().is_terminal();
    let colour = console::wants_colour();
    if !recording.title.is_empty() {
        say!("{}", recording.title);
    }
    if args.ply.is_some() {
        say!("{}", terminal::text(&recording.last_scene()?, colour));
        return Ok(());
    }
    let (mut shown_lines, mut is_marked) = (0, false);
    recording.frames(|frame| {
        let text = terminal::text(frame.scene, colour);
        if animate && shown_lines > 0 {
            std::thread::sleep(args.delay * if is_marked { MARK_DELAYS } else { 1 });
            erase(shown_lines);
        }
        is_marked = frame.is_marked;
        shown_lines = text.split('\n').count();
        say!("{text}{}", if animate { "" } else { "\n" });
        ControlFlow::Continue(())
    })
}

/// Written past the console, which would strip it under `NO_COLOR`. The text that follows reports any failure.
fn erase(lines: usize) {
    let _ = write!(std::io::stdout(), "\x1b[{lines}F\x1b[J");
}
