//! The lab's end of a connection that a bot makes to it, on loopback, for one game.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::Duration;

/// The names in a command that stand for where to connect.
pub const PLACEHOLDERS: [&str; 2] = ["host", "port"];
/// The longest that a wait goes on, since the bot's own output has to be cleared away in between.
const SLICE: Duration = Duration::from_millis(2);

pub struct Socket {
    listener: TcpListener,
    stream: Option<TcpStream>,
}

impl Socket {
    pub fn listen() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true).map(|()| Self { listener, stream: None })
    }

    pub fn fill_in(&self, word: &str) -> io::Result<String> {
        let address = self.listener.local_addr()?;
        Ok(word.replace("{host}", &address.ip().to_string()).replace("{port}", &address.port().to_string()))
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.as_mut().ok_or(ErrorKind::WouldBlock)?.write(bytes)
    }

    /// `None` if nothing has come in a moment, and 0 bytes once the bot has hung up.
    pub fn read(&mut self, bytes: &mut [u8], timeout: Duration) -> Option<usize> {
        let wait = timeout.min(SLICE);
        if self.stream.is_none() {
            self.stream = self.listener.accept().ok().map(|(stream, _)| stream);
            self.stream.iter().for_each(|stream| drop(stream.set_nodelay(true)));
        }
        let Some(stream) = &mut self.stream else {
            std::thread::sleep(wait);
            return None;
        };
        let timed = stream
            .set_nonblocking(wait.is_zero())
            .and_then(|()| stream.set_read_timeout(Some(wait).filter(|wait| !wait.is_zero())));
        match timed.and_then(|()| stream.read(bytes)) {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) =>
            {
                None
            }
            read => Some(read.unwrap_or(0)),
        }
    }
}
