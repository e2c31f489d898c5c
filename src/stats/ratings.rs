//! Bradley-Terry ratings by maximum likelihood, with intervals that respect pairs and shared starts.

use std::f64::consts::LN_10;

use super::sample::{square, z_score};
use super::{Estimate, Pairs};

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// Starts are split into this many batches, and the variance between those estimates the error.
const BATCHES: usize = 128;
const MAX_STEPS: usize = 200;
const TOLERANCE: f64 = 1e-11;

type Matrix = Vec<Vec<f64>>;

/// The pairs between two bots, as the first saw them.
#[derive(Clone, Debug)]
pub struct Matchup {
    bots: [usize; 2],
    pairs: Pairs,
    /// Games and points.
    batches: Vec<[f64; 2]>,
}

impl Matchup {
    /// Bots are numbered from 0.
    pub fn new(bot: usize, opponent: usize) -> Self {
        Self { bots: [bot, opponent], pairs: Pairs::default(), batches: Vec::new() }
    }

    /// Adds the bot's mean score in a pair. Matchups that share a start give it the same number.
    #[inline]
    pub fn add(&mut self, start: u64, score: f64) {
        let batch = start as usize % BATCHES;
        if batch >= self.batches.len() {
            self.batches.resize(batch + 1, [0.0; 2]);
        }
        self.pairs.add(score, score);
        self.batches[batch][0] += 2.0;
        self.batches[batch][1] += 2.0 * score;
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// The mean over the rated bots is 0.
    pub elo: Estimate,
    /// Whether a matchup that one side won entirely made the rating infinite. One draw is then added to it.
    pub capped: bool,
}

/// A rating for each of `bots`, except those that no chain of games links to the largest group.
pub fn ratings(bots: usize, matchups: &[Matchup], confidence: f64) -> Vec<Option<Rating>> {
    let played = || matchups.iter().filter(|matchup| matchup.pairs.count() > 0 && matchup.bots[0] != matchup.bots[1]);
    let linked = groups(bots, played().flat_map(|matchup| [matchup.bots, [matchup.bots[1], matchup.bots[0]]]));
    let rated = largest(&linked);
    if rated.len() < 2 {
        return vec![None; bots];
    }
    let place = |bot: usize| rated.binary_search(&bot).ok();
    let mut edges: Vec<Edge<'_>> = played().filter_map(|matchup| Edge::new(matchup, matchup.bots.map(place))).collect();

    let components = groups(rated.len(), edges.iter().flat_map(Edge::scorers));
    for edge in edges.iter_mut().filter(|edge| components[edge.bots[0]] != components[edge.bots[1]]) {
        edge.games += 1.0;
        edge.points += 0.5;
    }
    let core = largest(&components);
    let capped = |bot: usize| core.len() < rated.len() && (2 * core.len() <= rated.len() || !core.contains(&bot));

    let (logits, inverse) = fit(rated.len(), &edges);
    let z = z_score(confidence);
    let rating = |bot: usize| {
        let variance = pair_variance(&inverse[bot], &edges, z).max(batch_variance(&inverse[bot], &edges));
        let elo = Estimate::around(logits[bot], z * variance.sqrt()).map(|logit| logit * ELO_PER_LOGIT);
        Rating { elo, capped: capped(bot) }
    };
    (0..bots).map(|bot| place(bot).map(rating)).collect()
}

/// A matchup as an edge of the graph of rated bots.
struct Edge<'a> {
    matchup: &'a Matchup,
    bots: [usize; 2],
    games: f64,
    points: f64,
}

impl<'a> Edge<'a> {
    fn new(matchup: &'a Matchup, bots: [Option<usize>; 2]) -> Option<Self> {
        let total = |column: usize| matchup.batches.iter().map(|batch| batch[column]).sum();
        Some(Self { matchup, bots: [bots[0]?, bots[1]?], games: total(0), points: total(1) })
    }

    /// Who took any points from whom.
    fn scorers(&self) -> impl Iterator<Item = [usize; 2]> {
        let [bot, opponent] = self.bots;
        let (won, lost) = (self.points > 0.0, self.points < self.games);
        won.then_some([bot, opponent]).into_iter().chain(lost.then_some([opponent, bot]))
    }

