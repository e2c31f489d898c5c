//! What there is to know about a map before anyone plays on it.

use super::{Cell, Map, Tile, UNREACHED};
use crate::engine::Property;
use crate::stats::Sample;

#[derive(Debug, PartialEq, Eq)]
pub struct Topology {
    /// Neither wall nor barrier; the starts count.
    pub free_cells: usize,
    /// Free cells that no safe moves lead to from either start.
    pub sealed_cells: usize,
    /// In safe moves; None if the players are separated.
    pub start_distance: Option<u16>,
    /// Reachable cells that cut their region in two once they are used.
    pub chokepoints: usize,
    pub powerups: usize,
}

impl Map {
    pub fn topology(&self) -> Topology {
        let count = |wanted: fn(Tile) -> bool| self.tiles.iter().filter(|&&tile| wanted(tile)).count();
        let free_cells = count(Tile::is_open);
        Topology {
            free_cells,
            sealed_cells: free_cells - self.reachable().count(),
            start_distance: self.start_distance(),
            chokepoints: self.chokepoints(),
            powerups: count(Tile::is_powerup),
        }
    }

    fn start_distance(&self) -> Option<u16> {
        Some(self.distances(&self.starts[..1])[self.starts[1].index(self.width)]).filter(|&far| far != UNREACHED)
    }

    /// Those that depend on where the players stand are means over `starts`.
    pub fn properties(&self, starts: &[[Cell; 2]]) -> Vec<(Property, f64)> {
        let mean = |figure: &dyn Fn(&Self) -> Option<f64>| {
            let figures = starts.iter().filter_map(|&starts| figure(&Self { starts, ..self.clone() }));
            figures.collect::<Sample>().mean().unwrap_or(f64::NAN)
        };
        let distance = |map: &Self| map.start_distance().map(f64::from);
        let is_corridor = |&cell: &Cell| matches!(self.exits(cell).collect::<Vec<_>>()[..], [a, b] if a.row == b.row || a.col == b.col);
        let topology = self.topology();
        let figures = [
            ("free_cells", Some("free cells"), topology.free_cells as f64),
            ("start_distance", None, distance(self).unwrap_or(f64::NAN)),
            ("chokepoints", Some("chokepoints"), topology.chokepoints as f64),
            ("powerups", Some("powerups"), topology.powerups as f64),
            ("corridors", Some("corridor cells"), self.reachable().filter(is_corridor).count() as f64),
            ("played_distance", Some("start distance"), mean(&distance)),
            ("mirror_wins", Some("mirror wins"), mean(&|map| Some(map.mirror_win().into()))),
        ];
        figures.map(|(name, words, figure)| (Property { name, words }, figure)).into()
    }

    /// Whether the player who starts on `start` can make a first move and live.
    pub fn has_safe_move(&self, start: Cell) -> bool {
        self.exits(start).any(|next| !self.starts.contains(&next))
    }

    /// Tarjan's articulation points, with a stack of its own since a path can be 16,000 cells long.
    fn chokepoints(&self) -> usize {
        const UNSEEN: usize = usize::MAX;
        let mut depth = vec![UNSEEN; self.tiles.len()];
        // The least depth that a cell's subtree touches, and how many subtrees hang on it alone.
        let mut low = depth.clone();
        let mut pieces = vec![0; self.tiles.len()];
        for root in self.starts {
            let at = root.index(self.width);
            if depth[at] != UNSEEN {
                continue;
            }
            (depth[at], low[at]) = (0, 0);
            let mut path = vec![(at, self.exits(root))];
            while let Some((at, exits)) = path.last_mut() {
                let at = *at;
                match exits.next().map(|cell| (cell.index(self.width), cell)) {
                    Some((next, cell)) if depth[next] == UNSEEN => {
                        // Removing any cell but a root also leaves the piece that it was entered from.
                        (depth[next], low[next], pieces[next]) = (path.len(), path.len(), 1);
                        path.push((next, self.exits(cell)));
                    }
                    Some((next, _)) => low[at] = low[at].min(depth[next]),
                    None => {
                        path.pop();
                        if let Some(&(parent, _)) = path.last() {
                            low[parent] = low[parent].min(low[at]);
                            pieces[parent] += usize::from(low[at] >= depth[parent]);
                        }
                    }
                }
            }
        }
        pieces.into_iter().filter(|&pieces| pieces > 1).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn a_gate_and_the_cells_before_it_are_chokepoints() {
        #[rustfmt::skip]
        let map = Map::of(&[
            "##########",
            "#1 #  # ?#",
            "#     x  #",
            "#  # 2#  #",
            "##########",
        ]);
        let expected =
            Topology { free_cells: 19, sealed_cells: 6, start_distance: Some(6), chokepoints: 3, powerups: 1 };
        assert_eq!(map.topology(), expected);
    }

    #[test]
    fn chokepoints_are_the_cells_whose_removal_parts_their_neighbours() {
        let mut rng = Rng::seeded(1);
        for _ in 0..100 {
            let tiles = (0..42).map(|_| if rng.chance(0.35) { Tile::Wall } else { Tile::Empty }).collect();
            let map = Map::new(7, tiles, [Cell::new(1, 1), Cell::new(4, 5)]);
            let parts = |&cell: &Cell| {
                let mut walled = map.clone();
                walled.tiles[cell.index(7)] = Tile::Wall;
                let exits: Vec<Cell> = map.exits(cell).collect();
                exits.iter().any(|exit| walled.distances(&exits[..1])[exit.index(7)] == UNREACHED)
            };
            assert_eq!(map.topology().chokepoints, map.reachable().filter(parts).count(), "{map:?}");
        }
    }
}
