//! What generating and hunting maps share: the options of a set, and writing it.

mod check;
mod generate;
mod hunt;

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser};

pub use self::check::CheckOptions;
pub use self::generate::{BalanceOptions, GenerateOptions};
pub use self::hunt::HuntOptions;
use super::Lab;
use super::options::check_range;
use crate::catalog::EXAMPLES;
use crate::engine::ProblemInfo;
use crate::games::lightcycle::generate::{MOST_SPACED, MapGenerator, SymmetryGroup, families};
use crate::games::lightcycle::map::Map;
use crate::jobs::maps::{Command, GeneratedMap, MapSetFolder, MapSetRequest};
use crate::numbers::{count, counted};
use crate::spec::{DEFAULT_GAME, MapsReader};
use crate::{Error, Kind, Param, Params, Result, Source, Value};

/// The most maps that a search chooses.
const MOST_SEARCHED: u32 = 200;
/// Unless asked, a larger set from examples has no mirror rates, which take far longer than its maps.
const MOST_MEASURED_EXAMPLES: u32 = 20;
const MOST_GAMES: i64 = 1_000_000;

/// The options that [`Lab::generate_maps`] and [`Lab::hunt_maps`] share.
// What is serialized goes into the command that makes the set again.
#[derive(Clone, Debug, clap::Args, serde::Serialize)]
pub struct MapSetOptions {
    /// The style of the maps, by default secret
    #[arg(long, value_parser = family_names())]
    pub family: Option<String>,
    /// Draw in the style of these maps instead: files, folders, patterns or names of bundled maps. They give the size,
    /// symmetry, density and powerups that you do not
    #[arg(long, num_args = 1.., value_name = "MAP", conflicts_with = "family")]
    pub like: Vec<String>,
    /// A map file whose cells stay, with their images; the family fills the other cells marked with a dot
    #[arg(long, value_name = "FILE")]
    pub template: Option<String>,
    /// How many maps: by default 20, or 10 in a hunt. Without a search, a larger count extends a set
    #[arg(long, value_name = "N")]
    pub count: Option<u32>,
    /// Names the set
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Border included: a side (13), width x height (15x11) or a range (11-17, 15-21x9-13), by default 13
    #[arg(long)]
    pub size: Option<String>,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    #[serde(skip)]
    pub out: Option<PathBuf>,
    /// Use only the odd or the even sides of a size range
    #[arg(long, value_parser = ["any", "odd", "even"])]
    pub parity: Option<String>,
    /// The symmetry that every map has, by default rotate180
    #[arg(long, value_parser = SymmetryGroup::OFFERED.map(|group| group.name))]
    pub symmetry: Option<String>,
    /// The share of walls inside the border, from 0 to 0.5; by default the family chooses
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    pub density: Option<f64>,
    /// The number of powerups on each map; by default the family chooses
    #[arg(long, value_name = "N")]
    pub powerups: Option<u32>,
    /// Powerups to draw from: mystery (?, the default), trap, armor, speed, bomb
    #[arg(long, value_delimiter = ',', value_name = "KIND,...")]
    pub kinds: Vec<String>,
    /// Keep out these maps, however turned: files, folders, patterns or names of bundled maps
    #[arg(long, num_args = 1.., value_name = "MAP")]
    pub exclude: Vec<String>,
    /// Keep maps that differ in at least so many cells from each other, from the public maps and from those excluded;
    /// in a search the default is a tenth of the cells
    #[arg(long, value_name = "CELLS")]
    pub min_distance: Option<u32>,
    /// Keep maps on which `mirror`, moving second, beats `voronoi` at most this often, such as 0.65
    #[arg(long, value_name = "RATE")]
    pub max_mirror_rate: Option<f64>,
    /// The games that measure a map's mirror rate, or 0. By default a folder's first 100 maps of up to 400 cells get 400
    #[arg(long, value_name = "N")]
    pub mirror_games: Option<u32>,
    /// Put a wall between the players
    #[arg(long)]
    pub separated: bool,
    /// Discard maps that player 2 wins by mirroring, as secret and --balance always do
    #[arg(long)]
    pub no_mirror_wins: bool,
    /// Overwrite files that are in the way
    #[arg(long)]
    #[serde(skip)]
    pub force: bool,
}

fn family_names() -> PossibleValuesParser {
    families()
        .into_iter()
        .filter(|family| family.name != EXAMPLES)
        .map(|family| PossibleValue::new(family.name).help(family.help))
        .into()
}

fn tron() -> ProblemInfo {
    ProblemInfo::named(DEFAULT_GAME, crate::games::registry()).expect("it is a game")
}

