//! What `lab solve pursuit` prints.

use std::time::Duration;

use super::graph::Node;
use super::rules::{ROLES, Rules};
use super::solver::Solver;
use super::world::World;
use crate::engine::{Budget, Meter, Player};
use crate::{Result, Source};

/// For each runner of the world in `source`: the result and time, then both first moves.
/// `time` limits each runner's solution.
pub fn solve(source: &Source, time: Option<Duration>) -> Result<String> {
    let world = World::read(source)?;
    let answers = world.starts.iter().map(|&starts| {
        let mut meter = Meter::new(time.map_or(Budget::UNLIMITED, Budget::Time));
        answer(&world.rules, starts, &mut meter).map_err(|error| error.context(source.name()))
    });
    Ok(answers.collect::<Result<Vec<_>>>()?.join("\n\n"))
}

pub fn answer(rules: &Rules, starts: [Node; 2], meter: &mut Meter) -> Result<String> {
    let mut solver = Solver::default();
    let mut chase = rules.start(starts);
    let mut ending = chase.ending;
    let mut moves = String::new();
    for player in Player::BOTH {
        moves += &format!("\n{} {}", ROLES[player], rules.graph.label(starts[player]));
        if chase.ending.is_none() {
            let (link, best) = solver.best(rules, &chase, meter)?;
            moves += &format!(" -> {}", rules.graph.label(link.to));
            (chase, ending) = (rules.after(&chase, link), Some(best));
        }
    }
    let ending = ending.expect("the chase was over or has been solved");
    Ok(format!("{} {}{moves}", ending.reason, rules.steps(ending.time)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solved(world: &str) -> String {
        solve(&Source::new("w.toml", world), None).unwrap()
    }

    #[test]
    fn equal_moves_go_to_the_lowest_node() {
        // The runner has two equally short ways home, and the missile is too far to matter.
        let edges = "edges = [[0, 7, 1], [0, 3, 1], [7, 5, 1], [3, 5, 1], [9, 7, 20], [9, 3, 30]]";
        assert_eq!(
            solved(&format!("{edges}\nmissile = 9\nrunner = 0\nrefuge = 5")),
            "ESCAPED 2\nmissile 9 -> 3\nrunner 0 -> 3"
        );
    }

    #[test]
    fn a_chase_that_is_over_at_the_start_has_no_moves() {
        let world = "edges = [[0, 1, 3]]\nmissile = 0\nrunner = [1, 0]\nrefuge = 1";
        assert_eq!(solved(world), "ESCAPED 0\nmissile 0\nrunner 1\n\nCAUGHT 0\nmissile 0\nrunner 0");
    }

    #[test]
    fn the_largest_numbers_overflow_nothing() {
        let numbers =
            "missile_speed = 100\nrunner_speed = 47\nfuel = 10000\nmissile = 0\nrunner = 1\nrefuge = 4294967295";
        let world = format!("edges = [[0, 1, 1000000], [2, 4294967295, 1000000]]\n{numbers}");
        assert!(solved(&world).starts_with("CAUGHT 1000000/147\n"));
        assert!(solved(&world.replace("missile = 0", "missile = 2")).starts_with("TIMEOUT 10000\n"));
    }

    #[test]
    #[ignore = "needs LAB_REFERENCE_DIR"]
    fn every_reference_world_is_solved_as_recorded() {
        let text = crate::reference_data::text("pursuit/solved.jsonl");
        assert_eq!(text.lines().count(), 200);
        for line in text.lines() {
            let mut world: toml::Table = serde_json::from_str(line).unwrap();
            let recorded = ["result", "time"].map(|key| world.remove(key).unwrap().as_str().unwrap().to_owned());
            assert_eq!(solved(&world.to_string()).lines().next().unwrap(), recorded.join(" "), "{line}");
        }
    }
}
