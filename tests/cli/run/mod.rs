//! `lab run` and `lab merge`.

mod conclusions;
mod crashes;
mod fairness;
mod price;
mod race;
mod refusals;
mod reuse;
mod shards;

use crate::sandbox::Sandbox;

const QUICK: &str = r#"
players = ["wall"]
opponents = ["random"]
maps = ["small_room"]
games = 40
"#;

/// Its first point is the weakest by far, so a confirmation follows.
const SWEEP: &str = r#"
players = ["mine"]
opponents = ["ta1"]
maps = ["small_room", { generate = "powerups", size = 9 }]
games = 30
[bots.mine]
kind = "alphabeta"
eval = "voronoi"
[sweep]
"mine.depth" = [1, 4]
"#;

/// A sandbox with `spec` as `s.toml`.
fn with_spec(spec: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", spec);
    sandbox
}

#[track_caller]
fn assert_same_tables(sandbox: &Sandbox, one: &str, other: &str) {
    let tables = |folder: &str| {
        let names = std::fs::read_dir(sandbox.path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
        names.retain(|name| name.ends_with(".csv"));
        names.sort();
        names
    };
    assert!(tables(one).contains(&"games.csv".to_owned()));
    assert_eq!(tables(one), tables(other));
    for table in tables(one) {
        let same = sandbox.read(&format!("{one}/{table}")) == sandbox.read(&format!("{other}/{table}"));
        assert!(same, "{table} differs between {one} and {other}");
    }
}

/// These columns of the rows of `folder`'s `games.csv`.
fn columns<const N: usize>(sandbox: &Sandbox, folder: &str, names: [&str; N]) -> Vec<[String; N]> {
    sandbox.rows(&format!("{folder}/games.csv")).iter().map(|row| names.map(|name| row[name].clone())).collect()
}
