//! Games played one at a time, in view: a single game, or any with a person in it.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::{Duration, Instant};

use super::human::{HUMAN, Keyboard};
use super::tally::Tally;
use super::{Args, lineup};
use crate::base::cancel;
use crate::base::digest::Digest;
use crate::base::error::{Error, Result};
use crate::base::random::Rng;
use crate::bridge::{Bridge, WATCH_INTERVAL};
use crate::cli::console;
use crate::problem::bot::Bot;
use crate::problem::budget::Budget;
use crate::problem::game::{Game, GameResult, Player, StartText, WithGame};
use crate::problem::scene::Scene;
use crate::report::terminal;
use crate::run::referee::{self, Seat};
use crate::spec::Experiment;

const DEFAULT_DELAY: Duration = Duration::from_millis(200);

pub struct Live<'a> {
    pub args: &'a Args,
    pub experiment: &'a Experiment,
    pub bridge: &'a Bridge,
}

struct Contestant<'a, G: Game> {
    bot: Box<dyn Bot<G> + 'a>,
    budget: Budget,
    outside: bool,
}

impl WithGame for Live<'_> {
    type Output = Result<Tally>;

    fn with<G: Game>(self) -> Result<Tally> {
        let (game, map) = lineup::arena::<G>(self.experiment)?;
        game.map_warning(&map, self.experiment.starts).into_iter().for_each(console::warn);
        let keyboard = Keyboard::default();
        let contestant = |side: Player| -> Result<Contestant<'_, G>> {
            let spec = lineup::bots(self.experiment)[side];
            if self.args.bots[side as usize] == HUMAN {
                return Ok(Contestant { bot: Box::new(&keyboard), budget: Budget::UNLIMITED, outside: false });
            }
            let bot = lineup::instance(&game, &map, spec, self.bridge)?;
            Ok(Contestant { bot, budget: spec.budget, outside: spec.outside })
        };
        let mut contestants = [contestant(Player::One)?, contestant(Player::Two)?];
        let mut tally = Tally::default();
        for number in 0..self.args.games.unwrap_or(1) {
            let Some(result) = self.play(&game, &map, &mut contestants, number, &keyboard)? else {
                say!("The game was left unfinished.");
                break;
            };
            // After a swap, the bots' numbers are no longer their seats.
            let seat = if number % 2 == 0 { Player::One } else { Player::Two };
            match result {
                GameResult::Win(winner) if self.args.games.is_none() => say!("Player {} won!", winner.number()),
                GameResult::Win(winner) => say!("{} won!", self.args.bots[usize::from(winner != seat)]),
                GameResult::Draw => say!("The game is a draw."),
            }
            tally.add(result.score(seat));
            contestants.swap(0, 1);
        }
        Ok(tally)
    }
}

impl Live<'_> {
    /// `None` if the person leaves. The two games of a pair share their start.
    fn play<G: Game>(
        &self,
        game: &G,
        map: &G::Map,
        contestants: &mut [Contestant<'_, G>; 2],
        number: u32,
        keyboard: &Keyboard,
    ) -> Result<Option<GameResult>> {
        let stream = |of: &str, number: u32| Rng::new(Digest::of(of).and_number(self.experiment.seed), number.into());
        let [mut start, mut chance] = ["start", "chance"].map(|of| stream(of, number / 2));
        let mut log = String::new();
        let mut state = game.start(map, self.experiment.starts, &mut start, &mut StartText::default());
        referee::open::<G>(&mut state, self.experiment.opening_plies, &mut start, &mut chance, &mut log);
        let mut screen = Screen::new(self.args);
        screen.show::<G>(&state);
        let [first, second] = contestants;
        let seats = [(first, "first"), (second, "second")].map(|(Contestant { bot, budget, outside }, name)| Seat {
            bot: &mut **bot,
            budget: *budget,
            rng: stream(name, number),
            outside: *outside,
        });
        let observe = |state: &G::State| {
            if !keyboard.has_left() {
                screen.show::<G>(state);
            }
        };
        let finished = referee::play::<G>(&mut state, seats, &mut chance, &mut log, observe);
        cancel::check()?;
        Ok(Some(finished.ok_or_else(Error::interrupted)?.result).filter(|_| !keyboard.has_left()))
    }
}

struct Screen {
    visible: bool,
    colour: bool,
    delay: Duration,
    last: Option<(Scene, Instant)>,
}

impl Screen {
    fn new(args: &Args) -> Self {
        // Nobody watches a pipe, and a person sets the pace of their own game.
        let watched = io::stdout().is_terminal() && !args.has_human();
        let colour = !args.no_color && console::wants_colour();
        let delay = args.image_delay.unwrap_or(if watched { DEFAULT_DELAY } else { Duration::ZERO });
        Self { visible: !args.no_image, colour, delay, last: None }
    }

    fn show<G: Game>(&mut self, state: &G::State) {
        if !self.visible {
            return;
        }
        let scene = G::scene(&G::view(state), self.last.as_ref().map(|(scene, _)| scene));
        if let Some((last, shown)) = &self.last {
            // The first half of a simultaneous step changes nothing that may be seen.
            if last.picture == scene.picture && G::result(state).is_none() {
                return;
            }
            while shown.elapsed() < self.delay && !cancel::requested() {
                thread::sleep(self.delay.saturating_sub(shown.elapsed()).min(WATCH_INTERVAL));
            }
        }
        say!("{}\n", terminal::text(&scene, self.colour));
        self.last = Some((scene, Instant::now()));
    }
}
