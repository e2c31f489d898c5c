//! The journal's layout: a header, then checksummed frames.
//!
//! A frame is [`MARK`], a byte for its kind, the length of its payload, the payload, and the XXH3 of
//! all those. Numbers are little-endian.

use std::fs::File;
use std::io;

use xxhash_rust::xxh3::xxh3_64;

/// The file opens with this, then its format in four bytes.
pub const MAGIC: &[u8] = b"tron-lab journal";
/// Format 2 added notes and [answers](crate::run::Answer). In format 3 a plan has no hash of the lab's code, and may
/// number the games of a grading. Format 4 keeps the error of each fault.
pub const FORMAT: u32 = 4;
pub const HEADER_LENGTH: usize = MAGIC.len() + 4;

/// What reading looks for to go on after damage. No text holds it, as it is not UTF-8.
const MARK: [u8; 4] = [0xf7, b'L', b'A', b'B'];
const HEAD_LENGTH: usize = MARK.len() + 1 + 4;
const CHECKSUM_LENGTH: usize = 8;
const READ_AHEAD: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// JSON; the last one is in force.
    Plan = 1,
    Block = 2,
    /// JSON.
    Timing = 3,
    /// JSON.
    Note = 4,
}

pub fn header(format: u32) -> Vec<u8> {
    [MAGIC, &format.to_le_bytes()].concat()
}

/// The frame around a payload, given in `parts`, unless that is too long for one.
pub fn frame(kind: Kind, parts: &[&[u8]]) -> io::Result<Vec<u8>> {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    let mut frame = Vec::with_capacity(HEAD_LENGTH + length + CHECKSUM_LENGTH);
    frame.extend(MARK);
    frame.push(kind as u8);
    frame.extend(u32::try_from(length).map_err(|_| io::ErrorKind::FileTooLarge)?.to_le_bytes());
    parts.iter().for_each(|part| frame.extend_from_slice(part));
    frame.extend(xxh3_64(&frame).to_le_bytes());
    Ok(frame)
}

pub fn payload(frame: &[u8]) -> &[u8] {
    &frame[HEAD_LENGTH..frame.len() - CHECKSUM_LENGTH]
}

/// Where the payload of the frame at `offset` lies.
pub fn payload_offset(offset: u64) -> u64 {
    offset + HEAD_LENGTH as u64
}

/// A frame whose checksum holds.
pub struct Frame<'a> {
    pub kind: Kind,
    pub payload: &'a [u8],
    /// Where it starts and ends in the file.
    pub start: u64,
    pub end: u64,
}

/// Reads the intact frames of a file in order, passing over whatever lies between them.
pub struct Scanner<'a> {
    file: &'a File,
    file_length: u64,
    position: u64,
    window: Vec<u8>,
    window_start: u64,
}

impl<'a> Scanner<'a> {
    pub fn new(file: &'a File) -> io::Result<Self> {
        let file_length = file.metadata()?.len();
        Ok(Self { file, file_length, position: HEADER_LENGTH as u64, window: Vec::new(), window_start: 0 })
    }

    pub fn next_frame(&mut self) -> io::Result<Option<Frame<'_>>> {
        while self.position < self.file_length {
            if let Some((kind, length)) = self.frame_here()? {
                let start = self.position;
                let from = (payload_offset(start) - self.window_start) as usize;
                self.position += (HEAD_LENGTH + length + CHECKSUM_LENGTH) as u64;
                return Ok(Some(Frame { kind, payload: &self.window[from..from + length], start, end: self.position }));
            }
            self.position += 1;
        }
        Ok(None)
    }

    /// The kind and payload length of an intact frame at the position.
    fn frame_here(&mut self) -> io::Result<Option<(Kind, usize)>> {
        let head = self.peek(HEAD_LENGTH)?.and_then(|head| head.strip_prefix(&MARK));
        let Some(&[code, a, b, c, d]) = head else { return Ok(None) };
        let length = u32::from_le_bytes([a, b, c, d]) as usize;
        let kind = [Kind::Plan, Kind::Block, Kind::Timing, Kind::Note].into_iter().find(|kind| *kind as u8 == code);
        let whole = self.peek(HEAD_LENGTH + length + CHECKSUM_LENGTH)?.and_then(<[u8]>::split_last_chunk);
        let intact = whole.is_some_and(|(body, checksum)| xxh3_64(body) == u64::from_le_bytes(*checksum));
        Ok(kind.filter(|_| intact).map(|kind| (kind, length)))
    }

    /// The next `length` bytes, if the file has that many.
    fn peek(&mut self, length: usize) -> io::Result<Option<&[u8]>> {
        let left = (self.file_length - self.position) as usize;
        if length > left {
            return Ok(None);
        }
        if self.position + length as u64 > self.window_start + self.window.len() as u64 {
            self.window.resize(length.max(READ_AHEAD).min(left), 0);
            crate::os::files::read_at(self.file, &mut self.window, self.position)?;
            self.window_start = self.position;
        }
        Ok(Some(&self.window[(self.position - self.window_start) as usize..][..length]))
    }
}
