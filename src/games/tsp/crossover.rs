//! Nagata's edge assembly crossover: a tour takes over one loop of another's edges, and what falls apart is joined again.

use super::graph::{Cost, Graph};
use super::neighbours::Neighbours;
use super::tour::{Exchange, Links};
use crate::Rng;

/// Splits the edges that only one of two tours has into loops that alternate between the tours.
/// Each loop is a list of cities whose first edge is one of `own`.
pub fn alternating_loops(own: &Links, other: &Links, rng: &mut Rng) -> Vec<Vec<usize>> {
    let mut unused = [(own, other), (other, own)].map(|(tour, without)| {
        let mut links = Links::none(own.size());
        tour.not_in(without).for_each(|(a, b)| links.add(a, b));
        links
    });
    let (mut loops, mut trail) = (Vec::new(), Vec::new());
    // Where the trail last left a city by an edge of each tour.
    let mut left_at = vec![[None; 2]; own.size()];
    for start in 0..own.size() {
        let mut city = start;
        loop {
            let side = trail.len() % 2;
            if let Some(index) = left_at[city][side] {
                let mut found: Vec<usize> = trail.split_off(index);
                found.iter().enumerate().for_each(|(step, &city)| left_at[city][(index + step) % 2] = None);
                found.rotate_left(side);
                loops.push(found);
            }
            let Some(next) = unused[side].from(city).reduce(|a, b| if rng.below(2) == 0 { a } else { b }) else {
                break;
            };
            unused[side].remove(city, next);
            left_at[city][side] = Some(trail.len());
            trail.push(city);
            city = next;
        }
    }
    loops
}

/// `parent` with its edges on `alternating` swapped for the others, unless no near edge joins the parts again.
pub fn child(graph: &Graph, neighbours: &Neighbours, parent: &Links, alternating: &[usize]) -> Option<Links> {
    let mut links = parent.clone();
    let edges = || alternating.iter().zip(alternating.iter().cycle().skip(1));
    edges().step_by(2).for_each(|(&a, &b)| links.remove(a, b));
    edges().skip(1).step_by(2).for_each(|(&a, &b)| links.add(a, b));

    let mut part_of = vec![u32::MAX; links.size()];
    let mut parts: Vec<Vec<usize>> = Vec::new();
    for &start in alternating {
        if part_of[start] == u32::MAX {
            parts.push(links.walk(start).inspect(|&city| part_of[city] = parts.len() as u32).collect());
        }
    }
    for _ in 1..parts.len() {
        let smallest = std::mem::take(parts.iter_mut().filter(|part| !part.is_empty()).min_by_key(|part| part.len())?);
        let [a, b, c, d] = cheapest_join(graph, neighbours, &links, &smallest, &part_of)?;
        [(a, b), (c, d)].into_iter().for_each(|(x, y)| links.remove(x, y));
        [(a, c), (b, d)].into_iter().for_each(|(x, y)| links.add(x, y));
        let host = part_of[c];
        smallest.iter().for_each(|&city| part_of[city] = host);
        parts[host as usize].extend(smallest);
    }
    Some(links)
}

/// The best exchange of an edge of `part` with one outside it.
fn cheapest_join(
    graph: &Graph,
    neighbours: &Neighbours,
    links: &Links,
    part: &[usize],
    part_of: &[u32],
) -> Option<Exchange> {
    let (mut least, mut best) = (Cost::MAX, None);
    for &a in part {
        for near in neighbours.of(a).iter().filter(|near| part_of[near.city] != part_of[a]) {
            let c = near.city;
            for b in links.from(a) {
                let opened = near.cost - graph.cost(a, b);
                for d in links.from(c) {
                    let cost = opened + graph.cost(b, d) - graph.cost(c, d);
                    if cost < least {
                        (least, best) = (cost, Some([a, b, c, d]));
                    }
                }
            }
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::super::cities::{Cities, Route};
    use super::super::construct::nearest_neighbour;
    use super::*;

    #[test]
    fn the_loops_cover_the_differences_and_every_child_is_one_tour() {
        let graph = Graph::new(&Cities::on_lattice(200, 1000, Route::OpenPath, 3));
        let neighbours = Neighbours::new(&graph);
        let [own, other] = [0, 100].map(|start| Links::of(&nearest_neighbour(&graph, start)));
        let loops = alternating_loops(&own, &other, &mut Rng::seeded(1));
        assert!(loops.len() > 3);
        assert_eq!(loops.concat().len(), 2 * own.not_in(&other).count());
        for alternating in loops {
            assert_eq!(child(&graph, &neighbours, &own, &alternating).unwrap().walk(0).count(), graph.size());
        }
    }
}
