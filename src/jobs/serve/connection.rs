//! One TCP connection, read as words however they are split or joined across packets.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use crate::cancel;
use crate::outside::{ReadError, WATCH_INTERVAL};

/// No more is read while this much is waiting to be used.
const BUFFER_LIMIT: usize = 4096;
/// How long a closing connection waits for its peer to close too.
const LINGER: Duration = Duration::from_millis(250);

pub struct Connection {
    stream: TcpStream,
    /// What has come and is not yet used. It never starts with a separator.
    pending: Vec<u8>,
}

impl Connection {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        stream.set_nonblocking(false)?;
        // A peer that never reads must not hold a match for ever.
        stream.set_write_timeout(Some(LINGER))?;
        Ok(Self { stream, pending: Vec::new() })
    }

    /// A peer that is gone shows at the next read.
    pub fn send(&mut self, line: &str) {
        let _ = self.stream.write_all(format!("{line}\n").as_bytes());
    }

    pub fn pending(&self) -> &[u8] {
        &self.pending
    }

    /// Uses up `count` pending bytes, and the separators after them.
    pub fn consume(&mut self, count: usize) {
        let separators = self.pending[count..].iter().take_while(|&&byte| is_separator(byte)).count();
        self.pending.drain(..count + separators);
    }

    /// Waits for more. What has already come is read even after the deadline.
    pub fn receive(&mut self, deadline: Instant) -> Result<(), ReadError> {
        let mut chunk = [0; BUFFER_LIMIT];
        while self.pending.len() < BUFFER_LIMIT {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.read(&mut chunk, left.min(WATCH_INTERVAL)) {
                _ if cancel::requested() => return Err(ReadError::Interrupted),
                Ok(count @ 1..) => {
                    self.pending.extend(&chunk[..count]);
                    self.consume(0);
                    return Ok(());
                }
                Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                    if left.is_zero() {
                        return Err(ReadError::Late);
                    }
                }
                _ => return Err(ReadError::Ended),
            }
        }
        Err(ReadError::TooLong)
    }

    fn read(&mut self, chunk: &mut [u8], timeout: Duration) -> io::Result<usize> {
        if timeout.is_zero() {
            self.stream.set_nonblocking(true)?;
            let read = self.stream.read(chunk);
            self.stream.set_nonblocking(false).and(read)
        } else {
            self.stream.set_read_timeout(Some(timeout))?;
            self.stream.read(chunk)
        }
    }

    /// The index of the next of `words`, or `None` as soon as what has come cannot be one.
    pub fn word(&mut self, words: &[&str], deadline: Instant) -> Result<Option<usize>, ReadError> {
        let may_begin = |text: &[u8]| words.iter().any(|word| text.iter().zip(word.as_bytes()).all(|(a, b)| a == b));
        let mut overdue = false;
        loop {
            if let Some(index) = words.iter().position(|word| self.pending.starts_with(word.as_bytes())) {
                let length = words[index].len();
                let rest = &self.pending[length..];
                let whole = rest.first().is_none_or(|&next| is_separator(next)) || may_begin(rest);
                self.consume(length);
                return Ok(whole.then_some(index));
            } else if !may_begin(&self.pending) {
                return Ok(None);
            } else if overdue {
                return Err(ReadError::Late);
            }
            overdue = Instant::now() >= deadline;
            self.receive(deadline)?;
        }
    }

    /// Closing with input unread would reset the connection, and the peer could lose the last line.
    pub fn close(mut self) {
        let _ = self.stream.shutdown(Shutdown::Write);
        let deadline = Instant::now() + LINGER;
        self.pending.clear();
        while Instant::now() < deadline && self.receive(deadline).is_ok() {
            self.pending.clear();
        }
    }
}

/// C clients often send a string's closing zero too.
pub fn is_separator(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;
    use crate::Rng;

    #[test]
    fn words_are_read_in_order_whatever_separates_them_until_one_is_unknown() {
        const WORDS: [&str; 4] = ["NORTH", "SOUTH", "EAST", "WEST"];
        let (mut rng, listener) = (Rng::seeded(1), TcpListener::bind("127.0.0.1:0").unwrap());
        for _ in 0..100 {
            let mut peer = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
            let mut connection = Connection::new(listener.accept().unwrap().0).unwrap();
            let sent: Vec<usize> = (0..rng.below(1200)).map(|_| rng.below(4)).collect();
            let text: String =
                sent.iter().flat_map(|&word| [WORDS[word], rng.pick(&["", " ", "\r\n", "\0"]).unwrap()]).collect();
            peer.write_all(format!("{text} {}", rng.pick(&["NORD", "é", "north", "EASTER"]).unwrap()).as_bytes())
                .unwrap();
            let deadline = Instant::now() + Duration::from_secs(60);
            let read: Vec<usize> = std::iter::from_fn(|| connection.word(&WORDS, deadline).unwrap()).collect();
            assert_eq!(read, sent);
        }
    }
}
