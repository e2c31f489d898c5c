//! Printing with manners: results on stdout and the rest on stderr, colour only where it is
//! wanted, and no panic on a closed pipe.

use std::fmt;
use std::io::{self, Write};
use std::sync::Mutex;

use anstyle::AnsiColor;

use super::Exit;
pub use crate::report::terminal::table;
use crate::text::for_terminal;
use crate::{Error, Result};

/// `println!` for results.
macro_rules! say {
    () => { $crate::cli::console::print(format_args!("\n")) };
    ($($arg:tt)*) => { $crate::cli::console::print(format_args!("{}\n", format_args!($($arg)*))) };
}

static STDOUT_FAILURE: Mutex<Option<io::Error>> = Mutex::new(None);

pub fn print(text: fmt::Arguments<'_>) {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_fmt(text).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            *STDOUT_FAILURE.lock().expect("no holder panics") = Some(cause);
        }
        _ => {}
    }
}

/// Turns a command's success into a failure if its results could not be written.
pub fn finish(exit: Exit) -> Result<Exit> {
    match STDOUT_FAILURE.lock().expect("no holder panics").take() {
        Some(cause) => Err(Error::failed(format!("cannot write the results: {cause}"))),
        None => Ok(exit),
    }
}

/// Whether results may be coloured: not in a pipe, nor under `NO_COLOR`.
pub fn wants_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

fn tell(label: &str, colour: AnsiColor, message: impl fmt::Display) {
    let style = colour.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}{label}{style:#}: {}", for_terminal(&message.to_string()));
}

pub fn note(message: impl fmt::Display) {
    tell("note", AnsiColor::Cyan, message);
}

pub fn warn(message: impl fmt::Display) {
    tell("warning", AnsiColor::Yellow, message);
}

pub fn error(error: &Error) {
    let _ = writeln!(anstream::stderr(), "{}", error.render(true));
}
