//! `lab maps generate`.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};

use crate::base::numbers::{count, counted};
use crate::base::{Params, Result, Value};
use crate::cli::Threads;
use crate::cli::{Exit, console};
use crate::grid::generate::{SymmetryGroup, families};
use crate::mapset::{Balance, Band, GeneratedMap, MapSetFolder, MapSetRequest};
use crate::problem::Starts;

const BALANCE: &str = "Balance";

#[derive(clap::Args)]
pub struct Args {
    /// The style of the maps
    #[arg(long, default_value = "secret", value_parser = family_names())]
    family: String,
    /// How many maps; a larger count extends a set
    #[arg(long, default_value_t = 20, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// Border included: a side (13), width x height (15x11) or a range (11-17, 15-21x9-13)
    #[arg(long, default_value = "13")]
    size: String,
    /// Names the set
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Use only the odd or the even sides of a size range
    #[arg(long, value_parser = ["any", "odd", "even"])]
    parity: Option<String>,
    /// The symmetry that every map has [default: rotate180]
    #[arg(long, value_parser = SymmetryGroup::OFFERED.map(|group| group.name))]
    symmetry: Option<String>,
    /// The share of walls inside the border, from 0 to 0.5 [default: the family's choice]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    density: Option<f64>,
    /// The number of powerups on each map [default: the family's choice]
    #[arg(long, value_name = "N")]
    powerups: Option<u32>,
    /// Powerups to draw from: mystery (?), trap, armor, speed, bomb [default: mystery]
    #[arg(long, value_delimiter = ',', value_name = "KIND,...")]
    kinds: Vec<String>,
    /// Put a wall between the players
    #[arg(long)]
    separated: bool,
    /// Discard maps that player 2 wins by mirroring, as secret and --balance always do
    #[arg(long)]
    no_mirror_wins: bool,
    /// Keep out these maps, however turned: files, folders, patterns or names of bundled maps
    #[arg(long, num_args = 1.., value_name = "MAP")]
    exclude: Vec<String>,
    /// Overwrite files that are in the way
    #[arg(long)]
    force: bool,
    /// Keep only maps whose first-mover rate in self-play is within this band [default band: 0.4-0.6]
    #[arg(long, help_heading = BALANCE, value_name = "LOW-HIGH", num_args = 0..=1, default_missing_value = "0.4-0.6")]
    balance: Option<Band>,
    /// The built-in bot that plays itself
    #[arg(long, help_heading = BALANCE, requires = "balance", value_name = "BOT", default_value = "ta2")]
    balance_bot: String,
    /// Games on each map
    #[arg(long, help_heading = BALANCE, requires = "balance", value_name = "N", default_value_t = 400)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    balance_games: u32,
    /// Where those games start
    #[arg(long, help_heading = BALANCE, requires = "balance", value_name = "STARTS", default_value = "random")]
    #[arg(value_parser = ["random", "map"])]
    balance_starts: String,
    #[command(flatten)]
    threads: Threads,
}

fn family_names() -> PossibleValuesParser {
    families().into_iter().map(|family| PossibleValue::new(family.name).help(family.help)).into()
}

pub fn execute(args: &Args) -> Result<Exit> {
    let lab = args.threads.lab();
    MapSetFolder::check_place(&args.out)?;
    let starts = if args.balance_starts == "map" { Starts::Map } else { Starts::Random };
    let request = MapSetRequest {
        family: args.family.clone(),
        options: args.options(),
        count: args.count as usize,
        seed: args.seed,
        exclude: super::read(&args.exclude).map(|found| Ok(found?.1)).collect::<Result<_>>()?,
        balance: args
            .balance
            .map(|band| Balance::new(band, &args.balance_bot, args.balance_games, starts, &lab.registry))
            .transpose()?,
    };
    crate::base::cancel::on_interrupt();
    let maps = lab.install(|| request.make(&*lab.events))?;
    let folder = MapSetFolder::new(&args.out, &maps, &args.command())?;
    let extended = folder.extends();
    folder.write(args.force)?;
    say!("{} in {}", counted(args.count.into(), "map"), args.out.display());
    if let Some(earlier) = extended {
        console::note(format!(
            "extended the set of {earlier} that was there, with a new manifest, command and contact sheet"
        ));
    }
    warn_of_surprises(&folder, &maps);
    Ok(Exit::Done)
}

fn warn_of_surprises(folder: &MapSetFolder, maps: &[GeneratedMap]) {
    let mirror_wins = maps.iter().filter(|generated| generated.facts.mirror_win).count() as u64;
    if mirror_wins > 0 {
        console::note(format!(
            "player 2 wins {} of them by mirroring; --no-mirror-wins keeps those out",
            count(mirror_wins)
        ));
    }
    let other_text_files = folder.other_text_files() as u64;
    if other_text_files > 0 {
        let files = counted(other_text_files, "other .txt file");
        console::warn(format!("the folder holds {files}, which *.txt would mix with the set; use a folder of its own"));
    }
}

impl Args {
    /// The options given that take one value. Flag and key have the same name.
    fn values(&self) -> impl Iterator<Item = (&'static str, Value)> {
        let values = [
            ("size", Some(self.size.clone().into())),
            ("parity", self.parity.clone().map(Value::from)),
            ("symmetry", self.symmetry.clone().map(Value::from)),
            ("density", self.density.map(Value::from)),
            ("powerups", self.powerups.map(|powerups| Value::Int(powerups.into()))),
        ];
        values.into_iter().filter_map(|(key, value)| Some((key, value?)))
    }

    fn options(&self) -> Params {
        let mut options = Params::default().with("separated", self.separated).with("mirror_wins", !self.no_mirror_wins);
        self.values().for_each(|(key, value)| options.set(key, value));
        if !self.kinds.is_empty() {
            options.set("kinds", self.kinds.iter().map(|kind| kind.trim().into()).collect::<Vec<Value>>());
        }
        options
    }

    /// This command for a shell, without `--out` and `--force`.
    fn command(&self) -> String {
        let mut words = vec!["lab maps generate".to_owned()];
        let mut add = |flag: &str, value: &dyn ToString| {
            let value = value.to_string();
            let quoted = shlex::try_quote(&value).expect("an argument holds no NUL");
            words.push(format!("--{flag}{}{quoted}", if value.starts_with('-') { "=" } else { " " }));
        };
        add("family", &self.family);
        add("count", &self.count);
        add("seed", &self.seed);
        self.values().for_each(|(flag, value)| add(flag, &value));
        self.kinds.iter().for_each(|kind| add("kinds", kind));
        self.exclude.iter().for_each(|maps| add("exclude", maps));
        if let Some(band) = self.balance {
            add("balance", &band);
            add("balance-bot", &self.balance_bot);
            add("balance-games", &self.balance_games);
            add("balance-starts", &self.balance_starts);
        }
        words.extend(self.separated.then(|| "--separated".into()));
        words.extend(self.no_mirror_wins.then(|| "--no-mirror-wins".into()));
        words.join(" ")
    }
}
