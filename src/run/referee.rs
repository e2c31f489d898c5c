//! Plays one game between two bots, under the game's rule for faults. Every game goes through [`play_on`]: that of a
//! run, a training, a map set, a server or an environment.

use super::{Answer, SideCounts};
use crate::engine::{Bot, Budget, Fault, Game, GameResult, Player, StartText, Starts, Turn};
use crate::{Digest, Result, Rng, cancel};

/// Where and how a game begins.
pub struct GameSetup<'a, G: Game> {
    pub game: &'a G,
    pub map: &'a G::Map,
    pub starts: Starts,
    /// Random safe moves before the bots take over.
    pub opening_plies: usize,
}

/// The seat of the first of two bots, and who moves first.
#[derive(Clone, Copy)]
pub struct Seating {
    pub seat: Player,
    pub first: Player,
}

impl Seating {
    /// The usual one, in which player 1 moves first.
    pub const fn at(seat: Player) -> Self {
        Self { seat, first: Player::One }
    }

    /// For the two games of a pair.
    pub fn pair(keeps_seats: bool) -> [Self; 2] {
        Player::BOTH
            .map(|player| if keeps_seats { Self { seat: Player::One, first: player } } else { Self::at(player) })
    }
}

/// An instance of a bot with the terms that it plays on.
pub struct Contestant<'a, G: Game> {
    pub bot: Box<dyn Bot<G> + 'a>,
    pub budget: Budget,
    /// The referee times only built-in bots; others answer for their own deadline.
    pub outside: bool,
}

/// The random streams of one game. The two games of a pair share the first two.
#[derive(Clone)]
pub struct Streams {
    /// For the start and the opening.
    pub start: Rng,
    pub chance: Rng,
    /// By seat.
    pub bots: [Rng; 2],
}

