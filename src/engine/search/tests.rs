//! The searches on made-up games full of transpositions, double moves, draws and tied scores.

use arrayvec::ArrayVec;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::*;
use crate::Rng;
use crate::engine::{Budget, GameResult, Player};

/// A position is how often each of four moves was made; everything about it is a hash of that.
#[derive(Clone)]
struct RandomTree {
    seed: u64,
    counts: [u8; 4],
    length: u8,
}

impl RandomTree {
    fn new(seed: u64, length: u8) -> Self {
        Self { seed, counts: [0; 4], length }
    }

    fn digit(&self, place: u32, base: u64) -> u64 {
        (self.hash() >> (8 * place)) % base
    }

    fn after(&self, mv: u8) -> Self {
        let mut next = self.clone();
        next.make(mv);
        next
    }

    /// The result of perfect play.
    fn solved(&self, player: Player) -> f64 {
        if let Some(result) = self.result() {
            return result.score(player);
        }
        let mover = self.to_move();
        let best = self.moves().iter().map(|&mv| self.after(mv).solved(mover)).fold(0.0, f64::max);
        if mover == player { best } else { 1.0 - best }
    }
}

impl Position for RandomTree {
    type Move = u8;
    type Moves = ArrayVec<u8, 4>;
    type Undo = u8;

    fn to_move(&self) -> Player {
        Player::BOTH[self.digit(0, 2) as usize]
    }

    fn result(&self) -> Option<GameResult> {
        let plies: u8 = self.counts.iter().sum();
        let over = plies >= self.length || (plies > 0 && self.digit(1, 16) == 0);
        over.then(|| {
            [GameResult::Win(Player::One), GameResult::Win(Player::Two), GameResult::Draw][self.digit(2, 3) as usize]
        })
    }

    fn moves(&self) -> Self::Moves {
        (0..4).filter(|&mv| self.counts == [0; 4] || self.digit(3 + u32::from(mv), 3) > 0).collect()
    }

    fn make(&mut self, mv: u8) -> u8 {
        self.counts[usize::from(mv)] += 1;
        mv
    }

    fn unmake(&mut self, mv: u8) {
        self.counts[usize::from(mv)] -= 1;
    }

    fn hash(&self) -> u64 {
        xxh3_64_with_seed(&self.counts, self.seed)
    }

    fn move_key(&self, mv: u8) -> usize {
        mv.into()
    }
}

struct Noise;

impl Eval<RandomTree> for Noise {
    fn score(&mut self, position: &RandomTree, _player: Player) -> Score {
        position.digit(7, 9) as Score - 4
    }

    fn scale(&self) -> f32 {
        4.0
    }
}

fn searcher(kind: &str, params: Params) -> Searcher {
    let kinds = kinds(Vec::new());
    Searcher::new(kind, &params.checked(&Kind::find(&kinds, "bot", kind).unwrap().params).unwrap()).unwrap()
}

fn deepen(searcher: &mut Searcher, position: &RandomTree) -> ((u8, Option<Score>), u64) {
    let Searcher::Deepening(search) = searcher else { panic!("not a depth search") };
    let mut rng = Rng::seeded(position.seed);
    let mut turn = Turn::new(Budget::UNLIMITED, &mut rng);
    (search.choose(position, &mut Noise, &mut turn).unwrap(), turn.meter.nodes())
}

#[test]
fn alphabeta_with_any_tables_gives_the_move_and_score_of_minimax_from_fewer_nodes() {
    for tables in 0..8 {
        let depth = Params::default().with("depth", 7);
        let flags =
            depth.clone().with("table", tables & 1 > 0).with("ordering", tables & 2 > 0).with("pvs", tables & 4 > 0);
        let (mut plain, mut pruned) = (searcher("minimax", depth), searcher("alphabeta", flags.with("table_bits", 6)));
        let (mut all, mut fewer) = (0, 0);
        for seed in 0..150 {
            pruned.forget();
            let position = RandomTree::new(seed + 1000 * tables, 30);
            let (expected, found) = (deepen(&mut plain, &position), deepen(&mut pruned, &position));
            assert_eq!(found.0, expected.0, "seed {seed}, tables {tables}");
            (all, fewer) = (all + expected.1, fewer + found.1);
        }
        assert!(fewer * 2 < all, "{fewer} of {all}");
    }
}

