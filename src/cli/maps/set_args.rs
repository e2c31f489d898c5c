//! What `lab maps generate` and `lab maps hunt` share: the options of a set, and writing it.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};

use crate::cli::{Threads, console};
use crate::games::lightcycle::generate::{SymmetryGroup, families};
use crate::jobs::maps::{Command, GeneratedMap, MapSetFolder, MapSetRequest};
use crate::numbers::{count, counted};
use crate::{Error, Params, Result, Value};

/// The most maps that a search chooses.
pub const MOST_SEARCHED: u32 = 200;
/// Each map is compared with all before it.
const MOST_SPACED: u32 = 5_000;

#[derive(clap::Args)]
pub struct SetArgs {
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
    /// Keep maps that differ in at least so many cells from each other, from the public maps and from those excluded
    /// [default: in a search, a tenth of the cells]
    #[arg(long, value_name = "CELLS", value_parser = clap::value_parser!(u16).range(1..))]
    min_distance: Option<u16>,
    /// Keep maps on which `mirror`, moving second, beats `ta2` at most this often, such as 0.65
    #[arg(long, value_name = "RATE", value_parser = parse_rate)]
    max_mirror_rate: Option<f64>,
    #[command(flatten)]
    mirror: super::MirrorArgs,
    /// Overwrite files that are in the way
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    pub threads: Threads,
}

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|rate| (0.0..=1.0).contains(rate)).ok_or("give a rate from 0 to 1, such as 0.65")
}

fn family_names() -> PossibleValuesParser {
    families().into_iter().map(|family| PossibleValue::new(family.name).help(family.help)).into()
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

impl SetArgs {
    /// Refuses what is out of reach before any work is done.
    pub fn request(&self, most_maps: Option<u32>) -> Result<MapSetRequest> {
        MapSetFolder::check_place(&self.out)?;
        if let Some(most) = most_maps.or(self.min_distance.map(|_| MOST_SPACED)).filter(|&most| self.count > most) {
            return Err(Error::bad_input(format!("with these options a set has at most {} maps", count(most.into())))
                .remedy("lower --count"));
        }
        if self.max_mirror_rate.is_some() && self.mirror.games == Some(0) {
            return Err(
                Error::bad_input("--max-mirror-rate needs games to measure the rate").remedy("raise --mirror-games")
            );
        }
        Ok(MapSetRequest {
            family: self.family.clone(),
            options: self.options(),
            count: self.count as usize,
            seed: self.seed,
            exclude: super::read(&self.exclude).map(|found| Ok(found?.1)).collect::<Result<_>>()?,
            min_distance: self.min_distance.map(usize::from),
            mirror_games: self.mirror.games,
            max_mirror_rate: self.max_mirror_rate,
            balance: None,
        })
    }

    pub fn write(&self, maps: &[GeneratedMap], command: &Command) -> Result<()> {
        let folder = MapSetFolder::new(&self.out, maps, command)?;
        let extended = folder.maps_listed().filter(|&listed| listed < maps.len());
        folder.write(self.force)?;
        say!("{} in {}", counted(self.count.into(), "map"), self.out.display());
        if let Some(earlier) = extended {
            console::note(format!(
                "extended the set of {earlier} that was there, with a new manifest, command and contact sheet"
            ));
        }
        warn_of_surprises(&folder, maps);
        Ok(())
    }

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

    /// `lab maps` with these options.
    pub fn command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(subcommand);
        command.add("family", &self.family);
        command.add("count", self.count);
        command.add("seed", self.seed);
        self.values().for_each(|(flag, value)| command.add(flag, value));
        self.kinds.iter().for_each(|kind| command.add("kinds", kind));
        self.exclude.iter().for_each(|maps| command.add("exclude", maps));
        self.min_distance.iter().for_each(|cells| command.add("min-distance", cells));
        self.max_mirror_rate.iter().for_each(|rate| command.add("max-mirror-rate", rate));
        self.mirror.games.iter().for_each(|games| command.add("mirror-games", games));
        command.switch("separated", self.separated);
        command.switch("no-mirror-wins", self.no_mirror_wins);
        command
    }
}
