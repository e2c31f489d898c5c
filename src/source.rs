//! A user's text file, however it was saved: UTF-8, or UTF-16 with a byte-order mark, with any
//! line ending. Every reader starts from a [`Source`], so each sees plain UTF-8 with LF.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::text::for_terminal;
use crate::{Error, Place, Result};

#[derive(Clone)]
pub struct Source {
    name: Arc<str>,
    text: Arc<str>,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let text =
            if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() };
        Self { name: for_terminal(name).into(), text }
    }

    /// Reads a file of at most `limit` bytes.
    pub fn open(path: &Path, limit: u64) -> Result<Self> {
        Self::read(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"), open(path)?, limit)
    }

    /// Reads a stream of at most `limit` bytes.
    pub fn read(name: &str, reader: impl Read, limit: u64) -> Result<Self> {
        let mut bytes = Vec::new();
        reader.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(name, cause))?;
        if bytes.len() as u64 > limit {
            let size = if limit >= 1 << 20 { format!("{} MB", limit >> 20) } else { format!("{} KB", limit >> 10) };
            return Err(Error::bad_input(format!("{name} is larger than the limit of {size}"))
                .remedy("check that it is the file you meant"));
        }
        let source = Self::new(name, &encoding_rs::UTF_8.decode(&bytes).0);
        if let Some(offset) = source.text.find('\0') {
            let (line, column) = source.line_and_column(offset);
            return Err(Error::bad_input(format!("{name}:{line}:{column}: this is not a text file"))
                .remedy("save it as plain text in UTF-8"));
        }
        Ok(source)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        Place { source: self.clone(), span }
    }

    /// Where `part`, a slice of [`Self::text`], lies in it.
    pub fn span_of(&self, part: &str) -> Range<usize> {
        let start = (part.as_ptr() as usize).saturating_sub(self.text.as_ptr() as usize);
        start..start + part.len()
    }

    /// Bad input at `span`.
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        Error::bad_input(message).at(Some(&self.place(span)))
    }

    /// Both from 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

pub fn open(path: &Path) -> Result<File> {
    if path.is_dir() {
        return Err(unreadable(&path.to_string_lossy(), "it is a folder").remedy("give a file"));
    }
    File::open(path).map_err(|cause| unreadable(&path.to_string_lossy(), cause).remedy("check the path"))
}

fn unreadable(name: &str, cause: impl fmt::Display) -> Error {
    Error::bad_input(format!("cannot read {name}: {cause}"))
}

/// The lines of a stream, each as soon as it has arrived. They end after an error.
pub fn lines(name: &str, reader: impl Read) -> impl Iterator<Item = Result<String>> {
    const LINE_LIMIT: u64 = 64 << 20;
    let decoder = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(reader);
    let mut reader = Some(BufReader::new(decoder));
    let read = move || {
        let (mut text, mut rest) = (String::new(), reader.take()?);
        Some(match rest.by_ref().take(LINE_LIMIT).read_line(&mut text) {
            Ok(length) if length as u64 == LINE_LIMIT => vec![Err(unreadable(name, "a line is far too long"))],
            Ok(length) => {
                reader = (length > 0).then_some(rest);
                Source::new(name, &text).text.lines().map(|line| Ok(line.into())).collect()
            }
            Err(cause) => vec![Err(unreadable(name, cause))],
        })
    };
    std::iter::from_fn(read).flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_ending_gives_the_same_text() {
        let windows = "\u{feff}Zoë\r\nb\r\n";
        let saved: [Vec<u8>; 4] = [
            windows.into(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            "Zoë\rb\r".into(),
        ];
        for bytes in saved {
            assert_eq!(Source::read("f", &bytes[..], 1024).unwrap().text(), "Zoë\nb\n");
        }
    }

    #[test]
    fn binary_and_endless_input_is_refused() {
        let binary = Source::read("f", &b"\x89PNG\n\0\0"[..], 1024).unwrap_err();
        assert!(binary.message.contains("f:2:1: this is not a text file"));
        assert!(Source::read("f", std::io::repeat(b'a'), 1024).unwrap_err().message.contains("limit of 1 KB"));
    }
}
