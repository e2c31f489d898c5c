//! Maps as the subject of an experiment: swept options, and what in a map decides.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tron_lab::tron::{Direction, Position, Turn};
use tron_lab::{Lab, Spec};

use super::{having, run};
use crate::sandbox::Sandbox;

#[test]
fn points_on_other_maps_are_compared_unpaired_and_those_on_the_same_maps_paired() {
    let lab = Sandbox::new();
    let spec = "players = 'alphabeta'\nopponents = 'ta1'\ngames = 12\nconfirm = false\n\
                maps = ['small_room', { generate = 'blocks', size = 7, count = 3 }, { generate = 'maze', size = 7 }]\n\
                [sweep]\n'maps.blocks.size' = [9, 11]\n'alphabeta.depth' = [1, 2]";
    run(&lab, spec).ok();
    let paired: Vec<_> = lab.rows("out/comparisons.csv").iter().map(|row| row["paired"].clone()).collect();
    assert_eq!(paired, ["true", "false", "false"]);
    let maps = lab.rows("out/by_map.csv");
    let cells = |size| {
        having(&maps, &[("maps.blocks.size", size), ("map", "blocks#0")])[0]["free_cells"].parse::<u32>().unwrap()
    };
    assert!((30..=49).contains(&cells("9")) && cells("11") > 49);
    let game =
        having(&lab.rows("out/games.csv"), &[("maps.blocks.size", "11"), ("map", "blocks#2")])[0]["game"].clone();
    lab.lab(&format!("replay out --game {game}")).ok().prints("###########");

    lab.lab("run spec.toml --out out --set 'sweep={\"maps.family\"=[rings,blocks]}'").ok().prints("maps.family");
    assert!(lab.read("out/summary.csv").contains(",generated 2,"));
    lab.lab("run spec.toml --set sweep.maps.count=1,2").refuses("maps.count cannot be varied");
    lab.lab("run spec.toml --set sweep.maps.rooms.size=7,9").refuses("unknown generator");
    lab.lab("run spec.toml --set maps=small_room").refuses("the spec has none");
}

/// The cells without which the open ones would fall apart.
fn gates(position: &Position) -> usize {
    let is_wall = |row: usize, col: usize| position.cell(row, col) == '#';
    let inside = (1..position.height() - 1).flat_map(|row| (1..position.width() - 1).map(move |col| (row, col)));
    let reach = |gone: (usize, usize)| {
        let (mut reached, mut next) = (vec![if gone == (1, 1) { (9, 9) } else { (1, 1) }], 0);
        while let Some(&(row, col)) = reached.get(next) {
            for cell in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)] {
                if cell != gone && !is_wall(cell.0, cell.1) && !reached.contains(&cell) {
                    reached.push(cell);
                }
            }
            next += 1;
        }
        reached.len()
    };
    let all = reach((0, 0));
    inside.filter(|&cell| reach(cell) + 1 < all).count()
}

#[test]
fn a_planted_weakness_for_chokepoints_is_named_first() {
    let lab = Lab::new().with_bot("timid", "1", || {
        let mut gives_up = None;
        move |position: &Position, turn: &mut Turn<'_, '_>| {
            let gives_up = *gives_up.get_or_insert_with(|| (turn.random(20) as usize) < gates(position));
            let safe: Vec<_> = position.safe_moves().collect();
            if gives_up || safe.is_empty() { Direction::Up } else { safe[turn.random(safe.len() as u32) as usize] }
        }
    });
    // The lab's own families leave few chokepoints, so these maps are walls at random.
    let (folder, mut rng) = (Sandbox::new(), ChaCha8Rng::seed_from_u64(1));
    for number in 0..100 {
        let half: Vec<bool> = (0..41).map(|cell| cell > 10 && rng.random_bool(0.2)).collect();
        let glyph = |cell: usize| {
            if cell == 0 {
                '1'
            } else if cell == 80 {
                '2'
            } else if half[cell.min(80 - cell)] {
                '#'
            } else {
                ' '
            }
        };
        let rows: String =
            (0..9).map(|row| format!("#{}#\n", String::from_iter((9 * row..9 * row + 9).map(glyph)))).collect();
        folder.write(&format!("{number}.txt"), format!("{0}\n{rows}{0}\n", "#".repeat(11)));
    }
    let findings = |player: &str| {
        let spec =
            Spec::new("a").set("players", player).set("opponents", "random").set("games", 2000).set("starts", "map");
        let spec = spec.set("maps", folder.path("*.txt").to_str().unwrap());
        lab.run(&lab.experiment(spec).unwrap()).unwrap().findings().join("\n")
    };
    let named = findings("timid");
    assert!(named.contains("What goes most with the results of timid is a map's chokepoints"), "{named}");
}

#[test]
fn a_run_on_many_maps_has_a_table_a_chart_and_pictures_and_a_hunt_says_what_its_maps_share() {
    let lab = Sandbox::new();
    run(&lab, "players = 'wall'\nopponents = 'random'\ngames = 240\nmaps = { generate = 'secret', size = '9-13', count = 30 }").ok();
    let groups = lab.rows("out/by_property.csv");
    let maps = having(&groups, &[("measure", "win_rate"), ("property", "free_cells")])
        .into_iter()
        .map(|row| row["maps"].parse::<u32>().unwrap());
    assert_eq!(maps.sum::<u32>(), 30);
    assert!(
        lab.read("out/plots/properties.svg").contains("the first mover")
            && lab.read("out/report.html").contains("The best and the worst maps for wall")
    );
    lab.lab("maps hunt --bot wall --against random --rounds 4 --count 5 --games 10 --size 9 --out weak")
        .ok()
        .prints("the family's other");
}
