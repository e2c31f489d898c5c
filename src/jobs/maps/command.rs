//! The command that makes a set again, as a script for each kind of shell.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};

/// Its words, without `--out` and `--force`.
pub struct Command(Vec<String>);

impl Command {
    /// With a flag for each field of `options`.
    pub fn new(subcommand: &str, options: &impl Serialize) -> Self {
        let mut command = Self(["lab", "maps", subcommand].map(String::from).into());
        for (field, value) in json!(options).as_object().into_iter().flatten() {
            command.add(&field.replace('_', "-"), value);
        }
        command
    }

    /// A switch that is off and an option that is `None` are left out, and a list repeats its flag.
    pub fn add(&mut self, flag: &str, value: impl Serialize) {
        match json!(value) {
            Value::Null | Value::Bool(false) => {}
            Value::Bool(true) => self.0.push(format!("--{flag}")),
            Value::Array(items) => items.into_iter().for_each(|item| self.add(flag, item)),
            Value::String(text) if text.starts_with('-') => self.0.push(format!("--{flag}={text}")),
            Value::String(text) => self.0.extend([format!("--{flag}"), text]),
            number => self.add(flag, number.to_string()),
        }
    }

    /// The count of the set that `script` makes, if that is this set or the first part of it.
    pub(super) fn count_in(&self, script: &str) -> Option<usize> {
        let earlier = shlex::split(script.lines().find(|line| line.starts_with("lab maps "))?)?;
        let ((count, earlier), (most, own)) = (without_count(&earlier)?, without_count(&self.0)?);
        (count <= most && earlier == own).then_some(count)
    }

    pub(super) fn for_sh(&self) -> String {
        let words =
            shlex::Quoter::new().allow_nul(true).join(self.0.iter().map(String::as_str)).expect("NUL is allowed");
        format!(
            "#!/bin/sh\n# Makes this set again, here or in the folder given.\n{words} --out \"${{1:-$(dirname \"$0\")}}\"\n"
        )
    }

    pub(super) fn for_cmd(&self) -> String {
        let quoted = |word: &String| {
            if word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter)) {
                return word.clone();
            }
            // Backslashes are escapes only before a quote, and that includes the closing one.
            let doubled = |part: &str| format!("{part}{}", &part[part.trim_end_matches('\\').len()..]);
            format!("\"{}\"", word.replace('%', "%%").split('"').map(doubled).collect::<Vec<_>>().join("\"\""))
        };
        let lines = [
            "@echo off",
            "rem Makes this set again, here or in the folder given.",
            "setlocal",
            "chcp 65001 >nul",
            "set \"out=%~1\"",
            "if not defined out set \"out=%~dp0.\"",
            &format!("{} --out \"%out%\"", self.0.iter().map(quoted).collect::<Vec<_>>().join(" ")),
        ];
        lines.join("\r\n") + "\r\n"
    }
}

/// The count, and the other options that choose the maps, each with its values and in no order.
fn without_count(words: &[String]) -> Option<(usize, BTreeSet<&[String]>)> {
    let options = || words.chunk_by(|_, next| !next.starts_with("--"));
    let count = options().find(|option| option[0] == "--count")?.get(1)?.parse().ok()?;
    // Earlier releases left that default out.
    let chooses =
        |option: &&[String]| !matches!(&*option[0], "--count" | "--out") && **option != ["--balance-games", "400"];
    Some((count, options().filter(chooses).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_words_stay_words_in_both_shells() {
        let command = Command::new("generate", &json!({ "exclude": ["50% & \"more\"", r"C:\maps\"] }));
        assert!(command.for_cmd().contains(r#"generate --exclude "50%% & ""more""" --exclude "C:\maps\\" --out"#));
        let script = command.for_sh();
        assert_eq!(shlex::split(&script).unwrap()[..command.0.len()], command.0);
    }
}
