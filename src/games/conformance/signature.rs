//! Journals reuse a game's results as long as its `REVISION` stays the same. So a hash of all that
//! its catalog offers, each key varied in turn, is pinned beside that revision.

use super::bots::play;
use super::puzzles::{generated, solved_with};
use super::rules::for_each_game;
use super::{defaults, game, maps, variants};
use crate::engine::{Budget, BuiltInGame, Puzzle, Registry};
use crate::{Digest, Params};

/// Implemented beside each game and puzzle.
pub trait Pinned {
    /// The revision, and the signature that it had.
    const PINNED: (u32, &'static str);
    /// For each move or answer: enough to reach every stage of its bots.
    const NODES: u64;

    /// Whatever else shapes play, but shows too seldom at that budget.
    fn more() -> String {
        String::new()
    }
}

fn assert_pinned<T: Pinned>(name: &str, revision: u32, digest: Digest) {
    assert_eq!(
        (revision, format!("{:.16}", digest.and(T::more())).as_str()),
        T::PINNED,
        "{name} plays differently. If that is meant, raise its REVISION so that no journal reuses stale games, and \
         pin both anew. If you only added a bot, key, map or family, pin the new signature under the same revision."
    );
}

pub fn play_is_as_it_was_at_this_revision<G: BuiltInGame + Pinned>() {
    let (catalog, mut digest) = (G::catalog(&Registry::EMPTY), Digest::of(format!("{:?}", G::fault_move())));
    for rules in variants(&catalog.rules, |_| true) {
        for_each_game(&G::new(&rules).unwrap(), |_, _, record| {
            let states = record.states.iter().map(G::json).collect::<Vec<_>>();
            let counters = G::counters(record.states.last().unwrap());
            digest = digest.and(serde_json::json!([record.start.starts, record.moves, states, counters]).to_string());
        });
    }
    let game = game::<G>();
    for family in &catalog.families {
        for options in variants(&family.params, |_| true) {
            // Some options are refused, as powerups are at lightbike.
            let set = game.generator(family.name, &options).and_then(|generator| generator.set(1, 3));
            digest = set.iter().flatten().fold(digest, |digest, map| digest.and(game.write_map(map)));
        }
    }
    let (maps, bot) = (maps(&game), |kind, params: &Params| game.bot(kind, params, &Registry::EMPTY).unwrap());
    let (mut next_maps, mut opponents, mut seed) = (maps.iter().cycle(), catalog.bots.iter().cycle(), 0);
    for kind in &catalog.bots {
        for (params, opponent) in variants(&kind.params, |_| true).iter().zip(&mut opponents) {
            let mut sides = [bot(kind.name, params), bot(opponent.name, &defaults(&opponent.params))];
            digest = sides[0].files.iter().fold(digest, |digest, (_, file)| digest.and(file));
            let map = next_maps.find(|map| sides.iter().all(|side| side.factory.accepts(map).is_ok())).unwrap();
            seed += 1;
            sides.swap(0, seed as usize % 2);
            let played = play(&game, map, &mut sides.map(|side| side.factory.make().unwrap()), G::NODES, seed, |_| ());
            digest = digest.and(played.moves).and_number(played.nodes.concat().iter().sum());
        }
    }
    assert_pinned::<G>(G::NAME, G::REVISION, digest);
}

/// `size` keeps the instances small.
pub fn answers_are_as_they_were_at_this_revision<P: Puzzle + Pinned>(size: (&str, i64)) {
    let (catalog, mut digest) = (P::catalog(), Digest::of(""));
    for family in catalog.families {
        for options in variants(&family.clone().with_default(size.0, size.1).params, |_| true) {
            let instance = generated::<P>(family.name, &options, 1);
            digest = digest.and(P::write_instance(&instance)).and(P::write_answer(&P::fault_answer(&instance)));
            for kind in &catalog.bots {
                for params in variants(&kind.params, |_| true) {
                    let (answer, nodes) = solved_with::<P>(kind.name, &params, &instance, Budget::Nodes(P::NODES));
                    let figures = (nodes, P::score(&instance, &answer), P::counters(&instance, &answer));
                    digest = digest.and(P::write_answer(&answer)).and(serde_json::json!(figures).to_string());
                }
            }
        }
    }
    assert_pinned::<P>(P::NAME, P::REVISION, digest);
}