/// What it takes to replay a game. It is filled anew by each one, which saves allocating.
#[derive(Default)]
pub struct GameLog {
    pub start: StartText,
    pub moves: String,
    /// The plies before the bots took over.
    opening: u32,
    /// Each [`Answer`] that is kept, encoded.
    pub(super) answers: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct GameEnd {
    pub result: GameResult,
    /// The fault in the last move of a player who did not win.
    pub ending: Option<Fault>,
    /// With those of the opening.
    pub plies: u32,
    /// By seat.
    pub counts: [SideCounts; 2],
    pub counters: Vec<f64>,
}

impl<'a, G: Game> Contestant<'a, G> {
    pub fn built_in(bot: Box<dyn Bot<G> + 'a>, budget: Budget) -> Self {
        Self { bot, budget, outside: false }
    }
}

impl Streams {
    /// Those of game number `game` in pair number `pair`. `key` makes the key of each from its name.
    pub fn named(key: impl Fn(&str) -> Digest, seats: [&str; 2], pair: u64, game: u64) -> Self {
        let [start, chance] = ["start", "chance"].map(|name| Rng::new(key(name), pair));
        Self { start, chance, bots: seats.map(|name| Rng::new(key(name), game)) }
    }
}

/// Draws a start, seats the two `sides`, and plays to the end.
///
/// `observe` sees the position after the opening and after each ply, with the number of plies that
/// the bots have made. It may end the game with a result. A cancelled game is an error.
#[inline(always)]
pub fn play_game<G: Game>(
    setup: &GameSetup<'_, G>,
    sides: &mut [Contestant<'_, G>; 2],
    seating: Seating,
    streams: &mut Streams,
    log: &mut GameLog,
    observe: impl FnMut(&G::State, u32) -> Option<GameResult>,
) -> Result<GameEnd> {
    let mut state = open(setup, seating.first, streams, log)?;
    play_from(&mut state, sides, seating.seat, streams, log, observe)
}

/// Draws a start, and plays the opening.
#[inline(always)]
pub fn open<G: Game>(
    setup: &GameSetup<'_, G>,
    first: Player,
    streams: &mut Streams,
    log: &mut GameLog,
) -> Result<G::State> {
    [&mut log.start.starts, &mut log.start.dealt, &mut log.moves].into_iter().for_each(String::clear);
    log.answers.clear();
    let mut state = setup.game.start(setup.map, setup.starts, &mut streams.start, &mut log.start);
    if first != Player::One {
        state = setup.game.restart(setup.map, &log.start, first)?;
    }
    play_opening::<G>(&mut state, setup.opening_plies, streams, log, |_| {});
    Ok(state)
}

/// Plays up to so many random safe moves. `observe` sees the position after each.
#[inline(always)]
pub fn play_opening<G: Game>(
    state: &mut G::State,
    plies: usize,
    streams: &mut Streams,
    log: &mut GameLog,
    mut observe: impl FnMut(&G::State),
) {
    log.opening = 0;
    while (log.opening as usize) < plies && G::result(state).is_none() {
        let Some(&mv) = streams.start.pick(&G::opening_moves(state)) else { break };
        G::play(state, mv, &mut streams.chance, &mut log.moves);
        observe(state);
        log.opening += 1;
    }
}

/// As [`play_game`], from a position that is given. The first of `sides` has `seat`.
#[inline(always)]
pub fn play_from<G: Game>(
    state: &mut G::State,
    sides: &mut [Contestant<'_, G>; 2],
    seat: Player,
    streams: &mut Streams,
    log: &mut GameLog,
    observe: impl FnMut(&G::State, u32) -> Option<GameResult>,
) -> Result<GameEnd> {
    let [bot, opponent] = sides;
    let mut seats = if seat == Player::One { [bot, opponent] } else { [opponent, bot] };
    for player in Player::BOTH {
        seats[player].bot.begin(&G::view(state), player, &mut streams.bots[player]);
    }
    Ok(play_on(state, seats.map(Some), streams, log, observe)?.expect("both seats are taken"))
}

/// Plays with bots that have begun, to the end or to the turn of an empty seat, whose move is the caller's to make.
#[inline(always)]
pub fn play_on<G: Game>(
    state: &mut G::State,
    mut seats: [Option<&mut Contestant<'_, G>>; 2],
    streams: &mut Streams,
    log: &mut GameLog,
    mut observe: impl FnMut(&G::State, u32) -> Option<GameResult>,
) -> Result<Option<GameEnd>> {
    let (mut plies, mut counts, mut last_faults) = (0, [SideCounts::default(); 2], [None; 2]);
    let result = loop {
        G::check(state)?;
        let adjudicated = observe(state, plies);
        if let Some(result) = G::result(state).or(adjudicated) {
            break result;
        }
        let player = G::to_move(state);
        let Some(mover) = &mut seats[player] else { return Ok(None) };
        let answer = ask(mover, state, plies, &mut streams.bots[player], &mut counts[player], log);
        cancel::check().and_then(|()| G::check(state))?;
        last_faults[player] = answer.err();
        let Some(mv) = answer.ok().or_else(G::fault_move) else {
            let other = player.other();
            // In a simultaneous step the opponent must answer too. It cannot see which move stands in.
            if G::awaits_both(state)
                && let Some(opponent) = &mut seats[other]
            {
                let mut step = state.clone();
                G::play(&mut step, G::legal_moves(state)[0], &mut streams.chance, &mut String::new());
                last_faults[other] =
                    ask(opponent, &step, plies, &mut streams.bots[other], &mut counts[other], log).err();
                cancel::check()?;
            }
            break if last_faults[other].is_some() { GameResult::Draw } else { GameResult::Win(other) };
        };
        G::play(state, mv, &mut streams.chance, &mut log.moves);
        plies += 1;
    };
    seats.into_iter().flatten().for_each(|contestant| contestant.bot.end(result));
    let ending = match result {
        GameResult::Win(winner) => last_faults[winner.other()],
        GameResult::Draw => last_faults[0].or(last_faults[1]),
    };
    Ok(Some(GameEnd { result, ending, plies: log.opening + plies, counts, counters: G::counters(state) }))
}

#[inline(always)]
fn ask<G: Game>(
    side: &mut Contestant<'_, G>,
    state: &G::State,
    plies: u32,
    rng: &mut Rng,
    counts: &mut SideCounts,
    log: &mut GameLog,
) -> Result<G::Move, Fault> {
    let (view, seat) = (G::view(state), G::to_move(state));
    // This separate case lets the compiler leave the clock out of turns at node budgets.
    if let Budget::Nodes(nodes) = side.budget {
        let mut turn = Turn::new(Budget::Nodes(nodes), rng);
        let answer = side.bot.choose(&view, &mut turn);
        Answer::keep(&turn, log.opening + plies, seat, answer.err(), &mut log.answers);
        return counts.count_answer(answer, turn.meter.nodes(), false);
    }
    let mut turn = Turn::new(side.budget, rng);
    let answer = side.bot.choose(&view, &mut turn);
    let answer = counts.count_answer(answer, turn.meter.nodes(), !side.outside && turn.meter.late());
    Answer::keep(&turn, log.opening + plies, seat, answer.err(), &mut log.answers);
    answer
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::Params;
    use crate::engine::{BuiltInGame, Registry, TIME_MARGIN};
    use crate::games::four::Four;
    use crate::games::lightcycle::{lightbike::Lightbike, tron::Tron};

    /// Answers with the moves of a script, where `!` is a crash and `~` the first legal move, too late.
    struct Scripted(std::str::Chars<'static>);

    impl<G: Game> Bot<G> for Scripted {
        fn choose(&mut self, state: &G::State, turn: &mut Turn<'_>) -> Result<G::Move, Fault> {
            turn.meter.charge(10);
            let mut moves = G::legal_moves(state).into_iter();
            match self.0.next().unwrap() {
                '!' => Err(Fault::Crash),
                '~' => {
                    let start = crate::os::cpu::thread_time();
                    while crate::os::cpu::thread_time() - start < 2 * TIME_MARGIN {}
                    Ok(moves.next().unwrap())
                }
                name => moves.find(|mv| G::move_name(*mv) == name.to_string()).ok_or(Fault::Illegal),
            }
        }
    }

    fn game<G: BuiltInGame>(map: &str, scripts: [&'static str; 2]) -> (GameEnd, String) {
        let game = G::new(&Params::default().checked(&G::catalog(&Registry::EMPTY).rules).unwrap()).unwrap();
        let map = game.read_map(&G::named_map(map).unwrap()).unwrap();
        let budget = Budget::Time(Duration::from_millis(1));
        let mut sides = scripts.map(|script| Contestant::built_in(Box::new(Scripted(script.chars())), budget));
        let setup = GameSetup { game: &game, map: &map, starts: Starts::Map, opening_plies: 0 };
        let (streams, mut log) = (&mut Streams::named(|name| Digest::of(name), ["a", "b"], 0, 0), GameLog::default());
        (play_game(&setup, &mut sides, Seating::at(Player::One), streams, &mut log, |_, _| None).unwrap(), log.moves)
    }

    #[test]
    fn in_tron_a_fault_is_played_as_up_and_ends_the_game_only_if_that_crashes() {
        let (finished, log) = game::<Tron>("small_room", ["DRL", "!?"]);
        assert_eq!((log.as_str(), finished.result, finished.ending), ("DURUL", GameResult::Win(Player::Two), None));
        assert_eq!(finished.counts[1], SideCounts { nodes: 20, moves: 2, timeouts: 0, crashes: 1, illegal: 1 });

        let (finished, log) = game::<Tron>("small_room", ["!", ""]);
        assert_eq!((log.as_str(), finished.plies, finished.ending), ("U", 1, Some(Fault::Crash)));
    }

    #[test]
    fn in_lightbike_a_fault_loses_unless_both_make_one_in_the_same_step() {
        let map = &Lightbike::catalog(&Registry::EMPTY).maps[0];
        let results =
            [["R!", "L!"], ["R!", "LL"], ["RR", "L?"]].map(|scripts| game::<Lightbike>(map, scripts).0.result);
        assert_eq!(results, [GameResult::Draw, GameResult::Win(Player::Two), GameResult::Win(Player::One)]);
    }

    #[test]
    fn in_four_in_a_row_a_late_move_loses_unplayed() {
        let (finished, log) = game::<Four>(&Four::catalog(&Registry::EMPTY).maps[0], ["4", "~"]);
        assert_eq!(
            (log.as_str(), finished.result, finished.ending),
            ("4", GameResult::Win(Player::One), Some(Fault::Timeout))
        );
        assert_eq!(finished.counts.map(|counts| counts.timeouts), [0, 1]);
    }
}
