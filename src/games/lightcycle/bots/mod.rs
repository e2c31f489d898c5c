//! The built-in bots of Tron and lightbike.

mod baseline;
mod endgame;
pub mod mirror;
mod outwit;
mod proving;
mod queue_race;
mod searching;
mod space_search;
mod ta2;
#[cfg(test)]
mod tests;

pub use searching::Searching;

use super::added::BotFn;
use super::eval::model::{self, Model};
use super::eval::{self, Evaluator, Term};
use super::game::GridGame;
use crate::engine::search;
use crate::engine::{Bot, ConfiguredBot, Registry};
use crate::{Digest, Kind, Params, Result};
use baseline::{AddedBot, Random, TeachingAssistant, Wall};
pub use endgame::PathPlanner;
use outwit::Outwit;
use ta2::Ta2;

/// The name under which the solver stands among the files of a bot that uses it.
pub const SOLVER_MARK: &str = "solver";

pub fn kinds(added: &Registry) -> Vec<Kind> {
    let mut searches = search::kinds([eval::params(added), Searching::params()].concat());
    let best_first = searches.iter_mut().find(|kind| kind.name == "best_first").expect("it is a search");
    best_first.params.extend(Outwit::params());
    let champion =
        Kind { name: "champion", help: "The strongest setting of best_first that we know", ..best_first.clone() }
            .with_default("eval", "learned")
            .with_default("caution", 0.0)
            .with_default("endgame", true)
            .with_default("mirror", true)
            .with_default("voronoi_above", 2500);
    let plain = [
        ("random", "Any safe move"),
        ("wall", "Hugs walls and trails"),
        ("path", "The move with the longest continuation, as if alone on the board"),
        ("ta1", "Three plies of alpha-beta on its own reachable cells"),
        ("ta2", "The course's TA-Bot2: three plies of alpha-beta on a race for the free cells"),
        ("voronoi", "Three plies of alpha-beta on the Voronoi difference"),
        ("ta2_manhattan", "voronoi with Manhattan distance"),
        ("mirror", "Mirrors the opponent while it can, else plays as voronoi"),
    ];
    let added = added.names::<BotFn>().map(|name| (name, "Added by this program"));
    let bare = |(name, help)| Kind::new(name, help, []);
    plain.into_iter().map(bare).chain(searches).chain([champion]).chain(added.map(bare)).collect()
}

pub fn configure<G: GridGame>(kind: &str, params: &Params, added: &Registry) -> Result<ConfiguredBot<G>> {
    let assistant = |term, mirrors| ConfiguredBot::of(TeachingAssistant { eval: Evaluator::of(term), mirrors });
    Ok(match kind {
        "random" => ConfiguredBot::of(Random),
        "wall" => ConfiguredBot::of(Wall::default()),
        "path" => ConfiguredBot::of(PathPlanner::default()),
        "ta1" => assistant(Term::Space, false),
        // Journals hold games that `voronoi` played under this name, and the mark keeps them from being reused.
        "ta2" => {
            ConfiguredBot { files: vec![("TA-Bot2".into(), Digest::of("2020"))], ..ConfiguredBot::of(Ta2::default()) }
        }
        "voronoi" => assistant(Term::Voronoi, false),
        "ta2_manhattan" => assistant(Term::Manhattan, false),
        "mirror" => assistant(Term::Voronoi, true),
        _ => match added.get::<BotFn>(kind).filter(|_| params.get("eval").is_none()) {
            Some(make) => {
                let factory = move || Box::new(AddedBot { make: make.clone(), playing: None }) as Box<dyn Bot<G>>;
                ConfiguredBot { factory: Box::new(factory), files: added.identity(kind) }
            }
            None => searching(kind, params, added)?,
        },
    })
}

fn searching<G: GridGame>(kind: &str, params: &Params, added: &Registry) -> Result<ConfiguredBot<G>> {
    let mut files = added.identity(params.text("eval"));
    if params.float("prove") > 0.0 {
        // What a budget proves depends on the solver, which changes more often than the game's revision should.
        files.push((SOLVER_MARK.into(), Digest::of("2")));
    }
    let bot = Searching::new::<G>(kind, params, added, &mut |fallback| {
        let fallback = if kind == "champion" && fallback == G::VALUE_MODEL { G::CHAMPION_MODEL } else { fallback };
        let (name, bytes) = model::read(params, fallback)?;
        let model = Model::decode(&bytes).map_err(|error| error.context(&name).at(params.place_of("model")));
        files.push((name, Digest::of(bytes)));
        model
    })?;
    Ok(ConfiguredBot { factory: Box::new(bot), files })
}