    /// How far one more point here moves the rating whose row of the inverse information is `row`.
    fn influence(&self, row: &[f64]) -> f64 {
        row[self.bots[0]] - row[self.bots[1]]
    }
}

/// For each node, the lowest one that it both reaches and is reached from.
fn groups(nodes: usize, arrows: impl Iterator<Item = [usize; 2]>) -> Vec<usize> {
    let mut reaches: Vec<Vec<bool>> = (0..nodes).map(|from| (0..nodes).map(|to| from == to).collect()).collect();
    arrows.for_each(|[from, to]| reaches[from][to] = true);
    for via in 0..nodes {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut().zip(&onward).for_each(|(reached, more)| *reached |= more);
        }
    }
    (0..nodes).map(|node| (0..node).find(|&low| reaches[node][low] && reaches[low][node]).unwrap_or(node)).collect()
}

/// The members of the largest group, in order.
fn largest(groups: &[usize]) -> Vec<usize> {
    let members = |group: usize| (0..groups.len()).filter(|&node| groups[node] == group).collect();
    (0..groups.len()).rev().map(members).max_by_key(Vec::len).unwrap_or_default()
}

/// Newton's method. Returns the strengths in logits and the inverse of the information matrix.
fn fit(bots: usize, edges: &[Edge<'_>]) -> (Vec<f64>, Matrix) {
    let (mut logits, mut inverse) = (vec![0.0; bots], Matrix::new());
    for _ in 0..MAX_STEPS {
        let mut gradient = vec![0.0; bots];
        // The constant pins the mean at 0 and makes the matrix invertible.
        let mut information = vec![vec![1.0; bots]; bots];
        for &Edge { bots: [bot, opponent], games, points, .. } in edges {
            let chance = 1.0 / (1.0 + libm::exp(logits[opponent] - logits[bot]));
            let (surplus, weight) = (points - games * chance, games * chance * (1.0 - chance));
            for (this, other, sign) in [(bot, opponent, 1.0), (opponent, bot, -1.0)] {
                gradient[this] += sign * surplus;
                information[this][this] += weight;
                information[this][other] -= weight;
            }
        }
        inverse = invert(information);
        let steps: Vec<f64> = inverse.iter().map(|row| row.iter().zip(&gradient).map(|(a, b)| a * b).sum()).collect();
        // A full step can overshoot while the fit is poor: no gap between opponents moves by over one logit.
        let longest = edges.iter().map(|edge| edge.influence(&steps).abs()).fold(0.0, f64::max);
        logits.iter_mut().zip(steps).for_each(|(logit, step)| *logit += step / longest.max(1.0));
        if longest < TOLERANCE {
            break;
        }
    }
    let mean = logits.iter().sum::<f64>() / bots as f64;
    (logits.iter().map(|logit| logit - mean).collect(), inverse)
}

/// Gauss-Jordan in place; a positive definite matrix needs no pivoting.
fn invert(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let mut lead = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut lead[pivot], 1.0);
        lead.iter_mut().for_each(|entry| *entry /= divisor);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&lead).for_each(|(entry, lead)| *entry -= factor * lead);
        }
        matrix[pivot] = lead;
    }
    matrix
}

/// The variance of a rating if matchups were independent. Imaginary pairs, won and lost, keep it above zero.
fn pair_variance(row: &[f64], edges: &[Edge<'_>], z: f64) -> f64 {
    // As many for each bot as the interval of a win rate adds.
    let imagined = z * z / 2.0 * ((row.len() - 1) as f64 / edges.len() as f64);
    let points_variance = |edge: &Edge<'_>| {
        let mut counts = edge.matchup.pairs.0.map(|count| count as f64);
        counts[0] += imagined;
        counts[4] += imagined;
        let cells = || counts.iter().zip(Pairs::SCORES);
        let mean = cells().map(|(count, score)| count * score).sum::<f64>() / counts.iter().sum::<f64>();
        cells().map(|(count, score)| count * square(2.0 * (score - mean))).sum::<f64>()
    };
    edges.iter().map(|edge| square(edge.influence(row)) * points_variance(edge)).sum()
}

