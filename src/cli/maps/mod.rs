//! `lab maps`.

mod check;
mod generate;
mod hunt;
mod set_args;
mod show;

use super::Exit;
use crate::Result;
use crate::engine::ProblemInfo;
use crate::games::lightcycle::map::Map;
use crate::spec::{DEFAULT_GAME, MapsReader};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write a set of distinct, symmetric maps, with a manifest and a contact sheet
    Generate(Box<generate::Args>),
    /// Search for the maps on which a bot does worst against an opponent
    Hunt(Box<hunt::Args>),
    /// Report the size, symmetry, connectivity, fairness and problems of maps
    Check(check::Args),
    /// Draw maps in the terminal or to an image
    Show(show::Args),
}

#[derive(clap::Args)]
struct MirrorArgs {
    /// The games that measure a map's mirror rate, or 0 [default: 400, on the first 100 maps of up to 400 cells]
    #[arg(id = "mirror_games", long = "mirror-games", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(0..=1_000_000))]
    games: Option<u32>,
}

pub fn execute(args: Args) -> Result<Exit> {
    match args.command {
        Command::Generate(args) => generate::execute(&args),
        Command::Hunt(args) => hunt::execute(&args),
        Command::Check(args) => check::execute(&args),
        Command::Show(args) => show::execute(&args),
    }
}

/// Each map that `arguments` name, with its name.
fn read(arguments: &[String]) -> impl Iterator<Item = Result<(String, Map)>> {
    let tron = ProblemInfo::named(DEFAULT_GAME, crate::games::registry()).expect("it is a game");
    let sources = arguments.iter().flat_map(move |argument| MapsReader::new(&tron, 0).find_argument(argument));
    sources.map(|source| source.and_then(|source| Ok((source.name().to_owned(), Map::read(&source)?))))
}
