//! The trial of a two-player game: two games from one start, with the bots swapped.

use super::{BlockJob, Rules, Side};
use crate::engine::{Budget, Game, Generator, Player, ProblemInfo, Starts};
use crate::outside::{self, Bridge, Files};
use crate::run::answers::Answers;
use crate::run::journal::Block;
use crate::run::record::Counters;
use crate::run::referee::{self, Contestant, GameEnd, GameLog, GameSetup, Seating, Streams};
use crate::run::{Entrant, GameRecord, Plan, Trial, hash_groups};
use crate::spec::BotSpec;
use crate::{Digest, Kind, Params, Result, Rng, Source};

/// How many bot instances a worker keeps between blocks. Each may hold a process or a large table.
const CACHED_BOTS: usize = 8;

/// An instance with its [`Side::id`].
type Cached<G> = ((usize, usize), Contestant<'static, G>);

impl<G: Game> Rules for G {
    const SAMPLES: u32 = 16;

    type Map = G::Map;
    type Bot = Entrant<G>;
    /// The one used longest ago comes first.
    type Cache = Vec<Cached<G>>;

    fn verify(&self) -> Result<Option<Digest>> {
        Game::verify(self)
    }

    fn read(&self, source: &Source) -> Result<G::Map> {
        self.read_map(source)
    }

    fn write(&self, map: &G::Map) -> String {
        self.write_map(map)
    }

    fn family(&self, family: &str, options: &Params) -> Result<Box<dyn Generator<G::Map>>> {
        self.generator(family, options)
    }

    fn add_start(map: &mut G::Map, starts: &str) -> Result<()> {
        G::add_to_book(map, starts)
    }

    fn warning(&self, map: &G::Map, starts: Starts) -> Option<String> {
        self.map_warning(map, starts)
    }

    fn configure(&self, bot: &BotSpec, problem: &ProblemInfo, bridge: &Bridge) -> Result<(Self::Bot, Files)> {
        Entrant::configure(self, bot, problem, bridge)
    }

    fn accepts(bot: &Self::Bot, map: &G::Map) -> Result<()> {
        bot.accepts(map)
    }

    /// In a pair, each side makes as many moves as one game has plies. Quick games show how many, with a shallow
    /// search in the place of an outside bot.
    fn answers_per_trial(
        &self,
        bots: [&Entrant<G>; 2],
        map: &G::Map,
        plan: &Plan,
        problem: &ProblemInfo,
    ) -> Result<f64> {
        const GAMES: u64 = 4;
        const QUICK: Budget = Budget::Nodes(30);
        let kind = Kind::find(&problem.catalog.bots, "bot", "alphabeta")?;
        let search = self.bot(kind.name, &Params::default().checked(&kind.params)?, &problem.registry)?;
        let stand_in = Entrant::built_in(search.factory, QUICK);
        let side = |bot: &Entrant<G>| bot.with_budget(QUICK).as_ref().unwrap_or(&stand_in).contestant();
        let (setup, mut sides) =
            (GameSetup { game: self, map, starts: plan.starts(0), opening_plies: 0 }, [side(bots[0])?, side(bots[1])?]);
        let plies = (0..GAMES).map(|game| {
            let (streams, log) = (
                &mut Streams::named(|name| Digest::of(name), ["first", "second"], game, game),
                &mut GameLog::default(),
            );
            Ok(referee::play_game(&setup, &mut sides, Seating::at(Player::One), streams, log, |_, _| None)?.plies)
        });
        Ok(f64::from(plies.sum::<Result<u32>>()?) / GAMES as f64)
    }

    fn play_block(&self, job: &BlockJob<'_, Self>, cache: &mut Self::Cache, block: &mut Block) -> Result<()> {
        let mut instance = |side: &Side<'_, G>| match cache.iter().position(|(id, _)| *id == side.id) {
            Some(index) => Ok(cache.remove(index).1),
            None => side.bot.contestant(),
        };
        let mut sides = [instance(&job.sides[0])?, instance(&job.sides[1])?];
        let mut logs = [GameLog::default(), GameLog::default()];
        let seatings = Seating::pair(job.plan.keeps_seats);
        let starts = job.plan.starts(job.series.entry);
        // A book is played through in order, so that no start repeats before it must. The seed says from where.
        let first_turn = u32::from(u16::from_le_bytes([job.keys.start.0[0], job.keys.start.0[1]]));
        job.each_trial(self, |number, map, generated, start| {
            let starts = if starts.is_book() { Starts::Book(first_turn + number) } else { starts };
            let setup = GameSetup { game: self, map, starts, opening_plies: job.plan.opening_plies };
            let stream = |key| Rng::new(key, number.into());
            let chance = stream(job.keys.chance);
            let mut play = |game: usize, log: &mut GameLog| {
                let seating = seatings[game];
                // A bot's streams go by game, which is its seat unless the seats are kept.
                let key =
                    |player| if player == seating.seat { job.keys.bots[0][game] } else { job.keys.bots[1][1 - game] };
                let streams = &mut Streams {
                    start: start.clone(),
                    chance: chance.clone(),
                    bots: [stream(key(Player::One)), stream(key(Player::Two))],
                };
                referee::play_game(&setup, &mut sides, seating, streams, log, |_, _| None)
            };
            let mut play_both = |[first, second]: &mut [GameLog; 2]| Ok([play(0, first)?, play(1, second)?]);
            let check =
                block.order_checks.as_ref().and_then(|_| hash_groups::check_group(job.plan, job.series, number));
            let mut checked = <[GameLog; 2]>::default();
            check.map(|group| outside::supervise(group, || play_both(&mut checked))).transpose()?;
            let ends = job.supervised(number, block, || play_both(&mut logs))?;
            if let Some(checks) = check.and(block.order_checks.as_mut()) {
                checks.push((number, logs.iter().zip(&checked).all(|(own, other)| own.moves == other.moves)));
            }
            let counters = ends.each_ref().map(|end| Counters::encode(&end.counters));
            let [first, second] = [0, 1].map(|game| {
                let (GameEnd { result, plies, ending, counts, .. }, seat) = (&ends[game], seatings[game].seat);
                GameRecord {
                    seat,
                    score: result.score(seat),
                    plies: *plies,
                    ending: *ending,
                    moves: &logs[game].moves,
                    bot: counts[seat],
                    opponent: counts[seat.other()],
                    counters: Counters(&counters[game]),
                    answers: Answers(&logs[game].answers),
                }
            });
            let start = &logs[0].start;
            block.push(&Trial {
                number,
                map: generated,
                starts: &start.starts,
                dealt: &start.dealt,
                first,
                second: Some(second),
            });
            Ok(())
        })?;
        cache.extend(job.sides.iter().map(|side| side.id).zip(sides));
        cache.drain(..cache.len().saturating_sub(CACHED_BOTS));
        Ok(())
    }
}
