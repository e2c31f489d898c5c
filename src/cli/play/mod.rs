//! `lab play`: a quick match with no spec.

mod course;
mod human;
pub mod lineup;
mod live;
mod tally;

use std::sync::Arc;
use std::time::Duration;

pub use course::respell_course_flags;

use self::human::HUMAN;
use self::live::Live;
use self::tally::Tally;
use super::run::{Threads, warn_of_crowding};
use super::{Exit, console};
use crate::base::cancel;
use crate::base::error::{Error, Result};
use crate::bridge::Bridge;
use crate::games;
use crate::run::{Journal, Prepared};
use crate::spec::Experiment;

const AFTER_HELP: &str = "\
A bot is a built-in one (see lab bots), a .py file, a program's path, student for ./bots.py, or human.
Settings follow a colon: alphabeta:depth=5,eval=voronoi or bots.py:class=UserBot.

The course runner's spelling works too:
  lab play -bots student wall -map maps/empty_room.txt -multi_test 100 -no_image";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// The two bots
    #[arg(long, num_args = 2, value_names = ["A", "B"], default_values = ["random", "random"], action = clap::ArgAction::Set)]
    bots: Vec<String>,
    /// The game to play
    #[arg(long, default_value = "tron", value_parser = games::NAMES.to_vec())]
    game: String,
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
    /// An outside bot's time for each move, in seconds, unless --time is given [default: 1]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    max_wait: Option<Duration>,
    /// Set any key of a spec, such as opening_plies=4
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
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

impl Args {
    fn has_human(&self) -> bool {
        self.bots.iter().any(|bot| bot == HUMAN)
    }

    fn is_live(&self) -> bool {
        self.has_human() || self.games.is_none_or(|games| games == 1)
    }

    fn experiment(&self) -> Result<Experiment> {
        let games = self.games.filter(|_| !self.is_live()).unwrap_or(2);
        let mut keys =
            toml::Table::from_iter([("game".into(), self.game.as_str().into()), ("games".into(), games.into())]);
        // A person's game starts from the empty board, whatever opening the game deals by default.
        let starts = self.starts.as_deref().or(self.has_human().then_some("map"));
        keys.extend(starts.map(|starts| ("starts".into(), starts.into())));
        let move_timeout = self.max_wait.map(|time| humantime::format_duration(time).to_string());
        keys.extend(move_timeout.map(|time| ("move_timeout".into(), time.into())));
        // Every game has a `random`, which holds a person's place in the spec.
        let bots = [&self.bots[0], &self.bots[1]].map(|bot| if bot == HUMAN { "random" } else { bot });
        let experiment = self.options.experiment(keys, bots, &self.settings)?;
        if experiment.is_puzzle || experiment.points.len() > 1 || experiment.matchups(&[]).len() > 1 {
            return Err(
                Error::bad_input("lab play plays one match of two bots").remedy("write a spec, and use lab run")
            );
        }
        Ok(experiment)
    }
}

pub fn execute(args: Args) -> Result<Exit> {
    args.threads.run(|| play(&args)).map_err(lineup::without_spec)
}

fn play(args: &Args) -> Result<Exit> {
    let experiment = args.experiment()?;
    experiment.notes.iter().for_each(console::note);
    experiment.warnings.iter().for_each(console::warn);
    cancel::on_interrupt();
    let bridge = args.options.bridge(&experiment);
    let tally = if args.is_live() {
        let live = Live { args, experiment: &experiment, bridge: &bridge };
        games::with_game(experiment.game, live).expect("the spec names a game")
    } else {
        play_all(&experiment, &bridge)
    };
    lineup::dismiss(&bridge);
    let tally = tally?;
    if args.games.is_some() {
        tally.print(&args.bots, experiment.confidence);
    }
    Ok(Exit::Done)
}

fn play_all(experiment: &Experiment, bridge: &Bridge) -> Result<Tally> {
    let prepared = Prepared::new(experiment, bridge)?;
    prepared.warnings.iter().for_each(console::warn);
    warn_of_crowding(&prepared.plan);
    let bar = console::progress(experiment.games, "games");
    let results = prepared.play(&Arc::new(Journal::scratch()?), &|progress| bar.set_position(progress.done));
    bar.finish_and_clear();
    Tally::of(&results?)
}
