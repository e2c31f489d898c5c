//! `lab maps hunt`.

use std::time::Duration;

use super::set_args::{MOST_SEARCHED, SetArgs};
use crate::cli::Exit;
use crate::cli::solve::parse_time;
use crate::jobs::maps::{HuntEffort, HuntLimit, Hunted};
use crate::lab::RunOptions;
use crate::numbers::counted;
use crate::report::analysis::SummaryRow;
use crate::report::labels::Format;
use crate::spec::Spec;
use crate::text::for_terminal;
use crate::{Result, cancel};

#[derive(clap::Args)]
#[command(mut_arg("count", |count| count.default_value("10").help("How many maps")))]
pub struct Args {
    /// The bot whose weak spots are sought, as in `lab play`: ./bots.py or alphabeta:depth=4,eval=chambers
    #[arg(long)]
    bot: String,
    /// Its opponent
    #[arg(long, value_name = "BOT", default_value = "ta2")]
    against: String,
    /// For the whole hunt, such as 30s or 5m; a bare number is seconds
    #[arg(long, value_name = "T", default_value = "30s", value_parser = parse_time)]
    time: Duration,
    /// Instead of a time, search for so many rounds, which gives the same maps on any machine
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    rounds: Option<u32>,
    /// With --rounds, the games that measure each map that was found
    #[arg(long, value_name = "N", requires = "rounds", default_value_t = 200)]
    #[arg(value_parser = clap::value_parser!(u64).range(2..=1_000_000))]
    games: u64,
    /// The interpreter for Python bots [default: python3]
    #[arg(long, value_name = "PATH")]
    python: Option<String>,
    #[command(flatten)]
    set: SetArgs,
}

pub fn execute(args: &Args) -> Result<Exit> {
    let (lab, request) = (args.set.threads.lab(), args.set.request(Some(MOST_SEARCHED))?);
    let experiment = lab.experiment(Spec::of_bots("hunt", &[&args.bot, &args.against], args.python.as_deref())?)?;
    let by_rounds = |rounds| HuntLimit::Effort(HuntEffort { rounds, games: args.games });
    let limit = args.rounds.map_or(HuntLimit::Time(args.time), by_rounds);
    cancel::on_interrupt();
    let Hunted { maps, effort, on_set, on_family } =
        lab.with_bridge(&experiment, &RunOptions::default(), |bridge| {
            request.hunt(&experiment, bridge, limit, &*lab.events)
        })?;

    let mut command = args.set.command("hunt");
    command.add("bot", &args.bot);
    command.add("against", &args.against);
    args.python.iter().for_each(|python| command.add("python", python));
    command.add("rounds", effort.rounds);
    command.add("games", effort.games);
    args.set.write(&maps, &command)?;
    let rate = |row: &SummaryRow| Format::PERCENT.whole(row.mean.expect("games were played"));
    let (bot, opponent) = (for_terminal(&args.bot), for_terminal(&args.against));
    say!("{bot} against {opponent}, in {} each on fresh seeds:", counted(on_set.games, "game"));
    say!("  {} on these maps", rate(&on_set));
    say!("  {} on fresh {} maps", rate(&on_family), request.family);
    Ok(Exit::Done)
}