/// A map's name without its folder and its extension.
pub fn stem(name: &str) -> String {
    Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Each Tron map that `arguments` name, with its name.
pub fn read_maps(arguments: &[String]) -> impl Iterator<Item = Result<(String, Map)>> {
    let tron = tron();
    let sources = arguments.iter().flat_map(move |argument| MapsReader::new(&tron, 0).find_argument(argument));
    sources.map(|source| source.and_then(|source| Ok((source.name().to_owned(), Map::read(&source)?))))
}

impl MapSetOptions {
    /// Refuses what is out of reach before any work is done.
    fn request(&self, default_count: u32, is_search: bool) -> Result<MapSetRequest> {
        let options = self.generator_options()?;
        let has_one_map = self.template.is_some() && MapGenerator::new(self.family(), &options)?.has_one_map();
        let maps = self.count.unwrap_or(if has_one_map { 1 } else { default_count });
        check_range("--count", maps, 1..=100_000)?;
        check_range("--min-distance", self.min_distance, 1..=u16::MAX.into())?;
        check_range("--mirror-games", self.mirror_games, 0..=MOST_GAMES)?;

        let most = if is_search { Some(MOST_SEARCHED) } else { self.min_distance.map(|_| MOST_SPACED as u32) };
        if let Some(most) = most.filter(|&most| maps > most) {
            return Err(Error::bad_input(format!("with these options a set has at most {} maps", count(most.into())))
                .remedy("lower --count"));
        }
        if let Some(rate) = self.max_mirror_rate {
            Param::float("--max-mirror-rate", 0.0..=1.0, "").accept(&rate.into())?;
            if self.mirror_games == Some(0) {
                return Err(Error::bad_input("--max-mirror-rate needs games to measure the rate")
                    .remedy("raise --mirror-games"));
            }
        }
        let shows_mirror_rate = self.out.is_some() && (self.like.is_empty() || maps <= MOST_MEASURED_EXAMPLES);
        let needs_mirror_rate = shows_mirror_rate || self.max_mirror_rate.is_some();
        let example = |file: &Source| Ok((stem(file.name()), Map::read(file)?));
        Ok(MapSetRequest {
            family: self.family().into(),
            examples: options.sources(EXAMPLES).iter().map(example).collect::<Result<_>>()?,
            options,
            count: maps as usize,
            seed: self.seed,
            exclude: read_maps(&self.exclude).map(|found| Ok(found?.1)).collect::<Result<_>>()?,
            min_distance: self.min_distance.map(|cells| cells as usize),
            mirror_games: self.mirror_games.or((!needs_mirror_rate).then_some(0)),
            max_mirror_rate: self.max_mirror_rate,
            balance: None,
        })
    }

    /// As it names the maps' files.
    pub(crate) fn family(&self) -> &str {
        self.family.as_deref().unwrap_or(if self.like.is_empty() { "secret" } else { EXAMPLES })
    }

    fn generator_options(&self) -> Result<Params> {
        let kinds: Vec<&str> = self.kinds.iter().map(|kind| kind.trim()).collect();
        let given = [
            (EXAMPLES, (!self.like.is_empty()).then(|| self.like.clone().into())),
            ("template", self.template.clone().map(Value::from)),
            ("size", self.size().map(Value::from)),
            ("parity", self.parity.clone().map(Value::from)),
            ("symmetry", self.symmetry.clone().map(Value::from)),
            ("density", self.density.map(Value::from)),
            ("powerups", self.powerups.map(|powerups| Value::Int(powerups.into()))),
            ("kinds", (!kinds.is_empty()).then(|| kinds.into())),
        ];
        let mut options = Params::default().with("separated", self.separated).with("mirror_wins", !self.no_mirror_wins);
        for (key, value) in given {
            value.into_iter().for_each(|value| options.set(key, value));
        }
        let tron = tron();
        MapsReader::new(&tron, 0)
            .read_named_maps(Kind::find(&tron.catalog.families, "family", EXAMPLES)?, &mut options)?;
        Ok(options)
    }

    /// None where it is that of the examples or the template.
    fn size(&self) -> Option<String> {
        self.size.clone().or_else(|| (self.like.is_empty() && self.template.is_none()).then(|| "13".into()))
    }

    /// `lab maps` with these options, for a set of so many `maps`.
    fn command(&self, subcommand: &str, maps: usize) -> Command {
        let family = self.like.is_empty().then(|| self.family().into());
        Command::new(subcommand, &Self { family, size: self.size(), count: Some(maps as u32), ..self.clone() })
    }
}

impl Lab {
    /// The set's folder, if it has one. This comes before the work.
    fn claim_set(
        &self,
        options: &MapSetOptions,
        request: &MapSetRequest,
        command: &Command,
    ) -> Result<Option<MapSetFolder<'_>>> {
        let Some(out) = &options.out else { return Ok(None) };
        let excluded = read_maps(&options.exclude).flatten().map(|(name, _)| name.into());
        let inputs: Vec<PathBuf> =
            excluded.chain(request.options.files().iter().map(|file| file.name().into())).collect();
        crate::Outputs::check_folder(out, &inputs, |name| request.map_files().any(|file| file == name))?;
        MapSetFolder::claim(out, request, command, options.force, &*self.events).map(Some)
    }

    /// Writes the set if it has a folder, and tells what may surprise about it.
    fn write_set(&self, folder: Option<MapSetFolder<'_>>, maps: &[GeneratedMap], command: &Command) -> Result<()> {
        let Some(folder) = folder else { return Ok(()) };
        folder.write(maps, command)?;
        if let Some(earlier) = folder.earlier.filter(|&earlier| earlier < maps.len()) {
            self.note(format!(
                "extended the set of {earlier} that was there, with a new manifest, command and contact sheet"
            ));
        }
        if let wins @ 1.. = maps.iter().filter(|generated| generated.facts.mirror_win).count() as u64 {
            self.note(format!("player 2 wins {} of them by mirroring; --no-mirror-wins keeps those out", count(wins)));
        }
        if let others @ 1.. = folder.other_text_files(maps.len()) as u64 {
            let files = counted(others, "other .txt file");
            self.warn([format!(
                "the folder holds {files}, which *.txt would mix with the set; use a folder of its own"
            )]);
        }
        Ok(())
    }
}
