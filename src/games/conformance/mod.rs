//! What the runner, the replays and outside bots rely on, checked for every registered game.

pub mod bots;
pub mod puzzles;
pub mod rules;
pub mod signature;

use crate::catalog::{Catalog, EXAMPLES};
use crate::engine::{BuiltInGame, Registry};
use crate::{Kind, Param, Params, Rng, Value, ValueType};

/// The tests of one game, in a module named after it.
macro_rules! suite {
    ($module:ident::$game:ident) => {
        mod $module {
            $crate::games::conformance::suite! {
                $crate::games::$module::$game:
                rules::the_catalog_is_consistent,
                rules::maps_survive_their_text_and_generators_repeat,
                rules::damaged_text_is_bad_input_and_never_a_panic,
                rules::moves_and_reports_agree_in_every_position,
                rules::a_game_replays_from_its_text,
                rules::a_hidden_move_leaves_no_trace,
                bots::every_bot_plays_legally_within_any_node_budget,
                bots::every_bot_repeats_itself_whatever_it_played_before,
                signature::play_is_as_it_was_at_this_revision
            }
        }
    };
    ($game:ty: $($file:ident::$check:ident),*) => {$(
        #[test]
        fn $check() {
            $crate::games::conformance::$file::$check::<$game>();
        }
    )*};
}
pub(super) use suite;

fn defaults(declared: &[Param]) -> Params {
    Params::default().checked(declared).unwrap()
}

/// The defaults, then each other value of the keys whose type `is_varied`. A number gets one other value.
/// A key that needs another to be set is varied from the first variant in which it counts.
fn variants(declared: &[Param], is_varied: fn(&ValueType) -> bool) -> Vec<Params> {
    let mut variants = vec![defaults(declared)];
    for param in declared.iter().filter(|param| is_varied(&param.value_type)) {
        let values: Vec<Value> = match &param.value_type {
            ValueType::Choice(choices) => choices.iter().map(|&choice| choice.into()).collect(),
            ValueType::Flag => vec![false.into(), true.into()],
            ValueType::Int(range) => vec![2.clamp(*range.start(), *range.end()).into()],
            ValueType::Float(range) => vec![0.25_f64.clamp(*range.start(), *range.end()).into()],
            _ => Vec::new(),
        };
        let counts = |params: &&Params| param.need.is_none_or(|need| (need.is_met)(params));
        let base = variants.iter().find(counts).expect("a key comes after those that it needs").clone();
        let others = values.into_iter().filter(|value| base.get(param.name) != Some(value));
        variants.extend(others.map(|value| base.clone().with(param.name, value)));
    }
    variants
}

fn game<G: BuiltInGame>() -> G {
    G::new(&defaults(&G::catalog(&Registry::EMPTY).rules)).unwrap()
}

/// The families that need no examples.
fn own_styles(catalog: &Catalog) -> impl Iterator<Item = &Kind> {
    catalog.families.iter().filter(|family| family.name != EXAMPLES)
}

fn generated<G: BuiltInGame>(game: &G, family: &Kind) -> G::Map {
    game.generator(family.name, &defaults(&family.params)).unwrap().draw(&mut Rng::seeded(1)).unwrap()
}

/// Every named map, then one of each family.
fn maps<G: BuiltInGame>(game: &G) -> Vec<G::Map> {
    let catalog = G::catalog(&Registry::EMPTY);
    let named = catalog.maps.iter().map(|name| game.read_map(&G::named_map(name).unwrap()).unwrap());
    named.chain(own_styles(&catalog).map(|family| generated(game, family))).collect()
}
