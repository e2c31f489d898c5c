//! A person at the terminal as a player of any game.

use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, OnceLock};
use std::thread;

use crate::cancel;
use crate::cli::console;
use crate::engine::Player;
use crate::outside::WATCH_INTERVAL;

const LONG_NAMES: [(&str, &str); 4] = [("up", "U"), ("down", "D"), ("left", "L"), ("right", "R")];

/// Standard input, which both seats may share.
#[derive(Default)]
pub struct Keyboard {
    /// Read on a thread of its own, since Ctrl-C does not end a read.
    lines: OnceLock<Mutex<Receiver<String>>>,
}

impl Keyboard {
    /// The index of the move that the person types, or `None` if they quit or their input ends.
    pub fn choose(&self, player: Player, names: &[String]) -> Option<usize> {
        loop {
            console::print(format_args!("Player {}, your move ({}, or quit): ", player.number(), names.join(" ")));
            let line = self.line().unwrap_or_else(|| "quit".into());
            let typed = line.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}').to_lowercase();
            let short = LONG_NAMES.iter().find(|(long, _)| *long == typed).map_or(&*typed, |(_, short)| short);
            say!();
            let chosen = names.iter().position(|name| name.eq_ignore_ascii_case(short));
            if chosen.is_some() || ["q", "quit", "exit"].contains(&short) {
                return chosen;
            } else if !typed.is_empty() {
                say!("{:?} is not a move here.", line.trim());
            }
        }
    }

    fn line(&self) -> Option<String> {
        let lines = self.lines.get_or_init(|| {
            let (sender, lines) = mpsc::sync_channel(0);
            thread::spawn(move || {
                let mut typed = io::stdin().lock().split(b'\n').map_while(Result::ok);
                typed.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
            });
            Mutex::new(lines)
        });
        let lines = lines.lock().expect("no holder panics");
        while !cancel::requested() {
            match lines.recv_timeout(WATCH_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => {}
                line => return line.ok(),
            }
        }
        None
    }
}
