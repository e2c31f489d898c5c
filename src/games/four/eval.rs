//! The two evaluations: counting windows, and weighing threats by the parity of their rows.

use super::board::Board;
use super::cells::{self, ALL, COLUMNS, Cells, DIRECTIONS, EVEN_ROWS, ODD_ROWS};
use super::tactics::Tactics;
use crate::engine::Player;
use crate::engine::search::{Eval, Position, Score, WIN};
use crate::{Param, Params};

/// Weights are kept to this many parts of 1.
const RESOLUTION: f64 = 100.0;
const MAX_WEIGHT: f64 = 1000.0;
/// A win that the threats prove: above any sum of weights, and below a win that search has seen.
const PROVEN: Score = WIN / 4;
/// The advantage, in weights, that wins about 73% of games.
const SCALE: f64 = 30.0;

#[derive(Clone)]
pub struct Evaluation {
    /// For windows with one, two and three stones.
    windows: [Score; 3],
    centre: Score,
    threats: Option<ThreatWeights>,
}

#[derive(Clone, Copy)]
struct ThreatWeights {
    threat: Score,
    parity: Score,
}

impl Evaluation {
    pub fn params() -> Vec<Param> {
        let weight = |name, help, default: f64| Param::float(name, -MAX_WEIGHT..=MAX_WEIGHT, help).or(default);
        vec![
            Param::choice("eval", &["windows", "threats"], "Count windows, or weigh threats as well").or("threats"),
            weight("one", "A window of four cells with one own stone and none of the opponent's", 1.0),
            weight("two", "Such a window with two stones", 4.0),
            weight("three", "Such a window with three stones", 10.0),
            weight("centre", "A stone in the centre column", 2.0),
            weight("threat", "threats: an empty cell that would complete a four", 10.0)
                .needs("eval = \"threats\"", |bot| bot.text("eval") == "threats"),
            weight("parity", "threats: a column with one on a row that favours its owner", 40.0)
                .needs("eval = \"threats\"", |bot| bot.text("eval") == "threats"),
        ]
    }

    pub fn new(params: &Params) -> Self {
        let weight = |key| (params.float(key) * RESOLUTION).round() as Score;
        let threats = ThreatWeights { threat: weight("threat"), parity: weight("parity") };
        Self {
            windows: ["one", "two", "three"].map(weight),
            centre: weight("centre"),
            threats: (params.text("eval") == "threats").then_some(threats),
        }
    }

    #[inline]
    fn window_score(&self, own: Cells, other: Cells) -> Score {
        let counted = window_counts(own, other).into_iter().zip(self.windows).map(|(count, weight)| count * weight);
        counted.sum::<Score>() + self.centre * count(own & cells::column(COLUMNS / 2))
    }
}

impl Eval<Board> for Evaluation {
    #[inline]
    fn score(&mut self, board: &Board, player: Player) -> Score {
        let mover = board.to_move();
        let (own, other) = (board.stones(mover), board.stones(mover.other()));
        let threats = self.threats.map_or(0, |weights| weights.score(&Tactics::of(board), mover));
        let score = self.window_score(own, other) - self.window_score(other, own) + threats;
        if player == mover { score } else { -score }
    }

    fn scale(&self) -> f32 {
        (SCALE * RESOLUTION) as f32
    }
}

impl ThreatWeights {
    /// For `mover`.
    #[inline]
    fn score(self, tactics: &Tactics, mover: Player) -> Score {
        if tactics.winning_moves() != 0 {
            return PROVEN;
        }
        if tactics.sound_moves() == 0 || tactics.follow_up_ceiling().is_some_and(|ceiling| ceiling < 0) {
            return -PROVEN;
        }
        // When the board fills up, zugzwang gives player 1 the odd rows and player 2 the even ones.
        let rows = [ODD_ROWS, EVEN_ROWS];
        let lasting = |threats: Cells, opponent: Cells| threats & !tactics.playable() & !(opponent << 1);
        let own = lasting(tactics.own_threats, tactics.other_threats);
        let other = lasting(tactics.other_threats, tactics.own_threats);
        let (own_good, other_good) = (own & rows[mover], other & rows[mover.other()]);
        let lowest = !cells::above(own_good | other_good);
        self.threat * (count(own) - count(other))
            + self.parity * (count(own_good & lowest) - count(other_good & lowest))
    }
}

/// How many windows free of `other` hold one, two and three of `own`, which has no four.
#[inline]
fn window_counts(own: Cells, other: Cells) -> [Score; 3] {
    DIRECTIONS.into_iter().fold([0; 3], |[ones, twos, threes], step| {
        let open = cells::fours(ALL & !other, step);
        // Adds up the four cells of every window at once, in binary.
        let [a, b, c, d] = [0, 1, 2, 3].map(|cell| own >> (cell * step));
        let low = (a ^ b ^ c ^ d) & open;
        let high = ((a & b) | (c & d) | ((a ^ b) & (c ^ d))) & open;
        [ones + count(low & !high), twos + count(high & !low), threes + count(low & high)]
    })
}

#[inline]
fn count(cells: Cells) -> Score {
    cells.count_ones() as Score
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;
    use crate::games::four::cells::ROWS;
    use crate::games::four::opening::random_position;

    fn windows() -> Vec<Cells> {
        let cell =
            |x: i8, y: i8| (x < COLUMNS as i8 && (0..ROWS as i8).contains(&y)).then(|| cells::cell(x as u8, y as u8));
        let corners = (0..COLUMNS as i8).flat_map(|x| (0..ROWS as i8).map(move |y| (x, y)));
        let rays = corners.flat_map(|corner| [(0, 1), (1, 0), (1, 1), (1, -1)].map(|step| (corner, step)));
        rays.filter_map(|((x, y), (dx, dy))| (0..4).map(|i| cell(x + i * dx, y + i * dy)).sum()).collect()
    }

    #[test]
    fn window_counts_equal_a_look_at_each_of_the_69_windows() {
        let (windows, mut rng) = (windows(), Rng::seeded(1));
        assert_eq!(windows.len(), 69);
        for plies in (0..30).cycle().take(300) {
            let board = random_position(plies, &mut rng);
            let [own, other] = Player::BOTH.map(|player| board.stones(player));
            let holding =
                |stones| windows.iter().filter(|&window| window & other == 0 && count(window & own) == stones).count();
            assert_eq!(window_counts(own, other), [1, 2, 3].map(|stones| holding(stones) as Score));
        }
    }

    #[test]
    fn a_threat_on_the_second_row_counts_for_player_2_and_not_for_player_1() {
        let parity_alone = ThreatWeights { threat: 0, parity: 1 };
        let for_mover = |moves| {
            let board = Board::parse(moves).unwrap();
            parity_alone.score(&Tactics::of(&board), board.to_move())
        };
        // . . . . . . .      . . . . . . .
        // 2 2 2 * . . .      1 1 1 * . . .
        // 1 1 2 . . 1 1      2 2 1 . . . 2
        assert!(for_mover("11226373") < 0);
        assert_eq!(for_mover("3112273"), 0);
    }
}
