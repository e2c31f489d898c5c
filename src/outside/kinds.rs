//! The kinds of outside bot, with the keys of their tables.

use crate::engine::{Adapters, TIME_MARGIN};
use crate::{Kind, Param, Params, Value, ValueType};

pub const PYTHON: &str = "python";
pub const PROCESS: &str = "process";
pub const TIME_SCALE: &str = "time_scale";

/// The outside kinds for a game with these `adapters`, or without any for a puzzle.
pub fn kinds(adapters: Option<Adapters>) -> Vec<Kind> {
    let Some(adapters) = adapters else {
        let help = "Any program that reads the contest's input and prints its output";
        return vec![Kind::new(PROCESS, help, [command_keys(), shared_keys()].concat())];
    };
    let protocols: Vec<_> = ["jsonl"].into_iter().chain(adapters.protocols.iter().map(|other| other.name)).collect();
    let play_keys = vec![
        Param::choice("protocol", &protocols, "How positions and moves are written").or("jsonl"),
        Param::choice("restart", &["never", "game"], "Whether each game gets a new process, or none does"),
    ];
    let function =
        adapters.function_module.map(|_| Param::text("function", "In place of a class, a function of the handout"));
    vec![
        Kind::new(
            PYTHON,
            "A Python class with decide(asp), as in the course",
            [python_keys(), Vec::from_iter(function), shared_keys()].concat(),
        ),
        Kind::new(PROCESS, "Any program, over stdin and stdout", [command_keys(), play_keys, shared_keys()].concat()),
    ]
}

fn python_keys() -> Vec<Param> {
    vec![
        Param::text("path", "The bot's file, or its folder"),
        Param::text("module", "The module to import from that folder; by default the file, or bots"),
        Param::text("class", "The class to play").or("StudentBot"),
        Param::text("interpreter", "Python 3.7 or later").or("python3"),
        Param::new("args", ValueType::Table, "Keyword arguments of the constructor"),
        Param::new("attributes", ValueType::Table, "Attributes to set on the instance"),
        Param::new("constants", ValueType::Table, "Module constants to replace"),
        Param::choice(
            "restart",
            &["instance", "game", "never"],
            "What is new in each game: the instance, the whole process, or nothing",
        )
        .or("instance"),
        time_scale_key(),
    ]
}

fn command_keys() -> Vec<Param> {
    vec![
        Param::new("command", ValueType::List, "The program and its arguments; {name} stands for params.name"),
        Param::new("params", ValueType::Table, "Values for the command, which can be swept"),
        Param::text("folder", "The working directory; by default the spec's"),
    ]
}

fn time_scale_key() -> Param {
    Param::float(TIME_SCALE, 1.0..=1000.0, "How many times as fast a Python bot's clocks run, and its deadline comes")
}

/// That of the bot with these `params`.
pub fn time_scale(params: &Params) -> f64 {
    params.get(TIME_SCALE).and_then(Value::as_float).unwrap_or(1.0)
}

/// These may also stand at the top of a spec, for all the outside bots that have them.
pub fn common_keys() -> Vec<Param> {
    [keys_of_both_kinds(), vec![time_scale_key()]].concat()
}

fn keys_of_both_kinds() -> Vec<Param> {
    vec![
        Param::choice("clock", &["wall", "cpu"], "What an outside bot's deadline is measured in; wall by default"),
        Param::flag("sandbox", "Whether an outside bot is kept from the network and from files that are not its own"),
    ]
}

fn shared_keys() -> Vec<Param> {
    let own = vec![
        Param::text(super::REVISION, "Takes the bot's files from this git revision; . is the working tree"),
        Param::new("margin", ValueType::Duration, "How long after the deadline an answer still counts")
            .or(humantime::format_duration(TIME_MARGIN).to_string()),
        Param::new("start_timeout", ValueType::Duration, "The time to start up: 20s, or 2s for contest programs"),
        Param::int("memory_mb", 1..=1 << 24, "A cap on each process's memory"),
        Param::new("wrapper", ValueType::List, "A command to put before the bot's"),
        Param::new(
            "files",
            ValueType::List,
            "Patterns for the files that shape its play; by default those that it uses",
        ),
        Param::new("readable", ValueType::List, "More files and folders that it may read in a sandbox"),
    ];
    [own, keys_of_both_kinds()].concat()
}
