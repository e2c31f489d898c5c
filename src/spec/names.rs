//! Which text may name a bot, a map or an experiment. Outputs escape whatever passes.

use std::path::Path;

use crate::{Error, Result, Value};

const UNDECODED: char = char::REPLACEMENT_CHARACTER;
const MAX_LENGTH: usize = 200;
/// The words that a swept key starts with when it is not a bot's.
pub const RESERVED: [&str; 3] = ["rules", "budget", "bots"];

/// For text that ends up in a cell or a heading; `what` words the error.
pub fn check_label(what: &str, text: &str) -> Result<()> {
    let problem = if text.trim().is_empty() {
        "it is blank".into()
    } else if text.contains(char::is_control) {
        "it holds a line break or another control character".into()
    } else if text.chars().count() > MAX_LENGTH {
        format!("it is longer than {MAX_LENGTH} characters")
    } else {
        return Ok(());
    };
    Err(Error::bad_input(format!("this cannot be {what}: {problem}")).remedy("use one short line of text"))
}

pub fn check_bot_name(name: &str) -> Result<()> {
    check_label("a bot's name", name)?;
    let problem = if RESERVED.contains(&name) {
        format!("keys that start with \"{name}.\" mean the spec's own {name}")
    } else if name.contains(['/', '\\']) {
        "it looks like a path".into()
    } else {
        return Ok(());
    };
    Err(Error::bad_input(format!("a bot cannot be called {name:?}: {problem}"))
        .remedy("choose another name; an outside bot is a .py file, or a table with a path or a command"))
}

/// A name taken from a file, which the spec's author may not be free to change.
pub fn printable(name: &str) -> String {
    name.replace(char::is_control, "\u{fffd}")
}

/// The name of the folder for the results of the spec at `path`.
pub fn experiment_name(path: &Path) -> String {
    let stem = printable(&path.file_stem().unwrap_or_default().to_string_lossy());
    if stem.chars().all(|letter| letter == '.') {
        "experiment".into()
    } else if cfg!(windows) && is_refused_by_windows(&stem) {
        format!("_{stem}_")
    } else {
        stem
    }
}

/// It takes some names for devices, and drops a final dot or space.
fn is_refused_by_windows(name: &str) -> bool {
    let first = name.split('.').next().unwrap_or(name).to_ascii_lowercase();
    let is_numbered = matches!(first.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    is_numbered || ["con", "prn", "aux", "nul"].contains(&&*first) || name.ends_with(['.', ' '])
}

/// A warning if some text of a spec was saved in an older encoding, whose accented letters cannot be read.
pub fn undecoded(spec: &Value) -> Option<String> {
    let text = spec.to_toml();
    let word = text
        .split(|letter: char| !letter.is_alphanumeric() && letter != UNDECODED)
        .find(|word| word.contains(UNDECODED))?;
    Some(format!("the spec is not saved as UTF-8, so a letter of {word:?} is lost: save it as UTF-8"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn devices_and_final_dots_name_no_folder_on_windows() {
        assert_eq!(
            ["AUX", "com1.v2", "try.", "auxiliary", "com10"].map(is_refused_by_windows),
            [true, true, true, false, false]
        );
    }
}
