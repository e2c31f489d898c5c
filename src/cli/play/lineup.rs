//! Bots and settings on the command line, turned into a spec so that one reader checks them all.

use std::path::Path;

use toml::{Table, Value};

use crate::base::error::{Error, Result};
use crate::base::random::Rng;
use crate::base::source::Source;
use crate::bridge::{self, Bridge, PROCESS, PYTHON};
use crate::cli::console;
use crate::problem::bot::Bot;
use crate::problem::game::Game;
use crate::spec::{self, BotSpec, Experiment, Maps};

/// The course's name for the bot in the working directory, and its file.
const STUDENT: &str = "student";
const COURSE_FILE: &str = "bots.py";

/// The options of every command that names bots without a spec.
#[derive(clap::Args, Default)]
pub struct Options {
    /// A map's name or file
    #[arg(long)]
    map: Option<String>,
    /// Time for each move, such as 50ms
    #[arg(long, conflicts_with = "nodes")]
    time: Option<String>,
    /// Nodes for each move of a built-in bot [default: 20000]
    #[arg(long)]
    nodes: Option<i64>,
    /// Seeds the starts and the bots
    #[arg(long, default_value_t = 0)]
    seed: i64,
    /// The interpreter for Python bots [default: python3]
    #[arg(long, value_name = "PATH")]
    python: Option<String>,
    /// Show what outside bots print
    #[arg(long)]
    show_output: bool,
}

impl Options {
    /// For a command that has a map but no bots of its own.
    pub fn of_arena(map: Option<String>, seed: i64) -> Self {
        Self { map, seed, ..Self::default() }
    }

    /// The experiment in which the first of `bots` plays the second, under the top-level `keys`.
    pub fn experiment(&self, mut keys: Table, bots: [&str; 2], settings: &[String]) -> Result<Experiment> {
        let (mut tables, mut all_settings) = (Table::new(), Vec::new());
        for (text, list) in bots.into_iter().zip(["players", "opponents"]) {
            let (head, params) = split(text);
            if let Some(param) = params.iter().find(|param| !param.contains('=')) {
                return Err(Error::bad_input(format!("{param:?} in {text:?} is not KEY=VALUE"))
                    .remedy("write a bot's settings as in alphabeta:depth=5,eval=voronoi"));
            }
            let (mut name, mut table) = identify(head)?;
            if tables.contains_key(&name) {
                name += "_2";
            }
            if let Some(python) = self.python.as_deref().filter(|_| table["kind"].as_str() == Some(PYTHON)) {
                table.insert("interpreter".into(), python.into());
            }
            all_settings.extend(params.iter().map(|param| format!("bots.{name}.{param}")));
            keys.insert(list.into(), vec![name.as_str()].into());
            tables.insert(name, table.into());
        }
        let budget = [("time", self.time.clone().map(Value::from)), ("nodes", self.nodes.map(Value::from))];
        let budget: Table = budget.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect();
        keys.extend((!budget.is_empty()).then(|| ("budget".into(), budget.into())));
        keys.extend(self.map.as_deref().map(|map| ("maps".into(), vec![map].into())));
        keys.extend([("seed".into(), self.seed.into()), ("bots".into(), tables.into())]);
        all_settings.extend_from_slice(settings);
        let mut experiment = spec::from_source("play", &Source::new(UNWRITTEN, &keys.to_string()), &all_settings)?;
        experiment.maps.truncate(1);
        Ok(experiment)
    }

    pub fn bridge(&self, experiment: &Experiment) -> Bridge {
        let echo: fn(&[u8]) = |bytes| drop(std::io::Write::write_all(&mut std::io::stderr(), bytes));
        Bridge::casual(experiment.seed, experiment.move_timeout, self.show_output.then_some(echo))
    }
}

/// The name of the spec that the user never saw.
const UNWRITTEN: &str = "the command line";

/// `error` without an excerpt of the unwritten spec.
pub fn without_spec(mut error: Error) -> Error {
    error.place.take_if(|place| place.source.name() == UNWRITTEN || place.source.name().starts_with("--set"));
    error
}

