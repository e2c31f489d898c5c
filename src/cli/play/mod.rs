//! `lab play`: a quick match with no spec.

mod course_flags;
mod human;
pub mod lineup;
mod screen;

use std::path::PathBuf;
use std::time::Duration;

pub use course_flags::respell_course_flags;

use self::screen::Screen;
use super::replay::game_number;
use super::{Exit, Threads, console};
use crate::engine::{Player, ProblemInfo};
use crate::lab::{HUMAN, LiveStart};
use crate::run::Results;
use crate::run::replay::Recording;
use crate::spec::DEFAULT_GAME;
use crate::stats::Pairs;
use crate::text::for_terminal;
use crate::{Error, Estimate, Experiment, Lab, Result, cancel, games, numbers, report};

const NO_LIMIT: Duration = Duration::from_secs(30 * 24 * 3600);
const AFTER_HELP: &str = "\
A bot is a built-in one (see lab bots), a .py file, a program's path, student for ./bots.py, or human.
Settings follow a colon: alphabeta:depth=5,eval=voronoi or bots.py:class=UserBot.

To try a game of a run again, with the first bot taking over from whoever is to move:
  lab play results/grading --game 17 --ply 30 --bots human champion

The course runner's spelling works too:
  lab play -bots student wall -map maps/empty_room.txt -multi_test 100 -no_image";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// The folder of a run, to play on from one of its positions
    #[arg(requires = "game", conflicts_with_all = ["map", "starts", "course"])]
    folder: Option<PathBuf>,
    /// The two bots
    #[arg(long, num_args = 2, value_names = ["A", "B"], default_values = ["random", "random"], action = clap::ArgAction::Set)]
    bots: Vec<String>,
    /// The game to play: tron, lightbike, four or pursuit; with a folder, a number from games.csv [default: tron]
    #[arg(long, value_name = "NAME|N")]
    game: Option<String>,
    /// With a folder, start after this many moves of the game [default: 0]
    #[arg(long, value_name = "N", requires = "folder")]
    ply: Option<usize>,
    /// In Tron, the player who moves first
    #[arg(long, value_name = "1|2", value_parser = clap::value_parser!(u8).range(1..=2))]
    first: Option<u8>,
    /// Play this many games, in pairs with the bots swapped, and print the score
    #[arg(long, alias = "multi-test", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    #[command(flatten)]
    options: lineup::Options,
    #[command(flatten)]
    threads: Threads,
    /// Where the players start [default: random]
    #[arg(long, value_parser = ["random", "map"])]
    starts: Option<String>,
    /// An outside bot's time for each move, in seconds, unless --time is given; 0 for no limit [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    max_wait: Option<Duration>,
    /// Run the clocks of Python bots so many times as fast: at 50, their second takes 20 ms
    #[arg(long, value_name = "N")]
    time_scale: Option<f64>,
    /// Set any key of a spec, such as opening_plies=4
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// As the course's runner: on small_room, with the first bot always player 1 and the first mover alternating
    #[arg(long, overrides_with = "course")]
    course: bool,
    /// Show no boards
    #[arg(long)]
    no_image: bool,
    /// Show boards without colour
    #[arg(long)]
    no_color: bool,
    /// The pause between boards, in seconds [default: 0.2 in a terminal]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    image_delay: Option<Duration>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let plain = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    plain.or_else(|| humantime::parse_duration(text).ok()).ok_or("give seconds, such as 0.5")
}

fn check_game(name: &str) -> Result<()> {
    let problems = ProblemInfo::all(games::registry());
    let names: Vec<_> = problems.iter().filter(|problem| problem.trial.is_pair()).map(|game| game.name).collect();
    if names.contains(&name) || name.ends_with(".py") {
        Ok(())
    } else {
        Err(Error::unknown("two-player game", name, names))
    }
}

impl Args {
    fn has_human(&self) -> bool {
        self.bots.iter().any(|bot| bot == HUMAN)
    }

    fn shows_games(&self) -> bool {
        self.has_human() || self.games.is_none_or(|games| games == 1)
    }

    /// Whether the games are played one at a time, and not as a run.
    fn is_live(&self) -> bool {
        self.shows_games() || self.folder.is_some() || self.first.is_some()
    }

