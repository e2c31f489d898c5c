//! The steps of hunting for the maps on which a bot does worst.

use std::time::Duration;

use super::{MOST_GAMES, MapSetOptions, check_range};
use crate::jobs::maps::{HuntEffort, Hunted};
use crate::lab::RunOptions;
use crate::lab::options::check_time;
use crate::{Lab, Result, Spec, parse_time};

/// The options of [`Lab::hunt_maps`].
#[derive(Clone, Debug, clap::Args)]
pub struct HuntOptions {
    /// The bot's opponent
    #[arg(long, value_name = "BOT", default_value = "voronoi")]
    pub against: String,
    /// For the whole hunt, such as 30s or 5m; a bare number is seconds
    #[arg(long, value_name = "T", default_value = "30s", value_parser = parse_time)]
    pub time: Duration,
    /// Instead of a time, search for so many rounds, which gives the same maps on any machine
    #[arg(long, value_name = "N", conflicts_with = "time")]
    pub rounds: Option<u32>,
    /// With --rounds, the games that measure each map that was found
    #[arg(long, value_name = "N", requires = "rounds", default_value_t = 200)]
    pub games: u32,
    /// The interpreter for Python bots, by default python3
    #[arg(long, value_name = "PATH")]
    pub python: Option<String>,
    /// Which maps, and where they go
    #[command(flatten)]
    pub set: MapSetOptions,
}

impl Lab {
    /// Searches for the Tron maps on which `bot` does worst, as `lab maps hunt` does. The bot is written as for
    /// `lab play`, such as `./bots.py` or `alphabeta:depth=4`. It writes only if [`MapSetOptions::out`] names a folder.
    pub fn hunt_maps(&self, bot: &str, options: &HuntOptions) -> Result<Hunted> {
        let HuntOptions { against, time, rounds, games, python, set } = options;
        check_time(*time)?;
        check_range("--rounds", *rounds, 1..=1_000_000)?;
        check_range("--games", *games, 2..=MOST_GAMES)?;
        let request = set.request(10, true)?;
        let experiment = self.experiment(Spec::of_bots("hunt", &[bot, against], python.as_deref())?)?;
        let effort = rounds.map(|rounds| HuntEffort { rounds, games: (*games).into() });
        let command = |rounds: Option<u32>, games: u64| {
            let mut command = set.command("hunt", request.count);
            command.add("bot", bot);
            command.add("against", against);
            command.add("python", python);
            command.add("rounds", rounds);
            command.add("games", games);
            command
        };
        // A hunt by the clock has no rounds yet, and so repeats no earlier one.
        let folder = self.claim_set(set, &request, &command(*rounds, (*games).into()))?;
        let hunted = self.with_bridge(&experiment, &RunOptions::default(), |bridge| {
            request.hunt(&experiment, bridge, effort, *time, &*self.events)
        })?;

        self.write_set(folder, &hunted.maps, &command(Some(hunted.effort.rounds), hunted.effort.games)).map(|()| hunted)
    }
}
