//! The keys that every spec has, whatever its game, and their limits.

use super::revisions::COMMITS;
use super::tree::TomlNode;
use super::written::PATHS_FROM;
use crate::engine::{Budget, Starts};
use crate::outside;
use crate::{Param, Result, ValueType};

pub const DEFAULT_GAME: &str = "tron";
pub const MAX_GAMES: i64 = 1_000_000_000;
pub const MAX_POINTS: usize = 10_000;
/// Swept, or tuned.
pub const MAX_VARIED_KEYS: usize = 100;
pub const MAX_BOTS: usize = 1_000;

pub fn top_level() -> Vec<Param> {
    // These have readers of their own.
    let section = |name, help| Param::new(name, ValueType::Any, help);
    let own = vec![
        Param::text("title", "The heading of the report"),
        Param::text("game", "What is played: a game's name, or a Python file with a game of your own").or(DEFAULT_GAME),
        Param::int("seed", 0..=i64::MAX, "Fixes every random choice").or(0),
        Param::int("games", 1..=MAX_GAMES, "Games for each player, opponent, sweep point and maps entry").or(1000),
        section("players", "Bots by name, Python files, or patterns such as submissions/*/bots.py"),
        section("opponents", "Whom each player meets; leave it out for a round robin"),
        Param::int("opponents_each", 2..=MAX_BOTS as i64, "In a round robin, seeded opponents for each player"),
        section("maps", "Named maps, files, patterns and generators"),
        section("instances", "A puzzle's spelling of maps"),
        Param::choice("starts", &Starts::NAMES, "Random starts, the map's own, or those of starts.csv").or("random"),
        Param::int("opening_plies", 0..=10_000, "Random safe moves before the bots take over").or(0),
        section("budget", "What a bot may spend on a move"),
        Param::new("move_timeout", ValueType::Duration, "An outside bot's deadline without a time budget").or("1s"),
        Param::float("confidence", 0.5..=0.99999, "The level of every interval").or(0.95),
        section("baseline", "The sweep point that the others are compared with"),
        Param::flag("confirm", "Replay the best sweep point on fresh seeds").or(true),
        section("rules", "The game's settings"),
        section("bots", "A table for each configured bot"),
        section("sweep", "Keys to vary, each with a list or a range"),
        section("stop", "Ends a matchup early, by SPRT, interval width, a race or its claims"),
        section("expect", "Claims that set the exit code, or a grade"),
        section("forbid", "In a rubric, Python names that no submission may use"),
        section("tune", "Parameters to search, each with a range"),
        Param::text(PATHS_FROM, "In a spec's own text, the folder that its paths start from; by default its own"),
        Param::new(
            COMMITS,
            ValueType::Table,
            "The commit that each git revision stands for, however the repository moves on",
        ),
        section("charts", "Titles, labels, size, lines and formats of the charts"),
    ];
    [own, outside::common_keys()].concat()
}

pub fn is_top_level(key: &str) -> bool {
    top_level().iter().any(|param| param.name == key)
}

/// The remedy for a key that TOML has put into the table above it.
pub fn misplaced(key: &str) -> String {
    format!("move {key} above the first [table]: every line after a [table] belongs to it")
}

pub fn budget() -> Vec<Param> {
    vec![
        Param::int("nodes", 1..=i64::MAX, "Moves made in search"),
        Param::new("time", ValueType::Duration, "Thinking time, such as \"50ms\""),
    ]
}

pub fn read_budget(node: &TomlNode) -> Result<Budget> {
    const REMEDY: &str = "write budget = { nodes = 20000 } or budget = { time = \"50ms\" }";
    let table = node.clone().into_table("budget").map_err(|error| error.remedy(REMEDY))?;
    let params = table.checked(&budget(), "".as_ref())?;
    match (params.get("nodes"), params.get("time")) {
        (Some(_), None) => Ok(Budget::Nodes(params.count("nodes") as u64)),
        (None, Some(_)) => Ok(Budget::Time(params.duration("time"))),
        _ => Err(node.error("a budget is either nodes or a time").remedy(REMEDY)),
    }
}
