//! The command that makes a set again, as a script for each kind of shell.

/// Its words, without `--out` and `--force`.
pub struct Command(Vec<String>);

impl Command {
    pub fn new(subcommand: &str) -> Self {
        Self(["lab", "maps", subcommand].map(String::from).into())
    }

    pub fn add(&mut self, flag: &str, value: impl ToString) {
        match value.to_string() {
            value if value.starts_with('-') => self.0.push(format!("--{flag}={value}")),
            value => self.0.extend([format!("--{flag}"), value]),
        }
    }

    pub fn switch(&mut self, flag: &str, is_on: bool) {
        self.0.extend(is_on.then(|| format!("--{flag}")));
    }

    pub(super) fn for_sh(&self) -> String {
        let words = shlex::try_join(self.0.iter().map(String::as_str)).expect("an argument holds no NUL");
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_words_stay_words_in_both_shells() {
        let mut command = Command::new("generate");
        ["50% & \"more\"", r"C:\maps\"].iter().for_each(|maps| command.add("exclude", maps));
        assert!(command.for_cmd().contains(r#"generate --exclude "50%% & ""more""" --exclude "C:\maps\\" --out"#));
        let script = command.for_sh();
        assert_eq!(shlex::split(&script).unwrap()[..command.0.len()], command.0);
    }
}
