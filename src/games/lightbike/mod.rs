//! Lightbike: Tron with simultaneous moves, no powerups, and draws.

mod rules;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use serde_json::json;

use crate::base::catalog::Catalog;
use crate::base::error::{Error, Result};
use crate::base::params::Params;
use crate::base::random::Rng;
use crate::base::source::Source;
use crate::grid::arena::{self, Arena};
use crate::grid::direction::Direction;
use crate::grid::field::{AnyField, sized};
use crate::grid::map::{self, Cell, Map, Tile};
use crate::grid::ride::GridGame;
use crate::grid::{bots, generate, picture};
use crate::problem::bot::ConfiguredBot;
use crate::problem::game::{Game, GameResult, Generator, Player, StartText, Starts};
use crate::problem::registry::Registry;
use crate::problem::scene::Scene;

const ARENA: &str = "arena";
const ARENA_SIDE: usize = 30;
const ARENA_STARTS: [Cell; 2] = [Cell { row: 4, col: 4 }, Cell { row: 25, col: 25 }];

pub struct Lightbike;

fn without_powerups(map: Map) -> Result<Arena> {
    match map.cells().find(|&cell| map.tile(cell).is_powerup()) {
        Some(cell) => Err(Error::bad_input(format!("lightbike has no powerups, and the map has one at {cell}"))
            .remedy("use a map without them, or play tron")),
        None => Ok(Arena::new(map)),
    }
}

impl Game for Lightbike {
    const NAME: &'static str = "lightbike";
    const REVISION: u32 = crate::grid::REVISION;

    type Map = Arena;
    type State = AnyField;
    type Move = Direction;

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

    fn bot(&self, kind: &str, params: &Params, _added: &Registry) -> Result<ConfiguredBot<Self>> {
        bots::configure(kind, params, &Registry::EMPTY)
    }

    fn named_map(name: &str) -> Option<Source> {
        let arena = || Map::new(ARENA_SIDE, vec![Tile::Empty; ARENA_SIDE * ARENA_SIDE], ARENA_STARTS);
        if name == ARENA { Some(Source::new(ARENA, &arena().text())) } else { map::named(name) }
    }

    fn read_map(&self, source: &Source) -> Result<Arena> {
        let offset = source.text().find(|glyph| Tile::from_glyph(glyph).is_some_and(Tile::is_powerup));
        without_powerups(Map::read(source)?)
            .map_err(|error| error.at(offset.map(|at| source.place(at..at + 1)).as_ref()))
    }

    fn write_map(&self, arena: &Arena) -> String {
        arena.map.text()
    }

    fn generator(&self, family: &str, options: &Params) -> Result<Box<dyn Generator<Arena>>> {
        if options.get("powerups").is_some_and(|count| count.as_int() != Some(0)) {
            return Err(options.error("powerups", "lightbike has no powerups").remedy("remove this key"));
        }
        arena::generator(family, options, without_powerups)
    }

    fn map_warning(&self, arena: &Arena, starts: Starts) -> Option<String> {
        arena.warning(starts)
    }

    fn start(&self, arena: &Arena, starts: Starts, rng: &mut Rng, text: &mut StartText) -> AnyField {
        arena.start(starts, rng, text)
    }

    fn restart(&self, arena: &Arena, text: &StartText, first: Player) -> Result<AnyField> {
        arena.restart(text, first)
    }

    fn to_move(state: &AnyField) -> Player {
        state.status().to_move
    }

    fn result(state: &AnyField) -> Option<GameResult> {
        state.status().result
    }

    fn view(state: &AnyField) -> Cow<'_, AnyField> {
        let mut view = Cow::Borrowed(state);
        if state.status().pending.is_some() {
            view.to_mut().status_mut().pending = None;
        }
        view
    }

    fn legal_moves(_state: &AnyField) -> Vec<Direction> {
        Direction::ALL.into()
    }

    fn safe_moves(state: &AnyField) -> Vec<Direction> {
        let mut moves = state.exits().moves().to_vec();
        moves.retain(|&direction| {
            let mut next = state.clone();
            sized!(&mut next, field => Self::make(field, direction));
            next.status().result.is_none()
        });
        moves
    }

    fn play(state: &mut AnyField, direction: Direction, _chance: &mut Rng, log: &mut String) {
        log.push(direction.letter());
        sized!(state, field => Self::make(field, direction));
    }

    fn replay<'a>(state: &mut AnyField, moves: &'a str) -> Result<&'a str> {
        let (direction, rest) = Direction::read(moves)?;
        sized!(state, field => Self::make(field, direction));
        Ok(rest)
    }

    fn move_name(direction: Direction) -> String {
        direction.letter().into()
    }

    fn json(state: &AnyField) -> serde_json::Value {
        let (to_move, winner) = picture::turn_json(state.status());
        json!({ "board": state.rows(), "to_move": to_move, "winner": winner })
    }

    fn scene(state: &AnyField, previous: Option<&Scene>) -> Scene {
        picture::scene(state, previous)
    }
}
