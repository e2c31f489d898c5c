//! A `process` bot's command: its placeholders, its folder and the files that it names.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::files::{self, Sources};
use super::launch::{self, Launch};
use super::program::Parts;
use super::protocol::Protocol;
use super::{Bridge, sandbox, socket};
use crate::engine::Adapters;
use crate::os::process::executable;
use crate::paths::is_path;
use crate::{Error, Params, Result, Value};

pub fn prepare(bridge: &Bridge, adapters: Adapters, params: &Params) -> Result<Parts> {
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
    let mut warnings: Vec<_> = values.iter().filter_map(|(key, value)| altered(key, value, &protocol)).collect();
    let unfilled = template.iter().flat_map(|word| placeholders(word)).filter(|key| !values.contains_key(*key));
    let is_tcp = protocol.as_ref().and_then(Protocol::over_tcp).is_some();
    if is_tcp && !unfilled.clone().any(|key| key == socket::PLACEHOLDERS[1]) {
        return Err(params
            .error("command", "each game has a port of its own, and this command is not told it")
            .remedy("write {host} and {port} where the client takes them"));
    } else if is_tcp && sandbox::is_wanted(params) {
        let error =
            Error::failed("a sandbox has no network, so a client of protocol = \"tcp\" cannot connect from one");
        return Err(error.at(params.place_of("protocol")).remedy("set sandbox = false if you trust the clients"));
    }
    let unfilled = unfilled.filter(|key| !(is_tcp && socket::PLACEHOLDERS.contains(key)));
    warnings.extend(unfilled.map(|key| {
        format!("params.{key} has no value, so the program gets the text {{{key}}}: if that is not meant, give it one")
    }));

    let (folder, mut command) = folder_and_words(params)?;
    if let Some(own) = executable(&folder.join(&command[0])).filter(|_| !is_path(&command[0])) {
        let local = format!("./{}", command[0]);
        let installed = launch::find_on_path(command[0].as_ref()).filter(|path| *path != own);
        warnings.extend(installed.map(|path| {
            format!(
                "{local} in its folder is run, not {} on the PATH: write the path of the one you mean",
                path.display()
            )
        }));
        command[0] = local;
    }
    let sources = command_sources(&folder, &command);
    let launch =
        Launch::new(bridge, command.into_iter().map(OsString::from).collect(), folder, &sources.files, params)?;
    Ok(Parts { launch, sources, protocol, warnings })
}

/// Where the program with this table runs, and its command with the placeholders filled in.
pub(super) fn folder_and_words(params: &Params) -> Result<(PathBuf, Vec<String>)> {
    let values = if let Some(Value::Table(values)) = params.get("params") { values } else { &BTreeMap::new() };
    let command: Vec<String> = launch::words(params, "command")?.iter().map(|word| fill_in(word, values)).collect();
    Ok((working_folder(params, &command)?, command))
}

/// A warning for a value that JSON does not deliver as it was probably meant.
fn altered(key: &str, value: &Value, protocol: &Option<Protocol>) -> Option<String> {
    match value {
        _ if !matches!(protocol, Some(Protocol::Jsonl { .. })) => None,
        Value::Text(text) if ["true", "false"].contains(&&*text.to_lowercase()) => {
            Some(format!("params.{key} is the text {text:?}: for a flag write {}, without quotes", text.to_lowercase()))
        }
        Value::Float(number) if !number.is_finite() => {
            Some(format!("params.{key} is null in the start message, as JSON has no {number}: give a finite number"))
        }
        _ => None,
    }
}

/// The names of each `{name}` in `word`, apart from a shell's `${name}`.
fn placeholders(word: &str) -> impl Iterator<Item = &str> + Clone {
    let opened = word.match_indices('{').filter(|(at, _)| !word[..*at].ends_with('$'));
    let names = opened.filter_map(|(at, _)| Some(word[at + 1..].split_once('}')?.0));
    let is_letter = |letter: char| letter.is_alphanumeric() || "_-".contains(letter);
    names.filter(move |name| name.starts_with(char::is_alphabetic) && name.chars().all(is_letter))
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
        let path = executable(&folder.join(word)).filter(|_| index == 0).unwrap_or_else(|| folder.join(word));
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

/// What makes up the program with this table, if it is one: its folder, what its command names there or beside the
/// spec, and the folders in between. What is installed belongs to no bot.
pub fn named_paths(params: &Params) -> Vec<PathBuf> {
    let has_folder = params.get("folder").is_none_or(|folder| folder.as_text().is_some());
    let found = has_folder.then(|| folder_and_words(params).ok()).flatten();
    let Some((folder, command)) = found.filter(|(_, command)| !command.is_empty()) else { return Vec::new() };
    let tops = [folder.clone(), launch::absolute(&params.base)].map(|top| top.canonicalize().unwrap_or(top));
    // Also the words of `sh -c`, an option's value, a class path, and the module in `-m ann.bot` or `java ann.Bot`.
    let words: Vec<&str> =
        command.iter().flat_map(|word| launch::shell_words(word)).flat_map(|word| word.split(['=', ':'])).collect();
    let modules = words.iter().flat_map(|word| ["py", "class"].map(|end| format!("{}.{end}", word.replace('.', "/"))));
    let names = command.iter().cloned().chain(words.iter().map(|&word| word.into())).chain(modules);
    let mut named = vec![tops[0].clone()];
    for path in names.filter_map(|name| files::counted(&tops[0].join(name), &tops[0])).filter(|path| path.exists()) {
        let is_inside = |part: &&Path| tops.iter().any(|top| part.starts_with(top) && *part != top.as_path());
        let parts: Vec<&Path> = path.ancestors().take_while(is_inside).collect();
        let is_installed = parts.iter().any(|part| sandbox::is_environment(part))
            || path.canonicalize().is_ok_and(|real| files::counted(&real, &tops[0]).is_none());
        named.extend(parts.into_iter().filter(|_| !is_installed).map(Path::to_owned));
    }
    named
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_filled_in_once_and_other_braces_stay() {
        let values = BTreeMap::from([("a".to_owned(), "{b}".into()), ("b".to_owned(), 0.5.into())]);
        assert_eq!(fill_in("--x={a},{b} {print} {{b}} {", &values), "--x={b},0.5 {print} {0.5} {");
    }

    #[test]
    fn filling_in_every_placeholder_leaves_none_and_filling_in_none_changes_nothing() {
        let mut rng = crate::random::Rng::seeded(1);
        for _ in 0..5000 {
            let word: String =
                (0..rng.below(12)).map(|_| *rng.pick(&["{", "}", "é", "a", "$", " ", "{a}"]).unwrap()).collect();
            let values = placeholders(&word).map(|key| (key.to_owned(), Value::from("."))).collect();
            assert_eq!(placeholders(&fill_in(&word, &values)).next(), None, "{word}");
            assert_eq!(fill_in(&word, &BTreeMap::new()), word);
        }
    }
}
