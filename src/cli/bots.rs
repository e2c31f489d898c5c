//! `lab bots`.

use super::{Exit, console};
use crate::engine::ProblemInfo;
use crate::spec::DEFAULT_GAME;
use crate::{Error, Kind, Lab, Param, Result, Value, ValueType};

#[derive(clap::Args)]
pub struct Args {
    /// A bot, solver or generator family to describe key by key
    name: Option<String>,
    /// tron, lightbike, four, pursuit, tetris or tsp
    #[arg(long, default_value = DEFAULT_GAME)]
    game: String,
}

pub fn execute(args: Args) -> Result<Exit> {
    let problem = ProblemInfo::find(&args.game, "".as_ref(), &Lab::new().registry)?;
    match args.name {
        Some(name) => describe(&problem, &name)?,
        None => list(&problem),
    }
    Ok(Exit::Done)
}

fn list(problem: &ProblemInfo) {
    let catalog = &problem.catalog;
    list_kinds(&format!("Built-in {}s", problem.trial.words.bot), &catalog.bots);
    list_kinds("Your own programs", &problem.outside);
    list_kinds("Families for { generate = ... }", &catalog.families);
    if !catalog.rules.is_empty() {
        say!("[rules]\n{}\n", keys(&catalog.rules));
    }
    if !catalog.maps.is_empty() {
        say!("Maps\n{}\n", wrapped(2, catalog.maps.iter().cloned()));
    }
    let others: Vec<&str> = ProblemInfo::all(&problem.registry)
        .iter()
        .map(|other| other.name)
        .filter(|name| *name != problem.name)
        .collect();
    say!("This is {}. `lab bots NAME` explains each key; --game shows {}.", problem.name, others.join(", "));
}

fn list_kinds(heading: &str, kinds: &[Kind]) {
    let Some(width) = kinds.iter().map(|kind| kind.name.len()).max() else { return };
    say!("{heading}");
    for kind in kinds {
        say!("  {:width$}  {}", kind.name, kind.help);
        let with_default = |param: &Param| match &param.default {
            Some(default) => format!("{}={default}", param.name),
            None => param.name.into(),
        };
        if !kind.params.is_empty() {
            say!("{}", wrapped(width + 6, kind.params.iter().map(with_default)));
        }
    }
    say!();
}

/// Words on indented lines that fit a terminal.
fn wrapped(indent: usize, words: impl Iterator<Item = String>) -> String {
    const WIDTH: usize = 100;
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => line.extend([" ", &word]),
            _ => lines.push(" ".repeat(indent) + &word),
        }
    }
    lines.join("\n")
}

fn describe(problem: &ProblemInfo, name: &str) -> Result<()> {
    let known = || problem.kinds().chain(&problem.catalog.families);
    let Some(kind) = known().find(|kind| kind.name == name) else {
        let error = Error::unknown("bot", name, known().map(|kind| kind.name));
        let has_it = |other: &ProblemInfo| other.is_built_in(name);
        return Err(match ProblemInfo::all(&problem.registry).into_iter().find(has_it) {
            Some(other) => error.remedy(format!("try lab bots --game {} {name}", other.name)),
            None => error,
        });
    };
    say!("{}: {}\n", kind.name, kind.help);
    say!("{}", if kind.params.is_empty() { "It has no keys of its own.".into() } else { keys(&kind.params) });
    Ok(())
}

fn keys(declared: &[Param]) -> String {
    let row = |param: &Param| {
        let default = param.default.as_ref().map(Value::to_toml).unwrap_or_default();
        let meaning = match &param.value_type {
            ValueType::Flag | ValueType::Text | ValueType::Any => param.help.into(),
            shape => format!("{}\n({})", param.help, shape.describe()),
        };
        vec![param.name.into(), default, meaning]
    };
    console::table(&["key", "default", "meaning"], 3, declared.iter().map(row))
}