    fn start(&self) -> Result<LiveStart> {
        let recording = self.folder.as_ref().map(|folder| {
            let number = game_number(self.game.as_deref().unwrap_or_default())?;
            let recording = Recording::numbered(&Results::peek(folder, games::registry())?, number)?;
            if recording.problem.is_own {
                let error =
                    Error::bad_input("of a game of your own, a run keeps only the pictures, so none can be played on");
                return Err(error.remedy("step through it with `lab replay`"));
            }
            check_game(recording.problem.name)?;
            recording.until(self.ply.unwrap_or(0))
        });
        Ok(LiveStart {
            recording: recording.transpose()?,
            first: self.first.map(|first| Player::BOTH[usize::from(first - 1)]),
        })
    }

    fn experiment(&self, lab: &Lab, start: &LiveStart) -> Result<Experiment> {
        let game = start.recording.as_ref().map(|recording| recording.problem.name).or(self.game.as_deref());
        let game = game.unwrap_or(DEFAULT_GAME);
        check_game(game)?;
        let like_course = self.course && game == DEFAULT_GAME;
        let max_wait = self.max_wait.map(|time| if time.is_zero() { NO_LIMIT } else { time });
        let spec = (self.options.spec(game, &self.bots)?)
            .set_some("maps", (like_course && self.options.map.is_none()).then_some("small_room"))
            .set("games", i64::from(self.games.filter(|_| !self.is_live()).unwrap_or(2)))
            // A person's game starts from the empty board, whatever opening the game deals by default.
            .set_some("starts", self.starts.as_deref().or(self.has_human().then_some("map")))
            .set_some("time_scale", self.time_scale)
            .set_some("move_timeout", max_wait.map(|time| humantime::format_duration(time).to_string()));
        let mut experiment = lab.experiment(spec.set_from_text(&self.settings)?)?;
        if experiment.points.len() > 1 || experiment.players.len() > 1 || experiment.opponents.len() != 1 {
            return Err(
                Error::bad_input("lab play plays one match of two bots").remedy("write a spec, and use lab run")
            );
        }
        experiment.maps.truncate(1);
        experiment.keeps_seats = like_course && experiment.problem.name == DEFAULT_GAME;
        Ok(experiment)
    }

    /// As in the course, players 1 and 2 are the two bots named, whichever moved first.
    fn print_score(&self, [wins, draws, losses]: [u64; 3], rate: Option<Estimate>, confidence: f64) {
        let games = wins + draws + losses;
        say!("Player 1 won {wins} out of {games} times\nPlayer 2 won {losses} out of {games} times");
        if draws > 0 {
            say!("{draws} out of {games} games were drawn");
        }
        if let Some(rate) = rate {
            let [value, low, high] = [rate.value, rate.low, rate.high].map(|share| numbers::fixed(100.0 * share, 1));
            let level = numbers::percent(confidence);
            say!("{} scores {value}% against {} ({level} interval {low}% to {high}%)", self.bots[0], self.bots[1]);
        }
    }
}

pub fn execute(args: Args) -> Result<Exit> {
    let lab = if args.has_human() { args.threads.lab().with_human() } else { args.threads.lab() };
    let start = args.start()?;
    let (experiment, options) = (args.experiment(&lab, &start)?, args.options.run_options());
    cancel::on_interrupt();
    if !args.is_live() {
        let outcome = lab.run_with(&experiment, &options)?;
        cancel::check()?;
        let all = outcome.summary().pop().expect("a run has a row for all maps");
        let counts = all.duel.map_or([0; 3], |duel| [duel.wins, duel.draws, duel.losses]);
        args.print_score(counts, all.mean, experiment.confidence);
        report::timing_sentences(&outcome.analysis).iter().for_each(|sentence| say!("{}", for_terminal(sentence)));
        outcome.warnings().iter().for_each(console::warn);
        return Ok(Exit::Done);
    }
    let screen = Screen::new(&args);
    if !lab.watch(&experiment, &options, args.games.unwrap_or(1), &start, &screen)? {
        say!("The game was left unfinished.");
    }
    if args.games.is_some() {
        let scores = screen.scores.lock().expect("no holder panics");
        let counts = [1.0, 0.5, 0.0].map(|score| scores.iter().filter(|&&found| found == score).count() as u64);
        let rate = Pairs::of(&scores).win_rate(experiment.confidence).filter(|_| scores.len().is_multiple_of(2));
        args.print_score(counts, rate, experiment.confidence);
    }
    Ok(Exit::Done)
}
