//! Tron-141: two light cycles take turns on a grid with powerups, and the first to crash loses.

pub mod library;
mod notation;
pub mod positions;
pub mod rules;
pub mod solver;
#[cfg(test)]
mod tests;

use serde_json::json;

use crate::engine::Adapters;
use crate::engine::BuiltInGame;
use crate::engine::scene::{PlayerNames, Scene};
use crate::engine::{ConfiguredBot, Game, GameResult, Generator, Player, Registry, StartText, Starts};
use crate::games::lightcycle::map::{self, Map};
use crate::games::lightcycle::prepared_map::{PreparedMap, PreparedMaps};
use crate::games::lightcycle::{self, AnyGridState, Direction, bots, generate, picture, sized};
use crate::{Catalog, Params, Result, Rng, Source};

pub struct Tron;

impl BuiltInGame for Tron {
    const NAME: &'static str = "tron";
    const REVISION: u32 = lightcycle::REVISION;
    const ADAPTERS: Adapters = lightcycle::adapters::TRON_BOARD;

    fn catalog(added: &Registry) -> Catalog {
        Catalog {
            rules: Vec::new(),
            bots: bots::kinds(added),
            families: generate::families(),
            maps: map::names(),
            default_maps: ["empty_room", "center_block", "diagonal_blocks"].map(Into::into).into(),
        }
    }

    fn new(_rules: &Params) -> Result<Self> {
        Ok(Self)
    }

    fn named_map(name: &str) -> Option<Source> {
        map::named(name)
    }
}

impl Game for Tron {
    lightcycle::game::shared_items!();

    fn bot(&self, kind: &str, params: &Params, added: &Registry) -> Result<ConfiguredBot<Self>> {
        bots::configure(kind, params, added)
    }

    fn read_map(&self, source: &Source) -> Result<PreparedMap> {
        Map::read(source).map(PreparedMap::new)
    }

    fn generator(&self, family: &str, options: &Params) -> Result<Box<dyn Generator<PreparedMap>>> {
        Ok(Box::new(PreparedMaps(generate::MapGenerator::new(family, options)?)))
    }

    fn safe_moves(state: &AnyGridState) -> Vec<Direction> {
        state.exits().moves().to_vec()
    }

    fn give_turn(state: &mut AnyGridState, player: Player) -> bool {
        state.status_mut().to_move = player;
        true
    }

    fn fault_move() -> Option<Direction> {
        Some(Direction::Up)
    }

    #[inline(always)]
    fn play(state: &mut AnyGridState, direction: Direction, chance: &mut Rng, log: &mut String) {
        sized!(state, grid => notation::play(grid, direction, chance, log));
    }

    fn replay<'a>(state: &mut AnyGridState, moves: &'a str) -> Result<&'a str> {
        sized!(state, grid => notation::replay(grid, moves))
    }

    fn json(state: &AnyGridState) -> serde_json::Value {
        let (to_move, winner) = picture::turn_json(state.status());
        let mut json =
            json!({ "board": state.rows(), "to_move": to_move, "armor": state.status().armor, "winner": winner });
        if state.status().speed != [0; 2] {
            json["speed"] = json!(state.status().speed);
        }
        json
    }

    fn observation(state: &AnyGridState) -> serde_json::Value {
        let mut observation = Self::json(state);
        observation["speed"] = json!(state.status().speed);
        observation
    }
}
