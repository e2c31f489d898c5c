//! `forbid`: where a submission's Python code uses a name that the handout bans.
//!
//! It reads the code and does not run it, so it finds the plain uses and no name that is put together on purpose.

use crate::spec::BotSpec;
use crate::{Digest, Source};

const FILE_LIMIT: u64 = 16 << 20;
/// For each submission.
const MOST_BREACHES: usize = 20;
/// The word after one of these is a name of the file's own.
const BINDERS: [&str; 4] = ["def", "class", "for", "as"];
/// The text given to one of these names a module.
const IMPORTERS: [&str; 2] = ["__import__", "import_module"];

/// Each as `bots.py:3 threading`, in the `files` that `bot` has used. A stencil that it never imports is not its doing.
pub fn find(bot: &BotSpec, files: &[(String, Digest)], forbidden: &[String]) -> Vec<String> {
    let path = bot.params.get("path").and_then(|_| bot.params.path("path").ok()).filter(|_| !forbidden.is_empty());
    let Some(path) = path else { return Vec::new() };
    let (folder, mut breaches) = (path.parent().filter(|_| path.is_file()).unwrap_or(&path), Vec::new());
    for (file, _) in files.iter().filter(|(file, _)| file.ends_with(".py")) {
        let Ok(source) = Source::open(&folder.join(file), FILE_LIMIT) else { continue };
        breaches.extend(uses(source.text(), forbidden).into_iter().map(|(line, name)| format!("{file}:{line} {name}")));
    }
    breaches.truncate(MOST_BREACHES);
    breaches
}

/// The lines with the names. A variable or a class that the code itself calls so is no use, but an import always is.
fn uses<'a>(code: &str, forbidden: &'a [String]) -> Vec<(usize, &'a str)> {
    let (mut named, mut own) = (Vec::new(), Vec::new());
    for statement in statements(code) {
        let word = |at: usize| statement.get(at).map_or("", |(_, word)| *word);
        let is_import = word(0) == "from" || statement.iter().any(|(_, word)| *word == "import");
        for (at, &(line, name)) in statement.iter().enumerate() {
            let (before, after) = (word(at.wrapping_sub(1)), word(at + 1));
            if before == "(" && IMPORTERS.contains(&word(at.wrapping_sub(2))) {
                named.push((line, name.trim_matches(['"', '\'']).to_owned(), true));
            } else if BINDERS.contains(&before) || after == "=" || word(0) == "def" && ["(", ","].contains(&before) {
                own.extend(name.rsplit('.').next().filter(|_| !is_import));
            } else if name.starts_with(is_word) {
                let is_from = word(0) == "from" && at > 2;
                named.push((line, if is_from { format!("{}.{name}", word(1)) } else { name.into() }, is_import));
            }
        }
    }
    let mut found = Vec::new();
    for (line, dotted, is_import) in named {
        let is_used = |name: &&String| format!(".{dotted}.").contains(&format!(".{name}."));
        let used = forbidden.iter().filter(is_used).filter(|name| is_import || !own.contains(&name.as_str()));
        found.extend(used.map(|name| (line, name.as_str())));
    }
    found.sort_unstable();
    found.dedup();
    found
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || "_.".contains(letter)
}

/// Each as its dotted names, strings and signs with their lines, without comments.
fn statements(mut rest: &str) -> Vec<Vec<(usize, &str)>> {
    let (mut tokens, mut line, mut depth) = (Vec::new(), 1, 0usize);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' | '\'' => string_length(rest),
            _ if is_word(first) => rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()),
            _ if rest.starts_with("==") || rest.starts_with("\\\n") => 2,
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        depth = (depth + usize::from("([{".contains(first))).saturating_sub(")]}".contains(first).into());
        if first == '\n' && depth == 0 || !(first.is_whitespace() || "#\\".contains(first)) {
            tokens.push((line, token));
        }
        line += token.matches('\n').count();
    }
    tokens.split(|(_, token)| ["\n", ";"].contains(token)).map(Vec::from).collect()
}

/// Of the string that `text` starts with.
fn string_length(text: &str) -> usize {
    let quote = if text.starts_with("\"\"\"") || text.starts_with("'''") { &text[..3] } else { &text[..1] };
    let mut letters = text.char_indices().skip(quote.len());
    while let Some((at, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if text[at..].starts_with(quote) {
            return at + quote.len();
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(code: &str) -> Vec<usize> {
        let forbidden = ["threading", "signal", "TimeoutException", "os.fork"].map(String::from);
        uses(code, &forbidden).into_iter().map(|(line, _)| line).collect()
    }

    #[test]
    fn imports_and_uses_are_found_however_they_are_spelt() {
        assert_eq!(lines("import os, threading as t\nfrom signal import (\n    alarm)\n"), [1, 2, 3]);
        assert_eq!(lines("try: f()\nexcept (KeyError, support.TimeoutException): pass"), [2]);
        assert_eq!(lines("x = '''\n'''; t = __import__('threading')\nfrom os import fork\nos.fork()"), [2, 3, 4]);
        assert_eq!(lines("import signal\nsignal = 3"), [1]);
    }

    #[test]
    fn comments_strings_and_the_codes_own_names_are_no_uses() {
        assert!(
            lines("# no threading\n\"\"\"import signal\n\"\"\"\nx = 'it\\'s threading'; signals = os.getpid()")
                .is_empty()
        );
        assert!(
            lines("class TimeoutException(Exception): pass\ndef f(signal):\n    raise TimeoutException(signal)")
                .is_empty()
        );
        assert!(lines("self.signal = 1\nprint(self.signal, fork)").is_empty());
    }
}
