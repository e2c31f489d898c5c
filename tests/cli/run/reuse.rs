//! What a second run takes from the journal, and what it must not.

use super::{QUICK, assert_same_tables, columns, with_spec};
use crate::sandbox::Sandbox;

#[test]
fn a_grown_spec_plays_only_what_is_new_and_ends_like_one_run() {
    let sandbox = with_spec(QUICK);
    let grown = r#"run s.toml --set games=60 --set 'opponents=["wall","random"]'"#;
    sandbox.lab("run s.toml --out a").ok();
    sandbox.lab(&format!("{grown} --out a")).ok().tells("40 of 120 games are in the journal already");
    sandbox.lab(&format!("{grown} --out b")).ok();
    assert_same_tables(&sandbox, "a", "b");

    let journal = || std::fs::read(sandbox.path("a/journal.lab")).unwrap();
    let before = journal();
    sandbox.lab(&format!("{grown} --out a")).ok().tells("120 of 120");
    assert!(journal() == before, "a run with nothing to play adds nothing");
    assert!(!sandbox.lab("run s.toml --out a --fresh").ok().stderr.contains("already"));
    assert!(journal().len() < before.len());
}

#[test]
fn whatever_shapes_a_game_makes_it_stale_and_nothing_else_does() {
    let sandbox = with_spec(
        "players = ['mine']\nopponents = ['random']\nmaps = ['m.txt']\ngames = 4\n[bots.mine]\nkind = 'alphabeta'\ndepth = 2\n",
    );
    let map = "#####\n#1  #\n#   #\n#  2#\n#####\n";
    sandbox.write("m.txt", map).lab("run s.toml").ok();
    let reused =
        |set: &str| sandbox.lab(&format!("run s.toml --dry-run --set {set}")).ok().stdout.contains("already: 4");
    for set in [
        "seed=1",
        "mine.depth=3",
        "mine.kind=minimax",
        "budget.nodes=9",
        "starts=map",
        "opening_plies=1",
        "game=lightbike",
    ] {
        assert!(!reused(set), "{set}");
    }
    for set in ["confidence=0.9", "games=8", "mine.depth=2", "move_timeout=5s"] {
        assert!(reused(set), "{set}");
    }
    sandbox.write("m.txt", map.replace('\n', "\r\n"));
    assert!(reused("seed=0"), "the same map, saved another way");
    sandbox.write("m.txt", map.replace("#   #", "# # #"));
    assert!(!reused("seed=0"), "another map");
}

/// A change that breaks this test needs a new format version.
#[test]
fn a_journal_of_format_1_still_reads() {
    let sandbox = Sandbox::new();
    sandbox.write("old/journal.lab", include_bytes!("format-1.lab")).lab("report old").exits(4);
    let games = columns(&sandbox, "old", ["mine.depth", "pair", "seat", "score", "starts", "moves", "bot_nodes"]);
    assert_eq!(games.len(), 16);
    assert_eq!(games[4], ["1", "0", "1", "0", "1:3;7:5", "RLDUDUDRRLRL[2:7;6:7]RUDUU", "13"]);
    assert_eq!(games[15], ["4", "1", "2", "1", "3:7;5:1", "UUURLRLRLULRLDDURRLDDDDDU", "312"]);
}