/// The variance between batches of starts, which allows for a start that hurts a bot in all its matchups.
fn batch_variance(row: &[f64], edges: &[Edge<'_>]) -> f64 {
    let batches = edges.iter().map(|edge| edge.matchup.batches.len()).max().unwrap_or(0);
    let mut shifts = vec![0.0; batches];
    for edge in edges {
        let (influence, rate) = (edge.influence(row), edge.matchup.pairs.sample().mean().unwrap_or(0.0));
        for (shift, [games, points]) in shifts.iter_mut().zip(&edge.matchup.batches) {
            *shift += influence * (points - games * rate);
        }
    }
    shifts.into_iter().map(square).sum::<f64>() * batches as f64 / (batches.max(2) - 1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::reference;

    /// `wins[i][j]` pairs are swept by bot i against bot j.
    fn rate(wins: &[Vec<u64>]) -> Vec<Option<Rating>> {
        let mut matchups = Vec::new();
        for (bot, row) in wins.iter().enumerate() {
            for (opponent, &won) in row.iter().enumerate().take(bot) {
                let mut matchup = Matchup::new(bot, opponent);
                (0..won + wins[opponent][bot]).for_each(|start| matchup.add(start, f64::from(start < won)));
                matchups.push(matchup);
            }
        }
        ratings(wins.len(), &matchups, 0.95)
    }

    fn assert_elo(wins: &[Vec<u64>], expected: &[f64]) {
        for (rating, expected) in rate(wins).into_iter().map(Option::unwrap).zip(expected) {
            assert!((rating.elo.value - expected).abs() < 1e-4 && !rating.capped, "{rating:?} is not {expected}");
        }
    }

    #[test]
    fn ratings_maximise_the_likelihood_about_a_mean_of_zero() {
        assert_elo(&[vec![0, 60, 75], vec![40, 0, 65], vec![25, 35, 0]], &[86.748_857, 12.439_908, -99.188_765]);
    }

    #[test]
    fn a_bot_that_wins_everything_gets_a_finite_marked_figure() {
        let found = rate(&[vec![0, 50, 50], vec![0, 0, 30], vec![0, 20, 0]]);
        let found: Vec<Rating> = found.into_iter().flatten().collect();
        assert_eq!(found.iter().map(|rating| rating.capped).collect::<Vec<_>>(), [true, false, false]);
        assert!(found.iter().all(|rating| rating.elo.width().is_finite()), "{found:?}");
        assert!(found[0].elo.value > found[1].elo.value + 400.0, "{found:?}");
    }

    #[test]
    fn a_ladder_of_clean_sweeps_keeps_its_order() {
        let wins: Vec<Vec<u64>> = (0..12).map(|i| (0..12).map(|j| if i < j { 500 } else { 0 }).collect()).collect();
        let found: Vec<Rating> = rate(&wins).into_iter().flatten().collect();
        assert!(found.iter().all(|rating| rating.capped && rating.elo.width().is_finite()), "{found:?}");
        assert!(found.is_sorted_by(|a, b| a.elo.value > b.elo.value), "{found:?}");
    }

    #[test]
    fn a_bot_without_games_has_no_rating() {
        let found = rate(&[vec![0, 0, 0], vec![0, 0, 3], vec![0, 1, 0]]);
        assert_eq!(found.iter().map(Option::is_some).collect::<Vec<_>>(), [false, true, true]);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn ratings_match_choix() {
        let file: serde_json::Value = serde_json::from_str(&reference::text("stats/ratings.json")).unwrap();
        assert!(file["cases"][0].is_object());
        for case in file["cases"].as_array().unwrap() {
            let wins: Vec<Vec<u64>> = serde_json::from_value(case["wins"].clone()).unwrap();
            assert_elo(&wins, &serde_json::from_value::<Vec<f64>>(case["elo"].clone()).unwrap());
        }
    }
}
