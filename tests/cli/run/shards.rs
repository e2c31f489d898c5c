//! `--shard` and `lab merge`.

use super::{QUICK, SWEEP, assert_same_tables, with_spec};

#[test]
fn merged_shards_give_the_bytes_of_a_single_run_with_its_confirmation() {
    let sandbox = with_spec(SWEEP);
    sandbox.lab("run s.toml --out single").ok();
    for shard in 0..3 {
        sandbox.lab(&format!("run s.toml --out split --shard {shard}/3")).ok();
        assert_eq!(sandbox.rows(&format!("split/shard-{shard}-of-3/games.csv")).len(), 40);
    }
    std::fs::remove_file(sandbox.path("s.toml")).unwrap();
    sandbox.lab("merge split/shard-2-of-3 split split/shard-2-of-3 --out split").ok();
    assert_same_tables(&sandbox, "single", "split");
    assert_eq!(sandbox.read("single/report.md"), sandbox.read("split/report.md"));
}

#[test]
fn a_merge_names_missing_and_unfinished_shards_and_refuses_strangers() {
    let sandbox = with_spec(QUICK);
    sandbox.lab("run s.toml --out a --shard 0/3").ok();
    sandbox.lab("run s.toml --out a --shard 2/3").ok();
    let journal = std::fs::read(sandbox.path("a/shard-2-of-3/journal.lab")).unwrap();
    sandbox.write("a/shard-2-of-3/journal.lab", &journal[..journal.len() - 500]);
    sandbox.lab("merge a a/shard-1-of-3 --out b").refuses("shard-1-of-3 is missing").tells("a/shard-2-of-3 has only");

    sandbox.lab("run s.toml --out other --shard 1/3 --set seed=5").ok();
    sandbox.lab("merge a other --out b").refuses("from another spec").tells("`seed`");
    sandbox.lab("merge nowhere --out b").refuses("there is no journal.lab in nowhere");
    assert!(!sandbox.path("b").exists());

    sandbox.lab("merge a --out b --partial").ok().tells("shard-1-of-3 is missing");
    assert!(sandbox.read("b/report.md").to_lowercase().contains("partial"));
}

#[test]
fn shards_of_format_1_merge_and_get_their_confirmation() {
    let sandbox = with_spec(SWEEP);
    sandbox.write("old/shard-0-of-2/journal.lab", include_bytes!("../../fixtures/shards-1/0.lab"));
    sandbox.write("old/shard-1-of-2/journal.lab", include_bytes!("../../fixtures/shards-1/1.lab"));
    sandbox.lab("merge old --out old").ok();
    assert!(sandbox.read("old/comparisons.csv").contains(",confirmation,"));
    sandbox.lab("replay old --game 3 --json").ok().prints("\"winner\":");
    sandbox.lab("run s.toml --out new").ok();
    assert_same_tables(&sandbox, "old", "new");
}
