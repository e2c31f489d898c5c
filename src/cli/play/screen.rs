//! The terminal as the spectator of live games.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use super::Args;
use super::human::Keyboard;
use crate::cancel;
use crate::cli::console;
use crate::engine::scene::Scene;
use crate::engine::{GameResult, Player};
use crate::lab::Spectator;
use crate::outside::WATCH_INTERVAL;
use crate::report::terminal;

const DEFAULT_DELAY: Duration = Duration::from_millis(200);

pub struct Screen<'a> {
    args: &'a Args,
    keyboard: Keyboard,
    last_shown: Mutex<Instant>,
    /// The first bot's score in each game.
    pub scores: Mutex<Vec<f64>>,
}

impl<'a> Screen<'a> {
    pub fn new(args: &'a Args) -> Self {
        Self { args, keyboard: Keyboard::default(), last_shown: Instant::now().into(), scores: Mutex::default() }
    }
}

impl Spectator for Screen<'_> {
    fn show(&self, scene: &Scene, is_start: bool) {
        if self.args.no_image || !self.args.shows_games() {
            return;
        }
        // Nobody watches a pipe, and a person sets the pace of their own game.
        let watched = io::stdout().is_terminal() && !self.args.has_human();
        let delay = self.args.image_delay.unwrap_or(if watched { DEFAULT_DELAY } else { Duration::ZERO });
        let mut shown = self.last_shown.lock().expect("no holder panics");
        while !is_start && shown.elapsed() < delay && !cancel::requested() {
            thread::sleep(delay.saturating_sub(shown.elapsed()).min(WATCH_INTERVAL));
        }
        say!("{}\n", terminal::text(scene, !self.args.no_color && console::wants_colour()));
        *shown = Instant::now();
    }

    fn choose(&self, player: Player, moves: &[String]) -> Option<usize> {
        self.keyboard.choose(player, moves)
    }

    fn ended(&self, result: GameResult, seat: Player) {
        match result {
            _ if !self.args.shows_games() => {}
            GameResult::Win(winner) if self.args.games.is_none() => say!("Player {} won!", winner.number()),
            // After a swap, the bots' numbers are no longer their seats.
            GameResult::Win(winner) => say!("{} won!", self.args.bots[usize::from(winner != seat)]),
            GameResult::Draw => say!("The game is a draw."),
        }
        self.scores.lock().expect("no holder panics").push(result.score(seat));
    }
}