#[test]
fn expectimax_averages_over_the_opponents_moves() {
    let position = (0..).map(|seed| RandomTree::new(seed, 30)).find(|root| {
        let ordinary = |next: RandomTree| next.result().is_none() && !next.moves().is_empty();
        let quiet = |next: RandomTree| next.moves().iter().all(|&reply| next.after(reply).result().is_none());
        (0..4).all(|mv| ordinary(root.after(mv)) && quiet(root.after(mv)) && root.after(mv).to_move() != root.to_move())
    });
    let position = position.unwrap();
    let mean = |next: RandomTree| {
        let scores = next.moves().into_iter().map(|reply| Noise.score(&next.after(reply), Player::One));
        scores.sum::<Score>() / next.moves().len() as Score
    };
    let ((_, score), _) = deepen(&mut searcher("expectimax", Params::default().with("depth", 2)), &position);
    assert_eq!(score, (0..4).map(|mv| mean(position.after(mv))).max());
}

fn choose(search: &mut Searcher, position: &RandomTree) -> (u8, u64) {
    let mut rng = Rng::seeded(position.seed);
    let mut turn = Turn::new(Budget::Nodes(1_000_000), &mut rng);
    (search.choose(position, &mut Noise, &mut turn).unwrap(), turn.meter.nodes())
}

#[test]
fn mcts_and_best_first_keep_the_result_of_small_games_whatever_the_evaluation_says() {
    let mcts = [("ucb1", "random"), ("ucb1_tuned", "wall"), ("epsilon_greedy", "epsilon_greedy")]
        .map(|(policy, rollout)| ("mcts", Params::default().with("policy", policy).with("rollout", rollout), 4));
    let best_first =
        [0.0, 0.4, 1.0].map(|weight| ("best_first", Params::default().with("minimax", weight).with("c", 1), 5));
    for (kind, params, plies) in mcts.into_iter().chain(best_first) {
        let mut search = searcher(kind, params.clone());
        for seed in 0..200 {
            search.forget();
            let position = RandomTree::new(seed, plies);
            let (me, (mv, _)) = (position.to_move(), choose(&mut search, &position));
            assert_eq!(position.after(mv).solved(me), position.solved(me), "{params:?}, seed {seed}");
        }
    }
}

#[test]
fn best_first_plays_on_a_proven_win_with_little_search_if_it_keeps_its_tree() {
    let later_nodes = |reuse: bool, seed| {
        let (mut search, mut position) =
            (searcher("best_first", Params::default().with("reuse", reuse).with("c", 10.0)), RandomTree::new(seed, 6));
        let (me, mut nodes) = (position.to_move(), Vec::new());
        while position.result().is_none() && !position.moves().is_empty() {
            let own = (position.to_move() == me).then(|| choose(&mut search, &position));
            nodes.extend(own.map(|(_, nodes)| nodes));
            position.make(own.map_or(position.moves()[0], |(mv, _)| mv));
        }
        assert_eq!(position.solved(me), 1.0, "seed {seed}");
        nodes[1..].iter().sum::<u64>()
    };
    let won = || (0..100).filter(|&seed| RandomTree::new(seed, 6).solved(RandomTree::new(seed, 6).to_move()) == 1.0);
    // A kept tree may hold a position twice, once without its proof.
    let [kept, dropped] = [true, false].map(|reuse| won().map(|seed| later_nodes(reuse, seed)).sum::<u64>());
    assert!(4 * kept < dropped, "{kept} against {dropped}");
}

#[test]
fn best_first_stops_when_its_tree_is_full() {
    let mut search = searcher("best_first", Params::default().with("tree_size", 1000));
    let nodes = (0..20).map(|seed| {
        search.forget();
        choose(&mut search, &RandomTree::new(seed, 200)).1
    });
    assert!((1000..100_000).contains(&nodes.max().unwrap()));
}
