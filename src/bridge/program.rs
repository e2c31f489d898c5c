//! An outside bot's table, turned into what to run and how to talk to it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::fingerprint::Sources;
use super::kinds::{self, PYTHON};
use super::launch::{self, Launch};
use super::protocol::Protocol;
use super::python;
use crate::base::{Digest, Params, Result, Value};
use crate::problem::Adapters;

/// The time to start for a bot that says when it is ready, so that only a broken one uses it up.
const START_TIMEOUT: Duration = Duration::from_secs(20);
/// The extra time for the first answer of a program that has no handshake.
const CONTEST_START_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Program {
    pub name: String,
    pub game: String,
    pub adapters: Adapters,
    /// Equal only for programs that play alike.
    pub version: Digest,
    pub launch: Launch,
    pub sources: Sources,
    /// `None` for a solver.
    pub protocol: Option<Protocol>,
    pub process_per_game: bool,
    pub margin: Duration,
    pub start_timeout: Duration,
}

impl Program {
    pub fn new(game: &str, name: &str, kind: &str, params: &Params, seed: u64) -> Result<Self> {
        let adapters = kinds::adapters(game).unwrap_or(Adapters::NONE);
        let (launch, sources, protocol) = if kind == PYTHON {
            python::prepare(adapters, params, seed)?
        } else {
            prepare_process(adapters, params, seed)?
        };
        let handshake = protocol.as_ref().is_some_and(Protocol::has_handshake);
        let start_timeout = match params.get("start_timeout") {
            Some(_) => params.duration("start_timeout"),
            None if handshake => START_TIMEOUT,
            None => CONTEST_START_TIMEOUT,
        };
        Ok(Self {
            name: name.to_owned(),
            game: game.to_owned(),
            version: Digest::of(game).and(name).and(kind).and(params.canonical()),
            adapters,
            launch,
            sources,
            protocol,
            process_per_game: !handshake || params.text("restart") == "game",
            margin: params.duration("margin"),
            start_timeout,
        })
    }
}

fn prepare_process(adapters: Adapters, params: &Params, seed: u64) -> Result<(Launch, Sources, Option<Protocol>)> {
    let values = if let Some(Value::Table(values)) = params.get("params") { values } else { &BTreeMap::new() };
    let template = launch::words(params, "command")?;
    if template.is_empty() {
        return Err(params
            .error("command", "a process needs a command")
            .remedy("give one, such as command = [\"python3\", \"bot.py\"]"));
    }
    let protocol = params.get("protocol").map(|_| {
        let other = adapters.protocols.iter().find(|other| other.name == params.text("protocol"));
        other.map_or_else(|| Protocol::Jsonl { params: serde_json::json!(values) }, Protocol::Text)
    });
    let unused = values.keys().find(|key| !template.iter().any(|word| word.contains(&format!("{{{key}}}"))));
    if let Some(key) = unused.filter(|_| !matches!(protocol, Some(Protocol::Jsonl { .. }))) {
        return Err(params
            .error("params", format!("params.{key} never reaches the program"))
            .remedy(format!("write {{{key}}} where it belongs in the command")));
    }
    let command: Vec<String> = template.iter().map(|word| fill_in(word, values)).collect();
    let folder = working_folder(params, &command)?;
    let sources = command_sources(&folder, &command);
    let launch = Launch::new(command.into_iter().map(OsString::from).collect(), folder, params, seed)?;
    Ok((launch, sources, protocol))
}

/// Replaces each `{key}`. Other braces stay, since shell and awk programs are full of them.
fn fill_in(word: &str, values: &BTreeMap<String, Value>) -> String {
    let mut parts = word.split('{');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, part| match part.split_once('}').and_then(|(key, rest)| Some((values.get(key)?, rest))) {
        Some((value, rest)) => format!("{done}{value}{rest}"),
        None => format!("{done}{{{part}"),
    })
}

/// The spec's folder, unless the command's files are found only from the working directory.
fn working_folder(params: &Params, command: &[String]) -> Result<PathBuf> {
    if params.get("folder").is_some() {
        return Ok(launch::absolute(&params.path("folder")?));
    }
    let holds_a_file =
        |folder: &&Path| command.iter().any(|word| Path::new(word).is_relative() && folder.join(word).is_file());
    Ok(launch::absolute([&params.base, Path::new("")].into_iter().find(holds_a_file).unwrap_or(&params.base)))
}

/// What a command names, and the folders around it, where its modules and data will be. A program
/// given by its full path is installed among others, so its folder does not count.
fn command_sources(folder: &Path, command: &[String]) -> Sources {
    let mut sources = Sources::at(folder);
    for (index, word) in command.iter().enumerate() {
        let word = word.split_once('=').filter(|_| word.starts_with('-')).map_or(word.as_str(), |(_, value)| value);
        let path = folder.join(word);
        if path.is_file() {
            let installed = index == 0 && Path::new(word).is_absolute();
            sources.folders.extend(path.parent().filter(|_| !installed).map(Path::to_owned));
            sources.files.push(path);
        } else if path.is_dir() && !word.is_empty() {
            sources.folders.push(path);
        }
    }
    // As in `java Bot` or `sh -c ...`: the code is somewhere in the working directory.
    if sources.folders.is_empty() && (command.len() > 1 || sources.files.is_empty()) {
        sources.folders.push(folder.to_owned());
        sources.files.extend(launch::find_program(folder, command[0].as_ref()).filter(|_| command.len() == 1));
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_filled_in_once_and_other_braces_stay() {
        let values = BTreeMap::from([("a".to_owned(), "{b}".into()), ("b".to_owned(), 0.5.into())]);
        assert_eq!(fill_in("--x={a},{b} {print} {{b}} {", &values), "--x={b},0.5 {print} {0.5} {");
    }
}
