//! The end of what a program has written to stderr. A thread reads it as it comes, so that no
//! amount of it blocks the program.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::ChildStderr;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

const KEPT_BYTES: usize = 3000;
/// After a read smaller than this the thread pauses. A program that writes a character at a time
/// would otherwise spend its move waking the thread for each.
const SMALL_READ: usize = 1024;
const PAUSE: Duration = Duration::from_millis(2);

/// Receives what bots print.
pub type Echo = fn(&[u8]);

pub struct StderrTail {
    bytes: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects at the end of stderr.
    open: mpsc::Receiver<()>,
}

impl StderrTail {
    pub fn follow(mut stderr: ChildStderr, echo: Option<Echo>) -> io::Result<Self> {
        let (reading, open) = mpsc::channel();
        let tail = Self { bytes: Arc::default(), open };
        let bytes = tail.bytes.clone();
        thread::Builder::new().spawn(move || {
            let mut chunk = vec![0; 64 << 10];
            while let Ok(count @ 1..) = stderr.read(&mut chunk) {
                if let Some(echo) = echo {
                    echo(&chunk[..count]);
                }
                let mut bytes = bytes.lock().expect("no holder panics");
                bytes.extend(&chunk[count.saturating_sub(KEPT_BYTES)..count]);
                let excess = bytes.len().saturating_sub(KEPT_BYTES);
                bytes.drain(..excess);
                drop(bytes);
                if count < SMALL_READ {
                    thread::sleep(PAUSE);
                }
            }
            drop(reading);
        })?;
        Ok(tail)
    }

    /// Waits up to `patience` for the last of it.
    pub fn text(&self, patience: Duration) -> String {
        let _ = self.open.recv_timeout(patience);
        let mut bytes = self.bytes.lock().expect("no holder panics");
        String::from_utf8_lossy(bytes.make_contiguous()).trim_end().to_owned()
    }
}
