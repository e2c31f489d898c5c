//! The course's TA-Bot2, as its compiled bot behaves: fail-soft alpha-beta on a [race of two queues](super::queue_race).
//!
//! Its root takes a bound for a value, and so sometimes plays a worse move. That is part of its strength as students meet it.

use super::baseline::CRASH_MOVE;
use super::queue_race::QueueRace;
use crate::Rng;
use crate::engine::{Bot, Fault, GameResult, Player, Turn};
use crate::games::lightcycle::eval::permanently_separated;
use crate::games::lightcycle::{AnyGridState, Direction, GridGame, GridState, Moves, Simd, Size, sized};

const WON: i32 = i32::MAX - 1;

#[derive(Clone)]
pub struct Ta2 {
    /// Of the moves below the root. In the course it is that of a Python set, which differs from process to process.
    order: [Direction; 4],
    race: QueueRace,
}

struct Search<'a, 'b, S: Size> {
    bot: &'a mut Ta2,
    grid: GridState<S>,
    turn: &'a mut Turn<'b>,
    me: Player,
    /// Whether the two queues cannot meet, so that each claims all that it can reach.
    is_separated: bool,
}

impl Default for Ta2 {
    fn default() -> Self {
        Self { order: Direction::ALL, race: QueueRace::default() }
    }
}

impl<G: GridGame> Bot<G> for Ta2 {
    fn begin(&mut self, _state: &AnyGridState, _seat: Player, rng: &mut Rng) {
        self.order = Direction::ALL;
        rng.shuffle(&mut self.order);
    }

    fn choose(&mut self, state: &AnyGridState, turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        Ok(sized!(state, grid => self.best_move::<_, G>(grid, turn)).unwrap_or(CRASH_MOVE))
    }
}

impl Ta2 {
    fn best_move<S: Size, G: GridGame>(&mut self, grid: &GridState<S>, turn: &mut Turn<'_>) -> Option<Direction> {
        let mut moves = safe_moves::<S, G>(grid);
        if moves.len() < 2 {
            return moves.first().copied();
        }
        turn.rng.shuffle(&mut moves);
        let (me, is_separated) = (grid.status.to_move, permanently_separated(Simd::best(), grid));
        let mut search = Search { bot: self, grid: grid.clone(), turn, me, is_separated };
        let (mut best, mut alpha) = (None, -WON);
        for &direction in moves.iter() {
            let value = search.try_move::<G>(direction, 3 + u8::from(G::SIMULTANEOUS), alpha, i32::MAX);
            if value >= alpha {
                (best, alpha) = (Some(direction), value);
            }
        }
        best
    }
}

/// It ignores armor.
fn safe_moves<S: Size, G: GridGame>(grid: &GridState<S>) -> Moves {
    if G::SIMULTANEOUS { G::moves(grid) } else { grid.exits(grid.head()).moves() }
}

impl<S: Size> Search<'_, '_, S> {
    /// The bot's value of `direction`, which is the first of so many `plies`.
    fn try_move<G: GridGame>(&mut self, direction: Direction, plies: u8, alpha: i32, beta: i32) -> i32 {
        self.turn.meter.charge(1);
        let undo = G::make_sampled(&mut self.grid, direction, self.turn.rng);
        let value = match self.grid.status.result {
            Some(GameResult::Win(winner)) if winner == self.me => WON,
            Some(GameResult::Win(_)) => -WON,
            Some(GameResult::Draw) => 0,
            None if plies == 1 => self.leaf(),
            None => self.node::<G>(plies - 1, alpha, beta),
        };
        G::unmake(&mut self.grid, undo);
        value
    }

    fn node<G: GridGame>(&mut self, plies: u8, mut alpha: i32, mut beta: i32) -> i32 {
        let (is_mine, moves) = (self.grid.status.to_move == self.me, safe_moves::<S, G>(&self.grid));
        let mut best = if is_mine { -WON } else { WON };
        for direction in self.bot.order.into_iter().filter(|direction| moves.contains(direction)) {
            let value = self.try_move::<G>(direction, plies, alpha, beta);
            if is_mine {
                (best, alpha) = (best.max(value), alpha.max(value));
            } else {
                (best, beta) = (best.min(value), beta.min(value));
            }
            if alpha >= beta {
                break;
            }
        }
        best
    }

    fn leaf(&mut self) -> i32 {
        let heads = [self.me, self.me.other()].map(|player| self.grid.status.heads[player]);
        if self.is_separated {
            return Simd::best().voronoi(&self.grid.free, heads);
        }
        self.bot.race.lead(&self.grid, heads, self.turn.rng.next_u64())
    }
}
