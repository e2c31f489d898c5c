//! Lightbike: Tron with simultaneous moves, no powerups, and draws.

mod rules;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use serde_json::json;

use crate::engine::Adapters;
use crate::engine::BuiltInGame;
use crate::engine::scene::{PlayerNames, Scene};
use crate::engine::{ConfiguredBot, Game, GameResult, Generator, Player, Registry, StartText, Starts};
use crate::games::lightcycle::map::{self, Cell, Map, Tile};
use crate::games::lightcycle::prepared_map::{PreparedMap, PreparedMaps};
use crate::games::lightcycle::{self, AnyGridState, Direction, GridGame, bots, generate, picture, sized};
use crate::{Catalog, Params, Result, Rng, Source};

const ARENA: &str = "arena";
const ARENA_SIDE: usize = 30;
const ARENA_STARTS: [Cell; 2] = [Cell { row: 4, col: 4 }, Cell { row: 25, col: 25 }];

pub struct Lightbike;

impl BuiltInGame for Lightbike {
    const NAME: &'static str = "lightbike";
    const HAS_FIRST_MOVER: bool = false;
    const REVISION: u32 = lightcycle::REVISION;
    const ADAPTERS: Adapters = lightcycle::adapters::LIGHTBIKE;

    fn catalog(_added: &Registry) -> Catalog {
        let playable = |name: &String| map::named(name).is_some_and(|source| Self.read_map(&source).is_ok());
        Catalog {
            rules: Vec::new(),
            bots: bots::kinds(&Registry::EMPTY),
            families: generate::families()
                .into_iter()
                .filter(|family| family.name != "powerups")
                .map(|family| family.with_default("powerups", 0))
                .collect(),
            maps: std::iter::once(ARENA.into()).chain(map::names().into_iter().filter(playable)).collect(),
            default_maps: vec![ARENA.into()],
        }
    }

    fn new(_rules: &Params) -> Result<Self> {
        Ok(Self)
    }

    fn named_map(name: &str) -> Option<Source> {
        let prepared = || Map::new(ARENA_SIDE, vec![Tile::Empty; ARENA_SIDE * ARENA_SIDE], ARENA_STARTS);
        if name == ARENA { Some(Source::new(ARENA, &prepared().text())) } else { map::named(name) }
    }
}

impl Game for Lightbike {
    lightcycle::game::shared_items!();

    fn bot(&self, kind: &str, params: &Params, _added: &Registry) -> Result<ConfiguredBot<Self>> {
        bots::configure(kind, params, &Registry::EMPTY)
    }

    fn read_map(&self, source: &Source) -> Result<PreparedMap> {
        let map = Map::read(source)?;
        let Some(cell) = map.cells().find(|&cell| map.tile(cell).is_powerup()) else {
            return Ok(PreparedMap::new(map));
        };
        let at = source.text().find(map.tile(cell).glyph()).expect("the tile was read from it");
        Err(source
            .error(at..at + 1, format!("lightbike has no powerups, and the map has one at {cell}"))
            .remedy("use a map without them, or play tron"))
    }

    fn generator(&self, family: &str, options: &Params) -> Result<Box<dyn Generator<PreparedMap>>> {
        if options.get("powerups").is_some_and(|count| count.as_int() != Some(0)) {
            return Err(options.error("powerups", "lightbike has no powerups").remedy("remove this key"));
        }
        Ok(Box::new(PreparedMaps(generate::MapGenerator::new(family, &options.clone().with("powerups", 0))?)))
    }

    fn view(state: &AnyGridState) -> Cow<'_, AnyGridState> {
        let mut view = Cow::Borrowed(state);
        if state.status().pending.is_some() {
            view.to_mut().status_mut().pending = None;
        }
        view
    }

    fn awaits_both(state: &AnyGridState) -> bool {
        state.status().pending.is_none()
    }

    fn safe_moves(state: &AnyGridState) -> Vec<Direction> {
        let mut moves = state.exits().moves().to_vec();
        moves.retain(|&direction| {
            let mut next = state.clone();
            sized!(&mut next, grid => Self::make(grid, direction));
            next.status().result.is_none()
        });
        moves
    }

    fn play(state: &mut AnyGridState, direction: Direction, _chance: &mut Rng, log: &mut String) {
        log.push(direction.letter());
        sized!(state, grid => Self::make(grid, direction));
    }

    fn replay<'a>(state: &mut AnyGridState, moves: &'a str) -> Result<&'a str> {
        let (direction, rest) = Direction::read(moves)?;
        sized!(state, grid => Self::make(grid, direction));
        Ok(rest)
    }

    fn json(state: &AnyGridState) -> serde_json::Value {
        let (to_move, winner) = picture::turn_json(state.status());
        json!({ "board": state.rows(), "to_move": to_move, "winner": winner })
    }
}

#[cfg(test)]
impl crate::games::conformance::signature::Pinned for Lightbike {
    const PINNED: (u32, &str) = (2, "4d411482442cfe0c");
    const NODES: u64 = 60;
}
