//! `lab maps`.

mod check;
mod show;

use std::path::Path;

use super::{Exit, Threads};
use crate::numbers::counted;
use crate::report::labels::Format;
use crate::text::for_terminal;
use crate::{GenerateOptions, HuntOptions, Hunted, MapSetOptions, Result, SummaryRow};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a set of distinct, symmetric maps, with a manifest and a contact sheet
    #[command(mut_arg("out", |out| out.required(true)))]
    Generate {
        #[command(flatten)]
        options: Box<GenerateOptions>,
        #[command(flatten)]
        threads: Threads,
    },
    /// Search for the maps on which a bot does worst against an opponent
    #[command(mut_arg("out", |out| out.required(true)))]
    Hunt {
        /// The bot whose weak spots are sought, as in `lab play`: ./bots.py or alphabeta:depth=4,eval=chambers
        #[arg(long)]
        bot: String,
        #[command(flatten)]
        options: Box<HuntOptions>,
        #[command(flatten)]
        threads: Threads,
    },
    /// Report the size, symmetry, connectivity, fairness and problems of maps
    Check(check::Args),
    /// Draw maps in the terminal or to an image
    Show(show::Args),
}

pub fn execute(command: Command) -> Result<Exit> {
    match command {
        Command::Generate { options, threads } => generate(&options, &threads),
        Command::Hunt { bot, options, threads } => hunt(&bot, &options, &threads),
        Command::Check(args) => check::execute(&args),
        Command::Show(args) => show::execute(&args),
    }
}

fn generate(options: &GenerateOptions, threads: &Threads) -> Result<Exit> {
    let (maps, family) = (threads.interruptible_lab().generate_maps(options)?, fresh(&options.set));
    announce(maps.len(), &options.set);
    let mut worths: Vec<f64> = maps.iter().filter_map(|generated| generated.facts.worth).collect();
    worths.sort_by(f64::total_cmp);
    if let Some(median) = worths.get(worths.len() / 2) {
        let starts: usize = maps.iter().filter_map(|generated| generated.facts.book_starts).sum();
        say!("The book has {starts} starts. To play it, set starts = \"book\".");
        say!("For the panel of bots, a game on the median map is worth {median:.1} on {family}.");
    }
    Ok(Exit::Done)
}

fn hunt(bot: &str, options: &HuntOptions, threads: &Threads) -> Result<Exit> {
    let Hunted { maps, on_set, on_family, in_common, .. } = threads.interruptible_lab().hunt_maps(bot, options)?;
    announce(maps.len(), &options.set);
    let rate = |row: &SummaryRow| Format::PERCENT.whole(row.mean.expect("games were played"));
    let (bot, opponent) = (for_terminal(bot), for_terminal(&options.against));
    say!("{bot} against {opponent}, in {} each on fresh seeds:", counted(on_set.games, "game"));
    say!("  {} on these maps", rate(&on_set));
    say!("  {} on {}", rate(&on_family), fresh(&options.set));
    say!("{in_common}");
    Ok(Exit::Done)
}

fn fresh(set: &MapSetOptions) -> String {
    if set.like.is_empty() { format!("fresh {} maps", set.family()) } else { "fresh maps like the examples".into() }
}

fn announce(maps: usize, set: &MapSetOptions) {
    say!("{} in {}", counted(maps as u64, "map"), set.out.as_deref().unwrap_or(Path::new("")).display());
}
