//! The games and puzzles that come with the lab.

mod bits;
#[cfg(test)]
mod conformance;
pub mod four;
pub mod lightcycle;
pub mod own;
pub mod pursuit;
mod puzzle_text;
pub mod tetris;
pub mod tsp;

use std::sync::LazyLock;

#[cfg(test)]
use self::lightcycle::{lightbike, tron};
use crate::engine::{BuiltInGame, ProblemInfo, Registry};
use crate::run::{add_game, add_puzzle};

/// What every lab starts with.
pub fn registry() -> &'static Registry {
    fn add<G: BuiltInGame>(registry: &mut Registry) {
        add_game(registry, G::NAME, ProblemInfo::of_game::<G>, G::new);
    }
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::EMPTY;
        add::<lightcycle::tron::Tron>(&mut registry);
        add::<lightcycle::lightbike::Lightbike>(&mut registry);
        add::<four::Four>(&mut registry);
        add::<pursuit::Pursuit>(&mut registry);
        add_puzzle::<tetris::Tetris>(&mut registry);
        add_puzzle::<tsp::Tsp>(&mut registry);
        registry.add("", "", own::OWN_GAMES);
        registry
    });
    &REGISTRY
}

#[cfg(test)]
mod conforms {
    use super::conformance::suite;

    suite!(tron::Tron);
    suite!(lightbike::Lightbike);
    suite!(four::Four);
    suite!(pursuit::Pursuit);

    #[test]
    fn no_other_is_registered_without_its_suite() {
        let names: Vec<_> = super::registry().names::<crate::engine::problem::Describe>().collect();
        assert_eq!(names, ["tron", "lightbike", "four", "pursuit", "tetris", "tsp"]);
    }
}
