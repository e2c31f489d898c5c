//! Bradley-Terry ratings by maximum likelihood, with intervals that respect pairs and shared starts.

use std::f64::consts::LN_10;

use super::laplacian::Laplacian;
use super::sample::{square, z_score};
use super::{Estimate, Groups, Pairs};

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// Starts are split into this many batches, and the variance between those estimates the error.
const BATCHES: u64 = 128;
const MAX_STEPS: usize = 200;
/// In logits.
const SAME_STRENGTH: f64 = 1e-6;
const TOLERANCE: f64 = 1e-11;

/// The pairs between two bots, as the first saw them.
#[derive(Clone, Debug)]
pub struct HeadToHead {
    bots: [usize; 2],
    pairs: Pairs,
    batches: Groups,
    grouped: bool,
}

impl HeadToHead {
    /// Bots are numbered from 0.
    pub fn new(bot: usize, opponent: usize) -> Self {
        Self { bots: [bot, opponent], pairs: Pairs::default(), batches: Groups::default(), grouped: false }
    }

    /// As [`Self::add`], for pairs that come in [`Groups`]. These then are the batches.
    pub fn add_grouped(&mut self, group: u32, score: f64) {
        self.grouped = true;
        self.add(group.into(), score);
    }

    /// Adds the bot's mean score in a pair. Matchups that share a start give it the same number.
    #[inline]
    pub fn add(&mut self, start: u64, score: f64) {
        self.pairs.add(score, score);
        self.batches.add((start % BATCHES) as u32, score);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// The mean over the rated bots is 0.
    pub elo: Estimate,
    /// Whether a matchup that one side won entirely made the rating infinite. One draw is then added to it.
    pub capped: bool,
    /// Over the next weaker bot. The intervals of all leads hold together.
    pub lead: Option<Estimate>,
}

/// A rating for each of `bots`, except those that no chain of games links to the largest group.
pub fn ratings(bots: usize, matchups: &[HeadToHead], confidence: f64) -> Vec<Option<Rating>> {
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

    let (logits, information) = fit(rated.len(), &edges);
    let noise = Noise::new(rated.len(), &edges, z_score(confidence));
    // A rating, or by how much it exceeds that of `other`.
    let estimate = |bot: usize, other: Option<usize>, confidence: f64| {
        let row =
            information.solve((0..rated.len()).map(|at| f64::from(at == bot) - f64::from(Some(at) == other)).collect());
        let (by_pair, by_batch) = (noise.pair_variance(&row, &edges), noise.batch_variance(&row));
        let variance = match edges.iter().find(|edge| edge.matchup.grouped) {
            Some(edge) => by_pair + edge.matchup.batches.excess(by_batch, by_pair, confidence),
            None => by_pair.max(by_batch),
        };
        let value = logits[bot] - other.map_or(0.0, |other| logits[other]);
        Estimate::around(value, z_score(confidence) * variance.sqrt()).map(|logit| logit * ELO_PER_LOGIT)
    };
    // Where no finite gap fits, its variance says nothing, but the games between the two still bound it from below.
    let lead = |bot: usize, next: usize| {
        let confidence = super::corrected(confidence, rated.len() - 1);
        let (lead, swept) = (estimate(bot, Some(next), confidence), components[bot] != components[next]);
        let least_rate = edges.iter().filter(|_| swept).find_map(|edge| edge.least_rate([bot, next], confidence));
        Estimate { low: least_rate.map_or(lead.low, |rate| super::elo(rate).min(lead.value).max(lead.low)), ..lead }
    };
    let rating = |bot: usize| {
        let weaker = (0..rated.len()).filter(|&other| logits[other] < logits[bot] - SAME_STRENGTH);
        let next = weaker.max_by(|&a, &b| logits[a].total_cmp(&logits[b]));
        Rating { elo: estimate(bot, None, confidence), capped: capped(bot), lead: next.map(|next| lead(bot, next)) }
    };
    (0..bots).map(|bot| place(bot).map(rating)).collect()
}

/// A matchup as an edge of the graph of rated bots.
struct Edge<'a> {
    matchup: &'a HeadToHead,
    bots: [usize; 2],
    games: f64,
    points: f64,
}

impl<'a> Edge<'a> {
    fn new(matchup: &'a HeadToHead, bots: [Option<usize>; 2]) -> Option<Self> {
        let total = |column: usize| matchup.batches.0.iter().map(|batch| 2.0 * batch[column]).sum();
        Some(Self { matchup, bots: [bots[0]?, bots[1]?], games: total(0), points: total(1) })
    }

    /// Who took any points from whom.
    fn scorers(&self) -> impl Iterator<Item = [usize; 2]> {
        let [bot, opponent] = self.bots;
        let (won, lost) = (self.points > 0.0, self.points < self.games);
        won.then_some([bot, opponent]).into_iter().chain(lost.then_some([opponent, bot]))
    }

