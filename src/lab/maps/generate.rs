//! The steps of generating a set of maps.

use super::{MOST_GAMES, MapSetOptions, check_range};
use crate::engine::Starts;
use crate::jobs::maps::{Band, GeneratedMap, SelfPlay, entrants};
use crate::lab::RunOptions;
use crate::{Lab, Param, Result, Spec};

pub(super) const BALANCE: &str = "Balance";
const STARTS: [&str; 2] = ["random", "map"];

/// The options of [`Lab::generate_maps`].
#[derive(Clone, Debug, clap::Args)]
pub struct GenerateOptions {
    /// Which maps, and where they go
    #[command(flatten)]
    pub set: MapSetOptions,
    /// Search for the maps and starts that best tell bots apart, and write the starts to starts.csv
    #[arg(long)]
    pub sharp: bool,
    /// Keep only maps whose first-mover rate in self-play is within this band; the bare flag means 0.4-0.6
    #[arg(long, help_heading = BALANCE, value_name = "LOW-HIGH", num_args = 0..=1, default_missing_value = "0.4-0.6")]
    pub balance: Option<Band>,
    /// Who plays those games, and from where
    #[command(flatten)]
    pub self_play: BalanceOptions,
}

/// How a first-mover rate is measured, for [`GenerateOptions`] and [`CheckOptions`](crate::CheckOptions).
#[derive(Clone, Debug, clap::Args)]
pub struct BalanceOptions {
    /// The bot that plays itself, as in `lab play`: champion, alphabeta:depth=5 or ./bots.py
    #[arg(long, help_heading = BALANCE, requires = "balance", value_name = "BOT", default_value = "voronoi")]
    pub balance_bot: String,
    /// The most games in a measurement
    #[arg(long, help_heading = BALANCE, requires = "balance", value_name = "N", default_value_t = 400)]
    pub balance_games: u32,
    /// Where those games start
    #[arg(long, help_heading = BALANCE, requires = "balance", value_name = "STARTS", default_value = "random")]
    #[arg(value_parser = STARTS)]
    pub balance_starts: String,
}

impl Lab {
    /// Makes a set of distinct, symmetric Tron maps, as `lab maps generate` does. It writes them only if
    /// [`MapSetOptions::out`] names a folder.
    pub fn generate_maps(&self, options: &GenerateOptions) -> Result<Vec<GeneratedMap>> {
        let GenerateOptions { set, sharp, balance, self_play } = options;
        let mut request = set.request(20, *sharp)?;
        let mut command = set.command("generate", request.count);
        command.add("sharp", sharp);
        if let Some(band) = balance {
            command.add("balance", band.to_string());
            command.add("balance-bot", &self_play.balance_bot);
            command.add("balance-games", self_play.balance_games);
            command.add("balance-starts", &self_play.balance_starts);
        }
        let folder = self.claim_set(set, &request, &command)?;
        let maps = self.with_self_play(self_play, set.seed, |self_play| {
            request.balance = balance.map(|band| (band, self_play));
            if *sharp { request.make_sharp(&*self.events) } else { request.make(&*self.events) }
        })?;
        self.write_set(folder, &maps, &command).map(|()| maps)
    }

    /// Calls `work` on this lab's threads, with the bot that `options` name ready to play.
    pub(super) fn with_self_play<T: Send>(
        &self,
        options: &BalanceOptions,
        seed: u64,
        work: impl FnOnce(SelfPlay) -> Result<T> + Send,
    ) -> Result<T> {
        let BalanceOptions { balance_bot, balance_games: games, balance_starts } = options;
        check_range("--balance-games", *games, 1..=MOST_GAMES)?;
        Param::choice("--balance-starts", &STARTS, "").accept(&balance_starts.as_str().into())?;
        let experiment = self.experiment(Spec::of_bots("balance", &[balance_bot], None)?)?;
        self.with_bridge(&experiment, &RunOptions::default(), |bridge| {
            let ([bot, _], starts) = (entrants(&experiment, bridge)?, Starts::named(balance_starts));
            work(SelfPlay { bot, starts, seed, games: *games })
        })
    }
}
