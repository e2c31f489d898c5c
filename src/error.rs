//! The one error type: a cause, where in which file it lies, and a remedy.

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::Source;
use crate::text::{LookAlike, for_terminal};

/// What can fail in the lab.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The sort of an [`Error`], which decides the exit code of `lab`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A spec, a map, a bot or an argument is wrong.
    BadInput,
    /// The work could not be done, as on a full disk.
    Failed,
    /// The work was cancelled before it had any result.
    Interrupted,
}

/// A range of bytes in a user's text.
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Source,
    pub span: Range<usize>,
}

/// A cause, where in which file it lies, and a remedy.
#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) kind: ErrorKind,
    pub(crate) message: String,
    pub(crate) place: Option<Box<Place>>,
    pub(crate) remedy: Option<String>,
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self { kind, message, place: None, remedy: None }
    }

    pub(crate) fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message.into())
    }

    pub(crate) fn failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, message.into())
    }

    #[cold]
    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted".into())
    }

    /// A failed file operation; `action` is a verb such as "write".
    pub(crate) fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        Self::failed(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// `unknown key "alfa": did you mean "alpha"?`, or the list of names when none is close.
    pub(crate) fn unknown(what: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::not_among(what, name, &mut known.into_iter().map(|name| name.as_ref().to_owned()))
    }

    /// Not generic, so that it is compiled once.
    fn not_among(what: &str, name: &str, known: &mut dyn Iterator<Item = String>) -> Self {
        let known: Vec<String> = known.collect();
        if let Some(found) = name.chars().find_map(LookAlike::of) {
            return Self::bad_input(format!("unknown {what} {name:?}: it holds {}", found.name)).remedy(found.remedy);
        }
        let typed = name.to_lowercase();
        let closest = known
            .iter()
            .map(|candidate| (strsim::jaro_winkler(&typed, &candidate.to_lowercase()), candidate))
            .filter(|(likeness, _)| *likeness > 0.7)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let error = Self::bad_input(match closest {
            Some((_, candidate)) => format!("unknown {what} {name:?}: did you mean {candidate:?}?"),
            None => format!("unknown {what} {name:?}"),
        });
        if known.is_empty() {
            error.remedy("remove it")
        } else {
            error.remedy(format!("choose from: {}", known.join(", ")))
        }
    }

    #[must_use]
    pub(crate) fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.remedy = Some(remedy.into());
        self
    }

    /// Says where the cause lies, unless the error already knows a more exact place.
    #[must_use]
    pub(crate) fn at(mut self, place: Option<&Place>) -> Self {
        if self.place.is_none() {
            self.place = place.cloned().map(Box::new);
        }
        self
    }

    /// Puts `context` and a colon before the message.
    #[must_use]
    pub(crate) fn context(mut self, context: impl fmt::Display) -> Self {
        self.message = format!("{context}: {}", self.message);
        self
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The message with an excerpt of the file, in ANSI colours if `styled`.
    pub fn render(&self, styled: bool) -> String {
        let mut group = annotate_snippets::Group::with_title(Level::ERROR.primary_title(for_terminal(&self.message)));
        if let Some(Place { source, span }) = self.place.as_deref() {
            let text = source.text();
            let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end.max(span.start));
            let excerpt = Snippet::source(text).path(source.name());
            group = group.element(excerpt.annotation(AnnotationKind::Primary.span(span)));
        }
        if let Some(remedy) = &self.remedy {
            group = group.element(Level::HELP.message(for_terminal(remedy)));
        }
        let renderer = if styled { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

/// One line: the place, the cause and the remedy.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Place { source, span }) = self.place.as_deref() {
            let (line, column) = source.line_and_column(span.start);
            write!(f, "{}:{line}:{column}: ", source.name())?;
        }
        f.write_str(&self.message)?;
        self.remedy.iter().try_for_each(|remedy| write!(f, " ({remedy})"))
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misspelt_name_gets_the_closest_one_with_line_and_column() {
        let source = Source::new("spec.toml", "depth = 4\n  alfa = 1\n");
        let error = Error::unknown("key", "alfa", ["depth", "alpha", "eval"]).at(Some(&source.place(12..16)));
        let text = error.render(false);
        assert!(text.contains(r#"unknown key "alfa": did you mean "alpha"?"#), "{text}");
        assert!(text.contains("spec.toml:2:3"), "{text}");
    }

    #[test]
    fn a_span_inside_a_character_or_past_the_end_still_renders() {
        let source = Source::new("map.txt", "é");
        for span in [1..1, 1..9, 7..9] {
            assert!(source.error(span, "bad").render(false).contains("map.txt:1:"));
        }
    }
}
