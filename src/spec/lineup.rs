//! Bots and settings on the command line, as the keys of a spec.

use std::path::Path;

use super::names::RESERVED;
use super::roster::COURSE_BOT;
use super::setting::{Setting, split_outside_brackets};
use super::{COURSE_FILE, Spec, archives, revisions};
use crate::outside::{PROCESS, PYTHON, REVISION};
use crate::{Error, Result, Value, paths};

impl Spec {
    /// One in which the first of `bots` plays the last. `python` is the interpreter of those that need one.
    pub(crate) fn of_bots(name: &str, bots: &[impl AsRef<str>], python: Option<&str>) -> Result<Self> {
        let (mut spec, mut names) = (Self::new(name), Vec::new());
        for text in bots.iter().map(AsRef::as_ref) {
            let (head, settings) = split(text);
            let is_bot = |head: &str| head == COURSE_BOT || head.ends_with(".py") || Path::new(head).exists();
            let (head, revision) = revisions::split(head, is_bot);
            let (mut name, mut keys) = identify(&paths::with_slashes("".as_ref(), head), revision.is_some())?;
            if archives::is_zip(head) {
                let key = |key: &str| settings.iter().find_map(|setting| setting.strip_prefix(key));
                let usual = archives::usual_file(key("module="), key("function=").is_some(), Some("four_in_a_row"));
                let found = archives::unpack(head, "".as_ref())?.and_then(|zip| zip.find(&usual, &usual));
                keys = vec![("kind", PYTHON.into()), ("path", found.map_err(Error::bad_input)?.into())];
            }
            if let Some(revision) = revision {
                name = format!("{name}@{}", plain(revision));
                keys.push((REVISION, revision.into()));
            }
            if names.contains(&name) {
                name += "_2";
            }
            let is_python = keys[0].1.as_text() == Some(PYTHON);
            // A bot under its kind's name needs no kind, and a misspelt one is then called an unknown bot.
            keys.retain(|(key, kind)| *key != "kind" || kind.as_text() != Some(&name) || !settings.is_empty());
            keys.extend(python.filter(|_| is_python).map(|python| ("interpreter", python.into())));
            spec = spec.set(
                &format!("bots.{name}"),
                Value::Table(keys.into_iter().map(|(key, value)| (key.into(), value)).collect()),
            );
            for setting in settings {
                let setting = Setting::parse(setting).map_err(|_| {
                    Error::bad_input(format!("{setting:?} in {text:?} is not KEY=VALUE"))
                        .remedy("write a bot's settings as in alphabeta:depth=5,eval=voronoi")
                })?;
                spec = spec.set(&format!("bots.{name}.{}", setting.key()), setting.node.to_value());
            }
            names.push(name);
        }
        Ok(spec.set("players", &*names[0]).set("opponents", &*names[names.len() - 1]))
    }
}

/// `alphabeta:depth=5,eval=voronoi` as its head and its settings. Commas in brackets or quotes stay.
fn split(text: &str) -> (&str, Vec<&str>) {
    let is_drive = |colon: usize| colon == 1 && text[2..].starts_with(['/', '\\']);
    let colon = text.match_indices(':').map(|(at, _)| at).find(|&at| !is_drive(at) && !Path::new(text).exists());
    let (head, rest) = colon.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
    (head, split_outside_brackets(rest, ',').into_iter().map(str::trim).filter(|setting| !setting.is_empty()).collect())
}

/// The name and the keys of the bot that `head` stands for: a kind, a Python bot or a program.
fn identify(head: &str, is_in_git: bool) -> Result<(String, Vec<(&'static str, Value)>)> {
    let path = Path::new(if head == COURSE_BOT { COURSE_FILE } else { head });
    let text = Value::from(&*path.to_string_lossy());
    let is_python = path.extension().is_some_and(|extension| extension == "py");
    let (kind, source) = if is_python || (head.contains('/') && path.is_dir()) {
        (PYTHON, Some(("path", text)))
    } else if head.contains('/') {
        (PROCESS, Some(("command", vec![text].into())))
    } else {
        (head, None)
    };
    if source.is_some() && !path.exists() && !is_in_git {
        return Err(Error::bad_input(format!("cannot find {}", path.display())).remedy(match head {
            COURSE_BOT => "student is the bot in ./bots.py: go to its folder, or give the file's path",
            _ => "check the path",
        }));
    }
    let named_by = if path.ends_with(COURSE_FILE) { path.parent().and_then(Path::file_name) } else { path.file_stem() };
    let name = named_by.map_or(COURSE_BOT.into(), |name| name.to_string_lossy());
    let mut name = plain(&name);
    if RESERVED.contains(&name.as_str()) {
        name += "_bot";
    }
    Ok((name, [("kind", kind.into())].into_iter().chain(source).collect()))
}

/// Fit for a part of a dotted key.
fn plain(name: &str) -> String {
    name.replace(|letter: char| !letter.is_ascii_alphanumeric() && !"-~^".contains(letter), "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_split_at_commas_outside_brackets_and_quotes() {
        assert_eq!(split(r"C:\me\bots.py:class=A"), (r"C:\me\bots.py", vec!["class=A"]));
        assert_eq!(split("wall"), ("wall", vec![]));
        assert_eq!(split("a.py:x=[1,2], y='a,]',z=3"), ("a.py", vec!["x=[1,2]", "y='a,]'", "z=3"]));
    }
}
