//! `lab maps generate`.

use super::set_args::{MOST_SEARCHED, SetArgs};
use crate::cli::Exit;
use crate::engine::Starts;
use crate::jobs::maps::{Balance, Band, entrants};
use crate::lab::RunOptions;
use crate::spec::Spec;
use crate::{Result, cancel};

const BALANCE: &str = "Balance";
const BALANCE_GAMES: u32 = 400;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    set: SetArgs,
    /// Search for the maps and starts that best tell bots apart, and write the starts to starts.csv
    #[arg(long)]
    sharp: bool,
    /// Keep only maps whose first-mover rate in self-play is within this band [default band: 0.4-0.6]
    #[arg(long, help_heading = BALANCE, value_name = "LOW-HIGH", num_args = 0..=1, default_missing_value = "0.4-0.6")]
    balance: Option<Band>,
    /// The bot that plays itself, as in `lab play`: champion, alphabeta:depth=5 or ./bots.py
    #[arg(long, help_heading = BALANCE, requires = "balance", value_name = "BOT", default_value = "ta2")]
    balance_bot: String,
    /// The most games in a measurement [default: 400]
    #[arg(long, help_heading = BALANCE, requires = "balance", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    balance_games: Option<u32>,
    /// Where those games start
    #[arg(long, help_heading = BALANCE, requires = "balance", value_name = "STARTS", default_value = "random")]
    #[arg(value_parser = ["random", "map"])]
    balance_starts: String,
}

pub fn execute(args: &Args) -> Result<Exit> {
    let (lab, mut request) = (args.set.threads.lab(), args.set.request(args.sharp.then_some(MOST_SEARCHED))?);
    let self_play = lab.experiment(Spec::of_bots("balance", &[&args.balance_bot], None)?)?;

    cancel::on_interrupt();
    let maps = lab.with_bridge(&self_play, &RunOptions::default(), |bridge| {
        if let Some(band) = args.balance {
            let ([bot, _], starts) = (entrants(&self_play, bridge)?, Starts::named(&args.balance_starts));
            let games = args.balance_games.unwrap_or(BALANCE_GAMES);
            request.balance = Some(Balance { band, bot, starts, seed: request.seed, games });
        }
        if args.sharp { request.make_sharp(&*lab.events) } else { request.make(&*lab.events) }
    })?;

    let mut command = args.set.command("generate");
    command.switch("sharp", args.sharp);
    if let Some(band) = args.balance {
        command.add("balance", band);
        command.add("balance-bot", &args.balance_bot);
        args.balance_games.into_iter().for_each(|games| command.add("balance-games", games));
        command.add("balance-starts", &args.balance_starts);
    }
    args.set.write(&maps, &command)?;
    let mut worths: Vec<f64> = maps.iter().filter_map(|generated| generated.facts.worth).collect();
    worths.sort_by(f64::total_cmp);
    if let Some(median) = worths.get(worths.len() / 2) {
        let starts: usize = maps.iter().map(|generated| generated.book.len()).sum();
        say!("The book has {starts} starts. To play it, set starts = \"book\".");
        say!("For the panel of bots, a game on the median map is worth {median:.1} on fresh {} maps.", request.family);
    }
    Ok(Exit::Done)
}
