//! A program's input and output. These pipes can only block, so each has a thread that does the waiting.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::io::OwnedHandle;
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

/// So many reads may be waiting before the program's writes block, as they would on a full pipe.
const CHUNKS_AHEAD: usize = 8;

pub struct Input {
    sender: Option<Sender<Vec<u8>>>,
    /// Whether the program read the first message, once that is known.
    pub first_was_read: Arc<OnceLock<bool>>,
}

impl Input {
    pub fn new(stdin: ChildStdin) -> io::Result<Self> {
        let (mut pipe, (sender, receiver)) = (File::from(OwnedHandle::from(stdin)), mpsc::channel::<Vec<u8>>());
        let input = Self { sender: Some(sender), first_was_read: Arc::default() };
        let first_was_read = input.first_was_read.clone();
        thread::Builder::new().spawn(move || {
            for message in receiver {
                let is_written = pipe.write_all(&message).is_ok();
                // On a pipe, this waits until the other end has read all that is in it.
                first_was_read.get_or_init(|| is_written && pipe.sync_data().is_ok());
            }
        })?;
        Ok(input)
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.sender.as_ref().and_then(|sender| sender.send(bytes.into()).ok());
        sent.map(|()| bytes.len()).ok_or(io::ErrorKind::BrokenPipe.into())
    }

    /// What has been written still arrives.
    pub fn close(&mut self) {
        self.sender = None;
    }
}

pub struct Output {
    receiver: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
}

impl Output {
    pub fn new(mut stdout: ChildStdout) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(CHUNKS_AHEAD);
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(count @ 1..) = stdout.read(&mut chunk)
                && sender.send(chunk[..count].into()).is_ok()
            {}
        })?;
        Ok(Self { receiver, unread: VecDeque::new() })
    }

    /// How many bytes came within `timeout`, which is 0 at the end of the output.
    pub fn read(&mut self, bytes: &mut [u8], timeout: Duration) -> Option<usize> {
        if self.unread.is_empty() {
            match self.receiver.recv_timeout(timeout) {
                Ok(chunk) => self.unread = chunk.into(),
                Err(RecvTimeoutError::Timeout) => return None,
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        self.unread.read(bytes).ok()
    }
}
