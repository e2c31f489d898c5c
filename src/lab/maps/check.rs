//! The steps of measuring maps of the user's own.

use super::generate::{BALANCE, BalanceOptions};
use super::{MOST_GAMES, check_range, read_maps};
use crate::jobs::maps::{Facts, GeneratedMap, MirrorTest};
use crate::{Event, Lab, Result};

/// The options of [`Lab::check_maps`].
#[derive(Clone, Debug, clap::Args)]
pub struct CheckOptions {
    /// The games that measure a map's mirror rate, or 0 [default: 400, on the first 100 maps of up to 400 cells]
    #[arg(long, value_name = "N")]
    pub mirror_games: Option<u32>,
    /// Measure how often the first mover wins when a bot plays itself
    #[arg(long, help_heading = BALANCE)]
    pub balance: bool,
    /// Who plays those games, and from where
    #[command(flatten)]
    pub self_play: BalanceOptions,
}

impl Lab {
    /// Measures Tron maps, as `lab maps check` does. They are named as files, folders, patterns or bundled maps. A file
    /// that is no map is an error of its own in the list.
    pub fn check_maps(&self, maps: &[String], options: &CheckOptions) -> Result<Vec<Result<GeneratedMap>>> {
        check_range("--mirror-games", options.mirror_games, 0..=MOST_GAMES)?;
        let (maps, mirror): (Vec<_>, _) = (read_maps(maps).collect(), MirrorTest::new(options.mirror_games)?);
        self.with_self_play(&options.self_play, 0, |self_play| {
            let mut checked = Vec::new();
            for (index, found) in maps.iter().enumerate() {
                (self.events)(Event::progress(index as u64, maps.len() as u64, "maps", ""));
                checked.push(match found.clone() {
                    Ok((name, map)) => {
                        let mut facts = Facts::of(&name, &map);
                        facts.mirror_rate = mirror.is_shown(&map, index).then(|| mirror.rate(&map)).transpose()?;
                        if options.balance {
                            facts.set_first_mover(self_play.rate(&map)?);
                        }
                        Ok(GeneratedMap { map, facts, book: Vec::new() })
                    }
                    Err(error) => Err(error),
                });
            }
            (self.events)(Event::ProgressEnded);
            Ok(checked)
        })
    }
}
