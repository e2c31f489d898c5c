//! Solving equations in the Laplacian of a weighted graph, which is the information matrix of ratings.
//!
//! Nodes are eliminated one by one, those with the fewest neighbours first. A large class in which
//! each bot meets a few others then costs little, where inverting the matrix would take cubic time.

/// A node at the time it was eliminated.
struct Eliminated {
    node: usize,
    /// The sum of its weights.
    degree: f64,
    /// Those that were left, each with its share of the degree.
    neighbours: Vec<(usize, f64)>,
}

pub struct Laplacian(Vec<Eliminated>);

impl Laplacian {
    /// The graph must be connected.
    pub fn new(nodes: usize, edges: impl Iterator<Item = ([usize; 2], f64)>) -> Self {
        let (mut weights, mut counts) = (vec![vec![0.0; nodes]; nodes], vec![0; nodes]);
        let join = |weights: &mut [f64], count: &mut usize, to: usize, weight: f64| {
            *count += usize::from(weights[to] == 0.0 && weight > 0.0);
            weights[to] += weight;
        };
        for ([a, b], weight) in edges {
            join(&mut weights[a], &mut counts[a], b, weight);
            join(&mut weights[b], &mut counts[b], a, weight);
        }
        let (mut left, mut order): (Vec<usize>, _) = ((0..nodes).collect(), Vec::new());
        while let Some(at) = (0..left.len()).min_by_key(|&at| counts[left[at]]).filter(|_| left.len() > 1) {
            let node = left.remove(at);
            let row = std::mem::take(&mut weights[node]);
            let degree: f64 = left.iter().map(|&other| row[other]).sum();
            let neighbours: Vec<_> =
                left.iter().filter(|&&other| row[other] > 0.0).map(|&other| (other, row[other] / degree)).collect();
            for &(a, _) in &neighbours {
                counts[a] = counts[a].saturating_sub(1);
                for &(b, share) in neighbours.iter().filter(|(b, _)| *b != a) {
                    join(&mut weights[a], &mut counts[a], b, row[a] * share);
                }
            }
            order.push(Eliminated { node, degree, neighbours });
        }
        Self(order)
    }

    /// The x with L·x = `values` less their mean, up to a constant.
    pub fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.iter_mut().for_each(|value| *value -= mean);
        for Eliminated { node, neighbours, .. } in &self.0 {
            let own = values[*node];
            neighbours.iter().for_each(|&(other, share)| values[other] += share * own);
        }
        let mut x = vec![0.0; values.len()];
        for Eliminated { node, degree, neighbours } in self.0.iter().rev() {
            x[*node] = values[*node] / degree + neighbours.iter().map(|&(other, share)| share * x[other]).sum::<f64>();
        }
        x
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn the_solution_satisfies_the_equations_on_rings_with_chords() {
        let mut rng = Rng::seeded(1);
        for nodes in 2..40 {
            let mut pairs: Vec<[usize; 2]> = (0..nodes).map(|node| [node, (node + 1) % nodes]).collect();
            pairs.extend(
                (0..rng.below(3 * nodes)).map(|_| [rng.below(nodes), rng.below(nodes)]).filter(|[a, b]| a != b),
            );
            let edges: Vec<_> = pairs.into_iter().map(|pair| (pair, 0.01 + rng.unit())).collect();
            let mut rest: Vec<f64> = (0..nodes).map(|_| rng.normal()).collect();
            let x = Laplacian::new(nodes, edges.iter().copied()).solve(rest.clone());
            for ([a, b], weight) in edges {
                rest[a] -= weight * (x[a] - x[b]);
                rest[b] -= weight * (x[b] - x[a]);
            }
            assert!(rest.iter().all(|value| (value - rest[0]).abs() < 1e-9), "{rest:?}");
        }
    }

    #[test]
    fn a_ring_is_eliminated_with_two_neighbours_a_node() {
        let Laplacian(order) =
            Laplacian::new(1000, (0..1000).map(|node| ([node * 7 % 1000, (node + 1) * 7 % 1000], 1.0)));
        assert!(order.iter().all(|eliminated| eliminated.neighbours.len() <= 2));
    }
}
