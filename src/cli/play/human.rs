//! A person at the terminal as a player of any game.

use std::io::{self, BufRead};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, OnceLock};
use std::thread;

use crate::base::cancel;
use crate::bridge::WATCH_INTERVAL;
use crate::cli::console;
use crate::problem::bot::{Bot, Fault, Turn};
use crate::problem::game::Game;

pub const HUMAN: &str = "human";

const LONG_NAMES: [(&str, &str); 4] = [("up", "U"), ("down", "D"), ("left", "L"), ("right", "R")];

/// Standard input, which both seats may share.
#[derive(Default)]
pub struct Keyboard {
    /// Read on a thread of its own, since Ctrl-C does not end a read.
    lines: OnceLock<Mutex<Receiver<String>>>,
    left: AtomicBool,
}

impl Keyboard {
    /// Whether the person has quit, or their input has ended.
    pub fn has_left(&self) -> bool {
        self.left.load(Ordering::Relaxed)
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

impl<G: Game> Bot<G> for &Keyboard {
    fn choose(&mut self, state: &G::State, _turn: &mut Turn<'_>) -> Result<G::Move, Fault> {
        let moves = G::legal_moves(state);
        let names: Vec<String> = moves.iter().copied().map(G::move_name).collect();
        while !self.has_left() {
            let player = G::to_move(state).number();
            console::print(format_args!("Player {player}, your move ({}, or quit): ", names.join(" ")));
            let line = self.line().unwrap_or_else(|| "quit".into());
            let typed = line.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}').to_lowercase();
            let short = LONG_NAMES.iter().find(|(long, _)| *long == typed).map_or(&*typed, |(_, short)| short);
            say!();
            if let Some(index) = names.iter().position(|name| name.eq_ignore_ascii_case(short)) {
                return Ok(moves[index]);
            } else if ["q", "quit", "exit"].contains(&short) {
                self.left.store(true, Ordering::Relaxed);
            } else if !typed.is_empty() {
                say!("{:?} is not a move here.", line.trim());
            }
        }
        Err(Fault::Crash)
    }
}
