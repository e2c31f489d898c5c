//! Characters that are not what they seem: those that word processors slip in, and those that steer a terminal.

use std::borrow::Cow;

/// A character that looks like a plain one, or like nothing.
pub struct LookAlike {
    pub meant: Option<char>,
    pub name: &'static str,
    pub remedy: &'static str,
}

impl LookAlike {
    pub fn of(character: char) -> Option<Self> {
        const STRAIGHT: &str = "use straight quotes (\"), not a word processor's curly ones";
        let (meant, name, remedy) = match character {
            '“' | '”' | '„' | '«' | '»' => (Some('"'), "a curly quote", STRAIGHT),
            '‘' | '’' | '‚' => (Some('\''), "a curly quote", STRAIGHT),
            '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => {
                (Some(' '), "a no-break space or another special one", "type a plain space in its place")
            }
            '\u{2010}'..='\u{2014}' | '\u{2212}' => (Some('-'), "a typographic dash", "type a plain - in its place"),
            '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => {
                (None, "an invisible character", "type the text again")
            }
            char::REPLACEMENT_CHARACTER => (None, "a character that is not UTF-8", "save the file as UTF-8"),
            _ => return None,
        };
        Some(Self { meant, name, remedy })
    }
}

/// `text` with each character that would steer a terminal spelt out, as `\u{1b}`. Line breaks and tabs stay.
pub fn for_terminal(text: &str) -> Cow<'_, str> {
    let steers = |letter: char| {
        (letter.is_control() && !matches!(letter, '\n' | '\t'))
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let spelt = |letter: char| if steers(letter) { letter.escape_unicode().to_string() } else { letter.into() };
    if text.contains(steers) { text.chars().map(spelt).collect::<String>().into() } else { text.into() }
}