    /// The lower bound of the win rate of `bot`, if this is its matchup with `opponent`.
    fn least_rate(&self, [bot, opponent]: [usize; 2], confidence: f64) -> Option<f64> {
        let rate = || self.matchup.pairs.win_rate(confidence);
        match self.bots {
            bots if bots == [bot, opponent] => Some(rate()?.low),
            bots if bots == [opponent, bot] => Some(1.0 - rate()?.high),
            _ => None,
        }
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

/// Newton's method. Returns the strengths in logits and the information matrix.
fn fit(bots: usize, edges: &[Edge<'_>]) -> (Vec<f64>, Laplacian) {
    let (mut logits, mut step_count) = (vec![0.0; bots], 0);
    loop {
        let mut gradient = vec![0.0; bots];
        let weights = edges.iter().map(|&Edge { bots: [bot, opponent], games, points, .. }| {
            let chance = 1.0 / (1.0 + libm::exp(logits[opponent] - logits[bot]));
            gradient[bot] += points - games * chance;
            gradient[opponent] -= points - games * chance;
            ([bot, opponent], games * chance * (1.0 - chance))
        });
        let information = Laplacian::new(bots, weights);
        let steps = information.solve(gradient);
        // A full step can overshoot while the fit is poor: no gap between opponents moves by over one logit.
        let longest = edges.iter().map(|edge| edge.influence(&steps).abs()).fold(0.0, f64::max);
        logits.iter_mut().zip(steps).for_each(|(logit, step)| *logit += step / longest.max(1.0));
        step_count += 1;
        if longest < TOLERANCE || step_count == MAX_STEPS {
            let mean = logits.iter().sum::<f64>() / bots as f64;
            return (logits.iter().map(|logit| logit - mean).collect(), information);
        }
    }
}

/// How much the points scored vary, which the variance of every rating is made of.
struct Noise {
    /// For each edge, the variance of its points.
    by_edge: Vec<f64>,
    /// For each batch and bot, its points above what its matchups give on average.
    by_batch: Vec<Vec<f64>>,
}

impl Noise {
    fn new(bots: usize, edges: &[Edge<'_>], z: f64) -> Self {
        // Imaginary pairs, won and lost, keep a variance above zero: as many for each bot as the interval of a win rate adds.
        let imagined = z * z / 2.0 * ((bots - 1) as f64 / edges.len() as f64);
        let points_variance = |edge: &Edge<'_>| {
            let mut counts = edge.matchup.pairs.0.map(|count| count as f64);
            counts[0] += imagined;
            counts[4] += imagined;
            let cells = || counts.iter().zip(Pairs::SCORES);
            let mean = cells().map(|(count, score)| count * score).sum::<f64>() / counts.iter().sum::<f64>();
            cells().map(|(count, score)| count * square(2.0 * (score - mean))).sum::<f64>()
        };
        let mut by_batch =
            vec![vec![0.0; bots]; edges.iter().map(|edge| edge.matchup.batches.0.len()).max().unwrap_or(0)];
        for Edge { matchup, bots: [bot, opponent], .. } in edges {
            let rate = matchup.pairs.sample().mean().unwrap_or(0.0);
            for (surplus, [pairs, scores]) in by_batch.iter_mut().zip(&matchup.batches.0) {
                surplus[*bot] += 2.0 * (scores - pairs * rate);
                surplus[*opponent] -= 2.0 * (scores - pairs * rate);
            }
        }
        Self { by_edge: edges.iter().map(points_variance).collect(), by_batch }
    }

    /// The variance of a rating if matchups were independent.
    fn pair_variance(&self, row: &[f64], edges: &[Edge<'_>]) -> f64 {
        edges.iter().zip(&self.by_edge).map(|(edge, variance)| square(edge.influence(row)) * variance).sum()
    }

    /// The variance between batches of starts, which allows for a start that hurts a bot in all its matchups.
    fn batch_variance(&self, row: &[f64]) -> f64 {
        let shift = |surplus: &Vec<f64>| surplus.iter().zip(row).map(|(points, weight)| points * weight).sum();
        let batches = self.by_batch.len();
        self.by_batch.iter().map(shift).map(square).sum::<f64>() * batches as f64 / (batches.max(2) - 1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference_data;

    /// `wins[i][j]` pairs are swept by bot i against bot j.
    fn rate(wins: &[Vec<u64>]) -> Vec<Option<Rating>> {
        let mut matchups = Vec::new();
        for (bot, row) in wins.iter().enumerate() {
            for (opponent, &won) in row.iter().enumerate().take(bot) {
                let mut matchup = HeadToHead::new(bot, opponent);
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
    fn a_clean_sweep_is_a_real_lead_unless_it_is_short() {
        for (pairs, is_real) in [(2, false), (12, true), (200, true)] {
            for (wins, winner) in [([vec![0, pairs], vec![0, 0]], 0), ([vec![0, 0], vec![pairs, 0]], 1)] {
                let lead = rate(&wins)[winner].unwrap().lead.unwrap();
                assert_eq!((lead.low > 0.0, lead.low <= lead.value), (is_real, true), "{pairs} pairs: {lead:?}");
            }
        }
    }

    #[test]
    fn a_bot_without_games_has_no_rating() {
        let found = rate(&[vec![0, 0, 0], vec![0, 0, 3], vec![0, 1, 0]]);
        assert_eq!(found.iter().map(Option::is_some).collect::<Vec<_>>(), [false, true, true]);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn ratings_match_choix() {
        let file: serde_json::Value = serde_json::from_str(&reference_data::text("stats/ratings.json")).unwrap();
        assert!(file["cases"][0].is_object());
        for case in file["cases"].as_array().unwrap() {
            let wins: Vec<Vec<u64>> = serde_json::from_value(case["wins"].clone()).unwrap();
            assert_elo(&wins, &serde_json::from_value::<Vec<f64>>(case["elo"].clone()).unwrap());
        }
    }
}
