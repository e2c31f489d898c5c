//! The trial of a two-player game: two games from one start, with the bots swapped.

use super::{Contest, Files, Job, Side};
use crate::base::error::{Error, Result};
use crate::base::params::Params;
use crate::base::random::Rng;
use crate::base::source::Source;
use crate::bridge::Bridge;
use crate::problem::bot::{Bot, BotFactory, ConfiguredBot};
use crate::problem::game::{Game, Generator, Player, StartText, Starts};
use crate::run::journal::Block;
use crate::run::record::Counters;
use crate::run::referee::{self, Seat};
use crate::run::{Plan, Record, Setup, Trial};

/// The bot instances that a worker keeps between blocks. Each may hold a process or a large table.
const KEPT_BOTS: usize = 8;

pub struct Pairing<G>(G);

/// Instances by [`Side::id`], the one used longest ago first.
pub struct Bench<G: Game>(Vec<Benched<G>>);

type Benched<G> = ((usize, usize), Box<dyn Bot<G>>);

impl<G: Game> Default for Bench<G> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<G: Game> Bench<G> {
    fn take(&mut self, side: &Side<'_, Pairing<G>>) -> Result<Box<dyn Bot<G>>> {
        match self.0.iter().position(|(id, _)| *id == side.id) {
            Some(index) => Ok(self.0.remove(index).1),
            None => side.entrant.make(),
        }
    }

    fn keep(&mut self, side: &Side<'_, Pairing<G>>, bot: Box<dyn Bot<G>>) {
        self.0.push((side.id, bot));
        self.0.drain(..self.0.len().saturating_sub(KEPT_BOTS));
    }
}

impl<G: Game> Contest for Pairing<G> {
    const SAMPLES: u32 = 16;

    type Map = G::Map;
    type ConfiguredBot = Box<dyn BotFactory<G>>;
    type Kept = Bench<G>;

    fn describe(plan: &mut Plan) {
        plan.revision = G::REVISION;
        plan.counters = G::COUNTERS.iter().map(|&name| name.into()).collect();
    }

    fn new(rules: &Params) -> Result<Self> {
        G::new(rules).map(Self)
    }

    fn read_map(&self, source: &Source) -> Result<G::Map> {
        self.0.read_map(source)
    }

    fn write_map(&self, map: &G::Map) -> String {
        self.0.write_map(map)
    }

    fn generator(&self, family: &str, options: &Params) -> Result<Box<dyn Generator<G::Map>>> {
        self.0.generator(family, options)
    }

    fn map_warning(&self, map: &G::Map, starts: Starts) -> Option<String> {
        self.0.map_warning(map, starts)
    }

    fn entrant(&self, setup: &Setup, bridge: &Bridge) -> Result<(Self::ConfiguredBot, Files)> {
        let Setup { name, kind, params, .. } = setup;
        let ConfiguredBot { factory, files } = if setup.outside {
            bridge.entrant::<G>(name, kind, &params.0)?
        } else {
            self.0.bot(kind, &params.0, &crate::tron::added().clone())?
        };
        Ok((factory, files))
    }

    fn accepts(entrant: &Self::ConfiguredBot, map: &G::Map) -> Result<()> {
        entrant.accepts(map)
    }

    fn play(&self, job: &Job<'_, Self>, bench: &mut Bench<G>, block: &mut Block) -> Result<()> {
        let mut table = Table { job, bots: [bench.take(&job.sides[0])?, bench.take(&job.sides[1])?] };
        let mut text = StartText::default();
        let (mut first, mut second) = (Sheet::default(), Sheet::default());
        job.each_trial(self, |number, map, map_text, rng| {
            text.starts.clear();
            text.dealt.clear();
            first.moves.clear();
            let mut state = self.0.start(map, job.plan.starts(), rng, &mut text);
            let mut chance = Rng::new(job.streams.chance, number.into());
            let plies = referee::open::<G>(&mut state, job.plan.opening_plies, rng, &mut chance, &mut first.moves);
            second.moves.clone_from(&first.moves);
            let opening = Opening { number, state, chance, plies };
            let first = table.game(opening.clone(), Player::One, &mut first)?;
            let second = Some(table.game(opening, Player::Two, &mut second)?);
            block.push(&Trial { number, map: map_text, starts: &text.starts, dealt: &text.dealt, first, second });
            Ok(())
        })?;
        job.sides.iter().zip(table.bots).for_each(|(side, bot)| bench.keep(side, bot));
        Ok(())
    }
}

/// Where both games of a pair begin.
#[derive(Clone)]
struct Opening<S> {
    number: u32,
    state: S,
    chance: Rng,
    plies: u32,
}

/// What a [`Record`] borrows, reused from game to game.
#[derive(Default)]
struct Sheet {
    moves: String,
    counters: Vec<[u8; 8]>,
}

/// The bot and the opponent of a job.
struct Table<'a, G: Game> {
    job: &'a Job<'a, Pairing<G>>,
    bots: [Box<dyn Bot<G>>; 2],
}

impl<G: Game> Table<'_, G> {
    /// Plays on from `opening`, with the bot in `seat`.
    #[inline]
    fn game<'s>(&mut self, mut opening: Opening<G::State>, seat: Player, sheet: &'s mut Sheet) -> Result<Record<'s>> {
        let [bot, opponent] = &mut self.bots;
        let sit = |bot, side: usize, seat: Player| {
            let Setup { budget, outside, .. } = *self.job.sides[side].setup;
            Seat { bot, budget, outside, rng: Rng::new(self.job.streams.bots[side][seat], opening.number.into()) }
        };
        let seats = match seat {
            Player::One => [sit(&mut **bot, 0, Player::One), sit(&mut **opponent, 1, Player::Two)],
            Player::Two => [sit(&mut **opponent, 1, Player::One), sit(&mut **bot, 0, Player::Two)],
        };
        let finished = referee::play::<G>(&mut opening.state, seats, &mut opening.chance, &mut sheet.moves, |_| ());
        let finished = finished.ok_or_else(Error::interrupted)?;
        sheet.counters.clear();
        sheet.counters.extend(G::counters(&opening.state).into_iter().map(f64::to_le_bytes));
        Ok(Record {
            seat,
            score: finished.result.score(seat),
            plies: opening.plies + finished.plies,
            ending: finished.ending,
            moves: &sheet.moves,
            bot: finished.efforts[seat],
            opponent: finished.efforts[seat.other()],
            counters: Counters(&sheet.counters),
        })
    }
}
