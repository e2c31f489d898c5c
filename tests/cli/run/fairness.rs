//! Which games are played, and that they are the same however they are played.

use std::collections::BTreeSet;

use super::{QUICK, SWEEP, assert_same_tables, columns, with_spec};
use crate::sandbox::Ran;

#[test]
fn the_tables_are_the_same_for_any_threads_and_instruction_set() {
    let sandbox = with_spec(SWEEP);
    sandbox.lab("run s.toml --out one --threads 1").ok();
    Ran::of(sandbox.command("run s.toml --out three --threads 3").env("LAB_SIMD", "off")).ok();
    assert_same_tables(&sandbox, "one", "three");
}

#[test]
fn a_pair_swaps_the_bots_on_a_start_and_opening_that_every_matchup_shares() {
    let sandbox = with_spec(QUICK);
    sandbox.write("cache.txt", "#######\n#1    #\n#  ?  #\n#     #\n#  ?  #\n#    2#\n#######\n");
    let sets = r#"--set opening_plies=2 --set 'maps=["cache.txt"]' --set 'opponents=["random","ta1"]'"#;
    sandbox.lab(&format!("run s.toml --out a --set games=39 {sets}")).ok().tells("40");
    let games = columns(&sandbox, "a", ["seat", "pair", "starts", "powerups", "moves"]);
    let start =
        |[_, pair, starts, powerups, moves]: &[String; 5]| [pair, starts, powerups, &moves[..1]].map(str::to_owned);
    assert_eq!(games.len(), 80);
    for (index, [first, second]) in games.as_chunks().0.iter().enumerate() {
        assert_eq!([&first[0], &second[0], &first[1]], ["1", "2", &(index % 20).to_string()]);
        assert_eq!(start(first), start(second));
        assert_eq!(start(first), start(&games[2 * (index % 20)]));
    }
    assert!(games.iter().map(|game| &game[2..4]).collect::<BTreeSet<_>>().len() > 10);
}

#[test]
fn more_games_opponents_and_maps_leave_the_earlier_games_as_they_were() {
    let sandbox = with_spec(QUICK);
    sandbox.lab("run s.toml --out small").ok();
    let sets = r#"--set games=60 --set 'opponents=["wall","random"]' --set 'maps=["empty_room","small_room"]'"#;
    sandbox.lab(&format!("run s.toml --out large {sets}")).ok();
    let [small, large] =
        ["small", "large"].map(|out| columns(&sandbox, out, ["opponent", "map", "pair", "seat", "moves"]));
    assert_eq!(small, large[180..220]);

    let self_play = large[..60].as_chunks().0;
    assert!(self_play.iter().any(|[first, second]| first[4] != second[4]), "twins need streams of their own");
}

#[test]
fn solvers_share_their_instances() {
    let sandbox = with_spec(
        "game = 'tsp'\nplayers = ['a', 'b']\ngames = 6\ninstances = [{ generate = 'uniform', cities = 12 }]\n\
         [bots.a]\nkind = 'greedy'\n[bots.b]\nkind = 'greedy'\n",
    );
    sandbox.lab("run s.toml --out a").ok();
    let scores = columns(&sandbox, "a", ["score"]);
    assert_eq!(scores[..6], scores[6..]);
    assert_eq!(scores.iter().collect::<BTreeSet<_>>().len(), 6);
}
