//! What reading either puzzle involves: the count that opens an instance, and pointing at what is wrong.

use crate::{Error, Result, Source};

pub struct Count<'a> {
    pub value: usize,
    source: &'a Source,
    word: &'a str,
    /// What is counted, in the plural.
    things: &'static str,
}

impl<'a> Count<'a> {
    /// Reads `word`, a slice of the source's text.
    pub fn read(source: &'a Source, word: &'a str, things: &'static str, limit: usize) -> Result<Self> {
        let span = source.span_of(word);
        if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(source
                .error(span, format!("expected the number of {things}"))
                .remedy(format!("give the count, a whole number, before the {things}")));
        }
        match word.parse() {
            Ok(value) if value <= limit => Ok(Self { value, source, word, things }),
            _ => Err(source.error(span, format!("more {things} than the limit of {limit}")).remedy("give fewer")),
        }
    }

    /// Refuses any other number of things than was announced.
    pub fn confirm(&self, found: usize) -> Result<()> {
        if found == self.value {
            return Ok(());
        }
        let message = format!("the count is {}, but the {} that follow number {found}", self.value, self.things);
        let remedy = format!("correct the count, or check that the file holds the {} you meant", self.things);
        Err(self.source.error(self.source.span_of(self.word), message).remedy(remedy))
    }
}

/// The start of `word` in quotes, for a message that must stay short whatever a file holds.
pub fn quoted(word: &str) -> String {
    const SHOWN_BYTES: usize = 24;
    let shown = &word[..word.floor_char_boundary(SHOWN_BYTES)];
    format!("{shown:?}{}", if shown.len() < word.len() { "..." } else { "" })
}

/// Bad input just after the last word of `source`.
pub fn error_at_end(source: &Source, message: String) -> Error {
    let end = source.text().trim_end().len();
    source.error(end..end, message)
}

/// Besides blanks, what a spreadsheet puts between cells and around them.
pub fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// The lines that hold something, trimmed.
pub fn filled_lines(source: &Source) -> impl Iterator<Item = &str> {
    source.text().lines().map(|line| line.trim_matches(is_separator)).filter(|line| !line.is_empty())
}