/// `alphabeta:depth=5,eval=voronoi` as its head and its settings. Commas in brackets or quotes stay.
fn split(text: &str) -> (&str, Vec<&str>) {
    let Some((head, rest)) = text.split_once(':').filter(|_| !Path::new(text).exists()) else {
        return (text, Vec::new());
    };
    let (mut depth, mut quote) = (0, None);
    let separates = |letter| {
        match (quote, letter) {
            (Some(open), _) if letter == open => quote = None,
            (None, '"' | '\'') => quote = Some(letter),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0 && quote.is_none()
    };
    (head, rest.split(separates).map(str::trim).filter(|setting| !setting.is_empty()).collect())
}

/// The name and the table of the bot that `head` stands for: a kind, a Python bot or a program.
fn identify(head: &str) -> Result<(String, Table)> {
    let path = Path::new(if head == STUDENT { COURSE_FILE } else { head });
    let text = Value::from(&*path.to_string_lossy());
    let is_python = path.extension().is_some_and(|extension| extension == "py");
    let (kind, source) = if is_python || (head.contains('/') && path.is_dir()) {
        (PYTHON, Some(("path", text)))
    } else if head.contains('/') {
        (PROCESS, Some(("command", vec![text].into())))
    } else {
        (head, None)
    };
    if source.is_some() && !path.exists() {
        return Err(Error::bad_input(format!("cannot find {}", path.display())).remedy(match head {
            STUDENT => "student is the bot in ./bots.py: go to its folder, or give the file's path",
            _ => "check the path",
        }));
    }
    let named_by = if path.ends_with(COURSE_FILE) { path.parent().and_then(Path::file_name) } else { path.file_stem() };
    let name = named_by.map_or(STUDENT.into(), |name| name.to_string_lossy());
    let mut name = name.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_");
    if ["rules", "budget", "bots"].contains(&name.as_str()) {
        name += "_bot";
    }
    Ok((name, [("kind", kind.into())].into_iter().chain(source).map(|(key, value)| (key.into(), value)).collect()))
}

/// The player and the opponent of an experiment from [`Options::experiment`].
pub fn bots(experiment: &Experiment) -> [&BotSpec; 2] {
    [&experiment.players, &experiment.opponents].map(|names| &*experiment.points[0].bots[&names[0]])
}

/// The game and the first map of `experiment`.
pub fn arena<G: Game>(experiment: &Experiment) -> Result<(G, G::Map)> {
    let game = G::new(&experiment.points[0].rules)?;
    let map = match &experiment.maps[0].maps {
        Maps::Listed(maps) => game.read_map(&maps[0].source)?,
        Maps::Set { family, options, seed, .. } => game.generator(family, options)?.set(*seed, 1)?.swap_remove(0),
        Maps::Fresh { family, options } => game.generator(family, options)?.draw(&mut Rng::seeded(experiment.seed))?,
    };
    Ok((game, map))
}

/// An instance of `bot` that is known to start, and to play on `map`.
pub fn instance<G: Game>(game: &G, map: &G::Map, bot: &BotSpec, bridge: &Bridge) -> Result<Box<dyn Bot<G>>> {
    let entrant = if bridge::is_outside(bot.kind) {
        bridge.check(G::NAME, &bot.name, bot.kind, &bot.params)?;
        bridge.entrant(&bot.name, bot.kind, &bot.params)?
    } else {
        game.bot(bot.kind, &bot.params, &crate::tron::added().clone())?
    };
    entrant.factory.accepts(map)?;
    entrant.factory.make()
}

/// Ends the outside bots, and shows their first faults, since there is no folder for a log.
pub fn dismiss(bridge: &Bridge) {
    bridge.finish().into_iter().for_each(console::warn);
    let faults = bridge.faults();
    if !faults.is_empty() {
        console::warn(format_args!("the first faults of each kind:\n{}", faults.trim_end()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_split_at_commas_outside_brackets_and_quotes() {
        assert_eq!(split("wall"), ("wall", vec![]));
        assert_eq!(split("a.py:x=[1,2], y='a,]',z=3"), ("a.py", vec!["x=[1,2]", "y='a,]'", "z=3"]));
    }
}
